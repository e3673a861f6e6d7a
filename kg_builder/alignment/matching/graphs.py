"""One side of an alignment: relation triples between entities, and attribute triples that end in a literal."""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from geology.text import fold

LABEL = "名称"
"""The predicate of a title or name, whatever the file calls it."""

_PUNCTUATION = re.compile(r"[\W_]+")
_MOST_ONWARD = 20

Fields = dict[str, list[str]]


@dataclass
class Graph:
    """Entities are known by their positions. Ids are never compared: they only name the matches."""

    name: str
    ids: list[str] = field(default_factory=list)
    titles: dict[int, str] = field(default_factory=dict)
    """As written, for the entities that are to be matched. A table's people and units are not among them."""
    relations: list[tuple[int, str, int]] = field(default_factory=list)
    attributes: list[tuple[int, str, str]] = field(default_factory=list)
    _positions: dict[tuple[str, str], int] = field(default_factory=dict)

    def entity(self, id: str, kind: str = "") -> int:
        if (kind, id) not in self._positions:
            self._positions[kind, id] = len(self.ids)
            self.ids.append(id)
        return self._positions[kind, id]

    def describe(self, entity: int, predicate: str, written: str) -> None:
        if literal := plain(written):
            self.attributes.append((entity, predicate, literal))

    def link(self, entity: int, predicate: str, kind: str, written: str) -> None:
        """To the entity that a table's cell names."""
        if name := plain(written):
            if (kind, name) not in self._positions:
                self.attributes.append((self.entity(name, kind), LABEL, name))
            self.relations.append((entity, predicate, self.entity(name, kind)))

    def renamed(self, predicates: Mapping[str, str]) -> "Graph":
        return replace(
            self,
            relations=[(head, predicates.get(name, name), tail) for head, name, tail in self.relations],
            attributes=[(head, predicates.get(name, name), literal) for head, name, literal in self.attributes],
        )

    def fields(self) -> dict[int, Fields]:
        """For each entity to be matched, its literals and its neighbours' names, sorted, by predicate."""
        names = {head: literal for head, predicate, literal in reversed(self.attributes) if predicate == LABEL}
        named = ((head, predicate, names[tail]) for head, predicate, tail in self.relations if tail in names)
        fields: dict[int, Fields] = {entity: {} for entity in self.titles}
        for head, predicate, value in sorted({*self.attributes, *named}):
            if head in fields:
                fields[head].setdefault(predicate, []).append(value)
        return fields

    def with_transitivity(self) -> "Graph":
        """From (h, r1, x) and (x, r2, y), also (h, r1.r2, y). A hub passes on only a few of its triples."""
        onward, described = defaultdict(list), defaultdict(list)
        for head, predicate, tail in self.relations:
            onward[head].append((predicate, tail))
        for head, predicate, literal in self.attributes:
            described[head].append((predicate, literal))
        relations, attributes = list(self.relations), list(self.attributes)
        for head, first, middle in self.relations:
            relations += ((head, f"{first}.{second}", end) for second, end in onward[middle][:_MOST_ONWARD])
            attributes += ((head, f"{first}.{second}", end) for second, end in described[middle][:_MOST_ONWARD])
        return replace(self, relations=relations, attributes=attributes)


def plain(written: str) -> str:
    """Folded, and without accents, character references or punctuation."""
    return fold(_PUNCTUATION.sub(" ", fold(unicodedata.normalize("NFKD", html.unescape(written))))).strip()
