"""Guessing on a picture, what stays veiled until then, and designing an exam."""

import math

import pytest

_ANSWER_SHOWS = """({ doc }) => doc.roots()[0].renderers
  .filter(({ tags }) => tags.includes("answer")).map(({ visible }) => visible)"""
_MARK = "({ named }) => ['x', 'y'].map((axis) => named.get('guess.mark').data[axis][0])"


@pytest.mark.parametrize(
    ("page", "chart", "guess", "start", "end", "pick"),
    [
        ("map", "map", "fails", (1, 4), (1, 4), "left"),
        ("why", "reach", "gentle", (7, 1), (7, 1), "far"),
        ("why", "everyone", "gap", (math.log10(128), 52), (math.log10(128), 80), "narrows"),
        ("price", "tell", "cost", (1, 80), (2.2, 80), "170"),
    ],
)
def test_the_truth_is_drawn_over_a_guess_on_the_picture(
    visit, page, chart, guess, start, end, pick
):
    tab = visit(f"?page={page}")
    assert set(tab.in_chart(chart, _ANSWER_SHOWS)) == {False}
    assert not tab.page.is_visible(f"#tools-{chart}")
    tab.page.mouse.move(*tab.point(chart, *start))
    tab.page.mouse.down()
    tab.page.mouse.move(*tab.point(chart, *end), steps=3)
    tab.page.mouse.up()
    for _ in range(2):
        assert tab.settle().state()[guess] == pick
        assert tab.state().get("goal", "series") == "series"
        assert set(tab.in_chart(chart, _ANSWER_SHOWS)) == {True}
        assert tab.in_chart(chart, _MARK) == pytest.approx(end, rel=0.03)
        tab.reload()
    tab.click(f"[data-part={guess}] .if-answered")
    assert set(tab.in_chart(chart, _ANSWER_SHOWS)) == {False}


def test_a_readers_own_settings_lift_no_veil_but_a_link_with_them_does(visit):
    tab = visit("?page=design&named=1").click("a[rel=next]").click("[data-set='size=40']")
    assert "hundreds" not in tab.text()
    assert "hundreds" not in tab.reload().text()
    assert "hundreds" not in tab.back().click("a[rel=next]").text()
    assert tab.state()["size"] == "40"
    assert "hundreds" in visit(tab.page.url).text()
    tab.go("atlas").set(row="compounding")
    assert "times as wrong" not in tab.text() and "mm" not in tab.text("[data-part=exams]")
    assert "times as wrong" in tab.set(drift="skip").text()
    assert "page=price" in tab.click("a.resume").page.url


def test_the_exam_is_found_before_it_is_named_and_checked_one_design_at_a_time(visit):
    tab = visit("?page=design", size=(390, 760))
    for choice, share in (("", 16), ("trials=shared", 70), ("keep=20", 72), ("summary=median", 99)):
        assert "Check it" not in tab.text()
        assert f"{share} % of the yard" in (
            tab.click(f"[data-set='{choice}']") if choice else tab
        ).slot("score")
    assert "near-goal" not in tab.text()
    tab.point("kept", 4, 2)  # which scrolls to it
    assert 0 <= tab.page.locator(".progress").bounding_box()["y"] < 260
    assert "near-goal error" in tab.click("text=Check it on new zoos").text()
    assert 0 <= tab.page.locator("#check").bounding_box()["y"] < 380
    assert "typical new zoo" not in tab.click("[data-set='keep=10']").slot("check")
    tab.click("text=See it beside")
    assert tab.page.locator(".tile").count() == 6
    assert tab.click(".tile").page.locator(".tile").count() == 6
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 390
