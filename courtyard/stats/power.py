"""The trials per model at which a two-sided test finds a gap four times in five."""

import math

from scipy.special import ndtri, stdtrit

from courtyard.stats.normal import deviations, paired_deviations, trials_to_find, variance

POWER = 0.82  # a little over, since the rates and spreads that go in are themselves estimates


def trials_for_rates(
    best: float, gap: float, level: float, correlation: float | None = None
) -> int:
    """For Fisher's exact test or, given the `correlation` of shared trials, McNemar's."""
    rival = best - gap
    spreads = deviations(best, rival)
    if correlation is not None:
        shared = 2 * correlation * math.sqrt(variance(best) * variance(rival))
        spreads = paired_deviations(gap, max(spreads[1] ** 2 - shared + gap**2, gap))
    trials = trials_to_find(gap, spreads, level, POWER)
    # Exact tests are cautious, by about half a trial on each side (Fleiss, Tytun and Ury).
    return math.ceil(trials / 4 * (1 + math.sqrt(1 + 4 / (trials * gap))) ** 2)


def trials_for_means(scatter: float, gap: float, level: float, paired: bool) -> int:
    """For Student's tests. `scatter` is the variance of one pair's difference."""
    trials = max(2, math.floor(scatter * ((ndtri(1 - level / 2) + ndtri(POWER)) / gap) ** 2))
    while trials < 10**9:
        # Welch's test has to estimate two variances, which costs it about a degree of freedom.
        freedom = trials - 1 if paired else 2 * trials - 3
        if scatter * (stdtrit(freedom, [1 - level / 2, POWER]).sum() / gap) ** 2 <= trials:
            break
        trials += 1
    return trials
