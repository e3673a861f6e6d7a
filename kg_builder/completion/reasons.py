"""Reasons that a person can check: how many holdings share a fact or two with this one, and what they record."""

from functools import lru_cache
from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from geology.ontology import RELATIONS
from kg_builder.completion.archive import AREAS, name_of
from kg_builder.completion.calibration import MOST_SLIPS
from kg_builder.completion.fields import CHINESE, Field
from kg_builder.completion.graph import Floats, Ints

_EXAMPLES = 3
_CONVINCING = 0.9
_LEAST_PEERS = 5


class Peers(NamedTuple):
    """The other holdings that have these facts, and have the field filled."""

    facts: tuple[int, ...]
    holdings: Ints
    agreeing: Ints


class Reasons:
    """A value is a column of the field, and a fact is a relation × the number of entities + an entity."""

    def __init__(self, field: Field) -> None:
        self._field = field
        graph = field.graph
        self._facts = hstack([graph.links(relation) for relation in range(len(graph.relations))], "csr")
        self._filled_facts = self._facts[field.filled]
        self._sharers = csr_array(self._filled_facts.T)
        self._holders = csr_array(field.answers[field.filled].T)
        self._counted = lru_cache(4096)(self._count)

    def for_missing(self, holding: int, value: int) -> str | None:
        """None if no holding that shares a fact with it has the value."""
        peers = self._peers(holding, value, [self._field.relation], 0)
        return f"{self._told(peers, value)}。" if peers else None

    def for_doubted(self, holding: int, recorded: int, likelier: int) -> str | None:
        """None unless most of its peers have the likelier value, and no more the recorded one than slips explain."""
        peers = self._peers(holding, likelier, [self._field.relation, *self._field.implied], 1)
        if not peers or not _LEAST_PEERS <= len(peers.holdings) < 2 * len(peers.agreeing):
            return None
        same = np.isin(peers.holdings, _row(self._holders, recorded)).sum()
        slips = MOST_SLIPS * len(peers.holdings) * self._field.overall[recorded]
        if same > slips + 2 * sqrt(slips):
            return None
        return f"{self._told(peers, likelier)}，{f'只有{same}份' if same else '没有一份'}是“{self._name(recorded)}”。"

    def _peers(self, holding: int, value: int, unused: list[int], itself: int) -> Peers | None:
        """Those of the fact that speaks most surely for the value, narrowed by a second fact if that is surer."""
        facts = _row(self._facts, holding)
        facts = facts[~np.isin(facts // len(self._field.graph.entities), unused)]
        chosen: tuple[int, ...] = ()
        share = 0.0
        # Among so many facts one narrows well by luck, so the second must be surer than the first.
        for errors in (2, 3):
            peers, agreeing = (_entries(self._counted(chosen, wanted), facts) for wanted in (None, value))
            least = _least_share(agreeing, peers - itself, errors) * (agreeing > 0)
            if least.max(initial=0) <= share:
                break
            best = least.argmax()
            chosen, share = (*chosen, int(facts[best])), agreeing[best] / (peers[best] - itself)
            if share >= _CONVINCING:
                break
        if not chosen:
            return None
        others = self._having(chosen)
        others = others[self._field.filled[others] != holding]
        return Peers(chosen, others, others[np.isin(others, _row(self._holders, value))])

    def _having(self, facts: tuple[int, ...]) -> Ints:
        found = _row(self._sharers, facts[0]) if facts else np.arange(len(self._field.filled))
        return found[np.isin(found, self._having(facts[1:]))] if len(facts) > 1 else found

    def _count(self, facts: tuple[int, ...], value: int | None) -> tuple[Ints, Ints]:
        """Every fact and its count, among the holdings that have these facts and, if one is given, the value."""
        having = self._having(facts)
        if value is not None:
            having = having[np.isin(having, _row(self._holders, value))]
        return np.unique(self._filled_facts[having].indices, return_counts=True)

    def _told(self, peers: Peers, value: int) -> str:
        graph = self._field.graph
        shared = []
        for relation, entity in (divmod(fact, len(graph.entities)) for fact in peers.facts):
            key = graph.relations[relation]
            shared.append(f"{AREAS.get(key) or RELATIONS[key].chinese}同为“{name_of(graph.entities[entity])}”")
        examples = "、".join(name_of(graph.entities[one]) for one in self._field.filled[peers.agreeing[:_EXAMPLES]])
        return (
            f"{'、'.join(shared)}且著录了{CHINESE[self._field.type]}的另外{len(peers.holdings)}份案卷中，"
            f"{len(peers.agreeing)}份是“{self._name(value)}”（如{examples}）"
        )

    def _name(self, value: int) -> str:
        return name_of(self._field.graph.entities[self._field.values[value]])


def _row(matrix: csr_array, row: int) -> Ints:
    return np.asarray(matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]], np.int64)


def _entries(counts: tuple[Ints, Ints], facts: Ints) -> Floats:
    counted, numbers = counts
    if not len(counted):
        return np.zeros(len(facts))
    places = np.searchsorted(counted, facts).clip(max=len(counted) - 1)
    return np.where(counted[places] == facts, numbers[places], 0.0)


def _least_share(agreeing: Floats, peers: Floats, errors: int) -> Floats:
    """Wilson's lower bound, at so many standard errors: 90 of 100 says more than 2 of 2."""
    spread = errors * np.sqrt(agreeing * (peers - agreeing) / peers.clip(1) + errors**2 / 4)
    return np.asarray((agreeing + errors**2 / 2 - spread) / (peers + errors**2))
