"""Cuts text of any length into pieces that the model can read, so that each mention belongs to exactly one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_SENTENCE = re.compile(r"[^。]+。?")


class Window(NamedTuple):
    """The model reads `text`, which begins at `offset`; the mentions that start within `owned` are kept."""

    text: str
    offset: int
    owned: range


def windows(text: str, size: int) -> Iterator[Window]:
    """A window for each sentence. A longer sentence gets windows that overlap by half."""
    margin = size // 4
    for sentence in _SENTENCE.finditer(text):
        start, end = sentence.span()
        owned_from = 0
        while end - start > size:
            yield Window(text[start : start + size], start, range(owned_from, size - margin))
            start += size - 2 * margin
            owned_from = margin
        yield Window(text[start:end], start, range(owned_from, size))
