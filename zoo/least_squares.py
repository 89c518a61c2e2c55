"""Four ridge regressions that weigh the same trials differently, solved by the normal equations.

The Gram matrix of [features, targets] holds both sides of the equations, and its Cholesky factor
leaves only a back substitution. Both are built in tiles whose sums stay in registers. At the
lesson's sizes that is quicker than BLAS and LAPACK, which would take the members one at a time.
"""

import math

import numba
import numpy as np

from courtyard.arrays import Floats, Ints
from courtyard.kernels import array, kernel
from zoo.lanes import Lanes, loader, store

MEMBERS = 4
_TEAMS = 2**MEMBERS  # a team is a set of members, with a bit for each
_TALL, _WIDE = 6, 8  # a tile of a Gram matrix, which has a column in each lane
_DOWN, _ACROSS = 3, 4  # a tile of the factors, which have a member in each lane

_Three = tuple[Lanes, Lanes, Lanes]
_columns, _members = loader(_WIDE), loader(MEMBERS)


class NormalEquations:
    """One set for each member. They take trials in batches, so memory does not grow with a log."""

    def __init__(self, penalties: Floats, targets: int) -> None:
        self._penalties, self._targets = penalties, targets
        padded = math.ceil((len(penalties) + targets + _TALL - 1) / _WIDE) * _WIDE
        self._grams = np.zeros((MEMBERS, padded, padded))  # only the lower triangles count

    def add(self, features: Floats, targets: Floats, weights: Floats) -> None:
        """Take in features [trial, feature], targets [trial, target], weights [member, trial]."""
        _accumulate(self._grams, features, targets, weights)

    def solve(self) -> Floats:
        """The coefficients [member, target, feature]."""
        return _solve(self._grams, self._penalties, self._targets)


@numba.njit(forceinline=True)
def _plus(sums: _Three, x: _Three, y: Lanes) -> _Three:
    return sums[0] + x[0] * y, sums[1] + x[1] * y, sums[2] + x[2] * y


@numba.njit
def _teams(weights: Floats) -> tuple[Ints, Floats, Ints]:
    """Members that give a trial the same weight need its products only once, which spares a
    bootstrap a third of them. Returns each team's trials, their weights, and how many they are."""
    shape = _TEAMS, weights.shape[1] + 1
    trials, given = np.empty(shape, np.uint32), np.empty(shape)  # unsigned: no check for wrapping
    counts = np.zeros(_TEAMS, np.uint32)
    for trial in range(weights.shape[1]):
        a, b, c, d = weights[0, trial], weights[1, trial], weights[2, trial], weights[3, trial]
        for member, weight in enumerate((a, b, c, d)):
            team = (a == weight) + 2 * (b == weight) + 4 * (c == weight) + 8 * (d == weight)
            count, is_first = counts[team], team % (1 << member) == 0
            trials[team, count], given[team, count] = trial, weight
            counts[team] = count + (is_first & (weight > 0))  # a branch would be mispredicted
    return trials, given, counts


@numba.njit(forceinline=True)
def _add_tile(grams: Floats, team: int, rows: Floats, i: int, j: int) -> None:
    """grams[member, i : i + 6, j : j + 8] += rows[:, i : i + 6].T @ rows[:, j : j + 8]"""
    zero, left = 0.0 * _columns(rows, (0, j)), rows[:, i:]
    upper = lower = zero, zero, zero
    for k in range(len(rows)):
        right = _columns(rows, (k, j))
        upper = _plus(upper, (left[k, 0], left[k, 1], left[k, 2]), right)
        lower = _plus(lower, (left[k, 3], left[k, 4], left[k, 5]), right)
    sums = upper + lower
    for member in range(MEMBERS):
        if team >> member & 1:
            for down in range(_TALL):
                at = member, i + down, j
                store(grams, at, _columns(grams, at) + sums[down])


@kernel(numba.float64[:, :, ::1], array(2), array(2, strided=True), array(2, strided=True))
def _accumulate(grams: Floats, features: Floats, targets: Floats, weights: Floats) -> None:
    trials, given, counts = _teams(weights)
    width, size = features.shape[1], features.shape[1] + targets.shape[1]
    scaled = np.zeros((counts.max(), grams.shape[2]))
    for team in range(_TEAMS):
        if not counts[team]:
            continue
        rows = scaled[: counts[team]]
        for k in range(len(rows)):
            trial, root = trials[team, k], math.sqrt(given[team, k])
            for feature in range(width):
                rows[k, feature] = root * features[trial, feature]
            for target in range(targets.shape[1]):
                rows[k, width + target] = root * targets[trial, target]
        for j in range(0, width, _WIDE):
            for i in range(j, size, _TALL):
                _add_tile(grams, team, rows, i, j)


@numba.njit(forceinline=True)
def _eliminate(factor: Floats, i: int, j: int) -> None:
    """factor[i : i + 3, j : j + 4] -= factor[i : i + 3, :j] @ factor[j : j + 4, :j].T"""
    zero = 0.0 * _members(factor, (i, j, 0))
    a = b = c = d = (zero, zero, zero)
    for k in range(j):
        left = (
            _members(factor, (i, k, 0)),
            _members(factor, (i + 1, k, 0)),
            _members(factor, (i + 2, k, 0)),
        )
        a = _plus(a, left, _members(factor, (j, k, 0)))
        b = _plus(b, left, _members(factor, (j + 1, k, 0)))
        c = _plus(c, left, _members(factor, (j + 2, k, 0)))
        d = _plus(d, left, _members(factor, (j + 3, k, 0)))
    for across, column in enumerate((a, b, c, d)):
        for down in range(_DOWN):
            at = i + down, j + across, 0
            store(factor, at, _members(factor, at) - column[down])


@numba.njit(forceinline=True)
def _reduced(factor: Floats, row: int, column: int, first: int) -> Lanes:
    rest = _members(factor, (row, column, 0))
    for k in range(first, column):
        rest = rest - _members(factor, (row, k, 0)) * _members(factor, (column, k, 0))
    return rest


@numba.njit(error_model="numpy")
def _factor(grams: Floats, penalties: Floats, size: int) -> Floats:
    """Cholesky's method on the features' columns, with their penalties added: [row, column,
    member], padded to whole tiles. The diagonal holds reciprocals."""
    features = len(penalties)
    padded = size + _DOWN
    factor = np.empty((padded, padded, MEMBERS))
    for row in range(padded):
        for column in range(min(row + _ACROSS, padded)):  # tiles reach past the diagonal
            for member in range(MEMBERS):
                factor[row, column, member] = grams[member, row, column]
    for j in range(0, features, _ACROSS):
        for i in range(j, size, _DOWN):
            _eliminate(factor, i, j)
        for column in range(j, min(j + _ACROSS, features)):
            diagonal = column, column, 0
            store(factor, diagonal, _reduced(factor, column, column, j) + penalties[column])
            for member in range(MEMBERS):
                factor[column, column, member] = 1 / math.sqrt(factor[column, column, member])
            scale = _members(factor, diagonal)
            for row in range(column + 1, size):
                store(factor, (row, column, 0), scale * _reduced(factor, row, column, j))
    return factor


@kernel(array(3), array(1), numba.int64)
def _solve(grams: Floats, penalties: Floats, targets: int) -> Floats:
    features = len(penalties)
    factor = _factor(grams, penalties, features + targets)
    coefficients = np.empty((MEMBERS, targets, features))
    for row in range(features, features + targets):
        for feature in range(features - 1, -1, -1):
            value = _members(factor, (row, feature, 0)) * _members(factor, (feature, feature, 0))
            store(factor, (row, feature, 0), value)
            for member in range(MEMBERS):
                coefficients[member, row - features, feature] = factor[row, feature, member]
            for k in range(feature):
                rest = _members(factor, (row, k, 0)) - value * _members(factor, (feature, k, 0))
                store(factor, (row, k, 0), rest)
    return coefficients
