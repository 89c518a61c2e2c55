"""A lecturer and three students."""

import csv
import io
import json
import re
import sys

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from app.site.export import offline_copy
from app.site.menu import PAGES
from tests.serving import ROOT, Server, behind_nginx, fetch, find_nginx, free_port, wait_until

PHONE = {"size": (390, 760), "has_touch": True, "is_mobile": True}
expect.set_options(timeout=30_000)

# Sends messages on a socket of its own, and returns all that came back.
SEND = """([path, messages]) => new Promise((resolve) => {
  const socket = new WebSocket(new URL(path, location.href.replace("http", "ws")))
  const heard = {}
  socket.onopen = () => messages.forEach((message) => socket.send(JSON.stringify(message)))
  socket.onmessage = ({ data }) => {
    if (Object.assign(heard, JSON.parse(data)).heard === messages.length) socket.close()
  }
  socket.onclose = () => resolve(heard)
})"""


def press(tab, label):
    tab.page.get_by_role("button", name=label).locator("visible=true").last.click()


def shows(tab, text, where="#stage"):
    expect(tab.page.locator(where)).to_contain_text(text, use_inner_text=False)


def start_class(visit, url, size=(1280, 720), **options):
    lecturer = visit(url, size=size, **options)
    press(lecturer, "Start a class")
    lecturer.page.click("#class-start")
    shows(lecturer, "Join the class")
    lecturer.code = re.search(r"class=(\w+)", lecturer.page.url)[1]
    return lecturer


def ask(lecturer, key):
    lecturer.page.click("[data-lead=choose]")
    lecturer.page.click(f'[data-question="{key}"]')


def vote(student, choice):
    press(student, choice)
    expect(student.page.locator("#stage [aria-pressed=true]")).to_contain_text(choice)


def counts(tab):
    """Each choice's count in each vote that is shown."""
    rows = tab.page.locator("#stage .split li").all_text_contents()
    return [[int(count) for count in re.findall(r"\((\d+)\)", row)] for row in rows]


def play(student, model):
    press(student, "+5 for every model")
    press(student, f"+20 launches of Model {model}")
    shows(student, "120 launches left")
    press(student, f"Choose Model {model}")
    press(student, f"Commit to Model {model}")
    shows(student, f"You are shipping Model {model}")


def lecture(visit, url, interrupt):
    lecturer = start_class(visit, url)
    link = lecturer.page.get_attribute("#stage .address a", "href")
    assert link == f"{url}?class={lecturer.code}"
    students = ann, ben, phone = visit(link), visit(link), visit(link, **PHONE)
    shows(lecturer, "3 in the room")
    press(lecturer, "Go to the lesson")

    lecturer.enter("k", 20)
    for student in students:
        expect(student.page.locator("#field-k")).to_have_value("20")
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
    phone.page.fill("#own-number", "45")
    phone.page.press("#own-number", "Enter")
    shows(lecturer, "3 of 3 have voted")
    shows(phone, "Counted for “about 50 launches”")
    expect(phone.page.locator("#own-number")).to_have_value("45")
    twin = ann.page.context.new_page()  # another tab is the same voter
    twin.goto(link)
    expect(twin.locator("#stage [aria-pressed=true]")).to_contain_text("about 20 launches")
    twin.close()
    assert counts(lecturer) == [[]] * 4
    press(lecturer, "Show the split")
    shows(phone, "What the room thinks")
    shows(lecturer, "What the room thinks")
    assert counts(lecturer) == counts(phone) == [[1], [2], [0], [0]]

    press(lecturer, "Vote again")
    vote(ann, "about 170 launches")
    vote(phone, "about 170 launches")
    shows(lecturer, "2 of 3 have voted")
    phone.page.goto("about:blank")  # asleep: only the lecturer's browser can speak for this vote
    interrupt(lecturer.code, meanwhile=lambda: press(ben, "about 50 launches"))
    shows(lecturer, "3 of 3 have voted")
    lecturer.reload()
    shows(lecturer, "3 of 3 have voted")
    phone.page.goto(link)
    expect(phone.page.locator("#stage [aria-pressed=true]")).to_contain_text("about 170")
    press(lecturer, "Show the split")
    shows(lecturer, "second vote")
    assert counts(lecturer) == [[1, 0], [2, 1], [0, 2], [0, 0]]
    assert "The answer" not in phone.text("#stage")
    lecturer.page.keyboard.press("PageDown")
    shows(phone, "Right.")
    shows(ben, "Not this time.")
    press(lecturer, "Show the evidence")
    for tab in lecturer, phone:
        expect(tab.page.locator('[data-slot="cost.reply"]')).to_contain_text("The answer")
        expect(tab.page.locator("#tell figure").first).to_be_in_viewport(ratio=0.7)

    press(lecturer, "Game")
    marks = set()
    for student, model in zip(students, (3, 3, 7), strict=True):
        shows(student, "200 launches left")
        marks.add(tuple(student.page.locator(".entrants .marks").all_text_contents()))
        play(student, model)
    assert len(marks) == 1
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
    assert secret not in lecturer.page.content() + lecturer.page.url + saved
    try_to_steer(ann, lecturer.code)
    shows(lecturer, "of 3 picks")

    press(lecturer, "End the class")
    shows(phone, "The class has ended", "#notes")
    assert lecturer.page.evaluate("localStorage.length") == 0
    for tab in lecturer, *students:
        tab.close_after_outage()
    return secret


def try_to_steer(student, code):
    token = json.loads(student.page.evaluate("Object.values(localStorage)[0]"))["token"]
    as_student = [{"token": token}, {"up": False}, {"dissolve": "ended"}]
    assert (
        "could not read"
        in student.page.evaluate(SEND, [f"class/join?code={code}", as_student])["note"]
    )
    as_lecturer = [{"secret": token, "address": "http://localhost/", "host": 0}, {"record": {}}]
    assert (
        student.page.evaluate(SEND, [f"class/lead?code={code}", as_lecturer])["over"] == "refused"
    )


def test_a_lecture_outlives_a_restart(visit):
    with Server() as server:

        def restart(code, meanwhile):
            assert "Traceback" not in server.output
            server.__exit__()
            meanwhile()
            server.__enter__()

        secret = lecture(visit, server.url, restart)
        assert "Traceback" not in server.output
        assert secret not in server.output


def test_a_lecture_behind_nginx_outlives_its_replica_and_goes_back_to_it(visit, needs):
    needs(find_nginx(), "nginx")
    with behind_nginx(replicas=2) as (front, replicas):

        def restart_its_replica(code, meanwhile):
            def process(server):
                return fetch(f"{server.url}class?code={code}").read()

            [holder] = [replica for replica in replicas if process(replica) == process(front)]
            holder.__exit__()
            meanwhile()
            holder.__enter__()
            wait_until(lambda: process(front) == process(holder))

        lecture(visit, front.url, restart_its_replica)
        assert "Traceback" not in replicas[0].output + replicas[1].output


def test_a_proxy_that_would_split_the_class_is_named_and_nothing_is_tallied(visit, needs):
    needs(find_nginx(), "nginx")

    def by_cookie(site):
        return site.replace("hash $courtyard_key", "hash $courtyard_replica")

    with behind_nginx(replicas=2, edit=by_cookie) as (front, _):
        lecturer = visit(front.url)
        press(lecturer, "Start a class")
        lecturer.page.click("#class-start")
        shows(lecturer, "This site would split the class")
        expect(lecturer.page.locator("[data-lead=choose]")).to_be_disabled()
        assert "in the room" not in lecturer.text("body")
        lecturer.close_after_outage()


def test_a_visitor_fetches_nothing_of_a_class_and_can_join_by_typing_its_code(visit, server):
    lecturer, student = start_class(visit, server.url), visit(**PHONE)
    shows(lecturer, "Phones cannot reach this address")
    assert "class" not in student.page.evaluate("`${performance.getEntries().map((e) => e.name)}`")
    press(student, "Class")
    student.page.fill("#class-code", f"{lecturer.code[:4]} {lecturer.code[4:]}".lower())
    press(student, "Join")
    shows(lecturer, "1 in the room")
    assert "class=" not in student.settle().shared()
    press(student, "Leave")
    shows(lecturer, "0 in the room")
    mistyped = visit("?class=AAAAAAAA", **PHONE)
    shows(mistyped, "Class AAAAAAAA is not running here", "#class-bar")
    assert mistyped.page.locator(".veiled").count() == 1
    press(mistyped, "Change the code")
    expect(mistyped.page.locator("#class-code")).to_have_value("AAAAAAAA")
    entries = mistyped.page.evaluate("history.length")
    mistyped.page.fill("#class-code", lecturer.code)
    press(mistyped, "Join")
    shows(lecturer, "1 in the room")
    assert mistyped.page.evaluate("history.length") == entries  # or Back would leave the class


def test_followers_see_the_tours_question_and_its_answer_only_when_it_is_revealed(visit, server):
    lecturer = start_class(visit, server.url, size=(1366, 768))
    phone = visit(f"?class={lecturer.code}", **PHONE)
    press(lecturer, "Go to the lesson")
    question, answer = (phone.page.locator(".tour-text p").nth(n) for n in (0, 1))
    for step, words in (3, "move the goal"), (4, "twice as many"):
        press(lecturer, f"Step {step}")
        expect(question).to_contain_text(words)
        expect(question).to_be_in_viewport()
        press(phone, "Reveal")
        shows(phone, "This waits for the lecturer", "#notes")
        expect(answer).to_be_hidden()
        press(lecturer, "Reveal")
        expect(answer).to_be_visible()
        expect(question).to_be_in_viewport()
    expect(phone.page.locator("figure[data-part=budget]")).to_be_in_viewport(ratio=0.7)

    lecturer.go("check")
    phone.page.locator(".guess .choices button").first.click()
    shows(phone, "This waits for the lecturer", "#notes")
    press(phone, "Look around")
    phone.page.locator(".guess .choices button").first.click()
    shows(phone, "The answer", ".guess >> nth=0")


def test_the_opening_bet_is_put_to_the_room_and_settled(visit, server):
    lecturer = start_class(visit, server.url, size=(1366, 768))
    lecturer.page.goto(f"{server.url}?page=start&beat=5&projector=1&class={lecturer.code}")
    phone = visit(f"?class={lecturer.code}", **PHONE)
    bet, bar = phone.page.get_by_text("Bet on A"), phone.page.locator("#class-bar")
    expect(bet).to_be_visible()
    assert bet.bounding_box()["y"] + bet.bounding_box()["height"] <= bar.bounding_box()["y"]
    press(lecturer, "Ask the room")
    vote(phone, "Model A")
    for label in "Show the split", "Reveal the answer":
        press(lecturer, label)
    shows(phone, "Not this time. The answer: Model B")
    press(lecturer, "Show the evidence")
    for tab in lecturer, phone:
        shows(tab, "is the worse one to plan with", "main")


def test_the_students_link_in_the_lecturers_browser_does_not_take_the_class_over(visit, server):
    lecturer = start_class(visit, f"{server.url}?page=glossary")
    other = lecturer.page.context.new_page()
    other.goto(f"{server.url}?class={lecturer.code}")
    expect(other.locator("#class-bar")).to_contain_text("This browser started the class")
    expect(visit(f"?class={lecturer.code}").page).to_have_title(re.compile("Glossary"))
    shows(lecturer, "1 in the room", "#class-bar")
    other.get_by_text("Lead it from here").click()
    shows(lecturer, "Another tab now leads", "#class-bar")
    other.reload()
    expect(other.locator("#class-bar")).to_contain_text("1 in the room")


def test_a_class_is_resumed_in_another_tab_and_asked_from_a_guess(visit, server):
    lecturer = start_class(visit, server.url)
    first, lecturer.page = lecturer.page, lecturer.page.context.new_page()
    lecturer.page.goto(f"{server.url}?page=check")
    press(lecturer.settle(), "Start a class")
    press(lecturer, f"Resume {lecturer.code}")
    expect(first.locator("#class-bar")).to_contain_text("Another tab now leads this class")
    lecturer.page.click("[data-part=error] .ask-room")
    shows(lecturer, "True or false?")
    first.get_by_text("Lead it from here").click()
    expect(first.locator("#stage")).to_contain_text("True or false?")


def test_a_vote_made_without_a_network_is_sent_when_it_is_back(visit, server):
    lecturer = start_class(visit, server.url)
    phone = visit(f"?class={lecturer.code}", **PHONE)
    ask(lecturer, "check.safe")
    shows(phone, "Your vote")
    phone.page.context.set_offline(True)
    shows(phone, "Reconnecting", "#class-bar")
    press(phone, "False")
    assert "Counted" not in phone.text("#stage")
    phone.page.context.set_offline(False)
    shows(lecturer, "1 of 1 have voted")
    phone.close_after_outage()


def test_panel_serve_and_the_offline_copy_say_why_they_hold_no_class(visit, tmp_path):
    port = free_port()
    command = [sys.executable, "-m", "panel", "serve", "app", "--port", str(port)]
    with Server(command=[*command, "--address", "127.0.0.1"], port=port, cwd=ROOT) as server:
        tab = visit(f"{server.url}app?class=AAAAAAAA")
        shows(tab, "This server holds no classes", "#notes")
        press(tab, "Start a class")
        tab.page.click("#class-start")
        shows(tab, "courtyard serve --room", "#class-problem")
        tab.page.close()
        tab.problems = [text for text in tab.problems if "Failed to load" not in text]
    (tmp_path / "copy.html").write_text(offline_copy([PAGES["glossary"]]), "utf-8")
    tab = visit(f"{(tmp_path / 'copy.html').as_uri()}?page=glossary")
    press(tab, "Start a class")
    shows(tab, "A class needs the Courtyard server", "#class-problem")


@pytest.mark.parametrize(("size", "theme"), [((1280, 720), "light"), ((1024, 768), "dark")])
def test_every_slide_fits_its_screen_and_axe_finds_nothing_serious(visit, server, size, theme):
    look = {"color_scheme": theme, "reduced_motion": "reduce"}
    lecturer = start_class(visit, f"{server.url}?page=glossary", size=size, **look)
    phone = visit(f"?class={lecturer.code}", **PHONE, **look)

    def check(words, tabs=(lecturer, phone)):
        shows(lecturer, words)
        assert lecturer.page.evaluate("stage.scrollHeight <= stage.clientHeight"), words
        for tab in tabs:
            assert tab.page.evaluate("stage.scrollWidth <= innerWidth"), words
            found = Axe().run(tab.page, "#stage, #class-bar").response["violations"]
            serious = [v for v in found if v["impact"] in ("serious", "critical")]
            assert [(v["id"], v["nodes"][0]["html"]) for v in serious] == [], words

    check("1 in the room")
    ask(lecturer, "end.trust")
    vote(phone, "Coverage")
    check("1 of 1 have voted")
    press(lecturer, "Show the split")
    press(lecturer, "Vote again")
    check("Convince your neighbour", [lecturer])
    press(lecturer, "Show the split")
    press(lecturer, "Reveal the answer")
    check("The answer")
    press(lecturer, "Game")
    press(phone, "+5 for every model")
    check("have committed")
    press(phone, "Choose Model 4")
    press(phone, "Commit to Model 4")
    shows(lecturer, "1 of 1 have committed")
    for words in "found the best", "On average the room", "Luck flattered":
        lecturer.page.keyboard.press("ArrowRight")
        check(words)
