"""Invented holdings whose facts follow from each other, so that the right suggestion is known."""

import csv
from random import Random

from kg_builder.completion.archive import Archive, entity

PLACES = {
    "富蕴县": ("阿勒泰地区", "阿尔泰成矿带"),
    "青河县": ("阿勒泰地区", "阿尔泰成矿带"),
    "鄯善县": ("吐鲁番市", "东天山成矿带"),
    "托里县": ("塔城地区", "西准噶尔成矿带"),
}
PROVINCE = "新疆维吾尔自治区"
SITES = [f"{first}{second}" for first in ("白桦", "鹿鸣", "青松") for second in "岭沟坡湾"]
COMMODITIES = ("金", "铜", "铁")
_HEADERS = {"category": "资料类别", "region": "行政区", "belt": "成矿带", "commodity": "矿种", "site": "矿区"}


def holdings(count=300):
    """By 档号. A site has one county and usually one commodity; every fifth holding is a survey, and has none."""
    random, rows = Random(0), {}
    for number in range(count):
        site = random.randrange(len(SITES))
        county = list(PLACES)[site % len(PLACES)]
        row = {"site": SITES[site], "region": county, "belt": PLACES[county][1], "category": "区域调查"}
        if number % 5:
            usual = random.random() < 0.7
            row |= {"category": "矿产勘查", "commodity": COMMODITIES[(site + (not usual)) % 3]}
        rows[f"{number:04}"] = row
    return rows


def archive_of(rows):
    archive = Archive()
    for county, (prefecture, _) in PLACES.items():
        province = archive.areas[entity("region", PROVINCE)] = {"province": entity("region", PROVINCE)}
        for place in (county, prefecture):
            archive.areas[entity("region", place)] = province | {"prefecture": entity("region", prefecture)}
    for number, row in rows.items():
        facts = {type: value for type, value in row.items() if type != "title"}
        archive.titles[entity("holding", number)] = row.get("title", "地质报告")
        archive.facts += [(entity("holding", number), type, entity(type, value)) for type, value in facts.items()]
    return archive


def write_catalogue(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["档号", "题名", "密级", *_HEADERS.values()])
        for number, row in rows.items():
            writer.writerow([number, "工作报告", row.get("secrecy", "公开"), *(row.get(key, "") for key in _HEADERS)])
    return path
