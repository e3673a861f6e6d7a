"""Whole builds, read back from the published views."""

import os

import pytest

from geology.errors import InputError, UnavailableError
from graph_store.folder import read_manifest
from kg_builder import ledger


def test_the_summary_names_all_that_was_not_used(archive):
    summary = archive.build(
        "目录.csv",
        """档号,题名,形成时间,密级,备注
        01,甲,1985,公开,好 02,乙,去年,待定, ,丙,1985,公开, 04,,1985,公开, 05,丁,,公开, 05,戊,,秘密""",
    )
    file = str(archive.folder / "目录.csv")
    assert (summary.holdings_read, summary.public_holdings, summary.staff_holdings) == (3, 1, 3)
    assert summary.facts == {"secrecy": 2, "year": 1}
    assert summary.unused_columns == {file: ["备注"]}
    assert summary.skipped_rows == [(file, 4, "没有档号"), (file, 5, "没有题名")]
    assert summary.unread_cells == [(file, 3, "密级", "待定"), (file, 3, "形成时间", "去年")]
    assert summary.repeats == [("05", [(file, 6), (file, 7)], {"题名": ["丁", "戊"], "密级": ["公开", "秘密"]})]
    assert "第 7 行" in summary.notices[0]
    assert (archive.data / ledger.FILE_NAME).stat().st_mode & 0o077 == 0


def test_secret_rows_leave_no_trace_in_the_public_view(archive):
    archive.build("目录.csv", "档号,题名,形成单位,编著者,密级 1,甲,706队,张三,公开 2,乙,青海有色地勘局706队,李四,秘密")
    assert (archive.names(), archive.names("Organisation"), archive.names("Person")) == (["1"], ["706队"], ["张三"])
    assert archive.names("Organisation", staff=True) == ["青海有色地勘局", "青海有色地勘局706队"]


def test_titles_are_tagged_once_and_forgotten_when_unused(archive):
    title = "新疆富蕴县青石沟金矿普查报告"
    archive.build("目录.csv", f"档号,题名 1,{title} 2,乙", public=True)
    steps = []
    archive.build("目录.csv", f"档号,题名 1,{title}", public=True, progress=lambda step, *_: steps.append(step))
    assert "识别题名和提要" not in steps
    assert archive.sql("SELECT count(*) FROM tags") == [(1,)]
    found = archive.rows("MATCH (:Holding)-[e:行政区]->(r:Region) RETURN r.name, e.source")
    assert found == [("富蕴县", "题名[2:5]")]


def test_a_source_replaces_only_itself_and_keeps_its_own_public(archive):
    archive.build("东/目录.csv", "档号,题名 1,甲 2,乙", public=True)
    assert "--public" in archive.build("西/目录.csv", "档号,题名 3,丙").notices[0]
    assert (archive.names(), archive.names(staff=True)) == (["1", "2"], ["1", "2", "3"])
    archive.build("东/目录.csv", "档号,题名,密级 1,甲,秘密")
    assert (archive.names(), archive.names(staff=True)) == ([], ["1", "3"])


def test_a_moved_source_is_replaced_and_a_missing_one_kept(archive):
    archive.build("旧/目录.csv", "档号,题名 1,甲 2,乙 3,丙", public=True)
    (archive.folder / "旧/目录.csv").unlink()
    assert "仍按当时" in archive.build("别处/目录.csv", "档号,题名 9,丁").notices[-1]
    assert archive.names() == ["1", "2", "3"]
    assert "不再列出 1 个档号" in archive.build("新/改名.csv", "档号,题名 1,甲 2,乙").notices[-1]
    assert (archive.names(), archive.names(staff=True)) == ([], ["1", "2", "9"])


def test_a_file_name_need_not_be_utf8(archive):
    for _ in range(2):
        summary = archive.build(os.fsdecode("目录.csv".encode("gbk")), "档号,题名 1,甲")
    assert (summary.staff_holdings, summary.repeats) == (1, [])


def test_a_failed_build_changes_nothing(archive):
    def interrupt(step, done, total):
        if step == "写入图谱":
            raise KeyboardInterrupt

    def state():
        return read_manifest(archive.data), (archive.data / ledger.FILE_NAME).read_bytes()

    archive.build("目录.csv", "档号,题名 1,甲", public=True)
    before = state()
    with pytest.raises(InputError, match="没有可用的行"):
        archive.build("目录.csv", "档号,题名")
    with pytest.raises(KeyboardInterrupt):
        archive.build("目录.csv", "档号,题名 2,乙", progress=interrupt)
    assert state() == before
    assert archive.names() == ["1"]


def test_one_build_at_a_time(archive):
    with ledger.open_ledger(archive.data, create=True), pytest.raises(UnavailableError, match="另一次建图"):
        archive.build("目录.csv", "档号,题名 1,甲")


def test_an_unusable_ledger_or_folder_is_named(archive):
    archive.data.touch()
    with pytest.raises(InputError, match="用作数据目录"):
        archive.build("目录.csv", "档号,题名 1,甲")
    archive.data.unlink()
    archive.data.mkdir()
    archive.sql("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="第 99 版"):
        archive.build("目录.csv", "档号,题名 1,甲")
    (archive.data / ledger.FILE_NAME).write_text("not a database" * 20)
    with pytest.raises(InputError, match="已损坏"):
        archive.build("目录.csv", "档号,题名 1,甲")
