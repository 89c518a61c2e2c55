"""The question put to a table: which column plays which part."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

from courtyard.checks import InputError
from courtyard.results.tables.spelling import column_key, quote

MOST_PROXIES = 100
# The columns that the reader makes. Trials that are numbered by OWN_TRIAL are never paired.
MODEL, TASK, OUTCOME, FILE, ROW, OWN_TRIAL = "model", "task", "outcome", "file", "(row)", "(trial)"
# A race's log carries its rules in these. A plain "alpha" or "limit" could be a policy's own.
RACE_COLUMNS = ("race_alpha", "race_limit", "race_low", "race_high", "race_lower", "race_hidden")

OneOrMore: TypeAlias = str | Iterable[str] | None


@dataclass(frozen=True)
class Question:
    """The fields are the arguments of `courtyard.audit`, which describes them."""

    model: tuple[str, ...] = ()
    real: str | None = None
    successes: str | None = None
    trials: str | None = None
    trial_id: str | None = None
    higher: tuple[str, ...] = ()
    lower: tuple[str, ...] = ()
    by: tuple[str, ...] = ()
    run: str | None = None
    step: str | None = None
    simulated: str | None = None
    real_lower: bool = False
    all_rows: bool = False

    def check(self) -> None:
        """Refuses parts that are missing, or that do not go together."""
        if not self.model:
            raise InputError("Choose the column that names each model, with --model.")
        if not self.outcome:
            raise InputError("Choose the column of the real outcome, with --real.")
        if self.real and self.successes:
            raise InputError("Choose one column for the real outcome: its values or its successes.")
        if self.trials and self.trial_id:
            raise InputError(
                "Choose either a column that counts trials (one row per model) or a column that "
                "names them (one row per trial)."
            )
        if self.simulated and (self.run or not self.trial_id):
            raise InputError(
                "Simulated trials need one row per trial, and one run of each model. Choose the "
                "column that names the trials, and none for runs."
            )
        if both := sorted(set(self.higher) & set(self.lower)):
            raise InputError(f"{quote(both[0])} cannot be better both when higher and when lower.")
        parts = [column_key(column) for column in (*self.naming, self.outcome)]
        if twice := [column for column in parts if parts.count(column) > 1]:
            raise InputError(f"{quote(twice[0])} cannot play two parts. Choose one for it.")
        if len(self.proxies) > MOST_PROXIES:
            raise InputError(f"Choose at most {MOST_PROXIES} proxies, not {len(self.proxies):,}.")

    @property
    def outcome(self) -> str:
        return self.real or self.successes or ""

    @property
    def proxies(self) -> tuple[str, ...]:
        return distinct(self.higher + self.lower)

    @property
    def columns(self) -> tuple[str, ...]:
        """Every column that is named. `trials` may be a number instead."""
        named = (*self.naming, self.outcome, *self.proxies, self.trials, self.simulated)
        return distinct(filter(None, named))

    @property
    def repeats(self) -> tuple[str, ...]:
        """The columns that tell one model's rows apart."""
        return tuple(filter(None, [self.run, self.step, self.trial_id]))

    @property
    def naming(self) -> tuple[str, ...]:
        """The columns that together say what a row is."""
        groups = (column for column in self.by if column not in self.model)
        return *groups, *self.model, *self.repeats

    @property
    def group_noun(self) -> str:
        """What the table calls a group, if it is a word that every paper uses."""
        names = [column_key(name).removesuffix(" name") for name in self.by]
        usual = ("task", "environment", "scene", "dataset", "game", "benchmark")
        return names[0] if len(names) == 1 and names[0] in usual else "group"


def distinct(names: OneOrMore) -> tuple[str, ...]:
    if names is None:
        return ()
    return tuple(dict.fromkeys([names] if isinstance(names, str) else names))
