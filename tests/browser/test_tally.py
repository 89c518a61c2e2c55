import json

from playwright.sync_api import expect

from app.cli import main
from tests.browser.test_paying import PHONE
from tests.serving import Proxy

LONG = "diffusion_policy_large_finetuned_"
HOSTILE = "<img src=x onerror=alert(1)>"
COLUMNS = ["--model", "policy", "--real", "score", "--trial-id", "trial", "--json"]


def up_next(tab):
    return tab.page.inner_text(".pad h2 .up")


def tap(tab, scores, trials):
    """Score each trial that is dealt, until the race is over."""
    tab.page.evaluate(
        """async ([scores, trials]) => {
          const [{ events }, { one }] = [await import("core/state"), await import("core/dom")]
          while (trials-- && !one(".pad").hidden) {
            const button = one(`[data-score="${scores[one(".pad h2 .up").textContent]}"]`)
            button.removeAttribute("aria-disabled")
            button.click()
            await new Promise((done) => events.addEventListener("shown", done, { once: true }))
          }
        }""",
        [scores, trials],
    )
    tab.settle()


def new_tab(tab, url):
    """Close the tab, and open another in the same browser."""
    tab.page.close()
    return tab.twin(url)


def test_three_policies_race_on_a_phone_and_no_trial_is_lost(visit, server, tmp_path, capsys):
    scores = {f"{LONG}1": 4, f"{LONG}2": 2, HOSTILE: 0}
    with Proxy(server) as wire:
        tab = visit(f"{wire.url}?page=tally", **PHONE)
        tab.page.fill("#field-policies", "\n".join(scores))
        tab.click('[data-set="scale=0+to+4"]').click(".start")
        undo = tab.page.locator("[data-undo]").bounding_box()
        assert undo["y"] + undo["height"] <= PHONE["size"][1]
        tap(tab, scores, 4)
        slipped = up_next(tab)
        tab.click('[data-score="1"]')
        assert tab.text("[data-undo]") == f"Undo trial 5: score 1 for {slipped}"
        assert up_next(tab.click("[data-undo]")) == slipped
        tap(tab, scores, 24)
        assert tab.page.locator("[data-undo]").bounding_box() == undo
        assert tab.page.evaluate("document.documentElement.scrollWidth") == 390
        waiting = up_next(tab)

        tab = new_tab(tab, f"{wire.url}?page=tally")
        assert "28 trials" in tab.text(".kept")
        assert up_next(tab.click(".kept .resume")) == waiting

    tab.page.tap(f'[data-score="{scores[waiting]}"]')  # with no server
    expect(tab.page.locator(".pending")).to_be_visible()
    tab.page.tap(f'[data-score="{scores[up_next(tab)]}"]')
    wire.start(server)
    with wire:
        expect(tab.page.locator(".pending")).to_be_hidden(timeout=60_000)
        assert tab.settle().text(".pad .round").startswith("Trial 31,")
        tap(tab, scores, 60)
        assert tab.slot("verdict") == f"Stop: {LONG}1 is the best."
        standings, saved = tab.text(".runners"), tab.download("[data-act=save]")
        tab.close_after_outage()

    other_device = visit("?page=tally", **PHONE).upload("tally.csv", saved)
    assert other_device.text(".runners") == standings

    (file := tmp_path / "tally.csv").write_bytes(saved)
    main(["compare", str(file), *COLUMNS])
    answer = json.loads(capsys.readouterr().out)
    assert (answer["better"], answer["uncounted"]) == (f"{LONG}1", 0)
    assert list(answer["dropped"]) == [HOSTILE, f"{LONG}2"]
    assert all(f"left in round {number}" in standings for number in answer["dropped"].values())
    main(["audit", str(file), *COLUMNS])
    (group,) = json.loads(capsys.readouterr().out)["groups"]
    assert (group["trials"]["winner"], group["trials"]["could_be_best"]) == (
        f"{LONG}1",
        [f"{LONG}1"],
    )


def test_a_refused_limit_starts_nothing_and_a_deletion_can_be_undone(visit):
    tab = visit("?page=tally", **PHONE).click(".tally .more summary")
    tab.page.fill("#field-limit", "2000")
    assert "from 5 to 1,000" in tab.click(".start").slot("plan")
    assert tab.page.input_value("#field-limit") == "2000"
    assert not tab.page.is_visible(".pad")

    tab.enter("limit", 30).click(".start").click("[data-score=success]").click("[data-act=clear]")
    tab.page.fill("#field-policies", "x, y, z")
    tab.click(".start").click("[data-act=clear]").click(".kept li:last-child .delete").reload()
    assert tab.text(".kept .deleted").startswith("A, B Deleted")
    tab.click(".kept .restore").click(".kept li:last-child .resume")
    assert tab.text(".pad .round").startswith("Trial 2,")


def test_a_double_tap_scores_one_trial_and_each_round_names_its_start(visit):
    tab = visit("?page=tally&policies=a,b&blind=1&starts=500&deal=7", **PHONE)
    start = tab.text(".start-number")
    tab.page.dblclick("[data-score=success]", delay=40)
    assert tab.settle().text(".feedback") == "✓ Trial 1: success"
    assert tab.text(".pad .round").startswith("Trial 2,") and tab.text(".start-number") == start
    assert tab.click("[data-score=failure]").text(".start-number") != start
    assert tab.download("[data-act=save]").decode().split()[2].startswith(f"1,{start},")


def test_the_scorer_sees_no_name_and_the_operator_cannot_score(visit):
    tab = visit("?page=tally&policies=ours%0Atheirs&tasks=fold%0Awipe&scale=0,100&blind=1", **PHONE)
    tab.click(".start").click('[data-score="70"]')
    tab.page.fill("#other-score", "12.5")
    expect(tab.page.locator("[data-score=typed]")).to_be_enabled()
    assert "on wipe" in tab.press("Enter").text(".pad")
    assert tab.text("[data-undo]") == "Undo trial 2: score 12.5"
    assert "ours" not in tab.text() and "theirs" not in tab.text()
    assert up_next(tab.click("[data-peek]")) in ("ours", "theirs")
    assert tab.page.is_disabled('[data-score="70"]')
    assert up_next(tab.click("[data-peek]")) == "A hidden policy"


def test_full_storage_is_said_and_the_tally_lasts_for_the_page(visit):
    tab = visit("?page=tally&policies=a,b&deal=7&taps=Ab")
    tab.page.evaluate("Storage.prototype.setItem = () => { throw new Error('full') }; 0")
    assert tab.click("[data-score=failure]").page.is_visible(".unkept")
    assert tab.click("[data-act=clear]").text(".kept small").startswith("3 trials")
    assert tab.page.locator(".kept li").count() == 1
