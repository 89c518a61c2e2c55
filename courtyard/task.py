"""The task: launches, the candidate nudges to choose among, and where each pair really ends."""

import math
from dataclasses import dataclass

import numba
import numpy as np

from courtyard.arrays import Floats, frozen
from courtyard.cache import cached
from courtyard.kernels import array, kernel
from courtyard.physics import COAST_STEPS, advance, endings
from courtyard.streams import Stream

CANDIDATE_REACH = 3.0
LESSON_K = 128
MAX_K = 1024
BLOCK = 64  # candidates are simulated and imagined this many at a time, when first asked for


def launches_from(draws: Floats, speed: float | None = None) -> Floats:
    """Starting states [..., 4] from uniform draws [..., 3]. A given speed overrides u."""
    slowest, spread = (2.0, 1.0) if speed is None else (speed, 0.0)
    return _launches(draws.reshape(-1, 3), slowest, spread).reshape(*draws.shape[:-1], 4)


def nudges_from(draws: Floats, reach: float) -> Floats:
    """Nudges [..., 2], spread evenly over a disc of radius `reach`, from uniform draws [..., 2]."""
    return _nudges(draws.reshape(-1, 2), reach).reshape(draws.shape)


@kernel(array(2, strided=True), numba.float64, numba.float64)
def _launches(draws: Floats, slowest: float, spread: float) -> Floats:
    starts = np.empty((len(draws), 4))
    for row in range(len(draws)):
        pace, heading = slowest + spread * draws[row, 0], 0.6 * (draws[row, 1] - 0.5)
        starts[row, 0], starts[row, 1] = 0.5, 1 + 3 * draws[row, 2]
        starts[row, 2], starts[row, 3] = pace * math.cos(heading), pace * math.sin(heading)
    return starts


@kernel(array(2, strided=True), numba.float64)
def _nudges(draws: Floats, reach: float) -> Floats:
    nudges = np.empty(draws.shape)
    for row in range(len(draws)):
        angle, length = 2 * math.pi * draws[row, 0], reach * math.sqrt(draws[row, 1])
        nudges[row, 0], nudges[row, 1] = length * math.cos(angle), length * math.sin(angle)
    return nudges


@cached
def candidates() -> Floats:
    """The nudges [MAX_K, 2] that the planner may pick, the same at every launch."""
    return frozen(nudges_from(Stream(77).uniform(MAX_K, 2), CANDIDATE_REACH))


def candidate_block(block: int) -> Floats:
    return candidates()[block * BLOCK : (block + 1) * BLOCK]


@dataclass(frozen=True)
class Launches:
    """The first `count` launches of a stream."""

    seed: int
    count: int

    @cached
    def starts(self) -> Floats:
        """The state [launch, 4] as the ball leaves."""
        return frozen(launches_from(Stream(self.seed).uniform(self.count, 3)))

    @cached
    def states(self) -> Floats:
        """The state [launch, 4] at the nudge."""
        return frozen(advance(self.starts(), COAST_STEPS))

    @cached
    def endings(self, block: int, /) -> Floats:
        """Where one block of candidates really ends, [xy, candidate, launch]."""
        real = endings(self.states(), candidate_block(block)[:, None])
        return frozen(np.ascontiguousarray(np.moveaxis(real, -1, 0)))


BENCHMARK = Launches(seed=5, count=100)
FRESH = Launches(seed=5001, count=1000)
