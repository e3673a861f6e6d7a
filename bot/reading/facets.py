"""The things other than holdings that a question asks for, counts or groups by."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import cast, get_args

from bot.reading.ordering import RANKING
from bot.reading.tokens import ASKING, Sentence, Token, holds
from bot.reading.values import USUAL_ROLES
from cypher_templates.query import Facet, Level

_FORMS_OF_ADDRESS = ("同志", "前辈", "专家")
_LOOSE_WORDS = ("矿", "矿产", "人", "时候", "技术", "工程", "时间", "年", "钱", "资金", "经费", "工作量")


@dataclass
class Target:
    token: Token
    facet: Facet
    asked: bool
    """哪些单位, 谁, 单位有哪些."""
    counted: bool
    """多少家单位, 单位有几个."""
    grouped: bool
    """各单位, 按单位."""
    specific: bool
    """Whether its role or level was stated."""

    @property
    def is_marked(self) -> bool:
        return self.asked or self.counted or self.grouped


def facet_of(token: Token) -> Facet:
    type, named_roles, *flags = token.arguments
    roles = tuple(named_roles.split("+"))
    if named_roles == "*":
        roles = token.roles[0] if token.roles else USUAL_ROLES[type]
    level = next((cast(Level, flag) for flag in flags if flag in get_args(Level)), None)
    return Facet(type=type, roles=roles, level=level)


def read_targets(sentence: Sentence) -> list[Target]:
    """One target for each type: 项目负责人是谁 asks for one thing."""
    targets: list[Target] = []
    for token in sentence.all("facet"):
        target = _target(sentence, token)
        twin = next((other for other in targets if _same_thing(other, target)), None)
        if not twin:
            targets.append(target)
            continue
        if target.specific and (not twin.specific or (target.is_marked and not twin.is_marked)):
            twin.token, twin.facet, twin.specific = token, target.facet, True
        twin.asked |= target.asked
        twin.counted |= target.counted
        twin.grouped |= target.grouped
    marked = [target for target in targets if target.is_marked]
    return [
        target for target in targets if target in marked or not _is_incidental(sentence, target.token, bool(marked))
    ]


def _is_incidental(sentence: Sentence, facet: Token, other_is_asked: bool) -> bool:
    """Whether a facet that nothing marks as asked for is only a manner of speaking, as 工作区 is in 工作区在哪个县."""
    before, after = sentence.before(facet, "counter"), sentence.after(facet, "de")
    if (facet.type == "year" and sentence.has("earliest", "latest", "oldest_first", "newest_first")) or (
        facet.type == "site" and after.kind == "facet"
    ):
        return True
    addresses = facet.text in _FORMS_OF_ADDRESS and before.kind != "role"
    if before.kind != "de" and (addresses or _has_value(sentence.rightward(facet), facet.type)):
        return True
    if facet.arguments[1] == "*" and before.kind != "de" and _asks_for_holdings(sentence, facet):
        return True
    if before.kind != "de" and _is_in_a_preamble(sentence, facet):
        return True
    in_passing = holds(sentence.rightward(facet), "thing") or before.kind in ("pointer", "then", "number")
    modifies = after.kind in ("thing", "value") or (in_passing and not sentence.has(*RANKING, "separately"))
    if facet.type in ("site", "region") or facet.text in _LOOSE_WORDS:
        return other_is_asked or modifies or sentence.has("yesno")
    return _has_value(sentence.tokens, facet.type) and (modifies or sentence.has("yesno"))


def _asks_for_holdings(sentence: Sentence, facet: Token) -> bool:
    """Later words ask for the holdings themselves: 地勘单位做的有哪些报告, 公司要一份报告清单."""
    later = [token for token in sentence.tokens if token.start > facet.start]
    return not sentence.has(*RANKING, "separately", "each", "tally") and any(
        sentence.before(thing, "counter").kind == "which" or holds(sentence.rightward(thing), "list")
        for thing in later
        if thing.kind == "thing"
    )


def _is_in_a_preamble(sentence: Sentence, facet: Token) -> bool:
    """可研阶段收资：…的报告."""
    clause, last = sentence.clause(facet), sentence.clauses()[-1]
    narrated = holds(clause, "used") and not holds(clause, *ASKING, *RANKING, "separately", "value")
    return narrated and facet not in last and [token.kind for token in last[-2:]] == ["de", "thing"]


def _has_value(tokens: Iterable[Token], type: str) -> bool:
    return any(token.kind == "value" and token.type == type for token in tokens)


def _same_thing(first: Target, second: Target) -> bool:
    if first.facet.type != second.facet.type:
        # 批准机构是谁, 汇交人是哪个单位
        agents = first.facet.type in USUAL_ROLES and second.facet.type in USUAL_ROLES
        bare = not second.specific and not second.token.did and not first.asked and not first.grouped
        located = first.facet.type in ("tectonic_unit", "belt") and second.facet.type == "region"  # 大地构造位置在哪里
        return (agents or located or first.facet.type == "funding") and first.specific and second.asked and bare
    return first.facet.roles == second.facet.roles or not (first.specific and second.specific)


def _target(sentence: Sentence, token: Token) -> Target:
    before = sentence.before(token, "counter", "other", "de")
    if before.kind == "each" and sentence.before(before, "counter").kind == "many":
        before = sentence.before(before, "counter")  # 多少个不同的单位
    after = sentence.after(token, "de", "separately")
    following = sentence.after(after) if after.kind in ("which", "many") else after
    flags = token.arguments[2:]
    counts_holdings = (
        following.kind == "thing" or "holdings" in following.arguments or "份" in after.text or "卷" in after.text
    )
    counted = before.kind == "many" and before.text in ("多少", "几", "有多少", "好多")
    return Target(
        token,
        facet_of(token),
        asked="wh" in flags
        or before.kind == "which"
        or (after.kind == "which" and following.kind not in ("facet", "thing")),
        counted="counted" in flags
        or counted
        or (after.kind == "many" and not counts_holdings and following.kind != "facet"),
        grouped="each" in flags or before.kind in ("each", "by") or _is_listed_after_by(sentence, token),
        specific=bool(token.roles)
        or (token.arguments[1] != "*" and (token.type != "region" or bool(set(flags) - {"wh"}))),
    )


def _is_listed_after_by(sentence: Sentence, token: Token) -> bool:
    """按县和矿种; 按资料的形成单位."""
    return sentence.before(token, "and", "facet", "thing", "de", "role").kind == "by"
