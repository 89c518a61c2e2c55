"""Does the assisted interval cover the true rate, and how much narrower is it than Wilson's? With
graded scores, how often does the audit name a winner with the simulator's help, and without it?

Run `python -m benchmarks.assisted [TABLES]`. It is seeded, and the tests run a part of it.
"""

import itertools
import sys

import numpy as np
import pandas as pd

import courtyard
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


def rare_failures(share=0.1, noise=0.03, sees=1.0, unit=1):
    """Scores of 0.9 ± 0.03, but 0 in a `share` of trials, of which the simulator `sees` some."""

    def draw(stream, shape):
        fails, steady = stream.random(shape) < share, stream.normal(0.9, 0.03, shape)
        seen = fails & (stream.random(shape) < sees)
        return steady * ~fails, unit * (steady * ~seen + stream.normal(0, noise, shape))

    return draw


def smooth(noise):
    def draw(stream, shape):
        real = stream.beta(2, 4, shape)
        return real, real + 0.2 + stream.normal(0, noise, shape)

    return draw


GRADED = {
    "a tenth fail": rare_failures(),
    "a tenth fail; a perfect simulator": rare_failures(noise=0),
    "a tenth fail; a noisy simulator": rare_failures(noise=0.15),
    "a tenth fail; it sees half of them": rare_failures(sees=0.5),
    "a tenth fail; it scores in percent": rare_failures(unit=100),
    "a twentieth fail": rare_failures(0.05),
    "a fifth fail": rare_failures(0.2),
    "smooth; a perfect simulator": smooth(0),
    "smooth; a good simulator": smooth(0.08),
    "smooth; a useless simulator": smooth(5),
}


def winners(draw, tables, gap=0.0, real_trials=20, trials=300, is_helped=True):
    """The share of tables of two models, one `gap` ahead, in which the audit names a winner."""
    stream, named = np.random.default_rng(0), 0
    model, trial = np.indices((2, trials))
    for _ in range(tables):
        real, simulated = draw(stream, model.shape)
        real = np.where(trial < real_trials, real + gap * model, np.nan)
        columns = {"model": model, "trial": trial + trials * model, "real": real, "sim": simulated}
        table = pd.DataFrame({name: values.ravel() for name, values in columns.items()})
        asked = {"model": "model", "real": "real", "trial_id": "trial", "gap": 1}
        answer = courtyard.audit(table, **asked, simulated="sim" if is_helped else None)
        named += len(answer.standings.could_be_best) == 1
    return named / tables


def graded(tables):
    print(f"{'20 of 300 trials are real':36}false winners | 0.1 ahead: found, and without help")
    for name, draw in GRADED.items():
        found = (winners(draw, tables // 4, 0.1, is_helped=one) for one in (True, False))
        print(
            "{:36}{:13.1%} |{:17.0%}{:18.0%}".format(name, winners(draw, tables), *found),
            flush=True,
        )


def successes():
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
    successes()
    graded(int(sys.argv[1]) if sys.argv[1:] else 2000)
