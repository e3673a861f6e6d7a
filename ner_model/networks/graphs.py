"""GraphIE (Qian et al. 2019): a graph convolution over a whole document, between the encoder and a BiLSTM."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from ner_model.networks.middles import Bidirectional

NEXT, PREVIOUS, REPEAT = _KINDS = range(3)
_MOST_REPEATS = 8
_CONTENT = re.compile(r"[^\W\da-zA-Z_的了和及与或在为是有等其于以]+")


def word_edges(sentences: Sequence[str]) -> Tensor:
    """Rows of (node, neighbour, kind). A node is a character's place in the padded batch."""
    length = max(map(len, sentences))
    neighbours = [
        pair for row, text in enumerate(sentences) for pair in pairwise(range(row * length, row * length + len(text)))
    ]
    return _edges(neighbours, _repeats(sentences, length))


def sentence_edges(sentences: Sequence[str]) -> Tensor:
    """The same, with a sentence for a node."""
    length = max(map(len, sentences))
    repeats = ((one // length, other // length) for one, other in _repeats(sentences, length))
    return _edges(list(pairwise(range(len(sentences)))), repeats)


def _repeats(sentences: Sequence[str], length: int) -> Iterator[tuple[int, int]]:
    """Each run of four, three or two characters, joined position by position to its last occurrence."""
    for size in (4, 3, 2):
        last: dict[str, int] = {}
        for row, text in enumerate(sentences):
            for stretch in _CONTENT.finditer(text):
                for start in range(stretch.start(), stretch.end() - size + 1):
                    run, place = text[start : start + size], row * length + start
                    if run in last:
                        yield from ((last[run] + step, place + step) for step in range(size))
                    last[run] = place


def _edges(neighbours: list[tuple[int, int]], repeats: Iterator[tuple[int, int]]) -> Tensor:
    edges = [edge for one, other in neighbours for edge in ((one, other, NEXT), (other, one, PREVIOUS))]
    degrees = Counter[int]()
    for one, other in dict.fromkeys(repeats):
        if one != other and max(degrees[one], degrees[other]) < _MOST_REPEATS:
            degrees[one] += 1
            degrees[other] += 1
            edges += [(one, other, REPEAT), (other, one, REPEAT)]
    return torch.tensor(edges, dtype=torch.int64).view(-1, 3)


class GraphConvolution(nn.Module):
    """A node plus the mean message of its neighbours, with one matrix for each kind of edge."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.messages = nn.Linear(width, len(_KINDS) * width)
        self.norm = nn.LayerNorm(width)

    def forward(self, nodes: Tensor, edges: Tensor) -> Tensor:
        node, neighbour, kind = edges.unbind(1)
        sent = self.messages(nodes).view(-1, nodes.shape[1]).index_select(0, neighbour * len(_KINDS) + kind)
        received = torch.zeros_like(nodes).index_add(0, node, sent.to(nodes.dtype))
        degrees = torch.bincount(node, minlength=len(nodes)).clamp(min=1)
        updated: Tensor = self.norm(nn.functional.gelu(nodes + received / degrees[:, None]))
        return updated


class WordGraph(nn.Module):
    """The decoder reads the graph's outputs."""

    def __init__(self, width: int, size: int) -> None:
        super().__init__()
        self.width = 2 * size
        self.graph = GraphConvolution(width)
        self.decoder = Bidirectional(nn.LSTM, width, size)

    def forward(self, states: Tensor, mask: Tensor, sentences: Sequence[str]) -> Tensor:
        linked = self.graph(states.flatten(0, 1), word_edges(sentences).to(states.device))
        decoded: Tensor = self.decoder(linked.view(states.shape), mask)
        return decoded


class SentenceGraph(WordGraph):
    """A node is its sentence's mean state, and its output is where the decoder starts from."""

    def __init__(self, width: int, size: int) -> None:
        super().__init__(width, size)
        self.initial = nn.Linear(width, size)

    def forward(self, states: Tensor, mask: Tensor, sentences: Sequence[str]) -> Tensor:
        linked = self.graph(mean_state(states, mask), sentence_edges(sentences).to(states.device))
        decoded: Tensor = self.decoder(states, mask, self.initial(linked).tanh().to(states.dtype))
        return decoded


def mean_state(states: Tensor, mask: Tensor | None) -> Tensor:
    return states.mean(1) if mask is None else (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
