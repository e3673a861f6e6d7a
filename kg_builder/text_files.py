"""Reads a text file in any encoding that Chinese Windows or a spreadsheet saves."""

from pathlib import Path

import charset_normalizer

from geology.errors import InputError
from kg_builder.sources import shown

MAX_MEGABYTES = 200


def read_bytes(path: Path, megabytes: int = MAX_MEGABYTES) -> bytes:
    try:
        with path.open("rb") as file:
            if path.stat().st_size > megabytes * 2**20:
                raise InputError(f"{shown(path)} 超过了 {megabytes} MB 的上限，请拆成几个文件。")
            return file.read()
    except FileNotFoundError as error:
        raise InputError(f"找不到文件 {shown(path)}，请检查路径。") from error
    except OSError as error:
        raise InputError(f"无法读取 {shown(path)}：{error.strerror}。请检查路径和权限。") from error


def read_text(path: Path) -> str:
    content = read_bytes(path)
    readings = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "gb18030", "utf_16"], threshold=100)
    # Accented Latin in UTF-8 is valid GB18030 too, and may look the more fluent as that.
    decoded = next((reading for reading in readings if reading.encoding == "utf_8"), readings.best())
    if decoded is None:
        raise InputError(f"{shown(path)} 不是 UTF-8、GB18030 或 UTF-16 编码的文本。请另存为 UTF-8。")
    text = str(decoded).lstrip("\ufeff")
    if not text.strip():
        raise InputError(f"{shown(path)} 是空文件，请检查是否选对了文件。")
    return text
