"""Scales and sheet numbers, which real titles run together: H-47-191/20万 is H-47-19 at 1:20万."""

import re

from geology.vocabulary import Mention

_CHINESE_NUMBER = r"[一二两三四五六七八九十百千万][一二两三四五六七八九十百千万点零]{0,6}"
_DENOMINATOR = (
    r"\d{1,3}(?:\.\d{1,2})?(?:[十百千]?万|[千百]|[WK](?![A-Z-]))"
    r"|[1-9]\d{0,2}(?:[, ]000){1,2}(?!\d)|[1-9]\d{0,6}0(?![\d年])"
    rf"|(?=.{{0,4}}[百千万]){_CHINESE_NUMBER}"
)
_SCALE = rf"[1一][:/比](?P<ratio>{_DENOMINATOR})|(?P<fraction>{_DENOMINATOR})分之[一1]"
_OLD_SHEET = (
    r"(?P<letter>[E-N])-?(?P<zone>4[3-9]|5[0-3])-[(\[〔]?(?P<number>1[0-3]\d|14[0-4]|0?\d\d?)[)\]〕]?"
    r"(?:-\(?(?P<quarter>[A-D甲乙丙丁])\)?(?![A-Z]|-?[45]\d-))?"
)
_NEW_SHEET = r"[E-N](?:4[3-9]|5[0-3]) ?[B-H] ?\d{3} ?\d{3}"
# A sheet's digits end where a scale begins, or else where the digits do.
_SHEET = re.compile(rf"(?<![E-Z])(?:{_OLD_SHEET}|{_NEW_SHEET})(?:(?=1[:/]\d)|(?![\d:]|/\d))")
SCALE = re.compile(_SCALE)
_SIGN = re.compile(r"[E-N]-?[45]\d|[1一][:/比]|分之")
_UNITS = {"十": 10, "百": 100, "千": 1000, "万": 10000, "K": 1000, "W": 10000}


def find_map_references(text: str) -> list[Mention]:
    """The sheet numbers and scales in folded text."""
    if not _SIGN.search(text):
        return []
    sheets = [Mention(*match.span(), "sheet") for match in _SHEET.finditer(text)]
    ends = {sheet.end for sheet in sheets}
    return sheets + [
        Mention(*match.span(), "scale")
        for match in SCALE.finditer(text)
        # Digits before it make it a fraction or a number (ZK21/50), unless a sheet or a unit of scale says otherwise.
        if match.start() in ends
        or match[0][-1] in _UNITS
        or not re.match(r"[\dA-Z]", text[match.start() - 1 : match.start()])
        or match.start() == 0
    ]


def read_denominator(written: str) -> int | None:
    if plain := re.fullmatch(r"([\d.]+)([十百千万WK]*)", re.sub("[, ]", "", written)):
        number = float(plain[1])
        for unit in plain[2]:
            number *= _UNITS[unit]
        return round(number) or None
    import cn2an  # Slow to load, and seldom needed.

    try:
        return int(cn2an.cn2an("一" + written if written[0] in "百千万" else written, "smart")) or None
    except ValueError:
        return None


def read_scales(text: str) -> list[str]:
    """1/5万, 1:50,000 and 五万分之一 all give 1:50000; so does a bare 50000 or 5万."""
    written = [match["ratio"] or match["fraction"] for match in SCALE.finditer(text)]
    if not written and re.fullmatch(_DENOMINATOR, text):
        written = [text]
    return [f"1:{number}" for number in map(read_denominator, written) if number]


def read_sheets(text: str) -> list[str]:
    """K-45-(08) gives K-45-8, and the quarter 丁 is D."""
    sheets = []
    for match in _SHEET.finditer(text):
        if match["letter"]:
            quarter = (match["quarter"] or "").translate(str.maketrans("甲乙丙丁", "ABCD"))
            sheets.append("-".join(filter(None, (match["letter"], match["zone"], str(int(match["number"])), quarter))))
        else:
            sheets.append(match[0].replace(" ", ""))
    return sheets
