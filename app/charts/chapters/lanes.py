"""A race as one lane per model: the launches that it played, and those that its leaving saved."""

from collections.abc import Sequence

import numpy as np
from bokeh.plotting import figure

from app.charts.common.axes import Axis, named_rows, open_canvas
from app.charts.common.base import TEXT, source, tabulated
from app.views import palette
from app.views.frames import Frame, data, drawn_once
from courtyard.stats.race import Standing


def lanes_frame(name: str, models: Sequence[str], standing: Standing, planned: int) -> Frame:
    has_left = standing.left_at > 0
    return {
        name: _chart(name),
        **Axis("launches per model", 0, planned, margin=0.01).frame(f"{name}.x"),
        **named_rows(f"{name}.y", models),
        f"{name}.lanes": data(
            y=np.arange(len(models)),
            model=models,
            played=standing.rounds_run,
            even=np.full(len(models), standing.rounds),
            state=np.where(has_left, "left", "still in"),
            out=standing.left_at,
            note=[f"{left}" if left else "" for left in standing.left_at],
        ),
    }


@drawn_once
def _chart(name: str) -> figure:
    plot = open_canvas(name)
    plot.ygrid.visible = False
    lanes = source(f"{name}.lanes", "y", "model", "played", "even", "state", "out", "note")
    tabulated(lanes, {"model": "Model", "played": "Launches played", "state": "In the race"})
    bar = {"height": 0.62, "source": lanes, "line_color": None}
    plot.hbar("y", left="played", right="even", fill_color=palette.GOAL, fill_alpha=0.16, **bar)
    plot.hbar("y", left="out", right="played", fill_color=palette.ACCENT, **bar)
    plot.hbar("y", left=0, right="out", fill_color=palette.NEUTRAL, **bar)
    look = {"text_baseline": "middle", "text_color": palette.INK}
    plot.text("played", "y", "note", source=lanes, x_offset=4, y_offset=1, **TEXT | look)
    return plot
