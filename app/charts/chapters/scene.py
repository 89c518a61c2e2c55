"""Draws what a row of the atlas describes."""

from typing import NamedTuple

import numpy as np
from bokeh.plotting import figure
from bokeh.transform import linear_cmap
from numpy.typing import ArrayLike

from app.charts.common.axes import Axis, open_canvas
from app.charts.common.base import source, tabulated
from app.charts.common.yard import draw_goal, goal_data, yard_canvas
from app.views import palette
from app.views.frames import Frame, data, drawn_once
from courtyard.world.physics import HEIGHT, WIDTH
from zoo.atlas.row import Role, Scene


class _Look(NamedTuple):
    colour: str  # its name in the palette
    dash: list[int]
    marker: str
    size: int
    line_symbol: str
    dot_symbol: str


_LOOKS: dict[Role, _Look] = {  # the lowest layer first
    "context": _Look("neutral", [], "circle", 3, "─", "·"),
    "truth": _Look("ink", [], "circle", 6, "━", "●"),
    "remedy": _Look("goal", [2, 4], "triangle", 7, "┅", "▲"),
    "model": _Look("bad", [7, 5], "diamond", 10, "╍╍", "◆"),
}
_GREYS = [f"#{shade:02x}{shade:02x}{shade:02x}" for shade in range(0, 255, 4)]
_WHITE = 1.2  # the brightness that a picture shows as white


def scene_key(scene: Scene) -> list[tuple[str, str, str]]:
    lines = [
        (_LOOKS[r].colour, _LOOKS[r].line_symbol, label) for r, (label, _) in scene.lines.items()
    ]
    dots = [(_LOOKS[r].colour, _LOOKS[r].dot_symbol, label) for r, (label, _) in scene.dots.items()]
    ring = [("muted", "◯", scene.ring[0])] if scene.ring else []
    return [entry for entry in ring + lines + dots if entry[2]]


def scene_frame(name: str, scene: Scene) -> Frame:
    headings = (scene.axes[0].label, scene.axes[1].label) if scene.axes else None
    meanings = {f"{role}.dots": label for role, (label, _) in scene.dots.items()}
    meanings |= {f"{role}.lines": label for role, (label, _) in scene.lines.items()}
    frame = {name: _chart(name, headings, scene.curtain, tuple(meanings.items()))}
    for role in _LOOKS:
        dots = np.reshape(scene.dots[role][1] if role in scene.dots else [], (-1, 2))
        lines = _joined(scene.lines[role][1]) if role in scene.lines else np.empty((0, 2))
        few = len(dots) <= 20  # these are large and outlined; outlines would wash a crowd out
        size = _LOOKS[role].size * (1.8 if few else 1)
        x, y = dots.T.round(3)
        frame[f"{name}.{role}.dots"] = data(
            x=x, y=y, size=[size] * len(dots), outline=[int(few)] * len(dots)
        )
        frame[f"{name}.{role}.lines"] = data(x=lines[:, 0].round(3), y=lines[:, 1].round(3))
    if scene.axes:
        across, up = (Axis(span.label, span.low, span.high) for span in scene.axes)
        return {**frame, **across.frame(f"{name}.x"), **up.frame(f"{name}.y")}
    pixels = np.empty((0, 1)) if scene.pixels is None else scene.pixels
    side = WIDTH / pixels.shape[1]
    y, x = side * (np.indices(pixels.shape).reshape(2, -1) + 0.5)
    cells = {"x": x.round(3), "y": (HEIGHT - y).round(3), "side": np.full(len(x), side)}
    ring_x, ring_y = np.reshape(scene.ring[1] if scene.ring else [], (-1, 2)).T
    return {
        **frame,
        f"{name}.ring": data(x=ring_x, y=ring_y),
        f"{name}.goal": goal_data(scene.goal) if scene.goal else data(x=[], y=[], radius=[]),
        f"{name}.pixels": data(**cells, brightness=pixels.ravel().round(2)),
    }


def _joined(paths: ArrayLike) -> np.ndarray:
    """Paths [..., point, xy] as one line [point, xy], with a gap after each."""
    points = np.asarray(paths, float)
    gaps = np.full((*points.shape[:-2], 1, 2), np.nan)
    return np.concatenate([points, gaps], axis=-2).reshape(-1, 2)


@drawn_once
def _chart(
    name: str,
    headings: tuple[str, str] | None,
    curtain: tuple[float, float] | None,
    meanings: tuple[tuple[str, str], ...],
) -> figure:
    def caption(layer: str) -> str:
        return dict(meanings).get(layer) or f"{layer.partition('.')[0]}, now"

    plot = open_canvas(name) if headings else yard_canvas(curtain)
    columns = dict(zip("xy", headings or ("x (m)", "y (m)"), strict=True))
    if not headings:
        draw_goal(plot, f"{name}.goal")
        pixels = source(f"{name}.pixels", "x", "y", "side", "brightness")
        tabulated(pixels, columns | {"brightness": "Brightness"}, "Pixels")
        grey = linear_cmap("brightness", _GREYS, 0, _WHITE)
        plot.rect("x", "y", "side", "side", source=pixels, color=grey)
        ring = source(f"{name}.ring", "x", "y")
        plot.circle("x", "y", 0.8, source=ring, fill_color=None, line_color="gold", line_width=2)
    for role, look in _LOOKS.items():
        colour, width = palette.THEMES[look.colour][0], 1 if role == "context" else 2.5
        lines = tabulated(
            source(f"{name}.{role}.lines", "x", "y"), columns, caption(f"{role}.lines")
        )
        plot.line("x", "y", source=lines, color=colour, line_dash=look.dash, line_width=width)
        dots = source(f"{name}.{role}.dots", "x", "y", "size", "outline")
        tabulated(dots, columns, caption(f"{role}.dots"))
        outline = {"line_color": palette.CARD, "line_alpha": "outline"}
        plot.scatter(
            "x", "y", "size", source=dots, marker=look.marker, fill_color=colour, **outline
        )
    return plot
