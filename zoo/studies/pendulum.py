"""The same experiment in a second world: Gymnasium's swing-up pendulum (Pendulum-v1).

Here a model predicts one step, the planner plans again at every step, and the outcome is graded.
States are arrays [angle from upright or angular velocity, retraining, pendulum], so that all
retrainings, and all the pendulums that they imagine, take a step together.
"""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray

from courtyard.arrays import Bools, Floats, Ints
from courtyard.pacing import checkpoint
from courtyard.results.audit import audit
from courtyard.stats.ranks import kendall_taus
from zoo.experiments import once
from zoo.near_goal import SHARE, kept

STEP_SECONDS, GRAVITY, MAX_TORQUE, MAX_SPEED = 0.05, 10.0, 2.0, 8.0
RETRAININGS = 10
STARTS, STEPS = 8, 100  # the real episodes, which all models of a retraining share
PLANS, PUSHES, PUSH_STEPS = 24, 3, 5  # a plan is a few torques, each held for a few steps
LOG_EPISODES, TEST_EPISODES, LOG_STEPS = 100, 15, 20
UNITS = 8, 16, 32, 64
RIDGE = 1e-3
UPRIGHT, UPRIGHT_STEPS = 0.5, 20  # it is up if it ends with a second within this angle of the top

Dynamics = Callable[[Floats, Floats], Floats]  # states and torques -> the next states


def step(states: Floats, torques: Floats) -> Floats:
    """The real pendulum: a rod of 1 kg and 1 m."""
    angle, speed = states
    acceleration = 1.5 * GRAVITY * np.sin(angle) + 3 * torques
    speed = np.clip(speed + acceleration * STEP_SECONDS, -MAX_SPEED, MAX_SPEED)
    return np.stack([angle + speed * STEP_SECONDS, speed])


def reward(states: Floats, torques: Floats) -> Floats:
    """Zero for standing upright and still, and about −10 for hanging."""
    angle, speed = states
    return -(from_upright(angle) ** 2 + 0.1 * speed**2 + 0.001 * torques**2)


def from_upright(angle: Floats) -> Floats:
    return angle - 2 * np.pi * np.rint(angle / (2 * np.pi))


@dataclass(frozen=True, eq=False)
class Log:
    states: Floats
    torques: Floats
    changes: Floats  # of the state, over one step


@dataclass(frozen=True)
class Source:
    """How a log is recorded: short episodes of random torques."""

    spread: float  # an episode starts within this angle of hanging straight down
    torque: float

    def starts(self, shape: tuple[int, int], random: Generator) -> Floats:
        angle = np.pi + random.uniform(-self.spread, self.spread, shape)
        return np.stack([angle, random.uniform(-1, 1, shape)])

    def record(self, shape: tuple[int, int], random: Generator) -> Log:
        """`shape` counts the retrainings, and the episodes of each."""
        torques = random.uniform(-self.torque, self.torque, (LOG_STEPS, *shape))
        path = np.array(
            list(itertools.accumulate(torques, step, initial=self.starts(shape, random)))
        )
        by_step = path[:-1], torques, np.diff(path, axis=0)
        return Log(*(np.concatenate(values, axis=-1) for values in by_step))


SOURCES = {
    "low": Source(0.5, MAX_TORQUE),
    "weak": Source(np.pi, MAX_TORQUE / 10),
    "full": Source(np.pi, MAX_TORQUE),  # its starts are Gymnasium's
}
MODELS = {f"{source} {units}": (source, units) for source in SOURCES for units in UNITS}
# Every exam is one-step error. Each names the source of its test set, or None for the model's own.
EXAMS = {"own": None, "full": "full", "low": "low"}


class Model:
    """Ridge regression on random tanh features, from a state and a torque to the state's change."""

    def __init__(self, log: Log, units: int, random: Generator) -> None:
        self._mixing = random.standard_normal((len(log.torques), units, 5), np.float32)
        features = self._features(log.states, log.torques).astype(float)
        gram = features @ features.mT + RIDGE * np.eye(units)
        weights = np.linalg.solve(gram, features @ log.changes.transpose(1, 2, 0))
        self._weights = weights.mT.astype(np.float32)

    def __call__(self, states: Floats, torques: Floats) -> Floats:
        return states + (self._weights @ self._features(states, torques)).swapaxes(0, 1)

    def error(self, log: Log) -> Floats:
        """The root mean square of its one-step errors, in each retraining."""
        misses = self(log.states, log.torques) - log.states - log.changes
        return np.sqrt(np.sum(misses**2, axis=0).mean(axis=-1))

    def near_goal_error(self, log: Log) -> Floats:
        """The median of its errors on the steps after which it expects the highest reward."""
        predicted = self(log.states, log.torques)
        errors = np.hypot(*(predicted - log.states - log.changes))
        hopeful = np.argsort(-reward(predicted, log.torques))[:, : kept(SHARE, errors.shape[1])]
        return np.median(np.take_along_axis(errors, hopeful, axis=1), axis=1)

    def _features(self, states: Floats, torques: Floats) -> Floats:
        angle, speed = states
        inputs = np.cos(angle), np.sin(angle), speed / MAX_SPEED, torques / MAX_TORQUE
        mixed = self._mixing @ np.stack([*inputs, np.ones_like(angle)], axis=1, dtype=np.float32)
        return np.tanh(mixed, out=mixed)


def plan(model: Dynamics, states: Floats, plans: Floats) -> Floats:
    """Random shooting: for each state, the first torque of the plan that is imagined to do best.

    `plans` is [push, retraining, plan]. Single precision is enough to imagine in, and faster.
    """
    imagined: NDArray[Any] = states.astype(np.float32).repeat(plans.shape[-1], axis=-1)
    total = np.zeros_like(imagined[0])
    for torques in np.tile(plans.astype(np.float32), states.shape[-1]).repeat(PUSH_STEPS, axis=0):
        imagined = model(imagined, torques)
        total += reward(imagined, torques)
    best = total.reshape(*states.shape[1:], -1).argmax(axis=-1)
    return np.take_along_axis(plans[0], best, axis=-1)


def control(model: Dynamics, states: Floats, plans: Floats) -> tuple[Floats, Floats]:
    """Model-predictive control of the real pendulum, with new `plans` at every step.

    Gives the angles [retraining, start, step] and the returns [retraining, start].
    """
    angles, returns = [states[0]], np.zeros_like(states[0])
    for candidates in plans:
        checkpoint()
        torques = plan(model, states, candidates)
        returns += reward(states, torques)
        states = step(states, torques)
        angles.append(states[0])
    return np.stack(angles, axis=-1), returns


@dataclass(frozen=True, eq=False)
class Pendulums:
    """Arrays run over the retrainings first, and then over `MODELS`."""

    logged: dict[str, Floats]  # by source: the angles in the first retraining's log
    errors: dict[str, Floats]  # by exam
    angles: Floats  # [retraining, model, start, step]
    returns: Floats  # [retraining, model, start]
    near_goal: Floats  # the yard's best exam, on the full shared set
    verdicts: dict[str, Any]  # the audit's answer, with each retraining as a group

    @property
    def real(self) -> Floats:
        return self.returns.mean(axis=-1)

    @property
    def is_up(self) -> Bools:
        """[retraining, model, start]"""
        return np.abs(from_upright(self.angles[..., -UPRIGHT_STEPS:])).max(axis=-1) < UPRIGHT

    def taus(self, exam: str) -> Floats:
        groups = sorted(self.verdicts["groups"], key=lambda group: int(group["group"]))
        return np.array([group["proxies"][exam]["tau"] for group in groups])

    def overall(self, exam: str) -> dict[str, Any]:
        """The audit's verdict over all retrainings: the mean `tau`, and its `direction`."""
        return self.verdicts["overall"][exam]

    @property
    def near_goal_taus(self) -> Floats:
        return kendall_taus(-self.near_goal, self.real)

    def winners_places(self, exam: str) -> Ints:
        """In each retraining, where this exam's winner comes by real return, from 1."""
        winners = self.errors[exam].argmin(axis=1, keepdims=True)
        return 1 + np.sum(self.real > np.take_along_axis(self.real, winners, axis=1), axis=1)

    def wins(self, exam: str) -> int:
        """The retrainings in which this exam picks the best model."""
        return int(np.sum(self.winners_places(exam) == 1))


def experiment(seed: int, retrainings: int = RETRAININGS) -> Pendulums:
    """Each retraining has its own logs, test sets, random features, starts and plans."""
    random = np.random.default_rng(seed)
    logs, tests = (
        {name: source.record((retrainings, episodes), random) for name, source in SOURCES.items()}
        for episodes in (LOG_EPISODES, TEST_EPISODES)
    )
    models = [(Model(logs[source], units, random), source) for source, units in MODELS.values()]
    errors = {
        exam: np.stack([model.error(tests[shared or own]) for model, own in models], axis=1)
        for exam, shared in EXAMS.items()
    }
    starts = SOURCES["full"].starts((retrainings, STARTS), random)
    plans = random.uniform(-MAX_TORQUE, MAX_TORQUE, (STEPS, PUSHES, retrainings, PLANS))
    episodes = [control(model, starts, plans) for model, _ in models]
    angles, returns = (np.stack(each, axis=1) for each in zip(*episodes, strict=True))
    logged = {name: log.states[0, 0] for name, log in logs.items()}
    near_goal = np.stack([model.near_goal_error(tests["full"]) for model, _ in models], axis=1)
    return Pendulums(logged, errors, angles, returns, near_goal, _audited(errors, returns))


def _audited(errors: dict[str, Floats], returns: Floats) -> dict[str, Any]:
    """One row for each real episode, as a researcher would hand it to `audit`."""
    rows = pd.MultiIndex.from_product(
        [range(1, len(returns) + 1), list(MODELS), range(STARTS)],
        names=["retraining", "model", "start"],
    )
    columns = {exam: values.repeat(STARTS) for exam, values in errors.items()}
    table = pd.DataFrame({"return": returns.ravel(), **columns}, rows).reset_index()
    return audit(
        table, model="model", by="retraining", real="return", trial_id="start", lower=list(EXAMS)
    ).to_dict()


@once
def run() -> Pendulums:
    return experiment(seed=0)
