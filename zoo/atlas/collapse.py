"""A code trained only to predict itself finds that saying nothing is easiest to predict."""

from dataclasses import dataclass

import numpy as np

from courtyard.arrays import Floats
from courtyard.world.streams import Stream
from zoo.atlas.pictures import CODE_SIZE, COMPONENTS, Code, footage
from zoo.atlas.row import Knob, Marks, Role, Row, Scene, Span
from zoo.experiments import Figures, once

STEPS = 200
ROW = Row(
    2,
    "Collapse",
    "predicting its own next code",
    "how much of the code is in use",
    Knob("Training step", range(0, STEPS + 1, 5), STEPS),
)


@dataclass(frozen=True, eq=False)
class Training:
    """Row s of each array is the state after s steps."""

    encoders: Floats  # [step, number, component]
    losses: Floats

    def code(self, step: int = STEPS) -> Code:
        return Code.of(self.encoders[step])


@dataclass(frozen=True, eq=False)
class Collapse:
    trainings: dict[str, Training]

    @property
    def passed(self) -> Marks:
        losses = {f"{name} code": run.losses[-1] for name, run in self.trainings.items()}
        return Marks("loss: squared error of the next code", "", losses)

    @property
    def caught(self) -> Marks:
        ranks = {f"{name} code": run.code().rank() for name, run in self.trainings.items()}
        return Marks(f"independent numbers in the code, out of {CODE_SIZE}", "", ranks)

    def scenes(self, step: int) -> list[Scene]:
        roles: dict[Role, str] = {"remedy": "guarded", "model": "unguarded"}
        runs = {role: (f"{name} code", self.trainings[name]) for role, name in roles.items()}
        codes = {role: (name, run.code(step).test[:, :2]) for role, (name, run) in runs.items()}
        losses = {
            role: (name, np.c_[np.arange(step + 1), run.losses[: step + 1]])
            for role, (name, run) in runs.items()
        }
        plane = Span("the code’s first number", -3.5, 3.5), Span("its second number", -3.5, 3.5)
        highest = max(run.losses.max() for run in self.trainings.values())
        progress = Span("training step", 0, STEPS), Span("loss", 0, highest)
        return [
            Scene("Each test picture’s code", dots=codes, axes=plane),
            Scene("The loss so far", lines=losses, axes=progress),
        ]

    def figures(self) -> Figures:
        figures = {}
        for name, training in self.trainings.items():
            figures[f"atlas.collapse.{name}_loss"] = training.losses[-1]
            figures[f"atlas.collapse.{name}_rank"] = training.code().rank()
            figures[f"atlas.collapse.{name}_probe"] = training.code().probe()
        return figures


@once
def run() -> Collapse:
    return Collapse({"unguarded": _train(guarded=False), "guarded": _train(guarded=True)})


def next_code_loss(encoder: Floats, predictor: Floats) -> tuple[float, Floats, Floats]:
    """The loss and its gradient for each argument. All are linear in the pairs' second moments."""
    same, lagged = encoder @ footage().same_moment, encoder @ footage().next_moment
    spread, overlap = same @ encoder.T, lagged @ encoder.T
    loss = np.trace(spread - 2 * predictor @ overlap + predictor @ spread @ predictor.T)
    by_encoder = same + predictor.T @ predictor @ same - (predictor + predictor.T) @ lagged
    by_predictor = predictor @ spread - overlap
    return loss / CODE_SIZE, 2 * by_encoder / CODE_SIZE, 2 * by_predictor / CODE_SIZE


def guard_gradient(encoder: Floats) -> Floats:
    """The guard asks each number to keep a spread of 1, and no two of them to move together."""
    moment = encoder @ encoder.T
    spread = np.sqrt(moment.diagonal() + 1e-4)
    by_moment = 2 * moment
    np.fill_diagonal(by_moment, -np.maximum(0, 1 - spread) / spread)
    return 2 * by_moment @ encoder / CODE_SIZE


def _train(guarded: bool) -> Training:
    """Full-batch Adam, on the encoder and the predictor side by side in one array."""
    start = Stream(3).normal(CODE_SIZE, COMPONENTS) / np.sqrt(COMPONENTS)
    weights = np.hstack([start, np.eye(CODE_SIZE)])
    mean, square = np.zeros_like(weights), np.zeros_like(weights)
    encoders, losses = [], []
    for step in range(1, STEPS + 2):
        encoder, predictor = np.hsplit(weights, [COMPONENTS])
        loss, by_encoder, by_predictor = next_code_loss(encoder, predictor)
        encoders.append(encoder)
        losses.append(loss)
        gradient = np.hstack([by_encoder + guarded * guard_gradient(encoder), by_predictor])
        mean, square = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
        scale = np.sqrt(square / (1 - 0.999**step)) + 1e-8
        weights = weights - 0.02 * mean / (1 - 0.9**step) / scale
    return Training(np.array(encoders), np.array(losses))
