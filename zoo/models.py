"""What the zoo asks of a model, and how one written by a user is brought in."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np

from courtyard.arrays import Floats, frozen
from courtyard.checks import InputError
from courtyard.world.logs import Log
from courtyard.world.physics import endings

_FARTHEST_ANSWER = 1e100  # metres; squared distances must stay finite


@runtime_checkable
class Model(Protocol):
    def predict(self, states: Floats, nudges: Floats) -> Floats:
        """The endings [n, 2] of states [n, 4] under nudges [n, 2], in metres."""


@runtime_checkable
class Ensemble(Model, Protocol):
    """A model that can also sit coverage and judged success. Its answer is its members' mean."""

    def predict_members(self, states: Floats, nudges: Floats) -> Floats:
        """Each member's endings [members, n, 2]. The first half picks and the rest judge."""


def checked_log(log: Log) -> Log:
    """A copy of a user's log, as arrays of numbers with one row for each trial."""
    wanted = "a Log of states [n, 4], nudges [n, 2] and endings [n, 2], such as `record` returns"
    try:
        arrays = [np.array(each, dtype=float) for each in (log.states, log.nudges, log.endings)]
        trials = len(arrays[0])
    except (AttributeError, TypeError, ValueError):
        raise InputError(f"the held-out log must be {wanted}") from None
    shapes = [each.shape for each in arrays]
    if not trials or shapes != [(trials, 4), (trials, 2), (trials, 2)]:
        raise InputError(f"the held-out log must be {wanted}, not {shapes}")
    if not all(np.isfinite(each).all() for each in arrays):
        raise InputError("the held-out log holds NaN or an infinite value")
    return Log(*map(frozen, arrays))


class Simulator:
    """The exact model. No other can hit more often with the same candidates."""

    def predict(self, states: Floats, nudges: Floats) -> Floats:
        return endings(states, nudges)


@dataclass(frozen=True, eq=False)
class OwnModel:
    """A user's model, with every answer checked. A single model acts as two equal members."""

    name: str
    model: Model

    def __post_init__(self) -> None:
        if not isinstance(self.model, Model):
            raise InputError(f"the model {self.name!r} needs a method predict(states, nudges)")

    @property
    def is_ensemble(self) -> bool:
        return isinstance(self.model, Ensemble)

    def predict(self, states: Floats, nudges: Floats) -> Floats:
        return self.predict_members(states, nudges).mean(axis=0)

    def predict_members(self, states: Floats, nudges: Floats) -> Floats:
        shape = (len(states), 2)
        if isinstance(self.model, Ensemble):
            answer = self._ask(self.model.predict_members, states, nudges)
            if answer.shape[1:] == shape and len(answer) >= 2:
                return answer
            wanted = f"(members, {len(states)}, 2) with two members or more"
        else:
            answer = self._ask(self.model.predict, states, nudges)
            if answer.shape == shape:
                return np.stack([answer, answer])
            wanted = str(shape)
        raise InputError(f"the model {self.name!r} returned shape {answer.shape}, not {wanted}")

    def answer(self, log: Log) -> Floats:
        return self.predict_members(log.states, log.nudges)

    def imagine(self, states: Floats, nudges: Floats) -> Floats:
        """Every nudge from every state, by each half of the members: [half, xy, nudge, state].

        The planner takes the model's answer to lie midway between two halves. Unequal halves miss
        it, so an odd ensemble gives four: its answer twice, and then its pickers and its judges.
        """
        members = self.predict_members(
            np.tile(states, (len(nudges), 1)), np.repeat(nudges, len(states), axis=0)
        )
        groups = np.array_split(members, 2)
        if len(members) % 2:
            groups = [members, members, *groups]
        means = np.array([group.mean(axis=0) for group in groups])
        halves = means.reshape(-1, len(nudges), len(states), 2)
        return np.ascontiguousarray(np.moveaxis(halves, -1, 1))

    def _ask(
        self, method: Callable[[Floats, Floats], Floats], states: Floats, nudges: Floats
    ) -> Floats:
        returned = method(states.copy(), nudges.copy())  # copies, which the model may change
        try:
            answer = np.array(returned, dtype=float)
        except (TypeError, ValueError):
            raise InputError(
                f"the model {self.name!r} did not return an array of numbers"
            ) from None
        if answer.ndim and not (abs(answer) < _FARTHEST_ANSWER).all():
            raise InputError(f"the model {self.name!r} returned NaN or an infinite ending")
        return answer
