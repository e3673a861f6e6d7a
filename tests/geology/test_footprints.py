from fractions import Fraction

import pytest

from geology.footprints import Box, footprint, place


def box(corners):
    """From west, south, east and north, each as degrees:minutes."""
    pairs = (corner.partition(":") for corner in corners.split())
    return Box(*(int(degrees) + Fraction(minutes or 0) / 60 for degrees, _, minutes in pairs))


@pytest.mark.parametrize(
    ("sheet", "corners"),
    [
        ("K-45", "84 40 90 44"),
        ("K-45-A", "84 42 87 44"),
        ("K45B002002", "87 40 90 42"),
        ("K45C001004", "88:30 43 90 44"),
        ("K-45-(15)", "86 42 87 42:40"),
        ("K-45-[15]", "86 42 87 42:40"),
        ("K-45-37", "84 42:40 84:30 43"),
        ("K-45-144", "89:30 40 90 40:20"),
        ("K45E011017", "88 42:10 88:15 42:20"),
        ("ｋ４５ e 011017", "88 42:10 88:15 42:20"),
        ("K-45-15-A", "85 43:30 85:15 43:40"),
        ("K-45-15-丁", "85:15 43:20 85:30 43:30"),
        ("K-45-15-A-4", "85:7.5 43:30 85:15 43:35"),
    ],
)
def test_footprints(sheet, corners):
    assert footprint(sheet) == box(corners)


def test_both_numberings_agree_on_every_sheet():
    for row in range(1, 25):
        for column in range(1, 25):
            number = 12 * ((row - 1) // 2) + (column - 1) // 2 + 1
            quarter = "ABCD"[2 * ((row - 1) % 2) + (column - 1) % 2]
            assert footprint(f"H-46-{number}-{quarter}") == footprint(f"H46E{row:03}{column:03}") is not None


@pytest.mark.parametrize(
    ("sheet", "stated", "scale", "assumed"),
    [
        ("K-45-15", [], 200_000, True),
        ("K-45-15", [50_000], 200_000, True),
        ("K-45-15", [100_000, 200_000], 200_000, True),
        ("K-45-15", [200_000, 10_000], 200_000, False),
        ("K-45-15", [100_000], 100_000, False),
        ("K-45-(15)", [100_000], 200_000, False),
        ("K-45-37", [200_000], 100_000, False),
        ("K-45-15-A", [200_000], 50_000, False),
    ],
)
def test_a_bare_number_is_settled_by_a_stated_scale(sheet, stated, scale, assumed):
    assert place(sheet, stated)[1:] == (scale, assumed)


def test_the_two_readings_of_a_bare_number():
    assert footprint("K-45-15") == footprint("K-45-15", 200_000) == box("86 42 87 42:40")
    assert footprint("K-45-15", 100_000) == box("85 43:20 85:30 43:40")


@pytest.mark.parametrize(
    "text", ["", "哈密幅", "K-45-0", "K-45-145", "K-45-(37)", "K45E025001", "K45E000001", "K-61-1"]
)
def test_what_is_no_sheet(text):
    assert footprint(text) is None


def test_containment_and_overlap():
    large, inside, beside = footprint("K-45-69"), footprint("K45E011017"), footprint("K-45-70")
    assert large.contains(inside) and large.contains(large) and not inside.contains(large)
    assert large.overlaps(inside) and inside.overlaps(large)
    assert not large.overlaps(beside) and not large.contains(beside)
    straddling = footprint("K-45-(2)")
    assert footprint("K45C001001").overlaps(straddling) and not footprint("K45C001001").contains(straddling)


def test_points():
    sheet = footprint("K45E011017")
    assert sheet.covers(88.1, 42.25)
    assert sheet.covers(88, 42 + Fraction(10, 60))
    assert not sheet.covers(88.26, 42.25)
    assert not sheet.covers(42.25, 88.1)
