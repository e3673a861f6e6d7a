"""Tells conditions on one holding from conditions on all the holdings of a unit, person or place.

没做过钻探的报告是哪些单位做的 asks about holdings without drilling.
哪些单位没做过钻探 asks about units with no such holding.
"""

from itertools import pairwise

from bot.reading.combining import Term
from bot.reading.tokens import Sentence, Token, holds
from cypher_templates.conditions import Has
from cypher_templates.query import Branch


def split_branches(sentence: Sentence, terms: list[Term], subject: Token) -> tuple[list[Term], tuple[Branch, ...]]:
    """The terms that every holding must meet, and the branches that each value of `subject` must."""
    predicated = [term for term in terms if _is_said_of(sentence, term, terms, subject)]
    groups = _groups(sentence, predicated)
    if len(groups) < 2 and not any(_is_absence(group[0]) for group in groups):
        return terms, ()
    # In 在哈密和塔城都做过金矿, what the groups do not each have is true of them all.
    shared = set.intersection(*({term.first.type for term in group} for group in groups))
    narrowed = [[term for term in group if term.first.type in shared] for group in groups]
    if shared and len({tuple(c for t in group for c in t.conditions(with_negation=False)) for group in narrowed}) > 1:
        groups = narrowed
    branches = tuple(
        Branch(
            conditions=tuple(c for term in group for c in term.conditions(with_negation=not _is_absence(term))),
            absent=any(map(_is_absence, group)),
        )
        for group in groups
    )
    return [term for term in terms if not any(term in group for group in groups)], branches


def _is_absence(term: Term) -> bool:
    cue = term.first.negated_by
    return cue is not None and cue.arguments[0] == "not" and cue.text not in ("非", "不是", "不含")


def _is_said_of(sentence: Sentence, term: Term, terms: list[Term], subject: Token) -> bool:
    if term.first.type in (subject.type, "holding"):
        return False
    # No holding is expected to lie in both of two counties.
    alike = [other for other in terms if other.first.type == term.first.type and not other.first.negated_by]
    if (
        term.first.type in ("region", "site", "belt", "organisation")
        and len(alike) > 1
        and term in alike
        and (sentence.has("both", "also") or (sentence.has("together") and term.first.type != "organisation"))
        and (term.first.type != "organisation" or alike[0].first.roles == alike[1].first.roles)
    ):
        return True
    # 铬矿报告和锑矿报告都写过 speaks of two holdings.
    twice = len(alike) > 1 and term in alike and holds(sentence.between(alike[0].last, alike[-1].first), "thing")
    if twice and sentence.has("both", "also"):
        return True
    if term.first.type == "year" and len(alike) > 1 and all(isinstance(c, Has) for t in alike for c in t.conditions()):
        return True
    if subject.start < term.first.start:
        # 哪些单位有没做过钻探的报告
        modifies = (
            sentence.after(term.last, "role").kind == "de" and sentence.after(term.last, "role", "de").kind == "thing"
        )
        return not (modifies and _is_absence(term) and term.first.type in ("method", "funding", "secrecy"))
    between = [
        token
        for token in sentence.between(term.last, subject)
        if token.kind not in ("filler", "used", "these", "number", "counter")
    ]
    asked_first = "wh" in subject.arguments or any(token.kind == "which" for token in between)
    return bool(between) and between[-1].kind == "de" and not asked_first and not _describes_holdings(between[:-1])


def _describes_holdings(between: list[Token]) -> bool:
    """…的报告的作者."""
    kinds = [token.kind for token in between if token.kind != "value"]
    return kinds[-2:] == ["de", "thing"] and not any(kind in ("also", "but") for kind in kinds)


def _groups(sentence: Sentence, terms: list[Term]) -> list[list[Term]]:
    """A new group starts at 又, 但 or 没, and where a type is named again."""
    groups = [terms[:1]] if terms else []
    for last, term in pairwise(terms):
        kinds = {token.kind for token in sentence.between(last.last, term.first)}
        repeated = any(other.first.type == term.first.type for other in groups[-1])
        if _is_absence(term) or (repeated and not term.first.negated_by) or (kinds & {"also"} and sentence.has("both")):
            groups.append([term])
        else:
            groups[-1].append(term)
    if len(groups) == 2 and _is_absence(groups[1][0]) and not sentence.has("but", "also"):
        # In 哈密哪些县没有铁矿资料, what comes first only sets the range.
        contrasted = groups[1][0].first.type in {term.first.type for term in groups[0]}
        return groups if contrasted else groups[1:]
    return groups
