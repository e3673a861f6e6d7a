"""Which passages answer a question, best first, and when none does."""

import re
from itertools import pairwise

from actions.search_terms import Term, search_terms
from geology.text import fold
from graph_store.passages import Hit, Passages, Within

_CANDIDATES = 300
_MOST_TERMS = 20
_LEAST_COVERAGE = 0.5
"""The share of a question's weight that a good passage exceeds."""
_NEARLY = 0.8
"""What a term counts for where it is put in other words."""

_ASKS_A_NUMBER = re.compile("多少|多[大长高深厚宽远久]|几|产状|品位|面积|厚度|坐标")
_NUMBER = r"[^,;。]{0,8}?\d"
_STATEMENT = r"[^,;。]{0,4}?(?:[为有是属:]|包括|采用)"


def relevant(index: Passages, question: str, within: Within) -> list[Hit]:
    """The good passages for the folded question. BM25 finds candidates, and breaks ties among them."""
    terms = search_terms(index, question)
    if not terms or len(terms) > _MOST_TERMS:
        return []
    answer = _NUMBER if _ASKS_A_NUMBER.search(question) else f"(?:{_NUMBER}|{_STATEMENT})"
    # A report seldom repeats its own site's name, so a term that is in a title selects the holding instead.
    titled = {term.text: index.holdings_titled(term.text) for term in terms if term.is_name}
    if (named := [holdings for holdings in titled.values() if holdings]) and len(named) < len(terms):
        own = set.intersection(*named, *([] if within is None else [set(within)]))
        if hits := _ranked(index, terms, [term for term in terms if not titled.get(term.text)], answer, own):
            return hits
    return _ranked(index, terms, terms, answer, within)


def _ranked(index: Passages, terms: list[Term], sought: list[Term], answer: str, within: Within) -> list[Hit]:
    forms = [form for term in sought for form in (term.text, *term.synonyms, *term.parts)]
    scored = [(_score(hit, terms, answer), hit) for hit in index.best(forms, within, _CANDIDATES)]
    return [hit for score, hit in sorted(scored, key=lambda pair: -pair[0]) if score]


def _score(hit: Hit, terms: list[Term], answer: str) -> float:
    """Zero for a passage that is not good. `answer` is what follows a term where the passage states its value."""
    text, title = fold(hit.text), fold(hit.title)
    wanted = [term for term in terms if term.text not in title] or terms
    coverage = _coverage(wanted, text)
    if coverage <= _LEAST_COVERAGE or any(term.is_name and term.text not in text for term in wanted):
        return 0
    closest = max(_coverage(wanted, clause) for clause in re.split("[。;,]", text))
    adjacent = sum(one.text + next.text in text for one, next in pairwise(wanted)) / len(wanted)
    focus = "|".join(map(re.escape, (wanted[-1].text, *wanted[-1].synonyms, *wanted[-1].parts[1:])))
    answers = re.search(f"(?:{focus}){answer}", text) is not None
    return coverage + 0.3 * closest + 0.15 * adjacent + 0.3 * answers


def _coverage(terms: list[Term], text: str) -> float:
    return sum(term.weight * _presence(term, text) for term in terms) / sum(term.weight for term in terms)


def _presence(term: Term, text: str) -> float:
    if term.text in text:
        return 1
    reworded = any(word in text for word in term.synonyms) or (term.parts and all(part in text for part in term.parts))
    return _NEARLY if reworded else 0
