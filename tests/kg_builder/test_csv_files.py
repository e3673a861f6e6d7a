import csv
import io

import pytest

from geology.errors import InputError
from kg_builder import csv_files, text_files
from kg_builder.csv_files import read_csv
from kg_builder.sources import Row

HEADER = ["密级", "档号", "题名", "内容提要"]
ROWS = [["秘密", "001", '“甲”矿, "乙"矿;普查', "第一段,一,二,三\n第二段,四,五,六"], ["公开", "002", "丙矿详查", ""]]


def saved(tmp_path, text, encoding="utf-8", name="目录.csv"):
    path = tmp_path / name
    path.write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
@pytest.mark.parametrize("separator", csv_files.SEPARATORS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_any_encoding_and_separator(tmp_path, encoding, separator, line_end):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=line_end).writerows([HEADER, *ROWS])
    assert read_csv(saved(tmp_path, text.getvalue(), encoding))[:2] == (HEADER, [Row(2, ROWS[0]), Row(3, ROWS[1])])


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("地质资料目录,\n制表：资料室\n\n档号,题名\n1,甲\n", 5),
        ('"三江"资料目录\n档号,题名\n1,甲\n', 3),
        ("sep=;\n档号;题名\n1;甲\n", 3),
        ("档号,题名\n\n,\n档号,题名\n1,甲\n , \n", 5),
        ("档号,题名\n1,甲,\n", 2),
        ('档号, 题名\r1, "甲"', 2),
        ("*档 号,題名（全称）\n1,甲\n", 2),
    ],
)
def test_rows_are_numbered_as_a_spreadsheet_shows_them(tmp_path, text, number):
    assert read_csv(saved(tmp_path, text))[1] == [Row(number, ["1", "甲"])]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "是空文件"),
        ("\ufeff\n \n", "是空文件"),
        ("编号,题名\n1,甲\n", "没有档号列"),
        ("档号,名字\n1,甲\n", "没有题名列"),
        ("甲乙丙\n", "也没有题名列"),
        ("档号,题名,密级\n1,甲,公开\n2,乙,公开,秘密\n", "第 3 行的单元格比表头多"),
        ("档号,题名,密级,备注\n1,甲,公开,\n2,乙,丙,秘密,\n", "第 3 行的单元格比表头多"),
        ('档号,题名,密级\n1,"甲,秘密\n2,乙,公开\n', "第 2 行的英文双引号"),
        ('档号,题名,密级\n1,"甲"矿,秘密\n', "第 2 行的英文双引号"),
        ('档号,题名,密级\n1,"甲,秘密\n2,乙",公开\n', "第 2 行的英文双引号"),
        ('档号,题名,密级\n地9号,"甲,秘密\n地10号,乙",公开\n', "第 2 行的英文双引号"),
        ('档号,题名,矿种,密级\n1,"甲,金,秘密\n2,乙,铜",公开\n', "第 2 行的英文双引号"),
        pytest.param(f"档号,题名\n1,{'长' * 200_000}\n", "第 2 行.*超过 131072 字", id="huge cell"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"目录.csv .*{cause}"):
        read_csv(saved(tmp_path, text))


def test_a_file_that_is_not_text_is_refused(tmp_path):
    (tmp_path / "目录.csv").write_bytes(b"PK\x03\x04\xff\xff\x80\x00" * 50)
    with pytest.raises(InputError, match="不是 UTF-8"):
        read_csv(tmp_path / "目录.csv")


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "目录.csv").open("wb") as file:
        file.truncate(text_files.MAX_MEGABYTES * 2**20 + 1)
    with pytest.raises(InputError, match="上限"):
        read_csv(tmp_path / "目录.csv")
