"""Intervals and tests for success rates. P-values are two-sided.

The intervals take numbers or arrays that broadcast, and return (low, high) in the same shape. They
are 95 % intervals, unless `z` is another quantile of the normal law.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc, gammaln

from courtyard.arrays import Floats
from courtyard.checks import InputError
from courtyard.stats.normal import Z_95


def wilson(successes: ArrayLike, trials: ArrayLike, z: float = Z_95) -> tuple[Any, Any]:
    """Wilson's score interval. It keeps its width at 0 % and 100 %; no trials give (0, 1)."""
    successes, trials = np.asarray(successes, float), np.asarray(trials, float)
    failures = trials - successes
    if not (np.minimum(successes, failures) >= 0).all():
        raise InputError("successes must be from 0 to the number of trials")
    z2 = z**2
    margin = z2 / 2 + z * np.sqrt(successes * failures / np.maximum(trials, 1) + z2 / 4)
    # This form of the two roots is exactly 0 with no success and exactly 1 with no failure.
    low, low_failing = (
        k * k / (np.maximum(trials, 1) * (k + margin)) for k in (successes, failures)
    )
    return low, 1 - low_failing


def unpaired_interval(
    successes_a: ArrayLike,
    trials_a: ArrayLike,
    successes_b: ArrayLike,
    trials_b: ArrayLike,
    z: float = Z_95,
) -> tuple[Any, Any]:
    """Newcombe's interval for rate A minus rate B, measured on separate trials."""
    (low_a, high_a), (low_b, high_b) = (
        wilson(successes_a, trials_a, z),
        wilson(successes_b, trials_b, z),
    )
    a, b = np.divide(successes_a, trials_a), np.divide(successes_b, trials_b)
    return a - b - np.hypot(a - low_a, high_b - b), a - b + np.hypot(high_a - a, b - low_b)


def paired_interval(
    only_a: ArrayLike, only_b: ArrayLike, trials: ArrayLike, z: float = Z_95
) -> tuple[Any, Any]:
    """Bonett and Price's interval for rate A minus rate B, measured on the same trials.

    `only_a` counts the trials on which A alone succeeded, and `only_b` those for B.
    """
    padded = np.add(trials, 2)
    a, b = np.add(only_a, 1) / padded, np.add(only_b, 1) / padded
    margin = z * np.sqrt((a + b - (a - b) ** 2) / padded)
    return np.maximum(a - b - margin, -1), np.minimum(a - b + margin, 1)


def mcnemar(only_a: int, only_b: int) -> float:
    """The exact p-value that A and B are equal, from the shared trials where just one succeeded."""
    if not (only_a >= 0 and only_b >= 0):
        raise InputError(f"counts of trials must be 0 or more, not {only_a} and {only_b}")
    fewer, more = sorted((only_a, only_b))
    return 1.0 if more - fewer <= 1 else float(2 * betainc(more, fewer + 1, 0.5))


def fisher(
    successes_a: ArrayLike, trials_a: ArrayLike, successes_b: ArrayLike, trials_b: ArrayLike
) -> Any:
    """Fisher's exact p-value that two rates, measured on separate trials, are equal.

    It is SciPy's: the chance of every table no likelier than the one seen. Here arrays broadcast.
    """
    from scipy.stats import hypergeom

    seen, drawn, others, rest = np.broadcast_arrays(successes_a, trials_a, successes_b, trials_b)
    trials, marked = np.add(drawn, rest, dtype=float), np.add(seen, others, dtype=float)
    leads = seen / drawn > marked / trials  # then count failures, so that A is in the lower tail
    seen, marked = np.where(leads, drawn - seen, seen), np.where(leads, trials - marked, marked)

    def log_chance(k: Floats) -> Floats:
        cells = (k, marked - k, drawn - k, trials - marked - drawn + k)
        return -np.sum([gammaln(cell + 1) for cell in cells], axis=0)

    # Halve the way to where the upper tail becomes no likelier.
    bar = log_chance(seen) * (1 - 1e-14) + 1e-10
    low, high = (drawn + 1) * (marked + 1) // (trials + 2), np.minimum(drawn, marked) + 1
    while (low < high).any():
        middle = (low + high) // 2
        likelier = (log_chance(middle) > bar) & (low < high)
        low, high = np.where(likelier, middle + 1, low), np.where(likelier, high, middle)
    tails = hypergeom.cdf([seen, drawn - low], trials, [marked, trials - marked], drawn)
    return np.minimum(tails.sum(0), 1)


def holm(p_values: ArrayLike) -> Floats:
    """Holm's correction of (m,) p-values, so that a level bounds the chance of any false alarm."""
    p_values = np.asarray(p_values, float)
    order = np.argsort(p_values)
    corrected = np.empty_like(p_values)
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1)
