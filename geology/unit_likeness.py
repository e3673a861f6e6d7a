"""How far two spellings that the rules keep apart look like one organisation, and when they cannot be."""

import re
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, MatchKind
from rapidfuzz.distance import LCSseq

from geology.divisions import split_name
from geology.regions import gazetteer
from geology.unit_names import (
    LONG_WORD,
    NATIONAL,
    NUMERAL,
    PROVINCES,
    SHORT_WORDS,
    Part,
    parse_unit,
    read_number,
    shortened,
)
from geology.unit_words import (
    BRANCHES,
    IDLE_CHARACTERS,
    IDLE_WORDS,
    PLAIN_WORDS,
    SPECIALITIES,
    TRADES,
    loose_positions,
    stock_words_in,
)

_NUMBER = re.compile(f"第?({NUMERAL})")
_MARK = re.compile(f"(?!地环境)(?:{'|'.join([*TRADES, *SPECIALITIES])})")
_BRANCH = re.compile("|".join(BRANCHES))
_HEAD = re.compile(r"(队|局|厅|院|所|部|中心|大学|公司|站|馆)(?:\([^()]*\))?$")
_LAST_PART = re.compile(r"(?<=[局厅院部队])[^局厅院部队]{2,}.$")
_SHORTEST = 3
_LONG_WORD = 6


class Likeness(IntEnum):
    NONE = 0
    REMOTE = 1
    """One lacks a place, or a word of a bureau or a numbered team. Only a person can tell."""
    SHORTENED = 2
    """One lacks a word that may matter. It takes more evidence."""
    MISNAMED = 3
    """Their proper names differ in one character: a slip, if it is rare and the people are the same."""
    CLOSE = 4
    """A province, a higher body or a character is left out. Shared people can tell."""
    MISTYPED = 5
    """One wrong character, which spoils a stock word and makes no other."""
    ABBREVIATED = 6
    """Nothing but idle words is left out."""


class Features(NamedTuple):
    name: str
    text: str
    """The name without its numbers, which stand before or after a team's kind."""
    parts: tuple[Part, ...]
    numbers: tuple[int, ...]
    province: str
    head: str
    """What it is: 队, 院, 公司. Empty if that is left out or mistyped."""
    branches: int
    marks: dict[str, str]
    """Trades and specialities, each with the way in which it is written."""
    places: frozenset[str]
    loose: frozenset[str]
    """The characters of proper names and of slips."""
    is_kindless: bool
    """一队, or a team that its three-digit number names alone."""


def features_of(name: str) -> Features:
    unit = parse_unit(name)
    text, numbers = _take_numbers(name)
    marks = {mark: mark for mark in _MARK.findall(LONG_WORD.sub(lambda word: str(word.lastgroup), text))}
    marks |= {str(word.lastgroup): word[0] for word in LONG_WORD.finditer(text) if word.lastgroup in marks}
    head = _HEAD.search(name)
    last = unit.parts[-1] if unit.parts else None
    return Features(
        name,
        text,
        unit.parts,
        numbers,
        "" if unit.province == NATIONAL else unit.province,
        head[1].replace("厅", "局") if head else "",
        len(_BRANCH.findall(name)),
        marks,
        places_in(name) - {unit.province},
        frozenset(name[at] for at in loose_positions(name)) - IDLE_CHARACTERS,
        bool(last and last.number is not None and (last.is_serial or not last.kind)),
    )


def shortened_features(features: Features) -> Features:
    """The same in all but its text."""
    return features._replace(text=_take_numbers(shortened(features.name))[0])


def places_in(text: str) -> frozenset[str]:
    """The bare names of provinces, prefectures and counties."""
    return frozenset(place.replace("内蒙古", "内蒙") for place in _places().find_matches_as_strings(text))


def in_two_provinces(one: Features, other: Features) -> bool:
    return bool(one.province and other.province and one.province != other.province)


def are_siblings(one: Features, other: Features) -> bool:
    """Whether a number, a province, a place, a trade or a speciality says that they are two units."""
    return (
        one.numbers != other.numbers
        or in_two_provinces(one, other)
        or bool(one.places - other.places and other.places - one.places)
        or _has_more(one, other)
        or _has_more(other, one)
    )


def is_above(upper: Features, lower: Features) -> bool:
    """A bureau shares its name and its people with its teams, and is none of them."""
    return bool(upper.parts) and upper.parts[-1] in lower.parts[:-1] and upper.parts[-1] != lower.parts[-1]


def likeness(one: Features, other: Features) -> Likeness:
    """Chinese shortens a name by leaving characters out, so the shorter must run through the longer, but for a slip."""
    short, long = sorted((one, other), key=lambda features: (len(features.text), features.text))
    strays = len(short.text) - LCSseq.similarity(short.text, long.text)
    if strays > 1 or len(short.text) - strays + 2 * len(short.numbers) < _SHORTEST or are_siblings(short, long):
        return Likeness.NONE
    if (short.head and long.head and short.head != long.head) or is_above(short, long):
        return Likeness.NONE
    if short.is_kindless and short.numbers[-1] < 100 and long.marks.keys() - short.marks.keys() - set(TRADES):
        return Likeness.REMOTE

    # From the end, since it is higher parts that are left out.
    dropped = LCSseq.editops(long.text[::-1], short.text[::-1])
    lost = {len(long.text) - 1 - edit.src_pos for edit in dropped if edit.tag == "delete"}
    last_part = part.start() if (part := _LAST_PART.search(long.text)) else 0
    vanished = [at for at in _without_trace(long.text, lost) if not (short.numbers and short.is_kindless)]
    own = [at for at in vanished if at >= last_part and not _in_province(long, at)]
    if len(own) > 1:
        is_named_otherwise = long.numbers or long.head == "局" or long.places - short.places
        return Likeness.REMOTE if is_named_otherwise else Likeness.SHORTENED
    if spoilt := _spoilt_words(short, long) or _spoilt_words(long, short):
        # 南京银行 spoils the 北京 of 北京银行.
        return Likeness.MISTYPED if short.numbers or not PLAIN_WORDS.isdisjoint(spoilt) else Likeness.CLOSE
    if strays and short.loose != long.loose and short.places == long.places and (short.loose and long.loose):
        return Likeness.MISNAMED
    is_vaguer = vanished or short.is_kindless or short.province != long.province
    return Likeness.CLOSE if strays or is_vaguer else Likeness.ABBREVIATED


def _spoilt_words(typed: Features, meant: Features) -> list[str]:
    """The stock words whose remains are loose in one name only. The other's proper name must be whole in both."""
    remains = typed.loose - meant.loose
    if not (meant.loose < typed.loose and typed.province in ("", meant.province)) or len(remains - set(meant.text)) > 1:
        return []
    words = (meant.name[start:end] for start, end in stock_words_in(meant.name))
    return [word for word in words if not remains.isdisjoint(word) and typed.name.count(word) < meant.name.count(word)]


def _take_numbers(name: str) -> tuple[str, tuple[int, ...]]:
    """The name without them, and the numbers. 四川 and 十堰 have none."""
    if not _NUMBER.search(name):
        return name, ()
    masked = name
    for place in _places().find_matches_as_strings(name):
        masked = masked.replace(place, "_" * len(place))
    found = list(_NUMBER.finditer(masked))
    for number in reversed(found):
        name = name[: number.start()] + name[number.end() :]
    return name, tuple(read_number(number[1]) for number in found)


def _has_more(one: Features, other: Features) -> bool:
    if one.branches > other.branches and other.head:
        return True
    for mark, written in one.marks.items():
        if mark in other.marks or written in other.text or _has_mistyped(other, mark, written):
            continue
        if mark in TRADES:
            # 新疆第四地质大队 names no bureau, and so denies none. But 有色 is not 煤田.
            if re.search("[局厅]", other.name) or not other.marks.keys().isdisjoint(TRADES) or not other.numbers:
                return True
        elif not other.is_kindless and not _lacks_only_a_word(other, one):
            return True
    return False


def _has_mistyped(features: Features, mark: str, word: str) -> bool:
    if len(word) >= _LONG_WORD and LCSseq.similarity(word, features.text) >= len(word) - 1:
        return True
    is_spoilt = not features.loose.isdisjoint(mark + SHORT_WORDS.get(mark, ""))
    return is_spoilt or (mark == "核工业" and "工业" in features.text)


def _lacks_only_a_word(short: Features, long: Features) -> bool:
    """探矿队 for 探矿工程大队. Numbered teams are told apart by every word."""
    return not short.numbers and bool(short.marks.keys() - set(TRADES)) and short.marks.keys() <= long.marks.keys()


def _without_trace(text: str, lost: set[int]) -> list[int]:
    """Of the lost characters, those of words that matter and have left nothing behind."""
    for start, end in [span for span in stock_words_in(text) if _is_excused(text, *span, lost)]:
        lost = lost.difference(range(start, end))
    return [at for at in lost if text[at] not in IDLE_CHARACTERS]


def _is_excused(text: str, start: int, end: int, lost: set[int]) -> bool:
    return text[start:end] in IDLE_WORDS or not lost.issuperset(range(start, end))


def _in_province(features: Features, at: int) -> bool:
    return features.text.startswith(features.province) and at < len(features.province) + ("内蒙古" in features.text)


@cache
def _places() -> AhoCorasick:
    names = {split_name(division.name)[0] for division in gazetteer().divisions.values()}
    # 资源县 and 黄金 are no reason to read a place into a stock word.
    places = {name for name in names if not stock_words_in(name)} | set(PROVINCES)
    return AhoCorasick(sorted(places), matchkind=MatchKind.LeftmostLongest)
