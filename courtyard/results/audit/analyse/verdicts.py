"""A proxy's verdicts: does it order the models as the real outcome does?"""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

import numpy as np

from courtyard.results.audit.analyse.proxies import Paired, Within, mean_tau, within_columns
from courtyard.results.audit.analyse.standing import LEVEL, Standing
from courtyard.stats import ranks

WORST_PAIRS = 5
BETTER, WORSE, UNDECIDED = "better than chance", "worse than chance", "cannot tell yet"


@dataclass(frozen=True)
class WrongPair:
    """The proxy prefers `favoured`, but `better` measured `real_gap` ahead of it."""

    favoured: str
    better: str
    proxy_gap: float
    real_gap: float
    told_apart: bool | None  # by their trials, if they have any


@dataclass(frozen=True)
class Judgement:
    """A value that is undefined is None, and `lacks` says why."""

    n: int  # models or, across runs, runs
    direction: str | None = None
    tau: float | None = None
    tau_low: float | None = None
    tau_high: float | None = None
    p_value: float | None = None
    p_method: str | None = None
    regret: float | None = None
    regret_of_last: float | None = None  # of taking a run's last checkpoint
    lacks: Literal["models", "proxy varies", "outcome varies", "runs", "groups"] | None = None
    within: tuple[Within, ...] = ()

    @property
    def has_own_p(self) -> bool:
        """Whether `p_value` is from the test of `tau`, and not from one of those `within`."""
        return not (self.p_method or "").startswith("within")

    @property
    def is_pooled(self) -> bool:
        """Whether tau may only reflect a column that many of the models share."""
        return not all(check.holds for check in self.within)


@dataclass(frozen=True)
class Verdict(Judgement):
    """In one group."""

    pearson: float | None = None
    spearman: float | None = None
    mmrv: float | None = None
    winners: tuple[str, ...] = ()  # the best by the proxy
    real_winners: tuple[str, ...] = ()  # the best by the outcome, among the models with the proxy
    worst_pairs: tuple[WrongPair, ...] = ()
    regret_told_apart: bool | None = None  # whether the trials show a sole winner's loss


@dataclass(frozen=True)
class Overall(Judgement):
    """Across groups. Tau and the regrets are means over those that have a tau."""

    groups: int = 0
    least_p: float = 0.0  # what even a perfect proxy would get from so few units


_Judged = TypeVar("_Judged", bound=Judgement)


def judge(paired: Paired, standing: Standing | None) -> Verdict:
    x, y = paired.block.proxy, paired.block.real
    verdict = _costs(paired, standing) if len(x) > 1 else Verdict(len(x))
    if len(x) < 3:
        return replace(verdict, lacks="models")
    if not paired.block.has_tau:
        return replace(verdict, lacks="proxy varies" if x.min() == x.max() else "outcome varies")
    tau = ranks.kendall_tau(x, y) or 0.0
    verdict = replace(verdict, tau=tau, pearson=ranks.pearson(x, y), spearman=ranks.spearman(x, y))
    if paired.results.run is not None:
        return replace(verdict, lacks="runs")
    low, high = ranks.tau_interval(tau, len(x), ranks.chance_variance(x, y))
    verdict = replace(verdict, tau_low=low, tau_high=high, p_value=ranks.tau_p_value(x, y))
    return _directed(replace(verdict, p_method=ranks.p_method(x, y)), [paired])


def judge_overall(groups: Sequence[Paired], verdicts: Sequence[Verdict]) -> Overall:
    judged = [(g, v) for g, v in zip(groups, verdicts, strict=True) if v.tau is not None]
    if not judged:
        return Overall(0, lacks="groups")
    ranked, verdicts = zip(*judged, strict=True)
    n, found = mean_tau(ranked)
    overall = Overall(
        n,
        tau=found.tau,
        tau_low=found.low,
        tau_high=found.high,
        p_value=found.p_value,
        p_method=found.method,
        regret=_mean([verdict.regret for verdict in verdicts]),
        regret_of_last=_mean([verdict.regret_of_last for verdict in verdicts]),
        groups=len(ranked),
        least_p=found.least_p,
    )
    return _directed(overall, ranked)


def _costs(paired: Paired, standing: Standing | None) -> Verdict:
    """What following the proxy would lose. An infinite outcome leaves only the names."""
    known, names, x, y = paired.known, paired.results.names, paired.block.proxy, paired.block.real
    verdict = Verdict(
        len(known),
        winners=tuple(names[model] for model in known[x == x.max()]),
        real_winners=tuple(names[model] for model in known[y == y.max()]),
    )
    if standing and len(verdict.winners) == 1 and verdict.winners[0] not in verdict.real_winners:
        told = standing.tells(known[y.argmax()], known[x.argmax()])
        verdict = replace(verdict, regret_told_apart=told)
    if not np.isfinite(y).all():
        return verdict
    wrong = tuple(
        WrongPair(
            names[known[i]],
            names[known[j]],
            float(x[i] - x[j]),
            float(y[j] - y[i]),
            standing.tells(known[j], known[i]) if standing else None,
        )
        for i, j in ranks.worst_pairs(x, y, WORST_PAIRS)
    )
    last = None if paired.results.run is None else float(y.max() - y[-1])
    costs = {"mmrv": ranks.mmrv(x, y), "regret": ranks.regret(x, y), "regret_of_last": last}
    return replace(verdict, worst_pairs=wrong, **costs)  # type: ignore[arg-type]


def _directed(judged: _Judged, groups: Sequence[Paired]) -> _Judged:
    """With its direction, which must also hold within each column that many models share."""
    tau, within = judged.tau or 0.0, within_columns(groups, judged.tau or 0.0)
    p_value = max([judged.p_value or 0.0, *(check.p_value for check in within)])
    deciding = [one.column for one in within if (judged.p_value or 0) < one.p_value == p_value]
    doubts = [check for check in within if not check.holds]
    return replace(
        judged,
        within=within,
        p_method=f"within {deciding[0]}" if deciding else judged.p_method,
        p_value=p_value,
        tau_low=min([judged.tau_low or 0.0, *(check.low for check in doubts)]),
        tau_high=max([judged.tau_high or 0.0, *(check.high for check in doubts)]),
        direction=UNDECIDED if p_value >= LEVEL else BETTER if tau > 0 else WORSE,
    )


def _mean(values: list[float | None]) -> float | None:
    mean = statistics.fmean(math.nan if value is None else value for value in values)
    return None if math.isnan(mean) else mean
