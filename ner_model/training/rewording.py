"""Puts other words into generated messages, so that their parts are judged by structure too, not only by word."""

from collections import defaultdict
from functools import cache, lru_cache
from itertools import groupby
from random import Random

import jieba
import jieba.posseg

from ner_model.training.examples import Piece

_MESSAGES = 0.4
_WORDS = 0.3
_COMMON = 40
_VERBS = 2000
_EXCHANGED = {
    "aside": {"n", "v", "vn", "a", "d", "i", "l", "t"},
    "other_condition": {"n", "v", "vn", "a", "b"},
    # An unknown noun in a request may be a condition, so only the manner of asking is varied.
    "request": {"v", "d"},
}


class Rewording:
    def __init__(self, random: Random) -> None:
        self._random = random

    def vary(self, pieces: list[Piece]) -> list[Piece]:
        if self._random.random() > _MESSAGES:
            return pieces
        varied: list[Piece] = []
        for (type, part), run in groupby(pieces, lambda piece: (piece.type, piece.part)):
            if type:
                varied += run
            else:
                words = _words("".join(piece.text for piece in run))
                varied.append(Piece("".join(self._exchange(word, part) for word in words), None, part))
        return varied

    def _exchange(self, word: str, part: str) -> str:
        kind = jieba.posseg.dt.word_tag_tab.get(word)
        if len(word) > 1 and kind in _EXCHANGED[part] and self._random.random() < _WORDS:
            return self._random.choice(words_by_kind()[kind])
        return word


@lru_cache(maxsize=1 << 16)
def _words(text: str) -> list[str]:
    return list(jieba.cut(text, HMM=False))


@cache
def words_by_kind() -> dict[str, list[str]]:
    """jieba's common words, by part of speech."""
    jieba.initialize()
    words = defaultdict(list)
    for word, kind in jieba.posseg.dt.word_tag_tab.items():
        if 1 < len(word) < 5 and jieba.get_FREQ(word, 0) > _COMMON and "矿" not in word and "岩" not in word:
            words[kind].append(word)
    return words


def common_verbs() -> list[str]:
    return sorted(words_by_kind()["v"], key=jieba.get_FREQ, reverse=True)[:_VERBS]
