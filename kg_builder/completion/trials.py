"""Chooses and calibrates a model for each field, by hiding facts that the archive does have."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np

from kg_builder.completion.calibration import Calibration, Guesses
from kg_builder.completion.fields import SUGGESTED, Field
from kg_builder.completion.graph import Flags, Floats, Graph, Ints, Scorer
from kg_builder.completion.models.counting import row_sizes
from kg_builder.completion.models.roster import Model
from kg_builder.summary import Progress

FOLDS = 5
_ENOUGH_HELD_OUT = 200
_MOST_HELD_OUT = 2000
# In a few seconds, embeddings learn these relations well, or all of them hardly at all.
_EMBEDDED = (*SUGGESTED, "prefecture", "site", "tectonic_unit", "sheet")


@dataclass(frozen=True)
class Trial:
    model: Model
    held_out: int
    first_right: float
    """The share of held-out holdings whose first suggestion was right."""
    mrr: float
    calibration: Calibration


def run_trials(fields: Sequence[Field], models: Sequence[Model], progress: Progress) -> dict[str, list[Trial]]:
    """For each field's type, every model's trial, the best first."""
    rounds = min(FOLDS, ceil(_ENOUGH_HELD_OUT * FOLDS / min(len(field.filled) for field in fields)))
    hidden = list(_hidden(fields, rounds))
    trials: dict[str, list[Trial]] = {field.type: [] for field in fields}
    for done, model in enumerate(models):
        progress("比较模型", done, len(models))
        # A small graph takes several rounds, so each round gets a part of the steps.
        scorers = [trained(model, graph, 1 / rounds) for graph, _ in hidden]
        for index, field in enumerate(fields):
            parts = [(scorer, graph, held[index]) for scorer, (graph, held) in zip(scorers, hidden, strict=True)]
            guesses = Guesses(*map(np.concatenate, zip(*(field.guesses(*part) for part in parts), strict=True)))
            true = field.answers[np.concatenate([held for *_, held in parts])].toarray() > 0
            trials[field.type].append(_trial(model, guesses, true))
    progress("比较模型", len(models), len(models))
    return {type: sorted(found, key=lambda trial: -trial.mrr) for type, found in trials.items()}


def trained(model: Model, graph: Graph, effort: float = 1) -> Scorer:
    if model.needs:
        kept = np.isin(graph.relations, _EMBEDDED)
        graph = graph.having(graph.triples[kept[graph.triples[:, 1]]])
    *_, scorer = model.train(graph, model.brief(effort))
    return scorer


def folds(graph: Graph) -> Ints:
    return np.random.default_rng(0).permutation(len(graph.entities)) % FOLDS


def _hidden(fields: Sequence[Field], rounds: int) -> Iterator[tuple[Graph, list[Ints]]]:
    """For each round, a graph that lacks each field for one fold of holdings, and those holdings."""
    graph = fields[0].graph
    fold = folds(graph)
    # One draw for each holding: a lost abstract takes all of its facts with it.
    luck = np.random.default_rng(1).random(len(graph.entities))
    heads, relations, _ = graph.triples.T
    for round in range(rounds):
        held_out, lost = [], np.zeros(len(heads), bool)
        for index, field in enumerate(fields):
            own = field.filled[fold[field.filled] == (round + index) % FOLDS]
            held_out.append(np.sort(np.random.default_rng(2).permutation(own)[:_MOST_HELD_OUT]))
            lost |= np.isin(heads, held_out[-1]) & (luck[heads] < _loss_rates(field)[relations])
        yield graph.having(graph.triples[~lost]), held_out


def _loss_rates(field: Field) -> Floats:
    """How often to hide each relation, so that held-out holdings know as little as the really blank ones."""
    blanks, weights = list(field.blanks), list(field.blanks.values())
    rates = np.zeros(len(field.graph.relations))
    for relation in range(len(rates)):
        has = row_sizes(field.graph.links(relation)) > 0
        if has[field.filled].any():
            rates[relation] = 1 - np.average(has[blanks], weights=weights) / has[field.filled].mean()
    return rates


def _trial(model: Model, guesses: Guesses, true: Flags) -> Trial:
    scores = np.where(guesses.possible, guesses.scores, -np.inf)
    best = np.where(true, scores, -np.inf).max(1, keepdims=True)
    ranks = np.where(
        np.isfinite(best[:, 0]), 1 + ((scores > best).sum(1) + (scores >= best).sum(1, where=~true)) / 2, np.inf
    )
    calibration = Calibration.fit(guesses, true)
    first = np.take_along_axis(true & guesses.possible, scores.argmax(1, keepdims=True), 1)
    return Trial(model, len(ranks), float(first.mean()), float((1 / ranks).mean()), calibration)
