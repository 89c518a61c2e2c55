"""The map of uses: the yard, coloured goal by goal."""

import itertools
from collections.abc import Sequence

import numpy as np
from bokeh.models import ColumnDataSource, CustomJS, GlyphRenderer, LinearColorMapper
from bokeh.plotting import figure
from scipy import ndimage

from app.charts.common.base import hover, source, tabulated
from app.charts.common.labels import Labels, label_points
from app.charts.common.sketch import draw_guess
from app.charts.common.yard import draw_goal, yard_canvas
from app.views import formats, palette
from app.views.frames import Frame, Update, data, drawn_once, properties
from courtyard.arrays import Bools, Floats, Ints
from courtyard.world.goals import PRESETS, goal_words
from zoo.lab.goal_map import CELL, CENTRES, COLUMNS, RARELY, ROWS, outright

TAU_SHADES = palette.tints(palette.BAD)[::-1] + palette.tints(palette.GOAL)
_SMALLEST_NAMED = 40  # cells
_MOVE_GOAL = """
const centre = (at, side) => (Math.floor(at / side) + 0.5) * side
courtyard.moveGoal(centre(cb_obj.x, cell[0]), centre(cb_obj.y, cell[1]))
"""


@drawn_once
def uses_chart(name: str, of_tau: bool, moves_goal: bool = True) -> figure:
    plot = yard_canvas()
    shown = {"value": "τ"} if of_tau else {"text": "Best"}
    headings = {"x": "Goal x (m)", "y": "Goal y (m)", **shown, "exact": "Exact model (%)"}
    cells = tabulated(source(f"{name}.cells", "x", "y", "value", "text", "exact"), headings)
    answer = [squares := draw_squares(plot, name, cells, (CELL, CELL))]
    for kind, marker in (("negative", "dash"), ("undefined", "x"), ("rare", "circle")):
        look = {"marker": marker, "fill_color": None, "line_color": palette.INK, "alpha": 0.55}
        answer.append(plot.scatter("x", "y", 5, source=source(f"{name}.{kind}", "x", "y"), **look))
    for goal in PRESETS.values():
        ring = {"fill_color": None, "line_color": palette.INK, "line_dash": [3, 3]}
        plot.circle(goal.x, goal.y, goal.radius, **ring)
    ring = draw_goal(plot, f"{name}.goal", palette.INK)
    ring.glyph.fill_alpha = 0  # the squares under it keep their colours
    _, names = label_points(plot, Labels(source(f"{name}.names", "x", "y", "label"), on_top=True))
    names.glyph.update(  # so that neither the ring nor the marks run through a name
        background_fill_color=palette.CARD, background_fill_alpha=0.9, padding=2, border_radius=3
    )
    tips = ("Goal", "(@x{0.0}, @y{0.0}) m"), ("Here", "@text"), ("Exact model hits", "@exact %")
    hover(plot, squares, *tips)
    if moves_goal:
        move_goal_on_tap(plot, (CELL, CELL))
        draw_guess(plot, *answer)
    return plot


def draw_squares(
    plot: figure, name: str, cells: ColumnDataSource, size: tuple[float, float]
) -> GlyphRenderer:
    """Coloured by their "value", as a tau unless a frame gives `name`.colours another scale."""
    colours = LinearColorMapper(TAU_SHADES, low=-1, high=1, nan_color="#00000000")
    colours.name = f"{name}.colours"
    fill = {"field": "value", "transform": colours}
    return plot.rect("x", "y", *size, source=cells, fill_color=fill, line_color=None)


def move_goal_on_tap(plot: figure, cell: tuple[float, float]) -> None:
    """To the centre of the square that is tapped."""
    plot.js_on_event("tap", CustomJS(args={"cell": cell}, code=_MOVE_GOAL))


def tau_frame(name: str, taus: Floats, exact: Floats) -> Frame:
    texts = [f"τ {formats.tau(tau)}" for tau in taus.tolist()]
    return {
        **_cells(name, taus.round(2), texts, exact),
        f"{name}.colours": properties(palette=TAU_SHADES, low=-1, high=1),
        f"{name}.negative": _places(taus < 0),
        f"{name}.names": _names(),
    }


def winners_frame(name: str, best: Bools, names: Sequence[str], exact: Floats) -> Frame:
    """`best` is [goal, name]. Ties stay uncoloured, and each large region bears its name."""
    winners = outright(best)
    texts = [" = ".join(itertools.compress(names, row)) or "undefined" for row in best.tolist()]
    colours = palette.CATEGORIES[: len(names)]
    centres = _region_centres(winners)
    return {
        **_cells(name, np.where(winners < 0, np.nan, winners), texts, exact),
        f"{name}.colours": properties(palette=colours, low=-0.5, high=len(names) - 0.5),
        f"{name}.negative": data(x=[], y=[]),
        f"{name}.names": _names(*((CENTRES[c, 0], CENTRES[c, 1], texts[c]) for c in centres)),
    }


def _names(*regions: tuple[float, float, str]) -> Update:
    """The preset goals' names, just under their rings, and then any (x, y, name)."""
    goals = [(goal.x, goal.y - 0.75, goal_words(goal)) for goal in PRESETS.values()]
    x, y, label = zip(*goals, *regions, strict=True)
    return data(x=x, y=y, label=label)


def _cells(name: str, values: Floats, texts: Sequence[str], exact: Floats) -> Frame:
    x, y = CENTRES.T
    return {
        f"{name}.cells": data(x=x, y=y, value=values, text=texts, exact=100 * exact),
        f"{name}.undefined": _places(np.isnan(values)),
        f"{name}.rare": _places((exact < RARELY) & ~np.isnan(values)),
    }


def _places(where: Bools) -> Update:
    return data(x=CENTRES[where, 0], y=CENTRES[where, 1])


def _region_centres(winners: Ints) -> list[int]:
    """The innermost cell of each large region with one winner, the largest regions first."""
    cell_at = np.lexsort(CENTRES.T).reshape(ROWS, COLUMNS)
    centres = []
    for winner in np.unique(winners[winners >= 0]):
        regions, count = ndimage.label(winners[cell_at] == winner)
        depth = ndimage.distance_transform_edt(np.pad(regions, 1))[1:-1, 1:-1]
        for inside in (regions == region for region in range(1, count + 1)):
            if inside.sum() >= _SMALLEST_NAMED:
                centres.append((inside.sum(), cell_at.flat[(depth * inside).argmax()]))
    return [cell for _, cell in sorted(centres, reverse=True)]
