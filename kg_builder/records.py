"""All that is known of one holding: the facts in its cells and its texts, each with where it was read."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from geology.regions import gazetteer
from geology.text import fold
from graph_store.contents import Holding
from kg_builder.cells import Claim, read_cell
from kg_builder.entries import Entry
from kg_builder.ledger import Tag
from kg_builder.secrecy import strictest
from kg_builder.summary import UnreadCell

_NOT_FACT_COLUMNS = ("id", "title", "abstract", "secrecy")


class Record(NamedTuple):
    holding: Holding
    is_public: bool
    facts: dict[Claim, str]
    """Each with its source. A cell comes before a text that says the same."""


class RecordReader:
    """Catalogues repeat themselves, so each distinct cell is read once."""

    def __init__(self, tags: Mapping[str, list[Tag]]) -> None:
        self._tags = tags
        self._read_cell = cache(read_cell)
        self._claim = cache(Claim)
        self._most_specific = cache(gazetteer().most_specific)
        self.unread_cells: list[UnreadCell] = []

    def read(self, entries: Sequence[Entry]) -> Record:
        """The holding that these entries list. The first gives its title; the strictest, its 密级."""
        titled = [entry for entry in entries if entry.title]
        facts: dict[Claim, str] = {}
        for read in self._cell_facts, self._text_facts:
            for entry in titled:
                for claim, source in read(entry):
                    facts.setdefault(claim, source)
        if grade := strictest([entry.grade for entry in entries if entry.grade is not None]):
            facts[self._claim("secrecy", "secrecy", grade)] = "密级"

        years = [claim for claim in facts if claim.type == "year"]
        regions = [claim for claim in facts if claim.type == "region"]
        specific = self._most_specific(tuple(claim.value for claim in regions))
        for claim in years[1:] + [claim for claim in regions if claim.value not in specific]:
            del facts[claim]

        first = titled[0]
        year = int(years[0].value) if years else None
        holding = Holding(first.id, first.title, fold(first.title), year, first.source.name)
        return Record(holding, all(entry.is_public for entry in entries), facts)

    def _cell_facts(self, entry: Entry) -> Iterator[tuple[Claim, str]]:
        columns = entry.source.columns
        near = tuple(value for type, value, _, _ in self._tags[entry.title] if type == "region")
        for role, positions in columns.positions.items():
            if role in _NOT_FACT_COLUMNS:
                continue
            for position in positions:
                claims, unread = self._read_cell(role, entry.cells[position], near if role == "region" else ())
                for claim in claims:
                    yield claim, columns.names[position]
                for value in unread:
                    self.unread_cells.append(
                        UnreadCell(entry.source.label, entry.number, columns.names[position], value)
                    )

    def _text_facts(self, entry: Entry) -> Iterator[tuple[Claim, str]]:
        for column, text in entry.texts:
            for type, value, start, end in self._tags[text]:
                if type != "secrecy":
                    yield self._claim(type, type, value), f"{column}[{start}:{end}]"
