"""Reports: their text, the holding that they belong to, their facts, and who may see them."""

from pathlib import Path

import pytest

from geology.errors import InputError
from kg_builder import documents
from kg_builder.attaching import Attacher
from kg_builder.removal import remove
from kg_builder.report_units import own_units
from kg_builder.splitting import split_passages
from tests.kg_builder.office import pdf, word

PAGES = [
    "矿区交通便利，有公路通达，气候干旱少雨，生产用水须从外地运入。",
    "围岩蚀变有硅化、碳酸盐化、绿泥石化和高岭土化，其中又以绢云母化最强。",
]
CATALOGUE = "档号,题名,密级\n0001,新疆富蕴县青石沟金矿普查报告,公开\n0002,新疆哈密市白山铜矿详查报告,秘密"


def passages(archive, name, content, notices=None):
    path = archive.write(name, content)
    return split_passages(documents.read_pages(path, path.read_bytes(), [] if notices is None else notices))


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.txt", "\f".join(PAGES).encode("gb18030")), ("a.docx", word(PAGES)), ("a.pdf", pdf(PAGES))],
    ids=["txt", "docx", "pdf"],
)
def test_each_format_gives_the_text_and_its_pages(archive, name, content):
    assert [passage[:2] for passage in passages(archive, name, content)] == [("第1页", PAGES[0]), ("第2页", PAGES[1])]


def test_a_word_table_is_read_row_by_row(archive):
    (passage,) = passages(archive, "a.docx", word(["品位表"], [["矿体", "品位"], ["一号", "3.2"]]))
    assert passage.text.splitlines() == ["品位表", "矿体 品位", "一号 3.2"]


@pytest.mark.parametrize("text", ["甲乙丙丁。" * 500, "甲" * 3000, "甲乙，" * 900, "。" * 900, "表 1\n" * 700])
def test_passages_are_short_and_lose_nothing(text):
    found = split_passages([text])
    assert "".join("".join(passage.text.split()) for passage in found) == "".join(text.split())
    assert max(len(passage.text) for passage in found) < 500


BAD = {
    "scan.pdf": (pdf(["", "2"]), "扫描件"),
    "locked.pdf": (pdf(PAGES, password=True), "密码"),
    "cut.pdf": (b"%PDF-1.4\n1 0", "已损坏"),
    "cut.docx": (word(PAGES)[:2000], "已损坏"),
    "empty.docx": (word([]), "没有文字"),
    "long.txt": ("甲\f" * (documents.MAX_PAGES + 1), "上限"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_report_that_cannot_be_read_is_named_with_the_cause(archive, name):
    with pytest.raises(InputError, match=f"{name} .*{BAD[name][1]}"):
        passages(archive, name, BAD[name][0])


def test_scanned_pages_among_others_are_named(archive):
    notices = []
    assert passages(archive, "a.pdf", pdf(["", PAGES[0]]), notices)[0].place == "第2页"
    assert "1 页没有文字（如第 1 页）" in notices[0]


@pytest.mark.parametrize(
    ("path", "holdings"),
    [
        ("报告/002001.pdf", "002001"),
        ("002001/正文/01.pdf", "002001"),
        ("报告/002001甲地金矿.pdf", "002001"),
        ("报告/正文_002001(终稿).pdf", "002001"),
        ("002001/1比50000地质图.pdf", "002001"),
        ("002001/乙地铜矿1-5万普查报告.pdf", "002001"),
        ("2023/乙地铜矿1-5万普查报告（终稿）.docx", "A/12"),
        ("报告/a_12.txt", "A/12"),
        ("报告/01.txt", "01"),
        ("丙地铁矿详查报告/正文.pdf", "2023 50000"),
        ("2023/丙地铁矿详查报告.pdf", "2023"),
        ("报告/0020011.pdf", ""),
        ("报告/附图01.pdf", ""),
    ],
)
def test_a_path_names_its_holding(path, holdings):
    titles = {"002001": "甲地金矿普查报告", "A/12": "乙地铜矿1:5万普查报告", "01": "总结"}
    attacher = Attacher((titles | dict.fromkeys(["2023", "50000"], "丙地铁矿详查报告")).items())
    assert attacher.holdings_named(Path(path).parts) == set(holdings.split())


@pytest.mark.parametrize(
    ("text", "units"),
    [
        ("编制单位：青海省地矿局第一地质队\n2015年", {"producer": "青海省地矿局第一地质队"}),
        ("项目承担单位为青海省地质调查院。", {"contractor": "青海省地质调查院"}),
        ("本次普查由青海省第三地质勘查院承担。", {"contractor": "青海省第三地质勘查院"}),
        ("受金山公司委托，青海省地矿局第二地质队（以下简称我队）开展普查。", {"producer": "青海省地矿局第二地质队"}),
        ("青海省地矿局第四地质队拥有该区探矿权。我队于去年进场。", {"producer": "青海省地矿局第四地质队"}),
        ("受金山公司委托，青海省地质调查院承担了本次详查工作。", {"contractor": "青海省地质调查院"}),
        ("2010年，省厅下达任务书，项目承担单位为青海省地质调查院。", {"contractor": "青海省地质调查院"}),
        ("探矿权人为青海金山矿业有限公司。我队于去年进场。", {}),
        ("1985年，青海省地矿局第五地质队在本区普查，承担单位为青海省地质调查院。", {}),
        ("本次样品化验由青海省岩矿测试中心承担。外检的承担单位为青海省地质调查院。", {}),
        ("测量工作由青海省测绘大队承担。我队负责编录。", {}),
    ],
)
def test_only_the_unit_that_did_the_work_is_taken(text, units):
    assert {unit.relation: unit.name for unit in own_units(split_passages([text]))} == units


def facts(view):
    return set(view.run("MATCH (:Holding)-[r]->(v) RETURN v.name, r.source", {}))


def test_a_report_alone_is_a_holding_with_the_facts_of_its_own_work(archive):
    archive.write(
        "馆/scan01.txt",
        "青海省都兰县青石沟金矿普查报告\n编制单位：青海省地矿局第一地质队\n"
        "邻区的乌兰县白山铜矿已经完成勘探。1975年，青海省地矿局第五地质队在本区做过重力测量。本次工作完成了槽探。",
    )
    archive.build("馆")
    found = dict(archive.read(facts, staff=True))
    assert found.keys() == {"都兰县", "青石沟", "金", "普查", "青海省地矿局第一地质队", "槽探"}
    (id,) = archive.names(staff=True)
    label, _, span = found["槽探"].rpartition("[")
    text = archive.read(lambda view: view.names.texts(id)[label], staff=True)
    assert text[slice(*map(int, span[:-1].split(":")))] == "槽探"
    assert archive.names() == []


@pytest.mark.parametrize(("options", "shown"), [({}, []), ({"public": True}, []), ({"release": True}, ["0001"])])
def test_text_and_its_facts_reach_visitors_only_if_released_and_public(archive, options, shown):
    archive.write("馆/目录.csv", CATALOGUE)
    archive.write("馆/0001/正文.txt", "本次工作完成了槽探。见绢云母化。")
    archive.write("馆/新疆哈密市白山铜矿详查报告.docx", word(["本次工作完成了钻探。见绢云母化。"]))
    archive.write("馆/对不上目录.txt", "见绢云母化。")
    archive.build("馆", **options)
    assert archive.mentioning("绢云母化", staff=True)[:-1] == ["0001", "0002"]
    assert (archive.names(), archive.mentioning("绢云母化")) == (["0001"], shown)
    assert archive.names("Method") == ["槽探"] * len(shown)
    assert len(archive.read(lambda view: view.names.texts("0001"))) == 1 + len(shown)


@pytest.mark.parametrize(
    ("name", "cover"), [("0001.txt", "密级：秘密\n"), ("0001.txt", "机密★10年\n"), ("0001（内部）.txt", "")]
)
def test_a_report_marked_secret_is_not_released(archive, name, cover):
    archive.write("馆/目录.csv", CATALOGUE)
    archive.write(f"馆/{name}", f"{cover}见绢云母化。")
    assert "标有密级" in archive.build("馆", release=True).notices[0]
    assert archive.mentioning("绢云母化") == []


def test_reports_follow_a_catalogue_that_comes_and_goes_without_leaking(archive):
    archive.write("报告/0002.txt", "见绢云母化。")
    archive.build("报告", public=True)
    assert len(archive.mentioning("绢云母化")) == 1
    archive.build("目录.csv", CATALOGUE)
    assert (archive.names(staff=True), archive.mentioning("绢云母化")) == (["0001", "0002"], [])
    remove([str(archive.folder / "目录.csv")], archive.data, neo4j=archive.neo4j)
    assert (archive.names(), len(archive.mentioning("绢云母化", staff=True))) == ([], 1)


def test_a_folder_built_again_replaces_and_withdraws_its_reports(archive):
    archive.build("目录.csv", CATALOGUE)
    archive.write("报告/0001.txt", "见绢云母化。")
    gone = archive.write("报告/0002.txt", "也见绢云母化。")
    archive.build("报告")
    archive.write("报告/0001.txt", "见硅化。")
    gone.unlink()
    archive.build("报告")
    assert (archive.mentioning("绢云母化", staff=True), archive.mentioning("硅化", staff=True)) == ([], ["0001"])
    assert archive.sql("SELECT count(*) FROM documents") == [(1,)]
