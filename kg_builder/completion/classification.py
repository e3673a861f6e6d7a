"""Triple classification: a triple is accepted above its relation's threshold, which validation data sets."""

from typing import NamedTuple

import numpy as np

from kg_builder.completion.graph import Flags, Floats, Graph, Ints, Scorer, by_relation

_PAIRS_AT_ONCE = 32


class Labelled(NamedTuple):
    triples: Ints
    true: Flags

    @classmethod
    def of(cls, true: Ints, false: Ints) -> "Labelled":
        return cls(np.concatenate([true, false]), np.arange(len(true) + len(false)) < len(true))


def triple_scores(scorer: Scorer, graph: Graph, triples: Ints) -> Floats:
    """The mean of both directions, which differ in a model that learns each relation backwards too."""
    asked = graph.both_ways(triples)
    scores = np.empty(len(asked))
    for relation, rows in by_relation(asked, _PAIRS_AT_ONCE):
        scores[rows] = scorer.scores(asked[rows, 0], relation, asked[rows, 2]).diagonal()
    return np.asarray(scores.reshape(2, -1).mean(0))


def best_threshold(scores: Floats, true: Flags) -> float:
    """The most accurate cut, halfway between two scores; of equally good ones, the middle one."""
    distinct, place = np.unique(scores, return_inverse=True)
    gains = np.append(0, np.bincount(place, np.where(true, -1, 1)).cumsum())
    cuts = np.concatenate([[-np.inf], (distinct[1:] + distinct[:-1]) / 2, [np.inf]])[gains == gains.max()]
    return float(cuts[len(cuts) // 2])


def classified_rightly(scorer: Scorer, graph: Graph, valid: Labelled, test: Labelled) -> Flags:
    """For each test triple. A relation without both true and false validation triples takes the overall threshold."""
    scores = triple_scores(scorer, graph, valid.triples)
    thresholds = np.full(len(graph.relations), best_threshold(scores, valid.true))
    for relation, rows in by_relation(valid.triples, len(scores)):
        if 0 < valid.true[rows].sum() < len(rows):
            thresholds[relation] = best_threshold(scores[rows], valid.true[rows])
    return np.asarray((triple_scores(scorer, graph, test.triples) > thresholds[test.triples[:, 1]]) == test.true)
