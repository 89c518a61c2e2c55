"""The offline copy: every part of every page, worked out for each state that the file offers.

A part becomes a tree. Each branching is a field that the part read, and each leaf is a frame, so
the browser only looks up. Equal contents and equal subtrees are stored once. Fields branch in the
order in which a part reads them, so a part that reads its costly fields first exports fastest.
"""

import base64
import functools
import gc
import gzip
import json
import multiprocessing
import os
import signal
import threading
from collections.abc import Hashable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from typing import Any

from tqdm import tqdm

from app.site import shell
from app.site.menu import HOME
from app.views.frames import Frame, encode
from app.views.page import Page, derived, sided
from app.views.sides import Side
from courtyard.kernels import limit_threads
from courtyard.world.goals import PRESETS, Goal

# The longest jobs, begun first so that the cores finish together. Pages that quote the same studies
# are one job, since each worker would run those studies again.
_FIRST_JOBS = ("price", "map", "design", "pendulum", "end", "ladder", "check"), (HOME,), ("atlas",)
_Renames = Mapping[Any, str]
_encode = functools.lru_cache(maxsize=4096, typed=True)(encode)  # most readouts repeat


def offline_copy(pages: Sequence[type[Page]], goals: Sequence[Goal] = ()) -> str:
    """One HTML file. `goals` are offered beside the presets. Pages share out the cores.

    If a worker is killed, this raises BrokenProcessPool at once.
    """
    pack = functools.partial(_pack, goals=PRESETS | {str(goal): goal for goal in goals})
    jobs = [job for keys in _FIRST_JOBS if (job := [page for page in pages if page.key in keys])]
    jobs += [[page] for page in pages if not any(page in job for job in jobs)]
    count = min(len(jobs), os.cpu_count() or 1, 4)
    with ProcessPoolExecutor(count, initializer=_begin_work) as workers:
        started = [workers.submit(pack, job) for job in jobs]
        for done in tqdm(as_completed(started), "Pages", len(jobs), leave=False, disable=None):
            done.result()
    return shell.offline({key: text for done in started for key, text in done.result().items()})


def _begin_work() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    limit_threads()
    gc.disable()  # nearly all that a worker makes is kept to its end
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """An executor's workers would otherwise wait for ever for a parent that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _pack(pages: Sequence[type[Page]], goals: Mapping[str, Goal]) -> dict[str, str]:
    def packed(text: str) -> str:
        return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()

    return {page.key: packed(_tables(page(), goals)) for page in pages}


class _Pool(dict[Any, int]):
    """Numbers things in order of first sight."""

    def number(self, thing: Hashable) -> int:
        return self.setdefault(thing, len(self))


def _tables(page: Page, goals: Mapping[str, Goal]) -> str:
    if hasattr(page, "goals") and "goal" in page.fields():
        page.goals = goals
    page.read({})
    state, body, offered = page.state(), page.body(), page.offline()
    contents, targets, nodes = _Pool(), _Pool(), _Pool()
    latest: tuple[Frame | None, int] = None, 0

    def leaf(frame: Frame) -> int:
        nonlocal latest
        if frame is not latest[0]:  # most steps of K leave a part as it was
            pairs = [(targets.number(t), contents.number(_encode(c))) for t, c in frame.items()]
            latest = frame, nodes.number(tuple(pairs))
        return latest[1]

    def tree(name: str, part: derived[Frame], free: frozenset[str]) -> int:
        frame, read = page.fields_read_by(part)
        field = next((each for each in read if each in free), None)
        if field is None:
            return leaf(frame)
        branches: list[int] = []
        rest = free - {field}
        turns = page.turning_points(name, field) if rest.isdisjoint(read) else None
        for before, value in zip([None, *offered[field]], offered[field], strict=False):
            if turns is not None and before == value - 1 and value not in turns:
                branches.append(branches[-1])
            else:
                setattr(page, field, value)
                branches.append(tree(name, part, rest))
        return nodes.number((field, *branches))

    varied = frozenset(name for name, values in offered.items() if len(values) > 1)
    roots: list[tuple[int, _Renames, _Renames]] = []  # a tree, its fields and its targets
    with page.unchecked():
        for name in page.parts():
            part = getattr(type(page), name)
            if not isinstance(part, sided):
                roots.append((tree(name, part, varied), {}, {}))
                continue
            root = tree(name, part.halves[Side.A], varied)  # B's is the same, read by B's names
            for side in Side:
                roots.append((root, {Side.A: side}, {each: side.target(each) for each in targets}))
    tables = {
        "body": body,
        "state": state,
        "offered": {
            name: list(map(page.fields()[name].serialise, offered[name])) for name in offered
        },
        "goals": {f"{g.x:g},{g.y:g},{g.radius:g}": name for name, g in goals.items()},
        "roots": roots,
        "nodes": list(nodes),
        "targets": list(targets),
    }
    rest = json.dumps(tables, separators=(",", ":"))
    return f'{{"contents":[{",".join(contents)}],{rest[1:]}'  # contents are JSON already
