"""Seeded experiments that check the closed forms of `zoo.stats.price`.

Each repeats its experiment `runs` times and returns the share of runs with the outcome in
question. A run draws its counts whole, so time and memory do not grow with the launches.
"""

import numpy as np
from scipy.special import ndtri

from zoo.stats.common import Floats, check_counts, check_levels, check_rates
from zoo.stats.price import seen_rate

RUNS = 20_000


def simulated_power(
    p1: float, p2: float, launches: int, alpha: float = 0.05, *, runs: int = RUNS, seed: int = 0
) -> float:
    """How often the pooled two-proportion z-test reports a gap. Equal rates give false alarms."""
    check_rates(p1=p1, p2=p2)
    check_levels(alpha=alpha)
    first, second = measured_rates([p1, p2], launches, runs=runs, seed=seed)
    pooled = (first + second) / 2
    spread = np.sqrt(2 * pooled * (1 - pooled) / launches)
    return float(np.mean(np.abs(first - second) > -ndtri(alpha / 2) * spread))


def simulated_clean_runs(
    failure_rate: float, launches: int, *, runs: int = RUNS, seed: int = 0
) -> float:
    """How often a policy with this failure rate gets through every launch."""
    check_rates(failure_rate=failure_rate)
    return float(np.mean(measured_rates([failure_rate], launches, runs=runs, seed=seed) == 0))


def simulated_ranking(
    p1: float, p2: float, accuracy: float, episodes: int, *, runs: int = RUNS, seed: int = 0
) -> float | None:
    """How often the judge puts the better policy strictly ahead. None if the rates are equal."""
    check_rates(p1=p1, p2=p2)
    check_counts(episodes=episodes)
    seen = [seen_rate(max(p1, p2), accuracy), seen_rate(min(p1, p2), accuracy)]
    better, worse = measured_rates(seen, episodes, runs=runs, seed=seed)
    return None if p1 == p2 else float(np.mean(better > worse))


def measured_rates(rates: list[float], launches: int, *, runs: int = RUNS, seed: int = 0) -> Floats:
    """What each of m true rates measures on this many launches, in each run: (m, runs)."""
    check_counts(launches=launches, runs=runs)
    for rate in rates:
        check_rates(rate=rate)
    stream = np.random.default_rng(seed)
    return np.array([stream.binomial(int(launches), rate, int(runs)) for rate in rates]) / launches
