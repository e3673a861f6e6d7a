"""Reads a CSV catalogue into its header and rows, and refuses one whose cells may be out of place."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from geology.errors import InputError
from kg_builder.columns import HEADERS, read_columns, role_of
from kg_builder.sources import Row, shown
from kg_builder.text_files import read_text

MAX_ROWS_ABOVE_HEADER = 50
SEPARATORS = ",\t;|，；"


def read_csv(path: Path) -> tuple[list[str], list[Row]]:
    """The header, and the rows below it that are not empty."""
    text, name = read_text(path), shown(path)
    separator, header = _find_header(text, name)
    rows = [
        row
        for row in _rows(text, separator, name, below=header.number)
        if "".join(row.cells).strip() and row.cells != header.cells
    ]
    width = len(header.cells)
    # A separator after every row is a habit; after only some, it is what a stray one pushed out.
    if all(row.cells[width:] == [""] for row in rows):
        rows = [Row(number, cells[:width]) for number, cells in rows]
    if wide := [str(row.number) for row in rows if len(row.cells) > width]:
        raise InputError(
            f"{name} 第 {'、'.join(wide[:10])} 行的单元格比表头多，各列可能已经错位（共 {len(wide)} 行）。"
            "请给含有分隔符的单元格加上英文双引号，或用表格软件另存为 CSV。"
        )
    id_position = read_columns(header.cells).positions["id"][0]
    for row in rows:
        if _swallows_a_row(row, separator, width, id_position):
            raise InputError(f"{name} 第 {row.number} 行的英文双引号不成对，把下面的行并进了一个单元格。请改正引号。")
    return header.cells, rows


def _find_header(text: str, name: str) -> tuple[str, Row]:
    """The separator and row that give 档号, 题名 and the most other known headers."""
    candidates = []
    for separator in SEPARATORS:
        top = _parse(io.StringIO(text[:200_000], newline=""), separator)
        with suppress(csv.Error):
            for number, cells in enumerate(islice(top, MAX_ROWS_ABOVE_HEADER + 1), 1):
                roles = {role_of(cell) for cell in cells if len(cell) < 50} - {None}
                candidates.append((roles, separator, Row(number, cells)))
    roles, separator, header = max(
        candidates, key=lambda found: ({"id", "title"} <= found[0], len(found[0])), default=(set(), "", Row(0, []))
    )
    missing = [
        f"{chinese}列（表头可以是{'、'.join(HEADERS[role])}）"
        for role, chinese in (("id", "档号"), ("title", "题名"))
        if role not in roles
    ]
    if missing:
        seen = "、".join(header.cells)[:100]
        raise InputError(f"{name} 没有{'，也没有'.join(missing)}。第 {header.number} 行是：{seen}")
    return separator, header


def _parse(lines: io.StringIO, separator: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _rows(text: str, separator: str, name: str, below: int) -> Iterator[Row]:
    lines = io.StringIO(text, newline="")
    number = len(list(islice(_parse(lines, separator), below)))
    try:
        for cells in _parse(lines, separator, strict=True):
            number += 1
            yield Row(number, cells)
    except csv.Error as error:
        raise InputError(
            f"{name} 第 {number + 1} 行的英文双引号不成对，或有单元格超过 {csv.field_size_limit()} 字。"
            "请改正引号（单元格内的双引号要连写两个），或用表格软件另存为 CSV。"
        ) from error


def _swallows_a_row(row: Row, separator: str, width: int, id_position: int) -> bool:
    """Two stray quotes make one valid cell of all that lies between them, whole rows included."""
    lines = separator.join(row.cells).splitlines()
    if len(lines) < 2:
        return False
    ids = [line.split(separator)[id_position] for line in lines if line.count(separator) >= width - 1]
    shapes = [re.sub(r"\d+", "0", id.strip()) for id in ids if re.search(r"\d", id)]
    return len(set(shapes)) < len(shapes)
