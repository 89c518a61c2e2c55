"""What several statistics take from the normal law."""

import math

from scipy.special import ndtri

Z_95 = float(ndtri(0.975))


def deviations(p1: float, p2: float) -> tuple[float, float]:
    """The standard deviation of one pair's difference, were the rates equal and as they are."""
    return math.sqrt(2 * variance((p1 + p2) / 2)), math.sqrt(variance(p1) + variance(p2))


def paired_deviations(gap: float, split: float) -> tuple[float, float]:
    """The same for shared trials, if the two disagree on the share `split` of them."""
    return math.sqrt(split), math.sqrt(split - gap**2)


def trials_to_find(gap: float, spreads: tuple[float, float], alpha: float, power: float) -> float:
    """The pairs, unrounded, at which a two-sided z-test finds the gap, given its `deviations`."""
    if_equal, if_apart = spreads
    return float((ndtri(power) * if_apart - ndtri(alpha / 2) * if_equal) / gap) ** 2


def variance(rate: float) -> float:
    return rate * (1 - rate)
