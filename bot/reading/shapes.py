"""Works out the shape of the answer that a question asks for."""

from typing import Any

from actions import refusals
from bot.reading.branches import split_branches
from bot.reading.combining import Term, read_terms
from bot.reading.facets import Target, read_targets
from bot.reading.tokens import Sentence, Token, use
from cypher_templates.conditions import Between, Condition
from cypher_templates.query import Branch, Facet, Ranking
from cypher_templates.sentences import facet_name

Parts = dict[str, Any]
"""Fields of a `Query`. Without `shape`, the message does not say what shape it wants."""

_RANKING = ("most", "least", "top", "ranked")
_SINGLE_VALUED = ("scale", "sheet", "year", "secrecy")


def read_shape(sentence: Sentence) -> tuple[list[Condition], Parts]:
    parts = _order(sentence)
    targets = _wanted(sentence, read_targets(sentence))
    if compared := _comparison(sentence, targets):
        return compared[0], parts | compared[1]
    terms = read_terms(sentence)
    if employment := _employment(sentence, terms, targets):
        return _conditions(terms), {"shape": employment}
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


def _wanted(sentence: Sentence, targets: list[Target]) -> list[Target]:
    """Drops the facets that are only a manner of speaking: the 工作区 of 工作区在哪个县."""
    marked = [target for target in targets if target.asked or target.counted or target.grouped]
    wanted = []
    for target in targets:
        token = target.token
        after = sentence.after(token, "de")
        if target.facet.type == "year" and sentence.has("earliest", "latest") and not target.asked:
            continue
        if target not in marked:
            loose = token.type in ("site", "region") or token.text in (
                "矿",
                "矿产",
                "人",
                "时候",
                "技术",
                "工程",
                "时间",
                "年",
                "钱",
                "资金",
                "经费",
            )
            modifies = (
                after.kind in ("thing", "value") or sentence.has("yesno") or sentence.before(token).kind == "pointer"
            )
            if (loose and (marked or modifies)) or any(t.type == token.type for t in sentence.all("value") if modifies):
                continue
        wanted.append(target)
    return wanted


def _number_beside(sentence: Sentence, cues: list[Token]) -> int | None:
    """The 3 of 前3名, 最多的三个单位 or 三份最新的."""
    for number in sentence.all("number"):
        near = (sentence.before(number, "de", "pointer", "then", "role"), sentence.after(number, "counter", "de"))
        if number.number and (
            any(cue in near for cue in cues) or (cues and sentence.after(number, "counter").kind in ("facet", "thing"))
        ):
            use(number)
            return number.number
    return None


def _order(sentence: Sentence) -> Parts:
    parts: Parts = {"oldest_first": True} if sentence.has("oldest_first") else {}
    if cues := sentence.all("earliest", "latest"):
        if len({cue.kind for cue in cues}) > 1:
            options = [sentence.reworded(drop, "").replace("和", "", 1) for drop in cues[1::-1]]
            raise refusals.clarify("最早和最晚请分开问：", options)
        places = _number_beside(sentence, cues + sentence.all("top")) or 1
        use(*sentence.all("top"))
        parts["by_year"] = Ranking(places=places, ascending=cues[0].kind == "earliest")
        parts["oldest_first"] = cues[0].kind == "earliest"
    return parts


def _comparison(sentence: Sentence, targets: list[Target]) -> tuple[list[Condition], Parts] | None:
    """A against B, when two or more things of one type are each to be counted."""
    plainly_more = any(len(token.text) == 1 for token in sentence.all("most", "least"))
    counts_each = sentence.has("each", "separately") and sentence.has("many", "tally")
    if not (
        sentence.has("compare") or counts_each or (sentence.has("most", "least") and (not targets or plainly_more))
    ):
        return None
    terms = read_terms(sentence, comparing=True)
    listed = [term for term in terms if len(term.options) > 1 and not term.first.negated_by]
    if listed:
        chosen = [next((term for term in listed if not _joined_by_or(sentence, term)), listed[0])]
        sides = [Term([option]) for option in chosen[0].options]
    else:
        types = [term.first.type for term in terms]
        chosen = sides = [term for term in terms if types.count(term.first.type) > 1]
    others = [target for target in targets if not sides or target.facet.type != sides[0].first.type]
    others = [target for target in others if target.specific or not target.token.text.endswith("谁")]
    if len(sides) < 2 or any(target.grouped or target.asked for target in others):
        return None
    if others:
        raise refusals.not_understood(f"比较{others[0].token.text}")
    use(*sentence.all(*_RANKING))
    branches = tuple(Branch(conditions=tuple(side.conditions())) for side in sides)
    return _conditions([term for term in terms if term not in chosen]), {"shape": "comparison", "branches": branches}


def _joined_by_or(sentence: Sentence, term: Term) -> bool:
    return any(token.kind == "or" and token.text != "还是" for token in sentence.between(term.first, term.last))


def _employment(sentence: Sentence, terms: list[Term], targets: list[Target]) -> str | None:
    """张三是哪个单位的, and 六队有哪些人."""
    stated = any("employer" in token.arguments for token in sentence.all("facet"))
    if len(terms) == len(targets) == 1 and not (targets[0].specific or terms[0].first.roles or sentence.has("thing")):
        types = (terms[0].first.type, targets[0].facet.type)
        if types == ("person", "organisation") and len(terms[0].conditions()) == 1:
            return "employers"
        if types == ("organisation", "person") and len(terms[0].conditions()) == 1:
            return "employees"
    if stated and len(targets) > 1:
        raise refusals.too_involved()
    return None


def _about_holdings(sentence: Sentence, terms: list[Term]) -> Parts:
    ranges = [c for term in terms for c in term.first.condition if isinstance(c, Between) and c.type == "year"]
    if ranges and sentence.has("each", "separately") and sentence.has("many", "tally"):
        return {"shape": "groups", "facet": Facet(type="year", roles=("year",))}
    if cues := sentence.all("most", "least", "top", "compare"):
        raise refusals.not_understood(cues[0].text)
    single = len(terms) == 1 and terms[0].first.type in ("holding", "person", "organisation")
    only_name = (
        single and not terms[0].first.roles and not sentence.has("thing", "role", "yesno", "many", "which", "then")
    )
    if sentence.has("detail") and (single or not terms):
        return {"shape": "profile"}
    many = [t for t in sentence.all("many") if sentence.before(t).kind not in ("id", "title")]
    if many or (sentence.has("tally") and not sentence.has("which", "list")):
        # 有多少，都列出来: the list has its total.
        return {"shape": "holdings" if sentence.has("list") and _asks_for_both(sentence) else "count"}
    if sentence.has("which", "list", "title", "id", "earliest", "latest"):
        return {"shape": "holdings"}
    if _asks_whether(sentence):
        return {"shape": "count" if sentence.has("number") else "boolean"}
    return {"usual_shape": "profile"} if only_name else {}


def _asks_for_both(sentence: Sentence) -> bool:
    return not any(token.kind in ("drop", "not") for token in sentence.tokens) and len(sentence.clauses()) > 1


def _asks_whether(sentence: Sentence) -> bool:
    """能帮我找出来吗 is a request, not a question."""
    for cue in sentence.all("yesno"):
        clause = sentence.clause(cue)
        polite = any(token.text in ("能", "可以", "帮", "帮我", "方便", "能否", "帮忙") for token in clause)
        if not (polite and any(token.kind == "request" for token in clause) and cue.text in ("吗", "么")):
            return True
    return False


def _leave_out_named(sentence: Sentence, terms: list[Term], facet: Facet) -> tuple[list[Term], Facet]:
    """Co-authors leave out the author named; 除了金还有哪些矿种 leaves out gold, not the holdings that have it."""
    without: list[str] = []
    kept = []
    together = sentence.has("together", "other") or any("together" in t.arguments for t in sentence.all("facet"))
    for term in terms:
        cue = term.first.negated_by
        alike = term.first.type == facet.type and not facet.level == "decade"
        names = [name for option in term.options for t in option for m in t.meanings[:1] for name in m.names]
        if alike and cue and cue.arguments[0] != "not" and names:
            without += names
            continue
        if alike and together and not cue and facet.type != "region":
            without += names
        kept.append(term)
    return kept, facet.model_copy(update={"without": tuple(without)})


def _about_values(sentence: Sentence, main: Target, others: list[Target], terms: list[Term]) -> Parts:
    parts: Parts = _threshold(sentence)
    cues = sentence.all(*_RANKING)
    places = _number_beside(sentence, cues)
    if places or sentence.has("most", "least"):
        parts["ranking"] = Ranking(places=places or 1, ascending=sentence.has("least"))
    elif sentence.has("top"):
        parts["ranking"] = Ranking(places=5)
    many = sentence.has("many", "tally")
    spread = (sentence.has("separately") and not main.asked) or (sentence.has("separately", "each") and many)
    grouped = bool(parts or cues) or main.grouped or spread or sentence.has("compare")
    one_holding = any(term.first.type == "holding" and len(term.options) == 1 for term in terms)
    if one_holding and (others or not main.grouped) and not (parts or cues):
        if others:
            return {"shape": "profile", "facet": None}
        counted = main.counted and main.facet.type not in _SINGLE_VALUED and sentence.has("counter")
        return {"shape": "count" if counted or "counted" in main.token.arguments else "values"}
    if others:
        other = others[0]
        if len(others) > 1 or not grouped or other.grouped or other.asked:
            options = [f"按{facet_name(target.facet)}统计" for target in (main, *others)]
            subject = "".join(term_text(sentence, term) for term in terms)
            raise refusals.clarify(
                "一次只能列出或统计一项，您先要哪一项？", [f"{subject}资料{option}" for option in options]
            )
        parts["counted"] = other.facet
    if grouped or (main.asked and many and not main.counted):
        return parts | {"shape": "groups"}
    if main.counted and not (
        main.facet.type in _SINGLE_VALUED and not sentence.has("counter") and sentence.after(main.token).kind == "many"
    ):
        return {"shape": "values" if main.asked else "count"}
    return {"shape": "values"}


def term_text(sentence: Sentence, term: Term) -> str:
    return "、".join(condition.phrase() for condition in term.conditions()) + "的"


def _threshold(sentence: Sentence) -> Parts:
    """写过10份以上报告的人."""
    for number in sentence.all("number"):
        before, after = sentence.before(number), sentence.after(number, "counter", "thing")
        cue = before if before.kind in ("above", "at_least") else after if after.kind == "upward" else None
        if cue and sentence.text[number.end : number.end + 1] in "份卷本篇个种家位项部次":
            least = number.number + (cue.kind == "above")
            use(number, cue)
            return {"at_least": max(least, 1)}
    return {}
