"""Does a proxy order models as the real outcome does? Higher is better in every argument.

A model with NaN on either side is left out. No result depends on the order of the models.
"""

import functools
import itertools
import math

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtr

from courtyard.arrays import Floats
from courtyard.stats.normal import Z_95

EXACT_UP_TO = 8
EXACT_WITHOUT_TIES_UP_TO = 170
SHUFFLED_UP_TO = 50
SHUFFLES = 19_999  # with the observed order, p-values are multiples of 0.00005


def kendall_taus(x: ArrayLike, y: ArrayLike) -> Floats:
    """Tau-b along the last axis: (..., n) and (..., n) give (...), with NaN where it is undefined.

    Leading axes broadcast. Every pair is formed, so this is for few models.
    """
    x, y = np.asarray(x, float), np.asarray(y, float)
    order_x, order_y = (np.subtract(a > b, a < b, dtype=float) for a, b in map(_paired, (x, y)))
    counted = np.logical_and(*_paired(~(np.isnan(x) | np.isnan(y))))
    untied = np.vecdot(np.abs(order_x), counted) * np.vecdot(np.abs(order_y), counted)
    with np.errstate(invalid="ignore"):
        return np.asarray(np.vecdot(order_x, order_y) / np.sqrt(untied))


def kendall_tau(x: ArrayLike, y: ArrayLike) -> float | None:
    """Tau-b of two (n,) columns of any length, or None if either is constant."""
    x, y = np.asarray(x, float), np.asarray(y, float)
    if len(x) <= 100:
        tau = float(kendall_taus(x, y))
        return None if math.isnan(tau) else tau
    from scipy.stats import kendalltau

    x, y = _complete(x, y)
    return float(kendalltau(x, y).statistic) if _varies(x) and _varies(y) else None


def pair_counts(x: ArrayLike, y: ArrayLike) -> tuple[int, int, int]:
    """The pairs of two short (n,) columns that agree, that are reversed, and that tie on a side."""
    (x_first, x_second), (y_first, y_second) = map(_paired, _complete(x, y))
    order = np.sign(x_first - x_second) * np.sign(y_first - y_second)
    return int((order > 0).sum()), int((order < 0).sum()), int((order == 0).sum())


def tau_interval(
    tau: float, n: int, variance: float | None = None, groups: int = 1
) -> tuple[float, float]:
    """A 95 % score interval: every true tau that the one seen over n models does not contradict.

    As Wilson's interval does for a rate, it takes the variance at the tau under test, as
    `variance` * (1 - tau^2), and so keeps its width at 1. `variance` is tau's under chance: pass
    `chance_variance(x, y)` to allow for ties. Half of tau's step is added on each side;
    the mean of several `groups` moves in smaller steps.
    """
    if n < 2:
        return -1.0, 1.0
    pairs = n * (n - 1) / 2
    k = Z_95**2 * ((2 * n + 5) / (9 * pairs) if variance is None else variance)

    def upper(seen: float) -> float:
        seen += 1 / (pairs * groups)
        return 1.0 if seen >= 1 else (seen + math.sqrt(k * (1 + k - seen**2))) / (1 + k)

    return -upper(-tau), upper(tau)


def chance_variance(x: ArrayLike, y: ArrayLike) -> float | None:
    """The variance of tau-b over all shuffles of one (n,) column, or None if either is constant."""
    x, y = _complete(x, y)
    if not (_varies(x) and _varies(y)):
        return None
    n = len(x)
    (pairs_x, triples_x), (pairs_y, triples_y) = _untied(x), _untied(y)
    from_triples = triples_x * triples_y / (n * (n - 1) * (n - 2)) if n > 2 else 0.0
    return 2 / (n * (n - 1)) + from_triples / (pairs_x * pairs_y)


def tau_p_value(x: ArrayLike, y: ArrayLike) -> float | None:
    """The two-sided p-value of tau-b for two (n,) columns, or None if either is constant.

    It is exact up to 8 models or, without ties, 170. With ties it comes from seeded shuffles up to
    50 models. Beyond these it is normal.
    """
    x, y = _complete(x, y)
    tau, variance = kendall_tau(x, y), chance_variance(x, y)
    if tau is None or variance is None:
        return None
    if len(x) > EXACT_UP_TO and p_method(x, y) == "exact":
        from scipy.stats import kendalltau

        return float(kendalltau(x, y, method="exact").pvalue)
    scale = math.sqrt(_untied(x)[0] * _untied(y)[0])
    score = round(abs(tau) * scale)  # agreeing pairs minus opposed ones
    if len(x) > SHUFFLED_UP_TO:
        # When both columns are mostly ties the score moves in long steps, and the bare normal
        # law finds a direction in noise far too often. Half a step is Yates's correction.
        step = _widest_ties(x) * _widest_ties(y) / len(x)
        return float(2 * ndtr(-max(score - step / 2, 0) / (scale * math.sqrt(variance))))
    as_large = np.abs(_shuffled_scores(x, y)) >= score
    if len(x) <= EXACT_UP_TO:
        return float(as_large.mean())
    return (1 + int(as_large.sum())) / (1 + SHUFFLES)


def p_method(x: Floats, y: Floats) -> str:
    """How `tau_p_value` treats two (n,) columns with no NaN."""
    n = len(x)
    if n <= EXACT_UP_TO or (n <= EXACT_WITHOUT_TIES_UP_TO and len(set(x)) == n == len(set(y))):
        return "exact"
    return "permutations" if n <= SHUFFLED_UP_TO else "normal"


def left_out_taus(x: Floats, y: Floats) -> tuple[float, Floats]:
    """Tau-b of two (n,) columns with no NaN, and (n,) its value without each model in turn.

    Where a column is constant, tau counts as 0.
    """
    n = len(x)
    (ranks_x, ties_x), (ranks_y, ties_y) = (np.unique_all(column)[2:] for column in (x, y))
    scores, untied_x, untied_y = (
        np.append(own.sum() / 2, own.sum() / 2 - own)
        for own in (_own_scores(ranks_x, ranks_y), n - ties_x[ranks_x], n - ties_y[ranks_y])
    )
    taus = scores / np.sqrt(np.maximum(untied_x * untied_y, 1))
    return float(taus[0]), taus[1:]


def tau_ceiling(seen: Floats, noise: Floats) -> float:
    """The tau that a perfect proxy could expect against outcomes as noisy as these.

    `seen` holds (n,) measured outcomes and `noise` their variances. Noise spreads outcomes out, so
    they are first drawn in until their variance is their own less the noise.
    """
    real_variance = seen.var(ddof=1) - noise.mean()
    if real_variance <= 0:
        return 0.0
    spaced = np.lexsort((noise, seen))[
        np.linspace(0, len(seen) - 1, min(len(seen), 300), dtype=int)
    ]
    first, second = _paired(seen[spaced] * math.sqrt(real_variance / seen.var(ddof=1)))
    with np.errstate(divide="ignore", invalid="ignore"):
        sureness = np.abs(first - second) / np.sqrt(np.add(*_paired(noise[spaced])))
    return float(np.nanmean(2 * ndtr(sureness) - 1))


def spearman(x: ArrayLike, y: ArrayLike) -> float | None:
    """Spearman's rho of two (n,) columns, or None if either is constant."""

    def mid_ranks(values: Floats) -> Floats:
        _, _, ranks, ties = np.unique_all(values)
        return (np.cumsum(ties) - ties / 2)[ranks]

    return pearson(*map(mid_ranks, _complete(x, y)))


def pearson(x: ArrayLike, y: ArrayLike) -> float | None:
    """Pearson's r of two (n,) columns, or None if either is constant or holds an infinity."""
    x, y = _complete(x, y)
    if not (_varies(x) and _varies(y) and np.isfinite([x, y]).all()):
        return None
    return float(np.corrcoef(x / np.abs(x).max(), y / np.abs(y).max())[0, 1])  # cannot overflow


def mmrv(proxy: ArrayLike, real: ArrayLike) -> float | None:
    """The mean maximum rank violation of two (n,) columns, in the outcome's units.

    Model i's violation is the largest real gap to a model j for which (proxy_i > proxy_j) differs
    from (real_i > real_j). Running extremes along the proxy find it without forming the pairs.
    """
    proxy, real = _complete(proxy, real)
    if not len(real):
        return None
    below = np.searchsorted(proxy, proxy)
    best_below = np.append(-np.inf, np.maximum.accumulate(real))[below]
    worst_not_below = np.minimum.accumulate(real[::-1])[::-1][below]
    return float(np.maximum(best_below - real, real - worst_not_below).mean())


def regret(proxy: ArrayLike, real: ArrayLike) -> float | None:
    """The real outcome lost by choosing the proxy's winner; tied winners share it as their mean."""
    proxy, real = _complete(proxy, real)
    return float((real.max() - real[proxy == proxy[-1]]).mean()) if len(real) else None


def worst_pairs(proxy: ArrayLike, real: ArrayLike, count: int) -> list[tuple[int, int]]:
    """The `count` reversed pairs with the widest real gaps, as indices into the (n,) columns.

    In each pair the proxy prefers the first model and the outcome the second. Among equal gaps,
    lower indices come first.
    """
    proxy, real = np.asarray(proxy, float), np.asarray(real, float)
    known = np.flatnonzero(~(np.isnan(proxy) | np.isnan(real)))
    known = known[np.argsort(proxy[known], kind="stable")]
    below = np.searchsorted(proxy[known], proxy[known])
    widest = np.append(-np.inf, np.maximum.accumulate(real[known]))[below] - real[known]
    pairs = []
    for place in np.lexsort((known, -widest))[:count]:  # no other model can be in a worst pair
        favoured, rivals = known[place], known[: below[place]]
        rivals = rivals[real[rivals] > real[favoured]]
        best = rivals[np.lexsort((rivals, -real[rivals]))[:count]]
        pairs += [(int(favoured), int(rival)) for rival in best]
    return sorted(pairs, key=lambda pair: (real[pair[0]] - real[pair[1]], pair))[:count]


def _complete(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """The models known on both sides, sorted by x and then y so that rounding ignores row order."""
    x, y = np.asarray(x, float), np.asarray(y, float)
    order = np.lexsort((y, x))
    order = order[~(np.isnan(x) | np.isnan(y))[order]]
    return x[order], y[order]


def _varies(values: Floats) -> bool:
    return len(values) > 1 and bool(values.min() < values.max())


def _untied(values: Floats) -> tuple[float, float]:
    """The number of untied pairs, and the sum of sign(v_i - v_j) sign(v_i - v_k) over triples."""
    n, ties = len(values), np.unique_counts(values).counts.astype(float)
    pairs = (n * n - float(ties @ ties)) / 2
    return pairs, (n**3 - float((ties**3).sum())) / 3 - 2 * pairs


def _widest_ties(values: Floats) -> int:
    """The most tied models in two neighbouring values, not counting the first of each."""
    extra = np.unique_counts(values).counts - 1
    return int((extra[1:] + extra[:-1]).max())


def _own_scores(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """For each model, its agreeing pairs less its opposed ones. `x` and `y` are ranks from 0.

    Many models are never paired: two ranks first differ in one bit, so for each bit a search counts
    the models on its other side that have a lower or a higher `y`.
    """
    n = len(x)
    if n <= 200:
        return (np.sign(x[:, None] - x) * np.sign(y[:, None] - y)).sum(1)
    scores = np.zeros(n, int)
    for bit in range(int(x.max()).bit_length()):
        order = np.argsort((x >> bit) * n + y)
        side, own = x[order] >> bit, y[order]
        keys, across = side * n + own, (side ^ 1) * n
        start, lower, not_higher, end = (
            np.searchsorted(keys, across + rank) for rank in (0, own, own + 1, n)
        )
        scores[order] += (2 * (side & 1) - 1) * ((lower - start) - (end - not_higher))
    return scores


def _shuffled_scores(sorted_x: Floats, y: Floats) -> NDArray[np.int16]:
    """Agreeing minus opposed pairs, for each shuffle of y."""
    ordered = np.sort(y)
    ranks = np.searchsorted(ordered, ordered).astype(np.int8).take(_shuffles(len(y)))
    scores = np.zeros(ranks.shape[1], np.int16)
    for model, below in enumerate(np.searchsorted(sorted_x, sorted_x)):
        for beats, sign in ((np.greater, 1), (np.less, -1)):
            scores += sign * beats(ranks[model], ranks[:below]).view(np.int8).sum(0, np.int8)
    return scores


@functools.lru_cache(maxsize=16)
def _shuffles(n: int) -> NDArray[np.int8]:
    """Orders of n models, one per column: all of them if they are few, else a seeded sample."""
    if n <= EXACT_UP_TO:
        return np.array(list(itertools.permutations(range(n))), np.int8).T.copy()
    in_order = np.tile(np.arange(n, dtype=np.int8), (SHUFFLES, 1))
    return np.random.default_rng(n).permuted(in_order, axis=1).T.copy()


def _paired(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The two sides of every pair along the last axis."""
    first, second = _pairs(values.shape[-1])
    return values.take(first, axis=-1), values.take(second, axis=-1)


@functools.lru_cache(maxsize=16)
def _pairs(n: int) -> tuple[np.ndarray, ...]:
    return np.triu_indices(n, 1)
