"""AttrE's three ways to make one vector of a literal's characters. All read whole literals, up to `LONGEST`."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn

LONGEST = 128
_LONGEST_GRAM = 10
_SEQUENCES_AT_ONCE = 1024


class Encoder(nn.Module):
    """Called with the positions of literals."""

    def __init__(self, literals: Sequence[str], size: int) -> None:
        super().__init__()
        numbers: dict[str, int] = {}
        texts = [literal[:LONGEST] for literal in literals]
        self._codes = np.array([numbers.setdefault(mark, len(numbers)) for text in texts for mark in text])
        self._lengths = np.array([len(text) for text in texts])
        self._starts = np.concatenate([[0], np.cumsum(self._lengths)])
        self.characters = nn.Parameter(torch.randn(len(numbers), size) / size**0.5)


class Sum(Encoder):
    """Blind to order."""

    def __init__(self, literals: Sequence[str], size: int) -> None:
        super().__init__(literals, size)
        weights = np.concatenate([self._weights(length) for length in self._lengths.tolist()], dtype=np.float32)
        self._bags = csr_array((weights, self._codes, self._starts))
        self._bags.sum_duplicates()

    def forward(self, positions: Tensor) -> Tensor:
        bags = self._bags[positions.numpy()]
        codes, starts, weights = map(torch.from_numpy, (bags.indices, bags.indptr[:-1], bags.data))
        return nn.functional.embedding_bag(codes, self.characters, starts, mode="sum", per_sample_weights=weights)

    @staticmethod
    def _weights(length: int) -> np.ndarray:
        return np.ones(length)


class NGram(Sum):
    """The sum, over n, of the mean n-gram. That is linear in the characters: a sum weighted by position."""

    @staticmethod
    @cache
    def _weights(length: int) -> np.ndarray:
        weights = np.zeros(length)
        for n in range(1, min(_LONGEST_GRAM, length) + 1):
            weights += np.convolve(np.ones(length - n + 1), np.ones(n)) / (length - n + 1)
        return weights


class Lstm(Encoder):
    """The last hidden state."""

    def __init__(self, literals: Sequence[str], size: int) -> None:
        super().__init__(literals, size)
        self.lstm = nn.LSTM(size, size, batch_first=True)
        with torch.no_grad():
            # An open forget gate, or else an untrained state holds only a title's last few characters.
            self.lstm.get_parameter("bias_ih_l0").zero_()[size : 2 * size] = 5
            self.lstm.get_parameter("bias_hh_l0").zero_()

    def forward(self, positions: Tensor) -> Tensor:
        order = np.argsort(self._lengths[positions.numpy()], kind="stable")
        states = []
        for chunk in np.array_split(positions.numpy()[order], -(-len(order) // _SEQUENCES_AT_ONCE)):
            lengths = self._lengths[chunk]
            spans = np.minimum(self._starts[chunk, None] + np.arange(lengths.max()), len(self._codes) - 1)
            outputs, _ = self.lstm(nn.functional.embedding(torch.from_numpy(self._codes[spans]), self.characters))
            states.append(outputs[np.arange(len(chunk)), lengths - 1])
        return torch.cat(states)[np.argsort(order)]


ENCODERS: dict[str, type[Encoder]] = {"sum": Sum, "lstm": Lstm, "ngram": NGram}
