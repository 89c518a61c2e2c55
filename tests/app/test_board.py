"""The Panel component, the plots and the examples, without a browser."""

import pickle
import runpy
import subprocess
import sys

import holoviews as hv
import nbclient
import nbformat
import panel as pn
import pytest
from bokeh.models import Plot
from panel.io.location import Location

import app
import zoo
from app.views.frames import data
from app.views.panes import ChartPane, TextPane
from courtyard import MOVED_GOAL, Goal, InputError
from courtyard.results.audit import audit
from tests.serving import ROOT


def test_importing_the_app_loads_nothing_heavy():
    code = "import sys, app; print(*{'panel', 'numba', 'pandas'} & set(sys.modules), end='')"
    assert subprocess.check_output([sys.executable, "-c", code]) == b""


def test_a_parameter_redraws_the_charts_and_tells_those_who_depend_on_the_card_once():
    board, heard = app.Board(k=16, zoo=3), []
    root = board.ranking.get_root()
    pn.bind(heard.append, board.param.card, watch=True)
    board.param.update(k=128, goal="moved")
    board.launch = 3
    card = zoo.train(3).grade(128, MOVED_GOAL)
    assert [seen.to_dict() for seen in heard] == [card.to_dict()]
    assert root.select_one({"name": "ranking.dots"}).data["y"] == pytest.approx(100 * card.real)


def test_the_whole_board_has_each_control_once_and_its_charts_set_its_fields():
    board = app.Board()
    whole = board.__panel__()
    root = whole.get_root()
    [tiles] = [w for w in whole.select(pn.widgets.RadioButtonGroup) if w.label == "Exam"]
    tiles.value, board.goal = "judged", "moved"
    assert (board.exam, next(iter(tiles.options))) == ("judged", "τ −0.23\nheld-out error")
    assert len(whole.select(pn.widgets.Select)) == 3  # A, B and the goal
    plot = next(iter(root.select({"type": Plot})))
    plot.tags = [{"launch": "7", "launches": "all", "ranks": "lines"}, 0]
    assert (board.launch, root.select_one({"name": "lines.models"}).length) == (7, 12)
    assert root.select_one({"name": "b.launches.endings"}).length == 100


def test_a_name_that_no_chart_or_slot_has_fails_loudly():
    with pytest.raises(KeyError, match="dost"):
        ChartPane(Plot(), "ranking").follow({"ranking.dost": data(x=[])})
    with pytest.raises(KeyError, match="verdikt"):
        TextPane('<div data-slot="verdikt"></div>').follow({"verdict": "words"})


def test_whoever_watches_k_finds_the_card_already_there():
    board, seen = app.Board(), []
    board.param.watch(lambda event: seen.append(board.card.k), "k")
    board.k = 5
    assert seen == [5]


@pytest.mark.parametrize(
    ("name", "bad"), [("k", -5), ("a", "nobody"), ("exam", "x"), ("goal", (9, 9)), ("models", {})]
)
def test_a_bad_value_is_refused_and_changes_nothing(name, bad):
    board = app.Board()
    before = board.state()
    with pytest.raises(InputError):
        setattr(board, name, bad)
    with pytest.raises(InputError):
        app.Board(**{name: bad})
    assert board.state() == before


def test_widgets_follow_values_that_they_did_not_list():
    board = app.Board()
    widgets = {widget.label: widget for widget in board.controls}
    board.param.update(k=100, goal=(5, 4))
    assert (board.k, board.goal) == (100, Goal(5, 4))
    assert (round(2 ** widgets["K"].value), widgets["Goal"].value) == (100, "5,4")
    widgets["K"].value, widgets["Goal"].value = 3, "moved"
    assert (board.card.k, board.card.goal) == (8, MOVED_GOAL)


def test_other_models_bring_their_own_choices():
    @zoo.exam(better="lower")
    def first_pick(sitting):
        return int(sitting.plan.picks[-1, 0])

    mine = zoo.train(5, {"one": zoo.Recipe()}).with_model("<b>", zoo.Simulator())
    board = app.Board()
    widgets = {widget.label: widget for widget in board.controls}
    ranking, misses = board.ranking, board.misses
    board.models = mine.with_exam(first_pick)
    board.param.update(b="<b>", exam="first_pick")
    assert (board.zoo, board.a, board.card.names) == (5, "one", ["one", "<b>"])
    assert (widgets["Model B"].values, widgets["Model B"].value) == (["one", "<b>"], "<b>")
    assert not widgets["Zoo"].visible
    assert "&lt;b&gt;" in misses.object.children[0].text
    tooltips = ranking.get_root().select_one({"type": Plot}).tools[0].tooltips
    assert [heading for heading, _ in tooltips[-2:]] == ["First pick", "Real success"]
    with pytest.raises(InputError, match="zoo 5"):
        board.zoo = 2
    assert app.Board(mine, a="<b>").card["<b>"]["real"] == board.card.exact


def test_a_board_takes_a_name_and_layout_options():
    board = app.Board(name="Mine", width=700, margin=3)
    tabs = pn.Tabs(board)
    assert tabs.get_root().tabs[0].title == "Mine"
    assert (tabs[0].width, tabs[0].margin, tabs[0].sizing_mode) == (700, 3, None)
    board.visible = False
    assert not tabs[0].visible
    assert pn.panel(app.Board()).sizing_mode == "stretch_width"
    assert pn.panel(app.Board(sizing_mode="stretch_both")).sizing_mode == "stretch_both"
    with pytest.raises(InputError, match="not 'kk'"):
        app.Board(kk=3)


def test_a_board_follows_widgets_and_other_references():
    slider, x = pn.widgets.IntSlider(value=8, start=1, end=64), pn.rx(4)
    leader = app.Board(exam="judged")
    goal = pn.bind(lambda x: (x, 1), x)
    board = app.Board(k=slider, goal=goal, launch=x + 1, exam=leader.param.exam)
    assert (board.card.k, board.goal, board.launch, board.exam) == (8, Goal(4, 1), 5, "judged")
    next(widget for widget in board.controls if widget.label == "K").value = 1  # cuts no link
    slider.value, x.rx.value, leader.exam = 32, 6, "coverage"
    assert (board.card.k, board.goal, board.launch, board.exam) == (32, Goal(6, 1), 7, "coverage")
    with pytest.raises(InputError):
        app.Board(k=pn.widgets.IntInput(value=0))


def test_every_parameter_goes_into_the_url_and_comes_back():
    names, board, location = list(app.Board.fields()), app.Board(), Location()
    location.sync(board, names)
    assert location.query_params["goal"] == "series"
    board.param.update(goal=(5, 1.5, 0.7), k=9, a="tiny", exam="judged", zoo=-3, launch=0)
    again = app.Board()
    Location(search=location.search).sync(again, names)
    assert again.state() == board.state()
    assert pickle.loads(pickle.dumps(again.card)).to_dict() == board.card.to_dict()


def test_the_controls_use_the_sites_words_and_survive_an_empty_box():
    board = app.Board(zoo=3)
    widgets = {widget.label: widget for widget in board.controls}
    assert widgets["Goal"].options == {"usual": "series", "moved": "moved"}
    widgets["Zoo"].value = None
    assert (board.zoo, widgets["Zoo"].value) == (3, 3)
    widgets["Zoo"].value = 4
    assert board.card.seed == 4


def test_the_example_app_names_a_tie():
    regret = runpy.run_path(ROOT / "examples" / "panel_app.py")["regret"]
    card = zoo.train().grade(128, "moved")
    assert len(tied := card.winners("imagined")) > 1
    assert f"ties {', '.join(tied)}." in regret(card, "imagined")


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["bokeh", "matplotlib"])
@pytest.mark.parametrize("k", [1, 64])
def test_the_plots_render_and_hold_the_cards_numbers(backend, k):
    card = zoo.train().with_model("exact", zoo.Simulator()).grade(k)
    ranking, search = app.plots.ranking(card), app.plots.search(card, "big")
    launch = app.plots.launch(card, "big", number=7)
    assert ranking.Models.I["real"] == pytest.approx(100 * card.real[:12])
    assert search.values()[1]["success"][-1] == pytest.approx(100 * card["big"]["real"])
    ending = launch.values()[-2].array()[0]
    assert card.goal.miss(ending) == pytest.approx(card.shot("big", 7).real_miss)
    answer = audit(card.to_frame(), model="model", real="real", trials="trials", lower="held_out")
    for plot in (ranking * hv.VLine(1), search, launch, app.plots.audit(answer)):
        assert hv.render(plot, backend=backend)


@pytest.mark.slow
def test_the_homework_runs():
    notebook = nbformat.read(ROOT / "examples" / "homework.ipynb", as_version=4)
    done = nbclient.execute(notebook, cwd=ROOT, timeout=300)
    shown = str([cell.get("outputs") for cell in done.cells])
    assert "gentle error" in shown
    assert "narrow, imagined" in shown
