"""Recipe files: a whole zoo in TOML."""

import dataclasses
import difflib
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any

from courtyard.checks import InputError, quoted
from courtyard.files import as_text
from zoo.recipes import Recipe, new_name

FORMAT_VERSION = 1
MAX_RECIPES = 32
MAX_FILE_BYTES = 100_000
LESSON_FILE = Path(__file__).with_name("lesson.toml")
_RECIPE_KEYS = ("name", *(field.name for field in dataclasses.fields(Recipe)))


def read_recipes(path: str | Path) -> dict[str, Recipe]:
    """The recipes of a file, by name."""
    with Path(path).open("rb") as file:
        return parse_recipes(file.read(MAX_FILE_BYTES + 1))


def parse_recipes(content: bytes) -> dict[str, Recipe]:
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"a recipe file may hold {MAX_FILE_BYTES // 1000} kB at most")
    text = as_text(content)
    if "\0" in text:
        raise InputError("the recipe file is not text")
    try:
        document = _known_keys(tomllib.loads(text), ("version", "recipe"))
    except (tomllib.TOMLDecodeError, RecursionError) as problem:
        raise InputError(f"the recipe file is not valid TOML: {problem}") from None
    if "version" not in document:
        raise InputError(f"a recipe file must begin with the line: version = {FORMAT_VERSION}")
    if document["version"] not in (FORMAT_VERSION, str(FORMAT_VERSION)):
        raise InputError(
            f"the recipe file has version {quoted(document['version'])}, and this Courtyard reads "
            f"version {FORMAT_VERSION}"
        )
    return recipes_from(document.get("recipe"))


def recipes_from(tables: object) -> dict[str, Recipe]:
    """Recipes from a list of tables, each with a name and any of a recipe's fields."""
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InputError("each recipe must stand under its own line: [[recipe]]")
    if not 1 <= len(tables) <= MAX_RECIPES:
        raise InputError(f"a zoo holds 1 to {MAX_RECIPES} recipes, not {len(tables):,}")
    recipes: dict[str, Recipe] = {}
    for position, table in enumerate(tables, start=1):
        try:
            fields = _known_keys(table, _RECIPE_KEYS)
            if "name" not in fields:
                raise InputError('it needs a line that names it, such as: name = "mine"')
            name = new_name(fields.pop("name"), recipes)
            recipes[name] = Recipe(**fields)
        except InputError as problem:
            named = f" ({quoted(table['name'])})" if "name" in table else ""
            raise InputError(f"recipe {position}{named}: {problem}") from None
    return recipes


def _known_keys(table: Mapping[str, Any], known: Sequence[str]) -> dict[str, Any]:
    """The table with its keys in lower case, provided that each is known and given once."""
    fields = {}
    for key, value in table.items():
        if key.lower() not in known:
            near = difflib.get_close_matches(key.lower(), known, n=1)
            hint = f"did you mean {near[0]!r}?" if near else f"the keys are {', '.join(known)}"
            raise InputError(f"unknown key {quoted(key)}; {hint}")
        if key.lower() in fields:
            raise InputError(f"the key {key.lower()!r} is given twice")
        fields[key.lower()] = value
    return fields


LESSON: Mapping[str, Recipe] = MappingProxyType(read_recipes(LESSON_FILE))
