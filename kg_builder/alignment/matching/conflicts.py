"""Titles that differ in one telling word name two things, however alike the rest is."""

import re

from rapidfuzz.distance import Indel

from geology.commodities import CLASS_OF
from geology.sounds import same_sound
from geology.unit_likeness import are_siblings, features_of
from geology.unit_names import NUMERAL, PROVINCES, is_unit, read_number

_CHINESE = re.compile("[一-鿿]")
_NUMBER = re.compile(rf"({NUMERAL})(万|千)?|\b(?:PART|VOLUME) ([IVX]+)\b")
_SCALES = {"": 1, "千": 1000, "万": 10_000}
# One archive writes these and another leaves them out.
_IDLE = re.compile("(?:维吾尔|壮族|回族)?自治[区州县]|[省市县的及与和 ]|地区|地质|成果|工作|报告书?")
_PROVINCE = re.compile("|".join(PROVINCES))
_TELLING = frozenset("东西南北中上下图表")


def conflict(one: str, other: str) -> str:
    """What parts them, in Chinese; empty if nothing does. Both are `plain`."""
    if one == other:
        return ""
    ours, theirs = (_numbers(_PROVINCE.sub("", text)) for text in (one, other))
    is_chinese = bool(_CHINESE.search(one + other))
    if ours != theirs and (is_chinese or (ours - theirs and theirs - ours)):
        return "名称里的数字不同"
    if not is_chinese:
        return ""
    if is_unit(one) and is_unit(other) and are_siblings(features_of(one), features_of(other)):
        return "像是两个不同的单位"
    # A slip in an idle word leaves the rest of that word behind, so the titles are also tried as they stand.
    bare = _describe(*_differences(_bare(one, other), _bare(other, one)))
    return bare if bare and _describe(*_differences(one, other)) else ""


def _describe(first: str, second: str) -> str:
    if first and second:
        is_homophone = len(first) == len(second) == 1 and same_sound(first, second)
        return "" if is_homophone else f"名称里一个作“{first}”，一个作“{second}”"
    extra = first + second
    is_telling = len(extra) > 1 or extra in _TELLING or extra in CLASS_OF or extra.isascii()
    return f"只有一个名称里有“{extra}”" if extra and is_telling else ""


def _differences(one: str, other: str) -> tuple[str, str]:
    """What only the one has, and only the other."""
    edits = Indel.editops(one, other)
    first = "".join(one[edit.src_pos] for edit in edits if edit.tag == "delete")
    second = "".join(other[edit.dest_pos] for edit in edits if edit.tag == "insert")
    is_swap = len(first) == 1 and first == second
    return ("", "") if is_swap else (first, second)


def _bare(text: str, other: str) -> str:
    """Without idle words and numbers, and without an opening province that the other leaves out."""
    opening = _PROVINCE.match(text)
    return _IDLE.sub("", _NUMBER.sub("", text[opening.end() :] if opening and not _PROVINCE.match(other) else text))


def _numbers(text: str) -> set[int | str]:
    return {roman or read_number(numeral) * _SCALES[scale] for numeral, scale, roman in _NUMBER.findall(text)}
