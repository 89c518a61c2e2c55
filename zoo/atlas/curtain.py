"""Launches that pass behind a wide curtain (rows 8 and 9)."""

import numpy as np

from courtyard.arrays import Bools, Floats, Ints
from courtyard.world.physics import trajectory
from courtyard.world.task import launches_from

WIDE_CURTAIN = (2.2, 3.8)
STEPS, SPEED = 30, 2.6


def paths_from(draws: Floats) -> Floats:
    """Positions [..., state, xy] from uniform draws [..., 3]."""
    return np.moveaxis(trajectory(launches_from(draws, SPEED), STEPS)[..., :2], 0, -2)


def hidden(paths: Floats) -> Bools:
    return (paths[..., 0] > WIDE_CURTAIN[0]) & (paths[..., 0] < WIDE_CURTAIN[1])


def passage(paths: Floats) -> tuple[Ints, Ints]:
    """The first hidden state of each path, and the first visible one after it."""
    behind = hidden(paths)
    entry = behind.argmax(axis=-1)
    return entry, (~behind & (np.arange(STEPS + 1) > entry[..., None])).argmax(axis=-1)
