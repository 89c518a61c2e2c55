import csv
import io
import json
import random
import unicodedata

import openpyxl
import pandas as pd
import pytest

from courtyard.checks import InputError
from courtyard.results.audit import audit
from courtyard.results.tables import SERVER, read_table

HEADER = ["model", "score", "success rate", "trials"]
ROWS = [
    ["Café, large", 1.25, 0.45, 20],
    ["Müller", 0.5, 0.1, 20],
    ["naïve", 2.75, 0.8, 40],
    ["plain", 1.5, 0.35, 20],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def saved(header=HEADER, rows=ROWS, separator=",", cell=str, above=()):
    text = io.StringIO()
    body = [[row[0], *map(cell, row[1:])] if row else row for row in rows]
    csv.writer(text, delimiter=separator).writerows([*above, header, *body])
    return text.getvalue()


def workbook(*rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


def answer(content, **changes):
    question = {"model": "model", "real": "success rate", "higher": "score", "trials": "trials"}
    return audit(read_table(content), **question | changes)


def with_commas(value):
    return str(value).replace(".", ",")


def with_rates(write):
    return [[name, score, write(rate), trials] for name, score, rate, trials in ROWS]


SAVED = {
    "tabs": saved(separator="\t"),
    "semicolons and decimal commas": saved(separator=";", cell=with_commas),
    "quoted decimal commas": saved(cell=with_commas),
    "percent signs": saved(rows=with_rates(lambda rate: f"{100 * rate:.0f} %")),
    "bare percentages": saved(rows=with_rates(lambda rate: round(100 * rate))),
    "byte-order mark": saved().encode("utf-8-sig"),
    "Windows-1252": saved(separator=";", cell=with_commas).encode("cp1252"),
    "UTF-16": saved(separator="\t").encode("utf-16"),
    "another case": saved(["Model", "SCORE", "Success_Rate", "Trials"]),
    "spaces": saved([f" {name} " for name in HEADER], cell=lambda value: f"  {value} "),
    "empty rows": saved(rows=[[], ROWS[0], ["", "", "", ""], *ROWS[1:], []]),
    "a title": saved(above=[["Results, March 2026"], []]),
    "a padded title": saved(separator=";", above=[["Results", "", "", ""]]),
    "a total": saved(rows=[*ROWS, ["Total", 6, 1.7, 100]]),
    "an average": saved(rows=[*ROWS, ["Average:", 1.5, 0.43, 25]]),
    "accents as macOS stores them": unicodedata.normalize("NFD", saved()),
    "rows in another order": saved(rows=ROWS[::-1]),
    "a separator after every row": saved(rows=[[*row, ""] for row in ROWS]),
    "Excel's line that names the separator": "sep=;\n" + saved(separator=";"),
    "R's row names": saved(rows=[[number, *row] for number, row in enumerate(ROWS)]),
    "pandas' index": pd.DataFrame(ROWS, columns=HEADER).to_csv(),
    "fractions": saved(rows=[[*row[:2], f"{round(row[2] * row[3])}/{row[3]}", ""] for row in ROWS]),
    "spreads": saved(
        rows=[[n, f"**{s}** ± 0.1", f"{100 * r:.0f} ± 2 %", t] for n, s, r, t in ROWS]
    ),
    "brackets": saved(rows=[[n, f"{s} (0.1)†", f"{r} [0.0, 1.0]", t] for n, s, r, t in ROWS]),
    "Markdown among prose": "# Results\n\n"
    + "".join(f"| {' | '.join(map(str, row))} |\n" for row in [HEADER, [":-"] * 4, *ROWS])
    + "\nRun in March.",
    "a fenced block": f"```csv\n{saved()}```",
    "JSON records": json.dumps(RECORDS, indent=1),
    "JSON records under a key": json.dumps({"date": "today", "results": RECORDS}),
    "JSON Lines": "\n".join(map(json.dumps, RECORDS)),
    "Parquet": pd.DataFrame(RECORDS).astype({"success rate": "float32"}).to_parquet(),
    "xlsx": workbook(HEADER, *ROWS),
    "xlsx with a title": workbook(["Results"], [], HEADER, *ROWS),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_table_as_people_save_it_gives_the_clean_result(how):
    clean = answer(saved().encode()).to_dict()["groups"]
    assert clean[0]["proxies"]["score"]["tau"] == pytest.approx(2 / 3)
    assert clean[0]["trials"]["winner"] == "naïve"
    assert answer(SAVED[how]).to_dict()["groups"] == clean


def test_a_summary_row_is_noted_and_a_baseline_named_mean_is_kept():
    assert "Left out as a summary of the other rows: 'Total'" in answer(SAVED["a total"]).notes[0]
    kept = answer(saved(rows=[*ROWS, ["mean", 0.1, 0.05, 20]]))
    assert kept.groups[0].proxies["score"].n == 5
    assert "nothing but the name shows it to be a summary: 'mean'" in kept.notes[0]


def test_a_bare_45_is_a_percentage_only_beside_trials_and_then_says_so():
    content = SAVED["bare percentages"]
    assert "read as a percentage" in answer(content).notes[0]
    without = answer(content, trials=None)
    assert not without.notes
    assert without.groups[0].results.real.values.max() == 80


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (saved(rows=[*ROWS, ROWS[1]]), "Rows 3 and 6 both hold the model 'Müller'"),
        (saved().replace("2.75", "high"), "Row 4, column 'score': 'high' is not a number"),
        (saved().replace("0.45", "145"), "Row 2, column 'success rate'.* not a rate"),
        (
            saved().replace("score", "metric"),
            "no column 'score'. The columns are 'model', 'metric'",
        ),
        (saved().replace("trials", "score"), "2 columns are named 'score'|no column 'trials'"),
        (saved().replace('"Café, large"', "Café, large"), "Row 2 has 5 cells"),
        (saved().replace('large"', "large"), "quotation mark"),
        ('model,score,success rate,trials\na,"1,234",1,5\nb,7,0,5', "decimal mark or a thousands"),
        (saved(rows=[]), "no rows below its header"),
        (saved().replace("0.5", "10³"), "'10³' is not a number"),
        (saved().replace("0.45", "9/25"), "out of another number than the trials"),
        (saved(rows=with_rates(lambda rate: round(20 * rate))), "say so with --counts"),
        (saved() + "Source: the lab", "Row 6 has 1 cell"),
        ("| model | score |\n|---|---|\n| a | b | 1 |", "Row 3 has 3 cells"),
        ('[{"model": "a"},\n{"model": }]', "Line 2 is not valid JSON"),
        ('[{"model": "a"}, 3]', "Entry 2 of the JSON is not a record"),
        ('[{"a": ' + "[" * 100_000, "nested too deeply"),
        (b"PAR1 and no more", "cannot be read as Parquet"),
        ("", "No table was found"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a CSV, TSV"),
        (workbook(HEADER, *ROWS)[:500], "cannot be read as an xlsx"),
        (b"a,b\n" * (SERVER.file_bytes // 4 + 1), "larger than the limit of 10 MB"),
        ("a," * 2000 + "b\n1,2", "at least 2,001 columns, and the limit is 1,000"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_a_fault_is_named(content, message):
    with pytest.raises(InputError, match=message):
        answer(content)


@pytest.mark.slow
def test_a_damaged_table_is_answered_or_refused_and_never_crashes():
    chance, outcomes = random.Random(0), set()
    for _ in range(400):
        content = bytearray(saved(separator=chance.choice(",;\t")).encode())
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(content))
            content[at : at + chance.randint(0, 3)] = chance.choice(
                [b"", b",", b'"', b"\n", b"%", b"-", b"e999", b"\xff", b"0", b"inf", b";"]
            )
        try:
            answer(bytes(content)).to_json()
            outcomes.add("answered")
        except InputError:
            outcomes.add("refused")
    assert outcomes == {"answered", "refused"}
