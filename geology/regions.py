"""China's provinces, prefectures and counties, and which of them a piece of folded text means."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from geology.division_history import History
from geology.division_spellings import COMMON_NOUNS, collect_spellings
from geology.division_typos import TypoFinder
from geology.divisions import (
    COUNTY,
    PREFECTURE,
    PROVINCE,
    Division,
    Listing,
    current_divisions,
    lineage,
    official_name,
    read_listings,
    split_name,
)

__all__ = ["Division", "Gazetteer", "Reading", "gazetteer", "official_name"]

_LONGEST_NAME = 18
_RANK_WORDS = "省市州洲盟县旗区"
_AREA_WORD = "境内|全境|辖区内?|范围内?|一带|地区|区域|等地|[境内等]"
_TRAILING_AREA_WORD = re.compile(rf"(?<=..)(?:{_AREA_WORD})$")
_FILLER = re.compile(rf"{_AREA_WORD}|市辖区|直辖县?|中华人民共和国|中国|的|(?P<conjunction>以及|[和与及或至])")
_ITEM = re.compile(r"\d+(?:\.0(?!\d))?|[^\W\d_]+")
_CODE = re.compile(r"(\d{6})(?:\.0|\d{3}|\d{6})?")
_LEVEL_OF_RANK = {"省": PROVINCE, "地区": PREFECTURE, "专区": PREFECTURE, "州": PREFECTURE, "盟": PREFECTURE}


class Reading(NamedTuple):
    """The divisions that a text names, and its parts that are unknown, ambiguous or below county level."""

    keys: list[str]
    unread: list[str]


class Gazetteer:
    """Today's divisions, under every spelling that they have had. `near` is always divisions named nearby."""

    def __init__(self, listings: Sequence[Listing]) -> None:
        this_year = max(listing.last_year for listing in listings)
        self.divisions = current_divisions(listing for listing in listings if listing.last_year == this_year)
        self._history = History(self.divisions, (listing for listing in listings if listing.last_year < this_year))
        self._spellings = collect_spellings(self.divisions, self._history)
        self.full_spellings = self._spellings.full
        """Spellings with a rank word, which can be trusted in running text."""
        self.short_spellings = self._spellings.short
        """Bare names. Many are everyday words too (温泉, 资源, 合作)."""
        self.widened_spellings = self._spellings.widened
        """The full spellings of abolished divisions that map to a larger one around them."""

    def ancestors(self, key: str) -> tuple[str, ...]:
        """The divisions above `key`, nearest first."""
        return lineage(self.divisions, key)[1:]

    def within(self, key: str) -> frozenset[str]:
        """`key` and all that lies in it."""
        return self._contents[key]

    def most_specific(self, keys: Iterable[str]) -> list[str]:
        """`keys` once each and in order, without those that contain another of them."""
        distinct = list(dict.fromkeys(keys))
        containers = {ancestor for key in distinct for ancestor in self.ancestors(key)}
        return [key for key in distinct if key not in containers]

    def resolve(self, written: str, near: Collection[str] = ()) -> tuple[str, ...]:
        """What a full or short spelling can mean, even with a wrong rank word. One key means no doubt."""
        if found := self._look_up(written, near):
            return found
        trimmed = _TRAILING_AREA_WORD.sub("", written)
        return self._look_up(trimmed, near) if trimmed != written else ()

    def correct(self, written: str, near: Collection[str] = ()) -> tuple[str, ...]:
        """What an obvious typo can mean. With `near`, only divisions of the same provinces count."""
        if len(written) > _LONGEST_NAME:
            return ()
        if found := self.resolve(written, near):
            return found
        provinces = {lineage(self.divisions, key)[-1] for key in near}
        for text in dict.fromkeys([written, _TRAILING_AREA_WORD.sub("", written)]):
            keys = dict.fromkeys(self._mistyped(text, placed=bool(near)))
            if found := tuple(key for key in keys if not near or lineage(self.divisions, key)[-1] in provinces):
                return self._nearby(found, near) or found
        return ()

    def read(self, text: str, near: Collection[str] = ()) -> list[str]:
        """The most specific divisions that a name, a path of names or a GB/T 2260 code surely means."""
        return self.parse(text, near).keys

    def parse(self, text: str, near: Collection[str] = ()) -> Reading:
        """`read`, and what it passed over: 新疆乌有县 is 新疆, with 乌有县 unread."""
        keys: list[str] = []
        unread: list[str] = []
        for item in _ITEM.findall(text):
            if (code := _CODE.fullmatch(item)) and (key := self._keys_by_code.get(code[1])):
                keys.append(key)
                continue
            while item:
                path, rest = self._read_path(item, keys[-1:], near)
                keys += path
                gap = self._gap_before_name(rest, path)
                unread += [rest[:gap]] if gap else []
                item = rest[gap:]
        return Reading(self.most_specific(keys), unread)

    def _look_up(self, written: str, near: Collection[str]) -> tuple[str, ...]:
        spellings = self._spellings
        if written in COMMON_NOUNS:
            return tuple(key for key in spellings.every_full[written] if self.divisions[key].parent in near)
        if written in spellings.full:
            return self._choose(spellings.full[written], spellings.every_full[written], near)
        if written in spellings.short:
            return self._choose(spellings.short[written], spellings.every_short[written], near)
        if written.endswith("洲"):
            return self._look_up(written[:-1] + "州", near)
        return self._with_other_rank(written, near)

    def _with_other_rank(self, written: str, near: Collection[str]) -> tuple[str, ...]:
        stem, rank = split_name(written)
        # 白云矿区 is a mine, whatever division shares its name.
        if rank in ("", "矿区", "新区") or stem not in self.short_spellings:
            return ()
        if written[len(stem) :] in self._spellings.every_full:  # two names, as in 临夏东乡族自治县
            return ()
        namesakes = self._spellings.every_short[stem]
        if rank in ("市", "县", "旗"):
            namesakes = tuple(key for key in namesakes if self.divisions[key].level != PROVINCE)
        level = _LEVEL_OF_RANK.get(rank, COUNTY)
        usual = tuple(key for key in self.short_spellings[stem] if key in namesakes)
        fitting = tuple(key for key in namesakes if self.divisions[key].level == level)
        if rank in ("地区", "区") and self.divisions[usual[0]].level == PROVINCE:
            return usual
        return self._choose(fitting or usual, namesakes, near)

    def _choose(self, usual: tuple[str, ...], every: tuple[str, ...], near: Collection[str]) -> tuple[str, ...]:
        """The usual meanings, unless only a rarer one is nearby. A province's name always means the province."""
        if len(every) == 1 or (usual and self.divisions[usual[0]].level == PROVINCE):
            return usual
        return self._nearby(usual, near) or self._nearby(every, near) or usual

    def _nearby(self, keys: tuple[str, ...], near: Collection[str]) -> tuple[str, ...]:
        """Those of `keys` that lie in or contain one of `near`; of 江苏 and 南京, 南京 is tried first."""
        for places in self.most_specific(near), near:
            if found := tuple(key for key in keys if any(self._overlap(key, place) for place in places)):
                return found
        return ()

    def _overlap(self, one: str, other: str) -> bool:
        return one in lineage(self.divisions, other) or other in self.ancestors(one)

    def _mistyped(self, written: str, *, placed: bool) -> Iterator[str]:
        for spelling in self._typos.full_matches(written, placed=placed) if len(written) > 2 else ():
            yield from self.full_spellings[spelling]
        for spelling in self._typos.short_matches(written):
            for key in self.short_spellings[spelling]:
                # Two characters sound like some county or other too easily.
                if placed or len(written) > 2 or self.divisions[key].level != COUNTY:
                    yield key

    def _read_path(self, text: str, before: list[str], near: Collection[str]) -> tuple[list[str], str]:
        """Names from the left for as long as they are known, and the text that is left."""
        listed: list[str] = []
        path: list[str] = []
        while text:
            length, keys = self._first_name(text, path, (before + listed + path)[-1:] or near)
            if len(keys) > 1:
                keys = self._nearby(keys, near) or keys
            if len(keys) > 1:
                # What follows may settle it: 通州区 is in 南通 if 南通市 comes next.
                keys = self._nearby(keys, self._first_name(text[length:], [], ())[1]) or keys
            if len(keys) == 1:
                # In 昌吉州米泉县 the prefecture is only the county's address of the time.
                path = [*(key for key in path if not self._has_lost(key, keys[0])), keys[0]]
            elif not keys and (filler := _FILLER.match(text)):
                length = filler.end()
                if filler["conjunction"]:
                    if not self._begins_with_name(text[length:], path):
                        break
                    listed, path = list(dict.fromkeys(listed + path)), []
            else:
                break
            text = text[length:]
        return listed + path, text

    def _gap_before_name(self, text: str, path: list[str]) -> int:
        """How much of `text` precedes a full name that lies in `path`: 北部 in 北部安多县. Otherwise all of it."""
        for start in range(1, min(len(text), _LONGEST_NAME)):
            for end in range(start + 3, min(len(text), start + _LONGEST_NAME) + 1):
                if (keys := self.full_spellings.get(text[start:end])) and self._nearby(keys, path[:1]):
                    return start
        return len(text)

    def _has_lost(self, container: str, key: str) -> bool:
        if container == key or container in self.ancestors(key):
            return container == key
        return any(container in self.resolve(name) for name in self._former_parents.get(key, ()))

    def _first_name(self, text: str, path: list[str], near: Collection[str]) -> tuple[int, tuple[str, ...]]:
        """The length and meanings of the name that `text` begins with: a known one, or else a mistyped one."""
        starts = [text[:length] for length in range(min(len(text), _LONGEST_NAME), 1, -1)]
        for written in starts:
            keys = self._look_up(written, near)
            if keys and path:
                keys = self._on_path(written, keys, path[-1])
            if keys and self._stands_alone(written, keys, text[len(written) :], path):
                return len(written), keys
        for written in reversed(starts):
            if (written == text or written[-1] in _RANK_WORDS) and self._may_be_mistyped(written, path):
                keys = () if self.resolve(written) else self.correct(written, near)
                if path and self.divisions[path[-1]].level != COUNTY:
                    keys = self._nearby(keys, path[-1:])
                if keys:
                    return len(written), keys
        return 0, ()

    def _on_path(self, written: str, keys: tuple[str, ...], above: str) -> tuple[str, ...]:
        """A meaning inside the division just named beats one elsewhere: 青海海南, and 新疆清河县 for 青河县."""
        inside = self.within(above) - {above}
        if self.divisions[keys[0]].level == PROVINCE:
            rivals = self._spellings.every_short.get(written, ())
        elif not self._nearby(keys, [lineage(self.divisions, above)[-1]]) and not self._has_lost(above, keys[0]):
            homophones = self._typos.homophones(written, placed=True)
            rivals = tuple(key for spelling in homophones for key in self.full_spellings[spelling])
        else:
            return keys
        return tuple(dict.fromkeys(key for key in rivals if key in inside)) or keys

    def _may_be_mistyped(self, written: str, path: list[str]) -> bool:
        """A bare word after a county is a village or a site, not a misspelt division."""
        return written[-1] in _RANK_WORDS or not path or self.divisions[path[-1]].level != COUNTY

    def _stands_alone(self, written: str, keys: tuple[str, ...], rest: str, path: list[str]) -> bool:
        """Whether a name is meant as a division, and is not a site, a township or the start of a longer word."""
        if written in self.full_spellings and not written.endswith("区"):
            return True
        provinces = [lineage(self.divisions, key)[-1] for key in path]
        is_province = self.divisions[keys[0]].level == PROVINCE
        if path and not (is_province or self._nearby(keys, provinces[-1:]) or self._has_lost(path[0], keys[0])):
            return False
        if written in self.full_spellings or written[-1] in _RANK_WORDS or not rest:
            return True
        if _FILLER.fullmatch(rest) or (is_province and rest[0] not in "路街乡镇村"):
            return True
        following = rest[filler.end() :] if (filler := _FILLER.match(rest)) else rest
        return any(self._begins_with_name(each, keys) for each in {rest, following})

    def _begins_with_name(self, text: str, near: Collection[str]) -> bool:
        starts = (text[:length] for length in range(2, min(len(text), _LONGEST_NAME) + 1))
        return any(
            self._look_up(written, near) or (written[-1] in _RANK_WORDS and self.correct(written, near))
            for written in starts
        )

    @cached_property
    def _contents(self) -> dict[str, frozenset[str]]:
        contents = defaultdict(list)
        for key in self.divisions:
            for container in lineage(self.divisions, key):
                contents[container].append(key)
        return {container: frozenset(keys) for container, keys in contents.items()}

    @cached_property
    def _keys_by_code(self) -> dict[str, str]:
        return self._history.keys_by_code()

    @cached_property
    def _former_parents(self) -> dict[str, set[str]]:
        return self._history.former_parents()

    @cached_property
    def _typos(self) -> TypoFinder:
        return TypoFinder(self.full_spellings, self.short_spellings)


@cache
def gazetteer() -> Gazetteer:
    """The one gazetteer, loaded on first use."""
    return Gazetteer(read_listings())
