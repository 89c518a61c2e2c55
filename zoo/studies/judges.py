"""Models as judges: each model of the opening zoo grades the picks of all twelve."""

from dataclasses import dataclass

import numpy as np

from courtyard.arrays import Floats
from courtyard.stats.ranks import kendall_taus
from courtyard.world.task import BENCHMARK, candidates
from zoo.experiments import Figures, median, once
from zoo.zoo import train


@dataclass(frozen=True, eq=False)
class Judges:
    names: list[str]
    grades: Floats  # [judge, model]: the share of the model's picks that the judge imagines to hit
    real: Floats  # [model]

    @property
    def of_others(self) -> Floats:
        """The grades, with NaN where a model grades itself."""
        return np.where(np.eye(len(self.names)), np.nan, self.grades)

    @property
    def taus(self) -> Floats:
        """How well each judge ranks the others."""
        return kendall_taus(self.of_others, self.real)

    @property
    def bias_on_others(self) -> Floats:
        return np.nanmean(self.of_others - self.real, axis=1)

    @property
    def bias_on_self(self) -> Floats:
        return self.grades.diagonal() - self.real

    @property
    def typical_error(self) -> float:
        """The mean absolute gap between a grade of another model and its real success."""
        return float(np.nanmean(abs(self.of_others - self.real)))

    def figures(self) -> Figures:
        return {
            "judges.median_tau": float(median(self.taus)),
            "judges.bias_on_others_points": 100 * self.bias_on_others.mean(),
            "judges.bias_on_self_points": 100 * self.bias_on_self.mean(),
        }


@once
def run() -> Judges:
    models = train()
    card = models.grade()
    states = np.tile(BENCHMARK.states(), (len(card.names), 1))
    nudges = candidates()[np.concatenate([card.picks(name) for name in card.names])]
    verdicts = [card.goal.hit(models[name].model.predict(states, nudges)) for name in card.names]
    grades = np.reshape(verdicts, (len(card.names), len(card.names), -1)).mean(axis=-1)
    return Judges(card.names, grades, card.real)
