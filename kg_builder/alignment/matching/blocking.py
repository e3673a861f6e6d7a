"""Chooses a few candidates for each record, through its rarest tokens, so that cost grows with the files' size."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from kg_builder.alignment.matching.graphs import LABEL, Fields

CANDIDATES = 10
_KEYS = 16
_COMMONEST = 100
"""A token that more records have is no key."""
_LONGEST = 200
_ROWS_AT_ONCE = 2000
_WORD = re.compile(r"[A-Z0-9]+|\w")

Positions = NDArray[np.intp]


def candidate_pairs(left: Sequence[Fields], right: Sequence[Fields]) -> tuple[Positions, Positions]:
    """Positions in `left`, in order, and beside each a position in `right`."""
    numbers: dict[str, int] = {}
    theirs = [[numbers.setdefault(token, len(numbers)) for token in _tokens(fields)] for fields in right]
    holders = _matrix(theirs, len(numbers)).T.tocsr()
    counts = np.diff(holders.indptr)
    holders.data *= np.repeat(np.log1p(len(right) / counts), counts)
    frequency = counts.tolist()
    keys = []
    for fields in left:
        known = (numbers[token] for token in _tokens(fields) if token in numbers)
        keys.append(sorted((key for key in known if frequency[key] <= _COMMONEST), key=frequency.__getitem__)[:_KEYS])

    lefts, rights = [], []
    for start in range(0, len(left), _ROWS_AT_ONCE):
        shared = (_matrix(keys[start : start + _ROWS_AT_ONCE], len(numbers)) @ holders).tocoo()
        order = np.lexsort((shared.col, -shared.data, shared.row))
        rows = shared.row[order]
        best = np.arange(len(rows)) - np.searchsorted(rows, rows) < CANDIDATES
        lefts.append(rows[best] + start)
        rights.append(shared.col[order][best])
    return np.concatenate(lefts).astype(np.intp), np.concatenate(rights).astype(np.intp)


def _tokens(fields: Fields) -> dict[str, None]:
    return dict.fromkeys(_all_tokens(fields))


def _all_tokens(fields: Fields) -> Iterator[str]:
    for predicate, values in fields.items():
        yield from values
        if predicate == LABEL:
            for value in values:
                words = _WORD.findall(value[:_LONGEST])
                yield from (word for word in words if len(word) > 1)
                yield from map(" ".join, zip(words, words[1:], strict=False))  # noqa: RUF007
                yield from map(" ".join, zip(words, words[2:], words[4:], strict=False))
    # Titles such as 年报 are told apart only by what stands beside them.
    for title in fields.get(LABEL, ())[:1]:
        yield from (f"{title} {values[0]}" for predicate, values in fields.items() if predicate != LABEL)


def _matrix(rows: Sequence[Sequence[int]], width: int) -> csr_array:
    starts = np.cumsum([0, *map(len, rows)])
    columns = np.fromiter((number for row in rows for number in row), np.int64)
    return csr_array((np.ones(len(columns)), columns, starts), shape=(len(rows), width))
