import pytest
from playwright.sync_api import expect

import zoo
from zoo.lab import game

MARKUP = "<img src=x onerror=alert(1)>"


def test_a_recipe_joins_the_zoo_and_its_link(visit):
    tab = visit("?page=build").enter("units", 384).enter("trials", 1000).enter("reach", 2)
    row = zoo.train().with_recipe("mine", zoo.Recipe(384, 1000, 2)).grade()["mine"]
    assert tab.slot("a.real") == f"{100 * row['real']:.0f} %"
    assert "✓ Solved" in tab.slot("thrift")
    assert visit(tab.page.url).numbers() == tab.numbers()
    assert len(tab.click("[data-act=retrain]").numbers()["retrains.dots"]["x"]) == 11
    before = tab.numbers()
    assert tab.reload().numbers() == before
    assert visit(f"{tab.page.url}&only=retrains").page.locator("figure:visible").count() == 1
    assert "retrains.dots" not in tab.enter("units", 32).numbers()


def test_a_teachers_file_replaces_the_twelve_and_its_names_stay_text(visit):
    file = f'version = 1\n[[recipe]]\nname = "{MARKUP}"\nunits = 8\n[[recipe]]\nname = "b"'
    tab = visit("?page=build").upload("zoo.toml", file.encode())
    assert tab.numbers()["ranking.dots"]["detail0"] == [MARKUP, "b", "mine"]
    assert MARKUP in tab.tooltip(tab.dot("ranking", 0))
    assert MARKUP in tab.text()


def test_the_game_is_played_to_the_reveal(visit):
    tab = visit("?page=game")
    dealt = game.deal(tab.page.url.partition("code=")[2])
    tab.click("#launch-all").click('[data-argument="4 20"]')
    assert tab.slot("left").startswith("120 launches left")
    spans = tab.numbers()["intervals.spans"]
    assert 0 < spans["high"][3] - spans["low"][3] < 40
    tab.go("price").go("game")
    assert f"{dealt.hits[3, :25].sum()} of 25" in tab.slot("table")
    reveal = tab.click('[data-act=choose][data-argument="4"]').click("#commit").slot("reveal")
    assert f"You chose {dealt.names[3]}, which hits {100 * dealt.truth[3]:.1f} %" in reveal
    assert all(rule in reveal for rule in game.RULES)
    assert visit(tab.page.url).slot("left").startswith("200 launches left")


def test_a_double_click_on_commit_leaves_the_result_in_view(visit):
    tab = visit("?page=game", size=(1280, 800)).click("[data-act=choose] >> nth=11")
    box = tab.page.locator("#commit").bounding_box()
    for _ in range(2):  # as slow as can be: the second lands after the answer
        tab.page.mouse.click(box["x"] + box["width"] - 20, box["y"] + 10)
        tab.settle()
    expect(tab.page.locator("[data-slot=reveal] .figure")).to_be_in_viewport()


@pytest.mark.parametrize("look", ["", "&projector=1"])
def test_the_games_buttons_and_result_are_in_view_at_any_width(visit, look):
    tab = visit(f"?page=game{look}").click("#launch-all").click("[data-act=choose]")
    in_view = """(selector) => [...document.querySelectorAll(selector)].every((part) => {
      const { left, right, top, bottom } = part.getBoundingClientRect()
      return left >= 0 && right <= innerWidth && top >= -1 && bottom <= innerHeight
    })"""
    fits = """() => [document.documentElement, ...document.querySelectorAll("main .card")]
      .every((box) => box.scrollWidth <= box.clientWidth)"""

    def widths():
        for width in 1920, 1366, *range(1100, 360, -74), 360:
            tab.page.set_viewport_size({"width": width, "height": 720})
            tab.page.wait_for_function(fits)
            yield width

    for width in widths():
        last_row = tab.page.locator(".game-models tr").last
        last_row.evaluate("(row) => row.scrollIntoView({ block: 'center' })")
        assert tab.page.evaluate(in_view, ".game-bar > *, tr:last-child button"), width
    assert tab.click("#commit").page.evaluate(in_view, "[data-slot=reveal] .figure")
    assert list(widths())
