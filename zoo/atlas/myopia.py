"""With a perfect model, a planner that looks too few steps ahead still misses."""

from dataclasses import dataclass

import numpy as np

from courtyard.arrays import Floats, Ints
from courtyard.world.goals import SERIES_GOAL
from courtyard.world.physics import FLIGHT_STEPS, advance, nudged
from courtyard.world.task import BENCHMARK, LESSON_K, candidates
from zoo.atlas.row import Knob, Marks, Row, Scene, Span
from zoo.entrants import intervention_set
from zoo.exams import rms_error
from zoo.experiments import Figures, once
from zoo.models import Simulator

ROW = Row(
    7,
    "Short sight",
    "any exam of the model",
    "real success",
    Knob("Steps that the planner looks ahead", [*range(5, FLIGHT_STEPS, 5), FLIGHT_STEPS], 40),
)
HORIZONS = (40, 60, FLIGHT_STEPS)


@dataclass(frozen=True, eq=False)
class Myopia:
    """Row h - 1 is for a planner that scores the ball h steps after the nudge."""

    picks: Ints  # [horizon, launch]
    success: Floats
    model_error: float

    def flights(self, horizon: int) -> Floats:
        """Each launch's state [launch, 4] just after the nudge that this planner picks."""
        return nudged(BENCHMARK.states(), candidates()[self.picks[horizon - 1]])

    @property
    def passed(self) -> Marks:
        return Marks("intervention error", "m", {"the exact model": self.model_error})

    @property
    def caught(self) -> Marks:
        return Marks(
            "real success", "%", {f"{h} steps ahead": self.success[h - 1] for h in HORIZONS}
        )

    def scenes(self, horizon: int) -> list[Scene]:
        scored, ends = (advance(self.flights(horizon), h)[:, :2] for h in (horizon, FLIGHT_STEPS))
        then, last = SERIES_GOAL.hit(scored).sum(), SERIES_GOAL.hit(ends).sum()
        success = np.c_[np.arange(1, FLIGHT_STEPS + 1), 100 * self.success]
        return [
            Scene(
                f"In the goal: {then} of {len(ends)} at step {horizon}, and {last} at the end",
                {
                    "model": ("where the planner stops looking", scored),
                    "truth": ("at the end", ends),
                },
                goal=SERIES_GOAL,
            ),
            Scene(
                f"Success, by how far the planner looks: K = {LESSON_K}",
                {"model": ("this planner", success[horizon - 1])},
                {"truth": ("with the exact model", success)},
                (Span("steps looked ahead", 0, FLIGHT_STEPS), Span("real success (%)", 0, 100)),
            ),
        ]

    def figures(self) -> Figures:
        return {f"atlas.myopia.h{h}_pct": 100 * self.success[h - 1] for h in HORIZONS}


@once
def run() -> Myopia:
    flights = nudged(BENCHMARK.states(), candidates()[:LESSON_K, None])  # [candidate, launch, 4]
    horizons = range(1, FLIGHT_STEPS + 1)
    picks = np.array([SERIES_GOAL.miss(advance(flights, h)).argmin(axis=0) for h in horizons])
    hits = np.take_along_axis(SERIES_GOAL.hit(advance(flights, FLIGHT_STEPS)), picks, axis=0)
    trials = intervention_set()
    answers = Simulator().predict(trials.states, trials.nudges)
    return Myopia(picks, hits.mean(axis=1), rms_error(answers, trials.endings))
