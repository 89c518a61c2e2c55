"""The confounder: an operator who pushes against the wind hides what a nudge does."""

import functools
from dataclasses import dataclass

import numpy as np

from courtyard.arrays import Floats, frozen
from courtyard.cache import cached
from courtyard.world.logs import record
from courtyard.world.physics import KAPPA, NUDGE_EFFECT, WIND_EFFECT
from courtyard.world.streams import Stream
from courtyard.world.task import nudges_from
from zoo.experiments import Figures, once
from zoo.recipe_files import LESSON

RECIPE = LESSON["confounded"]
WINDS = np.arange(21) / 200  # spreads of the gusts, in m/s²


@dataclass(frozen=True)
class Effect:
    """The share of a nudge's true effect that a regression on the log recovers."""

    closed_form: float
    open_floor: float
    courtyard: float  # the walls take their share too, even in still air


@dataclass(frozen=True, eq=False)
class Sample:
    """Some trials on the open floor, in order of their nudge along x. The rest are in metres."""

    nudges: Floats
    shifts: Floats  # of the ending, by nudge and wind together
    true: Floats  # by the nudge alone
    fitted: Floats  # by the nudge, according to a regression on the whole log


@dataclass(frozen=True)
class Confounder:
    effects: tuple[Effect, ...]  # at each of `WINDS`

    def figures(self) -> Figures:
        return {f"confounder.{kind}": share for kind, share in vars(effect(RECIPE.wind)).items()}


@once
def run() -> Confounder:
    return Confounder(tuple(map(effect, WINDS.tolist())))


@functools.lru_cache(maxsize=256)
def effect(wind: float) -> Effect:
    own = (RECIPE.reach / 2) ** 2  # the variance of the operator's own choice, on each axis
    log = record(909, 20_000, RECIPE.reach, wind)
    return Effect(
        closed_form=own / (own + (KAPPA * wind) ** 2),
        open_floor=_recovered(*open_floor(wind)),
        courtyard=_recovered(log.nudges[:, 0], log.endings[:, 0]),
    )


def sample(wind: float, trials: int = 300) -> Sample:
    nudges, shifts = (column[:trials] for column in open_floor(wind))
    order = nudges.argsort()
    true = NUDGE_EFFECT * nudges[order]
    return Sample(nudges[order], shifts[order], true, effect(wind).open_floor * true)


def open_floor(wind: float) -> tuple[Floats, Floats]:
    """Along x, with no walls: each logged nudge, and how far it and the wind move the ending."""
    gusts, chosen = _draws()
    nudges = chosen - KAPPA * wind * gusts
    return nudges, NUDGE_EFFECT * nudges + WIND_EFFECT * wind * gusts


@cached
def _draws() -> Floats:
    draws = Stream(808).rows("nuu", 40_000)
    return frozen(np.array([draws[:, 0], nudges_from(draws[:, 1:], RECIPE.reach)[:, 0]]))


def _recovered(nudges: Floats, endings: Floats) -> float:
    (variance, covariance), _ = np.cov(nudges, endings)
    return float(covariance / variance / NUDGE_EFFECT)
