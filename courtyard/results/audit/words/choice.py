"""Which model to take: in one group, across several, or among a run's checkpoints."""

import statistics
from collections import Counter
from collections.abc import Iterator

import numpy as np

from courtyard.formatting import amount, counted, level, listed, p_text, rounded
from courtyard.results.audit.analyse.across import Across
from courtyard.results.audit.analyse.answer import Answer, Group
from courtyard.results.audit.analyse.standing import LEVEL
from courtyard.results.audit.analyse.trials import Trials
from courtyard.results.audit.words.sentences import (
    interval,
    on_letters,
    on_one_pair,
    on_the_best,
    on_the_lost,
    on_the_race,
    on_twins,
)


def choice(answer: Answer) -> Iterator[str | None]:
    """The answer in a few words, and then its details."""
    if race := answer.race:
        yield (
            f"{race.better}."
            if race.better
            else f"No winner: {listed(race.still_in, 12)} are still in."
        )
        yield from on_the_race(race)
    elif (trials := answer.standings) and trials.lost and not answer.question.step:
        yield f"No outright winner: {trials.winner} leads, but some {trials.unit}s have no outcome."
        yield on_the_lost(trials)
    elif answer.question.step:
        yield from _of_checkpoints(answer)
    else:
        yield from _in_one_group(answer) if len(answer.groups) == 1 else _across_groups(answer)


def group_noun(answer: Answer) -> str:
    return "run" if answer.question.step else answer.question.group_noun


def _in_one_group(answer: Answer) -> Iterator[str | None]:
    (group,) = answer.groups
    real = group.results.real
    if trials := group.trials:
        yield _brief(trials) + "."
        yield on_the_best(trials, real)
        yield on_twins(trials.twin_gap, real.is_rate)
        if unknown := len(group.results.names) - len(trials.models):
            yield f"This leaves out {counted(unknown, 'model')} whose trials are not known."
    else:
        top = level(real.values[real.merit.argmax()], real.is_rate)
        yield f"{listed(_leaders(group), 3)}, as measured."
        yield f"The best {real.name} in the table is {top}."
        yield "Without the trials or runs behind it, nobody can say how much of the lead is luck."


def _across_groups(answer: Answer) -> Iterator[str | None]:
    across, noun = answer.across, group_noun(answer)
    if across is None:
        yield "No overall winner: an outcome is infinite, so it has no mean."
    elif across.scales:
        small, large = across.scales
        yield f"No overall winner: the {noun}s are on very different scales."
        yield (
            f"Outcomes reach {rounded(large.size)} in {large.group}, but only "
            f"{rounded(small.size)} in {small.group}, so the largest would decide a mean alone."
        )
    elif len(across.models) == 1:
        (only,) = across.models
        yield f"{only.model}, the only model."
        mean = level(only.rate, answer.outcome.is_rate)
        yield f"Its mean over {counted(only.groups, noun)} is {mean}."
        return
    else:
        yield from _on_the_means(across, noun, answer.outcome.is_rate)
    if across and across.unit == "trial" and answer.question.simulated:
        yield f"The simulator helps within each {noun}; the means over them use real trials alone."
    yield _on_split_groups(answer, noun)
    sat = Counter(name for group in answer.groups for name in group.results.names)
    leads = Counter(name for group in answer.groups for name in _leaders(group))
    counts = [f"{name} {count} of {sat[name]}" for name, count in leads.most_common()]
    yield f"{noun.capitalize()}s led, alone or in a tie: {listed(counts, 4)}."
    standings = [group.trials for group in answer.groups if group.trials]
    if twins := [trials.twin_gap for trials in standings if trials.twin_gap is not None]:
        gap = amount(statistics.fmean(twins), answer.outcome.is_rate)
        yield f"Within a {noun}, two runs of one model are {gap} apart on average."


def _on_the_means(across: Across, noun: str, is_rate: bool) -> Iterator[str]:
    best, kept = across.models[0], across.could_be_best
    is_settled, has_noise = len(kept) == 1, across.unit != "group"
    these, like = f"these {noun}s", f"{noun}s like these"
    if not is_settled:
        yield _brief(across) + "."
    elif not has_noise:
        yield f"{best.model}, on {like}."
    else:
        beyond = " and on others like them" if across.holds_on_new_tasks else ""
        yield f"{best.model}, on {these}{beyond}."
    means = listed([f"{one.model} {level(one.rate, is_rate)}" for one in across.models], 4)
    if across.sat_the_same:
        yield f"The means over {counted(across.groups, noun)}, each weighing the same, are {means}."
    else:
        yield (
            f"Each pair is compared on the {noun}s that both sat. The means over each model's own "
            f"{noun}s are not like for like: {means}."
        )
    if has_noise and (unknown := [one.model for one in across.models if not one.stratified]):
        yield (
            f"The noise of {listed(unknown, 3)} cannot be measured in every {noun}, so there the "
            f"{noun}s are taken as a sample, which is more cautious."
        )
    own = [pair for pair in across.pairs if pair.a == best.model and pair.groups]
    if not own:
        yield f"{best.model} shares no {noun} with another leader, so it cannot be compared."
        return
    pair = max(own, key=lambda pair: pair.p_value)  # the nearest rival
    where = f"On {these if pair.test == 'stratified' else like}"
    side = "ahead of" if pair.difference >= 0 else "behind"
    gap = f"{amount(abs(pair.difference), is_rate)} {side}"
    lead = f"{where}, {best.model} is {gap} {pair.b}{interval(pair.low, pair.high, is_rate)}"
    if is_settled:
        yield f"{lead}, and every other model is ruled out."
    else:
        yield f"{lead}, and {listed(kept[1:])} could still be the best."
        yield from on_one_pair(across, pair)
    if not has_noise:
        yield f"That takes the {noun}s as a sample. No other claim can be made without trials."
    elif is_settled:
        doubt = max(own, key=lambda pair: pair.p_new_tasks or 1)
        strength = f" ({p_text(doubt.p_new_tasks)} against {doubt.b})" if doubt.p_new_tasks else ""
        if across.holds_on_new_tasks:
            yield f"That also holds on {like}, with the {noun}s taken as a sample{strength}."
        else:
            yield f"Whether that holds on {like}, this table cannot tell{strength}."
    yield from on_letters(across)


def _of_checkpoints(answer: Answer) -> Iterator[str | None]:
    groups, real = answer.groups, answer.outcome
    last_is_best = sum(group.results.names[-1] in _leaders(group) for group in groups)
    costs = [
        (v.regret, v.regret_of_last, name)
        for name, v in answer.headline.items()
        if v.regret is not None and v.regret_of_last is not None
    ]
    if costs:
        lost, last, name = min(costs)
        yield (
            f"The one that {name} prefers, as measured."
            if lost < last
            else "The last: no proxy picks better."
        )
        yield (
            f"On average, {name}'s pick is {amount(lost, real.is_rate)} behind a run's best on "
            f"{real.name}, and the last checkpoint {amount(last, real.is_rate)}. That gap is "
            "not tested, and with few runs it may be luck."
        )
    elif len(groups) == 1:
        yield from _in_one_group(answer)
    else:
        yield "It depends on the run." if last_is_best < len(groups) else "The last."
    yield f"The last checkpoint is the best in {last_is_best} of {counted(len(groups), 'run')}."


def _brief(trials: Trials) -> str:
    kept, (first, *others) = trials.could_be_best, trials.models
    if len(kept) == 1:
        return kept[0]
    leads = "shares the lead, and" if others and others[0].rate == first.rate else "leads, but"
    return f"{kept[0]} {leads} any of {len(kept):,} models could still be the best"


def _on_split_groups(answer: Answer, noun: str) -> str | None:
    """Whether different models win different groups, at a level that allows for every group."""
    winners = Counter(
        trials.winner
        for group in answer.groups
        if (trials := group.trials)
        and len(trials.could_be_best) == 1 < len(trials.models)
        and all(p.p_holm < LEVEL / len(answer.groups) for p in trials.pairs if p.a == trials.winner)
    )
    if len(winners) < 2:
        return None
    wins = listed([f"{name} clearly wins {count}" for name, count in winners.most_common()], 4)
    return f"The best model depends on the {noun}, so choose by {noun} if you can: {wins}."


def _leaders(group: Group) -> list[str]:
    merit = group.results.real.merit
    return [group.results.names[model] for model in np.flatnonzero(merit == merit.max())]
