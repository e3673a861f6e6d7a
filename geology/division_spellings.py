"""The ways in which a division is written: with its rank word, and bare."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from geology.division_history import History, read_table
from geology.divisions import COUNTY, PREFECTURE, PROVINCE, Division, split_name

Index = dict[str, tuple[str, ...]]

# Official names that are also everyday words, or parts of them. They mean a division only after their city.
COMMON_NOUNS = frozenset("矿区 郊区 城区 东区 西区 工农区 西林区 南山矿区".split())

_BANNER = re.compile(r"(.).+?([左右前中后])(?:翼([前中后]))?旗")


@dataclass(frozen=True)
class Spellings:
    """`every_full` and `every_short` also keep the meanings that lost to a likelier one."""

    full: Index
    short: Index
    every_full: Index
    every_short: Index
    widened: frozenset[str]


def collect_spellings(divisions: Mapping[str, Division], history: History) -> Spellings:
    """Today's names win over customary and former ones, and those over what is derived by rule."""
    current = [(division.name, key) for key, division in divisions.items()]
    successors = list(dict.fromkeys(history.former_names()))
    former = [(name, successor.key) for name, successor in successors]
    renamed = [(name, successor.key) for name, successor in successors if not successor.wider]
    customary = [
        (spelling, history.key_of(province, name))
        for province, spelling, _, name in read_table("division_abbreviations.txt")
    ]
    ranked = [(spelling, key) for spelling, key in customary if spelling[-1] in "省市州盟县旗区"]
    bare = [pair for pair in customary if pair not in ranked]

    full, every_full = _by_precedence(current, [*ranked, *former, *_variants(current)], _variants(former))
    for noun in COMMON_NOUNS & full.keys():
        full.update({f"{divisions[key].parent}{noun}": (key,) for key in full.pop(noun)})

    for key, division in divisions.items():
        if division.name.startswith("市") and division.parent:
            # 乐山市市中区 is written with one 市.
            full[division.parent + division.name[1:]] = (key,)

    short, every_short = _by_precedence([*_stems(current), *bare], _stems(renamed))
    for stem, keys in short.items():
        if len(keys) > 1:
            short[stem] = _likeliest([divisions[key] for key in keys])

    wider = [(name, successor.key) for name, successor in successors if successor.wider and name not in divisions]
    widened = frozenset(name for name, key in [*wider, *_variants(wider)] if key in full.get(name, ()))
    return Spellings(
        full, short, every_full | {name: full[name] for name in full.keys() - every_full.keys()}, every_short, widened
    )


def _by_precedence(*tiers: Iterable[tuple[str, str]]) -> tuple[Index, Index]:
    """Each spelling's keys from the first tier that has it, and from all tiers."""
    first: Index = {}
    every: Index = {}
    for tier in tiers:
        taken = set(first)
        for spelling, key in tier:
            known = every.get(spelling, ())
            if key not in known:
                every[spelling] = (*known, key)
                if spelling not in taken:
                    first[spelling] = every[spelling]
    return first, every


def _variants(names: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    for name, key in names:
        if "自治" in name or "族" in name:
            stem, rank = split_name(name)
            yield stem + rank, key
            if "自治" in name:
                yield f"{stem}自治{rank}", key
                yield name.replace("族自治", "自治") if "族自治" in name else name.replace("自治", "族自治"), key
        elif name.endswith("地区"):
            yield name.removesuffix("地区") + "专区", key
        elif name.endswith("旗") and (banner := _BANNER.fullmatch(name)):
            # 科尔沁右翼前旗 is 科右前旗, and 阿拉善右旗 is 阿右旗.
            yield "".join(banner.groups("")) + "旗", key


def _stems(names: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    for name, key in names:
        stem, rank = split_name(name)
        if rank:
            yield stem, key


def _likeliest(namesakes: list[Division]) -> tuple[str, ...]:
    """A province beats all its namesakes; a prefecture beats its own counties, and urban districts anywhere."""
    if provinces := tuple(division.key for division in namesakes if division.level == PROVINCE):
        return provinces
    prefectures = {division.key for division in namesakes if division.level == PREFECTURE}
    return tuple(
        division.key
        for division in namesakes
        if not (
            prefectures and division.level == COUNTY and (division.parent in prefectures or division.name[-1] == "区")
        )
    )
