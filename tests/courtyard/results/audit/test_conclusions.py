"""A headline agrees with its table, and advice applies to the table that it is given for."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from courtyard.results.audit import audit
from courtyard.stats.race import Rules

TRIALS = {"model": "policy", "real": "real", "trial_id": "trial"}


def log(**outcomes):
    rows = [(name, n, one) for name, own in outcomes.items() for n, one in enumerate(own, 1)]
    return pd.DataFrame(rows, columns=["policy", "trial", "real"])


def test_the_winner_of_the_shared_trials_wins_whatever_an_extra_trial_adds():
    answer = audit(log(A=[0.5, 0.51, 0.52] * 3 + [1], B=[0.53, 0.54] * 4 + [0.53]), **TRIALS)
    trials, (choice, _) = answer.groups[0].trials, answer.findings
    assert (trials.winner, trials.could_be_best, trials.pairs[0].a) == ("B", ("B",), "B")
    assert choice.answer == "B." and "A has the better record" in choice.details
    assert "on the 9 that both ran" in choice.details


def test_ids_that_follow_sorted_outcomes_pair_nothing():
    table = log(a=[1] * 13 + [0] * 7, b=[1] * 7 + [0] * 13)
    for ids in (table.trial, "ep" + table.trial.astype(str)):
        answer = audit(table.assign(trial=ids), **TRIALS)
        (pair,) = answer.groups[0].trials.pairs
        assert (pair.test, pair.p_value) == ("Fisher", pytest.approx(0.113, abs=5e-4))
        assert "not paired" in answer.notes[0]
    real_ids = audit(table.assign(trial=table.trial * 7 % 20), **TRIALS)
    assert real_ids.groups[0].trials.pairs[0].test == "McNemar"
    assert "paired, as the same trial" in real_ids.findings[0].details


@pytest.mark.parametrize("is_graded", [False, True])
def test_the_verdict_uses_a_simulator_that_helps(is_graded):
    stream = np.random.default_rng(3)
    truth = 1.0 * (stream.random((2, 1000)) < [[0.6], [0.4]])
    truth[:, :30] = np.arange(30) * 7 % 30 < np.array([[18], [12]])
    truth += is_graded * stream.normal(0, 0.1, truth.shape)
    table = log(A=truth[0], B=truth[1]).assign(sim=truth.ravel(), trial=range(2000))
    table.loc[table.trial % 1000 >= 30, "real"] = np.nan
    assert len(audit(table.dropna(), **TRIALS).groups[0].trials.could_be_best) == 2
    answer = audit(table, **TRIALS, simulated="sim")
    trials = answer.groups[0].trials
    assert (trials.could_be_best, trials.pairs[0].test) == (("A",), "assisted")
    assert 0 < trials.pairs[0].low < 0.2 < trials.pairs[0].high
    assert answer.findings[1].answer == "Nothing, for this choice."
    useless = audit(table.assign(sim=stream.permutation(table.sim) * 0), **TRIALS, simulated="sim")
    assert useless.groups[0].trials.pairs[0].test != "assisted"


@pytest.mark.parametrize(("shared", "test"), [(18, "McNemar"), (17, "Fisher")])
def test_trials_are_paired_only_if_nine_tenths_are_shared(shared, test):
    table = log(a=[1, 0] * 10, b=[1, 1, 0, 0] * 5)
    table.loc[20 + shared :, "trial"] += 100
    assert audit(table, **TRIALS).standings.pairs[0].test == test


def test_the_assisted_test_is_yatess_on_the_trials_that_the_estimates_are_worth():
    truth = 1.0 * (np.random.default_rng(0).random((2, 400)) < [[0.55], [0.45]])
    table = log(A=truth[0], B=truth[1]).assign(sim=truth.ravel(), trial=range(800))
    table.loc[table.trial % 400 >= 30, "real"] = np.nan
    trials = audit(table, **TRIALS, simulated="sim").standings
    counts = [
        m.assisted.worth * np.array([m.assisted.rate, 1 - m.assisted.rate]) for m in trials.models
    ]
    assert trials.pairs[0].p_value == pytest.approx(stats.chi2_contingency(counts).pvalue)


def test_one_proxy_that_passes_among_several_may_be_luck():
    table = pd.DataFrame({"policy": [*"abcdef"], "real": range(6), "good": [0, 1, 2, 3, 5, 4]})
    table = table.assign(x=[3, 0, 5, 1, 4, 2], y=[2, 5, 0, 4, 1, 3], z=[4, 1, 2, 5, 0, 3])
    asked = {"model": "policy", "real": "real", "all_rows": True}
    assert audit(table, **asked, higher="good").findings[0].answer.startswith("good beats chance")
    assert audit(table, **asked, higher=["good", *"xyz"]).findings[0].answer.startswith("Not yet")


@pytest.mark.parametrize("scale", [1, 100])
def test_intervals_stay_inside_what_the_outcome_can_be(scale):
    table = log(A=scale * np.array([1, 1, 0.5, 1]), B=scale * np.array([0, 0.5, 0, 0]))
    for asked in (TRIALS, {"model": "policy", "real": "real", "run": "trial"}):
        trials = audit(table, **asked).groups[0].trials
        assert (trials.models[0].high, trials.models[1].low) == (scale, 0)
        assert trials.pairs[0].high == scale


def test_means_of_partial_credit_are_not_told_to_give_their_trials():
    table = b"policy,score,n\nA,0.333,10\nB,0.555,10"
    advice = audit(table, model="policy", real="score", trials="n").findings[-1].details
    assert "--trial-id" in advice and "--trials" not in advice


@pytest.mark.parametrize(
    ("table", "asked", "options"),
    [
        (log(A=[1, 0, 1], B=[0, 1, 0]), {}, ""),
        (log(A=[1, 0.2, 0.5], B=[0, 1, 0.3]), {}, " --range 0,1"),
        (log(A=["9%", "2%"], B=["1%", "8%"]), {"real_lower": True}, " --range 0,1 --real-lower"),
        (
            pd.concat(log(A=[1, 0, 1], B=[0, 1, 0]).assign(task=task) for task in "xy"),
            {"by": "task"},
            " --by task",
        ),
    ],
)
def test_contenders_go_to_a_race_and_never_back_to_the_audit(table, asked, options):
    advice = audit(table, **TRIALS, **asked).findings[-1]
    assert advice.answer.startswith("Race") and "Do not add trials" in advice.details
    assert advice.command.endswith(f"--trial-id trial{options}")


@pytest.mark.parametrize("asked", [{"run": "trial"}, {"trial_id": "trial", "real_lower": True}])
def test_runs_and_losses_get_one_batch_that_is_judged_once(asked):
    answer = audit(log(A=[0.9, 0.2, 0.5], B=[0.1, 0.8, 0.3]), model="policy", real="real", **asked)
    advice, batch = answer.findings[-1], answer.groups[0].trials.next_trials
    assert advice.answer.startswith(f"One batch of {batch['A']} fresh") and not advice.command
    assert "alone, once, and stop whatever it says" in advice.details


def test_only_models_that_can_meet_are_sent_to_a_race():
    table = b"task,policy,real\narm,A,6/9\narm,B,5/9\nleg,C,5/9\nleg,B,5/9\nhand,A,5/9\nhand,B,5/9"
    answer = audit(table, model="policy", real="real", by="task")
    assert (answer.next_race.policies, answer.next_race.tasks) == (("A", "B"), ("arm", "hand"))
    assert "will not have met C" in answer.findings[-1].details
    assert "not like for like" in answer.to_latex() and "tasks sat" in answer.to_latex()


def test_opposite_winners_by_task_are_said():
    table = b"task,policy,real\nwipe,A,40/50\nwipe,B,14/50\nfold,A,28/50\nfold,B,46/50"
    said = audit(table, model="policy", real="real", by="task").findings[0].details
    assert "The best model depends on the task" in said


def test_models_that_have_had_enough_are_not_sent_on():
    table = b"policy,real\nA,501/1000\nB,500/1000"
    answer = audit(table, model="policy", real="real")
    assert answer.findings[-1].answer.startswith("Nothing: take A")
    assert answer.groups[0].trials.next_trials == {}


def test_a_races_log_gets_the_races_verdict():
    a, b = [1, 1, 0, 1, 1, 1, 1, 1], [0, 0, 0, 0, 1, 0, 0, 0]
    assert audit(log(A=a, B=b), **TRIALS).groups[0].trials.could_be_best == ("A",)
    unfinished = audit(log(A=a, B=b).assign(race_alpha=0.05).to_csv().encode(), **TRIALS)
    assert unfinished.groups[0].trials.could_be_best == ("A", "B")
    assert [one.answer for one in unfinished.findings] == [
        "No winner: A and B are still in.",
        "Go on with the race.",
    ]
    over = audit(log(A=a * 3, B=b * 3).assign(race_alpha=0.05), **TRIALS)
    assert over.race.dropped == {"B": Rules().run([[a * 3], [b * 3]]).left_at[1]}
    assert over.findings[0].answer == "A." and "betting" in over.methods()


def test_joint_intervals_allow_for_every_pair():
    table = log(A=[5, 7, 6, 9], B=[4, 2, 5, 3], C=[1, 2, 0, 4])
    pair = audit(table, model="policy", real="real", run="trial").standings.pairs[0]
    welch = stats.ttest_ind(table.real[:4], table.real[4:8], equal_var=False)
    assert (pair.low, pair.high) == pytest.approx(welch.confidence_interval(0.95))
    assert pair.joint_high == pytest.approx(welch.confidence_interval(1 - 0.05 / 3).high)


def test_opposite_winners_must_allow_for_the_number_of_tasks():
    table = b"task,policy,real\nwipe,A,31/50\nwipe,B,20/50\nfold,A,20/50\nfold,B,31/50"
    answer = audit(table, model="policy", real="real", by="task")
    assert {group.trials.could_be_best for group in answer.groups} == {("A",), ("B",)}
    assert "depends on the task" not in answer.findings[0].details


def test_a_proxy_is_clearly_better_only_at_a_level_that_allows_for_every_pair():
    table = pd.DataFrame({"policy": range(10), "real": range(10), "good": range(10)})
    table = table.assign(fair=[1, 0, 3, 4, 2, 5, 9, 6, 8, 7], twin=table.good)
    asked = {"model": "policy", "real": "real", "all_rows": True}
    two, three = (audit(table, **asked, higher=["good", "fair", *more]) for more in ([], ["twin"]))
    assert 0.05 / 3 < two.comparisons[0].p_value < 0.05
    assert "clearly better than fair" in two.findings[0].details
    assert "clearly better" not in three.findings[0].details
