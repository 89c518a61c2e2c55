"""What goes into a paper: the figures, the tables and the methods."""

import io
import itertools
import shutil
import subprocess
from importlib.metadata import version

import holoviews as hv
import numpy as np
import pandas as pd
import pytest
from matplotlib import font_manager
from PIL import Image

import courtyard
from app.charts.audit.figures import audit_figure, figure_bytes
from app.charts.paper.saving import COLUMN_INCHES
from app.cli import main
from courtyard.results.audit import audit

NAMES = ["a_b & c", r"\input{x}", "$5_a_b $6%#", "[β]^~", "plain"]
TABLE = pd.DataFrame({"model": NAMES, "$x^$": range(5), "wins": [3, 9, 7, 15, 19], "n": 20})
TASKS = pd.concat([TABLE.assign(task="cup"), TABLE.assign(task="lid", wins=[1, 8, 9, 12, 20])])
ASKED = {"model": "model", "successes": "wins", "trials": "n"}
OPTIONS = [f"--{key}={name}" for key, name in ASKED.items()]


def cells(latex):
    rows = [
        line.removesuffix(r" \\").split(" & ")
        for line in latex.splitlines()
        if line.endswith(r"\\")
    ]
    return {row[0]: row[1:] for row in rows}


def test_names_stay_text_in_latex():
    assert list(cells(audit(TABLE, **ASKED).to_latex()))[1:] == [
        "plain",
        r"{[}$\beta${]}\^{}$\sim$",
        r"$\backslash$input\{x\}",
        r"\$5\_a\_b \$6\%\#",
        r"a\_b \& c",
    ]
    assert r"$-$0.80" in audit(TABLE, **ASKED, lower="$x^$").to_latex()


@pytest.mark.slow
def test_every_table_and_the_methods_compile(needs, tmp_path):
    pdflatex = needs(shutil.which("pdflatex"), "pdfLaTeX")
    odd = ["π₀", "π₀.₅", "x ≥ −1", '"big"', "Müller–Çé ø", "m² <b> | `c`", "ąð", "基线", "😀"]
    table = pd.DataFrame(
        [(task, name, n, n) for task in ("a_1", "[b]") for n, name in enumerate(NAMES + odd)],
        columns=["task", "model", "$x^$ %", "wins"],
    ).assign(n=20)
    table.loc[table.model.isin(NAMES + odd[:3]) & (table.task == "[b]"), "$x^$ %"] = np.nan
    answer = audit(table, **ASKED, by="task", higher="$x^$ %")
    with pytest.warns(UserWarning, match="pdfLaTeX cannot set .*基线"):
        parts = [answer.to_latex(which) for which in ("proxies", "tasks", "models", "groups")]
    assert answer.notes[0] in parts[0] and r"$\pi$$_{0}$" in parts[1]
    body = "\n\n".join([*parts, answer.methods()])
    source = (
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{body}\end{{document}}"
    )
    (tmp_path / "t.tex").write_text(source, "utf-8")
    done = subprocess.run([pdflatex, "-halt-on-error", "t.tex"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout.decode(errors="replace")[-1500:]
    assert "Missing character" not in (tmp_path / "t.log").read_text(errors="replace")


def test_with_no_proxy_the_table_is_of_models_by_task():
    found = cells(
        audit(TASKS[TASKS.model.isin(["plain", NAMES[0]])], **ASKED, by="task").to_latex()
    )
    assert found[r"success (\%)"] == ["plain", r"a\_b \& c"]
    assert found["cup"] == [
        r"\textbf{95.0} {\scriptsize[76.4, 99.1]}",
        r"15.0 {\scriptsize[5.2, 36.0]}",
    ]
    assert [cell.split()[0] for cell in found["overall"]] == [r"\textbf{97.5}", "10.0"]
    assert found["letters"] == ["a", "b"]


def test_no_model_is_left_out_and_a_column_has_one_number_of_decimals():
    means = [0.447, 0.44, 0.0729, *np.linspace(0.1, 0.4, 22)]
    rows = [
        (f"m{n}", run, mean + (run - 0.5) / 100) for n, mean in enumerate(means) for run in (0, 1)
    ]
    table = pd.DataFrame(rows, columns=["model", "run", "real"])
    found = cells(audit(table, model="model", real="real", run="run").to_latex())
    assert len(found) == 1 + 25
    assert [found[name][1] for name in ("m0", "m1", "m2")] == ["0.447", "0.440", "0.073"]


def test_each_number_of_a_pooled_table_says_what_it_is_of():
    rows = [(p, t, p + 3.2 * t, p + 3 * t) for p in range(3) for t in range(3)]
    table = pd.DataFrame(rows, columns=["policy", "task", "sim", "real"])
    answer = audit(table, model=["policy", "task"], real="real", higher="sim")
    found = cells(answer.to_latex())
    assert found["sim, all rows"][:4] == ["9", "1.00", "--", "--"]
    assert found["sim, mean within each task (3)"][3] == "0.333"
    assert "permuting the models" in answer.methods() and "exact" not in answer.methods()


def test_a_long_name_is_wrapped_and_not_cut():
    name = "google_robot_place_apple_in_closed_top_drawer"
    figure = audit_figure(audit(TASKS.replace("cup", name), **ASKED, by="task"))
    ticks = figure.opts.get("plot", backend="bokeh").kwargs["yticks"]
    assert name in [label.replace("\n", "") for _, label in ticks]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_crowded_labels_do_not_touch_and_each_has_a_line_from_its_own_dot(seed):
    stream = np.random.default_rng(seed)
    error = stream.lognormal(0, 1, 20).round(2)
    table = pd.DataFrame({"model": [f"network-{n:02}" for n in range(20)], "err": error})
    table = table.assign(wins=stream.binomial(100, 0.5 / (1 + 2 * error)), n=100)
    figure = audit_figure(audit(table, **ASKED, lower="err"), "scatter")
    _, lines, names, dots = figure
    assert names["name"].tolist() == dots["name"].tolist()
    assert lines.array()[:, :2] == pytest.approx(dots.array([0, 1]))
    drawn = hv.render(figure, backend="matplotlib")
    drawn.set_dpi(300)
    drawn.canvas.draw()
    boxes = [text.get_window_extent() for text in drawn.axes[0].texts]
    assert len(boxes) == 20
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    ends = drawn.axes[0].transData.transform(lines.array()[:, 2:])
    assert all(box.padded(box.height).contains(*end) for box, end in zip(boxes, ends, strict=True))


def test_the_methods_say_what_was_done_and_no_more():
    with_trials, across = (
        audit(TABLE, **ASKED).methods(),
        audit(TASKS, **ASKED, by="task").methods(),
    )
    without = audit(TABLE, model="model", real="wins", higher="$x^$").methods()
    assert "Of the 5 models" in with_trials and "0.05/4, by Fisher" in with_trials
    assert "Kendall" not in with_trials and "Kendall" in without and "Fisher" not in without
    assert "Within a task, success rates have Wilson's" in across and "Bold marks" in across
    assert "stratified by task" in across and "paired t-test over tasks" in across
    assert f"Courtyard {version('courtyard')}" in across
    assert not set(with_trials + across + without) & set("%_$^&#<")


@pytest.mark.parametrize("form", ["--csv=models", "--latex", "--methods", "--json", "--html"])
def test_every_output_carries_the_notes(form, tmp_path, capsys):
    (tmp_path / "t.csv").write_text("model,trial,real\na,1,1\na,2,\na,3,\nb,1,1\nb,2,0")
    main(
        ["audit", str(tmp_path / "t.csv"), "--model=model", "--real=real", "--trial-id=trial", form]
    )
    printed = capsys.readouterr()
    assert "is empty: 2 trials" in printed.out
    assert ("is empty: 2 trials" in printed.err) == (form in ("--csv=models", "--latex"))


@pytest.mark.slow
def test_the_figures_hold_the_audits_numbers_and_are_a_column_wide(tmp_path, capsys):
    answer = audit(TASKS, **ASKED, higher="$x^$", by="task")
    assert list(audit_figure(answer))[-1]["value"] == pytest.approx([0.9])
    _, spans, leading, beaten, overall, capped, *_ = audit_figure(answer, "tasks")
    assert (leading["value"].tolist(), len(beaten), overall["value"].tolist()) == (
        [95, 100],
        0,
        [97.5],
    )
    assert spans["value"] == pytest.approx([76.4, 83.9], abs=0.05)
    assert capped["value"][0] == pytest.approx(100 * answer.across.models[0].low)
    assert next(iter(audit_figure(answer, "scatter")))["real"].tolist() == [95, 100]
    for chart in ("proxies", "tasks", "scatter"):
        assert hv.render(audit_figure(answer, chart), backend="bokeh").renderers
        picture = Image.open(io.BytesIO(figure_bytes(answer, ".PNG", chart)))
        assert picture.width == round(300 * COLUMN_INCHES)
    assert b"<svg" in figure_bytes(audit(TABLE, **ASKED, higher="$x^$"), "svg", "scatter")
    TASKS.to_csv(tmp_path / "t.csv")
    command = ["audit", str(tmp_path / "t.csv"), *OPTIONS, "--by=task"]
    main([*command, "--figure", str(tmp_path / "t.pdf")])
    assert (tmp_path / "t.pdf").read_bytes().startswith(b"%PDF")
    for wrong, message in (
        ("t.csv", "one of pdf, svg, png"),
        ("t.pdf --chart scatter", "one of tasks"),
    ):
        with pytest.raises(SystemExit, match="2"):
            main([*command, "--figure", *f"{tmp_path}/{wrong}".rsplit(" ", 2)])
        assert message in capsys.readouterr().err


@pytest.mark.slow
def test_holoviews_saves_what_the_command_does(tmp_path):
    answer = audit(TABLE, **ASKED)
    for kind in ("pdf", "png"):
        hv.save(courtyard.plots.audit(answer), tmp_path / f"t.{kind}", backend="matplotlib")
    pdf = (tmp_path / "t.pdf").read_bytes()
    assert b"/Type3" not in pdf and b"/FontFile2" in pdf
    ours = Image.open(io.BytesIO(figure_bytes(answer, "png")))
    assert Image.open(tmp_path / "t.png").size == ours.size


@pytest.mark.slow
def test_letters_that_no_font_has_get_one_plain_message(tmp_path, capsys, monkeypatch):
    usual = [font for font in font_manager.fontManager.ttflist if font.name == "DejaVu Sans"]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", usual)
    (tmp_path / "t.csv").write_text("model,wins,n\n基线,15,20\n提案,5,20", "utf-8")
    main(["audit", str(tmp_path / "t.csv"), *OPTIONS, "--figure", str(tmp_path / "t.png")])
    (said,) = capsys.readouterr().err.splitlines()
    assert said.startswith("Note: No font on this machine has the letters of '基线")
