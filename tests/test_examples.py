import re
import subprocess
import sys

import pytest

from tests.serving import ROOT

pytestmark = pytest.mark.slow


def printed_by(name):
    return subprocess.check_output([sys.executable, ROOT / "examples" / name], cwd=ROOT, text=True)


def test_the_worked_example_runs():
    table = printed_by("own_model.py")
    assert re.search(
        r"^forest +[\d.]+ m +does not apply .* does not apply +\d+ +\d+ %$", table, re.M
    )
    assert re.search(r"^over models +13 +12 +13 +13 +12 +13$", table, re.M)


def test_the_networks_sit_all_six_exams():
    tables = printed_by("networks.py")
    assert len(re.findall(r"^Kendall's tau( +[+-]\d\.\d\d){6}$", tables, re.M)) == 2
