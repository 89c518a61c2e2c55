"""The lesson as a reader meets it: one page after another, guessing, and looking words up."""

import re

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from app.views import glossary
from tests.serving import ROOT

LOADED_FONTS = "[...document.fonts].filter((f) => f.status === 'loaded').map((f) => f.family)"


def test_a_skip_outlasts_back_and_a_reload(visit):
    tab = visit("?page=map")
    assert not tab.page.is_visible("[data-part=shared]")
    tab.click('[data-set="fails=skip"]').go("glossary").back().reload()
    assert tab.slot("fails.reply").startswith("The answer: In the left half")
    assert tab.page.is_visible("[data-part=shared]")


@pytest.mark.parametrize(
    ("link", "part", "shows"),
    [
        ("?page=price&p1=60", "on-tell", True),
        ("?page=price&p1=60&guess=1", "on-tell", False),
        ("?page=price&clean=300", "unbroken", True),
        ("?page=why&guess=1#wind", "trials", True),
        ("?page=map&frame=0", "shared", True),
        ("?page=why&guess=1&frame=0&only=model,log", "log", True),
    ],
)
def test_a_link_to_a_place_or_a_setting_and_an_embed_show_their_result(visit, link, part, shows):
    assert visit(link).page.is_visible(f'[data-part="{part}"]') == shows


def test_every_documented_place_comes_into_view(visit):
    tab = visit("?page=glossary")
    table = (ROOT / "docs/links.md").read_text("utf-8")
    rows = re.findall(r"^\| `(\w+)`.*\| ((?:`#\w+`,? )+)\|$", table, re.MULTILINE)
    assert len(rows) >= 7
    for page, places in rows:
        for place in re.findall(r"#\w+", places):
            tab.follow(f"?page={page}{place}")
            expect(tab.page.locator(place)).to_be_in_viewport(timeout=60_000)


def test_the_keyboard_stops_once_at_a_term_and_a_charts_menu_has_its_live_title(visit):
    tab = visit("?page=why&model=big#log")
    stops = tab.page.locator("[data-term][tabindex]:visible")
    terms = [stop.get_attribute("data-term") for stop in stops.all()]
    assert 5 < len(terms) == len(set(terms)) < 16
    name = re.compile("Table and downloads. The nudges that big has seen")
    expect(tab.page.locator("[data-part=log] summary")).to_have_accessible_name(name)


@pytest.mark.parametrize("link", ["?k=32", "?page=why#search"])
def test_on_paper_every_chart_is_whole(visit, link):
    page = visit(link).page
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 1000})
    stages = page.locator(".stage:visible").all()
    assert len(stages) >= 2
    for stage in stages:
        box = stage.locator("canvas:visible").bounding_box()
        assert 200 < box["width"] <= 700 - box["x"]


@pytest.mark.parametrize("width", [420, 1000])
def test_the_maps_embed_fits_the_height_that_share_writes(visit, width):
    tab = visit("?page=map&widest=skip").click("[data-share]").click("#share-parts [value=map]")
    frame = BeautifulSoup(tab.page.input_value("#share-embed"), "html.parser").iframe
    height = int(frame["height"])
    key = visit(frame["src"], size=(width, height)).page.locator(".key:visible").bounding_box()
    assert key["y"] + key["height"] <= height


def test_a_term_in_a_live_passage_shows_its_meaning_to_a_pointer_a_finger_and_a_key(visit):
    tab = visit("?page=first&model=scarce", size=(360, 740), has_touch=True)
    term, tip = tab.page.locator("[data-slot=on-split] .term"), tab.page.locator("#meaning")
    term.scroll_into_view_if_needed()
    for ask in term.hover, term.tap, lambda: term.press("Enter"):
        ask()
        assert tip.inner_text() == glossary.MEANINGS["scarce"]
        box = tip.bounding_box()
        assert 0 <= box["x"] <= 360 - box["width"]
        assert 0 <= box["y"] <= 740 - box["height"]
        assert tab.press("Escape").text("#meaning") == ""


def test_a_link_of_the_self_check_lands_on_its_figure(visit):
    tab = visit("?page=check&imagined=no", size=(360, 740)).click(".reply a")
    assert 0 <= tab.page.locator("#search").bounding_box()["y"] < 100
    assert "Courtyard Maths" in " ".join(tab.page.evaluate(LOADED_FONTS))


def test_the_checklist_prints_on_one_page(visit):
    tab = visit("?page=end&theme=dark")
    tab.page.evaluate("() => { window.print = () => {} }")  # a test cannot answer the dialog
    margin = dict.fromkeys(("top", "right", "bottom", "left"), "15mm")
    for paper in "A4", "Letter":
        pdf = tab.click("[data-print-sheet]").page.pdf(format=paper, margin=margin)
        assert len(re.findall(rb"/Type /Page\b", pdf)) == 1
