"""What a race's verdict is about, and that the audit hands a race's log over whole."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.race import in_blocks, winners_after
from courtyard import InputError, audit, compare
from courtyard.results.race import Log, Trial
from courtyard.stats.race import Rules

COLUMNS = {"model": "policy", "real": "success", "trial_id": "trial"}


def log(**outcomes):
    rows = [(n, name, one) for name, own in outcomes.items() for n, one in enumerate(own, 1)]
    table = pd.DataFrame(rows, columns=["trial", "policy", "success"]).assign(race_alpha=0.05)
    return table.sort_values("trial", kind="stable")


AHEAD = log(a=[1, 1, 0, 1] * 8, b=[0, 1, 0, 0] * 8)


@pytest.mark.parametrize("rules", [{}, {"race_limit": 40}])
def test_later_rounds_that_contradict_a_winner_take_it_away(rules):
    good, bad = [1, 1, 1, 0, 1] * 6, [0, 1, 0, 0, 0] * 6
    table = log(a=good + bad, b=bad + good).assign(**rules)
    early, whole = compare(table[:60]), compare(table)
    assert early.better == "a" and "about starts like those run so far" in str(early)
    assert (whole.decision, whole.better, whole.next_trials) == ("contradicted", None, ())
    assert (whole.contradicted, whole.dropped, whole.successes) == (early.dropped, {}, (30, 30))
    assert audit(table).findings[1].answer.startswith("A new race")


def test_a_policy_that_left_an_open_race_can_be_contradicted_too():
    steady, late = [1, 0] * 50, [0] * 40 + [1] * 60
    answer = compare(log(a=steady, b=steady[::-1], c=late))
    assert (answer.decision, [*answer.contradicted]) == ("contradicted", ["c"])


def test_later_rounds_that_only_tie_take_nothing_away():
    table = log(a=[1] * 4 + [0, 1] * 20, b=[0] * 4 + [0, 1] * 20).assign(race_limit=20)
    assert compare(table).better == "a"


def test_starts_listed_kind_by_kind_seldom_give_a_winner_and_a_true_one_stays():
    stopped, named = winners_after(in_blocks(0.8, 0.3), 60, 200)
    assert stopped > 0.7 and named <= 0.05
    stopped, named = winners_after(lambda stream, n: stream.random((n, 2)) < [0.7, 0.4], 100, 200)
    assert named >= 0.98 * stopped > 0.7


@pytest.mark.parametrize(
    "table",
    [
        AHEAD,
        AHEAD.assign(
            trial=AHEAD.trial.map(lambda n: f"{'zyxwvutsrqponmlk'[n % 16]}{'qa'[n > 16]}")
        ),
        pd.concat([AHEAD, log(c=[np.nan])]),
        AHEAD.assign(start=np.random.default_rng(0).permutation(40)[AHEAD.trial]),
        AHEAD.assign(race_lower=1),
    ],
    ids=["plain", "ids with no order", "one not run", "starts dealt at random", "lower"],
)
def test_the_audit_gives_the_races_own_answer(table):
    content = table.to_csv(index=False).encode()
    answer = audit(content, **COLUMNS)
    assert answer.race == compare(content, **COLUMNS) == compare(content) == audit(content).race
    assert answer.standings.could_be_best == answer.race.still_in
    assert answer.race.better == (
        None if "c" in answer.race.policies else "ab"["race_lower" in table]
    )


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (AHEAD[::-1], "as they were run"),
        (AHEAD.drop(index=3), "has no partner"),
        (AHEAD.assign(race_limit=30.5), "whole number"),
        (AHEAD.assign(race_lower=[0, 1] * 32), "point both ways"),
    ],
)
def test_the_races_refusals_hold_in_the_audit(table, message):
    for tool in (audit, compare):
        with pytest.raises(InputError, match=message):
            tool(table, **COLUMNS)


def test_a_log_saves_its_direction():
    trials = [Trial(policy, 0, policy) for _ in range(12) for policy in (0, 1)]
    for is_lower in (False, True):
        table = Log(("zero", "one"), (), trials, Rules(lower_is_better=is_lower)).to_table()
        assert ("race_lower" in table) == is_lower
        assert compare(table).better == ("zero" if is_lower else "one")


def test_a_race_is_read_in_every_layout_of_the_audit():
    wide = AHEAD.pivot(index="trial", columns="policy", values="success")
    files = {name: own.drop(columns="policy") for name, own in AHEAD.groupby("policy")}
    lists = wide.T.apply(list, axis=1).rename("success").reset_index()
    for answer in (
        compare(wide.to_csv().encode(), wide=True),
        compare(wide.assign(race_alpha=0.05), wide=True, trial_id="trial"),
        audit(wide.assign(race_alpha=0.05), wide=True).race,
        compare(files, real="success", trial_id="trial"),
        compare(files, real="success"),
        compare(lists, model="policy", real="success"),
    ):
        assert answer.dropped == compare(AHEAD).dropped != {}


def test_rules_in_a_row_that_is_not_chosen_still_hold():
    table = pd.concat([AHEAD.assign(task="x"), AHEAD.assign(task="y")]).drop(columns="race_alpha")
    table["race_limit"] = [20, *[None] * 127]
    for tool in (compare, lambda *given, **asked: audit(*given, **asked).race):
        assert tool(table, **COLUMNS, where={"task": "y"}).limit == 20


def test_an_open_race_lists_its_leader_first():
    answer = compare(log(a=[0, 1, 1, 0] * 5, b=[1, 1, 0, 1] * 5, c=[1, 0, 1, 1, 0] * 4))
    assert answer.still_in == ("b", "c", "a") and "stop now and take b" in str(answer)


def test_an_arrow_in_the_name_of_a_tallys_task_turns_nothing():
    assert compare(AHEAD.assign(task="press ↓")).better == "a"
