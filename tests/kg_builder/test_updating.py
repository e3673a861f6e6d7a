"""Building again and removing: the result is that of one clean build, however it was reached."""

import random
from contextlib import closing

import pytest

from geology.errors import InputError
from graph_store.folder import read_manifest
from graph_store.views import Published
from kg_builder import refreshing
from kg_builder.removal import remove
from kg_builder.stats import read_stats
from tests.kg_builder.archive import Archive, everything

HEADER = "档号,题名,形成时间,形成单位,承担单位,编著者,工作单位,矿种,密级"
CHOICES = (
    ["新疆富蕴县青石沟金矿普查报告", "新疆哈密市白山铜矿详查报告", "青海省都兰县铁矿预查报告", "工作总结"],
    ["1985", "1990", ""],
    ["706队", "青海有色地勘局706队", "新疆有色地勘局706队", "青海省有色地质勘查局七〇六队", "青海地矿局一队", ""],
    ["青海省地矿局第一地质队", "青海省地矿局", "", ""],
    ["张三", "张三、李四", "艾力吐尔逊", "艾力·吐尔逊", ""],
    ["", "", "", "新疆地矿局六队"],
    ["金", "铜、镍", "煤", ""],
    ["公开", "公开", "公开", "秘密"],
)


def withdraw(archive, *targets, **options):
    return remove([str(target) for target in targets], archive.data, neo4j=archive.neo4j, **options)


@pytest.mark.parametrize("seed", [1])
def test_revised_views_equal_those_of_a_clean_build(archive, neo4j, seed):
    chance = random.Random(seed)
    rows = {}
    for round in range(5):
        for id in chance.sample(range(1, 9), 3 if round else 6):
            rows[id] = ",".join([f"{id:04}", *map(chance.choice, CHOICES)])
        del rows[chance.choice(sorted(rows))]
        archive.write("馆/目录.csv", "\n".join([HEADER, "9999,密件,,,,,,,秘密", *rows.values()]))
        archive.write(f"馆/{chance.choice(sorted(rows)):04}.txt", f"矿体有{round}个。区内出露安山岩。")
        archive.build("馆", release=True)
        if round:
            assert "-" in read_manifest(archive.data).staff, "it was revised, not loaded again"
        if round % 2 == 0 and round:
            clean = Archive(archive.folder, neo4j)
            clean.data = archive.folder / f"clean{round}"
            clean.build("馆", release=True)
            for staff in (False, True):
                assert archive.read(everything, staff) == clean.read(everything, staff)
            assert read_stats(archive.data) == read_stats(clean.data)


def test_the_same_input_changes_nothing_and_is_reported_alike(archive):
    table = "档号,题名,形成时间,密级 1,甲,去年,公开 2,乙,1985,公开 2,乙,1986,秘密"
    first = archive.build("目录.csv", table)
    written = {file: file.read_bytes() for file in archive.data.rglob("*") if file.is_file()}
    again = archive.build("目录.csv", table)
    assert {file: file.read_bytes() for file in archive.data.rglob("*") if file.is_file()} == written
    assert (first.holdings_changed, again.holdings_changed) == (2, 0)
    assert (again.unread_cells, again.repeats) == (first.unread_cells, first.repeats)
    assert again.repeats[0].conflicts == {"密级": ["公开", "秘密"], "形成时间": ["1985", "1986"]}


def test_rows_that_only_move_are_unchanged_but_reported_where_they_now_are(archive):
    archive.build("目录.csv", "档号,题名,形成时间 1,甲,去年")
    summary = archive.build("目录.csv", "档号,题名,形成时间 2,乙,1985 1,甲,去年")
    assert (summary.holdings_changed, [cell.row for cell in summary.unread_cells]) == (1, [3])


def test_only_changed_text_is_tagged_again(archive):
    archive.build("目录.csv", "档号,题名,内容提要,矿种 1,甲,完成钻探,金 2,乙,完成槽探,金")
    steps = {}
    table = "档号,题名,内容提要,矿种 1,甲,完成坑探,金 2,乙,完成槽探,铜"
    archive.build("目录.csv", table, progress=lambda step, done, total: steps.update({step: total}))
    assert steps["识别题名和提要"] == 1
    assert archive.names("Method", staff=True) == ["坑探", "槽探"]


def test_a_running_reader_loses_a_reclassified_holding_and_regains_it(archive):
    with closing(Published(archive.data, archive.neo4j)) as published:
        for grade, numbers in ("公开", ["1"]), ("秘密", []), ("公开", ["1"]), ("内部", []):
            archive.build("目录.csv", f"档号,题名,密级 1,甲,{grade} 2,乙,公开")
            assert published.read(False, lambda view: view.names.holdings_numbered("1")) == numbers
            assert (archive.names(), archive.names(staff=True)) == ([*numbers, "2"], ["1", "2"])


def test_a_large_change_is_loaded_whole(archive, monkeypatch):
    monkeypatch.setattr(refreshing, "MOST_REVISED", 1)
    archive.build("目录.csv", "档号,题名 1,甲 2,乙", public=True)
    archive.build("目录.csv", "档号,题名 1,甲 3,丙", public=True)
    assert "-" not in read_manifest(archive.data).staff
    assert archive.names() == ["1", "3"]


def test_building_again_mends_a_lost_view(archive):
    archive.build("目录.csv", "档号,题名 1,甲", public=True)
    next(archive.data.glob("views/*/names.sqlite")).unlink()
    archive.build("目录.csv", public=True)
    assert archive.names() == ["1"]


def test_a_withdrawn_holding_stays_withdrawn_until_that_is_undone(archive):
    archive.write("馆/0001.txt", "矿体呈脉状。")
    archive.write("馆/目录.csv", "档号,题名,矿种,密级\n0001,甲,金,公开\n0002,乙,煤,公开")
    archive.build("馆", release=True)
    withdraw(archive, "0001")
    assert "diwen remove --undo" in archive.build("馆", release=True).notices[-1]
    assert (archive.names(staff=True), archive.mentioning("矿体", staff=True)) == (["0002"], [])
    assert "金" not in archive.names("Commodity", staff=True)
    withdraw(archive, "0001", undo=True)
    assert (archive.names(), archive.mentioning("矿体")) == (["0001", "0002"], ["0001"])


def test_a_source_is_withdrawn_by_its_path_even_if_it_is_gone(archive):
    archive.build("东/目录.csv", "档号,题名 1,甲", public=True)
    archive.build("西/目录.csv", "档号,题名 2,乙", public=True)
    (archive.folder / "东/目录.csv").unlink()
    withdraw(archive, archive.folder / "东/目录.csv")
    assert archive.names() == ["2"]
    withdraw(archive, archive.folder / "西")
    assert (archive.names(staff=True), archive.sql("SELECT count(*) FROM parts")) == ([], [(0,)])


@pytest.mark.parametrize(("target", "message"), [("12", "是要撤下 0012 吗"), ("", "既不是"), ("无.csv", "既不是")])
def test_one_unknown_target_removes_nothing(archive, target, message):
    archive.build("目录.csv", "档号,题名 0012,甲 0013,乙", public=True)
    with pytest.raises(InputError, match=message):
        withdraw(archive, "0013", target)
    assert archive.names() == ["0012", "0013"]
