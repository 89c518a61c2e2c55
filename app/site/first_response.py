"""The first response: a page's tags and text, for a chat's preview, a crawler and a slow phone.

Its text is always that of the page's bare link, from the cache of public views. So it computes
nothing, and it can hold nothing of an upload or a class.
"""

import json
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, urljoin

from markupsafe import Markup

from app.site import shell, view_cache
from app.site.menu import HOME, PAGES
from app.views.page import Page

# With any of these in a link, the scripts hide or resize much of the page, so it gets no text.
_LAYOUT_FIELDS = {"class", "frame", "guess", "hide", "only", "projector"}
_EMPTY_SLOT = re.compile(r'<\w+[^<>]* data-slot="([^"]+)"[^<>]*>(?=</)')
_texts: dict[type[Page], Markup] = {}


def html(request: Any, with_text: bool = True, root_path: str = "/") -> str:
    """For Tornado's request. A server of a user's own zoo sends no text, which is the lesson's."""
    link = dict(parse_qsl(request.query))
    page = PAGES.get(link.get("page", HOME), PAGES[HOME])
    protocol = "https" if request.headers.get("X-Forwarded-Proto") == "https" else request.protocol
    # A chat needs the picture's whole address, with any prefix that a proxy has taken off.
    prefix = request.headers.get("X-Forwarded-Prefix", root_path).rstrip("/")
    image = urljoin(prefix + request.path, f"app/static/previews/{shell.preview(page).name}")
    text = _text(page) if with_text and _LAYOUT_FIELDS.isdisjoint(link) else None
    return shell.served(
        page,
        image=f"{protocol}://{request.host}{image}",
        theme=link["theme"] if link.get("theme") in ("light", "dark") else None,
        early={"text": text, "has_settings": _has_settings(page, link)} if text else None,
    )


def _has_settings(page: type[Page], link: Mapping[str, str]) -> bool:
    """Whether the bare link's results would be wrong for this one, and so must not show."""
    defaults = page.default_state()
    return any(link[name] != defaults[name] for name in link.keys() & defaults.keys())


def _text(kind: type[Page]) -> Markup | None:
    """None until the page has been prepared, or someone has opened it."""
    if kind not in _texts:
        page = kind()
        body, view = view_cache.known_body(page), view_cache.known(page, kind.default_state())
        if body and view:
            _texts[kind] = Markup(_filled(body, view.frame))
    return _texts.get(kind)


def _filled(markup: str, frame: Mapping[str, str]) -> str:
    """With each slot's content in it, which may have slots of its own."""

    def fill(slot: re.Match[str]) -> str:
        return slot[0] + _filled(json.loads(frame.get(slot[1], '""')), frame)

    return _EMPTY_SLOT.sub(fill, str(markup))
