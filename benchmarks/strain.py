"""The heaviest things that visitors may ask, beside a light user: python -m benchmarks.strain

For each of the worst tables, 35 tabs upload it, audit it and download the largest results. The last
35 stay, while thirty more send different files of the largest recipes. The baseline is the light
user alone. The crowd has a process of its own, so that it does not delay the light user's clock.
"""

import asyncio
import base64
import collections
import itertools
import multiprocessing
import random
import re
import signal
import time

import numpy as np
import pandas as pd
import psutil

from benchmarks.load import USUAL_K, arrive, slide
from benchmarks.visitor import Visitor, largest_recipes
from tests.serving import Server

TABS, LOG_BYTES, RECIPE_FILES, RECIPE_SECONDS = 35, 9_990_000, 30, 30
CHUNK_BYTES = 3 * 2**16  # as in assets/scripts/transport/requests.js


def large_log():
    """One row for each trial of forty policies, and the columns' roles."""
    chance, rows, size = random.Random(0), ["policy,task,trial,score,success"], 0
    for trial in itertools.count():
        rows.append(
            f"policy-{trial % 40},task-{trial // 40 % 10},{trial // 40},"
            f"{chance.random():.6f},{chance.randint(0, 1)}"
        )
        if (size := size + len(rows[-1]) + 1) > LOG_BYTES:
            return "\n".join(rows).encode(), "model by trial_id higher real"


def counts(models, tasks, proxies=0, name_letters=1):
    """One row for each model on each task, and the columns' roles."""
    stream, (task, model) = np.random.default_rng(0), np.indices((tasks, models)).reshape(2, -1)
    columns = {"model": [f"{'m' * name_letters}{number}" for number in model], "task": task}
    columns |= {"successes": stream.integers(0, 51, len(task)), "trials": 50}
    columns |= {f"proxy{number}": stream.integers(0, 99, len(task)) for number in range(proxies)}
    content = pd.DataFrame(columns).to_csv(index=False).encode()
    return content, "model by successes trials" + " higher" * proxies


TABLES = {
    "200 models on 500 tasks": lambda: counts(200, 500),
    "200 models on 330 tasks": lambda: counts(200, 330),
    "20 models on 500 tasks": lambda: counts(20, 500),
    "names of 1,000 letters, 20 models on 80 tasks": lambda: counts(20, 80, name_letters=1000),
    "60,000 models and 5 proxies": lambda: counts(60_000, 1, 5),
    "a log of 10 MB": large_log,
}
STAGES = ["the crowd arrives", "alone", *TABLES, "30 files of the largest recipes"]


async def upload(visitor, page, content):
    """As a browser does it."""
    starts = range(0, len(content), CHUNK_BYTES)
    *chunks, last = (base64.b64encode(content[at : at + CHUNK_BYTES]).decode() for at in starts)
    if chunks and (answer := await visitor.attempt(page, announce=len(content))).get("refused"):
        return answer
    for chunk in chunks:
        await visitor.ask(page, chunk=chunk)
    return await visitor.attempt(page, act=["upload", {"name": "file", "content": last}])


async def audit(visitor, table, roles):
    """A refusal ends it, but a download is asked for until it comes."""
    if (answer := await upload(visitor, "audit", table)).get("refused"):
        return answer
    if (answer := await visitor.attempt("audit", set={"roles": roles})).get("refused"):
        return answer
    if problem := re.search('role="alert">(.*?)</p>', visitor.shown["answer"]):
        return {"notes": [problem[1]]}
    for what in ("json", "html"):
        while "download" not in (answer := await visitor.attempt("audit", act=["download", what])):
            assert "busy" in answer["notes"][0], answer["notes"]
            await asyncio.sleep(1)
    return {"notes": ["Audited and downloaded."]}


async def at_once(visitors, works, seconds):
    """Count how it has gone after `seconds` at most."""
    tasks = list(map(asyncio.ensure_future, works))
    done, waiting = await asyncio.wait(tasks, timeout=seconds)
    outcomes = collections.Counter("".join(task.result()["notes"]) or "Taken." for task in done)
    outcomes["Still at work or in the queue."] = len(waiting)
    for task in waiting:
        task.cancel()
    for outcome, count in (+outcomes).items():
        print(f"  {count:2} x {outcome}")
    last = max(place for visitor in visitors for place in [0, *visitor.places])
    print(f"  The last place shown was {last}.", flush=True)


async def crowd(url, stage):
    async def tabs(count, page):
        visitors = [Visitor(url) for _ in range(count)]
        await asyncio.gather(*(visitor.arrive(page) for visitor in visitors))
        return visitors

    auditors, builders = [], await tabs(RECIPE_FILES, "build")
    stage.value += 1
    await asyncio.sleep(5)
    for made_up in TABLES.values():
        for visitor in auditors:
            visitor.leave()
        auditors, (table, roles) = await tabs(TABS, "audit"), made_up()
        stage.value += 1
        await at_once(auditors, [audit(one, table, roles) for one in auditors], 600)
    stage.value += 1
    files = [upload(one, "build", largest_recipes(n)) for n, one in enumerate(builders)]
    await at_once(builders, files, RECIPE_SECONDS)
    stage.value += 1  # and the tabs close, as the process ends


def run_crowd(url, stage):
    asyncio.run(crowd(url, stage))


async def watch(server, others, stage):
    process, peaks = psutil.Process(server.process.pid), collections.defaultdict(int)

    async def weigh():
        while others.is_alive():
            peaks[stage.value] = max(peaks[stage.value], process.memory_info().rss)
            await asyncio.sleep(0.02)

    (light,), _ = await arrive(server.url, 1, [2])
    weighing, chance = asyncio.ensure_future(weigh()), random.Random(0)
    for number, label in enumerate(STAGES):
        start = time.perf_counter()
        moves = await slide(
            light, chance, USUAL_K, lambda n=number: stage.value == n and others.is_alive()
        )
        median, p95, most = 1000 * np.percentile([move[0] for move in moves], [50, 95, 100])
        print(
            f"{label}: {time.perf_counter() - start:.0f} s, at most {peaks[number] / 1e6:.0f} MB; "
            f"a light user waits {median:.0f} ms, p95 {p95:.0f}, most {most:.0f}",
            flush=True,
        )
    await weighing
    closed = time.perf_counter()
    while process.cpu_percent(0.25) > 10:
        pass
    print(f"Idle {time.perf_counter() - closed:.2f} s after the tabs closed.")

    builder = Visitor(server.url)
    await builder.arrive("build")
    await at_once([builder], [upload(builder, "build", largest_recipes(RECIPE_FILES))], 2)
    start = time.perf_counter()
    server.process.send_signal(signal.SIGINT)
    server.process.wait()
    print(f"Ctrl+C in the middle of that ends it in {time.perf_counter() - start:.2f} s.")


def main():
    context = multiprocessing.get_context("spawn")
    with Server(prepare=True) as server:
        stage = context.Value("i", 0)
        others = context.Process(target=run_crowd, args=(server.warmed().url, stage), daemon=True)
        others.start()
        asyncio.run(watch(server, others, stage))


if __name__ == "__main__":
    main()
