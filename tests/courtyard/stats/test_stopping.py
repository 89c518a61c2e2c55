import numpy as np
import pytest

from benchmarks.stopping import false_alarms, gap_misses, naive_outcomes
from courtyard.checks import InputError
from courtyard.stats.stopping import evidence, limit_to_tell, stopping_rule

FINE = np.linspace(0, 1, 1001)[1:-1]  # ten times the rates that a rule is built on


@pytest.mark.parametrize(
    ("limit", "alpha"), [(5, 0.5), (12, 0.05), (37, 0.001), (50, 0.1), (80, 0.3), (210, 0.05)]
)
def test_false_alarms_stay_within_alpha_at_every_rate_and_use_most_of_it(limit, alpha):
    assert 0.7 * alpha < false_alarms(stopping_rule(limit, alpha), FINE).max() <= alpha


@pytest.mark.parametrize("rates", [(0.55, 0.4), (0.1, 0.3), (0.5, 0.5), (1, 0), (0, 0)])
def test_prospects_are_those_of_the_naive_twin(rates):
    rule = stopping_rule(60)
    assert rule.prospects(*rates) == pytest.approx(np.ravel(naive_outcomes(rule, *rates)[:3]))


def test_the_rule_run_on_trials_does_what_its_prospects_say():
    rule, stream = stopping_rule(210), np.random.default_rng(0)
    a, b = stream.random((2, 5000, 210)) < np.reshape([0.55, 0.4], (2, 1, 1))
    stops, (power, _, pairs) = rule.stops(evidence(a, b)), rule.prospects(0.55, 0.4)
    assert np.mean(stops > 0) == pytest.approx(power, abs=0.015)
    assert np.where(stops, stops, 210).mean() == pytest.approx(pairs, abs=2.5)


def test_shared_launches_and_a_drifting_rate_raise_no_more_false_alarms():
    stream = np.random.default_rng(0)
    for rates in (stream.beta(2, 2, (10_000, 100)), np.linspace(0.7, 0.3, 100)):
        a, b = stream.random((2, 10_000, 100)) < rates
        assert np.mean(stopping_rule(100).stops(evidence(a, b)) > 0) <= 0.05


@pytest.mark.parametrize(("limit", "alpha"), [(8, 0.05), (30, 0.05), (30, 0.2)])
def test_the_gap_still_possible_holds_the_true_one_and_no_gap_at_all(limit, alpha):
    rule, grid = stopping_rule(limit, alpha), np.meshgrid(*[np.linspace(0, 1, 24)] * 2)
    assert gap_misses(rule, *(rates.ravel() for rates in grid)).max() <= alpha
    assert not gap_misses(rule, FINE[::50], FINE[::50]).any()


@pytest.mark.parametrize(("p1", "p2", "power"), [(0, 1, 0.8), (0.3, 0.8, 0.95), (1, 0.8, 0.5)])
def test_the_suggested_limit_has_the_power(p1, p2, power):
    rule = stopping_rule(limit_to_tell(p1, p2, power=power))
    assert max(rule.prospects(p1, p2)[:2]) >= power


@pytest.mark.parametrize(
    ("limit", "alpha", "message"),
    [(1001, 0.05, "from 5 to 1,000"), (20.5, 0.05, "whole number"), (20, 0.9, "0.001 to 0.5")],
)
def test_a_rule_out_of_range_is_refused(limit, alpha, message):
    with pytest.raises(InputError, match=message):
        stopping_rule(limit, alpha)
