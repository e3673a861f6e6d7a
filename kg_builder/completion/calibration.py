"""From a model's scores to chances that come true as often as they say, and to the chance that a record is wrong."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression, minimize_scalar
from scipy.special import log_softmax, softmax

from kg_builder.completion.graph import Flags, Floats, Ints

MOST_SLIPS = 0.05
_ALTERNATIVES = 3


class Guesses(NamedTuple):
    """Both are holdings × values."""

    scores: Floats
    possible: Flags

    def leaders(self, sharpness: float) -> tuple[Ints, Floats]:
        """The likeliest possible values, best first, and their softmax; 0 where too few are possible.

        What is ruled out is not shared among the rest: the only known county of a prefecture is no certainty.
        """
        best = np.argsort(np.where(self.possible, -self.scores, np.inf), 1, kind="stable")[:, :_ALTERNATIVES]
        return best, np.take_along_axis(softmax(sharpness * self.scores, 1) * self.possible, best, 1)


@dataclass(frozen=True)
class Calibration:
    """A softmax at a fitted temperature, then isotonic regression, which promises no more than it has seen."""

    sharpness: float
    stated: Floats
    observed: Floats

    @classmethod
    def fit(cls, guesses: Guesses, true: Flags) -> "Calibration":
        def surprise(log_sharpness: float) -> float:
            logs = log_softmax(np.exp(log_sharpness) * guesses.scores, 1)[true]
            # The slight pull towards 1 decides when every guess is right, and sharper would always be better.
            return log_sharpness**2 - float(logs.clip(-20).sum())

        sharpness = float(np.exp(minimize_scalar(surprise, bounds=(-3, 3)).x))
        best, chances = guesses.leaders(sharpness)
        stated, place, tries = np.unique(chances.ravel(), return_inverse=True, return_counts=True)
        right = np.bincount(place, np.take_along_axis(true, best, 1).ravel())
        blocks = isotonic_regression(right / tries, weights=tries).blocks[:-1]
        stated, right, tries = (np.add.reduceat(sums, blocks) for sums in (stated * tries, right, tries))
        # Three right guesses out of three prove no certainty.
        observed = isotonic_regression((right + 0.5) / (tries + 1), weights=tries).x
        return cls(sharpness, np.append(0, stated / tries), np.append(0, observed))

    def leaders(self, guesses: Guesses) -> tuple[Ints, Floats]:
        """For each holding, the columns of its likeliest values, best first, and their chances."""
        best, chances = guesses.leaders(self.sharpness)
        return best, np.interp(chances, self.stated, self.observed) * (chances > 0)


def chances_of_error(expected: Floats, overall: Floats) -> Floats:
    """For recorded facts, each with its chance in a model that never saw it and its value's overall share.

    A record is taken to be either right, and then drawn as the model expects, or a slip, and then drawn like any
    other holding's value. The share of slips is the one that explains the records best, up to one in twenty.
    """

    def surprise(slips: float) -> float:
        return -float(np.log((1 - slips) * expected + slips * overall).sum())

    slips = minimize_scalar(surprise, bounds=(0, MOST_SLIPS), options={"xatol": 1e-7}).x
    return np.asarray(slips * overall / ((1 - slips) * expected + slips * overall))
