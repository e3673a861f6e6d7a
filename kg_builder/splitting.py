"""Cuts a report into passages short enough to quote, at its sentences and headings."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from geology.dictionary import cut_for_search
from geology.text import fold
from graph_store.contents import Passage

_SHORTEST, _USUAL, _LONGEST = 60, 240, 400
_SENTENCE = re.compile(
    rf"[^。！？]{{1,{_LONGEST}}}(?:[。！？]+[”’）)]*|\Z)|.{{1,{_LONGEST}}}[\n；;，,]|.{{1,{_LONGEST}}}", re.DOTALL
)
_HEADING = re.compile(
    r"\s*(?:\d+(?:\.\d+)+\s*[一-鿿]|[一二三四五六七八九十]+、|第.{1,3}[章节]|[（(][一二三四五六七八九十]+[）)])"
)
_UNPRINTABLE = re.compile("[\0-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_WRAP = re.compile(r"(?<=[^\n]{25}[^\s。！？])\n(?!(?<=[A-Za-z]\n)[A-Za-z])(?=\S)")
# However long its neighbour, a title, a heading or a line of a cover stands alone.
_OWN_LINE = re.compile(
    r"^(?:[^\n，,。；;]*报告"
    rf"|(?:{_HEADING.pattern}|.{{0,8}}(?:单 ?位|密 ?级) ?[:：]|[秘机绝] ?密)[^\n，,。；;]{{0,40}})$",
    re.MULTILINE,
)


def split_passages(pages: Sequence[str]) -> list[Passage]:
    """A passage may run on to the next page, and then names both."""
    pages = [_unwrapped(page) for page in pages]
    text, page_ends = "".join(pages), list(accumulate(map(len, pages)))
    passages = []
    for start, end in _spans(text, set(page_ends)):
        if quoted := text[start:end].strip():
            start = text.index(quoted, start)
            first, last = (bisect_right(page_ends, at) + 1 for at in (start, start + len(quoted) - 1))
            place = (
                f"第{start + 1}字起" if len(pages) == 1 else f"第{first}页" if first == last else f"第{first}至{last}页"
            )
            words = (word for word in cut_for_search(fold(quoted)) if word.isalnum())
            passages.append(Passage(place, quoted, " ".join(words)))
    return passages


def _unwrapped(page: str) -> str:
    """Without empty lines or idle spaces, and with each long line joined to the one that continues it."""
    lines = (" ".join(line.split()) for line in _UNPRINTABLE.sub("", page).splitlines())
    text = "\n".join(filter(None, lines)) + "\n\0"
    kept = {at for line in _OWN_LINE.finditer(text) for at in (line.start() - 1, line.end())}
    return _WRAP.sub(lambda wrap: "\n" * (wrap.start() in kept), text)[:-1]


def _spans(text: str, page_ends: set[int]) -> Iterator[tuple[int, int]]:
    start = 0
    for sentence in _SENTENCE.finditer(text):
        at = sentence.start()
        opens_a_part = text[at] == "\n" or _HEADING.match(text, at)
        if at + 1 in page_ends or (at - start >= _SHORTEST and (opens_a_part or sentence.end() - start > _USUAL)):
            yield start, at
            start = at
    yield start, len(text)
