"""Answers from what the reports themselves say, by quoting them."""

import re
from typing import NamedTuple

from actions.answers import Page
from actions.relevance import relevant
from actions.replies import Passage, PassagesReply
from actions.results import Results
from cypher_templates.query import Query, Sought
from cypher_templates.sentences import selection
from graph_store.passages import Passages, Within
from graph_store.views import View

_ALL_ROWS = 10**9
_MOST_NAMED = 10
_OR = re.compile("或者|或")
_AND = re.compile("[、,;]|以及|并且|[和与及]")
_AROUND = " \"'“”‘’「」《》,。?!"


class Quoted(NamedTuple):
    reply: PassagesReply
    """It lacks only its suggestions and context."""
    holdings: list[str]
    """All that have a passage, on this page or not."""


def has_text(view: View) -> bool:
    """Whether any report can be searched in this view. It costs no query."""
    return view.passages.count > 0


def find_passages(query: Query, sought: Sought, results: Results, page: Page) -> Quoted | None:
    """The passages that are sought, in the holdings that `query` selects; None if there is no good one."""
    index, words = results.view.passages, sought.words.strip(_AROUND)
    if not words or not has_text(results.view):
        return None
    query = query.selection()
    reply = PassagesReply(text="", total=0, passages=[], offset=page.start)
    within = None
    if query != Query():
        within = {row.id for row in results.holdings(results.settled(query), 0, _ALL_ROWS)}
        reply.cypher, reply.params = results.view.as_run(results.statements[-1].cypher), results.statements[-1].params
    for name in sought.names:
        titled = index.holdings_titled(name)
        within = {*index.tally([[name]], within), *(titled if within is None else titled & within)}

    if sought.literal:
        options = _options(index, words, within)
        tally = index.tally(options, within)
        hits, reply.total = index.containing(options, within, page.start, page.size), sum(tally.values())
        holdings = sorted(tally, key=lambda id: (-tally[id], id))
        wanted = "或".join("和".join(f"“{term}”" for term in terms) for terms in options)
        named = "、".join(holdings[:_MOST_NAMED]) + "等" * (len(holdings) > _MOST_NAMED)
        reply.understood = f"{selection(query)}中，报告原文提到{wanted}的段落"
        reply.headline = f"{selection(query)}中，有{len(tally)}份的报告提到{wanted}（{named}），共{reply.total}段。"
    else:
        good = relevant(index, words, within)
        hits, reply.total = good[page.rows], len(good)
        holdings = list(dict.fromkeys(hit.holding for hit in good))
        reply.understood = f"{selection(query)}中，报告原文与“{words}”有关的段落"
        reply.headline = f"{reply.understood}找到{reply.total}段，最相关的在前。"
    if not reply.total:
        return None
    if len(hits) < reply.total:
        reply.headline += f"这是第{page.start + 1}至{page.start + len(hits)}段。" if hits else "后面没有了。"
    reply.passages = [Passage(**hit._asdict()) for hit in hits]
    quotes = (
        f"{n}. {hit.text}（{hit.holding}《{hit.title}》，{hit.source}）" for n, hit in enumerate(hits, page.start + 1)
    )
    reply.text = "\n".join([reply.headline, *quotes])
    return Quoted(reply, holdings)


def _options(index: Passages, words: str, within: Within) -> list[list[str]]:
    """硅化和绢云母化 asks for both, but 饱和度 is one word if some report has it."""
    whole = [[words]]
    options = [[term.strip(_AROUND) for term in _AND.split(option)] for option in _OR.split(words)]
    if all(len(term) > 1 for terms in options for term in terms):
        return options
    if index.tally(whole, within) or not all(term for terms in options for term in terms):
        return whole
    return options
