"""What a scorecard says at its edges: ties, odd ensembles, unlucky seeds, and as a table."""

import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup
from scipy import stats

import zoo
from courtyard import SERIES_GOAL, endings, record
from courtyard.results.audit import audit
from courtyard.stats.rates import mcnemar
from courtyard.world.logs import share_trials
from courtyard.world.task import BENCHMARK, FRESH, candidates
from zoo.lab.challenges import CHALLENGES, ENTRY


def test_every_model_that_shares_a_lead_is_named():
    card = zoo.train().with_recipe("again", zoo.LESSON["narrow"]).grade()
    assert card.winners("held_out") == ["narrow", "again"]
    assert card.best_deciders == ["big"]
    assert card.at(1).best_deciders == card.names


class Biased:
    """Each member is the simulator, off by its own constant."""

    def __init__(self, members):
        self.offsets = np.random.default_rng(members).normal(0, 0.4, (members, 1, 2))

    def predict_members(self, states, nudges):
        return endings(states, nudges) + self.offsets

    def predict(self, states, nudges):
        return self.predict_members(states, nudges).mean(axis=0)


@pytest.mark.parametrize("members", [2, 3, 4, 5])
def test_an_ensemble_of_any_size_plans_by_its_mean_and_is_judged_by_other_members(members):
    model, k = Biased(members), 70
    models = zoo.train().with_model("mine", model)
    card, launches = models.grade(k), np.arange(BENCHMARK.count)
    real = endings(BENCHMARK.states(), candidates()[:k, None])
    pickers, judges = np.split(model.offsets, [(members + 1) // 2])
    whole, picking, judging = (
        real + some.mean(axis=0) for some in (model.offsets, pickers, judges)
    )
    picks, half_picks = (SERIES_GOAL.miss(aims).argmin(axis=0) for aims in (whole, picking))
    assert (card.picks("mine") == picks).all()
    assert card["mine"]["imagined"] == SERIES_GOAL.hit(whole[picks, launches]).mean()
    assert card["mine"]["judged"] == SERIES_GOAL.hit(judging[half_picks, launches]).mean()
    assert card.shot("mine", 7).imagined_ending == pytest.approx(whole[picks[7], 7])
    assert models["mine"].plan(SERIES_GOAL, 2, FRESH).tickets.shape == (2, FRESH.count)


def test_a_sittings_plan_ends_at_its_budget():
    whole = zoo.train().grade(128).sittings["big"]
    assert replace(whole, k=4).plan.imagined[-1] == zoo.train().grade(4)["big"]["imagined"]


def test_held_out_trials_are_new_where_two_seeds_collide():
    recipe = zoo.Recipe(units=256, trials=200, luck=66)
    training, held_out = recipe.training_log(17), recipe.held_out_log(17)
    assert not np.isin(held_out.nudges, training.nudges).any()


@pytest.mark.parametrize("wind", [0, 0.1])
def test_logs_share_trials_exactly_when_they_are_said_to(wind):
    for draws in range(-80, 80):
        seed = 12345 + draws * 0x6D2B79F5
        one, other = record(12345, 10, 3, wind), record(seed, 4, 3, wind)
        shared = (one.states[:, None] == other.states).all(axis=2).any()
        assert share_trials((12345, 10), (seed, 4), wind) == shared


def test_thrift_counts_the_cost():
    thrift = CHALLENGES["thrift"]
    card = thrift.grade(replace(thrift.solution, trials=3000))
    assert card[ENTRY]["real"] >= 0.8
    assert not thrift.is_met(card)


def test_the_caveat_on_coverage_is_what_four_calibrated_members_give():
    # The truth less the members' mean, over their plain deviation, is t(3) times sqrt(5 / 3).
    covered = 2 * stats.t(3).cdf(1.645 / np.sqrt(5 / 3)) - 1
    glossary = Path(__file__).parents[2] / "assets/lesson/glossary.toml"
    assert f"cover only about {100 * covered:.0f} %" in glossary.read_text(encoding="utf-8")


def test_the_trials_of_a_card_are_audited_in_pairs():
    card = zoo.train().grade()
    trials = card.trials()
    assert trials.shape[0] == 1200
    assert trials.groupby("model", sort=False).hit.mean().tolist() == card.real.tolist()
    answer = audit(trials, model="model", trial_id="launch", real="hit", lower="held_out")
    assert f"tau {card.taus['held_out']:.2f}" in str(answer)
    big, narrow = card.hits("big"), card.hits("narrow")
    paired = mcnemar(int((big & ~narrow).sum()), int((narrow & ~big).sum()))
    assert str(paired) in answer.to_json()


def test_a_notebook_shows_a_table_in_which_names_stay_text():
    card = zoo.train().with_model("<b>exact", zoo.Simulator()).grade()
    table = BeautifulSoup(card._repr_html_(), "html.parser")
    rows = [[cell.text for cell in row] for row in table("tr")]
    assert rows[13][:2] == ["<b>exact", "does not apply"]
    assert rows[14][1] == f"{card.taus['held_out']:+.2f}"


def test_a_scorecard_can_be_pickled():
    card = zoo.train().with_model("exact", zoo.Simulator()).with_exam(own_exam).grade(8)
    copy = pickle.loads(pickle.dumps(card))
    assert copy.to_dict() == card.to_dict()
    assert copy.at(3).to_dict() == card.at(3).to_dict()


@zoo.exam(better="higher")
def own_exam(sitting):
    return sitting.plan.real[0]
