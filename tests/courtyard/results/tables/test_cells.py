"""A cell is read whole, or refused."""

import random

import pandas as pd
import pytest

from courtyard.checks import InputError
from courtyard.results.audit import audit
from courtyard.results.tables import Columns, read_table


def read(*cells):
    return Columns(pd.DataFrame({"x": cells}), ["x"]).numbers("x").tolist()


# What each decoration makes of a number: the same (1), a hundredth of it, or a multiple that the
# reader need not know, and then must refuse. None has no one right reading.
BEFORE = {"": 1, "**": 1, "+": 1, " ": 1, "-": -1, "−": -1, "<": None, "~": None, "1 ± 2 ± ": None}
AFTER = {
    **dict.fromkeys(
        ["", " ± 0.5", "±12", " +/- 3", " (1.1)", " [0.2, 99]", " (n = 20)", " (+3%)"], 1
    ),
    **dict.fromkeys(["%", " %", " ± 2 %", "% ± 2%", " % (17/20)"], 0.01),
    **{"e-4": 1e-4, "e3 ± 1e2": 1e3, "±0.1e-4": 1e-4, " ± 0.1k": 1e3, "k": 1e3, " (0.1) M": 1e6},
    **{" ± 0.2 ×10⁻³": 1e-3, "(4)e-5": 1e-5, " (k)": 1e3, "×10³": 1e3},
    **dict.fromkeys([" (50%)", "\n500", " → 7", "–9", " or 3", " (failed)", "; 4"], None),
}
MARKS = ["", "", "**", "†", "*", "[1]", " ↑"]


@pytest.mark.slow
def test_a_decorated_number_is_read_rightly_or_refused():
    chance, fates = random.Random(0), []
    for _ in range(300):
        number = round(chance.uniform(11, 999), chance.choice([1, 2, 4]))
        (before, sign), (after, scale) = (chance.choice([*one.items()]) for one in (BEFORE, AFTER))
        written = str(number).replace(".", chance.choice(".,"))
        cell = f"{before}{written}{after}{chance.choice(MARKS)}"
        try:
            (value,) = read(cell)
        except InputError as problem:
            is_usual = sign and scale in (1, 0.01)
            assert not is_usual or "thousands" in str(problem), cell
            fates.append("refused")
        else:
            assert sign and scale and value == pytest.approx(sign * scale * number), cell
            fates.append("read")
    assert min(map(fates.count, ("read", "refused"))) > 75


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["9.0±0.1e-4"], "an exponent or a unit"),
        (["1.2 ± 0.1k", "950 ± 30"], "an exponent or a unit"),
        (["9 (90%)"], "the count or the percentage"),
        (["1.2", "FAIL"], "Row 1, column 'x': 'FAIL' is a word in a column of numbers"),
        (["10-Sep"], "A spreadsheet may have made a date"),
        (["2026-09-10 00:00:00"], "A spreadsheet may have made a date"),
    ],
)
def test_a_refusal_says_why(cells, message):
    with pytest.raises(InputError, match=message):
        read(*cells)


def test_words_are_numbers_among_successes():
    assert read("yes", "FAIL", "1", "0", "✓**", "17/17 (100%)") == [1, 0, 1, 0, 1, 1]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("40[1](#note)", 40),
        ("[**40**](#run)", 40),
        ("85.0<sub>±1.2</sub>", 85),
        ("85.0<sub>1.2</sub>", 85),
        ("85<sup>2</sup>", 85),
        ("85<br>(1.2)", 85),
        *(
            (cell, None)
            for cell in ("10<br>5", "10<br>500", "10<sup>3</sup>", "<s>40</s>45", "2<sup>-3</sup>")
        ),
    ],
)
def test_markdown_is_read_as_it_looks(cell, value):
    columns = Columns(read_table(f"| model | x |\n|--|--|\n| a | {cell} |"))
    if value:
        assert columns.numbers("x").tolist() == [value]
    else:
        with pytest.raises(InputError, match="is not a number"):
            columns.numbers("x")


def test_whole_numbers_that_could_count_are_not_taken_for_percentages():
    with pytest.raises(InputError, match="say so with --counts"):
        audit(b"model,real,n\na,44,50\nb,36,50", model="model", real="real", trials="n")
    for table, real in ((b"real\na,44.0\nb,36.0", "real"), (b"real %\na,44\nb,36", "real %")):
        answer = audit(b"model," + table, model="model", real=real, trials=50)
        assert answer.groups[0].trials.models[0].successes == 22
