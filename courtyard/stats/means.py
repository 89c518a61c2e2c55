"""Student's intervals and tests, for graded trials and for runs. P-values are two-sided."""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy.special import comb, stdtr, stdtrit

from courtyard.arrays import Floats


class Estimate(NamedTuple):
    """A value or an array of them, with a standard error that is NaN where no noise shows."""

    value: Any
    error: Any
    freedom: Any
    p_value: Any  # that the true value is 0

    def interval(self, level: float = 0.05) -> tuple[Any, Any]:
        margin = stdtrit(self.freedom, 1 - level / 2) * self.error
        return self.value - margin, self.value + margin


def student(value: Any, error: Any, freedom: Any) -> Estimate:
    p_value = 2 * stdtr(freedom, -abs(value) / error)
    return Estimate(value, error, freedom, p_value if np.ndim(p_value) else float(p_value))


def mean(values: Floats) -> Estimate:
    """The mean of (n,) values, or of paired differences."""
    n, value = len(values), float(values.mean())
    if variance := _variance(values):
        return student(value, math.sqrt(variance / n), n - 1)
    all_of_one_sign = 2.0 ** (1 - n)  # by luck
    return Estimate(value, math.nan, 1, all_of_one_sign if value else 1.0)


def difference(a: Floats, b: Floats) -> Estimate:
    """Welch's test of two independent samples."""
    value = float(a.mean() - b.mean())
    if min(len(a), len(b)) < 2 or not (value or _variance(a) or _variance(b)):
        return Estimate(value, math.nan, 1, 1.0)
    of_a, of_b = _variance(a) / len(a), _variance(b) / len(b)
    if not of_a + of_b:  # the chance that dealing the values out at random parts them so cleanly
        return Estimate(value, math.nan, 1, 2 / comb(len(a) + len(b), len(a)))
    share = of_a / (of_a + of_b)
    freedom = 1 / (share**2 / (len(a) - 1) + (1 - share) ** 2 / (len(b) - 1))
    return student(value, math.sqrt(of_a + of_b), freedom)


def jackknife_error(left_out: Floats) -> float:
    """The standard error of a statistic, from its (n,) values without each unit in turn."""
    return float(math.sqrt(len(left_out) - 1) * left_out.std())


def _variance(values: Floats) -> float:
    """0 if the values differ by no more than float noise."""
    return float(values.var(ddof=1)) if np.ptp(values) > 1e-12 * np.abs(values).max() else 0.0
