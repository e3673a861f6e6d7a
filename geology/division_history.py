"""What became of former divisions: found by name and parent, or stated in data/former_divisions.txt."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from geology.divisions import COUNTY, PREFECTURE, PROVINCE, Division, Listing, smallest_container, split_name

_SPLIT_OFF = {"四川省": "重庆市", "广东省": "海南省"}
# Codes were dealt out anew in 1982; since then few have been used twice.
_FIRST_STABLE_YEAR = 1982


class Successor(NamedTuple):
    """Today's division for a former one. `wider`: it merely contains it."""

    key: str
    wider: bool = False


def read_table(file_name: str) -> Iterator[tuple[str, str, str, str]]:
    """(province, spelling, sign, today's name) for each entry of a table in data/."""
    province = ""
    for line in (Path(__file__).parent / "data" / file_name).read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            province = line.strip("[]")
        elif not line.startswith("#"):
            for entry in line.split():
                spellings, sign, name = re.split("([<>])", entry)
                for spelling in spellings.split(","):
                    yield province, spelling, sign, name


class History:
    """Links the listings of earlier years, and older names, to today's divisions."""

    def __init__(self, divisions: Mapping[str, Division], former: Iterable[Listing]) -> None:
        self._divisions = divisions
        self._former = list(former)
        provinces = {division.code[:2]: key for key, division in divisions.items() if division.level == PROVINCE}
        self._by_name: dict[tuple[str, str], list[Division]] = defaultdict(list)
        self._by_stem: dict[tuple[str, str], list[Division]] = defaultdict(list)
        for division in divisions.values():
            province = provinces[division.code[:2]]
            self._by_name[province, division.name].append(division)
            self._by_stem[province, split_name(division.name)[0]].append(division)
        self._stated = {
            (province, spelling): Successor(self.key_of(province, name), sign == "<") if name else None
            for province, spelling, sign, name in read_table("former_divisions.txt")
        }

    def key_of(self, province: str, name: str) -> str:
        """The key of the one division of that name in the province or, failing that, in China."""
        [division] = self._by_name.get((province, name)) or [self._divisions[name]]
        return division.key

    def former_names(self) -> Iterator[tuple[str, Successor]]:
        """Names no longer in use in their province. Abolished urban districts (郊区, 东区) name too little to count."""
        for (_, name), successor in self._stated.items():
            if successor:
                yield name, successor
        for listing in self._former:
            place = listing.province, listing.name
            if place in self._by_name or place in self._stated:
                continue
            successor = self._successor(listing)
            if successor and not (successor.wider and _is_district(listing)):
                yield listing.name, successor

    def keys_by_code(self) -> dict[str, str]:
        """Every code of any year. Today's meaning wins; a code with several former ones means what holds them all."""
        stable: dict[str, set[str]] = defaultdict(set)
        early: dict[str, set[str]] = defaultdict(set)
        for listing in self._former:
            if successor := self._successor(listing):
                (stable if listing.last_year >= _FIRST_STABLE_YEAR else early)[listing.code].add(successor.key)
        former = {code: smallest_container(self._divisions, keys) for code, keys in (early | stable).items()}
        current = {division.code: key for key, division in self._divisions.items()}
        # 659000 and 650101 head the counties under a province and the districts of a city.
        headings = {
            division.code[:4] + ("00" if self._divisions[division.parent].level == PROVINCE else "01"): division.parent
            for division in self._divisions.values()
            if division.level == COUNTY and division.parent
        }
        return headings | {code: key for code, key in former.items() if key} | current

    def former_parents(self) -> dict[str, set[str]]:
        """By key, the names of the provinces and prefectures that a division once lay in."""
        parents: dict[str, set[str]] = defaultdict(set)
        for listing in self._former:
            if successor := self._successor(listing):
                parents[successor.key].update(filter(None, [listing.province, listing.prefecture]))
        return dict(parents)

    def _successor(self, listing: Listing) -> Successor | None:
        if (listing.province, listing.name) in self._stated:
            return self._stated[listing.province, listing.name]
        if listing.level == COUNTY:
            return self._county_successor(listing)
        if key := self._same_prefecture(listing.province, listing.name):
            return Successor(key)
        members = (self._successor(member) for member in self._members[listing.province, listing.name])
        key = smallest_container(self._divisions, (member.key for member in members if member))
        return Successor(key, wider=True) if key else None

    def _county_successor(self, listing: Listing) -> Successor | None:
        namesakes = self._namesakes(listing.province, listing.name)
        if _is_district(listing):
            # District names repeat from city to city, so a namesake elsewhere proves nothing either way.
            city = self._same_prefecture(listing.province, listing.prefecture) or listing.province
            if not namesakes or (listing.name == "郊区" and namesakes[0].parent != city):
                return None if city in _SPLIT_OFF else Successor(city, wider=True)
            namesakes = [division for division in namesakes if division.parent == city]
        counties = [division for division in namesakes if division.level == COUNTY]
        if len(counties) == 1:
            return Successor(counties[0].key)
        prefectures = [division for division in namesakes if division.level == PREFECTURE]
        return Successor(prefectures[0].key, wider=True) if prefectures else None

    def _same_prefecture(self, province: str, name: str) -> str | None:
        if (stated := self._stated.get((province, name))) and not stated.wider:
            return stated.key
        namesakes = self._namesakes(province, name)
        return next((division.key for division in namesakes if division.level != COUNTY), None)

    def _namesakes(self, province: str, name: str) -> list[Division]:
        """Today's divisions of that name or, failing that, of that bare name."""
        for index, text in (self._by_name, name), (self._by_stem, split_name(name)[0]):
            if found := index.get((province, text)) or index.get((_SPLIT_OFF.get(province, ""), text)):
                return found
        return []

    @cached_property
    def _members(self) -> dict[tuple[str, str], list[Listing]]:
        members = defaultdict(list)
        for listing in self._former:
            members[listing.province, listing.prefecture].append(listing)
        return members


def _is_district(listing: Listing) -> bool:
    return listing.level == COUNTY and listing.name.endswith("区")
