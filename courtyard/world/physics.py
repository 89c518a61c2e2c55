"""How the ball moves. A state is (x, y, vx, vy), in metres and metres per second."""

import functools
import math

import numba
import numpy as np
from numpy.typing import ArrayLike

from courtyard.arrays import Floats, frozen
from courtyard.kernels import array, kernel

WIDTH, HEIGHT = 8.0, 5.0
BALL_RADIUS = 0.1
CURTAIN = (2.6, 3.4)
FRICTION = 0.35
BOUNCE = 0.9
STEP_SECONDS = 0.1
SUBSTEPS = 5
SUBSTEP_SECONDS = 0.02
COAST_STEPS = 12
FLIGHT_STEPS = 81  # the nudged step and eighty more

DECAY = math.exp(-FRICTION * SUBSTEP_SECONDS)
GLIDE = (1 - DECAY) / FRICTION  # metres covered in one sub-step at 1 m/s
_LOW = BALL_RADIUS
_HIGH = (WIDTH - BALL_RADIUS, HEIGHT - BALL_RADIUS)
_TO_VELOCITY = np.eye(2, 4, 2)

# How far a unit nudge, and a unit wind, move the ending on a floor without walls.
NUDGE_EFFECT = (1 - math.exp(-FRICTION * FLIGHT_STEPS * STEP_SECONDS)) / FRICTION
WIND_EFFECT = SUBSTEP_SECONDS * (FLIGHT_STEPS * SUBSTEPS - DECAY * NUDGE_EFFECT / GLIDE) / FRICTION
KAPPA = WIND_EFFECT / NUDGE_EFFECT  # seconds: the nudge that cancels a unit wind


def advance(states: ArrayLike, steps: int, wind: Floats | None = None) -> Floats:
    """The states [..., 4] after `steps` steps. `wind` [...] is an acceleration along x."""
    start = np.asarray(states, dtype=float)
    rows = np.ascontiguousarray(start.reshape(-1, 4))
    after = _glide(rows, _decays(steps))
    if wind is not None:
        _blow(rows, np.ravel(wind), steps * SUBSTEPS, after)
    return after.reshape(start.shape)


def nudged(states: ArrayLike, nudges: ArrayLike) -> Floats:
    """States [..., 4] with nudges [..., 2] added to their velocities; leading axes broadcast."""
    return np.asarray(states) + np.dot(nudges, _TO_VELOCITY)


def endings(states: ArrayLike, nudges: ArrayLike, wind: Floats | None = None) -> Floats:
    """Where each nudged ball ends, [..., 2]. Without wind, this is the exact model."""
    return advance(nudged(states, nudges), FLIGHT_STEPS, wind)[..., :2]


def trajectory(states: ArrayLike, steps: int) -> Floats:
    """Every state on the way, [steps + 1, ..., 4], the start included."""
    start = np.asarray(states, dtype=float)
    rows = np.ascontiguousarray(start.reshape(-1, 4))
    return _trace(rows, steps, SUBSTEPS).reshape(steps + 1, *start.shape)


def substep(states: Floats) -> Floats:
    """The states [n, 4] one sub-step on, for a yard that adds something of its own between them."""
    return _trace(np.ascontiguousarray(states), 1, 1)[1]


def outline(state: Floats, steps: int) -> Floats:
    """Enough points [point, (t, x, y)] to draw and to play one ball's path, bounces included."""
    path = _trace(np.array([state]), steps * SUBSTEPS, 1)[:, 0]
    is_kept, turns = np.zeros(len(path), bool), path[1:, 2:] * path[:-1, 2:] < 0
    is_kept[1:] = turns[:, 0] | turns[:, 1]
    is_kept[np.linspace(0, len(path) - 1, steps // 6 + 1).astype(int)] = True
    return np.column_stack([np.flatnonzero(is_kept) * SUBSTEP_SECONDS, path[is_kept, :2]])


@functools.lru_cache(maxsize=16)
def _decays(steps: int) -> Floats:
    return frozen(np.power(DECAY, np.arange(steps * SUBSTEPS + 1.0)))


@numba.njit(inline="always")
def _substep(position: float, velocity: float, high: float) -> tuple[float, float]:
    position += velocity * GLIDE
    velocity *= DECAY
    if position < _LOW:
        position, velocity = 2 * _LOW - position, -BOUNCE * velocity
    if position > high:
        position, velocity = 2 * high - position, -BOUNCE * velocity
    return position, velocity


@numba.njit(inline="always")
def _glide_axis(
    position: float, velocity: float, high: float, decay: Floats
) -> tuple[float, float]:
    """Without wind, motion between walls is geometric: jump from wall to wall."""
    left = len(decay) - 1
    while left > 0:
        range_ = velocity / FRICTION  # how far the ball would roll, given for ever
        free = 0
        if _LOW <= position <= high:
            end = position + range_ * (1 - decay[left])
            if _LOW <= end <= high:
                return end, velocity * decay[left]
            gap = (high if velocity > 0 else _LOW) - position
            free = min(int(math.log(1 - gap / range_) / math.log(DECAY)), left - 1)
        position, velocity = _substep(
            position + range_ * (1 - decay[free]), velocity * decay[free], high
        )
        left -= free + 1
    return position, velocity


@kernel(array(2), array(1))
def _glide(states: Floats, decay: Floats) -> Floats:
    after = np.full_like(states, np.nan)
    for ball in range(len(states)):
        for axis in range(2):
            position, velocity = states[ball, axis], states[ball, axis + 2]
            if math.isfinite(position + velocity):
                after[ball, axis], after[ball, axis + 2] = _glide_axis(
                    position, velocity, _HIGH[axis], decay
                )
    return after


@kernel(array(2), array(1), numba.int64, numba.float64[:, ::1])
def _blow(states: Floats, wind: Floats, substeps: int, after: Floats) -> None:
    """Redo the motion along x in `after`, step by step. The wind leaves y alone."""
    x, vx = states[:, 0].copy(), states[:, 2].copy()  # so that several move per instruction
    for _ in range(substeps):
        for ball in range(len(wind)):
            x[ball], vx[ball] = _substep(x[ball], vx[ball] + wind[ball] * SUBSTEP_SECONDS, _HIGH[0])
    for ball in range(len(wind)):
        after[ball, 0], after[ball, 2] = x[ball], vx[ball]


@kernel(array(2), numba.int64, numba.int64)
def _trace(states: Floats, steps: int, substeps: int) -> Floats:
    path = np.empty((steps + 1, len(states), 4))
    for ball in range(len(states)):
        for axis in range(2):
            position, velocity = states[ball, axis], states[ball, axis + 2]
            for step in range(steps + 1):
                path[step, ball, axis], path[step, ball, axis + 2] = position, velocity
                for _ in range(substeps):
                    position, velocity = _substep(position, velocity, _HIGH[axis])
    return path
