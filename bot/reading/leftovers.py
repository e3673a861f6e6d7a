"""Accounts for every word: each is small talk, a word of a title, or a reason not to answer."""

import re
from itertools import groupby

from actions import refusals
from actions.linking import Linker
from bot.reading.dictionary import cut, part_of_speech
from bot.reading.tokens import Sentence, Token, use
from cypher_templates.conditions import Titled

_ASKING = ("which", "many", "list", "tally", "yesno", "most", "least", "compare", "earliest", "latest", "detail")
_STEERING = ("narrow", "drop", "lift", "replace", "widen", "except", "besides", "by", "each", "separately", "top", "ranked",
             "including", "any", "oldest_first", "newest_first", "ordinal", "this", "afresh", "next", "previous", "restart")  # fmt: skip
_COMPARING = ("above", "below", "at_least", "at_most", "upward", "downward")
_DEMANDING = re.compile("^(?:要|得|需|须|必须|最好|而且|并且|且|还要|还得|但)(?!用|写|做|交|去|报|给)")
# jieba's tags for adverbs, conjunctions, particles, pronouns, prepositions, interjections and words of time.
_FUNCTION_WORDS = ("d", "c", "u", "y", "e", "o", "r", "p", "k", "t")
_CONTENT = ("name", "value", "unknown")


def drop_small_talk(sentence: Sentence) -> None:
    """Silences the clauses that introduce the speaker, give a reason or say thanks."""
    clauses = sentence.clauses()
    if len(clauses) < 2:
        return
    named = [clause for clause in clauses if _holds(clause, *_CONTENT) and not _introduces(clause)]
    asking = named or [clause for clause in clauses if _holds(clause, *_ASKING)]
    for clause in clauses if asking else ():
        leads = clause[0].start < asking[0][0].start
        if (_introduces(clause) and clause is not clauses[-1]) or (clause not in asking and _is_aside(clause, leads)):
            use(*(token for token in clause if token.kind not in ("these", "whole", "then")))


def _holds(clause: list[Token], *kinds: str) -> bool:
    return any(token.kind in kinds for token in clause)


def _introduces(clause: list[Token]) -> bool:
    """我是新疆大学的学生 names no condition; 我在富蕴县做项目 does."""
    own = next((token for token in clause if token.kind == "self"), None)
    if not own or _holds(clause, *_ASKING, "request"):
        return False
    names = [token for token in clause if token.kind in _CONTENT]
    speaker = ("person", "organisation")
    return own.text != "我在" and all(t.kind == "unknown" or any(m.type in speaker for m in t.meanings) for t in names)


def _is_aside(clause: list[Token], leads: bool) -> bool:
    """A clause without names. Before the question it is an aside unless it asks; after it, unless it adds a demand."""
    text = "".join(token.text for token in clause)
    unread = _holds(clause, "word", "measure")
    if _holds(clause, "measure") and (not leads or _holds(clause, "number", *_COMPARING) or text.endswith("的")):
        return False
    if leads:
        return not _holds(clause, *_ASKING, *_STEERING) or (unread and not _holds(clause, "lift", "by", "each", "top"))
    if _holds(clause, *_ASKING, *_STEERING, *_COMPARING):
        return False
    if unread:
        return not (_DEMANDING.match(text) or text.endswith("的"))
    return not _holds(clause, "facet", "other", "together", "both") and not (
        _holds(clause, "role") and text.endswith("的")
    )


def account_for_words(sentence: Sentence, linker: Linker) -> None:
    """Leaves no `word`, `measure` or `unknown` token behind."""
    _read_quoted_keywords(sentence, linker)
    for token in sentence.all("unknown"):
        _refuse_unless_in_titles(sentence, token, linker)
    for token in sentence.all("word", "measure"):
        if _is_harmless(sentence, token):
            use(token)
    for unread, group in groupby(list(sentence.tokens), key=lambda token: token.kind in ("word", "measure")):
        if unread:
            _read_as_keywords(sentence, list(group), linker)


def _make_keyword(token: Token, *words: str) -> None:
    token.kind, token.condition = "value", tuple(Titled(words=word) for word in words)


def _read_quoted_keywords(sentence: Sentence, linker: Linker) -> None:
    """After 题名含, the words are meant as written, whatever they name."""
    for cue in sentence.all("keyword", "title"):
        following = list(sentence.rightward(cue))
        words = sentence.after(cue, "role", "not", "de" if cue.kind == "keyword" else "role")
        if words.kind in ("name", "unknown", "word", "measure") or "quoted" in words.arguments:
            run = [words]
            for token in following[following.index(words) + 1 :]:
                if token.kind not in ("name", "unknown", "word", "measure", "facet") or token.start != run[-1].end:
                    break
                run.append(token)
            use(cue, *run, *(token for token in sentence.between(cue, words) if token.kind == "role"))
            _make_keyword(words, "".join(token.text for token in run).strip("“”\"'‘’《》「」"))
        elif cue.kind == "keyword":
            use(cue)


def _refuse_unless_in_titles(sentence: Sentence, token: Token, linker: Linker) -> None:
    type, names = token.type, linker.names
    if type == "title" and (words := [word for word in cut(token.text) if len(word) > 1]):
        if "".join(words) == token.text and len(words) < 5 and all(map(names.titles_containing, words)):
            return _make_keyword(token, *words)
    elif type not in ("holding", "title", "person") and len(token.text) > 1 and names.titles_containing(token.text):
        return _make_keyword(token, token.text)
    near = [] if type in ("holding", "title") else linker.near_names(type, token.text)
    raise refusals.unknown_name(type, token.text, near, [sentence.reworded(token, name) for name in near])


def _is_harmless(sentence: Sentence, token: Token) -> bool:
    clause = sentence.clause(token)
    earlier, later = clause[: clause.index(token)], clause[clause.index(token) + 1 :]
    before, after = sentence.before(token, "word"), sentence.after(token, "word")
    # 导师让我查…: what comes before the request, and before any name, is its occasion.
    requests = [place for place, other in enumerate(later) if other.kind == "request"]
    if requests and not _holds(earlier, *_CONTENT) and not _holds(later[: requests[0]], *_CONTENT, *_COMPARING):
        return not _holds(later[: requests[0]], "de") or _holds(later[requests[0] :], *_CONTENT)
    if token.kind == "measure" or before.kind == "not":
        return False
    # 下个月去托克逊县踏勘，想看看当地的资料: a clause that only sets the scene.
    scene = not _holds(clause, *_ASKING, *_STEERING, *_COMPARING) and clause[-1].kind not in ("de", "thing")
    if scene and any(t.start > token.end and t not in clause for t in sentence.all("thing", *_ASKING)):
        return True
    if after.kind == "de" or (
        before.kind in _CONTENT and any(m.type in ("person", "organisation") for m in before.meanings)
    ):
        return part_of_speech(token.text)[:1] in _FUNCTION_WORDS[:-1] and after.kind != "de"
    tag = part_of_speech(token.text)
    return tag[:1] in _FUNCTION_WORDS or (tag in ("v", "l", "i") and after.kind != "thing")


def _read_as_keywords(sentence: Sentence, run: list[Token], linker: Linker) -> None:
    text = "".join(token.text for token in run)
    measures = [token for token in run if token.kind == "measure"]
    before, after = sentence.before(run[0]), sentence.after(run[-1], "de")
    # 储量核实报告 is a kind of title; 储量是多少 and 储量大于 ask what the catalogue does not hold.
    as_title = after.kind in ("thing", "name", "value") or (not measures and before.kind not in ("which", "many"))
    if after.kind in (*_COMPARING, "number", "most", "least") or before.kind in ("by", "each", "most", "least"):
        as_title = False
    if before.kind == "de" and after.kind in ("many", "which") and sentence.has("thing"):
        as_title = False
    if measures and sentence.after(run[-1]).kind == "de":
        as_title = False
    if as_title:
        for words in ([text], [token.text for token in run]):
            if all(len(word) > 1 and linker.names.titles_containing(word) for word in words) and len(words) <= 10:
                use(*run)
                run[0].end = run[-1].end
                return _make_keyword(run[0], *words)
    raise refusals.not_recorded(measures[0].text) if measures else refusals.not_understood(text)
