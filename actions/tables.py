"""An answer as one table, with every row."""

from collections import defaultdict
from typing import NamedTuple

from actions.answers import Page, find
from actions.quoting import quote
from actions.replies import CountReply, GroupsReply, HoldingRow, ValuesReply
from actions.results import Results
from cypher_templates.query import Query
from cypher_templates.sentences import facet_name, understood
from geology.errors import InputError
from geology.ontology import HOLDING_RELATIONS

MOST_TABLE_ROWS = 200_000
_ROLES = ("secrecy", "region", "commodity", "stage", "category", "producer", "author", "scale", "sheet")

Cell = str | int | None


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[Cell]]


def whole_table(query: Query, results: Results) -> Table:
    """A count gives the rows that it counted."""
    if query.sought:
        return _of_passages(query, results)
    if query.shape == "count":
        query = query.but(shape="values" if query.facet else "holdings")
    first = find(query, results, Page(0, 1)).reply
    assert not isinstance(first, CountReply)
    if first.total > MOST_TABLE_ROWS:
        raise InputError(f"结果有{first.total}行，一次最多下载{MOST_TABLE_ROWS}行。请增加条件，分批下载。")
    reply = find(query, results, Page(0, MOST_TABLE_ROWS)).reply
    assert not isinstance(reply, CountReply)
    subject = {"employers": "工作单位", "employees": "工作人员"}.get(query.shape, "比较项")
    subject = facet_name(query.facet) if query.facet else subject
    if isinstance(reply, ValuesReply):
        return Table(understood(query), [subject], [[value] for value in reply.values])
    if isinstance(reply, GroupsReply):
        measure = f"{facet_name(query.counted)}数" if query.counted else "份数"
        return Table(understood(query), [subject, measure], [[group.key, group.count] for group in reply.groups])
    return _of_holdings(query, reply.holdings, results)


def _of_passages(query: Query, results: Results) -> Table:
    reply = quote(query, results, Page(0, MOST_TABLE_ROWS))
    if not reply or reply.total > MOST_TABLE_ROWS:
        raise InputError(f"一次可以下载1至{MOST_TABLE_ROWS}段，这个结果有{reply.total if reply else 0}段。")
    rows: list[list[Cell]] = [[quoted.holding, quoted.title, quoted.source, quoted.text] for quoted in reply.passages]
    return Table(reply.understood, ["档号", "题名", "出处", "原文"], rows)


def _of_holdings(query: Query, holdings: list[HoldingRow], results: Results) -> Table:
    selected = results.settled(query.selection())
    wanted = HOLDING_RELATIONS.keys() - {"year"} if query.shape == "profile" else _ROLES
    roles = [role for role in dict.fromkeys([*_ROLES, *HOLDING_RELATIONS]) if role in wanted]
    roles = [role for role in roles if role in results.view.names.relations]
    rows: list[list[Cell]] = [[holding.id, holding.title, holding.year] for holding in holdings]
    for role in roles:
        values = defaultdict(list)
        for link in results.links(selected, [role]):
            values[link.holding].append(link.shown)
        for holding, row in zip(holdings, rows, strict=True):
            row.append("、".join(values.get(holding.id, ())))
    header = ["档号", "题名", "形成年份", *(HOLDING_RELATIONS[role].chinese for role in roles)]
    return Table(understood(query.selection()), header, rows)
