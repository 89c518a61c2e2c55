"""The board on the site: what it shows, where, and how it answers a pointer or a key."""

import io
import itertools
import json

import numpy as np
import pytest
from PIL import Image

import zoo
from app.views.paths import ASSETS
from courtyard import Goal

PUBLISHED = {
    key.removeprefix("zoo2."): figure["value"]
    for key, figure in json.loads((ASSETS / "figures.json").read_text()).items()
}
CHARTS = "ranking", "a.yard", "b.yard", "a.budget", "b.budget"
SETTINGS = ".drawer:has([data-reset]) summary"
PHONE = {"size": (390, 664), "has_touch": True, "is_mobile": True}

# Each word that a reader can see in the window, with the size of its type.
_WORDS = r"""() => {
  const [texts, range, words] = [document.createTreeWalker(document.body, 4), new Range(), []]
  for (let text; (text = texts.nextNode()); ) {
    range.selectNode(text)
    const [box, around] = [range.getBoundingClientRect(), text.parentElement]
    const { fontSize, clipPath } = getComputedStyle(around)
    const isShown = around.checkVisibility({ visibilityProperty: true }) && clipPath === "none"
    if (!isShown || !box.width || box.top > innerHeight || box.bottom < 0) continue
    for (const [word] of text.textContent.matchAll(/\S+/g)) words.push([word, parseFloat(fontSize)])
  }
  return words
}"""
# A chart's labels, and for each how dark the darkest pixel is that it would hide.
_LABELS = """async ({ view, doc }) => {
  const marks = view.model.renderers.filter(({ data_source }) => data_source.data.half_width)
  for (const each of marks) each.visible = false
  for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame)
  const pen = view.export().canvas.getContext("2d")
  for (const each of marks) each.visible = true
  const { data } = marks[0].data_source
  return data.text.map((text, n) => {
    const [x, y] = [view.frame.x_scale.compute(data.x[n]), view.frame.y_scale.compute(data.y[n])]
    const [across, up] = [data.half_width[n] - 3, data.half_height[n] - 3]
    const pixels = pen.getImageData(x - across, y - up, 2 * across, 2 * up).data
    let ink = 0
    for (let at = 0; at < pixels.length; at += 4) {
      const darkness = 1 - Math.min(...pixels.slice(at, at + 3)) / 255
      ink = Math.max(ink, (darkness * pixels[at + 3]) / 255)
    }
    return { text: text.replace(/\\s/g, " "), x, y, across, up, ink }
  })
}"""


def tau(key):
    return f"{PUBLISHED[f'tau.{key}']:+.2f}".replace("-", "−")


def labels(tab, chart):
    return tab.in_chart(chart, _LABELS)


def written(tab, chart):
    return [label["text"] for label in labels(tab, chart)]


def box(tab, *selectors):
    """The top and the bottom of all these together, in the window."""
    boxes = [each.bounding_box() for s in selectors for each in tab.page.locator(s).all()]
    return min(b["y"] for b in boxes), max(b["y"] + b["height"] for b in boxes)


def hold_answers(tab):
    """From now on the server hears nothing."""
    tab.page.evaluate("() => { WebSocket.prototype.send = () => {} }")


def test_the_tour_shows_the_published_numbers(visit):
    tab = visit()

    def tells(pattern, *keys):
        return all(pattern.format(PUBLISHED[key]) in tab.slot("tour") for key in keys)

    assert tab.slot("finding") == (
        f"Held-out error picks ★narrow, which hits {PUBLISHED['narrow.real_pct']:.0f} %."
        f" The best, big, hits {PUBLISHED['big.real_pct']:.0f} %."
    )
    assert f"τ {tau('series.held_out')} held-out error" in tab.slot("taus")
    tab.click("[data-tour=next]")
    assert tells("{:.2f} m", "narrow.held_out_m", "big.held_out_m")
    assert tells("{:.0f} %", "narrow.real_pct", "big.real_pct")
    assert tau("series.imagined") in tab.press("ArrowRight").slot("tour")
    tab.press("ArrowRight")
    assert tells("{:.0f} %", "narrow.real_moved_goal_pct")
    assert all(tau(f"moved.{exam.key}") in tab.slot("taus") for exam in zoo.EXAMS)
    models, kinds = {"a": "narrow", "b": "big"}, ("imagined", "real")
    tab.press("ArrowRight")
    for (side, name), kind in itertools.product(models.items(), kinds):
        assert tells("{:.0f} %", key := f"{name}.{kind}_k128_pct")
        assert f"{kind} {PUBLISHED[key]:.0f} %" in written(tab, f"{side}.budget")
    tab.press("ArrowRight")
    for (side, name), kind in itertools.product(models.items(), kinds):
        assert tells("{:.2f} m", key := f"{name}.launch40_{kind}_miss_m")
        [label] = [text for text in written(tab, f"{side}.yard") if text.startswith(kind)]
        assert label.endswith(f"{PUBLISHED[key]:.2f} m")
    tab.press("ArrowRight")
    assert tells("{:.0f} %", "twin.real_pct", "mid.real_pct")
    tab.click(".drawer summary")
    assert f"{PUBLISHED['launches_to_tell.twin_mid']:.0f} launches" in tab.slot("price")
    assert f"τ = {tau('series.held_out')} over 12 models (95 % interval" in tab.slot("verdict")
    assert "page=map" in tab.press("ArrowRight").page.url


def test_a_laptops_first_screen_is_mostly_charts_beside_few_words(visit):
    tab = visit()
    charts = [each.bounding_box() for each in tab.page.locator("[data-chart]").all()]
    assert sum(chart["width"] * chart["height"] for chart in charts) > 0.45 * 1366 * 768
    assert box(tab, ".screen")[1] <= 768
    assert (
        len([word for word, _ in tab.page.evaluate(_WORDS) if any(map(str.isalnum, word))]) <= 130
    )


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
def test_a_projector_shows_every_control_and_chart_in_large_type(visit, size):
    tab = visit("?projector=1", size=size)
    for _ in range(3):  # the finding, and two steps of the tour
        assert box(tab, ".screen", ".foot")[1] <= size[1] + 1
        assert tab.page.evaluate("document.documentElement.scrollWidth") <= size[0]
        if size[0] == 1920:
            assert min(type_size for _, type_size in tab.page.evaluate(_WORDS)) >= 20
        tab.press("PageDown")
    sizes = """({ doc }) => [...doc.all_models].map((model) =>
      parseFloat(model.major_label_text_font_size ?? model.text_font_size?.value)
    ).filter(Boolean)"""
    for chart in CHARTS:
        assert min(tab.in_chart(chart, sizes)) >= (20 if size[0] == 1920 else 14)
        assert len(labels(tab, chart)) >= (12 if chart == "ranking" else 2)


def test_the_exams_tiles_stay_in_their_panel_in_a_narrow_window(visit):
    page = visit("?sixth=1", size=(820, 760)).page
    panel = page.locator(".standings").bounding_box()
    tiles = [tile.bounding_box() for tile in page.locator(".tile").all()]
    assert len(tiles) == 6
    assert max(tile["x"] + tile["width"] for tile in tiles) <= panel["x"] + panel["width"]


def test_no_label_covers_another_or_hides_a_mark(visit):
    tab = visit()
    for goal, k in itertools.product(("series", "moved", "8,5", "0,0"), ("1", "64", "1024")):
        for number, exam in enumerate(zoo.EXAMS):
            tab.set(goal=goal, k=k, exam=exam.key)
            for chart in CHARTS[: 1 if number else None]:  # only the ranking follows the exam
                where, found = (goal, k, exam.key, chart), labels(tab, chart)
                starts = [label["text"].split()[0].strip(":") for label in found]
                assert (
                    len(found) == 12 if chart == "ranking" else {"real", "imagined"} <= {*starts}
                ), where
                assert [label["text"] for label in found if label["ink"] > 0.35] == [], where
                for one, other in itertools.combinations(found, 2):
                    assert (
                        abs(one["x"] - other["x"]) >= one["across"] + other["across"]
                        or abs(one["y"] - other["y"]) >= one["up"] + other["up"]
                    ), where


def test_on_a_phone_each_control_shares_the_screen_with_its_effect(visit):
    tab = visit(**PHONE)
    assert box(tab, ".invitation")[1] < 332
    assert box(tab, "[data-chart=ranking]")[1] < 664 + 20
    assert len(labels(tab, "ranking")) == 12
    finding = np.diff(box(tab, ".finding:not(.ending *)"))[0]  # which stays at the top
    for panel in (".standings", ".yards", ".budgets"):
        assert np.diff(box(tab, panel))[0] + finding <= 664
    for _ in range(6):
        part = tab.press("ArrowRight").page.get_attribute(
            ".tour [aria-pressed=true]", "data-points-at"
        )
        words, chart = box(tab, ".tour"), box(tab, f"[data-part={part}]")
        assert -1 < words[0] < words[1] <= chart[0] + 1 < chart[1] <= 665, part
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 390
    tab = visit("?page=build", size=(390, 844), has_touch=True)
    assert np.diff(box(tab, ".recipe", "[data-chart=ranking]"))[0] <= 664
    assert np.diff(box(tab, ".recipe", ".challenges"))[0] <= 664


def test_a_finger_drags_the_goal_and_slides_k_but_scrolls_past_it(visit):
    tab = visit(**PHONE)
    touch = tab.page.context.new_cdp_session(tab.page)

    def swipe(start, end):
        for step, (x, y) in enumerate(np.linspace(start, end, 6).tolist()):
            event = {
                "type": "touchMove" if step else "touchStart",
                "touchPoints": [{"x": x, "y": y}],
            }
            touch.send("Input.dispatchTouchEvent", event)
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        return tab.settle().state()

    goal = swipe(tab.point("b.yard", 6.6, 2.5), tab.point("b.yard", 4, 2.5))["goal"]
    assert Goal.parse(goal).x == pytest.approx(4, abs=0.05)

    def along_the_slider(*doublings):
        tab.page.locator("#slider-k").evaluate(
            "slider => slider.scrollIntoView({ block: 'center' })"
        )
        return [(tab.point("b.budget", x, 0)[0], np.mean(box(tab, "#slider-k"))) for x in doublings]

    assert swipe(*along_the_slider(6, 4))["k"] == "16"  # where the curves' axis has it
    [(x, y)] = along_the_slider(1)
    assert swipe((x, y), (x, y - 150))["k"] == "16"
    assert float(tab.page.input_value("#slider-k")) == 4


def test_the_goal_and_k_follow_the_pointer_before_the_server_answers(visit):
    tab = visit()
    hold_answers(tab)
    tab.page.mouse.move(*tab.point("a.yard", 6.6, 2.5))
    tab.page.mouse.down()
    tab.page.mouse.move(*tab.point("a.yard", 3, 4), steps=3)
    tab.page.mouse.up()
    tab.page.locator("#slider-k").fill("3")
    for yard in ("a.yard", "b.yard"):
        x = tab.in_chart(yard, "({ named }) => named.get('goal').data.x[0]")
        assert x == pytest.approx(3, abs=0.04)
    real = 100 * zoo.train().grade(8)["big"]["real"]
    assert f"real {real:.0f} %" in written(tab, "b.budget")
    assert any(text.startswith("○ 8 endings") for text in written(tab, "b.yard"))
    tab.close_after_outage()


def test_a_dragged_goal_is_graded_and_its_link_reopens_the_view(visit):
    tab = visit("?exam=intervention&k=128&a=twin&b=mid&launch=7&zoo=3&ranks=lines")
    tab.page.mouse.move(*tab.point("a.yard", 6.6, 2.5))
    tab.page.mouse.down()
    tab.page.mouse.move(*tab.point("a.yard", 5, 4), steps=8)
    tab.page.mouse.up()
    assert not tab.settle().page.is_visible("#goal-x")
    tab.click(SETTINGS)
    x, y = (float(tab.page.input_value(f"#goal-{axis}")) for axis in "xy")
    assert (x, y) == pytest.approx((5, 4), abs=0.04)
    real = zoo.train(3).grade(128, Goal(x, y))["twin"]["real"]
    assert f"real {100 * real:.0f} %" in written(tab, "a.budget")
    again = visit(link := tab.shared())
    assert link == tab.page.url
    assert (again.text(), again.numbers()) == (tab.text(), tab.numbers())
    assert "?" not in again.click(SETTINGS).click("[data-reset]").page.url


def test_the_keyboard_moves_the_goal_and_k_and_reaches_every_panel(visit):
    tab = visit()
    tab.page.focus(".goal-handle")
    tab.press("ArrowLeft").page.focus("#slider-k")
    keys = "ArrowRight", "Home", "ArrowRight", "ArrowRight", "ArrowLeft", "End"
    assert [tab.press(key).state()["k"] for key in keys] == ["76", "1", "2", "3", "2", "1024"]
    assert tab.page.url.endswith("?goal=6.5,2.5&k=1024")
    assert tab.numbers()["a.budget.curves"]["k"][-1] == 1024
    tab.page.focus("[data-tour=next]")
    reached = []
    while not tab.page.locator(".guide:focus-within").count():
        reached.append(tab.page.evaluate("document.activeElement.closest('section').className"))
        tab.page.keyboard.press("Tab")
    assert [*dict.fromkeys(reached)] == ["tour", "panel standings", "panel yards", "panel budgets"]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_dot_tells_its_recipe_in_the_themes_colours_and_a_click_chooses_it(visit, theme):
    tab = visit(f"?theme={theme}")
    picture = Image.open(io.BytesIO(tab.page.locator(".board").screenshot())).convert("L")
    assert (np.mean(np.asarray(picture) > 128) < 0.07) == (theme == "dark")
    place = tab.dot("ranking", list(zoo.LESSON).index("cautious"))
    assert "64 units, 500 trials, nudges up to 1.2 m/s" in tab.tooltip(place)
    for selector, style, like in (
        (".bk-Tooltip", "backgroundColor", ".panel"),
        (".bk-tooltip-row-label", "color", ".training"),
        (".bk-tooltip-row-value", "color", "h1"),
    ):
        shown, wanted = (
            tab.page.locator(f"{one}:visible").first.evaluate(f"e => getComputedStyle(e).{style}")
            for one in (selector, like)
        )
        assert shown == wanted
    tab.page.mouse.click(*place)
    tab.page.wait_for_url("**/?a=cautious*")
    [label] = [each for each in labels(tab.settle(), "ranking") if each["text"] == "big-cautious"]
    tab.page.wait_for_timeout(350)  # Bokeh takes any two clicks within 300 ms for a double one
    tab.page.locator("[data-chart=ranking]").click(position={"x": label["x"] - 30, "y": label["y"]})
    tab.page.wait_for_url("**/?a=big-cautious*")


@pytest.mark.parametrize("animated", [True, False])
def test_the_dots_glide_unless_motion_is_unwanted_or_they_follow_k(visit, animated):
    tab = visit(animated=animated)
    heights = """async ({ view, named }, change) => {
      const [{ data_source: shown }] = view.model.renderers
      const [seen, before] = [new Set(), `${shown.data.y}`]
      courtyard.set(change)
      const target = () => `${named.get("ranking.dots").data.y}`
      while (target() === before || `${shown.data.y}` !== target()) {
        seen.add(`${shown.data.y}`)
        await new Promise(requestAnimationFrame)
      }
      return seen.size
    }"""
    assert tab.in_chart("ranking", heights, {"k": "8"}) == 1
    assert (tab.settle().in_chart("ranking", heights, {"goal": "moved"}) > 1) == animated


def test_play_shows_the_endings_then_the_pick_then_the_ball(visit):
    tab = visit(animated=True)
    seen = tab.in_chart(
        "a.yard",
        """async ({ view }) => {
          const marks = (test) => view.model.renderers.find(({ glyph }) => test(glyph))
          const strays = marks((glyph) => glyph.marker?.value === "x").data_source
          const pick = marks((glyph) => glyph.marker?.value === "triangle")
          const path = marks((glyph) => glyph.line_width?.value === 2.5).data_source
          const caption = marks((glyph) => glyph.type === "Text").data_source
          const seen = new Set()
          document.querySelector("[data-play]").click()
          do {
            await new Promise(requestAnimationFrame)
            seen.add(`${[strays.length > 0, pick.visible, path.length > 0].map(Number)}`)
          } while (caption.data.text[0])
          return [...seen]
        }""",
    )
    assert seen == ["0,0,0", "1,0,0", "1,1,0", "1,1,1"]


def test_all_launches_show_their_hits_and_a_tap_opens_one_even_inside_the_goal(visit):
    tab, card = visit(), zoo.train().grade()
    imagined, real = card.endings("narrow")
    hoped, got = (card.goal.hit(endings).sum() for endings in (imagined, real))
    for launch in (card.goal.miss(real).argmax(), card.goal.miss(real).argmin()):
        tab.click("[data-set='launches=all']")
        assert f"In the goal:  ○ {hoped} imagined,  ● {got} real" in written(tab, "a.yard")
        tab.page.mouse.click(*tab.point("a.yard", *real[launch]))
        tab.page.wait_for_url(f"**/?launch={launch}")
        tab.settle()


def test_playing_with_a_step_keeps_its_words_and_the_way_on(visit):
    tab = visit("?step=1")
    assert not tab.page.is_visible("[data-tour=return]")
    assert tab.in_chart("ranking", "({ named }) => named.get('a.ranking.pointer').visible")
    assert "24 %" in tab.click("[data-set='goal=moved']").text(".tour")
    assert tab.page.is_visible("[data-tour=next]")
    assert tab.click("[data-tour=return]").page.url.endswith("?step=1")
    assert "Held-out error picks" in tab.click("[data-tour=close]").text(".top")
    assert not tab.in_chart("ranking", "({ named }) => named.get('a.ranking.pointer').visible")


def test_a_reader_from_the_opening_is_asked_only_to_move_the_goal(visit):
    tab = visit().click(".invitation").set(beat="11").click("a[rel=next]")
    assert tab.text(".top").startswith("Drag the green goal")
    assert "New here?" not in tab.text()
    falls = f"τ falls from {tau('series.held_out')} to {tau('moved.held_out')}"
    assert falls in tab.click("[data-set='goal=moved']").text(".top")
    assert "page=map" in tab.click(".tour .onward").page.url


def test_nothing_gives_a_step_away_until_it_is_revealed(visit):
    tab = visit("?guess=1&projector=1")
    assert "24 %" not in tab.text()
    assert "24 %" in tab.press("ArrowRight").text()
    assert "ranks the models worst?" in tab.click("[data-tour=next]").set(step="2").text()
    assert "imagined" not in tab.page.url
    assert "τ −" not in tab.text()
    assert not tab.page.locator("[data-chart=ranking]").is_visible()
    tab.page.mouse.move(0, 0)
    looks = tab.page.locator(".tile").evaluate_all(
        "tiles => tiles.map((tile) => getComputedStyle(tile)).map((s) => s.background + s.outline)"
    )
    assert len(set(looks)) == 1
    assert "τ −" in tab.click("text=Reveal").text()
    assert tab.text(":focus") == "Next →"
    tab.page.focus("#slider-k")  # a presenter's remote is for the tour
    assert [tab.press("PageDown").state()[name] for name in ("step", "k")] == ["3", "64"]


def test_an_embed_says_what_it_is_of_and_has_no_tour_to_take_keys_or_veil(visit):
    tab = visit("?goal=5,3&k=32&a=plenty&frame=0&only=k,budget&guess=1", size=(700, 520))
    before = tab.state()
    assert tab.click("[data-chart='a.budget']").press("ArrowRight").state() == before
    assert "Goal: (5, 3) m, radius 0.5 m · Model A: plenty · Model B: big" in tab.text()
    assert box(tab, "[data-part=budget]", "[data-part=k]")[1] <= 520
    tab = visit("?only=zoo,misses,comparison")
    assert all(tab.page.is_visible(f"[data-part={p}]") for p in ("zoo", "misses", "comparison"))


def test_a_bad_field_gets_a_note_in_the_screens_words_and_the_others_apply(visit):
    tab = visit("?k=0&a=<img src=x onerror=alert(1)>&goal=there&exam=judged&theme=pink")
    assert "K must be a whole number from 1 to 1,024" in tab.text("#notes")
    assert "<img src=x" in tab.text("#notes")
    assert "Using usual instead" in tab.text("#notes")
    assert "series" not in tab.text("#notes")
    assert tab.page.url.endswith("?exam=judged")


def test_a_chart_is_enlarged_and_saved_with_what_it_is_of(visit):
    tab = visit("?goal=moved&k=32&zoo=3&launch=7&theme=dark")

    def saved(part, tool):
        return tab.click(f"#tools-{part}").download(f"[data-part={part}] [data-chart-tool={tool}]")

    rows = saved("ranking", "csv").decode("utf-8-sig").splitlines()
    assert (len(rows), rows[0][:12]) == (13, "Model,Recipe")
    assert rows[0].endswith(",Zoo,Goal,K,Exam") and rows[12].endswith(",3,moved,32,held-out error")
    assert ",3,moved,32,7,narrow,big" in saved("yard", "csv").decode()
    assert (
        "K,Exact model (%),Model A,A real (%),A imagined (%),Model B"
        in saved("budget", "csv").decode()
    )
    tab.page.evaluate(
        """() => { const { fillText } = CanvasRenderingContext2D.prototype; window.penned = []
          CanvasRenderingContext2D.prototype.fillText = function (...all) {
            penned.push(all[0]); fillText.apply(this, all) } }"""
    )
    assert saved("yard", "png").startswith(b"\x89PNG")
    assert "Zoo: 3 · Goal: moved · K: 32 · Launch: 7" in tab.page.evaluate("penned.join(' ')")
    assert "big-cautious 128 units" in tab.click("#tools-ranking").click(
        "[data-chart-tool=table]"
    ).text("#table")
    chart = tab.press("Escape").page.locator("[data-chart=ranking]")
    usual = chart.bounding_box()["width"]
    assert tab.click("#enlarge-ranking").page.is_visible(".enlarged .tile")
    assert chart.bounding_box()["width"] > 2 * usual
    tab.press("Escape")
    assert chart.bounding_box()["width"] == usual
    tab.page.emulate_media(media="print")
    tab.page.evaluate("dispatchEvent(new Event('beforeprint'))")
    paper = Image.open(io.BytesIO(tab.page.locator(".board").screenshot())).convert("L")
    assert 0.002 < np.mean(np.asarray(paper) < 128) < 0.1
