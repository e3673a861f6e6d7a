"""A labelled text, as every source of training text yields it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from geology.text import fold
from geology.vocabulary import Mention
from ner_model.labels import WINDOW
from ner_model.windows import windows


class Piece(NamedTuple):
    text: str
    type: str | None = None
    """If it is a mention."""
    part: str = "request"
    """In a message, one of `labels.PARTS`."""


class Example(NamedTuple):
    text: str
    mentions: tuple[Mention, ...]
    intent: str | None = None
    parts: tuple[str, ...] = ()
    """For a search, the part that each character belongs to."""

    @classmethod
    def join(cls, pieces: Iterable[Piece], intent: str | None = None) -> "Example":
        text, mentions, parts = "", [], []
        for written, type, part in pieces:
            folded = fold(written)
            if type and folded:
                mentions.append(Mention(len(text), len(text) + len(folded), type))
            text += folded
            parts += [part] * len(folded)
        return cls(text, tuple(mentions), intent, tuple(parts) if intent == "search" else ())

    def pieces(self) -> list[Piece]:
        pieces = []
        done = 0
        for start, end, type in self.mentions:
            pieces += [Piece(self.text[done:start]), Piece(self.text[start:end], type)]
            done = end
        return [*pieces, Piece(self.text[done:])]

    def names(self) -> list[str]:
        return [self.text[start:end] for start, end, _ in self.mentions]

    def in_windows(self) -> Iterator["Example"]:
        """The stretches that a model would read, each with what it holds of the mentions."""
        first = 0
        for text, offset, _ in windows(self.text, WINDOW):
            while first < len(self.mentions) and self.mentions[first].end <= offset:
                first += 1
            inside = [
                Mention(max(0, start - offset), min(len(text), end - offset), type)
                for start, end, type in self.mentions[first : first + len(text)]
                if start < offset + len(text)
            ]
            yield Example(text, tuple(inside))


Document = list[Example]
"""Sentences that belong together, in order."""
