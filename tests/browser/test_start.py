"""Start here, played as a newcomer would."""

import pytest

from app.pages.start import BEATS, StartPage
from app.site.export import offline_copy
from tests.browser.accessibility import serious_violations

START = "?page=start"
LAPTOP, PHONE, SMALL_PHONE = (1366, 768), (390, 844), (360, 640)
CONTROLS = ":is(a[href], button, input, select, summary, [tabindex='0']):visible"
MOVING = "document.querySelector('.story').getAnimations({ subtree: true }).length"


def reply(tab):
    tab.page.wait_for_selector(".story-reply p")
    return tab.slot("reply")


def drag(tab, x, y):
    """Pull the arrow to a nudge of (x, y) m/s, without letting go."""
    place = tab.page.evaluate(
        """([x, y]) => {
          const arrow = document.querySelector("[data-key=aim]"), { scale } = arrow.dataset
          const tip = new DOMPoint(x * scale, -y * scale).matrixTransform(arrow.getScreenCTM())
          return [tip.x, tip.y]
        }""",
        [x, y],
    )
    tab.page.hover("#aim")
    tab.page.mouse.down()
    tab.page.mouse.move(*place, steps=3)
    return tab.settle()


def let_go(tab):
    tab.page.mouse.up()
    return tab.settle()


def assert_all_in_view(tab):
    size = tab.page.viewport_size
    for selector in ("h1", "#picture", ".story-words", ".story-moves"):
        box = tab.page.locator(selector).bounding_box()
        where = (tab.text("h1"), selector)
        assert 0 <= box["x"] <= size["width"] - box["width"], where
        assert 0 <= box["y"] <= size["height"] - box["height"], where


def screens(tab, bet="a"):
    """Take the offered move again and again, and stop at each screen."""
    while not tab.page.locator("a[rel=next]").count():
        yield tab
        tab.click(f"#onward, [data-move='bet={bet}'], [data-move='pair=agree']")
    yield tab


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
def test_the_first_screen_has_three_controls_besides_the_menu(visit, size):
    page = visit(START, size=size).page
    menu = page.locator(f"nav {CONTROLS}, .skip, footer a").count()
    assert page.locator(CONTROLS).count() - menu == 3


def test_by_pointer_with_a_losing_bet_and_on_to_the_zoo(visit):
    tab = visit(START)
    assert "outside the goal" in reply(let_go(drag(tab, 0.5, -0.5)))
    assert "It’s in" in reply(let_go(drag(tab, 0, 0.55)))

    ring = tab.click("#onward").page.locator("[data-key='imagined b']")
    before = ring.bounding_box()
    assert drag(tab, 0, 1).slot("reply") == ""
    assert ring.bounding_box()["y"] < before["y"] - 20  # it follows the hand
    assert "is called a world model" in reply(let_go(tab))

    tab.click("#onward").click("#slider-budget")
    assert tab.page.locator("[data-key^=candidate]").count() == int(tab.state()["budget"]) > 1

    read = " ".join(screen.text() for screen in screens(tab))
    for idea in (
        "You lost the bet",
        "tested on its own kind of log",
        "That’s right",
        "Kendall’s τ",
    ):
        assert idea in read
    assert "τ = −0.11" in tab.click("[data-set='exam=imagined']").page.text_content("#picture")

    assert tab.click("a[rel=next]").state()["exam"] == "held_out"  # as the tour's first step says


def test_by_keyboard_with_a_winning_bet(visit):
    tab = visit(START)

    def tab_to(selector):
        for _ in range(12):
            if tab.page.locator(f"{selector}:focus").count():
                return tab
            tab.page.keyboard.press("Tab")
        pytest.fail(f"Tab does not reach {selector}")

    tab_to("#aim")
    for key in ["ArrowRight"] * 3 + ["ArrowDown"] * 3:
        tab.page.keyboard.press(key)
    assert "It’s in" in reply(tab.press("Enter"))
    assert tab.state()["nudge"] == "0,0.6"

    read = ""
    tab_to("#onward")
    while tab.state().get("beat"):
        read += tab.text()
        assert_all_in_view(tab)
        if not tab.page.locator("#onward").count():
            tab_to(".story-moves .act:last-child")
        tab.press("Enter")  # the focus is never lost
    assert "You won the bet" in read
    assert "Look again" in read
    assert tab.page.title().startswith("The zoo")


@pytest.mark.parametrize(("size", "theme"), [(SMALL_PHONE, "dark"), (PHONE, "light")])
def test_every_screen_fits_a_phone_and_axe_finds_nothing_serious(visit, size, theme):
    tab = visit(START, size=size, has_touch=True, color_scheme=theme)
    for screen in screens(tab):
        assert_all_in_view(screen)
        assert serious_violations(screen) == []
    assert tab.state()["beat"] == str(len(BEATS))
    for exam in tab.page.locator(".story-exams button").all():
        exam.click()
        assert_all_in_view(tab.settle())


def test_a_tap_plays_a_nudge_and_the_reply_waits_for_the_ball(visit):
    tab = visit(START, size=PHONE, has_touch=True, animated=True)
    tab.page.wait_for_selector(".story:not(.rolling)")
    tab.page.tap("#picture", position={"x": 130, "y": 110})
    ball = tab.page.locator("[data-key^=flight].roll circle")
    start = ball.bounding_box()
    assert not tab.page.is_visible(".story-reply")
    assert reply(tab)
    assert ball.bounding_box()["x"] > start["x"] + 20


def test_nothing_moves_for_a_reader_who_asks_for_that(visit):
    tab = visit(f"{START}&beat=4").click("#onward")
    assert tab.page.is_visible(".story-reply")
    assert tab.page.evaluate(MOVING) == 0


def test_a_reader_in_a_hurry_skips_the_rolling_and_not_the_reply(visit):
    tab = visit(f"{START}&beat=4", animated=True)
    tab.page.context.new_cdp_session(tab.page).send(
        "Animation.setPlaybackRate", {"playbackRate": 0}
    )
    assert tab.click("#onward").page.evaluate(MOVING) > 100
    assert tab.text("#onward") == "Skip the wait"
    assert "45 of 100 launches" in reply(tab.click("#onward"))


def test_the_beat_and_the_bet_survive_reload_and_back(visit):
    tab = visit(f"{START}&beat=5").click("[data-move='bet=b']")
    tab.click("#onward").click("#onward")
    assert "You won the bet" in reply(tab.reload())
    assert "You won the bet" in reply(tab.go("glossary").back())
    assert "You are backing B" in reply(tab.click("#back"))


def test_the_browsers_back_and_forward_turn_the_storys_pages(visit):
    tab = visit(f"{START}&beat=5").click("[data-move='bet=b']").click("#onward")
    assert "You are backing B" in reply(tab.back())
    assert tab.forward().text("h1") == "Same launch, two models"


def test_offline_the_reader_chooses_among_prepared_nudges(visit, tmp_path):
    file = tmp_path / "lesson.html"
    file.write_text(offline_copy([StartPage]), "utf-8")
    tab = visit(file.as_uri() + START, offline=True)
    assert tab.page.is_visible(".prepared")
    assert "It’s in" in reply(let_go(drag(tab, 0.07, 0.52)))
    assert tab.state()["nudge"] == "0,0.6"
    tab.page.focus("#aim")
    assert tab.press("ArrowUp").state()["nudge"] == "0,0.9"
    assert "You won the bet" in " ".join(screen.text() for screen in screens(tab, "b"))
    assert tab.click("[data-reset]").state() == StartPage().state()
    assert tab.text("#notes") == ""
