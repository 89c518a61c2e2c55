"""Groups, runs, steps, graded and simulated trials, and tables that need reshaping."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import zoo
from app.audit.report import report
from courtyard.checks import InputError
from courtyard.results.audit import audit, auditor
from courtyard.results.tables import Question, read_table

ASKED = {"model": "model", "real": "real", "higher": "sim"}


def crossed(seed=0, **levels):
    """A row for every combination, with an outcome that the model and the proxy both bear on."""
    table = pd.MultiIndex.from_product([*map(list, levels.values())], names=[*levels]).to_frame(
        index=False
    )
    stream, skill = np.random.default_rng(seed), pd.factorize(table.model)[0] / 10
    noise = stream.normal(0, 0.03, (2, len(table)))
    return table.assign(real=(0.2 + skill + noise[0]).round(3), sim=(skill + noise[1]).round(3))


def test_overall_is_the_mean_of_the_groups_and_null_without_them():
    table = crossed(task="xyz", model="abcdef")
    found = json.loads(audit(table, **ASKED, by="task").to_json())
    taus = [group["proxies"]["sim"]["tau"] for group in found["groups"]]
    assert found["overall"]["sim"]["tau"] == pytest.approx(np.mean(taus))
    assert found["overall"]["sim"]["direction"] == "better than chance"
    assert audit(table[table.task == "x"], **ASKED).to_dict()["overall"] is None


def test_two_columns_of_groups_are_crossed():
    groups = audit(
        crossed(task="xy", robot="pq", model="abc"), **ASKED, by=["task", "robot"]
    ).groups
    assert [group.name for group in groups] == ["x / p", "x / q", "y / p", "y / q"]


def test_a_proxy_that_knows_only_the_task_gets_no_direction():
    table = crossed(task=range(8), model="abcdef")
    table = table.assign(
        real=table.real + table.task, sim=table.task + table.sim[::-1].to_numpy() % 0.01
    ).round(6)
    answer = audit(table, model=["model", "task"], real="real", higher="sim")
    found, said = answer.groups[0].proxies["sim"], answer.findings[0].details
    assert found.tau == pytest.approx(stats.kendalltau(table.sim, table.real).statistic)
    assert found.direction == "cannot tell yet"
    assert "the same task" in said and "--by" in said


def test_runs_are_averaged_and_are_the_unit():
    table = crossed(model="abcd", run=range(3))
    group = audit(table, **ASKED, run="run").groups[0]
    means = table.groupby("model").mean()
    assert group.proxies["sim"].pearson == pytest.approx(means.real.corr(means.sim))
    pair, runs = group.trials.pairs[0], table.groupby("model").real.apply(list)
    assert pair.p_value == pytest.approx(
        stats.ttest_ind(runs[pair.a], runs[pair.b], equal_var=False).pvalue
    )
    gaps = [abs(own[i] - own[j]) for own in runs for i, j in ((0, 1), (0, 2), (1, 2))]
    assert group.trials.twin_gap == pytest.approx(np.mean(gaps))


def test_checkpoints_are_ranked_within_their_run_beside_taking_the_last():
    steps = ["checkpoint-50", "1k", "checkpoint-200"]
    table = pd.DataFrame({"model": "a", "step": steps, "real": [1, 7, 9], "sim": [3, 2, 1]})
    answer = audit(table, **ASKED, step="step")
    found = answer.groups[0].proxies["sim"]
    assert (found.regret, found.regret_of_last, found.direction, found.p_value) == (
        8,
        2,
        None,
        None,
    )
    assert answer.overall["sim"].direction == "cannot tell yet"
    assert answer.findings[1].answer.startswith("The last")


@pytest.mark.parametrize("lower", [False, True])
def test_graded_trials_get_means_and_paired_tests(lower):
    table = crossed(model="ab", scene=range(12))
    answer = audit(table, model="model", real="real", trial_id="scene", real_lower=lower)
    trials, own = answer.groups[0].trials, table.groupby("model").real.apply(list)
    assert trials.could_be_best == ("a" if lower else "b",)
    best, interval = (
        trials.models[0],
        stats.ttest_1samp(own[trials.winner], 0).confidence_interval(),
    )
    assert (best.successes, best.low, best.high) == (None, *map(pytest.approx, interval))
    assert trials.pairs[0].p_value == pytest.approx(stats.ttest_rel(own["a"], own["b"]).pvalue)
    assert "taken as graded" in answer.notes[0]


def test_a_mean_of_partial_credit_is_no_count():
    answer = audit(
        b"model,sim,real,n\na,1,0.4465,652\nb,2,0.5,652\nc,3,0.25,652", **ASKED, trials="n"
    )
    assert answer.groups[0].trials is None
    assert "Row 2, column 'real': '0.4465' is no whole number" in answer.notes[0]


def test_five_of_the_lessons_twelve_could_be_the_best_and_every_pair_agrees_with_itself():
    card = zoo.train().grade()
    counted = audit(card.to_frame(), model="model", real="real", trials="trials").groups[0].trials
    assert (len(counted.could_be_best), 1 + len(counted.not_told_from_winner)) == (5, 7)
    trials = audit(card.trials(), model="model", real="hit", trial_id="launch").groups[0].trials
    assert set(trials.could_be_best) < set(counted.could_be_best)  # pairing tells more apart
    assert set(trials.next_trials) <= set(trials.could_be_best)
    for pair in trials.pairs:
        assert pair.joint_low >= 0 if pair.distinct else pair.joint_low <= 0 <= pair.joint_high


def test_among_many_models_the_weak_are_dropped_and_the_untried_are_not():
    table = pd.DataFrame(
        {"model": range(60), "wins": [900] * 30 + [100] * 29 + [1], "n": [1000] * 59 + [2]}
    )
    trials = audit(table, model="model", successes="wins", trials="n").groups[0].trials
    assert set(trials.could_be_best) == {*map(str, range(30)), "59"}


def test_a_misordered_pair_is_really_ahead_only_if_the_trials_can_tell():
    table = pd.DataFrame({"model": list("abc"), "sim": [3, 2, 1], "wins": [10, 45, 47], "n": 50})
    answer = audit(table, model="model", successes="wins", trials="n", higher="sim")
    told = {
        (p.favoured, p.better): p.told_apart for p in answer.groups[0].proxies["sim"].worst_pairs
    }
    assert told == {("a", "b"): True, ("a", "c"): True, ("b", "c"): False}


def test_proxies_are_compared_on_the_models_that_have_both():
    table = crossed(model=range(12)).assign(other=[np.nan, np.nan, *range(10, 0, -1)])
    answer = audit(table, model="model", real="real", higher=["sim", "other"])
    (found,) = answer.groups[0].comparisons
    taus = [
        stats.kendalltau(table[name][2:], table.real[2:]).statistic for name in ("sim", "other")
    ]
    assert (found.n, found.difference) == (10, pytest.approx(taus[0] - taus[1]))
    assert found.low > 0 and found.p_value < 0.001
    assert "cover different models" in answer.findings[0].details


@pytest.mark.parametrize("by", [{}, {"by": "task"}])
def test_summaries_within_groups_and_across_them_are_left_out(by):
    table = crossed(task="xyz", model="abcde")
    rows = [
        table.groupby(key, as_index=False)[["real", "sim"]].mean().round(3)
        for key in ("task", "model")
    ]
    summed = pd.concat([table, rows[0].assign(model="**Moyenne**"), rows[1].assign(task="Average")])
    asked = ASKED | (by or {"model": ["model", "task"]})
    assert audit(summed, **asked).to_dict()["groups"] == audit(table, **asked).to_dict()["groups"]


def test_a_model_named_max_keeps_the_trials_in_which_it_equals_the_others():
    table = pd.DataFrame({"model": ["a", "b", "max"] * 3, "trial": np.repeat(range(3), 3)})
    table["real"] = [1, 0, 1, 1, 1, 1, 0, 0, 1]
    best = audit(table, model="model", real="real", trial_id="trial").groups[0].trials.models[0]
    assert (best.model, best.trials) == ("max", 3)


@pytest.mark.parametrize("lower", [False, True])
def test_simulated_trials_narrow_the_interval(lower):
    stream = np.random.default_rng(0)
    real = stream.random(1000) < 0.7
    table = pd.DataFrame({"model": "a", "trial": range(1000), "real": 1.0 * real})
    table["sim"] = real ^ (stream.random(1000) < 0.05)
    table.loc[50:, "real"] = np.nan
    answer = audit(
        table, model="model", real="real", trial_id="trial", simulated="sim", real_lower=lower
    )
    (one,) = answer.to_dict()["groups"][0]["trials"]["models"]
    assert one["assisted"]["low"] < (0.3 if lower else 0.7) < one["assisted"]["high"]
    assert one["assisted"]["high"] - one["assisted"]["low"] < 0.75 * (one["high"] - one["low"])
    assert (one["trials"], len(answer.notes)) == (50, lower)
    assert "a random choice among those simulated" in answer.findings[-1].details


def test_a_column_for_each_model_gives_the_same_answer():
    table = crossed(model="abcd")
    turned = table.set_index("model").T.to_csv().encode()
    assert (
        audit(turned, real="real", higher="sim", wide=True).to_dict()["groups"]
        == audit(table, **ASKED).to_dict()["groups"]
    )
    trials = crossed(model="abc", scene=range(6))
    wide = trials.pivot(index="scene", columns="model", values="real").to_csv().encode()
    expected = audit(trials, model="model", real="real", trial_id="scene").groups[0].trials
    assert audit(wide, trial_id="scene", wide=True).groups[0].trials == expected
    assert (
        len(audit(wide, trial_id="scene", model=["a", "c"], wide=True).groups[0].trials.models) == 2
    )


def test_two_tables_are_joined_and_every_unmatched_name_is_reported():
    table = crossed(model=[f"m{number}" for number in range(20)])
    real, sim = table[["model", "real"]][:13], table[["model", "sim"]][7:]
    for first, second in ((real, sim.assign(model=sim.model.str.upper())), (sim, real)):
        answer = audit(first, **ASKED, join=second)
        assert (
            answer.groups[0].proxies["sim"].tau
            == audit(table[7:13], **ASKED).groups[0].proxies["sim"].tau
        )
        assert all(f"'m{n}'" in answer.notes[0] for n in range(7))
        assert all(f"'m{n}'" in answer.notes[1].lower() for n in range(13, 20))
    with pytest.raises(InputError, match="No name is in both tables"):
        audit(real[:3], **ASKED, join=sim)


def test_nested_records_are_flattened():
    lines = "\n".join(json.dumps({"model": n, "eval": {"sim": n}, "real": n}) for n in range(3))
    assert list(read_table(lines)) == ["model", "eval.sim", "real"]


def test_a_new_question_redoes_only_what_it_changes(monkeypatch):
    table, judged, judge = (
        crossed(task="xy", model="abcde").assign(other=range(10)),
        [],
        auditor.judge,
    )
    monkeypatch.setattr(
        auditor,
        "judge",
        lambda one, standing: judged.append(one.proxy.name) or judge(one, standing),
    )
    asker, core = auditor.Auditor(table), {"real": "real", "by": ("task",), "trials": "1000"}
    first = asker.ask(Question(("model",), higher=("sim",), **core))
    with pytest.raises(InputError):  # a refusal loses none of the work, and neither does a look
        asker.ask(Question(("model",), higher=("missing",), **core))
    assert asker.is_rate(Question(("model",), higher=("sim",), **core))
    second = asker.ask(Question(("model",), higher=("sim",), lower=("other",), **core), 0.2)
    assert judged == ["sim", "sim", "other", "other"]
    assert first.groups[0].trials.pairs is second.groups[0].trials.pairs
    fresh = audit(table, **ASKED, lower="other", gap=0.2, by="task", trials=1000)
    assert second.to_dict() == fresh.to_dict()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(36))
def test_any_small_table_is_answered_in_every_form_or_refused(seed):
    stream = np.random.default_rng(seed)
    roles = {role: role for role in ("by", "run", "step", "trial_id") if stream.random() < 0.4}
    levels = {name: range(stream.integers(1, 5)) for name in ("model", "size", *roles)}
    table = crossed(**levels).sample(frac=stream.choice([0.6, 1]), random_state=seed)
    for column in ("real", "sim", "other"):
        pool = [[0, 1], [0.5], [0, 0.5, 1, np.nan], [-3e5, 2, 1e9], [1, 2, np.inf]][
            stream.integers(5)
        ]
        table[column] = stream.choice(pool, len(table))
    if "trial_id" not in roles and stream.random() < 0.5:
        roles["trials"] = 10
    if "trial_id" in roles and "run" not in roles:
        roles["simulated"] = "other"
    asked = {"model": ["model", "size"], "real": "real", "higher": "sim", "lower": "other"}
    asked |= roles | {"real_lower": bool(seed % 2)}
    try:
        answer = audit(table, **asked)
    except InputError:
        return
    assert audit(table[::-1], **asked).to_dict()["groups"] == json.loads(answer.to_json())["groups"]
    for text in (
        answer.to_text(True),
        report(answer, "t"),
        answer.to_latex(),
        answer._repr_html_(),
    ):
        assert not {"nan", "None", "inf"} & set(re.findall(r"\w+", text)), text


def test_a_few_perfect_runs_do_not_outweigh_the_rest():
    orders = [(1, 2, 3)] * 15 + [(2, 3, 1)] * 21
    rows = [
        (run, step, step, real)
        for run, order in enumerate(orders)
        for step, real in enumerate(order)
    ]
    table = pd.DataFrame(rows, columns=["model", "step", "sim", "real"])
    found = audit(table, **ASKED, step="step").overall["sim"]
    expected = stats.ttest_1samp([1] * 15 + [-1 / 3] * 21, 0)
    assert (found.p_value, found.direction) == (pytest.approx(expected.pvalue), "cannot tell yet")
    assert found.tau_low == pytest.approx(expected.confidence_interval().low)


def test_a_rates_interval_over_runs_stays_a_rate():
    table = b"model,seed,real\na,1,100%\na,2,70%\nb,1,0%\nb,2,30%"
    a, b = audit(table, model="model", real="real", run="seed").groups[0].trials.models
    assert (a.high, b.low) == (1, 0)


def test_an_arrow_need_not_be_typed_and_one_that_disagrees_is_noted():
    answer = audit("model,Sim ↓,Real ↑\na,1,1\nb,2,2\nc,3,3".encode(), **ASKED)
    assert answer.notes == ("'Sim ↓' is taken as better when higher, against its arrow.",)
