"""The opening's bet, settled again and again on a few launches: how often does luck decide it?"""

from dataclasses import dataclass

import numpy as np

from courtyard.arrays import Floats
from courtyard.world.goals import SERIES_GOAL
from courtyard.world.physics import endings
from courtyard.world.task import FRESH, candidates
from zoo.experiments import once
from zoo.studies.sweep import K
from zoo.zoo import train

MODELS = {"a": "narrow", "b": "big"}
MATCHES = 100


@dataclass(frozen=True, eq=False)
class Rematch:
    endings: Floats  # [side, fresh launch, xy]

    @property
    def success(self) -> Floats:
        """Each side's share of hits on all the fresh launches."""
        return SERIES_GOAL.hit(self.endings).mean(axis=-1)

    def play(self, launches: int) -> Floats:
        """Endings [match, side, launch, xy]. Each side's launches are dealt at random, and all
        equally often, so that the matches average to the true gap."""
        sides = np.arange(len(MODELS))[:, None]
        deck = np.resize(np.arange(FRESH.count), (len(MODELS), MATCHES * launches))
        dealt = np.random.default_rng(launches).permuted(deck, axis=1)
        return self.endings[sides, dealt].reshape(len(MODELS), MATCHES, launches, 2).swapaxes(0, 1)


@once
def run() -> Rematch:
    picks = [train()[name].plan(SERIES_GOAL, K, FRESH).picks[-1] for name in MODELS.values()]
    return Rematch(np.array([endings(FRESH.states(), candidates()[one]) for one in picks]))
