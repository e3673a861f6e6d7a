"""Characters as the numbers that the model reads."""

import numpy as np
from numpy.typing import NDArray

UNKNOWN = 0


class Alphabet:
    def __init__(self, characters: str) -> None:
        self.characters = characters
        self._numbers = np.full(0x10000, UNKNOWN, dtype=np.int64)
        self._numbers[[ord(character) for character in characters]] = np.arange(1, len(characters) + 1)

    def encode(self, texts: list[str]) -> NDArray[np.int64]:
        """One row for each of these equally long texts."""
        codes = np.frombuffer("".join(texts).encode("utf-32-le"), dtype=np.uint32)
        return self._numbers.take(codes, mode="clip").reshape(len(texts), -1)


def usual_alphabet() -> Alphabet:
    """ASCII without lower case, and the punctuation, numerals, Greek and characters of GB 2312."""
    rows = (0xA1, 0xA2, 0xA6, *range(0xB0, 0xF8))
    chinese = "".join(bytes((row, cell)).decode("gb2312", "ignore") for row in rows for cell in range(0xA1, 0xFF))
    return Alphabet("".join(sorted({*map(chr, range(0x20, 0x61)), *"{|}~·〇", *chinese})))
