"""Link prediction: where each true triple ranks among all entities, as tail and as head."""

import numpy as np

from kg_builder.completion.graph import Floats, Graph, Ints, Scorer, by_relation

_SCORES_AT_ONCE = 2_000_000


def filtered_ranks(scorer: Scorer, known: Graph, triples: Ints) -> Floats:
    """Tail ranks, then head ranks. Other triples of `known` are left out, and ties share their mean rank."""
    asked = known.both_ways(triples)
    everything = np.arange(len(known.entities))
    ranks = np.empty(len(asked))
    for relation, rows in by_relation(asked, max(1, _SCORES_AT_ONCE // len(everything))):
        heads, _, tails = asked[rows].T
        distinct, place = np.unique(heads, return_inverse=True)
        # A model that has diverged must come last, not first.
        scores = np.nan_to_num(scorer.scores(distinct, relation, everything), nan=-np.inf)[place]
        true = scores[np.arange(len(rows)), tails, None]
        rival = known.links(relation)[heads].toarray() == 0
        rival[np.arange(len(rows)), tails] = False
        ranks[rows] = 1 + (rival & (scores > true)).sum(1) + (rival & (scores == true)).sum(1) / 2
    return ranks


def rank_measures(ranks: Floats) -> dict[str, float]:
    return {
        "mean_rank": float(ranks.mean()),
        "mrr": float((1 / ranks).mean()),
        "hits_at_1": float((ranks <= 1).mean()),
        "hits_at_10": float((ranks <= 10).mean()),
    }
