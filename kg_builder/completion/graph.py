"""Facts as numbered triples, which is all that a model sees."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Ints = NDArray[np.int64]
Floats = NDArray[np.floating]
Flags = NDArray[np.bool_]

_MANY = 1.5


@dataclass(frozen=True, eq=False)
class Graph:
    entities: list[str]
    relations: list[str]
    triples: Ints
    """Rows of head, relation and tail, each once."""
    _links: dict[int, csr_array] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, named: Iterable[tuple[str, str, str]]) -> "Graph":
        """Numbered in the order of the names, so that the order of the facts changes nothing."""
        facts = sorted(set(named))
        entities = sorted({name for head, _, tail in facts for name in (head, tail)})
        unfilled = cls(entities, sorted({relation for _, relation, _ in facts}), np.empty((0, 3), np.int64))
        return unfilled.having(unfilled.numbered(facts))

    def having(self, triples: Ints) -> "Graph":
        """The same names, with other facts."""
        return replace(self, triples=triples)

    def numbered(self, named: Iterable[tuple[str, str, str]]) -> Ints:
        entity = {name: number for number, name in enumerate(self.entities)}
        relation = {name: number for number, name in enumerate(self.relations)}
        return np.array([(entity[h], relation[r], entity[t]) for h, r, t in named], np.int64).reshape(-1, 3)

    def both_ways(self, triples: Ints) -> Ints:
        """The triples, then each one backwards. Relation `r + len(relations)` is `r` read from tail to head."""
        return np.concatenate([triples, triples[:, ::-1] + [0, len(self.relations), 0]])

    def links(self, relation: int) -> csr_array:
        """Heads × tails, 1 where the relation holds. It may be a backward one."""
        if relation not in self._links:
            backward, forward = divmod(relation, len(self.relations))
            heads, _, tails = self.triples[self.triples[:, 1] == forward].T
            ends = (tails, heads) if backward else (heads, tails)
            self._links[relation] = csr_array((np.ones(len(heads), np.float32), ends), (len(self.entities),) * 2)
        return self._links[relation]

    def ends(self, relation: int) -> Ints:
        """The entities that the relation leads to."""
        return np.unique(self.links(relation).indices).astype(np.int64)

    def holds(self, triples: Ints) -> Flags:
        keys = self._key(triples)
        return np.asarray(self._keys[np.searchsorted(self._keys[:-1], keys)] == keys)

    def cardinality(self, relation: int) -> str:
        """1-1, 1-N, N-1 or N-N. A side is N if the other side averages 1.5 partners on it."""
        facts = self.links(relation).nnz
        others = (self.ends(relation), self.ends(relation + len(self.relations)))
        return "-".join("N" if facts >= _MANY * len(other) else "1" for other in others)

    @cached_property
    def _keys(self) -> Ints:
        return np.append(np.sort(self._key(self.triples)), -1)

    def _key(self, triples: Ints) -> Ints:
        return (triples[..., 0] * len(self.relations) + triples[..., 1]) * len(self.entities) + triples[..., 2]


class Scorer(Protocol):
    """A trained model."""

    def scores(self, heads: Ints, relation: int, tails: Ints) -> Floats:
        """Heads × tails; higher is likelier. The relation may be a backward one."""


class Asked(NamedTuple):
    relation: int
    rows: Ints
    """Which of the triples these are."""


def by_relation(triples: Ints, at_most: int) -> Iterator[Asked]:
    """Batches of one relation, in which triples with the same head stand together."""
    for relation in np.unique(triples[:, 1]):
        rows = np.flatnonzero(triples[:, 1] == relation)
        rows = rows[np.argsort(triples[rows, 0], kind="stable")]
        for start in range(0, len(rows), at_most):
            yield Asked(int(relation), rows[start : start + at_most])
