"""The CRF's best tag sequences, for a whole batch at once: in numpy, or in torch on any device."""

from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

Array = Any
"""A numpy array or a torch tensor."""


class Transitions(NamedTuple):
    start: Array
    end: Array
    between: Array
    """Indexed by the tag before, then the tag after."""


def best_tags(scores: Array, lengths: Array, transitions: Transitions, library: ModuleType = np) -> Array:
    """From scores by position, tag and row, which it overwrites: the tags by row and position, 0 past a row's end.

    With the rows last, the inner loops run over the longest axis.
    """
    between = transitions.between
    scores[0] += transitions.start[:, None]
    for position in range(1, len(scores)):
        scores[position] += library.amax(scores[position - 1][:, None, :] + between[:, :, None], 0)
    backwards = []
    onward = end = transitions.end[:, None]
    for position in reversed(range(len(scores))):
        tags = (scores[position] + onward).argmax(0) * (position < lengths)
        backwards.append(tags)
        onward = library.where(position < lengths, between[:, tags], end)
    return library.stack(backwards[::-1], 1)
