"""Reads what every row must say: which holding it lists, under what title, and how secret that is."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from geology.text import fold
from kg_builder.cells import read_id, read_text
from kg_builder.lists import is_blank
from kg_builder.secrecy import PUBLIC, UNKNOWN, is_opened, read_grade, strictest
from kg_builder.sources import Row, Source
from kg_builder.summary import SkippedRow, Summary

_ROUNDED = re.compile(r"\d(?:\.\d+)?[Ee]\+\d\d")


class Entry(NamedTuple):
    """A row with a 档号. One without a title adds nothing to its holding, but its 密级 still counts."""

    source: Source
    number: int
    cells: list[str]
    """As many as the header has."""
    id: str
    title: str
    texts: list[tuple[str, str]]
    """The title and abstracts, each after its column's name."""
    grade: str | None
    """None where `--public` stands in for a 密级."""

    @property
    def is_public(self) -> bool:
        return self.grade in (None, PUBLIC)


def rows_by_holding(source: Source, summary: Summary) -> dict[str, list[Row]]:
    """By folded 档号. It is run on every row of every build, so it reads no more than it must."""
    (id_position,) = source.columns.positions["id"]
    groups: dict[str, list[Row]] = {}
    for row in source.rows:
        id = read_id(row.cells[id_position]) if id_position < len(row.cells) else ""
        if _ROUNDED.fullmatch(id):
            summary.skipped_rows.append(SkippedRow(source.label, row.number, "档号被表格软件写成了科学计数法"))
            continue
        if not id or (source.has_titles and is_blank(source.title_in(row.cells))):
            summary.skipped_rows.append(SkippedRow(source.label, row.number, "没有题名" if id else "没有档号"))
        if id:
            groups.setdefault(fold(id), []).append(row)
    return groups


def read_entries(source: Source) -> list[Entry]:
    names, positions = source.columns.names, source.columns.positions
    unstated_grade = None if is_opened(source) else UNKNOWN
    grade_of = cache(read_grade)
    entries = []
    for number, written in source.rows:
        cells = written + [""] * (len(names) - len(written))
        id, title = read_id(cells[positions["id"][0]]), read_text(source.title_in(cells))
        grades = [grade_of(cells[position]) for position in positions.get("secrecy", ())]
        texts = [(names[at], title) for at in positions.get("title", ())]
        texts += ((names[at], text) for at in positions.get("abstract", ()) if (text := read_text(cells[at])))
        entries.append(Entry(source, number, cells, id, title, texts, strictest(grades) if grades else unstated_grade))
    return entries


def group_entries(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    """By folded 档号."""
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(fold(entry.id), []).append(entry)
    return groups
