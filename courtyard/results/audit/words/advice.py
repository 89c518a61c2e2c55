"""What to measure next. Each piece of advice keeps the level of 5 % when it is obeyed.

Adding trials and auditing again would not, so contenders go to a race on fresh trials, or to
one fresh batch that is judged once.
"""

from collections.abc import Iterator

from courtyard.formatting import amount, counted, listed
from courtyard.results.audit.analyse.answer import Answer
from courtyard.results.audit.analyse.plan import NextRace, able_to_meet
from courtyard.results.audit.analyse.trials import Trials
from courtyard.results.audit.analyse.verdicts import BETTER, UNDECIDED
from courtyard.results.audit.words.choice import group_noun
from courtyard.results.audit.words.sentences import on_the_price, on_the_simulator
from courtyard.stats.race import POLICIES

_FIRST_BATCH = 10  # where nothing varies yet, and so nothing says how many it takes
_AFTER_A_RACE = {
    "stop": "Nothing: the race is over.",
    "go on": "Go on with the race.",
    "limit reached": "Nothing in this race, which has reached its limit.",
    "contradicted": "A new race, with the starts in a random order.",
}


def race_command(race: NextRace) -> str:
    options = ["--model policy --real score --trial-id trial"]
    if race.tasks:
        options.append("--by task")
    if race.scale:
        options.append("--range {:g},{:g}".format(*race.scale))
    if race.lower_is_better:
        options.append("--real-lower")
    return f"courtyard compare race.csv {' '.join(options)}"


def advice(answer: Answer) -> Iterator[str | None]:
    """The answer in a few words, and then its details."""
    trials, verdicts = answer.standings, answer.headline.values()
    undecided = not any(v.direction == BETTER for v in verdicts) and any(
        v.direction == UNDECIDED and not v.is_pooled for v in verdicts
    )
    more = "runs" if answer.question.step else "models"
    for_the_proxy = f"A new set of {more}, to judge the proxy." if undecided else None
    if answer.race:
        yield _AFTER_A_RACE[answer.race.decision]
        yield from answer.race.next_steps
    elif trials and trials.lost:
        yield f"Find out what became of the {trials.unit}s that have no outcome."
        yield (
            "Give one that failed or diverged the outcome that it deserves, such as an untrained "
            "model's. Delete the row of one that was never run, or was lost by mere accident."
        )
    elif answer.across and answer.across.scales:
        yield "Nothing, until the outcomes are on one scale."
        yield "Divide each group's outcomes by a reference of its own, such as an expert's score."
    elif trials and len(trials.could_be_best) > 1 and trials.unit != "group":
        yield from _on_an_open_choice(answer, trials)
    elif trials and len(trials.could_be_best) == 1 < len(trials.models):
        yield for_the_proxy or "Nothing, for this choice."
        yield from _on_a_settled_choice(answer, trials)
    elif any(group.trials for group in answer.groups) and (not trials or trials.unit != "group"):
        yield for_the_proxy or "Nothing, for this choice."
        yield on_the_price(trials, answer.outcome.is_rate) if trials else None
    else:
        yield for_the_proxy or "How noisy the real outcome is."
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


def _on_an_open_choice(answer: Answer, trials: Trials) -> Iterator[str]:
    unit, noun = trials.unit, group_noun(answer)
    race, is_rate = answer.next_race, answer.outcome.is_rate
    able, _ = able_to_meet([group.results for group in answer.groups], trials.could_be_best)
    names = race.policies if race else able
    few = listed(names) if len(names) < 4 else f"the {len(names):,} leaders"
    no_more = (
        f"Do not add {unit}s to this table and audit it again: each look gives luck another chance."
    )
    if len(able) < 2:
        yield f"The leaders on the same {noun}s, since they have shared none."
        return
    if trials.trials_needed and not trials.next_trials:
        yield f"Nothing: take {trials.winner}, without calling it the best."
        if trials.trials_needed > min(
            one.trials for one in trials.models if one.model in trials.could_be_best
        ):
            yield f"{on_the_price(trials, is_rate)} That is more than a lab can run."
        else:
            yield (
                f"The models left have had the {trials.trials_needed:,} {unit}s that would show a "
                f"gap of {amount(trials.gap or 0, is_rate)}, so they are probably closer than that."
            )
        yield "Set another gap with --gap, to see what it would take."
        return
    if race:
        yield f"Race {few} on fresh {unit}s."
        yield f"{no_more} A race may be looked at as often as you like."
        yield from _on_the_next_race(race, amount(trials.gap or 0, is_rate), noun)
    else:
        batch = max((trials.next_trials or {}).values(), default=_FIRST_BATCH)
        each = counted(max(-(-batch // len(answer.groups)), 2), f"fresh {unit}")
        where = f", on each {noun}" if len(answer.groups) > 1 else ""
        yield f"One batch of {each} each of {few}{where}."
        yield on_the_price(trials, is_rate)
        yield (
            f"{no_more} Audit that batch alone, once, and stop whatever it says. If this table is "
            f"already such a batch, take {trials.winner} without calling it the best."
        )
    yield "Set another gap with --gap."
    if left_out := sorted(set(trials.could_be_best) - set(names)):
        why = f"A race takes {POLICIES[1]} at most" if names != able else f"Some sat other {noun}s"
        yield f"{why}, so the winner will not have met {listed(left_out, 3)}."


def _on_the_next_race(race: NextRace, gap: str, noun: str) -> Iterator[str]:
    yield (
        f"If one is {gap} ahead, it wins within {race.rounds:,} rounds four times in five, and "
        "sooner if the gap is larger."
    )
    where = f" on each {noun} ({listed(race.tasks, 3)})" if race.tasks else ""
    start = "all from the same new start" if race.is_paired else "from a new start"
    score = "" if race.scale else " (1 for a success, 0 for a failure)"
    yield (
        f"In each round, do one trial of each policy that is still in "
        f"({listed(race.policies, POLICIES[1])}){where}, {start} that is drawn at random. Log them "
        "in a new file, race.csv, with the columns trial (the round), policy, "
        f"{'task, ' if race.tasks else ''}and score{score}."
    )


def _on_a_settled_choice(answer: Answer, trials: Trials) -> Iterator[str]:
    if trials.unit != "group":
        yield (
            f"The choice holds if the number of {trials.unit}s was fixed beforehand. If you were "
            "going to stop once it looked settled, only a race (courtyard compare) can judge them."
        )
    if len(answer.groups) > 1 and answer.across and not answer.across.holds_on_new_tasks:
        nouns = f"{group_noun(answer)}s"
        yield f"A claim beyond these {nouns} takes more {nouns}, and not more {trials.unit}s."


def _on_missing_trials(answer: Answer) -> str:
    question = answer.question
    sources = ["a row for each trial (--trial-id)"]
    if not question.trials:
        sources.insert(0, "the trials behind each success rate (--trials)")
    if not question.step:
        sources.append("a row for each seed (--run)")
    if question.trial_id or question.run:
        sources = ["two or more trials or runs of each model in each group"]
    return f"Give {', or '.join(sources)}, and the audit will say how much of each gap is luck."
