"""Logs as scripts write them, and rows or columns that could be taken for others."""

import dataclasses
import io
import json

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from app.cli import main
from courtyard.checks import InputError
from courtyard.results.audit import audit
from courtyard.results.tables import LOCAL, SERVER, read_table

ASKED = {"model": "model", "real": "real"}
RATES = pd.DataFrame({"model": ["a", "b"], "real": [0.9, 0.5]})
LISTS = pd.DataFrame(
    {
        "model": ["new", "new", "old", "old"],
        "task": ["cup", "lid"] * 2,
        "real": [[bool(int(one)) for one in own] for own in ("1101", "1011", "0100", "0011")],
    }
)


def records(answer):
    found = {}
    for group in answer.groups:
        for one in group.trials.models:
            won, of = found.get(one.model, (0, 0))
            found[one.model] = won + one.successes, of + one.trials
    return found


def as_parquet(**columns):
    parquet.write_table(pa.table(RATES.to_dict("list") | columns), content := io.BytesIO())
    return content.getvalue()


def workbook(rows, *merged, change=lambda book: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    change(book)
    book.save(content := io.BytesIO())
    return content.getvalue()


SAVED = {
    **{
        f"orient={way}": RATES.to_json(orient=way) for way in ("columns", "index", "split", "table")
    },
    **{
        f"by model, {way}": RATES.set_index("model").to_json(orient=way)
        for way in ("columns", "index", "split")
    },
    "a list for each column": json.dumps(RATES.to_dict("list")),
    "a list for each row": json.dumps([["model", "real"], ["a", 0.9], ["b", 0.5]]),
    "a list for each model": '{"a": [{"real": 0.9}], "b": [{"real": 0.5}]}',
    "a nested struct": as_parquet(cfg=[{"opt": {"lr": 1}}] * 2),
    "a large list": as_parquet(rewards=pa.array([[1.0, 2.0]] * 2, pa.large_list(pa.float64()))),
    "pictures and lists of records": as_parquet(frame=[b"\xff\0"] * 2, steps=[[{"x": 1}]] * 2),
    "a long prompt": RATES.assign(prompt='a "long", long\nprompt ' * 10_000).to_csv(),
    "a table in an answer": RATES.assign(answer="| a | b |\n|--|--|\n| 1 | 2 |").to_csv(
        index=False
    ),
}


@pytest.mark.parametrize("how", SAVED)
def test_any_layout_gives_the_same_rates_and_an_unused_column_never_matters(how):
    content = SAVED[how].encode() if isinstance(SAVED[how], str) else SAVED[how]
    expected = {"a": (9, 10), "b": (5, 10)}
    assert records(audit(content, **ASKED, trials=10)) == expected
    if how != "by model, columns":  # the page, which knows no name yet, turns that one on request
        assert records(audit(read_table(content), **ASKED, trials=10)) == expected


@pytest.mark.parametrize(
    "table",
    [LISTS, LISTS.to_json(orient="records").encode(), LISTS.to_csv().encode(), LISTS.to_parquet()],
    ids=["DataFrame", "JSON", "CSV", "Parquet"],
)
def test_a_list_in_a_cell_is_that_many_trials(table):
    answer = audit(table, **ASKED, by="task")
    assert records(answer) == {"new": (6, 8), "old": (3, 8)}
    assert answer.groups[0].trials.pairs[0].test == "Fisher"  # a place in a list pairs nothing
    with pytest.raises(InputError, match="both hold the model 'new'"):
        audit(table, **ASKED)


def test_json_by_model_and_then_by_task_is_a_row_for_each():
    nested = {
        name: {task: {"real": rate, "n": 10} for task in ("cup", "lid")}
        for name, rate in RATES.values
    }
    answer = audit(json.dumps(nested).encode(), **ASKED, by="task", trials="n")
    assert records(answer) == {"a": (18, 20), "b": (10, 20)}


def test_a_list_of_ids_pairs_the_trials():
    table = LISTS[LISTS.task == "cup"].assign(seed=[[1, 2, 3, 4], [4, 3, 2, 1]])
    assert audit(table, **ASKED, trial_id="seed").groups[0].trials.pairs[0].shared_trials == 4
    with pytest.raises(InputError, match="is not as long as the list of outcomes"):
        audit(table.assign(seed=[[1, 2], [1]]), **ASKED, trial_id="seed")


@pytest.mark.parametrize(
    ("paths", "contents", "options"),
    [
        (["new.csv", "old.csv"], ["ep,Real\n1,1\n2,1", "real;ep\n0;1\n1;2"], ["--trial-id=ep"]),
        (["new.csv", "old.csv"], ["real\n1\n1", "real\n0\n1"], ["--model=policy"]),
        (["new/log.json", "old/log.json"], ['{"real": [1, 1]}', '{"real": [0, 1], "lr": 2}'], []),
        (["1.csv", "2.csv"], ["m,real\nnew,2/2", "m,real\nold,1/2"], ["--model=m"]),
    ],
)
def test_several_files_are_several_models(paths, contents, options, tmp_path, capsys):
    for path, content in zip(paths, contents, strict=True):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(content)
    main(["audit", *(str(tmp_path / path) for path in paths), "--real=real", *options, "--json"])
    models = json.loads(capsys.readouterr().out)["groups"][0]["trials"]["models"]
    assert [(m["model"], m["successes"], m["trials"]) for m in models] == [
        ("new", 2, 2),
        ("old", 1, 2),
    ]


def test_a_fault_in_one_of_several_files_names_it():
    with pytest.raises(InputError, match="Row 3 of old, column 'real': 'oops'"):
        audit({"new": b"ep,real\n1,1", "old": b"ep,real\n1,1\n2,oops"}, real="real", trial_id="ep")


@pytest.mark.parametrize(
    ("table", "asked"),
    [
        (b"a,b\n1,0\n1,0\n1,1\n0,0", {}),
        (b",trial,a,b\n0,1,1,0\n1,2,1,0\n2,3,1,1\n3,4,0,0", {"trial_id": "trial"}),
        (b"episode,a,b\n1,1,0\n2,1,0\n3,1,1\n4,0,0", {}),
        (b"task,a,b\ncup,2/2,0/2\nlid,1/2,1/2", {"by": "task"}),
        (b"task,a,b\ncup,1,0\ncup,1,0\nlid,1,1\nlid,0,0", {"by": "task"}),
        (b"task,n,a,b,Mean\ncup,2,1,0,0.5\nlid,2,0.5,0.5,0.5", {"by": "task", "trials": "n"}),
        (b'{"a": [1, 1, 1, 0], "b": [0, 0, 1, 0]}', {}),
    ],
)
def test_a_wide_table_needs_no_id_and_its_index_is_no_model(table, asked):
    assert records(audit(table, wide=True, **asked)) == {"a": (3, 4), "b": (1, 4)}


@pytest.mark.slow
def test_a_wide_table_may_have_more_models_than_the_page_takes():
    table = pd.DataFrame({f"m{n}": [1, 0, n % 2] for n in range(1200)}).to_csv(index=False)
    assert len(audit(table.encode(), wide=True).groups[0].trials.models) == 1200


def test_a_step_that_is_logged_over_two_rows_is_one():
    rows = "model,step,real,loss\n" + "".join(f"a,{n},,{4 - n}\na,{n},0.{n},\n" for n in (1, 2, 3))
    asked = ASKED | {"step": "step", "lower": "loss"}
    assert audit(rows.encode(), **asked).groups[0].proxies["loss"].tau == 1
    with pytest.raises(InputError, match="differs from another row"):
        audit(f"{rows}a,1,,7".encode(), **asked)


def test_a_merged_cell_fills_its_range():
    rows = [("family", "size", "real"), ("vit", "S", 0.5), (None, "M", 0.9), ("cnn", "S", 0.3)]
    answer = audit(workbook(rows, "A2:A3"), model=["family", "size"], real="real", trials=10)
    assert answer.groups[0].trials.winner == "vit / M"
    rows = [
        ("Results",),
        ("model", "task", "real"),
        ("a", "x", 0.9),
        (None, "y", 0.8),
        ("b", "x", 0.5),
    ]
    table = read_table(workbook(rows, "A1:C1", "A3:A4"))
    assert records(audit(table, **ASKED, by="task", trials=10)) == {"a": (17, 20), "b": (5, 10)}


def test_a_hidden_worksheet_is_never_read():
    def hide_the_first(book):
        shown = book.create_sheet("new")
        for row in (("model", "real"), ("b", "1/2")):
            shown.append(row)
        book.worksheets[0].sheet_state, book.active = "hidden", 1

    content = workbook([("model", "real"), ("a", "2/2"), ("c", "0/2")], change=hide_the_first)
    assert records(audit(content, **ASKED)) == {"b": (1, 2)}
    assert read_table(content).attrs["sheets"] == ["new"]


def test_a_model_named_best_is_kept_and_a_total_with_a_count_for_its_id_is_not():
    assert len(records(audit(b"model,real\nbest,19/20\nlast,19/20\nearly,12/20", **ASKED))) == 3
    for yes, no in ("10", "✓✗"):
        table = f"model,trial,real\na,1,{yes}\na,2,{yes}\nb,1,{yes}\nb,2,{no}\nTotal,4,3"
        answer = audit(table.encode(), **ASKED, trial_id="trial")
        assert records(answer) == {"a": (2, 2), "b": (1, 2)}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'"model","real","remark"\n"1","a",0.1,\n"2","b",0.2,', "R's row names"),
        (b"model,real\na,0.9\nmodel,real\nb,0.5", "Row 3 repeats the header"),
        (b'{"model": "a", "real": 0.9}\n{"model": "b", "real": 0.5}\n{"mod', "Line 3 .* cut short"),
        (
            b'{"model": "a", "real": 0.9}\n{"model": "b", "real\n{"model": "c"}',
            "Line 2 is not valid",
        ),
        (workbook([("model", "real"), ("a", "#DIV/0!")]), "'#DIV/0!' is not a number"),
        (
            workbook([("model", "real")], change=lambda book: book.active.cell(10**6, 10**4, 1)),
            "10,000,000,000 cells, and the limit is 100,000,000",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_row_or_the_limit(content, message):
    with pytest.raises(InputError, match=message):
        audit(content, **ASKED, trials=10)


def test_the_command_reads_past_the_pages_limit_and_refuses_its_own_unread(tmp_path):
    lines = RATES.assign(answer="x" * (SERVER.file_bytes // 2)).to_json(
        orient="records", lines=True
    )
    (log := tmp_path / "log.jsonl").write_text(lines)
    assert records(audit(log, **ASKED, trials=10))["a"] == (9, 10)
    with pytest.raises(InputError, match="limit of 10 MB"):
        read_table(log.read_bytes())
    with log.open("ab") as file:
        file.truncate(LOCAL.file_bytes + 1)  # a hole, which takes no room
    with pytest.raises(InputError, match="limit of 1,000 MB"):
        audit(log, **ASKED, trials=10)


@pytest.mark.slow
def test_only_the_named_columns_count_towards_the_limits():
    limits = dataclasses.replace(SERVER, unpacked_bytes=2**20)
    table = RATES.assign(answer=["x" * 2**20, "y" * 2**20])
    for content in (table.to_parquet(), table.to_csv(), table.to_json(orient="records")):
        assert read_table(content, columns=["real"], only=True, limits=limits).shape == (2, 1)
        with pytest.raises(InputError, match="MB once unpacked, and the limit is 1"):
            read_table(content, limits=limits)
