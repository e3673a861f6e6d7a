"""Tokens whose form says what they are: 档号, titles, years, scales, sheets, points, numbers and punctuation."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress

import cn2an

from bot.reading.periods import DIGITS, find_periods
from bot.reading.tokens import Token, cue_words
from cypher_templates.conditions import MOST_NAMES, Covering, Has, Numbered, Simple, Titled
from geology.coordinates import find_points
from geology.maps import find_map_references
from geology.normal_forms import normal_forms
from geology.vocabulary import any_of
from graph_store.names import Names

_NUMBER = r"\d{1,9}|[一二两三四五六七八九十百]{1,5}|[俩仨]"
_ORDINAL = re.compile(rf"(?:(倒数)?第({_NUMBER})|最后一)(?:[份个条卷本项篇家位]|(?=$))")
_CODE = re.compile(r"(?<![\dA-Z])[\dA-Z](?:[\dA-Z._/-]*[\dA-Z])?")
_AFTER_ID_CUE = re.compile(rf"(?:{any_of(w for w, cue in cue_words().items() if cue == ('id',))})[是为:#]*[“\"]?")
_QUANTITY = re.compile(r"[份卷个家位种年万亿吨米元页名队%]|地质|大队|煤田|平方|公里|千")
_QUOTED = re.compile(r"《(.+?)》(?![^《]*》)|“(.+?)”|\"(.+?)\"|「(.+?)」|‘(.+?)’|'(.+?)'")
_AFTER_TITLE_CUE = re.compile("(?:题名|标题|题目)[里中不]*(?:包?含有?|带有?|有)$")
_ASKS_FOR_MANY = re.compile(r"[都一总共还]*(?:有哪|有多少|有几|多少|几份|哪些)")
# Geologists say 20万区调 for a survey at 1:200000.
_BARE_SCALE = re.compile(
    r"(?<![\d:/.一二三四五十百])(?:100|50|25|20|10|2\.5|[15一五十]|二十五?|五十)万(?=的?(?:区调|区域|比例尺|填图|化探|图幅|水系|矿调|地质|磁测|航磁|重力))"
)
_METHOD_INITIALS = {"重": "重力测量", "磁": "磁法测量"}
_LISTED_METHOD = re.compile("重(?=、[磁电激])|(?<=重、)磁(?![法测力])|(?<![航地])磁(?=、[重电激])")
_A_NOT_A = re.compile(r"([^\W\d能可要行]{1,2})[不没](?=\1)")
_SHORTEST_BARE_TITLE = 10


def exact_tokens(text: str, names: Names) -> Iterator[Token]:
    def value(start: int, end: int, condition: Simple) -> Token:
        return Token(start, end, text[start:end], "value", condition=(condition,))

    for start, end, numbers in _titles(text, names):
        yield value(start, end, Numbered(names=tuple(numbers[:MOST_NAMES])))
    labelled = list(_labelled_numbers(_with_digits(text), names))
    yield from labelled
    periods = list(find_periods(text))
    for start, end, period in periods:
        if not any(token.start <= start < token.end for token in labelled):
            yield value(start, end, period)
    for start, end, type in find_map_references(text):
        if forms := normal_forms(type, text[start:end]):
            yield value(start, end, Has(type=type, roles=(type,), names=tuple(forms)))
    for start, end, spot in find_points(text):
        yield value(start, end, Covering(place=spot))
    for short in _LISTED_METHOD.finditer(text):
        yield value(*short.span(), Has(type="method", roles=("method",), names=(_METHOD_INITIALS[short[0]],)))
    for bare in _BARE_SCALE.finditer(text):
        yield value(*bare.span(), Has(type="scale", roles=("scale",), names=tuple(normal_forms("scale", bare[0]))))
    for code in _CODE.finditer(_with_digits(text)):
        dated = any(start <= code.start() and code.end() <= end for start, end, _ in periods)
        if len(code[0]) > 2 and not dated and not _QUANTITY.match(text, code.end()):
            if numbers := names.holdings_numbered(code[0]):
                yield value(*code.span(), Numbered(names=tuple(numbers[:MOST_NAMES])))
            elif re.fullmatch(r"[A-Z]*\d{5,}|0\d+", code[0]):
                yield Token(*code.span(), code[0], "unknown", ("holding",))
    for question in _A_NOT_A.finditer(text):
        yield Token(*question.span(), question[0], "yesno")
    yield from _quotations(text, names)
    yield from _numbers(text)
    for place, character in enumerate(text):
        if character in ",.;:!?。…":
            yield Token(place, place + 1, character, "stop")
        elif (
            unicodedata.category(character)[0] in "PZ"
            or unicodedata.category(character) in ("So", "Sk", "Cn", "Co")
            or character == "="
        ):
            yield Token(place, place + 1, character, "filler")


def _with_digits(text: str) -> str:
    """A number that was read out digit by digit, 零零四六六零, in figures."""
    return re.sub("[〇零一二三四五六七八九]{4,}", lambda run: run[0].translate(DIGITS), text)


def _titles(text: str, names: Names) -> Iterator[tuple[int, int, list[str]]]:
    """Whole titles. Unquoted, they must be long, and not the subject of 有哪些, where the same words are conditions."""
    if len(text) >= _SHORTEST_BARE_TITLE or _QUOTED.search(text):
        for start, end, numbers in names.titles_in(text):
            if start and text[start - 1] + text[end : end + 1] in ("《》", "“”", '""'):
                yield start - 1, end + 1, numbers
            elif end - start >= _SHORTEST_BARE_TITLE and not _ASKS_FOR_MANY.match(text, end):
                yield start, end, numbers


def _labelled_numbers(text: str, names: Names) -> Iterator[Token]:
    """After the word 档号, anything that the archive uses as one, even a year's digits or Chinese characters."""
    for cue in _AFTER_ID_CUE.finditer(text):
        start = cue.end()
        code = _CODE.match(text, start)
        for end in range(min(len(text), start + 40), code.end() - 1 if code else start, -1):
            if not re.match(r"[\dA-Z]{2}", text[end - 1 : end + 1]) and (
                found := names.holdings_numbered(text[start:end])
            ):
                yield Token(
                    start, end, text[start:end], "value", condition=(Numbered(names=tuple(found[:MOST_NAMES])),)
                )
                break
        else:
            if code:
                yield Token(*code.span(), code[0], "unknown", ("holding",))


def _quotations(text: str, names: Names) -> Iterator[Token]:
    """Words in 《》 are part of a title. Other quotes may hold a name, so they count only if titles have the words."""
    for match in _QUOTED.finditer(text):
        words = match[match.lastindex or 0]
        if _AFTER_TITLE_CUE.search(text, 0, match.start()):
            yield Token(*match.span(), match[0], "value", ("quoted", "stated"), condition=(Titled(words=words),))
        elif names.titles_containing(words):
            yield Token(*match.span(), match[0], "value", ("quoted",), condition=(Titled(words=words),))
        elif match[1]:
            yield Token(*match.span(), words, "unknown", ("title",))


def _numbers(text: str) -> Iterator[Token]:
    for match in _ORDINAL.finditer(text):
        with suppress(ValueError):
            place = _number(match[2]) if match[2] else 1
            yield Token(*match.span(), match[0], "ordinal", number=place if match[2] and not match[1] else -place)
    for match in re.finditer(_NUMBER, text):
        with suppress(ValueError):
            yield Token(*match.span(), match[0], "number", number=_number(match[0]))


def _number(written: str) -> int:
    return (
        int(written)
        if written.isdecimal()
        else int(cn2an.cn2an(written.replace("俩", "二").replace("仨", "三"), "smart"))
    )
