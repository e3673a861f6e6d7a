"""A table as a file that Excel opens with every cell as it was written."""

import csv
import io
import re

import xlsxwriter  # type: ignore[import-untyped]

from actions.tables import Cell, Table

MEDIA_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv; charset=utf-8",
}
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
# Excel reads 000101 as a number, 1:50000 as a time, and 3-12 or 3月5日 as a date, in quotes or not.
_CONVERTIBLE = re.compile(r"(?=.*\d)[\d -~年月日]+")
_WIDEST = 60


def as_csv(table: Table) -> bytes:
    """With a BOM, without which Chinese Excel assumes GBK."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(table.header)
    writer.writerows(map(_inert, row) for row in table.rows)
    return text.getvalue().encode("utf-8-sig")


def as_xlsx(table: Table) -> bytes:
    file = io.BytesIO()
    # In memory: a temporary file would leave secret rows on the disk.
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"title": table.title})
        sheet = book.add_worksheet("查询结果")
        text, heading = book.add_format({"num_format": "@"}), book.add_format({"bold": True, "bg_color": "#E3EFEA"})
        sheet.write_row(0, 0, table.header, heading)
        for down, row in enumerate(table.rows, 1):
            for across, cell in enumerate(row):
                if isinstance(cell, int):
                    sheet.write_number(down, across, cell)
                elif cell:
                    sheet.write_string(down, across, cell, text)
        for across, column in enumerate(zip(table.header, *table.rows[:200], strict=True)):
            width = max(len(str(cell).encode("gb18030")) for cell in column)
            sheet.set_column(across, across, min(width + 4, _WIDEST))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(table.rows), len(table.header) - 1)
    return file.getvalue()


def _inert(cell: Cell) -> Cell:
    """CSV has no types: an apostrophe disarms a formula, and an unseen tab keeps digits text."""
    if not isinstance(cell, str):
        return cell
    if _FORMULA.match(cell):
        return f"'{cell}"
    return f"{cell}\t" if _CONVERTIBLE.fullmatch(cell) else cell
