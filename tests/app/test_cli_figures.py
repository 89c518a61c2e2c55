import json

from app.cli import figures, main

PUBLISHED = json.loads(figures.PUBLISHED.read_text())


def test_verify_matches_every_figure(capsys):
    assert main(["verify"]) == 0
    printed = capsys.readouterr()
    assert printed.out.endswith("152 of 152 figures match.\n")
    assert "Experiments" in printed.err


def test_verify_names_each_mismatch_and_fails(tmp_path, monkeypatch, capsys):
    wrong = {"value": 7, "tolerance": 0.5}
    monkeypatch.setattr(figures, "PUBLISHED", tmp_path / "figures.json")
    figures.PUBLISHED.write_text(json.dumps(PUBLISHED | {"world.kappa_s": wrong, "new": wrong}))
    assert main(["verify"]) == 1
    lines = capsys.readouterr().out.splitlines()
    assert [line.split()[0] for line in lines if "MISMATCH" in line] == ["world.kappa_s", "new"]
    assert lines[-1] == "151 of 153 figures match."


def test_figures_are_computed_without_the_published_ones(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(figures, "PUBLISHED", tmp_path / "absent.json")
    assert main(["figures", "--json"]) == 0
    computed = json.loads(capsys.readouterr().out)
    assert computed.keys() >= PUBLISHED.keys()  # a new exam brings figures of its own
    main(["figures"])
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == list(computed)
