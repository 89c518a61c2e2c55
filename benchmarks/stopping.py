"""How soon is the stopping rule ready, and does it keep its promises?

Run `python -m benchmarks.stopping`. The checks are exact, and use the plain twin below, which
shares no code with the rule. The tests run them on small limits.
"""

import time

import numpy as np

from benchmarks.timing import one_core
from courtyard.stats.stopping import LIMITS, stopping_rule

RATES = np.linspace(0, 1, 2001)[1:-1]


def naive_outcomes(rule, rates_a, rates_b):
    """For each pair of rates: the chance of naming A, of naming B, the mean pairs run, and the
    chance [successes of A, successes of B] of each tally that reaches the limit."""
    p, q = (np.reshape(rates, (-1, 1, 1)) for rates in (rates_a, rates_b))
    running, names_a, names_b, pairs = np.ones((len(p), 1, 1)), 0, 0, 0
    for n, boundary in enumerate(rule.boundary, 1):
        pairs += running.sum((1, 2))
        running = np.pad(running, ((0, 0), (0, 1), (0, 1)))
        running = (1 - p) * running + p * np.roll(running, 1, axis=1)
        running = (1 - q) * running + q * np.roll(running, 1, axis=2)
        z = _z(n)
        names_a += running[:, z >= boundary].sum(1)
        names_b += running[:, z <= -boundary].sum(1)
        running[:, abs(z) >= boundary] = 0
    return names_a, names_b, pairs, running


def false_alarms(rule, rates):
    """At each common rate. Counts the paths to each tally once, so that many rates cost little."""
    paths, alarms = np.ones((1, 1)), np.zeros(len(rates))
    for n, boundary in enumerate(rule.boundary, 1):
        paths = np.pad(paths, (0, 1))
        paths = paths + np.roll(paths, 1, axis=0)
        paths = (paths + np.roll(paths, 1, axis=1)) / 2  # so that counts stay within floats
        a, b = np.nonzero((abs(_z(n)) >= boundary) & (paths > 0))
        by_total = np.bincount(a + b, paths[a, b])
        totals = np.flatnonzero(by_total)[:, None]
        odds = totals * np.log(rates) + (2 * n - totals) * np.log1p(-rates) + n * np.log(2)
        alarms += np.exp(np.log(by_total[totals]) + odds).sum(0)
        paths[a, b] = 0
    return alarms


def gap_misses(rule, rates_a, rates_b):
    """The chance of reaching the limit and being told a range that leaves out the true gap."""
    *_, at_limit = naive_outcomes(rule, rates_a, rates_b)
    low, high = rule.possible_gap(*np.ogrid[: rule.limit + 1, : rule.limit + 1])
    gaps = np.subtract(rates_a, rates_b).reshape(-1, 1, 1)
    return (at_limit * ((gaps < low) | (gaps > high))).sum((1, 2))


def _z(n):
    a, b = np.ogrid[: n + 1, : n + 1]
    pooled = (a + b) / (2 * n)
    with np.errstate(invalid="ignore"):
        return np.nan_to_num((a - b) / np.sqrt(2 * n * pooled * (1 - pooled)))


def main():
    one_core()
    print(f"{'limit':>6}{'alpha':>7}{'CPU time':>10}  worst false alarms at 1,999 common rates")
    for limit, alpha in ((50, 0.1), (200, 0.01), (210, 0.05), (500, 0.05), (LIMITS[1], 0.05)):
        start = time.process_time()
        rule = stopping_rule(limit, alpha)
        seconds = time.process_time() - start
        print(f"{limit:6}{alpha:7}{seconds:8.2f} s  {false_alarms(rule, RATES).max():.3%}")
    worst = max(
        false_alarms(stopping_rule(limit, alpha), RATES).max() / alpha
        for limit in range(LIMITS[0], 101)
        for alpha in (0.001, 0.01, 0.05, 0.1, 0.5)
    )
    print(f"every limit to 100, five alphas: at worst {worst:.4f} of alpha")
    for limit, rates in ((210, (0.55, 0.4)), (220, (0.55, 0.4)), (200, (0.8, 0.3))):
        power, _, pairs = stopping_rule(limit).prospects(*rates)
        print(f"limit {limit}, rates {rates}: power {power:.1%} on {pairs:.1f} pairs on average")
    grid = np.meshgrid(*[np.linspace(0.01, 0.99, 29)] * 2)
    for limit in (20, 50, 100):
        worst = gap_misses(stopping_rule(limit), *(rates.ravel() for rates in grid)).max()
        print(f"limit {limit}: the gap still possible leaves out the true one {worst:.2%} at worst")


if __name__ == "__main__":
    main()
