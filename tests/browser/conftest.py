import pytest
from playwright.sync_api import sync_playwright

from tests.browser.tab import Tab
from tests.serving import Server, launch_chromium


@pytest.fixture(scope="package")
def browser(needs):
    with sync_playwright() as playwright:
        yield needs(launch_chromium(playwright), "Chrome or Chromium on this machine")


@pytest.fixture(scope="package")
def server(browser):
    with Server() as running:
        yield running.warmed()
        assert "Traceback" not in running.output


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
