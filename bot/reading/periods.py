"""Years, ranges of years and decades, as people write them."""

import re
from collections.abc import Iterator
from datetime import date

import cn2an

from cypher_templates.conditions import Between, Has

DIGITS = str.maketrans("〇零一二三四五六七八九", "00123456789")
_CENTURY = r"(?:上个?|本|这个|20|21|二十一?)世纪的?"
_YEAR = r"(?:1[89]|20)\d\d(?!\d)|(?:一[八九]|二[〇零0O])[〇零0O一二三四五六七八九]{2}|两千(?=年)"
_SHORT_YEAR = r"\d\d(?!\d)|[〇零一二五六七八九][〇零一二三四五六七八九]"
_TENS = r"(?:19|20)?\d0|[一二三四五六七八九]十|[〇零五六七八九][〇零]"
_DECADE = rf"(?:{_CENTURY})?(?:{_TENS})年代|(?:19|20)\d0S|[五六七八九]几年"
_NAMED = r"[今去前]年(?=[^,。]{0,2}(?:的|以来|形成|完成|新|有|呢|到|至|一共|总共))|十[一二三四五]五(?:期间|时期)?"
_POINT = rf"{_DECADE}|{_CENTURY}|(?:{_YEAR})(?:年[度份]?)?|(?:{_SHORT_YEAR})年|{_NAMED}"
_FIRST_OF_DECADES = r"[五六七八]十?、?(?=[六七八九]十年代)|(?:\d0|[五六七八]十)(?=[、到至~-](?:\d0|[六七八九]十)年代)"
_OPEN_START = rf"(?:{_SHORT_YEAR})(?=[到至~-])|(?:{_CENTURY})?(?:{_FIRST_OF_DECADES})"
_PERIOD = re.compile(
    rf"(?<![\dA-Z])(?<!1[:/])(?P<before>起[始点][^\d,。]{{0,8}}?|不?[早晚迟]于|截[至止]到?|自从|从|自|打)?(?P<first>(?P<open>{_OPEN_START})|{_POINT})"
    rf"(?:(?:年?初|起|开始|\(含\))?(?:一直到|到|至|~|-+|(?<=0)、(?=\d0年代)|(?<=[十、五六七八]))(?P<last>{_POINT})(?:年?[底末])?)?"
    r"(?P<after>\(含\)|\(不含\))?"
    r"(?P<side>(?:及其?|或)?[以之往][来后前]|以降|[至到迄](?:今|现在|目前)|起|开始|后|前(?![后\d一二三四五六七八九十])|为止|年?底以?前)?"
    r"(?P<last_word>\((?:不?含|不?包括)[^()]{0,6}\))?"
)
_RECENT = re.compile(r"(?:最近|近|过去)的?(\d{1,2}|[一二两三四五六七八九十]{1,3})年(?:以?来|内|间)?")


def find_periods(text: str) -> Iterator[tuple[int, int, Has | Between]]:
    for match in _RECENT.finditer(text):
        years = int(cn2an.cn2an(match[1], "smart"))
        yield *match.span(), Between(type="year", roles=("year",), low=date.today().year - years + 1)
    for match in _PERIOD.finditer(text):
        if match["last"] or not match["open"]:
            yield *match.span(), _condition(match)


def _condition(match: re.Match[str]) -> Has | Between:
    decades = "年代" in (match["last"] or "") and "年" not in match["first"]
    first = _years(match["first"].strip("、") + "年代" * decades)
    last = _years(match["last"]) if match["last"] else first
    low: int | None = min(first[0], last[0])
    high: int | None = max(first[1], last[1])
    before, side = match["before"] or "", match["side"] or ""
    remark = (match["after"] or "") + (match["last_word"] or "")
    if not match["last"]:
        if before in ("不晚于", "不迟于") or before.startswith("截") or side == "为止" or "底" in side:
            low = None
        elif before == "早于" or side.endswith("前"):
            included = side.startswith(("及", "或")) or (remark and "不" not in remark)
            low, high = None, first[1] if included else first[0] - 1
        elif before in ("晚于", "迟于") or (side and "不" in remark):
            low, high = first[1] + 1, None
        elif side or before.startswith(("不早于", "起")):
            high = None
    if low == high:
        return Has(type="year", roles=("year",), names=(str(low),))
    return Between(type="year", roles=("year",), low=low, high=high)


def _years(point: str) -> tuple[int, int]:
    """The first and last year of a year, decade, century or five-year plan."""
    this_year = date.today().year
    if point[0] in "今去前":
        return (this_year - "今去前".index(point[0]),) * 2
    if plan := re.match("十([一二三四五])五", point):
        start = 2001 + 5 * int(plan[1].translate(DIGITS))
        return start, start + 4
    era, _, rest = point.rpartition("世纪")
    century = 1900 if era in ("上", "上个", "20", "二十") else 2000 if era else None
    digits = re.sub(r"\D", "", rest.replace("两千", "2000").replace("O", "0").replace("十", "0").translate(DIGITS))
    if century and not digits:
        return century, century + 99
    year = int(digits.ljust(2, "0"))
    if year < 100:
        year += century or (2000 if 2000 + year <= this_year else 1900)
    return year, year + 9 * point.endswith(("年代", "S", "几年"))
