"""Everything about one holding, person or unit."""

from actions.replies import Detail, Group, HoldingsReply
from actions.results import Results, marked
from cypher_templates.conditions import Has
from cypher_templates.query import Facet, Query
from geology.ontology import HOLDING_RELATIONS, TYPES

_MOST_VALUES = 8


def profile(query: Query, listing: HoldingsReply, results: Results) -> list[Detail]:
    agents = [c for c in query.conditions if isinstance(c, Has) and c.type in ("person", "organisation")]
    if len(agents) == len(query.conditions) == 1:
        return _of_agent(agents[0], query, results)
    if listing.total == 1 and listing.holdings:
        return [
            Detail(
                label=HOLDING_RELATIONS[role].chinese,
                values=[marked(*fact) for fact in facts],
                sources=[s for _, s in facts],
            )
            for role, facts in results.facts(listing.holdings[0].id).items()
        ]
    return _overview(query, results)


def _of_agent(agent: Has, query: Query, results: Results) -> list[Detail]:
    details = []
    if names := results.employment(agent):
        label = "工作单位" if agent.type == "person" else "工作人员"
        details.append(
            Detail(label=label, values=names[:_MOST_VALUES] + [f"等{len(names)}个"] * (len(names) > _MOST_VALUES))
        )
    for role, relation in HOLDING_RELATIONS.items():
        if agent.type in relation.targets and role in results.view.names.relations:
            in_role = Query(conditions=(agent.model_copy(update={"roles": (role,)}),))
            if count := results.count(in_role):
                details.append(Detail(label=f"作为{relation.chinese}", values=[f"{count}份"]))
    return details + _overview(query, results)


def _overview(query: Query, results: Results) -> list[Detail]:
    details = []
    for type in ("year", "region", "commodity"):
        if groups := results.groups(query.selection(), Facet(type=type, roles=(type,))):
            details.append(
                Detail(label=TYPES[type].chinese, values=_span(groups) if type == "year" else _leading(groups))
            )
    return details


def _span(years: list[Group]) -> list[str]:
    return ["至".join(dict.fromkeys([years[0].key, years[-1].key])) + "年"]


def _leading(groups: list[Group]) -> list[str]:
    values = [f"{group.key}（{group.count}份）" for group in groups[:_MOST_VALUES]]
    return values + [f"等{len(groups)}个"] * (len(groups) > _MOST_VALUES)
