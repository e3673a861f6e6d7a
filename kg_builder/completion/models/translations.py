"""PyKEEN's TransE, TransH and TransD, trained by the same loops as the models that they are compared with."""

import os
import tempfile
from collections.abc import Iterator
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from kg_builder.completion.graph import Graph, Scorer
from kg_builder.completion.models.one_vs_all import OneVsAll, train_one_vs_all
from kg_builder.completion.models.sampled import Sampled, train_sampled
from kg_builder.completion.models.settings import Settings

# Importing PyKEEN makes folders for downloads. We download nothing, and a server's home may be read-only.
with tempfile.TemporaryDirectory() as _unused:
    os.environ.setdefault("PYKEEN_HOME", _unused)
    from pykeen.models import TransD, TransE, TransH
    from pykeen.triples import KGInfo

    if os.environ["PYKEEN_HOME"] == _unused:
        del os.environ["PYKEEN_HOME"]


def _built(kind: Any, graph: Graph, relations: int, settings: Settings, **options: Any) -> Any:
    sizes = KGInfo(len(graph.entities), relations, create_inverse_triples=False)
    model = kind(triples_factory=sizes, embedding_dim=settings.dimension, random_seed=settings.seed, **options)
    return model.reset_parameters_()


def _vectors(tables: Any, numbers: Tensor | None) -> Any:
    found = tuple(table(numbers) for table in tables)
    return found if len(found) > 1 else found[0]


class Translation(Sampled):
    """As published: a margin loss, and bounded vectors."""

    def __init__(self, kind: Any, graph: Graph, settings: Settings) -> None:
        super().__init__(graph, settings)
        norm = {"interaction_kwargs": {"p": settings.norm}} if kind is TransD else {"scoring_fct_norm": settings.norm}
        self.model = _built(kind, graph, len(graph.relations), settings, **norm)

    def forward(self, heads: Tensor, relations: Tensor, tails: Tensor) -> Tensor:
        h, t = (_vectors(self.model.entity_representations, ends) for ends in (heads, tails))
        scores: Tensor = self.model.interaction(h, _vectors(self.model.relation_representations, relations), t)
        return scores

    def loss(self, excess: Tensor) -> Tensor:
        penalty: Tensor = self.model.collect_regularization_term()
        return excess.relu().mean() + self.settings.penalty * penalty

    def constrain(self) -> None:
        self.model.post_parameter_update()


class SoftmaxTransE(OneVsAll):
    """TransE as it is tuned today: unbounded vectors, backward relations, dropout and a softmax over all entities."""

    def __init__(self, graph: Graph, settings: Settings) -> None:
        super().__init__()
        self.model = _built(
            TransE, graph, 2 * len(graph.relations), settings, entity_constrainer=None, scoring_fct_norm=2
        )
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, heads: Tensor, relations: Tensor, tails: Tensor | None = None) -> Tensor:
        entities = self.model.entity_representations
        moved = self.dropout(_vectors(entities, heads)) + _vectors(self.model.relation_representations, relations)
        # PyKEEN's own L2 score, from one matrix product in place of a vector for every pair.
        return -torch.cdist(moved, _vectors(entities, tails))


def _train(kind: Any, graph: Graph, settings: Settings) -> Iterator[Scorer]:
    return train_sampled(Translation(kind, graph, settings), graph)


train_transe, train_transh, train_transd = (partial(_train, kind) for kind in (TransE, TransH, TransD))


def train_softmax_transe(graph: Graph, settings: Settings) -> Iterator[Scorer]:
    return train_one_vs_all(SoftmaxTransE(graph, settings), graph, settings)
