"""The lesson's model: four bootstrapped ridge regressions on shared random features."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from courtyard import SERIES_GOAL, Log
from courtyard.arrays import Floats, frozen
from courtyard.checks import InputError
from courtyard.pacing import checkpoint
from courtyard.physics import HEIGHT, NUDGE_EFFECT, WIDTH
from courtyard.streams import Stream, bootstrap
from zoo import features
from zoo.least_squares import MEMBERS, NormalEquations
from zoo.recipes import Recipe

PENALTY = 1e-3
_INPUT_SCALE = np.array([WIDTH, HEIGHT, 3, 3, 3, 3])  # of the state and the nudge
_GAINS = 2 / _INPUT_SCALE[:, None]  # the spread of the units' weights
_BATCH = 500  # trials whose features are in memory at once


@dataclass(frozen=True, eq=False)
class Basis:
    """Random units. Recipes of the same size and luck share theirs."""

    units: Floats  # [input, unit]: each unit's offset, then its weights on the state and the nudge


@dataclass(frozen=True, eq=False)
class RidgeEnsemble:
    basis: Basis
    readout: Floats  # [member, xy, feature], in metres

    is_ensemble = True

    @property
    def nbytes(self) -> int:
        return self.basis.units.nbytes + self.readout.nbytes

    def predict(self, states: Floats, nudges: Floats) -> Floats:
        return self.predict_members(states, nudges).mean(axis=0)

    def predict_members(self, states: Floats, nudges: Floats) -> Floats:
        responses = features.of_trials(self.basis.units, *_trials(states, nudges))
        return features.read_out(responses, self.readout)

    def answer(self, log: Log) -> Floats:
        """`predict_members` on an exam's trials."""
        return features.read_out(_exam_features(self.basis, log), self.readout)

    def imagine(self, states: Floats, nudges: Floats) -> Floats:
        """Every nudge from every state, by each half of the members: [half, xy, nudge, state]."""
        return imagine_alike([self], states, nudges)[0]


def imagine_alike(models: Sequence[RidgeEnsemble], states: Floats, nudges: Floats) -> list[Floats]:
    """Each one's `imagine`, for models with the same basis, whose units then respond only once."""
    checkpoint()
    members = np.array([model.readout for model in models])
    halves = (members[:, ::2] + members[:, 1::2]).reshape(4 * len(models), -1) / 2
    pairs = _rows(states, "states", 4), _rows(nudges, "nudges", 2)
    padded = features.read_out_pairs(models[0].basis.units, halves.T.copy(), *pairs)
    return [own.reshape(2, 2, *own.shape[1:])[..., : len(nudges), : len(states)] for own in padded]


def fit(recipe: Recipe, seed: int) -> RidgeEnsemble:
    """Train `recipe` as zoo number `seed` does."""
    log, basis = recipe.training_log(seed), _basis(recipe.feature_seed(seed), recipe.units)
    seeds = [recipe.member_seed(seed, member) for member in range(MEMBERS)]
    weights = bootstrap(seeds, recipe.trials)
    if recipe.weighted:
        weights *= _near_series_goal(log)

    equations = NormalEquations(_penalties(recipe.units), targets=2)
    for start in range(0, recipe.trials, _BATCH):
        checkpoint()
        batch = slice(start, start + _BATCH)
        responses = features.of_trials(basis.units, log.states[batch], log.nudges[batch])
        equations.add(responses, log.endings[batch], weights[:, batch])
    return RidgeEnsemble(basis, equations.solve())


@functools.lru_cache(maxsize=16)
def _basis(seed: int, count: int) -> Basis:
    draws = Stream(seed).normal(count, features.INPUTS).T
    units = np.empty(draws.shape)
    units[0], units[1:] = draws[-1], draws[:-1] * _GAINS
    return Basis(frozen(units))


@functools.lru_cache(maxsize=4)  # a zoo's models sit each exam one after another
def _exam_features(basis: Basis, log: Log) -> Floats:
    return frozen(features.of_trials(basis.units, log.states, log.nudges))


def _trials(states: Floats, nudges: Floats) -> tuple[Floats, Floats]:
    """A user's exam may ask a model anything, and the kernels check no index."""
    states, nudges = _rows(states, "states", 4), _rows(nudges, "nudges", 2)
    if len(states) != len(nudges):
        raise InputError(f"there are {len(states):,} states, but {len(nudges):,} nudges")
    return states, nudges


def _rows(values: Floats, name: str, width: int) -> Floats:
    rows = np.ascontiguousarray(values, dtype=float)
    if rows.shape[1:] != (width,):
        raise InputError(f"{name} must have the shape (n, {width}), not {rows.shape}")
    return rows


@functools.cache
def _penalties(units: int) -> Floats:
    """The penalty is defined on scaled inputs. Scaling it instead lets a model read raw ones."""
    return frozen(PENALTY * np.concatenate([[1], _INPUT_SCALE**2, np.ones(units)]))


def _near_series_goal(log: Log) -> Floats:
    aimed_at = log.states[:, :2] + NUDGE_EFFECT * (log.states[:, 2:] + log.nudges)
    return 1 + 6 * np.exp(-(SERIES_GOAL.miss(aimed_at) ** 2) / (2 * 1.5**2))
