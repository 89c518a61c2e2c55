"""A comparison in English."""

import itertools
import math
from typing import NamedTuple

from courtyard.formatting import counted, listed, percent
from courtyard.results.race.log import Log
from courtyard.results.race.result import Result

_MOST_TASKS_SHOWN = 10


class Row(NamedTuple):
    policy: str
    score: str
    nearness: float
    left_at: int | None


def opening(log: Log) -> str:
    sizes = [len(own) for by_task in log.scores for own in by_task]
    return log.reading.opening(log.policies, log.tasks, ("policy", "task", "trial"), sizes)


def headline(answer: Result) -> str:
    if answer.better is not None:
        return f"Stop: {answer.better} is {'the best' if answer.policies[2:] else 'better'}."
    return {
        "go on": "Go on.",
        "limit reached": "The limit is reached, with no winner.",
        "contradicted": "No winner: the later rounds contradict the earlier ones.",
    }[answer.decision]


def rows(answer: Result) -> list[Row]:
    """The standings: the leader first, and the first to leave last."""
    ranked = []
    for name in (*answer.still_in, *reversed(answer.dropped)):
        place, left_at = answer.policies.index(name), answer.dropped.get(name)
        trials, mean = (left_at or answer.pairs) * (len(answer.tasks) or 1), answer.means[place]
        if mean is None:
            score = ""
        elif answer.successes:
            score = f"{answer.successes[place]:,} of {trials:,}"
        else:
            score = f"mean {mean:z,.{_decimals(answer)}f}"
        ranked.append(Row(name, score, answer.nearness[place], left_at))
    return ranked


def reasons(answer: Result) -> list[str]:
    if answer.contradicted:
        left = listed([f"{name} in round {n:,}" for name, n in answer.contradicted.items()], 12)
        return [
            f"The rule sent out {left}, but the {answer.pairs:,} rounds as a whole do not bear "
            "that out. This happens when starts are listed kind by kind, or the set-up changes. "
            "Begin a new race on fresh trials, with the starts in a random order."
        ]
    sentences = [_on_exact_rule(answer) if answer.rule == "exact" else _on_betting(answer)]
    if answer.decision == "stop":
        sentences.append(
            "This verdict is about starts like those run so far. If they came in a random order, "
            f"equal policies get a winner at most {percent(answer.alpha)} of the time. The gap "
            "seen at an early stop tends to overstate the true one."
        )
    if answer.decision == "limit reached":
        sentences.append(
            "Do not raise or drop the limit for these trials: that would add false alarms. If such "
            "a gap does not matter, take either. If it does, start a race on fresh trials, "
            "with no limit, and report it as a second test."
            if answer.rule == "exact"
            else "This rule does not rest on its limit, so it is safe to raise it and go on."
        )
    return sentences


def next_steps(answer: Result) -> list[str]:
    return [*_uncounted(answer), *_next(answer)]


def notes(log: Log) -> tuple[str, ...]:
    return *log.notes, *_on_tasks(log), *_on_uncarried_rules(log)


def _on_tasks(log: Log) -> list[str]:
    if len(log.tasks) == 1:
        return [
            "The log names only one task. If others are to come, add a row for each now, with an "
            "empty outcome, so that this one cannot decide alone."
        ]
    for name, by_task in zip(log.policies, log.scores, strict=True):
        if not all(by_task) and max(map(len, by_task)) > 1:
            return [
                f"{name} has no trial on {log.tasks[by_task.index([])]}, and a round needs every "
                "policy on every task. If it cannot run that, choose rows with --where."
            ]
    return []


def _on_uncarried_rules(log: Log) -> list[str]:
    if log.carries_rules or not log.is_exact:
        return []
    return [
        f"This rule holds only if its limit and alpha never change. To fix them in the log, add "
        f"the columns race_limit and race_alpha, with {log.rules.limit} and {log.rules.alpha:g} in "
        "the first row."
    ]


def _on_exact_rule(answer: Result) -> str:
    assert answer.successes and answer.limit
    (first, second), (a, b) = answer.policies, answer.successes
    score = f"{first} has {a:,} of {answer.pairs:,} and {second} has {b:,}"
    if answer.stopped_at:
        return (
            f"The boundary was crossed at pair {answer.pairs:,} of at most {answer.limit:,}, "
            f"where {score}."
        )
    if answer.possible_gap:
        behind, ahead = (counted(math.ceil(100 * abs(end)), "point") for end in answer.possible_gap)
        return (
            f"In the end {score}. That does not show them equal: the rate of {first} could still "
            f"be up to {ahead} higher, or up to {behind} lower."
        )
    left = counted(answer.limit - answer.pairs, "more pair")
    return f"So far {score}, which is too little to tell. The limit allows {left}."


def _on_betting(answer: Result) -> str:
    rounds, (low, high) = counted(answer.pairs, "round"), answer.range
    if answer.shortfall is None:
        return f"It is the only one left after {rounds}."
    if not answer.pairs:
        return "The first round is not complete yet."
    contenders = f"After {rounds}, {listed(answer.still_in, 12)} could each be the best."
    if answer.shortfall >= (high - low) / 2:  # so wide a bound is of no use
        return contenders
    gap = counted(math.ceil(100 * answer.shortfall), "point")
    if not answer.successes:
        places = _decimals(answer)
        most = math.ceil(answer.shortfall * 10**places) / 10**places
        gap = f"{most:,.{places}f} on the scale of {low:g} to {high:g}"
    return (
        f"{contenders} If you stop now and take {answer.still_in[0]}, you give up at most {gap}, "
        f"on starts like these ({percent(1 - answer.alpha)} confidence)."
    )


def _decimals(answer: Result) -> int:
    """Enough to show a two-hundredth of the range."""
    return max(0, math.ceil(math.log10(200 / (answer.range[1] - answer.range[0]))))


def table(answer: Result) -> list[str]:
    if (answer.rule == "exact" and not answer.contradicted) or not answer.pairs:
        return []
    ranked = rows(answer)
    names, scores = max(map(len, answer.policies)), max(len(row.score) for row in ranked)
    lines = []
    for name, score, nearness, left_at in ranked:
        state = f"still in, {math.floor(100 * nearness)} % of the way to leaving"
        state = f"left in round {left_at:,}" if left_at else "wins" if answer.better else state
        state = "" if answer.contradicted and not left_at else state
        lines.append(f"  {name:{names}}  {score:{scores}}  {state}".rstrip())
    return lines


def _uncounted(answer: Result) -> list[str]:
    causes = ["waiting for the rest of the round"] if answer.decision == "go on" else []
    if answer.decision != "go on" or answer.dropped:
        causes.append(
            "run after their policy's last round" if answer.policies[2:] else "run after the end"
        )
    sentence = f"Not counted: {counted(answer.uncounted, 'trial')} {', or '.join(causes)}."
    return [sentence] if answer.uncounted else []


def _next(answer: Result) -> list[str]:
    by_task = [
        (f"on {task}, " if task else "") + ", then ".join(policy for policy, _ in trials)
        for task, trials in itertools.groupby(answer.next_trials, lambda trial: trial[1])
    ]
    if more := len(by_task[_MOST_TASKS_SHOWN:]):
        by_task[_MOST_TASKS_SHOWN:] = [f"and {counted(more, 'more task')}"]
    return [f"Next, in round {answer.pairs + 1:,}: {'; '.join(by_task)}."] if by_task else []
