"""The pages, as a browser would ask for them, but without one."""

import base64
import itertools
import json
import random
import re
from html import unescape
from urllib.parse import parse_qsl

import numpy as np
import pytest

import zoo
from app.site.menu import PAGES
from app.site.visit import Visit
from app.views.frames import data
from app.views.paths import ASSETS
from courtyard import InputError
from zoo.lab import game


class Tab:
    def __init__(self, page, given=None, **fields):
        self.page, self.visit, self.shown, self.heard = page, Visit(given), {}, ""
        self.body = self.ask(open=True, set=fields).answer["body"]

    def ask(self, **request):
        text = self.visit.answer({"page": self.page, **request})
        self.answer, self.heard = json.loads(text), self.heard + text
        self.shown |= self.answer["frame"]
        self.notes, self.state = self.answer["notes"], self.answer.get("state")
        return self

    def upload(self, text):
        file = {"name": "mine.txt", "content": base64.b64encode(text.encode()).decode()}
        return self.ask(act=["upload", file])

    def text(self, slot):
        return " ".join(unescape(re.sub("<.*?>", " ", self.shown[slot])).split())


def aimless(tab):
    """What the frames name that is no slot, chart or model of the page."""
    html = tab.body + "".join(value for value in tab.shown.values() if isinstance(value, str))
    places = {
        kind: set(map(unescape, re.findall(f'data-{kind}="(.*?)"', html)))
        for kind in ("slot", "chart")
    }
    drawn = json.dumps([tab.shown.get(chart) for chart in places["chart"]])
    models = set(re.findall(r'"name": "([^"]*)"', drawn))

    def known(content):
        if isinstance(content, str):
            return places["slot"]
        return places["chart"] if "draw" in content else models

    return [name for name, content in tab.shown.items() if content and name not in known(content)]


EDGES = {
    "k": ["1", "2", "128"],
    "goal": ["moved"],
    "zoo": ["1", "20"],
    "p1": ["0", "40", "100", "40.0000001"],
    "p2": ["0", "100"],
    "accuracy": ["0", "50", "100"],
    "clean": ["1", "1000000000"],
    "units": ["1"],
    "trials": ["1"],
    "reach": ["0"],
    "code": ["A", "B"],
}
CHOSEN = "choice", "tabs", "switch", "guess"
FREE_GOALS = ["0,0,0.01", "8,5,2", "4,2.5,2"]


@pytest.mark.parametrize("key", PAGES)
def test_after_any_moves_a_page_shows_what_its_link_would(key):
    chance, page, tab = random.Random(key), PAGES[key](), Tab(key)
    page.read({})
    options = {
        name: [
            *map(field.serialise, field.offered(page)),
            *(EDGES.get(name, []) if (key, name) != ("design", "trials") else []),
        ]
        for name, field in page.fields().items()
        if name != "over"  # twenty maps for each move would be slow
    }
    if key in ("zoo", "first", "map", "design", "build"):
        options["goal"] += FREE_GOALS
    for _ in range(25):
        names = chance.sample(list(options), min(2, len(options)))
        changes = {name: chance.choice(options[name][-4:]) for name in names}
        if key == "build" and changes.get("trials", "1") not in EDGES["trials"]:
            del changes["trials"]
        assert tab.ask(set=changes).notes == [], changes
        fresh = Tab(key, **tab.state)
        assert fresh.state == tab.state
        assert fresh.shown.items() <= tab.shown.items()
        assert aimless(fresh) == []
        assert not re.search(
            r"\b(nan|None|inf)\b", " ".join(v for v in fresh.shown.values() if isinstance(v, str))
        )


@pytest.mark.slow
@pytest.mark.parametrize("key", PAGES)
def test_no_choice_of_any_control_shows_markup_as_text(key):
    page, tab = PAGES[key](), Tab(key)
    page.read({})
    for name, field in page.fields().items():
        for value in [*field.offered(page), field.default] if field.control in CHOSEN else ():
            tab.ask(set={name: field.serialise(value)})
    assert re.findall(r"&lt;/?[a-z]+|&amp;\w+;", tab.heard) == []


@pytest.mark.parametrize("key", PAGES)
@pytest.mark.parametrize(
    "bad", ["nan", "-1e999", "1e30", "<b>", "9" * 5000, "1,2,3,4"], ids=lambda t: t[:7]
)
def test_a_bad_field_falls_back_with_a_note(key, bad):
    for name in PAGES[key].fields():
        tab = Tab(key, **{name: bad})
        if tab.state[name].lower() == bad:  # a game's code or a name may be any short word
            continue
        assert len(tab.notes) == 1, name
        assert tab.notes[0].endswith("instead.")
        assert len(tab.notes[0]) < 300


def test_a_frame_that_names_nothing_is_noticed():
    tab = Tab("zoo")
    tab.shown |= {"verdikt": "words", "yard.gaol": tab.shown["goal"]}
    assert aimless(tab) == ["verdikt", "yard.gaol"]


def test_a_field_refuses_from_python_what_it_refuses_in_a_link():
    page = PAGES["zoo"]()
    for name, bad in (("k", -5), ("k", 2.5), ("a", "nobody"), ("goal", "9,9"), ("zoo", "two")):
        with pytest.raises(InputError):
            setattr(page, name, bad)
    assert page.state() == Tab("zoo").state


def test_a_bad_field_spoils_no_other():
    tab = Tab("zoo", k="99999", a="nobody", goal="4,1.2", launch="7")
    assert [tab.state[name] for name in ("k", "a", "goal", "launch")] == [
        "64",
        "narrow",
        "moved",
        "7",
    ]
    assert "from 1 to 1,024" in tab.notes[0]
    assert "one of tiny, small" in tab.notes[1]


def test_ties_are_explained_in_words():
    tab = Tab("zoo", k="1")
    assert "undefined: every model hits" in tab.text("verdict")
    assert "rates are equal" in tab.text("price")


def test_the_finding_is_true_at_every_setting_and_the_winners_are_starred():
    tab, kinds = Tab("zoo"), set()
    goals, budgets = ("series", "moved", "0,0,0.3", "4,2.5,2"), (1, 2, 4, 16, 64, 128)
    for goal, k, exam in itertools.product(goals, budgets, zoo.EXAMS):
        card = zoo.train().grade(k, goal)
        said = tab.ask(set={"goal": goal, "k": str(k), "exam": exam.key}).text("finding")
        real = dict(zip(card.names, np.round(100 * card.real), strict=True))
        winners, top = card.winners(exam.key), max(real.values())
        picked = sorted({real[name] for name in winners})
        stated = [int(number) for number in re.findall(r"(\d+) %", said)]
        is_level = min(real.values()) == top
        assert stated == [*dict.fromkeys([picked[0], picked[-1]]), *[top] * int(picked[0] < top)]
        assert ("no order" in said) == is_level
        assert (" ties " in said) == (len(winners) > 1 and not is_level)
        assert ("No model does better" in said) == (picked[0] == top and not is_level)
        for names in () if is_level else (winners, card.best_deciders * int(picked[0] < top)):
            assert (
                all(n in said for n in names) if len(names) < 3 else f"{len(names)} models" in said
            )
        labels = tab.shown["ranking.dots"]["set"]["data"]["label"]
        assert [label[2:] for label in labels if label.startswith("★")] == winners
        kinds.add((is_level, len(winners) > 1, picked[0] == top, len(card.best_deciders) > 1))
    assert len(kinds) >= 7
    alone = zoo.Zoo(2, {"exact": zoo.train().with_model("x", zoo.Simulator())["x"]}, card.exams)
    assert Tab("zoo", alone).text("finding") == "No model here can sit held-out error."


def test_the_yard_draws_each_imagined_ending_or_marks_the_wall_that_it_lies_beyond():
    card, tab = zoo.train().grade(128), Tab("zoo")
    cloud = tab.shown["a.launch.cloud"]["set"]["data"]
    endings = np.array([card.shot("narrow", 40, n).imagined_ending for n in range(128)])
    is_inside = ((endings >= 0) & (endings <= (8, 5))).all(axis=1)
    drawn = np.transpose([cloud["x"], cloud["y"]])
    assert cloud["outside"] == (~is_inside).tolist()
    assert drawn[is_inside] == pytest.approx(endings[is_inside], abs=0.005)
    assert all(x in (0, 8) or y in (0, 5) for x, y in drawn[~is_inside])
    shown = tab.ask(set={"launches": "all", "k": "128"}).shown["b.launches.endings"]["set"]["data"]
    shots = [card.shot("big", launch) for launch in range(100)]
    imagined = np.transpose([shown["imagined_x"], shown["imagined_y"]])
    assert imagined == pytest.approx(np.array([s.imagined_ending for s in shots]), abs=0.005)
    misses = card.goal.miss(np.transpose([shown["x"], shown["y"]]))
    assert misses == pytest.approx([shot.real_miss for shot in shots], abs=0.01)


def test_an_array_is_sent_as_the_same_list_would_be():
    column = np.random.default_rng(0).choice([1 / 3, 1e6 + 0.1, 0, np.nan, np.inf, -2.5], 300)
    assert data(x=column) == data(x=column.tolist())


def test_numbers_that_lie_close_together_stay_apart_in_a_frame():
    close = [-123456.11, -123456.12, -123456.19]
    assert json.loads(data(x=close).json)["set"]["data"]["x"] == close


@pytest.mark.parametrize(
    "link",
    sorted(
        {
            unescape(link)
            for file in (
                *ASSETS.glob("lesson/*.md"),
                *ASSETS.parent.glob("docs/*.md"),
                ASSETS.parent / "README.md",
            )
            for link in re.findall(
                r'(?:href="|5006/)\?([^"{)`>\s]+)[")`>]', file.read_text("utf-8")
            )
        }
    ),
)
def test_every_link_in_the_lesson_and_the_docs_opens(link):
    fields = dict(parse_qsl(link.partition("#")[0]))
    tab = Tab(fields.pop("page", "zoo"), **fields)
    assert tab.notes == []
    assert fields.keys() <= {*tab.state, "projector", "guess", "theme", "frame", "only", "hide"}


def test_a_zoo_from_python_shows_its_model_and_its_exam():
    @zoo.exam(better="lower")
    def first_pick(sitting):
        return int(sitting.plan.picks[-1, 0])

    mine = zoo.train().with_model("exact", zoo.Simulator()).with_exam(first_pick)
    tab = Tab("zoo", mine, a="exact", exam="coverage")
    assert (tab.notes, tab.text("a.exam"), tab.text("a.real")) == ([], "does not apply", "85 %")
    assert "over 12 models" in tab.text("verdict")
    assert "over 13 models" in tab.ask(set={"exam": "first_pick"}).text("verdict")


def test_mids_recipe_gives_mids_numbers_and_one_luck_gives_twins():
    for luck, other in (("0", "mid"), ("1", "twin")):
        tab = Tab("build", luck=luck, b=other)
        for name in ("{}.exam", "{}.real", "{}.real-miss"):
            assert tab.shown[name.format("a")] == tab.shown[name.format("b")]
        a, b = (tab.shown[f"{side}.budget.curves"]["set"]["data"] for side in "ab")
        assert (a["real"], a["imagined"]) == (b["real"], b["imagined"])


def test_a_recipe_file_is_its_visitors_alone_and_a_faulty_one_loses_nothing():
    tab = Tab("build").upload(
        'version = 1\n[[recipe]]\nname = "<i>secret"\n[[recipe]]\nname = "Mine"'
    )
    assert (tab.notes, tab.state["a"], tab.state["b"]) == ([], "mine", "<i>secret")
    assert tab.text("a.real") != tab.ask(set={"units": "4"}).text("a.real")
    assert "&lt;i&gt;secret" in tab.shown["a.choice"]
    assert "mine (file)" in tab.shown["a.choice"]
    assert "secret" not in Tab("build").heard
    assert (
        "did you mean 'units'"
        in tab.upload('version = 1\n[[recipe]]\nname = "x"\nunit = 3').notes[0]
    )
    assert tab.state["b"] == "<i>secret"
    assert tab.ask(act=["retrain", ""]).notes == []
    assert tab.ask(open=True).state["units"] == "64"
    assert "secret" not in tab.ask(act=["drop_file", ""]).shown["a.choice"]


def test_the_game_tells_no_truth_before_the_commit():
    tab, dealt = Tab("game", code="class"), game.deal("CLASS")
    for model in (1, 2, 3):
        tab.ask(act=["launch", f"{model} 90"])
    assert tab.text("left").startswith("0 launches left")
    assert "too few launches" in tab.ask(act=["launch", "4 1"]).notes[0].lower()
    assert not re.search(r"\b(narrow|plenty|confounded)\b", tab.heard)
    assert tab.shown["intervals.marks"]["set"]["data"]["x"] == []
    assert f"{dealt.hits[2, :20].sum()} of 20" in tab.text("table")
    tab.ask(act=["commit", "3"])
    assert f"chose {dealt.names[2]} , which hits {100 * dealt.truth[2]:.1f} %" in tab.text("reveal")
    assert "already committed" in tab.ask(act=["commit", "1"]).notes[0]
    assert tab.ask(set={"code": ""}).shown["reveal"] == ""


@pytest.mark.parametrize("key", ["zoo", "audit"])
def test_no_sentence_breaks_between_a_number_and_its_percent_sign(key):
    html = " ".join(value for value in Tab(key).shown.values() if isinstance(value, str))
    words = re.sub("<.*?>", "", html)
    assert "95\N{NO-BREAK SPACE}% interval" in words
    assert re.findall(r".{20}\d %", words) == []
