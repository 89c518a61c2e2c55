"""The trials per model at which a two-sided test finds a gap four times in five."""

import math

from scipy.special import ndtri, stdtrit

from courtyard.stats.normal import deviations, paired_deviations, trials_to_find, variance

POWER = 0.82  # a little over, since the rates and spreads that go in are themselves estimates


def trials_for_rates(
    best: float, gap: float, level: float, correlation: float | None = None
) -> int:
    """For Fisher's exact test or, given the `correlation` of shared trials, McNemar's."""
    spreads = deviations(best, best - gap)
    if correlation is not None:
        spreads = paired_deviations(gap, variance_of_gap(best, gap, correlation) + gap**2)
    trials = trials_to_find(gap, spreads, level, POWER)
    # Exact tests are cautious, by about half a trial on each side (Fleiss, Tytun and Ury).
    return math.ceil(trials / 4 * (1 + math.sqrt(1 + 4 / (trials * gap))) ** 2)


def variance_of_gap(best: float, gap: float, correlation: float | None) -> float:
    """Of the difference between one trial at the rate `best` and one at a rate `gap` lower."""
    ours, theirs = variance(best), variance(best - gap)
    return max(ours + theirs - 2 * (correlation or 0) * math.sqrt(ours * theirs), variance(gap))


def gap_for_means(scatter: float, trials: float, level: float, paired: bool) -> float:
    """The gap that Student's tests find. `scatter` is the variance of one pair's difference."""
    # Welch's test has to estimate two variances, which costs it about a degree of freedom.
    freedom = trials - 1 if paired else 2 * trials - 3
    return float(math.sqrt(scatter / trials) * stdtrit(freedom, [1 - level / 2, POWER]).sum())


def trials_for_means(scatter: float, gap: float, level: float, paired: bool) -> int:
    """The inverse of `gap_for_means`."""
    trials = max(2, math.floor(scatter * ((ndtri(1 - level / 2) + ndtri(POWER)) / gap) ** 2))
    while trials < 10**9 and gap_for_means(scatter, trials, level, paired) > gap:
        trials += 1
    return trials
