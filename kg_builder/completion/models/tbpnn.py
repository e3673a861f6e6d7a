"""TBPNN: three parallel branches, each judging one element of a triple from the other two.

Its paper gives the layers but not their formulas, so these are a reconstruction.
"""

from collections.abc import Iterator
from math import sqrt

import torch
from torch import Tensor, nn

from kg_builder.completion.graph import Graph, Scorer
from kg_builder.completion.models.sampled import Sampled, train_sampled
from kg_builder.completion.models.settings import Settings

_FIRST_SIZE = 0.3


class Branch(nn.Module):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        size = settings.dimension
        self.first = nn.Linear(size, size)
        self.second = nn.Linear(size, size, bias=False)
        self.product = nn.Linear(size, size, bias=False) if settings.interaction else None
        self.layers = nn.Sequential(*(nn.Sequential(nn.Linear(size, size), nn.Tanh()) for _ in range(settings.layers)))
        self.output = nn.Linear(size, size)

    def forward(self, judged: Tensor, first: Tensor, second: Tensor) -> Tensor:
        mixed = self.first(first) + self.second(second)
        if self.product:
            mixed = mixed + self.product(first * second)
        expected = self.output(self.layers(mixed))
        return torch.sigmoid((judged * expected).sum(-1) / sqrt(judged.shape[-1]))


class Tbpnn(Sampled):
    def __init__(self, graph: Graph, settings: Settings) -> None:
        super().__init__(graph, settings)
        self.entities = nn.Embedding(len(graph.entities), settings.dimension)
        self.relations = nn.Embedding(len(graph.relations), settings.dimension)
        for table in (self.entities, self.relations):
            nn.init.normal_(table.weight, std=_FIRST_SIZE)
        self.head, self.relation, self.tail = (Branch(settings) for _ in range(3))

    def forward(self, heads: Tensor, relations: Tensor, tails: Tensor) -> Tensor:
        h, r, t = self.entities(heads), self.relations(relations), self.entities(tails)
        total: Tensor = self.head(h, r, t) + self.relation(r, h, t) + self.tail(t, h, r)
        return total * (self.settings.alpha / 3)

    def loss(self, excess: Tensor) -> Tensor:
        """A smooth bound on the largest hinge: log(1 + Σ exp excess)."""
        return nn.functional.pad(excess, (1, 0)).logsumexp(1).mean()


def train(graph: Graph, settings: Settings) -> Iterator[Scorer]:
    return train_sampled(Tbpnn(graph, settings), graph)
