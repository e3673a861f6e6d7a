"""Gives a query its answer, in the shape that it asks for."""

from collections import Counter
from typing import NamedTuple

from actions import refusals
from actions.profiles import profile
from actions.replies import AnswerReply, BooleanReply, CountReply, Group, GroupsReply, HoldingsReply, ValuesReply
from actions.results import Results
from cypher_templates.conditions import Has
from cypher_templates.query import EMPLOYMENT, Query
from geology.regions import official_name


class Page(NamedTuple):
    start: int
    size: int

    @property
    def rows(self) -> slice:
        return slice(self.start, self.start + self.size)


class Found(NamedTuple):
    reply: AnswerReply
    values: list[str]
    """All the values or group keys, under their names in the graph."""


def find(asked: Query, results: Results, page: Page) -> Found:
    """The reply has its data and its Cypher, and as yet no words."""
    query = results.settled(asked)
    first = len(results.statements)
    found = _shaped(query, results, page)
    if asked.by_year and asked.shape == "values" and asked.facet and asked.facet.type == "year":
        # 最早是哪一年 is best answered with the holdings, which show their year.
        first = len(results.statements)
        listing = _holdings(query.selection(), results, page)
        found = Found(listing.model_copy(update={"values": found.values}), [])
    statement = results.statements[first]
    found.reply.cypher, found.reply.params = results.view.as_run(statement.cypher), statement.params
    found.reply.offset = page.start
    return found


def _shaped(query: Query, results: Results, page: Page) -> Found:
    if query.shape == "comparison":
        keys = ["".join("非" * c.negated + _side(c.subject(), c.type) for c in b.conditions) for b in query.branches]
        sides = [Group(key=key, count=count) for key, count in zip(keys, results.sides(query), strict=True)]
        return Found(GroupsReply(text="", total=len(sides), groups=sides), [])
    if query.shape in EMPLOYMENT:
        known = [c for c in query.conditions if isinstance(c, Has) and c.type in ("person", "organisation")]
        if len(known) != 1 or len(query.conditions) != 1:
            raise refusals.too_involved()
        names = results.employment(known[0])
        return Found(ValuesReply(text="", total=len(names), values=names[page.rows]), names)
    if query.facet and query.shape in ("values", "groups", "count"):
        groups = results.groups(query, query.facet)
        names = [group.key for group in groups]
        shown = _as_shown(names) if query.facet.type == "region" else names
        if query.shape == "count":
            return Found(CountReply(text="", count=len(names)), names)
        if query.shape == "values":
            return Found(ValuesReply(text="", total=len(names), values=shown[page.rows]), names)
        rows = [
            Group(key=key, count=group.count) for key, group in zip(shown[page.rows], groups[page.rows], strict=True)
        ]
        return Found(GroupsReply(text="", total=len(names), groups=rows), names)
    if query.shape == "count":
        return Found(CountReply(text="", count=results.count(query)), [])
    listing = _holdings(query, results, page)
    if query.shape == "boolean":
        return Found(
            BooleanReply(text="", boolean=listing.total > 0, total=listing.total, holdings=listing.holdings), []
        )
    if query.shape == "profile":
        listing.details = profile(query, listing, results)
    return Found(listing, [])


def _holdings(query: Query, results: Results, page: Page) -> HoldingsReply:
    rows = results.holdings(query, page.start, page.size)
    whole = len(rows) < page.size and (rows or not page.start)
    return HoldingsReply(text="", total=page.start + len(rows) if whole else results.count(query), holdings=rows)


def _side(subject: str, type: str) -> str:
    if type == "year" and subject[:-1].isdecimal():
        return subject[:-1]
    return official_name(subject) if type == "region" else subject


def _as_shown(regions: list[str]) -> list[str]:
    """Official names, except where two divisions in one answer share theirs."""
    uses = Counter(map(official_name, regions))
    return [official_name(key) if uses[official_name(key)] == 1 else key for key in regions]
