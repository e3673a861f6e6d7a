"""Clicks on an answer. Each changes the remembered query itself, so no generated text is ever read again."""

from actions import refusals
from actions.answers import Page, find
from actions.conversation import Conversation, Memory, Request, remembered
from actions.quoting import quote
from actions.replies import ChatReply, Chip, CountReply, GroupsReply, ValuesReply
from actions.results import Results, numbered
from actions.turn import Answered, take_turn
from cypher_templates.conditions import MOST_NAMES, Between, Condition, Has
from cypher_templates.query import EMPLOYMENT, Facet, Query
from cypher_templates.sentences import selection
from geology.ontology import HOLDING_RELATIONS

_EVERY_ROW = Page(0, 10**9)


def chips(query: Query) -> list[Chip]:
    found = []
    if query.sharing:
        found.append(Chip(id="sharing", text=selection(Query(sharing=query.sharing)).removesuffix("的资料")))
    for place, condition in enumerate(query.conditions):
        if query.shape in EMPLOYMENT:
            found.append(Chip(id=None, text=condition.subject()))
        else:
            found.append(Chip(id=f"conditions.{place}", text=condition.phrase()))
    for place, branch in enumerate(query.branches if query.shape != "comparison" else ()):
        phrases = "、".join(condition.phrase() for condition in branch.conditions)
        found.append(Chip(id=f"branches.{place}", text=f"{'没有' if branch.absent else '有'}“{phrases}”的资料"))
    if sought := query.sought:
        found.append(Chip(id="sought", text=f"原文{'提到' if sought.literal else '有关'}“{sought.words}”"))
    if dated := query.by_year:
        amount = f"的{dated.places}份" * (dated.places > 1)
        found.append(Chip(id="by_year", text=f"形成{'最早' if dated.ascending else '最晚'}{amount}"))
    if query.at_least:
        found.append(Chip(id="at_least", text=f"不少于{query.at_least}"))
    if ranking := query.ranking:
        found.append(Chip(id="ranking", text=f"只取{'后' if ranking.ascending else '前'}{ranking.places}名"))
    return found


def remove(memory: Memory, chip: str, results: Results, limit: int) -> Answered:
    query = memory.query
    if chip not in [offered.id for offered in chips(query)]:
        raise refusals.no_earlier_question("去掉这个条件")
    field, _, place = chip.partition(".")
    kept = [part for at, part in enumerate(getattr(query, field)) if at != int(place)] if place else None
    query = query.selection() if field == "sought" else query.but(**{field: kept})
    if query.shape == "profile" or (query.shape == "boolean" and not (query.conditions or query.sharing)):
        query = query.but(shape="holdings")
    return _answer(query, results, limit)


def narrow(memory: Memory, key: str, results: Results, limit: int) -> Answered:
    """The holdings behind one bar or value, named as the answer shows it."""
    query = memory.query
    whole, names = find(query, results, _EVERY_ROW) if _has_keys(query) else (None, [])
    groups = whole.groups if isinstance(whole, GroupsReply) else []
    keys = whole.values if isinstance(whole, ValuesReply) else [group.key for group in groups]
    if key not in keys:
        raise refusals.no_such_row(key, len(keys))
    place = keys.index(key)
    if type := EMPLOYMENT.get(query.shape):
        roles = tuple(role for role, relation in HOLDING_RELATIONS.items() if type in relation.targets)
        return _answer(Query(shape="profile", conditions=(Has(type=type, roles=roles, names=(key,)),)), results, limit)
    if query.facet and query.shape != "comparison":
        added: tuple[Condition, ...] = (having(query.facet, names[place], results),)
    else:
        added = query.branches[place].conditions
    # "The latest" must stay those that the bar counted, and not become the latest of its own.
    base = (results.settled(query) if query.by_year else query).selection()
    reply = _answer(base.but(conditions=tuple(dict.fromkeys([*base.conditions, *added]))), results, limit)
    if (
        groups
        and not query.counted
        and not isinstance(reply, ChatReply | CountReply)
        and reply.total > (own := groups[place].count)
    ):
        reply.add_notes(f"其中{own}份直接记作{key}，其余属于它的下级。")
    return reply


def turn_to(memory: Memory, offset: int, results: Results, limit: int) -> Answered:
    """The page that starts after `offset` rows. Of a count, it lists what was counted."""
    before = Conversation(remembered(memory.model_copy(update={"shown": (0, offset)})), results)
    return take_turn(Request(command="next"), "", before, results, limit)


def subject_of(memory: Memory, results: Results) -> Query:
    """The query to draw or map: for passages, the holdings that are quoted on the page shown."""
    if not memory.query.sought:
        return memory.query
    start, end = memory.shown
    quoted = quote(memory.query, results, Page(start, max(1, min(end - start, MOST_NAMES))))
    if not quoted or not quoted.passages:
        raise refusals.no_passage(memory.query.sought.words)
    return numbered(dict.fromkeys(passage.holding for passage in quoted.passages))


def _has_keys(query: Query) -> bool:
    return query.shape in ("values", "groups", "comparison", *EMPLOYMENT)


def having(facet: Facet, name: str, results: Results) -> Condition:
    """The condition that one of the facet's values stands for."""
    if facet.level == "decade":
        first = int(name.removesuffix("年代"))
        return Between(type="year", roles=facet.roles, low=first, high=first + 9)
    # A 汇交人 may be a person or a unit.
    types = (facet.type, *HOLDING_RELATIONS[facet.roles[0]].targets)
    type = next(type for type in types if name in results.view.names.entities(type))
    return Has(type=type, roles=facet.roles, names=(name,))


def _answer(query: Query, results: Results, limit: int) -> Answered:
    return take_turn(Request(follows=True), "", Conversation(remembered(Memory(query=query)), results), results, limit)
