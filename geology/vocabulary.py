"""Closed word lists, and the one rule that settles overlapping mentions."""

import re
from collections.abc import Iterable, Mapping
from operator import attrgetter, le
from typing import NamedTuple, Protocol, TypeVar


class Mention(NamedTuple):
    """`text[start:end]` names something of this type."""

    start: int
    end: int
    type: str


class Spanning(Protocol):
    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


SpanT = TypeVar("SpanT", bound=Spanning)
_START, _END = attrgetter("start"), attrgetter("end")


def longest(spans: Iterable[SpanT]) -> list[SpanT]:
    """In reading order and without overlaps. The longer span wins, then the earlier, then the one given first."""
    in_order = sorted(spans, key=_START)
    if all(map(le, map(_END, in_order), map(_START, in_order[1:]))):
        return in_order
    kept: list[SpanT] = []
    taken: set[int] = set()
    for span in sorted(in_order, key=lambda span: (span.start - span.end, span.start)):
        places = range(span.start, span.end)
        if taken.isdisjoint(places):
            taken.update(places)
            kept.append(span)
    return sorted(kept, key=_START)


def any_of(words: Iterable[str]) -> str:
    """A regular expression for the longest of these words."""
    return "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word))))


class Vocabulary:
    """Spellings and the normal forms that they stand for.

    In `table`, `a=b,c` says that b and c are spellings of a, and `a+b=c` that c means both.
    """

    def __init__(self, table: str) -> None:
        meanings: dict[str, tuple[str, ...]] = {}
        for entry in table.split():
            forms, _, spellings = entry.partition("=")
            for spelling in filter(None, spellings.split(",")):
                meanings[spelling] = tuple(forms.split("+"))
            meanings.update({form: (form,) for form in forms.split("+")})
        self.meanings: Mapping[str, tuple[str, ...]] = meanings
        self.pattern = re.compile(any_of(meanings))

    def read(self, text: str) -> list[str]:
        """The normal forms of all the words in `text`, each once."""
        return list(dict.fromkeys(form for word in self.pattern.findall(text) for form in self.meanings[word]))
