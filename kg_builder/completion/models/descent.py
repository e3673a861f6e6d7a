"""The training loop that all embedding models share."""

from collections.abc import Callable, Iterator
from itertools import chain, count, islice
from math import ceil

import torch
from torch import Tensor, nn

from kg_builder.completion.graph import Floats, Ints
from kg_builder.completion.models.settings import Settings


class Network(nn.Module):
    def table(self, heads: Tensor, relation: int, tails: Tensor) -> Tensor:
        raise NotImplementedError

    def constrain(self) -> None:
        """Called after each step."""

    @torch.no_grad()
    def scores(self, heads: Ints, relation: int, tails: Ints) -> Floats:
        return self.table(torch.tensor(heads), relation, torch.tensor(tails)).numpy()


def descend(
    network: Network, optimiser: torch.optim.Optimizer, examples: int, loss: Callable[[Tensor], Tensor], plan: Settings
) -> Iterator[Network]:
    """Yields the network at each checkpoint. `loss` takes the numbers of a batch's examples."""
    steps = plan.epochs * ceil(examples / plan.batch)
    steps = min(steps, plan.steps or steps)
    stops = {ceil(steps * (part + 1) / plan.checkpoints) for part in range(plan.checkpoints)}
    batches = chain.from_iterable(torch.split(torch.randperm(examples), plan.batch) for _ in count())
    for step, batch in enumerate(islice(batches, steps), 1):
        optimiser.zero_grad()
        loss(batch).backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        network.constrain()
        if step in stops:
            yield network.eval()
            network.train()
    network.eval()
