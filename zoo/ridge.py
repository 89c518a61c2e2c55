"""The lesson's model: four bootstrapped ridge regressions on shared random features.

The features are a constant, the state, the nudge, and then units that take tanh of random sums of
those seven.
"""

import functools
import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas, lapack

from courtyard.arrays import Floats, frozen
from courtyard.checks import InputError
from courtyard.kernels import array, kernel
from courtyard.pacing import checkpoint
from courtyard.world.goals import SERIES_GOAL
from courtyard.world.logs import Log
from courtyard.world.physics import HEIGHT, NUDGE_EFFECT, WIDTH
from courtyard.world.streams import Stream
from zoo.recipes import Recipe

MEMBERS = 4
PENALTY = 1e-3
_INPUT_SCALE = np.array([1, WIDTH, HEIGHT, 3, 3, 3, 3])  # of the constant, the state and the nudge
_INPUTS, _STATE, _NUDGE = len(_INPUT_SCALE), slice(1, 5), slice(5, 7)
_BATCH = 500  # trials whose features are in memory at once


@dataclass(frozen=True, eq=False)
class Basis:
    """Random features. Recipes of the same size and luck share theirs."""

    units: Floats  # [input, unit]: each unit's offset, then its weights on the state and the nudge

    def features(self, states: Floats, nudges: Floats) -> Floats:
        """[trial, feature]"""
        features = np.empty((len(states), _INPUTS + self.units.shape[1]))
        features[:, 0], features[:, _STATE], features[:, _NUDGE] = 1, states, nudges
        np.tanh(features[:, :_INPUTS] @ self.units, out=features[:, _INPUTS:])
        return features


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
        states, nudges = _checked(states, "states", 4), _checked(nudges, "nudges", 2)
        if len(states) != len(nudges):
            raise InputError(f"there are {len(states):,} states, but {len(nudges):,} nudges")
        return self._read_out(self.basis.features(states, nudges))

    def answer(self, log: Log) -> Floats:
        """`predict_members` on an exam's trials."""
        return self._read_out(_exam_features(self.basis, log))

    def imagine(self, states: Floats, nudges: Floats) -> Floats:
        """Every nudge from every state, by each half of the members: [half, xy, nudge, state].

        A unit is tanh(a + b) = 1 - 2 / (1 + exp(2a) exp(2b)), with a from the state alone and b
        from the nudge alone, so a pair costs a division where it would cost an exponential.
        """
        checkpoint()
        states, nudges = _checked(states, "states", 4), _checked(nudges, "nudges", 2)
        halves = (self.readout[::2] + self.readout[1::2]).reshape(4, -1) / 2  # each one's x and y
        doubled, unit_weights = 2 * self.basis.units, halves[:, _INPUTS:]
        constant = halves[:, :1] + unit_weights.sum(axis=1, keepdims=True)
        endings = _sum_units(
            np.exp(states @ doubled[_STATE]),
            np.exp(nudges @ doubled[_NUDGE] + doubled[0]),
            -2 * unit_weights,
            halves[:, _STATE] @ states.T + constant,
            halves[:, _NUDGE] @ nudges.T,
        )
        return endings.reshape(2, 2, len(nudges), len(states))

    def _read_out(self, features: Floats) -> Floats:
        answers = self.readout.reshape(2 * MEMBERS, -1) @ features.T
        return answers.reshape(MEMBERS, 2, len(features)).transpose(0, 2, 1)


def fit(recipe: Recipe, seed: int) -> RidgeEnsemble:
    """Train `recipe` as zoo number `seed` does, by the normal equations."""
    log, basis = recipe.training_log(seed), _basis(recipe.feature_seed(seed), recipe.units)
    streams = [Stream(recipe.member_seed(seed, member)) for member in range(MEMBERS)]
    weights = np.array([stream.bootstrap(recipe.trials) for stream in streams], dtype=float)
    if recipe.weighted:
        weights *= _near_series_goal(log)

    # The Gram matrix of [features, endings] holds both sides of the equations. The penalty is
    # defined on scaled inputs: scaling it instead lets the model read raw ones.
    size = _INPUTS + recipe.units
    penalties = PENALTY * np.concatenate([_INPUT_SCALE**2, np.ones(recipe.units + 2)])
    grams = [np.diag(penalties).T for _ in range(MEMBERS)]  # column-major, as BLAS updates them
    for start in range(0, recipe.trials, _BATCH):
        checkpoint()
        batch = slice(start, start + _BATCH)
        features = basis.features(log.states[batch], log.nudges[batch])
        endings = np.ascontiguousarray(log.endings[batch])
        for gram, weight in zip(grams, weights[:, batch], strict=True):
            rows = _weighted_rows(features, endings, weight)
            blas.dsyrk(1, rows.T, beta=1, c=gram, lower=1, overwrite_c=1)  # gram += rows.T @ rows
    solved = [lapack.dposv(gram[:size, :size], gram[size:, :size].T, lower=1) for gram in grams]
    return RidgeEnsemble(basis, np.array([solution.T for _, solution, _ in solved]))


@functools.lru_cache(maxsize=16)
def _basis(seed: int, units: int) -> Basis:
    draws = Stream(seed).normal(units, _INPUTS).T
    return Basis(frozen(np.vstack([draws[-1], 2 * draws[:-1]]) / _INPUT_SCALE[:, None]))


@functools.lru_cache(maxsize=4)  # a zoo's models sit each exam one after another
def _exam_features(basis: Basis, log: Log) -> Floats:
    return frozen(basis.features(log.states, log.nudges))


@kernel(array(2), array(2), array(1))
def _weighted_rows(features: Floats, endings: Floats, weights: Floats) -> Floats:
    """Rows [features, ending] times the roots of their weights, without those of weight 0."""
    size, count = features.shape[1], 0
    rows = np.empty((len(features), size + 2))
    for trial, weight in enumerate(weights):
        if weight > 0:
            row, root = rows[count], math.sqrt(weight)
            for feature in range(size):
                row[feature] = root * features[trial, feature]
            row[size], row[size + 1] = root * endings[trial, 0], root * endings[trial, 1]
            count += 1
    return rows[:count]


@kernel(*[array(2)] * 5, fastmath={"reassoc", "contract"})
def _sum_units(
    by_state: Floats, by_nudge: Floats, weights: Floats, state_part: Floats, nudge_part: Floats
) -> Floats:
    """[output, nudge, state]: both parts, plus the sum of weights / (1 + by_state * by_nudge).

    Each of the four outputs has a variable, so that the sum over the units vectorises.
    """
    sums = np.empty((4, len(by_nudge), len(by_state)))
    for nudge in range(len(by_nudge)):
        for state in range(len(by_state)):
            a = b = c = d = 0.0
            for unit in range(weights.shape[1]):
                response = 1 / (1 + by_state[state, unit] * by_nudge[nudge, unit])
                a += weights[0, unit] * response
                b += weights[1, unit] * response
                c += weights[2, unit] * response
                d += weights[3, unit] * response
            for n, total in enumerate((a, b, c, d)):
                sums[n, nudge, state] = total + state_part[n, state] + nudge_part[n, nudge]
    return sums


def _checked(values: Floats, name: str, width: int) -> Floats:
    """A user's exam may ask a model anything."""
    rows = np.asarray(values, dtype=float)
    if rows.shape[1:] != (width,):
        raise InputError(f"{name} must have the shape (n, {width}), not {rows.shape}")
    return rows


def _near_series_goal(log: Log) -> Floats:
    aimed_at = log.states[:, :2] + NUDGE_EFFECT * (log.states[:, 2:] + log.nudges)
    return 1 + 6 * np.exp(-(SERIES_GOAL.miss(aimed_at) ** 2) / (2 * 1.5**2))
