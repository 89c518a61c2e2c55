"""`import courtyard`, from a script of any name and beside a user's own modules."""

import os
import subprocess
import sys

import pytest

import courtyard
from tests.serving import ROOT

USE_ALL = """
import pickle, urllib.request
import courtyard

mine = courtyard.train().with_model("exact", courtyard.Simulator())
board = courtyard.Board(mine, k=8)
board.servable().get_root()
board.k = 16
courtyard.plots.ranking(board.card)
table = board.card.to_frame()
print(courtyard.audit(table, model="model", real="real", trials="trials", lower="intervention"))
assert callable(courtyard.compare)
dashboard = courtyard.show(mine, browser=False)
urllib.request.build_opener(urllib.request.ProxyHandler({})).open(dashboard.url).read()
dashboard.stop()
print("the end")
"""


def run(folder, script, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    env = os.environ | {"PYTHONPATH": str(ROOT), "COURTYARD_LAZY": "1"}
    done = subprocess.run(
        [sys.executable, script], cwd=folder, env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.slow
def test_a_script_named_app_beside_a_zoo_of_its_own_runs_once(tmp_path):
    files = {"app.py": f"print('the start')\n{USE_ALL}", "zoo.py": "raise SystemExit('imported')"}
    printed = run(tmp_path, "app.py", files)
    assert printed.count("the start") == printed.count("the end") == 1


@pytest.mark.slow
def test_a_users_own_package_stays_theirs_before_and_after(tmp_path):
    script = (
        f"import app.views\n{USE_ALL}\n"
        "import app.pages, app.views, zoo\n"
        "print(app.views.WHOSE, app.pages.WHOSE, zoo.WHOSE)"
    )
    theirs = ("app/__init__.py", "app/views.py", "app/pages.py", "zoo.py")
    files = {"main.py": script, **dict.fromkeys(theirs, "WHOSE = 'mine'")}
    assert run(tmp_path, "main.py", files).endswith("mine mine mine\n")


@pytest.mark.slow
def test_an_audit_and_a_comparison_load_neither_numba_nor_panel(tmp_path):
    script = (
        "import sys; from courtyard import audit, compare\n"
        "print(sorted({'numba', 'panel', 'bokeh'} & set(sys.modules)))"
    )
    assert run(tmp_path, "app.py", {"app.py": script}) == "[]\n"


def test_the_stub_names_the_same_objects():
    stub = {}
    exec((ROOT / "courtyard" / "__init__.pyi").read_text(), stub)
    exported = {name: getattr(courtyard, name) for name in dir(courtyard)}
    assert exported == {name: stub[name] for name in stub["__all__"]}
