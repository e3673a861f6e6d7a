"""Small pieces of the graph to draw: what lies behind an answer, and what lies around one node."""

from pydantic import BaseModel, Field

from actions.conversation import Memory
from actions.refining import having, subject_of
from actions.replies import HoldingRow
from actions.results import Link, Results, numbered
from cypher_templates.conditions import Either, Has, Linked
from cypher_templates.query import Facet, Query
from cypher_templates.statements import Way
from geology.ontology import RELATIONS

MOST_HOLDINGS = 6
MOST_VALUES = 6
_HOLDINGS_PER_VALUE = 2
MOST_EDGES = 60
EDGES_PER_STEP = 12
_USUAL_ROLES = ("region", "commodity", "site")


class Node(BaseModel):
    type: str
    name: str = Field(description="For a holding, its 档号.")
    label: str


class Edge(BaseModel):
    start: int = Field(description="A place in `nodes`, as is `end`.")
    end: int
    label: str


class Subgraph(BaseModel):
    nodes: list[Node]
    edges: list[Edge]
    around: bool = Field(description="Whether it is drawn around its first node, rather than from holdings.")
    shown: int = Field(description="Around a node, its edges so far: the next `offset`. Otherwise, holdings drawn.")
    total: int = Field(description="All such edges or holdings.")


class _Drawing:
    def __init__(self) -> None:
        self._places: dict[tuple[str, str], int] = {}
        self._nodes: list[Node] = []
        self._edges: list[Edge] = []

    def node(self, type: str, name: str, label: str | None = None) -> int:
        if (type, name) not in self._places:
            self._places[type, name] = len(self._nodes)
            self._nodes.append(Node(type=type, name=name, label=label or name))
        return self._places[type, name]

    def edge(self, start: int, role: str, end: int) -> None:
        self._edges.append(Edge(start=start, end=end, label=RELATIONS[role].chinese))

    def finish(self, shown: int, total: int, *, around: bool) -> Subgraph:
        return Subgraph(nodes=self._nodes, edges=self._edges, around=around, shown=shown, total=total)


def behind_answer(memory: Memory, results: Results) -> Subgraph | None:
    """Holdings from the page shown, with the facts that the question speaks of and a few that place them."""
    query, offset = subject_of(memory, results), 0 if memory.query.sought else memory.shown[0]
    match query.shape, query.conditions:
        case "profile" | "employers" | "employees", [Has(type="person" | "organisation" as type, names=[name])]:
            return around_node(type, name, 0, results)
    selected = results.settled(query.selection()).but(oldest_first=query.oldest_first)
    total, drawing = results.count(selected), _Drawing()
    if total == 1:
        return around_node("holding", results.holdings(selected, 0, 1)[0].id, 0, results)
    if query.facet and not query.facet.level:
        rows = _of_leading_values(query, query.facet, offset, results)
    else:
        rows = results.holdings(selected, offset if query.shape in ("holdings", "boolean") else 0, MOST_HOLDINGS)
    for row in rows:
        drawing.node("holding", row.id, row.title)
    for link in _telling_links(query, [row.id for row in rows], results)[:MOST_EDGES]:
        drawing.edge(drawing.node("holding", link.holding), link.role, drawing.node(link.type, link.value))
    return drawing.finish(len(rows), total, around=False)


def around_node(type: str, name: str, offset: int, results: Results) -> Subgraph | None:
    """The node's edges after the first `offset`, a few at a time; None if the view has no such node."""
    drawing = _Drawing()
    if type == "holding":
        query = numbered([name])
        if not (rows := results.holdings(query, 0, 1)):
            return None
        centre, links = drawing.node(type, name, rows[0].title), results.links(query)
        for link in links[offset : offset + MOST_EDGES]:
            drawing.edge(centre, link.role, drawing.node(link.type, link.value))
        return drawing.finish(min(offset + MOST_EDGES, len(links)), len(links), around=True)

    ways = _ways(type, results)
    degrees = results.degrees(type, name, ways)
    if not any(degrees):
        return None
    centre, skip, wanted = drawing.node(type, name), offset, EDGES_PER_STEP
    for way, degree in zip(ways, degrees, strict=True):
        if wanted and skip < degree:
            for far_name, label in results.neighbours(type, name, way, skip, wanted):
                far = drawing.node(way.far_type, far_name, label)
                drawing.edge(centre if way.outward else far, way.role, far if way.outward else centre)
                wanted -= 1
        skip = max(0, skip - degree)
    return drawing.finish(min(offset + EDGES_PER_STEP, sum(degrees)), sum(degrees), around=True)


def _ways(type: str, results: Results) -> list[Way]:
    """The few edges that lead up come first, then holdings, then members."""
    recorded = [relation for relation in RELATIONS.values() if relation.key in results.view.names.relations]
    upward = [Way(r.key, True, target) for r in recorded if r.source == type for target in r.targets]
    return upward + [Way(r.key, False, r.source) for r in recorded if type in r.targets]


def _of_leading_values(query: Query, facet: Facet, offset: int, results: Results) -> list[HoldingRow]:
    query = results.settled(query)
    rows: dict[str, HoldingRow] = {}
    for group in results.groups(query, facet)[offset : offset + MOST_VALUES]:
        behind = query.selection().but(conditions=(*query.conditions, having(facet, group.key, results)))
        rows |= {row.id: row for row in results.holdings(behind, 0, _HOLDINGS_PER_VALUE)}
    return list(rows.values())


def _telling_links(query: Query, numbers: list[str], results: Results) -> list[Link]:
    """Those that the answer lists, those that meet its conditions and, for a plain list, a few that place it."""
    conditions = [*query.conditions, *(c for branch in query.branches for c in branch.conditions)]
    conditions += [part for c in conditions if isinstance(c, Either) for option in c.options for part in option]
    parts = [query.facet, query.counted, query.sharing and query.sharing.onward, *conditions]
    linked = [part for part in parts if isinstance(part, Linked)]
    whole = [role for part in linked if not isinstance(part, Has) for role in part.roles]
    whole += () if query.facet else _USUAL_ROLES
    named = [part for part in linked if isinstance(part, Has)]
    wanted = {(role, name) for part in named for role in part.roles for name in results.included(part)}
    roles = dict.fromkeys([*(role for part in linked for role in part.roles), *whole])
    links = results.links(numbered(numbers), roles) if numbers else []
    return [link for link in links if link.role in whole or (link.role, link.value) in wanted]
