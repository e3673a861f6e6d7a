"""ComplEx with the N3 penalty, and with predicting the relation as a second task."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

from kg_builder.completion.graph import Graph, Scorer
from kg_builder.completion.models.one_vs_all import OneVsAll, train_one_vs_all
from kg_builder.completion.models.settings import Settings

_FIRST_SIZE = 1e-3


class ComplEx(OneVsAll):
    """A vector holds `dimension / 2` complex numbers, so a real dot product is Re(a · conj b)."""

    def __init__(self, graph: Graph, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self.entities = nn.Parameter(torch.randn(len(graph.entities), settings.dimension) * _FIRST_SIZE)
        self.relations = nn.Parameter(torch.randn(2 * len(graph.relations), settings.dimension) * _FIRST_SIZE)
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, heads: Tensor, relations: Tensor, tails: Tensor | None = None) -> Tensor:
        query: Tensor = self.dropout(_real(_complex(self.entities, heads) * _complex(self.relations, relations)))
        return query @ (self.entities if tails is None else self.entities[tails]).T

    def side_loss(self, heads: Tensor, relations: Tensor, tails: Tensor) -> Tensor:
        head, tail = _complex(self.entities, torch.cat([heads, tails])).chunk(2)
        # Every tail is the head of the backward triple, so heads count twice.
        cubes = (
            2 * _cubed_norm(head)
            + _cubed_norm(torch.view_as_complex(torch.unflatten(self.relations, 1, (-1, 2))))[relations]
        )
        guessed = _real(head.conj() * tail) @ self.relations.T
        surprise = nn.functional.cross_entropy(guessed, relations, reduction="none")
        return self._settings.penalty * cubes + self._settings.relation_weight * surprise


def _complex(table: Tensor, rows: Tensor) -> Tensor:
    return torch.view_as_complex(torch.unflatten(table.index_select(0, rows), 1, (-1, 2)))


def _real(numbers: Tensor) -> Tensor:
    return torch.view_as_real(numbers).flatten(1)


def _cubed_norm(numbers: Tensor) -> Tensor:
    squares = (numbers * numbers.conj()).real + 1e-12
    return (squares * squares.sqrt()).sum(1)


def train(graph: Graph, settings: Settings) -> Iterator[Scorer]:
    return train_one_vs_all(ComplEx(graph, settings), graph, settings)
