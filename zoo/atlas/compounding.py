"""A model that is off by millimetres a step is off by a metre once it feeds on its own output."""

from dataclasses import dataclass

import numpy as np

from courtyard.arrays import Floats
from courtyard.world.goals import SERIES_GOAL
from courtyard.world.physics import COAST_STEPS, FLIGHT_STEPS
from zoo.atlas.one_step import runs
from zoo.atlas.regression import root_mean_square
from zoo.atlas.row import Knob, Marks, Row, Scene, Span
from zoo.experiments import Figures, median, once

ROW = Row(
    4,
    "Compounding",
    "one-step error",
    "the ending after a long rollout",
    Knob("Steps since the nudge", range(1, FLIGHT_STEPS + 1), FLIGHT_STEPS),
)


@dataclass(frozen=True, eq=False)
class Compounding:
    one_step: float  # metres per coordinate
    standing_still: float  # the same error, for the guess that the ball stays where it is
    drift: Floats  # [run, steps since the nudge]: metres between the rollout and the truth

    @property
    def ending(self) -> float:
        return float(median(self.drift[:, -1]))

    @property
    def typical_run(self) -> int:
        return int(abs(self.drift[:, -1] - self.ending).argmin())

    @property
    def passed(self) -> Marks:
        errors = {"the model": self.one_step, "guessing no motion": self.standing_still}
        return Marks("error after one step", "mm", {k: 1000 * v for k, v in errors.items()})

    @property
    def caught(self) -> Marks:
        lengths = {"the model": self.ending, "the goal’s radius": SERIES_GOAL.radius}
        return Marks(f"median error after {FLIGHT_STEPS} steps", "m", lengths)

    def scenes(self, steps: int) -> list[Scene]:
        truth = runs().paths[self.typical_run, : COAST_STEPS + steps + 1]
        rollout = runs().rollouts[self.typical_run, : steps + 1]
        drift = np.c_[np.arange(FLIGHT_STEPS + 1), median(self.drift.T)]
        axes = Span("steps since the nudge", 0, FLIGHT_STEPS), Span("error (m)", 0, self.ending)
        return [
            Scene(
                f"A typical launch, at step {steps}",
                {"truth": ("", truth[-1]), "model": ("", rollout[-1])},
                {"truth": ("the ball", truth), "model": ("the model, on its own output", rollout)},
            ),
            Scene(
                "The error, step by step",
                {"model": ("", drift[steps])},
                {"model": (f"median of {len(self.drift)} launches", drift)},
                axes,
            ),
        ]

    def figures(self) -> Figures:
        return {
            "atlas.compounding.one_step_mm": 1000 * self.one_step,
            "atlas.compounding.ending_m": self.ending,
            "atlas.compounding.ratio": self.ending / self.one_step,
        }


@once
def run() -> Compounding:
    tests = runs()
    return Compounding(
        one_step=root_mean_square(tests.errors),
        standing_still=root_mean_square(np.diff(tests.paths, axis=1)),
        drift=np.linalg.norm(tests.rollouts - tests.paths[:, COAST_STEPS:], axis=-1),
    )
