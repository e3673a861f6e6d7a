"""A query in Chinese, so that users can see how their question was read."""

from collections.abc import Iterable

from cypher_templates.conditions import Condition, Has, role_names, role_phrase
from cypher_templates.query import EMPLOYMENT, Branch, Facet, Query, Ranking
from geology.ontology import DOER_ROLES, TYPES

_LEVELS = {"province": "省区", "prefecture": "地州", "county": "县级行政区", "decade": "年代"}


def facet_name(facet: Facet) -> str:
    if facet.level:
        return _LEVELS[facet.level]
    if facet.roles == DOER_ROLES:
        return "完成单位"
    return "汇交单位" if "submitting_unit" in facet.roles else role_names(facet.roles)


def selection(query: Query) -> str:
    """A noun phrase for the holdings that a query is about."""
    phrases = [condition.phrase() for condition in query.conditions]
    if sharing := query.sharing:
        shared = f"“{selection(sharing.first_step())}”{_ranked(sharing.ranking)}的{facet_name(sharing.facet)}"
        phrases.insert(0, role_phrase(sharing.onward.roles, shared))
    noun = _holdings("、".join(phrases))
    if ranking := query.by_year:
        which = f"{ranking.places}份" if ranking.places > 1 else "资料"
        return f"{noun}中形成{'最早' if ranking.ascending else '最晚'}的{which}"
    return noun


def understood(query: Query) -> str:
    noun = selection(query)
    if query.shape in EMPLOYMENT:
        subject = "、".join(c.subject() for c in query.conditions if isinstance(c, Has))
        return f"{subject}的{'工作单位' if query.shape == 'employers' else '工作人员'}"
    if query.shape == "comparison":
        return f"{noun}中，{'与'.join(f'{_phrases(branch.conditions)}的' for branch in query.branches)}各有多少份"
    if not query.facet:
        return noun + {"count": "有多少份", "boolean": "是否存在", "profile": "的详细情况"}.get(query.shape, "")
    facet = facet_name(query.facet)
    if query.facet.without:
        facet += f"（{'、'.join(query.facet.without)}除外）"
    if query.branches:
        noun = f"{noun}中，{'、'.join(map(_branch, query.branches))}"
    if query.shape != "groups":
        return f"{noun}的{facet}{f'有多少{TYPES[query.facet.type].counter}' * (query.shape == 'count')}"
    measure = f"{facet_name(query.counted)}数" if query.counted else "份数"
    sentence = f"{noun}，按{facet}统计{measure}"
    if query.at_least:
        sentence += f"，只取不少于{query.at_least}的"
    if ranking := query.ranking:
        sentence += f"，取{_ranked(ranking)}的"
    return sentence


def _ranked(ranking: Ranking | None) -> str:
    if not ranking:
        return ""
    if ranking.places == 1:
        return "最少" if ranking.ascending else "最多"
    return f"排在{'后' if ranking.ascending else '前'}{ranking.places}名"


def _phrases(conditions: Iterable[Condition]) -> str:
    return "、".join(condition.phrase() for condition in conditions)


def _holdings(phrases: str) -> str:
    return f"{phrases}的资料" if phrases else "全部资料"


def _branch(branch: Branch) -> str:
    return f"{'没有' if branch.absent else '有'}“{_phrases(branch.conditions)}”的资料"
