import csv
import io
import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import zoo
from app.cli import main
from courtyard.results.audit import audit

TABLE = pd.DataFrame(
    {
        "model": list("abcdef"),
        "error": [0.1, 0.2, 0.3, 0.4, 0.5, 0.6],
        "score": [6.0, 5, 4, 3, 2, 1],
        "wins": [30, 50, 25, 20, 10, 5],
        "trials": 50,
    }
)
COUNTS = {"model": "model", "successes": "wins", "trials": "trials"}


def test_lower_is_better_is_negated_before_any_statistic():
    verdicts = audit(TABLE, **COUNTS, lower="error", higher="score").groups[0].proxies
    for verdict in verdicts.values():
        assert verdict.tau == pytest.approx(13 / 15)
        assert verdict.pearson == pytest.approx(stats.pearsonr(TABLE.score, TABLE.wins)[0])
        assert (verdict.regret, verdict.mmrv) == pytest.approx((0.4, 0.8 / 6))
    said = audit(TABLE, **COUNTS, lower="error").findings[0].details
    assert said.startswith("error orders these 6 models better than chance")
    assert "but its winner, a, is 40 points behind b" in said


def test_the_outcome_can_be_turned():
    verdict = audit(TABLE, model="model", real="wins", higher="score", real_lower=True)
    found = verdict.groups[0].proxies["score"]
    assert (found.tau, found.regret, found.direction) == (
        pytest.approx(-13 / 15),
        25,
        "worse than chance",
    )


@pytest.mark.slow
def test_the_zoos_own_scorecard_gets_its_own_taus():
    card = zoo.train().grade()
    lower, higher = ["held_out", "coverage_gap", "intervention"], ["imagined", "judged"]
    answer = audit(card.to_frame(), model="model", real="real", lower=lower, higher=higher)
    taus = [verdict.tau for verdict in answer.groups[0].proxies.values()]
    assert taus == pytest.approx(list(card.taus.values()))
    assert "chance alone would give up to 0.25" in answer.to_dict()["chance"]


def test_trials_say_which_gaps_are_real_and_what_a_clean_record_proves():
    trials = audit(TABLE, **COUNTS, gap=0.2).groups[0].trials
    assert (trials.winner, trials.not_told_from_winner) == ("b", ())
    assert trials.models[0].failure_bound == pytest.approx(1 - 0.05 ** (1 / 50))
    pair = next(pair for pair in trials.pairs if (pair.a, pair.b) == ("a", "c"))
    assert (pair.difference, pair.distinct, pair.test) == (pytest.approx(0.1), False, "Fisher")
    assert pair.low < 0 < pair.high
    close = audit(TABLE.assign(wins=[30, 31, 25, 20, 10, 5]), **COUNTS)
    assert close.groups[0].trials.not_told_from_winner == ("a", "c", "d")
    assert "usually does worse next time" in close.findings[0].details


def test_one_row_per_trial_pairs_the_models_and_averages_the_proxies():
    card = zoo.train().grade()
    rows = [
        {"model": name, "trial": trial, "hit": hit, "noise": index + trial % 2}
        for index, name in enumerate(["narrow", "big", "mid"])
        for trial, hit in enumerate(card.hits(name))
    ]
    table, question = pd.DataFrame(rows), {"model": "model", "real": "hit", "trial_id": "trial"}
    group = audit(table, **question, higher="noise").groups[0]
    assert group.paired["noise"].proxy.values.tolist() == [1.5, 2.5, 0.5]
    pair = group.trials.pairs[0]
    assert (pair.a, pair.b, pair.test, pair.shared_trials) == ("big", "narrow", "McNemar", 100)
    assert pair.p_value == pytest.approx(stats.binomtest(11, 43).pvalue)
    shuffled = audit(table.sample(frac=1, random_state=0), **question, higher="noise")
    assert shuffled.groups[0].trials == group.trials
    assert not audit(table, **question).groups[0].proxies


@pytest.mark.parametrize(
    ("column", "with_error", "with_score", "with_trials", "note"),
    [
        ("error", 5, 6, 6, "Left out of 'error' alone"),
        ("rate", 5, 5, 5, "Left out because 'rate' is empty"),
        ("trials", 6, 6, 5, "Left out of the part on trials"),
    ],
)
def test_an_empty_cell_drops_only_what_needs_it(column, with_error, with_score, with_trials, note):
    table = TABLE.assign(rate=TABLE.wins / 50).astype({column: float})
    table.loc[2, column] = np.nan
    answer = audit(
        table, model="model", real="rate", trials="trials", lower="error", higher="score"
    )
    group = answer.groups[0]
    counts = group.proxies["error"].n, group.proxies["score"].n, len(group.trials.models)
    assert counts == (with_error, with_score, with_trials)
    assert len(answer.notes) == 1
    assert note in answer.notes[0]
    assert "'c'" in answer.notes[0]


@pytest.mark.parametrize(
    ("table", "reason"),
    [(TABLE.assign(score=1), "score is the same for all 6"), (TABLE[:2], "at least three models")],
)
def test_what_is_undefined_is_null_with_a_reason(table, reason):
    verdict = json.loads(audit(table, **COUNTS, higher="score").to_json())["groups"][0]
    assert verdict["group"] is None
    assert verdict["proxies"]["score"]["tau"] is None
    assert reason in verdict["proxies"]["score"]["reason"]


def test_more_successes_than_trials_is_named():
    with pytest.raises(ValueError, match="Row 1, column 'wins': '50' is more successes"):
        audit(TABLE.assign(trials=40), **COUNTS)


def test_with_many_models_only_the_leaders_are_paired():
    table = pd.DataFrame({"model": range(3000), "wins": np.arange(3000) % 97, "trials": 100})
    trials = audit(table, **COUNTS).groups[0].trials
    assert (len(trials.models), len(trials.pairs)) == (3000, 190)


@pytest.mark.parametrize("which", ["proxies", "models", "pairs"])
def test_no_cell_of_a_csv_is_a_formula(which):
    table = TABLE.assign(model=["=1+1", "@a", "+b", "-c", "d;=2", "\t=3"], **{"=p": TABLE.score})
    text = audit(table, **COUNTS, higher="=p").to_csv(which)
    assert "'=1+1" in text
    for separator in ",;":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
        assert not [cell for cell in cells if cell.lstrip().startswith(("=", "@", "+", "-c"))]


def test_the_command_gives_the_functions_answer(tmp_path, capsys):
    file = tmp_path / "results.csv"
    TABLE.to_csv(file, index=False)
    command = ["audit", str(file), "--model", "model", "--successes", "wins", "--trials", "trials"]
    main([*command, "--lower", "error", "--json"])
    assert json.loads(capsys.readouterr().out) == audit(TABLE, **COUNTS, lower="error").to_dict()
    main([*command, "--lower", "error"])
    assert "\n\nCan I trust this proxy?\n  error beats" in capsys.readouterr().out
    main([*command, "--lower", "error", "--html"])
    assert "<svg" in capsys.readouterr().out
    with pytest.raises(SystemExit, match="2"):
        main([*command, "--lower", "eror"])
    assert capsys.readouterr().err.count("\n") == 1
