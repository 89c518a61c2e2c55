"""A chart that the reader guesses on. features/sketch.js draws the guess and veils the answer."""

from bokeh.models import GlyphRenderer
from bokeh.plotting import figure

from app.charts.common.base import CENTRED, source
from app.views import palette


def draw_guess(plot: figure, *answer: GlyphRenderer) -> None:
    """The reader's mark, on top. The marks of the `answer` stay hidden while the guess is open."""
    for marks in answer:
        marks.tags = ["answer"]
    plot.line("x", "y", source=source("guess.known", "x", "y"), color=palette.INK, line_width=2.5)
    look = {"color": palette.STAR, "line_width": 3}
    plot.line("x", "y", source=source("guess.line", "x", "y"), line_dash=[2, 4], **look)
    mark = source("guess.mark", "x", "y", "text", "align")
    plot.scatter("x", "y", 20, source=mark, fill_color=palette.CARD, fill_alpha=0.6, **look)
    label = {"text_color": palette.INK, "text_font_style": "bold", "text_align": "align"}
    paper = {"background_fill_color": palette.CARD, "background_fill_alpha": 0.85, "padding": 2}
    plot.text("x", "y", "text", source=mark, y_offset=24, **CENTRED | label, **paper)
