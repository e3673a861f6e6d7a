"""Characters as the numbers that the model reads."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

UNKNOWN = 0
_LAST_CODE = 0xFFFF


class Alphabet:
    def __init__(self, characters: str) -> None:
        self._numbers = np.full(_LAST_CODE + 1, UNKNOWN, dtype=np.int64)
        self._numbers[_codes(characters)] = np.arange(1, len(characters) + 1)

    def encode(self, texts: Sequence[str]) -> NDArray[np.int64]:
        """One row for each text, padded to the longest."""
        length = max(map(len, texts))
        codes = _codes("".join([text.ljust(length, "\0") for text in texts]))
        return self._numbers.take(codes, mode="clip").reshape(len(texts), length)


def _codes(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), dtype=np.uint32)


def usual_characters(further: str = "") -> str:
    """ASCII without lower case, the punctuation, numerals, Greek and characters of GB 2312, and `further`."""
    rows = (0xA1, 0xA2, 0xA6, *range(0xB0, 0xF8))
    chinese = "".join(bytes((row, cell)).decode("gb2312", "ignore") for row in rows for cell in range(0xA1, 0xFF))
    characters = {*map(chr, range(0x20, 0x61)), *"{|}~·〇", *chinese, *further}
    return "".join(sorted(character for character in characters if " " <= character < chr(_LAST_CODE)))
