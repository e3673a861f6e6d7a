"""The ground that a map sheet covers, in either numbering of GB/T 13989. Degrees are exact fractions."""

import re
from collections.abc import Collection
from fractions import Fraction
from typing import NamedTuple

from geology.text import fold

_MILLION = 1_000_000
# Into how many rows and columns each scale cuts a 1:100万 sheet.
_CUTS = {_MILLION: 1, 500_000: 2, 250_000: 4, 200_000: 6, 100_000: 12, 50_000: 24, 25_000: 48, 10_000: 96, 5_000: 192}
_LETTER_SCALES = dict(zip("BCDEFGH", (500_000, 250_000, 100_000, 50_000, 25_000, 10_000, 5_000), strict=True))
_QUARTERS = dict(zip("ABCD甲乙丙丁1234", [0, 1, 2, 3] * 3, strict=True))

_MILLIONTH = r"(?P<letter>[A-V])-?(?P<zone>\d\d)"
_NEW = re.compile(rf"{_MILLIONTH} ?(?P<scale>[B-H]) ?(?P<row>\d{{3}}) ?(?P<column>\d{{3}})", re.ASCII)
_OLD = re.compile(
    rf"{_MILLIONTH}(?:-(?P<half>[A-D甲乙丙丁])|-[(\[〔](?P<bracketed>\d\d?)[)\]〕]"
    r"|-(?P<number>\d{1,3})(?:-(?P<quarter>[A-D甲乙丙丁])(?:-(?P<sixteenth>[1-4]))?)?)?",
    re.ASCII,
)


class Box(NamedTuple):
    west: Fraction
    south: Fraction
    east: Fraction
    north: Fraction

    def covers(self, longitude: Fraction | float, latitude: Fraction | float) -> bool:
        """A point on an edge lies on the sheets at both sides of it."""
        return self.west <= longitude <= self.east and self.south <= latitude <= self.north

    def contains(self, other: "Box") -> bool:
        return self.covers(other.west, other.south) and self.covers(other.east, other.north)

    def overlaps(self, other: "Box") -> bool:
        """Whether they share ground; neighbours share only an edge."""
        return (
            self.west < other.east and other.west < self.east and self.south < other.north and other.south < self.north
        )


class Placed(NamedTuple):
    box: Box
    scale: int
    """The sheet's own denominator."""
    assumed: bool
    """A bare K-45-15 that no stated scale settles was taken for 1:20万. Users must be told."""


def footprint(sheet: str, scale: int | None = None) -> Box | None:
    """None for what is no sheet. `scale` is a stated denominator, which matters only for a bare old number."""
    placed = place(sheet, [scale] if scale else [])
    return placed.box if placed else None


def place(sheet: str, stated: Collection[int] = ()) -> Placed | None:
    """`stated` are all the denominators that go with the sheet, such as a holding's."""
    text = fold(sheet)
    if match := _NEW.fullmatch(text):
        return _placed(match, _LETTER_SCALES[match["scale"]], int(match["row"]) - 1, int(match["column"]) - 1)
    if not (match := _OLD.fullmatch(text)):
        return None
    if match["bracketed"]:
        return _placed(match, 200_000, *divmod(int(match["bracketed"]) - 1, 6))
    if not match["number"]:
        return _placed(match, 500_000, *divmod(_QUARTERS[match["half"]], 2)) if match["half"] else _placed(match)
    index, scale = int(match["number"]) - 1, 100_000
    if index < 36 and not match["quarter"] and (100_000 not in stated or 200_000 in stated):
        settled = (100_000 in stated) != (200_000 in stated)
        return _placed(match, 200_000, *divmod(index, 6), assumed=not settled)
    row, column = divmod(index, 12)
    for part in filter(None, (match["quarter"], match["sixteenth"])):
        down, across = divmod(_QUARTERS[part], 2)
        row, column, scale = 2 * row + down, 2 * column + across, scale // 2
    return _placed(match, scale, row, column)


def _placed(
    match: re.Match[str], scale: int = _MILLION, row: int = 0, column: int = 0, assumed: bool = False
) -> Placed | None:
    """Rows and columns count from 0 at the north-west."""
    cuts, zone = _CUTS[scale], int(match["zone"])
    if not (0 <= row < cuts and 0 <= column < cuts and 1 <= zone <= 60):
        return None
    width, height = Fraction(6, cuts), Fraction(4, cuts)
    west = 6 * (zone - 31) + column * width
    north = 4 * (ord(match["letter"]) - ord("A") + 1) - row * height
    return Placed(Box(west, north - height, west + width, north), scale, assumed)
