"""An exam or a page is added in one place. Each test adds one in a process of its own."""

import json
import re
import subprocess
import sys

import pytest

from tests.serving import ROOT

pytestmark = pytest.mark.slow

TWO_EXAMS = """
import zoo.exams as exams

@exams.exam("longest nudge", better="higher", unit="m/s", uses_goal=False)
def longest(sitting):
    return None if sitting.entrant.recipe.wind else sitting.entrant.support

@exams.exam("late gain", better=0.1, unit="%")
def gain(sitting):
    return sitting.plan.imagined[-1] - sitting.plan.imagined[0]

exams.EXAMS += (longest, gain)  # as if they were written in that file
"""
ASK = """
import json, sys
from app.site.visit import Visit
views = json.loads(sys.argv[1])
print(f"[{','.join(Visit().answer({'page': p, 'open': True, 'set': s}) for p, s in views)}]")
"""


def answers(script, *views):
    command = [sys.executable, "-c", script + ASK, json.dumps(views)]
    return json.loads(subprocess.check_output(command, cwd=ROOT))


def test_a_new_exam_appears_on_every_page_that_can_show_it():
    chosen = {"exam": "gain", "k": "4"}
    views = [(page, chosen) for page in ("zoo", "build", "ladder", "map")]
    views += [("game", {"code": "A"}), ("audit", {}), ("start", {"beat": "11", "exam": "gain"})]
    for (page, fields), answer in zip(views, answers(TWO_EXAMS, *views), strict=True):
        shown = json.dumps(answer["frame"])
        assert answer["notes"] == [], page
        assert fields.items() <= answer["state"].items(), page
        assert "longest" in shown, page
        assert re.search("late gain|gain_gap", shown), page
        assert not re.search(r"\bnan\b", shown), page


def test_the_worked_example_is_a_whole_page(tmp_path):
    manual = (ROOT / "docs" / "architecture.md").read_text("utf-8").partition("### A page")[2]
    code, words = re.findall(r"```\w+\n(.*?)```", manual, re.S)[:2]
    (tmp_path / "lesson").mkdir()
    (tmp_path / "regret.py").write_text(code, "utf-8")
    (tmp_path / "lesson" / "regret.md").write_text(words, "utf-8")
    found = (
        "import app.pages, app.views.text\n"
        f"app.pages.__path__.append({str(tmp_path)!r})\n"
        f"app.views.text.templates.loader.searchpath.append({str(tmp_path)!r})\n"
    )
    (answer,) = answers(found, ("regret", {"k": "64"}))
    assert answer["notes"] == []
    assert 'data-chart="regret"' in answer["body"]
    assert answer["frame"]["regret.dots"]["set"]["data"]["x"][0] == 21
    assert "21\N{NO-BREAK SPACE}points" in answer["frame"]["cost"]
