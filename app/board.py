"""The board as a Panel component: the hosted page's state and charts, under Panel's own widgets."""

import functools
import math
import weakref
from typing import Any

import panel as pn
import param
from bokeh.models import CustomJSTickFormatter, Plot
from markupsafe import Markup

from app.charts.board.budget import budget_chart
from app.charts.board.ranking import ranking_chart
from app.charts.board.yard import X_VIEW, Y_VIEW, launch_chart, let_goal_be_dragged
from app.pages.board import BoardState
from app.pages.zoo_state import GoalField
from app.views import palette, text
from app.views.fields import Private, Seed
from app.views.frames import Frame, Update, drawn_anew
from app.views.goal_names import goal_name
from app.views.page import part
from app.views.panes import ChartPane, FramePane, TextPane
from courtyard import Goal
from courtyard.checks import InputError, one_of, parsed
from courtyard.world.task import MAX_K
from zoo import Zoo

_TEXT: Any = text.templates.get_template("templates/board.html").module
_CHART_HEIGHT = 290
_LAYOUT = [option for option in pn.viewable.Layoutable.param if option != "name"]
# Charts and text are drawn in the light colours, so they bring their own background.
_PAPER = {"background": palette.CARD, "border-radius": "8px", "padding": "8px 10px"}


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
    """Three charts of a zoo, with their readouts and controls.

    Show the whole board, or lay out any of `controls`, `ranking`, `yard`, `budget`, `taus`,
    `misses` and `comparison`. Each use of one of these is a new view that follows the board.

    Args:
        models: Your own `Zoo`, or None for the lesson's.
        name: Its title in a layout such as `pn.Tabs`.
        **params: `exam`, `k`, `goal`, `a`, `b`, `launch`, `zoo`, and Panel's layout options. All
            are parameters, which you may set or depend on at any time. Pass a widget or any other
            reference in place of a value, and the board follows it.

    Example:
        >>> import courtyard, panel as pn
        >>> slider = pn.widgets.IntSlider(value=32, start=1, end=128)
        >>> board = courtyard.Board(k=slider, goal="moved", max_width=900)
        >>> slider.value = 128
        >>> board.card.k
        128
    """

    given = Private(None, precedence=-1)
    zoo = _ZooNumber(BoardState.zoo, "Zoo")
    goal = _Goal()
    card = Private(None, constant=True, precedence=-1, doc="The present scorecard.")
    side: Any = param.Selector(objects={"A": "a", "B": "b"}, label="A click on a dot sets")

    def __init__(self, models: Zoo | None = None, *, name: str = "Board", **params: Any) -> None:
        super().__init__()
        with param.parameterized.edit_constant(self):
            self.name = name
        self._panes: weakref.WeakSet[FramePane] = weakref.WeakSet()
        params.setdefault("sizing_mode", None if "width" in params else "stretch_width")
        with param.parameterized.batch_call_watchers(self):
            self._bind("models", models)
            for field in self.fields():  # in order, since a choice's options depend on the zoo
                if field in params:
                    self._bind(field, params.pop(field))
            for option, value in params.items():
                self._bind(one_of("an option of Board", option, ["side", *_LAYOUT]), value)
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
        cards = [
            pn.Column(
                *views,
                styles={"flex": "1 1 340px", "max-width": "100%"},
                sizing_mode="stretch_width",
            )
            for views in (
                (self.ranking, self.taus),
                (self.yard, self.misses),
                (self.budget, self.comparison),
            )
        ]
        layout = {option: self.param[option] for option in _LAYOUT}
        return pn.Column(self.controls, pn.FlexBox(*cards), name=self.name, **layout)

    @property
    def controls(self) -> pn.viewable.Viewable:
        select = pn.widgets.Select
        return pn.FlexBox(
            select.from_param(self.param.exam, width=170, description=None),
            self._k_slider(),
            self._goal_list(),
            *(select.from_param(self.param[name], width=130) for name in ("a", "b")),
            pn.widgets.IntSlider.from_param(self.param.launch, width=160),
            self._zoo_box(),
            align_items="flex-end",
        )

    @property
    def ranking(self) -> pn.viewable.Viewable:
        # Other models may bring other exams, which its tooltips list.
        drawn = pn.bind(lambda given: self._ranking(), self.param.given)
        return pn.param.ParamFunction(drawn, sizing_mode="stretch_width")

    @property
    def yard(self) -> pn.viewable.Viewable:
        plot = drawn_anew(launch_chart)()
        shape = (X_VIEW[1] - X_VIEW[0]) / (Y_VIEW[1] - Y_VIEW[0])
        plot.update(sizing_mode="scale_width", width=round(200 * shape), height=200)
        let_goal_be_dragged(plot)
        plot.on_change("tags", lambda attr, old, new: self._move_goal(*new[0]))
        return self._chart("yard", plot)

    @property
    def budget(self) -> pn.viewable.Viewable:
        plot = drawn_anew(budget_chart)()
        plot.update(sizing_mode="stretch_width", height=_CHART_HEIGHT)
        return self._chart("budget", plot)

    @property
    def taus(self) -> pn.viewable.Viewable:
        return self._following(TextPane(_TEXT.taus(), styles=_PAPER))

    @property
    def misses(self) -> pn.viewable.Viewable:
        return self._following(TextPane(_TEXT.misses(), styles=_PAPER))

    @property
    def comparison(self) -> pn.viewable.Viewable:
        return self._following(TextPane(_TEXT.comparison(folded=False), styles=_PAPER))

    @part
    def exam_taus(self) -> Frame:
        return {"taus": text.macro("board", "taus")(self.card, marked=self.exam)}

    @param.depends("given", "zoo", "goal", "k", "exam", "a", "b", "launch", watch=True)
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
            if name not in ("charts", "model_controls"):  # the hosted page's figures and widgets
                frame |= getattr(self, name)
        return frame

    def _following(self, pane: FramePane) -> FramePane:
        pane.follow(self._frame())
        self._panes.add(pane)
        return pane

    def _ranking(self) -> pn.viewable.Viewable:
        click = "plot.tags = [row.label, Date.now()]"
        plot = drawn_anew(ranking_chart)("ranking", self._details, click)
        plot.update(sizing_mode="stretch_width", height=_CHART_HEIGHT)
        plot.on_change("tags", lambda attr, old, new: setattr(self, self.side, new[0]))
        side = pn.widgets.RadioButtonGroup.from_param(self.param.side, margin=0, height=26)
        hint = TextPane('<p style="text-align: right; margin: 4px">Click a dot to set</p>')
        return self._chart("ranking", plot, hint, side)

    def _chart(self, name: str, plot: Plot, *beside_title: Any) -> pn.viewable.Viewable:
        title = TextPane(Markup("<h2>{}</h2>").format(_TEXT.titles[name]))
        return pn.Column(
            pn.Row(title, *beside_title, sizing_mode="stretch_width", height=28),
            self._following(ChartPane(plot)),
            self._following(TextPane(text.widgets.chart_key(_TEXT.legends[name]))),
            styles=_PAPER,
            sizing_mode="stretch_width",
        )

    def _k_slider(self) -> pn.widgets.FloatSlider:
        """It counts doublings, and shows K."""
        shown = CustomJSTickFormatter(code="return `${Math.round(2 ** tick)}`")
        slider: Any = pn.widgets.FloatSlider(
            label="K",
            value=math.log2(self.k),
            end=math.log2(MAX_K),
            step=0.25,
            format=shown,
            width=200,
        )

        def show(event: Any) -> None:
            if round(2**slider.value) != self.k:
                slider.value = math.log2(self.k)

        self.param.watch(show, "k")
        slider.param.watch(lambda event: setattr(self, "k", round(2**event.new)), "value")
        return slider

    def _goal_list(self) -> pn.widgets.Select:
        """The presets, and the present goal if it is none of them."""

        def listed() -> dict[str, Any]:
            here = str(self.goal)
            return {"options": {goal_name(g): g for g in (*self.goals, here)}, "value": here}

        def choose(event: Any) -> None:
            if event.new != str(self.goal):
                self.goal = event.new

        select = pn.widgets.Select(label="Goal", width=130, **listed())
        self.param.watch(lambda event: select.param.update(listed()), "goal")
        select.param.watch(choose, "value")
        return select

    def _zoo_box(self) -> pn.widgets.IntInput:
        def choose(event: Any) -> None:
            if event.new is None:  # the box was emptied
                box.value = self.zoo
            else:
                self.zoo = event.new

        is_lessons = pn.bind(lambda given: given is None, self.param.given)
        box = pn.widgets.IntInput(label="Zoo", value=self.zoo, visible=is_lessons, width=80)
        self.param.watch(lambda event: box.param.update(value=event.new), "zoo")
        box.param.watch(choose, "value")
        return box

    def _move_goal(self, x: float, y: float) -> None:
        self.goal = Goal(x, y, self.goal.radius)
