"""The merging of units, and `diwen align`, on one core.

    python benchmarks/alignment.py SHARED [units] [papers] [catalogues] [scale]

SHARED holds `corpora/` and `exam/`. Settings were chosen on other provinces, on the papers of 1994 to 1996, and on the
first third of each catalogue.
"""

import csv
import sys
import tempfile
import time
from collections.abc import Collection
from pathlib import Path
from random import Random
from statistics import mean

import torch

from benchmarks.unit_spellings import REPORTED, Archive, make_archive, pair_scores, slip
from geology.text import fold
from geology.units import merge_spellings
from kg_builder.alignment.evidence import count_clues
from kg_builder.alignment.matching.attre import Settings, embed
from kg_builder.alignment.matching.encoders import ENCODERS
from kg_builder.alignment.matching.matches import THRESHOLDS, Match, Matcher, Vectors
from kg_builder.alignment.matching.reading import read_graph
from kg_builder.alignment.units import merge_units
from kg_builder.cells import Claim

_SEEDS = (301, 302, 303, 304, 305)
_LAST_TUNING_YEAR = 1996

Pairs = Collection[tuple[str, str]]


def units(shared: Path) -> None:
    roles = {"形成单位": "producer", "汇交单位": "submitting_unit"}
    exam = [
        [Claim(role, "organisation", fold(row[column])) for column, role in roles.items() if row[column]]
        + [Claim("leader", "person", row["项目负责人"])]
        for row in _rows(shared / "exam/catalogue.csv")
    ]
    names = merge_units(count_clues(exam)).names
    print(f"The exam catalogue: {len(names)} spellings, {len(set(names.values()))} units.\n")

    archives = [make_archive(REPORTED, seed) for seed in _SEEDS]
    sizes = (mean(len(each.holdings) for each in archives), mean(len(each.truth) for each in archives))
    print("Each of five archives has about {:,.0f} holdings and {:,.0f} spellings.\n".format(*sizes))
    print("| Merged by | Precision | Recall |\n|---|---|---|")
    mergings = [merge_units(count_clues(archive.holdings)) for archive in archives]
    for label, merged in {
        "rules alone": [merge_spellings(archive.truth) for archive in archives],
        "a build": [merging.names for merging in mergings],
    }.items():
        scores = zip(*(pair_scores(*pair) for pair in zip(merged, (each.truth for each in archives), strict=True)))  # noqa: B905
        print(f"| {label} | " + " | ".join(f"{mean(s):.2%} ({min(s):.2%} to {max(s):.2%})" for s in scores) + " |")
    doubts = [
        _is_right(archive, *doubt[:2])
        for archive, each in zip(archives, mergings, strict=True)
        for doubt in each.doubts()
    ]
    print(f"\n{len(doubts) / len(archives):.0f} pairs an archive wait for review, {mean(doubts):.0%} of them true.\n")


def papers(shared: Path) -> None:
    folder = shared / "corpora/dblp-acm"
    gold = {(row["idDBLP"], row["idACM"]) for row in _rows(folder / "DBLP-ACM_perfectMapping.csv")}
    later = {row["id"] for row in _rows(folder / "DBLP2.csv") if int(row["year"]) > _LAST_TUNING_YEAR}
    matcher = Matcher(read_graph(folder / "DBLP2.csv", {}), read_graph(folder / "ACM.csv", {}))

    def f1(matches: list[Match]) -> str:
        found = {match[:2] for match in matches if not match.doubt}
        held_back = ({pair for pair in pairs if pair[0] in later} for pairs in (found, gold))
        return f"{_scores(*held_back)[2]:.3f} ({_scores(found, gold)[2]:.3f})"

    print("DBLP-ACM: F1 on the papers after 1996 (and on all).\n")
    print(f"Edit distance of titles: {f1(matcher.matches(matcher.comparison.label, 0.6, checked=False))}")
    print(f"Edit distance of all fields, checked: {f1(matcher.matches(matcher.scores('edit'), THRESHOLDS['edit']))}\n")
    print("| Encoder | Transitivity | AttrE alone | Combined | Seconds |\n|---|---|---|---|---|")
    for encoder in ENCODERS:
        for transitivity in True, False:
            start = time.process_time()
            vectors = _embed(matcher, Settings(encoder, transitivity))
            seconds = time.process_time() - start
            alone = matcher.matches(matcher.scores("attre", vectors), THRESHOLDS["attre"], checked=False)
            combined = matcher.matches(matcher.scores("combined", vectors), THRESHOLDS["combined"])
            print(f"| {encoder} | {'yes' if transitivity else 'no'} | {f1(alone)} | {f1(combined)} | {seconds:.0f} |")
    print()


def catalogues(shared: Path) -> None:
    print("| Catalogue | In both | Precision | Recall | With the doubtful |\n|---|---|---|---|---|")
    for name in "catalogue.csv", "real-catalogue.csv":
        rows = _rows(shared / "exam" / name)
        del rows[: len(rows) // 3]
        Random(1).shuffle(rows)
        third = len(rows) // 3
        for left, right in (rows[: 2 * third], rows[third:]), (rows[:third], rows[third:]):
            gold = {(row["档号"], "N" + row["档号"]) for row in left[third:]}
            matches = _align(left, right)
            sure = {match[:2] for match in matches if not match.doubt}
            if gold:
                (precision, recall, _), listed = _scores(sure, gold), _scores({each[:2] for each in matches}, gold)[1]
                print(f"| {name} | {len(gold):,} | {precision:.1%} | {recall:.1%} | {listed:.1%} |")
            else:
                print(f"| {name} | 0 | {len(sure)} matches, {len(matches) - len(sure)} doubtful, of {third:,} | | |")
    print()


def scale(shared: Path) -> None:
    archive = make_archive(REPORTED, _SEEDS[0], scale=8)
    clues, start = count_clues(archive.holdings), time.process_time()
    merge_units(clues)
    seconds = time.process_time() - start
    print(f"Merging {len(clues):,} spellings of {len(archive.holdings):,} holdings: {seconds:.1f} s")
    rows, random = _rows(shared / "exam/catalogue.csv"), Random(1)
    for copies in 1, 4:
        many = [
            row | {"档号": f"{copy}-{row['档号']}", "题名": slip(slip(row["题名"], random), random)}
            for copy in range(copies)
            for row in rows
        ]
        start = time.process_time()
        _align(many, many)
        print(f"Aligning {len(many):,} records with as many: {time.process_time() - start:.0f} s")


def _align(left: list[dict[str, str]], right: list[dict[str, str]]) -> list[Match]:
    """The right is retyped, as by another archive: other ids and headers, shorter titles, slips and blank cells."""
    random = Random(2)
    retyped = []
    for row in right:
        title = row["题名"].removeprefix("新疆").removeprefix("西藏自治区") if random.random() < 0.3 else row["题名"]
        title = title.replace("地质报告", "报告") if random.random() < 0.3 else title
        kept = {"作者": "编著者", "编制单位": "形成单位", "提交时间": "形成时间", "工作地区": "行政区"}
        retyped.append(
            {"馆藏号": "N" + row["档号"], "资料名称": slip(title, random) if random.random() < 0.15 else title}
            | {header: row.get(column, "") * (random.random() < 0.85) for header, column in kept.items()}
        )
    with tempfile.TemporaryDirectory() as folder:
        paths = Path(folder, "left.csv"), Path(folder, "right.csv")
        for path, rows in zip(paths, (left, retyped), strict=True):
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([list(rows[0]), *(row.values() for row in rows)])
        matcher = Matcher(read_graph(paths[0], {}), read_graph(paths[1], {}))
    return matcher.matches(matcher.scores("combined", _embed(matcher, Settings())), THRESHOLDS["combined"])


def _embed(matcher: Matcher, settings: Settings) -> Vectors:
    return embed(matcher.left, matcher.right, settings, lambda step, done, total: None)


def _is_right(archive: Archive, one: str, other: str) -> bool:
    return archive.truth[one] is not None and archive.truth[one] == archive.truth[other]


def _scores(found: Pairs, gold: Pairs) -> tuple[float, float, float]:
    right = len(set(found) & set(gold))
    return right / max(len(found), 1), right / len(gold), 2 * right / (len(found) + len(gold))


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (units, papers, catalogues, scale)}
    if len(sys.argv) < 2 or not Path(sys.argv[1], "corpora").is_dir() or not parts.keys() >= set(sys.argv[2:]):
        sys.exit(__doc__)
    torch.set_num_threads(1)
    for name in sys.argv[2:] or parts:
        parts[name](Path(sys.argv[1]))
