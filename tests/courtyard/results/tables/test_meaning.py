"""Tables that could be taken to mean something else: by direction, summaries, curves and layout."""

import gzip
import io
import json
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from benchmarks.audit_summaries import fates
from courtyard import InputError, audit, compare

LONG = {"model": "model", "by": "task", "real": "real"}
COUNTS = {"model": "model", "by": "task", "successes": "k", "trials": "n"}
ERRORS = np.array([[3.2, 7.7, 5.1], [5.9, 9.3, 8.4], [9.1, 14.6, 11.2]])


def errors(*tasks):
    return pd.DataFrame(ERRORS, pd.Index(["good", "mid", "bad"], name="model"), tasks)


def long(wide):
    return wide.rename_axis(columns="task").stack().rename("real").reset_index()


@pytest.mark.parametrize("mark", ["↓", " (↓)", " ⬇️", r" $\downarrow$", " (lower is better)"])
def test_a_mark_turns_the_outcome_wherever_its_name_stands(mark):
    wide = errors(*(name + mark for name in "xyz"))
    for answer in (
        audit(wide, model="model", task=list("xyz")),
        audit(long(wide), **LONG),
        audit(wide.T.rename_axis("task"), wide=True, by="task"),
        audit(long(errors(*"xyz")).rename(columns={"real": "real" + mark}), **LONG),
        audit(long(wide), model="model", real="real", trial_id="task"),
    ):
        assert answer.standings.winner == "good"
        assert "A lower" in answer.understood and "since the table says" in answer.understood


@pytest.mark.parametrize(
    ("tasks", "asked", "message"),
    [
        (("x ↓", "y ↓", "z ↑"), {}, "point both ways.*--where"),
        (("x ↓", "y ↓", "z ↑"), {"real_lower": True}, "point both ways.*--where"),
        (("x ↑", "y", "z"), {"real_lower": True}, "Leave out --real-lower"),
        (("x ↓", "y", "z"), {}, "'y' has no arrow.*add --real-lower"),
    ],
)
def test_marks_that_disagree_are_refused(tasks, asked, message):
    with pytest.raises(InputError, match=message):
        audit(long(errors(*tasks)), **LONG, **asked)


def test_the_advice_on_marks_that_disagree_works():
    table = long(errors("x ↓", "y ↓", "z ↑"))
    assert audit(table, **LONG, where={"task": ["x", "y"]}).across.winner == "good"
    assert (
        audit(table, **LONG, where={"task!": ["x", "y"]}).groups[0].results.real.merit.argmax() == 0
    )
    one = audit(table.assign(sim=1), model="model", real="real", higher="sim", where={"task": "X"})
    assert one.findings[1].answer == "good, as measured."
    assert audit(long(errors("x ↓", "y", "z")), **LONG, real_lower=True).across.winner == "good"


def test_an_arrow_in_one_models_name_turns_nothing():
    wide = errors(*"xyz").rename(index={"mid": "mid, lr ↓"})
    assert audit(wide.T.rename_axis("task"), wide=True, by="task").across.winner == "bad"


def test_marks_in_a_column_of_their_own_count_unless_they_follow_the_models():
    table = long(errors(*"xyz"))
    assert audit(table.assign(sign="↓"), **LONG).across.winner == "good"
    assert audit(table.assign(moved=np.repeat([*"↓↑↓"], 3)), **LONG).across.winner == "bad"
    with pytest.raises(InputError, match="point both ways"):
        audit(table.assign(metric=["acc ↑", "ppl ↓", "ppl ↓"] * 3), **LONG)


def test_an_arrow_in_a_remark_on_one_task_turns_nothing():
    table = long(errors(*"xyz")).assign(remark=["camera ↓", "", ""] * 3)
    assert audit(table, **LONG).across.winner == "bad"


def test_a_mark_on_the_average_alone_is_not_ignored():
    wide = errors(*"xyz").assign(**{"Avg. ↓": ERRORS.mean(1).round(2)})
    for table, asked in ((wide, {"model": "model", "task": [*"xyz"]}), (long(wide), LONG)):
        with pytest.raises(InputError, match=r"Lower is better in 'Avg\. ↓'.*add --real-lower"):
            audit(table, **asked)
        assert audit(table, **asked, real_lower=True).across.winner == "good"


def test_rows_are_chosen_after_a_name_that_is_written_once_has_filled_its_block():
    rows = [
        "x,a,acc,1",
        ",a,f1,5",
        ",b,acc,2",
        ",b,f1,3",
        "y,a,acc,1",
        ",a,f1,6",
        ",b,acc,3",
        ",b,f1,2",
    ]
    table = "\n".join(["task,model,metric,real", *rows]).encode()
    with pytest.raises(InputError, match=r"They differ in 'metric'.*--where"):
        audit(table, **LONG)
    assert [one.rate for one in audit(table, **LONG, where={"metric": "f1"}).across.models] == [
        5.5,
        2.5,
    ]


def suites(seed=0, tasks=8):
    stream = np.random.default_rng(seed)
    rows = [(f"t{t}", f"suite {t % 2}", m) for t in range(tasks) for m in ("a", "b", "c")]
    table = pd.DataFrame(rows, columns=["task", "suite", "model"])
    return table.assign(k=stream.integers(5, 45, len(table)), n=50)


def summed(rows, name):
    return rows.groupby("model", as_index=False)[["k", "n"]].sum().assign(task=name)


@pytest.mark.parametrize(
    "with_summaries",
    [
        lambda t: [t, summed(t, "t8")],
        lambda t: [t[:9], summed(t, "Hardware"), t[9:]],
        lambda t: [summed(t[:9], "P"), t[:9], summed(t[9:], "Q"), t[9:], summed(t, "R")],
        lambda t: [t, summed(t[:12], "P"), summed(t[12:], "Q"), summed(t, "R")],
        lambda t: [t, *(summed(own, name.upper()) for name, own in t.groupby("suite"))],
    ],
    ids=["all", "in the middle", "headings", "consecutive", "by another column"],
)
def test_several_summaries_are_known_by_their_arithmetic(with_summaries):
    expected, table = audit(suites(), **COUNTS), pd.concat(with_summaries(suites()))
    as_rates = table.assign(real=(table.k / table.n).round(4))
    for answer in (audit(table.to_csv().encode(), **COUNTS), audit(as_rates, **LONG, trials="n")):
        assert answer.across == expected.across
        assert "on 8 tasks" in answer.understood and "Left out as a summary" in answer.notes[0]
    assert len(audit(table, **COUNTS, all_rows=True).groups) > 8


def test_a_pooled_rate_is_found_where_tasks_have_unequal_trials():
    table = suites().assign(n=np.repeat(np.arange(50, 450, 50), 3))
    table = pd.concat([table, summed(table, "t8")])
    answer = audit(table.assign(real=(table.k / table.n).round(4)), **LONG, trials="n")
    assert answer.notes == ("Left out as a summary of the other rows: 't8'.",)


def test_a_match_that_could_be_luck_is_kept_and_told():
    table = pd.DataFrame({"task": [*"uvwxyz"], "real": [0.31, 0.74, 0.52, 0.66, 0.18, 0.48]})
    answer = audit(table.assign(model="a"), **LONG)
    assert len(answer.groups) == 6
    assert answer.notes == ("Kept, though it may be a summary of the other rows: 'z'.",)


def test_crossed_groups_lose_every_summary_of_one_name():
    parts = (
        pd.concat([suites(seed), summed(suites(seed), "Z")]).assign(robot=seed) for seed in (0, 1)
    )
    answer = audit(pd.concat(parts), **COUNTS | {"by": ["robot", "task"]})
    assert (len(answer.groups), len(answer.notes)) == (16, 1)


def test_a_slip_of_case_or_an_empty_cell_does_not_hide_a_summary():
    table = pd.concat([suites(), summed(suites(), "Hardware")], ignore_index=True)
    for row, column, cell in ((0, "task", "T0"), (24, "task", "hardware"), (0, "k", np.nan)):
        slipped = table.astype({"k": float})
        slipped.loc[row, column] = cell
        assert len(audit(slipped, **COUNTS).groups) == 8


def test_a_sum_in_all_models_but_one_or_over_any_other_subset_is_a_task():
    table = suites()
    nearly = summed(table, "t8").assign(k=lambda rows: rows.k + np.array([0, 0, 1]))
    for extra in (nearly, summed(table[table.task.isin(["t0", "t3", "t4"])], "t8")):
        assert len(audit(pd.concat([table, extra]), **COUNTS).groups) == 9


@pytest.mark.parametrize("pattern", [np.add, np.multiply, lambda skill, _: skill])
def test_tables_as_regular_as_people_make_them_up_lose_nothing(pattern):
    values = pattern(*np.meshgrid(np.arange(1, 6), np.arange(1, 6), indexing="ij")) * 0.03
    answer = audit(long(pd.DataFrame(values.round(2)).rename_axis("model")), **LONG)
    assert "5 models" in answer.understood and "5 tasks" in answer.understood and not answer.notes


@pytest.mark.slow
def test_real_rows_are_seldom_taken_for_summaries():
    assert fates("rates to 2 places", 3, 6, False, 60)[0] == 0


def test_a_count_that_is_half_off_the_mean_of_two_others_raises_no_doubt():
    counts = {"a": [72, 70, 75, 69, 20, 15], "b": [55, 52, 57, 50], "c": [50, 48, 52, 45, 9, 6]}
    rows = [(name, f"t{n}", k) for name, own in counts.items() for n, k in enumerate(own)]
    table = pd.DataFrame(rows, columns=["model", "task", "k"])
    answer = audit(table, model="model", by="task", successes="k", trials=100)
    assert len(answer.groups) == 6 and "summary" not in str(answer.notes)


def test_a_doubt_that_would_change_the_answer_is_refused_and_either_option_settles_it():
    wide = errors(*"xy", "Average score").assign(**{"Average score": [1, 3, 8], "z": [1, 4, 6]})[:2]
    with pytest.raises(InputError, match=r"--where 'task!=Average score'.*--all-rows"):
        audit(long(wide.assign(**{"Average score": [9, 3]})), **LONG)
    table = long(wide.assign(**{"Average score": [9, 3]}))
    assert len(audit(table, **LONG, where={"task!": "Average score"}).groups) == 3
    assert len(audit(table, **LONG, all_rows=True).groups) == 4
    assert "Kept, though it may be a summary" in audit(long(wide), **LONG).notes[0]


@pytest.mark.parametrize("name", ["Average_Rank", "Avg. rank", "Mean win rate", "Wins"])
def test_a_row_of_standings_is_doubted_as_a_task(name):
    table = long(errors(*"xyz").assign(**{name: [30, 2, 1]}))
    with pytest.raises(InputError, match=f"'{name}' may be a summary"):
        audit(table, **LONG)
    assert audit(table, **LONG, where={"task!": name}).across.winner == "bad"


def test_named_rows_under_no_header_are_not_taken_for_trials():
    content = errors(*"xyz").rename_axis(None).T.to_csv().encode()
    with pytest.raises(InputError, match=r"--by 'column 1'.*--trial-id 'column 1'"):
        audit(content, wide=True)
    assert len(audit(content, wide=True, by="column 1").groups) == 3
    assert audit(content, wide=True, trial_id="column 1").standings.unit == "trial"


def curves(points=8):
    """Slow ends higher, and fast has the higher mean."""
    stream, steps = np.random.default_rng(0), np.arange(1, points + 1) / points
    shapes = {"fast": 60 * (1 - np.exp(-9 * steps)), "slow": 90 * steps**3}
    rows = [
        (name, seed, (shape + stream.normal(0, 1, points)).round(1).tolist())
        for name, shape in shapes.items()
        for seed in range(3)
    ]
    return pd.DataFrame(rows, columns=["model", "seed", "real"])


def test_learning_curves_are_not_taken_for_trials_in_any_layout():
    lists, asked = curves(), {"model": "model", "real": "real", "run": "seed"}
    rows = lists.assign(step=[range(100, 900, 100)] * 6).explode(["real", "step"])
    wide = rows.pivot(index=["seed", "step"], columns="model", values="real").reset_index()
    for table, options in (
        (lists, asked),
        (wide.drop(columns="step"), {"wide": True, "run": "seed"}),
    ):
        with pytest.raises(InputError, match=r"learning curves.*--series ends"):
            audit(table, **options)
        assert audit(table, **options, series="trials").standings.could_be_best == ("fast",)
        assert audit(table, **options, series="ends").standings.could_be_best == ("slow",)
    ends = audit(lists, **asked, series="ends").standings
    assert audit(rows[::-1], **asked, step="step", series="ends").standings == ends
    assert audit(wide, wide=True, run="seed", step="step", series="ends").standings == ends


def test_a_loss_that_falls_is_a_curve_too():
    table = curves()
    table["real"] = [[100 - point for point in own] for own in table.real]
    with pytest.raises(InputError, match="learning curves"):
        audit(table, model="model", real="real", run="seed", real_lower=True)


def test_one_model_that_is_still_learning_is_enough_to_ask():
    table = curves()
    table["real"] = [[60, 58, 61, 59, 62, 57, 60, 59]] * 3 + list(table.real[3:])
    with pytest.raises(InputError, match="learning curves"):
        audit(table, model="model", real="real", run="seed")


def test_a_list_of_steps_gives_away_curves_that_are_too_short_to_show_a_trend():
    table = pd.DataFrame({"model": ["a", "b"], "real": [[5, 7, 6], [1, 9, 8]]})
    assert audit(table, model="model", real="real").standings.unit == "trial"
    with pytest.raises(InputError, match="the steps in 'x'"):
        audit(table.assign(x=[[10, 20, 30]] * 2), model="model", real="real")


def test_a_curve_that_ends_in_nan_is_a_lost_run():
    table = curves()
    for row in (3, 4):
        table.real[row][-1] = np.nan
    answer = audit(table, model="model", real="real", run="seed", series="ends")
    assert "1 to 3 runs per model" in answer.understood


def workbook(cell, number_format="General", saved=""):
    book, content, result = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for row in (("model", "real", "sim"), ("a", cell, 1), ("b", 40, 2)):
        book.active.append(row)
    book.active["B2"].number_format = number_format
    book.save(content)
    with zipfile.ZipFile(content) as old, zipfile.ZipFile(result, "w") as new:
        for name in old.namelist():
            part = old.read(name).replace(b"<v></v>", b"<v/>").replace(b"<v />", b"<v/>")
            new.writestr(name, part.replace(b"<v/>", f"<v>{saved}</v>".encode()))
    return result.getvalue()


def first_value(content):
    return audit(content, model="model", real="real", higher="sim").outcome.values[0]


def test_a_workbooks_cells_are_what_it_shows():
    assert first_value(workbook(85, "0.0_%")) == first_value(workbook("=80+5", saved=85)) == 85
    with pytest.raises(InputError, match="formula with no saved value"):
        first_value(workbook("=80+5", saved=0))


def as_parquet(table):
    parquet.write_table(table, content := io.BytesIO())
    return content.getvalue()


def test_what_is_ordinary_is_read():
    for cells in (("41 of 50", "9 out of 50"), ("\uff10\uff0e\uff18\uff12", "0.18")):
        table = pd.DataFrame({"model": ["a", "b"], "real": cells})
        models = audit(table, model="model", real="real", trials=50).standings.models
        assert [one.successes for one in models] == [41, 9]
    table = pd.DataFrame(
        {"real": [1, 3, 2], "loss": [3, 1, 2]}, pd.RangeIndex(0, 30, 10, name="step")
    )
    answer = audit(table.to_parquet(), model="step", real="real", lower="loss")
    assert answer.groups[0].proxies["loss"].winners == ("10",)


@pytest.mark.parametrize(
    ("content", "asked", "message"),
    [
        (gzip.compress(b"model,real\na,1"), {}, "Unpack it"),
        (as_parquet(pa.table([["a"], [1], [2]], ["model", "real", "real"])), {}, "Two columns"),
        (
            b"model,s,real\na,1,1\na,2,0\na,3,0\na,2,1",
            {"step": "s", "trials": 9},
            "resumed repeats steps",
        ),
        (b"model,s,real\na,1,1\na,2,2\nb,1,2\na,2,2", {"run": "s"}, "identical, so delete one"),
        (b"model,real\na,1\na,1\na,0\na,0\nb,1\nb,1", {"trials": 1}, "If they are trials"),
        (b"model,real\na,250.5\nb,310.2", {"trials": 30}, "mean score, leave out --trials"),
    ],
    ids=["gzip", "twin columns", "resumed", "copied", "no ids", "returns"],
)
def test_a_refusal_has_the_right_advice(content, asked, message):
    with pytest.raises(InputError, match=message):
        audit(content, model="model", real="real", **asked)


def test_columns_of_counts_can_be_called_so():
    wide = pd.DataFrame({"model": ["A", "B"], "cup": [18, 7], "lid": [17, 9]})
    turned = wide.set_index("model").T.rename_axis("task")
    for table, asked in (
        (wide, {"model": "model", "task": ["cup", "lid"]}),
        (turned, {"wide": True, "by": "task"}),
    ):
        with pytest.raises(InputError, match="say so with --counts"):
            audit(table, **asked, trials=20)
        assert audit(table, **asked, trials=20, counts=True).across.models[0].rate == 35 / 40


def test_a_file_for_each_model_is_joined_to_another_by_the_files_names():
    real = {"p": b"ep,ok\n1,0\n2,0", "q": b"ep,ok\n1,1\n2,0", "r": b"ep,ok\n1,1\n2,1"}
    cheap = {
        "r": b"ep,wm\n2,1\n1,1\n3,1",
        "p": b"ep,wm\n1,0\n2,0\n3,0",
        "q": b"ep,wm\n1,1\n2,0\n3,0",
    }
    asked = {"real": "ok", "trial_id": "ep", "join": cheap}
    assert audit(real, **asked, higher="wm").groups[0].proxies["wm"].tau == 1
    assert [
        m.assisted.simulated for m in audit(real, **asked, simulated="wm").standings.models
    ] == [3] * 3


def test_every_answer_opens_with_what_was_understood():
    table = pd.concat([suites(tasks=2), summed(suites(tasks=2), "Total")])
    answer = audit(table, **COUNTS)
    assert answer.to_text().splitlines()[:2] == [
        "Read as 3 models ('a', 'b' and 'c') on 2 tasks ('t0' and 't1'): each row is one model on "
        "one task, with 50 trials per model and task. A higher 'k' is better, since nothing says "
        "otherwise (see --real-lower).",
        "Note: Left out as a summary of the other rows: 'Total'.",
    ]
    assert next(iter(json.loads(answer.to_json()).values())) == answer.understood
    assert answer.understood in answer.to_latex()
    assert str(compare("a ↓,b ↓\n1,0\n0,".encode(), wide=True)).startswith(
        "Read as 2 policies ('a ↓' and 'b ↓'): each cell is one trial, with 1 to 2 trials per "
        "policy. A lower outcome is better, since the table says 'a ↓'. No row was left out.\n"
    )
