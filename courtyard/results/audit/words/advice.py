"""What to measure next. Each piece of advice keeps the level of 5 % when it is obeyed.

Adding trials and auditing again would not, so contenders go to a race on fresh trials, or to
one fresh batch that is judged once.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from courtyard.formatting import amount, counted, listed
from courtyard.results.audit.analyse.answer import Answer, Group
from courtyard.results.audit.analyse.trials import Trials
from courtyard.results.audit.analyse.verdicts import BETTER, UNDECIDED
from courtyard.results.audit.words.choice import group_noun
from courtyard.results.audit.words.sentences import on_the_price, on_the_simulator
from courtyard.stats.race import POLICIES

_FIRST_BATCH = 10  # where nothing varies yet, and so nothing says how many it takes


@dataclass(frozen=True)
class NextRace:
    policies: tuple[str, ...]
    tasks: tuple[str, ...]  # empty for one
    scale: tuple[float, float] | None  # None for successes
    lower_is_better: bool

    @property
    def command(self) -> str:
        options = ["--by task"] * bool(self.tasks)
        if self.scale:
            options.append("--range {:g},{:g}".format(*self.scale))
        options += ["--real-lower"] * self.lower_is_better
        return " ".join(
            ["courtyard compare race.csv --model policy --real score --trial-id trial", *options]
        )


def next_race(answer: Answer) -> NextRace | None:
    """The race that would settle an open choice.

    A race needs a range for its scores, and some dozens of rounds however little they vary. So
    runs, which are dear, and scores with no bound get a batch instead.
    """
    trials, real = answer.standings, answer.outcome
    is_count = answer.groups[0].results.is_count
    if not (
        trials and _is_open(answer) and trials.unit == "trial" and np.isfinite(real.bounds).all()
    ):
        return None
    policies, groups = _able_to_meet(answer, trials.could_be_best)
    if len(policies) < 2:
        return None
    return NextRace(
        policies[: POLICIES[1]],
        tuple(group.name or "" for group in groups if len(answer.groups) > 1),
        None if is_count else real.bounds,
        real.lower_is_better and not is_count,
    )


def advice(answer: Answer) -> Iterator[str | None]:
    """The answer in a few words, and then its details."""
    trials, verdicts = answer.standings, answer.headline.values()
    undecided = not any(v.direction == BETTER for v in verdicts) and any(
        v.direction == UNDECIDED and not v.is_pooled for v in verdicts
    )
    more = "runs" if answer.question.step else "models"
    idle = f"A new set of {more}, to judge the proxy." if undecided else None
    if answer.race:
        yield from _on_the_race_so_far(answer)
    elif answer.across and answer.across.scales:
        yield "Nothing, until the outcomes are on one scale."
        yield "Divide each group's outcomes by a reference of its own, such as an expert's score."
    elif trials and _is_open(answer):
        yield from _on_an_open_choice(answer, trials)
    elif trials and len(trials.could_be_best) == 1 < len(trials.models):
        yield idle or "Nothing, for this choice."
        yield from _on_a_settled_choice(answer, trials)
    elif any(group.trials for group in answer.groups) and (not trials or trials.unit != "group"):
        yield idle or "Nothing, for this choice."
        yield on_the_price(trials, answer.outcome.is_rate) if trials else None
    else:
        yield idle or "How noisy the real outcome is."
        yield _on_missing_trials(answer)
    yield on_the_simulator(
        [m for group in answer.groups if group.trials for m in group.trials.models]
    )
    if undecided:
        yield (
            f"To judge a proxy, choose a larger set of {more} that differ widely, score them both "
            "ways, and audit that set once, whatever it then says. Adding to this one until the "
            "proxy passes would let luck pass it."
        )


def _is_open(answer: Answer) -> bool:
    trials = answer.standings
    if answer.race or not (trials and trials.winner) or trials.unit == "group":
        return False
    return len(trials.could_be_best) > 1


def _able_to_meet(answer: Answer, names: tuple[str, ...]) -> tuple[tuple[str, ...], list[Group]]:
    """The first of these models with those that share groups with it, and the groups they share."""
    kept, shared = [], [(group, set(group.results.names)) for group in answer.groups]
    for name in names:
        if still := [(group, models) for group, models in shared if name in models]:
            kept.append(name)
            shared = still
    return tuple(kept), [group for group, _ in shared]


def _on_an_open_choice(answer: Answer, trials: Trials) -> Iterator[str]:
    unit, race, is_rate = trials.unit, next_race(answer), answer.outcome.is_rate
    able, _ = _able_to_meet(answer, trials.could_be_best)
    names, noun = race.policies if race else able, group_noun(answer)
    few = listed(names) if len(names) < 4 else f"the {len(names):,} leaders"
    no_more = (
        f"Do not add {unit}s to this table and audit it again: each look gives luck another chance."
    )
    if len(able) < 2:
        yield f"The leaders on the same {noun}s, since they have shared none."
        return
    if trials.trials_needed and not trials.next_trials:
        yield f"Nothing: take {trials.winner}, without calling it the best."
        yield (
            f"The models left have had the {trials.trials_needed:,} {unit}s that would show a gap "
            f"of {amount(trials.gap, is_rate)}, so they are probably closer than that."
        )
        yield f"Only if a smaller gap matters, race them on fresh {unit}s." * bool(race)
    elif race:
        yield f"Race {few} on fresh {unit}s."
        yield f"{no_more} A race may be looked at as often as you like."
        yield on_the_price(trials, is_rate)
    else:
        batch = max((trials.next_trials or {}).values(), default=_FIRST_BATCH)
        each = counted(max(-(-batch // len(answer.groups)), 2), f"fresh {unit}")
        yield f"One batch of {each} each of {few}{f', on each {noun}' * (len(answer.groups) > 1)}."
        yield (
            f"{no_more} Audit that batch alone, once, and stop whatever it says. If this table is "
            f"already such a batch, take {trials.winner} without calling it the best."
        )
        yield on_the_price(trials, is_rate)
    if race:
        where = f" on each {noun} ({listed(race.tasks, 3)})" * bool(race.tasks)
        score = "" if race.scale else " (1 for a success, 0 for a failure)"
        yield (
            f"In each round, do one {unit} of each policy that is still in "
            f"({listed(names, POLICIES[1])}){where}. Log them in a new file, race.csv, with the "
            f"columns trial (the round), policy, {'task, ' * bool(race.tasks)}and score{score}."
        )
    if left_out := sorted(set(trials.could_be_best) - set(names)):
        why = f"A race takes {POLICIES[1]} at most" if names != able else f"Some sat other {noun}s"
        yield f"{why}, so the winner will not have met {listed(left_out, 3)}."


def _on_a_settled_choice(answer: Answer, trials: Trials) -> Iterator[str]:
    if trials.unit != "group":
        yield (
            f"That holds if the number of {trials.unit}s was fixed beforehand. If you were going "
            "to stop once it looked settled, only a race (courtyard compare) can judge them."
        )
    if len(answer.groups) > 1 and answer.across and not answer.across.holds_on_new_tasks:
        nouns = f"{group_noun(answer)}s"
        yield f"A claim beyond these {nouns} takes more {nouns}, and not more {trials.unit}s."


def _on_the_race_so_far(answer: Answer) -> Iterator[str]:
    assert answer.race
    if len(answer.race.still_in) == 1:
        yield "Nothing: the race is over."
    elif answer.race.is_at_limit:
        yield "Nothing in this race, which has reached its limit."
        yield "Give this file to courtyard compare, which says what can still be done safely."
    else:
        yield "Go on with the race."
        yield "The tally, or courtyard compare on this file, says what to run and when to stop."


def _on_missing_trials(answer: Answer) -> str:
    question = answer.question
    ways = ["the trials behind each outcome (--trials)"] * (not question.trials)
    ways += ["a row for each trial (--trial-id)"]
    ways += ["a row for each seed (--run)"] * (not question.step)
    if question.trial_id or question.run:
        ways = ["two or more trials or runs of each model in each group"]
    return f"Give {', or '.join(ways)}, and the audit will say how much of each gap is luck."
