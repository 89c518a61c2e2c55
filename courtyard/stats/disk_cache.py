"""Stopping rules cached on disk, for a command that is run again after every trial."""

import contextlib
import hashlib
import inspect
import io
from pathlib import Path

import numpy as np
import platformdirs

from courtyard.arrays import frozen
from courtyard.files import write_whole
from courtyard.stats import exact, stopping

_SLOW_LIMIT = 200  # a smaller rule is built in a tenth of a second


def saved_rule(limit: int, alpha: float) -> stopping.Rule:
    """As `stopping_rule`, which has it in memory afterwards. Without a cache it only is slower."""
    if limit < _SLOW_LIMIT:
        return stopping.stopping_rule(limit, alpha)
    path = _path(limit, alpha)
    with contextlib.suppress(OSError, ValueError, EOFError):  # missing or damaged
        rule = stopping.Rule(frozen(np.load(path).reshape(limit)))
        stopping.cache_rule(rule, alpha)
        return rule
    rule, content = stopping.stopping_rule(limit, alpha), io.BytesIO()
    np.save(content, rule.boundary)
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, content.getvalue())
    return rule


def _path(limit: int, alpha: float) -> Path:
    """Named after the code that builds it too, so that an edit is never hidden."""
    source = inspect.getsource(stopping) + inspect.getsource(exact)
    version = hashlib.sha256(source.encode()).hexdigest()[:12]
    return platformdirs.user_cache_path("courtyard") / f"rule-{version}-{limit}-{alpha}.npy"
