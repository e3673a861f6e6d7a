"""Everyday Chinese, from jieba's dictionary: word boundaries and parts of speech for what nothing else explains."""

import threading
from functools import cache
from typing import Any

PROPER_NOUNS = ("", "nr", "nrt", "nrfg", "ns", "nt", "nz")
"""The tags of names, and of what the dictionary does not list."""

_lock = threading.Lock()


def cut(text: str) -> list[str]:
    return list(_loaded()[0].cut(text, HMM=False))


def cut_for_search(text: str) -> list[str]:
    """The words, and the shorter ones inside them."""
    return list(_loaded()[0].cut_for_search(text, HMM=False))


def part_of_speech(word: str) -> str:
    """jieba's tag, such as `n`, `v` or `ns`; empty for a word that it does not list."""
    return _loaded()[1].get(word, "")


def _loaded() -> tuple[Any, dict[str, str]]:
    with _lock:
        return _load()


@cache
def _load() -> tuple[Any, dict[str, str]]:
    """Loaded on first need, and by hand: jieba's own loader trusts a cache file in the shared temporary folder."""
    import jieba

    tokenizer = jieba.Tokenizer()
    with tokenizer.get_dict_file() as file:
        fields = file.read().decode("utf-8").split()
    words, counts = fields[::3], list(map(int, fields[1::3]))
    tokenizer.FREQ = dict.fromkeys((word[:end] for word in words for end in range(1, len(word))), 0)
    tokenizer.FREQ.update(zip(words, counts, strict=True))
    tokenizer.total, tokenizer.initialized = sum(counts), True
    tags = {tag: tag for tag in set(fields[2::3])}
    return tokenizer, dict(zip(words, map(tags.__getitem__, fields[2::3]), strict=True))
