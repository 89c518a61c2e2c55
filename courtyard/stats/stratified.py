"""Means over tasks, each task weighing the same, and the two claims that can be made of one.

On these tasks, only the trials are noise. On tasks like these, the tasks are a sample too.
"""

from typing import NamedTuple

import numpy as np

from courtyard.arrays import Floats
from courtyard.stats.means import Estimate, student


class Claims(NamedTuple):
    tasks: np.ndarray
    these: Estimate  # the same as `new` where it is not `is_stratified`
    new: Estimate
    is_stratified: np.ndarray


def claims(
    count: int, values: tuple[np.ndarray, Floats], noise: tuple[np.ndarray, Floats, Floats]
) -> Claims:
    """Both claims for each of `count` means, such as a model's score or the gap between two.

    Args:
        values: For each task of each mean, the mean's index and the task's value.
        noise: For each independent source of noise in the sum of those values, the mean's index,
            the variance (NaN if it is not known) and its degrees of freedom.
    """
    (owner, value), (source, variance, freedom) = values, noise
    tasks = np.bincount(owner, minlength=count)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = np.bincount(owner, value, count) / tasks
        total = np.bincount(source, variance, count)
        within = np.sqrt(total) / tasks
        satterthwaite = total**2 / np.bincount(source, variance**2 / freedom, count)
        these = student(mean, within, satterthwaite)
        between = np.sqrt(
            np.bincount(owner, (value - mean[owner]) ** 2, count) / tasks / (tasks - 1)
        )
        between[between <= 1e-12 * np.abs(mean)] = 0
        # Tasks can agree by luck, so their scatter is never taken as less than the trials' own.
        error = np.where(tasks > 1, np.fmax(between, within), np.nan)
        new = student(mean, np.where(error > 0, error, np.nan), np.maximum(tasks - 1, 1))
    all_of_one_sign = np.where((tasks > 1) & (mean != 0), 2.0 ** (1 - tasks), 1)
    is_stratified = within > 0
    p_new = np.where(error > 0, new.p_value, all_of_one_sign)
    new = new._replace(p_value=np.where(is_stratified, np.fmax(p_new, these.p_value), p_new))
    chosen = (np.where(is_stratified, one, other) for one, other in zip(these, new, strict=True))
    return Claims(tasks, Estimate(*chosen), new, is_stratified)
