"""From titles and abstracts to facts: the tagger reads, and vocabularies and rules check and normalise."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, MatchKind

from geology.maps import find_map_references
from geology.normal_forms import normal_forms
from geology.regions import gazetteer
from geology.text import fold_with_offsets
from geology.vocabulary import Mention, longest
from geology.work import METHODS
from kg_builder.unperformed import unperformed_stretches
from ner_model.tagger import Tagger

_RULES_VERSION = 1
"""Raise it when a change to the rules or vocabularies should make builds read cached text again."""

_WORK_TYPES = {"method", "stage", "commodity", "scale"}
# A text does not say in which role a person or unit stands to the holding.
_WITHOUT_RELATION = {"person", "organisation"}
_FORMS = {
    "site": r"[^,;。:()《》]{2,14}",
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
        self._regions = gazetteer()
        listed = {name: "region" for name in self._regions.full_spellings if len(name) > 2}
        listed |= dict.fromkeys(METHODS.meanings, "method")
        self._listed_types = list(listed.values())
        self._listed = AhoCorasick(list(listed), matchkind=MatchKind.LeftmostLongest)
        self._read_regions = lru_cache(maxsize=1 << 16)(self._regions_named)

    def facts(self, texts: Sequence[str]) -> list[list[Fact]]:
        folded = [fold_with_offsets(text) for text in texts]
        tagged = self._tagger.tag([text for text, _ in folded])
        return [
            [
                Fact(type, value, offsets[start], offsets[end - 1] + 1)
                for type, value, start, end in self._read(text, found)
            ]
            for (text, offsets), found in zip(folded, tagged, strict=True)
        ]

    def _read(self, text: str, tagged: list[Mention]) -> list[Fact]:
        listed = [
            Mention(start, end, self._listed_types[index])
            for index, start, end in self._listed.find_matches_as_indexes(text)
        ]
        mentions = longest(
            [*find_map_references(text), *(_after_divisions(mention, listed) for mention in tagged), *listed]
        )
        unperformed = unperformed_stretches(text)
        facts = list(self._places(text, mentions))
        for start, end, type in mentions:
            if type in _WORK_TYPES and any(start in stretch for stretch in unperformed):
                continue
            if type in ("method", "stage") and _NOT_WORK.match(text, end):
                continue
            if type != "region" and type not in _WITHOUT_RELATION:
                facts += [Fact(type, value, start, end) for value in _values(type, text[start:end])]
        return sorted(facts, key=lambda fact: fact.start)

    def _places(self, text: str, mentions: list[Mention]) -> Iterator[Fact]:
        """The most specific divisions. Each is read in the light of those before it."""
        found: dict[str, Mention] = {}
        for mention in mentions:
            written = text[mention.start : mention.end]
            # Right after a larger division, 阿合奇地区 names a county as much as a work area.
            inside = mention.type == "site" and written in self._regions.short_spellings and found
            # A sheet is named after a town on it, where the work need not lie.
            if (inside or mention.type == "region") and text[mention.end :][:1] != "幅":
                for key in self._read_regions(written, tuple(found)[-4:]):
                    if not inside or next(reversed(found)) in self._regions.ancestors(key):
                        found.setdefault(key, mention)
        for key in self._regions.most_specific(found):
            yield Fact("region", key, found[key].start, found[key].end)

    def _regions_named(self, written: str, near: tuple[str, ...]) -> list[str]:
        keys = self._regions.read(written, near)
        provinces = {(key, *self._regions.ancestors(key))[-1] for key in near}
        if near and not (written in self._regions.full_spellings and written[-1] != "区"):
            # Bare names and those in 区 are also names of hills and mines, so they must fit the province.
            return [key for key in keys if provinces.issuperset(self._regions.ancestors(key)[-1:])]
        return keys


def _after_divisions(mention: Mention, listed: list[Mention]) -> Mention:
    """A site begins only where a listed division ends: 富蕴县喀拉通克 is two names."""
    if mention.type == "site":
        for other in listed:
            if other.type == "region" and mention.start < other.end < mention.end:
                return mention._replace(start=other.end)
    return mention


@lru_cache(maxsize=1 << 16)
def _values(type: str, written: str) -> list[str]:
    """Nothing, where a mention does not have its type's form."""
    if type in _FORM_OF and not _FORM_OF[type].fullmatch(written):
        return []
    if type == "method" and not (METHODS.pattern.search(written) or _UNLISTED_METHOD.fullmatch(written)):
        return []
    return normal_forms(type, written)
