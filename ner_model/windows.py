"""Cuts text of any length into pieces that the model can read, so that each mention belongs to exactly one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_SENTENCE = re.compile(r"[^。\n]+。?")


class Window(NamedTuple):
    """The model reads `text`, which begins at `offset`; the mentions that start within `owned` are kept."""

    text: str
    offset: int
    owned: range


def windows(text: str, size: int) -> Iterator[Window]:
    """Each sentence is a window, unless it is too long. A line break parts the sentences of a labelled document."""
    for sentence in _SENTENCE.finditer(text):
        yield from overlapping_windows(sentence[0], size, sentence.start())


def overlapping_windows(text: str, size: int, offset: int = 0) -> Iterator[Window]:
    """One window if the text fits, or else windows that overlap by half."""
    margin = size // 4
    start = owned_from = 0
    while len(text) - start > size:
        yield Window(text[start : start + size], offset + start, range(owned_from, size - margin))
        start += size - 2 * margin
        owned_from = margin
    yield Window(text[start:], offset + start, range(owned_from, size))
