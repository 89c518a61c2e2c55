"""Real launches as an exam: how well a few of them rank the models, beside the cheap exams."""

from dataclasses import dataclass

import numpy as np

from courtyard.arrays import Bools, Floats
from courtyard.stats.ranks import kendall_taus
from courtyard.world.task import FRESH
from zoo.exams import EXAMS
from zoo.experiments import Figures, median, once
from zoo.studies import census
from zoo.studies.sweep import GOALS, K, plans
from zoo.zoo import train

SEEDS = range(1, 13)
SIZES = (10, 20, 50, 100, 200)  # launches per model
EXAM_SIZES = (1, 2, 3, 5, *SIZES)  # low enough for the fewest that win to lie within
MOST_BLOCKS = 20


@dataclass(frozen=True, eq=False)
class Blocks:
    """Methods take a preset goal's name.

    A block on which all models tie ranks nothing, so it counts as a tau of 0. A tau is NaN only
    where they tie on all the fresh launches too.
    """

    taus: Floats  # [goal, K - 1, size, zoo]: the mean over a zoo's blocks
    ties: Floats  # [goal, K - 1, size]: the share of blocks on which all models tie
    success: Floats  # [goal, K - 1, zoo, model], on all the fresh launches

    def real(self, goal: str = "series", k: int = K) -> dict[int, float]:
        """The median tau of each number of launches."""
        taus = median(self.taus[GOALS.index(goal), k - 1])
        return dict(zip(EXAM_SIZES, taus.tolist(), strict=True))

    def tied(self, goal: str = "series", k: int = K) -> dict[int, float]:
        return dict(zip(EXAM_SIZES, self.ties[GOALS.index(goal), k - 1].tolist(), strict=True))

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
        """The fewest of `EXAM_SIZES` that beat every cheap exam, if any does."""
        if (exam := self.best_cheap(goal, k)) is None:
            return None
        bar = self.cheap(goal, k)[exam]
        return next((size for size, tau in self.real(goal, k).items() if tau > bar), None)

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
    taus, ties, success = zip(*map(_study, SEEDS), strict=True)
    return Blocks(np.stack(taus, axis=-1), np.mean(ties, axis=0), np.stack(success, axis=2))


def _study(seed: int) -> tuple[Floats, Floats, Floats]:
    by_model = [[plan.hits for plan in plans(one, FRESH)] for one in train(seed).entrants.values()]
    hits = np.moveaxis(np.array(by_model), 0, 2)  # [goal, K - 1, model, launch]
    success = hits.mean(axis=-1)
    taus = [kendall_taus(*split(hits, size)) for size in EXAM_SIZES]
    means = np.stack([np.nan_to_num(blocks).mean(axis=-1) for blocks in taus], axis=-1)
    means[np.ptp(success, axis=-1) == 0] = np.nan
    return means, np.stack([np.isnan(blocks).mean(axis=-1) for blocks in taus], axis=-1), success
