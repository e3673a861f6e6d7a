"""A turn that is answered from the reports' text."""

from actions.answers import Page
from actions.conversation import Memory, remembered
from actions.passages import find_passages
from actions.replies import PassagesReply
from actions.results import Results, numbered
from cypher_templates.conditions import MOST_NAMES
from cypher_templates.query import Query


def quote(query: Query, results: Results, page: Page) -> PassagesReply | None:
    """None, if there is no good passage."""
    if not (query.sought and (found := find_passages(query, query.sought, results, page))):
        return None
    reply, quoted = found
    reply.suggestions = ["下一页"] * (page.start + len(reply.passages) < reply.total)
    reply.suggestions += [f"档号{number}的详细信息" for number in quoted[:2]]
    listing = numbered(quoted) if len(quoted) <= MOST_NAMES else None
    shown = (page.start, page.start + len(reply.passages))
    reply.context = remembered(Memory(query=query, shown=shown, listing=listing))
    return reply
