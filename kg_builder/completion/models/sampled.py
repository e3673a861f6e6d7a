"""Training against corrupted triples, as TBPNN and the translation models were published."""

from collections.abc import Iterator

import torch
from torch import Tensor

from kg_builder.completion.graph import Graph
from kg_builder.completion.models.descent import Network, descend
from kg_builder.completion.models.settings import Settings

# Few enough for their vectors to stay in the processor's cache.
_TRIPLES_AT_ONCE = 8192


class Sampled(Network):
    def __init__(self, graph: Graph, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        self._relations = len(graph.relations)

    def forward(self, heads: Tensor, relations: Tensor, tails: Tensor) -> Tensor:
        """The scores of triples, given as three matrices that broadcast together."""
        raise NotImplementedError

    def loss(self, excess: Tensor) -> Tensor:
        """Of true triples × corruptions: how far each corruption is inside the margin; -inf for a true one."""
        raise NotImplementedError

    def table(self, heads: Tensor, relation: int, tails: Tensor) -> Tensor:
        backward, forward = divmod(relation, self._relations)
        way = -1 if backward else 1
        across = torch.split(tails, _TRIPLES_AT_ONCE // 16)
        down = torch.split(heads, _TRIPLES_AT_ONCE // len(across[0]))
        middle = torch.tensor([[forward]])
        return torch.cat(
            [torch.cat([self(*(row[:, None], middle, column[None])[::way]) for column in across], 1) for row in down]
        )


def train_sampled(network: Sampled, graph: Graph) -> Iterator[Network]:
    """One corruption of each triple replaces its relation; half of the rest its head, and half its tail."""
    settings = network.settings
    triples = torch.tensor(graph.triples)
    each_end = (len(graph.entities), settings.negatives // 2)

    def loss(rows: Tensor) -> Tensor:
        true = torch.split(triples[rows], 1, 1)
        rivals = []
        for place, (choices, count) in enumerate([each_end, (len(graph.relations), 1), each_end]):
            corrupt = [*true[:place], torch.randint(choices, (len(rows), count)), *true[place + 1 :]]
            recorded = graph.holds(torch.stack([part.expand(-1, count) for part in corrupt], 2).numpy())
            rivals.append(network(*corrupt).masked_fill(torch.tensor(recorded), -torch.inf))
        return network.loss(settings.margin + torch.cat(rivals, 1) - network(*true))

    optimiser = torch.optim.Adam(network.parameters(), settings.rate, fused=True)
    return descend(network, optimiser, len(triples), loss, settings)
