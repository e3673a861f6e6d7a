"""The name table, which is the same for both stores."""

from contextlib import closing

import pytest

from geology.text import fold
from graph_store.contents import Contents, Edge, Entity, Holding
from graph_store.names import NameEntry, Names, write_names

TITLES = {
    "0042": "哈密铜矿普查报告",
    "042": "哈密铜矿普查报告",
    "A-007-01": "哈密铜矿普查报告附图册",
    "ｂ12": "铜矿普查",
    "B012": "附图册说明及其他各种有关的材料",
    "100": "Ｋ－４５幅 说明书",
    "000": "",
}


@pytest.fixture(scope="module")
def names(tmp_path_factory):
    folder = tmp_path_factory.mktemp("names")
    contents = Contents(
        [Holding(number, title, fold(title), None, "目录.csv") for number, title in TITLES.items()],
        {"region": [Entity("新疆", 1), Entity("哈密市", 2)], "organisation": [Entity("七〇六队")]},
        {
            ("parent_region", "region"): [Edge("哈密市", "新疆", "")],
            ("region", "region"): [Edge("0042", "哈密市", "")],
            ("producer", "organisation"): [Edge("0042", "七〇六队", ""), Edge("042", "七〇六队", "")],
            ("contractor", "organisation"): [Edge("0042", "七〇六队", "")],
            ("scale", "scale"): [],
        },
        {"organisation": {"706队": "七〇六队"}},
    )
    write_names(folder, contents)
    with closing(Names(folder)) as names:
        yield names


def test_entities_spellings_and_relations(names):
    assert names.entities("region") == {"新疆": NameEntry(1, None, 0), "哈密市": NameEntry(2, "新疆", 1)}
    assert names.entities("organisation") == {"七〇六队": NameEntry(None, None, 2)}
    assert names.entities("scale") == names.spellings("scale") == {}
    assert names.spellings("organisation") == {"706队": "七〇六队"}
    assert names.relations == {"parent_region", "region", "producer", "contractor"}


@pytest.mark.parametrize(
    ("typed", "numbers"),
    [
        ("042", ["042"]),
        ("００４２", ["0042"]),
        ("42", ["0042", "042"]),
        ("a-7-1", ["A-007-01"]),
        ("B12", ["ｂ12"]),
        ("0", ["000"]),
        ("10", []),
        ("", []),
    ],
)
def test_holdings_numbered(names, typed, numbers):
    assert names.holdings_numbered(typed) == numbers


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("谁写了哈密铜矿普查报告", [(3, 11, ["0042", "042"])]),
        ("哈密铜矿普查报告附表", [(0, 8, ["0042", "042"])]),
        ("铜矿普查和哈密铜矿普查报告附图册", [(0, 4, ["ｂ12"]), (5, 16, ["A-007-01"])]),
        ("哈密铜矿普查报告附图册说明及其他各种有关的材料", [(0, 8, ["0042", "042"]), (8, 23, ["B012"])]),
        ("K-45幅说明书", [(0, 8, ["100"])]),
        ("哈密铜矿", []),
        ("", []),
    ],
)
def test_titles_in(names, text, found):
    assert names.titles_in(text) == found


@pytest.mark.parametrize(
    ("word", "found"), [("铜", True), ("附图", True), ("k-45", True), ("乌有", False), ("告哈", False), ("%", False)]
)
def test_titles_containing(names, word, found):
    assert names.titles_containing(word) is found
