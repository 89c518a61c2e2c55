"""The main path, followed by "next" from the opening to the answer."""

from collections import Counter

from app.site import menu
from tests.browser.test_start import screens

PATH = menu.sections()["Lesson"]
MOST_WORDS = 5000
OPEN_GUESS = ".guess:visible:has(.reply:empty)"


def words_in(lines):
    return sum(any(map(str.isalnum, word)) for line in lines.elements() for word in line.split())


def lines_of(tab, selector="main"):
    return Counter(tab.page.inner_text(selector).splitlines())


def read_story(tab):
    lines = Counter()
    for screen in screens(tab):
        lines |= lines_of(screen)
    for exam in tab.page.locator(".story-exams button").all():
        exam.click()
        lines |= lines_of(tab.settle())
    return lines


def read_board(tab):
    lines = lines_of(tab)
    lines |= lines_of(tab.click('[data-set="goal=moved"]'), ".tour")
    return lines


def read_design(tab):
    lines = lines_of(tab)
    for choice in ("trials=shared", "keep=20", "summary=median", "checked=1&named=1"):
        lines |= lines_of(tab.click(f'[data-set="{choice}"]'))
    return lines


def read_chapter(tab):
    """Answer each guess, and check that it held back its own result and nothing else."""
    assert tab.page.locator("main figure:visible").count(), "it opens on an empty box"
    assert tab.page.is_visible(".finding")
    while tab.page.locator(OPEN_GUESS).count():
        name = tab.page.locator(OPEN_GUESS).first.get_attribute("data-part")
        evidence = f'[data-answer~="{name}"] > :visible'
        assert tab.page.locator(evidence).count() == 0
        assert tab.click(f'.guess[data-part="{name}"] .choices button').page.is_visible(evidence)
    for chart in tab.page.locator("[data-chart]:visible").all():  # most were drawn while veiled
        chart.locator("canvas").first.wait_for()
        assert chart.locator("canvas").first.bounding_box()["width"] > 200
    first_figure = "scrollY + document.querySelector('main figure').getBoundingClientRect().top"
    assert tab.page.evaluate(first_figure) < 1.5 * tab.page.viewport_size["height"]
    return lines_of(tab)


def read_the_path(tab):
    """From the opening, where the tab must be."""
    words, width = {}, tab.page.viewport_size["width"]
    for page in PATH:
        assert tab.page.title().startswith(page.title)
        assert f"{page.minutes} minutes" in tab.text() or page.key == "zoo"
        read = {"start": read_story, "zoo": read_board, "design": read_design}.get(
            page.key, read_chapter
        )
        words[page.key] = words_in(read(tab))
        assert tab.page.locator(".fold[open]").count() == 0
        assert tab.page.evaluate("document.documentElement.scrollWidth") <= width
        assert tab.text("#notes") == ""
        assert words[page.key] / page.minutes < 230, words
        if page is not PATH[-1]:
            question = tab.text("a.next span")
            assert tab.click("a[rel=next]").text("h1") == question or page.key == "start"
            assert tab.page.evaluate("scrollY") == 0
    assert tab.page.locator("a[rel=next]").count() == 0
    assert sum(words.values()) <= MOST_WORDS, words


def test_next_leads_from_the_opening_to_the_answer_in_5000_words(visit):
    read_the_path(visit("?page=start"))
