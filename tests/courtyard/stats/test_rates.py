import numpy as np
import pytest
from scipy import stats
from statsmodels.stats import contingency_tables, multitest, proportion

from courtyard.stats import rates

COUNTS = [(0, 1), (1, 1), (0, 24), (24, 24), (45, 100), (3, 1000)]


def test_wilson_is_statsmodels_for_numbers_and_arrays():
    successes, trials = np.array(COUNTS).T
    expected = proportion.proportion_confint(successes, trials, method="wilson")
    np.testing.assert_allclose(rates.wilson(successes, trials), expected, atol=1e-12)
    assert rates.wilson(45, 100) == pytest.approx((expected[0][4], expected[1][4]))
    assert isinstance(rates.wilson(45, 100)[0], float)


def test_wilson_reaches_the_ends_exactly():
    assert rates.wilson(0, 7)[0] == 0
    assert rates.wilson(7, 7)[1] == 1
    assert rates.wilson(0, 0) == (0, 1)


@pytest.mark.parametrize("successes", [-1, 11, np.nan])
def test_wilson_refuses_impossible_counts(successes):
    with pytest.raises(ValueError, match="from 0 to the number of trials"):
        rates.wilson(successes, 10)


@pytest.mark.parametrize("b", COUNTS)
@pytest.mark.parametrize("a", COUNTS)
def test_separate_trials_agree_with_statsmodels_and_scipy(a, b):
    expected = proportion.confint_proportions_2indep(*a, *b, method="newcomb")
    assert rates.unpaired_interval(*a, *b) == pytest.approx(expected)
    table = [[a[0], a[1] - a[0]], [b[0], b[1] - b[0]]]
    assert rates.fisher(*a, *b) == pytest.approx(stats.fisher_exact(table).pvalue)


@pytest.mark.parametrize("most", [4, 12, 60, 5000])
def test_fisher_is_scipys_for_arrays(most):
    stream = np.random.default_rng(most)
    trials = stream.integers(1, most, (2, 150))
    trials[1, :50] = trials[0, :50]  # equal trials make tables that are exactly as likely
    wins = stream.binomial(trials, stream.random(150))
    tables = np.array([wins, trials - wins]).T
    expected = [stats.fisher_exact(table).pvalue for table in tables]
    np.testing.assert_allclose(rates.fisher(wins[0], trials[0], wins[1], trials[1]), expected, 1e-7)


@pytest.mark.parametrize(("a", "b"), [(0, 0), (0, 1), (0, 6), (5, 5), (4, 5), (30, 9), (900, 1000)])
def test_mcnemar_is_statsmodels(a, b):
    expected = contingency_tables.mcnemar([[0, a], [b, 0]], exact=True).pvalue
    assert rates.mcnemar(a, b) == pytest.approx(expected)


@pytest.mark.parametrize("trials", [10, 30, 200])
@pytest.mark.parametrize(("a", "b"), [(0.1, 0.1), (0.3, 0.05), (0.02, 0), (0.6, 0.3)])
def test_the_paired_interval_covers_the_true_gap(a, b, trials):
    only_a, only_b, _ = np.random.default_rng(0).multinomial(trials, [a, b, 1 - a - b], 5000).T
    low, high = rates.paired_interval(only_a, only_b, trials)
    assert np.mean((low <= a - b) & (a - b <= high)) >= 0.93
    assert np.mean(high - low) <= 2 * 1.96 * np.sqrt((a + b + 2 / trials) / trials)


def test_holm_is_statsmodels():
    p_values = np.round(np.random.default_rng(0).random(30) ** 4, 3)
    expected = multitest.multipletests(p_values, method="holm")[1]
    np.testing.assert_allclose(rates.holm(p_values), expected)
    assert rates.holm([]).size == 0
