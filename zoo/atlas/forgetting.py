"""A memory shorter than the curtain predicts well in plain view and loses the ball behind it."""

from dataclasses import dataclass

import numpy as np

from courtyard.arrays import Floats
from courtyard.world.physics import HEIGHT
from courtyard.world.streams import Stream
from zoo.atlas.curtain import STEPS, WIDE_CURTAIN, hidden, passage, paths_from
from zoo.atlas.regression import ridge, root_mean_square, with_constant
from zoo.atlas.row import Knob, Marks, Row, Scene, Span
from zoo.experiments import Figures, median, once

SHORT, LONG = 8, 16  # windows, in steps
ROW = Row(
    8,
    "Forgetting",
    "the next position, while in view",
    "where the ball reappears",
    Knob("Memory (steps)", range(1, LONG + 1), SHORT),
)
NEAR = 0.3


@dataclass(frozen=True, eq=False)
class Forgetting:
    paths: Floats  # [test launch, state, xy]
    # By the length of the window:
    visible_error: dict[int, float]
    guesses: dict[int, Floats]  # [test launch]: the y at which the ball is expected back

    @property
    def exits(self) -> Floats:
        """Where each ball reappears, [test launch, xy]."""
        return _at_exit(self.paths)

    @property
    def hidden_steps(self) -> int:
        entry, exit_ = passage(self.paths)
        return int(median(exit_ - entry))

    def found(self, window: int) -> float:
        """The share of balls that reappear near the guess."""
        return float(np.mean(abs(self.guesses[window] - self.exits[:, 1]) < NEAR))

    @property
    def passed(self) -> Marks:
        errors = {f"memory of {w} steps": 1000 * self.visible_error[w] for w in (SHORT, LONG)}
        return Marks("error of the next position", "mm", errors)

    @property
    def caught(self) -> Marks:
        shares = {f"memory of {w} steps": self.found(w) for w in (SHORT, LONG)}
        return Marks(f"balls that reappear within {NEAR} m of the guess", "%", shares)

    def scenes(self, window: int) -> list[Scene]:
        exits, guesses = self.exits, self.guesses[window]
        found = round(len(exits) * self.found(window))
        return [
            Scene(
                "Ten launches",
                {
                    "truth": ("reappears", exits[:10]),
                    "model": ("expected", np.c_[exits[:, 0], guesses][:10]),
                },
                {"context": ("paths", self.paths[:10])},
                curtain=WIDE_CURTAIN,
            ),
            Scene(
                f"{found} of {len(exits)} guesses are within {NEAR} m",
                {"model": ("a launch", np.c_[exits[:, 1], guesses])},
                {"truth": ("a perfect guess", [(0, 0), (HEIGHT, HEIGHT)])},
                (
                    Span("height at which it reappears (m)", 0, HEIGHT),
                    Span("the model’s guess (m)", 0, HEIGHT),
                ),
            ),
        ]

    def figures(self) -> Figures:
        figures: dict[str, float] = {"atlas.forgetting.hidden_steps": self.hidden_steps}
        for window in (SHORT, LONG):
            figures[f"atlas.forgetting.visible_w{window}_m"] = self.visible_error[window]
            figures[f"atlas.forgetting.reappear_w{window}_pct"] = 100 * self.found(window)
        return figures


@once
def run() -> Forgetting:
    training, test = _watch(seed=1, count=500), _watch(seed=2, count=300)
    visible_error, guesses = {}, {}
    for window in range(1, LONG + 1):
        features, positions = _in_view(*test, window)
        weights = ridge(*_in_view(*training, window))
        visible_error[window] = root_mean_square(features @ weights - positions)
        weights = ridge(_before_exit(*training, window), _at_exit(training[0])[:, 1])
        guesses[window] = _before_exit(*test, window) @ weights
    return Forgetting(test[0].copy(), visible_error, guesses)


def _watch(seed: int, count: int) -> tuple[Floats, Floats]:
    """Paths [launch, state, xy] and their readings [launch, state, 3], which are zero if hidden."""
    stream = Stream(seed)
    paths, readings = np.empty((count, STEPS + 1, 2)), np.zeros((count, STEPS + 1, 3))
    for path, reading in zip(paths, readings, strict=True):  # a launch's draws depend on the last
        path[:] = paths_from(stream.uniform(3))
        seen = ~hidden(path)
        reading[seen] = with_constant(path[seen] + 0.02 * stream.normal(seen.sum(), 2) - 2.5)
    return paths, readings


def _windows(readings: Floats, launches: np.ndarray, ends: np.ndarray, window: int) -> Floats:
    moments = ends[:, None] - np.arange(window)
    recalled = readings[launches[:, None], moments] * (moments >= 0)[..., None]
    return with_constant(recalled.reshape(len(ends), -1))


def _in_view(paths: Floats, readings: Floats, window: int) -> tuple[Floats, Floats]:
    """Every full window that ends between two visible states, and the position that follows."""
    seen = ~hidden(paths)
    launches, ends = np.nonzero(seen[:, :-1] & seen[:, 1:] & (np.arange(STEPS) >= window - 1))
    return _windows(readings, launches, ends, window), paths[launches, ends + 1]


def _before_exit(paths: Floats, readings: Floats, window: int) -> Floats:
    return _windows(readings, np.arange(len(paths)), passage(paths)[1] - 1, window)


def _at_exit(paths: Floats) -> Floats:
    return paths[np.arange(len(paths)), passage(paths)[1]]
