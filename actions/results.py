"""Runs the templates on one view of the archive."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from actions.hierarchy import Hierarchy
from actions.replies import Group, HoldingRow
from cypher_templates import statements
from cypher_templates.conditions import Between, Has, Numbered
from cypher_templates.query import Facet, Query, Ranking
from cypher_templates.statements import Way
from cypher_templates.writer import Statement
from geology.ontology import HOLDING_RELATIONS
from graph_store.contents import INFERRED
from graph_store.views import View

_YEARS = Facet(type="year", roles=("year",))


class Link(NamedTuple):
    """One fact of one holding."""

    holding: str
    role: str
    type: str
    value: str
    source: str

    @property
    def shown(self) -> str:
        return marked(self.value, self.source)


def marked(value: str, source: str) -> str:
    return value + "（推断）" * (source == INFERRED)


def numbered(numbers: Iterable[str]) -> Query:
    return Query(conditions=(Numbered(names=tuple(numbers)),))


class Results:
    """Lives for one turn. `statements` are those that it has run."""

    def __init__(self, view: View, hierarchy: Hierarchy) -> None:
        self.view = view
        self.statements: list[Statement] = []
        self._widen = hierarchy.widen

    def settled(self, query: Query) -> Query:
        """With "earliest", "latest" and a ranked first step turned into the years and names that they mean."""
        if (step := query.sharing) and (step.by_year or step.ranking):
            first = self.settled(step.first_step())
            query = query.but(
                sharing=step.model_copy(update={"conditions": first.conditions, "by_year": None, "ranking": None})
            )
            if step.ranking and (names := tuple(group.key for group in self.groups(first, step.facet))):
                leaders = Has(type=step.onward.type, roles=step.onward.roles, names=names)
                query = query.but(sharing=None, conditions=(leaders, *query.conditions))
        if not query.by_year:
            return query
        years = sorted(
            self.groups(query.selection(), _YEARS), key=lambda g: int(g.key), reverse=not query.by_year.ascending
        )
        wanted, taken = query.by_year.places, []
        for group in years:
            if wanted > 0:
                taken.append(int(group.key))
            wanted -= group.count
        span = Between(type="year", roles=("year",), low=min(taken, default=0), high=max(taken, default=0))
        return query.but(by_year=None, conditions=(*query.conditions, span))

    def holdings(self, query: Query, skip: int, limit: int) -> list[HoldingRow]:
        rows = self._run(statements.holdings(query, self._widen, skip, limit))
        return [HoldingRow(id=number, title=title, year=year) for number, title, year in rows]

    def count(self, query: Query) -> int:
        return int(self._run(statements.count(query, self._widen))[0][0])

    def groups(self, query: Query, facet: Facet) -> list[Group]:
        """Years in order of time; all else with the largest first."""
        rows = self._run(statements.groups(query, facet, self._widen))
        if query.at_least:
            rows = [row for row in rows if row[1] >= query.at_least]
        rows.sort(key=lambda row: (0 if facet.type == "year" else -row[1], row[0]))
        if query.ranking:
            rows = _ranked(rows, query.ranking)
        return [Group(key=f"{key}年代" if facet.level == "decade" else key, count=count) for key, count in rows]

    def sides(self, query: Query) -> list[int]:
        return [int(count or 0) for count in self._run(statements.comparison(query, self._widen))[0]]

    def facts(self, number: str, wanted: Iterable[str] = HOLDING_RELATIONS) -> dict[str, list[tuple[str, str]]]:
        """A holding's values and their sources, by role."""
        roles = [role for role in wanted if role in self.view.names.relations]
        found = defaultdict(list)
        for role, value, source in self._run(statements.facts(number, roles, self._widen)) if roles else ():
            found[role].append((value, source))
        return {role: sorted(found[role]) for role in roles if role in found}

    def employment(self, known: Has) -> list[str]:
        return sorted(name for (name,) in self._run(statements.employment(known, self._widen)))

    def links(self, query: Query, wanted: Iterable[str] = HOLDING_RELATIONS) -> list[Link]:
        """By role in the order of `wanted`, then by 档号 and value. A UNION would be slower than a statement each."""
        roles = [role for role in wanted if role in self.view.names.relations]
        return [
            Link(holding, role, type, value, source)
            for role in roles
            for type in HOLDING_RELATIONS[role].targets
            for holding, value, source in sorted(self._run(statements.links(query, Way(role, True, type), self._widen)))
        ]

    def included(self, condition: Has) -> list[str]:
        """Every name that meets it."""
        return [member for name in condition.names for member in self._widen(condition.type, name)]

    def degrees(self, type: str, name: str, ways: Sequence[Way]) -> list[int]:
        counts = dict(self._run(statements.degrees(type, name, ways, self._widen))) if ways else {}
        return [counts.get(place, 0) for place in range(len(ways))]

    def neighbours(self, type: str, name: str, way: Way, skip: int, limit: int) -> list[tuple[str, str]]:
        return self._run(statements.neighbours(type, name, way, self._widen, skip, limit))

    def _run(self, statement: Statement) -> list[Any]:
        self.statements.append(statement)
        return self.view.run(statement.cypher, statement.params)


def _ranked(rows: Iterable[tuple[str, int]], ranking: Ranking) -> list[tuple[str, int]]:
    sign = 1 if ranking.ascending else -1
    ordered = sorted(rows, key=lambda row: sign * row[1])
    last = ordered[: ranking.places][-1:]
    return [row for row in ordered if sign * row[1] <= sign * last[0][1]]
