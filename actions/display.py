"""What the widget shows around an answer: its chips, the facts on its cards, and whether it has a map."""

from actions.refining import chips
from actions.replies import Answer, BooleanReply, Display, HoldingsReply, PassagesReply
from actions.results import Results, numbered
from cypher_templates.conditions import MOST_NAMES
from cypher_templates.query import EMPLOYMENT, Facet, Query
from geology.ontology import TYPES

_CARD_ROLES = ("secrecy", "region", "commodity", "stage", "sheet", "producer")
_SHEETS = Facet(type="sheet", roles=("sheet",))


def display(reply: Answer, query: Query, results: Results) -> Display:
    numbers = [row.id for row in reply.holdings] if isinstance(reply, HoldingsReply | BooleanReply) else []
    cards: dict[str, dict[str, list[str]]] = {number: {} for number in numbers}
    for start in range(0, len(numbers), MOST_NAMES):
        for link in results.links(numbered(numbers[start : start + MOST_NAMES]), _CARD_ROLES):
            cards[link.holding].setdefault(link.role, []).append(link.shown)
    counted = query.facet if query.shape == "count" else query.counted
    return Display(
        chips=chips(query),
        cards=cards,
        unit=TYPES[counted.type if counted else "holding"].counter,
        over_time=bool(query.facet and query.facet.type == "year" and not query.ranking),
        mapped=_has_sheets(reply, query, results),
    )


def _has_sheets(reply: Answer, query: Query, results: Results) -> bool:
    if "sheet" not in results.view.names.relations or query.shape in EMPLOYMENT:
        return False
    if isinstance(reply, PassagesReply):
        if not reply.passages:
            return False
        query = numbered(passage.holding for passage in reply.passages[:MOST_NAMES])
    return bool(results.groups(results.settled(query.selection()), _SHEETS))
