"""Balls to watch: the whole way of a launch, a nudge and what follows it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from courtyard.arrays import Floats
from courtyard.world.goals import Goal
from courtyard.world.physics import COAST_STEPS, FLIGHT_STEPS, nudged, outline
from courtyard.world.task import BENCHMARK, candidates
from zoo.scorecard import Scorecard


@dataclass(frozen=True, eq=False)
class Roll:
    """One nudge at one launch of the benchmark. Paths are [point, (t, x, y)]."""

    launch: int
    nudge: Floats
    coast: Floats  # up to the nudge
    flight: Floats  # from the nudge on
    miss: float
    hit: bool

    @property
    def ending(self) -> Floats:
        return self.flight[-1, 1:]

    @property
    def path(self) -> Floats:
        return np.vstack([self.coast[:-1], self.flight + np.array([self.coast[-1, 0], 0, 0])])


def coast_of(launch: int) -> Floats:
    return outline(BENCHMARK.starts()[launch], COAST_STEPS)


def flight_of(launch: int, nudge: ArrayLike) -> Floats:
    return outline(nudged(BENCHMARK.states()[launch], nudge), FLIGHT_STEPS)


def roll(launch: int, nudge: ArrayLike, goal: Goal) -> Roll:
    coast, flight = coast_of(launch), flight_of(launch, nudge)
    ending = flight[-1, 1:]
    miss, hit = float(goal.miss(ending)), bool(goal.hit(ending))
    return Roll(launch, np.asarray(nudge, float), coast, flight, miss, hit)


def planned(card: Scorecard, model: str, launch: int) -> Roll:
    """The model's pick at this launch, played for real."""
    return roll(launch, candidates()[card.picks(model)[launch]], card.goal)
