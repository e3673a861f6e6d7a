"""What the words of a question can name, in one view of the archive."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from actions.hierarchy import Hierarchy
from geology.commodities import COMMODITIES
from geology.everyday_names import CATALOGUED_AS, METHOD_SLANG, REGION_GROUPS
from geology.normal_forms import normal_forms
from geology.ontology import TYPES
from geology.people import name_key
from geology.regions import gazetteer
from geology.sounds import blurred
from geology.units import UnitIndex
from geology.work import METHODS, SECRECY, SECRECY_ORDER, STAGES
from graph_store.names import Names

# Typed after a name, these say what it is and add nothing to it.
_ENDINGS = {
    "commodity": ("矿", "矿产", "矿床", "矿区", "矿山", "矿点", "矿种", "矿类", "类", "矿产资源", "资源", "田"),
    "site": ("矿区", "矿", "矿床", "矿点", "工区", "工作区", "勘查区", "地区", "盐湖", "油田", "矿田"),
    "category": ("类",),
    "method": ("法", "测量", "工程", "方法"),
}
_TELLING = frozenset("东南西北中上下左右前后大小新老一二三四五六七八九十〇0123456789")


class Meaning(NamedTuple):
    """Any of `names`; or, where `together`, all of them."""

    type: str
    names: tuple[str, ...]
    together: bool = False


class Linker:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.hierarchy = Hierarchy(names)
        self.provinces = [name for name, entry in names.entities("region").items() if entry.number == 1]
        own: dict[str, list[Meaning]] = defaultdict(list)
        for spelling, meaning in self._own_spellings():
            for ending in ("", *_ENDINGS.get(meaning.type, ())):
                if meaning not in own[spelling + ending]:
                    own[spelling + ending].append(meaning)
        self._own = dict(own)
        self.longest = max(map(len, [*own, *_general_spellings()]))

    def meanings(self, written: str) -> list[Meaning]:
        general, own = _general_spellings().get(written, []), self._own.get(written)
        return general + [meaning for meaning in own if meaning not in general] if own else general

    def link(self, type: str, written: str) -> list[Meaning]:
        """What a mention of this type can mean, though it is not spelt as listed."""
        if type == "organisation":
            return [Meaning(type, (name,)) for name in self._units.find(written)]
        if type == "region":
            return [Meaning(type, (key,)) for key in gazetteer().resolve(written, self.provinces)]
        if type == "person":
            return [meaning for meaning in self.meanings(name_key(written)) if meaning.type == type]
        forms = tuple(normal_forms(type, written))
        if type == "commodity" and forms:
            return [Meaning(type, forms, together=len(forms) > 1)]
        return [Meaning(type, forms)] if type in ("site", "belt") and forms[0] in self.names.entities(type) else []

    def is_held(self, meaning: Meaning) -> bool:
        """Whether any holding is linked to it, or to something that it includes."""
        held = self.names.entities(meaning.type)
        return any(member in held for name in meaning.names for member in self.hierarchy.widen(meaning.type, name))

    def homophone(self, written: str) -> str | None:
        """The one listed spelling that sounds the same, and is at least half written the same."""
        alike = [
            spelling
            for spelling in self._by_sound.get(tuple(map(blurred, written)), ())
            if 2 * sum(a != b for a, b in zip(written, spelling, strict=True)) <= len(written)
        ]
        return alike[0] if len({tuple(self.meanings(spelling)) for spelling in alike}) == 1 else None

    def slip(self, type: str, written: str) -> str | None:
        """The one long name that is a single slip away. 东天山 for 西天山, or 第一 for 第二, is no slip."""
        if len(written) > 2 and type != "person":
            swaps = (written[:at] + written[at + 1] + written[at] + written[at + 2 :] for at in range(len(written) - 1))
            if len(swapped := [swap for swap in swaps if swap in self._own]) == 1 and not _TELLING & set(written):
                return swapped[0]
        if type == "region":
            keys = gazetteer().correct(written, self.provinces) or gazetteer().correct(written)
            return keys[0] if len(keys) == 1 else None
        close = [
            name
            for name, _, _ in process.extract(
                written, self._spelt(type), scorer=Levenshtein.distance, score_cutoff=1, limit=2
            )
        ]
        if len(close) != 1 or len(written) < 6 or _TELLING & (set(written) ^ set(close[0])):
            return None
        return close[0]

    def near_names(self, type: str, written: str) -> list[str]:
        found = process.extract(written, list(self.names.entities(type)), scorer=fuzz.ratio, score_cutoff=50, limit=3)
        return [name for name, _, _ in found]

    def _spelt(self, type: str) -> list[str]:
        return [*self.names.entities(type), *self.names.spellings(type)]

    @cached_property
    def _units(self) -> UnitIndex:
        return UnitIndex(self.names.entities("organisation"))

    @cached_property
    def _by_sound(self) -> dict[tuple[str, ...], list[str]]:
        index = defaultdict(list)
        general = (word for word, meanings in _general_spellings().items() if meanings[0].type != "region")
        for spelling in {*self._own, *general}:
            index[tuple(map(blurred, spelling))].append(spelling)
        return index

    def _own_spellings(self) -> Iterator[tuple[str, Meaning]]:
        for type in TYPES.keys() - {"holding", "year", "scale", "sheet", "region"}:
            for spelling, name in [
                *((name, name) for name in self.names.entities(type)),
                *self.names.spellings(type).items(),
            ]:
                for written in _short_forms(type, spelling):
                    if len(written) > 1:
                        yield written, Meaning(type, (name,))
        for type, table in CATALOGUED_AS.items():
            for spelling, parts in table.items():
                if found := tuple(name for name in self.names.entities(type) if any(part in name for part in parts)):
                    yield spelling, Meaning(type, found if spelling not in found else (spelling,))
        # A bare name is taken for a division without the tagger's word only if the archive has holdings there.
        regions, held = gazetteer(), self.names.entities("region")
        for spellings in (regions.full_spellings, regions.short_spellings):
            for spelling, keys in spellings.items():
                yield from ((spelling, Meaning("region", (key,))) for key in keys if key in held)


def _short_forms(type: str, name: str) -> Iterable[str]:
    if type == "person":
        return {name, name_key(name), name.partition("·")[0]}
    if type == "belt":
        stem = name.removesuffix("成矿带")
        return {name, stem, stem + "带", stem + "矿带", stem + "成矿区带"}
    if type == "tectonic_unit":
        return {name, name.removesuffix("带"), name + "带"}
    return (name,)


@cache
def _general_spellings() -> dict[str, list[Meaning]]:
    """The names that mean something whether or not the archive has holdings of them."""
    spellings = defaultdict(list)
    for type, vocabulary in {"commodity": COMMODITIES, "method": METHODS, "stage": STAGES, "secrecy": SECRECY}.items():
        for spelling, forms in vocabulary.meanings.items():
            for ending in ("", *_ENDINGS.get(type, ())):
                if not ending or spelling + ending not in vocabulary.meanings:
                    spellings[spelling + ending].append(
                        Meaning(type, forms, together=type == "commodity" and len(forms) > 1)
                    )
    for spelling, forms in METHOD_SLANG.items():
        spellings[spelling].append(Meaning("method", forms))
    for spelling in ("对外开放", "对外公开"):
        spellings[spelling].append(Meaning("secrecy", SECRECY_ORDER[:1]))
    for spelling in ("涉密", "保密", "带密级"):
        spellings[spelling].append(Meaning("secrecy", SECRECY_ORDER[2:]))
    for spelling, keys in gazetteer().full_spellings.items():
        spellings[spelling] += [Meaning("region", (key,)) for key in keys]
    for spelling, keys in REGION_GROUPS.items():
        spellings[spelling].append(Meaning("region", keys))
    return dict(spellings)
