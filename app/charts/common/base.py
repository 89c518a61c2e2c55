"""What every chart shares: its look, its data sources, its table and its tooltips."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

from bokeh.models import ColumnDataSource, GlyphRenderer, HoverTool, Plot
from bokeh.plotting import figure
from numpy.typing import ArrayLike

from app.views import frames, palette
from app.views.frames import Update

_table_order = itertools.count()
TEXT_SIZE = "12px"
TEXT: dict[str, Any] = {
    "text_font": {"value": palette.FONT},
    "text_font_size": TEXT_SIZE,
    "text_color": palette.MUTED,
}
CENTRED: dict[str, Any] = TEXT | {"text_align": "center", "text_baseline": "middle"}


def canvas(text_size: str = TEXT_SIZE, **options: Any) -> figure:
    """An empty figure that fills its place on the page."""
    return styled(figure(tools="", **options), text_size)


def styled(plot: Any, text_size: str = TEXT_SIZE) -> Any:
    """Give a figure, which may have come from HoloViews, the product's look."""
    plot.update(
        sizing_mode="stretch_both",
        toolbar_location=None,
        context_menu=None,
        background_fill_color=None,  # the card shows through, in either theme
        border_fill_color=None,
        outline_line_color=None,
        min_border_right=14,
        # Bokeh clears only half of the first row and column, so an earlier painting lingers there.
        stylesheets=[".bk-Canvas { clip-path: inset(2px 0 0 2px) }"],
    )
    for axis in plot.axis:
        axis.update(
            axis_line_color=palette.NEUTRAL,
            major_tick_line_color=palette.NEUTRAL,
            major_tick_in=0,
            major_tick_out=4,
            minor_tick_line_color=None,
            axis_label_text_font_style="normal",
        )
        for text in ("axis_label", "major_label"):
            axis.update(
                **{
                    f"{text}_text_font": palette.FONT,
                    f"{text}_text_font_size": text_size,
                    f"{text}_text_color": palette.MUTED,
                }
            )
    for grid in plot.grid:
        grid.grid_line_color = palette.GRID
    return plot


def source(name: str, *columns: str) -> ColumnDataSource:
    """An empty data source, for frames to fill under this name."""
    return ColumnDataSource({column: [] for column in columns}, name=name)


def tabulated(
    data: ColumnDataSource, headings: Mapping[str, str], caption: str = ""
) -> ColumnDataSource:
    """Offer these columns as the chart's table and CSV. Sources that share a caption stand side
    by side; give each heading its unit."""
    data.tags = [
        {"order": next(_table_order), "caption": caption, "columns": list(headings.items())}
    ]
    return data


def hover(plot: Plot, renderer: GlyphRenderer, *rows: tuple[str, str]) -> None:
    """Show (label, "@column") rows. Bokeh escapes what the columns hold."""
    plot.add_tools(HoverTool(renderers=[renderer], tooltips=list(rows)))


def detailed_source(name: str, headings: Sequence[str], *columns: str) -> ColumnDataSource:
    """Points ("x", "y") whose details, under `headings`, are the chart's table."""
    details = {f"detail{number}": heading for number, heading in enumerate(headings)}
    return tabulated(source(name, "x", "y", *columns, *details), details)


def draw_dots(
    plot: figure,
    dots: ColumnDataSource,
    headings: Sequence[str],
    size: str | int,
    colour: str = palette.NEUTRAL,
) -> None:
    """The points of a `detailed_source`, with their details as a tooltip."""
    marks = plot.scatter("x", "y", size, source=dots, color=colour, alpha=0.85, line_alpha=0)
    hover(plot, marks, *((heading, f"@detail{n}") for n, heading in enumerate(headings)))


def details_data(details: Sequence[Sequence[str]], **columns: ArrayLike) -> Update:
    """Data for a `detailed_source`: a column for each of its headings, and the other columns."""
    return frames.data(**columns, **{f"detail{n}": column for n, column in enumerate(details)})
