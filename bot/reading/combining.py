"""Joins a message's values into conditions: which of them are alternatives, and which must all hold."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from actions import refusals
from bot.reading.roles import SUBMITTING_ROLES
from bot.reading.tokens import Sentence, Token, holds
from cypher_templates.conditions import Between, Condition, Either, Has, Numbered, Simple

# A holding can have several of these, so a plain list of them asks for all. Of the rest, it asks for any.
_SAID_OF_BOTH = tuple(
    f"两{noun}{word}" for noun in ("样", "地", "者", "处", "头", "边", "个", "种", "项", "县") for word in "都均皆"
)
_CUMULATIVE = ("method", "rock", "mineral", "stratum", "structure", "geologic_age", "person", "title")


@dataclass
class Term:
    """Alternatives, each a run of values that hold together."""

    options: list[list[Token]]

    @property
    def first(self) -> Token:
        return self.options[0][0]

    @property
    def last(self) -> Token:
        return self.options[-1][-1]

    def conditions(self, *, with_negation: bool = True) -> list[Condition]:
        options = [tuple(c for token in option for c in conditions_of(token)) for option in self.options]
        negated = with_negation and self.first.negated_by is not None
        if len(options) == 1 and not negated:
            return list(options[0])
        single = [option[0] for option in options if len(option) == 1]
        if len(single) == len(options) and (merged := merge_alternatives(single)):
            return [merged.model_copy(update={"negated": negated != merged.negated})]
        return [Either(options=tuple(options), negated=negated)]


def merge_alternatives(conditions: Sequence[Simple]) -> Simple | None:
    """One condition for "any of these", where they differ only in their names."""
    first = conditions[0]
    named = [c for c in conditions if isinstance(c, Has | Numbered) and not c.negated]
    if len(named) == len(conditions) and len({c.model_copy(update={"names": ()}) for c in named}) == 1:
        return first.model_validate(dict(first) | {"names": tuple(dict.fromkeys(n for c in named for n in c.names))})
    return first if len(conditions) == 1 else None


def conditions_of(token: Token) -> list[Simple]:
    """A value's conditions, once for each of its roles."""
    if not (token.roles or token.negated_roles):
        return list(token.condition)
    (condition,) = token.condition
    wanted = [(roles, False) for roles in token.roles] + [(roles, True) for roles in token.negated_roles]
    if token.did and isinstance(condition, Has) and token.type == "organisation" and condition.roles not in token.roles:
        wanted.insert(0, (condition.roles, False))
    return [
        condition.model_validate(dict(condition) | {"roles": roles, "negated": negated}) for roles, negated in wanted
    ]


def read_terms(sentence: Sentence, *, comparing: bool = False) -> list[Term]:
    """When `comparing`, every list is one of alternatives: its sides."""
    runs = _runs(sentence)
    terms: list[Term] = []
    place = 0
    while place < len(runs):
        run = runs[place]
        if terms and (size := _mirrored(sentence, terms, runs[place:])):
            # 富蕴县的金矿和福海县的铜矿
            left = [token for term in terms[-size:] for token in term.options[0]]
            terms[-size:] = [Term([left, [token for other in runs[place : place + size] for token in other]])]
            place += size
            continue
        alike = [term for term in terms if term.first.type == run[0].type and not term.first.negated_by]
        if alike and alike[-1] is not terms[-1] and "or" in _kinds_between(sentence, terms[-1].last, run[0]):
            # In 哈密2010年的铜矿或者富蕴县的资料, 或者 reaches back to the other place.
            raise refusals.unsupported("用“或”连接两组不同的条件", run[0].text, "请分开问。")
        if alike and holds(sentence.rightward(run[-1]), "widen"):
            alike[-1].options.append(run)  # 托里县的金矿，额敏县也算上
        elif terms and _is_alternative(sentence, terms[-1].last, run[0], comparing):
            terms[-1].options.append(run)
        elif terms and run[0].negated_by and run[0].negated_by is terms[-1].last.negated_by:
            terms[-1].options[-1] += run
        else:
            terms.append(Term([run]))
        place += 1
    for token in sentence.all("value"):
        if len(token.meanings) > 1:
            terms = [_with_kindred(term, token) for term in terms]
    return terms


def _with_kindred(term: Term, token: Token) -> Term:
    """A name recorded both as a tectonic unit and as a structure matches either."""
    if [token] not in term.options:
        return term
    type, names, _ = token.meanings[1]
    twin = Token(token.start, token.end, token.text, "value", condition=(Has(type=type, roles=(type,), names=names),))
    return Term([*term.options, [twin]])


def _runs(sentence: Sentence) -> list[list[Token]]:
    """Commodities written together (铜镍矿) stay together."""
    runs: list[list[Token]] = []
    for token in sentence.all("value"):
        last = runs[-1][-1] if runs else None
        touching = last and "矿" not in last.text and sentence.text[last.end : token.start] in ("", "-", "(")
        if last and touching and last.type == token.type == "commodity":
            runs[-1].append(token)
        else:
            runs.append([token])
    return runs


def _kinds_between(sentence: Sentence, first: Token, second: Token) -> set[str]:
    return {token.kind for token in sentence.between(first, second)}


def _mirrored(sentence: Sentence, terms: list[Term], runs: list[list[Token]]) -> int:
    """How many of the last terms the next runs repeat, type for type, after 和 or 或."""
    kinds = _kinds_between(sentence, terms[-1].last, runs[0][0])
    if not kinds & {"and", "or", "compare"} or kinds & {"also", "but"} or sentence.has("both"):
        return 0
    for size in range(min(len(terms), len(runs), 4), 1, -1):
        pairs = list(zip(terms[-size:], runs, strict=False))
        if all(
            len(t.options) == 1 and t.first.type == r[0].type and not (t.first.negated_by or r[0].negated_by)
            for t, r in pairs
        ):
            return size
    return 0


def _is_alternative(sentence: Sentence, last: Token, token: Token, comparing: bool) -> bool:
    kinds = _kinds_between(sentence, last, token)
    if last.negated_by is not token.negated_by:
        return False
    if "or" in kinds:
        return True
    if last.type != token.type:
        return False
    if comparing or token.negated_by:
        return True
    if kinds & {"also", "but", "both"} or last.roles != token.roles or _bracket_a_range(last, token):
        return False
    if token.type == "year" and sentence.has("facet") and wants_all(sentence, last, token):
        return False
    if token.type in ("holding", "year") or sentence.has("any") or _list_ends_with_or(sentence, token):
        return True
    if wants_all(sentence, last, token):
        return False
    if token.type == "commodity":
        return (
            "矿" in last.text + token.text
            or "煤" in last.text + token.text
            or sentence.after(token, "de").kind == "thing"
        )
    return token.type not in _CUMULATIVE or token.roles in ([("leader",)], [SUBMITTING_ROLES[1:]])


def wants_all(sentence: Sentence, first: Token, last: Token) -> bool:
    """同时 before a list, or 都 right after it."""
    if any(
        token.kind == "both" and token.text not in ("都", "均", "全都", "一并") for token in sentence.leftward(first)
    ):
        return True
    # …金矿和钨矿，两样都做过的单位
    later = [token for token in sentence.tokens if token.start > last.start]
    if any(t.kind == "both" and sentence.text[: t.end].endswith(_SAID_OF_BOTH) for t in later):
        return True
    if re.match("[^,。]{0,8}[中里]都[当做担任写负参]", sentence.text[last.end :]):
        return True
    if sentence.has("together") and (first.type in ("person", "organisation") or sentence.has("facet")):
        return True
    rest = list(sentence.rightward(last))
    while rest and (
        rest[0].kind in ("and", "filler", "used", "number", "counter", "pointer", "thing", "facet", "de")
        or _is_like(rest[0], last)
    ):
        if rest.pop(0).text == "都有":
            return True
    # 都列出来 and 都有哪些 only ask for everything.
    return bool(rest) and rest[0].kind == "both" and not (rest[1:] and rest[1].kind in ("list", "request", "which"))


def _is_like(token: Token, other: Token) -> bool:
    return token.kind == "value" and token.type == other.type


def _list_ends_with_or(sentence: Sentence, token: Token) -> bool:
    """A、B或C."""
    for other in sentence.rightward(token):
        if other.kind == "or":
            return True
        if other.kind not in ("and", "filler", "used") and not _is_like(other, token):
            break
    return False


def _bracket_a_range(first: Token, second: Token) -> bool:
    """2000年以后、2010年以前 is one period; 1980年以前和2010年以后 is two."""
    ranges = [c for token in (first, second) for c in token.condition if isinstance(c, Between)]
    lows = [c.low for c in ranges if c.high is None and c.low is not None]
    highs = [c.high for c in ranges if c.low is None and c.high is not None]
    return bool(lows and highs) and lows[0] <= highs[0]
