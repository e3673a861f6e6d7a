import json
import subprocess
import sys
from contextlib import closing

import pytest

from graph_store.contents import Contents, Edge, Entity, Holding
from graph_store.publishing import publish
from graph_store.views import Published
from kg_builder.build import build
from kg_builder.completion.archive import read_archive
from kg_builder.review.offers import INFERRED, read_offers
from tests.completion.archives import holdings, write_catalogue
from tests.diwen.test_cli import assert_one_message, diwen

COUNTING = ("--model", "evidence", "--model", "cooccurrence")
WITHOUT_EXTRA = """
from importlib.machinery import PathFinder
find = PathFinder.find_spec
PathFinder.find_spec = lambda name, *rest: None if name in ("torch", "pykeen", "sklearn") else find(name, *rest)
from diwen.cli import main
main()
"""


@pytest.fixture(scope="module")
def rows():
    rows = holdings(120)
    rows["0001"] = {"site": "白桦岭", "region": "富蕴县", "commodity": "金", "category": "矿产勘查", "secrecy": "秘密"}
    rows["0002"] = rows["0001"] | {"region": "新疆", "belt": "阿尔泰成矿带", "secrecy": ""}
    rows["0003"] = rows["0001"] | {"belt": "东天山成矿带"}
    return rows


@pytest.fixture(scope="module")
def data(tmp_path_factory, rows):
    folder = tmp_path_factory.mktemp("completion")
    build([write_catalogue(folder / "目录.csv", rows)], folder / "data")
    return folder / "data"


def without_the_train_extra(*arguments):
    return subprocess.run(
        [sys.executable, "-c", WITHOUT_EXTRA, *map(str, arguments)], capture_output=True, encoding="utf-8"
    )


def test_the_default_install_prints_missing_facts_and_offers_all_for_review(data):
    result = without_the_train_extra("suggest", "--data", data, "--json")
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    found = {(line["holding"], line["type"], line["value"]) for line in lines}
    assert found == {("0001", "belt", "阿尔泰成矿带"), ("0002", "region", "富蕴县")}
    assert lines[0]["score"] >= lines[1]["score"] > 0.5
    assert {offer[:3] for offer in read_offers(data)} == found | {("0003", "belt", "东天山成矿带")}


def test_doubts_are_listed_apart(data):
    [line] = diwen("suggest", "--data", data, "--json", "--doubted", *COUNTING).stdout.splitlines()
    assert json.loads(line).items() >= {"holding": "0003", "value": "东天山成矿带", "doubted": True}.items()


def test_the_table_names_the_model_and_gives_reasons(data):
    shown = diwen("suggest", "--data", data, "--limit", 1, *COUNTING).stdout
    for words in ("首选答对", "可能缺少的事实共2条，下面是最有把握的1条", "可疑的著录共1条", "同为", "diwen review"):
        assert words in shown


def test_no_suggestion_reaches_an_answer(data):
    diwen("suggest", "--data", data, *COUNTING)
    reply = json.loads(diwen("ask", "阿尔泰成矿带有哪些资料", "--data", data, "--json", "--limit", 1000).stdout)
    assert {"0001", "0002"} & {holding["id"] for holding in reply["holdings"]} == {"0002"}


def test_a_tiny_archive_gets_a_plain_message(tmp_path):
    build([write_catalogue(tmp_path / "目录.csv", holdings(3))], tmp_path / "data")
    result = diwen("suggest", "--data", tmp_path / "data", "--json")
    assert (result.returncode, result.stdout) == (0, "")
    assert "不足20份" in result.stderr
    assert_one_message(
        diwen("compare-completion", "--data", tmp_path / "data", "--records", tmp_path / "runs"), "图谱太小"
    )


def test_bad_arguments_get_one_message(data, tmp_path):
    assert_one_message(diwen("suggest", "--data", tmp_path), "还没有图谱")
    assert_one_message(diwen("suggest", "--data", data, "--model", "rescal"), "可选：evidence")
    assert_one_message(without_the_train_extra("suggest", "--data", data, "--model", "complex"), "[train]")
    assert_one_message(diwen("compare-completion", tmp_path), "找不到文件")
    assert_one_message(diwen("compare-completion", "--data", data, "--records", tmp_path / "无" / "runs"), "无法读写")


def test_compare_shows_every_measure_by_cardinality(data, tmp_path):
    shown = diwen("compare-completion", "--data", data, "--records", tmp_path / "runs.jsonl", *COUNTING).stdout
    for words in ("全部关系", "N-1 关系", "MeanRank", "Hits@10", "困难负例", "cooccurrence"):
        assert words in shown


def test_secrecy_and_accepted_suggestions_are_not_learnt_from(tmp_path, neo4j):
    contents = Contents(
        [Holding(number, "报告", "报告", None, "目录.csv") for number in "12"],
        {"belt": [Entity("阿尔泰成矿带")], "secrecy": [Entity("公开")]},
        {
            ("belt", "belt"): [Edge("1", "阿尔泰成矿带", "成矿带"), Edge("2", "阿尔泰成矿带", INFERRED)],
            ("secrecy", "secrecy"): [Edge("1", "公开", "密级")],
        },
    )
    publish(tmp_path, contents, contents, neo4j)
    with closing(Published(tmp_path, neo4j)) as published:
        archive = published.read(True, read_archive)
    assert archive.facts == [("holding:1", "belt", "belt:阿尔泰成矿带")]
    assert archive.inferred == {("holding:2", "belt")}
