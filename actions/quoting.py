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
    sought = query.sought
    if not sought or (sought.names and not results.view.passages.tally([list(sought.names)])):
        return None
    if not (reply := find_passages(query, sought.words, sought.literal, results, page)):
        return None
    whole = len(reply.passages) == reply.total
    quoted = list(dict.fromkeys(passage.holding for passage in reply.passages))
    reply.suggestions = ["下一页"] * (page.start + len(reply.passages) < reply.total)
    reply.suggestions += [f"档号{number}的详细信息" for number in quoted[:2]]
    listing = numbered(quoted) if whole and len(quoted) <= MOST_NAMES else None
    shown = (page.start, page.start + len(reply.passages))
    reply.context = remembered(Memory(query=query, shown=shown, listing=listing))
    return reply
