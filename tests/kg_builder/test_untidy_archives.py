"""Tables and folders as archivists leave them: nothing is misread in silence, and nothing withheld comes back."""

import io
from pathlib import Path

import docx
import pytest

from kg_builder.attaching import Attacher, own_holding
from kg_builder.removal import remove
from kg_builder.report_facts import heading, own_stretches
from kg_builder.report_units import own_units
from kg_builder.secrecy import is_marked_secret
from kg_builder.splitting import split_passages
from tests.kg_builder.office import xlsx

TITLE = "青海省都兰县青石沟金矿普查报告"
OTHER = "青海省乌兰县白山铜矿勘探报告"
TEAM = "青海省地矿局第一地质队"


def test_ditto_marks_footers_and_rounded_numbers_are_not_values(archive):
    table = "档号,题名(英文),题名,编著者,密级 1,A,甲报告,王伟,公开 2,B,乙报告,同上,同上 3,C,丙报告,〃,公开"
    summary = archive.build("a.csv", f"{table} 1.23E+11,D,丁报告,,公开 合计,,4卷,, 制表人：张三,,审核：李四,,")
    cypher = "MATCH (h:Holding)-[:编著者]->(p) RETURN h.title, p.name"
    assert sorted(archive.rows(cypher, staff=True)) == [("丙报告", "王伟"), ("乙报告", "王伟"), ("甲报告", "王伟")]
    assert (archive.names(), archive.names(staff=True)) == (["1", "3"], ["1", "2", "3"])
    assert [skipped.row for skipped in summary.skipped_rows] == [5, 6, 7]


@pytest.mark.parametrize("second", ["档号,题名,形成单位,编著者", "题名,档号,编著者,形成单位", "档号,题名,编著者,密级"])
def test_a_second_table_with_other_columns_is_refused(archive, second):
    archive.write("馆/a.csv", "档号,题名\n1,甲报告")
    archive.write("馆/b.csv", f"档号,题名,编著者,备注\n2,乙报告,王伟,\n{second}\n3,丙报告,李明,秘密")
    (failure,) = archive.build("馆").failures
    assert "b.csv 第 3 行是另一个表头" in failure


def test_a_year_typed_into_a_date_cell_is_that_year(archive):
    def as_date(workbook):
        workbook["表"]["C2"].number_format = "yyyy/m/d"

    archive.write("a.xlsx", xlsx({"表": [["档号", "题名", "形成时间"], [1, "甲报告", 1985]]}, as_date))
    archive.build("a.xlsx")
    assert archive.rows("MATCH (h:Holding) RETURN h.year", staff=True) == [(1985,)]


def test_public_does_not_open_a_sheet_that_is_called_secret(archive):
    header = ["档号", "题名"]
    sheets = {"非涉密": [header, [1, "甲"]], "涉密": [header, [2, "乙"]], "三": [["目录（秘密）"], header, [3, "丙"]]}
    archive.write("a.xlsx", xlsx(sheets))
    assert sum("标有密级" in notice for notice in archive.build("a.xlsx", public=True).notices) == 2
    assert archive.names() == ["1"]


def test_the_usual_marks_of_secrecy_are_known():
    marks = ["保密等级：秘密", "秘密 编号：12", "机密▲", "涉密", "机密报告", "仅限内部使用"]
    plain = ["密级：公开", "非涉密", "本报告不涉及国家秘密。", "矿体内部结构", "新密市煤矿"]
    assert [line for line in marks + plain if is_marked_secret([line])] == marks


def test_a_grade_in_a_page_header_withholds_the_report(archive):
    document, file = docx.Document(), io.BytesIO()
    document.sections[0].header.paragraphs[0].text = "秘密★10年"
    document.add_paragraph("见绢云母化。")
    document.save(file)
    archive.write("a.docx", file.getvalue())
    archive.build("a.docx", public=True)
    assert (archive.mentioning("绢云母化"), len(archive.mentioning("绢云母化", staff=True))) == ([], 1)


def test_a_report_whose_secret_row_has_gone_stays_withheld_until_it_is_removed(archive):
    archive.write("馆/目录.csv", "档号,题名,密级\n0001,甲报告,公开\n0002,乙报告,秘密")
    report = archive.write("馆/0002.txt", "见绢云母化。")
    archive.build("馆", public=True, release=True)
    archive.write("馆/目录.csv", "档号,题名,密级\n0001,甲报告,公开")
    for name in "0002.txt", "0002.txt", "正文.txt":
        report = report.rename(report.with_name(name))
        archive.build("馆", public=True, release=True)
        assert (archive.mentioning("绢云母化"), len(archive.mentioning("绢云母化", staff=True))) == ([], 1)
    remove([str(report)], archive.data, neo4j=archive.neo4j)
    archive.build("馆", public=True, release=True)
    assert len(archive.mentioning("绢云母化")) == 1


def test_a_withdrawn_report_stays_out_when_its_folder_moves(archive):
    archive.write("旧/a.txt", "见绢云母化。")
    archive.build("旧", public=True)
    remove(archive.names(), archive.data, neo4j=archive.neo4j)
    (archive.folder / "旧").rename(archive.folder / "新")
    archive.build("新", public=True)
    assert archive.names(staff=True) == []


@pytest.mark.parametrize(
    ("path", "title", "holdings"),
    [
        ("报告/003001.pdf", "", {"3001"}),
        ("报告/scan.pdf", TITLE, {"3001"}),
        ("报告/scan_002015.pdf", "", set()),
        ("2015年/正文.pdf", "", set()),
        ("2015/正文.pdf", "青海省祁连县红沟铜矿勘探报告", set()),
        ("2015/正文.pdf", "青海省乌兰县白山矿区铜矿勘探地质报告", {"2015"}),
    ],
)
def test_a_report_is_attached_despite_lost_zeros_and_not_by_a_year(path, title, holdings):
    assert Attacher([("3001", TITLE), ("2015", OTHER)]).holdings_named(Path(path).parts, title) == holdings


@pytest.mark.parametrize(
    ("folder", "covers", "holdings"),
    [("已扫描的成果报告", ["", ""], 2), ("青海省金属矿勘查报告", [TITLE, OTHER], 2), (TITLE, [TITLE, ""], 1)],
)
def test_a_shelf_of_reports_is_not_one_holding(folder, covers, holdings):
    paths = [Path(folder, f"{number}.pdf") for number in range(2)]
    assert len({own_holding(path, path.parts, cover) for path, cover in zip(paths, covers, strict=True)}) == holdings


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("青海省地质调查院\n青海省都兰县\n青石沟金矿\n普 查 报 告\n2012年", TITLE),
        (f"{'青海省海西州' * 3}{TITLE}\n提交单位：金山公司", "青海省海西州" * 3 + TITLE),
        (f"《{OTHER}》是本次工作的主要参考资料。", None),
        (f"参考文献\n{OTHER}\n", None),
    ],
)
def test_only_its_own_title_is_a_reports_heading(text, title):
    found = heading(split_passages([text]))
    assert (found and "".join(found.text.split())) == title


@pytest.mark.parametrize(
    "text",
    [
        f"{TITLE}\n{TEAM}\n二〇一二年六月",
        f"一、以往工作\n承担单位为青海省地质调查院。\n二、本次工作\n本次普查由{TEAM}承担。",
        f"1978年，本区做过踏勘。该项目由青海省地质调查院承担。本次普查由{TEAM}承担。",
    ],
)
def test_the_unit_is_not_that_of_an_earlier_survey(text):
    assert [unit.name for unit in own_units(split_passages([text]))] == [TEAM]


@pytest.mark.parametrize(
    "neighbour",
    [
        "北部的白山铜矿为大型矿床。该矿行政区划属乌兰县。其矿石矿物为黄铜矿。",
        "2.3 邻区矿床\n2.3.1 白山铜矿\n矿区位于乌兰县境内。矿石矿物为黄铜矿。\n3 矿区地质\n",
    ],
)
def test_what_goes_on_about_a_neighbour_gives_no_fact(neighbour):
    stretches = own_stretches(split_passages([f"{neighbour}矿石矿物为方铅矿。"]))
    assert [stretch.text for stretch in stretches] == ["矿石矿物为方铅矿"]


def test_a_neighbours_report_in_a_holdings_folder_gives_it_no_fact(archive):
    archive.write("馆/目录.csv", f"档号,题名\n0001,{TITLE}")
    archive.write("馆/0001/参考.txt", f"{OTHER}\n编制单位：青海省地质调查院\n本次工作完成了钻探。")
    archive.write("馆/0001/正文.txt", f"{TITLE}\n本次工作完成了槽探。")
    archive.build("馆")
    assert (archive.names("Method", staff=True), archive.names("Organisation", staff=True)) == (["槽探"], [])
