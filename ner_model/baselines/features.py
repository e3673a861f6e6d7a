"""What the forest and the feature CRF know of a character, in place of the case and suffixes of English."""

import logging
import unicodedata
import zlib

import jieba
import jieba.posseg

jieba.setLogLevel(logging.WARNING)


def character_class(character: str) -> str:
    return "numeral" if character in "〇零一二三四五六七八九十百千万" else unicodedata.category(character)


def word_features(text: str) -> list[tuple[str, str]]:
    """For each character, its word's part of speech and its own place in that word."""
    return [
        (part, "S" if len(word) == 1 else "B" if place == 0 else "E" if place == len(word) - 1 else "I")
        for word, part in jieba.posseg.cut(text, HMM=False)
        for place in range(len(word))
    ]


def as_number(feature: str) -> int:
    """Trees split on numbers. This one fits a float32 exactly."""
    return zlib.crc32(feature.encode()) >> 8
