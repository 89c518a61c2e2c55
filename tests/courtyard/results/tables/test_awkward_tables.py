"""Invented tables of the kinds that are easy to misread, through the command."""

import io
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from scipy import stats

from app.charts.audit.marks import Cloud, Intervals
from app.cli import main
from courtyard.results.audit import audit
from courtyard.results.tables import read_table

TABLES = Path(__file__).with_name("samples")
USUAL = "--model model --real real --higher sim"
POLICY = "--model policy --real real --higher sim"
RATE = "--model policy --real rate --trials n --higher sim"


@pytest.fixture
def ask(capsys):
    def run(file, options=USUAL, form="--json"):
        main(["audit", str(TABLES / file), *shlex.split(f"{options} {form}")])
        printed = capsys.readouterr().out
        return json.loads(printed) if form == "--json" else printed

    return run


def verdict(answer, group=0):
    return next(iter(answer["groups"][group]["proxies"].values()))


def records(answer):
    return {
        m["model"]: (m["successes"], m["trials"]) for m in answer["groups"][0]["trials"]["models"]
    }


@pytest.mark.parametrize(
    ("file", "options", "groups"),
    [
        *((file, USUAL, 1) for file in ("greek_name.csv", "max_min_rows.csv", "pooling.csv")),
        *((file, USUAL, 1) for file in ("plus_minus.csv", "footnotes.csv", "fractions.csv")),
        *((file, USUAL, 1) for file in ("bare_pipes.md", "r_row_names.tsv")),
        ("group_case.csv", f"{USUAL} --by task", 1),
        ("blank_repeats.csv", f"{USUAL} --by task", 2),
        ("arrows.csv", "--model model --real real↑ --higher sim↑", 1),
        ("infinite.csv", "--model model --real real --lower ppl", 1),
        (
            "two_headers.csv",
            "--header 1,2 --model 'column 1' --real 'real mean' --higher 'sim mean'",
            1,
        ),
    ],
)
def test_the_six_models_are_found(ask, file, options, groups):
    answer = ask(file, options)
    assert len(answer["groups"]) == groups
    for group in range(groups):
        found = verdict(answer, group)
        assert (found["n"], found["tau"], found["p_value"]) == pytest.approx((6, 13 / 15, 1 / 60))
        assert found["winners"] == [
            {"greek_name.csv": "β-net", "pooling.csv": "sum"}.get(file, "alder")
        ]
    assert "<svg" in ask(file, options, "--html")


@pytest.mark.parametrize(
    ("file", "options", "message"),
    [
        ("short_row.csv", USUAL, "Row 3 has 4 cells"),
        ("long_row.csv", USUAL, "Row 2 has 6 cells"),
        ("two_tables.md", USUAL, "A second table starts in row 9"),
        ("one_typo.csv", RATE, "Row 4, column 'rate': '5.5'"),
        ("two_headers.csv", USUAL, "--header 1,2"),
        ("two_headers.csv", "--model 'column 1' --real real --higher sim", "--header 1,2"),
        ("seeds.csv", USUAL, "add a column that numbers the runs, and name it with --run"),
        ("pending.csv", USUAL, "Row 2, column 'real': 'pending' is not a number"),
        (
            "unsaved_formulas.xlsx",
            "--model policy --real rate --higher sim",
            "formula with no saved value",
        ),
        ("pooling.csv", f"{USUAL} --real sim", "--real: is given twice"),
        ("pooling.csv", f"{USUAL} --header 40", "Row 40 cannot be the header"),
        ("pooling.csv", f"{USUAL} --header top", "must be a row's number"),
        ("pooling.csv", f"{USUAL} --sheet one", "only a workbook has sheets"),
        ("pooling.csv", f"{USUAL} --run model", "cannot play two parts"),
        ("fractions.csv", f"{USUAL} --gap 10", "such as 0.1 for ten points"),
        ("cover_sheet.xlsx", f"{POLICY} --sheet Data", "The sheets are 'Info' and 'Results'"),
    ],
)
def test_a_refusal_names_its_cause(ask, capsys, file, options, message):
    with pytest.raises(SystemExit, match="2"):
        ask(file, options)
    assert message in capsys.readouterr().err


def test_the_advice_on_seeds_works():
    table = read_table((TABLES / "seeds.csv").read_bytes()).assign(run=[1, 2] * 6)
    group = audit(table, model="model", real="real", higher="sim", run="run").groups[0]
    assert (group.proxies["sim"].tau, group.trials.twin_gap) == pytest.approx((13 / 15, 2))


def test_pasted_arrows_are_read():
    table = read_table((TABLES / "arrows.csv").read_text("utf-8"))
    assert list(table) == ["model", "sim↑", "real↑"]


def test_one_of_two_tables_can_be_chosen(ask):
    assert verdict(ask("two_tables.md", f"{USUAL} --header 9"))["winners"] == ["elm"]


def test_a_trial_marked_not_available_is_left_out_and_is_no_header(ask):
    answer = ask("words.xlsx", "--model policy --trial-id scene --real result")
    assert next(iter(records(answer).items())) == ("ours", (18, 20))
    assert "1 trial, of 1 model ('baseline')" in answer["notes"][0]


def test_a_bold_average_is_no_model(ask):
    found = verdict(ask("bold_average.md"))
    assert (found["n"], found["tau"], found["direction"]) == (5, 0.8, "cannot tell yet")


def test_float_noise_ties(ask):
    found = verdict(ask("float_ties.csv"))
    assert (found["tau"], found["p_value"]) == pytest.approx((0.7746, 0.2), abs=5e-5)


@pytest.mark.parametrize(
    ("file", "options", "expected"),
    [
        ("percent_header.csv", "--model model --real 'real (%)' --trials n", {"alder": (17, 2000)}),
        ("fractions.csv", USUAL, {"alder": (17, 20)}),
        ("ticks.csv", "--model model --trial-id ep --real ok", {"alder": (5, 5), "birch": (3, 5)}),
        ("pooling.csv", f"{USUAL} --trials 200", {"sum": (170, 200)}),
    ],
)
def test_successes_are_counted_rightly(ask, file, options, expected):
    assert records(ask(file, options)).items() >= expected.items()


def test_gaps_between_rates_are_shown_in_points(ask):
    header, row = ask("percent_rates.csv", RATE, "").split("Each proxy\n")[1].splitlines()[:2]
    assert header.endswith("MMRV (points)  regret (points)")
    assert row.split()[-2:] == ["8.0", "20.0"]


def test_run_numbers_that_only_count_throw_no_trial_away(ask):
    answer = ask("run_numbers.xlsx", "--model policy --trial-id run --real success")
    (pair,) = answer["groups"][0]["trials"]["pairs"]
    assert records(answer) == {"ours": (40, 50), "baseline": (10, 20)}
    assert (pair["difference"], pair["shared_trials"]) == (pytest.approx(0.3), None)


def test_exact_p_values_are_scipys(ask):
    answer = ask("borderline.csv", "--model name --real score --higher sim")
    table = read_table((TABLES / "borderline.csv").read_bytes())
    expected = stats.kendalltau(table.sim.astype(int), table.score.astype(int), method="exact")
    assert verdict(answer)["p_value"] == pytest.approx(expected.pvalue)
    answer = ask("unequal_trials.csv", "--model policy --successes wins --trials n")
    assert answer["groups"][0]["trials"]["pairs"][0]["p_value"] == pytest.approx(0.0267, abs=5e-5)


def test_merged_cells_name_their_groups(ask):
    groups = ask("merged.xlsx", f"{POLICY} --by task")["groups"]
    assert [(group["group"], group["models"]) for group in groups] == [("pick", 3), ("place", 3)]


def test_the_sheet_that_holds_the_columns_is_read(ask):
    answer = ask("cover_sheet.xlsx", POLICY)
    assert verdict(answer)["n"] == 3
    assert answer["notes"] == ["The sheet 'Results' was read, and not 'Info'."]


def test_long_names_get_labels_that_differ_where_the_names_do():
    answer = audit(TABLES / "long_names.csv", model="model", real="real", lower="loss", trials="n")
    group = answer.groups[0]
    for chart in (Cloud.of(group, "loss"), Intervals.of_models(answer)):
        for name, label in zip(chart.names, chart.labels, strict=True):
            assert f"-{label.split()[0].strip('…')}" in name
            assert "lr" in label and "bs" in label
        assert len(set(chart.labels)) == 6


def test_a_workbooks_hidden_rows_are_noted_and_its_percentages_read():
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in [("model", "sim", "real"), (), ("a", 1, 0.45), ("b", 2, 0.25), ("c", 3, 0.1)]:
        book.active.append(row)
    for row in (3, 4, 5):
        book.active.cell(row, 3).number_format = "0%"
    book.active.row_dimensions[4].hidden = True
    book.save(content)
    answer = audit(content.getvalue(), model="model", real="real", higher="sim")
    assert answer.notes == ("Hidden rows count like any other, and the sheet has some: 4.",)
    assert "35 points behind a" in answer.findings[0].details


@pytest.mark.slow
def test_redirected_csv_is_utf_8_and_the_yard_is_never_loaded():
    script = "import sys; from app.cli import main; main(); assert 'numba' not in sys.modules"
    command = [sys.executable, "-c", script, "audit", TABLES / "greek_name.csv", *USUAL.split()]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert (
        "β-net" in subprocess.check_output([*command, "--csv", "proxies"], env=environment).decode()
    )
