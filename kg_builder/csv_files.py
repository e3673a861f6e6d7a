"""Reads a CSV catalogue into its header and rows, and refuses one whose cells may be out of place."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from geology.errors import InputError
from kg_builder.columns import Mapped, read_columns
from kg_builder.headers import MAX_ROWS_ABOVE_HEADER, cells_above, find_header, rows_below
from kg_builder.sources import Row, Table, shown
from kg_builder.text_files import read_text

SEPARATORS = ",\t;|，；"


def read_csv(path: Path, mapped: Mapped | None = None) -> Table:
    text, name = read_text(path), shown(path)
    tops = {separator: _top(text, separator) for separator in SEPARATORS}
    header = find_header([row for top in tops.values() for row in top], name, mapped)
    separator = next(separator for separator, top in tops.items() if header in top)
    rows = rows_below(header, _rows(text, separator, name, below=header.number), name, mapped)
    width = len(header.cells)
    # A separator after every row is a habit; after only some, it is what a stray one pushed out.
    if all(row.cells[width:] == [""] for row in rows):
        rows = [Row(number, cells[:width]) for number, cells in rows]
    if wide := [str(row.number) for row in rows if len(row.cells) > width]:
        raise InputError(
            f"{name} 第 {'、'.join(wide[:10])} 行的单元格比表头多，各列可能已经错位（共 {len(wide)} 行）。"
            "请给含有分隔符的单元格加上英文双引号，或用表格软件另存为 CSV。"
        )
    id_position = read_columns(header.cells, mapped).positions["id"][0]
    for row in rows:
        if _swallows_a_row(row, separator, width, id_position):
            raise InputError(f"{name} 第 {row.number} 行的英文双引号不成对，把下面的行并进了一个单元格。请改正引号。")
    return Table(header.cells, rows, "", cells_above(header, tops[separator]))


def _top(text: str, separator: str) -> list[Row]:
    rows = []
    with suppress(csv.Error):
        top = islice(_parse(io.StringIO(text[:200_000], newline=""), separator), MAX_ROWS_ABOVE_HEADER + 1)
        for number, cells in enumerate(top, 1):
            rows.append(Row(number, cells))
    return rows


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
