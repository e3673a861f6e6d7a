"""Which holding a report belongs to, judged by the 档号 or title in its path."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePath

from geology.text import fold

_TOKEN = re.compile(r"[A-Z0-9]+|[^\W_A-Z0-9]+")
_SHORTEST_TITLE = 6
# As likely to be a year, or an item's place in its folder.
_DOUBTFUL_ID = re.compile(r".{1,3}|(?:19|20)\d\d")
_DOUBTFUL, _INSIDE, _TITLE, _LEADING, _WHOLE = range(5)
_DESCRIBES_WORK = re.compile(r".{4,}(?:报告|说明书|总结|设计|[预普详勘调]查|勘探|研究|评价|图)")


class Attacher:
    """A file name cannot hold 1:5万 or A/12, so punctuation is not compared."""

    def __init__(self, holdings: Iterable[tuple[str, str]]) -> None:
        """Takes folded 档号, each with a title."""
        self._by_id: dict[str, set[str]] = defaultdict(set)
        self._by_title: dict[str, set[str]] = defaultdict(set)
        for key, title in holdings:
            self._by_id["-".join(_TOKEN.findall(key))].add(key)
            self._by_title["".join(_TOKEN.findall(fold(title)))].add(key)

    def holdings_named(self, names: Sequence[str]) -> set[str]:
        """By the strongest sign; weaker ones only choose among its holdings. Several if the path is ambiguous."""
        signs: dict[tuple[int, int], set[str]] = defaultdict(set)
        for name in _without_suffix(names):
            for strength, keys in self._signs(_TOKEN.findall(fold(name))):
                signs[strength] |= keys
        named: set[str] = set()
        for strength in sorted(signs, reverse=True):
            named = (named & signs[strength]) or named or signs[strength]
        return named

    def _signs(self, tokens: list[str]) -> Iterator[tuple[tuple[int, int], set[str]]]:
        for start in range(len(tokens)):
            for end in range(start + 1, len(tokens) + 1):
                if (id := "-".join(tokens[start:end])) in self._by_id:
                    if not _DOUBTFUL_ID.fullmatch(id):
                        kind = _INSIDE if start else _WHOLE if end == len(tokens) else _LEADING
                        yield (kind, len(id)), self._by_id[id]
                    elif start == 0:
                        yield (_DOUBTFUL, end == len(tokens)), self._by_id[id]
            rest = "".join(tokens[start:])
            for end in range(_SHORTEST_TITLE, len(rest) + 1):
                if rest[:end] in self._by_title:
                    yield (_TITLE, end), self._by_title[rest[:end]]


def own_holding(path: Path, names: Sequence[str], heading: str) -> tuple[str, str]:
    """The 档号 and title of a report that no catalogue lists. The files of a folder with a title share them."""
    folder, title = path.parent, heading or path.stem
    for name, place in zip(reversed(_without_suffix(names)), path.parents, strict=False):
        if _DESCRIBES_WORK.search(name):
            folder, title = place, name
            break
    digest = hashlib.blake2b(bytes(folder) + title.encode(errors="replace"), digest_size=8).digest()
    return f"R{int.from_bytes(digest) % 10**12:012}", title.encode(errors="replace").decode()


def _without_suffix(names: Sequence[str]) -> list[str]:
    return [*names[:-1], PurePath(names[-1]).stem]
