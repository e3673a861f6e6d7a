"""Recorded facts that look wrong: a model that never saw them expects something else."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kg_builder.completion.calibration import chances_of_error
from kg_builder.completion.fields import Field
from kg_builder.completion.models.roster import MODELS
from kg_builder.completion.trials import FOLDS, folds, trained

_HOLDINGS_AT_ONCE = 2000


class Doubt(NamedTuple):
    holding: int
    recorded: int
    likelier: int
    """Both values are columns of the field."""
    chance: float


def doubts(field: Field) -> Iterator[Doubt]:
    """Each recorded value that is not its holding's likeliest. Only counting is cheap enough to run on every fold."""
    graph = field.graph
    heads, relations, _ = graph.triples.T
    fold = folds(graph)
    parts = []
    for held in range(FOLDS):
        lost = np.isin(relations, field.implied) | (relations == field.relation) & (fold[heads] == held)
        seen = graph.having(graph.triples[~lost])
        scorer = trained(MODELS["evidence"], seen)
        own = field.filled[fold[field.filled] == held]
        for start in range(0, len(own), _HOLDINGS_AT_ONCE):
            holdings = own[start : start + _HOLDINGS_AT_ONCE]
            chances = np.exp(scorer.scores(holdings, field.relation, field.values))
            rows, recorded = field.answers[holdings].nonzero()
            # A value that the other folds lack is new, which is no sign of a slip.
            learnt = np.isin(field.values[recorded], seen.ends(field.relation))
            rows, recorded = rows[learnt], recorded[learnt]
            parts.append((holdings[rows], recorded, chances.argmax(1)[rows], chances[rows, recorded]))
    holdings, recorded, likelier, expected = map(np.concatenate, zip(*parts, strict=True))
    wrong = chances_of_error(expected, field.overall[recorded])
    for at in np.flatnonzero(field.answers[holdings, likelier] == 0) if len(holdings) else ():
        yield Doubt(int(holdings[at]), int(recorded[at]), int(likelier[at]), float(wrong[at]))
