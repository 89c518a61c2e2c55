"""The audit of large tables: python -m benchmarks.audit"""

import gc
import time
import tracemalloc

import numpy as np
import pandas as pd
import pyarrow as pa

from app.pages.tools.audit import AuditPage
from app.views.page import Upload
from benchmarks.timing import median_ms, one_core, report
from courtyard.results.audit import audit
from courtyard.results.tables import SERVER

PROXIES = [f"proxy{number}" for number in range(5)]


def made_up_table(models, proxies=PROXIES):
    rng = np.random.default_rng(0)
    skill = rng.uniform(0.1, 0.9, models)
    columns = {"model": [f"m{n}" for n in range(models)], "real": rng.binomial(200, skill) / 200}
    scores = {name: (skill + rng.normal(0, 0.2, models)).round(5) for name in proxies}
    return pd.DataFrame(columns | {"trials": 200} | scores)


def every_pair(table):
    """Tau's score and MMRV alone, a row of pairs at a time."""
    real = table["real"].to_numpy()
    for proxy in table[PROXIES].to_numpy().T:
        for score, outcome in zip(proxy, real, strict=True):
            np.sign(score - proxy) @ np.sign(outcome - real)
            (abs(outcome - real) * ((score > proxy) != (outcome > real))).max()


def many_models():
    rows = []
    for models in (2000, 20_000):
        table = made_up_table(models)
        content = table.to_csv(index=False).encode()

        def work(content=content):
            return audit(content, model="model", real="real", trials="trials", higher=PROXIES)

        baseline = median_ms(lambda table=table: every_pair(table), 1)
        rows.append((f"{models:,} models, 5 proxies, from CSV bytes", median_ms(work, 3), baseline))
    report(*rows)


def shown(page, **changes):
    """The seconds until every part of the page is ready."""
    start = time.perf_counter()
    page.read(changes)
    for name in page.parts():
        getattr(page, name)
    return time.perf_counter() - start


def held_by(table, roles):
    """What a page holds, in MB, once the table is read and once it is audited. The file counts."""

    def held():
        gc.collect()
        return (tracemalloc.get_traced_memory()[0] + pa.total_allocated_bytes() - before) / 1e6

    text, page, before = table.to_csv(index=False), AuditPage(), pa.total_allocated_bytes()
    tracemalloc.start()
    page.act("upload", Upload("t.csv", text[: text.rindex("\n", 0, SERVER.file_bytes)].encode()))
    read = held()
    shown(page, roles=roles)
    audited = held()
    tracemalloc.stop()
    return f"{len(page.table):,} rows: {read:.0f} MB once read, {audited:.0f} MB once audited"


def memory():
    shown(AuditPage())
    proxies, trials = [f"proxy{number}" for number in range(60)], np.arange(900_000)
    print(
        "A 10 MB table of 60 proxies,",
        held_by(made_up_table(25_000, proxies), "model real trials" + " higher" * 5),
    )
    log = pd.DataFrame({"model": trials % 12, "trial": trials // 12, "hit": trials * 7 % 5 < 2})
    print("A 10 MB log of trials,", held_by(log, "model trial_id real"))


def changing_a_role():
    table, page = made_up_table(6000), AuditPage()
    table["model"], table["task"] = table.index % 12, table.index // 12
    page.act("upload", Upload("t.csv", table.to_csv(index=False).encode()))
    roles = "model real trials higher higher higher higher {} by"
    print("500 groups of 12 models, on the page:")
    for what, changes in {
        "the first answer, with four proxies": {"roles": roles.format("skip")},
        "a fifth proxy": {"roles": roles.format("lower")},
        "without it again": {"roles": roles.format("skip")},
        "another gap": {"gap": "5"},
        "another group": {"group": "7"},
    }.items():
        print(f"  {what:38}{shown(page, **changes):6.2f} s")


if __name__ == "__main__":
    one_core()
    many_models()
    changing_a_role()
    memory()
