"""Six models that predict one step at a time, and their test runs (rows 4 and 10)."""

from dataclasses import dataclass

import numpy as np

from courtyard.arrays import Bools, Floats
from courtyard.world.physics import (
    COAST_STEPS,
    DECAY,
    FLIGHT_STEPS,
    HEIGHT,
    SUBSTEPS,
    WIDTH,
    nudged,
    trajectory,
)
from courtyard.world.streams import Stream
from courtyard.world.task import launches_from, nudges_from
from zoo.atlas.regression import ridge, with_constant
from zoo.experiments import once

MODELS, TEST_RUNS = 6, 60
REACH, UNITS = 1.5, 24
_INPUT_SCALE = np.array([WIDTH, HEIGHT, 3, 3, REACH, REACH])


@dataclass(frozen=True, eq=False)
class Runs:
    """Every model's test runs, one after the other."""

    paths: Floats  # [run, state, xy]: the truth, from the launch
    errors: Floats  # [run, step, xy]: of the position predicted from the true state before it
    contacts: Bools  # [run, step]: whether a wall changed the velocity
    rollouts: Floats  # [run, state, xy]: the model on its own output, from the nudge


@once
def runs() -> Runs:
    parts = zip(*(_examine(model) for model in range(1, MODELS + 1)), strict=True)
    return Runs(*(np.concatenate(part, axis=1).swapaxes(0, 1) for part in parts))


def _examine(model: int) -> tuple[Floats, Floats, Bools, Floats]:
    """The fields of `Runs` for one model, with time as the first axis."""
    draws = Stream(7 + model).normal(UNITS, 7)
    slopes, offsets = 3 * draws[:, :6].T, 1.5 * draws[:, 6]

    def features(states: Floats, nudges: Floats) -> Floats:
        inputs = np.concatenate([states, nudges], axis=-1) / _INPUT_SCALE
        return with_constant(inputs, np.tanh(inputs @ slopes + offsets))

    states, nudges = _record(100 + model, 150)
    changes = np.diff(states, axis=0).reshape(-1, 4)
    weights = ridge(features(states[:-1], nudges).reshape(len(changes), -1), changes, 1e-4)

    states, nudges = _record(900 + model, TEST_RUNS)
    before, after = states[:-1], states[1:]
    errors = before + features(before, nudges) @ weights - after
    unhindered = nudged(before, nudges)[..., 2:] * DECAY**SUBSTEPS
    contacts = abs(after[..., 2:] - unhindered).max(axis=-1) > 1e-9
    rollout = [states[COAST_STEPS]]
    for nudge in nudges[COAST_STEPS:]:
        rollout.append(rollout[-1] + features(rollout[-1], nudge) @ weights)
    return states[..., :2], errors[..., :2], contacts, np.array(rollout)[..., :2]


def _record(seed: int, count: int) -> tuple[Floats, Floats]:
    """The states [step + 1, run, 4] and the nudges [step, run, 2], which are zero but for one."""
    draws = Stream(seed).uniform(count, 5)
    nudges = np.zeros((COAST_STEPS + FLIGHT_STEPS, count, 2))
    nudges[COAST_STEPS] = nudges_from(draws[:, 3:], REACH)
    coast = trajectory(launches_from(draws[:, :3]), COAST_STEPS)
    flight = trajectory(nudged(coast[-1], nudges[COAST_STEPS]), FLIGHT_STEPS)
    return np.concatenate([coast, flight[1:]]), nudges
