"""Each model's launches: those that it hits, those that it could have hit, and the rest."""

from bokeh.plotting import figure

from app.charts.common.axes import open_canvas
from app.charts.common.base import hover, source, tabulated
from app.charts.common.callbacks import on_click
from app.views import palette
from app.views.frames import drawn_once


@drawn_once
def split_chart(name: str, click: str) -> figure:
    plot = open_canvas(name)
    plot.ygrid.visible = False
    headings = {
        "label": "Model",
        "real": "Real success (%)",
        "ceiling": "Ceiling (%)",
        "selection": "Selection (%)",
    }
    bars = tabulated(source(f"{name}.bars", "y", *headings), headings)
    common = {"y": "y", "height": 0.68, "source": bars, "line_color": None}
    hatched = {"hatch_pattern": "/", "hatch_color": palette.NEUTRAL, "hatch_scale": 7}
    plot.hbar(left="ceiling", right=100, fill_color=palette.CARD, **hatched, **common)
    could = plot.hbar(right="ceiling", fill_color=palette.ACCENT, fill_alpha=0.22, **common)
    plot.hbar(right="real", fill_color=palette.ACCENT, **common)
    chosen = source(f"{name}.chosen", "y")
    plot.hbar("y", 0.9, 100, source=chosen, fill_color=None, line_color=palette.INK, line_width=2)
    hover(plot, could, *((heading, f"@{column}") for column, heading in headings.items()))
    on_click(plot, bars, click, x="real")
    return plot
