"""Finds the values that each 不, 除了, 去掉 and 以外 applies to."""

from bot.reading.tokens import Sentence, Token, use
from bot.reading.values import is_asked
from cypher_templates.conditions import Recorded
from geology.ontology import HOLDING_RELATIONS

_JOINING = {"and", "or", "filler", "used", "both"}


def read_negation(sentence: Sentence) -> None:
    _read_blank_fields(sentence)
    for cue in sentence.all("not", "except", "drop", "besides"):
        if cue.kind == "used":
            continue
        later = [token for token in sentence.rightward(cue) if token.kind == "value"]
        earlier = [token for token in sentence.leftward(cue) if token.kind == "value" and not token.negated_by]
        scope: list[Token] = []
        if cue.kind == "not" and not later and earlier and sentence.before(cue).kind in ("both", "also"):
            scope = _list_from(sentence, earlier)  # 钻探都没做
        elif (
            cue.kind == "not" and not later and sentence.after(cue).kind == "stop" and cue.text in ("没", "没有", "不")
        ):
            cue.kind = "yesno"
        elif cue.kind == "except" and later:
            scope = _excepted(sentence, cue, later)
        elif cue.kind in ("not", "drop") and later:
            scope = _list_from(sentence, later)
        elif earlier and cue.kind in ("drop", "besides"):
            alone = sentence.after(cue).kind == "stop" and not any(
                t.kind == "thing" for t in sentence.between(earlier[-1], earlier[0])
            )
            scope = earlier if alone else _list_from(sentence, earlier)
        elif cue.kind in ("drop", "besides"):
            # 区调类的我用不上，帮我排除掉
            named = [token for token in sentence.all("value") if token.start < cue.start]
            scope = [token for token in named if token in sentence.clause(named[-1]) and not token.negated_by]
        for token in scope:
            token.negated_by = cue
        if scope:
            cue.arguments = (cue.kind,)
            use(cue)


def _list_from(sentence: Sentence, values: list[Token]) -> list[Token]:
    """The first value and those listed with it."""
    scope = values[:1]
    for token in values[1:]:
        between = sentence.between(scope[-1], token) + sentence.between(token, scope[-1])
        kinds = {other.kind for other in between}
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
        if roles[0] in HOLDING_RELATIONS and not is_asked(sentence, facet):
            after = sentence.after(facet)
            cue = after if after.kind == "not" and sentence.after(after).kind == "de" else sentence.before(facet)
            if cue.kind == "not" and "de" in (after.kind, sentence.after(cue).kind):
                use(cue)
                facet.kind, facet.condition = "value", (Recorded(type=facet.type, roles=roles, negated=True),)
