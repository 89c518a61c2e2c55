"""The board as a Panel component: the hosted page's state and charts, under Panel's own widgets."""

import functools
import weakref
from collections.abc import Callable
from typing import Any

import panel as pn
import param
from bokeh.models import Plot
from markupsafe import Markup

from app.charts.board import yard
from app.charts.board.budget import LEFT_MARGIN, RIGHT_MARGIN, budget_chart
from app.charts.board.standings import dots_chart, lines_chart
from app.charts.common.callbacks import SET_IN_PANEL
from app.pages.board import LABELS, BoardState
from app.pages.zoo_state import GoalField
from app.views import board_widgets, text
from app.views.fields import Private, Seed
from app.views.frames import Frame, Update, drawn_anew
from app.views.panes import ChartPane, FramePane, TextPane
from app.views.sides import Side
from courtyard.checks import InputError, one_of, parsed
from courtyard.world.goals import Goal
from courtyard.world.task import BENCHMARK
from zoo import Zoo
from zoo.zoo import OPENING_ZOO

_LAYOUT = [option for option in pn.viewable.Layoutable.param if option != "name"]
_WIDE = {"sizing_mode": "stretch_width", "margin": 0}
_SMALL = {"margin": (2, 4, 2, 0), "align": "center"}
_ROW_HEIGHT = 240  # pixels, of a side's charts
_YARD_WIDTH = round(
    _ROW_HEIGHT * (yard.X_VIEW[1] - yard.X_VIEW[0]) / (yard.Y_VIEW[1] - yard.Y_VIEW[0])
)
_FOLLOW_SLIDER = """
const data = { k: [Math.round(2 ** cb_obj.value)] }
for (const source of sources) source.setv({ data }, { sync: false })
"""


class _ZooNumber(Seed):
    def checked(self, value: Any, page: Any) -> int:
        if page.given and value != page.given.seed:
            raise InputError(f"these models are zoo {page.given.seed}: set `models` to change it")
        return super().checked(value, page)

    @classmethod
    def deserialize(cls, value: Any) -> Any:
        """Panel reads a negative number in a URL as a float."""
        return parsed(str(value))


class _Goal(GoalField):
    @classmethod
    def serialize(cls, value: Goal) -> str:
        """As `pn.state.location.sync` writes it into the URL."""
        return str(value)


class Board(BoardState, pn.viewable.Layoutable, pn.viewable.Viewer):
    """A zoo's ranking by an exam, and the planner at work with two of its models.

    Show the whole board, or lay out any of `controls`, `ranking`, `yard`, `budget`, `taus`,
    `misses` and `comparison`. Each use of one of these is a new view that follows the board.

    Args:
        models: Your own `Zoo`, or None for the lesson's.
        name: Its title in a layout such as `pn.Tabs`.
        **params: `exam`, `k`, `goal`, `a`, `b`, `launch`, `launches`, `ranks`, `zoo`, and Panel's
            layout options. All are parameters, which you may set or depend on at any time. Pass a
            widget or any other reference in place of a value, and the board follows it.

    Example:
        >>> import courtyard, panel as pn
        >>> slider = pn.widgets.IntSlider(value=32, start=1, end=128)
        >>> board = courtyard.Board(k=slider, goal="moved", max_width=900)
        >>> slider.value = 128
        >>> board.card.k
        128
    """

    given = Private(None, precedence=-1)
    zoo = _ZooNumber(OPENING_ZOO, "Zoo")
    goal = _Goal()
    card = Private(None, constant=True, precedence=-1, doc="The present scorecard.")

    def __init__(self, models: Zoo | None = None, *, name: str = "Board", **params: Any) -> None:
        super().__init__()
        with param.parameterized.edit_constant(self):
            self.name = name
        self._panes: weakref.WeakSet[FramePane] = weakref.WeakSet()
        params.setdefault("margin", (5, 10))
        params.setdefault("sizing_mode", None if "width" in params else "stretch_width")
        with param.parameterized.batch_call_watchers(self):
            self._bind("models", models)
            for field in self.fields():  # in order, since a choice's options depend on the zoo
                if field in params:
                    self._bind(field, params.pop(field))
            for option, value in params.items():
                self._bind(one_of("an option of Board", option, _LAYOUT), value)
        self._follow()

    @property
    def models(self) -> Zoo:
        return self.given or super().models

    @models.setter
    def models(self, models: Zoo | None) -> None:
        if models is not None and not isinstance(models, Zoo):
            raise InputError("models must be a zoo, such as train().with_model(name, model)")
        self.param.update(given=models, zoo=models.seed if models else self.zoo)

    def __panel__(self) -> pn.viewable.Viewable:
        """Each control lies on the chart that it changes."""
        panels = {
            1.4: [self.taus, self.ranking],
            1.1: [self._yards(with_controls=True)],
            1.0: [self._curves(with_slider=True)],
        }
        columns = [
            pn.Column(
                *views, styles={"flex": f"{share} 1 {_YARD_WIDTH}px", "min-width": "0"}, **_WIDE
            )
            for share, views in panels.items()
        ]
        more = pn.Card(
            *(self.comparison, self.misses, self._zoo_box()),
            title=LABELS.titles["luck"],
            collapsed=True,
            **_WIDE | {"margin": (8, 0)},
        )
        finding = self._text(Markup('<div class="finding">{}</div>').format(_slot("finding")))
        layout = {option: self.param[option] for option in _LAYOUT}
        board = pn.FlexBox(*columns, gap="12px", **_WIDE | {"margin": (8, 0)})
        return pn.Column(finding, board, more, name=self.name, scroll="y-auto", **layout)

    @property
    def controls(self) -> pn.viewable.Viewable:
        select = pn.widgets.Select
        return pn.FlexBox(
            select.from_param(self.param.exam, width=170, description=None),
            board_widgets.k_slider(self, width=200),
            board_widgets.goal_list(self, width=130),
            *(select.from_param(self.param[side], width=130) for side in Side),
            pn.widgets.IntSlider.from_param(self.param.launch, width=160),
            self._zoo_box(),
            align_items="flex-end",
        )

    @property
    def ranking(self) -> pn.viewable.Viewable:
        def draw(ranks: str, given: Zoo | None) -> FramePane:  # other models bring other tooltips
            if ranks == "lines":
                plot, name = drawn_anew(lines_chart)(), "lines"
            else:
                plot, name = drawn_anew(dots_chart)(self.details, SET_IN_PANEL), "ranking"
            plot.update(sizing_mode="stretch_width", height=2 * _ROW_HEIGHT)
            return self._chart(plot, name)

        title = pn.Row(
            self._text(_slot("exam.about")),
            board_widgets.tabs(self, "ranks", **_SMALL),
            **_WIDE | {"margin": (6, 0, 0, 0)},
        )
        return pn.Column(title, _redrawn(draw, self.param.ranks, self.param.given), **_WIDE)

    @property
    def yard(self) -> pn.viewable.Viewable:
        return self._yards(with_controls=False)

    @property
    def budget(self) -> pn.viewable.Viewable:
        return self._curves(with_slider=False)

    @property
    def taus(self) -> pn.viewable.Viewable:
        return board_widgets.exam_tiles(self)

    @property
    def misses(self) -> pn.viewable.Viewable:
        return self._text(LABELS.misses())

    @property
    def comparison(self) -> pn.viewable.Viewable:
        return self._text(LABELS.comparison())

    @param.depends("given", *BoardState.fields(), watch=True)
    def _follow(self) -> None:
        """Those who depend on `card` hear of it last, once the whole board agrees with it."""
        with param.parameterized.batch_call_watchers(self):
            self.read({})  # other models may leave A, B or the exam with nothing to name
            if (card := super().card) is not self.card:
                with param.parameterized.edit_constant(self):
                    self.card = card
            if panes := list(self._panes):
                frame = self._frame()
                with pn.io.hold():
                    for pane in panes:
                        pane.follow(frame)

    def _bind(self, name: str, value: Any) -> None:
        """Set a parameter to a value, or to a reference's value now and whenever that changes."""
        param.bind(functools.partial(setattr, self, name), value, watch=True)()

    def _frame(self) -> Frame:
        frame: dict[str, Update | str] = {}
        for name in self.parts():
            frame |= getattr(self, name)
        return frame

    def _following(self, pane: FramePane) -> FramePane:
        pane.follow(self._frame())
        self._panes.add(pane)
        return pane

    def _text(self, template: str) -> FramePane:
        return self._following(TextPane(template))

    def _title(self, words: str) -> FramePane:
        return self._text(Markup("<h2>{}</h2>").format(words))

    def _chart(self, plot: Plot, name: str) -> FramePane:
        plot.on_change("tags", lambda attr, old, new: self.read(new[0]))
        return self._following(ChartPane(plot, name))

    def _yards(self, with_controls: bool) -> pn.viewable.Viewable:
        play = pn.widgets.Button(label=LABELS.titles["play"], **_SMALL)

        def draw(side: Side, launches: str) -> FramePane:
            if is_one := launches == "one":
                plot = drawn_anew(yard.launch_chart)(side)
                presses = plot.select_one({"name": "play"})
                play.on_click(lambda event: pane.update(presses, data={"presses": [event.new]}))
            else:
                plot = drawn_anew(yard.launches_chart)(side, SET_IN_PANEL)
            size = {"width": _YARD_WIDTH, "height": _ROW_HEIGHT, "max_width": _YARD_WIDTH}
            plot.update(sizing_mode="scale_width", **size)
            yard.let_goal_be_dragged(plot, by_tap=is_one)
            pane = self._chart(plot, side.target("launch" if is_one else "launches"))
            return pane

        rows = []
        for side in Side:
            note = Markup('<div class="training">{}</div>').format(_slot(side.target("training")))
            heading = self._heading(side, with_controls), self._text(note)
            drawn = _redrawn(functools.partial(draw, side), self.param.launches)
            rows += [pn.Row(*heading, min_height=40, **_WIDE), drawn]
        foot: list[pn.viewable.Viewable] = [play, board_widgets.tabs(self, "launches", **_SMALL)]
        if with_controls:
            number = board_widgets.number_box(
                self, "launch", start=0, end=BENCHMARK.count - 1, width=60, **_SMALL
            )
            foot += [number, board_widgets.goal_list(self, "", width=110, **_SMALL)]
        return pn.Column(*rows, pn.FlexBox(*foot, **_WIDE), **_WIDE)

    def _curves(self, with_slider: bool) -> pn.viewable.Viewable:
        rows, sources = [], []
        for side in Side:
            plot = drawn_anew(budget_chart)(side)
            plot.update(sizing_mode="stretch_width", height=_ROW_HEIGHT)
            sources.append(plot.select_one({"name": "budget.k"}))
            title = self._title(LABELS.titles["budget"] if side is Side.A else "")
            heading = [title] if with_slider else [title, self._heading(side, False)]
            rows += [pn.Row(*heading, height=40, **_WIDE), self._chart(plot, side.target("budget"))]
        if with_slider:
            under_the_axis = {"margin": (0, RIGHT_MARGIN + 8, 0, LEFT_MARGIN + 8)}
            slider = board_widgets.k_slider(self, **_WIDE | under_the_axis)
            slider.jscallback({"sources": sources}, value=_FOLLOW_SLIDER)
            rows.append(slider)
        return pn.Column(*rows, **_WIDE)

    def _heading(self, side: Side, is_choice: bool) -> pn.viewable.Viewable:
        """A side's letter, and its model's name or the list that chooses it."""
        badge = Markup('<b class="badge {}">{}</b> ').format(side, side.name)
        if not is_choice:
            name = Markup("<b>{}</b>").format(_slot(side.target("name")))
            return pn.Row(self._text(badge + name), width=130, align="center")
        models = pn.widgets.Select.from_param(self.param[side], label="", width=115, **_SMALL)
        return pn.Row(pn.Row(self._text(badge), width=26, align="center"), models, align="center")

    def _zoo_box(self) -> pn.widgets.IntInput:
        is_lessons = pn.bind(lambda given: given is None, self.param.given)
        return board_widgets.number_box(self, "zoo", label="Zoo", visible=is_lessons, width=80)


def _slot(name: str) -> Markup:
    return text.widgets.slot(name)


def _redrawn(draw: Callable[..., FramePane], *fields: Any) -> pn.viewable.Viewable:
    """A chart that another figure replaces when one of these parameters changes."""
    return pn.param.ParamFunction(pn.bind(draw, *fields), **_WIDE)
