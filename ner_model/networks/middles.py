"""The layers between the encoder and the tag scores. `mask` is false on padding, and None where there is none."""

import torch
from torch import Tensor, nn

_DILATIONS = (1, 1, 2)
_ITERATIONS = 4


class Bidirectional(nn.Module):
    """Two one-way layers, since reversing each row in place is several times quicker on a CPU than packing."""

    def __init__(self, kind: type[nn.LSTM] | type[nn.GRU], width: int, size: int) -> None:
        super().__init__()
        self.width = 2 * size
        self.ahead = kind(width, size)
        self.back = kind(width, size)

    def forward(self, states: Tensor, mask: Tensor | None, initial: Tensor | None = None) -> Tensor:
        """`initial` is a hidden state for each row, which both directions of an LSTM start from."""
        start = None if initial is None else (initial[None], torch.zeros_like(initial[None]))
        states = states.transpose(0, 1)
        back = _reverse(self.back(_reverse(states, mask), start)[0], mask)
        return torch.cat([self.ahead(states, start)[0], back], 2).transpose(0, 1)


def _reverse(states: Tensor, mask: Tensor | None) -> Tensor:
    """States by position and row, with each row's text backwards and its padding still last."""
    if mask is None:
        return states.flip(0)
    length, rows = states.shape[:2]
    positions = (mask.sum(1) - 1 - torch.arange(length, device=mask.device)[:, None]) % length
    places = positions * rows + torch.arange(rows, device=mask.device)
    return states.flatten(0, 1).index_select(0, places.flatten()).view(states.shape)


class Idcnn(nn.Module):
    """Strubell et al. 2017: one block of dilated convolutions, applied again and again."""

    def __init__(self, width: int, size: int) -> None:
        super().__init__()
        self.width = _ITERATIONS * size
        self.entry = nn.Linear(width, size)
        self.block = nn.ModuleList(nn.Conv1d(size, size, 3, padding=step, dilation=step) for step in _DILATIONS)
        self.norm = nn.LayerNorm(size)

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        outputs = [self.entry(states)]
        for _ in range(_ITERATIONS):
            hidden = outputs[-1].transpose(1, 2)
            for convolution in self.block:
                hidden = convolution(hidden if mask is None else hidden * mask[:, None]).relu()
            outputs.append(self.norm(outputs[-1] + hidden.transpose(1, 2)))
        return torch.cat(outputs[1:], 2)


class Direct(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        return states
