"""Names that the end of a half-typed question may be the start of."""

import re
from collections.abc import Iterator
from itertools import islice

from pydantic import BaseModel, Field

from actions.hierarchy import Hierarchy
from geology.ontology import TYPES
from geology.text import fold, fold_with_offsets
from graph_store.names import Names

MOST_COMPLETIONS = 8
_UNNAMED = ("holding", "year", "scale", "secrecy")


class Completion(BaseModel):
    name: str
    type: str
    replaces: str = Field(description="The end of the text, for which `name` stands.")


class Completer:
    """All of one view's spellings in one string, the most held first, so that a search can stop early."""

    def __init__(self, names: Names, hierarchy: Hierarchy) -> None:
        ranked = []
        for type in TYPES.keys() - _UNNAMED:
            entries = names.entities(type)
            for spelling, name in [*((name, name) for name in entries), *names.spellings(type).items()]:
                held = sum(entries[member].holdings for member in hierarchy.widen(type, name) if member in entries)
                ranked.append((-held, fold(spelling), name, type))
        self._meanings: dict[str, list[tuple[str, str]]] = {}
        for _, spelling, name, type in sorted(ranked):
            self._meanings.setdefault(spelling, []).append((name, type))
        self._lines = "\n" + "\n".join(self._meanings) + "\n"

    def complete(self, text: str) -> list[Completion]:
        folded, offsets = fold_with_offsets(text)
        start = len(folded)
        while start and folded[start - 1 :] in self._lines:
            start -= 1
        for at in range(start, len(folded)):
            typed = folded[at:]
            # A character or two at the end of a sentence fits some name by chance.
            alone = at == 0 or not text[offsets[at] - 1].isalnum()
            found = dict.fromkeys(self._matching("\n" + typed) if alone or len(typed) > 1 else ())
            found |= dict.fromkeys(self._matching(typed) if len(typed) > (1 if alone else 2) else ())
            if found:
                unfinished = (meaning for meaning in found if fold(meaning[0]) != typed)
                return [
                    Completion(name=name, type=type, replaces=text[offsets[at] :])
                    for name, type in islice(unfinished, MOST_COMPLETIONS)
                ]
        return []

    def _matching(self, part: str) -> Iterator[tuple[str, str]]:
        # Several spellings may be one name.
        for match in islice(re.finditer(re.escape(part), self._lines), 4 * MOST_COMPLETIONS):
            start, end = self._lines.rindex("\n", 0, match.end()) + 1, self._lines.index("\n", match.end())
            yield from self._meanings[self._lines[start:end]]
