"""Capacity and data: what each buys alone, and what they buy together."""

from dataclasses import dataclass

import numpy as np

from courtyard.arrays import Floats
from courtyard.world.goals import SERIES_GOAL
from courtyard.world.task import LESSON_K
from zoo.entrants import trained
from zoo.experiments import Figures, once
from zoo.recipes import Recipe

UNITS = (32, 128, 256)
TRIALS = (250, 1000, 4000)
SEEDS = (1, 2, 3)


@dataclass(frozen=True, eq=False)
class Grid:
    by_zoo: Floats  # [units, trials, zoo]: real success at the lesson's largest budget

    @property
    def success(self) -> Floats:
        """[units, trials], averaged over the zoos."""
        return self.by_zoo.mean(axis=-1)

    @property
    def world_seconds(self) -> list[float]:
        """The time that the real yard needs to fill each size of log."""
        return [Recipe(trials=trials).world_seconds for trials in TRIALS]

    def figures(self) -> Figures:
        return {
            f"grid.real_pct.m{UNITS[row]}_n{TRIALS[column]}": 100 * success
            for (row, column), success in np.ndenumerate(self.success)
        }


@once
def run() -> Grid:
    return Grid(np.array([[_success(Recipe(units, n)) for n in TRIALS] for units in UNITS]))


def _success(recipe: Recipe) -> list[float]:
    return [trained(recipe, seed).plan(SERIES_GOAL, LESSON_K).real[-1] for seed in SEEDS]
