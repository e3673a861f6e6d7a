"""The templates. Each selects holdings in the same way, then gives them one shape. Both stores run the same text."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cypher_templates.conditions import Between, Condition, Has, Numbered, Titled
from cypher_templates.query import Branch, Facet, Query, Sharing
from cypher_templates.writer import Statement, Widen, Writer, link
from geology.ontology import HOLDING_RELATIONS, RELATIONS, TYPES

TEMPLATES = ("holdings", "count", "groups", "comparison", "facts", "employers", "employees")
"""Those that answer questions. The others serve cards, graphs, maps and downloads."""


class Way(NamedTuple):
    """One kind of edge at a node."""

    role: str
    outward: bool
    far_type: str


def holdings(query: Query, widen: Widen, skip: int, limit: int) -> Statement:
    """Rows of 档号, title and year; those without a year come last."""
    writer = Writer(widen)
    order = "coalesce(h.year, 9999)" if query.oldest_first else "coalesce(h.year, 0) DESC"
    lines = _select(query.conditions, query.sharing, "h", writer)
    lines.append(f"RETURN h.name AS id, h.title AS title, h.year AS year ORDER BY {order}, h.name")
    return writer.finish("holdings", [*lines, f"SKIP {writer.param(skip)} LIMIT {writer.param(limit)}"])


def count(query: Query, widen: Widen) -> Statement:
    writer = Writer(widen)
    return writer.finish("count", [*_select(query.conditions, query.sharing, "h", writer), "RETURN count(h) AS total"])


def groups(query: Query, facet: Facet, widen: Widen) -> Statement:
    """Rows of value and count, in no order. Values, counts of values and rankings all read these."""
    writer = Writer(widen)
    lines = _select(query.conditions, query.sharing, "h", writer)
    lines.append(_reach("h", facet, "v", _bounds(query, facet, writer), writer))
    counted = "h"
    if query.counted:
        counted = "c"
        lines.append(_reach("h", query.counted, "c", _bounds(query, query.counted, writer), writer))
    key = "v.number - v.number % 10" if facet.level == "decade" else "v.name"
    if not query.branches:
        return writer.finish("groups", [*lines, f"RETURN {key} AS key, count(DISTINCT {counted}.name) AS total"])
    tallies = ", ".join(f"{_tally(branch, writer)} AS b{place}" for place, branch in enumerate(query.branches))
    tests = " AND ".join(f"b{place} {'=' if b.absent else '>'} 0" for place, b in enumerate(query.branches))
    lines.append(f"WITH DISTINCT {key} AS key, h")
    lines.append(f"WITH key, count(h) AS total, {tallies} WHERE {tests}")
    return writer.finish("groups", [*lines, "RETURN key, total"])


def comparison(query: Query, widen: Widen) -> Statement:
    """One row, with a count for each side."""
    writer = Writer(widen)
    lines = _select(query.conditions, query.sharing, "h", writer)
    tallies = ", ".join(f"{_tally(branch, writer)} AS b{place}" for place, branch in enumerate(query.branches))
    return writer.finish("comparison", [*lines, f"RETURN {tallies}"])


def facts(number: str, roles: Iterable[str], widen: Widen) -> Statement:
    """Rows of role, value and source, for one holding."""
    writer = Writer(widen)
    holding = f"h:Holding {{name: {writer.param(number)}}}"
    parts = [
        f"MATCH ({holding})-[r:{RELATIONS[role].chinese}]->(v) "
        f"RETURN '{role}' AS role, v.name AS value, r.source AS source"
        for role in roles
    ]
    return writer.finish("facts", ["\nUNION ALL ".join(parts)])


def employment(known: Has, widen: Widen) -> Statement:
    """The units of these people, or the people of these units."""
    writer = Writer(widen)
    template, given, wanted = ("employers", "p", "u") if known.type == "person" else ("employees", "u", "p")
    match = f"MATCH {link('p:Person', ['employer'], 'u', 'organisation')} WHERE {known.test(given, writer)}"
    return writer.finish(template, [match, f"RETURN DISTINCT {wanted}.name AS key"])


def links(query: Query, way: Way, widen: Widen) -> Statement:
    """Rows of 档号, value and source, for every holding that the query selects."""
    writer = Writer(widen)
    edge = f"-[e:{RELATIONS[way.role].chinese}]->(x:{TYPES[way.far_type].label})"
    match query.conditions:
        case [Numbered() as listed] if not query.sharing:
            # In one pattern, the embedded store is eight times as quick.
            lines = [f"MATCH (h:Holding){edge} WHERE {listed.predicate('h', writer)}"]
        case _:
            lines = [*_select(query.conditions, query.sharing, "h", writer), f"MATCH (h){edge}"]
    return writer.finish("links", [*lines, "RETURN h.name AS id, x.name AS value, e.source AS source"])


def degrees(type: str, name: str, ways: Sequence[Way], widen: Widen) -> Statement:
    """Rows of a way's place in `ways`, and how many edges the node has that way."""
    writer = Writer(widen)
    node = writer.param(name)
    parts = [
        f"{_step(type, node, way)} WITH count(*) AS total RETURN {place} AS way, total"
        for place, way in enumerate(ways)
    ]
    return writer.finish("degrees", ["\nUNION ALL ".join(parts)])


def neighbours(type: str, name: str, way: Way, widen: Widen, skip: int, limit: int) -> Statement:
    """Rows of name and what to show for it."""
    writer = Writer(widen)
    shown = "title" if way.far_type == "holding" else "name"
    lines = [_step(type, writer.param(name), way), f"RETURN far.name AS name, far.{shown} AS shown ORDER BY name"]
    return writer.finish("neighbours", [*lines, f"SKIP {writer.param(skip)} LIMIT {writer.param(limit)}"])


def _step(type: str, param: str, way: Way) -> str:
    edge = ("-[:{}]->" if way.outward else "<-[:{}]-").format(RELATIONS[way.role].chinese)
    return f"MATCH (near:{TYPES[type].label} {{name: {param}}}){edge}(far:{TYPES[way.far_type].label})"


def _select(conditions: Sequence[Condition], sharing: Sharing | None, holding: str, writer: Writer) -> list[str]:
    """Binds each holding once. What must be there is a pattern, which is quicker than a subquery."""
    own = [c for c in conditions if isinstance(c, Numbered | Titled)]
    patterns = [c for c in conditions if isinstance(c, Has | Between) and not c.negated]
    lines = []
    start = f"{holding}:Holding"
    if sharing:
        lines += _select(sharing.conditions, None, "first", writer)
        lines += [_reach("first", sharing.facet, "shared", [], writer), "WITH DISTINCT shared"]
        lines.append(f"MATCH {_path(start, sharing.onward.roles, sharing.facet, 'shared', None, 'r')}")
    elif own or not patterns:
        lines.append(f"MATCH ({start})")
    if own:
        lines[-1] += _where(condition.predicate(holding, writer) for condition in own)
    for condition in patterns:
        lines.append(condition.pattern(holding if lines else start, writer))
    rest = (c.predicate(holding, writer) for c in conditions if c not in own and c not in patterns)
    return [*lines, f"WITH DISTINCT {holding}{_where(rest)}"]


def _path(start: str, roles: Sequence[str], facet: Facet, end: str, type: str | None, recorded: str) -> str:
    """From a holding to a value, by way of the `recorded` division where a higher level is wanted."""
    if facet.level not in ("province", "prefecture"):
        return link(start, roles, end, type)
    above = RELATIONS["parent_region"].chinese
    return f"{link(start, roles, recorded, 'region')}-[:{above}*0..2]->({end}:Region)"


def _reach(holding: str, facet: Facet, node: str, bounds: list[Has | Between], writer: Writer) -> str:
    recorded = f"{node}_recorded" if facet.level in ("province", "prefecture") else node
    # 汇交人 alone may be a person or a unit.
    mixed = all(len(HOLDING_RELATIONS[role].targets) > 1 for role in facet.roles) and facet.type == "person"
    path = _path(holding, facet.roles, facet, node, None if mixed else facet.type, recorded)
    tests = [bound.test(recorded, writer) for bound in bounds]
    if facet.level == "prefecture":
        # A county that its province governs directly stands beside the prefectures.
        path += f"-[:{RELATIONS['parent_region'].chinese}]->(:Region {{number: 1}})"
    elif facet.level in ("province", "county"):
        tests.append(f"{node}.number = {1 if facet.level == 'province' else 3}")
    if facet.without:
        tests.append(f"NOT {writer.named(recorded, facet.type, facet.without)}")
    return f"MATCH {path}{_where(tests)}"


def _bounds(query: Query, facet: Facet, writer: Writer) -> list[Has | Between]:
    """The conditions that also limit the values: 阿勒泰各县 are its own, whatever else a holding covers."""
    alike = [c for c in query.conditions if isinstance(c, Has | Between) and not c.negated and c.roles == facet.roles]
    if len(alike) != 1 or facet.without:
        return []
    (condition,) = alike
    return alike if isinstance(condition, Between) or len(writer.widened(condition.type, condition.names)) > 1 else []


def _tally(branch: Branch, writer: Writer) -> str:
    test = " AND ".join(condition.predicate("h", writer) for condition in branch.conditions)
    return f"count(CASE WHEN {test} THEN 1 END)"


def _where(tests: Iterable[str]) -> str:
    joined = " AND ".join(tests)
    return f" WHERE {joined}" if joined else ""
