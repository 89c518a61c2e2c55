"""The whole offline copy. Its tests are in one file, so that only one process exports it."""

import html
import random

import pytest

from app.site.menu import PAGES
from app.views import glossary
from tests.browser.test_path import read_the_path
from tests.browser.test_reading import LOADED_FONTS


@pytest.fixture(scope="module")
def exported(browser, offline_file):
    assert offline_file.stat().st_size < 8e6
    return offline_file.as_uri()


def assert_same(offline, served):
    slots = "[...document.querySelectorAll('[data-slot]')].map((slot) => slot.textContent)"
    assert offline.page.evaluate(slots) == served.page.evaluate(slots)
    assert offline.numbers() == served.numbers()
    assert offline.text("#notes") == ""


def test_the_tour_reads_the_same_with_the_network_off(visit, exported):
    offline, served = visit(exported, offline=True), visit()
    assert offline.slot("a.real") == "24 %"
    assert_same(offline, served)
    for _ in range(6):
        assert_same(offline.press("ArrowRight"), served.press("ArrowRight"))
    assert offline.slot("a.name") == "twin"
    assert offline.click('[data-set="goal=2,4,0.8"]').numbers()["goal"]["radius"] == [0.8]
    offline.page.mouse.move(*offline.point("a.yard", 2, 4))
    offline.page.mouse.down()
    offline.page.mouse.move(*offline.point("a.yard", 4.4, 1), steps=3)
    offline.page.mouse.up()
    assert offline.settle().state()["goal"] == "moved"  # the nearest that the file holds
    assert offline.numbers()["goal"]["x"] == [4]


def test_any_view_that_the_file_offers_is_the_servers(visit, exported):
    tabs = offline, served = visit(f"{exported}?page=about", offline=True), visit("?page=about")
    chance = random.Random(0)
    for page in (kind() for kind in PAGES.values() if not kind.needs_server):
        page.read({})
        for tab in tabs:
            tab.go(page.key)
        for _ in range(3 if (offered := page.offline()) else 1):
            view = {n: page.fields()[n].serialise(chance.choice(v)) for n, v in offered.items()}
            for tab in tabs:
                tab.page.evaluate("(view) => courtyard.set(view)", view)
            assert_same(offline.settle(), served.settle())


def test_the_path_can_be_read_on_a_phone(visit, exported):
    read_the_path(visit(f"{exported}?page=start", size=(390, 844), offline=True))


def test_guesses_terms_and_formulas_work_with_the_network_off(visit, exported):
    tab = visit(f"{exported}?page=ladder&guess=1&zoo=7", offline=True)
    assert "Not this time" in tab.click('[data-set="lowest=most"]').slot("lowest.reply")
    assert tab.click(".reply .term").text("#meaning") == glossary.MEANINGS["narrow"]
    assert tab.page.locator("#count").is_visible()  # the link's zoo is set in its fold
    assert not tab.page.locator("#count a").is_visible()  # the file does not hold zoo 7
    assert "Courtyard Maths" in " ".join(tab.page.evaluate(LOADED_FONTS))


def test_the_ks_that_the_export_skips_hold_the_servers_shots(visit, exported):
    """A shot is worked out only where its pick changes, so compare on both sides of each change."""
    offline, served = visit(exported, offline=True), visit()
    page, view = PAGES["zoo"](), {"goal": "moved", "a": "tiny", "b": "twin", "launch": "73"}
    turns = set()
    for side in "ab":
        assert not page.read(view | {"a": view[side]})
        turns |= page.turning_points("shot", "k")
    assert turns
    for k in sorted({1, 128, *turns, *(k - 1 for k in turns)}):
        for tab in (offline, served):
            tab.page.evaluate("(view) => courtyard.set(view)", view | {"k": str(k)})
        assert_same(offline.settle(), served.settle())


def test_the_file_says_what_needs_the_server(visit, exported):
    tab = visit(f"{exported}?zoo=3&goal=4,1.2&k=100", offline=True)
    assert "does not hold zoo = 3" in tab.text("#notes")
    assert tab.page.url.endswith("?goal=moved&k=100")
    assert tab.go("glossary").go("zoo").page.input_value("#field-k") == "100"
    assert "needs the Courtyard server" in visit(f"{exported}?page=audit", offline=True).text()


def test_the_file_links_to_no_page_that_it_lacks(visit, exported):
    tab = visit(f"{exported}?page=paying", offline=True)
    assert "tally" in tab.page.text_content("main")
    for key, page in PAGES.items():
        assert (tab.page.locator(f'a[href^="?page={key}"]').count() == 0) == page.needs_server


def test_only_what_the_file_holds_can_be_followed(visit, exported):
    tab = visit(f"{exported}?page=glossary", offline=True)
    tab.page.evaluate(
        """async () => {
          document.querySelector("main").insertAdjacentHTML("afterbegin",
            '<a id="held" href="?k=16">held</a> <a id="lacking" href="?zoo=7">lacking</a>')
          courtyard.set({})
          await courtyard.open("?zoo=7")
        }"""
    )
    tab.page.wait_for_selector("#lacking:not([href])")
    assert "does not hold zoo = 7" in tab.text("#notes")
    assert tab.page.url.endswith("?page=glossary")
    assert tab.click("#held").state()["k"] == "16"


@pytest.mark.parametrize("how", ["srcdoc", "blob"])
def test_the_menu_works_in_a_frame_with_no_address(visit, exported, offline_file, site, how):
    source = html.escape(offline_file.read_text("utf-8"))
    frame = f'<iframe width="900" height="700" srcdoc="{source}">'
    as_blob = """</iframe><script>
      const frame = document.querySelector("iframe"), text = frame.srcdoc
      frame.removeAttribute("srcdoc")
      frame.src = URL.createObjectURL(new Blob([text], { type: "text/html" }))</script>"""
    inside = visit(site(frame + (as_blob if how == "blob" else "</iframe>"))).page.frame_locator(
        "iframe"
    )
    inside.locator("main[aria-busy=false] h1").wait_for()
    inside.locator("#menu summary").click()
    inside.locator("#menu [data-page=glossary]").click()
    inside.get_by_role("heading", name="What do the words mean?").wait_for()
    assert not inside.locator("[data-share]").is_visible()
