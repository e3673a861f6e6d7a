"""Questions that pass through something shared: 002904的负责人还负责过哪些报告."""

from bot.reading.combining import read_terms
from bot.reading.facets import facet_of
from bot.reading.negation import read_negation
from bot.reading.roles import read_roles
from bot.reading.tokens import Sentence, Token, use
from bot.reading.values import USUAL_ROLES, is_asked
from cypher_templates.conditions import Condition, Linked, Numbered
from cypher_templates.query import Sharing


def find_pivot(sentence: Sentence) -> Token | None:
    """The facet that the first step finds and the second starts from."""
    for facet in sentence.all("facet"):
        before = sentence.before(facet, "these", "pointer", "then", "counter", "number")
        same = (
            sentence.before(facet, "counter", "de").kind == "same"
            or before.text == "同"
            or sentence.after(facet).kind == "same"
        )
        if not same and (is_asked(sentence, facet) or not (before.kind == "de" or _is_pointed_at(sentence, facet))):
            continue
        later = [token for token in sentence.tokens if token.start >= facet.end]
        kinds = {token.kind for token in later}
        if same or _is_pointed_at(sentence, facet):
            if same or kinds & {"thing", "role", "other"}:
                return facet
        elif any(token.kind in ("value", "this", "ordinal") for token in sentence.tokens if token.start < facet.start):
            if _goes_on(sentence, facet, later):
                return facet
    return None


def _is_pointed_at(sentence: Sentence, facet: Token) -> bool:
    if "pointed" in facet.arguments:
        return True
    before = sentence.before(facet, "counter", "number")
    return (
        before.kind in ("pointer", "these")
        and before.text not in ("其中", "里面", "当中")
        and not is_asked(sentence, facet)
    )


def _goes_on(sentence: Sentence, facet: Token, later: list[Token]) -> bool:
    """Whether something further is asked of it, beyond who or what it is."""
    after = sentence.after(facet, "separately", "both")
    is_itself_asked = after.kind == "facet" and after.type == facet.type
    if after.kind in ("which", "many"):
        wanted = sentence.after(after, "counter")
        another = wanted.kind in ("thing", "other") or (wanted.kind == "facet" and wanted.type != facet.type)
        is_itself_asked = not another and "holdings" not in sentence.after(after).arguments
    asked_again = any(t.kind == "facet" and t.type == facet.type and is_asked(sentence, t) for t in later)
    if is_itself_asked or (asked_again and not sentence.has("together")):
        return False
    kinds = {token.kind for token in later}
    if facet.type in USUAL_ROLES:
        return "role" in kinds or ("other" in kinds and "thing" in kinds)
    holdings_asked = "thing" in kinds or any("holdings" in token.arguments for token in later)
    named = any(token.type == "holding" for token in sentence.all("value")) or sentence.has("this", "ordinal")
    return (
        holdings_asked and bool(kinds & {"other", "which", "many"}) and (named or "other" in kinds)
    ) and not kinds & {"each", "by"}


def first_step(sentence: Sentence, pivot: Token, earlier: list[Condition]) -> tuple[Sharing, list[Condition], Sentence]:
    """The first step; what it excludes from the second; and the rest of the question, its roles already read.

    `earlier` are the conditions that stand in where the first step names none: 这些单位还做过什么.
    """
    place = sentence.tokens.index(pivot)
    opening = next(
        (t for t in sentence.leftward(pivot) if t.text in ("和", "与", "跟", "同") and t.kind == "and"), None
    )
    named = [t for t in sentence.all("value") if t.type == "holding" and t.start < pivot.start]
    start = sentence.tokens.index(opening) if opening and named and opening.start < named[0].start else 0
    first = sentence.part(sentence.tokens[start : place + 1])
    read_roles(first)
    read_negation(first)
    facet = facet_of(pivot)
    conditions = [condition for term in read_terms(first) for condition in term.conditions()] or earlier

    # In the second step the pivot is an agent again, and may be given another role.
    onward = Token(pivot.start, pivot.end, pivot.text, "facet", (facet.type, "*"))
    rest = sentence.part([*sentence.tokens[:start], *sentence.tokens[place + 1 :]])
    if facet.type in USUAL_ROLES:
        read_roles(sentence.part([*sentence.tokens[:start], onward, *sentence.tokens[place + 1 :]]))
    else:
        read_roles(rest)
    usual = USUAL_ROLES[facet.type] if onward.did and facet.type == "organisation" else facet.roles
    roles = Linked(type=facet.type, roles=onward.roles[0] if onward.roles else usual)

    excepting = [t for t in rest.all("except", "not", "drop") if rest.after(t).kind == "this"]
    others = bool(excepting) or sentence.has("other", "same") or opening is not None
    use(*excepting, *rest.all("this", "other", "same", "these"), *(rest.all("besides") if excepting else ()))
    left_out: list[Condition] = [
        condition.model_copy(update={"negated": True})
        for condition in conditions
        if isinstance(condition, Numbered) and not condition.negated and others and not sentence.has("including")
    ]
    return Sharing(conditions=tuple(conditions), facet=facet, onward=roles), left_out, rest
