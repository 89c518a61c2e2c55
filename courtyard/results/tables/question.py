"""The question put to a table: which column plays which part."""

from dataclasses import dataclass
from numbers import Real

from courtyard.checks import InputError
from courtyard.results.tables.spelling import column_key, quote

MOST_PROXIES = 100
OWN_TRIAL = "(trial)"  # the column that numbers trials which have no id, and so are never paired


@dataclass(frozen=True)
class Question:
    """The fields are the arguments of `courtyard.audit`, which describes them."""

    model: tuple[str, ...]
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
    gap: float | None = None

    def __post_init__(self) -> None:
        if not self.model:
            raise InputError("Choose the column that names each model.")
        if bool(self.real) == bool(self.successes):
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
        gap = self.gap
        if gap is not None and not (isinstance(gap, Real) and 0.0001 <= float(gap) <= 1e100):
            raise InputError(
                "The gap to detect must be 0.0001 or more, such as 0.1 for ten points, "
                f"not {quote(gap) if gap == gap else 'NaN'}."
            )

    @property
    def outcome(self) -> str:
        return self.real or self.successes or ""

    @property
    def proxies(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.higher + self.lower))

    @property
    def columns(self) -> tuple[str, ...]:
        """Every column that is named. `trials` may be a number instead."""
        named = (*self.naming, self.outcome, *self.proxies, self.trials, self.simulated)
        return tuple(dict.fromkeys(filter(None, named)))

    @property
    def repeats(self) -> tuple[str, ...]:
        """The columns that tell one model's rows apart."""
        return tuple(filter(None, [self.run, self.step, self.trial_id]))

    @property
    def naming(self) -> tuple[str, ...]:
        """The columns that together say what a row is."""
        return (
            *(column for column in self.by if column not in self.model),
            *self.model,
            *self.repeats,
        )
