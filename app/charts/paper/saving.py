"""A HoloViews figure as a paper wants it: one column wide, with real fonts, and names as text."""

import io
import threading
import warnings
from collections.abc import Iterable
from typing import Any

import holoviews as hv
import matplotlib
from matplotlib import font_manager, pyplot
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from courtyard.checks import quoted
from courtyard.formatting import listed

COLUMN_INCHES = 3.3  # one column of a two-column paper
_POINTS = 7.5
_SETTINGS: Any = {
    "font.size": _POINTS,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "text.parse_math": False,  # a dollar sign in a name is a dollar sign
}
_LEGEND = {
    "borderpad": 0,
    "handletextpad": 0,
    "columnspacing": 0.7,
    "fontsize": 7,
    "frameon": False,
}
_drawing = threading.RLock()  # Matplotlib's settings are the whole process's


class MissingLetters(UserWarning):
    """No font on this machine can draw some name."""


def for_paper(
    inches_high: float, notes: Iterable[str], bold_rows: Iterable[str] = ()
) -> dict[str, Any]:
    """Options for an overlay, under which `hv.save` gives what `saved` does."""
    description, bold = " ".join(notes), set(bold_rows)

    def finish(plot: Any, _: Any) -> None:
        drawn, axes = plot.handles["fig"], plot.handles["axis"]
        keys, names = axes.get_legend_handles_labels()
        for legend in filter(None, [axes.get_legend(), *drawn.legends]):
            legend.remove()
        columns = max(1, min(4, 58 // (4 + max(map(len, names), default=0))))
        if sum(4 + len(name) for name in names) <= 58:  # about the letters in a line
            columns = max(len(names), 1)
        drawn.set_size_inches(COLUMN_INCHES, inches_high + 0.15 * -(-len(names) // columns))
        drawn.set_layout_engine("constrained")
        if keys:
            drawn.legend(keys, names, loc="outside upper right", ncols=columns, **_LEGEND)
        axes.tick_params(labelsize=_POINTS, length=2)
        axes.minorticks_off()
        for text in (axes.xaxis.label, axes.yaxis.label):
            text.set_fontsize(_POINTS)
        for text in axes.get_yticklabels():
            text.set_fontweight("bold" if text.get_text() in bold else "normal")
        pyplot.close(drawn)  # or closing it later would take the canvas away
        _Canvas(drawn).description = description

    return {"fig_rcparams": _SETTINGS, "hooks": [finish], "aspect": "auto", "show_frame": False}


def saved(figure: hv.Overlay, kind: str) -> bytes:
    content = io.BytesIO()
    with _drawing:
        drawn = hv.render(figure, backend="matplotlib")
        drawn.savefig(content, format=kind)
    return content.getvalue()


class _Canvas(FigureCanvasAgg):
    """HoloViews applies a figure's settings while it is built, but not while it is saved."""

    description = ""

    def print_figure(self, filename: Any, *_: Any, **options: Any) -> None:
        texts = self.figure.findobj(Text)
        families, missing = _fonts_for(text.get_text() for text in texts)
        for text in texts:
            text.set(parse_math=False, fontfamily=families)
        if missing:
            warnings.warn(
                f"No font on this machine has the letters of {listed([*map(quoted, missing)])}, so "
                "the figure shows boxes. Install one that does, such as Noto Sans, or rename them.",
                MissingLetters,
                stacklevel=2,
            )
        kind = options.get("format") or str(filename).rpartition(".")[2].lower()
        if key := {"pdf": "Subject", "svg": "Description", "png": "Description"}.get(kind):
            options.setdefault("metadata", {key: self.description})
        with _drawing, matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
            warnings.filterwarnings(
                "ignore", "Glyph .* missing|Matplotlib currently does not support"
            )
            options.update(dpi=300, bbox_inches=None)
            super().print_figure(filename, **options)


def _fonts_for(texts: Iterable[str]) -> tuple[list[str], list[str]]:
    """Font families that together have the letters, and the texts with one that none has."""
    names = list(dict.fromkeys(texts))
    wanted = {ord(letter) for name in names for letter in name if letter.isprintable()}
    families = []
    usual = font_manager.findfont("DejaVu Sans")
    others = sorted(font.fname for font in font_manager.fontManager.ttflist)
    for font in map(font_manager.get_font, [usual, *others]):
        if (has := wanted & font.get_charmap().keys()) and "Last Resort" not in font.family_name:
            families.append(font.family_name)
            wanted -= has
        if not wanted:
            break
    return families or ["DejaVu Sans"], [name for name in names if wanted & {*map(ord, name)}]
