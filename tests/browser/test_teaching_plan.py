"""The plan in docs/teaching.md, played from its first row to its last."""

import re

from playwright.sync_api import expect

from app.site.classes.questions import QUESTIONS
from tests.browser.classroom import PHONE, counts, play, press, shows, start_class
from tests.serving import ROOT

# Whether the page shows what the question declares as its answer, or as its evidence.
SHOWS_ANSWER = """async ({ name, evidence, settings }) => {
  const { state } = (await import("core/state")).current
  const all = (selector) => [...document.querySelectorAll(`main ${selector}`)]
  const isSeen = (it) => it.offsetHeight && it.checkVisibility({ visibilityProperty: true })
  const isSet = Object.keys(settings).every((key) => key === name || state[key] === settings[key])
  const figures = all(`[data-part="${evidence}"]`).map((it) => it.querySelector(".result") ?? it)
  const answers = all(`:is([data-answer~="${name}"], [data-slot="${name}.reply"] *)`)
  const { chartIn } = await import("charts/charts")
  const [sketch] = all(`[data-sketch][data-part="${name}"] [data-chart]`).map(chartIn)
  const isDrawn = !sketch || sketch.view.model.renderers.some((it) => it.tags[0] && it.visible)
  return [...answers, ...(isSet && isDrawn ? figures : [])].some(isSeen)
}"""
PRESS_EVERYTHING = """() => {
  const controls = "a, button:not([data-choice]), input, label, summary"
  for (const it of document.querySelectorAll(`:is(main, header nav) :is(${controls})`)) it.click()
}"""


def rows():
    """Each row's question, which its link has for a title, or None for the game."""
    plan = re.findall(r"^\| \d+–\d+ \|.*", (ROOT / "docs/teaching.md").read_text("utf-8"), re.M)
    assert len(plan) >= 5
    for row in plan:
        key = re.search(r'"(\w+\.\w+)"\)', row)
        assert key or "**Game**" in row, row
        yield QUESTIONS[key[1]] if key else None


def shows_answer(tab, question):
    declared = {name: getattr(question, name) for name in ("name", "evidence", "settings")}
    return tab.page.evaluate(SHOWS_ANSWER, declared)


def try_to_get_ahead(student, question):
    before = student.settle().state()
    student.page.evaluate(PRESS_EVERYTHING)
    for control in "main input:visible", "main select:visible", "main":
        if student.page.locator(control).count():
            student.page.locator(control).first.press("ArrowRight")
    assert student.settle().state() == before
    shows(student, "Following the lecturer", "#class-bar")
    assert not shows_answer(student, question), question.key
    assert not student.page.locator(".finding:visible").count(), question.key


def put_to_the_room(lecturer, students, question):
    assert question.evidence != question.name, "it has no figure of its own"
    here = f'main [data-question="{question.key}"]'
    lecturer.go(question.page)
    while not lecturer.page.locator(here).count():  # a story or a tour comes to it step by step
        lecturer.page.locator("#onward, [data-tour=next]").first.click()
        lecturer.settle()
    after_an_open_guess = f".guess:has(.reply:empty) ~ [data-part={question.name}]"
    while lecturer.page.locator(after_an_open_guess).count():
        lecturer.click(".guess button.if-open:visible")
    for student in students:
        expect(student.page.locator(here)).to_be_attached()
        expect(student.page.locator(after_an_open_guess)).to_have_count(0)
    laptop, *_, phone = students
    early = phone.page.locator(f'[data-choice^="{question.key} "]')
    if is_early := bool(early.count()):
        early.first.tap()
        shows(phone, "will be your vote", "#notes")
    for student in laptop, phone:
        try_to_get_ahead(student, question)

    lecturer.page.click(f"{here} .ask-room")
    for student in students[:-1] if is_early else students:
        student.page.click('#stage [data-do="pick 0"]')
    shows(lecturer, "3 of 3 have voted")
    press(lecturer, "Show the split")
    shows(phone, "What the room thinks")
    assert counts(phone)[0] == [3]
    assert not shows_answer(phone, question) and "The answer" not in phone.text("#stage")
    press(lecturer, "Reveal the answer")
    shows(phone, question.spoken_answer())
    press(lecturer, "Show the evidence")
    for tab in lecturer, phone:
        expect(tab.page.locator("#stage")).to_be_hidden()
        evidence = tab.page.locator(f'main [data-part="{question.evidence}"]')
        expect(evidence).to_be_in_viewport(ratio=0.7)
        assert shows_answer(tab.settle(), question), question.key


def play_the_game(lecturer, students):
    press(lecturer, "Game")
    for model, student in enumerate(students, 1):
        play(student, model)
    shows(lecturer, "3 of 3 have committed")
    for words in "found the best", "On average the room", "Luck flattered":
        lecturer.page.keyboard.press("PageDown")
        shows(lecturer, words)
    press(lecturer, "Back to the lesson")


def test_no_student_gets_ahead_and_each_question_ends_on_its_evidence(visit, server):
    lecturer = start_class(visit, f"{server.url}?page=glossary", size=(1366, 768))
    link = lecturer.page.get_attribute("#stage .address a", "href")
    students = [visit(link, **own) for own in ({}, {"size": (820, 1100)}, PHONE)]
    shows(lecturer, "3 in the room")
    press(lecturer, "Go to the lesson")
    for question in rows():
        if question:
            put_to_the_room(lecturer, students, question)
        else:
            play_the_game(lecturer, students)
    press(lecturer, "Save or end")
    press(lecturer, "End the class")
    for tab in lecturer, *students:
        shows(tab, "The class has ended", "#notes")
        tab.page.close()
