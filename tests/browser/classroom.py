"""What a lecturer and students do, for the tests of a class."""

import re

from playwright.sync_api import expect

PHONE = {"size": (390, 760), "has_touch": True, "is_mobile": True}
expect.set_options(timeout=60_000)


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


def join(visit, lecturer, **options):
    """On a phone. It comes in by a page without charts, which is quick to open."""
    home = lecturer.page.url.partition("?")[0]
    return visit(f"{home}?page=glossary&class={lecturer.code}", **PHONE, **options)


def ask(lecturer, key):
    lecturer.page.click("[data-lead=choose]")
    lecturer.page.click(f'[data-listed="{key}"]')


def vote(student, choice):
    press(student, choice)
    expect(student.page.locator("#stage [aria-pressed=true]")).to_contain_text(choice)


def counts(tab):
    """Each choice's count in each vote that is shown."""
    rows = tab.page.locator("#stage .split li").all_text_contents()
    return [[int(count) for count in re.findall(r"\((\d+)\)", row)] for row in rows]


def commit(student):
    press(student, re.compile("Choose Model 1$"))
    press(student, "Commit to Model 1")


def play(student, model):
    press(student, "+5 for every model")
    press(student, f"+20 launches of Model {model}")
    shows(student, "120 launches left")
    press(student, f"Choose Model {model}")
    press(student, f"Commit to Model {model}")
    shows(student, f"You are shipping Model {model}")
