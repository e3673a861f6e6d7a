"""Says where an answer rests on facts that staff accepted, and that no catalogue or report records."""

from collections.abc import Iterator

from actions.replies import AnswerReply
from actions.results import Link, Results
from cypher_templates.conditions import MOST_NAMES, Either, Has, Linked, Numbered, Recorded
from cypher_templates.query import Facet, Query
from geology.ontology import HOLDING_RELATIONS
from graph_store.contents import INFERRED

_MOST_NAMED = 5


def relied_on(query: Query) -> Iterator[Linked]:
    """Every relation that the query relies on."""
    conditions = [*query.conditions, *(c for branch in query.branches for c in branch.conditions)]
    facets = [query.facet, query.counted]
    if query.sharing:
        conditions += query.sharing.conditions
        facets.append(query.sharing.facet)
    if query.by_year:
        conditions.append(Recorded(type="year", roles=("year",)))
    for condition in conditions:
        parts = (
            [part for option in condition.options for part in option] if isinstance(condition, Either) else [condition]
        )
        yield from (part for part in parts if isinstance(part, Linked))
    yield from filter(None, facets)


def mark_inferences(reply: AnswerReply, query: Query, results: Results) -> None:
    if not (inferred := results.view.names.inferred):
        return
    parts = [part for part in relied_on(query) if part.roles[0] in inferred]
    if query.shape == "profile":
        parts += (Facet(type=role, roles=(role,)) for role in inferred)
    counted: set[Link] = set()
    left_out: set[Link] = set()
    for part in parts:
        if part in query.conditions and getattr(part, "negated", False):
            rest = query.selection().but(conditions=tuple(c for c in query.conditions if c != part), by_year=None)
            left_out.update(_deciding(part, rest, results))
        else:
            counted.update(_deciding(part, query.selection(), results))
        if query.sharing and part in (query.sharing.facet, *query.sharing.conditions):
            counted.update(_deciding(part, query.sharing.first_step().selection(), results))
    for link in sorted(counted):
        reply.inferred.setdefault(link.holding, []).append(f"{HOLDING_RELATIONS[link.role].chinese}：{link.value}")
    if counted:
        reply.notes.append(f"注意：{_named(counted)}是经审核的推断，不是目录的记载。")
    if left_out:
        reply.notes.append(f"另有{_named(left_out)}是经审核的推断，因此未计入。")


def _deciding(part: Linked, selection: Query, results: Results) -> Iterator[Link]:
    """The inferred facts that meet this part, unless their holding records one that meets it anyway."""
    numbers = results.view.names.inferred[part.roles[0]]
    wanted = set(results.included(part)) if isinstance(part, Has) else None
    selection = results.settled(selection)
    for start in range(0, len(numbers), MOST_NAMES):
        among = selection.model_copy(
            update={"conditions": (*selection.conditions, Numbered(names=tuple(numbers[start : start + MOST_NAMES])))}
        )
        links = [link for link in results.links(among, part.roles) if wanted is None or link.value in wanted]
        anyway = {link.holding for link in links if link.source != INFERRED and not isinstance(part, Facet)}
        yield from (link for link in links if link.source == INFERRED and link.holding not in anyway)


def _named(links: set[Link]) -> str:
    numbers = sorted({link.holding for link in links})
    roles = "、".join(
        relation.chinese for role, relation in HOLDING_RELATIONS.items() if role in {x.role for x in links}
    )
    return f"{len(numbers)}份（档号{'、'.join(numbers[:_MOST_NAMED])}{'等' * (len(numbers) > _MOST_NAMED)}）的{roles}"
