"""Finds the sentences in which a report speaks of its own work. Nothing else in it gives a fact."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from geology.text import fold
from graph_store.contents import Passage

_TITLE = r"[^\s。，,；;：:“”《》]{6,50}?"
_COVER_TITLE = re.compile(
    rf"^(?!.*(?:本次|提交|编写|根据))({_TITLE}(?:\n?[^\s。，,；;：:]{{0,20}}?)(?:报告|说明书)书?)$", re.MULTILINE
)
_OPENING_PROJECT = re.compile(
    rf"[\d.\s]*[一-鿿]{{0,6}}\s*[“《]({_TITLE}(?:[预普详勘]查|勘探|报告))[”》](?:项目)?[是系为]"
)
_MARKED = re.compile(
    r"密级[:(]?(?:[秘机绝]密|内部)|[秘机绝]密[★*]|内部资料|(?:^|[\n(\[【_-])(?:[秘机绝]密|内部)(?:$|[\n)\]】_.-])"
)

_SENTENCE = re.compile(r"[^。！？\n]+")
_AREA = r"(?:^|(?<=[，,；;\s]))(?:本?矿区|本区|区内|工作区|[勘普详预调]查区|勘探区|测区)"
_ELSEWHERE = re.compile(
    "以往|前人|前期|曾|收集|提供|邻|毗|附近|外围|周边|区外|区域上|[东南西北]侧"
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
        if found := _COVER_TITLE.search(passage.text, 0, 200) or _OPENING_PROJECT.match(passage.text):
            return Stretch(passage, found.start(1), found[1], _TITLE_TYPES)
    return None


def is_marked_secret(lines: Iterable[str]) -> bool:
    """Whether one of these names, or lines of a cover, gives a grade."""
    return any(_MARKED.search(fold(line)) for line in lines)


def own_stretches(passages: Sequence[Passage]) -> list[Stretch]:
    """Only the first statement of where the work lies counts: later ones tend to describe something else."""
    stretches = [title] if (title := heading(passages)) else []
    is_placed = False
    for passage, start, sentence in sentences(passages):
        if not _ELSEWHERE.search(sentence):
            for pattern, types in _OWN:
                if not (types == "region" and is_placed) and (found := pattern.search(sentence)):
                    stretches.append(Stretch(passage, start + found.start(), found[0], frozenset(types.split())))
                    is_placed |= types == "region"
    return stretches


def sentences(passages: Sequence[Passage]) -> Iterator[tuple[Passage, int, str]]:
    for passage in passages:
        for sentence in _SENTENCE.finditer(passage.text):
            yield passage, sentence.start(), sentence[0]
