"""A lecturer and three students."""

import csv
import io
import json
import re
import time

from playwright.sync_api import expect

from app.site.export import offline_copy
from app.site.menu import PAGES
from tests.browser.accessibility import serious_violations
from tests.browser.classroom import PHONE, ask, counts, join, press, shows, start_class, vote
from tests.serving import ROOT, wait_until

BACKDROP = "getComputedStyle(document.querySelector('#class'), '::backdrop').backgroundColor"
COLLECT_NOTES = """window.allNotes = ""
new MutationObserver(() => (allNotes += document.querySelector("#notes")?.textContent ?? ""))
  .observe(document, { childList: true, subtree: true })"""


def test_a_vote_counts_if_it_was_tapped_in_time_and_a_phone_is_told_if_not(visit, server):
    lecturer = start_class(visit, f"{server.url}?page=glossary")
    phones = early, late, voted = [join(visit, lecturer) for _ in range(3)]
    for phone, days in (early, 1), (late, -1):  # a phone's clock may be far out
        phone.page.clock.set_system_time(time.time() + days * 86400)
        phone.reload()
    ask(lecturer, "price.cost")
    vote(voted, "about 20 launches")
    for phone in early, late:
        shows(phone, "Your vote")
        phone.page.context.set_offline(True)
        shows(phone, "Reconnecting", "#class-bar")
    press(early, "about 50 launches")
    assert "Counted" not in early.text("#stage")
    shows(lecturer, "1 of 3 have voted2 not connected")
    press(lecturer, "Show the split")
    expect(lecturer.page.get_by_text("will still be added")).to_be_visible()
    lecturer.page.wait_for_timeout(500)  # more than the error in a phone's idea of the time
    for phone in early, late:
        press(phone, "about 600 launches")
        phone.page.context.set_offline(False)
        shows(phone, "What the room thinks")
        shows(phone.settle(), "had closed before your last tap", "#notes")
    shows(early, "yours")
    shows(late, "You did not vote")
    expect(lecturer.page.get_by_text("will still be added")).to_be_hidden()
    wait_until(lambda: counts(lecturer) == counts(voted) == [[1], [1], [0], [0]], 30)
    voted.page.add_init_script(COLLECT_NOTES)
    shows(voted.reload(), "yours")
    assert voted.page.evaluate("allNotes") == ""

    late.page.context.set_offline(True)
    press(lecturer, "Save or end")
    assert "about 50 launches,1" in lecturer.download("[data-lead=end]").decode()
    late.page.context.set_offline(False)
    shows(late, "The class has ended", "#notes")
    assert "The class has ended" in late.settle().go("about").text("#notes")
    for phone in phones:
        phone.close_after_outage()


def test_one_press_does_not_end_a_game_that_students_are_still_playing(visit, server):
    lecturer = start_class(visit, f"{server.url}?page=glossary")
    phone = join(visit, lecturer)
    press(lecturer, "Game")
    shows(lecturer, "0 of 1 have committed")
    for key in "ArrowRight", "ArrowRight", "PageDown":
        lecturer.page.keyboard.press(key)
    shows(lecturer, "0 of 1 have committed", "dialog[open]")
    lecturer.page.keyboard.press("Enter")

    phone.page.evaluate("import('core/dom').then(({ note }) => note('Something to read.'))")
    phone.page.evaluate("stage.scrollTo(0, 1e5)")
    last, message = (phone.page.locator(each).last for each in (".entrants button", "#notes"))
    last.scroll_into_view_if_needed()
    assert last.bounding_box()["y"] + last.bounding_box()["height"] <= message.bounding_box()["y"]
    press(phone, "Choose Model 12")
    phone.page.locator('[data-do="commit 12"]').evaluate("(it) => (it.click(), it.click())")
    shows(phone, "Counted")
    shows(lecturer, "1 of 1 have committed")
    lecturer.page.evaluate("document.querySelector('main').ariaBusy = 'true'")
    assert lecturer.page.locator("#progress").bounding_box() is None
    lecturer.page.keyboard.press("ArrowRight")
    shows(phone, "Model 12 was")
    assert phone.text("#notes") == ""


def test_followers_see_the_lecturers_pendulums_and_not_the_lecturers_guess(visit, server):
    lecturer = start_class(visit, f"{server.url}?page=pendulum", animated=True)
    phone = join(visit, lecturer, animated=True)
    phone.page.clock.set_system_time(1e9)  # a phone's clock may be far out
    press(lecturer, "Go to the lesson")
    lecturer.click("[data-choice]")
    shows(phone.reload(), "The answer", ".reply >> nth=0")
    assert not phone.page.locator(
        "[data-choice][aria-pressed=true], .reply .out, .reply .hit"
    ).count()

    def step(tab):
        return float(tab.page.input_value("pendulum-player input"))

    lecturer.page.locator("pendulum-player").scroll_into_view_if_needed()
    shows(lecturer, "Pause", "pendulum-player")
    lecturer.page.fill("pendulum-player input", "40")
    wait_until(lambda: step(phone) == 40, 30)
    for tab in lecturer, phone:  # so that a busy machine's delays are lost in one step
        tab.page.locator("pendulum-player").evaluate("(it) => (it.dataset.stepSeconds = 30)")
    press(lecturer, "Play")
    wait_until(lambda: step(phone) > 40, 30)
    assert abs(step(phone) - step(lecturer)) < 1


def test_a_game_played_alone_is_kept_when_another_begins(visit):
    tab = visit("?page=game&code=FIRST").click("#launch-all").click("text=New game")
    second = tab.click('[data-argument="1 20"]').state()["code"]
    assert tab.back().state()["code"] == "FIRST"
    assert tab.slot("left").startswith("140 launches left")
    assert tab.reload().enter("code", second).slot("left").startswith("180 launches left")


def test_a_code_is_typed_on_a_page_that_shows_nothing_else(visit, server):
    lecturer, student = start_class(visit, server.url), visit(**PHONE)
    shows(lecturer, "Phones cannot reach this address")
    assert "class" not in student.page.evaluate("`${performance.getEntries().map((e) => e.name)}`")
    press(student, "Class")
    assert student.page.evaluate(BACKDROP).startswith("rgb(")  # and not rgba: the page is hidden
    student.page.goto(f"http://{lecturer.text('#stage .address')}")
    assert student.text("body") == "Join a class Type the code that is on the projector. Join"
    student.page.fill("#code", "AAAAAAAA")
    press(student, "Join")
    shows(student, "Class AAAAAAAA is not running here")
    press(student, "Change the code")
    student.page.fill("#code", f"{lecturer.code[:4]} {lecturer.code[4:]} ".lower())
    press(student, "Join")
    shows(lecturer, "1 in the room")
    shows(student, "You are in")
    expect(student.page.locator("main h1")).to_be_hidden()
    press(lecturer, "Go to the lesson")
    expect(student.page.locator("main h1")).to_be_visible()
    assert "class=" not in student.settle().shared()
    press(student, "Leave")
    shows(lecturer, "0 in the room", "#class-bar")
    assert student.enter("k", 20).state()["k"] == "20"


def test_followers_see_the_tours_question_and_its_answer_only_when_it_is_revealed(visit, server):
    lecturer = start_class(visit, server.url, size=(1366, 768))
    phone = join(visit, lecturer)
    press(lecturer, "Go to the lesson")
    lecturer.settle().set(step="1")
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

    press(lecturer, "Step 2")
    expect(answer).to_be_hidden()
    lecturer.settle().click(".tour .ask-room")
    vote(phone, "Imagined success")
    for label in "Show the split", "Reveal the answer":
        press(lecturer, label)
    shows(phone, "Right.")
    press(lecturer, "Show the evidence")
    for tab in lecturer, phone:
        expect(tab.page.locator("[data-part=taus]")).to_be_visible()
        expect(tab.page.locator("[data-part=taus]")).to_be_in_viewport(ratio=0.7)


def test_followers_keep_the_lecturers_place_and_so_does_a_resumed_class(visit, server):
    lecturer = start_class(visit, f"{server.url}?page=end")
    phone = join(visit, lecturer)
    press(lecturer, "Go to the lesson")
    for place in "[data-part=checklist] li >> nth=2", "main table >> nth=0":
        lecturer.settle().page.locator(place).evaluate("(it) => it.scrollIntoView()")
        expect(phone.page.locator(place)).to_be_in_viewport()

    first, lecturer.page = lecturer.page, lecturer.page.context.new_page()
    lecturer.page.goto(server.url)
    press(lecturer.settle(), "Start a class")
    press(lecturer, f"Resume {lecturer.code}")
    expect(first.locator("#class-bar")).to_contain_text("Another tab now leads this class")
    shows(lecturer, "1 in the room", "#class-bar")
    for tab in lecturer, phone:
        expect(tab.page.locator(place)).to_be_in_viewport()


def test_a_class_ends_only_when_the_server_says_so(visit, server):
    lecturer = start_class(visit, f"{server.url}?page=glossary")
    press(lecturer, "Save or end")
    lecturer.page.context.set_offline(True)
    expect(lecturer.page.locator("[data-lead=end]")).to_be_disabled()
    lecturer.page.context.set_offline(False)
    expect(lecturer.page.locator("[data-lead=end]")).to_be_enabled()
    lecturer.page.evaluate("WebSocket.prototype.send = () => {}")
    press(lecturer, "End the class")
    assert (lecturer.text("#notes"), lecturer.page.evaluate("localStorage.length")) == ("", 1)
    lecturer.close_after_outage()


def test_a_class_of_an_earlier_release_is_resumed_with_its_tallies(visit):
    old = json.loads((ROOT / "tests/app/class_0_3.json").read_bytes())
    lecturer = visit("?page=glossary")
    stored = f"courtyard lecturer {old['code']}", json.dumps(old["stored"])
    lecturer.page.evaluate("([key, text]) => localStorage.setItem(key, text)", stored)
    lecturer.page.goto(f"{lecturer.page.url.partition('?')[0]}?class={old['code']}")
    press(lecturer, "Lead it from here")
    shows(lecturer, "2 of 2 have voted")
    press(lecturer.reload(), "Save or end")
    saved = lecturer.download("#class-end .primary").decode("utf-8-sig")
    assert [row[:6] for row in csv.reader(io.StringIO(saved))] == [
        [str(cell) for cell in row[:6]] for row in old["table"]
    ]


def test_the_students_link_in_the_lecturers_browser_does_not_take_the_class_over(visit, server):
    lecturer = start_class(visit, f"{server.url}?page=glossary")
    other = lecturer.page.context.new_page()
    other.goto(f"{server.url}?class={lecturer.code}")
    expect(other.locator("#class-bar")).to_contain_text("This browser started the class")
    expect(other.locator("[data-lead=end]")).to_be_disabled()
    press(lecturer, "Go to the lesson")
    expect(visit(f"?class={lecturer.code}").page).to_have_title(re.compile("Glossary"))
    shows(lecturer, "1 in the room", "#class-bar")
    other.get_by_text("Lead it from here").click()
    shows(lecturer, "Another tab now leads", "#class-bar")
    expect(other).to_have_title(re.compile("Glossary"))
    other.reload()
    expect(other.locator("#class-bar")).to_contain_text("1 in the room")


def test_the_offline_copy_says_why_it_holds_no_class(visit, tmp_path):
    (tmp_path / "copy.html").write_text(offline_copy([PAGES["glossary"]]), "utf-8")
    tab = visit(f"{(tmp_path / 'copy.html').as_uri()}?page=glossary")
    press(tab, "Start a class")
    shows(tab, "A class needs the Courtyard server", "#class-problem")


def test_every_slide_fits_its_screen_and_axe_finds_nothing_serious(visit, server):
    lecturer = start_class(visit, f"{server.url}?page=glossary")
    phone = join(visit, lecturer)

    def check(words, tabs=(lecturer, phone)):
        shows(lecturer, words)
        for width, height, theme in (1280, 720, "light"), (1024, 768, "dark"):
            lecturer.page.set_viewport_size({"width": width, "height": height})
            for tab in tabs:
                tab.page.evaluate(
                    "(theme) => (document.documentElement.dataset.theme = theme)", theme
                )
                assert tab.page.evaluate("stage.scrollWidth <= innerWidth"), words
                assert serious_violations(tab, "#stage, #class-bar") == [], words
            assert lecturer.page.evaluate("stage.scrollHeight <= stage.clientHeight"), words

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
