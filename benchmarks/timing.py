"""What the benchmarks share: one core, medians, and a table beside the baseline."""

import os
import statistics
import time

from courtyard.kernels import limit_threads


def one_core():
    limit_threads()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


def median_ms(work, repeats=101):
    work()  # kernels load on the first call
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def report(*rows):
    """Each row is a name, Courtyard's milliseconds and the baseline's."""
    print(f"{'':58}{'Courtyard':>12}{'baseline':>12}{'ratio':>8}")
    for name, ours, baseline in rows:
        print(f"{name:58}{ours:9.2f} ms{baseline:9.0f} ms{baseline / ours:7.0f}x")
