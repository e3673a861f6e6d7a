"""Which known spellings a mistyped division name could be. Strict, as a wrong correction is worse than none."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from geology.divisions import package_folder, split_name

# These tell real neighbours apart (阿拉善左旗, 阿拉善右旗), so one for another is no slip.
_DIRECTIONS = frozenset("东南西北左右前中后")
_PLACE_READINGS = {
    entry[0]: entry[1:]
    for entry in (
        "尉yù 什shí 莎shā 伽jiā 勒lè 塞sài 噶gá 藏zàng 都dū 长cháng 重chóng 朝cháo 厦xià 蚌bèng 番pān 六lù 蔚yù "
        "单shàn 峙shì 铅yán 浚xùn 泌bì 犍qián 筠jūn 牟mù 宕tàn 柞zhà 涡guō 堡bǔ 曲qǔ 乐yuè 兴xīng 和hé 觉jué"
    ).split()
}
_TONE_MARKS = dict.fromkeys([0x300, 0x301, 0x304, 0x30C])
# Sounds that dialects and transliterations confuse: zh and z, -ng and -n, xun and sun.
_BLURRED = re.compile(r"(?<=^[zcs])h|(?<=n)g$")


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
        alike = _same_tone if len(written) == 2 else _same_sound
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
        return _same_sound(*wrong[0]) or _blurred(wrong[0][0]) == _blurred(wrong[0][1])
    # Among all of China's two-character names, some county sounds like almost anything if tones are ignored.
    alike = _same_sound if placed or len(stem) > 2 else _same_tone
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


@cache
def _pinyin() -> dict[str, str]:
    """pypinyin's table of characters. Importing the package would load its phrases too, at many times the cost."""
    table: dict[str, str] = json.loads((package_folder("pypinyin") / "pinyin_dict.json").read_bytes())
    return table


def _readings(character: str) -> list[str]:
    """The commonest reading, then any that place names use. What has no reading sounds only like itself."""
    usual = _pinyin().get(str(ord(character)), character).partition(",")[0]
    return [usual, _PLACE_READINGS[character]] if character in _PLACE_READINGS else [usual]


def _sounds(character: str) -> list[str]:
    return [unicodedata.normalize("NFD", reading).translate(_TONE_MARKS) for reading in _readings(character)]


def _same_tone(typed: str, meant: str) -> bool:
    return not set(_readings(typed)).isdisjoint(_readings(meant))


def _same_sound(typed: str, meant: str) -> bool:
    return not set(_sounds(typed)).isdisjoint(_sounds(meant))


def _blurred(character: str) -> str:
    return _BLURRED.sub("", _sounds(character)[-1]).replace("xu", "su")
