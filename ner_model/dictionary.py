"""The names that were labelled in training, found again in other text."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
from ahocorasick_rs import AhoCorasick

from geology.vocabulary import Mention, longest
from ner_model.tags import Tags

HINTS_PER_LABEL = 4


class Dictionary:
    def __init__(self, names: Mapping[str, str], labels: Sequence[str]) -> None:
        self._entries = list(names.items())
        self._labels = labels
        self._matcher = AhoCorasick(list(names))

    def find(self, text: str, keep: Callable[[str], bool] = bool) -> list[Mention]:
        """The longest matches among the names that `keep` accepts."""
        matches = self._matcher.find_matches_as_indexes(text, overlapping=True)
        entries = self._entries
        return longest(Mention(start, end, entries[at][1]) for at, start, end in matches if keep(entries[at][0]))

    def hints(self, found: Sequence[Sequence[Mention]], length: int) -> Tags:
        """What a network is told of each text's matches: the label, and whether a character is first, last or both."""
        hints = np.zeros((len(found), length), dtype=np.int64)
        for row, matches in zip(hints, found, strict=True):
            for start, end, label in matches:
                row[start:end] = 1 + HINTS_PER_LABEL * self._labels.index(label)
                row[start] += 1
                row[end - 1] += 2
        return hints


def commonest_labels(labelled: Iterable[tuple[str, Iterable[Mention]]]) -> dict[str, str]:
    """Each name in these texts, with the label that it has most often."""
    counts = Counter((text[start:end], label) for text, mentions in labelled for start, end, label in mentions)
    return dict(pair for pair, _ in reversed(counts.most_common()))
