"""Firefox and WebKit, as the machine has them. Playwright drives only its own builds of these."""

import contextlib
import os
import shutil
import subprocess
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait


@contextlib.contextmanager
def firefox(needs):
    options = webdriver.FirefoxOptions()
    options.binary_location = needs(
        shutil.which("firefox-esr") or shutil.which("firefox"), "Firefox"
    )
    options.add_argument("-headless")
    service = webdriver.FirefoxService(needs(shutil.which("geckodriver"), "geckodriver"))
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextlib.contextmanager
def webkit(needs):
    found = next(Path("/usr/lib").glob("*/webkit*gtk-*/MiniBrowser"), None)
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(needs(found, "WebKitGTK's MiniBrowser"))
    options.add_argument("--automation")
    path = needs(shutil.which("WebKitWebDriver"), "WebKitWebDriver")
    with _display(needs(shutil.which("Xvfb"), "Xvfb")) as display:
        service = webdriver.WebKitGTKService(path, env=os.environ | {"DISPLAY": display})
        with webdriver.WebKitGTK(options, service) as driver:
            yield driver


@contextlib.contextmanager
def _display(xvfb):
    """WebKitGTK has no headless mode."""
    command = [xvfb, "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            yield f":{screen.stdout.readline().strip()}"
        finally:
            screen.terminate()


class Window:
    """What a journey needs of `Tab`, through WebDriver."""

    def __init__(self, driver):
        self.driver = driver
        driver.set_window_size(1366, 900)

    def open(self, url):
        self.driver.get(url)
        return self.settle()

    def settle(self):
        """Wait for the last answer. An error from then on fails the next wait."""
        self.until("document.querySelector('main[aria-busy=false] *')")
        self.run(
            """window.errors ??= (
                 addEventListener("error", ({ message }) => errors.push(message)),
                 addEventListener("unhandledrejection", ({ reason }) => errors.push(`${reason}`)),
                 [])"""
        )
        assert [text for text in self.run("errors") if "ResizeObserver" not in text] == []
        return self

    def until(self, condition):
        wait = WebDriverWait(self.driver, 90, poll_frequency=0.1)
        wait.until(lambda _: self.run(f"Boolean({condition})"), condition)
        return self

    def run(self, expression):
        return self.driver.execute_script(f"return ({expression})")

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def click(self, selector):
        target = self.find(selector)
        self.driver.execute_script("arguments[0].scrollIntoView({ block: 'center' })", target)
        target.click()
        return self.settle()

    def go(self, page):
        return self.click("#menu summary").click(f"#menu [data-page={page}]")

    def type(self, field, text):
        """Without Enter."""
        self.click(f"#field-{field}").run(f"document.querySelector('#field-{field}').select()")
        self.find(f"#field-{field}").send_keys(text)
        return self

    def text(self, selector):
        return " ".join(self.find(selector).get_property("textContent").split())

    def slot(self, name):
        return " ".join(self.find(f'[data-slot="{name}"]').get_property("textContent").split())

    def painted_charts(self):
        """The charts that have more than a few colours on their canvas."""
        return self.driver.execute_async_script(
            """const module = document.createElement("script")
            window.report = arguments[0]
            module.type = "module"
            module.textContent = `
              import { canvasOf } from "charts/bokeh_internals"
              import { chartIn } from "charts/charts"
              await new Promise((resolve) => setTimeout(resolve, 300))
              const painted = [...document.querySelectorAll("[data-chart]")].filter((place) => {
                if (!place.offsetWidth) return false
                const canvas = canvasOf(chartIn(place).view)
                const { width, height } = canvas
                const { data } = canvas.getContext("2d").getImageData(0, 0, width, height)
                return new Set(new Uint32Array(data.buffer)).size > 50
              })
              report(painted.map((place) => place.dataset.chart))`
            document.head.append(module)"""
        )
