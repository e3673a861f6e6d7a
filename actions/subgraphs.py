"""Small pieces of the graph to draw: what lies behind an answer, and what lies around one node."""

from pydantic import BaseModel, Field

from actions.conversation import Memory
from actions.results import Results, numbered
from cypher_templates.conditions import Either, Has, Linked
from cypher_templates.query import Query
from cypher_templates.statements import Way
from geology.ontology import RELATIONS

MOST_HOLDINGS = 8
MOST_EDGES = 60
EDGES_PER_STEP = 12
_USUAL_ROLES = ("region", "commodity", "site", "producer")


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
    query, offset = memory.query, memory.shown[0]
    match query.shape, query.conditions:
        case "profile" | "employers" | "employees", [Has(type="person" | "organisation" as type, names=[name])]:
            return around_node(type, name, 0, results)
    selected = results.settled(query.selection()).but(oldest_first=query.oldest_first)
    total, drawing = results.count(selected), _Drawing()
    if total == 1:
        return around_node("holding", results.holdings(selected, 0, 1)[0].id, 0, results)
    rows = results.holdings(selected, offset if query.shape in ("holdings", "boolean") else 0, MOST_HOLDINGS)
    for row in rows:
        drawing.node("holding", row.id, row.title)
    roles = dict.fromkeys([*_roles_in(query), *_USUAL_ROLES])
    for link in results.links(numbered(row.id for row in rows), roles)[:MOST_EDGES] if rows else ():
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


def _roles_in(query: Query) -> list[str]:
    conditions = [*query.conditions, *(c for branch in query.branches for c in branch.conditions)]
    options = [part for c in conditions if isinstance(c, Either) for option in c.options for part in option]
    parts = [query.facet, query.counted, query.sharing and query.sharing.onward, *conditions, *options]
    return [role for part in parts if isinstance(part, Linked) for role in part.roles]
