"""The opening's words and pictures, against the physics and the scorecard."""

import math
import re
from html import unescape

import numpy as np
import pytest

import zoo
from app.pages.start import BEATS, LAUNCH, MODELS, THIRD, StartPage
from courtyard import SERIES_GOAL, endings
from courtyard.stats.ranks import pair_counts
from courtyard.world.task import BENCHMARK
from zoo.lab.rolls import planned


@pytest.fixture(scope="module")
def card():
    return zoo.train().grade()


def told(beat, **fields):
    page = StartPage()
    assert page.read({"beat": BEATS.index(beat) + 1, **fields}) == []
    return page.story


def words(html):
    return " ".join(unescape(re.sub("<.*?>", "", html)).split())


def marks(story, kind):
    classes = re.findall(r'class="(.*?)"', story["scene"])
    return sum(set(kind.split()) <= set(names.split()) for names in classes)


def test_the_balls_that_are_drawn_end_where_the_planner_scored_them(card):
    for model in MODELS.values():
        for launch in range(BENCHMARK.count):
            roll = planned(card, model, launch)
            assert roll.miss == pytest.approx(card.shot(model, launch).real_miss, abs=1e-9)
            assert roll.hit == card.hits(model)[launch]
            assert (np.diff(roll.path[:, 0]) > 0).all()


def test_the_reply_to_any_nudge_is_true(card):
    nudges = [
        (0, 0),
        (0, 0.55),
        (3, -3),
        *np.random.default_rng(0).uniform(-1, 1, (20, 2)).round(2),
    ]
    state, model = BENCHMARK.states()[[LAUNCH]], zoo.train()[MODELS["b"]].model
    for x, y in nudges:
        [end], [guess] = endings(state, [(x, y)]), model.predict(state, np.array([(x, y)], float))
        aimed, imagined = (words(told(b, nudge=f"{x},{y}", done=1)["reply"]) for b in BEATS[:2])
        hit = SERIES_GOAL.hit(end)
        assert ("It’s in" if hit else f"{SERIES_GOAL.miss(end):.2f} m") in aimed
        assert f"{'in' if hit else 'outside'} the goal, {math.dist(end, guess):.2f} m" in imagined


@pytest.mark.parametrize(("bet", "said"), [("a", "You lost"), ("b", "You won"), ("none", "A hit")])
def test_each_bet_gets_its_own_reply(bet, said):
    story = told("race", bet=bet, done=1)
    assert words(story["reply"]).startswith(said)
    assert "A hit the goal 24 times and B hit it 45 times" in words(story["reply"])
    assert (marks(story, "roll a in"), marks(story, "roll b in")) == (24, 45)


def test_nothing_is_given_away_before_the_bet():
    assert not re.search(r"narrow|\b24\b", words("".join(told("wager", bet="a").values())))


def test_what_the_text_takes_for_granted_holds(card):
    a, b, third = (card[name] for name in (*MODELS.values(), THIRD))
    assert a["held_out"] < b["held_out"] < third["held_out"]
    assert b["real"] > a["real"] > third["real"]
    assert a["beyond_log"] > 0.5
    assert all(card.shot(name, 40).imagined_miss < card.goal.radius for name in MODELS.values())
    assert [card.hits(name)[40] for name in MODELS.values()] == [False, True]


def test_the_picture_has_a_crossing_for_each_pair_that_tau_counts_against(card):
    story = told("count", done=1)
    agree, cross, tie = pair_counts(card.merit("held_out"), card.real)
    assert marks(story, "knot") == cross
    assert [marks(story, f"model {kind}") for kind in ("agree", "cross", "tie")] == [
        agree,
        cross,
        tie,
    ]
    assert f"that is {card.taus['held_out']:+.2f}" in words(story["reply"])


@pytest.mark.parametrize("beat", BEATS)
def test_no_two_marks_of_a_scene_share_a_key(beat):
    for fields in ({}, {"done": 1, "budget": 64, "bet": "a", "pair": "agree"}):
        keys = re.findall(r'data-key="(.*?)"', told(beat, **fields)["scene"])
        assert len(keys) == len(set(keys)) > 0
