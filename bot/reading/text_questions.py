"""Questions for the reports' own text: which reports mention something, and what they say of it."""

import re
from itertools import groupby

from actions.linking import Linker
from bot.reading.combining import read_terms
from bot.reading.roles import read_roles
from bot.reading.tokens import NAMING, UNREAD, Sentence, Token, holds
from bot.reading.values import is_asked, read_values
from cypher_templates.conditions import Condition
from cypher_templates.query import Sought

_MENTIONING = re.compile(
    r"(?<![没未不])(?<!没有)(?:(?:提到|提及|谈到|写到|说到|讲到|论及|描述|记载)[过了有]?|出现[过了])[:]?"
    r"(?P<words>[^,。?!]+?)(?=的(?:[^,。?!的]{0,12}(?:报告|资料|案卷|档案|段落)|有|是|都|呢|[,。?!]|$)|[吗呢,。?!]|没有|$)"
)
_SCOPES = {"holding", "region", "site", "sheet", "belt", "year", "person", "organisation"}
_CATALOGUED = ("person", "organisation", "year", "region", "site")
_EDGES = re.compile(
    "^(?:[的区里中,、-]|一共|请问|请|我|想|有没有|有哪些|是否)+"
    "|(?:[的了呢吗是有,。?!]|如何|怎么?样|什么样?|多[少大长高深厚]|哪些|情况)+$"
)


def find_mention(sentence: Sentence) -> tuple[Sought, Sentence] | None:
    """In 哈密哪些报告提到绢云母化: the words that a passage must have, and the rest of the question."""
    match = _MENTIONING.search(sentence.text)
    if not match:
        return None
    inside = [token for token in sentence.tokens if token.start < match.end() and match.start() < token.end]
    if holds(inside, "which", "many"):
        return None
    rest = sentence.part([token for token in sentence.tokens if token not in inside])
    return Sought(words=match["words"].removesuffix("字样"), literal=True), rest


def is_for_the_catalogue(sentence: Sentence) -> bool:
    """Whether it asks for holdings, or for their who, when and where. No passage answers those."""
    for token in sentence.all("thing", "counter"):
        before, after = sentence.before(token, "counter"), sentence.after(token)
        names_holdings = token.kind == "thing" or "holdings" in token.arguments
        asked = after.kind in ("stop", "list", "many", "most", "least") or sentence.after(after).kind == "stop"
        if names_holdings and (before.kind in ("which", "many", "yesno") or (asked and after.kind not in UNREAD)):
            return True
    headless = any(sentence.after(de).kind == "which" for de in sentence.all("de"))
    asked_facets = (facet for facet in sentence.all("facet") if is_asked(sentence, facet))
    # 民采是什么时候开始的 asks when of something other than a holding.
    of_holdings = sentence.has("thing") or not sentence.has(*UNREAD)
    catalogued = of_holdings and any(facet.type in _CATALOGUED for facet in asked_facets)
    return headless or sentence.has("list") or catalogued


def read_subject(sentence: Sentence, linker: Linker) -> tuple[Sought, list[Condition]] | None:
    """In 青岗坪矿区的矿体产状如何: what a passage must be about, and whose reports to look in."""
    scope = [token for token in sentence.all("name", "value") if _says_whose(sentence, token)]
    if any(sentence.before(token).kind in ("not", "except", "drop") for token in scope) or sentence.has("besides"):
        return None
    pieces = [
        _EDGES.sub("", "".join(token.text for token in run))
        for said, run in groupby(sentence.tokens, key=lambda token: _is_content(token, scope))
        if said
    ]
    if not (words := ",".join(filter(None, pieces))):
        return None
    whose = sentence.part([token for token in sentence.tokens if token in scope or token.kind in ("and", "or", "stop")])
    read_values(whose, linker)
    read_roles(whose)
    names = tuple(token.text.removesuffix("地区").removesuffix("矿区") for token in sentence.all("unknown"))
    conditions = [condition for term in read_terms(whose) for condition in term.conditions()]
    return Sought(words=words, names=names[:5]), conditions


def _says_whose(sentence: Sentence, token: Token) -> bool:
    """金矿 picks the reports, but the 金 of 金资源量 is what is asked about."""
    if token.types & _SCOPES:
        return True
    after = sentence.after(token)
    stands_apart = after.kind not in UNREAD and (after.kind != "facet" or after.start > token.end)
    is_a_kind = token.text.endswith("矿") or "stage" in token.types
    return is_a_kind and stands_apart and not token.types.isdisjoint({"commodity", "stage"})


def _is_content(token: Token, scope: list[Token]) -> bool:
    return token not in scope and token.kind not in ("used", "thing", "this", "these", "pointer", "id", "then")


def has_doubtful_words(sentence: Sentence) -> bool:
    """Whether it holds anything that the graph cannot answer for."""
    limits = any(sentence.before(token).kind in ("facet", *NAMING) for token in sentence.all("limit"))
    return sentence.has(*UNREAD, "unknown") or (limits and not sentence.has("lift", "drop"))
