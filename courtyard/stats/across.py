"""Tau across groups and across runs, and whether two proxies differ.

A p-value is only as good as its unit. The same models meet again in every task, so the model is the
unit there; checkpoints follow one another, so the run is the unit there.
"""

import functools
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from courtyard.arrays import Floats
from courtyard.stats import means, ranks

SHUFFLES = 4999  # with no more orders than this, every one is tried
SHUFFLED_UP_TO = 40  # models
JACKKNIFE_FROM = 8
COMPARED_FROM = 5


@dataclass(frozen=True, eq=False)
class Block:
    """One group's models, by a number that is theirs in every group. No value is NaN."""

    models: np.ndarray
    proxy: Floats
    real: Floats

    @functools.cached_property
    def taus(self) -> tuple[float, Floats]:
        """Tau, and its value without each model in turn."""
        return ranks.left_out_taus(self.proxy, self.real)

    @property
    def has_tau(self) -> bool:
        return len(self.models) > 2 and all(c.min() < c.max() for c in (self.proxy, self.real))


class MeanTau(NamedTuple):
    tau: float
    low: float
    high: float
    p_value: float
    method: str
    least_p: float = 0.0  # what even a perfect proxy would get from so few units


def across_groups(blocks: Sequence[Block]) -> MeanTau:
    """The mean of the groups' taus. Every block has one."""
    models, indices = _renumbered(blocks)
    tau, error = _jackknifed([block.taus for block in blocks], indices, models)
    chance = sum(ranks.chance_variance(b.proxy, b.real) or 0 for b in blocks) / len(blocks) ** 2
    alike = _sat_the_same(indices, models) if models <= SHUFFLED_UP_TO else []
    # Where few models sat the same groups, there is next to nothing to shuffle.
    if models >= JACKKNIFE_FROM and 2 * sum(len(same) for same in alike if len(same) > 1) <= models:
        test = means.student(tau, max(error, math.sqrt(chance)), models - 1)
        low, high = np.clip(test.interval(), -1, 1).tolist()
        return MeanTau(tau, low, high, test.p_value, "jackknife")
    orders = _orders(alike, models)
    shuffled = _shuffled_means(blocks, indices, orders)
    p_value = float(np.mean(np.abs(shuffled) >= abs(tau) - 1e-9))
    variance = max(float(shuffled.var()), chance, error**2)
    low, high = ranks.tau_interval(tau, models, variance, len(blocks))
    method = "exact" if len(orders) <= SHUFFLES else "permutations"
    return MeanTau(tau, low, high, p_value, method, 1 / len(orders))


def across_runs(taus: Floats, chance: Floats) -> MeanTau:
    """The mean of (n,) runs' taus. `chance` is each one's variance if its checkpoints were
    independent, below which no scatter between runs is believed."""
    tau, runs = float(taus.mean()), len(taus)
    if runs < 3:
        return MeanTau(tau, -1.0, 1.0, 1.0, "runs", 1.0)
    # Taus of wandering curves pile up towards -1 and 1, which makes Student's test too eager.
    # Stretched, they suit it, but a few taus of 1 then outweigh the rest. So both must agree.
    plain, stretched = (
        means.student(
            float(values.mean()), math.sqrt(max(values.var(ddof=1), chance.mean()) / runs), runs - 1
        )
        for values in (taus, np.arctanh(0.99 * taus))
    )
    ends = np.clip([*plain.interval(), *np.tanh(stretched.interval())], -1, 1)
    p_value = max(plain.p_value, stretched.p_value) if stretched.value * tau > 0 else 1.0
    return MeanTau(tau, float(ends.min()), float(ends.max()), p_value, "runs")


def tau_difference(a: Sequence[Block], b: Sequence[Block]) -> tuple[int, means.Estimate]:
    """The models counted, and proxy A's mean tau less B's. Their blocks hold the same models."""
    models, indices = _renumbered(a)
    differences = [
        (one.taus[0] - other.taus[0], one.taus[1] - other.taus[1])
        for one, other in zip(a, b, strict=True)
    ]
    value, error = _jackknifed(differences, indices, models)
    if models < COMPARED_FROM:
        return models, means.Estimate(value, math.inf, 1, 1.0)
    # Leaving a model out may change nothing, which is no proof: one pair could have gone otherwise.
    one_pair = math.hypot(*(4 / len(index) / (len(index) - 1) for index in indices)) / len(indices)
    return models, means.student(value, max(error, one_pair), models - 1)


def _renumbered(blocks: Sequence[Block]) -> tuple[int, list[np.ndarray]]:
    """How many models there are, and each block's, numbered from 0."""
    models = np.unique(np.concatenate([block.models for block in blocks]))
    return len(models), [np.searchsorted(models, block.models) for block in blocks]


def _jackknifed(
    values: Sequence[tuple[float, Floats]], indices: list[np.ndarray], models: int
) -> tuple[float, float]:
    """The mean over blocks, and its error when a model leaves every block at once."""
    change = np.zeros(models)
    for (whole, left_out), index in zip(values, indices, strict=True):
        change[index] += left_out - whole
    mean = math.fsum(whole for whole, _ in values) / len(values)
    return mean, means.jackknife_error(change / len(values))


def _sat_the_same(indices: list[np.ndarray], models: int) -> list[np.ndarray]:
    sat = np.zeros((models, len(indices)), bool)
    for block, index in enumerate(indices):
        sat[index, block] = True
    kinds = np.unique(sat, axis=0, return_inverse=True)[1].ravel()
    return [np.flatnonzero(kinds == kind) for kind in range(kinds.max() + 1)]


def _orders(alike: list[np.ndarray], models: int) -> np.ndarray:
    """(orders, models): ways to swap the models within each of `alike`, the one seen among them."""
    if math.prod(math.factorial(len(same)) for same in alike) <= SHUFFLES:
        every = itertools.product(*map(itertools.permutations, alike))
        swapped = np.array([list(itertools.chain(*order)) for order in every])
    else:
        stream = np.random.default_rng(models)
        swapped = np.hstack([stream.permuted(np.tile(s, (SHUFFLES, 1)), axis=1) for s in alike])
        swapped = np.vstack([np.concatenate(alike), swapped])
    return swapped[:, np.argsort(np.concatenate(alike))]


def _shuffled_means(
    blocks: Sequence[Block], indices: list[np.ndarray], orders: np.ndarray
) -> Floats:
    """The mean tau when the proxy's models are renamed by each order, alike in every block."""
    models = orders.shape[1]
    signs = np.zeros((2, len(blocks), models, models))
    for number, (block, index) in enumerate(zip(blocks, indices, strict=True)):
        for side, values in enumerate((block.proxy, block.real)):
            above = values[:, None] > values
            signs[side, number, index[:, None], index] = (1.0 * above - above.T) / math.sqrt(
                above.sum()
            )
    first, second = np.triu_indices(models, 1)
    # Summed over the blocks once, any pair of the proxy's against any pair of the outcome's.
    agreement = signs[0].reshape(len(blocks), -1).T @ signs[1][:, first, second] / len(blocks)
    renamed = orders[:, first] * models + orders[:, second]
    return agreement[renamed, np.arange(len(first))].sum(1)
