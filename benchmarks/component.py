"""`app.Board` under `panel serve`, in a real browser: python -m benchmarks.component

This is the hosted page's baseline: the same state and charts, under Panel's widgets.
"""

import itertools
import sys
import tempfile
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from app.pages.zoo_state import budget_field
from tests.serving import Server, free_port, launch_chromium

VISITS, MOVES = 3, 100
_SHOWS_K = """(k) => window.Bokeh?.index.roots.length && [...Bokeh.documents[0].all_models].some(
  ({ name, data }) => name === "budget.k" && data.k[0] === k)"""


def opened(browser, url):
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(120_000)
    page.goto(url)
    page.wait_for_selector(".finding")
    return page


def main():
    stops = [int(stop) for stop in budget_field().stops]
    here, low, high = (stops.index(k) for k in (64, 4, 128))
    sweep = [*range(here, high), *range(high, low, -1), *range(low, here)]  # and round again
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        script, port = Path(folder, "board_app.py"), free_port()
        script.write_text("import app\napp.Board().servable()\n")
        serve = [sys.executable, "-m", "panel", "serve", str(script), "--address", "127.0.0.1"]
        with Server(command=[*serve, "--port", str(port)], port=port, path="/board_app") as server:
            browser, process = launch_chromium(playwright), psutil.Process(server.process.pid)

            def cpu_ms():
                return 1000 * sum(process.cpu_times()[:2])

            page = opened(browser, server.url)
            page.locator(".noUi-handle").first.focus()
            moves, before = itertools.pairwise(itertools.cycle(sweep)), cpu_ms()
            for old, new in itertools.islice(moves, MOVES):
                page.keyboard.press("ArrowRight" if new > old else "ArrowLeft")
                page.wait_for_function(_SHOWS_K, arg=stops[new])
            print(f"A move of K: {(cpu_ms() - before) / MOVES:.1f} ms of CPU")

            before = cpu_ms()  # last, or clearing these visits away would be charged to the moves
            for _ in range(VISITS):
                opened(browser, server.url).close()
            print(f"A visit: {(cpu_ms() - before) / VISITS:.0f} ms of CPU")


if __name__ == "__main__":
    main()
