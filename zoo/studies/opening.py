"""The opening zoo: the numbers that the lesson's tour quotes."""

from dataclasses import dataclass

from courtyard.stats.price import launches_to_tell
from courtyard.world.goals import MOVED_GOAL
from courtyard.world.physics import KAPPA
from courtyard.world.task import LESSON_K
from zoo.experiments import Figures, once
from zoo.scorecard import Scorecard
from zoo.zoo import train

LAUNCH = 40


@dataclass(frozen=True, eq=False)
class Opening:
    card: Scorecard
    moved: Scorecard  # at the other goal
    searched: Scorecard  # at the lesson's largest budget

    def figures(self) -> Figures:
        return {
            **{f"reach.k{k}_pct": 100 * self.searched.exact_by_k[k - 1] for k in (1, 16, 64, 128)},
            "world.kappa_s": KAPPA,
            **{f"zoo2.{key}": value for key, value in (self._models() | self._rankings()).items()},
        }

    def _models(self) -> dict[str, float]:
        card, figures = self.card, {}
        for name in ("narrow", "big", "confounded"):
            figures[f"{name}.held_out_m"] = card[name]["held_out"]
            figures[f"{name}.intervention_m"] = card[name]["intervention"]
            figures[f"{name}.real_pct"] = 100 * card[name]["real"]
            figures[f"{name}.beyond_log_pct"] = 100 * card[name]["beyond_log"]
        for name in ("narrow", "big"):
            shot = card.shot(name, LAUNCH)
            figures[f"{name}.imagined_k128_pct"] = 100 * self.searched[name]["imagined"]
            figures[f"{name}.real_k128_pct"] = 100 * self.searched[name]["real"]
            figures[f"{name}.selection_pct"] = 100 * card[name]["selection"]
            figures[f"{name}.launch{LAUNCH}_imagined_miss_m"] = shot.imagined_miss
            figures[f"{name}.launch{LAUNCH}_real_miss_m"] = shot.real_miss
        hits = card.hits("narrow")
        beyond = hits[card.beyond_log("narrow")].sum()
        return figures | {
            "narrow.hits_beyond_log": beyond,
            "narrow.hits_within_log": hits.sum() - beyond,
            "narrow.real_moved_goal_pct": 100 * self.moved["narrow"]["real"],
            "mid.held_out_m": card["mid"]["held_out"],
            "mid.real_pct": 100 * card["mid"]["real"],
            "twin.real_pct": 100 * card["twin"]["real"],
        }

    def _rankings(self) -> dict[str, float]:
        card = self.card
        figures = {f"tau.series.{exam}": card.taus[exam] for exam in ("held_out", "imagined")}
        figures |= {f"tau.moved.{exam}": tau for exam, tau in self.moved.taus.items()}
        for a, b in (("narrow", "big"), ("twin", "mid")):
            figures[f"launches_to_tell.{a}_{b}"] = launches_to_tell(
                card[a]["real"], card[b]["real"]
            )
        return {key: value for key, value in figures.items() if value is not None}


@once
def run() -> Opening:
    models = train()
    return Opening(models.grade(), models.grade(goal=MOVED_GOAL), models.grade(LESSON_K))
