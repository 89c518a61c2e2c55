"""The answer's tables as people read them, once for the terminal, the page and the paper."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from courtyard.formatting import listed
from courtyard.results.audit.analyse.across import Gap
from courtyard.results.audit.analyse.answer import Answer, Group
from courtyard.results.audit.analyse.proxies import Comparison
from courtyard.results.audit.analyse.standing import LEADERS
from courtyard.results.audit.analyse.trials import Trials
from courtyard.results.audit.analyse.verdicts import Judgement, Verdict
from courtyard.results.audit.words.choice import group_noun
from courtyard.results.audit.words.numbers import BLANK, Format, amounts, p_values, span, tau
from courtyard.results.tables import arrow

_Row = dict[str, str]


class Bold(str):
    """A cell that is printed in bold, since its model could be the best."""

    is_bold = True  # for templates, which cannot ask for a type


class Score(NamedTuple):
    """A model's outcome in one group, in the sense that the overall score has."""

    value: float
    low: float | None
    high: float | None
    leads: bool


@dataclass(frozen=True)
class Table:
    """The first `labels` columns hold words, and the rest numbers. The last `totals` rows sum."""

    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    labels: int = 1
    totals: int = 0
    legend: str = ""

    @classmethod
    def of(cls, title: str, rows: Iterable[_Row], labels: int = 1) -> "Table":
        """Without the columns that are blank all the way down."""
        filled = list(rows)
        every = list(dict.fromkeys(name for row in filled for name in row))
        header = [name for name in every if any(row.get(name, BLANK) != BLANK for row in filled)]
        cells = tuple(tuple(row.get(name, BLANK) for name in header) for row in filled)
        return cls(title, tuple(header), cells, len(set(every[:labels]) & set(header)))

    def __bool__(self) -> bool:
        return bool(self.rows)


def headline_table(answer: Answer) -> Table:
    if answer.overall is None:
        return proxies_table(answer.groups[0])
    counted, noun = "runs" if answer.question.step else "models", group_noun(answer)
    rows = _verdict_rows(answer.headline, counted, "mean tau", answer.outcome.is_rate)
    return Table.of(f"Each proxy, across the {noun}s", rows)


def proxies_table(group: Group) -> Table:
    return Table.of(
        "Each proxy", _verdict_rows(group.proxies, "n", "tau", group.results.real.is_rate)
    )


def groups_table(answer: Answer) -> Table:
    """A row for each group, with a column for each proxy's tau."""
    noun = group_noun(answer)
    return Table.of(
        f"Each {noun} by itself",
        (
            {
                noun: group.name or "",
                "could be the best": listed(group.trials.could_be_best, 3)
                if group.trials
                else BLANK,
                "n": f"{len(group.results.names):,}",
                **{f"tau of {name}": tau(group.proxies[name].tau) for name in answer.headline},
                "ceiling": tau(group.ceiling if answer.headline else None),
            }
            for group in answer.groups
        ),
        2,
    )


def tasks_table(answer: Answer, most: int | None = None) -> Table:
    """Models by groups, with the overall score and its letters, turned the narrower way."""
    if not (across := answer.across):
        return Table.of("", [])
    models, noun, is_rate = across.models[:most], group_noun(answer), answer.outcome.is_rate
    scores = [group_scores(answer, group) for group in answer.groups]
    written = amounts([one.value for own in scores for one in own.values()], is_rate)

    def cell(score: Score | None) -> str:
        if score is None:
            return BLANK
        text = written(score.value)
        if score.low is not None:
            text += f" [{written(score.low)}, {written(score.high)}]"
        return Bold(text) if score.leads else text

    rows = [
        (group.name or "", *(cell(own.get(one.model)) for one in models))
        for group, own in zip(answer.groups, scores, strict=True)
    ]
    leaders, sat_the_same = set(across.could_be_best), across.sat_the_same  # once, of many models
    overall = (Score(m.rate, m.low, m.high, m.model in leaders) for m in models)
    totals = [
        ("overall", *map(cell, overall)),
        (
            f"{across.unit}s",
            *(BLANK if across.unit == "group" else f"{m.trials:,}" for m in models),
        ),
        (f"{noun}s sat", *(BLANK if sat_the_same else f"{one.groups}" for one in models)),
        ("letters", *(one.letters or BLANK for one in models)),
    ]
    totals = [row for row in totals if set(row[1:]) != {BLANK} and not across.scales]
    title = f"Each model’s {outcome_name(answer)}, by {noun}{_of_leaders(across, len(models))}"
    down = [(_marked_outcome(answer), *(one.model for one in models)), *rows, *totals]
    turned, legend = [*zip(*down, strict=True)], f"Brackets hold 95 % intervals. {on_bold(answer)}"
    if _width(turned) < _width(down):
        return Table(title, turned[0], tuple(turned[1:]), legend=legend)
    return Table(title, down[0], tuple(down[1:]), totals=len(totals), legend=legend)


def on_bold(answer: Answer) -> str:
    noun = group_noun(answer)
    if answer.race:
        return "Bold marks the policies that are still in the race."
    if answer.across and answer.across.scales:
        return f"Bold marks the models that lead in each {noun}, or are not told from its leader."
    if any(group.trials for group in answer.groups):
        return (
            f"Bold marks the models that could be the best, in each {noun} by itself and overall."
        )
    return (
        f"Bold marks the best value in each {noun}, and the models that could be the best overall."
    )


def group_scores(answer: Answer, group: Group) -> dict[str, Score]:
    real, trials = group.results.real, group.trials
    values = 1 - real.values if counts_successes(answer) and real.lower_is_better else real.values
    leads = (real.merit == real.merit.max()) & (trials is None)
    rows = zip(group.results.names, values.tolist(), leads.tolist(), strict=True)
    scores = {name: Score(value, None, None, is_best) for name, value, is_best in rows}
    contenders = set(trials.could_be_best if trials else ())
    for one in trials.models if trials else ():
        scores[one.model] = Score(one.rate, one.low, one.high, one.model in contenders)
    return scores


def outcome_name(answer: Answer) -> str:
    name = "success" if counts_successes(answer) else answer.outcome.name
    return f"{name} (%)" if answer.outcome.is_rate else name


def is_lower_better(answer: Answer) -> bool:
    """Of the scores as they are shown: counts of failures are shown as rates of success."""
    return answer.outcome.lower_is_better and not counts_successes(answer)


def comparisons_table(comparisons: Sequence[Comparison]) -> Table:
    p = p_values(one.p_value for one in comparisons)
    return Table.of(
        "One proxy against another, on the models that have both",
        (
            {
                "proxy": one.a,
                "against": one.b,
                "n": f"{one.n:,}",
                "tau ahead by": tau(one.difference),
                "95 % interval": span(tau(one.low), tau(one.high)),
                "p": p(one.p_value),
            }
            for one in comparisons
        ),
        2,
    )


def wrong_table(group: Group, proxy: str) -> Table:
    pairs, is_rate = group.proxies[proxy].worst_pairs, group.results.real.is_rate
    words = {None: BLANK, True: "really ahead", False: "could be luck"}
    written = amounts((pair.real_gap for pair in pairs), is_rate)
    return Table.of(
        f"What {proxy} gets most wrong",
        (
            {
                "it prefers": pair.favoured,
                "to": pair.better,
                _in_points("measured gap", is_rate): written(pair.real_gap),
                f"by the {group.results.unit}s": words[pair.told_apart],
            }
            for pair in pairs
        ),
        2,
    )


def models_table(answer: Answer, trials: Trials | None) -> Table:
    """The leaders of one group."""
    if not trials:
        return Table.of("", [])
    models = trials.models[:LEADERS]
    written = amounts((one.rate for one in models), answer.outcome.is_rate)
    rows = itertools.islice(_model_rows(answer, trials, written), LEADERS)
    return Table.of("Each model" + _of_leaders(trials, len(models)), rows)


def every_model_table(answer: Answer) -> Table:
    """Every model of every group."""
    standings = [(group.name, group.trials) for group in answer.groups if group.trials]
    is_rate, noun = answer.outcome.is_rate, group_noun(answer)
    written = amounts((one.rate for _, trials in standings for one in trials.models), is_rate)
    rows = (
        {noun: name or BLANK} | row
        for name, trials in standings
        for row in _model_rows(answer, trials, written)
    )
    return Table.of("Each model", rows, 2)


def pairs_table(trials: Trials | None, is_rate: bool) -> Table:
    pairs, rows = trials.pairs if trials else (), []
    written = amounts((pair.difference for pair in pairs), is_rate)
    p = p_values(one for pair in pairs for one in (pair.p_holm, getattr(pair, "p_new_tasks", None)))
    letters = {one.model: set(one.letters) for one in trials.models[:LEADERS]} if trials else {}
    for pair in pairs:
        low, high = written(pair.joint_low), written(pair.joint_high)
        if pair.distinct:
            low = "over 0" if pair.joint_low == 0 else low
            high = "under 0" if pair.joint_high == 0 else high
        rows.append(
            {
                "model": pair.a,
                "against": pair.b,
                _in_points("ahead by", is_rate): written(pair.difference),
                "joint 95 % interval": span(low, high),
                "test": pair.test,
                "Holm’s p": p(pair.p_holm),
                "told apart": "no" if letters[pair.a] & letters[pair.b] else "yes",
                "p on others like these": p(pair.p_new_tasks) if isinstance(pair, Gap) else BLANK,
            }
        )
    return Table.of("Every pair", rows, 2)


def _model_rows(answer: Answer, trials: Trials, written: Format) -> Iterator[_Row]:
    kept = set(trials.could_be_best)
    for one in trials.models:
        counts = (f"{count:,}" for count in (one.successes, one.trials) if count is not None)
        row = {
            "model": one.model,
            f"{trials.unit}s": " of ".join(counts),
            _marked_outcome(answer): written(one.rate),
            "95 % interval": span(written(one.low), written(one.high)),
            "with the simulator": BLANK,
            "worth": BLANK,
            "letters": one.letters or BLANK,
            "could be best": "yes" if one.model in kept else "no",
        }
        if helped := one.assisted:
            ends = span(written(helped.low), written(helped.high))
            row |= {"with the simulator": f"{written(helped.rate)} ({ends})"}
            row |= {"worth": f"{helped.worth:,.0f}"}
        yield row


def _verdict_rows(
    verdicts: Mapping[str, Judgement], counted: str, statistic: str, is_rate: bool
) -> Iterator[_Row]:
    """A test within a column has a row of its own, so that each number says what it is of."""
    costs = {"MMRV": "mmrv", "regret": "regret", "regret of the last": "regret_of_last"}
    every = list(verdicts.values())
    written = amounts((getattr(v, key, None) for v in every for key in costs.values()), is_rate)
    p = p_values([*(v.p_value for v in every), *(w.p_value for v in every for w in v.within)])
    for name, one in verdicts.items():
        yield {
            "proxy": f"{name}, all rows" if one.within else name,
            counted: f"{one.n:,}",
            statistic: tau(one.tau),
            "95 % interval": BLANK if one.is_pooled else span(tau(one.tau_low), tau(one.tau_high)),
            "p": p(one.p_value) if one.has_own_p else BLANK,
            "Pearson": tau(one.pearson) if isinstance(one, Verdict) else BLANK,
            "Spearman": tau(one.spearman) if isinstance(one, Verdict) else BLANK,
            **{
                _in_points(k, is_rate): written(getattr(one, key, None)) for k, key in costs.items()
            },
        }
        for check in (check for check in one.within if check.tau is not None):
            yield {
                "proxy": f"{name}, mean within each {check.column} ({check.n:,})",
                statistic: tau(check.tau),
                "95 % interval": span(tau(check.low), tau(check.high)),
                "p": p(check.p_value),
            }


def counts_successes(answer: Answer) -> bool:
    return answer.groups[0].results.is_count and any(group.trials for group in answer.groups)


def _marked_outcome(answer: Answer) -> str:
    name = outcome_name(answer)
    return f"{name} ↓" if is_lower_better(answer) and not arrow(name) else name


def _of_leaders(trials: Trials, shown: int) -> str:
    return f": the {shown} leaders of {len(trials.models):,}" if shown < len(trials.models) else ""


def _width(rows: Sequence[Sequence[str]]) -> int:
    return sum(2 + max(map(len, column)) for column in zip(*rows, strict=True))


def _in_points(name: str, is_rate: bool) -> str:
    return f"{name} (points)" if is_rate else name
