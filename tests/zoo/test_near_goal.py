"""Near-goal error, the exams that a reader can design, and the advice that rests on them."""

import math
import pickle
import statistics

import numpy as np
import pytest
from scipy.stats import binom, kendalltau

import courtyard
import zoo
from courtyard import Goal, InputError
from zoo.entrants import intervention_set
from zoo.lab import design
from zoo.lab.design import HELD_OUT, INTERVENTION, NEAR_GOAL, Design
from zoo.studies import pendulum, untuned


def naive(model, log, goal, share, summary=statistics.median):
    trials = zip(model.predict(log.states, log.nudges), log.endings, strict=True)
    nearest = sorted(trials, key=lambda trial: math.dist(trial[0], (goal.x, goal.y)))
    return summary([math.dist(*trial) for trial in nearest[: max(1, round(share * len(nearest)))]])


@pytest.mark.parametrize(
    ("goal", "errors", "tau"),
    [("series", (0.7298, 0.5141, 0.7371), 0.68), ("moved", (1.4222, 0.4129, 0.6448), 0.75)],
)
def test_it_gives_the_specified_values(goal, errors, tau):
    card = zoo.train().with_exam(courtyard.near_goal_error()).grade(goal=goal)
    assert tuple(round(card[name]["near_goal"], 4) for name in ("narrow", "big", "mid")) == errors
    assert round(card.taus["near_goal"], 2) == tau
    assert pickle.loads(pickle.dumps(card)).to_dict() == card.to_dict()


def test_it_matches_its_naive_twin_at_any_goal_and_share():
    random = np.random.default_rng(0)
    for share in (0.001, 0.07, 0.5, 1):
        goal = Goal(*random.uniform(0, (8, 5)))
        models = zoo.train(3).with_exam(courtyard.near_goal_error(share))
        expected = [
            naive(e.model, intervention_set(), goal, share) for e in models.entrants.values()
        ]
        assert models.grade(4, goal).values["near_goal"] == pytest.approx(expected)


def test_ties_keep_the_logs_order():
    class Still:
        def predict(self, states, nudges):
            return np.ones((len(states), 2))

    models = zoo.train(recipes={}).with_model("still", Still())
    first = np.hypot(*(intervention_set().endings[:60] - 1).T)
    assert models.with_exam(courtyard.near_goal_error()).grade()["still"]["near_goal"] == np.median(
        first
    )


@pytest.mark.parametrize("share", [0, -0.1, 20, "a fifth", math.nan])
def test_a_share_must_be_one(share):
    with pytest.raises(InputError, match="share"):
        courtyard.near_goal_error(share)


def test_the_lessons_own_exams_are_still_five():
    assert "near_goal" not in zoo.train().grade().taus


def test_three_designs_are_the_named_exams():
    card = zoo.train().with_exam(courtyard.near_goal_error()).grade(goal="moved")
    for key, exam in {
        "held_out": HELD_OUT,
        "intervention": INTERVENTION,
        "near_goal": NEAR_GOAL,
    }.items():
        assert exam.marks(2, card.goal) == pytest.approx(card.values[key])


def test_a_designs_map_is_its_tau_goal_by_goal():
    models, exam = zoo.train(), Design("own", 0.1, "median")
    for cell in (0, 77, 199):
        goal = Goal(*design.GOALS[cell])
        errors = [naive(e.model, e.held_out, goal, 0.1) for e in models.entrants.values()]
        expected = -kendalltau(errors, models.grade(64, goal).real).statistic
        assert exam.taus(2)[cell] == pytest.approx(expected, nan_ok=True)


def test_all_three_choices_are_needed_as_the_specification_found():
    shares = [
        design.good_share(Design(trials, share, summary).taus(2))
        for trials in ("own", "shared")
        for share in (1, 0.2)
        for summary in ("rms", "median")
    ]
    assert 100 * np.array(shares) == pytest.approx([16, 14, 18, 16, 70, 70, 72, 99], abs=0.51)
    solved = [
        exam for exam in design.DESIGNS if design.good_share(exam.taus(2)) >= design.CHALLENGE
    ]
    assert solved == [NEAR_GOAL, Design("shared", 0.1, "median")]


def test_a_simulated_user_gets_what_the_binomial_law_gives():
    hits = np.arange(1000) < np.array([[400], [500], [900]])
    strategy, random = untuned.Strategy(NEAR_GOAL, 2, 5), np.random.default_rng(0)
    got = np.mean([untuned.obey(strategy, np.arange(3.0), hits, random) for _ in range(50)])
    # The second model hits wherever the first does, so it leads unless no launch tells them apart.
    assert got == pytest.approx(0.5 - 0.1 * binom.pmf(0, 5, 0.1), abs=0.002)


@pytest.mark.slow
@pytest.mark.parametrize("seeds", [untuned.SEEDS, range(81, 101)])
def test_what_the_pages_claim_holds_on_zoos_that_nobody_tuned_on(seeds):
    assert min(seeds) > 60
    study = untuned.run() if seeds == untuned.SEEDS else untuned.study(seeds)
    both = np.median(study.good_share(NEAR_GOAL))
    assert both >= design.CHALLENGE
    for one_step in (Design("shared", 0.2, "rms"), Design("shared", 1, "median")):
        assert np.median(study.good_share(one_step)) < both - 0.1
    got = {key: np.array([*study.success(key).values()]) for key in untuned.STRATEGIES}
    assert (abs(got["near_goal"] - got["intervention"]) < 0.035).all()  # "little better"
    assert (abs(got["advice"] - got["many"]) < 0.015).all()  # "about as well"
    assert (abs(got["advice"] - got["near_goal"]) < 0.01).all()  # "they add little"
    assert (study.best.mean(axis=0) - got["advice"] < 0.02).all()
    assert (study.best.mean(axis=0) - got["near_goal"] < 0.02).all()  # "nearly the best"
    assert (got["near_goal"] - got["many"] < 0.025).all()
    assert got["poor_shortlist"][0] > got["held_out"][0] + 0.1
    assert got["poor_shortlist"][1] < 0.15 < 0.4 < got["poor_shortlist"][0]
    (near, whole), at_the_moved_goal = study.shortlisted.sum(axis=0)
    assert near >= whole + 3
    assert at_the_moved_goal.min() >= 17  # "both do well"


@pytest.mark.slow
def test_it_does_not_help_on_the_pendulum():
    study = pendulum.run()
    assert 0.4 < study.near_goal_taus.mean() <= study.taus("full").mean()


def test_a_model_sits_every_exam_on_a_held_out_log_of_its_own():
    lesson, log = zoo.train(), courtyard.record(seed=7, trials=50, reach=2)
    as_lists = courtyard.Log(log.states.tolist(), log.nudges.tolist(), log.endings.tolist())
    row = lesson.with_model("mine", lesson["big"].model, held_out=as_lists).grade()["mine"]
    rms = naive(lesson["big"].model, log, Goal(0, 0), 1, lambda e: math.sqrt(np.mean(np.square(e))))
    assert row["held_out"] == pytest.approx(rms)
    assert None not in [row[exam.key] for exam in zoo.EXAMS]


def test_a_faulty_held_out_log_or_an_empty_zoo_is_refused_with_its_cause():
    log, add = courtyard.record(seed=7, trials=5, reach=2), zoo.train().with_model
    for faulty, cause in (
        ("log.csv", "must be a Log"),
        (courtyard.Log(log.states, log.nudges, log.endings[:4]), r"\(4, 2\)"),
        (courtyard.Log(log.states, log.nudges, log.endings * np.nan), "NaN"),
    ):
        with pytest.raises(InputError, match=cause):
            add("mine", zoo.Simulator(), held_out=faulty)
    with pytest.raises(InputError, match="`recipe` or `held_out`"):
        add("mine", zoo.Simulator(), recipe="mid", held_out=log)
    with pytest.raises(InputError, match="empty"):
        zoo.train(recipes={}).grade()
