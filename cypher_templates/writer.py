"""The parts that every template shares: parameters, fresh variables, and patterns from the ontology."""

from collections.abc import Callable, Iterable
from itertools import count
from typing import Any, NamedTuple

from geology.ontology import RELATIONS, TYPES

Widen = Callable[[str, str], Iterable[str]]
"""From a type and a name, that name and all that it includes."""


class Statement(NamedTuple):
    template: str
    cypher: str
    params: dict[str, Any]


class Writer:
    """Writes one statement. Values reach it only as parameters; labels and relations come only from the ontology."""

    def __init__(self, widen: Widen) -> None:
        self._widen = widen
        self._params: dict[str, Any] = {}
        self._variables = count(1)

    def param(self, value: Any) -> str:
        name = f"p{len(self._params) + 1}"
        self._params[name] = value
        return f"${name}"

    def variable(self, letter: str) -> str:
        return f"{letter}{next(self._variables)}"

    def named(self, node: str, type: str, names: Iterable[str]) -> str:
        """True where the node is one of `names`, or included in one."""
        widened = self.widened(type, names)
        return (
            f"{node}.name = {self.param(widened[0])}" if len(widened) == 1 else f"{node}.name IN {self.param(widened)}"
        )

    def widened(self, type: str, names: Iterable[str]) -> list[str]:
        return sorted({member for name in names for member in self._widen(type, name)})

    def finish(self, template: str, lines: Iterable[str]) -> Statement:
        return Statement(template, "\n".join(lines), self._params)


def link(start: str, roles: Iterable[str], end: str, type: str | None) -> str:
    """`(h)-[:矿种]->(v:Commodity)`; without a type, whatever the roles lead to."""
    label = f":{TYPES[type].label}" if type else ""
    return f"({start})-[:{'|'.join(RELATIONS[role].chinese for role in roles)}]->({end}{label})"
