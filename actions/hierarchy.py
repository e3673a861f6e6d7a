"""What a region, a class or a bureau includes."""

from collections import defaultdict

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
        for name, parent in METHOD_CLASS_OF.items():
            self._children["method", parent].append(name)

    def widen(self, type: str, name: str) -> list[str]:
        """The name and everything below it."""
        return [name, *(below for child in self._children.get((type, name), ()) for below in self.widen(type, child))]
