"""How large an answer will be, which is known before any of it is worked out."""

import itertools
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from courtyard.results.audit.analyse.standing import LEADERS
from courtyard.results.audit.tidy.results import Results


@dataclass(frozen=True)
class Size:
    """A model, or a pair of them, counts once in each group."""

    groups: int
    proxies: int
    models: int
    rates: int  # the models whose trials are known
    pairs: int
    name_length: int  # of the longest name, in ASCII as JSON writes it

    @classmethod
    def of(cls, groups: Sequence[Results], proxies: Sequence[str]) -> "Size":
        rates = [int(np.isfinite(one.trials).sum()) for one in groups]
        names = {*itertools.chain(proxies, *((one.group, *one.names) for one in groups))}
        return cls(
            len(groups),
            len(proxies),
            sum(len(one.names) for one in groups),
            sum(rates),
            sum(math.comb(min(count, LEADERS), 2) for count in rates),
            max(len(json.dumps(name)) for name in names),
        )
