"""Does the assisted interval cover the true rate, and how much narrower is it than Wilson's?

Run `python -m benchmarks.assisted`. It is seeded, and the tests run a part of it.
"""

import itertools

import numpy as np

from courtyard.stats.assisted import assisted_interval
from courtyard.stats.rates import wilson

REAL_TRIALS = (20, 30, 50, 100, 200)
RATES = (0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95)
SIMULATORS = {  # the chance of a simulated success after a real success, and after a real failure
    "useless": (0.5, 0.5),
    "useless and kind": (0.9, 0.9),
    "backwards": (0.2, 0.8),
    "70 % agreement": (0.7, 0.3),
    "90 % agreement": (0.9, 0.1),
    "97 % agreement": (0.97, 0.03),
    "perfect": (1, 0),
    "too kind": (1, 0.4),
    "a little too kind": (1, 0.1),
    "too harsh": (0.6, 0),
    "a little too harsh": (0.9, 0),
}


def experiment(real_trials, rate, simulator, runs=4000, simulated_trials=1000):
    """The share of runs whose interval holds `rate`, and its mean width over Wilson's."""
    stream = np.random.default_rng([real_trials, round(100 * rate)])
    real = stream.random((runs, simulated_trials), np.float32) < rate
    simulated = stream.random(real.shape, np.float32) < np.where(real, *SIMULATORS[simulator])
    real = real[:, :real_trials]
    found = assisted_interval(real, *np.split(simulated, [real_trials], axis=1))
    low, high = wilson(real.sum(1), real_trials)
    covered = (found.low <= rate) & (rate <= found.high)
    return covered.mean(), (found.high - found.low).mean() / (high - low).mean()


def main():
    print(f"{'simulator':20}{'mean coverage':>15}{'lowest':>9}{'widest':>9}{'50 trials, 50 %':>17}")
    cases, coverages = list(itertools.product(REAL_TRIALS, RATES)), []
    for simulator in SIMULATORS:
        coverage, width = np.transpose([experiment(*case, simulator) for case in cases])
        coverages.append(coverage)
        print(
            f"{simulator:20}{coverage.mean():15.1%}{coverage.min():9.1%}{width.max():9.2f}"
            f"{width[cases.index((50, 0.5))]:17.2f}"
        )
    print(f"{'all':20}{np.mean(coverages):15.1%}{np.min(coverages):9.1%}")
    print("The last two columns are widths, as multiples of Wilson's on the real trials alone.")


if __name__ == "__main__":
    main()
