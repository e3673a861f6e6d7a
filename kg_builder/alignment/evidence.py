"""What a view knows of each spelling of a unit, and what that says of two of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import exp

from geology.divisions import official_name, split_name
from geology.ontology import DOER_ROLES
from geology.regions import gazetteer
from kg_builder.cells import Claim

Clues = Mapping[str, int]
"""How many of a spelling's holdings have each clue: a letter for its kind, then a person, a region or a year."""

_HOLDING, _PERSON, _REGION, _YEAR = "h", "p", "r", "y"
# Those who check and receive a holding work for the archive, and say nothing of the unit.
_KINDS = {"author": _PERSON, "leader": _PERSON, "creator": _PERSON, "region": _REGION, "year": _YEAR}
_YEARS_APART = 10
_MOST_NAMED = 3
_FEWEST_MENTIONS = 100


def count_clues(holdings: Iterable[Iterable[Claim]]) -> dict[str, Counter[str]]:
    """By spelling."""
    found: dict[str, list[str]] = defaultdict(list)
    for facts in holdings:
        for spelling, clues in _clues_of(facts):
            found[spelling] += clues
    return {spelling: Counter(clues) for spelling, clues in found.items()}


def _clues_of(facts: Iterable[Claim]) -> Iterator[tuple[str, set[str]]]:
    """Each spelling in one holding, with its clues. The people count only for the unit that they work for."""
    units: dict[str, set[str]] = {}
    clues = {_HOLDING}
    for relation, type, value in facts:
        if type == "organisation":
            units.setdefault(value, set()).add(relation)
        elif kind := _KINDS.get(relation):
            clues.add(kind + value)
    roles = set[str]().union(*units.values())
    employer = next((role for role in ("employer", *DOER_ROLES, "submitting_unit") if role in roles), None)
    for spelling, held in units.items():
        yield spelling, clues if employer in held else {clue for clue in clues if clue[0] != _PERSON}


@dataclass
class Profile:
    holdings: int = 0
    people: Counter[str] = field(default_factory=Counter)
    regions: Counter[str] = field(default_factory=Counter)
    years: set[int] = field(default_factory=set)

    @classmethod
    def of(cls, spellings: Iterable[Clues]) -> "Profile":
        profile = cls()
        for clues in spellings:
            for clue, count in clues.items():
                if clue[0] == _PERSON:
                    profile.people[clue[1:]] += count
                elif clue[0] == _REGION:
                    profile.regions[clue[1:]] += count
                elif clue[0] == _YEAR:
                    profile.years.add(int(clue[1:]))
                else:
                    profile.holdings += count
        return profile

    @classmethod
    def total(cls, profiles: Sequence["Profile"]) -> "Profile":
        if len(profiles) == 1:
            return profiles[0]
        total = cls(sum(profile.holdings for profile in profiles))
        for profile in profiles:
            total.people.update(profile.people)
            total.regions.update(profile.regions)
            total.years.update(profile.years)
        return total

    @cached_property
    def provinces(self) -> Counter[str]:
        provinces = Counter[str]()
        for region, count in self.regions.items():
            top = min((region, *gazetteer().ancestors(region)), key=lambda key: gazetteer().divisions[key].level)
            provinces[split_name(top)[0].replace("内蒙古", "内蒙")] += count
        return provinces

    @cached_property
    def mentions(self) -> int:
        return self.people.total()

    def share_abroad(self, other: "Profile", home: str) -> float:
        """Of its work, the share in provinces that are neither the other's home nor where it mostly works."""
        if not (self.provinces and (home or other.provinces)):
            return 0
        usual = {home, *(name for name, count in other.provinces.items() if 2 * count > other.provinces.total())}
        abroad = (count for name, count in self.provinces.items() if name not in usual)
        return sum(abroad) / self.provinces.total()

    def share_nearby(self, other: "Profile") -> float:
        """Of its work, the share in counties and prefectures where the other has worked too."""
        nearby = (name for name in self.regions.keys() & other.regions.keys() if gazetteer().divisions[name].level > 1)
        return sum(self.regions[name] for name in nearby) / max(self.regions.total(), 1)

    def is_contemporary(self, other: "Profile") -> bool:
        return bool(self.years and other.years) and (
            min(self.years) - _YEARS_APART <= max(other.years) and min(other.years) - _YEARS_APART <= max(self.years)
        )

    def is_stranger_to(self, other: "Profile") -> bool:
        """The other's people recur, so that some of these would be among them; and none is."""
        if not other.mentions or not self.years & other.years or not self.people.keys().isdisjoint(other.people):
            return False
        newcomers = (sum(count == 1 for count in other.people.values()) + 1) / (other.mentions + 1)
        return max(newcomers, 0.3) ** len(self.people) < 0.01


def shared_people(one: Profile, other: Profile, everybody: Profile) -> float:
    """How many of one's mentions are of the other's people. A name that the other may have by chance counts less."""
    elsewhere = max(everybody.mentions - one.mentions - other.mentions, _FEWEST_MENTIONS)
    return sum(
        one.people[name]
        * exp(-len(other.people) * (everybody.people[name] - one.people[name] - other.people[name]) / elsewhere)
        for name in sorted(one.people.keys() & other.people.keys())
    )


def describe(one: Profile, other: Profile) -> str:
    """What they have in common, for a person to check."""
    people, regions = sorted(one.people.keys() & other.people.keys()), sorted(one.regions.keys() & other.regions.keys())
    said = [f"各有{one.holdings}份和{other.holdings}份案卷"]
    said.append(f"共同的人员有{_some(people)}" if people else "没有共同的人员")
    if regions:
        said.append(f"都在{_some([official_name(region) for region in regions])}工作过")
    elif one.regions and one.provinces.keys() == other.provinces.keys():
        said.append(f"工作地区都在{_some(sorted(one.provinces))}，但没有重合")
    elif one.regions and other.regions:
        said.append(f"工作地区分别在{_some(sorted(one.provinces))}和{_some(sorted(other.provinces))}，没有重合")
    if one.years and other.years:
        said.append(f"年份分别是{_span(one.years)}和{_span(other.years)}")
    return "；".join(said) + "。"


def _some(names: list[str]) -> str:
    return "、".join(names[:_MOST_NAMED]) + (f"等{len(names)}个" if len(names) > _MOST_NAMED else "")


def _span(years: set[int]) -> str:
    return f"{min(years)}至{max(years)}年" if len(years) > 1 else f"{min(years)}年"
