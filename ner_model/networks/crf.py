"""pytorch-crf over BIO tags, in which I-X may follow only B-X or I-X."""

import torch
from torch import Tensor
from torch.func import functional_call
from torchcrf import CRF

from ner_model.viterbi import Transitions, best_tags

_IMPOSSIBLE = -1e4


class Crf(CRF):  # type: ignore[misc]
    """Scores are indexed by row, position and tag. It works in fp32 whatever the network does."""

    def __init__(self, tags: int) -> None:
        super().__init__(tags, batch_first=True)

    def allowed(self) -> Transitions:
        tags = torch.arange(self.num_tags, device=self.transitions.device)
        inside, label = (tags > 0) & (tags % 2 == 0), (tags + 1) // 2
        return Transitions(
            self.start_transitions.float().masked_fill(inside, _IMPOSSIBLE),
            self.end_transitions.float(),
            self.transitions.float().masked_fill(inside & (label[:, None] != label), _IMPOSSIBLE),
        )

    def loss(self, scores: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """The negative log-likelihood of `tags`, summed over the rows."""
        weights = dict(zip(("start_transitions", "end_transitions", "transitions"), self.allowed(), strict=True))
        likelihood: Tensor = functional_call(self, weights, (scores.float(), tags, mask, "sum"))
        return -likelihood

    def best_tags(self, scores: Tensor, mask: Tensor) -> Tensor:
        """The library's `decode` walks back through each row in Python; this stays on the device."""
        by_position = scores.permute(1, 2, 0).to(torch.float32, copy=True, memory_format=torch.contiguous_format)
        tags: Tensor = best_tags(by_position, mask.sum(1), self.allowed(), torch)
        return tags
