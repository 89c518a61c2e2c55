"""Imagined, judged and real success as the search grows."""

from collections.abc import Mapping

import numpy as np

from app.charts.common.axes import Axis
from app.charts.common.series import Series, series_frame
from app.views import palette
from app.views.frames import Frame
from courtyard.arrays import Floats

_SERIES = {
    "imagined": Series("Imagined (%)", palette.BAD, "dashed"),
    "judged": Series("Judged (%)", palette.ACCENT, "dotted", is_answer=True),
    "real": Series("Real (%)", palette.INK, is_answer=True),
}


def search_frame(name: str, success: Mapping[str, Floats]) -> Frame:
    """`success` has each kind's share at K = 1, 2, ... To point out a K, feed `name`.mark."""
    budgets = np.arange(1, len(success["real"]) + 1)
    return series_frame(
        name,
        Axis("K, nudges imagined per launch", 1, len(budgets), log=True),
        Axis("success (%)", 0, 100),
        budgets,
        {series: (100 * success[kind]).round(2) for kind, series in _SERIES.items()},
    )
