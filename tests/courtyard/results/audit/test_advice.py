"""Advice that a lab could follow, at the price of the method that is advised."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.race import binary, graded, simulate
from courtyard import audit
from courtyard.stats.race import rounds_to_win

SEEDS = {"model": "model", "real": "real", "run": "seed"}


def seeds(**outcomes):
    rows = [(name, n, one) for name, own in outcomes.items() for n, one in enumerate(own)]
    return pd.DataFrame(rows, columns=["model", "seed", "real"])


CLOSE = seeds(a=[410, 520, 470, 380, 505], b=[455, 395, 500, 490, 425])


@pytest.mark.parametrize("scale", [1, 1 / 600])
def test_close_seeds_are_told_what_ten_runs_would_show(scale):
    answer = audit(CLOSE.assign(real=scale * CLOSE.real), **SEEDS)
    assert answer.findings[-1].answer == "One batch of 10 fresh runs each of a and b."
    assert answer.standings.gap == pytest.approx(73 * scale, rel=0.02)
    assert "--gap" in answer.findings[-1].details


def test_a_gap_that_no_lab_could_afford_is_not_advised():
    advice = audit(CLOSE, **SEEDS, gap=1).findings[-1]
    assert (
        advice.answer.startswith("Nothing: take a") and "more than a lab can run" in advice.details
    )


def test_a_race_is_priced_as_a_race():
    answer = audit(b"model,real\na,14/20\nb,12/20", model="model", real="real")
    rounds, details = answer.next_race.rounds, answer.findings[-1].details
    assert f"within {rounds} rounds" in details and "fixed size" not in details
    assert simulate(binary(0.7, 0.6), rounds, 500)[1] == pytest.approx(0.8, abs=0.06)


@pytest.mark.parametrize("draw", [binary(0.9, 0.6, 0.6, 0.6), graded(0.6, 0.45)])
def test_the_rounds_find_the_gap_four_times_in_five(draw):
    scores = draw(np.random.default_rng(0), 20_000)
    leads = scores[:, 0] - scores[:, 1]
    rounds = rounds_to_win(leads.mean(), leads.var(), scores.shape[1])
    assert simulate(draw, rounds, 400)[1] == pytest.approx(0.8, abs=0.07)


def test_a_round_on_several_tasks_is_worth_more_and_a_tiny_gap_gets_no_race():
    table = pd.DataFrame(
        {"task": [*"wwxxyyzz"], "model": [*"ab"] * 4, "real": ["6/10", "5/10"] * 4}
    )
    one = audit(table[:2], model="model", real="real").next_race.rounds
    assert audit(table, model="model", real="real", by="task").next_race.rounds < one / 3
    assert audit(table[:2], model="model", real="real", gap=0.02).next_race is None


@pytest.mark.parametrize(
    ("table", "asked", "contenders"),
    [
        (seeds(a=[0.2, None, 0.21, 0.2], b=[0.3, 0.31, 0.29, 0.3]), {"real_lower": True}, "ab"),
        (seeds(a=[0.2, 0.19, 0.21, 0.2], b=[0.3, None, 0.29, 0.3]), {"real_lower": True}, "a"),
        (seeds(a=[0.9, None, 0.91, 0.9], b=[0.5, 0.51, 0.49, 0.5]), {}, "a"),
        (seeds(a=[0.9, None, 0.91, None], b=[0.5, 0.51, 0.49, 0.5]), {}, "ab"),
        (seeds(a=[1, None, None] * 20, b=[1, 0] * 30), {"run": None, "trial_id": "seed"}, "ab"),
        (
            seeds(a=[1] * 20 + [None] * 60, b=[1, 0] * 10 + [None] * 60),
            {"run": None, "trial_id": "seed"},
            "a",
        ),
    ],
    ids=["diverged", "the loser diverged", "too few", "enough", "crashed trials", "not run yet"],
)
def test_no_outright_winner_while_what_was_lost_could_reverse_it(table, asked, contenders):
    answer = audit(table, **SEEDS | asked)
    assert answer.standings.could_be_best == tuple(contenders)
    assert answer.findings[1].answer.startswith("Find out what became") == (contenders == "ab")


def test_a_rivals_lost_runs_count_as_the_best_that_was_seen():
    table = seeds(a=[0.8, 0.82, 0.78, 0.81, 0.79, 0.9], b=[0.6, 0.61, *[None] * 6])
    assert audit(table, **SEEDS).standings.lost == {"b": 6}


def test_a_task_on_which_every_run_was_lost_counts_against_the_leader():
    first = seeds(a=[0.8, 0.81, 0.79], b=[0.6, 0.61, 0.59]).assign(task="x")
    second = seeds(a=[None] * 3, b=[0.7, 0.71, 0.69]).assign(task="y")
    answer = audit(pd.concat([first, second.astype({"real": float})]), **SEEDS, by="task")
    assert (answer.across.could_be_best, answer.across.lost) == (("a", "b"), {"a": 3})
    assert "not like for like" in answer.to_csv("across")


def test_lost_runs_leave_no_claim_about_other_tasks():
    one = seeds(a=[0.8, 0.81, None], b=[0.6, 0.61, 0.59])
    table = pd.concat(one.assign(task=n, real=one.real + n / 100) for n in range(5))
    asked = {"by": "task", "all_rows": True}
    assert audit(table.dropna(), **SEEDS, **asked).across.holds_on_new_tasks
    assert not audit(table, **SEEDS, **asked).across.holds_on_new_tasks


def test_a_batch_costs_more_for_a_third_contender_and_nothing_for_a_hopeless_model():
    def needed(*extra):
        return audit(pd.concat([CLOSE, *extra]), **SEEDS, gap=30).standings.trials_needed

    def alike(name, shift):
        return CLOSE.assign(model=name + CLOSE.model, real=CLOSE.real - shift)

    assert needed(alike("hopeless ", 1000)) == needed()
    assert needed(alike("close ", 1)) > 1.25 * needed()


def test_a_race_costs_the_same_in_any_units():
    table = seeds(a=[1, 0.2, 0.5, 0.7], b=[0.1, 0.9, 0.3, 0.6])
    asked = {"model": "model", "real": "real", "trial_id": "seed"}
    shares, percent = (audit(table.assign(real=n * table.real), **asked) for n in (1, 100))
    assert shares.next_race.rounds == percent.next_race.rounds


def test_a_batch_is_shared_out_among_the_tasks():
    table = pd.concat([CLOSE.assign(task="x"), CLOSE.assign(task="y", seed=CLOSE.seed + 5)])
    advice = audit(table, **SEEDS, by="task").findings[-1].answer
    assert advice == "One batch of 10 fresh runs each of a and b, on each task."
