import os

import pytest

from courtyard.kernels import limit_threads

limit_threads()

MARKERS = {
    "elsewhere": "checks packages and other browsers, and runs only under `-m elsewhere`",
    "browser": "drives Chromium (the rest of tests/browser)",
    "slow": "needs no browser, but takes long",
    "quick": "is none of those: `-m quick` runs these",
}


def pytest_configure(config):
    for name, meaning in MARKERS.items():
        config.addinivalue_line("markers", f"{name}: {meaning}")


@pytest.hookimpl(tryfirst=True)  # ahead of the choice by -m
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("elsewhere"):
            continue
        if item.path.parent.name == "browser":
            item.add_marker("browser")
        elif not item.get_closest_marker("slow"):
            item.add_marker("quick")


@pytest.fixture(scope="session", autouse=True)
def own_cache_folder(tmp_path_factory):
    """Stopping rules that the tests build stay out of the user's cache."""
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("platformdirs.user_cache_path", lambda name: folder)
        yield


@pytest.fixture(scope="session")
def needs():
    """Skip a test for want of a program, except in CI, which installs them all."""

    def check(found, what):
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs {what}.")
        return found

    return check
