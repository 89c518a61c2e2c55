"""Seeded experiments that check the closed forms of `courtyard.stats.price`.

Each repeats its experiment `runs` times and returns the share of runs with the outcome in
question. A run draws its counts whole, so time and memory do not grow with the launches.
"""

import numpy as np
from scipy.special import ndtri

from courtyard import checks
from courtyard.arrays import Floats
from courtyard.stats import exact
from courtyard.stats.price import seen_rate

RUNS = 20_000


def simulated_power(
    p1: float,
    p2: float,
    launches: int,
    alpha: float = 0.05,
    *,
    exactly: bool = False,
    runs: int = RUNS,
    seed: int = 0,
) -> float:
    """How often the pooled z-test names the better policy, or either of two equal ones.

    With `exactly` its threshold is the exact one, which is for few launches.
    """
    checks.rates(p1=p1, p2=p2)
    checks.levels(alpha=alpha)
    a, b = launches * measured_rates([p1, p2], launches, runs=runs, seed=seed)
    z = exact.pooled_z(a + b, abs(a - b) if p1 == p2 else np.sign(p1 - p2) * (a - b), launches)
    return float(np.mean(z > (exact.threshold(launches, alpha) if exactly else -ndtri(alpha / 2))))


def simulated_clean_runs(
    failure_rate: float, launches: int, *, runs: int = RUNS, seed: int = 0
) -> float:
    """How often a policy with this failure rate gets through every launch."""
    checks.rates(failure_rate=failure_rate)
    return float(np.mean(measured_rates([failure_rate], launches, runs=runs, seed=seed) == 0))


def simulated_ranking(
    p1: float,
    p2: float,
    accuracy: float,
    episodes: int,
    *,
    tie: float = 0.5,
    runs: int = RUNS,
    seed: int = 0,
) -> float | None:
    """How often the judge puts the better policy ahead, a tie counting as `tie`. None if equal."""
    checks.rates(p1=p1, p2=p2)
    checks.counts(episodes=episodes, runs=runs)
    seen = [seen_rate(max(p1, p2), accuracy), seen_rate(min(p1, p2), accuracy)]
    if p1 == p2:
        return None
    better, worse = measured_rates(seen, episodes, runs=runs, seed=seed)
    return float(np.mean(np.heaviside(better - worse, tie)))


def measured_rates(rates: list[float], launches: int, *, runs: int = RUNS, seed: int = 0) -> Floats:
    """What each of m true rates measures on this many launches, in each run: (m, runs)."""
    checks.counts(launches=launches, runs=runs)
    for rate in rates:
        checks.rates(rate=rate)
    stream = np.random.default_rng(seed)
    return np.array([stream.binomial(int(launches), rate, int(runs)) for rate in rates]) / launches
