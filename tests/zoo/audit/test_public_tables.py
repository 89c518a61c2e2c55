"""Two public tables, against the values that SciPy gave for them. They are kept elsewhere."""

import re
from pathlib import Path

import pytest

from zoo.audit import audit, read_table

DATA = Path(__file__).parents[4] / "shared" / "data"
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
