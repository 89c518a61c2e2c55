"""A model learns from an operator who cancels the wind, and is lost when nudged at random."""

from dataclasses import dataclass

import numpy as np

from courtyard.arrays import Floats
from courtyard.world.physics import WIDTH, endings
from courtyard.world.task import BENCHMARK, CANDIDATE_REACH
from zoo.atlas.row import Knob, Marks, Row, Scene, Span
from zoo.experiments import once
from zoo.scorecard import Scorecard
from zoo.zoo import train

ROW = Row(
    5,
    "Confounding",
    "held-out error",
    "intervention error",
    Knob("Launch", range(BENCHMARK.count), 40),
)
MODELS = ("confounded", "mid")
PUSHES = np.linspace(-CANDIDATE_REACH, CANDIDATE_REACH, 121)  # nudges along x


@dataclass(frozen=True, eq=False)
class Confounding:
    card: Scorecard
    logged: Floats  # the least and the greatest push in confounded's log

    def response(self, launch: int) -> dict[str, Floats]:
        """The ending's x under each of `PUSHES`: the "truth", and each model's answer."""
        states = np.tile(BENCHMARK.states()[launch], (len(PUSHES), 1))
        nudges = np.column_stack([PUSHES, np.zeros_like(PUSHES)])
        models = {name: self.card.sittings[name].entrant.model.predict for name in MODELS}
        return {
            name: ask(states, nudges)[:, 0] for name, ask in {"truth": endings, **models}.items()
        }

    @property
    def passed(self) -> Marks:
        return self._marks("held_out")

    @property
    def caught(self) -> Marks:
        return self._marks("intervention")

    def scenes(self, launch: int) -> list[Scene]:
        curves = {name: np.c_[PUSHES, xs] for name, xs in self.response(launch).items()}
        edges = [[(push, -WIDTH), (push, 2 * WIDTH)] for push in self.logged]
        return [
            Scene(
                f"What a nudge does in launch {launch}",
                lines={
                    "truth": ("the truth", curves["truth"]),
                    "model": ("confounded", curves["confounded"]),
                    "remedy": ("mid", curves["mid"]),
                    "context": ("the edges of confounded’s log", edges),
                },
                axes=(
                    Span("nudge, forwards (m/s)", PUSHES[0], PUSHES[-1]),
                    Span("ending, from the left wall (m)", -1, 11),
                ),
            )
        ]

    def _marks(self, key: str) -> Marks:
        exam = self.card.exams[key]
        return Marks(exam.name, exam.unit, {name: self.card[name][key] for name in MODELS})


@once
def run() -> Confounding:
    models = train()
    pushes = models.log("confounded").nudges[:, 0]
    return Confounding(models.grade(), np.array([pushes.min(), pushes.max()]))
