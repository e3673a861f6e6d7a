"""Derives a view's graph from its own records alone, so that no other holding can show through it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from geology.commodities import CLASS_OF
from geology.normal_forms import number_of
from geology.ontology import DOER_ROLES, HIERARCHIES
from geology.people import name_key
from geology.regions import gazetteer
from geology.units import merge_spellings, parent_units
from graph_store.contents import Contents, Edge, Entity
from kg_builder.cells import Claim
from kg_builder.records import Record

_EMPLOYEE_ROLES = ("author", "leader")
_HIERARCHY_SOURCES = {"region": "行政区划表", "commodity": "矿种分类表", "organisation": "单位名称"}


def derive_view(records: Sequence[Record]) -> Contents:
    """`records` are in the order of their 档号, which the edges keep."""
    claims = {claim for record in records for claim in record.facts}
    spellings = {
        "person": _merge_people(claim.value for claim in claims if claim.type == "person"),
        "organisation": merge_spellings(claim.value for claim in claims if claim.type == "organisation"),
    }
    merged = {
        claim: claim._replace(value=spellings[claim.type][claim.value]) if claim.type in spellings else claim
        for claim in claims
    }

    edges: dict[tuple[str, str], list[Edge]] = defaultdict(list)
    employment = _Employment()
    for record in records:
        facts: dict[Claim, str] = {}
        for claim, source in record.facts.items():
            facts.setdefault(merged[claim], source)
        for (relation, type, value), source in facts.items():
            if relation != "employer":
                edges[relation, type].append(Edge(record.holding.name, value, source))
        employment.add(record.holding.name, facts)
    edges["employer", "organisation"] = employment.edges()

    names: dict[str, set[str]] = defaultdict(set)
    for (_, type), found in edges.items():
        names[type].update(edge.end for edge in found)
    for type, parent_of in _hierarchies(names["organisation"]).items():
        edges[HIERARCHIES[type], type] = upward = sorted(_climb(names[type], parent_of, _HIERARCHY_SOURCES[type]))
        names[type].update(edge.end for edge in upward)

    return Contents(
        [record.holding for record in records],
        {
            type: [Entity(name, number_of(type, name)) for name in sorted(found)]
            for type, found in sorted(names.items())
            if found
        },
        {key: found for key, found in sorted(edges.items()) if found},
        {
            type: {other: name for other, name in sorted(found.items()) if other != name and name in names[type]}
            for type, found in spellings.items()
        },
    )


class _Employment:
    """Where people work: as a 工作单位 column states, or else at the units that did what they wrote or led."""

    def __init__(self) -> None:
        self._stated: dict[tuple[str, str], str] = {}
        self._inferred: dict[tuple[str, str], str] = {}

    def add(self, holding: str, facts: dict[Claim, str]) -> None:
        people = [claim.value for claim in facts if claim.relation in _EMPLOYEE_ROLES]
        # A 承担单位 may be the company that hired the authors' team, so it counts only without a 形成单位.
        doer = next((role for role in DOER_ROLES if any(claim.relation == role for claim in facts)), None)
        for (relation, _, unit), column in facts.items():
            if relation in ("employer", doer):
                found = self._stated if relation == "employer" else self._inferred
                for person in people:
                    found.setdefault((person, unit), f"案卷{holding}的{column}")

    def edges(self) -> list[Edge]:
        stated_people = {person for person, _ in self._stated}
        inferred = {pair: source for pair, source in self._inferred.items() if pair[0] not in stated_people}
        return sorted(Edge(*pair, source) for pair, source in (self._stated | inferred).items())


def _merge_people(names: Iterable[str]) -> dict[str, str]:
    ordered = sorted(set(names), key=lambda name: (len(name), name))
    fullest = {name_key(name): name for name in ordered}
    return {name: fullest[name_key(name)] for name in ordered}


def _hierarchies(units: Collection[str]) -> dict[str, Callable[[str], str | None]]:
    divisions = gazetteer().divisions
    return {
        "region": lambda key: divisions[key].parent,
        "commodity": CLASS_OF.get,
        "organisation": parent_units(units).get,
    }


def _climb(names: Iterable[str], parent_of: Callable[[str], str | None], source: str) -> Iterator[Edge]:
    seen = set()
    for name in names:
        while name not in seen and (parent := parent_of(name)):
            seen.add(name)
            yield Edge(name, parent, source)
            name = parent
