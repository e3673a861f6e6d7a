"""Compares candidate pairs field by field, and learns from the plainest matches which fields tell."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from kg_builder.alignment.matching.blocking import Positions
from kg_builder.alignment.matching.graphs import LABEL, Fields

Scores = NDArray[np.float32]

_LONGEST = 300
_LABEL_SHARE = 0.6
_PLAIN, _LEAD = 0.95, 0.1
_FEWEST_PLAIN = 20
_STRICT = 0.97
_NAMESAKES = 0.3
_SAMPLE = 1000
_YEAR = re.compile(r"(?:19|20)\d\d")
_SHORT_VALUE = re.compile(r"\d+|[\d一-鿿]{1,12}")
_LATIN = re.compile("[ -~]+")


class Comparison(NamedTuple):
    label: Scores
    """From 0 to 1, for each pair."""
    others: Scores
    """The other fields; the label again where there are none."""
    overall: Scores
    clashes: dict[str, NDArray[np.bool_]]
    """For each field on which matches hardly ever differ, such as the year: the pairs that do."""


def compare(left: Sequence[Fields], right: Sequence[Fields], lefts: Positions, rights: Positions) -> Comparison:
    shared = set[str]().union(*left) & set[str]().union(*right)
    fields = {name: _similarity(name, left, right, lefts, rights) for name in sorted({LABEL, *shared})}
    label = fields.pop(LABEL)
    plain = _plain_matches(np.nan_to_num(label), lefts)
    total, weights, clashes = np.zeros_like(label), np.zeros_like(label), {}
    for name, scores in fields.items():
        known = ~np.isnan(scores)
        weight = 1.0
        if (plain & known).sum() >= _FEWEST_PLAIN and (known & ~plain).any():
            # VLDB and Very Large Data Bases are no more alike in matches than elsewhere, so the venue gets no say.
            weight = max(scores[plain & known].mean() - scores[known & ~plain].mean(), 0) * scores[plain & known].mean()
            if (scores[plain & known] == 1).mean() >= _STRICT:
                clashes[name] = scores < 1
        if _mostly(_YEAR, _sample(name, left)):
            # Where many namesakes are of other years, a title without its year proves nothing.
            are_namesakes = (scores[plain] < 1).sum() > _NAMESAKES * (plain & known).sum() + 1
            clashes[name] = scores != 1 if are_namesakes else scores < 1
        total += weight * np.nan_to_num(scores)
        weights += weight * known
    others = np.divide(total, weights, out=np.nan_to_num(label), where=weights > 0)
    overall = np.where(np.isnan(label), others, _LABEL_SHARE * label + (1 - _LABEL_SHARE) * others)
    return Comparison(np.nan_to_num(label), others, overall, clashes)


def _similarity(
    name: str, left: Sequence[Fields], right: Sequence[Fields], lefts: Positions, rights: Positions
) -> Scores:
    """NaN where either lacks the field. One that only lacks words of the other is more alike than distance says."""
    ours, theirs = (
        np.array([" ".join(fields.get(name, ()))[:_LONGEST] for fields in side], dtype=object)[positions]
        for side, positions in ((left, lefts), (right, rights))
    )
    sample = _sample(name, left)
    if name != LABEL and _mostly(_SHORT_VALUE, sample):
        # One character makes another year, person or team.
        shares = (len({*one.split()} & {*other.split()}) > 0 for one, other in zip(ours, theirs, strict=True))
        scores = 100 * np.fromiter(shares, np.float32, len(ours))
    else:
        scores = process.cpdist(ours, theirs, scorer=fuzz.ratio, dtype=np.float32)
        if _mostly(_LATIN, sample):
            scores = (scores + process.cpdist(ours, theirs, scorer=fuzz.token_set_ratio, dtype=np.float32)) / 2
    return np.where((ours == "") | (theirs == ""), np.nan, scores / 100).astype(np.float32)


def _mostly(pattern: re.Pattern[str], sample: Sequence[str]) -> bool:
    return sum(bool(pattern.fullmatch(value)) for value in sample) > 0.8 * len(sample)


def _sample(name: str, side: Sequence[Fields]) -> list[str]:
    return list(islice((value for fields in side for value in fields.get(name, ())), _SAMPLE))


def _plain_matches(label: Scores, lefts: Positions) -> NDArray[np.bool_]:
    """The pairs whose names all but agree, with no rival near."""
    near = np.bincount(lefts, label >= _PLAIN - _LEAD)
    plain: NDArray[np.bool_] = (label >= _PLAIN) & (near[lefts] == 1)
    return plain
