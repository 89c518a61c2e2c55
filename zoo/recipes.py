"""Recipes: how a model is made, and the seeds that make it repeatable."""

import functools
from collections.abc import Collection
from dataclasses import dataclass

from courtyard import checks
from courtyard.checks import InputError
from courtyard.world.logs import TRIAL_SECONDS, Log, record, share_trials

HELD_OUT_TRIALS = 200
MAX_NAME_LENGTH = 32
LIMITS = {
    "units": (1, 512),
    "trials": (1, 20_000),
    "reach": (0, 6),
    "wind": (0, 0.5),
    "luck": (0, 1_000_000),
}

_shared_log = functools.lru_cache(maxsize=16)(record)  # a zoo's recipes share their trials


@dataclass(frozen=True)
class Recipe:
    """The defaults are the lesson's reference, mid. A recipe has no name: a zoo gives it one."""

    units: int = 64
    trials: int = 500
    reach: float = 3.0
    wind: float = 0.0
    weighted: bool = False
    luck: int = 0

    def __post_init__(self) -> None:
        for field, (low, high) in LIMITS.items():
            check = checks.number if field in ("reach", "wind") else checks.whole_number
            value = check(field, getattr(self, field), low, high)  # type: ignore[arg-type]
            object.__setattr__(self, field, value)
        if not isinstance(self.weighted, bool):
            raise InputError(f"weighted must be true or false, not {checks.quoted(self.weighted)}")

    def __str__(self) -> str:
        parts = [
            f"{self.units} units",
            f"{self.trials:,} trials",
            f"nudges up to {self.reach:g} m/s",
        ]
        if self.wind:
            parts.append(f"wind {self.wind:g} m/s²")
        if self.weighted:
            parts.append("weighted to the usual goal")
        if self.luck:
            parts.append(f"luck {self.luck}")
        return ", ".join(parts)

    @property
    def world_seconds(self) -> float:
        """The time that the real yard needs to fill the training log."""
        return self.trials * TRIAL_SECONDS

    def training_log(self, seed: int) -> Log:
        return _shared_log(self._log_seed(seed), self.trials, self.reach, self.wind)

    def held_out_log(self, seed: int) -> Log:
        """New trials of the same kind. A few lucks train on the usual ones, and so get others."""
        own, training = 50_000 + seed, (self._log_seed(seed), self.trials)
        while share_trials((own, HELD_OUT_TRIALS), training, self.wind):
            own += 1_000_003
        return _shared_log(own, HELD_OUT_TRIALS, self.reach, self.wind)

    def feature_seed(self, seed: int) -> int:
        return 100 * seed + 5 + self.units + 77 * self.luck

    def member_seed(self, seed: int, member: int) -> int:
        return 7000 * seed + 31 * member + self.units + 9 * self.luck

    def _log_seed(self, seed: int) -> int:
        return 1000 * seed + 17 + 500 * self.luck


def new_name(name: object, taken: Collection[str]) -> str:
    """`name` without its outer spaces, provided that it can name a further model."""
    text = name.strip() if isinstance(name, str) else ""
    if not 1 <= len(text) <= MAX_NAME_LENGTH or not text.isprintable():
        raise InputError(
            f"a name must be 1 to {MAX_NAME_LENGTH} characters of text, not {checks.quoted(name)}"
        )
    if text.casefold() in map(str.casefold, taken):
        raise InputError(f"the name {text!r} is already taken by another model")
    return text
