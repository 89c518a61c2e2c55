"""At a fork, the answer with the least squared error lies between the branches."""

from dataclasses import dataclass

import numpy as np

from courtyard.arrays import Floats, Ints
from courtyard.world.physics import BALL_RADIUS, HEIGHT, SUBSTEPS, substep
from courtyard.world.streams import Stream
from zoo.atlas.regression import ridge, with_constant
from zoo.atlas.row import Knob, Marks, Row, Scene, Span
from zoo.experiments import Figures, once

HEAD_ON = 2.5  # the reading of a ball aimed at the diamond's tip
READINGS = [reading / 100 for reading in range(226, 275, 2)]
ROW = Row(
    3,
    "Averaging the modes",
    "squared error",
    "how many endings lie near the answer",
    Knob("Sensor’s reading of the aim (m)", READINGS, HEAD_ON),
)
DIAMOND_CENTRE, DIAMOND_RADIUS = np.array([4.4, 2.5]), 0.6
STEPS = 40
SIMILAR, NEAR = 0.03, 0.3  # metres: between readings, and between an ending and the answer


@dataclass(frozen=True, eq=False)
class Modes:
    weights: Floats
    # The test trials:
    readings: Floats
    starts: Floats  # [trial, state]
    outcomes: Floats  # y after the last step

    def answer(self, reading: float) -> float:
        return float(_features(np.array([reading]))[0] @ self.weights)

    def similar(self, reading: float) -> np.ndarray:
        """Which trials read much the same."""
        return abs(self.readings - reading) < SIMILAR

    def near(self, reading: float, answer: float) -> float:
        """The share of those trials that end near `answer`."""
        return float(np.mean(abs(self.outcomes[self.similar(reading)] - answer) < NEAR))

    @property
    def squared_error(self) -> float:
        return float(np.mean((_features(self.readings) @ self.weights - self.outcomes) ** 2))

    @property
    def floor(self) -> float:
        """An estimate of the least squared error possible: the variance among equal readings."""
        scatter = [self.outcomes[trials] - self.outcomes[trials].mean() for trials in self._bins]
        return float(np.mean(np.concatenate(scatter) ** 2))

    @property
    def _bins(self) -> list[Ints]:
        """Trials that read alike, where there are enough. The easy, outer readings are left out."""
        bins = [np.flatnonzero(abs(self.readings - at) < 0.01) for at in np.linspace(2.2, 2.8, 31)]
        return [trials for trials in bins if len(trials) > 20]

    @property
    def passed(self) -> Marks:
        trials = np.concatenate(self._bins)  # the floor's own, or the model would seem to beat it
        gaps = _features(self.readings[trials]) @ self.weights - self.outcomes[trials]
        errors = {"the model": float(np.mean(gaps**2)), "the least possible": self.floor}
        return Marks("mean squared error, for aims near the tip", "m²", errors)

    @property
    def caught(self) -> Marks:
        endings = self.outcomes[self.similar(HEAD_ON)]
        shares = {
            "near the model’s answer": self.near(HEAD_ON, self.answer(HEAD_ON)),
            "near the middle of the upper branch": self.near(
                HEAD_ON, endings[endings > HEAD_ON].mean()
            ),
        }
        return Marks(
            f"where balls aimed at the tip end (near means within {NEAR} m in height)", "%", shares
        )

    def scenes(self, reading: float) -> list[Scene]:
        paths = roll(self.starts[self.similar(reading)][:40]).swapaxes(0, 1)
        corners = DIAMOND_RADIUS * np.array([(1, 0), (0, 1), (-1, 0), (0, -1), (1, 0)])
        answer, ends = self.answer(reading), paths[:, -1]
        curve = [(at, self.answer(at)) for at in np.linspace(2.1, 2.9, 81)]
        return [
            Scene(
                f"Balls with a reading near {reading:g} m",
                {
                    "truth": ("endings", ends),
                    "model": ("the model’s answer", (ends[:, 0].mean(), answer)),
                },
                {"context": ("paths", paths), "truth": ("the obstacle", DIAMOND_CENTRE + corners)},
            ),
            Scene(
                "Every reading",
                {
                    "context": ("test trials", np.c_[self.readings, self.outcomes][:600]),
                    "model": ("this reading", (reading, answer)),
                },
                {"model": ("the model’s answer", curve)},
                (
                    Span("the sensor’s reading (m)", 2.1, 2.9),
                    Span("height of the ending (m)", 0, HEIGHT),
                ),
            ),
        ]

    def figures(self) -> Figures:
        return {
            "atlas.modes.squared_error_m2": self.squared_error,
            "atlas.modes.floor_m2": self.floor,
            "atlas.modes.answer_m": self.answer(HEAD_ON),
            "atlas.modes.near_answer_pct": 100 * self.near(HEAD_ON, self.answer(HEAD_ON)),
        }


@once
def run() -> Modes:
    readings, _, outcomes = _trials(seed=1, count=800)
    return Modes(ridge(_features(readings), outcomes), *_trials(seed=2, count=2000))


def roll(starts: Floats) -> Floats:
    """Positions [step, ball, xy] in the yard with the diamond, the start included."""
    states, path = starts, [starts[:, :2]]
    for _ in range(STEPS):
        for _ in range(SUBSTEPS):
            states = substep(states)
            _glance(states.T[:2], states.T[2:])
        path.append(states[:, :2])
    return np.array(path)


def _glance(position: Floats, velocity: Floats) -> None:
    """Push the balls that touch the diamond out of it, and take their inward speed, in place."""
    offset = position - DIAMOND_CENTRE[:, None]
    across, up = abs(offset)  # by symmetry, the nearest edge is the one in the ball's quadrant
    along = ((across - up + DIAMOND_RADIUS) / 2).clip(0, DIAMOND_RADIUS)
    away = offset - np.copysign([along, DIAMOND_RADIUS - along], offset)
    gap = np.copysign(np.sqrt((away**2).sum(axis=0)), across + up - DIAMOND_RADIUS)
    touching = np.flatnonzero(gap < BALL_RADIUS)
    normal = away[:, touching] / gap[touching]
    position[:, touching] += (BALL_RADIUS - gap[touching]) * normal
    inward = np.minimum(0, (velocity[:, touching] * normal).sum(axis=0))
    velocity[:, touching] -= 1.1 * inward * normal


def _trials(seed: int, count: int) -> tuple[Floats, Floats, Floats]:
    aim, pace, noise = Stream(seed).rows("nun", count).T
    y = HEAD_ON + 0.15 * aim
    starts = np.column_stack([np.full(count, 0.5), y, 2.3 + 0.2 * pace, np.zeros(count)])
    return y + 0.1 * noise, starts, roll(starts)[-1, :, 1].copy()


def _features(readings: Floats) -> Floats:
    scaled = (readings[:, None] - HEAD_ON) / 0.15
    slopes, offsets = Stream(5).normal(12, 2).T
    return with_constant(scaled, np.tanh(8 * slopes * scaled / 3 + offsets))
