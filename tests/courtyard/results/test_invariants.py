"""What may never change an answer, over seeded tables of every shape in the manual.

Each change must give the same verdict. Only where a test says so may it be refused instead.
"""

import io
import json
import os
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from app.cli import main
from app.pages.tools.audit import AuditPage
from app.views.page import Upload
from courtyard import InputError, audit, compare

SHAPES = {  # the columns that say what a row is, beside the model, and the question
    "values": ({}, {"real": "real", "higher": "sim"}),
    "fractions": ({}, {"real": "real"}),
    "lists": ({}, {"real": "real"}),
    "rates": ({"task": 5}, {"real": "real", "trials": "n", "by": "task"}),
    "counts": ({"task": 5}, {"successes": "real", "trials": "n", "by": "task"}),
    "tasks": ({"task": 6}, {"real": "real", "by": "task", "higher": "sim"}),
    "trials": ({"trial": 40}, {"real": "real", "trial_id": "trial"}),
    "graded": ({"task": 3, "trial": 8}, {"real": "real", "trial_id": "trial", "by": "task"}),
    "runs": ({"seed": 5}, {"real": "real", "run": "seed"}),
    "runs by task": ({"task": 4, "seed": 3}, {"real": "real", "run": "seed", "by": "task"}),
    "checkpoints": ({"step": 6}, {"real": "real", "step": "step", "higher": "sim"}),
    "simulated": ({"trial": 60}, {"real": "real", "trial_id": "trial", "simulated": "sim"}),
}
SUCCESSES = ("fractions", "lists", "rates", "counts", "trials", "simulated")
SEEDS = range(int(os.environ.get("COURTYARD_SEEDS", "1")))  # set it for a longer search


@dataclass(frozen=True)
class Case:
    shape: str
    table: pd.DataFrame
    asked: dict
    stream: np.random.Generator

    @property
    def keys(self):
        return list(SHAPES[self.shape][0])

    def verdict(self, table=None, **changes):
        table = self.table if table is None else table
        return verdict(audit(table, **self.asked | changes).to_dict())


def made_up(shape, seed, skills=None):
    stream, (sizes, asked) = np.random.default_rng([seed, len(shape)]), SHAPES[shape]
    skills = skills or dict(zip("abcd", stream.normal(0, 0.6, 4), strict=True))
    levels = [
        list(skills),
        *([f"{key[0]}{n + 1}" for n in range(size)] for key, size in sizes.items()),
    ]
    table = pd.MultiIndex.from_product(levels, names=["model", *sizes]).to_frame(index=False)
    odds = table.model.map(skills) + stream.normal(0, 0.4, len(table))
    for key, size in sizes.items():
        odds += stream.normal(0, 0.4, size)[pd.factorize(table[key])[0]]
    wins, table["sim"] = (
        stream.binomial(50, expit(odds)),
        (odds + stream.normal(0, 0.3, len(odds))).round(3),
    )
    real = {
        "fractions": [f"{won}/50" for won in wins],
        "lists": [str((np.arange(50) < won).astype(int).tolist()) for won in wins],
        "rates": wins / 50,
        "counts": wins,
    }.get(shape, expit(odds).round(4))
    if shape in ("trials", "simulated"):
        real = 1.0 * (stream.random(len(odds)) < real)
    if shape == "simulated":
        table["sim"] = abs(real - (stream.random(len(real)) < 0.05))
        real[table.index % 60 >= 25] = np.nan
    return Case(shape, table.assign(real=real, n=50), {"model": "model", **asked}, stream)


def verdict(answer):
    """What a reader would act on. Models that tie have no order, so they are a set."""
    trials = answer["across"] or answer["groups"][0]["trials"] or {}
    proxies = answer["overall"] or answer["groups"][0]["proxies"]
    return {
        "contenders": set(trials.get("could_be_best", ())),
        "beyond these tasks": trials.get("holds_on_new_tasks"),
        "p": sorted(float(f"{pair['p_value']:.5g}") for pair in trials.get("pairs", ())),
        "proxies": [(one["direction"], round(one["tau"], 9)) for one in proxies.values()],
    }


@pytest.fixture(params=[(shape, seed) for shape in SHAPES for seed in SEEDS], ids=str)
def case(request):
    return made_up(*request.param)


def test_order_and_names(case):
    shuffled = case.table.sample(frac=1, random_state=case.stream).sample(
        frac=1, axis=1, random_state=1
    )
    expected = case.verdict()
    assert case.verdict(shuffled) == expected
    renamed = case.table.assign(model=case.table.model.map(dict(zip("abcd", "zyxw", strict=True))))
    for key in set(case.keys) - {"step"}:
        codes, names = pd.factorize(renamed[key])
        renamed[key] = [f"é {number}" for number in case.stream.permutation(len(names))[codes]]
    expected["contenders"] = {"zyxw"["abcd".index(name)] for name in expected["contenders"]}
    assert case.verdict(renamed) == expected


@pytest.mark.parametrize("how", ["sum", "mean"])
def test_a_summary_under_any_name(case, how):
    """Where so few numbers could match by luck, it is refused or, if harmless, kept."""
    table, expected = case.table, case.verdict()
    if case.shape in ("fractions", "lists"):  # pooled, which is both their sum and their mean
        if case.shape == "lists":
            pooled = str([one for own in table.real for one in json.loads(own)])
        else:
            pooled = f"{table.real.str[:-3].astype(int).sum()}/200"
        extras = [pd.DataFrame({"model": ["e"], "real": [pooled]})]
    else:
        how = {"counts": "sum", "rates": "mean"}.get(case.shape, how)
        extras, keys = [], ["model", *case.keys]
        for axis in set(keys) - {"step"}:
            groups = table.groupby([key for key in keys if key != axis] or np.zeros(len(table)))
            extra = groups.agg(real=("real", how), sim=("sim", how), n=("n", "sum")).round(4)
            extras.append(
                extra.where(groups.real.count() > 0, axis=0).reset_index().assign(**{axis: "e"})
            )
    for extra in extras:
        try:
            answer = audit(pd.concat([table, extra], ignore_index=True), **case.asked).to_dict()
            found = verdict(answer)
            if any("may be a summary of the other rows: 'e'" in note for note in answer["notes"]):
                assert (len(found["contenders"]) == 1) == (len(expected["contenders"]) == 1)
            else:
                assert found == expected, (extra, answer["notes"])
        except InputError as refusal:
            assert "'e' may be a summary" in str(refusal)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "shape", [name for name in SHAPES if name not in ("values", "checkpoints")]
)
def test_a_hopeless_model(shape, seed):
    case = made_up(shape, seed)
    hopeless = made_up(case.shape, 99, {"e": -9}).table
    before, after = (
        audit(t, **case.asked | {"higher": None})
        for t in (case.table, pd.concat([case.table, hopeless]))
    )
    assert [m.model for m in after.standings.models] == [
        *(m.model for m in before.standings.models),
        "e",
    ]
    assert set(before.standings.could_be_best) <= set(after.standings.could_be_best)
    if before.standings.could_be_best == after.standings.could_be_best:  # no close call was lost
        assert before.findings[-1].answer == after.findings[-1].answer
        assert before.next_race == after.next_race


def test_lower_is_better(case):
    table, role = case.table, "successes" if case.shape == "counts" else "real"
    if case.shape == "fractions":
        turned = table.assign(real=[f"{50 - int(cell[:-3])}/50" for cell in table.real])
    elif case.shape == "lists":
        turned = table.assign(real=table.real.str.translate(str.maketrans("01", "10")))
    else:
        whole = 50 if case.shape == "counts" else case.shape in SUCCESSES
        turned = table.assign(real=(whole - table.real).round(9))
    if case.shape == "simulated":
        turned["sim"] = 1 - table.sim
    marked = turned.rename(columns={"real": "loss (↓)"})
    assert (
        case.verdict(turned, real_lower=True)
        == case.verdict(marked, **{role: "loss"})
        == case.verdict()
    )


def test_units(case):
    table, expected = case.table, case.verdict()
    if case.shape in ("rates", "counts"):
        wins = (table.real * (50 if case.shape == "rates" else 1)).round().astype(int)
        for cells, asked in (
            (wins, {"real": None, "successes": "real"}),
            (wins.map("{}/50".format), {"real": "real", "successes": None, "trials": None}),
            (wins.map("{} of 50".format), {"real": "real", "successes": None}),
            ((2 * wins).map("{} %".format), {"real": "real", "successes": None}),
            ((2 * wins).map("{}.0".format), {"real": "real", "successes": None}),
        ):
            assert case.verdict(table.assign(real=cells), **asked) == expected
    elif case.shape in ("trials", "simulated"):
        assert case.verdict(table.assign(real=table.real.map({0: "0%", 1: "100%"}))) == expected
    elif case.shape not in SUCCESSES:
        for scale in (100, 3e4, 1e-3):
            assert case.verdict(table.assign(real=scale * table.real)) == expected


def test_formats_and_layouts(case):
    table, expected = case.table, case.verdict()
    table.to_excel(book := io.BytesIO(), index=False)
    rows = [table.columns, ["-"] * table.shape[1], *table.to_numpy()]
    for content in (
        table.to_csv(sep=";", decimal=",").encode("utf-16"),
        table.to_json(orient="records", lines=True).encode(),
        "\n".join(f"|{'|'.join(map(str, row))}|" for row in rows).encode(),
        table.to_parquet(),
        book.getvalue(),
    ):
        assert case.verdict(content) == expected
    files = {name: own.drop(columns="model") for name, own in table.groupby("model")}
    assert case.verdict(files, model=None) == expected
    cheap = table[["model", *case.keys, "sim"]]
    assert case.verdict(table.drop(columns="sim"), join=cheap[::-1]) == expected
    outcome = {"real": None, "successes": None, "counts": case.shape == "counts", "join": cheap}
    if case.keys:
        wide = table.pivot(index=[*case.keys, "n"], columns="model", values="real")
        assert case.verdict(wide, **outcome, wide=True, model=list("abcd")) == expected
    else:
        turned = table.set_index("model").T.to_csv().encode()
        assert case.verdict(turned, wide=True, model=None) == expected
    if "task" in case.keys:
        wide = table.pivot(index=["model", *case.keys[1:], "n"], columns="task", values="real")
        assert case.verdict(wide, **outcome, task=wide.columns, by=None) == expected


def test_the_page_the_command_and_the_function(case, tmp_path, capsys):
    (file := tmp_path / "t.csv").write_text(case.table.to_csv(index=False))
    main(
        [
            "audit",
            str(file),
            *(f"--{k.replace('_', '-')}={v}" for k, v in case.asked.items()),
            "--json",
        ]
    )
    page, roles = AuditPage(), {column: role for role, column in case.asked.items()}
    page.act("upload", Upload("t.csv", file.read_bytes()))
    page.read({"roles": " ".join(roles.get(column, "skip") for column in case.table)})
    expected = audit(file, **case.asked).to_dict()
    assert (
        json.loads(capsys.readouterr().out) == json.loads(page.download("json").content) == expected
    )


@pytest.mark.parametrize("shape", ["trials", "graded"])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_race(shape, seed):
    case = made_up(shape, seed, dict(zip("abcd", (2, 1, -1, -3), strict=True)))
    table, asked = case.table.drop(columns=["sim", "n"]), case.asked

    def standing(table, **changes):
        answer = compare(table, **asked | changes)
        return (
            set(answer.still_in),
            answer.dropped,
            round(answer.nearness[answer.policies.index("b")], 9),
        )

    expected = standing(table)
    mean = table.groupby(case.keys, sort=False, as_index=False).real.mean().assign(model="e")
    wide = table.pivot_table("real", case.keys, "model", sort=False)
    assert standing(pd.concat([table, mean])) == expected
    assert (
        standing(table.assign(trial=table.trial.map(lambda one: "q" * (99 - int(one[1:])))))
        == expected
    )
    assert (
        standing(table.assign(real=1 - table.real).rename(columns={"real": "real ↓"})) == expected
    )
    assert standing(table.assign(real=5 + 10 * table.real), range=(5, 15)) == expected
    assert standing(wide.to_csv().encode(), wide=True, model=None, real=None) == expected
    logged = table.assign(race_alpha=0.05)
    assert audit(logged, **asked).race == compare(logged, **asked)
