"""The world: a ball in a walled yard, the launches that start it and the goals it is aimed at."""

from courtyard.goals import MOVED_GOAL, SERIES_GOAL, Goal
from courtyard.logs import Log, record
from courtyard.physics import endings

__all__ = ["MOVED_GOAL", "SERIES_GOAL", "Goal", "Log", "endings", "record"]
