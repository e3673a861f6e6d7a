"""A full build of a fictional catalogue against building it again with 1% changed, each as the whole command.

Run under `scripts/neo4j/server.py run --`, it measures Neo4j as well as the embedded store.
"""

import argparse
import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from geology.regions import gazetteer

HEADER = """档号 题名 资料类别 行政区 矿种 形成单位 汇交单位 批准机构 编著者 项目负责人 汇交人
形成时间 资金来源 密级 内容提要""".split()
COMMODITIES = "铜 金 铁 煤 铅锌 铜镍 钼 锰 石灰岩 钨".split()
METHODS = "地质填图 槽探 钻探 磁法测量 激电测量 土壤测量 水系沉积物测量 重力测量".split()
ROCKS = "安山岩 玄武岩 花岗岩 粉砂岩 灰岩 片麻岩".split()
SURNAMES, GIVEN_NAMES = "王李张刘陈杨赵黄周吴徐孙胡朱高林何郭马罗", "志明文德晓建国永海春玉立新光宏伟东平华峰军强斌涛"
SYLLABLES = "青红白黑石松柳云龙凤鹿鹤桃杏枣槐风月星双大小长老"


class Catalogue:
    """No two rows share an abstract, so a full build tags every one."""

    def __init__(self) -> None:
        self._random = random.Random(1)
        regions = gazetteer()
        self._counties = sorted(key for key in regions.within("新疆维吾尔自治区") if regions.divisions[key].level == 3)

    def row(self, number: int) -> list[str]:
        pick, sample = self._random.choice, self._random.sample
        county, commodity, team = pick(self._counties), pick(COMMODITIES), self._random.randrange(1, 60)
        site = "".join(sample(SYLLABLES, 3)) + pick("沟岭山梁滩")
        unit = pick(["新疆地矿局", "新疆维吾尔自治区地质矿产勘查开发局"]) + f"第{team}地质大队"
        # Each team has some two hundred people.
        people = [SURNAMES[team % 20] + pick(GIVEN_NAMES) + pick(GIVEN_NAMES[team // 20 :: 3]) for _ in range(4)]
        abstract = (
            f"工作区位于{pick(['东天山', '西天山', '阿尔泰', '西昆仑'])}成矿带，面积{number / 100}平方千米。"
            f"区内出露{pick(ROCKS)}。完成1:{pick([2000, 5000, 10000])}{'、'.join(sample(METHODS, 3))}等工作。"
            "金属矿物主要为黄铁矿、磁黄铁矿。"
        )
        return [
            f"{number:07}",
            f"新疆{county}{site}{commodity}矿{pick(['预查', '普查', '详查', '勘探'])}报告",
            *("矿产勘查", county, commodity, unit, unit, "中国地质调查局", "、".join(people[:3]), people[0], people[3]),
            f"{self._random.randrange(1955, 2024)}-06-01",
            pick(["中央财政", "地方财政", "社会资金"]),
            pick(["公开"] * 8 + ["内部", "秘密"]),
            abstract,
        ]

    def change(self, rows: list[list[str]]) -> None:
        """Of the 1%, a tenth are deleted and a tenth added; the rest are rewritten in every cell but the 档号."""
        size, chosen = len(rows), self._random.sample(range(len(rows)), len(rows) // 100)
        tenth = len(chosen) // 10
        for at in chosen[2 * tenth :]:
            rows[at] = self.row(at)
        for at in sorted(chosen[:tenth], reverse=True):
            del rows[at]
        rows[:0] = map(self.row, range(size, size + tenth))


def seconds_to_build(rows: list[list[str]], folder: Path, environment: dict[str, str]) -> float:
    with (folder / "catalogue.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([HEADER, *rows])
    command = [sys.executable, "-c", "from diwen.cli import main; main()", "build", file.name, "--data"]
    start = time.perf_counter()
    subprocess.run([*command, str(folder / "data")], env=environment, check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("holdings", type=int, nargs="?", default=100_000)
    parser.add_argument("--store", choices=["embedded", "neo4j"], help="only this one")
    arguments = parser.parse_args()
    plain = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
    stores = {"embedded": plain}
    if neo4j := {
        name.removeprefix("DIWEN_TEST_"): plain[name] for name in plain if name.startswith("DIWEN_TEST_NEO4J_")
    }:
        stores["neo4j"] = plain | neo4j
    elif arguments.store == "neo4j":
        parser.error("run it under scripts/neo4j/server.py run --")

    print("| Store | Holdings | Full build | 1% changed | Share | Nothing changed |\n|---|---|---|---|---|---|")
    for store in [arguments.store] if arguments.store else stores:
        catalogue = Catalogue()
        rows = [catalogue.row(number) for number in range(arguments.holdings)]
        with tempfile.TemporaryDirectory() as folder:
            full = seconds_to_build(rows, Path(folder), stores[store])
            catalogue.change(rows)
            changed, same = (seconds_to_build(rows, Path(folder), stores[store]) for _ in range(2))
        figures = f"{full:.1f} s | {changed:.1f} s | {changed / full:.1%} | {same:.1f} s"
        print(f"| {store} | {arguments.holdings:,} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
