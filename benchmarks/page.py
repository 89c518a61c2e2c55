"""The board in a real browser: python -m benchmarks.page [CHECKOUT ...]

Each CHECKOUT is another copy of the project, whose server takes turns with this one's, as a
baseline. The same board made of Panel's widgets is in benchmarks.component.
"""

import contextlib
import statistics
import sys
from collections import defaultdict

import psutil
from playwright.sync_api import sync_playwright

from benchmarks.first_visit import slow_link
from tests.serving import COURTYARD, ROOT, Server, free_port, launch_chromium

ROUNDS, BUDGETS = 5, range(4, 129, 2)
_PAINTED = """async () => {
  const frame = () => new Promise(requestAnimationFrame)
  while (document.querySelector("main")?.ariaBusy !== "false") await frame()
  await frame()
  await new Promise((resolve) => setTimeout(resolve))  // runs once that frame has been painted
  return performance.now()
}"""
_MOVE = f"""async (k) => {{
  const start = performance.now()
  courtyard.set({{ k: `${{k}}` }})
  return (await ({_PAINTED})()) - start
}}"""

# A visitor taps an exam as soon as the scripts run. This is when its answer has been painted.
_FIRST_TAP = """async () => {
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))
  while (!window.courtyard) await frame()
  const { current } = await import("core/state")
  courtyard.set({ exam: "coverage" })
  while (current.state.exam !== "coverage") await frame()
  await frame()
  return performance.now()
}"""


class Site:
    def __init__(self, stack, checkout):
        port, self.far_port = free_port(), free_port()
        options = ["--port", str(port), "--origins", f"localhost:{self.far_port}"]
        command = [*COURTYARD, "serve", "--no-browser", *options]
        env = {"PYTHONPATH": str(checkout)}
        server = Server(command=command, port=port, cwd=checkout, env=env, prepare=True)
        self.server = stack.enter_context(server).warmed()
        slow_link(self.far_port, port)
        self.measured = defaultdict(list)

    def cpu_ms(self):
        return 1000 * sum(psutil.Process(self.server.process.pid).cpu_times()[:2])

    def measure(self, browser, what, url, budgets):
        with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
            page = context.new_page()
            page.goto(url, wait_until="commit")
            self.measured[f"{what}: first painted"].append(page.evaluate(_PAINTED))
            before = self.cpu_ms()
            times = [page.evaluate(_MOVE, k) for k in budgets]
            self.measured[f"{what}: a move of K, CPU"].append((self.cpu_ms() - before) / len(times))
            self.measured[f"{what}: a move of K, painted"].append(statistics.median(times))

    def tap_at_once(self, browser, url):
        with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
            page = context.new_page()
            page.goto(url, wait_until="commit")
            self.measured["150 ms away: first tap answered"].append(page.evaluate(_FIRST_TAP))


def main(checkouts):
    with contextlib.ExitStack() as stack:
        browser = launch_chromium(stack.enter_context(sync_playwright()))
        sites = {checkout: Site(stack, checkout) for checkout in checkouts}
        for number in range(ROUNDS):
            for site in sites.values():
                url, far = site.server.url, f"http://localhost:{site.far_port}/"
                site.measure(browser, "known views", url, BUDGETS)
                site.measure(browser, "new views", f"{url}?zoo={100 + number}", BUDGETS)
                site.measure(browser, "150 ms away", far, BUDGETS[::4])
                site.tap_at_once(browser, far)
    for checkout, site in sites.items():
        print(checkout)
        for what, times in site.measured.items():
            spread = f"{min(times):.1f} to {max(times):.1f}"
            print(f"  {what:36}{statistics.median(times):8.1f} ms  ({spread})")


if __name__ == "__main__":
    main([ROOT, *sys.argv[1:]])
