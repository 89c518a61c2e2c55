import itertools

import numpy as np
import pytest
from scipy import stats

from courtyard.stats import across, means, power, ranks, rates


@pytest.mark.parametrize("seed", range(4))
def test_the_shuffle_across_groups_matches_a_loop_over_every_order(seed):
    proxy, real = np.random.default_rng(seed).integers(0, 6, (2, 3, 6)).astype(float)
    seats = [np.arange(6), np.arange(6), np.arange(3)]  # models 0 to 2 sat one group more
    proxy[2, :3], real[2, :3] = (1, 2, 3), (1, 3, 2)

    def mean_tau(order):
        taus = (ranks.kendall_tau(proxy[g, order[s]], real[g, s]) for g, s in enumerate(seats))
        return np.mean(list(taus))

    halves = itertools.permutations(range(3)), itertools.permutations(range(3, 6))
    taus = np.array([mean_tau(np.array(a + b)) for a, b in itertools.product(*halves)])
    found = across.across_groups(
        [across.Block(s, proxy[g, s], real[g, s]) for g, s in enumerate(seats)]
    )
    assert found.tau == pytest.approx(taus[0])
    assert found.p_value == pytest.approx(np.mean(abs(taus) >= abs(taus[0]) - 1e-12))


def test_students_tests_are_scipys():
    stream = np.random.default_rng(0)
    a, b = stream.normal(0.5, 1, 7), stream.normal(0, 3, 12)
    for ours, theirs in (
        (means.mean(a), stats.ttest_1samp(a, 0)),
        (means.difference(a, b), stats.ttest_ind(a, b, equal_var=False)),
    ):
        assert ours.p_value == pytest.approx(theirs.pvalue)
        assert ours.interval() == pytest.approx(tuple(theirs.confidence_interval()))


def test_values_that_never_vary_prove_only_what_their_order_does():
    assert means.difference(np.full(3, 1.0), np.full(3, 0.9)).p_value == pytest.approx(0.1)
    assert means.mean(np.array([0.3 - 0.2, 0.1, 0.8 - 0.7])).p_value == 0.25
    assert means.difference(np.array([5.0]), np.array([1.0, 1.1, 0.9])).p_value == 1


@pytest.mark.parametrize("models", [2, 6, 12])
@pytest.mark.parametrize(("best", "gap"), [(0.55, 0.1), (0.95, 0.1), (0.2, 0.1), (0.8, 0.3)])
def test_the_trials_for_two_rates_give_fishers_test_its_power(best, gap, models):
    level = 0.05 / (models - 1)
    trials = power.trials_for_rates(best, gap, level)
    a, b = np.random.default_rng(0).binomial(trials, [[best], [best - gap]], (2, 1500))
    assert 0.78 <= np.mean((rates.fisher(a, trials, b, trials) < level) & (a > b)) <= 0.9
