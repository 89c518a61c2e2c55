import os

import pytest

from courtyard.kernels import limit_threads

limit_threads()


@pytest.fixture(scope="session")
def needs():
    """Skip a test for want of a program, except in CI, which installs them all."""

    def check(found, what):
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs {what}.")
        return found

    return check
