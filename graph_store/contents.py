"""What one view of an archive holds, as a build hands it to a store."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

INFERRED = "推断（已审核）"
"""The source of an edge that no catalogue records, and that staff accepted."""


class Holding(NamedTuple):
    """A `(:Holding)` node. `name` is its 档号, since every node is keyed by `name`."""

    name: str
    title: str
    folded_title: str
    year: int | None
    source: str
    """The name of the file that lists it."""


class Entity(NamedTuple):
    """Any other node, named by its normal form."""

    name: str
    number: int | None = None
    """A year, a scale's denominator, or a region's level: 1 province, 2 prefecture, 3 county."""


class Edge(NamedTuple):
    start: str
    end: str
    source: str
    """Where the fact was read: a column such as `矿种`, or a span of one such as `题名[2:5]`."""


class Text(NamedTuple):
    """A title, an abstract or a report's passage, under the label by which an edge's source cites it."""

    holding: str
    label: str
    text: str


class Passage(NamedTuple):
    place: str
    """Where it stands in its report: `第3页`."""
    text: str
    words: str
    """The words of its folded text, with spaces between them."""


class Report(NamedTuple):
    holding: str
    title: str
    """The holding's."""
    name: str
    passages: Callable[[], Sequence[Passage]]
    """Fetched when they are indexed, so that an archive's reports are never all in memory."""


@dataclass
class Contents:
    """Names are unique within a type, and edges within their list; each edge joins nodes that are listed."""

    holdings: list[Holding] = field(default_factory=list)
    entities: dict[str, list[Entity]] = field(default_factory=dict)
    """By type."""
    edges: dict[tuple[str, str], list[Edge]] = field(default_factory=dict)
    """By relation and the type that it leads to."""
    spellings: dict[str, dict[str, str]] = field(default_factory=dict)
    """By type: the other ways in which the archive writes a name, each with that name."""
    texts: list[Text] = field(default_factory=list)
    reports: list[Report] = field(default_factory=list)


class Revision(NamedTuple):
    """A view, told by how it differs from a live one. A changed holding is removed whole and added again."""

    base: str
    """The live view's id."""
    removed: Contents
    added: Contents

    @property
    def is_empty(self) -> bool:
        return self.removed == self.added == Contents()
