"""A live lesson on evaluating world models. `import courtyard` gives all that most people need:

- `train`: a zoo of small world models, to grade on cheap exams and on the real decision;
- `Board`, `plots`, `show`: a zoo as a Panel component, as HoloViews charts, or in the dashboard;
- `audit`, `compare`: the same questions, asked of your own results.

Its packages know no model: `world` is the yard, `stats` the statistics, and `results` the tools.
"""

from courtyard._shadowing import resolve

# Each name loads on first use, so an audit waits for neither numba nor Panel.
# __init__.pyi lists the same names for type checkers.
_EXPORTS = {
    "Board": "app.board:Board",
    "plots": "app.plots:",
    "show": "app.dashboard:show",
    "audit": "courtyard.results.audit:audit",
    "audit_report": "app.audit.report:report",
    "audit_figure": "app.charts.audit.figures:figure_bytes",
    "compare": "courtyard.results.race:compare",
    "train": "zoo:train",
    "exam": "zoo:exam",
    "near_goal_error": "zoo.near_goal:near_goal_error",
    "Recipe": "zoo:Recipe",
    "read_recipes": "zoo:read_recipes",
    "Simulator": "zoo:Simulator",
    "Goal": "courtyard.world.goals:Goal",
    "MOVED_GOAL": "courtyard.world.goals:MOVED_GOAL",
    "SERIES_GOAL": "courtyard.world.goals:SERIES_GOAL",
    "InputError": "courtyard.checks:InputError",
    "Log": "courtyard.world.logs:Log",
    "record": "courtyard.world.logs:record",
    "physics": "courtyard.world.physics:",
    "endings": "courtyard.world.physics:endings",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> object:
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = resolve(_EXPORTS[name])
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
