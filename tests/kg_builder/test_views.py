"""From rows to a view, for texts whose tags are given."""

from collections import defaultdict
from pathlib import Path

import pytest

from graph_store.contents import Edge, Entity
from kg_builder import views
from kg_builder.entries import group_entries, read_entries
from kg_builder.records import RecordReader
from kg_builder.secrecy import secrecy_notice
from kg_builder.sources import Row, Source


def source(table, public=False):
    header, *rows = (line.split(",") for line in table.split())
    return Source(Path("/目录.csv"), public, header, [Row(number, cells) for number, cells in enumerate(rows, 2)])


def readings(*sources, tags=()):
    reader = RecordReader(defaultdict(list, tags))
    entries = [entry for each in sources for entry in read_entries(each)]
    return [reader.read(group) for group in group_entries(entries).values()]


def derive_view(found):
    return views.derive_view([reading.staff for reading in found], lambda digest: [])


def pairs(view, relation, type):
    return {f"{edge.start}>{edge.end}" for edge in view.edges.get((relation, type), ())}


@pytest.mark.parametrize("public", [False, True])
@pytest.mark.parametrize(
    ("table", "is_public", "grade"),
    [
        ("档号,题名,密级 1,甲,公开", True, "公开"),
        ("档号,题名,密级 1,甲,公开级", True, "公开"),
        ("档号,题名,保密级别 1,甲,非密", True, "公开"),
        ("档号,题名,密级 1,甲,秘密★10年", False, "秘密"),
        ("档号,题名,密级 1,甲,", False, None),
        ("档号,题名,密级 1,甲", False, None),
        ("档号,题名,密级 1,甲,无", False, None),
        ("档号,题名,密级 1,甲,不公开", False, None),
        ("档号,题名,密级 1,甲,公开/秘密", False, None),
        ("档号,题名,密级 1,甲,公开 1,乙,机密 1,丙,内部", False, "机密"),
        ("档号,题名,密级 a1,甲,公开 Ａ１,乙,", False, None),
        ("档号,题名,密级 1,甲,公开 1,,秘密", False, "秘密"),
        ("档号,题名,密级,密级 1,甲,公开,秘密", False, "秘密"),
        ("档号,题名,密级,文件密级 1,甲,公开,", False, None),
        ("档号,题名,是否涉密 1,甲,是", False, None),
        ("档号,题名,Security 1,甲,3", False, None),
        ("档号,题名,级别 1,甲,机密", False, None),
        ("档号,题名, 1,甲,内部", False, None),
    ],
)
def test_public_cannot_override_what_a_source_says_of_secrecy(table, is_public, grade, public):
    (record,) = readings(source(table, public))
    assert bool(record.public) == is_public
    assert [claim.value for claim in record.staff.facts] == ([grade] if grade else [])


@pytest.mark.parametrize("public", [False, True])
def test_a_source_silent_on_secrecy_is_opened_only_by_public(public):
    silent = source("档号,题名,岩石密度 1,甲,2.7", public)
    (record,) = readings(silent)
    assert (bool(record.public), record.staff.facts) == (public, {})
    assert (secrecy_notice(silent) is None) == public


@pytest.mark.parametrize(("grade", "public"), [("秘密", True), ("", True), ("公开", False)])
def test_the_stricter_source_wins(grade, public):
    (record,) = readings(source(f"档号,题名,密级 1,甲,{grade}"), source("档号,题名 1,甲", public))
    assert not bool(record.public)


def test_facts_keep_their_source_and_the_most_specific_region():
    tags = {
        "新疆富蕴县金矿": [("region", "新疆维吾尔自治区", 0, 2), ("region", "富蕴县", 2, 5), ("commodity", "金", 5, 6)]
    }
    view = derive_view(
        readings(source("档号,题名,矿产名称,行政区,形成时间 01,新疆富蕴县金矿,金,阿勒泰,1985.6"), tags=tags)
    )
    assert view.holdings == [("01", "新疆富蕴县金矿", "新疆富蕴县金矿", 1985, "目录.csv")]
    assert view.edges["region", "region"] == [Edge("01", "富蕴县", "题名[2:5]")]
    assert view.edges["commodity", "commodity"] == [Edge("01", "金", "矿产名称")]
    assert view.entities["year"] == [Entity("1985", 1985)]
    assert view.entities["region"] == [("富蕴县", 3), ("新疆维吾尔自治区", 1), ("阿勒泰地区", 2)]
    assert pairs(view, "parent_region", "region") == {"富蕴县>阿勒泰地区", "阿勒泰地区>新疆维吾尔自治区"}
    assert "金>贵金属" in pairs(view, "commodity_class", "commodity")


def test_spellings_become_one_node_and_one_edge():
    view = derive_view(
        readings(
            source("档号,题名,形成单位,编著者 1,甲,青海地矿局一队、青海省地矿局第一地质队,艾力吐尔逊 2,乙,,艾力·吐尔逊")
        )
    )
    assert view.edges["producer", "organisation"] == [Edge("1", "青海省地矿局第一地质队", "形成单位")]
    assert pairs(view, "parent_unit", "organisation") == {"青海省地矿局第一地质队>青海省地矿局"}
    assert view.entities["person"] == [Entity("艾力·吐尔逊")]
    assert view.spellings == {
        "person": {"艾力吐尔逊": "艾力·吐尔逊"},
        "organisation": {"青海地矿局一队": "青海省地矿局第一地质队"},
    }


def test_a_stated_employer_replaces_an_inferred_one():
    table = """档号,题名,编著者,项目负责人,汇交人,形成单位,承担单位,汇交单位,工作单位
        1,甲,张三,李四,王五,一队,二队,三队,
        2,乙,张三,,王五,一队,,,四队"""
    assert pairs(derive_view(readings(source(table))), "employer", "organisation") == {
        "张三>四队",
        "李四>一队",
    }


def test_rows_with_one_id_are_one_holding_with_one_year():
    view = derive_view(readings(source("档号,题名,矿种,形成时间 1,正文,金,1985 1,附图,铜,1986")))
    assert [(holding.title, holding.year) for holding in view.holdings] == [("正文", 1985)]
    assert pairs(view, "commodity", "commodity") | pairs(view, "year", "year") == {"1>金", "1>铜", "1>1985"}
