"""Your own model: a recipe that joins the zoo, or a whole zoo from a file."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import numpy as np

import zoo
from app.charts.common.axes import Axis
from app.charts.common.rows import rows_chart, rows_frame, strip_heights
from app.pages.board import BoardPage
from app.pages.zoo_state import ZooState, model_field
from app.views import formats
from app.views.fields import Amount, Field, IntegerField, Private, Switch, doubling
from app.views.frames import Download, Frame, data
from app.views.page import Upload, action, derived, part
from courtyard import checks
from zoo import Recipe, Zoo
from zoo.entrants import trained
from zoo.lab.challenges import CHALLENGES, ENTRY, TARGET
from zoo.recipe_files import LESSON_FILE, MAX_FILE_BYTES, parse_recipes
from zoo.recipes import LIMITS

OWN = "mine"  # the model that follows the sliders
RETRAINS = 10
_MID = Recipe()
_LOG_SIZES = (10, 20, 50, 100, 200, 300, 500, 750, 1000, 1500, 2000, 3000, 5000, 10_000, 20_000)


class RecipeState(ZooState):
    """Declared ahead of the board's fields, whose choices depend on these."""

    units = IntegerField(_MID.units, "Units", LIMITS["units"], doubling(4, 512, 2), doc="its size")
    trials = IntegerField(_MID.trials, "Trials", LIMITS["trials"], _LOG_SIZES, doc="in its log")
    reach = Amount(_MID.reach, "Nudge limit", LIMITS["reach"], np.arange(41) / 10, "m/s")
    wind = Amount(_MID.wind, "Wind", LIMITS["wind"], np.arange(21) / 100, "m/s²")
    weighted = Switch(_MID.weighted, "Weighted", "to the usual goal")
    luck = IntegerField(_MID.luck, "Luck", (0, LIMITS["luck"][1] - RETRAINS + 1))
    recipes = Private(zoo.LESSON, instantiate=False)

    @property
    def recipe(self) -> Recipe:
        return Recipe(**{f.name: getattr(self, f.name) for f in dataclasses.fields(Recipe)})

    @derived
    def models(self) -> Zoo:
        return zoo.train(self.zoo, self.recipes).with_recipe(OWN, self.recipe)


class Retrained(Field):
    """The recipe and zoo that the button was pressed for, while they last. In a link, 1 or 0."""

    def parse(self, text: str, page: Any) -> tuple[Recipe, int] | None:
        is_on = checks.one_of(self.label, text, ("0", "1")) == "1"
        return (page.recipe, page.zoo) if is_on else None

    def serialise(self, value: tuple[Recipe, int] | None) -> str:
        return "1" if value else "0"

    def settled(self, value: tuple[Recipe, int] | None, page: Any) -> tuple[Recipe, int] | None:
        return value if value == (page.recipe, page.zoo) else None


class BuildPage(BoardPage, RecipeState):
    key, title, order, section = "build", "Your model", 120, "Lab"
    description = "Write a recipe for a world model, train it at once, and try to fool the exam."
    needs_server = True
    from_upload = ("a", "b")

    a = model_field(OWN, "Model A")
    retrained = Retrained(None, "Retrained")

    @action
    def retrain(self, _: str) -> None:
        self.retrained = self.recipe, self.zoo

    @action
    def upload(self, file: Upload) -> None:
        self.recipes = _apart_from_own(parse_recipes(file.content))

    @action
    def drop_file(self, _: str) -> None:
        self.recipes = zoo.LESSON

    @action
    def template(self, _: str) -> Download:
        return Download(LESSON_FILE.name, LESSON_FILE.read_bytes())

    @part
    def recipe_text(self) -> Frame:
        return {
            "recipe": self.passage("recipe", OWN, self.recipe),
            "file": self.passage("file", len(self.recipes)) if self.recipes != zoo.LESSON else "",
        }

    @part
    def spread(self) -> Frame:
        if not self.retrained:
            return {"spread": self.passage("not_retrained")}
        lucks = range(self.luck, self.luck + RETRAINS)
        copies = [trained(dataclasses.replace(self.recipe, luck=luck), self.zoo) for luck in lucks]
        success = np.array([copy.plan(self.goal, self.k).real[-1] for copy in copies])
        other = self.a if self.b == OWN else self.b
        level = self.card[other]["real"]
        shares = np.append(success, level)
        labels = [*(f"{OWN}, luck {luck}" for luck in lucks), other]
        return {
            "spread": self.passage("spread", success, other, level),
            "retrains": rows_chart("retrains", ("Model", "Real success")),
            **rows_frame(
                "retrains",
                Axis("real success (%)", 0, 100 * max(shares.max(), 0.1)),
                [OWN, other],
                100 * shares,
                np.append(strip_heights(1, RETRAINS), 1),
                [labels, [formats.percent(share) for share in shares]],
            ),
            "retrains.marks": data(x=[100 * success.mean()], y=[0]),
            "retrains.rule": data(x=[100 * level]),
        }

    @part
    def challenges(self) -> Frame:
        frame = {}
        for name, challenge in CHALLENGES.items():
            card = challenge.grade(self.recipe)
            met = challenge.is_met(card)
            frame[name] = self.passage(name, challenge, met, card, card[ENTRY], self.recipe)
        return frame

    def facts(self) -> Mapping[str, Any]:
        return {"most_bytes": MAX_FILE_BYTES, "challenges": CHALLENGES, "target": TARGET}


def _apart_from_own(recipes: Mapping[str, Recipe]) -> dict[str, Recipe]:
    """A file's own "mine" is renamed, so that the name goes on meaning the sliders' model."""
    taken = {name.casefold() for name in recipes}
    free = f"{OWN} (file)"
    while free in taken:
        free += "+"
    return {free if name.casefold() == OWN else name: recipe for name, recipe in recipes.items()}
