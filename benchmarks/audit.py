"""The audit of large tables, beside statistics that form every pair: python -m benchmarks.audit"""

import tracemalloc

import numpy as np
import pandas as pd

from benchmarks.timing import median_ms, one_core, report
from zoo.audit import audit, read_table

PROXIES = [f"proxy{number}" for number in range(5)]


def made_up_table(models):
    rng = np.random.default_rng(0)
    skill = rng.uniform(0.1, 0.9, models)
    columns = {"model": [f"m{n}" for n in range(models)], "real": rng.binomial(200, skill) / 200}
    proxies = {name: (skill + rng.normal(0, 0.2, models)).round(5) for name in PROXIES}
    return pd.DataFrame(columns | {"trials": 200} | proxies)


def every_pair(table):
    """Tau's score and MMRV alone, a row of pairs at a time."""
    real = table["real"].to_numpy()
    for proxy in table[PROXIES].to_numpy().T:
        for score, outcome in zip(proxy, real, strict=True):
            np.sign(score - proxy) @ np.sign(outcome - real)
            (abs(outcome - real) * ((score > proxy) != (outcome > real))).max()


def main():
    one_core()
    rows, peaks = [], []
    for models in (2000, 20_000):
        table = made_up_table(models)
        content = table.to_csv(index=False).encode()

        def work(content=content):
            return audit(
                read_table(content), model="model", real="real", trials="trials", higher=PROXIES
            )

        baseline = median_ms(lambda table=table: every_pair(table), 1)
        rows.append((f"{models:,} models, 5 proxies, from CSV bytes", median_ms(work, 3), baseline))
        tracemalloc.start()
        work()
        peaks.append(f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB for {models:,}")
        tracemalloc.stop()
    report(*rows)
    print("Peak allocated:", ", ".join(peaks))


if __name__ == "__main__":
    main()
