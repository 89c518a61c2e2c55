"""A browser tab on Courtyard, in the terms that the tests speak."""

import copy
import json
from urllib.parse import urlsplit

_CHART = """async (name) =>
  (await import("charts/charts")).chartIn(document.querySelector(`[data-chart="${name}"]`))"""

# Whether the page is still idle once its address is written and its charts have had their frames.
_PAINTED_AND_LINKED = """async () => {
  const { link } = await import("core/state")
  const isLinked = () => link() === location.href.split("#")[0]
  for (let frame = 0; frame < 3 || (frame < 60 && !isLinked()); frame++) {
    await new Promise(requestAnimationFrame)
  }
  return document.querySelector("main").ariaBusy === "false"
}"""

CUT_AFTER_NEXT_REQUEST = """() => {
  const { send } = WebSocket.prototype
  WebSocket.prototype.send = function (text) {
    send.call(this, text)
    if (!text.includes('"page"')) return
    WebSocket.prototype.send = send
    this.close()
  }
}"""


class Tab:
    def __init__(self, browser, url, size=(1366, 768), animated=False, **options):
        """Nothing glides unless it is `animated`, since every frame is painted in software."""
        viewport = dict(zip(("width", "height"), size, strict=True))
        motion = "no-preference" if animated else "reduce"
        context = browser.new_context(viewport=viewport, reduced_motion=motion, **options)
        context.route(self._is_outside, self._block)
        self.problems = []
        self._open(context, url)

    def twin(self, url):
        """Another tab of the same browser."""
        other = copy.copy(self)
        other._open(self.page.context, url)
        return other

    def _open(self, context, url):
        self.page = context.new_page()
        self.page.on("pageerror", lambda error: self.problems.append(str(error)))
        self.page.on("dialog", lambda dialog: self.problems.append("A script opened a dialog"))
        self.page.on("console", self._hear)
        self.page.goto(url)
        if self.page.locator("#config").count():
            self.settle()

    def settle(self):
        while True:
            self.page.wait_for_selector("main[aria-busy=false]", state="attached", timeout=90_000)
            if self.page.evaluate(_PAINTED_AND_LINKED):
                return self

    def click(self, selector):
        self.page.locator(selector).first.click()
        return self.settle()

    def go(self, page):
        """By the menu."""
        self.page.click("#menu summary")
        return self.click(f"#menu [data-page={page}]")

    def follow(self, link):
        """As a link in the page would, which spares loading the site again."""
        self.page.evaluate("(link) => courtyard.open(link)", link)
        return self.settle()

    def back(self):
        self.page.go_back()
        return self.settle()

    def forward(self):
        self.page.go_forward()
        return self.settle()

    def reload(self):
        self.page.reload()
        return self.settle()

    def cut_after_next_request(self):
        """The request reaches the server, and its answer never comes."""
        self.page.evaluate(CUT_AFTER_NEXT_REQUEST)
        return self

    def shared(self, what="link"):
        """The "link" or "embed" that Share offers."""
        if not self.page.is_visible("[data-share]"):
            self.page.click("#menu summary")
        text = self.click("[data-share]").page.input_value(f"#share-{what}")
        self.page.click("#share [data-close]")
        return text

    def state(self):
        return self.page.evaluate("async () => (await import('core/state')).current.state")

    def set(self, **fields):
        self.page.evaluate("fields => courtyard.set(fields)", fields)
        return self.settle()

    def enter(self, field, text):
        self.page.fill(f"#field-{field}", str(text))
        return self.press("Enter")

    def press(self, key):
        self.page.keyboard.press(key)
        return self.settle()

    def upload(self, name, content):
        self.page.set_input_files(
            "input[type=file]", {"name": name, "mimeType": "text/plain", "buffer": content}
        )
        return self.settle()

    def download(self, selector):
        with self.page.expect_download() as saving:
            self.page.locator(selector).first.click()
        return saving.value.path().read_bytes()

    def text(self, selector="main"):
        return " ".join(self.page.locator(selector).first.inner_text().split())

    def slot(self, name):
        """Also where it waits in one of the board's drawers."""
        slot = self.page.locator(f'[data-slot="{name}"]').first
        words = slot.evaluate("e => (e.closest('.drawer') ? e.textContent : e.innerText)")
        return " ".join(words.split())

    def numbers(self):
        """Every number in every chart, by the name of its source."""
        text = self.page.evaluate(
            """async () => {
              const { chartIn } = await import("charts/charts")
              const charts = [...document.querySelectorAll("[data-chart]")].map(chartIn)
              const models = charts.flatMap(({ named }) => [...named])
              const sources = models.filter(([, model]) => model.data)
              const entries = sources.map(([name, { data }]) => [name, data])
              return JSON.stringify(Object.fromEntries(entries))
            }"""
        )
        return json.loads(text)

    def in_chart(self, chart, function, *arguments):
        """Call JavaScript with the chart's Bokeh view and document."""
        call = f"async ([name, more]) => ({function})(await ({_CHART})(name), ...more)"
        return self.page.evaluate(call, [chart, arguments])

    def point(self, chart, x, y):
        """Where a chart's (x, y) is in the window, once the chart is scrolled into view."""
        return self.in_chart(
            chart,
            """({ view }, x, y) => {
              view.el.scrollIntoView({ block: "nearest" })
              const { left, top } = view.el.getBoundingClientRect()
              return [left + view.frame.x_scale.compute(x), top + view.frame.y_scale.compute(y)]
            }""",
            x,
            y,
        )

    def dot(self, chart, row):
        dots = self.numbers()[f"{chart}.dots"]
        return self.point(chart, dots["x"][row], dots["y"][row])

    def tooltip(self, place):
        self.page.mouse.move(place[0] + 1, place[1])
        self.page.mouse.move(*place)
        return self.text(".bk-tooltip-content:visible")

    def close_after_outage(self):
        """A browser reports each connection that fails, and here some were meant to."""
        self.page.close()
        self.problems[:] = [text for text in self.problems if "connect" not in text.lower()]

    def _hear(self, message):
        if message.type == "error":
            self.problems.append(message.text)

    def _is_outside(self, url):
        address = urlsplit(url)
        is_local = address.hostname in ("localhost", "127.0.0.1")
        return address.scheme not in ("file", "blob") and not is_local

    def _block(self, route):
        self.problems.append(f"Asked another host: {route.request.url}")
        route.abort()
