"""Reads a mapping file, which says what unusual headers mean: one `表头 = 含义` a line."""

import re
from pathlib import Path

from geology.errors import InputError
from geology.text import fold
from kg_builder.columns import HEADERS, IGNORED, role_of
from kg_builder.sources import shown
from kg_builder.text_files import read_text

_LINE = re.compile(r"""\s*["']?(.+?)["']?\s*[=＝:：\t,，]\s*["']?([^=＝:：\t,，"']+?)["']?\s*""")


def read_mapping(path: Path) -> dict[str, str]:
    mapped: dict[str, str] = {}
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        where = f"{shown(path)} 第 {number} 行"
        if not (match := _LINE.fullmatch(line[:500])):
            raise InputError(f"{where}应写成“表头 = 含义”，如“卷名 = 题名”。")
        header, meaning = match.groups()
        role = IGNORED if fold(meaning) == "忽略" else meaning if meaning in HEADERS else role_of(meaning)
        if role is None:
            known = "、".join(headers[0] for headers in HEADERS.values())
            raise InputError(f"{where}的“{meaning}”不是已知的含义。可以写“忽略”，或：{known}。")
        if mapped.setdefault(fold(header), role) != role:
            raise InputError(f"{where}给“{header}”指定了第二种含义，请只留一种。")
    return mapped
