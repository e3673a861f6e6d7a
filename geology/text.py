"""One spelling for what people type in many ways: width, script, case and stray spaces."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

import opencc

_LOOK_ALIKES = dict(zip("査∶︰•・‧∙﹒○◯—–‐−―〜∼", "查::·····〇〇-----~~", strict=True))


@cache
def _simplifier() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")


def _fold_character(character: str) -> str:
    if character in _LOOK_ALIKES:
        return _LOOK_ALIKES[character]
    if character.isspace():
        return " "
    if unicodedata.category(character) in ("Cc", "Cf", "Cs", "Mn"):
        return "\0"
    folded = unicodedata.normalize("NFKC", character).upper()
    if len(folded) != 1 or unicodedata.category(character) in ("Nl", "No"):
        return character
    # What GB 2312 holds is already simplified: 乾 in 乾安县 must not become 干.
    if unicodedata.category(folded) == "Lo" and not folded.encode("gb2312", "ignore"):
        return str(_simplifier().convert(folded))[0]
    return folded


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        self[code] = _fold_character(chr(code))
        return self[code]


_FOLDING = _Folding()


def fold(text: str) -> str:
    """Half-width, simplified and upper-case, without invisible characters or idle spaces."""
    return fold_with_offsets(text)[0]


def fold_with_offsets(text: str) -> tuple[str, Sequence[int]]:
    """`fold(text)`, and where each of its characters stands in `text`."""
    folded = text.translate(_FOLDING)
    if " " not in folded and "\0" not in folded:
        return folded, range(len(text))
    offsets: list[int] = []
    for word in re.finditer(r"[^ \0]+", folded):
        if offsets and _separates(folded, offsets[-1], word.start()):
            offsets.append(folded.index(" ", offsets[-1]))
        offsets.extend(range(*word.span()))
    return "".join([folded[offset] for offset in offsets]), offsets


def _separates(folded: str, before: int, after: int) -> bool:
    """Spaces mean nothing in Chinese; one survives only between two Latin letters or digits."""
    neighbours = folded[before] + folded[after]
    return neighbours.isascii() and neighbours.isalnum() and " " in folded[before:after]
