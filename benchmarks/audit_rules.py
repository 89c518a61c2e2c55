"""The audit's own rules on seeded, made-up tables: python -m benchmarks.audit_rules [RUNS]

Each case is audited with nothing to find, for its false alarms, and with something, for its power.
"""

import functools
import shlex
import sys

import numpy as np
import pandas as pd
from scipy.special import expit

import courtyard
from courtyard.results.audit.analyse.verdicts import BETTER, WORSE
from courtyard.results.race import compare
from courtyard.stats.ranks import kendall_taus

audit = functools.partial(courtyard.audit, all_rows=True)  # these tables have no summaries
ASKED = {"model": "model", "real": "real", "higher": "sim"}


def long_table(axes, **columns):
    """A row for each cell of arrays whose axes have these names."""
    arrays = np.broadcast_arrays(*columns.values())
    places = np.indices(arrays[0].shape).reshape(len(axes), -1)
    return pd.DataFrame(
        dict(zip([*axes, *columns], [*places, *map(np.ravel, arrays)], strict=True))
    )


def has_direction(verdict):
    return verdict.direction in (BETTER, WORSE)


def tasks(stream, signal, models, count):
    """Models that keep their skill from task to task, and their proxy too. Tasks differ in
    difficulty, which the proxy always knows."""
    skill, quirk = stream.normal(size=(2, models, 1))
    ease, noise = 1.5 * stream.normal(size=count), 0.5 * stream.normal(size=(2, models, count))
    real = stream.binomial(50, expit(ease + skill + noise[0])) / 50
    sim = ease + (skill + 0.3 * quirk if signal else quirk) + noise[1]
    return long_table(("model", "task"), real=real, sim=sim)


def by_task(stream, signal, models=6, count=8, missing=0.0):
    table = tasks(stream, signal, models, count)
    table = table[stream.random(len(table)) >= missing]
    return has_direction(audit(table, **ASKED, by="task").overall["sim"])


def pooled_tasks(stream, signal):
    answer = audit(tasks(stream, signal, 6, 8), **ASKED | {"model": ["model", "task"]})
    return has_direction(answer.groups[0].proxies["sim"])


def walks(stream, signal, runs, steps):
    real, other = stream.normal(size=(2, runs, steps)).cumsum(-1)
    return long_table(("model", "step"), real=real, sim=real + 0.5 * other if signal else other)


def checkpoints(stream, signal, runs=4, steps=25):
    answer = audit(walks(stream, signal, runs, steps), **ASKED, step="step")
    return has_direction(answer.overall["sim"])


def pooled_checkpoints(stream, signal):
    answer = audit(walks(stream, signal, 6, 25), **ASKED | {"model": ["model", "step"]})
    return has_direction(answer.groups[0].proxies["sim"])


def one_is_dropped(table, **asked):
    return len(audit(table, model="model", real="real", **asked).groups[0].trials.could_be_best) < 2


def seeds(stream, signal, episodes=50):
    rates = 0.5 + signal * np.array([[0.2], [-0.2]]) + 0.1 * stream.normal(size=(2, 3))
    hits = stream.random((2, 3, episodes)) < rates[..., None]
    table = long_table(("model", "seed", "episode"), real=hits)
    return one_is_dropped(table, run="seed", trial_id="episode")


def graded(stream, signal):
    """Progress from 0 to 1 on 20 shared scenes, piled up at both ends."""
    effort = stream.normal(size=20) + stream.normal(size=(2, 20)) + signal * np.array([[1], [0]])
    table = long_table(("model", "scene"), real=np.clip(0.5 + 0.4 * effort, 0, 1))
    return one_is_dropped(table, trial_id="scene")


def two_proxies(stream, signal, models=12, count=1):
    real = stream.normal(size=(models, 1)) + 0.5 * stream.normal(size=(models, count))
    errors = stream.normal(size=(2, models, 1)) + 0.5 * stream.normal(size=(2, models, count))
    a, b = real + np.reshape((0.2, 2) if signal else (0.7, 0.7), (2, 1, 1)) * errors
    table = long_table(("model", "task"), real=real, a=a, b=b)
    answer = audit(table, model="model", real="real", higher=["a", "b"], by="task")
    return answer.comparisons[0].p_value < 0.05


def counts(stream, rates, trials, gap=1):
    """With so large a gap no race is priced, which would take most of the time."""
    table = pd.DataFrame({"model": range(len(rates)), "wins": stream.binomial(trials, rates)})
    return audit(table, model="model", successes="wins", trials=trials, gap=gap).groups[0]


def first_is_dropped(stream, signal, models=12):
    """It is as good as any, or 25 points behind."""
    rates = [0.5 - 0.25 * signal, *[0.5] * (models - 1)]
    return "0" not in counts(stream, rates, 100).trials.could_be_best


def helped(stream, signal, real=30, rate=0.5, agreement=0.9):
    """Two policies, each with 30 of its 500 simulated trials also run for real."""
    truth = stream.random((2, 500)) < rate + signal * np.array([[0.15], [-0.15]])
    table = long_table(
        ("model", "trial"),
        real=np.where(np.arange(500) < real, truth, np.nan),
        sim=1.0 * (truth ^ (stream.random((2, 500)) > agreement)),
    )
    table["trial"] += 500 * table.model
    return one_is_dropped(table, trial_id="trial", simulated="sim")


def case(trial, **settings):
    return functools.partial(trial, **settings)


CASES = {
    "--by task, 6 models in 8 tasks": by_task,
    "--by task, 12 models in 10 tasks, a fifth missing": case(
        by_task, models=12, count=10, missing=0.2
    ),
    "--model policy --model task": pooled_tasks,
    "--step, 4 runs of 25 checkpoints": checkpoints,
    "--model run --model step, 6 runs": pooled_checkpoints,
    "--run, 3 seeds of 50 episodes": seeds,
    "graded trials, 20 shared scenes": graded,
    "two proxies, 12 models": two_proxies,
    "the best is ruled out, of 12": first_is_dropped,
    "--simulated, 30 real trials of 500": helped,
}
MORE_CASES = {
    "--by task, 4 models in 20 tasks": case(by_task, models=4, count=20),
    "--by task, 60 models in 3 tasks": case(by_task, models=60, count=3),
    "--step, 3 runs of 25": case(checkpoints, runs=3),
    "--step, 8 runs of 5": case(checkpoints, runs=8, steps=5),
    "--run, 3 seeds of 10 episodes": case(seeds, episodes=10),
    "two proxies, 6 models": case(two_proxies, models=6),
    "two proxies, 40 models": case(two_proxies, models=40),
    "two proxies, 8 models in 6 tasks": case(two_proxies, models=8, count=6),
    "--simulated, 15 real trials at 85 %": case(helped, real=15, rate=0.85, agreement=0.97),
}


def share(trial, runs, *arguments):
    stream = np.random.default_rng(0)
    return np.mean([trial(stream, *arguments) for _ in range(runs)])


def rival_is_dropped(stream, models, design):
    """A pilot of 50 trials prescribes a number for its contenders. With that many, are those that
    are 10 points behind dropped, each by itself?"""
    rates = np.append(0.6, np.full(models - 1, 0.5))[:, None]

    def standing(rates, trials):
        if design == "separate":
            return counts(stream, rates[:, 0], trials, 0.1).trials
        shape = len(rates), trials
        luck = np.where(stream.random(shape) < 0.6, stream.random(trials), stream.random(shape))
        table = long_table(
            ("model", "trial"), real=luck < rates if design == "shared" else rates + luck
        )
        return audit(table, model="model", real="real", trial_id="trial", gap=0.1).groups[0].trials

    pilot = standing(rates, 50)
    batch = standing(rates[: max(len(pilot.could_be_best), 2)], pilot.trials_needed)
    return "1" not in batch.could_be_best


def ceilings(runs, low, high, trials):
    """What a perfect proxy gets on average, and the mean of the audit's ceilings."""
    stream, rates = np.random.default_rng(0), np.linspace(low, high, 12)
    truth = np.nanmean(kendall_taus(rates, stream.binomial(trials, rates, (5000, 12))))
    return truth, np.mean([counts(stream, rates, trials).ceiling for _ in range(runs)])


def overall_is_covered(stream, truth, models):
    found = audit(tasks(stream, True, models, 8), **ASKED, by="task").overall["sim"]
    return found.tau_low <= truth <= found.tau_high


def overall_coverage(runs, models):
    stream = np.random.default_rng(1)
    taus = [
        audit(tasks(stream, True, models, 8), **ASKED, by="task").overall["sim"].tau
        for _ in range(runs)
    ]
    return share(overall_is_covered, runs, np.mean(taus), models)


def obeyed(stream, rates, is_graded=False):
    """The winner that a user ends with, or None, if they start from an undecided table of 20 trials
    each and do as they are told. They look after every round, and stop at the advised number."""

    def run(policies, trials):
        chances = np.array(rates)[[*map(int, policies)], None] + np.zeros(trials)
        scores = (
            stream.binomial(4, chances) / 4
            if is_graded
            else 1.0 * (stream.random(chances.shape) < chances)
        )
        table = long_table(("trial", "policy"), score=scores.T)
        return table.assign(policy=np.array(policies)[table.policy], trial=table.trial + 1)

    race = None
    while not race:
        pilot = run([*map(str, range(len(rates)))], 20)
        answer = audit(pilot, model="policy", real="score", trial_id="trial")
        race = answer.next_race
    advice = answer.findings[-1]
    options = dict(zip(*[iter(shlex.split(advice.command)[3:])] * 2, strict=True))
    asked = {name[2:].replace("-", "_"): value for name, value in options.items()}
    if "range" in asked:
        asked["range"] = tuple(map(float, asked["range"].split(",")))
    log = run(race.policies, race.rounds)
    whole = compare(log, **asked)
    left = whole.dropped | whole.contradicted
    is_run = log.trial <= log.policy.map(left).fillna(race.rounds)  # one that has left runs no more
    return compare(log[is_run], **asked).better


def obeyed_with_seeds(stream, rates, _):
    """The same from three seeds each, where the advice is one batch."""

    def asked(policies, seeds):
        scores = np.array(rates)[[*map(int, policies)], None] + 0.1 * stream.normal(
            size=(len(policies), seeds)
        )
        table = long_table(("policy", "seed"), score=scores)
        table["policy"] = np.array(policies)[table.policy]
        return audit(table, model="policy", real="score", run="seed", gap=0.1).groups[0].trials

    while len((pilot := asked([*map(str, range(len(rates)))], 3)).could_be_best) < 2:
        pass
    if not pilot.next_trials:
        return None
    kept = asked([*pilot.next_trials], max(pilot.next_trials.values())).could_be_best
    return kept[0] if len(kept) == 1 else None


def obedience(runs, rates, kind):
    """How often that user ends with any winner, and with the first policy."""
    stream = np.random.default_rng(len(rates))
    user = obeyed_with_seeds if kind == "seeds" else obeyed
    winners = [user(stream, rates, kind == "graded") for _ in range(runs)]
    return np.mean([one is not None for one in winners]), winners.count("0") / runs


def main(runs):
    print(f"{'':52}false alarms  power  ({runs} and {runs // 4} tables)")
    for name, trial in (CASES | MORE_CASES).items():
        print(
            f"{name:52}{share(trial, runs, False):12.1%}{share(trial, runs // 4, True):7.0%}",
            flush=True,
        )
    for design in ("separate", "shared", "graded"):
        found = [f"{share(rival_is_dropped, runs // 2, m, design):.1%}" for m in (2, 6, 12)]
        print(f"Rival dropped, {design} trials, of 2, 6 and 12 models:", *found, flush=True)
    for setting in ((0.4, 0.6, 25), (0.1, 0.9, 25), (0.4, 0.6, 200), (0.8, 1.0, 20)):
        print(
            "Ceiling at {:.0%} to {:.0%}, {} trials: true {:.2f}, said {:.2f}".format(
                *setting, *ceilings(runs // 4, *setting)
            )
        )
    print(
        "Mean tau covered, 4, 6 and 12 models:",
        *(f"{overall_coverage(runs // 4, m):.1%}" for m in (4, 6, 12)),
    )
    for kind in ("successes", "graded", "seeds"):
        for models in (2, 5):
            equal, apart = [0.5] * models, [0.6] + [0.5] * (models - 1)
            print(
                f"Obeying the advice, {models} policies, {kind}:",
                f"a false winner in {obedience(runs // 2, equal, kind)[0]:.1%},",
                f"the stated gap of 10 points in {obedience(runs // 2, apart, kind)[1]:.1%}",
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000)
