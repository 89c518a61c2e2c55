import contextlib

import pytest

from tests.serving import fetch, panel_serve

_PLACES = """() => [...document.querySelectorAll("main :is(h1, h2, p, figure, button)")]
  .filter((each) => each.checkVisibility() && !each.matches("#aim, .goal-handle"))
  .map((each) => [each.tagName, Math.round(each.getBoundingClientRect().top + scrollY)])"""
_SOCKETS_WAIT = """{
  const { send } = WebSocket.prototype, held = []
  WebSocket.prototype.send = function (text) { held.push([this, text]) }
  window.release = () => {
    WebSocket.prototype.send = send
    for (const [socket, text] of held) socket.send(text)
  }
}"""


@contextlib.contextmanager
def page_in(browser, size=(390, 800), **options):
    viewport = dict(zip(("width", "height"), size, strict=True))
    with browser.new_context(viewport=viewport, **options) as context:
        yield context.new_page()


def without_scripts(page, url):
    """The page as it is painted before any of its scripts has run."""
    html = fetch(url).read().decode()
    page.set_content(html[: html.index('<script type="importmap">')])


@pytest.mark.parametrize("size", [(390, 800), (1366, 768)])
@pytest.mark.parametrize("key", ["start", "zoo", "why", "pendulum"])
def test_nothing_moves_when_the_page_comes_alive(browser, server, visit, key, size):
    alive = visit(f"?page={key}", size=size)
    with page_in(browser, size, reduced_motion="reduce") as page:
        without_scripts(page, f"{server.url}?page={key}")
        assert page.evaluate(_PLACES) == alive.page.evaluate(_PLACES)


def test_what_a_reader_does_before_the_first_answer_is_kept(browser, server, visit):
    visit("?page=pendulum")
    with page_in(browser) as page:
        page.add_init_script(_SOCKETS_WAIT)
        page.goto(f"{server.url}?page=pendulum")
        assert not page.is_visible("#swing")
        page.click('[data-set="shared=full"]')
        page.click(".fold summary")
        scroll = page.evaluate("scrollY")
        page.evaluate("release()")
        page.wait_for_selector("main[aria-busy=false] #rankings")
        assert page.evaluate("scrollY") >= scroll > 0
        assert page.locator(".fold[open]").count() == 1 and not page.is_visible("#swing")


def test_the_controls_answer_before_bokeh_has_come_and_the_charts_then_agree(visit):
    tab, held = visit("?page=about"), []
    tab.page.route("**/bokeh.min.js*", lambda route: held.append(route))
    tab.page.goto(tab.page.url.partition("?")[0], wait_until="domcontentloaded")
    tab.page.wait_for_selector("#early", state="detached")
    tab.page.click("[data-set='exam=intervention']")
    tab.page.get_by_text("Intervention error picks").wait_for()
    assert tab.page.get_attribute("main", "aria-busy") == "true"
    held[0].continue_()
    assert tab.settle().numbers() == visit("?exam=intervention").numbers()


def test_a_link_to_other_settings_does_not_show_the_bare_links_results(browser, server, visit):
    visit("?page=pendulum")
    with page_in(browser, color_scheme="dark") as page:
        without_scripts(page, f"{server.url}?page=pendulum&retraining=3")
        assert page.is_visible("h1") and not page.is_visible('[data-slot="score-a"]')
        assert page.evaluate("getComputedStyle(document.body).colorScheme") == "dark"


def test_a_charts_tools_wait_for_the_chart(browser, server, visit):
    tools = ".chart :is(.menu, .goal-handle, [data-play]):visible"
    assert visit().page.locator(tools).count() > 3
    with page_in(browser) as page:
        without_scripts(page, server.url)
        assert page.locator(".chart").count() and not page.locator(tools).count()


def test_with_no_javascript_all_the_text_can_be_read(browser, server, visit):
    visit("?page=pendulum")
    with page_in(browser, java_script_enabled=False) as page:
        page.goto(f"{server.url}?page=pendulum")
        assert "Sharing is not enough" in page.inner_text("main")


def test_panel_serve_sends_the_same_text_and_the_picture(browser, server):
    with panel_serve() as other:
        for url in (server.url, other.url):
            with page_in(browser, java_script_enabled=False) as page:
                assert page.goto(url).headers["content-encoding"] == "gzip"
                assert "narrow" in page.inner_text("main")
                image = page.get_attribute('meta[property="og:image"]', "content")
                assert fetch(image).headers["Content-Type"] == "image/png"
