import itertools

import numpy as np
import pytest

from benchmarks.assisted import GRADED, SIMULATORS, experiment, winners
from courtyard.checks import InputError
from courtyard.stats.assisted import assisted_interval


@pytest.mark.slow
def test_it_covers_the_true_rate_whatever_the_simulator():
    cases = itertools.product((20, 100), (0.05, 0.5, 0.9), SIMULATORS)
    coverage = [experiment(*case, runs=1500, simulated_trials=300)[0] for case in cases]
    assert np.mean(coverage) >= 0.94
    assert min(coverage) >= 0.9


@pytest.mark.parametrize(
    ("real_trials", "rate", "simulator", "widest"),
    [(20, 0.05, "useless", 1.1), (20, 0.5, "backwards", 1.1), (50, 0.5, "90 % agreement", 0.75)],
)
def test_a_good_simulator_narrows_it_and_a_bad_one_costs_little(
    real_trials, rate, simulator, widest
):
    assert experiment(real_trials, rate, simulator, runs=500)[1] <= widest


@pytest.mark.slow
@pytest.mark.parametrize("noise", [0, 0.1, 5])
@pytest.mark.parametrize("real_trials", [20, 100])
def test_graded_outcomes_are_covered_too(real_trials, noise):
    stream = np.random.default_rng(0)
    real = stream.beta(2, 4, (2000, 400))
    simulated = real + 0.2 + stream.normal(0, noise, real.shape)
    found = assisted_interval(real[:, :real_trials], *np.split(simulated, [real_trials], axis=1))
    assert np.mean((found.low <= 1 / 3) & (found.high >= 1 / 3)) >= 0.93
    assert (np.median(found.worth) > 2 * real_trials) == (noise < 1)


@pytest.mark.parametrize("case", ["a tenth fail", "a tenth fail; it scores in percent"])
def test_a_real_sample_that_missed_every_failure_is_not_trusted(case):
    real, simulated = GRADED[case](np.random.default_rng(0), (2000, 300))
    found = assisted_interval(real[:, :20], *np.split(simulated, [20], axis=1))
    is_covered, missed = (found.low <= 0.81) & (found.high >= 0.81), real[:, :20].min(1) > 0
    assert missed.sum() > 150 and is_covered[missed].mean() > 0.9 and is_covered.mean() > 0.94


@pytest.mark.slow
def test_rare_failures_give_few_false_winners():
    assert winners(GRADED["a tenth fail"], 50) <= 0.06


def test_a_kind_simulator_moves_the_rate_only_by_what_the_real_trials_missed():
    real, simulated = [1] * 20 + [0] * 30, [1] * 30 + [0] * 20
    assert assisted_interval(real, simulated, simulated * 9).rate == pytest.approx(0.4)
    assert assisted_interval(real, simulated, [1] * 350 + [0] * 100).rate > 0.48


@pytest.mark.filterwarnings("error")
def test_the_edges():
    assert assisted_interval([1, 0, 1], [1, 0, 0], []).worth == pytest.approx(3)
    rate, low, high, *_ = assisted_interval([1] * 20, [1] * 20, [1] * 500)
    assert low < 0.95 < rate == high == 1
    assert assisted_interval([0.5, 0.5], [3, 3], [3])[:3] == (0.5, 0.5, 0.5)
    with pytest.raises(InputError, match="also run for real"):
        assisted_interval([], [], [1, 0])


def test_a_few_trials_that_agree_are_not_taken_for_a_perfect_simulator():
    few, many = (
        assisted_interval([1, 0] * n, [1, 0] * n, [1, 0] * 5000).worth / (2 * n) for n in (3, 100)
    )
    assert few < 3 and many > 20
