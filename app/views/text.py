"""The lesson's text: Markdown with TeX formulas, [[terms]], and Jinja tags for computed values.

Markdown becomes HTML once, before any value is filled in. So a value is only ever escaped, never
read as Markdown, and a passage costs microseconds to say again.
"""

import base64
import functools
import re
from collections.abc import Callable
from typing import Any

import jinja2
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from app.views import formats, glossary
from app.views.paths import ASSETS
from app.views.sides import Side
from courtyard.world.goals import goal_name

_TAG = re.compile(r"\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}", re.DOTALL)
_BLOCK = re.compile(
    r"\{%|\{#|\{\{-? *"
    r"(chart|controls?|block|upload|guess|symbols|empty|kicker|next_page|twelve_models)\("
)
_TERM = re.compile(r"\[\[([^][|]+)(?:\|([^][|]+))?\]\]")


def _typeset(tex: str, options: dict[str, Any]) -> str:
    return convert(tex, display="block" if options["display_mode"] else "inline")


_markdown = MarkdownIt().enable("table").use(dollarmath_plugin, renderer=_typeset)


def _to_html(source: str) -> str:
    """Convert around the Jinja tags. A statement or a chart alone on its line is no paragraph."""
    tags: list[str] = []

    def hide(match: re.Match[str]) -> str:
        tags.append(match[0])
        before, after = source[: match.start()].rpartition("\n")[2], source[match.end() :]
        alone = not before.strip() and after[:1] in ("\n", "") and _BLOCK.match(match[0])
        return f"<!--{len(tags) - 1}-->" if alone else f"jinja{len(tags) - 1}tag"

    def hide_term(match: re.Match[str]) -> str:
        tags.append(glossary.term(match[1], match[2]))
        return f"jinja{len(tags) - 1}tag"

    html = _markdown.render(formats.unbroken(_TERM.sub(hide_term, _TAG.sub(hide, source))))
    return re.sub(r"<!--(\d+)-->|jinja(\d+)tag", lambda m: tags[int(m[1] or m[2])], html)


class _Loader(jinja2.FileSystemLoader):
    def get_source(self, environment: jinja2.Environment, template: str) -> Any:
        source, *rest = super().get_source(environment, template)
        return _to_html(source) if template.endswith(".md") else source, *rest


templates = jinja2.Environment(
    loader=_Loader(ASSETS),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.filters |= formats.FILTERS
templates.filters |= {"term": glossary.term, "model": glossary.model, "models": glossary.models}
templates.filters["goal_name"] = goal_name
templates.filters["tex"] = functools.cache(lambda tex: Markup(convert(tex)))
templates.globals |= {"glossary": glossary.TOPICS, "sides": list(Side)}
reading: Any = templates.get_template("templates/reading.html").module
templates.globals |= {
    name: getattr(reading, name)
    for name in (
        "answer",
        "empty",
        "ending",
        "fold",
        "kicker",
        "next_page",
        "symbols",
        "twelve_models",
    )
}
widgets: Any = templates.get_template("templates/widgets.html").module
templates.globals |= {name: getattr(widgets, name) for name in ("block", "chart", "slot", "upload")}


@jinja2.pass_context
def _controls(context: jinja2.runtime.Context, *names: str, again: str = "") -> Markup:
    """Controls that the page has shown before come `again`, under ids that end with this word."""
    row = widgets.row(context["page"].control(name) for name in names)
    if not again:
        return row
    # On Markup, re.sub would escape the quotation marks of the replacement.
    html = re.sub(r' (id|for)="(.*?)"', rf' \1="\2-{again}"', str(row))
    return Markup(html.replace('class="controls', 'class="again controls', 1))


@jinja2.pass_context
def _control(context: jinja2.runtime.Context, name: str) -> Markup:
    return context["page"].control(name)


@jinja2.pass_context
def _guess_on(
    context: jinja2.runtime.Context, name: str, id: str, caller: Callable[[], str], **sketch: Any
) -> Markup:
    """A guess that is made on the caller's figure. reading.html describes the `sketch`."""
    return reading.guess(name, context["page"].fields()[name], caller(), sketch, id)


@jinja2.pass_context
def _chapter(context: jinja2.runtime.Context, headline: str, caller: Callable[[], str]) -> Markup:
    return reading.chapter(context["page"], headline, caller=caller)


def _reading_kit() -> Markup:
    font = base64.b64encode((ASSETS / "fonts" / "maths.woff2").read_bytes()).decode()
    return reading.kit(font, glossary.MEANINGS)


templates.globals |= {
    "chapter": _chapter,
    "control": _control,
    "controls": _controls,
    "guess": _control,
    "guess_on": _guess_on,
    "reading_kit": _reading_kit,
}


def control(page: Any, name: str, field: Any) -> Markup:
    if field.control == "guess":
        return reading.guess(name, field)
    return getattr(widgets, field.control)(page, name, field)


def render(key: str, **values: Any) -> Markup:
    return Markup(templates.get_template(f"lesson/{key}.md").render(values))


@functools.cache
def macro(key: str, name: str) -> Callable[..., Markup]:
    """A macro of lesson/<key>.md. It sees its arguments and the other macros, nothing else."""
    return getattr(_macros(key), name)


def has_macro(key: str, name: str) -> bool:
    return hasattr(_macros(key), name)


@functools.cache
def _macros(key: str) -> Any:
    source, *_ = templates.loader.get_source(templates, f"lesson/{key}.md")  # type: ignore[union-attr]
    tree = templates.parse(source)
    tree.body = list(tree.find_all(jinja2.nodes.Macro))  # the rest needs a page to render
    return templates.from_string(tree).module
