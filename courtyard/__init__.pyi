from app import plots
from app.audit.report import report as audit_report
from app.board import Board
from app.charts.audit.figures import figure_bytes as audit_figure
from app.dashboard import show
from courtyard.checks import InputError
from courtyard.results.audit import audit
from courtyard.results.race import compare
from courtyard.world import physics
from courtyard.world.goals import MOVED_GOAL, SERIES_GOAL, Goal
from courtyard.world.logs import Log, record
from courtyard.world.physics import endings
from zoo import Recipe, Simulator, exam, read_recipes, train
from zoo.near_goal import near_goal_error

__all__ = [
    "MOVED_GOAL",
    "SERIES_GOAL",
    "Board",
    "Goal",
    "InputError",
    "Log",
    "Recipe",
    "Simulator",
    "audit",
    "audit_figure",
    "audit_report",
    "compare",
    "endings",
    "exam",
    "near_goal_error",
    "physics",
    "plots",
    "read_recipes",
    "record",
    "show",
    "train",
]
