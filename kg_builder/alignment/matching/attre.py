"""AttrE (Trisedya, Qi and Zhang, 2019): two graphs in one space, drawn together by their literals' characters."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import embedding, normalize

from kg_builder.alignment.matching.encoders import ENCODERS
from kg_builder.alignment.matching.graphs import Graph
from kg_builder.summary import Progress

_BATCHES = 2
"""A fixed number, since every step updates whole tables: the cost then grows with the graphs and no faster."""
_TRIPLES_AT_ONCE = 50_000


class Settings(NamedTuple):
    encoder: str = "ngram"
    transitivity: bool = True
    size: int = 64
    margin: float = 1.0
    rate: float = 0.01
    epochs: int = 10
    seed: int = 1


class _Triples(NamedTuple):
    heads: Tensor
    predicates: Tensor
    tails: Tensor
    """Entities or literals."""


class AttrE(nn.Module):
    """The second graph's entities follow the first's. Predicates and characters are shared."""

    def __init__(self, graphs: Sequence[Graph], settings: Settings) -> None:
        super().__init__()
        predicates: dict[str, int] = {}
        literals: dict[str, int] = {}
        relations, attributes, entities = [], [], 0
        for graph in graphs:
            for head, name, tail in graph.relations:
                relations.append((entities + head, predicates.setdefault(name, len(predicates)), entities + tail))
            for head, name, literal in graph.attributes:
                predicate = predicates.setdefault(name, len(predicates))
                attributes.append((entities + head, predicate, literals.setdefault(literal, len(literals))))
            entities += len(graph.ids)
        self.relations, self.attributes = (
            _Triples(*torch.tensor(triples, dtype=torch.int64).reshape(-1, 3).T) for triples in (relations, attributes)
        )
        counts = Counter(predicate for _, predicate, _ in (*relations, *attributes))
        self._weights = torch.tensor([counts[predicate] for predicate in range(len(predicates))]) / counts.total()
        self._margin, self._literals = settings.margin, len(literals)
        self.encoder = ENCODERS[settings.encoder](list(literals), settings.size)
        self.predicates = nn.Parameter(torch.zeros(len(predicates), settings.size))
        start = self._mean_literals(entities, settings.size)
        self.by_characters, self.by_structure = nn.Parameter(start), nn.Parameter(start.clone())

    def structure_loss(self, batch: Tensor) -> Tensor:
        """J_SE: TransE, with each triple weighted by its predicate's share of all."""
        heads, predicates, tails = (column[batch] for column in self.relations)
        table = normalize(self.by_structure)
        others = torch.randint(len(table), batch.shape)
        return self._hinge(table, heads, predicates, embedding(tails, table), embedding(others, table))

    def attribute_loss(self, batch: Tensor) -> Tensor:
        """J_CE: the same, with a literal's encoding as the tail."""
        heads, predicates, tails = (column[batch] for column in self.attributes)
        literals, positions = torch.unique(tails, return_inverse=True)
        encoded = embedding(positions, normalize(self.encoder(literals)))
        return self._hinge(normalize(self.by_characters), heads, predicates, encoded, encoded.roll(1, 0))

    def similarity_loss(self) -> Tensor:
        """J_SIM ties the two tables, and so brings the graphs' structures into one space."""
        return (1 - (normalize(self.by_structure) * normalize(self.by_characters)).sum(1)).sum()

    def _hinge(self, table: Tensor, heads: Tensor, predicates: Tensor, tails: Tensor, wrong_tails: Tensor) -> Tensor:
        shift = embedding(predicates, self.predicates)
        moved = embedding(heads, table) + shift
        wrong_heads = embedding(torch.randint(len(table), heads.shape), table)
        true = (moved - tails).norm(dim=1)
        corrupt = torch.stack([moved - wrong_tails, wrong_heads + shift - tails]).norm(dim=2)
        loss: Tensor = (self._margin + self._weights[predicates] * (true - corrupt)).relu().mean(0).sum()
        return loss

    @torch.no_grad()
    def _mean_literals(self, entities: int, size: int) -> Tensor:
        """Where J_CE would put each entity before anything is learnt. From a random start it takes far longer."""
        chunks = torch.split(torch.arange(self._literals), _TRIPLES_AT_ONCE)
        encoded = torch.cat([normalize(self.encoder(chunk)) for chunk in chunks])
        heads, predicates, tails = self.attributes
        for predicate in torch.unique(predicates):
            self.predicates[predicate] = encoded[tails[predicates == predicate]].mean(0)
        total = 1e-4 * torch.randn(entities, size)
        for chunk in torch.split(torch.arange(len(heads)), _TRIPLES_AT_ONCE):
            total.index_add_(0, heads[chunk], encoded[tails[chunk]] - self.predicates[predicates[chunk]])
        return normalize(total)


def embed(
    left: Graph, right: Graph, settings: Settings, progress: Progress
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """A unit vector for each entity of each graph, from the structure table. No aligned pair is needed."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(settings.seed)
        model = AttrE(
            [graph.with_transitivity() if settings.transitivity else graph for graph in (left, right)], settings
        )
        optimiser = torch.optim.Adam(model.parameters(), lr=settings.rate, fused=True)
        steps = settings.epochs * _BATCHES
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
        for epoch in range(settings.epochs):
            progress("学习向量", epoch, settings.epochs)
            batches = (
                torch.randperm(len(each.heads)).tensor_split(_BATCHES) for each in (model.relations, model.attributes)
            )
            for relations, attributes in zip(*batches, strict=True):
                optimiser.zero_grad()
                torch.autograd.backward(model.similarity_loss() / _BATCHES)
                for loss, batch in (model.structure_loss, relations), (model.attribute_loss, attributes):
                    for start in range(0, len(batch), _TRIPLES_AT_ONCE):
                        torch.autograd.backward(loss(batch[start : start + _TRIPLES_AT_ONCE]))
                optimiser.step()
                schedule.step()
        progress("学习向量", settings.epochs, settings.epochs)
    vectors = normalize(model.by_structure).detach().numpy()
    return vectors[: len(left.ids)], vectors[len(left.ids) :]
