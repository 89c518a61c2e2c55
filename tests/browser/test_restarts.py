"""What readers and a class keep when their server goes, and another takes its place."""

import csv
import io
import json
import re
import time

import pytest
from playwright.sync_api import expect

from tests.browser.classroom import (
    ask,
    commit,
    counts,
    join,
    play,
    press,
    shows,
    start_class,
    vote,
)
from tests.serving import Proxy, Server, before_replicas, fetch, find_nginx, wait_until

FILL_STORAGE = """() => {
  for (let size = 2 ** 23, n = 0; size >= 1; ) {
    try { localStorage.setItem(`filler ${n++}`, "x".repeat(size)) } catch { size /= 2 }
  }
}"""


@pytest.fixture(scope="module")
def replicas():
    with (
        Server("--prefix", "/courtyard", path="/courtyard/") as one,
        Server("--prefix", "/courtyard", path="/courtyard/") as two,
    ):
        yield one, two
        assert "Traceback" not in one.output + two.output


@pytest.fixture
def front(replicas):
    """The first replica, until it is killed and started as the second."""
    with Proxy(replicas[0]) as proxy:
        yield proxy


def test_pages_come_back_as_they_were_after_a_restart(visit, front, replicas):
    tabs = [
        visit(f"{front.url}?goal=moved").enter("k", 20),
        visit(f"{front.url}?page=game").click("#launch-all"),
        visit(f"{front.url}?page=audit").upload("t.csv", b"m,judged,real\na,1,1\nb,2,3\nc,3,2"),
    ]
    tabs[2].upload("refused.csv", b"no table")
    tabs.append(visit(f"{front.url}?page=audit").upload("dropped.csv", b"m,r\na,1"))
    tabs[3].click("[data-act=example]")
    before = [(tab.text(), tab.numbers()) for tab in tabs]
    front.kill()
    for tab in tabs:
        tab.page.get_by_text("The connection to the server is lost").wait_for()
    front.start(replicas[1])
    assert [(tab.settle().text(), tab.numbers()) for tab in tabs] == before
    assert tabs[0].enter("k", 64).slot("b.real") == "32 %"
    assert tabs[0].text("#connection") == ""
    for tab in tabs:
        tab.close_after_outage()


def test_a_lecture_outlives_a_restart(visit, front, replicas):
    lecturer = start_class(visit, front.url)
    link = lecturer.page.get_attribute("#stage .address a", "href")
    assert link == f"{front.url}?class={lecturer.code}"
    students = ann, ben, phone = visit(link), join(visit, lecturer), join(visit, lecturer)
    shows(lecturer, "3 in the room")
    press(lecturer, "Go to the lesson")

    lecturer.enter("k", 20)
    for student in students:
        expect(student.page.locator("#field-k")).to_have_value("20")
    press(ann, "Look around")
    ann.enter("k", 7)
    lecturer.go("glossary")
    expect(ben.page).to_have_title(re.compile("Glossary"))
    assert ann.state()["k"] == "7"
    press(lecturer, "Call back")
    expect(ann.page).to_have_title(re.compile("Glossary"))

    ask(lecturer, "price.cost")
    vote(ann, "about 600 launches")
    vote(ann, "about 20 launches")
    vote(ben, "about 50 launches")
    phone.page.fill("#own-number", "abc")
    phone.page.press("#own-number", "Enter")
    shows(phone, "Type a number in digits", "#notes")
    phone.page.fill("#own-number", "45")
    phone.page.press("#own-number", "Enter")
    shows(lecturer, "3 of 3 have voted")
    shows(phone, "Counted for “about 50 launches”")
    expect(phone.page.locator("#own-number")).to_have_value("45")
    assert phone.text("#notes") == ""
    twin = ann.page.context.new_page()  # another tab is the same voter
    twin.goto(f"{link}&page=glossary")
    expect(twin.locator("#stage [aria-pressed=true]")).to_contain_text("about 20 launches")
    twin.click('[data-do="pick 3"]')
    shows(ann, "Counted for “about 600 launches”")
    vote(ann, "about 20 launches")
    twin.close()
    assert counts(lecturer) == [[]] * 4
    press(lecturer, "Show the split")
    shows(phone, "What the room thinks")
    shows(lecturer, "What the room thinks")
    assert counts(lecturer) == counts(phone) == [[1], [2], [0], [0]]

    press(lecturer, "Vote again")
    vote(phone, "about 170 launches")
    shows(lecturer, "1 of 3 have voted")
    phone.page.goto("about:blank")  # asleep: only the lecturer's browser can speak for this vote
    lecturer.page.context.set_offline(True)
    shows(lecturer, "stored in this browser", "#class-bar")
    vote(ann, "about 170 launches")  # and only her own browser for this one
    front.kill()
    press(ben, "about 50 launches")
    front.start(replicas[1])
    lecturer.page.context.set_offline(False)
    shows(lecturer, "3 of 3 have voted")
    lecturer.reload()
    shows(lecturer, "3 of 3 have voted")
    phone.page.goto(f"{link}&page=glossary")
    expect(phone.page.locator("#stage [aria-pressed=true]")).to_contain_text("about 170")
    press(lecturer, "Show the split")
    shows(lecturer, "second vote")
    assert counts(lecturer) == [[1, 0], [2, 1], [0, 2], [0, 0]]
    assert "The answer" not in phone.text("#stage")
    lecturer.page.keyboard.press("PageDown")
    shows(phone, "Right.")
    shows(ben, "Not this time.")

    press(lecturer, "Game")
    marks = set()
    for student, model in zip(students, (3, 3, 7), strict=True):
        shows(student, "200 launches left")
        marks.add(tuple(student.page.locator(".entrants .marks").all_text_contents()))
        play(student, model)
    assert len(marks) == 1
    shows(lecturer, "3 of 3 have committed")
    ask(lecturer, "price.cost")  # each round is as it was left
    shows(phone, "Right.")
    assert counts(phone) == [[1, 0], [2, 1], [0, 2], [0, 0]]
    press(lecturer, "Game")
    shows(lecturer, "3 of 3 have committed")
    shows(ben.reload(), "You are shipping Model 3")
    press(lecturer, "Show the picks")
    shows(lecturer, "of 3 found the best model")
    press(lecturer, "Did the room beat")
    shows(lecturer, "shortlist, then halve")
    press(lecturer, "Were the picks")
    shows(lecturer, "of 3 picks")
    assert lecturer.page.locator(".skyline i").count() == 3

    press(lecturer, "Save or end")
    saved = lecturer.download("#class-end .primary").decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(saved)))
    assert [int(row["students"]) for row in rows[:8]] == [1, 2, 0, 0, 0, 1, 2, 0]
    results = {(row["measured (%)"], row["true (%)"]) for row in rows[8:]}
    for student in students:
        own = re.findall(r"[\d.]+", student.text("#stage .figures"))
        assert (own[0], own[1]) in {tuple(f"{float(n):.1f}" for n in pair) for pair in results}

    kept = lecturer.page.evaluate("Object.values(localStorage)[0]")
    secret = json.loads(kept)["secret"]
    assert secret not in lecturer.page.content() + lecturer.page.url + saved + replicas[0].output

    press(lecturer, "End the class")
    shows(phone, "The class has ended", "#notes")
    shows(lecturer, "The class has ended", "#notes")
    assert lecturer.page.evaluate("localStorage.length") == 0
    for tab in lecturer, *students:
        tab.close_after_outage()


def test_a_full_storage_is_named_and_a_class_that_is_gone_is_not_awaited_for_ever(
    visit, front, replicas
):
    lecturer = start_class(visit, f"{front.url}?page=glossary")
    ended = start_class(visit, f"{front.url}?page=glossary")
    voter, asleep = join(visit, lecturer), join(visit, ended)
    shows(asleep, "You are in")
    asleep.page.context.set_offline(True)
    press(ended, "Save or end")
    press(ended, "End the class")
    shows(ended, "The class has ended", "#notes")
    lecturer.page.evaluate(FILL_STORAGE)
    press(lecturer, "Game")
    play(voter, 2)
    shows(lecturer, "1 of 1 have committed")
    shows(lecturer, "storage is full", "#notes")
    voter.close_after_outage()

    front.kill()
    shows(lecturer, "Reconnecting. The votes so far are only in this tab", "#class-bar")
    front.start(replicas[1])
    press(lecturer, "Save or end")
    assert "The game,1" in lecturer.download("#class-end .primary").decode()
    asleep.page.context.set_offline(False)
    shows(asleep, "Waiting for the lecturer", "#class-bar")
    asleep.page.clock.set_system_time(time.time() + 60)
    press(asleep, "Explore the lesson")
    for tab in lecturer, ended, asleep:
        tab.close_after_outage()


def test_behind_nginx_a_class_outlives_its_replica_and_goes_back_to_it(visit, replicas, needs):
    needs(find_nginx(), "nginx")

    def retrying_soon(site):
        return site.replace(":5006;", ":5006 fail_timeout=1s;")

    with (
        Proxy(replicas[0]) as one,
        Proxy(replicas[1]) as two,
        before_replicas(one, two, retrying_soon) as front,
    ):
        for path in ("", "static/js/bokeh.min.js"):
            response = fetch(front.url + path, **{"Accept-Encoding": "gzip"})
            assert response.headers["Content-Encoding"] == "gzip"

        def replica_of(cookie):
            return fetch(f"{front.url}health", Cookie=f"courtyard_replica={cookie}").read()

        def process(server):
            return fetch(f"{server.url}class?code={lecturer.code}").read()

        reached = [{replica_of(cookie) for _ in range(3)} for cookie in range(30)]
        assert {len(replicas_seen) for replicas_seen in reached} == {1}
        assert len(set.union(*reached)) == 2
        lecturer = start_class(visit, f"{front.url}?page=glossary")
        ann, ben = join(visit, lecturer), join(visit, lecturer)
        press(lecturer, "Game")
        commit(ann)
        shows(lecturer, "1 of 2 have committed")
        ann.close_after_outage()

        holder, behind = (
            (one, replicas[0]) if process(one) == process(front) else (two, replicas[1])
        )
        holder.kill()
        shows(ben, "Reconnecting", "#class-bar")
        commit(ben)
        shows(lecturer, "2 of 2 have committed")
        holder.start(behind)
        wait_until(lambda: process(front) == process(holder))
        lecturer.page.wait_for_event("websocket", timeout=60_000)
        press(lecturer, "End the game")
        shows(ben, "Model 1 was")
        shows(lecturer, "of 2 found the best")
        press(lecturer, "Back to the lesson")
        lecturer.settle().go("about")
        expect(ben.page).to_have_title(re.compile("About"))
        for tab in lecturer, ben:
            tab.close_after_outage()


def test_a_proxy_that_would_split_a_class_is_named_and_nothing_is_tallied(visit, replicas, needs):
    needs(find_nginx(), "nginx")

    def by_cookie(site):
        return site.replace("hash $courtyard_key", "hash $courtyard_replica")

    with before_replicas(*replicas, edit=by_cookie) as front:
        lecturer = visit(f"{front.url}?page=glossary")
        press(lecturer, "Start a class")
        lecturer.page.click("#class-start")
        shows(lecturer, "This site would split the class")
        expect(lecturer.page.locator("[data-lead=choose]")).to_be_disabled()
        assert "in the room" not in lecturer.text("body")
        lecturer.close_after_outage()
