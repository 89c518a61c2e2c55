"""Are summaries under any name found, and real rows kept? python -m benchmarks.audit_summaries"""

import itertools
from collections import Counter

import numpy as np
import pandas as pd
from scipy.special import expit

from courtyard.results.tables import Columns, Question, tidy

SIZES = [(1, 6), (2, 3), (2, 5), (2, 20), (3, 10), (8, 4), (12, 30)]  # models, tasks
KINDS = ("counts of 20", "rates to 2 places", "rates to 3 places", "rates near 1", "returns")


def made_up(stream, kind, models, tasks, summary):
    """Tasks differ in ease and models in skill. The `summary` is a last task, over all others."""
    skill, ease = stream.normal(size=(models, 1)), 1.5 * stream.normal(size=tasks)
    odds = skill + ease + 0.3 * stream.normal(size=(models, tasks)) + 3 * (kind == "rates near 1")
    values = stream.binomial(20, expit(odds)) if "20" in kind or "near" in kind else expit(odds)
    values = {"rates near 1": values / 20, "returns": 100 * np.exp(odds)}.get(kind, values)
    trials = np.full(values.shape, 20)
    if summary:
        last = values.sum(1) if "20" in kind else values.mean(1)
        values, trials = np.c_[values, last], np.c_[trials, trials.sum(1)]
    model, task = np.indices(values.shape).reshape(2, -1)
    digits = {"rates to 3 places": 3, "returns": 1}.get(kind, 2)
    table = {
        "model": model,
        "task": task,
        "real": values.round(digits).ravel(),
        "n": trials.ravel(),
    }
    return pd.DataFrame(table)


def fates(kind, models, tasks, summary, tables):
    """The shares of tables in which a row is left out, and in which one is only doubted."""
    stream, found = np.random.default_rng([models, tasks]), Counter()
    outcome = {"successes": "real", "trials": "n"} if "20" in kind else {"real": "real"}
    for _ in range(tables):
        columns = Columns(made_up(stream, kind, models, tasks, summary))
        table = tidy(columns, Question(("model",), by=("task",), **outcome))
        found["out" if not table.columns.listed.all() else "doubted" if table.doubtful else ""] += 1
    return found["out"] / tables, found["doubted"] / tables


def main():
    print(f"{'':40}a real row is left out, doubted | a summary is left out, doubted")
    wrong = []
    for kind, (models, tasks) in itertools.product(KINDS, SIZES):
        wrong.append(fates(kind, models, tasks, False, 300))
        right = fates(kind, models, tasks, True, 100)
        shares = "{:22.1%}{:9.1%} |{:22.0%}{:9.0%}".format(*wrong[-1], *right)
        print(f"{kind:20}{models:3} models,{tasks:3} tasks{shares}", flush=True)
    print("A real row, over all: left out {:.2%}, doubted {:.1%}".format(*np.mean(wrong, axis=0)))


if __name__ == "__main__":
    main()
