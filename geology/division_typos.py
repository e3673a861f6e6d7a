"""Which known spellings a mistyped division name could be. Strict, as a wrong correction is worse than none."""

from collections import defaultdict
from collections.abc import Iterable

from geology.divisions import split_name
from geology.sounds import blurred, same_sound, same_tone

# These tell real neighbours apart (阿拉善左旗, 阿拉善右旗), so one for another is no slip.
_DIRECTIONS = frozenset("东南西北左右前中后")


class TypoFinder:
    """`full` spellings carry a rank word, which must be typed right; `short` ones are bare."""

    def __init__(self, full: Iterable[str], short: Iterable[str]) -> None:
        self._full = _index(full)
        self._short = _index(short)

    def homophones(self, written: str, *, placed: bool) -> list[str]:
        """Full spellings that sound like `written`. `placed`: the province is known, so less is asked."""
        return [each for each in self._alike(written, len(written)) if _is_homophone(written, each, placed=placed)]

    def full_matches(self, written: str, *, placed: bool) -> list[str]:
        """Homophones or, failing that, full spellings with one character wrong or missing."""
        return self.homophones(written, placed=placed) or [
            each
            for length in (len(written), len(written) + 1)
            for each in self._alike(written, length)
            if _is_slip(written, each, shortest_stem=3 if placed else 4)
        ]

    def short_matches(self, written: str) -> list[str]:
        """Bare names with one homophone; in a name of two characters even its tone must agree."""
        alike = same_tone if len(written) == 2 else same_sound
        return [
            each
            for each in _sharing(self._short, written, len(written))
            if len(wrong := _differences(written, each)) == 1 and alike(*wrong[0])
        ]

    def _alike(self, written: str, length: int) -> list[str]:
        return [each for each in _sharing(self._full, written, length) if each[-1] == written[-1]]


def _index(spellings: Iterable[str]) -> dict[tuple[str, int], list[str]]:
    index = defaultdict(list)
    for spelling in spellings:
        for character in spelling[:2]:
            index[character, len(spelling)].append(spelling)
    return index


def _sharing(index: dict[tuple[str, int], list[str]], written: str, length: int) -> list[str]:
    """Spellings of that length that have one of the first two characters of `written` among their own first two."""
    return list(dict.fromkeys(each for character in written[:2] for each in index.get((character, length), ())))


def _differences(written: str, spelling: str) -> list[tuple[str, str]]:
    return [(typed, meant) for typed, meant in zip(written, spelling, strict=True) if typed != meant]


def _is_homophone(written: str, spelling: str, *, placed: bool) -> bool:
    stem, rank = split_name(spelling)
    wrong = _differences(written, spelling)
    if not rank or len(wrong) > max(len(stem) // 2, 1):
        return False
    if len(stem) > 2 and len(wrong) == 1:
        return same_sound(*wrong[0]) or blurred(wrong[0][0]) == blurred(wrong[0][1])
    # Among all of China's two-character names, some county sounds like almost anything if tones are ignored.
    alike = same_sound if placed or len(stem) > 2 else same_tone
    return all(alike(*pair) for pair in wrong)


def _is_slip(written: str, spelling: str, *, shortest_stem: int) -> bool:
    """One character is wrong or missing, and enough of the name is left to be sure of it."""
    at = next((index for index, typed in enumerate(written) if typed != spelling[index]), len(written))
    replaced = len(written) == len(spelling)
    if written[at + replaced :] != spelling[at + 1 :] or at == len(spelling):
        return False
    if spelling[at] in _DIRECTIONS and replaced and written[at] in _DIRECTIONS:
        return False
    stem = split_name(spelling)[0]
    return len(stem) >= shortest_stem if at < len(stem) else len(spelling) >= 6
