"""Joins units into groups, and sees to it that no chain of likenesses joins two that must stay apart."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from geology.unit_likeness import Features, are_siblings
from kg_builder.alignment.evidence import Profile

Pair = tuple[str, str]
RARE = 2
"""Holdings. A slip is seldom made more often."""


class Unit(NamedTuple):
    """The spellings that rules join, the fullest first."""

    spellings: list[str]
    features: Features
    profile: Profile


class Groups:
    """Units are known by their positions. What staff accepted is joined from the start, siblings or not."""

    def __init__(self, units: Sequence[Unit], same: Collection[Pair], apart: Collection[Pair]) -> None:
        self.units = units
        self._group = [[at] for at in range(len(units))]
        positions = {spelling: at for at, unit in enumerate(units) for spelling in unit.spellings}
        accepted, rejected = (
            [(positions[one], positions[other]) for one, other in pairs if one in positions and other in positions]
            for pairs in (same, apart)
        )
        self._apart: dict[int, set[int]] = defaultdict(set)
        for one, other in rejected:
            self._apart[one].add(other)
            self._apart[other].add(one)
        for one, other in accepted:
            if not self._are_parted(one, other):
                self._join(one, other)

    def of(self, unit: int) -> int:
        """A group is known by its first unit."""
        return self._group[unit][0]

    def members(self) -> dict[int, list[Unit]]:
        return {at: [self.units[unit] for unit in group] for at, group in enumerate(self._group) if group[0] == at}

    def are_siblings(self, one: int, other: int) -> bool:
        if len({self.units[at].features.province for at in self._group[one] + self._group[other]} - {""}) > 1:
            return True
        firsts, seconds = (
            [self.units[at].features for at in self._group[unit] if not self.is_absorbed(at)] for unit in (one, other)
        )
        return any(are_siblings(first, second) for first in firsts for second in seconds)

    def is_absorbed(self, unit: int) -> bool:
        """A rare spelling in a large group may be a slip, and then speaks for nobody."""
        holdings = self.units[unit].profile.holdings
        return holdings <= RARE and any(self.units[at].profile.holdings > 2 * holdings for at in self._group[unit])

    def may_join(self, one: int, other: int) -> bool:
        return not (self.of(one) == self.of(other) or self._are_parted(one, other) or self.are_siblings(one, other))

    def join_unless_siblings(self, one: int, other: int) -> None:
        if self.may_join(one, other):
            self._join(one, other)

    def _are_parted(self, one: int, other: int) -> bool:
        barred = (found for unit in self._group[one] for found in self._apart.get(unit, ()))
        return any(self.of(unit) == self.of(other) for unit in barred)

    def _join(self, one: int, other: int) -> None:
        if self.of(one) != self.of(other):
            joined = sorted(self._group[one] + self._group[other])
            for unit in joined:
                self._group[unit] = joined
