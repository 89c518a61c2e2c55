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
from app.views.guesses import guesses
from app.views.page import Page

# The scripts hide or resize much of the page for these, and a student's must show no answer.
_RESHAPING = {"class", "frame", "hide", "only", "projector"}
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
    text = _text(page) if with_text and _RESHAPING.isdisjoint(link) else None
    return shell.served(
        page,
        image=f"{protocol}://{request.host}{image}",
        theme=link["theme"] if link.get("theme") in ("light", "dark") else None,
        early={"text": text, **_held_back(page, link)} if text else None,
    )


def _held_back(page: type[Page], link: Mapping[str, str]) -> dict[str, Any]:
    """What must not show yet: the bare link's results if this link has other settings, and the
    answers to open guesses, by the rule of veils.js."""
    asked = {guess.name for guess in guesses([page]).values()}
    defaults = page.default_state()
    has_settings = any(link[n] != defaults[n] for n in link.keys() & defaults.keys() - asked)
    is_veiling = link.get("guess") == "1" or not has_settings
    return {
        "has_settings": has_settings,
        "is_veiling": is_veiling,
        "veiled": sorted(asked - link.keys()) if is_veiling else [],
    }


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
