"""Finds the values that each 不, 除了, 去掉 and 以外 applies to."""

from bot.reading.tokens import Sentence, Token, holds, use
from bot.reading.values import is_asked
from cypher_templates.conditions import Recorded
from geology.ontology import HOLDING_RELATIONS

_JOINING = {"and", "or", "filler", "used", "both"}


def read_negation(sentence: Sentence) -> None:
    _read_blank_fields(sentence)
    _read_all_the_others(sentence)
    for cue in sentence.all("not", "except", "drop", "besides"):
        if cue.kind == "used":
            continue
        later = [token for token in sentence.rightward(cue) if token.kind == "value"]
        earlier = [token for token in sentence.leftward(cue) if token.kind == "value" and not token.negated_by]
        if cue.kind == "not" and later and holds(sentence.between(cue, later[0]), "de"):
            later = []  # 还没归还的金矿报告: whatever is denied, it is not the gold
        scope: list[Token] = []
        if later and cue.text in ("没", "没有") and _asks_if_none(sentence, later[-1]):
            use(cue)
            continue
        if cue.kind == "not" and not later and earlier and _is_said_after(sentence, cue):
            scope = _list_from(sentence, earlier)
        elif (
            cue.kind == "not" and not later and sentence.after(cue).kind == "stop" and cue.text in ("没", "没有", "不")
        ):
            cue.kind = "yesno"
        elif cue.kind == "except" and later:
            scope = _excepted(sentence, cue, later)
        elif cue.kind in ("not", "drop") and later:
            scope = _list_from(sentence, later)
        elif earlier and cue.kind in ("drop", "besides", "except"):
            alone = sentence.after(cue).kind == "stop" and not any(
                t.kind == "thing" for t in sentence.between(earlier[-1], earlier[0])
            )
            scope = earlier if alone else _list_from(sentence, earlier)
        elif cue.kind == "drop" and (undone := [t for t in sentence.leftward(cue) if t.negated_by]):
            # 没做坑探的去掉 keeps those that did; 撇开和静县不算 only says it twice.
            for token in undone:
                token.negated_by = (
                    None if token.negated_by and token.negated_by.arguments == ("not",) else token.negated_by
                )
            use(cue)
        elif cue.kind in ("drop", "besides"):
            # 区调类的我用不上，帮我排除掉
            named = [token for token in sentence.all("value") if token.start < cue.start]
            scope = [token for token in named if token in sentence.clause(named[-1])]
        for token in scope:
            token.negated_by = cue
        if scope:
            cue.arguments = (cue.kind,)
            use(cue)


def _asks_if_none(sentence: Sentence, last: Token) -> bool:
    """温宿县没有金矿资料吗 is answered as 有没有."""
    return sentence.after(last, "thing").text in ("吗", "么")


def _is_said_after(sentence: Sentence, cue: Token) -> bool:
    """化探没做, 钻探都没有; but 做过钻探没有 asks."""
    before = sentence.before(cue, "any")
    return before.kind in ("both", "also", "but") or (
        before.kind == "value" and sentence.after(cue).kind in ("role", "de")
    )


def _read_all_the_others(sentence: Sentence) -> None:
    """九队的我都看过了，要别家的: what an earlier clause has done with is left out."""
    other = next(
        (
            token
            for token in sentence.all("other", "rest")
            if token.kind == "rest" or (token.text != "还" and sentence.after(token, "facet").kind in ("de", "thing"))
        ),
        None,
    )
    if other and not sentence.has("not", "except", "drop", "besides"):
        done = [c for c in sentence.clauses() if c[-1].start < other.start and c[-1].text.endswith(("了", "过"))]
        for token in done[-1] if done else ():
            if token.kind == "value":
                token.negated_by = Token(other.start, other.end, other.text, "used", ("except",))
                use(*(facet for facet in [sentence.after(other)] if facet.kind == "facet"))
                other.kind = "other"


def _list_from(sentence: Sentence, values: list[Token]) -> list[Token]:
    """The first value and those listed with it."""
    scope = values[:1]
    for token in values[1:]:
        between = sentence.between(scope[-1], token) + sentence.between(token, scope[-1])
        kinds = {"but" if other.text in ("是", "有") else other.kind for other in between}  # 不是伊犁是阿勒泰
        if not ((token.type == scope[0].type and kinds <= _JOINING) or kinds & {"or"}):
            break
        scope.append(token)
    return scope


def _excepted(sentence: Sentence, cue: Token, later: list[Token]) -> list[Token]:
    """除了 reaches to 以外 or to its clause's end, unless the question goes on in the same clause."""
    rest = list(sentence.rightward(cue))
    if closing := next((token for token in rest if token.kind == "besides"), None):
        use(closing)
        return [token for token in later if token.start < closing.start]
    asks = any(token.kind in ("which", "many", "other") for token in rest)
    return _list_from(sentence, later) if asks else later


def _read_blank_fields(sentence: Sentence) -> None:
    """没有填写工作程度的资料."""
    for facet in sentence.all("facet"):
        roles = tuple(facet.arguments[1].split("+"))
        acted = sentence.text.endswith(("作为", "担任", "担任过", "当过", "当"), 0, facet.start)
        if roles[0] in HOLDING_RELATIONS and not is_asked(sentence, facet) and not acted:
            after = sentence.after(facet)
            cue = (
                after if after.kind == "not" and sentence.after(after).kind == "de" else sentence.before(facet, "role")
            )
            if cue.kind == "not" and {after.kind, sentence.after(cue).kind} & {"de", "stop"}:
                use(cue)
                facet.kind, facet.condition = "value", (Recorded(type=facet.type, roles=roles, negated=True),)
