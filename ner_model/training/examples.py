"""A labelled text, as every source of training text yields it."""

from collections.abc import Iterable
from typing import NamedTuple

from geology.text import fold
from geology.vocabulary import Mention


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
