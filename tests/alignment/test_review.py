"""Decisions, from the queue to the answers, on a real store."""

import json
from contextlib import closing

import pytest
from typer.testing import CliRunner

from bot.assistant import Assistant
from diwen.cli import app
from geology.errors import InputError
from graph_store.contents import INFERRED
from graph_store.views import Published
from kg_builder.review.desk import Desk
from kg_builder.review.offers import Offer, offer
from kg_builder.review.queue import undecided
from tests.kg_builder.archive import Archive, everything

OLD, NEW = "西安地质矿产研究所", "西安地质调查中心"
TEAM, SLIP = "新疆地矿局第六地质大队", "新疆地矿局第六地货大队"
HEADER = "档号,题名,密级,形成单位,编著者,形成年份,行政区,矿种,成矿带"
ROWS = f"""
01,甲报告,公开,{OLD},赵甲、钱乙、孙丙,1990,富蕴县,金,阿尔泰成矿带
02,乙报告,公开,{NEW},赵甲、钱乙、孙丙,2005,富蕴县,金,
03,丙报告,公开,{NEW},赵甲、钱乙,2006,富蕴县,煤,
04,丁报告,公开,{TEAM},周戊、吴己,1985,和静县,铁,
05,戊报告,公开,{SLIP},周戊,1986,和静县,铁,
06,己报告,秘密,{TEAM},周戊、吴己,1987,和静县,铀,西天山成矿带
"""
BELT = Offer("02", "belt", "阿尔泰成矿带", 0.9, "同县的01属于这个成矿带。")
SECRET_BELT = Offer("04", "belt", "西天山成矿带", 0.8, "同县的06属于这个成矿带。")
ON_A_SECRET = Offer("06", "commodity", "铁", 0.5, "同县的04是铁矿。")
COAL = Offer("03", "commodity", "煤", 0.7, "同县的都是金矿。", doubted=True)
BELTS = "MATCH (h:Holding)-[e:成矿带]->(b:Belt) RETURN h.name, e.source"


@pytest.fixture
def archive(tmp_path, neo4j):
    archive = Archive(tmp_path, neo4j)
    archive.build("a.csv", HEADER + ROWS)
    offer(archive.data, [BELT, SECRET_BELT, ON_A_SECRET, COAL, Offer("01", "secrecy", "公开", 1, "", doubted=True)])
    return archive


@pytest.fixture
def desk(archive):
    return Desk(archive.data, archive.neo4j)


def id_of(desk, words, shelf="waiting"):
    (id,) = (entry.id for entry in desk.entries(shelf) if words in entry.proposal)
    return id


def units(archive, staff=True):
    return {name for (name,) in archive.rows("MATCH (:Holding)-[:形成单位]->(u:Organisation) RETURN u.name", staff)}


def ask(archive, question, staff=True):
    with closing(Published(archive.data, archive.neo4j)) as published:
        return Assistant(published).ask(question, staff=staff)


def test_a_build_merges_a_slip_and_leaves_the_doubtful_for_review(archive, desk):
    assert units(archive) == {OLD, NEW, TEAM}
    assert [entry.kind for entry in desk.entries("waiting")] == ["merge", "missing", "missing", "missing", "doubted"]
    assert ask(archive, "阿尔泰成矿带有多少份资料").count == 1


def test_decisions_survive_rebuilds_and_can_be_undone(archive, desk):
    before = [archive.read(everything, staff) for staff in (True, False)]
    accepted = [id_of(desk, words) for words in (OLD, "阿尔泰", "煤")]
    desk.decide(accepted, True, release=True)
    desk.decide([parted := id_of(desk, SLIP, "merged")], False)

    def check():
        for staff in True, False:
            assert units(archive, staff) == {OLD, TEAM, SLIP}
            assert ("02", INFERRED) in map(tuple, archive.rows(BELTS, staff))
            assert "煤" not in archive.names("Commodity", staff)

    check()
    archive.build("a.csv", HEADER + ROWS.replace("乙报告", "乙报告修订本"))
    check()
    with pytest.MonkeyPatch.context() as patch:
        # As after an upgrade, when every holding is read again.
        patch.setattr("kg_builder.refreshing._READING_PACKAGES", ())
        archive.build("a.csv", HEADER + ROWS)
    check()
    assert len(desk.entries("waiting")) == 2
    desk.undo([*accepted, parted])
    assert [archive.read(everything, staff) for staff in (True, False)] == before
    assert len(desk.entries("waiting")) == 5


def test_answers_say_what_is_inferred(archive, desk):
    desk.decide([id_of(desk, "阿尔泰")], True)
    for question in "阿尔泰成矿带有哪些资料", "阿尔泰成矿带有多少份资料", "富蕴县的资料涉及哪些成矿带":
        reply = ask(archive, question)
        assert reply.inferred == {"02": ["成矿带：阿尔泰成矿带"]}
        assert "1份（档号02）的成矿带是经审核的推断" in reply.headline
    assert "阿尔泰成矿带（推断）" in ask(archive, "档号02的详细信息").text
    assert "因此未计入" in ask(archive, "富蕴县不在阿尔泰成矿带的资料").text
    assert "推断" not in ask(archive, "富蕴县有哪些资料").text
    assert "推断" not in ask(archive, "1990年阿尔泰成矿带有哪些资料").text


def test_visitors_get_nothing_of_an_inference_until_it_is_released_and_never_a_secret(archive, desk):
    before = archive.read(everything)
    desk.decide([id_of(desk, "阿尔泰")], True)
    entries = desk.decide([id_of(desk, "西天山"), id_of(desk, "“铁”")], True, release=True)
    assert [entry.effect for entry in entries] == ["已接受，仅工作人员可见"] * 2
    assert archive.read(everything) == before
    assert len(archive.rows(BELTS, staff=True)) == 4

    (entry,) = desk.decide([id_of(desk, "阿尔泰", "decided")], True, release=True)
    assert entry.effect == "已接受，访客可见"
    assert "推断" in ask(archive, "阿尔泰成矿带有哪些资料", staff=False).text
    archive.build("a.csv", HEADER + ROWS.replace("甲报告,公开", "甲报告,机密"))
    assert archive.names("Belt") == []
    archive.build("a.csv", HEADER + ROWS)
    assert len(archive.rows(BELTS)) == 2


def test_secret_holdings_do_not_sway_the_merges_that_visitors_see(archive, desk):
    before = archive.read(everything)
    full = "新疆维吾尔自治区地质矿产勘查开发局第六地质大队"
    archive.build("b.csv", f"{HEADER} 07,庚报告,秘密,{full},周戊,1990,和静县,, 08,辛报告,秘密,西安保密所,郑庚,1990,,,")
    desk.decide_pair("西安保密所", OLD, True)
    assert units(archive) == {OLD, NEW, full}
    assert archive.read(everything) == before


def test_what_the_catalogue_later_records_prevails(archive, desk):
    desk.decide([id_of(desk, "阿尔泰")], True)
    archive.build(
        "a.csv", HEADER + ROWS.replace("2005,富蕴县,金,", "2005,富蕴县,金,准噶尔成矿带").replace(",煤,", ",金,")
    )
    assert INFERRED not in {source for _, source in archive.rows(BELTS, staff=True)}
    assert desk.entries("decided")[0].effect == "已接受，现不适用"
    assert "doubted" not in {entry.kind for entry in desk.entries("waiting")}


def test_a_rejected_suggestion_is_not_made_again(archive, desk):
    desk.decide([id_of(desk, "阿尔泰")], False)
    assert undecided(archive.data, [BELT, COAL]) == [COAL]
    assert len(archive.rows(BELTS, staff=True)) == 2


def test_one_unknown_id_changes_nothing(desk):
    with pytest.raises(InputError, match="nothing"):
        desk.decide([id_of(desk, OLD), "nothing"], True)
    with pytest.raises(InputError, match="nothing"):
        desk.undo(["nothing"])
    with pytest.raises(InputError, match="乌有队"):
        desk.decide_pair("乌有队", OLD, True)
    assert desk.entries("decided") == []


def test_the_command_line(tmp_path):
    archive = Archive(tmp_path, None)
    archive.build("a.csv", HEADER + ROWS)

    def review(*arguments):
        return (
            CliRunner().invoke(app, ["review", *arguments, "--data", str(archive.data)], catch_exceptions=False).stdout
        )

    assert "共同的人员有" in review()
    id = json.loads(review("--json"))["id"]
    assert "已合并" in review("accept", id)
    assert "没有待审的事项" in review()
    assert id in review("--decided")
    review("undo", id)
    assert "已否决" in review("reject", id)
    assert "已合并" in review("merge", NEW, OLD)
    assert units(archive) == {OLD, TEAM}
    with pytest.raises(InputError, match="还没有图谱"):
        Desk(tmp_path).entries("waiting")
