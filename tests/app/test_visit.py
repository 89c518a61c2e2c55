"""What one visit can and cannot do to itself, and to the others."""

import base64
import gc
import json
import weakref

import pytest

import zoo
from app.site import uploads, view_cache
from app.site.menu import PAGES
from app.site.protocol import parsed
from app.site.visit import Visit
from courtyard.pacing import Stopped, paced

RECIPES = b'version = 1\n[[recipe]]\nname = "secret"\nunits = 9\n'


@pytest.fixture(autouse=True)
def nothing_of_other_tests(monkeypatch):
    monkeypatch.setattr(uploads.UPLOADS, "reservations", set())
    view_cache._views.clear()


def ask(visit, page="zoo", **request):
    return json.loads(visit.answer({"page": page, **request}))


def upload(visit, content=RECIPES):
    file = {"name": "f.toml", "content": base64.b64encode(content).decode()}
    return ask(visit, "build", act=["upload", file])


@pytest.mark.parametrize(
    "text",
    [
        "not JSON",
        "[1]",
        pytest.param("[" * 100_000, id="deep"),
        '{"page": ["zoo"]}',
        '{"page": "nowhere"}',
        '{"page": "zoo", "set": [1]}',
        '{"page": "zoo", "set": {"k": {}}}',
        '{"page": "zoo", "act": "x"}',
        '{"page": "zoo", "act": [1, 2]}',
        '{"page": "zoo", "qr": 7}',
        '{"page": "zoo", "qr": "\\ud800"}',
        '{"page": "build", "act": ["upload", {"name": "a", "content": "é"}]}',
        pytest.param(json.dumps({"page": "zoo", "set": {"zoo": "9" * 300_000}}), id="huge"),
    ],
)
def test_a_malformed_request_is_refused_with_a_note_and_is_no_bug(text, caplog):
    answer = json.loads(Visit().answer(parsed(text)))
    assert answer["refused"]
    assert len(answer["notes"]) == 1
    assert len(answer["notes"][0]) < 300
    assert not caplog.records


def test_a_bug_is_logged_and_the_view_called_stale(monkeypatch, caplog):
    def faulty(*_):
        raise ValueError("operands could not be broadcast")

    monkeypatch.setattr(PAGES["build"], "passage", faulty)
    answer = ask(Visit(), "build", open=True)
    assert answer["stale"]
    assert answer["notes"] == [
        "Something went wrong on the server, so this view may be out of date."
    ]
    assert "broadcast" in caplog.text


def test_stopped_work_is_undone():
    visit, checkpoints = Visit(), iter(range(2))
    before = ask(visit, "build", open=True)

    def stop_soon():
        if next(checkpoints, None) is None:
            raise Stopped("stopped")

    with paced(stop_soon):
        answer = upload(visit, RECIPES + b"trials = 3001")
    assert (answer["refused"], answer["notes"]) == (True, ["Stopped."])
    assert answer["state"] == before["state"]
    assert ask(visit, "build")["frame"] == {}
    assert not uploads.UPLOADS.reservations


def test_uploads_share_a_budget_and_give_it_back(monkeypatch):
    monkeypatch.setattr(uploads, "FREE_BYTES", uploads.GROWTH * len(RECIPES))
    monkeypatch.setattr(uploads.UPLOADS, "bytes", 2 * uploads.GROWTH * 100)
    large, (a, b, c) = RECIPES.ljust(100), (Visit(), Visit(), Visit())
    assert "TOML" in upload(a, b"?" * 100)["notes"][0]  # and so it holds nothing
    assert upload(a, large)["notes"] == upload(b, large)["notes"] == []
    assert "memory for uploads is full" in upload(c, large)["notes"][0]
    assert upload(c)["notes"] == []  # a small file always fits
    ask(a, "build", act=["drop_file", ""])
    assert upload(c, large)["notes"] == []
    b.close()
    assert upload(a, large)["notes"] == []
    a.close()
    c.close()
    assert not uploads.UPLOADS.reservations


def send_ahead(visit, content, size):
    chunks = (base64.b64encode(content[at : at + 7]).decode() for at in range(0, len(content), 7))
    for request in ({"announce": size}, *({"chunk": chunk} for chunk in chunks)):
        assert not json.loads(visit.answer_at_once({"page": "build", **request}))["notes"]


def test_a_file_in_chunks_is_reserved_before_the_first_and_is_read_whole(monkeypatch):
    monkeypatch.setattr(uploads, "FREE_BYTES", 0)
    monkeypatch.setattr(uploads.UPLOADS, "bytes", uploads.GROWTH * len(RECIPES))
    visit = Visit()
    send_ahead(visit, RECIPES[:30], len(RECIPES))
    assert "memory for uploads is full" in ask(Visit(), announce=1)["notes"][0]
    assert "secret" in str(upload(visit, RECIPES[30:]))
    assert len(uploads.UPLOADS.reservations) == 1
    visit.close()


@pytest.mark.parametrize(
    ("ending", "note"),
    [
        (lambda visit: upload(visit, b"short"), "did not arrive"),
        (lambda visit: upload(visit, RECIPES), "longer than was announced"),
        (lambda visit: ask(visit, chunk="é"), "could not read"),
        (lambda visit: ask(visit, announce=10**9), "limit of 10 MB"),
        (lambda visit: ask(visit, set={"k": "3"}), ""),
        (lambda visit: visit.close(), ""),
    ],
)
def test_a_file_that_is_not_finished_gives_its_room_back(ending, note):
    visit = Visit()
    send_ahead(visit, RECIPES[:10], len(RECIPES))
    assert note in str(ending(visit))
    assert not uploads.UPLOADS.reservations
    assert "not announced" in ask(visit, chunk="")["notes"][0]


def test_a_second_file_keeps_its_reservation_when_the_first_is_replaced(monkeypatch):
    monkeypatch.setattr(uploads, "FREE_BYTES", 0)
    visit = Visit()

    def held_after(action, table):
        file = {"name": "t.csv", "content": base64.b64encode(table).decode()}
        ask(visit, "audit", act=[action, file])
        return uploads.UPLOADS.reserved / uploads.GROWTH

    real, proxies = b"m,real\na,1\nb,2", b"m,loss\na,30\nb,40"
    assert held_after("upload", real) == len(real)
    assert held_after("join", proxies) == len(real) + len(proxies)
    assert held_after("join", b"\0") == len(real) + len(proxies)  # refused
    assert held_after("upload", real) == len(real) + len(proxies)
    visit.close()


def test_a_public_view_is_worked_out_once(monkeypatch):
    first = ask(Visit(), open=True, set={"k": "37"})
    monkeypatch.setattr(view_cache, "_view", None)
    assert ask(Visit(), open=True, set={"k": "37"}) == first
    assert ask(Visit(), open=True, set={"k": "37", "goal": "3.21,1.23"})["stale"]


def test_visitors_at_one_goal_hold_one_sweep_until_the_last_has_left():
    view = {"goal": "1.25,2", "k": "200"}
    first, second, other_zoo, other_goal, given = pages = [PAGES["zoo"]() for _ in range(5)]
    given.given = zoo.train()
    for page, own in zip(
        pages, ({}, {"k": "900"}, {"zoo": "3"}, {"goal": "moved"}, {}), strict=True
    ):
        assert not page.read(view | own)
    assert first.sweep is second.sweep
    assert all(page.sweep is not first.sweep for page in (other_zoo, other_goal, given))
    assert second.card.real.tolist() == zoo.train().grade(900, view["goal"]).real.tolist()
    held = weakref.ref(first.sweep)
    first.close()
    second.close()
    gc.collect()
    assert held() is None


def test_nothing_of_an_upload_or_a_given_zoo_is_shared():
    uploader = Visit()
    own = Visit(zoo.train().with_model("secret", zoo.Simulator()))
    assert "secret" in str(upload(uploader))
    assert "secret" in str(ask(own, open=True))
    uploader.close()
    assert not view_cache._views
    assert "secret" not in str(ask(Visit(), open=True))
    assert "secret" in str(ask(own, open=True))


@pytest.mark.parametrize("key", PAGES)
@pytest.mark.slow
def test_a_follower_opens_any_page_at_once_and_as_it_would_be_worked_out(key):
    leader, follower = Visit(), Visit()
    state, fields = ask(Visit(), key, open=True)["state"], PAGES[key].fields()
    link = {"page": key, "open": True, "set": {n: state[n] for n in state if fields[n].linked}}
    worked_out = json.loads(leader.answer(link))
    for _ in range(2):  # all of the page comes again
        assert json.loads(follower.answer_at_once(link)) == worked_out
    assert follower._pages[key].snapshot() == leader._pages[key].snapshot()


def test_a_game_without_a_code_is_never_someone_elses():
    opening = {"page": "game", "open": True}
    Visit().answer(opening)
    assert Visit().answer_at_once(opening) is None


def test_an_opening_that_was_corrected_says_so_to_everyone():
    opening = {"page": "audit", "open": True, "set": {"roles": "nonsense"}}
    assert json.loads(Visit().answer(opening))["notes"]
    assert Visit().answer_at_once(opening) is None


def test_a_visit_with_an_upload_is_not_shown_the_public_view():
    uploader, opening = Visit(), {"page": "build", "open": True}
    Visit().answer(opening)
    assert uploader.answer_at_once(opening)
    upload(uploader)
    assert uploader.answer_at_once(opening) is None
    uploader.close()


@pytest.mark.parametrize("key", PAGES)
@pytest.mark.slow
def test_a_move_that_is_answered_at_once_is_answered_the_same(key):
    page, first, second = PAGES[key](), Visit(), Visit()
    page.read({})
    opening = {"open": True, "set": page.state()}
    spell = {name: field.serialise for name, field in page.fields().items()}
    assert ask(first, key, **opening) == ask(second, key, **opening)
    for name, values in page.offline().items():
        moved = ask(Visit(), key, open=True, set=opening["set"] | {name: spell[name](values[0])})
        move = {"page": key, "set": {name: moved["state"][name]}}  # as it has settled
        assert json.loads(first.answer(move)) == json.loads(second.answer_at_once(move))
    assert first._pages[key].snapshot() == second._pages[key].snapshot()


@pytest.mark.parametrize(
    ("page", "action", "argument"),
    [
        ("build", "upload", "text"),
        ("audit", "upload", "text"),
        ("tally", "load", "text"),
        ("audit", "assign", {"name": "f", "content": ""}),
        ("game", "choose", {"name": "f", "content": ""}),
    ],
)
def test_an_action_refuses_text_for_a_file_and_a_file_for_text(page, action, argument):
    answer = ask(Visit(), page, act=[action, argument])
    assert answer["notes"] == ["This page cannot do that."] and answer["refused"]
