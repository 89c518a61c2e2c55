"""Chances summed over every tally, for counts too small for the normal law."""

import bisect
import functools
import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc

from courtyard.arrays import Floats

_COMMON_RATES = np.linspace(0, 0.5, 201)[:, None]


def pooled_z(total: ArrayLike, lead: ArrayLike, pairs: ArrayLike) -> Floats:
    """A's lead in standard errors, from A's successes plus B's, A's less B's, and each's trials."""
    total, trials = np.asarray(total), 2 * np.asarray(pairs, float)
    return np.multiply(lead, np.sqrt(trials / np.maximum(total * (trials - total), 1)))


@functools.lru_cache(maxsize=1024)
def threshold(launches: int, alpha: float) -> float:
    """The pooled z to exceed so that no common rate gives more false alarms than `alpha`."""
    z = abs(_every_z(launches))
    chances = _binomial(np.arange(launches + 1), launches, _COMMON_RATES)

    def safe(level: float) -> bool:
        return np.vecdot(chances @ (z > level), chances).max() <= alpha

    levels = np.unique(z.round(9)) + 1e-6
    return float(levels[bisect.bisect_left(levels, True, key=safe)])


def power(better: float, worse: float, launches: int, alpha: float) -> float:
    """The chance that the test with that threshold names the better policy."""
    a, b = (_binomial(np.arange(launches + 1), launches, rate) for rate in (better, worse))
    return float(a @ (_every_z(launches) > threshold(launches, alpha)) @ b)


def chance_ahead(better: float, worse: float, launches: int) -> float:
    """The chance that the better policy scores more, if a coin settles a tie."""
    mean, far = launches * worse, 6 + 6 * math.sqrt(launches * worse * (1 - worse))
    scores = np.arange(max(round(mean - far), 0), min(round(mean + far), launches) + 2)
    ours, theirs = _at_least(scores, launches, [[better], [worse]])
    return float((theirs[:-1] - theirs[1:]) @ (ours[:-1] + ours[1:]) / 2)


def _every_z(launches: int) -> Floats:
    a, b = np.ogrid[: launches + 1, : launches + 1]
    return pooled_z(a + b, a - b, launches)


def _binomial(scores: np.ndarray, launches: int, rate: ArrayLike) -> Floats:
    return _at_least(scores, launches, rate) - _at_least(scores + 1, launches, rate)


def _at_least(scores: np.ndarray, launches: int, rate: ArrayLike) -> Floats:
    inside = np.minimum(np.maximum(scores, 1), launches)
    return np.where(scores == inside, betainc(inside, launches - inside + 1, rate), scores < 1)
