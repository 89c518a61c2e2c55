"""The map of uses: every exam's tau, and every model's success, with the goal at each place."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numba
import numpy as np

from courtyard.arrays import Bools, Floats, Ints, frozen
from courtyard.cache import cached
from courtyard.kernels import array, kernel
from courtyard.pacing import checkpoint
from courtyard.stats.ranks import kendall_taus
from courtyard.world.goals import SERIES_GOAL, Goal
from courtyard.world.physics import HEIGHT, WIDTH
from courtyard.world.task import BENCHMARK, BLOCK, candidate_block
from zoo.entrants import Entrant
from zoo.exams import Exam, Sitting
from zoo.experiments import median
from zoo.planner import Planner
from zoo.scorecard import Scorecard
from zoo.zoo import train

CELL = 0.2  # metres
COLUMNS, ROWS = round(WIDTH / CELL), round(HEIGHT / CELL)
RARELY = 0.1  # where even the exact model hits less often, a ranking means little
_IN_KERNEL = ("imagined", "judged")  # the exams that `_hits` marks for all goals at once
_SIDE = 5  # cells along a tile, whose goals share one shortlist of candidates

# The cells' centres [goal, xy], tile by tile.
_CELLS: Floats = np.indices((COLUMNS, ROWS), float).reshape(2, -1, _SIDE, ROWS // _SIDE, _SIDE)
CENTRES = frozen(np.round((_CELLS.transpose(1, 3, 2, 4, 0).reshape(-1, 2) + 0.5) * CELL, 9))
_TILES = np.ascontiguousarray(CENTRES.reshape(-1, _SIDE**2, 2).transpose(2, 0, 1))


@dataclass(frozen=True, eq=False)
class Uses:
    """The first axis of each array runs over `CENTRES`."""

    taus: Floats  # [goal, exam]; NaN where undefined
    real: Floats  # [goal, model]
    exact: Floats  # the exact model's success

    @property
    def nbytes(self) -> int:
        return self.taus.nbytes + self.real.nbytes + self.exact.nbytes

    @property
    def best_exams(self) -> Bools:
        """[goal, exam]: which have the highest tau. None has where no tau is defined."""
        return self.taus == np.nan_to_num(self.taus, nan=-2).max(axis=1, keepdims=True)

    @property
    def shares_won(self) -> Floats:
        """[exam]: the share of the yard over which it alone is best."""
        return (outright(self.best_exams)[:, None] == np.arange(self.taus.shape[1])).mean(axis=0)

    @property
    def shares_backwards(self) -> Floats:
        """[exam]: the share of the yard over which its tau is negative."""
        return (self.taus < 0).mean(axis=0)

    @property
    def best_models(self) -> Bools:
        """[goal, model]: which hit most often."""
        return self.real == self.real.max(axis=1, keepdims=True)


def outright(best: Bools) -> Ints:
    """The one best at each goal, or -1 where several share the lead or none has it."""
    return np.where(best.sum(axis=1) == 1, best.argmax(axis=1), -1)


@cached
def survey(seed: int, k: int, radius: float, /) -> Uses:
    """One of the lesson's zoos, with a goal of this radius at each of `CENTRES`."""
    models, series = train(seed), replace(SERIES_GOAL, radius=radius)
    planner, blocks = Planner(series, k), range(math.ceil(k / BLOCK))
    real = _by_launch([BENCHMARK.endings(block) for block in blocks], k)
    shares, sittings = [], {}
    slow = [exam for exam in models.exams.values() if exam.uses_goal and exam.key not in _IN_KERNEL]
    slow_marks = []
    for name, entrant in models.entrants.items():
        checkpoint()
        # Twenty zoos' predictions would push everyone else's out of the cache, so none are kept.
        imagined = [entrant.model.imagine(BENCHMARK.states(), candidate_block(b)) for b in blocks]
        pickers, judges = _by_launch(imagined, k)
        hits, believed = _hits((pickers + judges) / 2, real, _TILES, radius**2)
        shares.append([hits, believed, _hits(pickers, judges, _TILES, radius**2)[0]])
        sittings[name] = Sitting(entrant, series, k, planner.plan(imagined.__getitem__))
        slow_marks.append(_goal_by_goal(slow, entrant, imagined, k, radius))
    card = Scorecard.of(seed, models.exams, sittings, planner.exact)
    success, *fast_marks = np.transpose(shares, (1, 2, 0)) / BENCHMARK.count
    keys = [*_IN_KERNEL, *(exam.key for exam in slow)]
    by_goal = dict(zip(keys, [*fast_marks, *np.stack(slow_marks, axis=-1)], strict=True))
    taus = [
        kendall_taus(exam.merit((by_goal if exam.uses_goal else card.values)[key]), success)
        for key, exam in card.exams.items()
    ]
    exact = _hits(real, real, _TILES, radius**2)[0] / BENCHMARK.count
    return Uses(frozen(np.transpose(taus)), frozen(success.copy()), frozen(exact))


@cached
def typical(seeds: range, k: int, radius: float, /) -> Uses:
    """The median over zoos, cell by cell, leaving out undefined taus."""
    zoos = [survey(seed, k, radius) for seed in seeds]
    taus = median(np.stack([zoo.taus for zoo in zoos], axis=-1))
    real = median(np.stack([zoo.real for zoo in zoos], axis=-1))
    return Uses(frozen(taus), frozen(real), zoos[0].exact)


def cell_of(goal: Goal) -> int:
    """The square that the goal's centre lies in."""
    return int(np.hypot(*(CENTRES - (goal.x, goal.y)).T).round(9).argmin())


def _goal_by_goal(
    exams: Sequence[Exam], entrant: Entrant, imagined: Sequence[Floats], k: int, radius: float
) -> Floats:
    """Marks [exam, goal] the plain way, with a plan for each goal."""
    marks = np.empty((len(exams), len(CENTRES)))
    for cell, (x, y) in enumerate(CENTRES.tolist() if exams else ()):
        goal = Goal(x, y, radius)
        sitting = Sitting(entrant, goal, k, Planner(goal, k).plan(imagined.__getitem__))
        marks[:, cell] = np.array([exam(sitting) for exam in exams], float)
    return marks


def _by_launch(blocks: Sequence[Floats], k: int) -> Floats:
    """Blocks [..., candidate, launch] as [..., launch, the first k candidates]."""
    return np.ascontiguousarray(np.concatenate(blocks, axis=-2)[..., :k, :].swapaxes(-1, -2))


@kernel(array(3), array(3), array(3), numba.float64)
def _hits(aims: Floats, outcomes: Floats, tiles: Floats, radius_squared: float) -> Ints:
    """Pick by `aims` [xy, launch, candidate] for each goal of `tiles` [xy, tile, goal]. Returns,
    for each goal, on how many launches the pick's outcome hits, and on how many its aim does.

    Take the candidate nearest to a tile's middle. Another can beat it at some goal of the tile only
    if the line halfway between the two crosses the tile, and few do: the rest are dropped at once.
    """
    _, launches, k = aims.shape
    _, tile_count, size = tiles.shape
    half_side = (_SIDE - 1) * CELL / 2 + 1e-9
    middle_x, middle_y = tiles[0, :, size // 2].copy(), tiles[1, :, size // 2].copy()
    counts = np.zeros((2, tile_count, size), np.int64)
    nearest, leader = np.empty(tile_count), np.zeros(tile_count, np.int64)
    contends, shortlist = np.empty(k, np.bool_), np.empty(k, np.int64)
    for launch in range(launches):
        aim_x, aim_y = aims[0, launch], aims[1, launch]
        end_x, end_y = outcomes[0, launch], outcomes[1, launch]
        nearest[:] = np.inf
        for candidate in range(k):
            x, y = aim_x[candidate], aim_y[candidate]
            for tile in range(tile_count):
                away = (x - middle_x[tile]) ** 2 + (y - middle_y[tile]) ** 2
                leader[tile] += (away < nearest[tile]) * (candidate - leader[tile])
                nearest[tile] = min(away, nearest[tile])
        for tile in range(tile_count):
            x, y, lead = middle_x[tile], middle_y[tile], nearest[tile]
            lead_x, lead_y, kept = aim_x[leader[tile]], aim_y[leader[tile]], 0
            for candidate in range(k):
                away = (aim_x[candidate] - x) ** 2 + (aim_y[candidate] - y) ** 2
                apart = abs(aim_x[candidate] - lead_x) + abs(aim_y[candidate] - lead_y)
                contends[candidate] = away - lead <= 2 * half_side * apart
            for candidate in range(k):
                shortlist[kept] = candidate
                kept += contends[candidate]
            for goal in range(size):
                x, y, best, pick = tiles[0, tile, goal], tiles[1, tile, goal], np.inf, 0
                for place in range(kept):
                    rival = np.uint64(shortlist[place])  # unsigned: no check for a negative index
                    miss = (aim_x[rival] - x) ** 2 + (aim_y[rival] - y) ** 2
                    pick = shortlist[place] if miss < best else pick
                    best = min(miss, best)
                outcome = (end_x[pick] - x) ** 2 + (end_y[pick] - y) ** 2
                counts[0, tile, goal] += outcome < radius_squared
                counts[1, tile, goal] += best < radius_squared
    return counts.reshape(2, -1)
