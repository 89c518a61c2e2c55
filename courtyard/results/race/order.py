"""Could a log's order be the order of running? One that was sorted can name a winner by that."""

import itertools
import math
import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from courtyard.checks import InputError
from courtyard.results.race.log import Log
from courtyard.results.tables import Columns, quote
from courtyard.stats.order import log_chance_sorted

_AS_RUN = "The verdict depends on the order, so list and number the trials as they were run."
_BEYOND_LUCK = 1e-6


def check_ids(columns: Columns, ids: np.ndarray, rows: Mapping[str, np.ndarray]) -> None:
    """One task's `rows`, by policy. A policy may be ahead of the others, but may skip no trial."""
    leader = max(rows, key=lambda policy: len(rows[policy]))
    longest = ids[rows[leader]]
    for policy, own in rows.items():
        if policy == leader or (ids[own] != longest[: len(own)]).any():
            _check_rising(columns, policy, own, ids[own])
    for policy, own in rows.items():
        _check_partners(leader, longest.tolist(), policy, ids[own].tolist())


def check_unsorted(log: Log) -> None:
    """Let no policy leave if all their outcomes only fall, or only rise, beyond all luck."""
    is_beyond_luck = log_chance_sorted(*itertools.chain(*log.scores)) < math.log(_BEYOND_LUCK)
    if is_beyond_luck and log.rules.run(log.scores).left_at.any():
        raise InputError(f"Each policy's trials are sorted by their outcome. {_AS_RUN}")


def _check_rising(columns: Columns, policy: str, rows: np.ndarray, ids: np.ndarray) -> None:
    falls = []
    for keys in _readings(ids.tolist()):
        fall = next((n for n in range(1, len(keys)) if keys[n] < keys[n - 1]), None)
        if fall is None:
            return
        falls.append(fall)
    if falls:
        late = falls[0]
        raise InputError(
            f"Row {columns.row(rows[late])} holds trial {quote(ids[late])} of {quote(policy)} "
            f"after its trial {quote(ids[late - 1])}. {_AS_RUN} If the ids are those of starts "
            "that were dealt at random, add a column that counts the rounds, and name that one."
        )


def _readings(ids: list[str]) -> Iterator[Sequence]:
    """Each way in which the ids may count or tell the time. Names and hashes have none."""
    numbers = pd.to_numeric(pd.Series(ids, dtype=object), errors="coerce")
    if numbers.notna().all():
        yield numbers.tolist()
        return
    if len({re.sub(r"\d+", "0", text.casefold()) for text in ids}) == 1:  # ep1, or scene2_try1
        counters = [[float(digits) for digits in re.findall(r"\d+", text)] for text in ids]
        yield counters
        yield [counter[::-1] for counter in counters]
    if all(re.search(r"\d[-/:. ]", text) for text in ids):
        for day_first in (False, True):
            times = pd.to_datetime(ids, "coerce", day_first, utc=True, format="mixed")
            if times.notna().all():
                yield times.tolist()


def _check_partners(first: str, a: list[str], second: str, b: list[str]) -> None:
    for of_a, of_b in zip(a, b, strict=False):
        if of_a == of_b:
            continue
        for trial, owner, other, theirs in ((of_a, first, second, b), (of_b, second, first, a)):
            if trial not in theirs:
                raise InputError(
                    f"Trial {quote(trial)} of {quote(owner)} has no partner: {quote(other)} has "
                    "no trial of that name. Give all the trials of a round the same one, or add "
                    "the missing row."
                )
        raise InputError(
            f"{quote(first)} has trial {quote(of_a)} before {quote(of_b)}, and "
            f"{quote(second)} has it after. {_AS_RUN}"
        )
