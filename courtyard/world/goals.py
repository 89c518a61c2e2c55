"""Goals: discs in the yard that the ball should come to rest in."""

from dataclasses import dataclass

import numpy as np

from courtyard import checks
from courtyard.arrays import Bools, Floats
from courtyard.checks import InputError
from courtyard.world.physics import HEIGHT, WIDTH

MAX_RADIUS = 2.0


@dataclass(frozen=True)
class Goal:
    """A disc, in metres from the yard's bottom left corner."""

    x: float
    y: float
    radius: float = 0.5

    def __post_init__(self) -> None:
        for field, high in (("x", WIDTH), ("y", HEIGHT), ("radius", MAX_RADIUS)):
            value = checks.number(f"the goal's {field}", getattr(self, field), 0, high, "m")
            object.__setattr__(self, field, value)
        if self.radius == 0:
            raise InputError(f"the goal's radius must be above 0 and at most {MAX_RADIUS:g} m")

    @classmethod
    def of(cls, goal: object) -> "Goal":
        """A goal as it is, or one given as text or as (x, y[, radius])."""
        if isinstance(goal, Goal):
            return goal
        return cls.parse(",".join(map(str, goal)) if isinstance(goal, tuple | list) else str(goal))

    @classmethod
    def parse(cls, text: str) -> "Goal":
        """Read a preset's name, "X,Y" or "X,Y,R"."""
        for name, preset in PRESETS.items():
            if text.strip().lower() in (name, goal_name(name)):
                return preset
        parts = text.split(",")
        if len(parts) not in (2, 3):
            names = ", ".join(map(goal_name, PRESETS))
            raise InputError(
                f"the goal must be {names} or X,Y[,R] with X from 0 to {WIDTH:g}, "
                f"Y from 0 to {HEIGHT:g} and R up to {MAX_RADIUS:g} m, not {checks.quoted(text)}"
            )
        return cls(*map(checks.parsed, parts))

    def __str__(self) -> str:
        """The shortest text that `parse` reads back."""
        for name, preset in PRESETS.items():
            if self == preset:
                return name
        values = (self.x, self.y) if self.radius == Goal.radius else (self.x, self.y, self.radius)
        return ",".join(repr(value).removesuffix(".0") for value in values)

    def miss(self, endings: Floats) -> Floats:
        """The distance of endings [..., 2] from the centre."""
        return np.hypot(endings[..., 0] - self.x, endings[..., 1] - self.y)

    def hit(self, endings: Floats) -> Bools:
        return self.miss(endings) < self.radius


SERIES_GOAL = Goal(6.6, 2.5)
MOVED_GOAL = Goal(4.0, 1.2)
PRESETS = {"series": SERIES_GOAL, "moved": MOVED_GOAL}


def goal_name(preset: str) -> str:
    """What a reader sees a preset called. Links and commands call the usual goal "series"."""
    return "usual" if preset == "series" else preset


def goal_words(goal: Goal | str) -> str:
    """As "usual goal" or "goal at (5, 3)"."""
    if isinstance(goal, Goal) and str(goal) not in PRESETS:
        return f"goal at ({goal.x:g}, {goal.y:g})"
    return f"{goal_name(str(goal))} goal"
