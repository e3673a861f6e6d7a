"""Which passages answer a question, best first, and when none does."""

import math
import re
from typing import NamedTuple

from geology.dictionary import PROPER_NOUNS, cut, part_of_speech
from geology.text import fold
from graph_store.passages import Hit, Passages, Within

_CANDIDATES = 200
_MOST_TERMS = 20
_LEAST_COVERAGE = 0.5
"""The share of a question's weight that a passage must exceed."""

_ASKING = re.compile(
    "请问|告诉我|介绍一下|介绍|怎么样|怎样|怎么|如何|为什么|什么样?|哪一?[些个种类里儿]?|多少|[有是]多[大长高深厚宽远久]"
    "|几[个种条]?|有没有|是否|是不是|一共|总共|属于|情况|报告[中里]?|资料[中里]?|提[到及]"
)
# jieba's tags for conjunctions, adverbs, exclamations, words of position, prepositions, pronouns and particles.
_FUNCTION_TAGS = tuple("cdefpruy")
_FUNCTION_WORDS = frozenset("是有用做说叫要会能好不没了的")


class Term(NamedTuple):
    text: str
    weight: float
    holdings: frozenset[str]
    """Those whose reports have it anywhere."""
    is_name: bool


def relevant(index: Passages, question: str, within: Within) -> list[Hit]:
    """The good passages for the folded question, best first."""
    terms = [_term(index, word) for word in _content_words(question)]
    if not terms or len(terms) > _MOST_TERMS:
        return []
    scored = [(_score(hit, terms), hit) for hit in index.best([term.text for term in terms], within, _CANDIDATES)]
    return [hit for score, hit in sorted(scored, key=lambda pair: -pair[0]) if score]


def _content_words(question: str) -> list[str]:
    words = (word for piece in _ASKING.split(question) for word in cut(piece) if word.isalnum())
    return list(
        dict.fromkeys(
            word
            for word in words
            if word not in _FUNCTION_WORDS and not part_of_speech(word).startswith(_FUNCTION_TAGS)
        )
    )


def _term(index: Passages, word: str) -> Term:
    tally = index.tally([[word]])
    weight = math.log(1 + index.count / (1 + sum(tally.values())))
    return Term(word, weight, frozenset(tally), part_of_speech(word) in PROPER_NOUNS)


def _score(hit: Hit, terms: list[Term]) -> float:
    """Zero for a passage that is not good."""
    text, title = fold(hit.text), fold(hit.title)
    wanted = [term for term in terms if term.text not in title] or terms
    if any(term.is_name and hit.holding not in term.holdings for term in wanted):
        return 0
    total = sum(term.weight for term in wanted)
    coverage = sum(term.weight for term in wanted if term.text in text) / total
    if coverage <= _LEAST_COVERAGE:
        return 0
    closest = max(sum(term.weight for term in wanted if term.text in clause) for clause in re.split("[。;,]", text))
    return coverage + closest / total / 2
