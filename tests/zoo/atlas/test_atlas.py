import numpy as np
import pytest

import zoo
from courtyard.world.physics import trajectory
from tests import naive
from zoo import atlas
from zoo.atlas import collapse, exploitation, modes, pictures


def test_the_rows_are_numbered_in_order():
    numbers = [module.ROW.number for module in atlas.rows().values()]
    assert numbers == list(range(1, len(numbers) + 1))


@pytest.mark.parametrize("name", atlas.rows())
def test_a_row_has_a_mark_for_both_of_its_exams(name):
    result = atlas.rows()[name].run()
    for marks in (result.passed, result.caught):
        assert marks.values
        assert all(0 <= value < np.inf for value in marks.values.values())


def numeric_gradient(function, at):
    steps = 1e-6 * np.eye(at.size).reshape(-1, *at.shape)
    return np.reshape([function(at + h) - function(at - h) for h in steps], at.shape) / 2e-6


def test_the_codes_gradients_match_finite_differences():
    rng = np.random.default_rng(0)
    encoder, predictor = rng.normal(size=(12, 32)) / 6, rng.normal(size=(12, 12))

    def guard(encoder):
        moment = encoder @ encoder.T
        hinge = np.maximum(0, 1 - np.sqrt(moment.diagonal() + 1e-4))
        return np.mean(hinge**2) + np.sum(moment[~np.eye(12, dtype=bool)] ** 2) / 12

    _, by_encoder, by_predictor = collapse.next_code_loss(encoder, predictor)
    for found, function, at in [
        (by_encoder, lambda e: collapse.next_code_loss(e, predictor)[0], encoder),
        (by_predictor, lambda p: collapse.next_code_loss(encoder, p)[0], predictor),
        (collapse.guard_gradient(encoder), guard, encoder),
    ]:
        np.testing.assert_allclose(found, numeric_gradient(function, at), atol=1e-6)


def test_the_top_row_of_a_picture_is_the_top_of_the_yard():
    picture = pictures.paint(np.array([0.5, 4.5]), np.array(100.0), np.array(1.0))
    assert np.unravel_index(picture.argmax(), (pictures.ROWS, pictures.COLUMNS)) == (1, 1)


def naive_fork(state):
    """One ball, with the nearest point found edge by edge."""
    corners = np.array([(5.0, 2.5), (4.4, 3.1), (3.8, 2.5), (4.4, 1.9)])
    edges = np.roll(corners, -1, axis=0) - corners
    position, velocity, decay = state[:2], state[2:], np.exp(-naive.GAMMA * naive.H)
    for _ in range(200):
        position, velocity = position + velocity * (1 - decay) / naive.GAMMA, velocity * decay
        along = (((position - corners) * edges).sum(1) / (edges**2).sum(1)).clip(0, 1)
        point = min(corners + along[:, None] * edges, key=lambda p: np.hypot(*(position - p)))
        if (gap := np.hypot(*(position - point))) < 0.1:
            normal = (position - point) / gap
            position = point + 0.1 * normal
            velocity = velocity - 1.1 * min(0, velocity @ normal) * normal
    return position


def test_the_fork_matches_a_naive_one():
    starts = modes.run().starts[:12]
    np.testing.assert_allclose(modes.roll(starts)[-1], list(map(naive_fork, starts)), atol=1e-9)


def test_away_from_the_diamond_the_fork_is_the_plain_yard():
    starts = np.array([(1.0, 1.0, -2.0, -1.5), (7.0, 4.0, 1.0, 2.0)])
    np.testing.assert_allclose(modes.roll(starts), trajectory(starts, 40)[..., :2], atol=1e-9)


def test_the_picks_that_show_exploitation_are_the_scorecards():
    card = zoo.train().grade(32)
    imagined, real = (card.goal.hit(ends).mean() for ends in exploitation.run().picks(32))
    assert (imagined, real) == (card["mid"]["imagined"], card["mid"]["real"])
