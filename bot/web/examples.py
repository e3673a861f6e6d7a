"""Example questions made of the archive's own names, one for each form of answer."""

from collections.abc import Iterator

from actions.passages import has_text
from actions.replies import Answer
from bot.assistant import Exchange
from bot.web.question_log import why_unanswered
from cypher_templates.conditions import Has
from cypher_templates.query import Facet, Query
from geology.ontology import HOLDING_RELATIONS
from geology.text import fold

_MOST = 6


def examples(exchange: Exchange) -> list[str]:
    """Each has been asked, and found something."""
    replies = ((question, exchange.answer(fold(question), 1)) for question in _candidates(exchange))
    return [question for question, reply in replies if isinstance(reply, Answer) and not why_unanswered(reply)][:_MOST]


def _candidates(exchange: Exchange) -> Iterator[str]:
    def commonest(role: str, *conditions: Has) -> str | None:
        facet = Facet(type=HOLDING_RELATIONS[role].targets[0], roles=(role,))
        groups = exchange.results.groups(Query(conditions=conditions), facet)
        return next((group.key for group in groups if "（" not in group.key), None)

    if commodity := commonest("commodity"):
        region = commonest("region", Has(type="commodity", roles=("commodity",), names=(commodity,)))
        ore = f"{commodity}矿" if len(commodity) == 1 else commodity
        yield f"{region or ''}有哪些{ore}资料"
        yield f"{ore}资料按年份统计"
    elif region := commonest("region"):
        yield f"{region}有哪些资料"
    yield "完成资料最多的前5个单位"
    if sheet := commonest("sheet"):
        yield f"图幅{sheet}有哪些资料"
    if has_text(exchange.results.view):
        yield "哪些报告提到围岩蚀变"
    if method := commonest("method"):
        yield f"做过{method}的资料有多少份"
    if author := commonest("author"):
        yield f"{author}编写的资料涉及哪些矿种"
    if site := commonest("site"):
        yield f"{site}矿区最早的资料是哪份"
    yield "馆里一共有多少份资料"
