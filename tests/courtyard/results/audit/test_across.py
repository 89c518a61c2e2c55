"""One answer across tasks."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks import audit_tasks
from courtyard.results.audit import audit
from courtyard.stats.letters import letters

COUNTS = {"model": "policy", "by": "task", "successes": "wins", "trials": "n"}


def counts(n, **wins):
    rows = [(task, policy, won, n) for policy, own in wins.items() for task, won in enumerate(own)]
    return pd.DataFrame(rows, columns=["task", "policy", "wins", "n"])


@pytest.mark.parametrize(
    ("table", "overall", "margin", "p_new", "headline"),
    [
        (
            counts(50, A=[26] * 8 + [2], B=[25] * 8 + [48]),
            (55.1, 46.7),
            6.2,
            0.44,
            "B, on these tasks.",
        ),
        (
            counts(50, A=[45] * 4 + [24], B=[5] * 4 + [25]),
            (81.6, 18.0),
            6.1,
            0.018,
            "A, on these tasks and on others like them.",
        ),
    ],
)
def test_margins_and_trials_decide_and_not_the_tasks_won(table, overall, margin, p_new, headline):
    answer = audit(table, **COUNTS)
    found = answer.to_dict()["across"]
    (pair,) = found["pairs"]
    assert found["could_be_best"] == [found["winner"]] == [headline[0]]
    assert [100 * one["rate"] for one in found["models"]] == pytest.approx(overall, abs=0.05)
    assert 100 * (pair["high"] - pair["difference"]) == pytest.approx(margin, rel=0.05)
    assert pair["p_new_tasks"] == pytest.approx(p_new, rel=0.03)
    assert [one["letters"] for one in found["models"]] == ["a", "b"]
    assert answer.findings[0].answer == headline


def test_five_tasks_can_name_a_winner_and_their_agreement_is_no_proof():
    (pair,) = audit(counts(20, A=[14] * 5, B=[9] * 5), **COUNTS).across.pairs
    assert (pair.difference, pair.high - pair.difference) == pytest.approx((0.25, 0.13), abs=0.01)
    assert pair.p_value < 0.001 and 0.01 < pair.p_new_tasks < 0.05


def test_there_is_none_without_groups_and_one_group_keeps_its_own_test():
    table = counts(20, A=[14], B=[9])
    assert audit(table, **COUNTS | {"by": None}).to_dict()["across"] is None
    (pair,) = audit(table, **COUNTS).across.pairs
    assert (pair.test, pair.p_new_tasks) == ("Fisher", None)


def test_graded_trials_match_a_naive_twin():
    stream, scores = np.random.default_rng(0), {}
    for task, policy in itertools.product(range(4), "AB"):
        scores[task, policy] = stream.normal(task + (policy == "A"), 1 + task, 5 + 3 * task)
    rows = [(t, p, f"{p}{n}", x) for (t, p), own in scores.items() for n, x in enumerate(own)]
    table = pd.DataFrame(rows, columns=["task", "policy", "trial", "real"])
    (pair,) = audit(table, model="policy", real="real", by="task", trial_id="trial").across.pairs
    means = [[scores[task, policy].mean() for task in range(4)] for policy in (pair.a, pair.b)]
    noise = np.array([own.var(ddof=1) / len(own) for own in scores.values()])
    freedom = noise.sum() ** 2 / sum(noise**2 / [len(own) - 1 for own in scores.values()])
    difference = np.mean(means[0]) - np.mean(means[1])
    assert pair.difference == pytest.approx(difference)
    assert pair.p_value == pytest.approx(
        2 * stats.t.sf(difference * 4 / noise.sum() ** 0.5, freedom)
    )


def test_without_trials_only_the_claim_about_other_tasks_is_made():
    table = counts(50, A=[45, 40, 33, 30, 48], B=[30, 31, 20, 22, 35])
    answer = audit(table, model="policy", real="wins", by="task")
    (pair,), expected = answer.across.pairs, stats.ttest_rel(table.wins[:5], table.wins[5:])
    assert pair.p_value == pair.p_new_tasks == pytest.approx(expected.pvalue)
    assert (pair.low, pair.high) == pytest.approx(expected.confidence_interval())
    assert answer.findings[0].answer == "A, on tasks like these."


def test_models_are_compared_on_the_tasks_that_both_sat():
    table = counts(100, A=[90, 90, 20, 20], B=[70, 70])
    answer = audit(table, **COUNTS)
    assert [(one.model, one.rate) for one in answer.across.models] == [("A", 0.55), ("B", 0.7)]
    assert answer.across.could_be_best == ("A",)
    assert "compared on the tasks that both sat" in answer.findings[0].details
    apart = audit(table[table.policy.eq("B") | table.task.gt(1)], **COUNTS)
    assert (
        len(apart.across.could_be_best) == 2
        and apart.to_dict()["across"]["pairs"][0]["difference"] is None
    )


def test_outcomes_on_very_different_scales_name_no_winner():
    table = counts(0, A=[9000, 1, 2, 1], B=[5000, 3, 4, 3])
    table = pd.concat(table.assign(run=run, wins=table.wins * (1 + run / 100)) for run in range(3))
    answer = audit(table, model="policy", real="wins", by="task", run="run")
    assert (answer.across.winner, answer.across.could_be_best) == (None, ("A", "B"))
    assert "very different scales" in answer.findings[0].answer
    assert "overall &" not in answer.to_latex()


@pytest.mark.parametrize(
    ("sizes", "is_refused"),
    [
        ((200, 210, 2000), False),
        ((200, 210, 2200), True),
        ((3, 200, 290), False),
        ((2, 200, 290), True),
    ],
)
def test_how_unlike_the_scales_may_be(sizes, is_refused):
    table = counts(0, A=sizes, B=np.multiply(sizes, 0.9))
    assert bool(audit(table, model="policy", real="wins", by="task").across.scales) == is_refused


def test_failures_and_losses_are_better_when_lower():
    table = counts(50, A=[5, 10, 8], B=[25, 30, 20])
    best = audit(table, **COUNTS, real_lower=True).across.models[0]
    assert (best.model, best.rate) == ("A", pytest.approx(1 - 23 / 150))
    best = audit(table, model="policy", real="wins", by="task", real_lower=True).across.models[0]
    assert (best.model, best.rate) == ("A", pytest.approx(23 / 3))
    assert best.low < best.rate < best.high


def test_a_lucky_run_that_sits_every_task_counts_once():
    rows = [
        (task, policy, run, 0.5 + luck + task % 2 / 100)
        for policy, lucks in (("A", (0.3, 0, 0.1)), ("B", (0, -0.1, 0.1)))
        for run, luck in enumerate(lucks)
        for task in range(30)
    ]
    table, asked = pd.DataFrame(rows, columns=["task", "policy", "run", "real"]), {"run": "run"}
    asked |= {"model": "policy", "real": "real", "by": "task"}
    assert len(audit(table, **asked).across.could_be_best) == 2
    apart = table.assign(run=table.run + 3 * table.task)  # trained anew for each task
    assert audit(apart, **asked).across.could_be_best == ("A",)


def test_the_simulations_run_the_rule_that_an_audit_does():
    table = counts(20, **{"0": [14, 3, 9], "1": [9, 5, 2]})
    rates = table.wins.to_numpy().reshape(2, 3).T / 20
    direct = audit_tasks.judged(rates, np.full((3, 2), 20), None, "trial")
    assert direct.pairs == audit(table, **COUNTS).across.pairs


@pytest.mark.parametrize("seed", range(30))
def test_two_models_share_a_letter_exactly_if_they_are_not_told_apart(seed):
    stream = np.random.default_rng(seed)
    count = stream.integers(1, 21)
    apart = np.triu(stream.random((count, count)) < stream.random(), 1)
    found = letters(apart := apart | apart.T)
    assert found[0][0] == "a"
    assert [[not set(a) & set(b) for b in found] for a in found] == apart.tolist()
