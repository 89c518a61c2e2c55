"""The docs' examples, run as they are written."""

import os
import re
import subprocess
import sys

import pandas as pd
import pytest

from tests.serving import ROOT
from zoo import Recipe
from zoo.recipe_files import parse_recipes


def example(page, language, heading="# "):
    text = (ROOT / "docs" / f"{page}.md").read_text("utf-8").partition(heading)[2]
    return re.search(f"```{language}\n(.*?)```", text, re.S)[1]


def test_the_examples_run(capsys):
    frame = pd.DataFrame(
        {"policy": list("abc"), "task": "t", "real_success": [1, 2, 3], "sim_success": [1, 3, 2]}
    )
    exec(example("own-models", "python") + example("own-models", "python", "## An exam"), {})
    exec(example("audit", "python"), {"frame": frame})
    printed = capsys.readouterr().out
    assert "Kendall's tau" in printed
    assert "tau 0.33" in printed
    assert parse_recipes(example("own-models", "toml").encode()) == {"gentle": Recipe(96, reach=1)}


@pytest.mark.slow
def test_the_docstrings_examples_give_what_they_show():
    """In a process of its own, since one of them starts a server."""
    sources = [*ROOT.glob("app/**/*.py"), *ROOT.glob("courtyard/*.py"), *ROOT.glob("zoo/**/*.py")]
    files = [file for file in sources if ">>> " in file.read_text("utf-8")]
    command = [sys.executable, "-m", "pytest", "--doctest-modules", "-q", *files]
    env = os.environ | {"COURTYARD_LAZY": "1"}
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.slow
def test_one_module_is_a_whole_row_of_the_atlas(tmp_path):
    (tmp_path / "slip.py").write_text(example("architecture", "python", "### A row"))
    script = (
        f"import zoo.atlas; zoo.atlas.__path__.append({str(tmp_path)!r})\n"
        "from app.site.visit import Visit\n"
        "print(Visit().answer({'page': 'atlas', 'open': True, 'set': {'row': 'slip', 'slip': 5}}))"
    )
    answer = subprocess.check_output([sys.executable, "-c", script], text=True)
    for shown in ('"notes": []', "11. no friction", "Two balls part", "ignores friction"):
        assert shown in answer


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links_lead_to_files_that_exist(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
