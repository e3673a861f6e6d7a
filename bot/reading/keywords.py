"""Words that name nothing in the graph: a search of the titles if they have them, and otherwise a refusal."""

import re
from itertools import dropwhile, takewhile

from actions import refusals
from actions.linking import Linker
from bot.reading.tokens import COMPARING, Sentence, Token, use
from cypher_templates.conditions import Titled
from geology.dictionary import cut

_LEADS_TO_KEYWORD = re.compile(r"[里中含有带为是写着了:“\"‘'「]|含有|包含|包括|出现|提到|涉及")
_TRADE_WORDS = ("地质", "勘查", "勘察", "找矿", "调查", "研究")


def _make_keyword(token: Token, *words: str) -> None:
    token.kind, token.meanings, token.condition = "value", [], tuple(Titled(words=word) for word in words)


def read_stated_keywords(sentence: Sentence) -> None:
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


def refuse_unless_in_titles(sentence: Sentence, token: Token, linker: Linker) -> None:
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


def read_as_keywords(sentence: Sentence, run: list[Token], linker: Linker) -> None:
    text = "".join(token.text for token in run)
    measures = [token for token in run if token.kind == "measure"]
    if _may_be_in_titles(sentence, run, bool(measures)):
        # Titles put other words between these (泥石流灾害治理); but 图 or 地质 is part of the word beside it.
        start, end = run[0].start, run[-1].end
        alone = re.sub(r" (\S)(?!\S)", r"\1", " ".join(token.text for token in run))
        joined = (
            "地质" * sentence.text.endswith("地质", 0, start) + alone + "地质" * sentence.text.startswith("地质", end)
        )
        for words in (joined.split(), alone.split(), [text]):
            if len(words) <= 10 and all(len(word) > 1 and linker.names.titles_containing(word) for word in words):
                use(*run)
                run[0].end = end
                return _make_keyword(run[0], *words)
    if not measures and len(text) > 1 and sentence.after(run[-1]).arguments in (("author",), ("leader",)):
        raise refusals.unknown_name("person", text, linker.near_names("person", text))
    raise refusals.not_recorded(measures[0].text) if measures else refusals.not_understood(text)


def _may_be_in_titles(sentence: Sentence, run: list[Token], is_measure: bool) -> bool:
    """储量核实报告 is a kind of title; 储量是多少 and 储量大于 ask what the catalogue does not hold."""
    before, after = sentence.before(run[0]), sentence.after(run[-1], "de")
    if after.kind in (*COMPARING, "number", "most", "least") or before.kind in ("by", "each", "most", "least"):
        return False
    if is_measure:
        return sentence.after(run[-1]).kind in ("thing", "name") or (
            run[-1].kind == "word" and run[-1].text[-1] in "图表书"
        )
    asks_for_it = before.kind == "de" and after.kind in ("many", "which") and sentence.has("thing")
    return not asks_for_it and not any(token.kind == "value" and token.type == "holding" for token in sentence.tokens)
