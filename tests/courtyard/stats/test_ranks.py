import itertools
import math

import numpy as np
import pytest
from scipy import stats

from courtyard.stats import ranks


def columns(seed, n, levels=None):
    stream = np.random.default_rng(seed)
    if levels:
        return stream.integers(levels, size=(2, n)).astype(float)
    x = stream.normal(size=n)
    return x, 0.3 * x + stream.normal(size=n)


def correlated(stream, tau, n, runs):
    rho = math.sin(math.pi * tau / 2)
    x, noise = stream.normal(size=(2, runs, n))
    return x, rho * x + math.sqrt(1 - rho**2) * noise


@pytest.mark.parametrize("levels", [None, 4])
@pytest.mark.parametrize("n", [7, 12, 100, 300])
def test_tau_and_pearson_are_scipys(n, levels):
    x, y = columns(n, n, levels)
    assert ranks.kendall_tau(x, y) == pytest.approx(stats.kendalltau(x, y).statistic)
    assert ranks.pearson(x, y) == pytest.approx(stats.pearsonr(x, y).statistic)
    assert ranks.pearson(x * 1e300, y * 1e-300) == pytest.approx(ranks.pearson(x, y))


def test_taus_broadcast_and_leave_out_unknown_models():
    stream = np.random.default_rng(0)
    x, y = stream.integers(5, size=(3, 1, 12)).astype(float), stream.normal(size=(4, 12))
    x[0, 0, 3], x[1, 0, :2], y[1, 5] = np.nan, np.inf, np.nan
    expected = [[stats.kendalltau(a, b, nan_policy="omit").statistic for b in y] for a in x[:, 0]]
    np.testing.assert_allclose(ranks.kendall_taus(x, y), expected)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("x", [[], [1], [2, 2, 2], [1, np.nan, np.nan], [0.1] * 200])
def test_a_constant_column_has_no_rank_statistics(x):
    y = np.arange(len(x))
    assert np.isnan(ranks.kendall_taus(x, y))
    for statistic in (ranks.kendall_tau, ranks.tau_p_value, ranks.pearson, ranks.chance_variance):
        assert statistic(x, y) is None


@pytest.mark.parametrize("seed", range(6))
def test_few_tied_models_get_the_p_value_and_variance_of_all_orders(seed):
    x, y = columns(seed, 6, levels=4)
    taus = ranks.kendall_taus(x, list(itertools.permutations(y)))
    assert ranks.tau_p_value(x, y) == pytest.approx(np.mean(abs(taus) >= abs(taus[0]) - 1e-12))
    assert ranks.chance_variance(x, y) == pytest.approx(taus.var())


@pytest.mark.parametrize(
    ("n", "method", "tolerance"),
    [(8, "exact", 1e-12), (9, "exact", 1e-12), (170, "exact", 1e-12), (171, "asymptotic", 1e-12)],
)
def test_p_values_are_scipys(n, method, tolerance):
    x, y = columns(n, n)
    expected = stats.kendalltau(x, y, method=method).pvalue
    assert ranks.tau_p_value(x, y) == pytest.approx(expected, abs=tolerance)


def test_two_columns_of_yes_and_no_get_nearly_yatess_p_value():
    x, y = columns(1, 400, levels=2)
    table = stats.contingency.crosstab(x, y).count
    assert ranks.tau_p_value(x, y) == pytest.approx(stats.chi2_contingency(table).pvalue, abs=0.005)


@pytest.mark.slow
@pytest.mark.parametrize("tau", [0, 0.4, 0.8])
@pytest.mark.parametrize("n", [6, 12, 30, 100])
def test_the_interval_covers_the_true_tau(n, tau):
    x, y = correlated(np.random.default_rng(n), tau, n, runs=2000)
    seen = np.concatenate([ranks.kendall_taus(*part) for part in np.split(np.array([x, y]), 20, 1)])
    low, high = np.array([ranks.tau_interval(value, n) for value in seen]).T
    assert np.mean((low <= tau) & (tau <= high)) >= 0.93
    assert np.all((low >= -1) & (low <= seen) & (seen <= high) & (high <= 1))
    if (n, tau) == (12, 0.4):
        assert np.mean(high - low) < 0.8


def test_the_interval_allows_for_ties():
    covered = []
    for seed in range(1000):
        x, y = columns(seed, 30, levels=2)
        low, high = ranks.tau_interval(ranks.kendall_tau(x, y), 30, ranks.chance_variance(x, y))
        covered.append(low <= 0 <= high)
    assert np.mean(covered) >= 0.93


@pytest.mark.slow
@pytest.mark.parametrize(
    ("n", "share_at_zero"),
    [(3, 0), (4, 0), (5, 0), (12, 0), (5, 0.7), (12, 0.8), (60, 0), (60, 0.95), (300, 0.98)],
)
def test_a_useless_proxy_is_rarely_given_a_direction(n, share_at_zero):
    stream, runs = np.random.default_rng(n), 1000
    tables = stream.random((runs, 2, n)) * (stream.random((runs, 2, n)) >= share_at_zero)
    alarms = sum((ranks.tau_p_value(x, y) or 1) <= 0.05 for x, y in tables)
    assert alarms / runs <= 0.05 + 2 * math.sqrt(0.05 * 0.95 / runs)


@pytest.mark.parametrize("levels", [None, 2, 5])
@pytest.mark.parametrize("seed", range(5))
def test_mmrv_and_the_worst_pairs_match_a_loop_over_all_pairs(seed, levels):
    proxy, real = columns(seed, 25, levels)
    models = range(25)
    violations = [
        max(abs(real[i] - real[j]) * ((proxy[i] > proxy[j]) != (real[i] > real[j])) for j in models)
        for i in models
    ]
    assert ranks.mmrv(proxy, real) == pytest.approx(np.mean(violations))
    wrong = [(i, j) for i in models for j in models if proxy[i] > proxy[j] and real[i] < real[j]]
    wrong.sort(key=lambda pair: real[pair[0]] - real[pair[1]])
    assert ranks.worst_pairs(proxy, real, 5) == wrong[:5]


def test_tied_winners_share_the_regret():
    assert ranks.regret([3, 3, 1, np.nan], [0.2, 0.4, 0.9, 1.0]) == pytest.approx(0.6)
    assert ranks.regret([1, 2], [5, 6]) == 0
    assert ranks.regret([], []) is ranks.mmrv([], []) is None


@pytest.mark.parametrize("n", [7, 20, 200])
def test_no_statistic_depends_on_the_order_of_the_models(n):
    x, y = np.round(columns(n, n), 1)
    order = np.random.default_rng(0).permutation(n)
    for statistic in (ranks.kendall_tau, ranks.tau_p_value, ranks.pearson, ranks.mmrv):
        assert statistic(x, y) == statistic(x[order], y[order])


@pytest.mark.parametrize("levels", [None, 3, 40])
@pytest.mark.parametrize("n", [3, 12, 230])
def test_left_out_taus_and_spearman_are_scipys(n, levels):
    x, y = columns(n, n, levels)
    tau, left_out = ranks.left_out_taus(x, y)
    expected = [ranks.kendall_tau(np.delete(x, i), np.delete(y, i)) or 0 for i in range(n)]
    np.testing.assert_allclose(left_out, expected, atol=1e-12)
    if ranks.kendall_tau(x, y) is not None:
        assert tau == pytest.approx(stats.kendalltau(x, y).statistic)
        assert ranks.spearman(x, y) == pytest.approx(stats.spearmanr(x, y).statistic)
