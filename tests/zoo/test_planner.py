import numpy as np
import pytest

from courtyard import Goal
from courtyard.world.task import BLOCK, MAX_K, Launches
from tests import naive
from zoo.planner import Planner


def real_endings(launches):
    return np.concatenate([launches.endings(block) for block in range(MAX_K // BLOCK)], axis=1)


def in_blocks(halves):
    return lambda block: halves[:, :, block * BLOCK : (block + 1) * BLOCK].copy()


@pytest.mark.parametrize("k", [1, 2, 63, 64, 65, 128, 200, MAX_K])
@pytest.mark.parametrize("count", [1, 7, 100])
def test_every_budget_matches_its_twin(k, count):
    rng, launches = np.random.default_rng([k, count]), Launches(3, count)
    real = real_endings(launches)
    halves = real + rng.normal(0, 0.4, (2, *real.shape))
    goal = Goal(rng.uniform(0, 8), rng.uniform(0, 5), rng.uniform(0.1, 2))
    planner = Planner(goal, k, launches)
    plan = planner.plan(in_blocks(halves))
    for name, expected in naive.plan(halves, real, goal).items():
        np.testing.assert_array_equal(getattr(plan, name), expected[:k], err_msg=name)
    exact = naive.plan(np.stack([real, real]), real, goal)
    np.testing.assert_array_equal(planner.exact, exact["real"][:k])


def test_the_first_of_equal_candidates_stays_picked_and_the_rim_is_a_miss():
    halves = np.full((2, 2, 2 * BLOCK, 9), 4.0)
    halves[:, 0, [5, 6, 100]] = 3.0
    halves[:, 1, [5, 6, 100]] = 2.0
    plan = Planner(Goal(2, 2, 1), 2 * BLOCK, Launches(3, 9)).plan(in_blocks(halves))
    assert (plan.picks[:5] == 0).all()
    assert (plan.picks[5:] == 5).all()
    assert not plan.imagined.any()
    assert not plan.judged.any()


def test_one_models_plan_leaves_the_next_alone():
    launches, goal = Launches(3, 20), Goal(6, 2, 1)
    real = real_endings(launches)
    planner, exact = Planner(goal, 100, launches), in_blocks(np.stack([real, real]))
    first = planner.plan(exact)
    wrong = planner.plan(in_blocks(np.stack([real, real])[:, :, ::-1]))
    assert wrong.real[-1] < first.real[-1]
    assert (first.real == planner.exact).all()
    assert (planner.plan(exact).picks == first.picks).all()
