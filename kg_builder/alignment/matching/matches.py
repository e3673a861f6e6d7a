"""From two graphs to their matches, each record in one at most."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from geology.errors import InputError
from kg_builder.alignment.matching.blocking import candidate_pairs
from kg_builder.alignment.matching.conflicts import conflict
from kg_builder.alignment.matching.edit_distance import Scores, compare
from kg_builder.alignment.matching.graphs import LABEL, Graph
from kg_builder.alignment.matching.predicates import align_predicates

Method = Literal["combined", "attre", "edit"]
Vectors = tuple[NDArray[np.float32], NDArray[np.float32]]

THRESHOLDS: dict[Method, float] = {"combined": 0.7, "attre": 0.6, "edit": 0.7}
FEWEST_RECORDS = 3
_EMBEDDING_SHARE = 0.25
_TIE = 0.002
_UNLIKE = 0.5
_WORTH_A_LOOK = 0.9
_CLASH = 0.15
_PAIRS_AT_ONCE = 100_000


class Match(NamedTuple):
    left: str
    right: str
    score: float
    left_title: str
    right_title: str
    doubt: str = ""
    """Why a person should look before taking it for a match."""


class Matcher:
    def __init__(self, left: Graph, right: Graph, stated: Mapping[str, str] | None = None) -> None:
        for graph in left, right:
            if len(graph.titles) < FEWEST_RECORDS:
                raise InputError(f"{graph.name} 只有 {len(graph.titles)} 条记录，太少，无法对齐。请直接核对。")
        ours, theirs = left.fields(), right.fields()
        self.predicates = align_predicates(ours.values(), theirs.values(), stated or {})
        """The right's, each with the left's name."""
        # One that is not aligned must not meet a namesake.
        names = {name: self.predicates.get(name, f"{name}'") for fields in theirs.values() for name in fields}
        self.left, self.right = left, right.renamed(names)
        self._ours = list(ours.values())
        self._theirs = [{names[name]: values for name, values in fields.items()} for fields in theirs.values()]
        self._entities = np.array(list(ours)), np.array(list(theirs))
        self.lefts, self.rights = candidate_pairs(self._ours, self._theirs)
        self.comparison = compare(self._ours, self._theirs, self.lefts, self.rights)

    @property
    def has_overlap(self) -> bool:
        """An embedding gives every record a nearest neighbour, even in a file about something else."""
        return bool(self.predicates) and bool((self.comparison.overall >= THRESHOLDS["edit"]).any())

    def scores(self, method: Method, vectors: Vectors | None = None) -> Scores:
        """For each candidate pair."""
        edit = self.comparison.overall - np.float32(_CLASH) * sum(self.comparison.clashes.values(), np.float32(0))
        if vectors is None or method == "edit":
            return edit
        ours, theirs = self._entities[0][self.lefts], self._entities[1][self.rights]
        chunks = np.array_split(np.arange(len(ours)), len(ours) // _PAIRS_AT_ONCE + 1)
        cosines = np.concatenate([np.vecdot(vectors[0][ours[at]], vectors[1][theirs[at]]) for at in chunks])
        return cosines if method == "attre" else (1 - _EMBEDDING_SHARE) * edit + _EMBEDDING_SHARE * cosines

    def matches(self, scores: Scores, threshold: float, checked: bool = True) -> list[Match]:
        """The best first, doubtful ones among them. Unless `checked`, the scores alone decide."""
        order = [at for at in np.argsort(-scores, kind="stable").tolist() if scores[at] >= threshold]
        doubts = {at: self._doubt(at) if checked else "" for at in order}
        # A pair that something speaks against must not take a record from one that nothing does.
        order.sort(key=lambda at: bool(doubts[at]))
        rivals: dict[tuple[int, int], list[int]] = {}
        for at in order:
            for record in self._records(at):
                rivals.setdefault(record, []).append(at)
        taken: set[tuple[int, int]] = set()
        found = []
        for at in order:
            if taken.isdisjoint(records := self._records(at)):
                tied = checked and any(
                    rival != at and self._is_tie(at, rival, scores) and taken.isdisjoint(self._records(rival))
                    for record in records
                    for rival in rivals[record]
                )
                taken.update(records)
                found.append(self._match(at, float(scores[at]), doubts[at] or "另有一条记录同样相似" * tied))
        found = [match for match in found if not match.doubt or match.score >= _WORTH_A_LOOK]
        return sorted(found, key=lambda match: -match.score)

    def _records(self, at: int) -> tuple[tuple[int, int], ...]:
        return (0, int(self.lefts[at])), (1, int(self.rights[at]))

    def _is_tie(self, at: int, rival: int, scores: Scores) -> bool:
        """Between records that read the same, an embedding chooses by noise."""
        same = self._ours[self.lefts[at]] == self._ours[self.lefts[rival]]
        same &= self._theirs[self.rights[at]] == self._theirs[self.rights[rival]]
        label = self.comparison.label
        return same or bool(abs(scores[at] - scores[rival]) < _TIE and label[at] == label[rival])

    def _doubt(self, at: int) -> str:
        ours, theirs = self._ours[self.lefts[at]], self._theirs[self.rights[at]]
        clashing = [name for name, clashes in self.comparison.clashes.items() if clashes[at]]
        conflicts = [conflict(one, other) for one in ours.get(LABEL, [])[:3] for other in theirs.get(LABEL, [])[:3]]
        if reason := min(conflicts, default=""):
            return reason
        if clashing:
            return f"{'、'.join(clashing)}对不上"
        return "名称之外的字段大多不同" if self.comparison.others[at] <= _UNLIKE else ""

    def _match(self, at: int, score: float, doubt: str) -> Match:
        one, other = self._entities[0][self.lefts[at]], self._entities[1][self.rights[at]]
        left, right = self.left, self.right
        return Match(left.ids[one], right.ids[other], round(score, 3), left.titles[one], right.titles[other], doubt)
