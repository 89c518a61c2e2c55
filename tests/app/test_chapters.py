"""What the chapters say, away from their defaults."""

import json

import numpy as np
import pytest
from bs4 import BeautifulSoup

import zoo
from app.charts.board import yard
from app.pages.chapters import ladder
from app.site.menu import PAGES, sections
from app.views import formats, glossary
from app.views.frames import Update
from app.views.guesses import guesses
from courtyard import SERIES_GOAL, Goal, near_goal_error
from courtyard.world.physics import FLIGHT_STEPS, advance
from courtyard.world.task import candidates
from zoo.atlas import contact, modes, myopia, nuisance
from zoo.entrants import intervention_set
from zoo.experiments import median
from zoo.lab import goal_map
from zoo.studies import blocks, census, hits, rematch, shared_set

CHAPTERS = ("ladder", "why", "atlas", "first", "check", "end", "map", "price")


def view(key, **fields):
    """Each slot's words, and each source's columns."""
    page = PAGES[key]()
    assert page.read({name: str(value) for name, value in fields.items()}) == []
    return {
        name: columns(content) if isinstance(content, Update) else words(content)
        for part in page.parts()
        for name, content in getattr(page, part).items()
    }


def columns(update):
    return json.loads(update.json).get("set", {}).get("data")


def words(html):
    return " ".join(BeautifulSoup(html, "html.parser").get_text().split())


@pytest.mark.slow
def test_every_guess_has_one_right_choice_and_gives_a_reason():
    for key, guess in guesses(PAGES[key] for key in CHAPTERS).items():
        (right,) = filter(guess.question.is_right, guess.question.choices)
        page = PAGES[key.partition(".")[0]]()
        page.read({guess.name: right})
        reply = words(getattr(page, f"reply_{guess.name}")[f"{guess.name}.reply"])
        assert reply.startswith("✓ Right."), key
        assert len(reply) > 60, key


def test_the_answers_are_those_that_the_prose_goes_on_to_explain():
    found = guesses(PAGES[key] for key in CHAPTERS)
    right = {
        key: next(filter(guess.question.is_right, guess.question.choices))
        for key, guess in found.items()
    }
    assert right == {
        **{"ladder.lowest": "none", "ladder.enough": "5", "atlas.drift": "250"},
        **{"why.growth": "30", "why.seen": "20", "why.gap": "widens"},
        **{"first.blame": "model", "first.buy": "units", "end.trust": "none"},
        **{f"check.{name}": "no" for name in ("error", "imagined", "safe", "winner")},
        **{f"check.{name}": "1" for name in ("bound", "needed", "gap")},
        **{"map.fails": "left", "map.widest": "intervention", "why.gentle": "far"},
        **{"price.cost": "170", "price.goals": "4", "price.retrained": "35"},
    }


def test_ranking_well_and_finding_the_winner_part_as_the_prose_says():
    study, facts = census.run(), PAGES["end"]().facts()
    best = [max(taus, key=taus.get) for taus in facts["medians"].values()]
    assert best == ["held_out", "intervention", "intervention"]
    yard = facts["medians"]["yard"]["intervention"]  # the price's chart draws the same quantity
    assert yard == pytest.approx(shared_set.run().tau, abs=0.03)
    assert 0 < study.pairs_right("held_out") - study.pairs_right("intervention") < 0.1
    for error, first in (("held_out", "narrow"), ("intervention", "big")):
        assert (study.of(first, error) == study.values(error).min(axis=1)).mean() > 0.75
    for model in ("cautious", "big-cautious"):
        for column, side in (("real", 1), ("held_out", -1), ("intervention", 1)):
            middle = np.median(study.values(column))
            assert side * (np.median(study.of(model, column)) - middle) > 0


def test_a_shared_test_set_finds_the_winner_more_often_than_each_models_own():
    cards = [zoo.train(seed).grade() for seed in census.SEEDS]
    own, shared = (
        sum(card.winners(exam)[0] in card.best_deciders for card in cards)
        for exam in ("held_out", "intervention")
    )
    assert own < len(cards) / 2 < shared
    for key in ("ladder", "check"):
        facts = PAGES[key]().facts()
        assert (facts["wins"], facts["shared_wins"]) == (own, shared)


def test_four_calibrated_members_cover_what_the_ladder_and_the_glossary_say():
    truth, *members = np.random.default_rng(0).normal(size=(5, 200_000))
    covered = np.mean(abs(np.mean(members, 0) - truth) <= 1.645 * np.std(members, 0))
    assert ladder._calibrated_coverage() == pytest.approx(covered, abs=0.004)
    assert f"about {100 * covered:.0f} %" in glossary.MEANINGS["coverage"]


@pytest.mark.parametrize("goal", ["series", "moved"])
def test_the_launches_that_win_are_the_first_dot_above_the_line(goal):
    for k in (2, 5, 6, 7, 8, 64, 128):
        shown = view("ladder", goal=goal, k=k)
        chart = shown["launches.data"]
        above = [
            n for n, tau, bar in zip(chart["x"], chart["y0"], chart["y1"], strict=True) if tau > bar
        ]
        assert above[0] > blocks.EXAM_SIZES[0]  # so the search began low enough
        assert f"{above[0]} real launches per model beat it" in shown["to-win"]


def test_an_empty_ladder_says_why_and_draws_no_agreement():
    shown = view("ladder", goal="moved", k=2)
    assert "all models hit equally often" in shown["zoos.key"]
    assert "τ is undefined" in shown["count"]
    assert set(shown["crossing.models"]["start"]) == {None}
    assert "one nudge" in view("ladder", k=1)["launches.key"]
    assert view("ladder")["zoos.key"] == ""


def test_the_lines_that_cross_are_the_pairs_that_are_counted():
    shown = view("ladder", k=4, zoo=7)
    left, right = (
        np.subtract.outer(*[shown["crossing.models"][end]] * 2) for end in ("start", "end")
    )
    agree, cross = (left * right > 0).sum() // 2, (left * right < 0).sum() // 2
    assert agree + cross < 60  # many tie
    assert f"{agree} agree, {cross} cross" in shown["count"]


@pytest.mark.parametrize(("seed", "held_offline"), [(2, True), (7, False)])
def test_offline_only_the_zoo_in_the_file_invites_a_click(seed, held_offline):
    page = PAGES["ladder"]()
    page.read({"zoo": str(seed)})
    link = BeautifulSoup(page.crossing["count"], "html.parser").a
    assert link.parent.has_attr("data-needs-server") != held_offline


def test_a_saved_chart_holds_numbers():
    assert all(isinstance(tau, float) for tau in view("ladder")["zoos.dots"]["detail2"])


def test_the_use_follows_k():
    shown = view("why", k=2)
    assert len(shown["use.counts"]["x"]) <= 2
    cautious = median(census.run().of("cautious", "real", "series", 2))
    assert f"cautious hits it in {100 * cautious:.0f} %" in shown["on-use"]
    assert "Not one of these" in view("why", goal="moved", k=1)["use.key"]


@pytest.mark.parametrize("model", ["tiny", "mid", "scarce"])
@pytest.mark.parametrize("k", [1, 64])
def test_the_judges_are_called_closer_only_when_they_are(model, k):
    row = zoo.train().grade(k, "moved")[model]
    gaps = [round(100 * abs(row[exam] - row["real"])) for exam in ("judged", "imagined")]
    said = view("why", model=model, goal="moved", k=k)["on-searcher"]
    assert ("are closer" in said, "are further" in said) == (gaps[0] < gaps[1], gaps[0] > gaps[1])


@pytest.mark.parametrize("steps", [5, 40, FLIGHT_STEPS])
def test_the_short_sighted_planners_title_counts_its_balls(steps):
    flights = myopia.run().flights(steps)
    then, last = (SERIES_GOAL.hit(advance(flights, h)).sum() for h in (steps, FLIGHT_STEPS))
    title = view("atlas", row="myopia", myopia=steps)["title0"]
    assert title == f"In the goal: {then} of 100 at step {steps}, and {last} at the end"


def test_the_model_at_the_fork_does_not_beat_the_least_possible_error():
    model, least = modes.run().passed.values.values()
    assert least < model < 1.1 * least


def test_the_bounces_story_owns_up_to_their_share_of_the_average():
    result = contact.run()
    assert (
        f"{result.overall / result.free:.0f} times the error"
        in view("atlas", row="contact")["moral"]
    )


def test_a_models_picks_open_where_they_can_be_shown():
    def link(**fields):
        page = PAGES["first"]()
        page.read(fields)
        return BeautifulSoup(page.chosen["steps"], "html.parser").a["href"]

    assert (
        link(model="cautious", goal="moved") == "?page=why&model=cautious&zoo=2&goal=moved&k=64#log"
    )
    assert link(goal="2,2", zoo="5") == "?a=narrow&zoo=5&goal=2,2&k=64"
    assert "nothing to select" in view("first", goal="0,0,0.01")["on-split"]


def test_the_numbers_beside_the_map_of_medians_are_medians():
    shown = view("map", over="twenty", exam="intervention", goal="6.7,3.9", k=16)
    cards = [zoo.train(seed).grade(16, Goal(6.7, 3.9)) for seed in census.SEEDS]
    taus = np.array([card.taus["intervention"] for card in cards], float)
    assert shown["tau.intervention"] == formats.tau(median(taus))
    assert shown["at-goal"].startswith("In the square at (6.7, 3.9), intervention error has a τ of")


@pytest.mark.parametrize("goal", ["series", "moved"])
def test_the_map_gives_a_preset_goal_the_taus_that_the_answer_does(goal):
    shown = view("map", over="twenty", goal=goal)
    for exam, tau in PAGES["end"]().facts()["medians"][goal].items():
        assert shown[f"tau.{exam}"] == formats.tau(tau)


def test_the_maps_sentences_describe_what_is_drawn():
    found, card = goal_map.survey(2, 64, 0.5), zoo.train().grade(64, Goal(2.1, 3.9))
    shown = view("map", exam="coverage", goal="2.1,3.9")
    assert (
        f"Coverage ranks the models backwards in {100 * found.shares_backwards[1]:.0f} %"
        in shown["shares"]
    )
    assert f"coverage has a τ of {formats.tau(card.taus['coverage'])}" in shown["at-goal"]
    shown = view("map", show="model", goal="2.1,3.9")
    assert "goes to big" in shown["shares"]
    assert all(name in shown["at-goal"] for name in card.best_deciders)
    assert "τ" not in shown["shares"] + shown["at-goal"]
    assert "held-out" not in view("map", show="exam", goal="moved")["at-goal"]


def test_the_code_to_copy_is_the_exam():
    names, card = {"np": np}, zoo.train().with_exam(near_goal_error()).grade()
    page = PAGES["design"]()
    page.read({"named": "1"})
    exec(BeautifulSoup(page.explanation["named"], "html.parser").pre.get_text(), names)
    endings = zoo.train()["mid"].shared_endings, intervention_set().endings
    assert names["near_goal_error"](*endings, (6.6, 2.5)) == pytest.approx(card["mid"]["near_goal"])


def test_the_room_is_led_to_the_exam_that_works():
    page = PAGES["design"]
    assert (page.whose.answer(), page.which.answer()) == ("shared", "both")


def test_only_a_link_gives_the_board_a_sixth_tile():
    assert "near-goal" not in view("zoo")["taus"]
    for key in ("zoo", "build"):
        models = PAGES[key]()
        models.read({"zoo": "5"})
        tau = models.models.with_exam(near_goal_error()).grade(16, "2,2").taus["near_goal"]
        shown = view(key, exam="near_goal", zoo=5, goal="2,2", k=16)
        assert shown["taus"].endswith(f"τ {formats.tau(tau)} near-goal error")
        assert shown["finding"].startswith("Near-goal error picks")


def test_held_out_error_holds_where_gentle_nudges_end_and_the_shared_set_nearly_everywhere():
    assert "in 57 % of the yard, and intervention error in 3 %" in view("map")["shares"]
    taus, is_far = goal_map.survey(2, 64, 0.5).taus[:, 0], goal_map.CENTRES[:, 0] > 4
    assert np.mean(taus[is_far] > 0) > 0.75 > 0.1 > np.mean(taus[~is_far] > 0)
    gentle, _ = hits.run().split_endings(64)
    assert np.mean(gentle[..., 0] > 4) > 0.95


@pytest.mark.parametrize("size", [10, 40, 160])
def test_the_matches_pile_up_as_the_binomial_law_says(size):
    shown, (a, b) = view("price", size=size, played=100), rematch.run().success
    lost, leads = shown["pile.lost"]["x"], shown["pile.lost"]["x"] + shown["pile.won"]["x"]
    assert len(leads) == 100
    assert np.mean(leads) == pytest.approx(100 * (b - a), abs=0.1)
    spread = 100 * np.sqrt((a * (1 - a) + b * (1 - b)) / size)
    assert np.std(leads) == pytest.approx(spread, rel=0.25)
    assert f"has won {100 - len(lost)} of 100" in shown["on-match"]
    balls = np.column_stack([shown["match.balls1"][axis] for axis in "xy"])
    assert f"big hit {SERIES_GOAL.hit(balls).sum()}." in shown["on-match"]


def test_the_prices_sentences_follow_its_numbers():
    assert "1,089, which is fewer" in view("price", confidence=99.9)["on-judge"]
    assert "which is more" in view("price")["on-judge"]
    assert "few hits" not in view("price", power=50)["on-tell"]


def test_the_atlas_opens_on_a_picture_that_shows_its_point():
    result, picture = nuisance.run(), nuisance.ROW.knob.default
    truth, *rebuilt = result.scenes(picture)
    x, y = truth.ring[1]
    rows, columns = truth.pixels.shape
    ball = int(rows * (1 - y / 5)), int(columns * x / 8)
    broken, kept = (scene.pixels[ball] - np.median(scene.pixels) for scene in rebuilt)
    assert kept > 2 * broken


def test_every_nudges_arrow_stays_in_the_chart():
    for launch in range(100):
        for candidate in np.argsort(-np.hypot(*candidates().T))[:40].tolist():
            arrow = yard._flight(launch, candidate)[2]
            for names, (low, high) in (("x0 x1", yard.X_VIEW), ("y0 y1", yard.Y_VIEW)):
                assert all(low < arrow[name][0] < high for name in names.split())


def test_the_main_path_takes_half_an_hour_and_names_the_fields_words():
    path = sections()["Lesson"]
    assert " ".join(page.key for page in path) == "start zoo map why design price pendulum end"
    assert sum(page.minutes for page in path) == 30
    read = ""
    for page in path[1:]:
        html = BeautifulSoup(page().body(), "html.parser")
        for fold in html.select(".fold"):
            fold.clear()
        read += html.get_text()
    for term in (*glossary.TOPICS["What the field calls it"], "model-predictive control"):
        assert term in read


def test_a_tie_on_the_map_is_named_as_one():
    cell = np.flatnonzero(goal_map.survey(2, 64, 0.5).best_models.sum(axis=1) == 2)[0]
    goal = Goal(*goal_map.CENTRES[cell].tolist())
    first, second = zoo.train().grade(64, goal).best_deciders
    assert f"{first} and {second} tie for" in view("map", goal=goal)["here"]
    assert "tie wherever the goal is" in view("map", k=1)["shares"]
