"""Sets aside the talk around a request: who is asking and why. The model says where it is."""

from bot.reading.tokens import Sentence, Token, use
from ner_model.tagger import Parse

_NAMING = ("name", "value", "unknown")
_ASKING = ("which", "many", "list", "tally", "yesno", "most", "least", "earliest", "latest")
_EXCLUDING = ("drop", "except", "besides", "lift", "narrow", "replace")
_COMPARING = ("above", "below", "at_least", "at_most", "upward", "downward")
# 下个月去托克逊县，想看看金矿资料: a place or commodity in an aside is still what the request is about.
_SETTING = {"region", "site", "belt", "tectonic_unit", "commodity", "holding", "title", "sheet"}
_POINTING = ("pronoun", "pointer", "this", "these", "same")
_OTHERS = ("其他", "其它", "别的", "其余", "剩下", "别家", "别人")


def set_aside_small_talk(sentence: Sentence, parse: Parse) -> None:
    clauses = sentence.clauses()
    if not clauses:
        return
    chances = [parse.chance("aside", clause[0].start, clause[-1].end) for clause in clauses]
    aside: list[Token] = []
    for clause, chance in zip(clauses, chances, strict=True):
        later = [token for token in sentence.tokens if token.start > clause[-1].start]
        narrates = _holds(later, "request") and parse.chance("other_condition", clause[0].start, clause[-1].end) < 0.2
        if (chance > min(chances) and chance > _evidence_needed(clause, not later[1:])) or (
            narrates and _is_story(clause, later)
        ):
            aside += clause
        elif len(clauses) == 1 or len(clause) > 8:
            aside += _unpunctuated_aside(clause, parse) + _unpunctuated_aside(clause[::-1], parse)
    if not any(
        token.kind in (*_ASKING, "thing", "facet", "request", "de") and token not in aside for token in sentence.tokens
    ):
        # What is left asks for nothing, so the last clause that does was no aside.
        asking = [
            clause for clause in clauses if _holds(clause, "thing") and _holds(clause, *_ASKING, "request", "other")
        ]
        aside = [token for token in aside if token not in (asking[-1] if asking else ())]
    request = [token for token in sentence.tokens if token not in aside]
    names = _still_meant([token for token in aside if token.kind in _NAMING], request)
    # 师姐记得这份是张三负责的，对吗: with no names of its own, the request is about what the aside says.
    linking = ("role", "and", "or", "together", "de") if not _holds(request, *_NAMING) else ("and", "or")
    for token in aside:
        listed = names and names[0].start <= token.start and token.kind in linking
        if token not in names and not (listed and (token.kind in ("role", "de") or token.start < names[-1].start)):
            use(token)


def _holds(tokens: list[Token], *kinds: str) -> bool:
    return any(token.kind in kinds for token in tokens)


def _is_story(clause: list[Token], later: list[Token]) -> bool:
    """A statement in other words, before the clause that asks."""
    demands = _holds(clause, *_ASKING, *_EXCLUDING, *_COMPARING, "by", "not", "top") or clause[-1].kind in (
        "de",
        "thing",
    )
    return (
        _holds(clause, "word", "measure")
        and _holds(later, *_ASKING, "thing")
        and not demands
        and not _holds(clause, "value")
    )


def _evidence_needed(clause: list[Token], last: bool) -> float:
    """More, where taking the clause for an aside would drop what looks like a condition."""
    if _holds(clause, "measure", "word") and _holds(clause, "number") and _holds(clause, *_COMPARING):
        return 1.0
    unread = _holds(clause, "word", "self")
    if (
        _holds(clause, *_NAMING, "facet")
        and not unread
        and (_holds(clause, *_EXCLUDING, "by") or clause[-1].kind == "de")
    ):
        return 0.99
    return 0.9 if (last and _holds(clause, *_ASKING)) or (_holds(clause, *_NAMING) and not unread) else 0.5


def _unpunctuated_aside(tokens: list[Token], parse: Parse) -> list[Token]:
    """The tokens from one end of a clause for as long as the model is sure, if that leaves a request."""
    sure = next((n for n, t in enumerate(tokens) if parse.chance("aside", t.start, t.end) < 0.8), 0)
    run = tokens[:sure]
    return run if _holds(run, "word", "self") and sum(len(token.text) for token in run) > 3 else []


def _types(token: Token) -> set[str]:
    return {meaning.type for meaning in token.meanings} if token.kind == "name" else {token.type}


def _still_meant(names: list[Token], request: list[Token]) -> list[Token]:
    """The names in asides that the request is about, though it does not repeat them."""
    own = {type for token in request if token.kind in _NAMING for type in _types(token)}
    pointed = {token.arguments[0] for token in request if token.kind == "pronoun"}
    if _holds(request, *_POINTING):
        pointed |= {token.type for token in request if token.kind == "facet"}
    others = next((token for token in request if token.text in _OTHERS), None)
    kept = []
    for token in names:
        types = _types(token)
        if (
            types & own
            or "holding" in own
            or (token.kind == "unknown" and types.isdisjoint({"region", "holding", *pointed}))
        ):
            continue
        if others and not _holds(request, *_POINTING) and "holding" not in types:
            # 九队做的我都看过了，要别家的
            token.negated_by = Token(others.start, others.end, others.text, "used", ("except",))
        elif not (types & (_SETTING | pointed) or not own):
            continue
        kept.append(token)
    pronoun = next((token for token in request if token.kind == "pronoun"), None)
    people = [token for token in kept if pronoun and pronoun.arguments[0] in _types(token)]
    if pronoun and len(people) == 1:
        # The name takes the pronoun's place, and so the roles that the request gives it.
        name = people[0]
        pronoun.kind, pronoun.text, pronoun.meanings, pronoun.arguments = (
            name.kind,
            name.text,
            name.meanings,
            name.arguments,
        )
        kept.remove(name)
    return kept
