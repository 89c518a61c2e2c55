"""A real success rate, narrowed by simulated trials: prediction-powered inference.

The method is that of Angelopoulos et al. (2023), with the simulator's weight fitted as in PPI++.
Their normal interval is too short for few trials and for rates near 0 or 1. So here the simulator's
help is counted in real trials, and that many go into Wilson's interval.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from courtyard.arrays import Floats
from courtyard.checks import InputError
from courtyard.stats.normal import Z_95
from courtyard.stats.rates import wilson

_DOUBT = 0.5  # made-up trials in each corner of the table of real against simulated outcomes


class Assisted(NamedTuple):
    """A mean, its 95 % interval, and the real trials that alone would be as precise."""

    rate: Any
    low: Any
    high: Any
    worth: Any
    error: Any  # the standard error


def assisted_interval(real: ArrayLike, simulated: ArrayLike, simulated_only: ArrayLike) -> Assisted:
    """The mean real outcome, from (..., n) trials run both ways and (..., m) only simulated.

    The n must be a random choice among all n + m. The simulator may be biased, or useless. Real
    outcomes that are all 0 or 1 are successes; any others are graded, and get Student's interval.
    """
    real, simulated = np.asarray(real, float), np.asarray(simulated, float)
    everything = np.concatenate([simulated, simulated_only], axis=-1)
    n, successes = real.shape[-1], _are_successes(real)
    if n < (1 if successes else 2):
        raise InputError("a simulator can only help once some of its trials were also run for real")

    # A few trials can agree by luck, so the fit also sees made-up ones that show no agreement.
    y = _centred(real, _ends(real)[..., [0, 0, 1, 1]])
    x = _centred(simulated, _ends(everything)[..., [0, 1, 0, 1]])
    xx, xy, yy = np.vecdot(x, x), np.vecdot(x, y), np.vecdot(y, y)
    weight = np.clip(_ratio(xy, xx), 0, 1)
    explained = _ratio(weight * (2 * xy - weight * xx), yy)

    rate = real.mean(-1) + weight * (everything.mean(-1) - simulated.mean(-1))
    paired_share = n / everything.shape[-1]
    unexplained = (1 - explained) * (n + 1) / n  # fitting the weight costs about one trial
    worth = n / (paired_share + (1 - paired_share) * unexplained)
    if successes:
        rate = np.clip(rate, 0, 1)
        low, high = wilson(rate * worth, worth)
        return Assisted(rate, low, high, worth, (high - low) / (2 * Z_95))
    seen, unseen = real.var(-1, ddof=1), _unseen_variance(real, simulated, everything)
    error = np.sqrt(seen / worth + unseen / n)
    margin = stdtrit(n - 1, 0.975) * error
    worth = np.where(error > 0, _ratio(seen + unseen, error**2), worth)
    return Assisted(rate, rate - margin, rate + margin, worth, error)


def _unseen_variance(real: Floats, simulated: Floats, everything: Floats) -> Floats:
    """What lies in simulated trials unlike any that was run for real, such as rare failures. The
    fit knows nothing of those, so the simulator is no help with them."""
    seen = simulated.min(-1, keepdims=True), simulated.max(-1, keepdims=True)
    sizes = (real**2).mean(-1), (simulated**2).mean(-1)  # the simulator may have other units
    scale = np.where(np.minimum(*sizes) > 0, _ratio(*sizes), 1)
    return scale * ((everything - everything.clip(*seen)) ** 2).mean(-1)


def _are_successes(outcomes: Floats) -> bool:
    return bool(((outcomes == 0) | (outcomes == 1)).all())


def _ends(outcomes: Floats) -> Floats:
    """A typical bad outcome and a typical good one: (..., 2)."""
    if _are_successes(outcomes):
        return np.broadcast_to([0.0, 1.0], (*outcomes.shape[:-1], 2))
    return outcomes.mean(-1, keepdims=True) + outcomes.std(-1, keepdims=True) * [-1, 1]


def _centred(outcomes: Floats, made_up: Floats) -> Floats:
    """Both side by side, about their mean, scaled so that dot products weigh them rightly."""
    weights = np.append(np.ones(outcomes.shape[-1]), np.full(made_up.shape[-1], _DOUBT))
    both = np.concatenate([outcomes, made_up], axis=-1)
    return (both - np.average(both, -1, weights, keepdims=True)) * np.sqrt(weights)


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return top / np.where(bottom > 0, bottom, np.inf)
