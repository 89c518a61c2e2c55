"""The scripts in assets/callbacks/, which travel in a figure and so run wherever it is shown."""

from collections.abc import Iterable, Sequence
from typing import Any

from bokeh.models import ColumnDataSource, CustomJS, Plot

from app.views.paths import ASSETS

# How a chart sets its page's `fields`: through the site's scripts, or through Panel's session.
SET_ON_SITE = "courtyard.set(fields)"
SET_IN_PANEL = "plot.tags = [fields, Date.now()]"


def script(name: str) -> str:
    return (ASSETS / "callbacks" / f"{name}.js").read_text("utf-8")


def drawn_source(*columns: str) -> ColumnDataSource:
    """An empty data source that a script fills, and that Python never hears of."""
    return ColumnDataSource({column: [] for column in columns}, syncable=False)


def follow(plot: Plot, name: str, sources: Iterable[ColumnDataSource], **models: Any) -> CustomJS:
    """Run a script when the chart is first drawn, and whenever one of the sources changes."""
    callback = CustomJS(args={"plot": plot, **models}, code=script(name))
    plot.js_on_change("inner_width", callback)
    for source in dict.fromkeys(sources):
        source.js_on_change("data", callback)
    return callback


def gliding(
    plot: Plot, source: ColumnDataSource, across: Sequence[str], up: Sequence[str]
) -> ColumnDataSource:
    """A copy of `source` to draw from, whose rows glide to their new places. `across` and `up`
    are the columns that hold those places."""
    shown = drawn_source(*source.data)
    budget = plot.select_one({"name": "budget.k"}) or ColumnDataSource({"k": []}, name="budget.k")
    follow(plot, "glide", [source], source=source, shown=shown, across=across, up=up, budget=budget)
    return shown


def on_click(
    plot: Plot,
    data: ColumnDataSource,
    code: str,
    x: str = "x",
    labels: ColumnDataSource | None = None,
) -> CustomJS:
    """Run JavaScript with `plot` and `row`: the point that is clicked, or whose label is.
    `x` is the column that places the points across."""
    run = f"const plot = given.plot, row = nearest(given, click); if (row) {{ {code} }}"
    clicked = CustomJS(
        args={"plot": plot, "data": data, "x": x, "labels": labels},
        code=f"{script('nearest')}\nexport default (given, click) => {{ {run} }}",
    )
    plot.js_on_event("tap", clicked)
    return clicked
