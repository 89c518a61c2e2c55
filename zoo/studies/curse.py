"""The winner's curse: the model that wins a small benchmark is not as good as it scored."""

from dataclasses import dataclass

import numpy as np

from courtyard.arrays import Bools, Floats
from courtyard.stats.price import expected_max, winners_flattery
from courtyard.world.goals import SERIES_GOAL
from courtyard.world.task import FRESH
from zoo.experiments import Figures, once
from zoo.studies.blocks import SEEDS, SIZES, split
from zoo.studies.sweep import MODELS, K
from zoo.zoo import train


@dataclass(frozen=True, eq=False)
class Curse:
    """Methods take the benchmark's size, from 1 to 500 launches."""

    hits: Bools  # [zoo, model, fresh launch]

    def winners(self, size: int) -> tuple[Floats, Floats]:
        """The measured and the true success [zoo, block] of each block's best model."""
        measured, true = split(self.hits, size)
        best = measured.argmax(axis=-1, keepdims=True)
        return measured.max(axis=-1), np.take_along_axis(true, best, axis=-1)[..., 0]

    def flattery(self, size: int) -> float:
        return float(np.subtract(*self.winners(size)).mean())

    def law(self, size: int) -> float:
        """The flattery that the normal law expects."""
        zoos = self.hits.mean(axis=-1)
        return float(np.mean([winners_flattery(z.mean(), z.std(), size, len(z)) for z in zoos]))

    @property
    def sigma(self) -> float:
        """The spread of success among a zoo's models, averaged over zoos."""
        return float(self.hits.mean(axis=-1).std(axis=-1).mean())

    def figures(self) -> Figures:
        return {
            **{f"curse.flattery_points.n{size}": 100 * self.flattery(size) for size in SIZES},
            **{f"curse.law_points.n{size}": 100 * self.law(size) for size in SIZES},
            "curse.sigma_points": 100 * self.sigma,
            "curse.expected_max_of_12": expected_max(len(MODELS)),
        }


@once
def run() -> Curse:
    zoos = (train(seed).entrants.values() for seed in SEEDS)
    return Curse(
        np.array([[one.plan(SERIES_GOAL, K, FRESH).hits[-1] for one in zoo] for zoo in zoos])
    )
