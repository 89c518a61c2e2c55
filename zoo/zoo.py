"""A zoo: named models that sit the same exams."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass

from courtyard import checks
from courtyard.checks import InputError
from courtyard.world.goals import SERIES_GOAL, Goal
from courtyard.world.logs import Log
from courtyard.world.task import MAX_K, USUAL_K
from zoo.entrants import Entrant, intervention_set, trained
from zoo.exams import EXAMS, Exam, Sitting
from zoo.models import Model, OwnModel, checked_log
from zoo.planner import Planner
from zoo.recipe_files import LESSON
from zoo.recipes import Recipe, new_name
from zoo.scorecard import Scorecard

OPENING_ZOO = 2  # the one that the lesson shows first, and whose numbers it quotes
_OTHER_COLUMNS = ("model", "launch", "hit", "trials", "real", "selection", "beyond_log")


@dataclass(frozen=True, eq=False, repr=False)
class Zoo:
    """Never changes: each `with_` method returns a larger zoo."""

    seed: int
    entrants: Mapping[str, Entrant]
    exams: Mapping[str, Exam]

    def __repr__(self) -> str:
        return f"Zoo {self.seed}: {', '.join(self.entrants)}"

    def __getitem__(self, name: str) -> Entrant:
        return self.entrants[checks.one_of("the model", name, self.entrants)]

    def log(self, name: str) -> Log:
        """The trials that the named model learnt from."""
        return self._recipe(name).training_log(self.seed)

    def grade(self, k: int = USUAL_K, goal: Goal | str = SERIES_GOAL) -> Scorecard:
        """Sit every model for every exam and for the decision.

        Args:
            k: The planner's budget: candidate nudges per launch, from 1 to 1,024.
            goal: A `Goal`, "series", "moved" or "X,Y[,R]" in metres.

        Returns:
            The scorecard, which prints as a table.

        Example:
            >>> import courtyard
            >>> card = courtyard.train(seed=2).grade(k=64)
            >>> card.winners("held_out"), card["big"]["real"], round(card.taus["held_out"], 2)
            (['narrow'], 0.45, 0.46)
        """
        k = checks.whole_number("K", k, 1, MAX_K)
        if not self.entrants:
            raise InputError(
                "this zoo is empty: give it a recipe, or add a model with `with_model`"
            )
        aim = Goal.of(goal)
        planner = Planner(aim, k)
        sittings = {
            name: Sitting(entrant, aim, k, entrant.plan_with(planner))
            for name, entrant in self.entrants.items()
        }
        return Scorecard.of(self.seed, self.exams, sittings, planner.exact)

    def with_recipe(self, name: str, recipe: Recipe) -> "Zoo":
        """A larger zoo, with `recipe` trained under `name`."""
        return self._with(new_name(name, self.entrants), trained(recipe, self.seed))

    def with_model(
        self, name: str, model: Model, recipe: str | None = None, held_out: Log | None = None
    ) -> "Zoo":
        """Add a model of your own.

        Args:
            name: Up to 32 characters that no other model has.
            model: Any object whose `predict(states, nudges)` returns endings [n, 2].
            recipe: The model whose `log` it learnt from, if any. It then gets that recipe's
                held-out log and support.
            held_out: For a model that learnt from a log of your own: further trials of the same
                kind, on which it sits held-out error and coverage.

        Returns:
            A larger zoo.

        Example:
            >>> import courtyard
            >>> card = courtyard.train().with_model("exact", courtyard.Simulator()).grade()
            >>> card.best_deciders
            ['exact']
        """
        own, trials = OwnModel(new_name(name, self.entrants), model), intervention_set()
        own.predict(trials.states, trials.nudges)  # a faulty model fails here, not in a page
        if recipe is None:
            log = None if held_out is None else checked_log(held_out)
            return self._with(own.name, Entrant(own, own_held_out=log))
        if held_out is not None:
            raise InputError("a recipe has its own held-out log, so give `recipe` or `held_out`")
        return self._with(own.name, Entrant(own, self._recipe(recipe), self.seed))

    def with_exam(self, exam: Exam) -> "Zoo":
        """A zoo whose models also sit `exam`, a function under `@courtyard.exam`.

        Example:
            >>> import courtyard
            >>> @courtyard.exam(better="higher", unit="m/s", uses_goal=False)
            ... def longest_nudge(sitting):
            ...     return sitting.entrant.support
            >>> card = courtyard.train().with_exam(longest_nudge).grade()
            >>> round(card["narrow"]["longest_nudge"], 1)
            0.5
        """
        if not isinstance(exam, Exam):
            raise InputError("an exam is a function under @courtyard.exam(better=...)")
        if exam.key in (*self.exams, *_OTHER_COLUMNS):
            raise InputError(f"the scorecard already has a column named {exam.key!r}")
        return dataclasses.replace(self, exams={**self.exams, exam.key: exam})

    def _with(self, name: str, entrant: Entrant) -> "Zoo":
        return dataclasses.replace(self, entrants={**self.entrants, name: entrant})

    def _recipe(self, name: str) -> Recipe:
        if (recipe := self[name].recipe) is None:
            raise InputError(f"the model {name!r} was added without a recipe, so it has no log")
        return recipe


def train(seed: int = OPENING_ZOO, recipes: Mapping[str, Recipe] = LESSON) -> Zoo:
    """Train a zoo of world models.

    Args:
        seed: The zoo's number, which fixes every trial and random feature.
        recipes: How to make each model, by name. The default is the lesson's twelve. With
            none, the zoo holds only the models that you add.

    Returns:
        The zoo, to `grade` or to extend with a model, a recipe or an exam of your own.

    Example:
        >>> import courtyard
        >>> courtyard.train(5, {"usual": courtyard.Recipe(), "wide": courtyard.Recipe(units=256)})
        Zoo 5: usual, wide
    """
    seed = checks.seed("the zoo", seed)
    entrants = {name: trained(recipe, seed) for name, recipe in recipes.items()}
    return Zoo(seed, entrants, {exam.key: exam for exam in EXAMS})
