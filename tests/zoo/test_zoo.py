import math
import subprocess
import sys

import numpy as np
import pytest

import zoo
from courtyard import MOVED_GOAL, Goal, InputError, cache, record
from courtyard.world.task import BENCHMARK, FRESH, candidate_block
from tests import naive
from zoo import Recipe, ridge


@pytest.mark.parametrize(
    ("seed", "k", "goal"),
    [
        (7, 1, Goal(6.6, 2.5)),
        (0, 65, Goal(0, 0, 2)),
        (-3, 128, Goal(8, 5, 0.8)),
        (10**12, 200, Goal(2.7, 4.85, 0.3)),
        (2, 20, Goal(0, 0, 0.05)),
    ],
)
def test_scorecards_match_their_twin(seed, k, goal):
    card, expected = (
        zoo.train(seed).grade(k, goal).to_dict(),
        naive.grade(zoo.LESSON, seed, k, goal),
    )
    for name, row in expected["models"].items():
        assert {key: card["models"][name][key] for key in row} == pytest.approx(row, abs=1e-7)
    assert {key: card["tau"][key] for key in expected["tau"]} == pytest.approx(expected["tau"])


def test_the_largest_budget_matches_its_twin():
    recipes = {name: zoo.LESSON[name] for name in ("tiny", "small", "narrow")}
    card = zoo.train(5, recipes).grade(1024, MOVED_GOAL)
    for name, row in naive.grade(recipes, 5, 1024, MOVED_GOAL)["models"].items():
        assert {key: card[name][key] for key in row} == pytest.approx(row, abs=1e-7)


@pytest.mark.parametrize(
    "recipe",
    [Recipe(1, 1), Recipe(37, 1300, 0.7, 0.2, True, 5), Recipe(512, 600, 6), Recipe(reach=0)],
)
def test_answers_and_the_factored_imagination_match_their_twin(recipe):
    model, twin, log = ridge.fit(recipe, 4), naive.fit(recipe, 4), record(1, 50, 3)
    expected = twin(log.states, log.nudges)
    np.testing.assert_allclose(model.predict_members(log.states, log.nudges), expected, atol=1e-7)
    diagonal = np.einsum("hxii->hix", model.imagine(log.states, log.nudges))
    np.testing.assert_allclose(diagonal, expected.reshape(2, 2, 50, 2).mean(1), atol=1e-7)


@pytest.mark.parametrize(("states", "nudges"), [(1, 1), (7, 2), (21, 5), (0, 3)])
def test_a_model_imagines_what_it_predicts(states, nudges):
    model, log = ridge.fit(Recipe(11, 40), 4), record(1, 21, 3)
    starts, pushes = log.states[:states], log.nudges[:nudges]
    pairs = np.tile(starts, (nudges, 1)), np.repeat(pushes, states, axis=0)
    halves = model.predict_members(*pairs).reshape(2, 2, nudges, states, 2).mean(axis=1)
    np.testing.assert_allclose(model.imagine(starts, pushes), np.moveaxis(halves, -1, 1), atol=1e-9)


@pytest.mark.parametrize(
    ("states", "nudges", "cause"),
    [
        ((5, 4), (3, 2), "5 states, but 3 nudges"),
        ((4,), (1, 2), "states"),
        ((5, 4), (5, 1), "nudges"),
    ],
)
def test_a_model_refuses_trials_of_the_wrong_shape(states, nudges, cause):
    with pytest.raises(InputError, match=cause):
        ridge.fit(Recipe(8, 20), 1).predict(np.zeros(states), np.zeros(nudges))


def test_plans_on_fresh_launches_pick_the_nearest_imagined_ending():
    entrant, nudges = zoo.train()["small"], candidate_block(0)[:9]
    misses = [
        MOVED_GOAL.miss(entrant.model.predict(FRESH.states(), np.tile(nudge, (FRESH.count, 1))))
        for nudge in nudges
    ]
    assert (entrant.plan(MOVED_GOAL, 9, FRESH).picks[-1] == np.argmin(misses, axis=0)).all()


def test_predictions_are_made_once_and_only_as_far_as_asked(asked):
    for k, goal in ((128, "series"), (5, "moved"), (100, "1,1,2")):
        zoo.train(3).grade(k, goal)
    assert sum(asked) == 12 * 128


def test_a_recipe_equal_to_mid_gives_its_numbers_even_when_trained_again():
    lesson = zoo.train()
    cache.clear()
    card = lesson.with_recipe("mine", Recipe(64, 500, 3, 0, False, 0)).grade()
    assert card["mine"] == card["mid"]


def test_a_goal_that_nobody_hits_has_no_tau_and_says_so():
    card = zoo.train().grade(goal=Goal(0, 0, 0.05))
    assert set(card.to_dict()["tau"].values()) == {None}
    assert "all models tie" in str(card)


@pytest.mark.parametrize("k", [0, 99999, math.nan, 1.5, True, "64"])
def test_bad_budgets_give_the_valid_range(k):
    with pytest.raises(ValueError, match=r"^K must be a whole number from 1 to 1,024, not \S+$"):
        zoo.train().grade(k)


def test_an_unknown_model_or_seed_is_named():
    with pytest.raises(ValueError, match=r"one of tiny, small, .*big-cautious, not 'huge'"):
        zoo.train().grade()["huge"]
    with pytest.raises(ValueError, match="the zoo must be a whole number"):
        zoo.train(math.nan)


def test_importing_the_zoo_draws_nothing():
    code = "import sys, zoo; print(*{'panel', 'bokeh', 'holoviews'} & set(sys.modules), end='')"
    assert subprocess.check_output([sys.executable, "-c", code]) == b""


class Answers:
    def __init__(self, answer):
        self.predict = answer


class Members(Answers):
    def __init__(self, answer):
        self.predict = self.predict_members = answer


def test_the_simulator_scores_what_the_exact_model_does():
    card = zoo.train().with_model("exact", zoo.Simulator()).grade(goal="moved")
    row = card["exact"]
    assert row["real"] == row["imagined"] == card.exact > 0.5
    assert row["intervention"] == 0
    assert row["held_out"] is row["coverage"] is row["judged"] is row["beyond_log"] is None
    examined = {"held_out": 12, "coverage": 12, "intervention": 13, "imagined": 13, "judged": 12}
    assert examined.items() <= card.to_dict()["tau_models"].items()
    assert card.taus["judged"] == zoo.train().grade(goal="moved").taus["judged"]
    assert "does not apply" in str(card)


def test_an_own_ensemble_that_names_its_recipe_sits_every_exam():
    lesson = zoo.train()
    card = lesson.with_model("copy", lesson["narrow"].model, recipe="narrow").grade()
    assert card["copy"] == pytest.approx(card["narrow"])


def test_an_own_model_cannot_change_the_launches():
    def vandal(states, nudges):
        states[:] = 0
        return nudges

    before = BENCHMARK.states().copy()
    zoo.train().with_model("vandal", Answers(vandal)).grade()
    assert (BENCHMARK.states() == before).all()


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (Answers(lambda s, n: n * np.nan), "'mine' returned NaN"),
        (Answers(lambda s, n: s), r"'mine' returned shape \(300, 4\), not \(300, 2\)"),
        (Answers(lambda s, n: None), r"'mine' returned shape \(\)"),
        (Answers(lambda s, n: "far"), "'mine' did not return an array of numbers"),
        (Members(lambda s, n: [n]), "two members or more"),
        (object(), "'mine' needs a method predict"),
    ],
)
def test_a_faulty_model_is_named(model, message):
    with pytest.raises(ValueError, match=message):
        zoo.train().with_model("mine", model)


def test_a_custom_exam_is_one_function():
    @zoo.exam(better="higher", unit="m/s", uses_goal=False)
    def longest_nudge(sitting):
        return sitting.entrant.support

    @zoo.exam(better="lower")
    def broken(sitting):
        return math.nan

    lesson = zoo.train()
    card = lesson.with_exam(longest_nudge).grade(goal="moved")
    assert card["narrow"]["longest_nudge"] == lesson.log("narrow").support
    assert card.taus["longest_nudge"] > 0
    with pytest.raises(ValueError, match="'broken' returned nan"):
        lesson.with_exam(broken).grade()
