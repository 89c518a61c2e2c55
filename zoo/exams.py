"""Exams: cheap stand-ins for the decision. Each is one function, with a unit and a direction."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from numbers import Real
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np

from courtyard.arrays import Floats
from courtyard.checks import InputError, quoted
from courtyard.world.goals import Goal
from zoo.entrants import Entrant, intervention_set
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


ExamFunction = Callable[[Sitting], float | None]


@dataclass(frozen=True, eq=False)
class Exam:
    key: str
    name: str
    about: str
    unit: str  # "%" marks a share from 0 to 1
    better: Better  # a direction, or the value to be nearest to
    uses_goal: bool
    function: ExamFunction
    _cache: WeakKeyDictionary[Entrant, float | None] = field(
        default_factory=WeakKeyDictionary, init=False, repr=False
    )

    def __post_init__(self) -> None:
        if self.better not in ("lower", "higher") and not isinstance(self.better, Real):
            raise InputError(
                f'better must be "lower", "higher" or a target value, not {quoted(self.better)}'
            )
        module = getattr(self.function, "__module__", None)  # where pickle looks
        object.__setattr__(self, "__module__", module)

    def __call__(self, sitting: Sitting) -> float | None:
        """The model's value, or None where this exam does not apply to it."""
        if self.uses_goal:
            return self._checked(self.function(sitting))
        if sitting.entrant not in self._cache:
            self._cache[sitting.entrant] = self._checked(self.function(sitting))
        return self._cache[sitting.entrant]

    def __reduce__(self) -> str:
        """Pickle by name, as a function is: the exam has taken its function's place."""
        return self.function.__qualname__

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


EXAMS: list[Exam] = []  # those of this file, in order: pages, studies and commands keep no list


def exam(
    name: str = "", *, better: Better, unit: str = "", uses_goal: bool = True
) -> Callable[[ExamFunction], Exam]:
    """Make an exam of a function from a `Sitting` to a number, or to None where it does not apply.

    Args:
        name: What tables and charts call it. The function's name is the default, and its key.
        better: "lower", "higher", or the value to be nearest to.
        unit: Written after each value. With "%", values are shares from 0 to 1.
        uses_goal: False if it looks at neither the goal nor K. It then runs once per model.

    Returns:
        A decorator, which gives the `Exam` for `Zoo.with_exam`, where there is an example.
    """

    def decorate(function: ExamFunction) -> Exam:
        key, about = function.__name__, " ".join((inspect.getdoc(function) or "").split())
        made = Exam(key, name or key.replace("_", " "), about, unit, better, uses_goal, function)
        if function.__module__ == __name__:
            EXAMS.append(made)
        return made

    return decorate


def rms_error(predicted: Floats, endings: Floats) -> float:
    """The root mean square distance from the predicted endings to the real ones."""
    return math.sqrt(np.sum((predicted - endings) ** 2) / len(endings))


@exam("held-out error", better="lower", unit="m", uses_goal=False)
def held_out(sitting: Sitting) -> float | None:
    """How far off the model is on new trials like those it learnt from."""
    log, members = sitting.entrant.held_out, sitting.entrant.held_out_members
    if log is None or members is None:
        return None
    return rms_error(members.mean(axis=0), log.endings)


@exam(better=0.9, unit="%", uses_goal=False)
def coverage(sitting: Sitting) -> float | None:
    """How often the truth falls inside the range that the model is 90 % sure of."""
    # Four members of a perfectly calibrated ensemble would cover only about 71 %.
    log, members = sitting.entrant.held_out, sitting.entrant.held_out_members
    if log is None or members is None or not sitting.entrant.model.is_ensemble:
        return None
    return float(np.mean(abs(members.mean(axis=0) - log.endings) <= 1.645 * members.std(axis=0)))


@exam("intervention error", better="lower", unit="m", uses_goal=False)
def intervention(sitting: Sitting) -> float:
    """How far off the model is on one shared test set, of random nudges of every strength."""
    return rms_error(sitting.entrant.shared_endings, intervention_set().endings)


@exam("imagined success", better="higher", unit="%")
def imagined(sitting: Sitting) -> float:
    """How often the model believes that its own pick will hit."""
    return sitting.plan.imagined[-1]


@exam("judged success", better="higher", unit="%")
def judged(sitting: Sitting) -> float | None:
    """How often the model expects a hit when it is split in two: one half picks, one judges."""
    return sitting.plan.judged[-1] if sitting.entrant.model.is_ensemble else None
