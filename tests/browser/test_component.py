"""`courtyard.Board` as its users meet it: in their own Panel app, and in a real JupyterLab."""

import contextlib
import io
import json
import re
import secrets
import sys

import nbformat
import pytest
from PIL import Image
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

import zoo
from app.cli import main
from app.views import formats, palette
from tests.serving import ROOT, Server, free_port, wait_until

TWO_BOARDS = """
import courtyard
import panel as pn

one, other = courtyard.Board(), courtyard.Board(k=16, goal="moved")
button = pn.widgets.Button(label="From Python")
button.on_click(lambda event: one.param.update(k=100, zoo=3))
goal = pn.pane.Str(pn.bind(lambda goal: f"goal={goal};", one.param.goal))
mine = pn.Column(one.controls, pn.Row(one.ranking, one.yard), one.taus, one.misses, goal, button)
pn.Column(mine, other.taus, other.yard, width=1000).servable()
"""
IN_A_TEMPLATE = """
import courtyard
import panel as pn

template = getattr(pn.template, pn.state.session_args["template"][0].decode())
page = pn.Column(courtyard.Board(height=500), "# After")
template(theme=pn.config.theme, main=[page]).servable()
"""
_POINT = """([column, x, y]) => {
  const isOf = (drawn) => drawn.data_source?.data[column]
  const holds = ({ model }) => model.renderers?.some(isOf)
  const view = [...Bokeh.index.all_views()].find(holds)
  view.el.scrollIntoView({ block: "center" })
  const source = view.model.renderers.find(isOf).data_source
  if (y === null) [x, y] = [source.data.x[x], source.data.y[x]]
  const { left, top } = view.el.getBoundingClientRect()
  return [left + view.frame.x_scale.compute(x), top + view.frame.y_scale.compute(y)]
}"""
_GOAL_NEAR = """([toX, toY]) => Bokeh.documents.flatMap((doc) => [...doc.all_models])
  .filter(({ name }) => name === "goal").map(({ data }) => [data.x[0], data.y[0]])
  .find(([x, y]) => Math.hypot(x - toX, y - toY) < 0.05)?.join()"""
_HEIGHTS = """(wanted) => Bokeh.documents.some((doc) => [...doc.all_models].some(
  ({ name, data }) => name === "ranking.dots" && `${data.y}` === `${wanted}`))"""


@pytest.fixture
def shows(capsys):
    """Waits until a board shows what `courtyard exams` prints for these options."""

    def check(page, *options, board=0):
        main(["exams", "--json", *options])
        card = json.loads(capsys.readouterr().out)
        taus = [f"τ {formats.tau(tau)}" for tau in card["tau"].values()]
        tiles = page.locator(".bk-btn-group", has_text="held-out").nth(board).locator("button")
        expect(tiles).to_contain_text(taus, timeout=120_000)
        if board == 0:
            heights = [round(100 * row["real"]) for row in card["models"].values()]
            page.wait_for_function(_HEIGHTS, arg=heights)

    return check


def slide_k_down(page):
    page.locator(".noUi-handle").first.press("ArrowLeft")


def drag_goal(page):
    """To about (5, 4). Returns where the board says that it is."""

    def dragged():  # a notebook may scroll or lay itself out under the pointer
        page.mouse.move(*page.evaluate(_POINT, ["radius", 0, None]))
        page.mouse.down()
        page.mouse.move(*page.evaluate(_POINT, ["radius", 5, 4]), steps=10)
        page.mouse.up()
        with contextlib.suppress(PlaywrightTimeout):
            return page.wait_for_function(_GOAL_NEAR, arg=[5, 4], timeout=5000)

    wait_until(dragged, seconds=60)
    return page.evaluate(_GOAL_NEAR, [5, 4])


@pytest.fixture(scope="module")
def served(browser, tmp_path_factory):
    script, port = tmp_path_factory.mktemp("panel") / "app.py", free_port()
    script.write_text(TWO_BOARDS)
    (themed := script.with_name("themed.py")).write_text(IN_A_TEMPLATE)
    scripts = [str(script), str(themed), str(ROOT / "examples" / "panel_app.py")]
    command = [sys.executable, "-m", "panel", "serve", *scripts, "--address", "127.0.0.1"]
    with Server(command=[*command, "--port", str(port)], port=port) as running:
        yield running.url
        assert "Traceback" not in running.output


def test_two_boards_in_a_users_own_layout(visit, served, shows):
    page = visit(f"{served}app").page
    shows(page)
    slide_k_down(page)
    shows(page, "--k", "54")
    goal = drag_goal(page)
    shows(page, "--k", "54", "--goal", goal)
    expect(page.get_by_text(f"goal={goal};")).to_be_visible()
    page.get_by_role("button", name="From Python").click()
    shows(page, "--k", "100", "--zoo", "3", "--goal", goal)
    page.mouse.click(*page.evaluate(_POINT, ["detail0", list(zoo.LESSON).index("tiny"), None]))
    expect(page.locator(".sides")).to_contain_text("tiny")
    shows(page, "--k", "16", "--goal", "moved", board=1)


@pytest.mark.parametrize(
    ("template", "theme"), [("FastListTemplate", "dark"), ("MaterialTemplate", "default")]
)
def test_a_board_takes_a_templates_theme_and_keeps_to_its_height(
    visit, served, shows, template, theme
):
    tab = visit(f"{served}themed?template={template}&theme={theme}")
    shows(page := tab.page)
    floor = f'"{palette.THEMES["floor"][theme == "dark"]}"'
    page.wait_for_function(
        f"[...Bokeh.documents[0].all_models].some((model) => model.fill_color?.value === {floor})"
    )
    finding, after = page.locator(".finding"), page.get_by_role("heading", name="After")
    assert finding.evaluate("(text) => getComputedStyle(text).fontSize") == "20px"
    is_light = finding.evaluate("(text) => getComputedStyle(text).color.split(',')[1] > 128")
    assert is_light == (theme == "dark")
    assert 490 < after.bounding_box()["y"] - finding.bounding_box()["y"] < 560
    below = {"x": 900, "y": finding.bounding_box()["y"] + 510, "width": 300, "height": 60}
    assert len(Image.open(io.BytesIO(page.screenshot(clip=below))).getcolors(10**6)) < 30
    tab.problems.clear()  # a template asks other hosts for its fonts


def test_the_example_app_follows_its_board(visit, served):
    page = visit(f"{served}panel_app").page
    page.get_by_label("Exam").select_option("held-out error")
    card = zoo.train().grade(goal="moved")
    lost = 100 * (card.real.max() - card["narrow"]["real"])
    expect(page.get_by_text(f"choose narrow, which costs you {lost:.0f} points")).to_be_visible()


def test_a_board_in_jupyterlab(visit, shows, tmp_path):
    sources = [
        "import panel as pn, courtyard; pn.extension(inline=True)",
        "board = courtyard.Board(); board",
        "print(f'goal={board.goal};'); board.k = 128; board.goal = 'moved'",
    ]
    (tmp_path / "app.py").write_text("raise ImportError('the user has an app of their own')")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = list(map(nbformat.v4.new_code_cell, sources))
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "n.ipynb")
    port, token = free_port(), secrets.token_hex()
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"),
        f"--port={port}",
        f"--IdentityProvider.token={token}",
        "--LabApp.news_url=None",  # JupyterLab's own calls home
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    env = {name: str(tmp_path / name) for name in homes} | {"PYTHONPATH": str(ROOT)}
    with Server(command=command, port=port, path="/api", cwd=tmp_path, env=env):
        tab = visit(f"http://localhost:{port}/doc/tree/n.ipynb?token={token}", size=(1500, 1100))
        page = tab.page
        page.set_default_timeout(120_000)
        page.get_by_text("Python 3 (ipykernel) | Idle").wait_for()

        def run(cell):
            prompt = page.locator(".jp-InputPrompt").nth(cell)

            def began():  # JupyterLab drops keys that come while it is still laying itself out
                page.locator(".jp-Cell .cm-content").nth(cell).click()
                page.keyboard.press("Control+Enter")
                with contextlib.suppress(AssertionError):
                    expect(prompt).not_to_have_text("[ ]:", timeout=1000)
                return prompt.inner_text() != "[ ]:"

            wait_until(began)
            expect(prompt).to_have_text(re.compile(r"\d"), timeout=120_000)

        run(0)
        run(1)
        shows(page)
        slide_k_down(page)
        shows(page, "--k", "54")
        goal = drag_goal(page)
        shows(page, "--k", "54", "--goal", goal)
        run(2)
        shows(page, "--k", "128", "--goal", "moved")
        expect(page.get_by_text(f"goal={goal};")).to_be_visible()
        page.close()
