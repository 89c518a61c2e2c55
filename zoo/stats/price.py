"""The price of knowing: how many launches an answer costs, in closed form.

Rates run from 0 to 1. Where no answer exists the result is None.
"""

import math

import numpy as np
from scipy.special import log_ndtr, ndtr, ndtri

from zoo.stats.common import check_counts, check_levels, check_rates

_NO_GAP = 1e-12  # rates this close differ only by rounding


def standard_error(rate: float, launches: int) -> float:
    """The spread of a success rate measured on this many launches."""
    check_rates(rate=rate)
    check_counts(launches=launches)
    return math.sqrt(_variance(rate) / launches)


def launches_to_tell(p1: float, p2: float, alpha: float = 0.05, power: float = 0.8) -> int | None:
    """Launches per policy for a two-sided test at level `alpha` to find the gap with this power.

    None if the rates are equal.
    """
    check_rates(p1=p1, p2=p2)
    check_levels(alpha=alpha, power=power)
    if abs(p1 - p2) < _NO_GAP:
        return None
    if_equal = math.sqrt(2 * _variance((p1 + p2) / 2))
    if_apart = math.sqrt(_variance(p1) + _variance(p2))
    needed = max(ndtri(power) * if_apart - ndtri(alpha / 2) * if_equal, 0)
    return max(math.ceil((needed / (p1 - p2)) ** 2), 1)


def power_at(p1: float, p2: float, launches: int, alpha: float = 0.05) -> float:
    """The chance that a two-sided test on this many launches per policy reports a gap."""
    check_rates(p1=p1, p2=p2)
    check_counts(launches=launches)
    check_levels(alpha=alpha)
    spread = math.sqrt((_variance(p1) + _variance(p2)) / launches)
    if not spread:
        return float(p1 != p2)
    gap, z = abs(p1 - p2) / spread, -ndtri(alpha / 2)
    return float(ndtr(gap - z) + ndtr(-gap - z))


def failure_bound(launches: int, alpha: float = 0.05) -> float:
    """The failure rate that this many clean launches rule out, one-sided: about 3 / launches."""
    check_counts(launches=launches)
    check_levels(alpha=alpha)
    return -math.expm1(math.log(alpha) / launches)


def clean_launches(failure_rate: float, alpha: float = 0.05) -> int | None:
    """The clean launches that show the failure rate to be below this one. None for a rate of 0."""
    check_rates(failure_rate=failure_rate)
    check_levels(alpha=alpha)
    if failure_rate < 1e-300:
        return None
    if failure_rate == 1:
        return 1
    return max(math.ceil(math.log(alpha) / math.log1p(-failure_rate) - 1e-9), 1)


def chance_of_clean_run(failure_rate: float, launches: int) -> float:
    """The chance that a policy with this failure rate gets through every launch."""
    check_rates(failure_rate=failure_rate)
    check_counts(launches=launches)
    return 0.0 if failure_rate == 1 else math.exp(launches * math.log1p(-failure_rate))


def seen_rate(rate: float, accuracy: float) -> float:
    """The success rate reported by a judge that is right with probability `accuracy`."""
    check_rates(rate=rate, accuracy=accuracy)
    return (1 - accuracy) + (2 * accuracy - 1) * rate


def judged_episodes(p1: float, p2: float, accuracy: float, confidence: float = 0.9) -> float | None:
    """Judged episodes per policy, unrounded, to put the better one ahead with this confidence.

    None if the rates are equal, or if the judge is no better than a coin.
    """
    check_rates(p1=p1, p2=p2)
    check_levels(confidence=confidence)
    s1, s2 = seen_rate(p1, accuracy), seen_rate(p2, accuracy)
    if accuracy <= 0.5 or abs(s1 - s2) < _NO_GAP:
        return None
    z = max(float(ndtri(confidence)), 0)
    return max(z**2 * (_variance(s1) + _variance(s2)) / (s1 - s2) ** 2, 1.0)


def chance_ranked_rightly(p1: float, p2: float, accuracy: float, episodes: int) -> float | None:
    """The chance that the judge puts the better policy ahead. None if the rates are equal."""
    check_rates(p1=p1, p2=p2)
    check_counts(episodes=episodes)
    better, worse = seen_rate(max(p1, p2), accuracy), seen_rate(min(p1, p2), accuracy)
    if abs(p1 - p2) < _NO_GAP:
        return None
    spread = math.sqrt((_variance(better) + _variance(worse)) / episodes)
    return float(ndtr((better - worse) / spread) if spread else better > worse)


def expected_max(m: int) -> float:
    """The mean of the largest of m standard normals."""
    check_counts(m=m)
    if m == 1:
        return 0.0
    z = np.linspace(-12, 12, 2401)
    density = m * np.exp((m - 1) * log_ndtr(z) - z**2 / 2) / math.sqrt(2 * math.pi)
    return float(np.trapezoid(z * density, z))


def winners_flattery(rate: float, spread: float, launches: int, models: int) -> float:
    """How far the measured winner's score is expected to lie above its true rate.

    The models' true rates have mean `rate` and standard deviation `spread`.
    """
    check_rates(spread=spread)
    check_counts(models=models)
    noise = standard_error(rate, launches)
    return noise**2 / math.hypot(spread, noise) * expected_max(models) if noise else 0.0


def _variance(rate: float) -> float:
    return rate * (1 - rate)
