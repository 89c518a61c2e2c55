import functools
import subprocess
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.tab import Tab
from tests.serving import COURTYARD, ROOT, Server, launch_chromium


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="package")
def browser(needs):
    with sync_playwright() as playwright:
        yield needs(launch_chromium(playwright), "Chrome or Chromium on this machine")


@pytest.fixture(scope="package")
def server():
    with Server() as running:
        yield running.warmed()
        assert "Traceback" not in running.output


@pytest.fixture(scope="package")
def offline_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("export") / "lesson.html"
    subprocess.run([*COURTYARD, "export", file, "--goal", "2,4,0.8"], cwd=ROOT, check=True)
    return file


@pytest.fixture
def site(tmp_path):
    """Somebody else's site. Give it a page's HTML, and get the page's address."""
    handler = functools.partial(QuietHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as listening:
        threading.Thread(target=listening.serve_forever, args=(0.05,), daemon=True).start()

        def publish(html):
            head = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">'
            (tmp_path / "index.html").write_text(head + html, "utf-8")
            return f"http://127.0.0.1:{listening.server_port}/"

        yield publish
        listening.shutdown()


@pytest.fixture
def visit(browser, request):
    """Opens a link in a new browser profile. No test may leave an error in the console, or ask
    anything of another host."""
    tabs = []

    def open_link(link="", **options):
        url = link if "://" in link else request.getfixturevalue("server").url + link
        tabs.append(Tab(browser, url, **options))
        return tabs[-1]

    yield open_link
    for tab in tabs:
        tab.page.context.close()
    assert [problem for tab in tabs for problem in tab.problems] == []
