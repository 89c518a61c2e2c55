import json
from pathlib import Path

import numpy as np
import pandas as pd
import platformdirs
import pytest

from app.cli import main
from courtyard.checks import InputError
from courtyard.results.race import compare, parse_range
from courtyard.results.tables import read_table
from courtyard.stats import stopping

ROBOTS = Path(__file__).parents[5] / "shared" / "data" / "robot_trials.csv"
COLUMNS = {"model": "policy", "real": "success", "trial_id": "trial"}
OPTIONS = ["--model", "policy", "--real", "success", "--trial-id", "trial"]


def log(*rows):
    return "\n".join(["trial,policy,success", *rows])


def in_turns(a, b):
    pairs = enumerate(zip(a, b, strict=True), 1)
    return [row for n, (x, y) in pairs for row in (f"{n},old,{x}", f"{n},new,{y}")]


def compared(rows, limit=30, **options):
    return compare(read_table(log(*rows)), **COLUMNS, limit=limit, **options)


@pytest.mark.skipif(not ROBOTS.exists(), reason="The public tables are not on this machine.")
@pytest.mark.parametrize(
    ("task", "better", "limit", "published"),
    [
        ("clean_spill", "first", 50, 8),
        ("fold_towel", "second", 50, 19),
        ("clean_spill", "first", 200, 9),
        ("fold_towel", "second", 200, 21),
    ],
)
def test_real_robots_stop_no_later_than_the_published_times(task, better, limit, published):
    table = read_table(ROBOTS.read_bytes())
    answer = compare(table, **COLUMNS, limit=limit, alpha=0.1, where={"task": task})
    assert answer.better == better
    assert answer.stopped_at <= published


@pytest.mark.slow
def test_asking_after_every_trial_gives_one_verdict_that_never_changes():
    a, b = (np.random.default_rng(1).random((2, 20)) < [[0.2], [0.9]]).astype(int)
    rows = in_turns(a, b)
    answers = [compared(rows[:count]) for count in range(1, len(rows) + 1)]
    stop = answers[-1].stopped_at
    expected = [(None, None)] * (2 * stop - 1) + [("new", stop)] * (len(rows) - 2 * stop + 1)
    assert [(answer.better, answer.stopped_at) for answer in answers] == expected
    assert "1 trial waiting for the rest of the round" in str(answers[2])
    assert f"{len(rows) - 2 * stop} trials run after the end" in str(answers[-1])


def test_at_the_limit_it_gives_the_gap_that_is_still_possible():
    answer = compared(in_turns([1, 1, 0, 1, 0] * 7, [0, 1, 0, 1, 0] * 7))
    low, high = answer.possible_gap
    assert (answer.decision, answer.better, answer.successes) == ("limit reached", None, (18, 12))
    assert low < 0 < 0.2 < high
    assert f"old could still be up to {np.ceil(100 * high):.0f} points higher" in str(answer)


def test_one_policy_after_the_other_words_and_unfilled_rows_are_read():
    rows = in_turns(["yes"] * 8 + [""], ["no"] * 8 + [""])
    assert compared(rows[::2] + rows[1::2]) == compared(in_turns([1] * 8, [0] * 8))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,a,1 2,a,0", "names 1: 'a'. Log all their trials"),
        (" ".join(f"1,{name},1" for name in "abcdefghijklm"), "2 to 12 policies.* names 13"),
        ("1,a,1 1,b,0 1,a,0", "Rows 2 and 4 both hold trial '1' of the model 'a'"),
        ("1,a,1 1,b,0 2,a,0 3,a,1 3,b,1", "Trial '2' of 'a' has no partner"),
        ("1,a,1 1,b,0 2,b,0 3,a,1 3,b,1", "Trial '2' of 'b' has no partner"),
        ("2,a,1 2,b,0 1,a,0 1,b,1", "Row 4 holds trial '1' of 'a' after its trial '2'"),
        ("x,a,1 y,b,0 y,a,0 x,b,1", "'a' has trial 'x' before 'y'"),
        ("1,a, 1,b,0 2,a,0 2,b,1", "Row 2.* is empty, though later trials are not"),
        ("1,a,0.5 1,b,0", "Row 2.* is neither a success nor a failure.* --range 0,1"),
        ("1,a,3 1,b,0", "Row 2.* is outside 0 to 1. State the lowest"),
        ("1,a,inf 1,b,0", "Row 2"),
        ("1,a,1 ,b,0", "Row 3.* so the row has no name"),
    ],
)
def test_a_log_that_cannot_be_trusted_is_refused_with_its_cause(rows, message):
    with pytest.raises(InputError, match=message):
        compared(rows.split())


def test_the_command(tmp_path, capsys):
    (file := tmp_path / "trials.csv").write_text(log(*in_turns([0] * 9, [1] * 9)))
    command = ["compare", str(file), *OPTIONS, "--limit"]
    assert main([*command, "20", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (answer["better"], answer["stopped_at"]) == ("new", 4)  # 4 to 0 has a chance of 1 in 128
    main([*command, "20"])
    assert "\n\nStop: new is better." in capsys.readouterr().out
    for more, message in (
        (["5,000"], "from 5 to 1,000"),
        (["20", "--where", "policy=newer"], "It holds 'new' and 'old'"),
        (["20", "--where", "trial=1", "--where", "trial!=1"], "No row meets all"),
        (["20", "--limit", "30"], "--limit: is given twice"),
        (["20", "--range", "4"], "such as 0,4"),
        (["20", "--range", "4,0"], "from low to high"),
    ):
        with pytest.raises(SystemExit):
            main([*command, *more])
        assert message in capsys.readouterr().err


def race_log(rates, rounds, seed=0):
    """`rates` by policy and task. Scores run from 0 to 4."""
    stream = np.random.default_rng(seed)
    rows = [
        (number, policy, task, stream.binomial(4, rate))
        for number in range(1, rounds + 1)
        for policy, own in rates.items()
        for task, rate in own.items()
    ]
    return pd.DataFrame(rows, columns=["trial", "policy", "task", "success"])


def raced(table, **options):
    return compare(table, **COLUMNS, **{"by": "task", "range": (0, 4)} | options)


@pytest.mark.slow
def test_one_who_runs_what_it_says_wastes_no_trial_and_finds_the_best():
    rates = {"a": {"x": 0.1, "y": 0}, "b": {"x": 0.7, "y": 1}, "c": {"x": 0.8, "y": 0}}
    table, stream, dropped = race_log(rates, 1), np.random.default_rng(0), {}
    while (answer := raced(table)).decision == "go on":
        assert dropped.items() <= (dropped := answer.dropped).items()
        (policy, task), number = answer.next_trials[0], answer.pairs + 1
        assert f"Next, in round {number}: on {task}, {policy}" in str(answer)
        table.loc[len(table)] = number, policy, task, stream.binomial(4, rates[policy][task])
    assert (answer.better, list(answer.dropped), answer.uncounted) == ("b", ["a", "c"], 0)
    assert json.loads(answer.to_json())["still_in"] == ["b"]
    assert f"left in round {answer.stopped_at}" in str(answer)


def test_a_task_that_ran_ahead_cannot_decide_alone():
    table = race_log({"a": {"x": 1, "y": 0}, "b": {"x": 0, "y": 1}}, 40)
    answer = raced(table[(table.task == "x") | (table.trial < 3)])
    assert (answer.decision, answer.pairs, answer.uncounted) == ("go on", 2, 76)
    assert {task for _, task in answer.next_trials} == {"y"}
    assert "names only one task" in str(raced(table[table.task == "x"]))
    prepared = table.assign(success=table.success.where(table.task == "x"))
    assert raced(prepared).pairs == 0
    assert "a has no trial on y" in str(raced(prepared))


def test_the_scale_and_its_direction_do_not_change_the_race():
    table = race_log({"a": {"x": 0.3}, "b": {"x": 0.8}, "c": {"x": 0.7}}, 30)
    answer = raced(table)
    losses = raced(table.assign(success=5 - 10 * table.success), range=(-35, 5), real_lower=True)
    assert (losses.still_in, losses.dropped) == (answer.still_in, answer.dropped)
    assert list(answer.dropped) == ["a"]
    assert losses.shortfall == pytest.approx(10 * answer.shortfall, rel=1e-3)
    assert "on the scale of 0 to 4" in str(answer)
    with pytest.raises(InputError, match=r"is outside 0 to 3\. Cap every such score"):
        raced(table, range=(0, 3))
    limited = raced(table, limit=np.int64(8), range=np.array([0, 4]))
    assert json.loads(limited.to_json())["decision"] == "limit reached"


@pytest.mark.parametrize(
    "ids",
    [
        "ep1 ep3 ep2",
        "ep1 ep10 ep2",
        "2026-03-01T10:08 2026-03-01T10:07 2026-03-01T10:06",
        "3/1/2026_1:05_PM 3/1/2026_11:55_AM 3/1/2026_9:00_AM",
        "02.02.2026 01.02.2026 31.01.2026",
    ],
)
def test_ids_that_count_or_tell_the_time_must_rise(ids):
    ids = [name.replace("_", " ") for name in ids.split()]
    with pytest.raises(InputError, match="list and number the trials as they were run"):
        compared([f"{name},{policy},1" for name in ids for policy in "ab"])
    rising = sorted(ids, key=lambda name: int(name[2:])) if "ep" in ids[0] else ids[::-1]
    assert compared([f"{name},{policy},1" for name in rising for policy in "ab"]).pairs == 3


@pytest.mark.parametrize("ids", ["hall door attic", "f3a9 07be c2d1", "s1_try1 s2_try1 s1_try2"])
def test_other_ids_are_taken_in_the_order_listed(ids):
    assert compared([f"{name},{policy},1" for name in ids.split() for policy in "ab"]).pairs == 3


def test_a_log_with_its_successes_listed_first_names_no_winner():
    with pytest.raises(InputError, match="sorted by their outcome"):
        compared(in_turns([1] * 13 + [0] * 7, [1] * 7 + [0] * 13), limit=20)
    assert compared(in_turns([1] * 13, [1] * 7 + [0] * 6), limit=20).better == "old"


def test_a_slip_of_case_is_merged_with_a_note_but_two_policies_are_not():
    answer = compared(["1,a,1", "1,b,0", "2,A,1", "2,b,0", "3,a,1"])
    assert (answer.policies, answer.pairs) == (("a", "b"), 2)
    assert "'A' as 'a'" in answer.notes[0]
    assert compared(["1,a,1", "1,A,0"]).policies == ("a", "A")


def test_a_workbook_says_which_sheet_was_read(tmp_path):
    with pd.ExcelWriter(file := tmp_path / "trials.xlsx") as book:
        for sheet, winner in (("monday", "a"), ("friday", "b")):
            table = race_log({name: {"x": name == winner} for name in "ab"}, 20)
            table.to_excel(book, sheet_name=sheet, index=False)
    assert "friday" in str(raced(file))
    assert raced(file, sheet="friday").better == "b"


def test_a_log_that_carries_its_rules_keeps_them():
    rows = in_turns([1] * 4, [0] * 4)
    assert "race_limit and race_alpha, with 20 and 0.05" in str(compared(rows, limit=20))
    table = read_table(log(*rows)).assign(race_limit=[20, *[None] * 7], race_alpha=0.05)
    answer = compare(table, **COLUMNS)
    assert answer == compare(table, **COLUMNS, limit=20, alpha=0.05)
    assert (answer.better, answer.limit, answer.notes) == ("old", 20, ())
    for changed, message in (
        ({"limit": 40}, "began with limit 20, not with limit 40"),
        ({"alpha": 0.1}, "began with alpha 0.05, not with alpha 0.1"),
        ({"range": (0, 1)}, "began with no range"),
    ):
        with pytest.raises(InputError, match=message):
            compare(table, **COLUMNS, **changed)
    with pytest.raises(InputError, match="differs from the 20 above it"):
        compare(table.assign(race_limit=[20] * 6 + [40] * 2), **COLUMNS)
    with pytest.raises(InputError, match="began with no limit"):
        compare(table.drop(columns="race_limit"), **COLUMNS, limit=20)


def test_a_second_run_finds_the_rule_on_disk_and_survives_a_damaged_one(tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda _: tmp_path)
    rows = in_turns([1] * 9, [0] * 9)
    first = compared(rows, limit=200)
    (saved,) = tmp_path.iterdir()
    saved.write_bytes(saved.read_bytes()[:500])
    assert compared(rows, limit=200) == first
    stopping._rules.clear()
    monkeypatch.setattr(stopping, "_lowest_affordable", None)
    assert compared(rows, limit=200) == first


@pytest.mark.parametrize("text", ["0,4", "0, 4", "0 to 4", "0-4", "0–4", "0,0;4,0", " 0..4 "])
def test_a_range_is_read_as_people_write_it(text):
    assert parse_range(text) == (0, 4)


def test_a_range_may_have_signs_and_decimals():
    assert parse_range("-0.5,100") == (-0.5, 100)
    assert parse_range("-2--0,5") == (-2, -0.5)


@pytest.mark.parametrize("text", ["4", "0,1,5", "0 to 1,500", "1,000 to 2000", "a,b", "0,inf"])
def test_a_range_that_is_unclear_is_refused(text):
    with pytest.raises(InputError, match="the lowest and the highest"):
        parse_range(text)


def test_a_file_for_each_policy_is_read_as_one_log(tmp_path):
    table = race_log({"old": {"x": 0.1}, "new": {"x": 0.9}}, 20)
    for policy, own in table.groupby("policy"):
        own.drop(columns="policy").to_csv(tmp_path / f"{policy}.csv", index=False)
    assert raced(sorted(tmp_path.iterdir())).dropped == raced(table).dropped != {}
