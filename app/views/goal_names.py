"""What a reader sees a goal called. Links and commands call the usual goal "series"."""

from courtyard import Goal
from courtyard.world.goals import PRESETS


def goal_name(preset: str) -> str:
    return "usual" if preset == "series" else preset


def goal_words(goal: Goal | str) -> str:
    """As "usual goal" or "goal at (5, 3)"."""
    if isinstance(goal, Goal) and str(goal) not in PRESETS:
        return f"goal at ({goal.x:g}, {goal.y:g})"
    return f"{goal_name(str(goal))} goal"
