"""Finds the units that did a report's own work, among the many that it names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from geology.text import fold
from geology.unit_names import parse_unit
from graph_store.contents import Passage
from kg_builder.report_facts import heading, own_sentences

# A name holds none of the words that join a sentence.
_UNIT = (
    r"(?P<unit>(?:(?!委托|根据|以及|[由的受是对将向把]|(?<![无犍])为|于(?![田都])|\d{4}年)[一-鿿〇○0-9]){3,40}?"
    r"(?:队|院|公司|研究所|中心|大学)(?![一-鿿〇○0-9]{0,12}?(?<![我本该])(?:队|院|公司)(?:[^一-鿿]|$|承担|完成)))"
)
_IS = r"\s*(?:[:：]|为|是|系)\s*"
# The project as a whole, and not some part of it such as its assays.
_OWN_WORK = r"(?:本次|本项目|该项目|本报告|(?:^|(?<=[，,]))项目|项目(?=[，,]由))[，,]?[^，,；;]{0,10}"
_OWN_WORK += r"(?<![验析试量样])(?<![验析试量样]工作)"
_STATED = [
    (relation, re.compile(pattern))
    for relation, pattern in (
        ("producer", rf"(?:编\s*[制写]|形\s*成)\s*单\s*位{_IS}{_UNIT}"),
        ("producer", rf"本报告[^，,；;]{{0,4}}由{_UNIT}(?:负责)?编[写制]"),
        ("producer", rf"{_UNIT}[（(](?:以下)?简称[“\s]*[我本][队院]"),
        ("contractor", rf"(?:^|[，,；;\s]|项目的?|工作的?)(?:承担|勘查|实施)单位{_IS}{_UNIT}"),
        ("contractor", rf"{_OWN_WORK}(?:由|委托){_UNIT}(?:中标并?)?(?:具体|负责)?(?:承担|实施|完成)"),
        ("contractor", rf"{_UNIT}(?:承担|实施|开展)了?本次[^，,；;]{{0,4}}(?:[预普详勘]查|勘探)"),
        ("submitting_unit", rf"(?:提\s*交|汇\s*交)\s*单\s*位{_IS}{_UNIT}"),
    )
]
# Without a cover a report says 我队, and gives its name away only in passing. Each sign has a weight.
_SIGNS = [
    (weight, re.compile(pattern))
    for weight, pattern in (
        (2, rf"探矿权(?:人|属于?|持有人)(?:{_IS})?{_UNIT}"),
        (2, rf"{_UNIT}(?:拥有|持有|依法取得)[^，,；;]{{0,6}}探矿权"),
        (2, rf"委托[，,]?{_UNIT}[^；;]{{0,40}}本次"),
        (1, rf"施工的?单位{_IS}{_UNIT}"),
        (
            1,
            rf"(?<!外检)(?:基本分析|化学分析|样品加工|测量工作)(?:(?!外检)[^，,；;]){{0,30}}[由的]{_UNIT}(?:[实化]验室)?(?:承担|完成)",
        ),
    )
]
_ENOUGH_WEIGHT = 2
_SIGNATURE = re.compile(rf"^{_UNIT}(?<=[队院所])$", re.MULTILINE)
_FIRST_PERSON = re.compile("[我本](队|院|公司)")
_OTHER_WORK = re.compile(r"以往|前人|曾|邻|[东南西北]侧|^\W*\d*\W*\d{4}(?!.*(?:本次|本项目|任务书))[^，,]{0,16}[，,]")


class NamedUnit(NamedTuple):
    relation: str
    name: str
    passage: Passage
    start: int
    end: int


def own_units(passages: Sequence[Passage]) -> list[NamedUnit]:
    """At most one for each role. A report that does not make its unit clear gives none."""
    stated: dict[str, NamedUnit] = {}
    signs: list[tuple[int, NamedUnit]] = []
    for passage, start, sentence in own_sentences(passages, _OTHER_WORK):
        if re.search("[队院司所心学]", sentence):
            for relation, pattern in _STATED:
                for unit in _named(relation, pattern, passage, start, sentence):
                    stated.setdefault(relation, unit)
            for weight, pattern in _SIGNS:
                signs += ((weight, unit) for unit in _named("producer", pattern, passage, start, sentence))
    if title := heading(passages):
        # A cover may give its unit without a label, under the title.
        below = title.start + len(title.text)
        cover = "\n".join(title.passage.text[below:].split("\n")[:4])
        if len(signed := list(_named("producer", _SIGNATURE, title.passage, below, cover))) == 1:
            stated.setdefault("producer", signed[0])
    forms = tuple({form for passage in passages for form in _FIRST_PERSON.findall(passage.text)})
    if "producer" not in stated and (
        writer := _best_attested([sign for sign in signs if sign[1].name.endswith(forms)])
    ):
        doer = stated.get("contractor", writer)
        if parse_unit(doer.name) == parse_unit(writer.name):
            stated["producer"] = writer
    return list(stated.values())


def _named(relation: str, pattern: re.Pattern[str], passage: Passage, start: int, sentence: str) -> Iterator[NamedUnit]:
    for found in pattern.finditer(sentence):
        if not _FIRST_PERSON.search(found["unit"]):
            yield NamedUnit(
                relation, fold(found["unit"]), passage, start + found.start("unit"), start + found.end("unit")
            )


def _best_attested(signs: list[tuple[int, NamedUnit]]) -> NamedUnit | None:
    weights = Counter(parse_unit(unit.name) for weight, unit in signs for _ in range(weight))
    (best, weight), (_, runner_up), *_ = [*weights.most_common(2), (None, 0), (None, 0)]
    if weight < _ENOUGH_WEIGHT or weight == runner_up:
        return None
    return next(unit for _, unit in signs if parse_unit(unit.name) == best)
