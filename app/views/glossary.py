"""The one glossary, and how its terms and the models' names look in a sentence."""

import tomllib
from collections.abc import Iterable

from markupsafe import Markup

from app.views.paths import ASSETS
from courtyard.formatting import listed
from zoo import LESSON

_WRITTEN = tomllib.loads((ASSETS / "lesson" / "glossary.toml").read_text("utf-8"))
_GREEK = {"τ": "tau", "α": "alpha"}

TOPICS: dict[str, dict[str, str]] = {
    topic: {
        name: meaning.format(**vars(LESSON[name])) if name in LESSON else meaning
        for name, meaning in entries.items()
    }
    for topic, entries in _WRITTEN.items()
}
MEANINGS = {name: meaning for entries in TOPICS.values() for name, meaning in entries.items()}


def term(words: str, name: str | None = None) -> Markup:
    """`words`, marked to show the meaning of `name`. Capitals and regular plurals need no name."""
    name = _entry(name or words)
    return Markup('<span class="{}" data-term="{}">{}</span>').format(
        "term model" if name in LESSON else "term", name, words
    )


def model(name: str) -> Markup:
    """Any model's name. It has no meaning attached, since a user's "big" need not be ours."""
    return Markup('<span class="model">{}</span>').format(name)


def models(names: Iterable[str], most: int = 5) -> Markup:
    """As "a, b and c"."""
    return Markup(listed([model(name) for name in names], most))


def _entry(words: str) -> str:
    lower = " ".join(words.split()).lower()
    singulars = lower.removesuffix("s"), lower.removesuffix("es")
    for name in (words, _GREEK.get(words), lower, *singulars):
        if name in MEANINGS:
            return name
    raise KeyError(f"{words!r} is not in assets/lesson/glossary.toml")
