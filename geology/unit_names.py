"""Reads an organisation's name into its province and its chain of parts: bureau, team, sub-unit."""

import re
from typing import NamedTuple

PLAIN = "地质"
"""The kind of a bureau or team that has no speciality."""

PROVINCES = (
    "河北 山西 辽宁 吉林 黑龙江 江苏 浙江 安徽 福建 江西 山东 河南 湖北 湖南 广东 海南 四川 贵州 云南 陕西 甘肃 青海 "
    "台湾 内蒙古 内蒙 广西 西藏 宁夏 新疆 北京 天津 上海 重庆"
).split()
NATIONAL = "中国"
_MINISTRY = "(?<=地质|矿产|地矿|资源|工业|冶金|煤炭|化工|建材|石油|水利|铁道|指挥)部(?!队)"
_PROVINCE = re.compile(
    rf"原?(?:.{{2,6}}{_MINISTRY})?({'|'.join(PROVINCES)}|{NATIONAL})"
    "(?:省|(?:维吾尔族?|壮族|回族)?自治区|(?<=[京津海庆])市)?"
    "|自治区|省|中华人民共和国"
)
_LIMITED = "(?:股份)?有限(?:责任)?"
_PART = re.compile(
    rf"(?P<body>.+?)(?:{_LIMITED})?(?P<form>[总分]?[局院]|厅|[大总支分中小]?队|所|中心|大学|[总分]?公司|{_MINISTRY}|$)"
    rf"(?:{_LIMITED}公司)?(?P<place>\([^()]+\))?"
)
_FORMS = {"大队": "队", "中队": "分队", "小队": "分队"}

SHORT_WORDS = {
    "区调": "区域地质(?:矿产)?(?:调查|测量)|区域调查|区测",
    "物化探": "地球物理(?:地球)?化学(?:探矿|勘[查察探])?",
    "物探": "地球物理(?:探矿|勘[查察探])",
    "化探": "地球化学(?:探矿|勘[查察探])",
    "水文": "水文(?:地质)?(?:工程(?:地质)?)?",
    "地调": "地质调查",
    "地科": "地质科学",
    "国土": "国土资源",
    "有色": "有色金属",
    "煤田": "煤炭(?=地)",
    "建材": "建筑材料(?:工业)?",
    "核工业": "核(?=地)",
}
LONG_WORD = re.compile("|".join(f"(?P<{short}>{long})" for short, long in SHORT_WORDS.items()))
_COMMON_WORDS = re.compile("地质|地矿|地勘|矿产|勘[查察探]|开发")
_TRADE = re.compile("有色|煤田|核工业|冶金|建材|化工")
_SPECIALITIES = ("区调", "水文", "物探", "化探", "物化探")

_DIGITS = str.maketrans("〇零O一二三四五六七八九", "000123456789")
NUMERAL = "[0-9一二三四五六七八九十][0-9〇零O一二三四五六七八九十百]{0,5}"
# A numeral that merely begins a place name, as in 三门峡, is no number.
_NUMBER = re.compile(
    rf"第({NUMERAL})|((?=[0-9]|.[〇零O一二三四五六七八九十]){NUMERAL})"
    rf"|({NUMERAL})(?=$|地[质调勘]|勘|探矿|{'|'.join(_SPECIALITIES)})"
)

_UNIT_ENDING = re.compile(
    r"公司|(?:[队局厅院所部]|中心|大学|集团|政府)(?:\(.*\))?$|^[^·]{3,}[站室馆厂矿处组会社办系业]$"
)


class Part(NamedTuple):
    """第一区调大队 is number 1, kind 区调, form 队. What is not written is None or empty."""

    number: int | None
    kind: str
    form: str

    @property
    def is_serial(self) -> bool:
        """A three-digit number names one team of a bureau, whatever its kind."""
        return (self.number or 0) >= 100


class Unit(NamedTuple):
    province: str
    """中国 for a national body."""
    parts: tuple[Part, ...]
    """From the highest down."""


def is_unit(name: str) -> bool:
    """Whether a folded name is an organisation's and not a person's."""
    return _UNIT_ENDING.search(name) is not None


def parse_unit(name: str) -> Unit:
    """Spellings that differ only in abbreviation, numerals or a bureau's period give the same `Unit`."""
    province, matches = _split(name)
    parts = [_read_part(match) for match in matches]
    if parts and _is_numbered_team(parts[0]) and (trade := _TRADE.match(parts[0].kind)):
        # 有色一队 names its bureau by the trade alone.
        parts[:1] = Part(None, trade[0], "局"), parts[0]._replace(kind=parts[0].kind[trade.end() :])
    for position, part in enumerate(parts):
        # In the coal bureau, 煤田 is no speciality.
        bureau_trade = parts[position - 1].kind if position else PLAIN
        if _is_numbered_team(part) and part.kind and part.kind in (PLAIN, bureau_trade):
            parts[position] = part._replace(kind="" if part.is_serial else PLAIN)
    return Unit(province, tuple(parts))


def written_parent(name: str) -> str:
    """The name without its last part; empty if it has only one."""
    matches = _split(name)[1]
    return name[: matches[-1].start()] if len(matches) > 1 else ""


def shortened(name: str) -> str:
    """Without its province and as briefly as is usual, to compare spellings that are each fuller in another part."""
    prefix = _PROVINCE.match(name)
    rest = LONG_WORD.sub(lambda word: str(word.lastgroup), name[prefix.end() if prefix else 0 :])
    rest = re.sub(f"(?:{_COMMON_WORDS.pattern})+[局厅]", "地质局", rest)
    rest = re.sub(f"({_TRADE.pattern})地质局", r"\1局", rest)
    return re.sub(f"大(?=队)|研究(?=所)|地质(?=环境|工程)|(?<=地质)矿产|(?:开发)?(?:{_LIMITED})?公司$", "", rest)


def _is_numbered_team(part: Part) -> bool:
    return part.form == "队" and part.number is not None


def _split(name: str) -> tuple[str, list[re.Match[str]]]:
    prefix = _PROVINCE.match(name)
    if not prefix or prefix.end() == len(name):
        return "", list(_PART.finditer(name))
    return (prefix[1] or "").replace("内蒙古", "内蒙"), list(_PART.finditer(name, prefix.end()))


def _read_part(match: re.Match[str]) -> Part:
    form = _FORMS.get(match["form"], match["form"])
    kind = LONG_WORD.sub(lambda word: str(word.lastgroup), match["body"])
    number = None
    if numeral := _NUMBER.search(kind):
        number = read_number(numeral[1] or numeral[2] or numeral[3])
        kind = kind[: numeral.start()] + kind[numeral.end() :]
        if not form and kind in _SPECIALITIES:
            form = "队"
    if kind and (form in ("队", "分队") or (form in ("局", "总局", "厅") and re.search("地[质矿勘]", kind))):
        kind = _COMMON_WORDS.sub("", kind) or PLAIN
        form = form.replace("厅", "局")
    return Part(number, kind + (match["place"] or ""), form)


def read_number(numeral: str) -> int:
    """Reads both digit by digit (七〇六) and with tens (二十一)."""
    total = pending = 0
    for character in numeral.translate(_DIGITS):
        if character in "十百":
            total, pending = total + (pending or 1) * (10 if character == "十" else 100), 0
        else:
            pending = pending * 10 + int(character)
    return total + pending
