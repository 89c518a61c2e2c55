"""Logs: what an operator who launches and nudges the ball writes down."""

import functools
from dataclasses import dataclass

import numpy as np

from courtyard.arrays import Floats, frozen
from courtyard.world.physics import COAST_STEPS, FLIGHT_STEPS, KAPPA, STEP_SECONDS, advance, endings
from courtyard.world.streams import Stream
from courtyard.world.task import launches_from, nudges_from

TRIAL_SECONDS = FLIGHT_STEPS * STEP_SECONDS


@dataclass(frozen=True, eq=False)
class Log:
    """Trials: the states at the nudge [n, 4], the nudges as applied [n, 2], the endings [n, 2]."""

    states: Floats
    nudges: Floats
    endings: Floats

    @functools.cached_property
    def support(self) -> float:
        """The length of the longest nudge."""
        return float(np.hypot(*self.nudges.T).max())

    @property
    def nbytes(self) -> int:
        return self.states.nbytes + self.nudges.nbytes + self.endings.nbytes


def record(seed: int, trials: int, reach: float, wind: float = 0.0) -> Log:
    """Log random nudges up to `reach`. In wind of spread `wind`, the operator pushes back."""
    states, pushes, gusts = _coasted(seed, trials, wind)
    nudges = reach * pushes
    if gusts is not None:
        nudges[:, 0] -= KAPPA * gusts
    return Log(states, frozen(nudges), frozen(endings(states, nudges, gusts)))


@functools.lru_cache(maxsize=8)  # logs that differ only in their reach are alike up to the nudge
def _coasted(seed: int, trials: int, wind: float) -> tuple[Floats, Floats, Floats | None]:
    """Each trial's state at the nudge, its nudge for a reach of 1, and its gust."""
    draws = Stream(seed).rows("nuuuuu" if wind else "uuuuu", trials)
    gusts = wind * draws[:, 0] if wind else None
    states = advance(launches_from(draws[:, -5:-2]), COAST_STEPS, gusts)
    return frozen(states), nudges_from(draws[:, -2:], 1), gusts


def share_trials(first: tuple[int, int], second: tuple[int, int], wind: float) -> bool:
    """Whether two logs, each given as (seed, trials), would have a trial in common."""
    draws = 7 if wind else 5  # for each trial; a gust takes two
    for (seed, trials), (other, _) in ((first, second), (second, first)):
        apart, rest = divmod(Stream(seed).draws_until(Stream(other)), draws)
        if apart < trials and not rest:
            return True
    return False
