"""Sets aside the talk around a request: who is asking and why. The model says where it is."""

import re
from itertools import pairwise

from bot.reading.tokens import ASKING, COMPARING, NAMING, UNREAD, Sentence, Token, holds, use
from ner_model.tagger import Parse

_EXCLUDING = ("drop", "except", "besides", "lift", "narrow", "replace")
_POINTING = ("pronoun", "pointer", "this", "these", "same")
_PURPOSE = ("要做", "要写", "要编", "要搞", "想做", "为了", "准备", "正在", "在做", "在写", "打算")
_LATER_PURPOSE = (*_PURPOSE, "我要", "我们要", "我得", "我好", "用来", "用于", "以便", "好让")
_PLACES = {"region", "site", "belt", "tectonic_unit", "sheet"}


def set_aside_small_talk(sentence: Sentence, parse: Parse) -> None:
    aside = _asides(sentence, parse)
    request = [token for token in sentence.tokens if token not in aside]
    names = _still_meant([t for t in aside if t.kind in NAMING and not _is_the_speaker(sentence, t)], request)
    # 师姐记得这份是张三负责的，对吗: with no names of its own, the request is about what the aside says.
    predicating = () if holds(request, *NAMING) else ("role", "together", "de")
    # 他的负责人是哪位 aside, 这位老师 in the request; “资料类别”一栏待补，该填什么
    lacks_subject = (
        holds(request, "pronoun")
        or not holds(request, "thing", "facet", *NAMING, *ASKING)
        or (holds(request, "which") and not holds(request, "facet", "thing", "counter"))
    )
    for token in aside:
        listing = token.kind in ("and", "or", "both") and any(name.start > token.start for name in names)
        follows_name = listing or (names and names[0].start < token.start and token.kind in predicating)
        wanted = token.kind == "facet" and lacks_subject and token.arguments[1] != "*" and len(token.text) > 2
        if token not in names and not follows_name and not wanted:
            use(token)


def _asides(sentence: Sentence, parse: Parse) -> list[Token]:
    clauses = sentence.clauses()
    chances = [parse.chance("aside", clause[0].start, clause[-1].end) for clause in clauses]
    aside: list[Token] = []
    for clause, chance in zip(clauses, chances, strict=True):
        later = [token for token in sentence.tokens if token.start > clause[-1].start]
        conditional = parse.chance("other_condition", clause[0].start, clause[-1].end) > 0.2
        if chance > max(min(chances), _evidence_needed(clause, not later[1:])) or (
            (_is_story(clause, later) or _is_later_purpose(sentence, clause)) and not conditional
        ):
            aside += clause
        elif len(clauses) == 1 or len(clause) > 8:
            aside += _unpunctuated_aside(clause, parse) + _afterthought(clause, parse)
        aside += _occasion(clause)
    rest = [token for token in sentence.tokens if token not in aside]
    questions = [clause for clause in clauses if holds(clause, "which", "yesno")]
    unfinished = not holds(rest, *NAMING, "thing", "facet", "de") or _ends_open(rest)
    if questions and not holds(rest, *ASKING) and unfinished:
        aside = [token for token in aside if token not in questions[-1]]
    elif not holds(rest, *ASKING, "thing", "request", "de"):
        # What is left asks for nothing, so the last clause that does was no aside.
        asking = [clause for clause in clauses if holds(clause, "thing") and holds(clause, *ASKING, "request", "other")]
        aside = [token for token in aside if token not in (asking[-1] if asking else ())]
    return aside


def _ends_open(request: list[Token]) -> bool:
    """…的报告里, waits for its question."""
    return "".join(token.text for token in request if token.kind != "stop").endswith(("里", "中", "里面"))


def _evidence_needed(clause: list[Token], last: bool) -> float:
    """More, where taking the clause for an aside would drop what looks like a condition."""
    text = "".join(token.text for token in clause)
    if holds(clause, *UNREAD) and holds(clause, "number") and holds(clause, *COMPARING):
        return 1.0
    if last and text.startswith(("要", "只要", "得是", "必须", "最好")) and text.endswith("的"):
        return 1.0
    narrated = holds(clause, "word", "self") or text.startswith("我") or (text.startswith("想") and not last)
    if holds(clause, *NAMING, "facet") and not narrated:
        return 0.99 if holds(clause, *_EXCLUDING, "by") or clause[-1].kind == "de" else 0.9
    return 0.9 if last and holds(clause, *ASKING) else 0.5


def _is_story(clause: list[Token], later: list[Token]) -> bool:
    """A statement in other words, before the clause that asks."""
    demands = holds(clause, *ASKING, *_EXCLUDING, *COMPARING, "by", "not", "top", "value") or clause[-1].kind in (
        "de",
        "thing",
    )
    purpose = "".join(token.text for token in clause).startswith(_PURPOSE)
    harmless = not holds(clause, *NAMING) and (purpose or not holds(clause, "measure"))
    stands_alone = harmless and holds(later, *NAMING) and holds(later, *ASKING)
    requests = holds(later, "request") and holds(later, *ASKING, "thing")
    return holds(clause, *UNREAD) and not demands and (requests or stands_alone)


def _is_later_purpose(sentence: Sentence, clause: list[Token]) -> bool:
    """…有哪些，我要圈个范围."""
    text = "".join(token.text for token in clause)
    earlier = [token for token in sentence.tokens if token.start < clause[0].start]
    plain = not holds(clause, *NAMING, *ASKING, *_EXCLUDING, *COMPARING, "de", "thing", "facet", "measure", "not")
    return plain and text.startswith(_LATER_PURPOSE) and holds(earlier, *NAMING) and holds(earlier, *ASKING)


def _occasion(clause: list[Token]) -> list[Token]:
    """矿业公司的人来查…: what is said before the request, if the names all come after it."""
    first_name = next((place for place, token in enumerate(clause) if token.kind in NAMING), 0)
    last_request = max((place for place in range(first_name) if clause[place].kind == "request"), default=0)
    lead = clause[:last_request]
    steers = holds(lead, *ASKING, *_EXCLUDING, *COMPARING, "by", "not", "each", "these", "whole", "ordinal")
    return lead if holds(lead, "word") and not steers else []


def _unpunctuated_aside(tokens: list[Token], parse: Parse) -> list[Token]:
    """The tokens from one end of a clause for as long as the model is sure, if that leaves a request."""
    sure = next((n for n, t in enumerate(tokens) if parse.chance("aside", t.start, t.end) < 0.8), 0)
    run = tokens[:sure]
    return run if holds(run, "word", "self") and sum(len(token.text) for token in run) > 3 else []


def _afterthought(clause: list[Token], parse: Parse) -> list[Token]:
    """Only after a finished request: what follows 哪些 or a name is said of it."""
    run = _unpunctuated_aside(clause[::-1], parse)
    last = clause[-len(run) - 1]
    finished = last.kind in ("thing", "de", "yesno", "then", "counter", "list") or holds(clause[: -len(run)], "request")
    # In 哪些成果申请了专利, the question is not over at 成果.
    if re.search("(?<!有)哪", "".join(token.text for token in clause)):
        finished = last.kind in ("yesno", "then", "de")
    return run if run and (finished or run[-1].text.startswith("我")) and run[-1].text != "被" else []


def _is_the_speaker(sentence: Sentence, name: Token) -> bool:
    """我叫张三, 我是新疆大学的学生."""
    cue = sentence.before(name, "word")
    return cue.kind == "self" and cue.text != "我在" and not name.types.isdisjoint({"person", "organisation"})


def _awaits_exclusion(name: Token, request: list[Token]) -> bool:
    """奇台县的已经有了，请排除."""
    later = [token for token in request if token.start > name.start]
    return holds(later, "drop") and not holds(later, *NAMING, "facet")


def _still_meant(names: list[Token], request: list[Token]) -> list[Token]:
    """下个月去托克逊县，想看看金矿资料: the names in asides that the request is about without repeating them."""
    own = {type for token in request if token.kind in NAMING for type in token.types}
    if "holding" in own:
        return []
    pronoun = next((token for token in request if token.kind == "pronoun"), None)
    wanted = {"commodity"} | (set() if own & _PLACES else _PLACES) | set(pronoun.arguments if pronoun else ())
    if holds(request, *_POINTING, "other"):
        wanted |= {"holding", "title"} | {token.type for token in request if token.kind == "facet"}
    # 这个县 says which of the names is meant.
    pointed = any(first.kind == "pointer" and noun.kind == "facet" for first, noun in pairwise(request))
    # 九队做的我都看过了，要别家的
    excluding = holds(request, "other", "drop", "rest") and not holds(request, "facet")
    kept = [
        token
        for token in names
        if (token.types.isdisjoint(own) or _awaits_exclusion(token, request))
        and (not (own or pointed) or excluding or token.types & wanted)
        if token.kind != "unknown" or not own or token.type in ("region", "holding") or holds(request, *_POINTING)
        if token.kind != "unknown" or token.type != "commodity" or not pointed
    ]
    meant = [token for token in kept if pronoun and pronoun.arguments[0] in token.types]
    if pronoun and len(meant) == 1:
        # The name takes the pronoun's place, and so the roles that the request gives it.
        vars(pronoun).update(vars(meant[0]) | {"start": pronoun.start, "end": pronoun.end})
        kept.remove(meant[0])
    return kept
