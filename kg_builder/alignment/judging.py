"""Weighs how alike two units' names are against what the graph knows of each: sure, doubtful or neither."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from geology.unit_contrasts import are_two_companies, are_worded_apart
from geology.unit_likeness import Likeness, is_above
from kg_builder.alignment.candidates import pairs_sharing_people
from kg_builder.alignment.evidence import Profile, describe, shared_people
from kg_builder.alignment.groups import RARE, Groups

ABROAD = 0.25
"""A name without a province is not a unit's own if this much of its work lies where that unit is a stranger."""

_SUPPORT_NEEDED = {
    Likeness.ABBREVIATED: 0.25,
    Likeness.MISTYPED: 0.25,
    Likeness.CLOSE: 0.35,
    Likeness.MISNAMED: 0.8,
    Likeness.SHORTENED: 0.45,
}
_NEARBY = 0.3
"""What working in the same counties adds to the share of shared people."""
_SURE = 0.65
_CHANCE = 0.02
_RIVAL = 0.6
"""A sibling with this much of the best fit's share of people makes a spelling ambiguous."""
_RENAMED = 0.5
_MOST_DOUBTS_EACH = 3


class Doubt(NamedTuple):
    """Two units that may be one, by their names, the less used first."""

    name: str
    other: str
    score: float
    """It orders the queue, and is no probability."""
    reason: str


class Judge:
    """Judges the groups as they stand when it is made."""

    def __init__(self, groups: Groups, alike: Mapping[tuple[int, int], Likeness]) -> None:
        self._groups = groups
        members = groups.members()
        self._profiles = {at: Profile.total([unit.profile for unit in units]) for at, units in members.items()}
        self._homes = {at: max(unit.features.province for unit in units) for at, units in members.items()}
        self._usual = {at: max(units, key=lambda unit: unit.profile.holdings).features for at, units in members.items()}
        self._settled = {at for at, units in members.items() if any(unit.profile.holdings > RARE for unit in units)}
        self._everybody = Profile.total(list(self._profiles.values()))
        self._alike: dict[tuple[int, int], Likeness] = {}
        self._fits: dict[int, set[int]] = defaultdict(set)
        for (short, long), likeness in sorted(alike.items()):
            if groups.is_absorbed(short) or groups.is_absorbed(long):
                continue
            short, long = pair = groups.of(short), groups.of(long)
            if short != long and not (self._homes[short] and self._homes[long] not in ("", self._homes[short])):
                likeness = self._capped(likeness, *pair)
                self._alike[pair] = max(likeness, self._alike.get(pair, likeness))
                self._fits[short].add(long)
                self._fits[long].add(short)
        self._share_of = cache(self._share_of_uncached)

    def sure_pairs(self, is_last: bool) -> list[tuple[int, int]]:
        """Each unit with only the best of the larger ones, so that a slip cannot bridge two.

        Slips in proper names come last, when a small unit has gathered its spellings and can stand for itself. So does
        a name without a province, which may be several units' and would make all that joined it ambiguous.
        """
        best: dict[int, int] = {}
        pairs = (pair for pair, likeness in self._alike.items() if is_last or likeness != Likeness.MISNAMED)
        sure = [pair for pair in pairs if self._is_vouched(*pair) or self._is_only_fit(*pair)]
        for pair in sorted(sure, key=lambda pair: (-self._support(*pair), pair)):
            minor, major = self._by_size(*pair)
            if (
                minor not in best
                and (is_last or self._homes[major] or self._homes[minor] or not self._fits_a_province(minor))
                and not (self._is_ambiguous(minor, major) or self._is_ambiguous(major, minor))
                and self._groups.may_join(*pair)
            ):
                best[minor] = major
        return list(best.items())

    def doubts(self, names: Mapping[str, str]) -> list[Doubt]:
        units = self._groups.units
        scored = [(self._score(*pair), pair) for pair in self._alike]
        for one, other in pairs_sharing_people(self._profiles):
            first, second = units[one].features, units[other].features
            if self._share(one, other) >= _RENAMED and not (is_above(first, second) or is_above(second, first)):
                scored.append((self._share(one, other) / 2, (one, other)))
        doubts: dict[tuple[int, int], Doubt] = {}
        asked = Counter[int]()
        for score, pair in sorted(scored, key=lambda found: (-found[0], found[1])):
            minor, major = self._by_size(*pair)
            is_new = (minor, major) not in doubts and asked[minor] < _MOST_DOUBTS_EACH
            if score and is_new and self._groups.may_join(*pair):
                asked[minor] += 1
                name, other_name = (names[units[at].spellings[0]] for at in (minor, major))
                reason = describe(self._profiles[minor], self._profiles[major])
                doubts[minor, major] = Doubt(name, other_name, round(score, 2), reason)
        return list(doubts.values())

    def _fits_a_province(self, unit: int) -> bool:
        return any(self._homes[fit] for fit in self._fits[unit])

    def _capped(self, likeness: Likeness, one: int, other: int) -> Likeness:
        """Whatever their slips look like, 金山矿业 and 金达矿业 each have a character that the other lacks."""
        first, second = self._usual[one], self._usual[other]
        if are_worded_apart(first, second) or (self._settled >= {one, other} and are_two_companies(first, second)):
            return min(likeness, Likeness.REMOTE)
        differing = min(len(first.loose - second.loose), len(second.loose - first.loose))
        if differing == 1 and first.head != "公司" != second.head and (first.numbers or first.places != second.places):
            # A number or a real place names the unit, and a character that makes neither is a slip.
            return min(likeness, Likeness.CLOSE)
        return min(likeness, (likeness, Likeness.MISNAMED, Likeness.REMOTE)[min(differing, 2)])

    def _is_vouched(self, one: int, other: int) -> bool:
        likeness = self._alike[one, other]
        minor, major = (self._profiles[at] for at in self._by_size(one, other))
        shared = len(minor.people.keys() & major.people.keys())
        if not shared or (likeness < Likeness.CLOSE and shared < 2 and not minor.share_nearby(major)):
            return False
        if likeness == Likeness.MISNAMED and not minor.holdings <= RARE < major.holdings:
            return False
        return likeness in _SUPPORT_NEEDED and self._support(one, other) >= _SUPPORT_NEEDED[likeness]

    def _is_only_fit(self, short: int, long: int) -> bool:
        """A plain abbreviation or slip needs no shared people, if it fits one unit and worked where and when it did."""
        lesser, greater = self._by_size(short, long)
        minor, major = self._profiles[lesser], self._profiles[greater]
        likeness = self._alike[short, long]
        if likeness == Likeness.CLOSE:
            # Without a proper name to get wrong, the same province will do.
            named = self._usual[greater]
            is_at_home = bool(minor.provinces and major.provinces) and not minor.share_abroad(major, "")
            proper = named.loose.difference(*(named.places & self._usual[lesser].places))
            is_plain = not proper and named.head != "公司" and is_at_home
        else:
            is_plain = likeness > Likeness.CLOSE and not minor.provinces.keys().isdisjoint(major.provinces)
        if not is_plain or (likeness != Likeness.ABBREVIATED and minor.holdings > RARE):
            return False
        vague, fit = (short, long) if likeness == Likeness.ABBREVIATED else (lesser, greater)
        rivals = (
            at
            for at in self._fits[vague] - {fit}
            if max(self._alike.get(pair, 0) for pair in ((vague, at), (at, vague))) >= likeness
            and not self._profiles[at].provinces.keys().isdisjoint(self._profiles[vague].provinces)
            and self._homes[at] in ("", self._homes[fit], *self._profiles[vague].provinces)
        )
        return next(rivals, None) is None and minor.is_contemporary(major) and not self._are_strangers(short, long)

    def _is_ambiguous(self, one: int, fit: int) -> bool:
        """第一地质大队 may stand for one province's team in some holdings and for another's in the rest."""
        profile, home, share = self._profiles[one], self._homes[fit], self._share_of(one, fit)
        is_homeless = not (self._homes[one] or self._usual[one].places)
        is_sure = self._share(one, fit) >= _SURE
        # Teams do work abroad, but it takes more than one name, which may be a common one, to show it.
        is_shown = share >= _SURE and len(profile.people.keys() & self._profiles[fit].people.keys()) > 1
        if is_homeless and not is_shown and profile.share_abroad(self._profiles[fit], home) >= ABROAD:
            return True
        for rival in self._fits[one] - {fit}:
            if is_homeless and self._homes[rival] != home and self._homes[rival] in profile.provinces:
                least = _CHANCE if is_sure else -1.0
            elif profile.holdings <= self._profiles[fit].holdings:
                least = _RIVAL * share
            else:
                continue
            if self._share_of(one, rival) > least and self._groups.are_siblings(rival, fit):
                return True
        return False

    def _score(self, short: int, long: int) -> float:
        """Zero where it is not worth a person's time."""
        likeness, share = self._alike[short, long], self._share(short, long)
        if not share and (
            self._are_strangers(short, long)
            or self._profiles[short].share_abroad(self._profiles[long], self._homes[long]) == 1
            or (likeness < Likeness.CLOSE and len(self._fits[short]) > _MOST_DOUBTS_EACH)
        ):
            return 0
        return (likeness / Likeness.ABBREVIATED + share) / 2

    def _are_strangers(self, one: int, other: int) -> bool:
        first, second = self._profiles[one], self._profiles[other]
        return first.is_stranger_to(second) or second.is_stranger_to(first)

    def _by_size(self, one: int, other: int) -> list[int]:
        return sorted((one, other), key=lambda at: (self._profiles[at].holdings, at))

    def _support(self, one: int, other: int) -> float:
        minor, major = (self._profiles[at] for at in self._by_size(one, other))
        return self._share(one, other) + _NEARBY * minor.share_nearby(major)

    def _share(self, one: int, other: int) -> float:
        """Of the smaller one's mentions of people."""
        return self._share_of(*self._by_size(one, other))

    def _share_of_uncached(self, one: int, other: int) -> float:
        profile = self._profiles[one]
        return shared_people(profile, self._profiles[other], self._everybody) / max(profile.mentions, 1)
