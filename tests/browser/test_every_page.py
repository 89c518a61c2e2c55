"""What every page must do. Each is opened once, for all of its checks."""

import pytest

from app.site.menu import PAGES
from app.views.guesses import guesses
from tests.browser.accessibility import serious_violations

PARTS_THAT_FAIL_ALONE = """async () => {
  const { update } = await import("core/preferences")
  const { announce } = await import("core/state")
  document.querySelector("[data-share]").click()
  return [...document.querySelectorAll("#share-parts input")].filter((tick) => {
    update({ only: tick.value })
    for (const step of ["answered", "opened"]) announce(step) // lifts veils, opens folds
    const parts = [...document.querySelectorAll(`main [data-part="${tick.value}"]`)]
    const isShown = parts.some((part) => part.checkVisibility())
    return !isShown || !tick.parentElement.textContent.trim()
  }).map((tick) => tick.value)
}"""
CLICK_ALL = "(all) => all.forEach((each) => each.click())"


def check_charts_are_drawn(tab):
    for chart in tab.page.locator("[data-chart]:visible").all():  # some were drawn in a fold
        assert chart.locator("canvas").first.bounding_box()["width"] > 200


def check_both_themes_are_accessible(tab):
    assert serious_violations(tab) == []
    tab.page.dispatch_event("[data-toggle=theme]", "click")  # it may be folded into the menu
    assert serious_violations(tab.settle(), only_colours=True) == []


def check_charts_have_tables(tab):
    for figure in tab.page.locator("figure:has(.menu):visible").all():
        figure.locator("summary").click()
        figure.locator("[data-chart-tool=table]").click()
        assert tab.page.locator("#table td").count() > 1
        tab.page.keyboard.press("Escape")


def check_it_fits_a_phone(tab):
    tab.page.set_viewport_size({"width": 390, "height": 800})
    assert tab.settle().page.evaluate("document.documentElement.scrollWidth") <= 390


@pytest.mark.parametrize("key", PAGES)
def test_a_page_with_all_of_it_open(visit, key):
    skipped = "".join(f"&{guess.name}=skip" for guess in guesses([PAGES[key]]).values())
    tab = visit(f"?page={key}{skipped}{'&played=100' * (key == 'price')}")
    folds = tab.page.locator(".fold > summary")
    folds.evaluate_all(CLICK_ALL)
    check_charts_are_drawn(tab.settle())
    check_both_themes_are_accessible(tab)
    check_charts_have_tables(tab)
    check_it_fits_a_phone(tab)
    folds.evaluate_all(CLICK_ALL)
    assert tab.page.evaluate(PARTS_THAT_FAIL_ALONE) == []
