"""A model's error over the whole disc of nudges that the planner may pick."""

import numpy as np

from courtyard.arrays import Floats, frozen
from courtyard.cache import cached
from courtyard.world.physics import endings
from courtyard.world.task import BENCHMARK, CANDIDATE_REACH
from zoo.entrants import Entrant

RINGS, SECTORS = 12, 36
RING_WIDTH, SECTOR_ANGLE = CANDIDATE_REACH / RINGS, 2 * np.pi / SECTORS
# The middle of each cell, ring by ring from the centre.
LENGTHS = np.repeat(np.arange(RINGS) + 0.5, SECTORS) * RING_WIDTH
ANGLES = np.tile(np.arange(SECTORS) + 0.5, RINGS) * SECTOR_ANGLE
NUDGES = np.column_stack([LENGTHS * np.cos(ANGLES), LENGTHS * np.sin(ANGLES)])


@cached
def errors(entrant: Entrant, /) -> Floats:
    """The root mean squared distance from the truth at each of `NUDGES`, over the benchmark."""
    answers = entrant.model.imagine(BENCHMARK.states(), NUDGES).mean(axis=0)
    truth = np.moveaxis(endings(BENCHMARK.states(), NUDGES[:, None]), -1, 0)
    return frozen(np.sqrt(np.square(answers - truth).sum(axis=0).mean(axis=-1)))
