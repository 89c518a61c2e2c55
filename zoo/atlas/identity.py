"""A tracker that matches by distance has both positions right and the two balls swapped."""

from dataclasses import dataclass

import numpy as np

from courtyard.arrays import Bools, Floats
from courtyard.world.streams import Stream
from zoo.atlas.curtain import WIDE_CURTAIN, passage, paths_from
from zoo.atlas.row import Knob, Marks, Row, Scene
from zoo.experiments import Figures, once

ROW = Row(
    9,
    "Identity swaps",
    "the two positions, without names",
    "which ball is which",
    Knob("Swapped pair", range(1, 21), 1),
)
PAIRS = 2000


@dataclass(frozen=True, eq=False)
class Identity:
    """The three positions are [pair, ball, xy]."""

    draws: Floats  # [pair, ball, 3], for `paths_from`
    before: Floats  # when both were last in view
    after: Floats  # when both are back
    tracked: Floats  # where the tracker then says that each is

    @property
    def wrong(self) -> Bools:
        return np.any(self.tracked != self.after, axis=(1, 2))

    @property
    def crossed(self) -> Bools:
        """Whether the balls changed their order in y."""
        return np.diff(self.before[..., 1])[:, 0] * np.diff(self.after[..., 1])[:, 0] < 0

    @property
    def passed(self) -> Marks:
        error = np.minimum(*_assignments(self.tracked, self.after)).mean() / 2
        return Marks("error of the set of positions", "m", {"the tracker": error})

    @property
    def caught(self) -> Marks:
        shares = {"pairs that crossed": self.wrong[self.crossed], "all pairs": self.wrong}
        return Marks("pairs matched wrongly", "%", {k: v.mean() for k, v in shares.items()})

    def scenes(self, number: int) -> list[Scene]:
        """The swapped pairs that were farthest apart come first."""
        apart = np.minimum(*(abs(np.diff(at[..., 1])[:, 0]) for at in (self.before, self.after)))
        pair = np.argsort(-apart * self.wrong)[number - 1]
        links = np.stack([self.before[pair], self.tracked[pair]], axis=1)
        return [
            Scene(
                "Two balls cross out of sight",
                {"truth": ("last and next seen", [self.before[pair], self.after[pair]])},
                {
                    "truth": ("their paths", paths_from(self.draws[pair])),
                    "model": ("the tracker’s match", links),
                },
                curtain=WIDE_CURTAIN,
            )
        ]

    def figures(self) -> Figures:
        return {
            "atlas.identity.wrong_pct": 100 * self.wrong.mean(),
            "atlas.identity.crossed_pct": 100 * self.crossed.mean(),
        }


@once
def run() -> Identity:
    numbers = Stream(11).uniform(PAIRS, 7)
    draws = numbers[:, :6].reshape(PAIRS, 2, 3)
    paths, pairs = paths_from(draws), np.arange(PAIRS)
    entry, exit_ = passage(paths)
    before, after = paths[pairs, :, entry.min(axis=1) - 1], paths[pairs, :, exit_.max(axis=1)]
    listed = _swapped(after, numbers[:, 6] < 0.5)
    as_listed, reversed_ = _assignments(before, listed)
    return Identity(draws, before, after, tracked=_swapped(listed, reversed_ < as_listed))


def _swapped(pairs: Floats, where: Bools) -> Floats:
    return np.where(where[:, None, None], pairs[:, ::-1], pairs)


def _assignments(first: Floats, second: Floats) -> list[Floats]:
    """The total distance between two pairs of positions, in the given order and in the other."""
    return [np.linalg.norm(first - o, axis=-1).sum(axis=1) for o in (second, second[:, ::-1])]
