import json
import math
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats import proportion

from courtyard.stats import price
from courtyard.stats.simulations import simulated_clean_runs, simulated_power, simulated_ranking

PUBLISHED = Path(__file__).parents[3] / "assets" / "figures.json"


def test_every_published_price_is_reproduced():
    computed = {
        "standard_error_45_of_100_points": 100 * price.standard_error(0.45, 100),
        "launches_55_40": price.launches_to_tell(0.55, 0.4),
        "launches_60_50": price.launches_to_tell(0.6, 0.5),
        "power_55_40_at_40_pct": 100 * price.power_at(0.55, 0.4, 40),
        "bound_100_clean_pct": 100 * price.failure_bound(100),
        "bound_300_clean_pct": 100 * price.failure_bound(300),
        "clean_for_1_pct": price.clean_launches(0.01),
        "clean_for_0_1_pct": price.clean_launches(0.001),
        "clean_100_at_2_pct_pct": 100 * price.chance_of_clean_run(0.02, 100),
        "judge70_seen_55_pct": 100 * price.seen_rate(0.55, 0.7),
        "judge70_seen_40_pct": 100 * price.seen_rate(0.4, 0.7),
        "judge70_episodes": price.judged_episodes(0.55, 0.4, 0.7),
        "simulated.power_pct": 100 * simulated_power(0.55, 0.4, 173),
        "simulated.false_alarm_pct": 100 * simulated_power(0.475, 0.475, 173),
        "simulated.clean_at_bound_pct": 100 * simulated_clean_runs(price.failure_bound(100), 100),
        "simulated.clean_at_2_pct_pct": 100 * simulated_clean_runs(0.02, 100),
        "simulated.judge70_ranked_rightly_pct": 100 * simulated_ranking(0.55, 0.4, 0.7, 227, tie=0),
    }
    assert computed == {
        key.removeprefix("price."): pytest.approx(figure["value"], abs=figure["tolerance"])
        for key, figure in json.loads(PUBLISHED.read_text()).items()
        if key.startswith("price.")
    }


@pytest.mark.parametrize(("alpha", "power"), [(0.05, 0.8), (0.01, 0.95), (0.2, 0.5)])
@pytest.mark.parametrize(("p1", "p2"), [(0.55, 0.4), (0.02, 0.03), (0.99, 0.5)])
def test_the_formula_is_statsmodels(p1, p2, alpha, power):
    expected = proportion.samplesize_proportions_2indep_onetail(p1 - p2, p2, power, alpha=alpha)
    assert price.launches_by_formula(p1, p2, alpha, power) == math.ceil(expected)


@pytest.mark.parametrize("launches", [1, 2, 100, 5000])
def test_clean_launches_agree_with_scipys_exact_bound(launches):
    bound = stats.binomtest(0, launches, alternative="less").proportion_ci().high
    assert price.failure_bound(launches) == pytest.approx(bound)
    assert price.clean_launches(price.failure_bound(launches)) == launches
    assert price.chance_of_clean_run(0.01, launches) == pytest.approx(
        stats.binom.pmf(0, launches, 0.01)
    )


@pytest.mark.parametrize(("p1", "p2"), [(0.55, 0.4), (0.1, 0.12), (0.5, 0.500001)])
def test_the_simulations_confirm_the_closed_forms_at_any_size(p1, p2):
    launches = price.launches_to_tell(p1, p2)
    assert simulated_power(p1, p2, launches) == pytest.approx(0.8, abs=0.02)
    assert price.power_at(p1, p2, launches) == pytest.approx(0.8, abs=0.02)
    episodes = math.ceil(price.judged_episodes(p1, p2, 0.7))
    assert simulated_ranking(p1, p2, 0.7, episodes) == pytest.approx(0.9, abs=0.02)
    assert price.chance_ranked_rightly(p1, p2, 0.7, episodes) == pytest.approx(0.9, abs=0.001)


@pytest.mark.parametrize(("p1", "p2", "alpha"), [(0.9, 0.4, 0.1), (0.55, 0.4, 0.5), (1, 0.9, 0.01)])
def test_the_power_reaches_what_was_asked_at_the_count_and_not_before(p1, p2, alpha):
    launches = price.launches_to_tell(p1, p2, alpha)
    before, at = (price.power_at(p1, p2, n, alpha) for n in (launches - 1, launches))
    assert before < 0.8 <= at


@pytest.mark.parametrize(("p1", "p2", "alpha"), [(0, 1, 0.05), (0.9, 0.1, 0.05), (0.2, 0.9, 0.1)])
def test_a_few_launches_are_enough_for_scipys_exact_test(p1, p2, alpha):
    n = price.launches_to_tell(p1, p2, alpha)
    found = sum(
        stats.binom.pmf(a, n, max(p1, p2)) * stats.binom.pmf(b, n, min(p1, p2))
        for a in range(n + 1)
        for b in range(a)
        if stats.barnard_exact([[a, b], [n - a, n - b]], n=8).pvalue <= alpha
    )
    assert found >= 0.8
    assert simulated_power(p1, p2, n, alpha, exactly=True) == pytest.approx(found, abs=0.01)


@pytest.mark.parametrize(
    ("p1", "p2", "accuracy", "confidence"),
    [(0.8, 0.2, 1, 0.9), (0.55, 0.4, 0.7, 0.9), (0, 0.002, 1, 0.75), (1, 0.9, 0.95, 0.99)],
)
def test_the_judged_count_is_the_first_to_reach_its_confidence(p1, p2, accuracy, confidence):
    def chance(n):
        seen = sorted(price.seen_rate(rate, accuracy) for rate in (p1, p2))
        worse, better = (stats.binom.pmf(range(n + 1), n, rate) for rate in seen)
        return better @ (worse.cumsum() - worse / 2)

    episodes = price.episodes_to_rank(p1, p2, accuracy, confidence)
    assert chance(episodes - 1) < confidence <= chance(episodes) + 1e-4


@pytest.mark.parametrize(("only_a", "only_b"), [(0.2, 0.05), (0.1, 0.15), (0.4, 0.1)])
def test_paired_launches_have_their_power(only_a, only_b):
    launches = price.paired_launches_to_tell(only_a, only_b)
    shares = [only_a, only_b, 1 - only_a - only_b]
    a, b, _ = np.random.default_rng(0).multinomial(launches, shares, 20_000).T
    assert 0.79 < np.mean(abs(a - b) > 1.96 * np.sqrt(a + b)) < 0.85


def test_the_expected_maximum():
    known = [0, 1 / math.sqrt(math.pi), 1.5 / math.sqrt(math.pi)]
    assert [price.expected_max(m) for m in (1, 2, 3)] == pytest.approx(known)
    assert price.expected_max(12) == pytest.approx(
        stats.order_statistic(stats.Normal(), r=12, n=12).mean()
    )


def test_the_winner_is_flattered_as_its_law_says():
    stream = np.random.default_rng(0)
    true = stream.normal(0.4, 0.05, (20_000, 12))
    measured = stream.binomial(200, true) / 200
    flattery = np.take_along_axis(measured - true, measured.argmax(1, keepdims=True), 1).mean()
    assert price.winners_flattery(0.4, 0.05, 200, 12) == pytest.approx(flattery, rel=0.05)


@pytest.mark.filterwarnings("error")
def test_the_edges_have_sensible_answers():
    assert price.launches_to_tell(0.3, 0.1 + 0.2) is price.launches_to_tell(0, 0) is None
    assert price.launches_to_tell(0, 1) == 3  # two equal coins split 2 to 0 one time in eight
    assert (price.power_at(0, 1, 2), price.power_at(1, 1, 2)) == (1, 0)
    assert (simulated_power(0, 1, 2), simulated_power(1, 1, 2)) == (1, 0)
    assert price.power_at(0.5, 0.5, 1) == pytest.approx(0.05)
    assert (price.clean_launches(0), price.clean_launches(1)) == (None, 1)
    assert (price.chance_of_clean_run(0, 1), price.chance_of_clean_run(1, 1)) == (1, 0)
    assert (simulated_clean_runs(0, 1), simulated_clean_runs(1, 1)) == (1, 0)
    assert price.judged_episodes(0.6, 0.4, 0.5) is price.judged_episodes(0.6, 0.4, 0.2) is None
    assert price.judged_episodes(0.4, 0.4, 0.9) is simulated_ranking(0.4, 0.4, 0.9, 5) is None
    assert price.judged_episodes(0, 1, 1) == simulated_ranking(0, 1, 1, 1) == 1
    assert price.chance_ranked_rightly(0.6, 0.4, 0.5, 1000) == pytest.approx(0.5)
    assert price.winners_flattery(1, 0, 1, 12) == price.winners_flattery(0.5, 0.1, 10, 1) == 0


@pytest.mark.parametrize("bad", [-0.1, 1.5, math.nan, math.inf, "half", None, True])
@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda bad: price.launches_to_tell(0.5, bad), "p2 must be a number from 0 to 1"),
        (lambda bad: price.launches_to_tell(0.5, 0.4, bad), "alpha must be a number above 0"),
        (lambda bad: price.failure_bound(bad), "launches must be a whole number from 1"),
        (lambda bad: price.judged_episodes(0.5, 0.4, bad), "accuracy must be a number from 0"),
        (lambda bad: simulated_power(0.5, 0.4, bad), "launches must be a whole number from 1"),
    ],
)
def test_bad_input_is_told_the_valid_range(call, message, bad):
    with pytest.raises(ValueError, match=message):
        call(bad)
