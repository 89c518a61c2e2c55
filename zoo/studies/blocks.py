"""Real launches as an exam: how well a few of them rank the models, beside the cheap exams."""

from dataclasses import dataclass

import numpy as np

from courtyard.arrays import Bools, Floats
from courtyard.task import FRESH
from zoo.exams import EXAMS
from zoo.experiments import Figures, median, once
from zoo.stats.ranks import kendall_taus
from zoo.studies import census
from zoo.studies.sweep import GOALS, K, plans
from zoo.zoo import train

SEEDS = range(1, 13)
SIZES = (10, 20, 50, 100, 200)  # launches per model
MOST_BLOCKS = 20


@dataclass(frozen=True, eq=False)
class Blocks:
    """Methods take a preset goal's name. A tau is NaN where it is undefined."""

    taus: Floats  # [goal, K - 1, size, zoo]: the mean over a zoo's blocks
    left_out: Floats  # [goal, K - 1, size]: the share of blocks that have no tau
    success: Floats  # [goal, K - 1, zoo, model], on all the fresh launches

    def real(self, goal: str = "series", k: int = K) -> dict[int, float]:
        """The median tau of each number of launches."""
        return dict(zip(SIZES, median(self.taus[GOALS.index(goal), k - 1]).tolist(), strict=True))

    def tied(self, goal: str = "series", k: int = K) -> dict[int, float]:
        """The share of blocks that `real` leaves out, for each number of launches."""
        return dict(zip(SIZES, self.left_out[GOALS.index(goal), k - 1].tolist(), strict=True))

    def cheap(self, goal: str = "series", k: int = K) -> dict[str, float]:
        """Each cheap exam's median tau against success on all the fresh launches."""
        marks = census.run()
        merits = [exam.merit(marks.values(exam.key, goal, k)[: len(SEEDS)]) for exam in EXAMS]
        taus = median(kendall_taus(merits, self.success[GOALS.index(goal), k - 1]))
        return {exam.key: float(tau) for exam, tau in zip(EXAMS, taus, strict=True)}

    def best_cheap(self, goal: str = "series", k: int = K) -> str | None:
        defined = {exam: tau for exam, tau in self.cheap(goal, k).items() if not np.isnan(tau)}
        return max(defined, key=defined.__getitem__, default=None)

    def launches_to_win(self, goal: str = "series", k: int = K) -> int | None:
        """The fewest of `SIZES` that beat every cheap exam, if any does.

        A block on which all models tie ranks nothing, so here it counts as a tau of 0.
        """
        if (exam := self.best_cheap(goal, k)) is None:
            return None
        bar = self.cheap(goal, k)[exam]
        taus, tied = self.real(goal, k), self.tied(goal, k)
        return next((size for size in SIZES if taus[size] * (1 - tied[size]) > bar), None)

    def figures(self) -> Figures:
        figures = {f"blocks.tau.n{size}": self.real()[size] for size in (10, 20, 200)}
        return figures | {"blocks.tau.held_out": self.cheap()["held_out"]}


def split(hits: Bools, size: int) -> tuple[Floats, Floats]:
    """Cut hits [..., model, launch] into blocks. Returns success [..., block, model] as measured
    on each block, and as it is on all the other launches."""
    launches = hits.shape[-1]
    blocks = min(MOST_BLOCKS, launches // size)
    inside = hits[..., : blocks * size].reshape(*hits.shape[:-1], blocks, size).sum(axis=-1)
    outside = hits.sum(axis=-1, keepdims=True) - inside
    return inside.swapaxes(-1, -2) / size, outside.swapaxes(-1, -2) / (launches - size)


@once
def run() -> Blocks:
    taus, left_out, success = zip(*map(_study, SEEDS), strict=True)
    return Blocks(np.stack(taus, axis=-1), np.mean(left_out, axis=0), np.stack(success, axis=2))


def _study(seed: int) -> tuple[Floats, Floats, Floats]:
    by_model = [[plan.hits for plan in plans(one, FRESH)] for one in train(seed).entrants.values()]
    hits = np.moveaxis(np.array(by_model), 0, 2)  # [goal, K - 1, model, launch]
    means, left_out = [], []
    for size in SIZES:
        taus = kendall_taus(*split(hits, size))
        with np.errstate(invalid="ignore"):
            means.append(np.nansum(taus, axis=-1) / np.isfinite(taus).sum(axis=-1))
        left_out.append(np.isnan(taus).mean(axis=-1))
    return np.stack(means, axis=-1), np.stack(left_out, axis=-1), hits.mean(axis=-1)
