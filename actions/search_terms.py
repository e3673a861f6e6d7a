"""The terms in a question that a passage must be about, each weighed by how rare it is in the view."""

import math
import re
from itertools import chain, groupby
from typing import NamedTuple

from geology.dictionary import PROPER_NOUNS, cut, cut_for_search, part_of_speech
from graph_store.passages import Passages

_MEASURE = re.compile("[有是]?多([厚深宽])")
_ASKING = re.compile(
    "请问|告诉我|(?:介绍|说|讲|查)一下|介绍|怎么样|怎样|怎么|如何|为什么|什么时[候间]|何时|哪一?年|什么样?|哪一?[些个种类里儿]?|多少|[有是]?多[大长高远久]"
    "|几[个种条]?|(?P<verb>.)[不没](?P=verb)|是否|一共|总共|属于|情况|报告[中里]?|资料[中里]?|提[到及]"
)
# jieba's tags for conjunctions, adverbs, exclamations, words of position, prepositions, pronouns and particles.
_FUNCTION_TAGS = tuple("cdefpruy")
_IDLE_WORDS = frozenset(
    """是 有 用 做 说 叫 要 会 能 好 不 没 了 的 是从 是由 是在 开始 进行 受到 出现
    区 矿区 地区 本区 一带 工作区 项目 主要 具体 一般""".split()
)
_SYNONYMS = {
    word: group.split()
    for group in (
        "经费 资金 投资",
        "海拔 标高",
        "化验 分析 测试",
        "仪器 设备",
        "气候 气温",
        "坐标 经纬度 东经",
        "储量 资源量",
        "成因 成矿作用",
        "选矿 可选性 选冶",
        "降水量 降雨量",
        "间距 网度",
        "钻孔 钻探",
        "探槽 槽探",
        "位置 位于",
        "原因 由于",
    )
    for word in group.split()
}
_LONGEST_WORD = 8


class Term(NamedTuple):
    text: str
    weight: float
    is_name: bool
    """If so, a passage that lacks it is about something else."""
    synonyms: list[str]
    parts: list[str]
    """Shorter words that, all together, say much the same: 地震 and 烈度."""


def search_terms(index: Passages, question: str) -> list[Term]:
    """Takes folded text, and keeps its order."""
    words = _rejoined(index, cut(_ASKING.sub(",", _MEASURE.sub(r",\1度,", question))))
    return [_term(index, word) for word in dict.fromkeys(words) if _is_content(word)]


def _rejoined(index: Passages, pieces: list[str]) -> list[str]:
    """jieba leaves the words that it lacks, such as 蚀变 and most place names, in pieces. The reports rejoin them."""
    words: list[str] = []
    for is_lone, group in groupby(pieces, lambda piece: len(piece) == 1 and _is_content(piece)):
        if not is_lone:
            words += group
            continue
        run = "".join(group)
        if len(run) == 1 and words and _is_name(words[-1]) and index.frequency(words[-1] + run):
            words[-1] += run
            continue
        while run:
            starts = [run[:end] for end in range(min(len(run), _LONGEST_WORD), 1, -1)]
            # Lone characters that no title or report joins are a name that no report has.
            length = len(next(chain(filter(index.holdings_titled, starts), filter(index.frequency, starts)), run[:2]))
            words.append(run[:length])
            run = run[length:]
    return words


def _is_content(word: str) -> bool:
    return word.isalnum() and word not in _IDLE_WORDS and not part_of_speech(word).startswith(_FUNCTION_TAGS)


def _is_name(word: str) -> bool:
    return word.isalnum() and part_of_speech(word) in PROPER_NOUNS


def _term(index: Passages, word: str) -> Term:
    synonyms = [other for other in _SYNONYMS.get(word, ()) if other != word]
    halves = [word[:2], word[2:]] if len(word) == 4 and {word[:2], word[2:]} <= set(cut_for_search(word)) else []
    frequency = index.frequency(word) or sum(map(index.frequency, synonyms))
    weight = math.log(1 + index.count / (1 + frequency))
    return Term(word, weight, _is_name(word) and not (synonyms or halves), synonyms, halves)
