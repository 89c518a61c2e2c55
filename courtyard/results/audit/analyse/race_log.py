"""The log of a race. Its length depended on its results, so only its own rule may judge it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from courtyard.results.audit.analyse.trials import Trials
from courtyard.results.audit.tidy.results import Results
from courtyard.stats.race import POLICIES, Rules

_Trials = TypeVar("_Trials", bound=Trials)


@dataclass(frozen=True)
class Race:
    still_in: tuple[str, ...]
    dropped: Mapping[str, int]  # the round in which each left
    rounds: int
    is_at_limit: bool
    rules: Rules


def rerun(groups: Sequence[Results], rules: Rules) -> Race | None:
    """None if there are too few policies for a race, or too many."""
    names = sorted({name for group in groups for name in group.names})
    if not POLICIES[0] <= len(names) <= POLICIES[1]:
        return None
    tasks = [dict(zip(group.names, group.samples or (), strict=True)) for group in groups]
    standing = rules.run(
        [[task[name].outcomes.tolist() if name in task else [] for task in tasks] for name in names]
    )
    left_at = dict(zip(names, standing.left_at.tolist(), strict=True))
    return Race(
        tuple(name for name in names if not left_at[name]),
        {name: left_at[name] for name in sorted(names, key=left_at.__getitem__) if left_at[name]},
        standing.rounds,
        standing.rounds == rules.limit,
        rules,
    )


def as_raced(trials: _Trials, race: Race) -> _Trials:
    """With the race's verdict in place of every fixed test's."""
    models = sorted(trials.models, key=lambda one: one.model not in race.still_in)
    kept = tuple(one.model for one in models if one.model in race.still_in)
    kept += tuple(name for name in race.still_in if name not in kept)
    return replace(
        trials,
        winner=kept[0],
        could_be_best=kept,
        not_told_from_winner=kept[1:],
        models=tuple(replace(one, letters="") for one in models),
        pairs=(),
        next_trials={},
    )
