"""A source is one catalogue file, or one sheet of a workbook: its header and its rows, as written."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from kg_builder.columns import Columns, Mapped, read_columns


class Row(NamedTuple):
    number: int
    """As a spreadsheet shows it: from 1, counting title rows and empty rows."""
    cells: list[str]
    """No more than the header has, but perhaps fewer."""


class Table(NamedTuple):
    header: list[str]
    rows: list[Row]
    sheet: str = ""
    above: Sequence[str] = ()
    """The cells of its title rows."""


@dataclass(frozen=True)
class Source:
    path: Path
    """Absolute. With `sheet`, it identifies the source."""
    public: bool
    """Whether it was built with `--public`."""
    header: list[str]
    rows: list[Row]
    sheet: str = ""
    above: Sequence[str] = ()
    mapped: Mapped = field(default_factory=dict)

    @cached_property
    def name(self) -> str:
        return shown(self.path.name)

    @cached_property
    def label(self) -> str:
        """Its whole path, for messages."""
        return shown(self.path) + (f"[{self.sheet}]" if self.sheet else "")

    @cached_property
    def columns(self) -> Columns:
        return read_columns(self.header, self.mapped)

    @property
    def has_titles(self) -> bool:
        return "title" in self.columns.positions

    def grades_only(self) -> "Source":
        """Its 档号 and 密级 as a source of their own, which does not replace what the file said when it had titles."""
        kept = [*self.columns.positions["id"], *self.columns.positions["secrecy"]]
        rows = [Row(number, ["".join(cells[at : at + 1]) for at in kept]) for number, cells in self.rows]
        # No sheet's name has a colon.
        return replace(self, header=[self.header[at] for at in kept], rows=rows, sheet=f"{self.sheet}:密级")

    def title_in(self, cells: list[str]) -> str:
        """As written; empty if the row or the source has no such cell."""
        return "".join(cells[at] for at in self.columns.positions.get("title", ()) if at < len(cells))

    def column(self, position: int) -> Iterator[str]:
        return (row.cells[position] for row in self.rows if position < len(row.cells))

    def unused_columns(self) -> list[str]:
        """Without those that have neither a header nor a value."""
        return [
            self.columns.names[position]
            for position in self.columns.unused
            if self.header[position].strip() or any(map(str.strip, self.column(position)))
        ]


def shown(path: Path | str) -> str:
    """A path that can be printed and stored, even if its bytes are not UTF-8."""
    return os.fsencode(path).decode(errors="backslashreplace")
