import json
import os
import shutil
import subprocess

import pytest

import zoo
from app.cli import main
from courtyard import Goal
from tests.serving import COURTYARD, ROOT
from zoo.recipe_files import LESSON_FILE


def test_the_json_is_the_scorecard(capsys):
    main(["exams", "--zoo", "3", "--k", "16", "--goal", "4,1.2,0.7", "--json"])
    assert (
        json.loads(capsys.readouterr().out) == zoo.train(3).grade(16, Goal(4, 1.2, 0.7)).to_dict()
    )


def test_one_models_row(capsys):
    main(["exams", "--model", "big"])
    lines = capsys.readouterr().out.splitlines()
    assert "judged success: 63 %" in lines and lines[-1] == "real success: 45 %"
    main(["exams", "--model", "big", "--json"])
    assert json.loads(capsys.readouterr().out) == zoo.train().grade()["big"]


def test_the_lesson_is_a_recipe_file(capsys):
    main(["exams", "--recipes", str(LESSON_FILE)])
    assert capsys.readouterr().out == f"{zoo.train().grade()}\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--k 0", "from 1 to 1,024"),
        ("--k 99999", "from 1 to 1,024"),
        ("--model nobody", "one of tiny, small, mid"),
        ("--k nan", "from 1 to 1,024"),
        ("--goal 9,1", "from 0 to 8 m"),
        ("--goal -1,1", "from 0 to 8 m"),
        ("--goal 1,nan", "from 0 to 5 m"),
        ("--goal left", "usual, moved or X,Y[,R]"),
        ("--zoo two", "whole number"),
        ("--recipes absent.toml", "absent.toml: No such file"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(arguments, message, capsys):
    with pytest.raises(SystemExit) as stop:
        main(["exams", *arguments.split()])
    (line,) = capsys.readouterr().err.splitlines()
    assert stop.value.code == 2
    assert message in line


@pytest.fixture
def one_recipe(tmp_path):
    (tmp_path / "one.toml").write_text('version = 1\n[[recipe]]\nname = "tiny"\nunits = 8\n')
    return [*COURTYARD, "exams", "--json", "--k", "4", "--recipes", tmp_path / "one.toml"]


def test_the_kernels_give_the_same_as_plain_python(one_recipe):
    env = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    printed = json.loads(subprocess.check_output(one_recipe, cwd=ROOT, env=env))
    assert printed["models"]["tiny"] == pytest.approx(zoo.train().grade(4)["tiny"])


def test_an_exam_at_the_end_of_its_file_appears(one_recipe, tmp_path):
    shutil.copytree(ROOT / "zoo", tmp_path / "zoo")
    with (tmp_path / "zoo" / "exams.py").open("a") as file:
        file.write('\n@exam(better="higher")\ndef budget(sitting):\n    return sitting.k\n')
    env = os.environ | {"PYTHONPATH": str(ROOT), "NUMBA_DISABLE_JIT": "1"}
    printed = json.loads(subprocess.check_output(one_recipe, cwd=tmp_path, env=env))
    assert printed["models"]["tiny"]["budget"] == 4
