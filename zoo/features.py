"""Random features: a constant, the state and the nudge, and then units that take tanh of them.

`units` is [input, unit]: each unit's offset, then its weights on the state and the nudge.
"""

import math

import numba
import numpy as np

from courtyard.arrays import Floats
from courtyard.kernels import array, kernel
from zoo.lanes import Lanes, loader, store

INPUTS = 7
_STATE, _NUDGE = 1, 5  # where each begins among the inputs
_FARTHEST = 150.0  # far past where tanh is 1, and two such exponentials multiply without overflow
_ROUNDER = 1.5 * 2**52 + 1023  # adding it rounds a number, and leaves an exponent in its low bits
_LANES = 8

_Four = tuple[Lanes, Lanes, Lanes, Lanes]
_load = loader(_LANES)
_helper = numba.njit(error_model="numpy", fastmath={"contract"})


@numba.njit(fastmath={"contract"}, forceinline=True)
def _exp_of_twice(x: float) -> tuple[float, float]:
    """To within rounding, in arithmetic that vectorises, as a numerator and a denominator: a power
    of two, times a Padé fraction for what is left."""
    x = min(max(x, -_FARTHEST), _FARTHEST)
    rounded = np.float64(x * (2 / math.log(2)) + _ROUNDER)
    power = np.int64(rounded.view(np.int64) << 52).view(np.float64)
    rest = x - (rounded - _ROUNDER) * (math.log(2) / 2)
    square = rest * rest
    even, odd = 945 + square * (420 + square * 15), 945 + square * (105 + square)
    return (even + odd * rest) * power, even - odd * rest


@kernel(*[array(2)] * 3, fastmath={"contract"})
def of_trials(units: Floats, states: Floats, nudges: Floats) -> Floats:
    """[trial, feature]"""
    width = INPUTS + units.shape[1]
    weights, features = np.zeros((INPUTS, width)), np.empty((len(states), width))
    for k in range(INPUTS):
        for unit in range(units.shape[1]):
            weights[k, INPUTS + unit] = units[k, unit]
    for start in range(0, width, _LANES):
        at = min(start, width - _LANES)  # the last lanes overlap their neighbours
        offset, x, y = _load(weights, (0, at)), _load(weights, (1, at)), _load(weights, (2, at))
        vx, vy = _load(weights, (3, at)), _load(weights, (4, at))
        push_x, push_y = _load(weights, (5, at)), _load(weights, (6, at))
        for n in range(len(states)):
            total = offset + x * states[n, 0] + y * states[n, 1] + vx * states[n, 2]
            total = total + vy * states[n, 3] + push_x * nudges[n, 0] + push_y * nudges[n, 1]
            store(features, (n, at), total)
    flat = features.ravel()
    for n in range(len(flat)):
        above, below = _exp_of_twice(flat[n])
        flat[n] = (above - below) / (above + below)
    for n in range(len(states)):
        features[n, 0] = 1
        for k in range(4):
            features[n, _STATE + k] = states[n, k]
        for k in range(2):
            features[n, _NUDGE + k] = nudges[n, k]
    return features


@kernel(array(2), array(3))
def read_out(features: Floats, readout: Floats) -> Floats:
    """`readout` [member, xy, feature], of four members, at each trial: [member, trial, xy]."""
    weights, last = np.empty((features.shape[1], _LANES)), len(features) - 1
    for k in range(len(weights)):
        for lane in range(_LANES):
            weights[k, lane] = readout[lane // 2, lane % 2, k]
    answers, sums = np.empty((4, len(features), 2)), np.empty((4, _LANES))
    for first in range(0, len(features), 4):
        trials = first, min(first + 1, last), min(first + 2, last), min(first + 3, last)
        a = b = c = d = 0.0 * _load(weights, (0, 0))
        for k in range(len(weights)):
            own = _load(weights, (k, 0))
            a, b = a + features[trials[0], k] * own, b + features[trials[1], k] * own
            c, d = c + features[trials[2], k] * own, d + features[trials[3], k] * own
        for n, total in enumerate((a, b, c, d)):
            store(sums, (n, 0), total)
            for lane in range(_LANES):
                answers[lane // 2, trials[n], lane % 2] = sums[n, lane]
    return answers


@_helper
def _part(weights: Floats, first: int, inputs: Floats) -> Floats:
    """[column of `weights`, row of `inputs`]: what the inputs from number `first` on add to each
    weighted sum, with half of its constant. Further rows of zeros fill the last lanes."""
    length = math.ceil(len(inputs) / _LANES) * _LANES
    columns, sums = np.zeros((inputs.shape[1], length)), np.empty((weights.shape[1], length))
    for row in range(len(inputs)):
        for k in range(len(columns)):
            columns[k, row] = inputs[row, k]
    for n in range(len(sums)):
        for row in range(0, length, _LANES):
            total = weights[0, n] / 2 + weights[first, n] * _load(columns, (0, row))
            for k in range(1, len(columns)):
                total = total + weights[first + k, n] * _load(columns, (k, row))
            store(sums, (n, row), total)
    return sums


@_helper
def _exponentials(activations: Floats, sign: float) -> Floats:
    """exp(±2x), in place."""
    flat = activations.ravel()
    for n in range(len(flat)):
        above, below = _exp_of_twice(sign * flat[n])
        flat[n] = above / below
    return activations


@numba.njit(forceinline=True)
def _plus(sums: _Four, weights: Floats, unit: int, response: Lanes) -> _Four:
    return (
        sums[0] + weights[unit, 0] * response,
        sums[1] + weights[unit, 1] * response,
        sums[2] + weights[unit, 2] * response,
        sums[3] + weights[unit, 3] * response,
    )


@kernel(*[array(2)] * 4)
def read_out_pairs(units: Floats, readout: Floats, states: Floats, nudges: Floats) -> list[Floats]:
    """`readout` [feature, output] at every nudge from every state. Each model has four outputs, and
    gets an array [output, nudge, state], padded if it is smaller than a tile of two by eight.

    A unit is tanh(a + b) = 1 - 2 exp(-2a) / (exp(-2a) + exp(2b)), with a from the state alone and
    b from the nudge alone. So a pair needs no exponential, and two nudges can share one division.
    """
    by_state = _exponentials(_part(units, _STATE, states), -1.0)
    by_nudge = _exponentials(_part(units, _NUDGE, nudges), 1.0)
    state_part, nudge_part = _part(readout, _STATE, states), _part(readout, _NUDGE, nudges)
    responses = np.empty((len(by_state), 2, _LANES))
    shape = 4, max(len(nudges), 2), max(len(states), _LANES)
    models = [np.empty(shape) for _ in range(0, readout.shape[1], 4)]
    for next_nudge in range(0, len(nudges), 2):
        for next_state in range(0, len(states), _LANES):
            nudge, state = min(next_nudge, shape[1] - 2), min(next_state, shape[2] - _LANES)
            for unit in range(len(responses)):
                own = _load(by_state, (unit, state))
                one, two = own + by_nudge[unit, nudge], own + by_nudge[unit, nudge + 1]
                both = (own + own) / (one * two)
                store(responses, (unit, 0, 0), 1.0 - both * two)
                store(responses, (unit, 1, 0), 1.0 - both * one)
            for model, sums in enumerate(models):
                weights, zero = readout[INPUTS:, 4 * model :], 0.0 * _load(state_part, (0, state))
                first = second = zero, zero, zero, zero
                for unit in range(len(responses)):
                    first = _plus(first, weights, unit, _load(responses, (unit, 0, 0)))
                    second = _plus(second, weights, unit, _load(responses, (unit, 1, 0)))
                for step, curved in enumerate((first, second)):
                    for n in range(4):
                        total = curved[n] + _load(state_part, (4 * model + n, state))
                        total = total + nudge_part[4 * model + n, nudge + step]
                        store(sums, (n, nudge + step, state), total)
    return models
