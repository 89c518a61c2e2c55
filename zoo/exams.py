"""Exams: cheap stand-ins for the decision. Each is one function, with a unit and a direction."""

import functools
import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Literal

import numpy as np

from courtyard import Goal, Log, record
from courtyard.arrays import Floats
from courtyard.checks import InputError, quoted
from courtyard.kernels import array, kernel
from courtyard.task import CANDIDATE_REACH
from zoo.entrants import Entrant
from zoo.planner import Plan

Better = Literal["lower", "higher"] | float


@dataclass(frozen=True)
class Sitting:
    """One model at one goal and budget: all that an exam may look at.

    The plan ends at budget `k`, so its last row is the present one, however far it was made.
    """

    entrant: Entrant
    goal: Goal
    k: int
    plan: Plan

    def __post_init__(self) -> None:
        if len(self.plan.real) > self.k:
            object.__setattr__(self, "plan", self.plan.up_to(self.k))


Marker = Callable[[Sitting], float | None]


@dataclass(frozen=True, eq=False)
class Exam:
    key: str
    name: str
    about: str
    unit: str  # "%" marks a share from 0 to 1
    better: Better  # a direction, or the value to be nearest to
    uses_goal: bool
    marker: Marker

    def __post_init__(self) -> None:
        if self.better not in ("lower", "higher") and not isinstance(self.better, Real):
            raise InputError(
                f'better must be "lower", "higher" or a target value, not {quoted(self.better)}'
            )

    def __call__(self, sitting: Sitting) -> float | None:
        """The model's value, or None where this exam does not apply to it."""
        if self.uses_goal:
            return self._checked(self.marker(sitting))
        marks = sitting.entrant.marks
        if self not in marks:
            marks[self] = self._checked(self.marker(sitting))
        return marks[self]

    def merit(self, values: Floats) -> Floats:
        """Values turned so that larger is better."""
        if isinstance(self.better, str):
            return values if self.better == "higher" else -values
        return -np.round(abs(values - self.better), 12)  # equal counts either side must tie

    def show(self, value: float | None) -> str:
        if value is None or math.isnan(value):
            return "does not apply"
        if self.unit == "%":
            return f"{round(100 * value, 2):g} %"
        return f"{value:{'.2f' if self.unit == 'm' else '.3g'}} {self.unit}".rstrip()

    def _checked(self, value: object) -> float | None:
        if value is None:
            return None
        if not isinstance(value, float | Real) or not math.isfinite(value):
            raise InputError(f"the exam {self.key!r} returned {quoted(value)}, not a finite number")
        return float(value)


def exam(
    name: str = "", *, better: Better, unit: str = "", uses_goal: bool = True
) -> Callable[[Marker], Exam]:
    """Make an exam of a function. One that looks at neither goal nor K is run once per model."""

    def decorate(marker: Marker) -> Exam:
        key, about = marker.__name__, " ".join((inspect.getdoc(marker) or "").split())
        return Exam(key, name or key.replace("_", " "), about, unit, better, uses_goal, marker)

    return decorate


@functools.cache
def intervention_set() -> Log:
    return record(seed=99, trials=300, reach=CANDIDATE_REACH)


@kernel(array(3, strided=True), array(2, strided=True))
def ensemble_error(members: Floats, endings: Floats) -> float:
    """The root mean square distance from the members' mean answer to the ending."""
    squares = 0.0
    for trial in range(len(endings)):
        for xy in range(2):
            total = 0.0
            for member in range(len(members)):
                total += members[member, trial, xy]
            squares += (total / len(members) - endings[trial, xy]) ** 2
    return math.sqrt(squares / len(endings))


@kernel(array(3), array(2, strided=True))
def _share_covered(members: Floats, endings: Floats) -> float:
    """Of the endings' coordinates, those within 1.645 standard deviations of the members' mean."""
    covered = 0
    for trial in range(len(endings)):
        for xy in range(2):
            total = squares = 0.0
            for member in range(len(members)):
                total += members[member, trial, xy]
            mean = total / len(members)
            for member in range(len(members)):
                squares += (members[member, trial, xy] - mean) ** 2
            covered += abs(mean - endings[trial, xy]) <= 1.645 * math.sqrt(squares / len(members))
    return covered / endings.size


@exam("held-out error", better="lower", unit="m", uses_goal=False)
def held_out(sitting: Sitting) -> float | None:
    """How far off the model is on new trials like those it learnt from."""
    log, members = sitting.entrant.held_out, sitting.entrant.held_out_members
    if log is None or members is None:
        return None
    return ensemble_error(members, log.endings)


@exam(better=0.9, unit="%", uses_goal=False)
def coverage(sitting: Sitting) -> float | None:
    """How often the truth falls inside the range that the model is 90 % sure of."""
    # Four members of a perfectly calibrated ensemble would cover only about 71 %.
    log, members = sitting.entrant.held_out, sitting.entrant.held_out_members
    if log is None or members is None or not sitting.entrant.model.is_ensemble:
        return None
    return _share_covered(members, log.endings)


@exam("intervention error", better="lower", unit="m", uses_goal=False)
def intervention(sitting: Sitting) -> float:
    """How far off the model is on one shared test set, of random nudges of every strength."""
    log = intervention_set()
    return ensemble_error(sitting.entrant.model.answer(log), log.endings)


@exam("imagined success", better="higher", unit="%")
def imagined(sitting: Sitting) -> float:
    """How often the model believes that its own pick will hit."""
    return sitting.plan.imagined[-1]


@exam("judged success", better="higher", unit="%")
def judged(sitting: Sitting) -> float | None:
    """How often the model expects a hit when it is split in two: one half picks, one judges."""
    return sitting.plan.judged[-1] if sitting.entrant.model.is_ensemble else None


# Every exam above, in order. Pages, studies and commands all read this, and keep no list.
EXAMS = tuple(value for value in globals().values() if isinstance(value, Exam))
