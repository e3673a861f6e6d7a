"""Questions that pass through something shared: 002904的负责人还负责过哪些报告."""

import re

from actions import refusals
from bot.reading.combining import read_terms
from bot.reading.facets import facet_of
from bot.reading.negation import read_negation
from bot.reading.ordering import read_ranking, read_time_order
from bot.reading.roles import read_roles
from bot.reading.tokens import Sentence, Token, holds, use
from bot.reading.values import USUAL_ROLES, is_asked
from cypher_templates.conditions import Condition, Linked, Numbered
from cypher_templates.query import Sharing

_LOCATING = ("region", "belt", "tectonic_unit", "sheet")


def find_pivot(sentence: Sentence) -> Token | None:
    """The facet that the first step finds and the second starts from."""
    for facet in sentence.all("facet"):
        if _is_shared(sentence, facet):
            return facet
        earlier = [token for token in sentence.tokens if token.start < facet.start]
        later = [token for token in sentence.tokens if token.start >= facet.end]
        if is_asked(sentence, facet):
            continue
        if _is_pointed_at(sentence, facet) and holds(later, "thing", "role", "other"):
            return facet
        before = sentence.before(facet, "these", "pointer", "then", "counter", "number")
        described = before.kind in ("de", "this") or (before.kind == "value" and before.type == "holding")
        if (
            described
            and holds(earlier, "value", "this", "most", "least", "earliest", "latest")
            and _goes_on(sentence, facet, later)
        ):
            return facet
    return None


def _is_shared(sentence: Sentence, facet: Token) -> bool:
    """同一个矿区, 矿种一样, 同矿区."""
    before = sentence.before(facet, "counter", "de")
    bare = before.text == "同" and before.end == facet.start and not is_asked(sentence, facet)
    return bare or "same" in (before.kind, sentence.after(facet).kind)


def _is_pointed_at(sentence: Sentence, facet: Token) -> bool:
    before = sentence.before(facet, "counter", "number")
    return "pointed" in facet.arguments or (
        before.kind in ("pointer", "these") and before.text not in ("其中", "里面", "当中")
    )


def _goes_on(sentence: Sentence, facet: Token, later: list[Token]) -> bool:
    """Whether something further is asked of it, beyond who or what it is."""
    asked = [token for token in later if token.kind == "facet" and is_asked(sentence, token)]
    if any(token.type == facet.type for token in asked) and not sentence.has("together"):
        return False
    after = sentence.after(facet, "separately", "both", "these")
    if after.kind == "facet" and after.type == facet.type:
        return False
    if after.kind in ("which", "many"):
        wanted = sentence.after(after, "counter")
        if (
            wanted.kind not in ("thing", "other", "facet", "value")
            and "holdings" not in sentence.after(after).arguments
        ):
            return False
    if facet.type in USUAL_ROLES:
        return holds(later, "role") or (holds(later, "other") and holds(later, "thing"))
    singled_out = sentence.has("this", "other", "most", "least") or any(
        t.type == "holding" for t in sentence.all("value")
    )
    # 它所在的矿区有哪些矿种 is about the whole site.
    as_a_whole = facet.type == "site" and (
        sentence.text.endswith(("所在的", "所在", "所属的"), 0, facet.start)
        or re.match("[一总]共", sentence.text[facet.end :])
    )
    asks = (holds(later, "thing", "value") and holds(later, "other", "which", "many")) or (
        asked and (sentence.has("other", "most", "least") or (as_a_whole and asked[0].type not in _LOCATING))
    )
    return bool(singled_out and asks) and not holds(later, "each", "by")


def first_step(sentence: Sentence, pivot: Token, earlier: list[Condition]) -> tuple[Sharing, list[Condition], Sentence]:
    """The first step; what it excludes from the second; and the rest of the question, its roles already read.

    `earlier` are the conditions that stand in where the first step names none: 这些单位还做过什么.
    """
    place = sentence.tokens.index(pivot)
    # In 金矿里和002904同矿区的, the first step begins at 和.
    opening = next(
        (t for t in sentence.leftward(pivot) if t.text in ("和", "与", "跟", "同") and t.kind == "and"), None
    )
    named = [t for t in sentence.all("value") if t.type == "holding" and t.start < pivot.start]
    start = sentence.tokens.index(opening) if opening and named and opening.start < named[0].start else 0
    if len(named) > 1 and sentence.has("yesno"):
        raise refusals.too_involved()
    first = sentence.part(sentence.tokens[start : place + 1])
    read_roles(first)
    read_negation(first)
    facet = facet_of(pivot)
    conditions = [condition for term in read_terms(first) for condition in term.conditions()] or earlier
    by_year, ranking = read_time_order(first), read_ranking(first)

    # In the second step the pivot is an agent again, and may be given another role.
    onward = Token(pivot.start, pivot.end, pivot.text, "facet", (facet.type, "*"))
    rest = sentence.part([*sentence.tokens[:start], *sentence.tokens[place + 1 :]])
    read_roles(sentence.part([*sentence.tokens[:start], onward, *sentence.tokens[place + 1 :]]))
    usual = USUAL_ROLES[facet.type] if onward.did and facet.type == "organisation" else facet.roles
    roles = Linked(type=facet.type, roles=onward.roles[0] if onward.roles else usual)

    use(*(again for again in rest.all("facet") if again.text == pivot.text and not is_asked(rest, again)))
    excepting = [t for t in rest.all("except", "not", "drop") if rest.after(t).kind == "this"]
    others = (excepting or opening or sentence.has("other", "same")) and not sentence.has("including")
    use(*excepting, *rest.all("this", "other", "same", "these"), *(rest.all("besides") if excepting else ()))
    left_out: list[Condition] = [
        condition.model_copy(update={"negated": True})
        for condition in conditions
        if others and isinstance(condition, Numbered) and not condition.negated
    ]
    sharing = Sharing(conditions=tuple(conditions), by_year=by_year, facet=facet, ranking=ranking, onward=roles)
    return sharing, left_out, rest
