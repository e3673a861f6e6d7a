"""Training by a softmax over all entities, with each relation also learnt backwards."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from kg_builder.completion.graph import Graph
from kg_builder.completion.models.descent import Network, descend
from kg_builder.completion.models.settings import Settings

_ANSWERS_A_ROW = 16


class OneVsAll(Network):
    def forward(self, heads: Tensor, relations: Tensor, tails: Tensor | None = None) -> Tensor:
        """For each head with its relation, the score of each tail; of every entity if none are given."""
        raise NotImplementedError

    def side_loss(self, heads: Tensor, relations: Tensor, tails: Tensor) -> Tensor:
        """What each triple adds to its cross-entropy."""
        return torch.zeros(len(heads))

    def table(self, heads: Tensor, relation: int, tails: Tensor) -> Tensor:
        return self.forward(heads, torch.full_like(heads, relation), tails)


def train_one_vs_all(network: OneVsAll, graph: Graph, settings: Settings) -> Iterator[Network]:
    """Triples with the same head and relation share one softmax: the same loss, for a fifth of the arithmetic."""
    triples = graph.both_ways(graph.triples)[torch.randperm(2 * len(graph.triples)).numpy()]
    triples = triples[np.lexsort(triples.T[:2])]
    _, first, query = np.unique(triples[:, 1] * len(graph.entities) + triples[:, 0], True, True)
    starts = torch.tensor(np.flatnonzero((np.arange(len(triples)) - first[query]) % _ANSWERS_A_ROW == 0))
    sizes = starts.diff(append=torch.tensor([len(triples)]))
    heads, relations, tails = torch.tensor(triples).T
    places = torch.arange(_ANSWERS_A_ROW)

    def loss(rows: Tensor) -> Tensor:
        start, size = starts[rows], sizes[rows]
        answers = tails[start[:, None] + places % size[:, None]]
        chances = network(heads[start], relations[start]).log_softmax(1).gather(1, answers)
        one_answer = tails[start + (torch.rand(len(rows)) * size).long()]
        side = network.side_loss(heads[start], relations[start], one_answer)
        total: Tensor = (side * size).sum() - chances[places < size[:, None]].sum()
        return total * len(starts) / (len(triples) * settings.batch)

    optimiser = torch.optim.Adagrad(network.parameters(), settings.rate, fused=True)
    return descend(network, optimiser, len(starts), loss, settings)
