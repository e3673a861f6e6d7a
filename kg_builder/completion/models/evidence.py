"""Weighed evidence: co-occurrence counts in a log-linear model that learns how far to trust each kind of clue.

A clue is a fact of the head. It adds weight × log(1 + count / (strength × the value's overall share)) to a value's
score, which is naive Bayes with a Dirichlet prior if every weight is 1. Each relation has its own weights, fitted on
counts that leave the head itself out, so a clue seen once is worth what such clues prove to be worth.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import log_softmax

from kg_builder.completion.graph import Floats, Graph, Ints, Scorer
from kg_builder.completion.models.counting import Counting, Guess, row_sizes
from kg_builder.completion.models.settings import Settings

_STRENGTHS = np.array([1, 30], np.float32)
_FITTED_HEADS = 2000
_FITTED_CHANCES = 60_000
_LEAST_FITTED_HEADS = 200


def _learn(settings: Settings, answers: csr_array, clues: list[csr_array]) -> Guess:
    random = np.random.default_rng(settings.seed)
    overall = (answers.sum(0) / answers.nnz).astype(np.float32)
    wanted = np.clip(_FITTED_CHANCES // len(overall), _LEAST_FITTED_HEADS, _FITTED_HEADS)
    sample = random.permutation(np.flatnonzero(row_sizes(answers)))[:wanted]
    true = answers[sample].toarray()
    # Catalogues lose fields together, so each clue must also learn to stand without the others.
    kept = (random.random((len(clues), len(sample), 1)) >= settings.dropout).astype(np.float32)

    signs = [_left_out(clue, answers, sample, overall) * keep for clue, keep in zip(clues, kept, strict=True)]
    weights = _fit(signs, true, overall, settings.penalty)

    tables = [csr_array(clue.T @ answers) for clue in clues]
    for table, weight in zip(tables, weights[1:], strict=True):
        table.data = weight @ _signs(table.data, overall[table.indices])
    base = weights[0].sum() * np.log(overall)

    def guess(heads: Ints) -> Floats:
        scores = np.tile(base, (len(heads), 1))
        for clue, table in zip(clues, tables, strict=True):
            scores += (_averaging(clue[heads]) @ table).toarray()
        return np.asarray(log_softmax(scores, 1))

    return guess


def _signs(counts: Floats, overall: Floats) -> Floats:
    return np.asarray(np.log1p(np.multiply.outer(1 / _STRENGTHS, counts / overall)))


def _averaging(clue: csr_array) -> csr_array:
    sizes = row_sizes(clue)
    return csr_array((1 / sizes.repeat(sizes).astype(np.float32), clue.indices, clue.indptr), clue.shape)


def _left_out(clue: csr_array, answers: csr_array, sample: Ints, overall: Floats) -> Floats:
    """Strengths × sampled heads × values, from counts that lack the head's own answers."""
    shares = _averaging(clue[sample])
    owners = sample.repeat(row_sizes(shares))
    counts = (csr_array(clue.T @ answers)[shares.indices] - answers[owners]).toarray()
    mean = csr_array((shares.data, np.arange(shares.nnz), shares.indptr), (len(sample), shares.nnz))
    return np.stack([mean @ sign for sign in _signs(counts, overall)])


def _fit(signs: list[Floats], true: Floats, overall: Floats, penalty: float) -> Floats:
    """A weight for each strength: first of the overall shares, then of each clue. No clue may count against."""
    base = np.broadcast_to(np.log(overall), (len(_STRENGTHS), *true.shape))
    table = np.concatenate([base, *signs])
    table = (table - table.mean(2, keepdims=True)).reshape(len(table), -1)
    shares = true / true.sum(1, keepdims=True)
    # Columns of like spread converge in far fewer steps.
    spread = table.std(1) + 0.1
    start = np.where(np.arange(len(table)) == 0, 1.0, 0.0)

    def loss(scaled: Floats) -> tuple[float, Floats]:
        weights = scaled / spread
        chances = log_softmax((weights.astype(np.float32) @ table).reshape(true.shape), 1)
        slope = table @ (np.exp(chances) - shares).ravel() + penalty * (weights - start)
        total = penalty / 2 * ((weights - start) ** 2).sum() - (shares * chances).sum(dtype=np.float64)
        return total / len(true), slope / spread / len(true)

    bounds = [(None, None) if column < len(_STRENGTHS) else (0, None) for column in range(len(table))]
    found = minimize(loss, start * spread, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-4)
    return np.asarray(found.x / spread, np.float32).reshape(-1, len(_STRENGTHS))


def train(graph: Graph, settings: Settings) -> Iterator[Scorer]:
    yield Counting(graph, partial(_learn, settings))
