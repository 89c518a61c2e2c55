"""A connection that dies without closing, and a browser that could never make one."""

from playwright.sync_api import expect

from tests.browser.classroom import PHONE, ask, press, shows, start_class
from tests.serving import Proxy

COUNT_ATTEMPTS = """window.attempts = 0
window.WebSocket = class extends WebSocket { constructor(url) { super(url); attempts++ } }"""


def test_a_silent_link_is_noticed_and_mended_within_ten_seconds_with_nothing_lost(visit, server):
    """The seconds are the pages' own, so that a busy machine does not count."""
    lecturer = start_class(visit, f"{server.url}?page=glossary")
    ask(lecturer, "price.cost")
    with Proxy(server) as proxy:
        tabs = student, reader = (
            visit(f"{proxy.url}?page=glossary&class={lecturer.code}", **PHONE),
            visit(proxy.url),
        )
        for tab in tabs:
            tab.page.clock.install(time=0)
            tab.page.add_init_script(COUNT_ATTEMPTS)
            tab.reload()
        shows(student, "Your vote")
        for tab in tabs:
            tab.page.clock.pause_at(3600)
        proxy.sleep()
        student.page.evaluate("document.querySelector('[data-do=\"pick 1\"]').click()")
        reader.page.evaluate("courtyard.set({ k: '128' })")
        for tab in tabs:
            tab.page.clock.run_for(10_000)
            shows(tab, "The connection to the server is lost", "#connection")
        shows(student, "Reconnecting", "#class-bar")
        assert "Counted" not in student.text("#stage")
        lecturer.page.evaluate("courtyard.open('?page=game')")

        proxy.wake()
        for tab in tabs:
            before, waited = tab.page.evaluate("attempts"), 0
            while tab.page.evaluate("attempts") == before:
                assert (waited := waited + 500) <= 10_000
                tab.page.clock.run_for(500)
            expect(tab.page.locator("#connection")).to_be_empty()
            tab.page.clock.resume()
        shows(lecturer, "1 of 1 have voted")
        assert reader.settle().slot("b.real") == "50 %"
        press(lecturer, "Back to the lesson")
        expect(student.page.locator("#launch-all")).to_be_visible()
        for tab in tabs:
            tab.close_after_outage()


def test_an_old_browser_is_told_that_it_is_too_old(visit):
    tab = visit("?page=glossary")
    tab.page.route("**/?page=glossary", without_import_maps)
    tab.page.reload()
    shows(tab, "This browser is too old", "#connection")
    expect(tab.page.locator("#connection")).to_be_in_viewport()
    tab.page.close()
    tab.problems = [text for text in tab.problems if "module specifier" not in text]


def without_import_maps(route):
    response = route.fetch()
    old = '<script>delete HTMLScriptElement.supports</script><script type="unknown">'
    route.fulfill(response=response, body=response.text().replace('<script type="importmap">', old))
