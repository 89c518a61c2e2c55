"""Does the race keep its level, how many trials does it take, and how soon does it answer?

Run `python -m benchmarks.race`, with `--speed` for the last alone. The simulations are seeded and
run the product's own rule. The tests run them with fewer races.
"""

import sys

import numpy as np
import pandas as pd

from benchmarks.timing import in_turns, median_ms, one_core, report
from courtyard.results.race import compare
from courtyard.results.tables import load
from courtyard.stats.race import STAKES, contradicted, race, round_scores, rounds_to_win, shortfall


def binary(*rates):
    return lambda stream, rounds: (stream.random((rounds, len(rates))) < rates).astype(float)


def graded(*means):
    """A normal of spread 0.25, rounded to quarters and clipped."""

    def draw(stream, rounds):
        return (np.round(4 * stream.normal(means, 0.25, (rounds, len(means)))) / 4).clip(0, 1)

    return draw


def skewed(*means):
    """The first policy mostly scores a little below the others' steady scores, and seldom 1."""

    def draw(stream, rounds):
        scores = stream.beta(np.multiply(means, 8), np.subtract(1, means) * 8, (rounds, len(means)))
        scores[:, 0] = np.where(stream.random(rounds) < 0.1, 1, (means[0] - 0.1) / 0.9)
        return scores

    return draw


def on_tasks(*rates):
    """Each policy has a rate of success on each task."""

    def draw(stream, rounds):
        return round_scores(stream.random((*np.shape(rates), rounds)) < np.expand_dims(rates, -1))

    return draw


def in_blocks(better, worse):
    """Equal policies, on a list of starts whose first half suits one and second half the other."""

    def draw(stream, rounds):
        first_half = np.arange(rounds)[:, None] < rounds // 2
        return stream.random((rounds, 2)) < np.where(first_half, [better, worse], [worse, better])

    return draw


def rotated(rates, policies):
    """Equal policies, each of which leads on another task."""
    return [np.roll(rates, policy) for policy in range(policies)]


# (name, scores, the most rounds, the share of races that name the best, trials in all)
SPECIFIED = [
    ("55 and 40 %", binary(0.55, 0.4), 400, 0.89, 390),
    ("graded 0.6 and 0.5", graded(0.6, 0.5), 200, 0.84, 233),
    ("75, 50, 40 and 30 %", binary(0.75, 0.5, 0.4, 0.3), 200, 0.97, 254),
    ("graded 0.65, 0.5, 0.4 and 0.3", graded(0.65, 0.5, 0.4, 0.3), 200, 0.99, 226),
]


def equal_policies(count):
    return {
        "successes": binary(*[0.5] * count),
        "graded": graded(*[0.5] * count),
        "skewed": skewed(*[0.2] * count),
        "three tasks": on_tasks(*rotated([0.9, 0.5, 0.1], count)),
    }


def one_just_ahead(count):
    """The first is the best by a point, and loses on two tasks of three."""
    rest = count - 1
    return {
        "successes": binary(0.51, *[0.5] * rest),
        "graded": graded(0.51, *[0.5] * rest),
        "skewed": skewed(0.21, *[0.2] * rest),
        "three tasks": on_tasks([0.93, 0.3, 0.3], *[[0.3, 0.6, 0.6]] * rest),
    }


def simulate(draw, rounds, races):
    """The shares of races with any winner, won by the first and left by it, and the mean trials."""
    stream = np.random.default_rng(0)
    ends = (race(draw(stream, rounds)) for _ in range(races))
    facts = [
        (e.winner is not None, e.winner == 0, e.left_at[0] > 0, e.rounds_run.sum()) for e in ends
    ]
    return np.mean(facts, axis=0)


def winners_after(draw, rounds, races):
    """The shares of races that the rule stops, and that keep their winner through all rounds."""
    stream, stopped, named = np.random.default_rng(0), 0, 0
    for _ in range(races):
        standing = race(scores := draw(stream, rounds).astype(float))
        stopped += standing.winner is not None
        named += standing.winner is not None and not contradicted(scores, standing).any()
    return stopped / races, named / races


def shortfall_misses(rates, looks, races):
    """The share of races in which the leader ever trails the best by more than it is said to."""
    stream, misses = np.random.default_rng(0), 0
    for _ in range(races):
        scores = binary(*rates)(stream, max(looks))
        for look in looks:
            standing = race(scores[:look])
            leader = max(standing.still_in, key=lambda own: scores[: standing.rounds, own].sum())
            if max(rates) - rates[leader] > shortfall(scores, standing, leader):
                misses += 1
                break
    return misses / races


def naive_race(scores, alpha=0.05):
    """The round in which each policy leaves, or 0: one round and one pair at a time."""
    policies = range(len(scores[0]))
    wealth = {(a, b): np.ones(len(STAKES)) for a in policies for b in policies if a != b}
    left_at = [0 for _ in policies]
    for number, row in enumerate(scores, 1):
        still_in = [policy for policy in policies if not left_at[policy]]
        if len(still_in) == 1 or np.isnan(row[still_in]).any():
            break
        for (a, b), own in wealth.items():
            if a in still_in and b in still_in:
                own *= 1 + STAKES * (row[a] - row[b])
        for b in still_in:
            if np.mean([wealth[a, b] for a in policies if a != b]) >= 2 / alpha:
                left_at[b] = number
    return left_at


def round_by_round(scores, alpha=0.05):
    """The baseline: NumPy over the pairs and the stakes, and a loop over the rounds."""
    policies = scores.shape[1]
    wealth, is_in = np.ones((policies, policies, len(STAKES))), np.ones(policies, bool)
    for row in scores:
        wealth *= 1 + ((row[:, None] - row) * np.outer(is_in, is_in))[..., None] * STAKES
        is_in &= (wealth.mean(2).sum(0) - 1) / (policies - 1) < 2 / alpha
    return is_in


def speed():
    scores = graded(*[0.5] * 12)(np.random.default_rng(0), 1000)
    table = pd.DataFrame(scores).rename_axis(index="trial", columns="policy").stack()
    table = load(table.rename("score").to_csv().encode(), ["policy", "score", "trial"])

    def answer():
        return str(compare(table, model="policy", real="score", trial_id="trial"))

    rule = in_turns(lambda: race(scores), lambda: round_by_round(scores), 3)
    report(("the rule, for twelve policies and 1,000 rounds", *rule))
    print(f"the whole answer, from the file's cells: {median_ms(answer, 15):.0f} ms")


def promises():
    for name, draw, rounds, *_ in SPECIFIED:
        _, named, _, trials = simulate(draw, rounds, 1500)
        print(f"{name}, {rounds} rounds: the best is named in {named:.1%}, on {trials:.0f} trials")
    print("500 rounds: equal policies get a winner / the best, a point ahead, leaves")
    for count, races in ((2, 1500), (5, 1000), (12, 500)):
        for kind, equal in equal_policies(count).items():
            winner = simulate(equal, 500, races)[0]
            leaves = simulate(one_just_ahead(count)[kind], 500, races)[2]
            print(f"{count:4} policies, {kind}, {races} races: {winner:.1%} / {leaves:.1%}")
    for rates in ([0.6, 0.5], [0.55, 0.5, 0.5, 0.45]):
        misses = shortfall_misses(rates, [5, 10, 20, 40, 80, 160], 500)
        print(f"{rates}: the leader's shortfall is understated at any of six looks in {misses:.1%}")
    for name, draw, rounds in (
        ("in blocks, 80 and 30 %", in_blocks(0.8, 0.3), 60),
        ("in blocks, 60 and 40 %", in_blocks(0.6, 0.4), 300),
        ("55 and 40 %", binary(0.55, 0.4), 400),
    ):
        stopped, named = winners_after(draw, rounds, 1500)
        print(f"{name}, all {rounds} rounds run: {stopped:.1%} stop, and {named:.1%} name a winner")
    for rates in ([0.7, 0.6], [0.95, 0.85], [0.8, 0.3], [0.55, *[0.45] * 4], [0.7, *[0.5] * 11]):
        rounds = rounds_to_win(rates[0] - rates[1], sum(p * (1 - p) for p in rates[:2]), len(rates))
        won = simulate(binary(*rates), rounds, 1500)[1]
        print(f"{rates}: priced at {rounds} rounds, and won in {won:.1%}")


if __name__ == "__main__":
    one_core()
    speed()
    if "--speed" not in sys.argv:
        promises()
