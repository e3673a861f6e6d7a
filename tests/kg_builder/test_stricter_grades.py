"""A stricter grade holds wherever it is written, and what can no longer be read is no longer released."""

import pytest

from geology.errors import InputError
from kg_builder.build import build
from tests.kg_builder.archive import everything
from tests.kg_builder.office import word, xlsx

CATALOGUE = "档号,题名,密级 001,甲报告,公开 002,乙报告,公开"
GRADES = {
    "b.csv": "档号,密级\n001,公开\n002,秘密",
    "blank.csv": "档号,题名,密级\n002,,秘密",
    "b.jsonl": '{"档号": 2, "密级": "秘密"}',
}


def assert_as_if_fresh(archive, *names):
    views = [archive.read(everything, staff) for staff in (False, True)]
    archive.data = archive.folder / "fresh"
    build([archive.folder / name for name in names], archive.data, neo4j=archive.neo4j)
    assert [archive.read(everything, staff) for staff in (False, True)] == views


def test_a_sheet_without_titles_still_grades(archive):
    listed = [row.split(",") for row in CATALOGUE.split()]
    archive.write("a.xlsx", xlsx({"目录": listed, "定密": [["档号", "密级"], ["002", "秘密"]]}))
    summary = archive.build("a.xlsx")
    assert (archive.names(), archive.names(staff=True), summary.failures) == (["001"], ["001", "002"], [])


@pytest.mark.parametrize("name", GRADES)
def test_a_file_without_titles_still_grades_and_is_named(archive, name):
    archive.build("a.csv", CATALOGUE)
    archive.write(name, GRADES[name])
    (failure,) = archive.build(name).failures
    assert "题名" in failure
    assert (archive.names(), archive.names(staff=True)) == (["001"], ["001", "002"])
    assert_as_if_fresh(archive, "a.csv", name)


def test_a_file_without_titles_that_grades_no_holding_stops_the_build(archive):
    with pytest.raises(InputError, match="没有题名列"):
        archive.build("b.csv", "档号,卷名,密级 009,丙报告,秘密")
    assert not archive.data.exists()
    archive.build("a.csv", CATALOGUE)
    with pytest.raises(InputError, match="没有题名列"):
        archive.build("b.csv")


def test_a_catalogue_that_loses_its_titles_keeps_its_holdings(archive):
    archive.build("a.csv", CATALOGUE)
    archive.build("a.csv", "档号,卷名,密级 002,乙报告,秘密")
    assert (archive.names(), archive.names(staff=True)) == (["001"], ["001", "002"])
    archive.build("a.csv", CATALOGUE)
    assert archive.names() == ["001", "002"]


@pytest.mark.parametrize(("name", "release"), [("001.docx", False), ("001.txt", True)])
def test_a_report_that_has_become_unreadable_returns_to_staff(archive, name, release):
    content = word(["见绢云母化。"]) if name.endswith("docx") else "见绢云母化。"
    archive.build("a.csv", CATALOGUE)
    archive.write(f"报告/{name}", content)
    archive.build("报告", release=True)
    archive.write(f"报告/{name}", b"")
    assert len(archive.build("报告", release=release).failures) == 1
    assert (archive.mentioning("绢云母化"), len(archive.mentioning("绢云母化", staff=True))) == ([], 1)
    archive.write(f"报告/{name}", content)
    archive.build("报告", release=True)
    assert len(archive.mentioning("绢云母化")) == 1


def test_lost_zeros_do_not_keep_a_secret_holding_public(archive):
    archive.build("a.csv", CATALOGUE)
    (notice,) = archive.build("b.csv", "档号,题名,密级 2,乙地质报告,秘密").notices
    assert "002（2）" in notice
    assert (archive.names(), archive.names(staff=True)) == (["001"], ["001", "002", "2"])
    assert_as_if_fresh(archive, "a.csv", "b.csv")
    archive.build("b.csv", "档号,题名,密级 3,丙报告,秘密")
    assert archive.names() == ["001", "002"]


def test_one_catalogue_may_tell_two_holdings_apart_by_their_zeros(archive):
    archive.build("a.csv", f"{CATALOGUE} 1,丙报告,秘密 2,乙报告,秘密")
    assert archive.names() == ["001"]
