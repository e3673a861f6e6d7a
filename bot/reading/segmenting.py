"""Cuts a message into tokens that cover all of it.

The tagger's mentions, the archive's names, cue words and exact forms are all candidates, and the cheapest cover wins.
Only where that leaves characters unexplained are typos, unknown names and everyday words considered.
"""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import groupby, pairwise, takewhile

from actions.linking import Linker
from bot.reading.exact_forms import exact_tokens
from bot.reading.tokens import Sentence, Token, cue_words
from geology import dictionary
from geology.units import is_unit
from geology.vocabulary import Mention

_UNEXPLAINED = 3.0
_UNIT_ENDING = re.compile("[队局院厅所司部会站]|中心|大学|(?<=[一二三四五六七八九十])(?:区调|水文)")
_NUMBERED_TEAM = re.compile(r"(?:[〇零一二三四五六七八九]{3}|(?<!\d)\d{3})(?:地质)?大?队")
_NAME_ENDING = re.compile("[县市州旗盟队局院带组群]$")


def segment(text: str, mentions: Sequence[Mention], linker: Linker) -> Sentence:
    text = re.sub("幺(?=[〇零幺一二三四五六七八九])|(?<=[〇零幺一二三四五六七八九])幺", "一", text)
    mentions = [mention for mention in mentions if not re.search("[、,。]", text[mention.start : mention.end])]
    candidates = [*exact_tokens(text, linker.names), *_listed(text, linker), *_linked(text, mentions, linker)]
    tagged = {(start, end): type for start, end, type in mentions}
    for token in candidates:
        token.tagged = tagged.get((token.start, token.end))
    candidates = _outside_unknown_units(text, mentions, candidates)
    tokens = _cheapest_cover(text, candidates)
    if unexplained := [token.start for token in tokens if token.kind == "word"]:
        candidates += _homophones(text, unexplained, tagged, linker)
        candidates += _everyday_words(text, unexplained)
        plain = _cheapest_cover(text, candidates)
        mentions = [mention for mention in mentions if not _is_name_among_words(mention, plain)]
        mentions += _untagged_divisions(plain)
        candidates += _doubtful_names(
            text, [m for m in mentions if any(m.start <= p < m.end for p in unexplained)], linker
        )
        tokens = list(_with_everyday_words(_cheapest_cover(text, candidates)))
    return Sentence(text, _with_lengthened_divisions(tokens))


def _with_lengthened_divisions(tokens: list[Token]) -> list[Token]:
    """金沙湾市的资料 names a place that is not known, and not gold in 沙湾市."""
    for place, (first, name, after) in enumerate(zip(tokens, tokens[1:], tokens[2:], strict=False)):
        stray = first.kind == "name" and len(first.text) == 1
        if stray and name.kind == "name" and name.text[-1] in "县市" and after.text[0] in "的有":
            unknown = Token(first.start, name.end, first.text + name.text, "unknown", ("region",))
            return [*tokens[:place], unknown, *tokens[place + 2 :]]
    return tokens


def _listed(text: str, linker: Linker) -> Iterator[Token]:
    cues = cue_words()
    for start in range(len(text)):
        for end in range(start + 1, min(len(text), start + linker.longest) + 1):
            written = text[start:end]
            if _splits_a_latin_word(text, start, end):
                continue
            if cue := cues.get(written):
                yield Token(start, end, written, cue[0], cue[1:])
            elif meanings := linker.meanings(written):
                yield Token(start, end, written, "name", meanings=meanings)


def _splits_a_latin_word(text: str, start: int, end: int) -> bool:
    """The LI of LIST is not lithium."""
    return any(0 < edge < len(text) and re.fullmatch("[A-Z]{2}", text[edge - 1 : edge + 1]) for edge in (start, end))


def _linked(text: str, mentions: Sequence[Mention], linker: Linker) -> Iterator[Token]:
    """The tagger's mentions that are not spelt as listed; and short names of units, which no list could hold."""
    spans = set(mentions)
    for ending in list(_UNIT_ENDING.finditer(text))[:8]:
        starts = range(max(0, ending.start() - 24), ending.start())
        spans.update(Mention(start, ending.end(), "organisation") for start in starts if _may_open_unit(text, start))
    for start, end, type in sorted(spans):
        written = text[start:end]
        in_full = written + "队" * written.endswith(("区调", "水文"))
        if written not in cue_words() and not linker.meanings(written) and (meanings := linker.link(type, in_full)):
            yield Token(start, end, written, "name", meanings=meanings)


def _may_open_unit(text: str, start: int) -> bool:
    """Not the middle of a number: 十一队 must never be read as 一队."""
    return not (
        start
        and re.fullmatch(r"[第\d〇零一二三四五六七八九十][\d〇零一二三四五六七八九十]", text[start - 1 : start + 1])
    )


def _outside_unknown_units(text: str, mentions: Sequence[Mention], candidates: list[Token]) -> list[Token]:
    """青海地矿局第一地质大队 is an unknown unit, not 青海 and the archive's own 第一地质大队."""
    numbered = [Mention(*match.span(), "organisation") for match in _NUMBERED_TEAM.finditer(text)]
    for start, end, type in [*mentions, *numbered]:
        if type != "organisation" or not is_unit(text[start:end]):
            continue
        inside = [t for t in candidates if start <= t.start and t.end <= end]
        pieces = [t for t in _cheapest_cover(text[:end], inside) if t.start >= start and t.kind in ("name", "word")]
        run_together = any(a.end == b.start or "word" in (a.kind, b.kind) for a, b in pairwise(pieces))
        run_together |= (start, end, type) in numbered
        if run_together and not any(t.kind == "name" and t.start <= start and end <= t.end for t in candidates):
            candidates = [t for t in candidates if t not in inside]
            candidates.append(Token(start, end, text[start:end], "unknown", (type,)))
    return candidates


def _homophones(text: str, unexplained: list[int], tagged: Container[tuple[int, int]], linker: Linker) -> list[Token]:
    spans = {
        (start, end)
        for place in unexplained[:40]
        for start in range(max(0, place - 10), place + 1)
        for end in range(max(place + 1, start + 2), min(len(text), start + 12) + 1)
    }
    return [
        Token(start, end, text[start:end], "name", ("corrected", spelling), linker.meanings(spelling))
        for start, end in sorted(spans)
        if (spelling := linker.homophone(text[start:end]))
        and spelling != text[start:end]
        and dictionary.part_of_speech(text[start:end]) in dictionary.PROPER_NOUNS
        and ((start, end) in tagged or _is_not_two_words(text, start, end))
    ]


def _everyday_words(text: str, unexplained: list[int]) -> list[Token]:
    spans = {
        (start, start + size)
        for place in unexplained
        for size in (2, 3, 4)
        for start in range(place - size + 1, place + 1)
    }
    return [
        Token(start, end, text[start:end], "word")
        for start, end in sorted(spans)
        if start >= 0 and end <= len(text) and dictionary.part_of_speech(text[start:end])
    ]


def _is_name_among_words(mention: Mention, tokens: list[Token]) -> bool:
    """The tagger has only run on past a name that is known: 杨新民先生."""
    parts = [token for token in tokens if token.start < mention.end and mention.start < token.end]
    words = [token for token in parts if token.kind == "word"]
    counted = any(first.kind == "number" and second.kind == "counter" for first, second in pairwise(parts))
    named = any(token.kind == "name" and (len(token.text) > 2 or counted) for token in parts)
    return named and all(map(_is_no_part_of_a_name, words))


def _is_no_part_of_a_name(word: Token) -> bool:
    tag = dictionary.part_of_speech(word.text)
    return tag not in dictionary.PROPER_NOUNS if len(word.text) > 1 else tag in ("v", "p")


def _untagged_divisions(tokens: list[Token]) -> Iterator[Mention]:
    """Loose characters before 县 or 市 are a name, whatever the tagger says."""
    for place, token in enumerate(tokens):
        if token.text in ("县", "市"):
            loose = list(takewhile(lambda t: t.kind == "word" and len(t.text) == 1, reversed(tokens[:place])))
            if len(loose) > 1:
                yield Mention(loose[-1].start, token.end, "region")


def _is_not_two_words(text: str, start: int, end: int) -> bool:
    """False where the span cuts an everyday word in two, as 行铜 does in 进行铜矿."""
    straddling = (text[edge - 1 : edge + 1] for edge in (start, end) if 0 < edge < len(text))
    return end - start > 2 or not any(map(dictionary.part_of_speech, straddling))


def _doubtful_names(text: str, mentions: list[Mention], linker: Linker) -> Iterator[Token]:
    for start, end, type in mentions:
        written = text[start:end]
        if spelling := linker.slip(type, written):
            meanings = linker.meanings(spelling) or linker.link(type, spelling)
            yield Token(start, end, written, "name", ("corrected", spelling), meanings, type)
        elif _NAME_ENDING.search(written) or text.startswith("矿区", end) or not _is_everyday(written):
            yield Token(start, end, written, "unknown", (type,))


def _is_everyday(written: str) -> bool:
    words = dictionary.cut(written)
    return all(
        word in cue_words() or (len(word) > 1 and dictionary.part_of_speech(word) not in dictionary.PROPER_NOUNS)
        for word in words
    )


def _cost(token: Token) -> float:
    if token.kind == "unknown":
        return 1.0 if token.type in ("holding", "title") else 2.9
    if token.kind == "word":
        return 2.95
    if "corrected" in token.arguments:
        return 1.9
    if token.arguments == ("quoted",) and token.text[0] != "《":
        return 3.9
    if token.tagged and token.kind == "name":
        return 0.6
    return 1.1 if len(token.text) == 1 else 1.0


def _cheapest_cover(text: str, candidates: list[Token]) -> list[Token]:
    """Of two covers that cost the same, the one whose tokens were offered first. Unexplained characters are words."""
    starting: list[list[Token]] = [[] for _ in text]
    for token in candidates:
        starting[token.start].append(token)
    best: list[tuple[float, Token | None]] = [(0.0, None)] * (len(text) + 1)
    for place in reversed(range(len(text))):
        best[place] = (best[place + 1][0] + _UNEXPLAINED, None)
        for token in starting[place]:
            # Longer tokens win ties, as in reading from the left.
            cost = best[token.end][0] + _cost(token) - 1e-4 * len(token.text) * (1 - place / len(text))
            if cost < best[place][0] - 1e-9:
                best[place] = (cost, token)
    tokens, place = [], 0
    while place < len(text):
        tokens.append(best[place][1] or Token(place, place + 1, text[place], "word"))
        place = tokens[-1].end
    return tokens


def _with_everyday_words(tokens: list[Token]) -> Iterator[Token]:
    """Joins unexplained characters into words, with the single characters beside them: 金额 is not gold."""
    for loose, group in groupby(tokens, key=lambda token: len(token.text) == 1 and token.kind != "stop"):
        run = list(group)
        if not loose or all(token.kind != "word" for token in run):
            yield from run
            continue
        for word in dictionary.cut("".join(token.text for token in run)):
            parts, run = run[: len(word)], run[len(word) :]
            if any(token.kind == "word" for token in parts):
                yield Token(parts[0].start, parts[-1].end, word, "word")
            else:
                yield from parts
