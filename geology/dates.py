"""The year in a date, however a cataloguer or a spreadsheet wrote it."""

import re
from datetime import date, timedelta

from geology.text import fold

EARLIEST_YEAR = 1850

_DIGITS = str.maketrans("〇零O一二三四五六七八九", "000123456789")
_TIME_OF_DAY = re.compile(r"\d\d?:\d\d[\d:.]*(?:[+-]\d\d:?\d\d)?")
_SHORT_RANGE = re.compile(r"(\d\d)(\d\d)年?(?:-+|~|至|到)(\d\d)年?")
_PACKED_DATE = re.compile(r"(\d{4})(?:(?:0[0-9]|1[0-2])(?:[0-3]\d(?:\d{6})?)?)?")
_EXCEL_EPOCH = date(1899, 12, 30)
# Smaller five-digit numbers may be a year and a month, as 19856 is.
_FIRST_EXCEL_DAY = 21_000
# What spreadsheets and databases print for a date of zero.
_EMPTY_DATE = re.compile(r"1899[-/]12[-/]3[01]|1900[-/]0?1[-/]0?[01](?!\d)")


def read_year(cell: str) -> int | None:
    """The year of a date, or the last year of a range. None if there is none, or it cannot be a holding's."""
    years = _years(fold(cell))
    if years and min(years) >= EARLIEST_YEAR and max(years) <= date.today().year + 1:
        return max(years)
    return None


def _years(text: str) -> list[int]:
    if "年代" in text or _EMPTY_DATE.match(text):
        return []
    if (serial := re.fullmatch(r"(\d{5})(?:\.\d+)?", text)) and int(serial[1]) >= _FIRST_EXCEL_DAY:
        return [(_EXCEL_EPOCH + timedelta(days=int(serial[1]))).year]
    # 1983-85 is a range, and 2010-12 a month.
    if (short := _SHORT_RANGE.fullmatch(text)) and short[3] > max(short[2], "12"):
        return [int(short[1] + short[3])]
    numbers = re.findall(r"\d{3,}", _TIME_OF_DAY.sub("", text).translate(_DIGITS))
    dates = [_PACKED_DATE.fullmatch(number) for number in numbers]
    return [int(packed[1]) for packed in dates if packed] if all(dates) else []
