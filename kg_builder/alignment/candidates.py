"""The pairs of units worth comparing, found without trying every pair."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from rapidfuzz import process
from rapidfuzz.distance import LCSseq

from geology.unit_likeness import Features, Likeness, in_two_provinces, likeness
from kg_builder.alignment.evidence import Profile

_MOST_COMPARED = 2000
"""Spellings that hold a name's rarest characters. A name of nothing rarer says too little to be matched."""
_MOST_FITS = 200
_MOST_EMPLOYERS = 20


def alike_pairs(spellings: Sequence[tuple[Features, int]]) -> dict[tuple[int, int], Likeness]:
    """Takes each spelling with its unit's number. Gives the units, the more briefly written first, at their most alike.

    A name that runs through another but for one slip has its numbers, and one of its own two rarest characters.
    """
    holders: dict[tuple[tuple[int, ...], str], tuple[list[str], list[int]]] = defaultdict(lambda: ([], []))
    pairs: dict[tuple[int, int], Likeness] = {}
    # The longest first, so that the index holds only those that a name can run through.
    for at in sorted(range(len(spellings)), key=lambda at: -len(spellings[at][0].text)):
        short, unit = spellings[at]
        found = [holders[short.numbers, character] for character in sorted(set(short.text))]
        for texts, positions in sorted(found, key=lambda holder: len(holder[0]))[:2]:
            if len(texts) > _MOST_COMPARED:
                continue
            cutoff = max(len(short.text) - 1, 1)
            for fit in process.extract(
                short.text, texts, scorer=LCSseq.similarity, score_cutoff=cutoff, limit=_MOST_FITS
            ):
                long, other = spellings[positions[fit[2]]]
                known = pairs.get((unit, other), Likeness.NONE)
                is_open = other != unit and known != Likeness.ABBREVIATED and not in_two_provinces(short, long)
                if is_open and (alike := likeness(short, long)) > known:
                    pairs[unit, other] = alike
        for texts, positions in found:
            texts.append(short.text)
            positions.append(at)
    return pairs


def pairs_sharing_people(profiles: Mapping[int, Profile]) -> Iterator[tuple[int, int]]:
    """Those with three people or more in common: a unit that was renamed keeps its staff."""
    employers = defaultdict(list)
    for unit, profile in profiles.items():
        for person in profile.people:
            employers[person].append(unit)
    shared = Counter(
        (one, other)
        for units in employers.values()
        if 1 < len(units) <= _MOST_EMPLOYERS
        for one in units
        for other in units
        if one < other
    )
    return (pair for pair, count in sorted(shared.items()) if count >= 3)
