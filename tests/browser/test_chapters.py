import io

from PIL import Image

import zoo
from zoo import atlas

CONTROLS = [
    ("ladder", "k", 1, "so nothing can rank them"),
    ("why", "wind", 0, "finds 100.0 %"),
    ("price", "p1", 40, "No number will do"),
    ("price", "clean", 300, "0.994 %"),
    ("price", "accuracy", 50, "more launches do not help"),
    ("first", "k", 128, "ceiling here is 100 %"),
]


def test_a_chapter_opens_from_the_menu_and_follows_a_control(visit):
    tab = visit("?page=about")
    for page, field, value, then in CONTROLS:
        tab.go(page).page.locator(f"#field-{field}").dispatch_event("reveal")
        before, usual = tab.numbers(), tab.page.input_value(f"#field-{field}")
        assert then not in tab.text()
        assert then in tab.enter(field, value).text()
        assert tab.numbers() != before
        assert tab.enter(field, usual).back().page.title().startswith("About")


def test_every_row_of_the_atlas_has_a_picture_that_follows_its_knob(visit):
    tab = visit("?page=atlas&drift=skip")
    for name, row in atlas.rows().items():
        assert row.ROW.caught_by in tab.click(f'[data-set="row={name}"]').slot("exams")
        before = tab.numbers()
        tab.page.focus(f"#slider-{name}")
        tab.press("Home" if row.ROW.knob.default == row.ROW.knob.values[-1] else "End")
        assert tab.numbers() != before, name


def in_view(tab, selector):
    box = tab.page.locator(selector).first.bounding_box()
    return 0 <= box["y"] < tab.page.viewport_size["height"] / 2


def test_a_dot_of_the_ladder_is_counted_and_then_opens_its_zoo(visit):
    tab = visit("?page=ladder&goal=moved&k=32")
    dots = tab.numbers()["zoos.dots"]
    row = max(range(40, 60), key=dots["x"].__getitem__)
    tab.page.mouse.click(*tab.dot("zoos", row))
    tab.page.wait_for_url(f"**zoo={dots['detail1'][row]}")
    tau = f"τ = {dots['x'][row]:+.2f}"
    assert tau in tab.settle().slot("count")
    assert in_view(tab, "#count")
    assert tau in tab.click("[data-slot=count] a").slot("verdict")


def test_the_atlass_table_brings_its_failure_into_view(visit):
    tab = visit("?page=atlas&drift=80", size=(360, 640)).click('table [data-set="row=contact"]')
    assert tab.slot("failure") == "10. Blurring the bounce"
    assert in_view(tab, "#failure")
    assert "Not this time" in tab.slot("drift.reply")


def test_the_self_check_shows_evidence_only_after_an_answer_and_can_be_cleared(visit):
    tab = visit("?page=check")
    assert tab.numbers() == {}
    assert "✗ Not this time" in tab.click('[data-set="error=yes"]').slot("error.reply")
    assert len(tab.numbers()["error-chart.data"]["x"]) == 20
    assert "formula gives 388" in tab.click('[data-set="gap=1"]').slot("gap.reply")
    assert tab.click("main [data-reset]").slot("gap.reply") == ""


def test_a_click_under_the_maps_ring_moves_the_goal(visit):
    tab = visit("?page=map#map").click(".fold summary")
    tab.page.mouse.click(*tab.point("map", 6.73, 2.66))
    tab.page.wait_for_url("**goal=6.7,2.7#map")
    best = zoo.train().grade(goal=(6.7, 2.7)).real.max()
    assert f"highest real success, {100 * best:.0f} %" in tab.settle().slot("here")
    assert "big" in tab.click('[data-set="show=model"]').numbers()["map.names"]["label"]


def test_a_resize_leaves_no_mark_at_a_charts_left_edge(visit):
    tab = visit("?page=paying&peeks=skip")
    screen = Image.open(io.BytesIO(tab.page.screenshot(full_page=True))).convert("L")
    for chart in tab.page.locator("[data-chart]:visible").all():
        box = chart.bounding_box()
        left, bottom = round(box["x"]), round(box["y"] + box["height"])
        assert screen.crop((left, bottom - 22, left + 1, bottom)).getextrema() == (255, 255)
