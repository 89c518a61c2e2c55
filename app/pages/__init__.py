"""The pages. A module here that defines one is in the menu: nothing else needs to know."""

import importlib
import pkgutil
from collections.abc import Iterator

from app.page import Page


def _discover() -> Iterator[type[Page]]:
    for found in pkgutil.iter_modules(__path__):
        for member in vars(importlib.import_module(f"{__name__}.{found.name}")).values():
            if isinstance(member, type) and issubclass(member, Page) and "key" in vars(member):
                yield member


PAGES = {page.key: page for page in sorted(_discover(), key=lambda page: page.order)}
