"""Where the names of a scatter's dots go: clear of each other, each with a line to its dot."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from app.charts.common.axes import Axis
from courtyard.arrays import Floats

_ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_DIRECTIONS = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)
_REACHES = (0.9, 1.5, 2.2, 3, 4, 5.5, 7, 9, 12)  # of a line, in font sizes
_ALONG = np.linspace(0.05, 1, 12)[:, None, None]  # the points of a line that are checked
_MOST_DOTS_AVOIDED, _PASSES = 300, 4


class Label(NamedTuple):
    """Each point is (across, up), from 0 to 1 within the plot."""

    text: str
    dot: Floats
    edge: Floats  # where the line from the dot ends
    centre: Floats


def placed_labels(
    across: Axis, up: Axis, x: ArrayLike, y: ArrayLike, names: Sequence[str], size: ArrayLike
) -> list[Label]:
    """A label for each name that is not empty. `size` is the plot's, in font sizes.

    Each takes the spot that costs least beside the others, and those that are crowded choose again.
    """
    size = np.asarray(size, float)
    shares = [
        (axis.place(v) - axis.ends[0]) / np.diff(axis.ends) for axis, v in ((across, x), (up, y))
    ]
    dots, named = np.transpose(shares) * size, [n for n, name in enumerate(names) if name]
    obstacles = dots[
        np.union1d(
            np.array(named, int), np.arange(len(dots))[:: 1 + len(dots) // _MOST_DOTS_AVOIDED]
        )
    ]
    starts, halves = dots[named], np.array([(_width(names[n]) / 2 + 0.15, 0.62) for n in named])
    edges, centres = np.full((2, len(named), 2), np.nan)  # NaN clashes with nothing

    def cheapest(own: int, reach: float) -> tuple[float, Floats, Floats]:
        """Of the spots at that distance: its cost, its line's end and its centre."""
        start, half = starts[own], halves[own]
        ends = start + reach * _DIRECTIONS
        spots = ends + half * (_DIRECTIONS * [4, 2]).clip(-1, 1)
        our_line, their_lines = start + _ALONG * (ends - start), starts + _ALONG * (edges - starts)
        cost = (
            reach
            + 300 * ((spots < half) | (spots > size - half)).any(1)
            + 100 * _near(spots, centres, half + halves)
            + 60 * _near(spots, obstacles, half + 0.4)
            + 8 * _near(our_line, centres, halves).sum(0)
            + 8 * _near(spots, their_lines.reshape(-1, 2), half)
            + 5 * _cross(start, ends[:, None], starts, edges).sum(1)
            + 2 * _near(our_line, np.delete(starts, own, axis=0), 0.4).sum(0)
            + 1.5 * (abs(_DIRECTIONS[:, 0]) < 0.1)  # an upright line could pass for an interval
        )
        return cost.min(), ends[cost.argmin()], spots[cost.argmin()]

    costs = np.full(len(named), np.inf)
    for own in [*range(len(named))] * _PASSES:
        if costs[own] > _REACHES[0]:
            edges[own] = centres[own] = np.nan
            best = cheapest(own, _REACHES[0])
            for reach in _REACHES[1:]:
                if reach < best[0]:
                    best = min(best, cheapest(own, reach), key=lambda spot: spot[0])
            costs[own], edges[own], centres[own] = best
    points = zip(named, starts / size, edges / size, centres / size, strict=True)
    return [Label(names[place], *own) for place, *own in points]


def _width(text: str) -> float:
    """About what it takes in a sans-serif font, in font sizes."""
    return sum(
        1.0 if unicodedata.east_asian_width(letter) == "W" or letter in "mwMW%…"
        else 0.38 if letter in " -.,:/()fijlrtI"
        else 0.72 if letter.isupper() else 0.63
        for letter in text
    )  # fmt: skip


def _near(points: Floats, others: Floats, reach: Floats | float) -> np.ndarray:
    """For each point, how many of the others are within reach of it, both across and up."""
    is_near = abs(points[..., None, :] - others) < reach
    return np.sum(is_near[..., 0] & is_near[..., 1], axis=-1)


def _cross(a: Floats, b: Floats, c: Floats, d: Floats) -> np.ndarray:
    """Whether the line from a to b crosses that from c to d."""

    def side(start: Floats, end: Floats, point: Floats) -> Floats:
        along, off = end - start, point - start
        return along[..., 0] * off[..., 1] - along[..., 1] * off[..., 0]

    return (side(a, b, c) * side(a, b, d) < 0) & (side(c, d, a) * side(c, d, b) < 0)
