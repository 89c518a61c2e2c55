"""Sentences on one proxy's verdict, and on one group's trials."""

from collections.abc import Iterator, Sequence

from courtyard.formatting import (
    amount,
    counted,
    level,
    listed,
    p_number,
    p_text,
    percent,
    two_places,
)
from courtyard.results.audit.analyse.across import Across
from courtyard.results.audit.analyse.answer import Answer, Group
from courtyard.results.audit.analyse.standing import LEVEL, Pair, Rate
from courtyard.results.audit.analyse.trials import Trials
from courtyard.results.audit.analyse.verdicts import BETTER, UNDECIDED, Judgement, Verdict
from courtyard.results.audit.tidy.results import Measure
from courtyard.results.race import Comparison


def on_headline(answer: Answer, proxy: str) -> str:
    """The proxy's one verdict, across the groups if there are any."""
    return (
        on_proxy(answer.groups[0], proxy) if answer.overall is None else on_overall(answer, proxy)
    )


def reason(group: Group, proxy: str, verdict: Judgement) -> str | None:
    """Why a verdict has no tau, or no direction."""
    in_runs, count = group.results.run is not None, f"{verdict.n:,}"
    kind, where = ("checkpoint", "run") if in_runs else ("model", "group")
    return {
        None: None,
        "models": f"a ranking needs at least three {kind}s, and it has values for {count}",
        "proxy varies": f"{proxy} is the same for all {count} {kind}s, so it ranks none",
        "outcome varies": f"{group.results.real.name} is the same for all {count} {kind}s, so it "
        "ranks none",
        "runs": "one run's checkpoints are not independent, so a direction takes several runs",
        "groups": f"no {where} has three {kind}s that both it and the outcome tell apart",
    }[verdict.lacks]


def on_proxy(group: Group, proxy: str) -> str:
    verdict, results = group.proxies[proxy], group.results
    if verdict.tau is None:
        return f"{proxy} cannot be judged: {reason(group, proxy, verdict)}."
    cost = _on_cost(verdict, results.real, results.unit)
    if results.run is not None:
        return (
            f"Over this run's {verdict.n:,} checkpoints, {proxy} has tau "
            f"{two_places(verdict.tau)}, and {cost}. {_on_the_last(verdict, results.real)}"
        )
    sentence = _on_direction(verdict, proxy, f"these {counted(verdict.n, 'model')}", "tau")
    if verdict.direction == UNDECIDED:
        too_few = " With so few models even a perfect order could be luck." if verdict.n < 5 else ""
        return f"{sentence}. {cost[0].upper()}{cost[1:]}.{too_few}"
    link = "but" if (verdict.direction == BETTER) == bool(verdict.regret) else "and"
    return f"{sentence}, {link} {cost}."


def on_overall(answer: Answer, proxy: str) -> str:
    overall, real, in_runs = (answer.overall or {})[proxy], answer.outcome, answer.question.step
    if overall.tau is None:
        return f"{proxy} cannot be judged: {reason(answer.groups[0], proxy, overall)}."
    noun = answer.question.group_noun
    what = f"these {counted(overall.n, 'model')} across {counted(overall.groups, noun)}"
    if in_runs:
        what = f"the checkpoints of {counted(overall.n, 'run')}"
    sentences = [_on_direction(overall, proxy, what, "mean tau") + "."]
    if overall.least_p >= LEVEL:
        units = "runs" if in_runs else "models that meet in the same groups"
        sentences.append(f"With so few {units}, even a perfect order could be luck.")
    elif overall.least_p > 0.01:
        sentences.append(
            "The test swaps only models that met in the same groups, and these are so few that p "
            f"cannot go below {p_number(overall.least_p)}."
        )
    if (lost := overall.regret) is not None:
        place = f"on average {amount(lost, real.is_rate)} behind" if lost else "always"
        sentences.append(f"Its winner is {place} the best on {real.name}.")
    sentences.append(_on_the_last(overall, real))
    if left_out := len(answer.groups) - overall.groups:
        sentences.append(
            f"Not counted, since nothing can be ranked there: {counted(left_out, noun)}."
        )
    return " ".join(filter(None, sentences))


def on_chance(answer: Answer) -> str | None:
    """How many directions luck alone would have found, once there are several verdicts."""
    directions = [v.direction for g in answer.groups for v in g.proxies.values() if v.direction]
    if len(directions) < 2:
        return None
    found = len(directions) - directions.count(UNDECIDED)
    return (
        f"Of {len(directions):,} verdicts, {found:,} {'gives' if found == 1 else 'give'} a "
        "direction. If no proxy had any bearing on the outcome, chance alone would give up to "
        f"{LEVEL * len(directions):g} on average."
    )


def on_trials(answer: Answer, group: Group) -> list[str]:
    if not (trials := group.trials):
        return []
    is_rate = group.results.real.is_rate
    if answer.race:
        sentences = [*on_the_race(answer.race)]
    else:
        sentences = [
            on_the_lost(trials) if trials.lost else on_the_best(trials, group.results.real)
        ]
    details = (
        on_twins(trials.twin_gap, is_rate),
        None if answer.race or answer.next_race else on_the_price(trials, is_rate),
        on_the_simulator(trials.models),
        _on_clean_records(trials.models),
    )
    return [*sentences, *filter(None, details)]


def on_the_best(trials: Trials, real: Measure) -> str:
    (winner, *others), is_rate = trials.models, real.is_rate
    units, rivals = f"these {trials.unit}s", trials.could_be_best[1:]
    record = f"{level(winner.rate, is_rate)} of {counted(winner.trials, trials.unit)}"
    if winner.successes is None:
        record = (
            f"a mean of {level(winner.rate, is_rate)} over {counted(winner.trials, trials.unit)}"
        )
    elif winner.low is not None and winner.high is not None:
        record += f" (95 % interval {percent(winner.low)} to {percent(winner.high)})"
    if not others:
        return f"{winner.model}, the only model with {trials.unit}s, has {record}."
    lead = f"{winner.model} {'shares the lead' if others[0].rate == winner.rate else 'leads'}"
    if not rivals:
        text = f"{lead} with {record}, and {units} rule out every other model."
    else:
        dropped = len(others) - len(rivals)
        rest = {0: "no model", 1: "the other model"}.get(dropped, f"the other {dropped:,} models")
        text = (
            f"{lead} with {record}, but {listed(rivals)} could still be the best: {units} rule "
            f"out {rest}."
        )
        if others[-1].rate != winner.rate:
            text += (
                " A leader among near-equals was probably also lucky, and usually does worse "
                "next time."
            )
    is_lower = real.lower_is_better and winner.successes is None
    if others[0].rate < winner.rate if is_lower else others[0].rate > winner.rate:
        text += f" {others[0].model} has the better record, but loses the closer comparison."
    return " ".join([text, *_on_the_test(trials, is_rate), *on_letters(trials)])


def on_one_pair(trials: Trials, pair: Pair) -> Iterator[str]:
    """Why a rival is still in although the gap's interval leaves out 0."""
    if pair.b in trials.could_be_best and (pair.low or 0) > 0 and len(trials.models) > 2:
        yield (
            f"That interval takes the pair alone. Among {len(trials.models):,} models luck has "
            "more chances, so ruling one out takes more."
        )


def on_letters(trials: Trials) -> Iterator[str]:
    best, *others = trials.models
    alike = [one.model for one in others if set(one.letters) & set(best.letters)]
    if ruled_out := [name for name in alike if name not in trials.could_be_best]:
        yield (
            f"{listed(ruled_out, 3)} still {'shares' if len(ruled_out) == 1 else 'share'} a letter "
            f"with {best.model}, since the letters allow for every pair and so are more cautious."
        )


def on_the_race(race: Comparison) -> Iterator[str]:
    yield "This is the log of a race, so the race's own rule judges it."
    yield race.headline
    if left := [f"{name} left in round {number:,}" for name, number in race.dropped.items()]:
        yield f"{listed(left, 12)}."
    yield from race.reasons
    if race.uncounted:
        yield "The tables count every trial, also those that the race does not."


def on_the_lost(trials: Trials) -> str:
    lost = [f"{name} has lost {counted(n, trials.unit)}" for name, n in (trials.lost or {}).items()]
    return (
        f"{trials.winner} is the best over the {trials.unit}s that have an outcome. But "
        f"{listed(lost)}, and those could put {listed(trials.could_be_best[1:])} ahead."
    )


def on_twins(twin_gap: float | None, is_rate: bool) -> str | None:
    if twin_gap is None:
        return None
    return f"Two runs of one model are {amount(twin_gap, is_rate)} apart on average."


def on_the_price(trials: Trials, is_rate: bool) -> str:
    needed, most = trials.trials_needed, trials.trials_needed_at_most
    if needed is None:
        return f"No model's {trials.unit}s vary, so they cannot say how many are needed."
    in_all = " in all" if isinstance(trials, Across) else ""
    return (
        f"To rule out a rival {amount(trials.gap or 0, is_rate)} behind, four times in five, one "
        f"test of fixed size takes {counted(needed, trials.unit)} per model{in_all}"
        + (f" ({most:,} at rates near 50 %)." if most and most > needed else ".")
    )


def on_the_simulator(models: Sequence[Rate]) -> str | None:
    helped = [(one.trials, one.assisted) for one in models if one.assisted]
    if not helped:
        return None
    real, worth = sum(n for n, _ in helped), sum(assisted.worth for _, assisted in helped)
    simulated = sum(assisted.simulated for _, assisted in helped)
    gain = f"make {real:,} real trials as precise as {worth:,.0f}"
    if round(worth) <= real:
        gain = f"add nothing to the {real:,} real ones"
    return (
        f"The {simulated:,} simulated trials {gain}. This assumes that the trials run for real "
        "were a random choice among those simulated; the simulator itself may be biased."
    )


def interval(low: float | None, high: float | None, is_rate: bool) -> str:
    """Of a gap, to follow it in a sentence."""
    if low is None or high is None:
        return ""
    ends = (amount(end, is_rate).split()[0] for end in (low, high))
    return " (95 % interval {} to {})".format(*ends)


def _on_the_test(trials: Trials, is_rate: bool) -> Iterator[str]:
    """What the leader's gap rests on, where that is not simply the two records."""
    pair = trials.pairs[0]
    if pair.test != "assisted" and not pair.shared_trials:
        return
    ahead, behind = (pair.a, pair.b) if pair.difference >= 0 else (pair.b, pair.a)
    gap = f"{ahead} is {amount(abs(pair.difference), is_rate)} ahead of {behind}"
    if pair.difference >= 0:
        gap += interval(pair.low, pair.high, is_rate)
    if pair.shared_trials:
        yield (
            f"Trials with the same id are paired, as the same trial: on the {pair.shared_trials:,} "
            f"that both ran, {gap if pair.difference else 'the two leaders are level'}."
        )
    else:
        yield f"With the simulator's help, {gap}."
    yield from on_one_pair(trials, pair)


def _on_direction(judged: Judgement, proxy: str, what: str, statistic: str) -> str:
    tau, low, high = (two_places(v or 0.0) for v in (judged.tau, judged.tau_low, judged.tau_high))
    if judged.is_pooled:
        doubt = max(judged.within, key=lambda check: check.p_value)
        there = "has too few to rank"
        if doubt.tau is not None:
            there = f"could be luck (mean tau {two_places(doubt.tau)})"
        return (
            f"{proxy} has {statistic} {tau} over {what}, but they are not independent, and among "
            f"those with the same {doubt.column} it {there}. Say what the columns are, with --by "
            "for tasks, --step for checkpoints or --run for seeds"
        )
    whose = "" if judged.has_own_p else f" {judged.p_method}".replace("within", "within each", 1)
    p_value = p_text(judged.p_value or 0.0) + whose
    strength = f"({statistic} {tau}, 95 % interval {low} to {high}, {p_value})"
    if judged.direction == UNDECIDED:
        return (
            f"It is too early to tell whether {proxy} orders {what} better than chance {strength}"
        )
    also = (
        f", also within each {listed([c.column for c in judged.within])}" if judged.within else ""
    )
    return f"{proxy} orders {what} {judged.direction}{also} {strength}"


def _on_cost(verdict: Verdict, real: Measure, unit: str) -> str:
    one = len(verdict.winners) == 1
    winners = f"its {'winner' if one else 'tied winners'}, {listed(verdict.winners, 3)},"
    if set(verdict.winners) <= set(verdict.real_winners):
        place = f"{'tied for' if len(verdict.real_winners) > 1 else 'also'} the best on {real.name}"
        return f"{winners} {'is' if one else 'are'} {place}"
    gap = "" if verdict.regret is None else f"{amount(verdict.regret, real.is_rate)} "
    behind = f"{gap}behind {listed(verdict.real_winners, 3)} on {real.name}"
    if verdict.regret_told_apart is False:
        behind += f", which these {unit}s cannot tell from luck"
    return f"{winners} {'is' if one else 'are on average'} {behind}"


def _on_the_last(judged: Judgement, real: Measure) -> str:
    if (lost := judged.regret_of_last) is None:
        return ""
    cost = amount(lost, real.is_rate) if lost else "nothing"
    return f"Simply taking the last checkpoint loses {cost}."


def _on_clean_records(models: Sequence[Rate]) -> str | None:
    bounds = [
        f"{percent(model.failure_bound)} for {model.model} ({counted(model.trials, 'trial')})"
        for model in models
        if model.failure_bound is not None
    ]
    if not bounds:
        return None
    return (
        "A record with no failure only bounds the failure rate: with 95 % confidence, it is "
        f"below {listed(bounds, 3)}."
    )
