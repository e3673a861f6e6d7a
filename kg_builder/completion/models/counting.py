"""Plain co-occurrence: a value's score is its largest share among the entities that have any one fact of the head."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.sparse import csr_array, hstack

from kg_builder.completion.graph import Floats, Graph, Ints, Scorer
from kg_builder.completion.models.settings import Settings

Guess = Callable[[Ints], Floats]
"""For these heads, the log chance of each value that one relation takes."""

_LEAST_CHANCE = 1e-3
_UNSEEN = 1
_NEVER = -100.0
_CHANCES_AT_ONCE = 500_000


class Counting:
    """Learns each relation when it is first asked about, from the head's facts of every other relation."""

    def __init__(self, graph: Graph, learn: Callable[[csr_array, list[csr_array]], Guess]) -> None:
        self._graph = graph
        self._learn = learn
        self._learnt: dict[int, Guess] = {}

    def scores(self, heads: Ints, relation: int, tails: Ints) -> Floats:
        backward, forward = divmod(relation, len(self._graph.relations))
        if backward:
            return self.scores(tails, forward, heads).T
        values = self._graph.ends(forward)
        scores = np.full((len(heads), len(tails)), _NEVER, np.float32)
        if (taken := np.flatnonzero(np.isin(tails, values))).size:
            guess = self._guess(forward, values)
            columns = np.searchsorted(values, tails[taken])
            step = max(1, _CHANCES_AT_ONCE // len(values))
            for start in range(0, len(heads), step):
                scores[start : start + step, taken] = guess(heads[start : start + step])[:, columns].clip(_NEVER)
        return scores

    def _guess(self, relation: int, values: Ints) -> Guess:
        if relation not in self._learnt:
            graph = self._graph
            answers = graph.links(relation)[:, values]
            filled = row_sizes(answers) > 0
            others = (graph.links(other) for other in range(2 * len(graph.relations)) if other != relation)
            clues = [links for links in others if row_sizes(links)[filled].any()]
            self._learnt[relation] = self._learn(answers, clues)
        return self._learnt[relation]


def row_sizes(matrix: csr_array) -> Ints:
    return np.asarray(np.diff(matrix.indptr), np.int64)


def _cooccurrence(answers: csr_array, clues: list[csr_array]) -> Guess:
    filled = (row_sizes(answers) > 0).astype(np.float32)
    overall = answers.sum(0) / filled.sum()
    facts = hstack([csr_array((len(filled), 0)), *clues], "csr")
    shares = csr_array((facts.T @ answers).multiply(1 / (facts.T @ filled + _UNSEEN)[:, None]))

    def guess(heads: Ints) -> Floats:
        best = np.tile(overall * _LEAST_CHANCE, (len(heads), 1))
        owners, own = facts[heads].nonzero()
        found = shares[own].tocoo()
        np.maximum.at(best, (owners[found.row], found.col), found.data)
        return np.asarray(np.log(best))

    return guess


def train(graph: Graph, settings: Settings) -> Iterator[Scorer]:
    yield Counting(graph, _cooccurrence)
