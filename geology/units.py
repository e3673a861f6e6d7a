"""When two spellings are one organisation, which belongs to which, and what a typed name can mean."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import product

from geology.text import fold
from geology.unit_names import PLAIN, Part, Unit, is_unit, parse_unit, written_parent

__all__ = ["UnitIndex", "is_unit", "merge_spellings", "parent_units"]

_GEOLOGICAL_BUREAU = Part(None, PLAIN, "局")
_DEEPEST = 5


def merge_spellings(spellings: Iterable[str]) -> dict[str, str]:
    """Each folded spelling with its unit's fullest. One that lacks a part merges only if exactly one unit fits."""
    written: dict[Unit, list[str]] = defaultdict(list)
    for spelling in sorted(set(spellings)):
        written[parse_unit(spelling)].append(spelling)
    fuller = _fuller_units(written)
    merged = {}
    for unit, variants in written.items():
        fits = [fit for fit in fuller.get(unit, ()) if fit not in fuller]
        target = fits[0] if len(fits) == 1 and _implies(unit, fits[0]) else unit
        merged.update(dict.fromkeys(variants, _fullest(written[target])))
    return merged


def parent_units(names: Iterable[str]) -> dict[str, str]:
    """Each unit with the one above it, for the given merged names and for the parents that they bring in."""
    own = set(names) - {""}
    spellings = set()
    for name in own:
        while name and name not in spellings:
            spellings.add(name)
            name = written_parent(name)
    fullest = merge_spellings(spellings)
    own_names = {fullest[name]: name for name in sorted(own, key=lambda name: (len(name), name))}

    parents: dict[str, str] = {}
    for name in sorted(own):
        while name not in parents and (prefix := written_parent(name) or written_parent(fullest[name])):
            parent = own_names.get(fullest[prefix], fullest[prefix])
            if _lies_under(parent, name, parents):
                break
            parents[name], name = parent, parent
    return parents


class UnitIndex:
    """Finds an archive's units by the names that people type."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names: dict[Unit, list[str]] = defaultdict(list)
        for name in set(names):
            self._names[parse_unit(name)].append(name)
        self._fuller = _fuller_units(self._names)

    def find(self, written: str) -> list[str]:
        """The names that fit best: several if they fit equally well, and none rather than a sibling."""
        written = fold(written)
        typed = parse_unit(written)
        if written in self._names.get(typed, ()):
            return [written]
        if not typed.parts:
            return []
        fits = self._in_full(typed) or self._recorded_briefly(typed) or self._loosely(typed)
        return sorted(name for unit in fits for name in self._names[unit])

    def _in_full(self, typed: Unit) -> list[Unit]:
        fits = [unit for unit in (typed, *self._fuller.get(typed, ())) if unit in self._names]
        return [unit for unit in fits if _implies(typed, unit)] or fits

    def _recorded_briefly(self, typed: Unit) -> list[Unit]:
        """The archive says only 706队, and the question gives its bureau too."""
        return [
            unit
            for unit in _shortenings(typed)
            if unit in self._names and unit not in self._fuller and _implies(unit, typed)
        ]

    def _loosely(self, typed: Unit) -> list[Unit]:
        """区调大队 without its number, or 评审中心 for 矿产资源储量评审中心."""
        *above, last = typed.parts
        if last.number is not None or len(last.kind) < 2:
            return []
        return [
            unit
            for unit in self._names
            if unit.parts
            and unit.parts[-1].form == last.form
            and last.kind in unit.parts[-1].kind
            and typed.province in ("", unit.province)
            and (not above or Unit("", tuple(above)) in _shortenings(Unit("", unit.parts[:-1])))
        ]


def _shortenings(unit: Unit) -> set[Unit]:
    """The unit, and all that is left of it without its province, higher parts, or the kinds of numbered parts."""
    found = {unit}
    for start in range(max(0, len(unit.parts) - _DEEPEST), len(unit.parts)):
        kept = unit.parts[start:]
        # A province's 地质调查院 may be its geological bureau's, but is not its coal bureau's.
        keeps_province = kept[0].number is not None or unit.parts[:start] in ((), (_GEOLOGICAL_BUREAU,))
        for parts in product(*({part, part if part.number is None else part._replace(kind="")} for part in kept)):
            found.add(Unit("", parts))
            if keeps_province:
                found.add(Unit(unit.province, parts))
    return found


def _fuller_units(units: Collection[Unit]) -> dict[Unit, list[Unit]]:
    """For each shortening, the units that it is short for."""
    fuller = defaultdict(list)
    for unit in units:
        for short in _shortenings(unit) - {unit}:
            fuller[short].append(unit)
    return dict(fuller)


def _implies(short: Unit, full: Unit) -> bool:
    """一队 is taken for 第一地质大队, not 第一区调大队."""
    return all(
        brief.kind == whole.kind or whole.kind == PLAIN or whole.is_serial
        for brief, whole in zip(reversed(short.parts), reversed(full.parts), strict=False)
    )


def _fullest(spellings: Iterable[str]) -> str:
    return max(spellings, key=lambda spelling: (bool(written_parent(spelling)), len(spelling), spelling))


def _lies_under(name: str, ancestor: str, parents: dict[str, str]) -> bool:
    while name != ancestor and name in parents:
        name = parents[name]
    return name == ancestor
