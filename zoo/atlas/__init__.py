"""The failure atlas. A module here that defines `ROW` and `run` is a row of it."""

import functools
from types import ModuleType

from zoo.experiments import discover


@functools.cache
def rows() -> dict[str, ModuleType]:
    """The rows' modules by name, in the atlas's order."""
    return dict(sorted(discover(__name__).items(), key=lambda found: found[1].ROW.number))
