"""Works out the shape of the answer that a question asks for."""

from typing import Any

from actions import refusals
from bot.reading.branches import split_branches
from bot.reading.combining import Term, read_terms
from bot.reading.facets import Target, read_targets
from bot.reading.ordering import RANKING, read_ranking, read_threshold, read_time_order
from bot.reading.tokens import Sentence, holds, use
from cypher_templates.conditions import Between, Condition, Has
from cypher_templates.query import Branch, Facet
from cypher_templates.sentences import facet_name

Parts = dict[str, Any]
"""Fields of a `Query`. Without `shape`, the message does not say what shape it wants.

`usual_shape` is the shape if no earlier query gives one; `against` asks to compare with the earlier query.
"""

# Of these, 是多少 asks for the value.
_NUMERIC = ("scale", "sheet", "year", "secrecy")
_POLITE = ("能", "可以", "帮", "帮我", "方便", "能否", "帮忙")


def read_shape(sentence: Sentence) -> tuple[list[Condition], Parts]:
    parts: Parts = {"oldest_first": True} if sentence.has("oldest_first", "earliest") else {}
    if by_year := read_time_order(sentence):
        parts["by_year"] = by_year
    targets = read_targets(sentence)
    if compared := _comparison(sentence, targets):
        return compared[0], parts | compared[1]
    terms = read_terms(sentence)
    if employment := _employment(sentence, terms, targets):
        return _conditions(terms), {"shape": employment}
    if choice := _choice(sentence, terms):
        return _conditions([term for term in terms if term.first.type == "holding"]), {
            "shape": "values",
            "facet": choice,
        }
    if not targets:
        return _conditions(terms), parts | _about_holdings(sentence, terms)
    main, *others = sorted(targets, key=lambda target: (not target.grouped, not target.asked, target.counted))
    terms, facet = _leave_out_named(sentence, terms, main.facet)
    terms, branches = split_branches(sentence, terms, main.token)
    parts |= {"facet": facet, "branches": branches} | _about_values(sentence, main, others, terms)
    return _conditions(terms), parts


def _conditions(terms: list[Term]) -> list[Condition]:
    conditions = list(dict.fromkeys(condition for term in terms for condition in term.conditions()))
    # 若羌县的已经有了，给我若羌以外的: it was named only to be left out.
    return [c for c in conditions if c.negated or c.model_copy(update={"negated": True}) not in conditions]


def _counts_each(sentence: Sentence) -> bool:
    return sentence.has("each", "separately") and sentence.has("many", "tally")


def _comparison(sentence: Sentence, targets: list[Target]) -> tuple[list[Condition], Parts] | None:
    """A against B, when two or more things of one type are each to be counted."""
    which_is_more = any(not targets or len(token.text) == 1 for token in sentence.all("most", "least"))
    if not (sentence.has("compare") or _counts_each(sentence) or which_is_more):
        return None
    terms = read_terms(sentence, comparing=True)
    if listed := [term for term in terms if len(term.options) > 1 and not term.first.negated_by]:
        chosen = [next((term for term in listed if not _joined_by(sentence, term, "或", "或者")), listed[0])]
        sides = [Term([option]) for option in chosen[0].options]
    else:
        types = [term.first.type for term in terms]
        chosen = sides = [term for term in terms if types.count(term.first.type) > 1]
    # In 奇台和伊吾谁多 or 哪个县多, the facet only stands for the sides.
    others = [
        t for t in targets if sides and t.facet.type != sides[0].first.type and (t.specific or "谁" not in t.token.text)
    ]
    if len(sides) < 2 or any(target.grouped or target.asked for target in others):
        return None
    if others:
        raise refusals.not_understood(f"比较{others[0].token.text}")
    branches = tuple(dict.fromkeys(Branch(conditions=tuple(side.conditions())) for side in sides))
    use(*sentence.all(*RANKING))
    return _conditions([term for term in terms if term not in chosen]), {"shape": "comparison", "branches": branches}


def _joined_by(sentence: Sentence, term: Term, *words: str) -> bool:
    return any(token.text in words for token in sentence.between(term.first, term.last))


def _employment(sentence: Sentence, terms: list[Term], targets: list[Target]) -> str | None:
    """张三是哪个单位的, and 六队有哪些人."""
    plain = len(terms) == len(targets) == 1 and not (targets[0].specific or terms[0].first.roles)
    if plain and not sentence.has("thing", "each", *RANKING) and not terms[0].first.negated_by:
        shapes = {("person", "organisation"): "employers", ("organisation", "person"): "employees"}
        return shapes.get((terms[0].first.type, targets[0].facet.type))
    if len(targets) > 1 and any("employer" in token.arguments for token in sentence.all("facet")):
        raise refusals.too_involved()
    return None


def _choice(sentence: Sentence, terms: list[Term]) -> Facet | None:
    """002508是普查还是详查 asks for its stage."""
    if len(terms) == 2 and terms[0].first.type == "holding" and _joined_by(sentence, terms[1], "还是"):
        condition = terms[1].conditions()[0]
        return Facet(type=condition.type, roles=condition.roles) if isinstance(condition, Has) else None
    return None


def _about_holdings(sentence: Sentence, terms: list[Term]) -> Parts:
    ranges = [c for term in terms for c in term.first.condition if isinstance(c, Between) and c.type == "year"]
    if ranges and _counts_each(sentence):
        return {"shape": "groups", "facet": Facet(type="year", roles=("year",))}
    if cues := sentence.all("compare", "most", "least", "top"):
        if sentence.has("compare") and len(terms) == 1 and not sentence.has("thing"):
            return {"against": cues[0].text}
        if terms or sentence.has("compare"):
            raise refusals.not_understood(cues[0].text)
        return {"ranking": read_ranking(sentence)}
    single = len(terms) == 1 and terms[0].first.type in ("holding", "person", "organisation")
    if sentence.has("detail") and (single or not terms):
        return {"shape": "profile"}
    many = [token for token in sentence.all("many") if sentence.before(token).kind not in ("id", "title")]
    # 汇总 and 盘点 may want the list, which has its total too.
    tallies = any(not token.text.startswith(("汇总", "盘", "清点")) for token in sentence.all("tally"))
    if many or (tallies and not sentence.has("which", "list")):
        # 有多少，都列出来: the list has its total.
        return {"shape": "holdings" if sentence.has("list") and len(sentence.clauses()) > 1 else "count"}
    if sentence.has("which", "list", "tally", "title", "earliest", "latest") or (sentence.has("id") and not single):
        return {"shape": "holdings"}
    if _asks_whether(sentence):
        # 是不是有10份 is best answered with the count.
        stated = any(t.number > 1 and "holdings" in sentence.after(t).arguments for t in sentence.all("number"))
        return {"shape": "count" if stated else "boolean"}
    only_name = single and not terms[0].first.roles and not sentence.has("thing", "role", "yesno", "then", "de")
    return {"usual_shape": "profile"} if only_name else {}


def _asks_whether(sentence: Sentence) -> bool:
    """能帮我找出来吗 is a request, not a question."""
    for cue in sentence.all("yesno"):
        clause = sentence.clause(cue)
        if not (
            cue.text in ("吗", "么") and holds(clause, "request") and any(token.text in _POLITE for token in clause)
        ):
            return True
    return False


def _leave_out_named(sentence: Sentence, terms: list[Term], facet: Facet) -> tuple[list[Term], Facet]:
    """Co-authors leave out the author named; 除了金还有哪些矿种 leaves out gold, not the holdings that have it."""
    without: list[str] = []
    kept = []
    together = sentence.has("together", "other") or any("together" in t.arguments for t in sentence.all("facet"))
    for term in terms:
        cue = term.first.negated_by
        names = [name for option in term.options for t in option for m in t.meanings[:1] for name in m.names]
        if term.first.type == facet.type and names and cue and cue.arguments[0] != "not":
            without += names
            continue
        if term.first.type == facet.type != "region" and together and not cue:
            without += names
        kept.append(term)
    return kept, facet.model_copy(update={"without": tuple(without)})


def _about_values(sentence: Sentence, main: Target, others: list[Target], terms: list[Term]) -> Parts:
    limits = {"at_least": read_threshold(sentence), "ranking": read_ranking(sentence)}
    parts: Parts = {name: limit for name, limit in limits.items() if limit}
    ranked = bool(parts) or sentence.has(*RANKING, "compare")
    grouped = ranked or main.grouped or _counts_each(sentence) or (sentence.has("separately") and not main.asked)
    numeric = main.facet.type in _NUMERIC and sentence.after(main.token).kind == "many" and not sentence.has("counter")
    counted = main.counted and not numeric and not main.asked
    if any(term.first.type == "holding" and len(term.options) == 1 for term in terms) and not ranked:
        if others:
            return {"shape": "profile", "facet": None}
        return {
            "shape": "count" if counted and (sentence.has("counter") or "counted" in main.token.arguments) else "values"
        }
    if others:
        if len(others) > 1 or not grouped or others[0].grouped or others[0].asked:
            subject = "".join(f"{condition.phrase()}的" for condition in _conditions(terms))
            options = [f"{subject}资料按{facet_name(target.facet)}统计" for target in (main, *others)]
            raise refusals.clarify("一次只能列出或统计一项，您先要哪一项？", options)
        parts["counted"] = others[0].facet
    if grouped or (main.asked and sentence.has("many", "tally") and not main.counted):
        return parts | {"shape": "groups"}
    return {"shape": "count" if counted else "values"}
