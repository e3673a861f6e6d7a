"""How characters sound, for recognising the homophones that input methods produce."""

import json
import re
import unicodedata
from functools import cache

from geology.divisions import package_folder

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


@cache
def _pinyin() -> dict[str, str]:
    """pypinyin's table of characters. Importing the package would load its phrases too, at many times the cost."""
    table: dict[str, str] = json.loads((package_folder("pypinyin") / "pinyin_dict.json").read_bytes())
    return table


def _readings(character: str) -> list[str]:
    """The commonest reading, then any that place names use. What has no reading sounds only like itself."""
    usual = _pinyin().get(str(ord(character)), character).partition(",")[0]
    return [usual, _PLACE_READINGS[character]] if character in _PLACE_READINGS else [usual]


@cache
def _sounds(character: str) -> list[str]:
    return [unicodedata.normalize("NFD", reading).translate(_TONE_MARKS) for reading in _readings(character)]


def same_tone(typed: str, meant: str) -> bool:
    return not set(_readings(typed)).isdisjoint(_readings(meant))


def same_sound(typed: str, meant: str) -> bool:
    return not set(_sounds(typed)).isdisjoint(_sounds(meant))


@cache
def blurred(character: str) -> str:
    return _BLURRED.sub("", _sounds(character)[-1]).replace("xu", "su")
