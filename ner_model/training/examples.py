"""A labelled text, as every source of training text yields it."""

from collections.abc import Iterable
from typing import NamedTuple

from geology.text import fold
from geology.vocabulary import Mention

Piece = tuple[str, str | None]
"""Some text, and its type if it is a mention."""


class Example(NamedTuple):
    text: str
    mentions: tuple[Mention, ...]
    intent: str | None = None

    @classmethod
    def join(cls, pieces: Iterable[Piece], intent: str | None = None) -> "Example":
        text, mentions = "", []
        for written, type in pieces:
            folded = fold(written)
            if type and folded:
                mentions.append(Mention(len(text), len(text) + len(folded), type))
            text += folded
        return cls(text, tuple(mentions), intent)

    def pieces(self) -> list[Piece]:
        pieces: list[Piece] = []
        done = 0
        for start, end, type in self.mentions:
            pieces += [(self.text[done:start], None), (self.text[start:end], type)]
            done = end
        return [*pieces, (self.text[done:], None)]
