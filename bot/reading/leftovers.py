"""Accounts for every word that is neither a name nor a cue.

Where it stands, and what the model makes of it, tell a turn of phrase from a condition. A condition becomes a search
of the titles if they have its words, and is otherwise a reason not to answer.
"""

import re
from itertools import dropwhile, groupby, takewhile

from actions import refusals
from actions.linking import Linker
from bot.reading.dictionary import cut, part_of_speech
from bot.reading.tokens import Sentence, Token, use
from cypher_templates.conditions import Titled
from ner_model.tagger import Parse

_COMPARING = ("above", "below", "at_least", "at_most", "upward", "downward")
# jieba's tags for adverbs, conjunctions, particles, pronouns, prepositions, and words of time, place and quantity.
_FUNCTION_TAGS = tuple("dcuyeorpktfqms")
_VERB_TAGS = ("v", "l", "i", "vd", "vg")
# 90年代末, 富蕴县北部
_NARROWS = re.compile("[初末东南西北]|[早中晚后前]期|[上下]半")
_MAY_EXCLUDE = re.compile("[掉除剔弃免甭勿未非没无最]|不(?!过)|别(?!人)|以外")
_LEADS_TO_KEYWORD = re.compile(r"[里中含有带为是写着了:“\"‘'「]|含有|包含|包括|出现|提到|涉及")
_TRADE_WORDS = ("地质", "勘查", "勘察", "找矿", "调查", "研究")
_NAMING = ("name", "value", "unknown")


def account_for_words(sentence: Sentence, parse: Parse, linker: Linker) -> None:
    """Leaves no `word`, `measure`, `topic` or `unknown` token behind."""
    _read_stated_keywords(sentence)
    for token in sentence.all("unknown"):
        _refuse_unless_in_titles(sentence, token, linker)
    for token in sentence.all("topic"):
        # 研究报告 is a kind of report; 我在研究金矿 is a manner of speaking.
        names_a_kind = sentence.after(token).kind == "thing" and sentence.after(token).start == token.end
        token.kind = "word" if names_a_kind and linker.names.titles_containing(token.text) else "filler"
    runs = [
        list(run) for unread, run in groupby(sentence.tokens, key=lambda t: t.kind in ("word", "measure")) if unread
    ]
    passed_over = []
    for run, is_condition in [(run, _is_condition(sentence, run, parse)) for run in runs]:
        if is_condition:
            _read_as_keywords(sentence, run, linker)
        else:
            passed_over += [token.text for token in run if len(token.text) > 1 and not _is_function_word(token)]
            use(*run)
    if passed_over:
        sentence.notes.append(f"“{'”“'.join(dict.fromkeys(passed_over))}”没有作为条件。")


def _is_function_word(token: Token) -> bool:
    return part_of_speech(token.text).startswith(_FUNCTION_TAGS)


def _is_condition(sentence: Sentence, run: list[Token], parse: Parse) -> bool:
    text = "".join(token.text for token in run)
    if _sets_the_scene(sentence, run) and not (_MAY_EXCLUDE.search(text) and len(text) < 3):
        return False
    if any(token.kind == "measure" for token in run) or _MAY_EXCLUDE.search(text):
        return True
    before, after = sentence.before(run[0]), sentence.after(run[-1])
    is_verb = all(part_of_speech(token.text) in _VERB_TAGS or _is_function_word(token) for token in run)
    if {before.kind, after.kind} & set(_COMPARING) or before.kind in ("not", "drop", "except", "lift", "most", "least"):
        return not (is_verb and after.kind in (*_NAMING, "role"))
    if all(map(_is_function_word, run)):
        follows_name = before.kind in _NAMING and before.end == run[0].start
        return (follows_name and bool(_NARROWS.match(text))) or before.kind == "number"
    chance = parse.chance("other_condition", run[0].start, run[-1].end)
    clause = sentence.clause(run[0])
    if is_verb:
        # An unknown verb of a person or unit may be a role that is not recorded: 张三校对的.
        if _is_agent(before) and not any(token.kind == "role" for token in clause):
            return after.kind in ("de", "which", "many")
        return chance > {"de": 0.1, "thing": 0.1, "stop": 0.5, "yesno": 0.1}.get(after.kind, 1.0)
    asked = before.kind in ("which", "many", "by", "each") and after.kind not in ("facet", "thing", *_NAMING)
    asked = asked or (before.kind == "de" and after.kind in ("which", "many", "most", "least"))
    modifies = after.kind in ("de", "thing") or (after.kind in _NAMING and after.start == run[-1].end)
    if (asked or modifies) and (len(text) > 1 or chance > 0.1):
        return chance > 0.01 or not asked or not sentence.has("facet", "thing")
    if chance > 0.9 and any(token.kind in (*_NAMING, "thing", "this", "these", "narrow") for token in clause):
        return len(text) > 1
    return len(text) > 1 and not sentence.has("thing", "facet", "list", "counter", "lift", "replace", "narrow", "drop")


def _sets_the_scene(sentence: Sentence, run: list[Token]) -> bool:
    """导师让我查…, 对方声称003265…, 我爷爷刘永军…: before any name, and before the request or a name of its own."""
    if any(token.kind in _NAMING for token in sentence.leftward(run[0])):
        return False
    for token in sentence.rightward(run[-1]):
        if token.kind in ("request", "id") or _is_agent(token) or (token.kind == "value" and token.type == "holding"):
            return True
        if token.kind in (*_NAMING, *_COMPARING, "de"):
            break
    return False


def _is_agent(token: Token) -> bool:
    return any(meaning.type in ("person", "organisation") for meaning in token.meanings)


def _make_keyword(token: Token, *words: str) -> None:
    token.kind, token.meanings, token.condition = "value", [], tuple(Titled(words=word) for word in words)


def _read_stated_keywords(sentence: Sentence) -> None:
    """After 题名含, the words are meant as written, whatever they name."""
    for cue in sentence.all("keyword", "title"):
        rest = list(
            dropwhile(lambda t: t.kind == "not" or _LEADS_TO_KEYWORD.fullmatch(t.text), sentence.rightward(cue))
        )
        quoted = bool(rest) and "quoted" in rest[0].arguments
        run = rest[:1] if quoted else list(takewhile(_may_be_in_keyword, rest))
        stated = cue.kind == "keyword" or bool(run and run[0].start > cue.end)
        if stated and (quoted or any(token.kind in ("name", "unknown", "word", "measure", "topic") for token in run)):
            use(cue, *run, *(token for token in sentence.between(cue, run[0]) if token.kind == "role"))
            _make_keyword(run[0], "".join(token.text for token in run).strip("“”\"'‘’《》「」") or run[0].text)
        elif cue.kind == "keyword":
            use(cue)


def _may_be_in_keyword(token: Token) -> bool:
    if token.kind == "filler":
        return token.text in _TRADE_WORDS
    return token.kind in ("name", "unknown", "word", "measure", "facet", "topic")


def _refuse_unless_in_titles(sentence: Sentence, token: Token, linker: Linker) -> None:
    type, names = token.type, linker.names
    if type == "title":
        words = cut(token.text)
        if len(words) < 5 and all(len(word) > 1 and names.titles_containing(word) for word in words):
            return _make_keyword(token, *words)
    elif type not in ("holding", "person") and len(token.text) > 1 and names.titles_containing(token.text):
        return _make_keyword(token, token.text)
    if type == "region" and token.text[-1] not in "省市州盟县旗区":
        type = "site"
    near = [] if type in ("holding", "title") else linker.near_names(type, token.text)
    raise refusals.unknown_name(type, token.text, near, [sentence.reworded(token, name) for name in near])


def _read_as_keywords(sentence: Sentence, run: list[Token], linker: Linker) -> None:
    text = "".join(token.text for token in run)
    measures = [token for token in run if token.kind == "measure"]
    if _may_be_in_titles(sentence, run, bool(measures)):
        # 地质灾害 and 水文地质 are one phrase, though 地质 alone says nothing.
        start, end = run[0].start, run[-1].end
        phrase = (
            "地质" * sentence.text.endswith("地质", 0, start) + text + "地质" * sentence.text.startswith("地质", end)
        )
        for words in ([phrase], [text], [token.text for token in run]):
            if len(words) <= 10 and all(len(word) > 1 and linker.names.titles_containing(word) for word in words):
                use(*run)
                run[0].end = end
                return _make_keyword(run[0], *words)
    raise refusals.not_recorded(measures[0].text) if measures else refusals.not_understood(text)


def _may_be_in_titles(sentence: Sentence, run: list[Token], is_measure: bool) -> bool:
    """储量核实报告 is a kind of title; 储量是多少 and 储量大于 ask what the catalogue does not hold."""
    before, after = sentence.before(run[0]), sentence.after(run[-1], "de")
    if after.kind in (*_COMPARING, "number", "most", "least") or before.kind in ("by", "each", "most", "least"):
        return False
    if is_measure:
        return (
            sentence.after(run[-1]).kind in ("thing", "name") or run[-1].kind == "word" and run[-1].text[-1] in "图表书"
        )
    asks_for_it = before.kind == "de" and after.kind in ("many", "which") and sentence.has("thing")
    return not asks_for_it and not any(token.kind == "value" and token.type == "holding" for token in sentence.tokens)
