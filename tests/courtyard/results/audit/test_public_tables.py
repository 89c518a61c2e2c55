"""Public tables, against the values that SciPy gave for them. They are kept elsewhere."""

import re
from pathlib import Path

import pytest

from courtyard.results.audit import audit
from courtyard.results.tables import read_table

DATA = Path(__file__).parents[5] / "shared" / "data"
pytestmark = pytest.mark.skipif(
    not DATA.is_dir(), reason="The public tables are not on this machine."
)


def expected(columns):
    rows = re.findall(r"^\| (\w+) \|((?: [\d.]+ \|)+)$", (DATA / "README.md").read_text(), re.M)
    numbers = {name: [float(cell) for cell in cells.split("|")[:-1]] for name, cells in rows}
    return {name: row for name, row in numbers.items() if len(row) == columns}


def test_simulated_against_real_robots():
    table = read_table((DATA / "simpler_real_vs_sim.csv").read_bytes())
    answer = audit(
        table,
        model="policy",
        real="real_success",
        higher="sim_success",
        trials="real_trials",
        by="task",
    )
    verdicts = {group.name: group.proxies["sim_success"] for group in answer.groups}
    assert verdicts.keys() == expected(6).keys()
    for task, (n, tau, _, p_value, pearson, mmrv) in expected(6).items():
        found = verdicts[task]
        assert (found.n, found.tau, found.p_value, found.pearson, found.mmrv) == pytest.approx(
            (n, tau, p_value, pearson, mmrv), abs=5e-5
        )
    assert [group.name for group in answer.groups if not group.trials] == [
        "widowx_put_eggplant_in_basket"
    ]


@pytest.mark.parametrize("outcome", ["v2_top1", "a_top1", "sketch_top1"])
def test_imagenet_against_its_shifts(outcome):
    table = read_table((DATA / "timm_imagenet_vs_shifts.csv").read_bytes())
    answer = audit(table, model=["model", "img_size"], real=outcome, higher="imagenet_top1")
    found = answer.groups[0].proxies["imagenet_top1"]
    assert found.n == 1555
    assert (found.tau, found.pearson, found.mmrv) == pytest.approx(expected(3)[outcome], abs=5e-5)


def test_the_simulator_gets_one_verdict_across_tasks():
    asked = {"model": "policy", "real": "real_success", "higher": "sim_success", "by": "task"}
    found = audit(DATA / "simpler_real_vs_sim.csv", **asked).overall["sim_success"]
    assert found.tau == pytest.approx(sum(row[1] for row in expected(6).values()) / 9, abs=5e-5)
    assert found.direction == "better than chance"


def test_pythia_is_four_runs():
    file, asked = DATA / "pythia_checkpoints.csv", {"real": "arc_easy", "lower": "lambada_ppl"}
    answer = audit(file, model="size", step="step", **asked)
    taus = {group.name: group.proxies["lambada_ppl"].tau for group in answer.groups}
    published = {"70m": 0.7432, "160m": 0.8326, "410m": 0.8367, "1.4b": 0.9383}
    assert (taus, answer.overall["lambada_ppl"].n) == (pytest.approx(published, abs=5e-5), 4)
    pooled = audit(file, model=["size", "step"], **asked).groups[0].proxies["lambada_ppl"]
    assert pooled.direction == "cannot tell yet"


def test_seeds_by_task():
    asked = {"model": "method", "by": "task", "run": "seed", "higher": "success_300k"}
    answer = audit(DATA / "tdmpc2_seeds.csv", real="success_1m", **asked)
    assert (len(answer.groups), answer.overall["success_300k"].n) == (50, 4)
    assert {group.trials.unit for group in answer.groups} == {"run"}
    assert answer.findings[1].answer.startswith("tdmpc2, on these tasks")
    rates = [100 * one.rate for one in answer.across.models]
    assert rates == pytest.approx([94.9, 87.3, 62.9, 40.7], abs=0.05)


def test_three_robot_policies_get_the_papers_letters():
    asked = {"model": "policy", "by": "task", "successes": "successes", "trials": "trials"}
    across = audit(DATA / "lbm_tasks.csv", **asked).across
    assert [100 * one.rate for one in across.models] == pytest.approx([68, 46.7, 30], abs=0.05)
    assert [one.letters for one in across.models] == ["a", "b", "c"]
    pair = across.pairs[0]
    assert (pair.difference, pair.high - pair.difference) == pytest.approx(
        (0.213, 0.091), abs=0.002
    )
    assert (pair.p_new_tasks, across.holds_on_new_tasks) == (pytest.approx(0.16, abs=0.005), False)
    graded = audit(DATA / "lbm_progress.csv", model="policy", real="progress", trial_id="trial")
    assert [one.letters for one in graded.groups[0].trials.models] == ["a", "a", "b", "c"]
