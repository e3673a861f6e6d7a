"""A catalogue gives the same records in whatever way it was saved; a file that cannot be read is named."""

import io
import json
import zipfile
from collections import defaultdict
from datetime import datetime, timedelta

import pytest

from geology.errors import InputError
from kg_builder.entries import group_entries, read_entries
from kg_builder.files import read_inputs
from kg_builder.mappings import read_mapping
from kg_builder.preview import preview
from kg_builder.records import RecordReader
from kg_builder.summary import Summary
from tests.kg_builder.office import xls, xlsx

HEADER = ["档号", "题名", "编著者", "形成时间", "比例尺", "密级"]
ROWS = [
    ["0012", "甲矿报告", "张三、李四", "1985-06-01", "1:50000", "公开"],
    ["0013", "乙矿报告", "", "1990", "", "秘密"],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
CLEAN = "\n".join(",".join(row) for row in [HEADER, *ROWS])


def read(archive, name, content, public=False, mapped=None):
    summary = Summary()
    sources = read_inputs([archive.write(name, content)], archive.data, public, mapped or {}, summary).sources
    reader = RecordReader(defaultdict(list))
    readings = map(reader.read, group_entries(e for source in sources for e in read_entries(source)).values())
    return [(each.staff.holding[:4], set(each.staff.facts), bool(each.public)) for each in readings], summary


def typed_by_excel(workbook):
    sheet = workbook.active
    sheet["A2"], sheet["D2"], sheet["D3"] = 12, datetime(1985, 6, 1), 1990
    sheet["A2"].number_format = "0000"
    sheet["E2"] = timedelta(hours=1, minutes=50000)


def elements(record):
    return "".join(f"<{name}>{value}</{name}>" for name, value in record.items() if value)


SAVED = {
    "unicode.txt": CLEAN.replace(",", "\t").encode("utf-16"),
    "plain.xlsx": xlsx({"目录": [HEADER, *ROWS]}),
    "typed.xlsx": xlsx({"目录": [HEADER, *ROWS]}, typed_by_excel),
    "sheets.xlsx": xlsx(
        {
            "说明": [["填表须知"]],
            "空": [],
            "甲": [["目录"], [], HEADER, ROWS[0]],
            "乙": [HEADER[::-1], [], ROWS[1][::-1]],
        }
    ),
    "merged.xlsx": xlsx(
        {"目录": [HEADER, [*ROWS[0][:2], "张三", *ROWS[0][3:]], [None, None, "李四"], ROWS[1]]},
        lambda workbook: [workbook.active.merge_cells(f"{column}2:{column}3") for column in "ABF"],
    ),
    "old.xls": xls({"目录": [["地质资料目录"], HEADER, [*ROWS[0][:3], 31199, *ROWS[0][4:]], ROWS[1]]}),
    "misnamed.xls": xlsx({"目录": [HEADER, *ROWS]}),
    "lines.jsonl": "\n\n".join(json.dumps(record) for record in RECORDS),
    "typed.jsonl": "\r\n".join(
        json.dumps(record, ensure_ascii=False)
        for record in (RECORDS[0] | {"编著者": ["张三", "李四"]}, RECORDS[1] | {"形成时间": 1990, "编著者": None})
    ).encode("gb18030"),
    "list.json": json.dumps(RECORDS, indent=1),
    "elements.xml": (
        f'<?xml version="1.0" encoding="GB2312"?><目录>{"".join(f"<案卷>{elements(r)}</案卷>" for r in RECORDS)}</目录>'
    ).encode("gb18030"),
    "attributes.xml": "<a xmlns='urn:a'><b>{}</b></a>".format(
        "".join("<row {}/>".format(" ".join(f'{k}="{v}"' for k, v in record.items())) for record in RECORDS)
    ),
    "fields.xml": "<rows>{}</rows>".format(
        "".join("<row>{}</row>".format("".join(f'<f name="{k}">{v}</f>' for k, v in r.items())) for r in RECORDS)
    ),
    "nested.xml": f"""<目录><案卷><基本信息>{elements(RECORDS[0] | {"编著者": ""})}</基本信息>
        <编著者><姓名>张三</姓名><姓名>李四</姓名></编著者><文件表><文件><题名>附图</题名></文件></文件表></案卷>
        <案卷><基本信息>{elements(RECORDS[1])}</基本信息></案卷></目录>""",
}


@pytest.mark.parametrize("name", SAVED)
def test_each_way_of_saving_gives_the_clean_records(archive, name):
    found, summary = read(archive, name, SAVED[name])
    assert (found, summary.failures) == (read(archive, "clean.csv", CLEAN)[0], [])
    assert [is_public for *_, is_public in found] == [True, False]


def test_the_grade_of_an_xml_group_holds_for_its_records(archive):
    record = "<案卷><档号>{}</档号><题名>甲</题名><密级>公开</密级></案卷>".format
    text = f"<目录><组 密级='秘密'>{record(1)}{record(2)}</组><组>{record(3)}</组></目录>"
    assert [is_public for *_, is_public in read(archive, "目录.xml", text, public=True)[0]] == [False, False, True]


def test_unread_sheets_are_named(archive):
    def hide(workbook):
        workbook["旧"].sheet_state = "hidden"

    found, summary = read(
        archive, "目录.xlsx", xlsx({"新": [HEADER, ROWS[1]], "旧": [HEADER, ROWS[0]], "注": [["甲"]]}, hide)
    )
    assert len(found) == 1
    assert ["[旧] 是隐藏" in summary.notices[0], "[注] 没有档号列" in summary.notices[1]] == [True, True]


def bomb():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("xl/sharedStrings.xml", b" " * 30 * 2**20)
    return file.getvalue()


BAD = {
    "cut.xlsx": (SAVED["plain.xlsx"][:900], "已损坏"),
    "cut.xls": (SAVED["old.xls"][:900], "已损坏"),
    "locked.xlsx": (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "密码"),
    "bomb.xlsx": (bomb(), "解压后"),
    "corner.xlsx": (
        xlsx({"a": [HEADER]}, lambda workbook: workbook.active.cell(1_000_000, 16_000, "x")),
        "单元格的上限",
    ),
    "cut.jsonl": ('{"档号": "1", "题名": "甲"}\n{"档号":', "第 2 行不是完整的 JSON"),
    "numbers.jsonl": ("1\n", "不是 JSON 对象"),
    "deep.json": ("[" * 100_000, "嵌套"),
    "wide.jsonl": ("\n".join(f'{{"字段{number}": 1}}' for number in range(600)), "500 种"),
    "cut.xml": ("<目录>\n<案卷>", "第 2 行不是完整的 XML"),
    "entities.xml": ('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "实体"),
    "other.xml": ("<a><b>c</b></a>", "没有档号列"),
    "odd.txt": ("编号\t题名\t密级\n1\t甲\t秘密", "没有档号列"),
    "old.doc": ("x", "另存为 docx"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(archive, name):
    found, summary = read(archive, name, BAD[name][0])
    (failure,) = summary.failures
    assert (found, name in failure, BAD[name][1] in failure) == ([], True, True)


def test_a_folder_is_sorted_and_what_fails_is_left_as_it_was(archive):
    archive.write("馆/甲.CSV", "档号,题名\n1,甲")
    archive.write("馆/下级/乙.tsv", "档号\t题名\n2\t乙")
    for name in "._甲.csv", "图.jpg", "化验.csv":
        archive.write(f"馆/{name}", "样号,品位\n1,2")
    assert [name[-5:] for name in archive.build("馆").ignored_files] == ["验.csv", "图.jpg"]
    archive.write("馆/甲.CSV", '档号,题名\n1,"甲')
    archive.write("馆/下级/乙.tsv", "档号\t题名\n3\t丙")
    assert len(archive.build("馆").failures) == 1
    assert archive.names(staff=True) == ["1", "3"]


@pytest.mark.parametrize(("name", "cause"), [("无.csv", "找不到"), (".", "没有目录")])
def test_a_path_that_gives_nothing_stops_the_build(archive, name, cause):
    with pytest.raises(InputError, match=cause):
        archive.build(name)
    assert not archive.data.exists()


def test_a_mapping_file_names_the_other_headers(archive):
    mapped = read_mapping(archive.write("对照.txt", '# 注释\n卷名 = 题名\n"No": id\n题名＝忽略\n级别\t密级'))
    odd = CLEAN.replace("档号,题名", "NO,卷名").replace("密级", "级别")
    assert read(archive, "目录.csv", odd, mapped=mapped)[0] == read(archive, "clean.csv", CLEAN)[0]


def test_ignoring_the_grade_does_not_open_a_catalogue(archive):
    found, _ = read(archive, "目录.csv", CLEAN, public=True, mapped=read_mapping(archive.write("对照", "密级=忽略")))
    assert not any(is_public for *_, is_public in found)


@pytest.mark.parametrize(
    ("text", "cause"), [("卷名", "应写成"), ("卷名=名字", "不是已知"), ("甲=题名\n甲=档号", "第二种")]
)
def test_a_faulty_mapping_names_its_line(archive, text, cause):
    with pytest.raises(InputError, match=f"第 . 行.*{cause}"):
        read_mapping(archive.write("对照.txt", text))


def test_a_preview_shows_each_column_and_writes_nothing(archive):
    path = archive.write("目录.csv", "案卷号,资料名称,作者,备注\n1,甲,无,好\n1,甲,张三等,")
    ((_, rows, holdings, columns),), _ = preview([path], archive.data, False, {})
    assert (rows, holdings, columns[2:]) == (2, 1, [("作者", "author", "张三等", ["张三"]), ("备注", None, "好", [])])
    assert not archive.data.exists()
