"""Real words that make two names of nearly the same characters two organisations' names. No slip explains them."""

import re
from functools import lru_cache

from geology.unit_likeness import Features
from geology.unit_words import loose_positions

_PROVINCE_LETTERS = "冀晋辽苏浙皖闽赣鲁豫鄂湘粤桂琼川黔滇"
_QUARTERS = "东 西 南 北 中 东南 东北 西南 西北".split()
_CHOICES = [
    [re.compile(frame.replace("_", f"(?:{word})")) for word in words]
    for frame, words in (
        ("_(?:研究)?(?:院|大?队)$", ["调查|地调", "勘查|勘察|地勘", "普查"]),
        ("_$", ["(?:调查|地调|勘查|勘察|地勘|研究)院", "[质业金]学院", "医院", "学校", "学会"]),
        ("_局$", ["地质|地矿|地勘", "地质调查|地调", "地震", "地税", "矿务", "矿业"]),
        ("_(?:研究[院所]|(?:工业)?局|厅)$", ["地质", "冶金|煤炭|石油|化工|建材"]),
        ("_院", ["地质科学|地科", "中国科学|中科"]),
        ("_(?:研究)?所$", ["地质", "地理", "物理", "化学", "力学"]),
        ("矿_研究院$", list("山冶产业")),
        ("(?<!核)_业(?:集团|开发|股份|有限|责任)*公司$", list("矿煤铜铝钨锡锰盐实工")),
        ("_矿$", list("铁铜金煤铅锌钨锡锰磷盐")),
        ("_(?:国土|自然)(?:资源)?局$", list("省市县")),
        (f"(?<![江四甘])[{_PROVINCE_LETTERS}]_(?:地质[^局]*|大)?队$", _QUARTERS),
    )
]
"""A name has one word of each list at most."""
_NEVER_LEFT_OUT = re.compile("非金属|稀有|城市(?=地)|农业|投资|测井|盐矿|理工|工业大学")


def are_worded_apart(one: Features, other: Features) -> bool:
    """地质调查院 is not 地质勘查院, nor 城市地质调查院."""
    chosen = _choices_in(other.name)
    return (
        any(chosen.get(choice, word) != word for choice, word in _choices_in(one.name).items())
        or _adds_a_word(one, other)
        or _adds_a_word(other, one)
    )


def are_two_companies(one: Features, other: Features) -> bool:
    """金山, 新金山 and 山金, if none of them is a slip."""
    return "公司" in (one.head, other.head) and _proper_name(one) != _proper_name(other)


@lru_cache(maxsize=1 << 15)
def _choices_in(name: str) -> dict[int, int]:
    return {choice: at for choice, words in enumerate(_CHOICES) for at, word in enumerate(words) if word.search(name)}


def _adds_a_word(one: Features, other: Features) -> bool:
    """A word that was mistyped leaves a loose character behind."""
    words = _NEVER_LEFT_OUT.findall(one.name)
    return any(word not in other.name and other.loose <= one.loose.difference(word) for word in words)


def _proper_name(features: Features) -> list[str]:
    return [features.name[at] for at in sorted(loose_positions(features.name)) if features.name[at] in features.loose]
