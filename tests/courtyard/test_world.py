import math

import numpy as np
import pytest

from courtyard import Goal, cache, physics, record
from courtyard.world.streams import Stream
from courtyard.world.task import BENCHMARK, Launches
from tests import naive


@pytest.mark.parametrize("seed", [0, 1, 77, 2**32, 2**32 - 1, -5, 10**30])
def test_streams_match_their_twin_and_continue(seed):
    stream = Stream(seed)
    drawn = np.r_[stream.uniform(3), stream.uniform(97)]
    assert (drawn == naive.uniforms(seed, 100)).all()


@pytest.mark.parametrize("count", [1, 7, 500])
def test_a_bootstrap_counts_each_streams_picks(count):
    for seed in (0, -5, 10**30):
        picks = [int(count * draw) for draw in naive.uniforms(seed, count)]
        assert Stream(seed).bootstrap(count).tolist() == [picks.count(n) for n in range(count)]


def test_a_normal_draws_again_after_a_zero():
    seed = -0x6D2B79F5  # the counter's next value is 0, which mixes to 0
    zero, u, v = naive.uniforms(seed, 3)
    assert zero == 0
    assert Stream(seed).normal(1)[0] == pytest.approx(naive.normal(u, v))


def test_more_launches_never_change_the_first():
    assert (Launches(BENCHMARK.seed, 150).states()[:100] == BENCHMARK.states()).all()


def random_states(rng, count, speed):
    positions = rng.uniform([0.1, 0.1], [7.9, 4.9], (count, 2))
    return np.c_[positions, rng.uniform(-speed, speed, (count, 2))]


@pytest.mark.parametrize("speed", [0.01, 3, 40])
@pytest.mark.parametrize("steps", [0, 1, 12, 81])
def test_jumping_from_wall_to_wall_matches_the_substep_loop(speed, steps):
    states = random_states(np.random.default_rng(steps), 500, speed)
    expected = naive.roll(states, steps)
    np.testing.assert_allclose(physics.advance(states, steps), expected, rtol=0, atol=1e-9)
    np.testing.assert_allclose(physics.trajectory(states, steps)[-1], expected, rtol=0, atol=1e-9)


def test_corners_and_balls_that_touch_a_wall():
    speeds = (-3, -1e-6, 0, 1e-6, 3)
    states = np.array(
        [(x, y, u, v) for x in (0.1, 7.9) for y in (0.1, 4.9) for u in speeds for v in speeds]
    )
    np.testing.assert_allclose(physics.advance(states, 81), naive.roll(states, 81), atol=1e-9)


@pytest.mark.parametrize("margin", [-1e-4, -1e-10, 1e-10, 1e-4])
def test_nudges_that_graze_a_wall(margin):
    """Each ball reaches a wall, give or take the margin, exactly as one of the sub-steps ends."""
    travel = (1 - np.exp(-0.35 * 0.02 * np.arange(20, 406))) / 0.35
    states = np.tile([6.0, 1.0, 0.0, 0.0], (len(travel), 1))
    nudges = np.c_[(1.9 + margin) / travel, -(0.9 + margin) / travel]
    expected = naive.ending(states, nudges)
    np.testing.assert_allclose(physics.endings(states, nudges), expected, rtol=0, atol=1e-9)


@pytest.mark.parametrize("wind", [0, 0.05, 0.5])
def test_logs_match_their_twin(wind):
    log = record(123, 300, 1.2, wind)
    for mine, expected in zip(
        (log.states, log.nudges, log.endings), naive.log(123, 300, 1.2, wind), strict=True
    ):
        np.testing.assert_allclose(mine, expected, rtol=0, atol=1e-9)


def test_a_hit_is_strictly_inside_the_goal():
    assert list(Goal(4, 2, 0.5).hit(np.array([[4.5, 2], [4.499, 2]]))) == [False, True]


@pytest.mark.parametrize("text", ["series", "moved", "0,5", "1.25,0.1,2", "3.0000001,2"])
def test_a_goal_is_written_as_it_is_read(text):
    assert str(Goal.parse(text)) == text


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ((9, 1), "x must be a number from 0 to 8 m, not 9"),
        ((1, -0.1), "y must be a number from 0 to 5 m"),
        ((math.nan, 1), "from 0 to 8 m, not nan"),
        ((1, 1, 2.5), "radius must be a number from 0 to 2 m"),
        ((1, 1, 0), "above 0 and at most 2 m"),
        (("1", 1), "from 0 to 8 m"),
    ],
)
def test_bad_goals_give_the_valid_range(values, message):
    with pytest.raises(ValueError, match=message):
        Goal(*values)


def test_the_cache_stays_within_its_bytes_and_keeps_the_latest():
    block = cache.cached(lambda number: np.empty(2**20))
    first = block(0)
    latest = [block(number) for number in range(1, 40)][-1]
    assert cache.cached_bytes() <= cache.CAPACITY_BYTES
    assert block(39) is latest
    assert block(0) is not first
