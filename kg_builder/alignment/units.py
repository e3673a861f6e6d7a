"""Gives each unit one name: by rule, then by likeness and evidence, and as staff decided.

It sees one view's spellings and clues and nothing else, so a secret holding changes nothing that visitors get.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from geology.unit_likeness import Features, features_of, shortened_features
from geology.unit_names import NATIONAL, parse_unit
from geology.unit_words import repair
from geology.units import merge_spellings
from kg_builder.alignment.candidates import alike_pairs
from kg_builder.alignment.evidence import Clues, Profile
from kg_builder.alignment.groups import Groups, Pair, Unit
from kg_builder.alignment.judging import ABROAD, Doubt, Judge

_STRAY = 0.1
"""Two names without a province are one by rule only if all but this much of their work lies in the same one."""
_ROUNDS = 4
"""What one round joins gives the next more people to go by."""


class Merging(NamedTuple):
    names: dict[str, str]
    """For every spelling."""
    doubts: Callable[[], list[Doubt]]
    """Worked out only when asked for."""


def merge_units(clues: Mapping[str, Clues], same: Collection[Pair] = (), apart: Collection[Pair] = ()) -> Merging:
    """`same` and `apart` are the pairs of spellings that staff accepted and rejected."""
    repaired = {spelling: repair(spelling) for spelling in sorted(clues)}
    read = cache(features_of)
    features = {spelling: read(name) for spelling, name in repaired.items()}
    units = [
        Unit(spellings, features[spellings[0]], Profile.of(clues[each] for each in spellings))
        for spellings in _by_rule(features, clues, apart)
    ]
    written = {
        (at, form.text): form
        for at, unit in enumerate(units)
        for spelling in reversed(unit.spellings)
        for form in (features[spelling], shortened_features(features[spelling]))
    }
    alike = alike_pairs([(form, at) for (at, _), form in written.items()])
    groups = Groups(units, same, apart)
    for round in range(1, _ROUNDS + 1):
        for pair in Judge(groups, alike).sure_pairs(is_last=round == _ROUNDS):
            groups.join_unless_siblings(*pair)

    names: dict[str, str] = {}
    for members in groups.members().values():
        name = _name(members)
        names.update((spelling, name) for unit in members for spelling in unit.spellings)
    return Merging(names, lambda: Judge(groups, alike).doubts(names))


def _by_rule(
    features: Mapping[str, Features], clues: Mapping[str, Clues], apart: Collection[Pair]
) -> Iterator[list[str]]:
    """Rules give 第一地质大队 to the only team that fits. Its holdings may show that it is another's."""
    fullest = merge_spellings(each.name for each in features.values())
    clusters = defaultdict(list)
    for spelling, read in features.items():
        clusters[fullest[read.name]].append(spelling)
    parted = {*apart, *((other, one) for one, other in apart)}
    for name, spellings in sorted(clusters.items()):
        spellings.sort(key=lambda each: (features[each].name != each, each != name, -len(each), each))
        anchor = features[spellings[0]]
        works_anywhere = not anchor.province and (anchor.places or parse_unit(name).province == NATIONAL)
        vague = [] if works_anywhere else [each for each in spellings[1:] if not features[each].province]
        whole = Profile.of(clues[each] for each in spellings if vague and each not in vague)
        joined: list[str] = []
        for spelling in spellings:
            is_foreign = spelling in vague and _is_foreign(Profile.of([clues[spelling]]), whole, anchor.province)
            if is_foreign or (parted and any((spelling, other) in parted for other in joined)):
                yield [spelling]
            else:
                joined.append(spelling)
        yield joined


def _is_foreign(one: Profile, other: Profile, home: str) -> bool:
    if not home and max(one.share_abroad(other, ""), other.share_abroad(other, "")) > _STRAY:
        return True
    return one.share_abroad(other, home) >= ABROAD or one.is_stranger_to(other)


def _name(members: Sequence[Unit]) -> str:
    """The fullest spelling that shows no sign of a slip: no character that the usual one lacks, or has but once."""
    usual = max(members, key=lambda unit: (unit.profile.holdings, len(unit.spellings[0]), unit.spellings[0]))

    def rank(unit: Unit) -> tuple[bool, bool, int, int, str]:
        name = unit.spellings[0]
        is_doubled = any(mark * 2 in name and mark * 2 not in usual.spellings[0] for mark in name)
        is_sound = not is_doubled and (unit.features.loose <= usual.features.loose or unit.profile.holdings > 2)
        return unit.features.name == name, is_sound, len(name), unit.profile.holdings, name

    return max(members, key=rank).spellings[0]
