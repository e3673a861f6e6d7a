"""Finds a table's header among its title rows, whatever kind of file it came from."""

from collections.abc import Iterable, Sequence, Set

from geology.errors import InputError
from kg_builder.columns import HEADERS, Mapped, read_columns, role_of
from kg_builder.sources import Row

MAX_ROWS_ABOVE_HEADER = 50

_DITTO = frozenset(["同上", "同前", "〃", "″", "々"])


class NoHeaderError(InputError):
    def __init__(self, message: str, roles: Set[str | None] = frozenset()) -> None:
        """`roles` are those of the row that came nearest to being a header."""
        super().__init__(message)
        self.resembles_catalogue = not roles.isdisjoint({"id", "title", "secrecy"})
        """If not, it may just be a table of assays that belongs to some report."""
        self.is_table = len(roles) > 1
        """If not, it may be prose."""


def find_header(rows: Sequence[Row], name: str, mapped: Mapped | None) -> Row:
    """The first row that gives 档号 and 题名 or, of a header on several rows, the one with the most known headers.

    Failing that, a row that gives 档号 and 密级: such a table adds no holding, but its grades count.
    """
    candidates = [({role_of(cell, mapped) for cell in row.cells if len(cell) < 50} - {None}, row) for row in rows]
    numbers = {row.number for roles, row in candidates if {"id", "title"} <= roles}
    last = min((number for number in numbers if number + 1 not in numbers), default=None)
    roles, header = max(
        (found for found in candidates if last is None or found[1].number <= last),
        key=lambda found: ({"id", "title"} <= found[0], _is_header(found[0]), len(found[0])),
        default=(set(), Row(1, [])),
    )
    if not _is_header(roles):
        raise NoHeaderError(missing_columns(name, roles, f"第 {header.number} 行", header.cells), roles)
    return header


def _is_header(roles: Set[str | None]) -> bool:
    return "id" in roles and ("title" in roles or "secrecy" in roles)


def missing_columns(name: str, roles: Set[str | None], place: str, cells: Sequence[str]) -> str:
    missing = [
        f"{chinese}列（表头可以是{'、'.join(HEADERS[role][:5])}等）"
        for role, chinese in (("id", "档号"), ("title", "题名"))
        if role not in roles
    ]
    return (
        f"{name} 没有{'，也没有'.join(missing)}。{place}是：{'、'.join(cells)[:100]}。别的表头可以用 --columns 指明。"
    )


def rows_below(header: Row, rows: Iterable[Row], name: str, mapped: Mapped | None) -> list[Row]:
    """Without empty rows or a repeated header, and with 同上 spelt out, except as a 密级."""
    positions = read_columns(header.cells, mapped).positions
    (at,), grades = positions["id"], positions.get("secrecy", ())
    id_headers = {header.cells[at], *HEADERS["id"]}
    kept: list[Row] = []
    for row in rows:
        if not id_headers.isdisjoint(row.cells):
            found = read_columns(row.cells, mapped).positions
            if kept and _is_header(found.keys()) and not _agrees(found, positions):
                raise InputError(
                    f"{name} 第 {row.number} 行是另一个表头，各列与第 {header.number} 行的不同。"
                    "请把两张表放到不同的工作表或文件里。"
                )
            if found.get("id") == [at]:
                continue
        if kept and not _DITTO.isdisjoint(row.cells):
            for position, above in enumerate(kept[-1].cells[: len(row.cells)]):
                if row.cells[position] in _DITTO and position not in grades:
                    row.cells[position] = above
        if any(map(str.strip, row.cells)):
            kept.append(row)
    return kept


def _agrees(found: dict[str, list[int]], positions: dict[str, list[int]]) -> bool:
    return all(set(places) <= set(positions.get(role, ())) for role, places in found.items())


def cells_above(header: Row, rows: Iterable[Row]) -> list[str]:
    return [cell for row in rows if row.number < header.number for cell in row.cells if cell]
