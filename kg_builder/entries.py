"""Reads what every row must say: which holding it lists, under what title, and how secret that is."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from geology.text import fold
from kg_builder.cells import read_id, read_text
from kg_builder.lists import is_blank
from kg_builder.secrecy import PUBLIC, UNKNOWN, is_opened, read_grade, strictest
from kg_builder.sources import Source
from kg_builder.summary import SkippedRow, Summary, UnreadCell


class Entry(NamedTuple):
    """A row with a 档号. One without a title adds nothing to its holding, but its 密级 still counts."""

    source: Source
    number: int
    cells: list[str]
    """As many as the header has."""
    is_short: bool
    """Whether the last of them were left out."""
    id: str
    title: str
    texts: list[tuple[str, str]]
    """The title and abstracts, each after its column's name."""
    grade: str | None
    """None where `--public` stands in for a 密级."""

    @property
    def is_public(self) -> bool:
        return self.grade in (None, PUBLIC)


def read_entries(source: Source, summary: Summary) -> list[Entry]:
    file, names, positions = source.label, source.columns.names, source.columns.positions
    unstated_grade = None if is_opened(source) else UNKNOWN
    grade_of = cache(read_grade)
    entries = []
    for number, written in source.rows:
        is_short = len(written) < len(names)
        cells = written + [""] * (len(names) - len(written)) if is_short else written
        id, title = read_id(cells[positions["id"][0]]), read_text(cells[positions["title"][0]])
        if not id or not title:
            summary.skipped_rows.append(SkippedRow(file, number, "没有题名" if id else "没有档号"))
        if not id:
            continue
        grades = []
        for position in positions.get("secrecy", ()):
            grades.append(grade_of(cells[position]))
            if grades[-1] == UNKNOWN and not is_blank(cells[position]):
                summary.unread_cells.append(UnreadCell(file, number, names[position], cells[position]))
        texts = [(names[positions["title"][0]], title)]
        texts += ((names[at], text) for at in positions.get("abstract", ()) if (text := read_text(cells[at])))
        grade = strictest(grades) if grades else unstated_grade
        entries.append(Entry(source, number, cells, is_short, id, title, texts, grade))
    return entries


def group_entries(entries: Iterable[Entry]) -> list[list[Entry]]:
    """The entries of each holding that has a title, in the order of their 档号."""
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(fold(entry.id), []).append(entry)
    return [groups[id] for id in sorted(groups) if any(entry.title for entry in groups[id])]
