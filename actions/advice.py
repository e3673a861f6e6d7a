"""What to say beside an answer: why it is empty, what it may have missed, and what can be asked next."""

from actions.inferences import mark_inferences
from actions.replies import AnswerReply, BooleanReply, CountReply, HoldingsReply
from actions.results import Results
from actions.wording import row_count
from cypher_templates.conditions import Condition, Has, Numbered, Titled, role_names
from cypher_templates.query import EMPLOYMENT, Facet, Query
from cypher_templates.sentences import facet_name
from geology.ontology import HOLDING_RELATIONS, TYPES

_MOST_PROBES = 6
_FOLLOW_UPS = {
    "year": "按年份统计",
    "producer": "是哪些单位完成的",
    "commodity": "涉及哪些矿种",
    "region": "分布在哪些地方",
    "site": "涉及哪些矿区",
}


def advise(reply: AnswerReply, query: Query, values: list[str], results: Results) -> None:
    total = reply.count if isinstance(reply, CountReply) else reply.total
    if query.shape in EMPLOYMENT:
        reply.suggestions = [f"{name}的基本情况" for name in values[:2]]
    elif total or results.count(results.settled(query.selection().but(by_year=None))):
        _suggest(reply, query, total, results)
    else:
        _explain_emptiness(reply, query, results)
    _mention_titles(reply, query, results)
    if query.facet and query.branches and all(branch.absent for branch in query.branches):
        reply.notes.append(f"一份资料也没有的{facet_name(query.facet)}未计入。")
    mark_inferences(reply, query, results)


def _suggest(reply: AnswerReply, query: Query, total: int, results: Results) -> None:
    """Only questions that are sure to have an answer, since one of these holdings has the fact."""
    if not isinstance(reply, CountReply) and reply.offset + row_count(reply) < total:
        reply.suggestions.append("下一页")
    listed = reply.holdings if isinstance(reply, HoldingsReply | BooleanReply) else []
    sample = listed[:1] or results.holdings(results.settled(query.selection()), 0, 1)
    if not sample:
        return
    if not listed:
        reply.suggestions.append("列出这些资料")
    elif query.shape != "profile" or total > 1:
        reply.suggestions.append("第一份的详细信息" if total > 1 else "这份资料的详细信息")
    single = any(isinstance(c, Numbered) and not c.negated for c in query.conditions) or (listed and total == 1)
    settled = {c.type for c in query.conditions} | {facet.type for facet in [query.facet] if facet}
    roles = [role for role in _FOLLOW_UPS if HOLDING_RELATIONS[role].targets[0] not in settled]
    if single:
        roles = ["site"]
    for role in results.facts(sample[0].id, roles):
        if not single:
            reply.suggestions.append(f"这些资料{_FOLLOW_UPS[role]}")
        else:
            reply.suggestions.append(f"档号{sample[0].id}所在的矿区一共有哪些资料")
    del reply.suggestions[4:]


def _explain_emptiness(reply: AnswerReply, query: Query, results: Results) -> None:
    selection = results.settled(query.selection().but(by_year=None))
    numbered = any(isinstance(c, Numbered) and not c.negated for c in query.conditions)
    for condition in query.conditions[:_MOST_PROBES]:
        rest = selection.but(conditions=tuple(c for c in selection.conditions if c != condition))
        if numbered and isinstance(condition, Has):
            facet = Facet(type=condition.type, roles=condition.roles)
            if recorded := [group.key for group in results.groups(rest, facet)]:
                reply.notes.append(f"它的{facet_name(facet)}是{'、'.join(recorded[:10])}。")
        elif not numbered and (count := results.count(rest)):
            reply.notes.append(f"去掉“{condition.phrase()}”这个条件则有{count}份。")
            if len(query.conditions) > 1:
                reply.suggestions.append(f"不限{_what(condition)}")
            _try_other_roles(reply, condition, rest, results)
    if numbered:
        number = next(c for c in query.conditions if isinstance(c, Numbered)).names[0]
        reply.suggestions += [f"档号{number}的详细信息"] * bool(results.view.names.holdings_numbered(number))
    elif not reply.notes and len(query.conditions) > 1:
        reply.notes.append("只去掉其中任何一个条件，仍然没有结果。")
    reply.suggestions = list(dict.fromkeys(reply.suggestions)) or ["你能查什么"]


def _what(condition: Condition) -> str:
    if isinstance(condition, Has) and condition.type in ("person", "organisation"):
        return role_names(condition.roles[:1])
    return "题名" if condition.type == "title" else TYPES[condition.type].chinese


def _try_other_roles(reply: AnswerReply, condition: Condition, rest: Query, results: Results) -> None:
    """A unit that did nothing may have approved a great deal."""
    if isinstance(condition, Has) and not condition.negated and condition.type in ("person", "organisation"):
        for role, relation in HOLDING_RELATIONS.items():
            if condition.type in relation.targets and role in results.view.names.relations - set(condition.roles):
                other = condition.model_copy(update={"roles": (role,)})
                if count := results.count(rest.but(conditions=(*rest.conditions, other))):
                    reply.notes.append(f"改为“{other.phrase()}”则有{count}份。")


def _mention_titles(reply: AnswerReply, query: Query, results: Results) -> None:
    """Sites are read by a model, which can miss one; so say when more titles carry the name."""
    for site in query.conditions:
        if isinstance(site, Has) and site.type == "site" and not site.negated and len(site.names) == 1:
            others = [c for c in query.conditions if c is not site]
            missed = (*others, Titled(words=site.names[0]), site.model_copy(update={"negated": True}))
            if count := results.count(results.settled(query.selection().but(by_year=None, conditions=missed))):
                reply.notes.append(f"另有{count}份的题名含“{site.names[0]}”，但矿区没有记作它，未计入。")
                reply.suggestions.insert(0, f"题名含“{site.names[0]}”的资料有哪些")
