from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchmarks import race as cases
from courtyard.stats.race import Standing, contradicted, exact_race, race, round_scores, shortfall
from courtyard.stats.stopping import evidence, stopping_rule

PROGRESS = Path(__file__).parents[4] / "shared" / "data" / "lbm_progress.csv"


@pytest.mark.parametrize("seed", range(12))
def test_it_is_the_naive_race(seed):
    stream = np.random.default_rng(seed)
    scores = cases.graded(*stream.uniform(0.35, 0.65, stream.integers(2, 7)))(stream, 300)
    scores[stream.integers(100, 400) :, 0] = np.nan
    assert race(scores, 0.1).left_at.tolist() == cases.naive_race(scores, 0.1)


def test_a_later_round_changes_nothing_that_was_said_before():
    scores = cases.binary(0.8, 0.6, 0.4, 0.2)(np.random.default_rng(0), 300)
    end = race(scores)
    assert end.winner == 0
    assert ((end.nearness == 1).argmax(0) + 1)[1:].tolist() == end.left_at[1:].tolist()
    for rounds in range(0, 300, 7):
        then = race(scores[:rounds])
        assert then.left_at.tolist() == (end.left_at * (end.left_at <= rounds)).tolist()
        assert then.nearness == pytest.approx(end.nearness[:rounds])


def test_a_round_waits_for_every_task():
    scores = round_scores([[[1, 1, 1], [0]], [[0, 1], [0.5, 1]]])
    np.testing.assert_array_equal(scores, [[0.5, 0.25], [np.nan, 1]])
    assert race(scores).rounds == 1
    assert race(round_scores([[[1]], [[]]])).rounds == race(round_scores([[[]], [[]]])).rounds == 0


@pytest.mark.slow
@pytest.mark.parametrize(("count", "races"), [(2, 600), (5, 150), (12, 40)])
def test_equal_policies_seldom_get_a_winner_and_the_best_seldom_leaves(count, races):
    for draw in cases.equal_policies(count).values():
        assert cases.simulate(draw, 250, races)[0] <= 0.05
    for draw in cases.one_just_ahead(count).values():
        assert cases.simulate(draw, 250, races)[2] <= 0.05


@pytest.mark.slow
@pytest.mark.parametrize(("name", "draw", "rounds", "named", "trials"), cases.SPECIFIED)
def test_the_best_is_named_as_often_and_as_soon_as_specified(name, draw, rounds, named, trials):
    _, own_named, _, own_trials = cases.simulate(draw, rounds, 500)
    assert own_named >= 0.9 * named
    assert own_trials <= 1.1 * trials


@pytest.mark.skipif(not PROGRESS.exists(), reason="The public tables are not on this machine.")
def test_real_robots_leave_as_the_papers_letters_say():
    table = pd.read_csv(PROGRESS).pivot(index="trial", columns="policy", values="progress")
    standing = race(table[table.mean().sort_values().index])
    assert standing.left_at.tolist() == [17, 25, 0, 0]
    assert standing.rounds_run.sum() == 142


@pytest.mark.parametrize("seed", range(6))
def test_the_exact_race_is_the_stopping_rule(seed):
    scores = cases.binary(0.4, 0.7)(np.random.default_rng(seed), 60)
    stop = stopping_rule(40).stops(evidence(*scores[:40].T))
    standing = exact_race(scores, 40)
    assert (standing.left_at.tolist(), standing.rounds) == ([stop, 0], stop or 40)
    assert (standing.nearness[:-1] < 1).all()


def test_the_shortfall_allows_for_every_rival():
    """Against copies of one rival the bound is that of one, at a share of alpha."""
    pair = cases.binary(0.5, 0.5)(np.random.default_rng(0), 200)
    copies = pair[:, [0, 1, 1, 1, 1]]
    alone = shortfall(pair, race(pair), 0, 0.05 / 4)
    assert shortfall(copies, race(copies), 0) == pytest.approx(alone, abs=1e-5)
    assert alone > shortfall(pair, race(pair), 0) + 0.01


@pytest.mark.slow
def test_the_shortfall_holds_the_true_one_and_shrinks():
    assert cases.shortfall_misses([0.6, 0.5, 0.5], [5, 15, 40], 100) <= 0.05
    scores = cases.binary(0.5, 0.5)(np.random.default_rng(0), 1000)
    bounds = [shortfall(scores, race(scores[:rounds]), 0) for rounds in (0, 10, 100, 1000)]
    assert bounds == sorted(bounds, reverse=True)
    assert bounds[0] == 1
    assert 2 < (bounds[-1] - np.diff(scores).mean()) / np.sqrt(0.5 / 1000) < 5  # standard errors


def test_a_leaving_stands_while_any_policy_that_is_still_in_bears_it_out():
    steady, fading, left = [1] * 40, [1] * 10 + [0] * 30, [0] * 10 + [0.5] * 30
    standing = Standing(np.array([0, 0, 10]), np.zeros((40, 3)))
    assert not contradicted(np.transpose([steady, fading, left]), standing).any()
    assert contradicted(np.transpose([fading, fading, left]), standing).tolist() == [0, 0, 1]
