"""What a region, a class or a bureau includes, and which sheets lie on a place."""

from collections import defaultdict
from functools import cached_property, lru_cache

from cypher_templates.conditions import GROUND, GROUND_AT_100000
from geology.coordinates import point
from geology.footprints import Box, footprint
from geology.ontology import HIERARCHIES
from geology.work import METHOD_CLASS_OF
from graph_store.names import Names


class Hierarchy:
    def __init__(self, names: Names) -> None:
        self._children: dict[tuple[str, str], list[str]] = defaultdict(list)
        for type in HIERARCHIES:
            for name, entry in names.entities(type).items():
                if entry.parent:
                    self._children[type, entry.parent].append(name)
        self._sheets = list(names.entities("sheet"))
        self._sheets_on = lru_cache(maxsize=256)(self._find_sheets)
        for name, parent in METHOD_CLASS_OF.items():
            self._children["method", parent].append(name)

    def widen(self, type: str, name: str) -> list[str]:
        """The name and everything below it."""
        if type in (GROUND, GROUND_AT_100000, "sheet"):
            return [name, *self._sheets_on(name, type)]
        return [name, *(below for child in self._children.get((type, name), ()) for below in self.widen(type, child))]

    def _find_sheets(self, name: str, type: str) -> list[str]:
        """For the type `sheet`, only the same sheet in the other numbering."""
        boxes = self._footprints[type == GROUND_AT_100000].items()
        if spot := point(name):
            return [sheet for sheet, box in boxes if box.contains(spot)]
        if not (asked := footprint(name)):
            return []
        return [sheet for sheet, box in boxes if (box == asked if type == "sheet" else box.overlaps(asked))]

    @cached_property
    def _footprints(self) -> list[dict[str, Box]]:
        return [{sheet: box for sheet in self._sheets if (box := footprint(sheet, scale))} for scale in (None, 100_000)]
