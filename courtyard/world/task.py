"""The task: launches, the candidate nudges to choose among, and where each pair really ends."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from courtyard.arrays import Floats, frozen
from courtyard.cache import cached
from courtyard.world.physics import COAST_STEPS, advance, endings
from courtyard.world.streams import Stream

CANDIDATE_REACH = 3.0
USUAL_K = 64  # wherever no budget is named
LESSON_K = 128  # the largest that the chapters offer
MAX_K = 1024
BLOCK = 64  # candidates are simulated and imagined this many at a time, when first asked for


def launches_from(draws: Floats, speed: float | None = None) -> Floats:
    """Starting states [..., 4] from uniform draws [..., 3]. A given speed overrides u."""
    pace = 2 + draws[..., 0] if speed is None else speed
    heading, y = 0.6 * (draws[..., 1] - 0.5), 1 + 3 * draws[..., 2]
    return np.stack([np.full_like(y, 0.5), y, pace * np.cos(heading), pace * np.sin(heading)], -1)


def nudges_from(draws: Floats, reach: float) -> Floats:
    """Nudges [..., 2], spread evenly over a disc of radius `reach`, from uniform draws [..., 2]."""
    angle, length = 2 * np.pi * draws[..., 0], reach * np.sqrt(draws[..., 1])
    return np.stack([length * np.cos(angle), length * np.sin(angle)], -1)


@cached
def candidates() -> Floats:
    """The nudges [MAX_K, 2] that the planner may pick, the same at every launch."""
    return frozen(nudges_from(Stream(77).uniform(MAX_K, 2), CANDIDATE_REACH))


def candidate_block(block: int) -> Floats:
    return candidates()[block * BLOCK : (block + 1) * BLOCK]


def in_blocks(
    block_of: Callable[[int], Floats], launches: ArrayLike, candidates: ArrayLike
) -> Floats:
    """The entry for each pair of a launch and a candidate, from blocks [..., candidate, launch]."""
    launches, candidates = np.broadcast_arrays(launches, candidates)
    blocks, rows = np.divmod(candidates, BLOCK)
    entries = np.empty((*blocks.shape, *block_of(0).shape[:-2]))
    for block in np.unique(blocks).tolist():
        here = blocks == block
        entries[here] = np.moveaxis(block_of(block)[..., rows[here], launches[here]], -1, 0)
    return entries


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
