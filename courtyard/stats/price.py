"""The price of knowing: how many launches an answer costs.

Rates run from 0 to 1. Where no answer exists the result is None.
"""

import bisect
import math

import numpy as np
from scipy.special import log_ndtr, ndtr, ndtri

from courtyard import checks
from courtyard.checks import InputError
from courtyard.stats import exact
from courtyard.stats.normal import deviations, paired_deviations, trials_to_find, variance

_FEWEST_BY_FORMULA = 10  # launches; with fewer, its test can raise twice the false alarms allowed
_MOST_EXACT = 100
_NORMAL_VARIANCE = 100  # of a lead in successes; from here the normal law is right to 4 decimals
_NO_GAP = 1e-12  # rates this close differ only by rounding


def standard_error(rate: float, launches: int) -> float:
    """The spread of a success rate measured on this many launches."""
    checks.rates(rate=rate)
    checks.counts(launches=launches)
    return math.sqrt(variance(rate) / launches)


def launches_to_tell(p1: float, p2: float, alpha: float = 0.05, power: float = 0.8) -> int | None:
    """Launches per policy for a two-sided test at level `alpha` to find the gap with this power.

    None if the rates are equal. Where the formula gives too few to trust, an exact test answers.
    """
    if not is_exact(p1, p2, alpha, power):
        return launches_by_formula(p1, p2, alpha, power)
    for enough in range(1, _MOST_EXACT):
        if exact.power(max(p1, p2), min(p1, p2), enough, alpha) >= power:
            return enough
    raise InputError("the formula fails at this alpha and power. Try nearer 0.05 and 0.8")


def is_exact(p1: float, p2: float, alpha: float, power: float) -> bool:
    """Whether `launches_to_tell` answers for the exact test."""
    return (launches_by_formula(p1, p2, alpha, power) or math.inf) < _FEWEST_BY_FORMULA


def launches_by_formula(p1: float, p2: float, alpha: float, power: float) -> int | None:
    """The launches by the normal law alone, rounded up."""
    checks.rates(p1=p1, p2=p2)
    checks.levels(alpha=alpha, power=power)
    if power < min(alpha, 0.5):
        raise InputError(
            f"a power of {power:g} is below alpha, {alpha:g}, which a test reaches even where "
            "there is no gap. The power is the chance of finding the gap, such as 0.8"
        )
    if abs(p1 - p2) < _NO_GAP:
        return None
    return max(math.ceil(trials_to_find(p1 - p2, deviations(p1, p2), alpha, power)), 1)


def power_at(p1: float, p2: float, launches: int, alpha: float = 0.05) -> float:
    """That formula, solved for the power. For equal rates it is the chance of a false alarm."""
    checks.rates(p1=p1, p2=p2)
    checks.counts(launches=launches)
    checks.levels(alpha=alpha)
    if_equal, if_apart = deviations(p1, p2)
    if abs(p1 - p2) < _NO_GAP:
        return alpha if if_equal else 0.0
    margin = abs(p1 - p2) * math.sqrt(launches) + ndtri(alpha / 2) * if_equal
    return float(ndtr(margin / if_apart) if if_apart else margin >= 0)


def paired_launches_to_tell(
    only_a: float, only_b: float, alpha: float = 0.05, power: float = 0.8
) -> int | None:
    """Launches for McNemar's test to find the gap, if both policies play the same ones.

    The arguments are the shares of launches on which A alone succeeds, and B alone. None if equal.
    """
    checks.rates(only_a=only_a, only_b=only_b)
    checks.levels(alpha=alpha, power=power)
    gap, split = abs(only_a - only_b), only_a + only_b
    if gap < _NO_GAP:
        return None
    return math.ceil(trials_to_find(gap, paired_deviations(gap, split), alpha, power))


def failure_bound(launches: int, alpha: float = 0.05) -> float:
    """The failure rate that this many clean launches rule out, one-sided: about 3 / launches."""
    checks.counts(launches=launches)
    checks.levels(alpha=alpha)
    return -math.expm1(math.log(alpha) / launches)


def clean_launches(failure_rate: float, alpha: float = 0.05) -> int | None:
    """The clean launches that show the failure rate to be below this one. None for a rate of 0."""
    checks.rates(failure_rate=failure_rate)
    checks.levels(alpha=alpha)
    if failure_rate < 1e-300:
        return None
    if failure_rate == 1:
        return 1
    return max(math.ceil(math.log(alpha) / math.log1p(-failure_rate) - 1e-9), 1)


def chance_of_clean_run(failure_rate: float, launches: int) -> float:
    """The chance that a policy with this failure rate gets through every launch."""
    checks.rates(failure_rate=failure_rate)
    checks.counts(launches=launches)
    return 0.0 if failure_rate == 1 else math.exp(launches * math.log1p(-failure_rate))


def seen_rate(rate: float, accuracy: float) -> float:
    """The success rate reported by a judge that is right with probability `accuracy`."""
    checks.rates(rate=rate, accuracy=accuracy)
    return (1 - accuracy) + (2 * accuracy - 1) * rate


def judged_episodes(p1: float, p2: float, accuracy: float, confidence: float = 0.9) -> float | None:
    """Judged episodes per policy, unrounded, to put the better one ahead with this confidence.

    None if the rates are equal, or if the judge is no better than a coin.
    """
    checks.rates(p1=p1, p2=p2)
    checks.levels(confidence=confidence)
    s1, s2 = seen_rate(p1, accuracy), seen_rate(p2, accuracy)
    if accuracy <= 0.5 or abs(s1 - s2) < _NO_GAP:
        return None
    z = max(float(ndtri(confidence)), 0)
    return max(z**2 * (variance(s1) + variance(s2)) / (s1 - s2) ** 2, 1.0)


def episodes_to_rank(p1: float, p2: float, accuracy: float, confidence: float = 0.9) -> int | None:
    """The fewest whole episodes that do reach the confidence which `judged_episodes` aims at."""
    about = judged_episodes(p1, p2, accuracy, confidence)
    if about is None:
        return None
    if about > checks.LARGEST_COUNT:
        return math.ceil(about)

    def enough(episodes: int) -> bool:
        return (chance_ranked_rightly(p1, p2, accuracy, episodes) or 0) >= confidence

    most = math.ceil(about)
    while not enough(most) and 2 * most < checks.LARGEST_COUNT:
        most *= 2
    return bisect.bisect_left(range(most), True, lo=1, key=enough)


def chance_ranked_rightly(p1: float, p2: float, accuracy: float, episodes: int) -> float | None:
    """The chance that the judge puts the better policy ahead, if a coin settles a tie.

    None if the rates are equal.
    """
    checks.rates(p1=p1, p2=p2)
    checks.counts(episodes=episodes)
    better, worse = seen_rate(max(p1, p2), accuracy), seen_rate(min(p1, p2), accuracy)
    if abs(p1 - p2) < _NO_GAP:
        return None
    spread = episodes * (variance(better) + variance(worse))
    if spread < _NORMAL_VARIANCE:
        return exact.chance_ahead(better, worse, int(episodes))
    return float(ndtr(episodes * (better - worse) / math.sqrt(spread)))


def expected_max(m: int) -> float:
    """The mean of the largest of m standard normals."""
    checks.counts(m=m)
    if m == 1:
        return 0.0
    z = np.linspace(-12, 12, 2401)
    density = m * np.exp((m - 1) * log_ndtr(z) - z**2 / 2) / math.sqrt(2 * math.pi)
    return float(np.trapezoid(z * density, z))


def winners_flattery(rate: float, spread: float, launches: int, models: int) -> float:
    """How far the measured winner's score is expected to lie above its true rate.

    The models' true rates have mean `rate` and standard deviation `spread`.
    """
    checks.rates(spread=spread)
    checks.counts(models=models)
    noise = standard_error(rate, launches)
    return noise**2 / math.hypot(spread, noise) * expected_max(models) if noise else 0.0
