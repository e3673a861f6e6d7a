"""An archive's recorded facts, read from a view. What staff accepted from earlier suggestions is kept apart."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from geology.ontology import HOLDING_RELATIONS, RELATIONS, TYPES
from graph_store.views import View
from kg_builder.completion.graph import Graph
from kg_builder.review.offers import INFERRED

AREAS = {"province": "省区", "prefecture": "地州"}
"""Relations that say in which larger divisions a holding lies, by level."""

Named = tuple[str, str, str]


def entity(type: str, name: str) -> str:
    return f"{type}:{name}"


def name_of(entity: str) -> str:
    return entity.partition(":")[2]


@dataclass
class Archive:
    facts: list[Named] = field(default_factory=list)
    """Without 密级, which no model may predict or go by."""
    titles: dict[str, str] = field(default_factory=dict)
    inferred: set[tuple[str, str]] = field(default_factory=set)
    """Each holding and relation that has an accepted suggestion."""
    areas: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each region, the divisions above county level that it is or lies in, by their key in `AREAS`."""

    def graph(self) -> Graph:
        return Graph.of(self.facts)

    def holdings_graph(self) -> Graph:
        """The holdings' own facts. `region` leads to counties only, so one placed merely in 新疆 lacks it."""
        return Graph.of(self._holding_facts())

    def _holding_facts(self) -> Iterator[Named]:
        for holding, relation, value in self.facts:
            areas = self.areas[value] if relation == "region" else {}
            yield from ((holding, level, area) for level, area in areas.items())
            if relation in HOLDING_RELATIONS and value not in areas.values():
                yield holding, relation, value


def read_archive(view: View) -> Archive:
    archive = Archive()
    for name, title in view.run("MATCH (h:Holding) RETURN h.name, h.title", {}):
        archive.titles[entity("holding", name)] = title
    for key in sorted(view.names.relations - {"secrecy"}):
        relation = RELATIONS[key]
        for target in relation.targets:
            pattern = f"(a:{TYPES[relation.source].label})-[e:{relation.chinese}]->(b:{TYPES[target].label})"
            for start, end, source in view.run(f"MATCH {pattern} RETURN a.name, b.name, e.source", {}):
                if source == INFERRED:
                    archive.inferred.add((entity(relation.source, start), key))
                else:
                    archive.facts.append((entity(relation.source, start), key, entity(target, end)))
    regions = view.names.entities("region")
    for name in regions:
        areas = archive.areas[entity("region", name)] = {}
        above: str | None = name
        while above:
            if level := dict(enumerate(AREAS, 1)).get(regions[above].number or 0):
                areas[level] = entity("region", above)
            above = regions[above].parent
    return archive
