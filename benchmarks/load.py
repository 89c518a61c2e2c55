"""Many users who move a slider: python -m benchmarks.load [SCENE ...]

The baseline is one visitor alone. Everything runs on the loopback, and for a bounded time.
"""

import asyncio
import functools
import json
import random
import sys
import time

import numpy as np
import psutil

import zoo
from app.pages.zoo import ZooPage
from app.views.formats import percent
from app.views.frames import encode
from benchmarks.visitor import Visitor
from courtyard.kernels import limit_threads
from tests.serving import Server

BIG = {"big": zoo.LESSON["big"]}  # model B, whose success each answer is checked for
SECONDS = 15
PAUSE = 0.5  # between one user's moves
USUAL_K, LARGE_K = (1, 128), (129, 1024)


async def arrive(url, count, seeds):
    """Visitors who all come at once, and the seconds until the last has the page."""
    start, visitors = time.perf_counter(), [Visitor(url) for _ in range(count)]
    for number, visitor in enumerate(visitors):
        visitor.seed = seeds[number % len(seeds)]
    await asyncio.gather(*(one.arrive(zoo=str(one.seed)) for one in visitors))
    return visitors, time.perf_counter() - start


async def slide(visitor, chance, budgets, going_on):
    """Move K on a fixed beat. A move is timed from when it was due, so lateness is not hidden."""
    due, moves = time.perf_counter() + PAUSE * chance.random(), []
    while going_on():
        await asyncio.sleep(due - time.perf_counter())
        visitor.k = chance.randint(*budgets)
        await visitor.ask(set={"k": str(visitor.k)})
        moves.append((time.perf_counter() - due, visitor.seed, visitor.k, visitor.shown["b.real"]))
        due += PAUSE
    return moves


@functools.cache
def success(seed, k):
    return percent(zoo.train(seed, BIG).grade(k).real[0])


def shows_the_right_view(visitor):
    """Every readout and every chart's data, against a page that has shared nothing."""
    page = ZooPage()
    page.read({"zoo": str(visitor.seed), "k": str(visitor.k)})
    frame = {key: new for name in page.parts() for key, new in getattr(page, name).items()}
    return all(
        visitor.shown[key] == json.loads(encode(right))
        for key, right in frame.items()
        if not encode(right).startswith('{"draw"')  # a figure's ids differ between processes
    )


async def measure(label, server, users, seeds=(2,), budgets=USUAL_K):
    def cpu():
        return sum(psutil.Process(server.process.pid).cpu_times()[:2])

    visitors, usable = await arrive(server.url, users, seeds)
    before, end = cpu(), time.perf_counter() + SECONDS
    slides = (
        slide(one, random.Random(number), budgets, lambda: time.perf_counter() < end)
        for number, one in enumerate(visitors)
    )
    moves = [move for own in await asyncio.gather(*slides) for move in own]
    each = 1000 * (cpu() - before) / len(moves)
    for visitor in visitors:
        visitor.leave()
    await asyncio.sleep(0.5)
    wrong = sum(text != success(seed, k) for _, seed, k, text in moves)
    wrong += sum(not shows_the_right_view(visitor) for visitor in visitors)
    median, p95, most = 1000 * np.percentile([move[0] for move in moves], [50, 95, 100])
    print(f"{label:42}{usable:9.1f} s{median:8.0f}{p95:7.0f}{most:7.0f}{each:7.1f}{wrong:7}")


SCENES = {
    "alone": ("1 on the lesson's zoo", {"users": 1}),
    "hall": ("150 on the lesson's zoo", {"users": 150}),
    "new-zoo": ("150 on a zoo that nobody has seen", {"users": 150, "seeds": [3]}),
    "large-k": ("30 on the lesson's, at K above 128", {"users": 30, "budgets": LARGE_K}),
    "own-zoos": ("60 on 30 zoos", {"users": 60, "seeds": range(1000, 1030)}),
}


def main(names):
    limit_threads()  # as the server does, so that its sums round the same way
    print(f"{'':42}{'all usable':>11}{'median':>8}{'p95':>7}{'most':>7}{'CPU':>7}{'wrong':>7}")
    for name in names:
        label, scene = SCENES[name]
        with Server(prepare=True) as server:  # or a scene would find another's views ready
            asyncio.run(measure(label, server.warmed(), **scene))


if __name__ == "__main__":
    main(sys.argv[1:] or SCENES)
