"""Splits a cell into the values that it lists."""

import re
import unicodedata

from geology.text import fold
from geology.unit_names import is_unit, parse_unit

_NOTHING = frozenset("无 暂无 不详 未知 不明 未填 空 缺 佚名 等 N/A NA #N/A NULL NONE NAN".split())
_SEPARATORS = r",，;；、|｜\n\r\t"
_BRACKETS = r"[(（\[【][^()（）\[\]【】]*[)）\]】]"
_ITEM = re.compile(rf"(?:{_BRACKETS}|[^{_SEPARATORS}/／])+")
# 1/5万 and 1:50,000 are one value each.
_NUMERIC_ITEM = re.compile(rf"(?:{_BRACKETS}|(?<=\d)[,，](?=\d{{3}})|[^{_SEPARATORS}])+")
_AND_OTHERS = re.compile(r"[(\[【]?等[)\]】]?$")
_SPACE_BETWEEN_CHINESE = re.compile(r"(?<=[一-鿿)）\]】])\s+(?=[一-鿿])")


def is_blank(cell: str) -> bool:
    """Whether the cell is empty, or says that there is nothing: 无, 不详, a dash."""
    if len(cell.strip()) > 10:
        return False
    text = fold(cell)
    return text.strip("()[]。") in _NOTHING or all(unicodedata.category(mark)[0] in "PS" for mark in text)


def split_list(cell: str, type: str) -> list[str]:
    """The folded values of that type. A space may part two values, or merely stand inside one."""
    if is_blank(cell):
        return []
    items = (_NUMERIC_ITEM if type in ("scale", "sheet") else _ITEM).findall(cell)
    values = (_AND_OTHERS.sub("", fold(value).strip("。")) for item in items for value in _split_spaces(item, type))
    return [value for value in values if not is_blank(value)]


def _split_spaces(item: str, type: str) -> list[str]:
    if type in ("scale", "sheet"):
        return re.split(r"\s+(?=1[:：∶/]|[A-Z]-?\d\d)", item)
    values: list[str] = []
    for word in _SPACE_BETWEEN_CHINESE.split(item.strip()):
        if values and _continues(fold(values[-1]), fold(word), type):
            values[-1] += word
        else:
            values.append(word)
    if type == "person" and len(values[-1]) == 1:
        values[-2:] = ["".join(values[-2:])]
    return values


def _continues(value: str, word: str, type: str) -> bool:
    if type == "organisation" or (type == "person" and is_unit(value) and is_unit(word)):
        return not is_unit(value) or _is_part_of(word, value)
    if type in ("category", "funding"):
        return True
    # 王 伟 and 普 查 are padded to the width of their neighbours, but 铜 锌 is two.
    return type != "commodity" and (len(value) == 1 or (len(word) == 1 and type != "person"))


def _is_part_of(word: str, unit: str) -> bool:
    """第一地质大队 after its bureau is, but after another team it is not."""
    if not is_unit(word) or word.endswith("分队"):
        return True
    return not parse_unit(word).province and not unit.endswith(("队", "所", "中心", word[-1]))
