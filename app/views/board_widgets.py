"""Panel's widgets for the board's fields, where `from_param` alone would not do."""

import math
from typing import Any

import panel as pn
from bokeh.models import CustomJSTickFormatter

from app.views import formats
from app.views.paths import ASSETS
from courtyard.formatting import counted
from courtyard.world.goals import goal_name
from courtyard.world.task import MAX_K
from zoo import Scorecard

_TILES = (ASSETS / "component" / "tiles.css").read_text("utf-8")
_OUTLINED: dict[str, Any] = {
    "color": "primary",
    "variant": "outline",
    "stylesheets": [".bk-btn.bk-active { color: white !important }"],  # some designs leave it dark
}


def exam_tiles(board: Any) -> pn.widgets.RadioButtonGroup:
    """A button for each exam, which shows its τ."""

    def listed() -> dict[str, Any]:
        labels = {_tile(board.card, key): key for key in board.card.exams}
        return {"options": labels, "value": board.exam}

    tiles = pn.widgets.RadioButtonGroup(label="Exam", **_OUTLINED, **listed())
    tiles.param.update(
        stylesheets=[*tiles.stylesheets, _TILES], sizing_mode="stretch_width", margin=0
    )
    board.param.watch(lambda *events: tiles.param.update(listed()), ["card", "exam"])
    tiles.param.watch(lambda event: setattr(board, "exam", event.new), "value")
    return tiles


def _tile(card: Scorecard, exam: str) -> str:
    lines = [formats.tau_label(card.taus[exam]), card.exams[exam].name]
    if (count := card.examined(exam)) < len(card.names):
        lines.append(counted(count, "model"))
    return "\n".join(lines)


def tabs(board: Any, field: str, **layout: Any) -> pn.widgets.RadioButtonGroup:
    return pn.widgets.RadioButtonGroup.from_param(board.param[field], **_OUTLINED, **layout)


def k_slider(board: Any, **layout: Any) -> pn.widgets.FloatSlider:
    """It counts doublings, and shows K."""
    shown = CustomJSTickFormatter(code="return `${Math.round(2 ** tick)}`")
    slider: Any = pn.widgets.FloatSlider(
        label="K", value=math.log2(board.k), end=math.log2(MAX_K), step=0.25, format=shown, **layout
    )

    def show(event: Any) -> None:
        if round(2**slider.value) != board.k:
            slider.value = math.log2(board.k)

    board.param.watch(show, "k")
    slider.param.watch(lambda event: setattr(board, "k", round(2**event.new)), "value")
    return slider


def goal_list(board: Any, label: str = "Goal", **layout: Any) -> pn.widgets.Select:
    """The presets, and the present goal if it is none of them."""

    def listed() -> dict[str, Any]:
        here = str(board.goal)
        suffix = "" if label else " goal"
        options = {goal_name(goal) + suffix: goal for goal in (*board.goals, here)}
        return {"options": options, "value": here}

    def choose(event: Any) -> None:
        if event.new != str(board.goal):
            board.goal = event.new

    select = pn.widgets.Select(label=label, **layout, **listed())
    board.param.watch(lambda event: select.param.update(listed()), "goal")
    select.param.watch(choose, "value")
    return select


def number_box(board: Any, field: str, **options: Any) -> pn.widgets.IntInput:
    """For a field that is a whole number. An emptied box gets its value back."""

    def choose(event: Any) -> None:
        if event.new is None:
            box.value = getattr(board, field)
        else:
            setattr(board, field, event.new)

    box = pn.widgets.IntInput(value=getattr(board, field), **options)
    board.param.watch(lambda event: box.param.update(value=event.new), field)
    box.param.watch(choose, "value")
    return box
