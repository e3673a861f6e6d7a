"""A source is one catalogue file, or one sheet of a workbook: its header and its rows, as written."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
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
