"""From titles and abstracts to facts: the tagger reads, and vocabularies and rules check and normalise."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, MatchKind

from geology.commodities import ORE_MINERALS
from geology.maps import find_map_references
from geology.normal_forms import normal_forms
from geology.regions import Gazetteer, gazetteer
from geology.text import fold_with_offsets
from geology.vocabulary import Mention, longest
from geology.work import METHODS
from kg_builder.unperformed import unperformed_stretches
from ner_model.tagger import Tagger

_RULES_VERSION = 3
"""Raise it when a change to the rules or vocabularies should make builds read cached text again."""

_WORK_TYPES = {"method", "stage", "commodity", "scale"}
# A text does not say in which role a person or unit stands to the holding.
_WITHOUT_RELATION = {"person", "organisation"}
# A site is a proper name: 盐湖 and 重要矿区 are none.
_COMMON_NOUNS = """
    盐湖 湖泊 温泉 高原 盆地 平原 山区 流域 水系 水文 野外 铁路 公路 沿线 沿岸 城市 城镇 县城 [全城][省区县市] 周边 外围
    深部 [东西南北中]+部 重要 主要 重点 典型 部分 其他 外生 内生 [大中小]+型 中学 小学 水泥厂 水电站 水库
    矿[山区床点] 地区
"""
_FORMS = {
    "site": rf"(?!(?:{'|'.join(_COMMON_NOUNS.split())})+$)\w[^,;。:()《》]{{1,13}}",
    "belt": r".{2,}(?:矿带|成矿[亚区]?带|成矿[省区域])",
    "tectonic_unit": r".{2,}[地块弧带谷隆起陷体台通系槽楔缘陆轴元区]",
    "stratum": r".{2,}[组群系统界段层]",
    "structure": r".{3,}",
    "rock": r".+岩",
    "mineral": r"[^\W\d]{2,}",
    "geologic_age": r".{2,}[代纪世期宙]",
}
_FORM_OF = {type: re.compile(form) for type, form in _FORMS.items()}
_UNLISTED_METHOD = re.compile(r"[^\W\d]{2,8}(?:测量|测深|解译|电法)")
# An ore mineral is a commodity only as the target of the work: 黄铁矿普查, but not 伴生黄铁矿.
_TARGETED = re.compile(r"[矿床区点]|[\w、]{0,12}?(?:矿[床区点]|[预普详勘检调]查|勘探|评价|资源|储量|报告|图)")
_NOT_WORK = re.compile(r"线|队|大队|公司|院|许可证")


class Fact(NamedTuple):
    """`text[start:end]` is the mention as written, and `value` its normal form."""

    type: str
    value: str
    start: int
    end: int


class Extractor:
    def __init__(self, tagger: Tagger | None = None) -> None:
        self._tagger = tagger or Tagger()
        self.version = f"{self._tagger.version}-{_RULES_VERSION}"
        self._read_regions = lru_cache(maxsize=1 << 16)(self._regions_named)
        self._read_places = lru_cache(maxsize=1 << 12)(self._places)

    def facts(self, texts: Sequence[str]) -> list[list[Fact]]:
        folded = [fold_with_offsets(text) for text in texts]
        tagged = self._tagger.tag([text for text, _ in folded])
        return [self._read(text, offsets, found) for (text, offsets), found in zip(folded, tagged, strict=True)]

    # Loaded on first use, which lets `diwen extract` do so while the network is already reading.
    @cached_property
    def _regions(self) -> Gazetteer:
        return gazetteer()

    @cached_property
    def _listed(self) -> tuple[AhoCorasick, list[str]]:
        """A matcher of the names that need no model, and the type of each."""
        types = {name: "region" for name in self._regions.full_spellings if len(name) > 2}
        types |= dict.fromkeys(METHODS.meanings, "method")
        return AhoCorasick(list(types), matchkind=MatchKind.LeftmostLongest), list(types.values())

    def _read(self, text: str, offsets: Sequence[int], tagged: list[Mention]) -> list[Fact]:
        unperformed = {place for stretch in unperformed_stretches(text) for place in stretch}
        found, places, written_places = [], [], []
        for start, end, type in self._mentions(text, tagged):
            written = text[start:end]
            is_place = type == "region" or (type == "site" and written in self._regions.short_spellings)
            # A sheet is named after a town on it, where the work need not lie.
            if is_place and not text.startswith("幅", end):
                places.append((start, end))
                written_places.append((written, type))
            if type == "region" or type in _WITHOUT_RELATION or (type in _WORK_TYPES and start in unperformed):
                continue
            if type in ("method", "stage") and _NOT_WORK.match(text, end):
                continue
            for value in _values(type, written):
                found.append(Fact(type, value, offsets[start], offsets[end - 1] + 1))
        regions = [
            Fact("region", key, offsets[places[at][0]], offsets[places[at][1] - 1] + 1)
            for key, at in self._read_places(tuple(written_places))
        ]
        return sorted(regions + found, key=attrgetter("start"))

    def _mentions(self, text: str, tagged: list[Mention]) -> list[Mention]:
        """The rules', the tagger's and the vocabularies', in that order where they agree on a span."""
        matcher, types = self._listed
        listed = {(start, end): types[index] for index, start, end in matcher.find_matches_as_indexes(text)}
        division_ends = {end for (_, end), type in listed.items() if type == "region"}
        mentions = find_map_references(text)
        for mention in tagged:
            start, end, type = mention
            # A site begins only where a listed division ends: 富蕴县喀拉通克 is two names.
            if type == "site" and (cuts := division_ends.intersection(range(start + 1, end))):
                mention = Mention(min(cuts), end, type)
            elif type == "commodity" and text[start:end] in ORE_MINERALS and not _TARGETED.match(text, end):
                mention = Mention(start, end, "mineral")
            listed.pop(mention[:2], None)
            mentions.append(mention)
        return longest(mentions + [Mention(*span, type) for span, type in listed.items()])

    def _places(self, names: tuple[tuple[str, str], ...]) -> list[tuple[str, int]]:
        """The most specific divisions, each with its name's index. A name is read in the light of those before."""
        found: dict[str, int] = {}
        for index, (written, type) in enumerate(names):
            for key in self._read_regions(written, tuple(found)[-4:]) if found or type == "region" else ():
                # Right after a larger division, 阿合奇地区 names a county as much as a work area.
                if type == "region" or next(reversed(found)) in self._regions.ancestors(key):
                    found.setdefault(key, index)
        return [(key, found[key]) for key in self._regions.most_specific(found)]

    def _regions_named(self, written: str, near: tuple[str, ...]) -> list[str]:
        keys = self._regions.read(written, near)
        provinces = {(key, *self._regions.ancestors(key))[-1] for key in near}
        if near and not (written in self._regions.full_spellings and written[-1] != "区"):
            # Bare names and those in 区 are also names of hills and mines, so they must fit the province.
            return [key for key in keys if provinces.issuperset(self._regions.ancestors(key)[-1:])]
        return keys


@lru_cache(maxsize=1 << 16)
def _values(type: str, written: str) -> list[str]:
    """Nothing, where a mention does not have its type's form."""
    if type in _FORM_OF and not _FORM_OF[type].fullmatch(written):
        return []
    if type == "method" and not (METHODS.pattern.search(written) or _UNLISTED_METHOD.fullmatch(written)):
        return []
    return normal_forms(type, written)
