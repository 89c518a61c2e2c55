"""A model is a sample: one recipe, trained sixty times."""

from dataclasses import dataclass

import numpy as np

from courtyard.arrays import Floats
from courtyard.stats.price import standard_error
from courtyard.stats.ranks import kendall_taus
from courtyard.world.goals import SERIES_GOAL
from courtyard.world.logs import record
from courtyard.world.task import BENCHMARK, FRESH
from zoo.entrants import trained
from zoo.exams import rms_error
from zoo.experiments import Figures, once
from zoo.recipe_files import LESSON
from zoo.recipes import HELD_OUT_TRIALS
from zoo.studies.sweep import K

SEEDS = range(101, 161)
LAUNCHES = slice(100, None)  # of the fresh ones


@dataclass(frozen=True, eq=False)
class Retrains:
    """Arrays run over `SEEDS`."""

    success: Floats
    held_out: Floats

    @property
    def binomial_error(self) -> float:
        """The noise of the benchmark alone, at the mean success."""
        return standard_error(float(self.success.mean()), BENCHMARK.count)

    @property
    def range(self) -> float:
        """From the worst copy's success to the best's."""
        return float(np.ptp(self.success))

    @property
    def tau(self) -> float:
        return float(kendall_taus(-self.held_out, self.success))

    def figures(self) -> Figures:
        return {
            "retrains.min_pct": 100 * self.success.min(),
            "retrains.max_pct": 100 * self.success.max(),
            "retrains.mean_pct": 100 * self.success.mean(),
            "retrains.spread_points": 100 * self.success.std(),
            "retrains.binomial_error_points": 100 * self.binomial_error,
            "retrains.spread_over_binomial": self.success.std() / self.binomial_error,
            "retrains.tau_held_out": self.tau,
        }


@once
def run() -> Retrains:
    recipe, success, errors = LESSON["mid"], [], []
    for copy, seed in enumerate(SEEDS):
        entrant, log = trained(recipe, seed), record(51_000 + copy, HELD_OUT_TRIALS, recipe.reach)
        success.append(entrant.plan(SERIES_GOAL, K, FRESH).hits[-1, LAUNCHES].mean())
        errors.append(rms_error(entrant.model.answer(log).mean(axis=0), log.endings))
    return Retrains(np.array(success), np.array(errors))
