"""The tables that both stores load, derived from the ontology."""

from collections.abc import Sequence
from typing import NamedTuple

from geology.ontology import RELATIONS, TYPES
from graph_store.contents import Contents, Edge, Entity, Holding

INTEGER_PROPERTIES = ("year", "number")


class NodeTable(NamedTuple):
    label: str
    properties: tuple[str, ...]
    """In the order of a row's fields; the first, `name`, is the key."""
    rows: Sequence[Holding] | Sequence[Entity]


class EdgeTable(NamedTuple):
    relationship: str
    start_label: str
    end_label: str
    rows: Sequence[Edge]


def node_tables(contents: Contents) -> list[NodeTable]:
    """One for every type, empty or not; holdings first."""
    entity_types = {key: entity for key, entity in TYPES.items() if key != "holding"}
    if unknown := contents.entities.keys() - entity_types.keys():
        raise ValueError(f"not entity types of the ontology: {unknown}")
    return [NodeTable(TYPES["holding"].label, Holding._fields, contents.holdings)] + [
        NodeTable(entity.label, Entity._fields, contents.entities.get(key, [])) for key, entity in entity_types.items()
    ]


def edge_tables(contents: Contents) -> list[EdgeTable]:
    """One for every relation and type that it leads to, empty or not."""
    tables = {
        (key, target): EdgeTable(
            relation.chinese, TYPES[relation.source].label, TYPES[target].label, contents.edges.get((key, target), [])
        )
        for key, relation in RELATIONS.items()
        for target in relation.targets
    }
    if unknown := contents.edges.keys() - tables.keys():
        raise ValueError(f"not relations of the ontology: {unknown}")
    return list(tables.values())


def edges_between_entities(contents: Contents) -> list[EdgeTable]:
    """Those that a revision must delete one by one; a holding's own go with it."""
    return [table for table in edge_tables(contents) if table.rows and table.start_label != TYPES["holding"].label]
