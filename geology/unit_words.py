"""The stock words that organisations' names are made of, and the slips that typists make in them."""

from collections.abc import Iterator
from functools import cache, lru_cache

from ahocorasick_rs import AhoCorasick

from geology.sounds import blurred
from geology.unit_names import PROVINCES, SHORT_WORDS

IDLE_WORDS = frozenset(
    (
        "地质 矿产 地矿 地勘 勘查 勘察 勘探 开发 研究 资源 工业 金属 大队 有限 责任 公司 股份 中心 "
        "自治区 维吾尔 维吾尔族 壮族 回族 中国 中华人民共和国"
    ).split()
)
"""Left out or shortened, they leave the same unit."""
IDLE_CHARACTERS = frozenset("省市第队局厅院所部与和及原()")
TRADES = "有色 煤田 核工业 冶金 建材 化工 石油 黄金 武警 中化 中煤".split()
"""They tell bureaus apart."""
_QUARTERS = "东北 西北 西南 东南 中南 华北 华东 华南 华中".split()
SPECIALITIES = (
    "区调 水文 物化探 物探 化探 工程 环境 测绘 测量 遥感 探矿 钻探 坑探 实验 测试 海洋 地震 地热 水利 水电 岩土 "
    "综合 油田 航空 设计 监测 地灾 地环 地测 水质 灾害"
).split() + _QUARTERS
"""They tell the teams or institutes of one bureau apart."""
BRANCHES = "分队 中队 小队 支队 分院 分局 分所 分公司 分中心".split()
_OTHER_WORDS = (
    "调查 地调 科学 地科 区域 地球 物理 化学 国土 自然 矿业 集团 储量 评审 大学 学院 技术 总局 总队 总院 "
    "建筑 材料 煤炭 规划 信息 地理 岩石 矿物 勘测 总站 管理 服务"
).split()
# A homophone of a form word can be told only beside the word before it.
_PHRASES = [
    *(word + form for word in ("地质", "地矿", "地勘", "勘查", "开发", "矿产") for form in "局厅"),
    *(word + "队" for word in ("地质", "勘探", "勘查")),
    *(word + "院" for word in ("调查", "地调", "勘查", "研究", "科学")),
    "研究所",
    "资源厅",
]
PLAIN_WORDS = IDLE_WORDS.union(_OTHER_WORDS) - {"中国", "矿业", "工业", "化学"}
"""With one character changed, they are no other word that a name would have."""
STOCK_WORDS = sorted({*IDLE_WORDS, *TRADES, *SPECIALITIES, *BRANCHES, *SHORT_WORDS, *_OTHER_WORDS, *PROVINCES})
# Too like proper names, or like pieces of other words, to be what a slip meant.
_NEVER_MEANT = frozenset(
    [*_QUARTERS, "岩土", "地灾", "地环", "地测", "水质", "分队", "支队", "中队", "小队", "中化", "中煤", "黄金"]
)
_NO_SLIPS = ("矿冶研究", "矿冶学院", "矿务局")
"""Real words that sound like stock ones."""
_LONG_PHRASES = "维吾尔自治区 壮族自治区 回族自治区 地质矿产勘查开发局 有限责任公司 股份有限公司".split()
_NUMERALS = frozenset("0123456789〇零O一二三四五六七八九十百")


def repair(name: str) -> str:
    """The name with homophones, doubled, swapped and dropped characters in stock words put right.

    Only a character that is in no stock word can be wrong, so 陕西 never becomes 山西; and no numeral is touched.
    """
    if not (odd := loose_positions(name)):
        return name
    slips, words = _slips()
    sounds, sounded = _sounded()
    found = [
        (start, end, word)
        for finder, text, meant in ((slips, name, words), (sounds, name.translate(_SOUNDS), sounded))
        for index, start, end in finder.find_matches_as_indexes(text, overlapping=True)
        if (word := meant[index]) not in _NEVER_MEANT and _is_slip(name, start, end, word, odd)
    ]
    done: set[int] = set()
    chosen = []
    for start, end, word in sorted(found, key=lambda slip: (slip[0] - slip[1], slip)):
        if done.isdisjoint(range(start, end)):
            done.update(range(start, end))
            chosen.append((start, end, word))
    for start, end, word in sorted(chosen, reverse=True):
        name = name[:start] + word + name[end:]
    return name


@lru_cache(maxsize=1 << 15)
def stock_words_in(name: str) -> list[tuple[int, int]]:
    """Where each starts and ends. They may overlap. The list is shared: do not change it."""
    return [(start, end) for _, start, end in _words().find_matches_as_indexes(name, overlapping=True)]


def loose_positions(name: str) -> set[int]:
    """Of the characters that no stock word or numeral explains: a proper name, or a slip."""
    loose = {at for at, character in enumerate(name) if character not in _NUMERALS}
    return loose.difference(*(range(*span) for span in stock_words_in(name)))


def _is_slip(name: str, start: int, end: int, word: str, odd: set[int]) -> bool:
    written = name[start:end]
    if (word == "中心" and end < len(name)) or (word == "中国" and start) or name.startswith(_NO_SLIPS, start):
        return False
    if len(written) != len(word):
        return not odd.isdisjoint(range(start, end))
    wrong = [at for at, meant in enumerate(word, start) if name[at] != meant]
    if sorted(written) == sorted(word):
        return odd.issuperset(wrong)
    return len(wrong) == 1 and wrong[0] in odd and name[wrong[0]] not in IDLE_CHARACTERS


class _Sounds(dict[int, str]):
    """Each character as the first one met that sounds like it."""

    def __init__(self) -> None:
        self._first: dict[str, str] = {}

    def __missing__(self, code: int) -> str:
        self[code] = self._first.setdefault(blurred(chr(code)), chr(code))
        return self[code]


_SOUNDS = _Sounds()


@cache
def _words() -> AhoCorasick:
    return AhoCorasick(STOCK_WORDS)


@cache
def _sounded() -> tuple[AhoCorasick, list[str]]:
    words = [*STOCK_WORDS, *_PHRASES]
    return AhoCorasick([word.translate(_SOUNDS) for word in words]), words


@cache
def _slips() -> tuple[AhoCorasick, list[str]]:
    slips = {slip: word for word in (*STOCK_WORDS, *_PHRASES, *_LONG_PHRASES) for slip in _slips_in(word)}
    return AhoCorasick(list(slips)), list(slips.values())


def _slips_in(word: str) -> Iterator[str]:
    for at, character in enumerate(word):
        yield word[:at] + character + word[at:]
        if at:
            yield word[: at - 1] + character + word[at - 1] + word[at + 1 :]
        if word in _LONG_PHRASES and 0 < at < len(word) - 1:
            yield word[:at] + word[at + 1 :]
