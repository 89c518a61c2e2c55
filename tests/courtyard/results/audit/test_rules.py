"""A quick run of the audit's simulations. Each bound allows for so few simulated tables."""

import pytest
from scipy.stats import binom

from benchmarks import audit_rules as rules
from benchmarks import audit_tasks

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", rules.CASES)
def test_a_rule_is_quiet_when_there_is_nothing_to_find_and_answers_when_there_is(name):
    assert rules.share(rules.CASES[name], 80, False) <= binom.ppf(0.99, 80, 0.05) / 80
    assert rules.share(rules.CASES[name], 50, True) >= 0.45


@pytest.mark.parametrize("models", [2, 6])
def test_the_trials_prescribed_drop_a_rival_four_times_in_five(models):
    found = rules.share(rules.rival_is_dropped, 150, models, "separate")
    assert binom.ppf(0.01, 150, 0.8) <= 150 * found <= binom.ppf(0.99, 150, 0.86)


@pytest.mark.parametrize("setting", [(0.4, 0.6, 25), (0.1, 0.9, 25)])
def test_the_ceiling_is_within_a_tenth(setting):
    truth, said = rules.ceilings(200, *setting)
    assert said == pytest.approx(truth, abs=0.1)


@pytest.mark.parametrize(("models", "kind"), [(2, "successes"), (3, "graded"), (3, "seeds")])
def test_a_user_who_obeys_keeps_the_level_and_finds_a_true_gap(models, kind):
    assert rules.obedience(20, [0.5] * models, kind)[0] <= 0.1
    assert rules.obedience(20, [0.55] + [0.4] * (models - 1), kind)[1] >= 0.8


@pytest.mark.parametrize("kind", audit_tasks.KINDS)
@pytest.mark.parametrize(("models", "tasks", "runs"), [(2, 2, 200), (2, 12, 100), (12, 5, 10)])
def test_no_more_than_one_false_winner_in_twenty_across_tasks(kind, models, tasks, runs):
    found = audit_tasks.false_winners(kind, models, tasks, runs)
    assert max(found) <= binom.ppf(0.99, runs, 0.05) / runs


def test_fifteen_points_are_found_on_five_tasks():
    assert audit_tasks.power(300) >= 0.85
