"""Frames shown in Panel: what the site's scripts do in the browser, done to Panel's own panes."""

import functools
import json
import math
import re
from collections.abc import Callable
from typing import Any

import panel as pn
from bokeh.model import Model
from bokeh.models import Column, Div, Plot
from markupsafe import escape

from app.charts.common.callbacks import follow
from app.views import glossary, palette
from app.views.frames import Frame, Update
from app.views.paths import ASSETS

_SLOT = re.compile(r'(<(span|div) data-slot="([^"]+)">)</\2>')
_TERM = re.compile(r'data-term="([^"]+)"')
_LOOK = [
    f":host {{ --font: {palette.FONT}; "
    + " ".join(f"--light-{name}: {light};" for name, (light, _) in palette.THEMES.items())
    + " }",
    *((ASSETS / folder / "readouts.css").read_text("utf-8") for folder in ("styles", "component")),
]


class FramePane(pn.pane.Bokeh):
    """A Bokeh model that is built once, and that frames then change."""

    def follow(self, frame: Frame) -> None:
        raise NotImplementedError

    def update(self, model: Model, **values: Any) -> None:
        self._when_allowed(functools.partial(model.update, **values))

    def _when_allowed(self, change: Callable[[], None]) -> None:
        """A served model may be changed only by its own session; a notebook's must be pushed."""
        document = self.object.document
        if document is None or document.session_context is None:
            change()
            pn.io.push_notebook(self)
        elif document is pn.state.curdoc:
            pn.state.execute(change)
        else:
            document.add_next_tick_callback(change)


class ChartPane(FramePane):
    """A chart, which owns all of a frame's names that begin with `prefix`, and may share others."""

    def __init__(self, plot: Plot, prefix: str) -> None:
        dark = dict(palette.THEMES.values())
        follow(plot, "follow_theme", [], dark=dark)
        super().__init__(plot, margin=0, sizing_mode=plot.sizing_mode)
        self._prefix = prefix
        self._named = {model.name: model for model in plot.references() if model.name}
        self._shown: dict[str, Update | str] = {}

    def follow(self, frame: Frame) -> None:
        for name in frame.keys() - self._named.keys():
            if name.startswith(f"{self._prefix}."):
                raise KeyError(f"the chart has no model named {name!r}")
        changes = {
            name: content
            for name, content in frame.items()
            if name in self._named and content != self._shown.get(name)
        }
        if changes:
            self._shown |= changes
            self._when_allowed(functools.partial(self._apply, changes))

    def _apply(self, changes: dict[str, Any]) -> None:
        for name, update in changes.items():
            values = json.loads(update.json)["set"]
            for cells in values.get("data", {}).values():
                cells[:] = [math.nan if cell is None else cell for cell in cells]
            self._named[name].update(**values)


class TextPane(FramePane):
    """A template with slots, which each frame fills. A term's meaning becomes its tooltip.

    Panel's own HTML pane would send its style sheets again with every change.
    """

    def __init__(self, template: str) -> None:
        self._template = self._html = str(template)
        look = {"stylesheets": _LOOK, "sizing_mode": "stretch_width", "margin": 0}
        text = Div(text=self._html, disable_math=True, **look)
        # A template's design replaces the style sheets of a pane's outermost model.
        around = Column(text, sizing_mode="stretch_width", align="center")
        super().__init__(around, margin=0, styles={"align-self": "center"})
        self._text = text

    def follow(self, frame: Frame) -> None:
        html = _SLOT.sub(lambda m: f"{m[1]}{escape(frame[m[3]])}</{m[2]}>", self._template)
        html = _TERM.sub(lambda m: f'title="{escape(glossary.MEANINGS[m[1]])}"', html)
        if html != self._html:
            self._html = html
            self.update(self._text, text=html)
