"""Finds which of one graph's predicates are the other's."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from geology.errors import InputError
from kg_builder.alignment.matching.graphs import LABEL, Fields
from kg_builder.columns import role_of

MOST_PREDICATES = 500
_ALIKE = 0.95
_OVERLAP = 0.3


def align_predicates(left: Iterable[Fields], right: Iterable[Fields], stated: Mapping[str, str]) -> dict[str, str]:
    """The right's predicates with the left's names: as stated, by name, as synonyms, and then by their values.

    Names alone miss even bornIn and wasBornIn.
    """
    ours, theirs = _values(left), _values(right)
    for own, other in stated.items():
        if own not in ours or other not in theirs:
            raise InputError(
                f"--same {own}={other} 里有不存在的字段。甲有：{'、'.join(ours)}；乙有：{'、'.join(theirs)}。"
            )
    scored = [(4.0, own, other) for own, other in stated.items()]
    for own, values in ours.items():
        names = process.extract(
            own, list(theirs), scorer=Levenshtein.normalized_similarity, processor=str.lower, score_cutoff=_ALIKE
        )
        scored += ((2 + likeness, own, other) for other, likeness, _ in names)
        for other, others in theirs.items():
            if role_of(own) and role_of(own) == role_of(other):
                scored.append((2, own, other))
            elif (shared := len(values & others)) > 1 and (share := shared / min(len(values), len(others))) >= _OVERLAP:
                scored.append((share, own, other))
    aligned: dict[str, str] = {}
    for _, own, other in sorted(scored, reverse=True):
        # A name may be matched with a predicate that is not known for one, but only by a file that has none.
        takes_label = other == LABEL and own != LABEL
        if other not in aligned and own not in aligned.values() and not takes_label:
            aligned[other] = own
    return aligned


def _values(entities: Iterable[Fields]) -> dict[str, set[str]]:
    values = defaultdict(set)
    for fields in entities:
        for predicate, found in fields.items():
            values[predicate].update(found)
    if len(values) > MOST_PREDICATES:
        raise InputError(f"一个文件里有 {len(values)} 种字段或谓词，超过了 {MOST_PREDICATES} 种的上限。请先筛选。")
    return dict(sorted(values.items()))
