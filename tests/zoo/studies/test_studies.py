"""The studies away from their published figures: other goals, budgets and winds."""

import numpy as np
import pytest
from scipy import stats

import zoo
from courtyard.world.goals import PRESETS
from courtyard.world.task import BENCHMARK, FRESH
from tests import naive
from zoo.studies import blocks, census, confounder, disc, judges, shared_set


@pytest.mark.parametrize("goal", PRESETS)
@pytest.mark.parametrize(("seed", "k"), [(1, 1), (7, 5), (20, 65), (13, 128)])
def test_a_dot_of_the_census_is_the_zoo_that_it_opens(seed, k, goal):
    expected = np.array(list(zoo.train(seed).grade(k, goal).taus.values()), dtype=float)
    found = [taus[census.SEEDS.index(seed)] for taus in census.run().taus(goal, k).values()]
    np.testing.assert_allclose(found, expected, atol=1e-12)


@pytest.mark.filterwarnings("ignore:.*constant")
@pytest.mark.parametrize(("goal", "k", "size"), [("moved", 6, 2), ("series", 100, 200)])
def test_real_launches_as_an_exam_match_a_loop_over_blocks(goal, k, size):
    models = zoo.train(3).entrants.values()
    hits = np.array([model.plan(PRESETS[goal], k, FRESH).hits[-1] for model in models])
    cuts = np.arange(1000).reshape(-1, size)[:20]
    taus = [stats.kendalltau(hits[:, c].sum(1), np.delete(hits, c, 1).sum(1))[0] for c in cuts]
    found = blocks.run().taus[list(PRESETS).index(goal), k - 1, blocks.EXAM_SIZES.index(size), 2]
    assert found == pytest.approx(np.nan_to_num(taus).mean())


def test_the_moved_goal_needs_more_launches_to_beat_the_cheap_exams():
    study = blocks.run()
    assert (study.best_cheap("series"), study.launches_to_win("series")) == ("held_out", 5)
    assert (study.best_cheap("moved"), study.launches_to_win("moved")) == ("intervention", 50)


def test_with_one_candidate_nothing_ranks_the_models():
    assert blocks.run().best_cheap(k=1) is None
    assert blocks.run().launches_to_win(k=1) is None


def test_blocks_that_are_mostly_ties_do_not_win():
    study = blocks.run()
    assert study.tied("moved", 2)[10] > 0.5
    assert study.launches_to_win("moved", 2) > 10


def test_the_open_floor_follows_the_closed_form_in_any_wind():
    effects = confounder.run().effects
    assert effects[0].open_floor == pytest.approx(1)
    assert all(abs(effect.open_floor - effect.closed_form) < 0.01 for effect in effects)


def test_the_courtyards_slope_matches_a_naive_log():
    _, nudges, endings = naive.log(909, 20_000, 0.3, 0.02)
    slope = stats.linregress(nudges[:, 0], endings[:, 0]).slope
    assert confounder.effect(0.02).courtyard == pytest.approx(slope / naive.B)


def test_the_error_over_the_disc_matches_a_naive_model():
    model, states = naive.fit(zoo.LESSON["narrow"], 2), BENCHMARK.states()
    errors = disc.errors(zoo.train(2)["narrow"])
    for cell in (0, 200, 431):
        nudges = np.tile(disc.NUDGES[cell], (len(states), 1))
        gaps = model(states, nudges).mean(0) - naive.ending(states, nudges)
        assert errors[cell] == pytest.approx(np.sqrt((gaps**2).sum(1).mean()), abs=1e-6)


def test_a_model_that_judges_itself_gives_its_imagined_success():
    np.testing.assert_allclose(
        judges.run().grades.diagonal(), zoo.train().grade().values["imagined"]
    )


def test_the_shared_sets_tau_matches_a_loop_over_goals():
    taus = []
    for seed in blocks.SEEDS[::4]:
        models = zoo.train(seed)
        errors = models.grade().values["intervention"]
        for goal in shared_set.GOALS[::3]:
            real = [one.plan(goal, 64, FRESH).real[-1] for one in models.entrants.values()]
            taus.append(stats.kendalltau(-errors, real)[0])
    assert shared_set.run().tau == pytest.approx(np.mean(taus), abs=0.06)


def test_launches_win_for_a_few_goals_and_the_shared_set_from_then_on():
    study = shared_set.run()
    assert (shared_set.trials(), shared_set.launches_each(1)) == (300, 25)
    many = np.array(shared_set.GOAL_COUNTS) >= study.break_even
    assert ((study.launch_taus < study.tau) == many).all()
    assert not many[0]


def test_a_reader_who_checks_an_exam_on_the_advised_models_usually_sees_that_it_works():
    study, chance = census.run(), np.random.default_rng(1)
    errors, real = study.values("intervention"), study.values("real", "moved")

    def found(count):
        draws = [(z, chance.permutation(12)[:count]) for z in range(20) for _ in range(15)]
        return np.mean([stats.kendalltau(errors[z, m], real[z, m])[1] < 0.05 for z, m in draws])

    advised = study.models_to_check("intervention", "moved")
    assert found(advised) > 0.75 > found(advised - 2)
