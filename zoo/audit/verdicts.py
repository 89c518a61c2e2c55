"""One proxy's verdict on one group: does it order the models as the real outcome does?"""

from dataclasses import dataclass, replace

import numpy as np

from zoo.audit.prose import amount, counted, listed, p_text
from zoo.audit.results import Measure, Results
from zoo.stats import ranks

LEVEL = 0.05
WORST_PAIRS = 5
BETTER, WORSE, UNDECIDED = "better than chance", "worse than chance", "cannot tell yet"


@dataclass(frozen=True)
class WrongPair:
    """The proxy prefers `favoured`, but `better` leads it by `real_gap` in the real outcome."""

    favoured: str
    better: str
    proxy_gap: float
    real_gap: float


@dataclass(frozen=True)
class Verdict:
    """A value that is undefined is None, and `reason` says why."""

    n: int
    sentence: str = ""
    direction: str | None = None
    tau: float | None = None
    tau_low: float | None = None
    tau_high: float | None = None
    p_value: float | None = None
    p_method: str | None = None
    pearson: float | None = None
    mmrv: float | None = None
    regret: float | None = None
    reason: str | None = None
    winners: tuple[str, ...] = ()  # the best by the proxy
    real_winners: tuple[str, ...] = ()  # the best by the outcome, among the models with the proxy
    worst_pairs: tuple[WrongPair, ...] = ()


def judge(results: Results, proxy: Measure) -> Verdict:
    known = np.flatnonzero(~np.isnan(proxy.values))
    names = [results.names[model] for model in known]
    x, y = proxy.merit[known], results.real.merit[known]
    verdict = Verdict(len(names))
    if len(names) > 1:
        verdict = replace(
            verdict,
            mmrv=ranks.mmrv(x, y),
            regret=ranks.regret(x, y),
            winners=tuple(names[model] for model in np.flatnonzero(x == x.max())),
            real_winners=tuple(names[model] for model in np.flatnonzero(y == y.max())),
            worst_pairs=tuple(
                WrongPair(names[i], names[j], float(x[i] - x[j]), float(y[j] - y[i]))
                for i, j in ranks.worst_pairs(x, y, WORST_PAIRS)
            ),
        )
    tau, p_value = ranks.kendall_tau(x, y), ranks.tau_p_value(x, y)
    if len(names) < 3 or tau is None or p_value is None:
        if len(names) < 3:
            reason = f"a ranking needs at least three models, and it has values for {len(names)}"
        else:
            constant = proxy if x.min() == x.max() else results.real
            reason = f"{constant.name} is the same for all {len(names):,} models, so it ranks none"
        return replace(verdict, reason=reason, sentence=f"{proxy.name} cannot be judged: {reason}.")
    low, high = ranks.tau_interval(tau, len(names), ranks.chance_variance(x, y))
    verdict = replace(
        verdict,
        direction=UNDECIDED if p_value >= LEVEL else BETTER if tau > 0 else WORSE,
        tau=tau,
        tau_low=low,
        tau_high=high,
        p_value=p_value,
        p_method=ranks.p_method(len(names)),
        pearson=ranks.pearson(x, y),
    )
    return replace(verdict, sentence=_sentence(verdict, proxy.name, results.real, p_value))


def chance_sentence(verdicts: list[Verdict]) -> str | None:
    """How many directions luck alone would have found, once there are several verdicts."""
    directions = [verdict.direction for verdict in verdicts if verdict.direction]
    if len(directions) < 2:
        return None
    found = len(directions) - directions.count(UNDECIDED)
    return (
        f"Of {len(directions):,} verdicts, {found:,} {'gives' if found == 1 else 'give'} a "
        "direction. If no proxy had any bearing on the outcome, chance alone would give up to "
        f"{LEVEL * len(directions):g} on average."
    )


def _sentence(verdict: Verdict, proxy: str, real: Measure, p_value: float) -> str:
    """Direction, strength and cost, together."""
    models = f"these {counted(verdict.n, 'model')}"
    strength = (
        f"(tau {verdict.tau:z.2f}, 95 % interval {verdict.tau_low:z.2f} to "
        f"{verdict.tau_high:z.2f}, {p_text(p_value)})"
    )
    cost = _cost(verdict, real)
    if verdict.direction == UNDECIDED:
        too_few = " With so few models even a perfect order could be luck." * (verdict.n < 5)
        return (
            f"For {proxy}, these models cannot tell yet whether it orders them better than chance "
            f"{strength}; {cost}.{too_few}"
        )
    link = "but" if (verdict.direction == BETTER) == bool(verdict.regret) else "and"
    return f"{proxy} orders {models} {verdict.direction} {strength}, {link} {cost}."


def _cost(verdict: Verdict, real: Measure) -> str:
    one = len(verdict.winners) == 1
    winners = f"its {'winner' if one else 'tied winners'}, {listed(verdict.winners, 3)},"
    if not verdict.regret:
        shared = len(verdict.real_winners) > 1
        return (
            f"{winners} {'is' if one else 'are'} {'tied for' if shared else 'also'} the real best"
        )
    behind = f"{amount(verdict.regret, real.is_rate)} behind {listed(verdict.real_winners, 3)}"
    return f"{winners} {'is' if one else 'are on average'} {behind} on {real.name}"
