"""The shell: the one HTML file that every page is shown in, served or exported."""

import base64
import functools
import string
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

import bokeh
from bokeh.settings import settings
from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from app.site import menu
from app.views import about, palette
from app.views.guesses import guesses
from app.views.page import Page
from app.views.paths import ASSETS
from app.views.text import templates
from courtyard.results.tables import FORMULA_START
from courtyard.world.goals import PRESETS, Goal
from courtyard.world.physics import HEIGHT, WIDTH

PREVIEWS = Path(__file__).parents[1] / "static" / "previews"
# What a data URL needs no escape for. In base64, the scripts would compress half as well.
_UNESCAPED = "".join(sorted(set(string.punctuation + " ") - set("%#")))
# Settings that mean the same on every page that has them, and so follow a link between two.
_SHARED = "zoo", "goal", "k", "exam", "model", "a", "b"


def _page_config(page: type[Page]) -> dict[str, Any]:
    def defaults(linked: bool) -> dict[str, str]:
        state = page.default_state().items()
        return {name: text for name, text in state if page.fields()[name].linked == linked}

    return {
        "title": page.title,
        "place": menu.place(page),
        "presets": page.presets,
        "defaults": defaults(linked=True),
        "unlinked": defaults(linked=False),
        "guesses": [guess.name for guess in guesses([page]).values()],
        "fromUpload": page.from_upload,
    }


def _config() -> dict[str, Any]:
    """The facts that the scripts need, so that none is written a second time."""
    return {
        "pages": {key: _page_config(page) for key, page in menu.PAGES.items()},
        "home": menu.HOME,
        "shared": _SHARED,
        "dark": dict(palette.THEMES.values()),
        "yard": {"width": WIDTH, "height": HEIGHT, "radius": Goal.radius},
        "goals": {name: (goal.x, goal.y, goal.radius) for name, goal in PRESETS.items()},
        "formulaStart": FORMULA_START.pattern,
    }


@functools.cache
def _common() -> dict[str, Any]:
    """What is the same in every response, serialised once."""
    # Scripts travel inside the page, yet stay modules that import each other by name.
    scripts = ASSETS / "scripts"
    modules = {
        path.relative_to(scripts).with_suffix("").as_posix(): (
            f"data:text/javascript,{quote(path.read_bytes(), _UNESCAPED)}"
        )
        for path in sorted(scripts.rglob("*.js"))
    }
    styles = sorted((ASSETS / "styles").glob("*.css"), key=lambda path: (path.stem != "base", path))
    return {
        "menu": menu,
        "palette": palette,
        "about": about,
        "styles": Markup("\n".join(path.read_text("utf-8") for path in styles)),
        "import_map": htmlsafe_json_dumps({"imports": modules}),
        "config": htmlsafe_json_dumps(_config()),
    }


def served(page: type[Page], image: str, theme: str | None, early: dict[str, Any] | None) -> str:
    """`image` is the address of the page's preview, and `early` its text, to show at once."""
    return _render(
        page=page, image=image, theme=theme, early=early, bokeh_version=bokeh.__version__
    )


def offline(tables: Mapping[str, str]) -> str:
    """One file holds all the pages, so its tags are the lesson's. It cannot know its own address,
    so the image is inside it."""
    image = base64.b64encode(preview(menu.PAGES["start"]).read_bytes()).decode()
    return _render(
        page=None,
        image=f"data:image/png;base64,{image}",
        theme=None,
        early=None,
        bokeh_js=Markup(bokeh_script()),
        tables=tables,
    )


def preview(page: type[Page]) -> Path:
    """The picture that a chat shows beside a link. A page without one borrows the home page's."""
    own = PREVIEWS / f"{page.key}.png"
    return own if own.exists() else own.with_stem(menu.HOME)


def bokeh_script() -> str:
    return (settings.bokehjs_path() / "js" / "bokeh.min.js").read_text("utf-8")


def _render(**values: Any) -> str:
    return templates.get_template("templates/shell.html").render(**_common(), **values)
