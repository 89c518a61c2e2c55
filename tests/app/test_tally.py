"""The tally, driven as its script drives it."""

import collections
import html
import json
import re
import threading
from urllib.parse import parse_qsl

import numpy as np
import pytest

from app.pages.tools.tally import TallyPage
from app.pages.tools.tally_fields import setup_link
from app.site.visit import Visit
from app.views.page import Upload
from courtyard.checks import InputError
from courtyard.results.race import Comparison, compare
from courtyard.stats import stopping

COLUMNS = {"model": "policy", "trial_id": "trial"}
# Links of version 0.2.0, with what it said of them. Add to these; never edit one.
STORED = {
    "first=old&second=new&limit=30&started=1&taps=aBaBABaBaBaB": "Stop: new is better.",
    "taps=AbAbAbAbAbAb": "Stop: A is better.",
    "taps=AbAbAbAb": "Go on.",
    "limit=20&taps=AbAbAbAb": "Stop: A is better.",
    "limit=5&alpha=50&started=1&taps=AAAbbb": "Stop: A is better.",
    "first=x&second=x&limit=5&taps=ABabAbaBAB": "The limit is reached, with no winner.",
    "first=a%2C+b&second=%3D1&limit=20&taps=aBaBaBaBa": "Stop: =1 is better.",
    "started=1": "Go on.",
    # And of version 0.3.0.
    "policies=x%0Ay&limit=20&deal=5&taps=AbbAAbbA": "Stop: x is better.",
    "policies=a,b,c&tasks=p%0Aq&scale=0+to+4&deal=4021&taps=c1a4b3b2_2c0_2a3.5_2b4": "Go on.",
}
STORED_RACE = b"""trial,policy,task,score,race_alpha,race_limit,race_low,race_high,race_hidden
1,base,fold,1.0,0.05,30,0,4,1
1,ours,fold,4.0,0.05,30,0,4,1
1,ours,wipe,3.5,0.05,30,0,4,1
1,base,wipe,0.0,0.05,30,0,4,1
2,ours,fold,4.0,0.05,30,0,4,1
"""
STORED_CSV = b"trial,policy,success\n" + b"".join(b"%d,A,1\n%d,B,0\n" % (n, n) for n in range(1, 5))


def opened(**fields):
    page = TallyPage()
    assert page.read(fields) == []
    return page


def from_file(content, **setup):
    page = opened(**setup)
    page.act("load", Upload("tally.csv", content))
    return page


def started(**fields):
    page = opened(**fields)
    page.act("start", "")
    page.deal = "1"  # in place of the random one
    return page


def script(frame):
    return json.loads(html.unescape(re.search("data-race='(.*?)'", frame["verdict"])[1]))


def play(page, score, trials):
    """Tap `score(policy, task)` for each trial that is dealt."""
    for done in range(trials):
        if not (left := script(page.race)["dealt"].split()[done:]):
            break
        letter, _, task = left[0].partition("_")
        outcome = score("abcdefghijkl".index(letter), int(task or 1) - 1)
        tap = f"{letter}{outcome}" if page.scale else letter.upper() if outcome else letter
        assert page.read({"taps": page.taps + tap + left[0][1:]}) == []
    return page


@pytest.mark.parametrize(("link", "headline"), STORED.items())
def test_a_stored_link_gives_the_verdict_that_it_gave(link, headline):
    fields = dict(parse_qsl(link))
    answer = json.loads(Visit().answer({"page": "tally", "open": True, "set": fields}))
    assert answer["notes"] == []
    assert script(answer["frame"])["headline"] == headline
    assert answer["state"]["taps"] == fields.get("taps", "")
    assert script(opened(**answer["state"]).race) == script(answer["frame"])


@pytest.mark.parametrize(("limit", "headline"), [("20", "Stop: A is better."), ("", "Go on.")])
def test_a_stored_csv_waits_for_its_limit_and_gives_the_verdict_that_it_gave(limit, headline):
    page = from_file(STORED_CSV, limit=limit)
    assert (page.deal, page.limit) == ("", limit or "100")
    assert "8 trials are loaded" in page.plan["plan"]
    page.act("start", "")
    assert script(page.race)["headline"] == headline
    assert (
        compare(STORED_CSV, **COLUMNS, real="success", limit=int(page.limit)).headline == headline
    )


@pytest.mark.parametrize("trials", [1, 7, 500])
@pytest.mark.parametrize(
    "settings",
    [
        {"policies": "old, new", "limit": "30", "alpha": "0,7 %"},
        {"policies": '=1+1\na,"b"; c\nNA\n-base', "scale": "-1 to 3", "starts": "20"},
        {"policies": "1\n2\né\t x", "tasks": "fold\n+wipe", "limit": "12"},
        {"policies": "a\nb", "tasks": "x ↓, y ↑, Total", "scale": "0,5 to 4.5"},
    ],
    ids=["exact", "names", "tasks", "scale"],
)
def test_a_saved_tally_gives_the_same_verdict_to_the_command_and_when_loaded(settings, trials):
    stream, page = np.random.default_rng(0), started(**settings)

    def score(policy, _):
        is_good = stream.random() < (0.95 if policy == 1 else 0.1)
        return 1 + 1.5 * is_good if page.scale else is_good

    content = play(page, score, trials).save("").content
    loaded = from_file(content)
    real, by = "score" if page.scale else "success", "task" if page.tasks else None
    shown = Comparison.of(page.log)
    assert (shown.decision != "go on") == (trials == 500)
    for answer in (compare(content, **COLUMNS, real=real, by=by), Comparison.of(loaded.log)):
        assert (answer.headline, answer.rows) == (shown.headline, shown.rows)
        assert (answer.rule, answer.alpha, answer.limit) == (shown.rule, shown.alpha, shown.limit)
    assert loaded.state() == page.state()
    assert loaded.save("").content == content


def test_a_stored_race_opens_whole_and_as_one_tally_however_often():
    state = from_file(STORED_RACE).state()
    assert state == from_file(STORED_RACE).state() and state.pop("deal")
    assert state == {
        **{"policies": "base\nours", "tasks": "fold\nwipe", "scale": "0 to 4", "lower": "0"},
        **{"starts": "", "limit": "30", "alpha": "5", "blind": "1", "taps": "a1b4b3.5_2a0_2b4"},
    }


@pytest.mark.parametrize(
    ("edit", "taps"),
    [
        (lambda text: text, "BaAuAb"),
        (lambda text: text + b"3,x,1\n".replace(b"\n", b",0.05,\n"), "BaAuAbA"),
        (lambda text: text.replace(b"2,x,1", b"2,x,0"), "BaAuAbuuab"),
        (lambda text: text.replace(b",", b";").replace(b"0.05", b"0,05"), "BaAuAb"),
    ],
    ids=["as saved", "a row added", "a score corrected", "semicolons"],
)
def test_a_file_keeps_the_undos_and_its_edits_only_add_to_the_record(edit, taps):
    content = opened(policies="x\ny", deal="9", taps="BaAuAb").save("").content
    page = from_file(edit(content))
    assert (page.policies, page.deal, page.taps) == ("x\ny", "9", taps)


def test_a_file_that_was_made_into_another_race_is_another_tally():
    content = opened(policies="x\ny", deal="9", taps="BaAuAb").save("").content
    page = from_file(content.replace(b",y,", b",z,"))
    assert (page.policies, page.taps) == ("z\nx", "AbBa") and page.deal != "9"


def test_starts_are_drawn_evenly_and_stay_as_the_race_goes_on():
    page = opened(policies="a, b", starts="4", deal="3")
    starts = script(page.race)["starts"]
    assert script(play(page, lambda *_: 1, 30).race)["starts"][: len(starts)] == starts
    counts = collections.Counter(starts)
    assert sorted(counts) == [1, 2, 3, 4] and min(counts.values()) > 40


def test_every_round_is_dealt_whole_and_every_order_is_as_likely():
    orders = collections.Counter()
    for deal in range(15):
        dealt = script(opened(policies="a, b, c", deal=str(deal)).race)["dealt"].split()[:240]
        orders.update(map("".join, np.reshape(dealt, (-1, 3))))
    assert sorted(orders) == ["abc", "acb", "bac", "bca", "cab", "cba"]
    assert 150 < min(orders.values()) <= max(orders.values()) < 250


def test_a_policy_that_has_left_is_dealt_no_more():
    page = play(started(policies="a, b, c"), lambda policy, _: policy < 2, 40)
    (left_at,) = Comparison.of(page.log).dropped.values()
    assert script(page.race)["dealt"].count("c") == left_at


def test_hidden_names_stay_hidden_through_a_file_and_until_the_end():
    page = play(started(policies="ours, theirs", blind="1"), lambda policy, _: not policy, 8)
    assert not re.search("ours|theirs", page.race["standings"] + script(page.race)["headline"])
    assert " of 4" not in page.race["standings"]
    loaded = from_file(page.save("").content)
    assert (loaded.blind, page.save("").name) == (True, "tally-ours-theirs-8.csv")
    page.read({"taps": ""})
    assert "Stop: ours" in play(page, lambda policy, _: not policy, 40).race["verdict"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"limit": "2000"}, "from 5 to 1,000, not 2000"),
        ({"alpha": "60"}, "from 0.1 to 50 %"),
        ({"policies": "alone"}, "2 to 12 policies, not 1"),
        ({"policies": "\n".join("abcdefghijklm")}, "not 13"),
        ({"policies": "ACT\nact"}, "is there twice"),
        ({"policies": "a\n" + "b" * 81}, "80 characters at most"),
        ({"tasks": ",".join(map(str, range(27)))}, "26 tasks at most"),
        ({"starts": "1"}, "from 2 to 10,000"),
        ({"policies": "a, b", "taps": "Ab", "starts": "5"}, "not dealt their starts"),
        ({"scale": "5"}, "the lowest and the highest score"),
        ({"scale": "4 to 0"}, "from low to high"),
        ({"policies": "a, b", "taps": "ABC"}, "more policies or tasks than are named"),
        ({"policies": "a, b", "taps": "a5", "scale": "0,4"}, "another scale"),
    ],
)
def test_a_refused_setting_stays_with_its_message_and_starts_nothing(settings, message):
    page = opened(**settings)
    with pytest.raises(InputError, match=message):
        page.act("start", "")
    assert message in page.plan["plan"]
    assert settings.items() <= page.state().items()
    assert not page.deal and not page.race["verdict"]


def test_a_damaged_tap_or_a_wrong_file_loses_nothing():
    page = started(policies="a, b", taps="AB")
    before = page.state()
    assert len(page.read({"taps": "AB!", "deal": "x"}) + page.read({"taps": "a" * 20_001})) == 3
    assert page.read({"taps": "ABuuu"})
    with pytest.raises(InputError, match=r"outside 0 to 1\. Choose its scale above, and load it"):
        page.act("load", Upload("scores.csv", b"trial,policy,score\n1,a,3\n1,b,0\n"))
    with pytest.raises(InputError, match="has the columns trial, policy"):
        page.act("load", Upload("other.csv", b"trial,name,success\n1,a,1\n1,b,0\n"))
    assert page.state() == before


def test_where_lower_is_better_the_lowest_wins_on_the_page_and_in_its_file():
    page = started(policies="slow, quick", scale="0 to 60", lower="1")
    content = play(page, lambda policy, _: 5 if policy else 55, 60).save("").content
    assert script(page.race)["headline"] == "Stop: quick is better."
    assert compare(content).better == Comparison.of(from_file(content).log).better == "quick"
    assert from_file(STORED_CSV, lower="1").log.rules.lower_is_better


def test_a_link_to_the_setup_names_the_race_and_starts_nothing():
    link = setup_link(["a, b", "c&d"], ["x", "y"], (-1, 2.5), lower_is_better=True)
    page = opened(**dict(parse_qsl(link)))
    assert (page.log.policies, page.log.tasks) == (("a, b", "c&d"), ("x", "y"))
    assert (page.log.rules.range, page.log.rules.limit, page.deal) == ((-1, 2.5), None, "")
    assert page.lower
    assert setup_link(list("abcdefghijklm")) is None


def test_visitors_who_arrive_together_share_one_building_of_the_rule(monkeypatch):
    builders, step = set(), stopping._lowest_affordable

    def watched(*arguments):
        builders.add(threading.current_thread())
        return step(*arguments)

    monkeypatch.setattr(stopping, "_lowest_affordable", watched)
    pages = [opened(limit="91", alpha="3.21") for _ in range(6)]
    threads = [threading.Thread(target=lambda page=page: page.race | page.plan) for page in pages]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(builders) == 1
