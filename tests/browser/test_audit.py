"""The audit in a browser."""

import io
import json

import pandas as pd

from tests.browser.accessibility import serious_violations

MARKUP = "<img src=x onerror=alert(1)>"


def assign(tab, **roles):
    for role, column in roles.items():
        tab.page.select_option(f"#role-{column}", f"{column} {role}")
        tab.settle()
    return tab


def test_awkward_names_stay_text(visit, tmp_path):
    table = f"name;$$x^2$$;real;n\n{MARKUP};3;0,9;20\n=1+1;2;0,5;20\n$$y$$;1;0,1;20"
    tab = assign(
        visit("?page=audit").upload("results.csv", table.encode()), higher=1, real=2, trials=3
    )
    assert f"Its winner, {MARKUP}, is also the best on real" in tab.slot("findings")
    assert MARKUP in tab.tooltip(tab.dot("ranking", 1))
    assert b"'=1+1" in tab.download('[data-argument="csv models"]')
    tab.click("[data-part=ranking] summary")
    assert b"'=1+1" in tab.download("[data-part=ranking] [data-chart-tool=csv]")
    answer = json.loads(tab.download('[data-argument="json"]'))
    assert answer["groups"][0]["proxies"]["$$x^2$$"]["tau"] == 1
    (tmp_path / "report.html").write_bytes(tab.download('[data-argument="html"]'))
    report = visit((tmp_path / "report.html").as_uri())
    assert MARKUP in report.text("body")
    assert report.page.locator("img").count() == tab.page.locator("main img").count() == 0


def test_files_dropped_together_are_models_and_their_race_is_one_click_away(visit):
    tab = visit("?page=audit")
    logs = {"ours.csv": b"ep,ok\n1,1\n2,0\n3,1", "theirs.csv": b"ep,ok\n1,0\n2,1\n3,0"}
    files = [{"name": name, "mimeType": "text/csv", "buffer": log} for name, log in logs.items()]
    tab.page.set_input_files(".drop-zone #field-upload", files)
    tab.page.wait_for_selector("text=2 files")
    assert "Race ours and theirs" in assign(tab.settle(), trial_id=1, real=2).slot("findings")
    assert tab.click("a.race").state()["policies"] == "ours\ntheirs"


def test_roles_follow_their_columns_to_another_sheet(visit):
    content = io.BytesIO()
    table = pd.DataFrame(
        {"model": [*"abc"], "loss": [1, 2, 3], "psnr": [3, 2, 1], "real": [9, 5, 1]}
    )
    with pd.ExcelWriter(content) as book:
        table.to_excel(book, sheet_name="A", index=False)
        table[["model", "psnr", "loss", "real"]].to_excel(book, sheet_name="B", index=False)
    tab = assign(
        visit("?page=audit").upload("t.xlsx", content.getvalue()), lower=1, higher=2, real=3
    )
    tab.page.select_option("#field-sheet", "B")
    assert tab.settle().state()["roles"] == "model higher lower real"
    assert tab.numbers()["taus.dots"]["x"] == [1, 1]


def test_each_paste_stands_alone_and_a_huge_file_is_refused_in_the_browser(visit):
    tab = visit("?page=audit")

    def paste(text):
        tab.page.focus("#paste")
        tab.page.keyboard.insert_text(text)
        tab.press("Tab").page.wait_for_selector("text=pasted text")

    paste("model\theld_out\treal\na\t1\t3\nb\t2\t2\nc\t3\t1")
    assert "larger than the limit of 10 MB" in tab.upload("huge.csv", b"x" * 11 * 2**20).text(
        "#notes"
    )
    assert "tau -1.00" in assign(tab, lower=1, real=2).click("#field-real_lower").slot("findings")
    tab.upload("other.csv", b"m,x\na,1")
    paste("name,score\nd,1\ne,2")
    assert "2 rows" in tab.settle().slot("preview")


def test_tasks_get_one_verdict_and_fold_away(visit):
    rows = (f"{task},m{n},{n + task},{n * 3 + task % 2}/20" for task in range(4) for n in range(6))
    tab = visit("?page=audit", size=(390, 844)).upload(
        "t.csv", "\n".join(["task,m,sim,real", *rows]).encode()
    )
    assign(tab, by=0, model=1, higher=2, real=3)
    assert "6 models across 4 tasks better than chance" in tab.slot("findings")
    assert not tab.page.locator("[data-chart=by-group]").is_visible()
    tab.click("#each-group > summary").click("#in-detail > summary")
    assert tab.numbers()["by-group.dots"]["x"] == [1] * 4
    tab.page.select_option("#field-group", "1")
    assert "16 of 20" in tab.settle().slot("on-trials")
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 390
    assert serious_violations(tab) == []
