"""Each manual's worked example prints what the manual shows."""

import re
import shlex

import pytest

from app.cli import main


@pytest.mark.parametrize("page", ["audit", "paying-less", "commands"])
def test_the_worked_example(page, request, tmp_path, monkeypatch, capsys):
    text = (request.config.rootpath / "docs" / f"{page}.md").read_text("utf-8")
    first = dict(reversed(re.findall(r"```(\w+)\n(.*?)```", text, re.S)))
    _, *arguments = shlex.split(first["sh"])
    monkeypatch.chdir(tmp_path)
    (tmp_path / arguments[1]).write_text(first.get("csv", ""))
    main(arguments)
    printed = capsys.readouterr().out
    assert [line for line in first["text"].splitlines() if line.strip() not in printed] == []
