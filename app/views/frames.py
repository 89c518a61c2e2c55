"""Frames: what a page tells the browser to show, as a mapping from names to new contents."""

import functools
import inspect
import json
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ParamSpec

import numpy as np
from bokeh.document import Document
from bokeh.models import GlyphRenderer, Plot
from markupsafe import escape
from numpy.typing import ArrayLike

_Arguments = ParamSpec("_Arguments")
_compact = json.JSONEncoder(separators=(",", ":")).encode
_ALONE = ".12g"  # the digits of a value that has no other beside it


@dataclass(frozen=True)
class Update:
    """A change to a chart, already in JSON so that it is cheap to compare and to send again."""

    json: str


Frame = Mapping[str, Update | str]  # a string fills a slot: as text, unless it is Markup


@dataclass(frozen=True)
class Download:
    name: str
    content: bytes


def data(**columns: ArrayLike) -> Update:
    """New columns for the data source of this name."""
    return properties(data={name: _plain(column) for name, column in columns.items()})


def properties(**values: Any) -> Update:
    """New values for the Bokeh model of this name."""
    return Update(_compact({"set": values}))


def drawn_once(draw: Callable[_Arguments, Plot]) -> Callable[_Arguments, Update]:
    """Share a figure among all visitors. Its arguments must be small, hashable and public."""

    @functools.lru_cache(maxsize=64)
    @functools.wraps(draw)
    def cached(*arguments: Any, **named: Any) -> Update:
        plot = _trimmed(draw(*arguments, **named))
        document = Document(title="")  # `json_item` would go through every model twice more
        document.add_root(plot)
        figure = document.to_json(deferred=False)
        figure.pop("defs", None)  # every data model that Panel has declared, of which it uses none
        return Update(_compact({"draw": figure}))

    return cached  # type: ignore[return-value]


def drawn_anew(chart: Callable[_Arguments, Update]) -> Callable[_Arguments, Plot]:
    """The function behind a chart that is `drawn_once`, for a figure of one's own."""
    return lambda *arguments, **named: _trimmed(inspect.unwrap(chart)(*arguments, **named))


def _trimmed(plot: Plot) -> Plot:
    """No chart selects or mutes. Each such look would be one more model to send and build."""
    for marks in (each for each in plot.renderers if isinstance(each, GlyphRenderer)):
        own = marks.glyph
        marks.update(selection_glyph=own, nonselection_glyph=own, muted_glyph=own)
    return plot


def encode(content: Update | str) -> str:
    return content.json if isinstance(content, Update) else _compact(escape(content))


def _plain(column: Any) -> list[Any]:
    """A column as JSON takes it: floats rounded, and None where one is not finite."""
    values = column.tolist() if hasattr(column, "tolist") else list(column)
    if isinstance(column, np.ndarray) and column.dtype.kind in "iubU":
        return values
    if len(values) == 1:  # as most columns of a view are
        return [_plain_value(values[0], _ALONE)]
    if isinstance(column, np.ndarray) and column.dtype.kind == "f" and column.ndim == 1:
        distinct = list(set(values))  # a curve of a thousand shares has a hundred at most
        return list(map(dict(zip(distinct, _rounded(distinct), strict=True)).get, values))
    return _rounded(values)


def _rounded(values: list[Any]) -> list[Any]:
    digits = _digits([v for v in values if isinstance(v, float) and math.isfinite(v)])
    return [_plain_value(value, digits) for value in values]


def _digits(values: list[float]) -> str:
    """Six digits, and more for values that lie far from zero but close together."""
    low, high = min(values, default=0), max(values, default=0)
    if low == high:
        return _ALONE
    shared = math.log10(max(abs(low), abs(high))) - math.log10(min(high - low, 1e308))
    return f".{6 + max(0, int(shared))}g"


def _plain_value(value: Any, digits: str) -> Any:
    if isinstance(value, float):
        return float(format(value, digits)) if math.isfinite(value) else None
    return value.item() if isinstance(value, np.generic) else value
