"""Finds a table's header among its title rows, whatever kind of file it came from."""

from collections.abc import Iterable, Sequence, Set

from geology.errors import InputError
from kg_builder.columns import HEADERS, Mapped, read_columns, role_of
from kg_builder.sources import Row

MAX_ROWS_ABOVE_HEADER = 50


class NoHeaderError(InputError):
    def __init__(self, message: str, roles: Set[str | None] = frozenset()) -> None:
        """`roles` are those of the row that came nearest to being a header."""
        super().__init__(message)
        self.resembles_catalogue = not roles.isdisjoint({"id", "title", "secrecy"})
        """If not, it may just be a table of assays that belongs to some report."""
        self.is_table = len(roles) > 1
        """If not, it may be prose."""


def find_header(rows: Sequence[Row], name: str, mapped: Mapped | None) -> Row:
    """The first row that gives 档号, 题名 and the most other known headers."""
    candidates = (({role_of(cell, mapped) for cell in row.cells if len(cell) < 50} - {None}, row) for row in rows)
    roles, header = max(
        candidates, key=lambda found: ({"id", "title"} <= found[0], len(found[0])), default=(set(), Row(1, []))
    )
    missing = [
        f"{chinese}列（表头可以是{'、'.join(HEADERS[role][:5])}等）"
        for role, chinese in (("id", "档号"), ("title", "题名"))
        if role not in roles
    ]
    if missing:
        raise NoHeaderError(
            f"{name} 没有{'，也没有'.join(missing)}。第 {header.number} 行是：{'、'.join(header.cells)[:100]}。"
            "别的表头可以用 --columns 指明。",
            roles,
        )
    return header


def rows_below(header: Row, rows: Iterable[Row], mapped: Mapped | None) -> list[Row]:
    """Without empty rows, and without the header where it is repeated."""
    (at,) = read_columns(header.cells, mapped).positions["id"]
    return [row for row in rows if any(map(str.strip, row.cells)) and row.cells[at : at + 1] != [header.cells[at]]]
