"""The price of knowing: the lesson's worked examples, and the simulations that check them."""

from dataclasses import dataclass

from courtyard.stats import price, simulations
from zoo.experiments import Figures, once

BETTER, WORSE, ACCURACY = 0.55, 0.40, 0.7


@dataclass(frozen=True)
class Price:
    """An answer is None where none exists."""

    counts: dict[str, float | None]
    shares: dict[str, float | None]

    def figures(self) -> Figures:
        counts = {key: count for key, count in self.counts.items() if count is not None}
        shares = {key: 100 * share for key, share in self.shares.items() if share is not None}
        return {f"price.{key}": value for key, value in (counts | shares).items()}


@once
def run() -> Price:
    launches = price.launches_to_tell(BETTER, WORSE)
    episodes = price.judged_episodes(BETTER, WORSE, ACCURACY)
    assert launches and episodes  # the rates differ, and the judge beats a coin
    bound, midway = price.failure_bound(100), (BETTER + WORSE) / 2
    return Price(
        counts={
            "launches_55_40": launches,
            "launches_60_50": price.launches_to_tell(0.6, 0.5),
            "clean_for_1_pct": price.clean_launches(0.01),
            "clean_for_0_1_pct": price.clean_launches(0.001),
            "judge70_episodes": episodes,
        },
        shares={
            "standard_error_45_of_100_points": price.standard_error(0.45, 100),
            "power_55_40_at_40_pct": price.power_at(BETTER, WORSE, 40),
            "bound_100_clean_pct": bound,
            "bound_300_clean_pct": price.failure_bound(300),
            "clean_100_at_2_pct_pct": price.chance_of_clean_run(0.02, 100),
            "judge70_seen_55_pct": price.seen_rate(BETTER, ACCURACY),
            "judge70_seen_40_pct": price.seen_rate(WORSE, ACCURACY),
            "simulated.power_pct": simulations.simulated_power(BETTER, WORSE, launches),
            "simulated.false_alarm_pct": simulations.simulated_power(midway, midway, launches),
            "simulated.clean_at_bound_pct": simulations.simulated_clean_runs(bound, 100),
            "simulated.clean_at_2_pct_pct": simulations.simulated_clean_runs(0.02, 100),
            "simulated.judge70_ranked_rightly_pct": simulations.simulated_ranking(
                BETTER, WORSE, ACCURACY, round(episodes), tie=0
            ),
        },
    )
