"""Finds the sentences in which a report speaks of its own work. Nothing else in it gives a fact."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graph_store.contents import Passage

_TITLE = r"[^\s。，,；;：:“”《》]{6,50}?"
_LETTER = r"[^\n。，,；;：:“”《》]"
# A title may be spaced out, or take three lines; the name of a unit above it is no part of it.
_TITLE_LINE = rf"(?=.*[省区县市旗州幅矿]){_LETTER}{{2,40}}(?<![队院司局所])\n"
_COVER_TITLE = re.compile(
    rf"^(?!.*(?:本次|提交|编写|根据)|附[件录表图]|\d+[ .、])(?=[^。]{{8}})"
    rf"((?:{_TITLE_LINE}){{0,2}}{_LETTER}{{0,70}}(?:报 ?告|说 ?明 ?书)书?)$",
    re.MULTILINE,
)
_PAST_THE_COVER = re.compile(r"^(?:目 ?录|.{0,4}参考(?:文献|资料))$", re.MULTILINE)
_OPENING_PROJECT = re.compile(
    rf"[\d.\s]*[一-鿿]{{0,6}}\s*[“《]({_TITLE}(?:[预普详勘]查|勘探|报告))[”》](?:项目)?[是系为]"
    r"(?![^。，,]*(?:参考|依据|基础资料|以往|前人|邻))"
)

_SENTENCE = re.compile(r"[^。！？\n]+")
_SECTION = re.compile(
    r"(?:(?P<number>\d+(?:\.\d+)*)[ .、]?|[一二三四五六七八九十]+、|第.{1,3}[章节]|(?P<minor>[（(].{1,2}[）)]))"
    r" ?[一-鿿][^，,；;：:]{1,24}"
)
_OTHERS_SECTION = re.compile("^(?!.*本[次区矿]).*(?:以往|前人|邻区|邻近|相邻|类比|典型矿床)")
_CONTINUES = re.compile(r"\s*(?:该|其(?!次|中|他|余)|它)")
_AREA = r"(?:^|(?<=[，,；;\s]))(?:本?矿区|本区|区内|工作区|[勘普详预调]查区|勘探区|测区)"
_ELSEWHERE = re.compile(
    "以往|前人|前期|曾|收集|提供|邻|毗|附近|外围|周边|区外|区域上|[东南西北]侧|[东南西北][部面]的[^，,]{2,8}矿(?![体化石脉段层带物])"
    "|类比|对比|类似|参照|相比|基础上|设计|任务|拟|^\\W*\\d*\\W*\\d{4}"
)
_OWN = (
    (
        re.compile(
            rf"{_AREA}[^，,]{{0,12}}?(?:行政区[划域]?上?)?(?:隶属|属于?|位于|地处)[^，,；;]*?"
            r"(?:[县旗市](?=[^，,；;]*(?:境内|管辖|[乡镇]))|[县旗](?=[^，,；;]*[，,]隶?属[^，,；;县旗市]*[乡镇]))"
        ),
        "region",
    ),
    (re.compile(r"行政区[划域]?上?(?:隶属|属|归)[^，,；;]+"), "region"),
    (re.compile(r"本次[^，,]{0,12}[，,]?[^，,]{0,6}(?:完成|投入|开展|施工|采用|进行)(?:(?!\d{4}年).)+"), "method"),
    (re.compile(rf"{_AREA}.{{0,8}}(?:出露|地层|岩性|岩浆岩).+"), "rock stratum geologic_age"),
    (
        re.compile(rf"{_AREA}.{{0,12}}(?:大地构造|位于|地处|处于)(?:(?![，,][^，,]*(?:地震|次于|距)).)+"),
        "tectonic_unit belt",
    ),
    (re.compile(r"(?:矿石|金属|脉石)矿物(?:成[分份])?(?:主要)?[为有以是].+"), "mineral"),
)
_TITLE_TYPES = frozenset("region commodity stage site sheet scale method belt tectonic_unit".split())


class Stretch(NamedTuple):
    """Words to be tagged, and the types of fact that may be taken from them."""

    passage: Passage
    start: int
    text: str
    types: frozenset[str]


def heading(passages: Sequence[Passage]) -> Stretch | None:
    """The title on its cover, or the project that its first sentence introduces."""
    for passage in passages[:1]:
        end = past.start() if (past := _PAST_THE_COVER.search(passage.text, 0, 200)) else 200
        if found := _COVER_TITLE.search(passage.text, 0, end) or _OPENING_PROJECT.match(passage.text):
            return Stretch(passage, found.start(1), found[1], _TITLE_TYPES)
    return None


def own_stretches(passages: Sequence[Passage]) -> list[Stretch]:
    """Only the first statement of where the work lies counts: later ones tend to describe something else."""
    stretches = [title] if (title := heading(passages)) else []
    is_placed = False
    for passage, start, sentence in own_sentences(passages, _ELSEWHERE):
        for pattern, types in _OWN:
            if not (types == "region" and is_placed) and (found := pattern.search(sentence)):
                stretches.append(Stretch(passage, start + found.start(), found[0], frozenset(types.split())))
                is_placed |= types == "region"
    return stretches


def own_sentences(passages: Sequence[Passage], elsewhere: re.Pattern[str]) -> Iterator[tuple[Passage, int, str]]:
    """Without those that speak of `elsewhere`, go on from one that does, or stand in a section on others' work."""
    others: re.Match[str] | None = None
    is_elsewhere = False
    for passage in passages:
        for found in _SENTENCE.finditer(passage.text):
            sentence, is_line = found[0], not passage.text.startswith(("。", "！", "？"), found.end())
            if is_line and (section := _SECTION.fullmatch(sentence)) and not (others and _is_within(section, others)):
                others = section if _OTHERS_SECTION.search(sentence) else None
            is_elsewhere = bool(elsewhere.search(sentence) or (is_elsewhere and _CONTINUES.match(sentence)))
            if not is_elsewhere and (not others or "本次" in sentence):
                yield passage, found.start(), sentence


def _is_within(section: re.Match[str], outer: re.Match[str]) -> bool:
    return bool(section["minor"] and not outer["minor"]) or section[0].startswith(f"{outer['number']}.")
