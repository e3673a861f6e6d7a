"""Mentions as BIO tags, and back. O is 0; the label at index i begins with 2i + 1 and goes on with 2i + 2."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from geology.vocabulary import Mention

Tags = NDArray[np.int64]


def count_tags(labels: Sequence[str]) -> int:
    return 2 * len(labels) + 1


def to_tags(mentions: Sequence[Iterable[Mention]], labels: Sequence[str], length: int) -> Tags:
    """One row for each text's mentions."""
    tags = np.zeros((len(mentions), length), dtype=np.int64)
    for row, found in zip(tags, mentions, strict=True):
        for start, end, label in found:
            row[start:end] = 2 * labels.index(label) + 2
            row[start] -= 1
    return tags


def to_mentions(tags: Tags, labels: Sequence[str]) -> list[list[Mention]]:
    """Each row's mentions. An inside tag that continues nothing begins one."""
    label = (tags - 1) // 2
    joins = np.zeros((len(tags), tags.shape[1] + 1), dtype=bool)
    joins[:, 1:-1] = (tags[:, 1:] % 2 == 0) & (label[:, 1:] == label[:, :-1])
    rows, starts = np.nonzero((tags > 0) & ~joins[:, :-1])
    ends = np.nonzero((tags > 0) & ~joins[:, 1:])[1] + 1
    mentions: list[list[Mention]] = [[] for _ in range(len(tags))]
    columns = (column.tolist() for column in (rows, starts, ends, label[rows, starts]))
    for row, start, end, index in zip(*columns, strict=True):
        mentions[row].append(Mention(start, end, labels[index]))
    return mentions
