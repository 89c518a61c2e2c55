"""The price and Paying less, read as their visitors would."""

import html
import itertools
import json
import re

import numpy as np
import pytest

from app.pages.chapters.paying import PayingPage
from app.pages.chapters.price import PricePage
from zoo.studies import savings


def opened(kind, **fields):
    page = kind()
    assert page.read({name: str(value) for name, value in fields.items()}) == []
    return page


def words(passage):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", passage)).split())


def columns(update):
    return json.loads(update.json)["set"]["data"]


@pytest.mark.parametrize(
    ("fields", "part", "expected"),
    [
        (
            {"p1": 99.9, "p2": 99.5},
            "tell",
            "2,934 launches each That is enough to tell 99.9 % from 99.5 %",
        ),
        ({"p1": 95.4, "p2": 94.6}, "tell", "95.4 % from 94.6 %"),
        ({"p1": 0, "p2": 100}, "tell", "3 launches each .* exact test"),
        ({"p1": 40}, "tell", "The two rates are equal"),
        ({"p1": 40.0000001}, "tell", "More than a trillion"),
        ({}, "judge", r"228 launches each .* would take 1,089"),
        ({"accuracy": 52}, "judge", "as 50.2 % and 49.6 %"),
        ({"p1": 80, "p2": 20, "accuracy": 100}, "judge", "^3 launches each"),
        ({"confidence": 99.9}, "judge", "at least 99.9 % of the time"),
        ({"accuracy": 30}, "judge", "no better than a coin"),
    ],
)
def test_the_price_is_true_away_from_its_defaults(fields, part, expected):
    assert re.search(expected, words(getattr(opened(PricePage, **fields), part)[f"on-{part}"]))


@pytest.mark.parametrize(("clean", "bound"), [(1, "95.0"), (100, "2.95"), (10**9, "0.000000300")])
def test_a_clean_run_has_a_bound_of_three_digits(clean, bound):
    assert f"Below {bound} %" in words(opened(PricePage, clean=clean).clean_run["on-clean"])


@pytest.mark.parametrize("part", ["tell", "judge"])
@pytest.mark.parametrize(
    ("p1", "p2", "alpha"), [(55, 40, 5), (90, 40, 10), (10, 90, 5), (100, 0, 50), (0, 1, 0.01)]
)
def test_each_curve_first_reaches_its_level_at_its_mark(part, p1, p2, alpha):
    frame = getattr(opened(PricePage, p1=p1, p2=p2, alpha=alpha), part)
    curve, level = columns(frame[f"{part}.data"]), columns(frame[f"{part}.level"])["y"]
    first = np.argmax(np.array(curve["y0"]) >= level)
    assert [curve["placed"][first]] == pytest.approx(columns(frame[f"{part}.mark"])["x"], abs=1e-4)


def test_no_button_of_the_contest_skips_the_temptation():
    page = opened(PayingPage)
    while "Stop here" not in (moves := page.contest["contest-moves"]):
        page.read({"played": re.findall(r"played=(\d+)", moves)[-1]})
    assert "the test reports a gap" in words(page.contest["on-contest"])
    page.read({"played": "200"})
    assert "In the end the test reports no gap" in words(page.contest["on-contest"])


def test_the_chapters_claims_about_its_models_hold():
    study = savings.run()
    separate, paired = study.prices("cautious", "narrow")
    assert paired < 0.7 * separate
    separate, paired = study.prices("tiny", "mid")
    assert paired >= separate
    worth = {j: study.assisted(v, 50, 200)[1].worth.mean() for j, v in study.verdicts.items()}
    assert worth["tiny"] < 52 and worth["big-cautious"] > 100
    assert study.verdicts["narrow"].mean() > study.rate("narrow") + 0.2
    for every in (200, 10):
        stops = savings.peeking(every).stops(study.paths("narrow", 4000, savings.PLANNED))
        shown = words(opened(PayingPage, looks=every).peek["on-peek"])
        assert 100 * np.mean(stops > 0) == pytest.approx(int(shown.split()[0]), abs=2)


@pytest.mark.parametrize("judge", ["big-cautious", "narrow", "tiny", "exact"])
def test_the_measurement_on_show_is_a_typical_one(judge):
    frame = opened(PayingPage, judge=judge).judged
    spans, (truth,) = columns(frame["judged.spans"]), columns(frame["judged.rule"])["x"]
    assert spans["low"][-1] < truth < spans["high"][-1]


def test_the_race_keeps_the_best_and_counts_what_it_saves():
    frame = opened(PayingPage).racing
    lanes, study = columns(frame["race.lanes"]), savings.run()
    assert (lanes["model"][0], lanes["state"][0]) == (max(study.hits, key=study.rate), "still in")
    saved = 12 * savings.PLANNED - sum(lanes["played"])
    assert saved > 0.4 * 12 * savings.PLANNED
    assert words(frame["on-race"]).startswith(f"{saved:,} launches saved")
    assert words(opened(PayingPage, rounds=0).racing["on-race"]).startswith("0 launches saved")


def test_pairing_is_said_to_cost_more_exactly_where_it_does():
    study = savings.run()
    for one, other in itertools.combinations(study.hits, 2):
        separate, paired = study.prices(one, other)
        said = words(opened(PayingPage, one=one, other=other).pairing["on-pairs"])
        assert ("costs more" in said) == bool(paired and paired > separate)
        if "costs more" in said:
            assert np.corrcoef(study.hits[one], study.hits[other])[0, 1] < 0.12


def test_a_judge_that_helps_has_a_wider_gap_than_any_that_does_not():
    gaps = {True: [], False: []}
    for judge in savings.run().verdicts:
        said = words(opened(PayingPage, judge=judge).judged["on-judged"])
        if_hit, if_not = map(int, re.findall(r"(\d+) % do", said))
        gaps["shrinks" in said].append(if_hit - if_not)
    assert min(gaps[True]) > max(gaps[False]) + 10
