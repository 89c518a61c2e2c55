"""One tally in several tabs, links and files."""

import json
import random

import pytest
from playwright.sync_api import expect

from tests.browser.test_paying import PHONE

LINK = "?page=tally&policies=a%0Ab%0Ac&deal=7&alpha=0.1"
# While `isCut`, a new socket never opens.
CUTTABLE = """window.WebSocket = new Proxy(WebSocket, {
  construct: (Real, given) => window.isCut ? { close() {}, send() {} } : new Real(...given)
})"""
CUT = "is => { window.isCut = is; dispatchEvent(new Event(is ? 'offline' : 'online')) }"
PRESS = """(selector) => {
  const button = document.querySelector(selector)
  button.removeAttribute("aria-disabled") // without waiting out the guard against double taps
  button.click()
}"""
# As version 0.3.0 stored it. Never edit it.
STORED = {
    "fields": {
        "policies": "ours\ntheirs\nbase",
        "tasks": "fold\nwipe",
        "scale": "0 to 4",
        "limit": "30",
        "alpha": "5",
        "blind": "0",
        "deal": "4021",
        "taps": "c1a4b3b2_2c0_2a3.5_2b4",
    },
    "title": "ours, theirs, base",
    "summary": "7 trials.",
    "savedAt": 1798700000000,
}


def shows_trial(tab, number):
    expect(tab.page.locator(".pad .round")).to_contain_text(f"Trial {number},", timeout=30_000)


def dealt(tab):
    return json.loads(tab.page.get_attribute("[data-race]", "data-race"))


def press(tab, *selectors):
    for selector in selectors:
        tab.page.evaluate(PRESS, selector)
    return tab


def test_no_trial_is_lost_doubled_or_revived_over_two_tabs(visit):
    first = visit(LINK)
    first.page.context.add_init_script(CUTTABLE)
    tabs, cut = [first.reload(), first.twin(first.page.url)], set()
    order = dealt(first)["dealt"].split()
    stream, truth, links = random.Random(1), [], [first.page.url]
    moves = ["tap"] * 36 + ["undo"] * 12 + ["wire"] * 10 + ["reload", "old link"] * 4 + ["back"] * 2
    for move in stream.sample(moves, len(moves)):
        tab = stream.choice(tabs)
        if move == "tap":
            policy = tab.page.text_content(".pad h2 .up")
            assert policy == order[len(truth)]
            truth.append((policy, is_success := stream.random() < 0.5))
            press(tab, f"[data-score={'success' if is_success else 'failure'}]")
        elif move == "undo":
            press(tab, "[data-undo]")
            del truth[-1:]
        elif move == "wire":
            cut ^= {tab}
            tab.page.evaluate(CUT, tab in cut)
        else:
            cut -= {tab}
            if move == "reload":
                tab.reload()
            elif move == "back" and tab.page.evaluate("navigation.canGoBack"):
                tab.back()
            else:
                tab.page.goto(stream.choice(links))
                tab.settle()
        for each in tabs:
            shows_trial(each, len(truth) + 1)
            assert each.page.is_hidden(".parted")
        links.append(tab.page.url)

    for tab in tabs:
        tab.page.evaluate(CUT, False)
        rows = [row.split(",") for row in tab.settle().download("[data-act=save]").decode().split()]
        assert [(row[1], row[2] == "1") for row in rows[1:]] == truth
    assert first.click("[data-act=clear]").page.locator(".kept li").count() == 1


@pytest.mark.parametrize(("choice", "trial"), [("kept", 5), ("opened", 4)])
def test_copies_that_have_parted_are_both_shown_and_both_kept(visit, choice, trial):
    tab = visit(f"{LINK}&starts=500&taps=AbcB", **PHONE)
    starts = dealt(tab)["starts"][:2]
    other = tab.twin(tab.page.url.replace("AbcB", "AbC"))
    assert "first 2 trials" in other.text(".parted") and other.page.is_hidden(".pad")
    assert "4 trials failure for c success for b" in other.text(".kept-copy")
    assert "3 trials success for c" in other.text(".opened-copy")
    shows_trial(tab, 5)
    shows_trial(other.click(f"[data-choose={choice}]"), trial)
    listed = other.click("[data-act=clear]").page.locator(".kept li").all_inner_texts()
    assert sorted(("set aside" in row, f"{trial - 1} trials" in row) for row in listed) == [
        (False, True),
        (True, False),
    ]
    assert dealt(other.click(".kept li:has-text('set aside') .resume"))["starts"][:2] == starts


def test_a_link_with_the_same_trials_under_other_rules_replaces_nothing(visit):
    tab = visit(f"{LINK}&taps=Ab")
    assert tab.twin(f"{tab.page.url.replace('Ab', 'AbC')}&lower=1").page.is_visible(".parted")
    shows_trial(tab.reload(), 3)


def test_a_tap_in_a_tab_that_has_not_heard_of_another_is_refused_aloud(visit):
    tab = visit(f"{LINK}&taps=Ab")
    tab.page.evaluate(  # a tab hears nothing of its own writing
        "key => localStorage[key] = localStorage[key].replace('Ab', 'AbC')", "courtyard tally 7"
    )
    assert "not counted" in tab.click("[data-score=failure]").text("#notes")
    assert tab.state()["taps"] == "AbC"


def test_a_file_goes_on_as_the_same_tally_and_unsaved_work_is_pointed_out(visit):
    tab = visit(LINK, **PHONE)
    tab.page.evaluate("navigator.storage.persist = () => (window.isAsked = true); 0")
    press(tab, *["[data-score=success]"] * 10).settle()
    assert tab.page.is_visible(".unsaved") and tab.page.evaluate("window.isAsked")
    saved = tab.download("[data-act=save]")
    expect(tab.page.locator(".unsaved")).to_be_hidden()
    up_next = press(tab, "[data-undo]").settle().text(".pad .up")
    tab.click("[data-act=clear]").upload("tally.csv", saved)
    shows_trial(tab, 10)
    assert tab.text(".pad .up") == up_next and "earlier copy" in tab.text("#notes")
    assert tab.click("[data-act=clear]").page.locator(".kept li").count() == 1


def test_a_stored_tally_opens_whole_and_a_limit_once_dropped_stays_so(visit):
    tab = visit("?page=tally&lower=1&starts=9")
    tab.page.evaluate("text => localStorage['courtyard tally 4021'] = text", json.dumps(STORED))
    tab.reload().click(".kept .resume")
    assert tab.state() == STORED["fields"] | {"lower": "0", "starts": ""}
    assert tab.text(".pad h2 .up") == "ours"

    limited = tab.twin(tab.page.url.split("?")[0] + f"{LINK}&limit=5&taps={'ABC' * 5}")
    link = limited.page.url
    shows_trial(limited.click("[data-no-limit]"), 16)
    shows_trial(tab.twin(link), 16)
