"""Puts an answer into Chinese."""

from actions.replies import AnswerReply, BooleanReply, CountReply, GroupsReply, HoldingsReply, ValuesReply
from cypher_templates.conditions import Numbered
from cypher_templates.query import Query
from cypher_templates.sentences import facet_name, selection, understood
from geology.ontology import TYPES


def put_into_words(reply: AnswerReply, query: Query) -> None:
    reply.understood = understood(query)
    reply.headline = "".join([_summary(reply, query), _page(reply), *reply.notes])
    reply.text = "\n".join([reply.headline, *_rows(reply, query)])


def row_count(reply: AnswerReply) -> int:
    if isinstance(reply, HoldingsReply | BooleanReply):
        return len(reply.holdings)
    if isinstance(reply, CountReply):
        return 0
    return len(reply.values if isinstance(reply, ValuesReply) else reply.groups)


def _summary(reply: AnswerReply, query: Query) -> str:
    noun = selection(query)
    if isinstance(reply, HoldingsReply):
        return f"{noun}共{reply.total}份。" if reply.total else f"没有找到{noun}。"
    if isinstance(reply, BooleanReply):
        return _yes_or_no(reply, query)
    if isinstance(reply, GroupsReply):
        return _grouped(reply, query)
    total = reply.count if isinstance(reply, CountReply) else reply.total
    if isinstance(reply, CountReply) and not query.facet:
        return f"{noun}共{total}份。"
    subject = understood(query.but(shape="values") if query.facet else query)
    counter = TYPES[query.listed_type or "holding"].counter
    if isinstance(reply, ValuesReply) and reply.values and total == 1:
        return f"{subject}是{reply.values[0]}。"
    return f"{subject}共{total}{counter}。" if total or isinstance(reply, CountReply) else f"没有查到{subject}。"


def _yes_or_no(reply: BooleanReply, query: Query) -> str:
    one = next((c for c in query.conditions if isinstance(c, Numbered) and not c.negated and len(c.names) == 1), None)
    if one and not query.sharing and (claims := [c for c in query.conditions if c is not one]):
        claim = "、".join(condition.phrase() for condition in claims)
        return (
            f"是的，档号{one.names[0]}的资料{claim}。"
            if reply.boolean
            else f"不是，目录没有记载档号{one.names[0]}的资料{claim}。"
        )
    return f"有，{selection(query)}共{reply.total}份。" if reply.boolean else f"没有，未查到{selection(query)}。"


def _grouped(reply: GroupsReply, query: Query) -> str:
    groups, unit = reply.groups, _unit(query)
    if query.shape == "comparison":
        most = max(group.count for group in groups)
        leaders = [group.key for group in groups if group.count == most]
        verdict = (
            "数量相同" if len(leaders) == len(groups) else f"{'、'.join(leaders)}{'较' if len(groups) == 2 else '最'}多"
        )
        return f"{understood(query)}：{verdict}。"
    if not reply.total:
        return f"{understood(query)}：没有结果。"
    if query.facet and query.ranking and query.ranking.places == 1 and len(groups) == reply.total <= 3:
        which = "最少" if query.ranking.ascending else "最多"
        names = "、".join(group.key for group in groups)
        measure = facet_name(query.counted) if query.counted else "份数"
        amount = f"{'各' * (len(groups) > 1)}有{groups[0].count}{unit}"
        return f"{selection(query)}中，{measure}{which}的{facet_name(query.facet)}是{names}，{amount}。"
    return f"{understood(query)}，共{reply.total}项。"


def _unit(query: Query) -> str:
    return TYPES[query.counted.type if query.counted else "holding"].counter


def _page(reply: AnswerReply) -> str:
    shown = row_count(reply)
    if isinstance(reply, CountReply) or shown == reply.total:
        return ""
    return f"以下是第{reply.offset + 1}至{reply.offset + shown}条。" if shown else "后面没有更多了。"


def _rows(reply: AnswerReply, query: Query) -> list[str]:
    if isinstance(reply, CountReply):
        return []
    if isinstance(reply, ValuesReply):
        return ["、".join(reply.values)] if reply.total > 1 and reply.values else []
    if isinstance(reply, GroupsReply):
        return [f"{group.key}：{group.count}{_unit(query)}" for group in reply.groups]
    rows = [
        f"{place}. 档号{row.id}　{row.title}{f'（{row.year}年）' if row.year else ''}"
        for place, row in enumerate(reply.holdings, reply.offset + 1)
    ]
    details = reply.details if isinstance(reply, HoldingsReply) else []
    return rows + [f"{detail.label}：{'、'.join(detail.values)}" for detail in details]
