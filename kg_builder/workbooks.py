"""Reads the catalogues in an Excel workbook, one for each sheet that has a header."""

import io
import re
import zipfile
from datetime import date, timedelta
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from geology.errors import InputError
from kg_builder.columns import Mapped, read_columns
from kg_builder.headers import MAX_ROWS_ABOVE_HEADER, NoHeaderError, cells_above, find_header, rows_below
from kg_builder.office_files import locked, naming_damage, open_package
from kg_builder.sources import Row, Table, shown
from kg_builder.text_files import read_bytes

MAX_CELLS = 50_000_000

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]+)(\d+)"[^>/]*>')
_DAY_ZERO = date(1899, 12, 30).toordinal()
_PADDING_FORMAT = re.compile(r"0{2,}")


def read_workbook(path: Path, mapped: Mapped | None, notices: list[str]) -> list[Table]:
    content, tables, faults = read_bytes(path), [], []
    with naming_damage(path, "Excel"):
        package = open_package(path, content) if content.startswith(b"PK") or path.suffix.lower() != ".xls" else None
        if package:
            _check_extent(path, package)
        try:
            workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        except PasswordError as error:
            raise locked(path) from error
        for about in workbook.sheets_metadata:
            name = f"{shown(path)}[{about.name}]"
            if about.visible != SheetVisibleEnum.Visible:
                notices.append(f"{name} 是隐藏的工作表，没有读取。")
            elif rows := _rows(workbook.get_sheet_by_name(about.name, load_merged_cells=True)):
                try:
                    header = find_header(rows[: MAX_ROWS_ABOVE_HEADER + 1], name, mapped)
                except NoHeaderError as fault:
                    faults.append(fault)
                    continue
                if package:
                    _restore_zeros(content, package, about.name, header, rows, mapped)
                below = rows_below(header, rows[header.number :], name, mapped)
                tables.append(Table(header.cells, below, about.name, cells_above(header, rows)))
    if not tables:
        faults.sort(key=lambda fault: not fault.resembles_catalogue)
        raise faults[0] if faults else NoHeaderError(f"{shown(path)} 是空文件，请检查是否选对了文件。")
    notices += (f"{fault}这张工作表没有读取。" for fault in faults)
    return tables


def _check_extent(path: Path, package: zipfile.ZipFile) -> None:
    """A sheet is read as a full rectangle, so one stray cell in a far corner would take all the memory."""
    for member in package.namelist():
        if "worksheets/" in member and member.endswith(".xml"):
            columns, height = set(), b"0"
            for column, height in map(re.Match.groups, _FILLED_CELL.finditer(package.read(member))):  # noqa: B007
                columns.add(column)
            last = max(columns, key=lambda column: (len(column), column), default=b"")
            width = sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(last)))
            if width * int(height) > MAX_CELLS:
                raise InputError(
                    f"{shown(path)} 有工作表用到了第 {int(height)} 行、{last.decode()} 列，"
                    f"超过了 {MAX_CELLS} 个单元格的上限。请删去表格以外的零散内容，或拆成几个文件。"
                )


def _rows(sheet: CalamineSheet) -> list[Row]:
    cells = [
        [cell if type(cell) is str else _written(cell) for cell in row]
        for row in sheet.to_python(skip_empty_area=False)
    ]
    # A cell merged downwards speaks for each of its rows.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in cells[top + 1 : bottom + 1]:
            if left < len(row):
                row[left] = cells[top][left]
    return [Row(number, row) for number, row in enumerate(cells, 1)]


def _written(cell: object) -> str:
    if isinstance(cell, bool):
        return "是" if cell else "否"
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, timedelta):
        # Excel takes the scale 1:50000 for an hour and 50,000 minutes.
        return f"1:{round(cell.total_seconds() / 60) - 60}"
    # A year typed into a column of dates is shown as a day in 1905.
    if isinstance(cell, date) and 1900 <= (day := cell.toordinal() - _DAY_ZERO) <= date.today().year + 1:
        return str(day)
    return str(cell)


def _restore_zeros(
    content: bytes, package: zipfile.ZipFile, sheet: str, header: Row, rows: list[Row], mapped: Mapped | None
) -> None:
    """A 档号 may be the number 2001, shown as 002001. Only the slower library tells how a cell is shown."""
    if "xl/styles.xml" not in package.namelist() or not re.search(
        rb'formatCode="0{2,}"', package.read("xl/styles.xml")
    ):
        return
    import openpyxl

    (at,) = read_columns(header.cells, mapped).positions["id"]
    styled = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)[sheet]
    for row, (cell,) in zip(rows, styled.iter_rows(1, len(rows), at + 1, at + 1), strict=False):
        if isinstance(cell.value, int | float) and _PADDING_FORMAT.fullmatch(cell.number_format):
            row.cells[at] = row.cells[at].zfill(len(cell.number_format))
