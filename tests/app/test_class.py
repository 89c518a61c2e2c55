"""The rules of a live class, and its record."""

import json
import re
import time
from urllib.parse import parse_qsl

import pytest

import zoo
from app.site.classes import classroom, questions, rounds, slides
from app.site.classes.classroom import Classroom
from app.site.classes.codes import code_of
from app.site.classes.questions import QUESTIONS
from app.site.menu import HOME, PAGES
from app.site.visit import Visit
from app.views.guesses import guesses
from courtyard.checks import InputError
from tests.serving import ROOT

COST, SECRET = "price.cost", "0" * 32


def asking(key=COST, secret=SECRET):
    room = Classroom(secret)
    room.put(room.prepare(key))
    return room


def move(room, voter, *moves):
    """Returns the last ballot."""
    return [None, *(room.act(voter, room.open_vote, each, time.time()) for each in moves)][-1]


def through_storage(room):
    """A browser does not keep the order of an object's keys."""
    return Classroom.restored(room.secret, json.loads(json.dumps(room.record(), sort_keys=True)))


def test_a_voter_has_one_ballot_in_each_vote_and_none_once_it_is_shown():
    room = asking()
    move(room, "ann", "pick 0", "pick 1")
    move(room, "ben", "number 140")
    first = room.open_vote
    assert room.current.shown_splits() == []
    room.advance("shown")
    room.advance("open")
    with pytest.raises(InputError, match="had closed"):
        room.act("ann", first, "pick 2", time.time() + 1)
    move(room, "ann", "pick 2")
    assert room.current.shown_splits() == [[0, 1, 1, 0]]
    room.advance("shown")
    assert room.current.shown_splits() == [[0, 1, 1, 0], [0, 0, 1, 0]]
    with pytest.raises(InputError, match="moved on"):
        room.advance("open")


def test_a_vote_that_was_tapped_in_time_counts_whenever_it_arrives():
    room = asking()
    first, tapped = room.open_vote, time.time()
    room.advance("shown")
    room.advance("open")
    room = through_storage(room)
    before = room.version
    room.act("ann", first, "pick 1", tapped)
    room.recall("ben", {first: "2", "9.1 game": "0"})
    assert room.current.votes == [{"ann": 1, "ben": 2}, {}]
    assert room.version != before
    for late in time.time() + 1, float("nan"):
        with pytest.raises(InputError, match="had closed"):
            room.act("cy", first, "pick 1", late)


def test_a_vote_closes_when_its_split_is_shown_and_not_when_its_answer_is(monkeypatch):
    room = asking()
    vote = room.open_vote
    for now, stage in (100, "shown"), (200, "revealed"):
        monkeypatch.setattr(time, "time", lambda now=now: now)
        room.advance(stage)
    with pytest.raises(InputError, match="had closed"):
        room.act("ann", vote, "pick 1", 150)


def test_a_ballot_for_a_round_that_was_lost_does_not_fall_in_the_one_that_took_its_place():
    room, lost = asking(), asking("game").open_vote
    with pytest.raises(InputError, match="no longer has that question"):
        room.act("ann", lost, "pick 1", time.time())
    other = asking()
    other.current.key = "another question"
    move(other, "ann", "pick 1")
    room.absorb(other)
    assert room.current.votes == [{}]


def test_a_commit_that_was_tapped_in_time_counts_after_the_game_has_ended():
    room = asking("game")
    vote, tapped = room.open_vote, time.time()
    room.advance("picks")
    room.advance("regrets")
    room.act("ann", vote, "commit 1", tapped)
    assert "On average the room" in slides.projected(room)


@pytest.mark.parametrize(
    ("typed", "choice"),
    [("12,5", 0), ("12.5", 0), (" 45 launches", 1), ("100", 2), ("1,000", 3), ("1e3", 3)],
)
def test_a_typed_number_counts_for_the_choice_nearest_by_ratio(typed, choice):
    room = asking()
    move(room, "ann", f"number {typed}")
    assert room.current.votes == [{"ann": choice}]
    assert f"for “{room.current.labels[choice]}”" in slides.in_hand(room, "ann")


@pytest.mark.parametrize(
    "bad", ["pick 4", "pick -1", "pick", "number nan", "number -1", "value x", "1 1", ""]
)
def test_a_bad_move_is_refused_and_changes_nothing(bad):
    room = asking()
    with pytest.raises(InputError):
        move(room, "ann", bad)
    assert room.current.votes == [{}]


def test_no_screen_depends_on_the_answer_or_on_others_votes_until_they_are_shown():
    room, other = asking(COST), asking(COST)
    other.current.question = other.current.question._replace(right=0, answer="something else")

    def screens(each):
        return slides.projected(each), slides.in_hand(each, "ann")

    move(other, "ben", "pick 1")
    assert screens(room) == screens(other)
    move(room, "ben", "pick 1")
    for stage, is_alike in ("shown", True), ("revealed", False):
        room.advance(stage)
        other.advance(stage)
        assert (screens(room) == screens(other)) == is_alike


@pytest.mark.slow
@pytest.mark.parametrize("key", QUESTIONS)
def test_every_question_can_be_put_to_the_room(key):
    room = asking(key)
    move(room, "ann", f"pick {room.current.question.right}")
    room.advance("shown")
    room.advance("revealed")
    assert "✓ Right" in slides.in_hand(room, "ann")
    question = QUESTIONS[key]
    page = json.loads(Visit().answer({"page": question.page, "open": 1, "set": question.settings}))
    assert page["notes"] == []
    assert f'data-part="{question.evidence}"' in page["body"] + str(page["frame"].values())


def test_the_tours_third_question_names_the_exam_that_its_first_view_finds_best():
    taus = zoo.train().grade().taus
    assert zoo.train().exams[max(taus, key=taus.get)].name in QUESTIONS["zoo.step3"].text


def test_the_game_has_one_zoo_to_a_class_and_no_way_back():
    room = asking("game")
    game = room.current
    assert (game.dealt.truth != asking("game", "1" * 32).current.dealt.truth).any()
    early = move(room, "ann", "launch all 5")
    move(room, "ann", "launch 2 200")
    room.recall("ann", {room.open_vote: early})
    assert game.moves("ann").spent == (5, 145, *[5] * 10)
    uncommitted = move(room, "ann", "choose 2")
    assert move(room, "ann", "commit 2") == move(room, "ann", "commit 2")  # a double tap
    room.recall("ann", {room.open_vote: uncommitted})
    with pytest.raises(InputError, match="already committed"):
        move(room, "ann", "commit 3")
    seen = slides.in_hand(room, "ann") + slides.in_hand(room, "ben") + slides.projected(room)
    assert not re.search("narrow|confounded|really hits", seen)


def test_the_curse_is_drawn_from_what_each_student_saw():
    room, seen = asking("game"), []
    for voter in map(str, range(40)):
        move(room, voter, "launch all 16")
        hits = [int(n) for n in re.findall(r"(\d+) of 16", slides.in_hand(room, voter))]
        move(room, voter, f"commit {hits.index(max(hits)) + 1}")
        seen.append((max(hits) / 16, room.current.dealt.truth[hits.index(max(hits))]))
    move(room, "blind", "commit 1")
    move(room, "undecided", "launch 1 5")
    room.advance("picks")
    assert "of 41 found the best" in slides.projected(room)
    room.advance("curse")
    slide = slides.projected(room)
    assert f"flattered {sum(measured > true for measured, true in seen)} of 40 picks" in slide
    assert f"{100 * sum(measured for measured, _ in seen) / 40:.1f}" in slide
    assert "1 never launched" in slide
    assert "undecided" not in str(room.table())


@pytest.mark.parametrize("moves", [(), ("commit 1",), ("launch 1 1", "commit 1")])
def test_the_results_can_be_shown_for_a_room_of_one_or_none(moves):
    room = asking("game")
    move(room, "ann", *moves)
    for stage in rounds.Contest.results:
        room.advance(stage)
        assert "<h1>" in slides.projected(room) and "<h1>" in slides.in_hand(room, "ann")


def test_a_record_brings_the_class_back():
    room = asking()
    move(room, "ann", "pick 1")
    room.advance("shown")
    room.put(room.prepare("game"))
    move(room, "ann", "launch 3 20", "commit 3")
    room.return_to(0)
    room.put_on_screens(False)
    room.calls = 2
    again = through_storage(room)
    assert (again.record(), again.table()) == (room.record(), room.table())


@pytest.mark.parametrize(
    "damage",
    [
        {"votes": []},
        {"votes": [{"a": 1}]},
        {"votes": [{"a": "9"}]},
        {"stage": "x"},
        {"question": 1},
        {"closed": []},
        {"closed": ["noon"]},
    ],
)
def test_a_damaged_record_is_refused(damage):
    record = asking().record()
    record["round 0"] |= damage
    with pytest.raises(InputError):
        Classroom.restored(SECRET, record)


@pytest.mark.parametrize("version", ["0_2", "0_3"])
def test_a_class_of_an_earlier_release_resumes_whatever_became_of_its_questions(
    version, monkeypatch
):
    old = json.loads((ROOT / f"tests/app/class_{version}.json").read_bytes())
    for module in questions, slides:
        monkeypatch.setattr(module, "QUESTIONS", {})
    room = Classroom.restored(old["stored"]["secret"], old["stored"]["record"])
    assert code_of(room.secret) == old["code"]
    for each in room, through_storage(room):  # one table is Python's, and one a browser's CSV
        assert cells(each.table()) == cells(old["table"])
    move(room, "cy", "pick 0")  # its last vote is still open
    assert slides.questions(room).count("Start anew") == 1  # the game
    for index in range(len(room.rounds)):
        room.return_to(index)
        assert "<h1" in slides.projected(room) and "<h1" in slides.in_hand(room, "ann")


def cells(table):
    return [[str(cell).removesuffix(".0") for cell in row] for row in table]


def test_a_round_is_kept_and_takes_late_ballots_while_another_is_up():
    room = asking()
    first = room.open_vote
    room.put(room.prepare("game"))
    room.act("ann", first, "value 50", time.time())
    assert room.current.votes == [{}]
    room.return_to(room.find(COST))
    again = Classroom.restored(SECRET, room.record())
    assert (again.open_vote, again.current.votes) == (first, [{"ann": 1}])


def test_a_class_has_limits(monkeypatch):
    monkeypatch.setattr(classroom, "MOST_ROUNDS", 1)
    room = asking()
    with pytest.raises(InputError, match="1 questions at most"):
        room.prepare(COST)
    for voter in range(rounds.MOST_STUDENTS):
        move(room, str(voter), "pick 0")
    move(room, "0", "pick 1")
    with pytest.raises(InputError, match="1,000 ballots"):
        move(room, "late", "pick 0")


def test_a_code_is_its_secrets_alone():
    assert re.fullmatch(r"[A-Z\d]{8}", code_of(SECRET))
    assert code_of(SECRET) == code_of(SECRET) != code_of("1" * 32)


@pytest.mark.slow
def test_the_teaching_plans_links_open_as_written_and_hold_their_answers_back():
    links = re.findall(r"localhost:5006/\?([^) ]+)", (ROOT / "docs/teaching.md").read_text("utf-8"))
    assert links
    for link in links:
        fields = dict(parse_qsl(link))
        page = PAGES[fields.pop("page", HOME)]
        is_guessing = fields.pop("guess", "") == "1"
        assert is_guessing or not guesses([page]), link
        assert fields.keys() <= page.fields().keys() - {g.name for g in guesses([page]).values()}
        assert page().read(fields) == []
