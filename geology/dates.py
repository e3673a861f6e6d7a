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
# Excel's day 19856 is in 1954, but a cataloguer's 19856 is June 1985.
_YEAR_AND_MONTH = re.compile(r"(?:19[0-9]|20[0-2])[0-9][1-9]")
# Two digits are a year only where they cannot be a day, or a year of this century.
_SHORT_YEAR = re.compile(
    r"(?P<first>[4-9]\d)(?:年(?:\d\d?月(?:\d\d?日)?)?|[-./][01]?\d(?:[-./]\d\d?)?)"
    r"|(?:\d\d?[-./ ])?(?:[0-3]?\d|[A-Z]{3})[-./ ](?P<last>[4-9]\d)"
)
_REPUBLIC = re.compile(r"民国(\d\d?)年")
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
    if (serial := re.fullmatch(r"([1-9]\d{4})(?:\.\d+)?", text)) and not _YEAR_AND_MONTH.fullmatch(text):
        return [(_EXCEL_EPOCH + timedelta(days=int(serial[1]))).year]
    if brief := _SHORT_YEAR.fullmatch(text):
        return [1900 + int(brief["first"] or brief["last"])]
    if republic := _REPUBLIC.match(text):
        return [1911 + int(republic[1])]
    # 1983-85 is a range, and 2010-12 a month.
    if (short := _SHORT_RANGE.fullmatch(text)) and short[3] > max(short[2], "12"):
        return [int(short[1] + short[3])]
    numbers = re.findall(r"\d{3,}", _TIME_OF_DAY.sub("", text).translate(_DIGITS))
    dates = [_PACKED_DATE.fullmatch(number) for number in numbers]
    return [int(packed[1]) for packed in dates if packed] if all(dates) else []
