"""The CRF's best tag sequences, for a whole batch at once."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float32]


@dataclass(frozen=True)
class Crf:
    start_transitions: Scores
    end_transitions: Scores
    transitions: Scores
    """Indexed by the tag before, then the tag after."""

    def decode(self, scores: Scores) -> NDArray[np.intp]:
        """From scores by row, position and tag, the best tag for each row and position."""
        rows, length, _ = scores.shape
        # With the rows last, numpy's inner loops run over the longest axis.
        best = np.ascontiguousarray(scores.transpose(1, 2, 0))
        best[0] += self.start_transitions[:, None]
        for position in range(1, length):
            best[position] += (best[position - 1][:, None, :] + self.transitions[:, :, None]).max(axis=0)
        tags = np.empty((length, rows), dtype=np.intp)
        onward = self.end_transitions[:, None]
        for position in reversed(range(length)):
            tags[position] = (best[position] + onward).argmax(axis=0)
            onward = self.transitions[:, tags[position]]
        return tags.T
