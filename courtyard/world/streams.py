"""Random streams (mulberry32), which fix every number in the lesson."""

import math

import numba
import numpy as np

from courtyard.arrays import Floats, Ints
from courtyard.kernels import array, kernel

_WORD = 0xFFFFFFFF
_STRIDE = 0x6D2B79F5
_PER_STRIDE = pow(_STRIDE, -1, _WORD + 1)


class Stream:
    """A sequence of draws. Asking for more continues it, so the first draws never change."""

    def __init__(self, seed: int) -> None:
        self._state = seed & _WORD or 1

    def rows(self, pattern: str, count: int) -> Floats:
        """Draw [count, len(pattern)], row by row: "u" is a uniform column and "n" a normal one."""
        is_normal = np.array([letter == "n" for letter in pattern])
        values, self._state = _draw_rows(self._state, is_normal, count)
        return values

    def draws_until(self, other: "Stream") -> int:
        """All streams walk one cycle. After this many draws, this one repeats `other`."""
        return (other._state - self._state) * _PER_STRIDE & _WORD

    def uniform(self, *shape: int) -> Floats:
        return self.rows("u", math.prod(shape)).reshape(shape)

    def normal(self, *shape: int) -> Floats:
        return self.rows("n", math.prod(shape)).reshape(shape)

    def bootstrap(self, count: int) -> Ints:
        """How often each of `count` items is picked, in `count` draws with replacement."""
        return np.bincount((count * self.uniform(count)).astype(int), minlength=count)


@numba.njit
def _draw(state: int) -> tuple[float, int]:
    state = (state + _STRIDE) & _WORD
    mixed = ((state ^ (state >> 15)) * (state | 1)) & _WORD
    mixed ^= (mixed + (mixed ^ (mixed >> 7)) * (mixed | 61)) & _WORD
    return (mixed ^ (mixed >> 14)) / 2.0**32, state


@kernel(numba.int64, array(1, numba.boolean), numba.int64)
def _draw_rows(state: int, is_normal: np.ndarray, count: int) -> tuple[Floats, int]:
    values = np.empty((count, len(is_normal)))
    for row in range(count):
        for column in range(len(is_normal)):
            value, state = _draw(state)
            if is_normal[column]:
                while value == 0:
                    value, state = _draw(state)
                turn, state = _draw(state)
                value = math.sqrt(-2 * math.log(value)) * math.cos(2 * math.pi * turn)
            values[row, column] = value
    return values, state
