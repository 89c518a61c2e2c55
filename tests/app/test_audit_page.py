"""The audit's page, as a browser would ask for it."""

import base64
import gc
import json
import re
import tracemalloc
import weakref
from html import unescape
from importlib.metadata import version

import numpy as np
import pandas as pd
import pytest

from app.cli import main
from app.site import uploads
from app.site.menu import PAGES
from app.site.visit import Visit
from courtyard.results.audit import audit

TABLE = "name,proxy,outcome\nsecret,1,1\nb,2,2\nc,3,3"


class Tab:
    def __init__(self):
        self.visit, self.shown = Visit(), {}
        self.ask(open=True)

    def ask(self, **request):
        self.answer = json.loads(self.visit.answer({"page": "audit", **request}))
        self.shown |= self.answer["frame"]
        self.notes, self.state = self.answer["notes"], self.answer.get("state")
        return self

    def set(self, **fields):
        return self.ask(set=fields)

    def upload(self, content, name="mine.txt", action="upload"):
        content = content.encode() if isinstance(content, str) else content
        return self.ask(act=[action, {"name": name, "content": base64.b64encode(content).decode()}])

    def download(self, what):
        return base64.b64decode(self.ask(act=["download", what]).answer["download"]["content"])

    def text(self, slot):
        return " ".join(unescape(re.sub("<.*?>", " ", self.shown[slot])).split())


def test_the_example_opens_on_three_findings_and_a_chart_of_the_taus():
    tab = Tab()
    assert tab.notes == []
    assert tab.shown["findings"].count("<h2>") == 3
    assert "big leads, but any of 5 models could still be the best" in tab.text("findings")
    taus = json.loads(tab.download("json"))["groups"][0]["proxies"].values()
    drawn = tab.shown["taus.dots"]["set"]["data"]["x"]
    assert drawn == pytest.approx(sorted((one["tau"] for one in taus), reverse=True), abs=1e-5)
    assert not [name for name, field in PAGES["audit"].fields().items() if field.linked]


def test_a_broken_file_takes_the_old_answer_away_and_a_mended_one_keeps_the_choices():
    tab = Tab().upload(TABLE).set(roles="model higher real", real_lower="1")
    assert "tau -1.00" in tab.text("findings")
    assert "The file “broken.csv” cannot be read" in tab.upload("nothing", "broken.csv").text(
        "answer"
    )
    assert "broken.csv" in tab.ask(act=["download", "html"]).notes[0].lower()
    assert "download" not in tab.answer
    assert "Row 3, column 'outcome': 'oops'" in tab.upload(TABLE.replace("2,2", "2,oops")).text(
        "answer"
    )
    assert "tau -1.00" in tab.upload(TABLE).text("findings")
    assert "secret" not in str(Tab().shown)


def test_an_unrelated_file_inherits_nothing():
    tab = Tab().upload("model,held_out,real\na,1,3\nb,2,2\nc,3,1")
    assert tab.state["roles"] == "model skip skip"
    tab.set(roles="model lower real", real_lower="1").upload(TABLE)
    assert (tab.state["roles"], tab.state["real_lower"]) == ("model skip skip", "0")


def test_the_header_is_shown_and_can_be_changed():
    tab = Tab().upload("Results,,March\n" + TABLE)
    assert "header in row 1" in tab.text("preview")
    assert "header in row 2" in tab.set(header="2").text("preview")
    assert "Left out above it: 1 row, beginning with 'Results March'" in tab.text("notes")
    assert "Row 9 cannot be the header" in tab.set(header="9").text("answer")
    assert "tau 1.00" in tab.set(header="2", roles="model higher real").text("findings")


def test_another_sheet_can_be_chosen(request):
    tab = Tab().upload(
        (
            request.config.rootpath / "tests/courtyard/results/tables/samples/cover_sheet.xlsx"
        ).read_bytes()
    )
    assert "sheet Info" in tab.text("preview")
    assert "these 3 models" in tab.set(sheet="Results", roles="model higher real").text("findings")


def test_tables_are_turned_stacked_and_joined():
    tab = Tab().upload("measure,a,b,c\nsim,1,2,3\nreal,1,2,3").set(turned="1")
    assert "tau 1.00" in tab.set(roles="model higher real").text("findings")
    tab.upload("scene,ours,theirs\n1,1,0\n2,1,1").set(roles="trial_id outcomes outcomes")
    assert "ours leads with 100 % of 2 trials" in tab.text("findings")
    tab.upload("name,real\na,1\nb,2\nc,3")
    assert (
        "no column in “mine.txt” that" in tab.upload("name,real\na,1\nb,2", action="join").notes[0]
    )
    tab.upload("name,loss\nx,1\ny,2", action="join").set(roles="model real lower")
    assert "No name is in both" in tab.text("answer")
    tab.upload("name,loss\nc,1\nb,2\na,3\nz,0", action="join").set(roles="model real lower")
    assert "tau 1.00" in tab.text("findings")
    assert "left out: 'z'" in tab.text("notes")


def test_a_papers_layout_and_a_wide_log_give_what_the_command_does():
    layout = b"task,pi0,octo\npick,17/20,9/20\nplace,15/20,8/20"
    tab = Tab().upload(layout).set(roles="model outcomes outcomes")
    assert "say whether “task” names groups or trials" in tab.text("answer")
    found = json.loads(tab.set(roles="by outcomes outcomes").download("json"))
    assert found == audit(layout, wide=True, by="task").to_dict()
    assert [one["trials"] for one in found["across"]["models"]] == [40, 40]
    assert tab.text("findings").startswith("Which model should I take? pi0, on these tasks")
    assert b"overall" in tab.download("latex tasks") and tab.download("svg tasks")

    printed = b"policy,pick,place\npi0,17/20,15/20\nocto,9/20,8/20"
    across = json.loads(tab.upload(printed).set(roles="model task task").download("json"))["across"]
    assert across == found["across"]
    assert across == audit(printed, model="policy", task=["pick", "place"]).to_dict()["across"]

    log, proxies = b"trial,a,b,c\n1,1,1,0\n2,1,0,0", b"policy,loss\nc,3\nb,2\na,1"
    tab.upload(log).upload(proxies, action="join").set(
        roles="trial_id" + " outcomes" * 3 + " lower"
    )
    expected = audit(log, wide=True, trial_id="trial", join=proxies, lower="loss")
    assert json.loads(tab.download("json")) == expected.to_dict()


def test_roles_follow_names_when_either_file_is_replaced():
    real = "name,real\na,3\nb,2\nc,1"
    tab = Tab().upload(real).upload("name,loss,psnr\na,1,3\nb,2,2\nc,3,1", action="join")
    findings = tab.set(roles="model real lower higher").text("findings")
    tab.upload("name,new,psnr,loss\na,0,3,1\nb,0,2,2\nc,0,1,3", action="join")
    assert tab.state["roles"] == "model real skip higher lower"
    assert "tau 1.00" in findings and "tau 1.00" in tab.upload(real).text("findings")
    assert tab.state["roles"] == "model real skip higher lower"


def test_a_typo_in_the_second_file_is_named():
    tab = Tab().upload(TABLE).upload("name,sim,mse\nsecret,1,3\nb,0.55.8,2\nc,3,1", action="join")
    assert "tau" in tab.set(roles="model skip real skip lower").text("findings")
    problem = tab.set(roles="model skip real higher").text("answer")
    assert "In the table of proxies: Row 3, column 'sim': '0.55.8'" in problem


def test_a_second_file_can_be_removed_and_does_not_outlive_its_table():
    def joined():
        return Tab().upload(TABLE, "a.csv").upload("name,loss\nx,1\ny,2", "b.csv", "join")

    tab = joined().set(roles="model higher real")
    assert b"<title>Audit of a.csv</title>" in tab.download("html")
    assert "No name is in both" in tab.set(roles="model higher real lower").text("answer")
    assert "tau 1.00" in tab.ask(act=["unjoin", ""]).text("findings")
    assert tab.state["roles"] == "model higher real" and "b.csv" not in tab.text("layout")
    tab = joined().set(roles="model higher real lower").upload(TABLE, "c.csv")
    assert tab.state["roles"] == "model higher real" and "problem" not in tab.shown["answer"]


def test_two_columns_with_one_role_are_named_and_the_advice_works():
    tab = (
        Tab()
        .upload("policy,cup,lid,n\nA,18,17,20\nB,7,9,20")
        .set(roles="model successes skip trials")
    )
    assert "“cup” and “lid” have it" in tab.ask(act=["assign", "2 successes"]).text("answer")
    assert "“Outcomes count successes”" in tab.set(roles="model task task trials").text("answer")
    assert "Outcomes count successes" in tab.text("layout") and "A series" not in tab.text("layout")
    assert "A, on these tasks" in tab.set(counts="1").text("findings")
    assert "1 task ('cup')" in tab.set(where="'task!=lid'").text("notes")


@pytest.mark.parametrize("roles", ["run model real", "by model real", "model model real"])
def test_a_tallys_file_sets_its_own_roles_and_only_the_race_may_judge_it(roles):
    rows = (f"{n},a,{3 + n % 2},0.05,0,4\n{n},b,{n % 3},0.05,0,4" for n in range(1, 6))
    log = "\n".join(["trial,policy,score,race_alpha,race_low,race_high", *rows])
    tab = Tab().upload(log)
    assert tab.state["roles"] == "trial_id model real skip skip skip"
    assert "No winner: a and b are still in" in tab.text("findings")
    assert "can only be judged round by round" in tab.set(roles=roles).text("answer")
    assert tab.upload(log).state["roles"].startswith("trial_id model real")


def test_a_packed_file_is_charged_for_what_it_unpacks_to(monkeypatch):
    monkeypatch.setattr(uploads.UPLOADS, "reservations", set())
    log = pd.DataFrame({"model": "a" * 50, "hit": np.arange(20_000) % 2})
    packed, as_csv = log.to_parquet(), len(log.to_csv(index=False))
    assert len(packed) < as_csv / 100
    tab = Tab().upload(packed)
    charged = uploads.UPLOADS.reserved
    assert charged == pytest.approx(uploads.GROWTH * as_csv, rel=0.05)
    monkeypatch.setattr(uploads.UPLOADS, "bytes", 1.5 * charged)
    assert "memory for uploads is full" in Tab().upload(packed).text("answer")
    tab.visit.close()
    assert not uploads.UPLOADS.reserved


def counts(models, tasks, name_letters=1):
    """A row for each model, and a column for each task."""
    successes = np.random.default_rng(0).integers(0, 21, (models, tasks))
    names = pd.Index([f"{'m' * name_letters}{n}" for n in range(models)], name="model")
    table = pd.DataFrame(successes, names).add_prefix("t").astype(str) + "/20"
    return Tab().upload(table.to_csv()), "model" + " task" * tasks


def test_an_answer_is_charged_what_it_holds_until_it_is_let_go(monkeypatch):
    monkeypatch.setattr(uploads.UPLOADS, "reservations", set())
    (tab, roles), (late, _), (warm, _) = (counts(20, 8) for _ in range(3))
    warm.set(roles=roles).visit.close()
    tracemalloc.start()
    tab.visit.answer({"page": "audit", "set": {"roles": roles}})
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < uploads.UPLOADS.reserved < 1.5 * held
    assert "Only one column" in tab.set(roles="real real").text("answer")
    assert uploads.UPLOADS.reserved > held  # the work is kept for the next question
    monkeypatch.setattr(uploads.UPLOADS, "bytes", 1.5 * uploads.UPLOADS.reserved)
    assert "memory for uploads is full" in late.set(roles=roles).text("answer")
    assert "tau" in Tab().upload(TABLE).set(roles="model higher real").text("findings")
    tab.visit.close()
    assert not uploads.UPLOADS.reserved
    assert "20 models" in late.set(roles="model").set(roles=roles).text("notes")


@pytest.mark.parametrize(
    "put_away", [lambda tab: tab.ask(act=["example", ""]), lambda tab: tab.upload(TABLE)]
)
def test_an_answer_goes_with_its_table(put_away, monkeypatch):
    monkeypatch.setattr(uploads.UPLOADS, "reservations", set())
    tab, roles = counts(20, 3)
    tab.set(roles=roles)
    assert uploads.UPLOADS.reserved
    put_away(tab)
    assert not uploads.UPLOADS.reserved


def test_a_large_download_waits_for_room_and_gives_it_back():
    tab, roles = counts(20, 3)
    others = uploads.Reservation(uploads.DOWNLOADS, uploads.DOWNLOADS.bytes)
    refused = tab.set(roles=roles).ask(act=["download", "json"]).notes
    small = Tab().download("json")
    others.release()
    assert "others’ large downloads" in refused[0] and small and tab.download("json")
    assert "format" in tab.ask(act=["download", "wrong"]).notes[0]
    assert not uploads.DOWNLOADS.reservations


@pytest.mark.parametrize(
    ("shape", "refusal"),
    [
        ((200, 501), "The table has 501 tasks; the limit is 500."),
        ((251, 400), "The table has 100,400 results (models times tasks); the limit is 100,000."),
        ((200, 500), "times as large as this page can hold. Keep fewer tasks"),
        ((20, 30, 5000), "or shorten their names. The courtyard command takes larger ones."),
    ],
)
@pytest.mark.slow
def test_an_answer_that_would_be_too_large_is_refused_before_it_is_worked_out(
    shape, refusal, monkeypatch
):
    tab, roles = counts(*shape)
    monkeypatch.setattr("courtyard.results.audit.auditor._analysed", None)
    assert refusal in tab.set(roles=roles, all_rows="1").text("answer")


@pytest.mark.parametrize("change", [{"had_upload": "1"}, {"gap": "-1"}, {"roles": "model"}])
def test_a_proxy_that_is_chosen_as_the_answer_goes_is_no_mistake(change):
    assert Tab().set(proxy="4", group="0", **change).notes == []


def test_the_gap_is_in_points_for_rates():
    tab = Tab()
    assert "a rival 2.5 points behind" in tab.set(gap="2,5").text("findings")
    assert "from 0.01 to 100 points" in tab.set(gap="250").text("answer")


def test_a_gap_with_a_thousands_comma_is_not_read_as_a_decimal(tmp_path, capsys):
    rows = [
        f"{name},{n},{low + 400 * n}" for name, low in (("a", 900), ("b", 800)) for n in range(12)
    ]
    table = "\n".join(["model,trial,return", *rows])
    (file := tmp_path / "returns.csv").write_text(table)
    tab = Tab().upload(table).set(roles="model trial_id real")
    roles = ["--model", "model", "--trial-id", "trial", "--real", "return"]

    def advice(gap):
        main(["audit", str(file), *roles, "--gap", gap])
        return tab.set(gap=gap).text("findings"), capsys.readouterr().out

    with_comma, plain, one = map(advice, ("1,000", "1000", "1"))
    assert with_comma == plain
    assert plain[0] != one[0] and plain[1] != one[1]


@pytest.mark.parametrize(
    ("table", "roles"),
    [
        ("m,p,r\na,1,1", "model higher real"),
        ("m,p,r\na,,1\nb,,2\nc,,3", "model higher real"),
        ("m,p,r\na,1,5\nb,1,5\nc,1,5", "model lower real"),
        ("m,p,r\na,1e-90,-1e99\nb,2e-90,1e99\nc,3e-90,0", "model lower real"),
        ("m,p,r\na,inf,1\nb,2,-inf\nc,3,0", "model lower real"),
        ("m,t,r\na,1,yes\na,2,yes\nb,1,no", "model trial_id real"),
        ("m,s,r\na,1,5\nb,1,5", "model run real"),
        ("m,s,p,r\na,1,1,2\na,2,2,3\na,3,4,1\nb,1,1,1", "model step higher real"),
        ("g,m,p,r,n\nx,a,1,1,5\nx,b,2,0,5\ny,a,1,0.2,\ny,b,3,0.4,", "by model higher real trials"),
    ],
)
def test_an_odd_table_has_a_page_and_a_report(table, roles):
    tab = Tab().upload(table).set(roles=roles)
    assert tab.notes == []
    assert "problem" not in tab.shown["answer"]
    if "by" in roles or "step" in roles:
        assert tab.set(group="1").notes == []
    for what in ("html", "json", "csv proxies", "csv models", "csv pairs", "csv overall", "latex"):
        assert tab.download(what)


def test_values_far_from_zero_keep_their_places():
    tab = Tab().upload("m,p,r\na,-123456.1,1\nb,-123456.2,2\nc,-123456.4,3")
    dots = tab.set(roles="model lower real").shown["ranking.dots"]["set"]["data"]
    assert dots["x"] == pytest.approx([-123456.1, -123456.2, -123456.4], abs=1e-4)


def test_a_proxy_that_spans_decades_gets_a_log_axis_and_outcomes_get_error_bars():
    tab = Tab().upload("m,p,r\na,3,9/10\nb,500,5/10\nc,70000,1/10").set(roles="model lower real")
    assert tab.shown["ranking.x.axis"]["set"]["axis_label"] == "p, logarithmic"
    assert tab.shown["ranking.bars"]["set"]["data"]["low"][1] == pytest.approx(23.66, abs=0.01)


def test_the_report_says_what_it_is_of_and_labels_its_dots():
    report = Tab().upload(TABLE, "mine.csv").set(roles="model lower real").download("html").decode()
    words = " ".join(re.sub("<.*?>", "", report).split())
    for fact in (
        "Audit of mine.csv",
        "Proxy: lower is better: proxy",
        "A higher outcome is better",
    ):
        assert fact in words
    assert f"Courtyard {version('courtyard')}" in words
    assert re.search(r'<text class="label"[^>]*>secret<', report)


def test_the_template_is_the_example():
    tab = Tab()
    example, roles = tab.shown["findings"], tab.state["roles"]
    assert tab.upload(tab.download("template")).set(roles=roles).shown["findings"] == example
    assert "its winner, narrow, is 21 points behind big" in tab.text("verdicts").lower()
    assert tab.ask(act=["example", ""]).state["roles"] == roles


def test_a_closed_visit_lets_go_of_its_upload_at_once():
    tab = Tab().upload(TABLE).set(roles="model higher real")
    page = tab.visit._pages["audit"]
    held = [weakref.ref(one) for one in (page.files, page.table, page._auditor)]
    gc.disable()
    try:
        tab.visit.close()
        assert [one() for one in held] == [None] * 3
    finally:
        gc.enable()
