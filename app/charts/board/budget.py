"""The budget chart: success against K."""

from bokeh.models import FixedTicker, PrintfTickFormatter, Range1d
from bokeh.plotting import figure

from app.charts.common.base import MARKERS, canvas, draw_side, source, tabulated
from app.views import palette
from app.views.frames import drawn_once
from courtyard.world.task import LESSON_K, MAX_K


@drawn_once
def budget_chart() -> figure:
    plot = canvas(
        "K, nudges imagined per launch",
        "success (%)",
        x_axis_type="log",
        x_range=Range1d(0.9, LESSON_K * 1.15, name="budget.range"),
        y_range=Range1d(-3, 104),
    )
    ticks = FixedTicker(ticks=[2**power for power in range(MAX_K.bit_length())])
    plot.xaxis.update(ticker=ticks, formatter=PrintfTickFormatter(format="%d"))
    plot.xgrid.ticker = ticks
    plot.vspan("k", source=source("budget.k", "k"), line_color=palette.INK, line_alpha=0.5)
    exact = tabulated(source("budget.exact", "k", "real"), {"k": "K", "real": "Exact model (%)"})
    plot.line("k", "real", source=exact, color=palette.NEUTRAL, line_width=2)
    for side, colour in palette.SIDES.items():
        letter = side.upper()
        curves = tabulated(
            source(f"budget.{side}", "k", "model", "real", "imagined"),
            {
                "model": f"Model {letter}",
                "real": f"{letter} real (%)",
                "imagined": f"{letter} imagined (%)",
            },
        )
        plot.line("k", "imagined", source=curves, color=colour, line_width=2, line_dash=[5, 4])
        plot.line("k", "real", source=curves, color=colour, line_width=2.5)
    for side, colour in palette.SIDES.items():
        now = source(f"budget.{side}.now", "k", "real", "imagined")
        hollow = {"fill_color": palette.CARD, "line_color": colour, "line_width": 2}
        plot.scatter("k", "imagined", source=now, marker=MARKERS[side], size=9, **hollow)
        draw_side(plot, now, side, x="k", y="real")
    return plot
