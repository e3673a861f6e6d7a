from pathlib import Path

import pytest

from kg_builder.cells import read_cell, read_id
from kg_builder.columns import HEADERS, read_columns, role_of


@pytest.mark.parametrize(
    ("role", "cell", "values"),
    [
        ("author", "张三、李四；王五/赵六，钱七|孙八\n周九", "张三 李四 王五 赵六 钱七 孙八 周九"),
        ("author", "张三 李四光　王五 等", "张三 李四光 王五"),
        ("author", "王 伟 李 四光 张 建 国", "王伟 李四光 张建国"),
        ("author", "王伟(主编,执笔),李四[等]", "王伟 李四"),
        ("author", "王伟、[等]", "王伟"),
        ("author", "阿依古丽 · 吐尔逊 王伟", "阿依古丽·吐尔逊 王伟"),
        ("author", "不详", ""),
        ("author", "——", ""),
        ("submitter", "远山矿业有限公司;王伟", "远山矿业有限公司 王伟"),
        ("producer", "青海地矿局 第一地质大队 四分队", "青海地矿局第一地质大队四分队"),
        (
            "producer",
            "青海地矿局一队 青海地调院、中国地质大学（北京）等",
            "青海地矿局一队 青海地调院 中国地质大学(北京)",
        ),
        ("commodity", "铜镍矿,金 银等", "铜 镍 金 银"),
        ("commodity", "无", ""),
        ("scale", "1/5万、1:10,000 1∶2000", "1:50000 1:10000 1:2000"),
        ("sheet", "K-45-15,k45e011017", "K-45-15 K45E011017"),
        ("stage", "普 查", "普查"),
        ("method", "磁测 钻探", "磁法测量 钻探"),
        ("region", "新疆 和丰县、富蕴县", "和布克赛尔蒙古自治县 富蕴县"),
        ("year", "2015年12月", "2015"),
        ("funding", "中央财政;地方财政", "中央财政 地方财政"),
    ],
)
def test_a_cell_gives_normal_forms(role, cell, values):
    reading = read_cell(role, cell)
    assert ([claim.value for claim in reading.claims], reading.unread) == (values.split(), [])


@pytest.mark.parametrize(
    ("role", "cell", "unread"),
    [
        ("year", "去年", "去年"),
        ("region", "青海省乌有县", "乌有县"),
        ("scale", "1:5万、若干", "若干"),
        ("author", "王伟、12345", "12345"),
        ("author", "青海地矿局一队", "青海地矿局一队"),
        ("site", "长" * 101, "长" * 101),
    ],
)
def test_what_cannot_be_read_is_returned(role, cell, unread):
    assert read_cell(role, cell).unread == [unread]


def test_a_submitter_is_a_unit_or_a_person():
    assert [claim.type for claim in read_cell("submitter", "706队、王伟").claims] == ["organisation", "person"]


@pytest.mark.parametrize("cell", ["0012", " 0012\t", "００１２", "'0012", '="0012"', "\u200b0012"])
def test_an_id_keeps_its_zeros(cell):
    assert read_id(cell) == "0012"


def test_every_header_has_one_role_and_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "catalogues.md").read_text(encoding="utf-8")
    for role, headers in HEADERS.items():
        for header in headers:
            assert role_of(header) == role
            assert header in manual


def test_of_two_columns_for_one_value_the_better_is_used():
    columns = read_columns(["馆藏号", "提交时间", "档号", "题名", "形成时间", "备注"])
    assert (columns.positions, columns.unused) == ({"id": [2], "year": [4], "title": [3]}, [0, 1, 5])
