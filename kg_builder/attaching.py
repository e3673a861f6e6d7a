"""Which holding a report belongs to, judged by the 档号 or title in its path."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path, PurePath

from geology.text import fold

_TOKEN = re.compile(r"[A-Z0-9]+|[^\W_A-Z0-9]+")
_SHORTEST_TITLE = 6
# As likely to be a year, or an item's place in its folder.
_DOUBTFUL_ID = re.compile(r".{1,3}|(?:19|20)\d\d")
_DOUBTFUL, _INSIDE, _TITLE, _LEADING, _WHOLE = range(5)
_DESCRIBES_WORK = re.compile(r".{4,}(?:报告|说明书|总结|设计|[预普详勘调]查|勘探|研究|评价|图)")
_NAMES_A_PLACE = re.compile(r"[省区县市旗州幅山沟河湖]|矿(?!产)|盆地|[煤油气]田")
_FULL_TITLE = re.compile(r".+[省区县市旗].+(?:[预普详勘调]查|勘探)")
_COMMON_WORDS = re.compile(r"^.{2,5}?(?:省|自治区)|[预普详勘调]查|勘探|地质|报告")
_COUNTED = re.compile("[年月比]")


class Attacher:
    """A file name cannot hold 1:5万 or A/12, so punctuation is not compared."""

    def __init__(self, holdings: Iterable[tuple[str, str]]) -> None:
        """Takes folded 档号, each with a title."""
        self._by_id: dict[str, set[str]] = defaultdict(set)
        self._by_title: dict[str, set[str]] = defaultdict(set)
        self._titles: dict[str, str] = {}
        for key, title in holdings:
            self._titles[key] = title
            self._by_id["-".join(_TOKEN.findall(key))].add(key)
            self._by_title[_letters(title)].add(key)

    def holdings_named(self, names: Sequence[str], title: str = "") -> set[str]:
        """By the strongest sign; weaker ones only choose among its holdings. Several if the path is ambiguous.

        `title` is the report's own. It overrules a number that may be no 档号, and decides where the path does not.
        """
        signs: dict[tuple[int, int], set[str]] = defaultdict(set)
        for name in _without_suffix(names):
            for strength, keys in self._signs(_TOKEN.findall(fold(name))):
                if strength[0] == _DOUBTFUL:
                    keys = {key for key in keys if not _is_other_work(title, self._titles[key])}
                signs[strength] |= keys
        named: set[str] = set()
        for strength in sorted(signs, reverse=True):
            named = (named & signs[strength]) or named or signs[strength]
        if not named and len(title) >= _SHORTEST_TITLE:
            return self._by_title.get(_letters(title), set())
        return named

    def _signs(self, tokens: list[str]) -> Iterator[tuple[tuple[int, int], set[str]]]:
        for start in range(len(tokens)):
            for end in range(start + 1, len(tokens) + 1):
                written = "-".join(tokens[start:end])
                # A spreadsheet drops the zeros that a file's name keeps.
                id = written if written in self._by_id or _DOUBTFUL_ID.fullmatch(written) else written.lstrip("0")
                if id in self._by_id:
                    if not _DOUBTFUL_ID.fullmatch(id):
                        kind = _INSIDE if start else _WHOLE if end == len(tokens) else _LEADING
                        yield (kind, len(id)), self._by_id[id]
                    elif start == 0 and not _COUNTED.match("".join(tokens[end:])):
                        yield (_DOUBTFUL, end == len(tokens)), self._by_id[id]
            rest = "".join(tokens[start:])
            for end in range(_SHORTEST_TITLE, len(rest) + 1):
                if rest[:end] in self._by_title:
                    yield (_TITLE, end), self._by_title[rest[:end]]


def own_holding(path: Path, names: Sequence[str], heading: str) -> tuple[str, str]:
    """The 档号 and title of a report that no catalogue lists. The files of a folder with a title share them."""
    folder, title = path.parent, heading or path.stem
    for name, place in zip(reversed(_without_suffix(names)), path.parents, strict=False):
        # A folder such as 已扫描的成果报告 holds the reports of many works.
        is_shelf = name != PurePath(names[-1]).stem and (
            not _NAMES_A_PLACE.search(name) or _is_other_work(heading, name)
        )
        if _DESCRIBES_WORK.search(name) and not is_shelf:
            folder, title = place, name
            break
    digest = hashlib.blake2b(bytes(folder) + title.encode(errors="replace"), digest_size=8).digest()
    return f"R{int.from_bytes(digest) % 10**12:012}", title.encode(errors="replace").decode()


def _is_other_work(title: str, other: str) -> bool:
    """Whether it is a whole title, and the two share little of their wording."""
    ours, theirs = (set(pairwise(_COMMON_WORDS.sub("", _letters(text)))) for text in (title, other))
    return bool(_FULL_TITLE.match(title)) and 2 * len(ours & theirs) <= min(len(ours), len(theirs))


def _letters(title: str) -> str:
    return "".join(_TOKEN.findall(fold(title)))


def _without_suffix(names: Sequence[str]) -> list[str]:
    return [*names[:-1], PurePath(names[-1]).stem]
