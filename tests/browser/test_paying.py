PHONE = {"size": (390, 664), "has_touch": True, "is_mobile": True}  # what Safari's bars leave


def test_a_reader_is_tempted_and_then_shown_four_honest_savings(visit):
    tab = visit("?page=paying", **PHONE)
    tab.click("#move-1")
    assert "of 1 hit" in tab.slot("contest-score")
    tab.click("#move-50")
    assert "the test reports a gap" in tab.slot("on-contest")
    assert "That was a false alarm" in tab.click("#move-first").slot("on-contest")
    tab.click("#move-first")
    assert len(tab.numbers()["contest.path"]["x"]) == 201

    assert not tab.page.is_visible("#peek")
    assert "Not this time" in tab.click('[data-set="peeks=5"]').slot("peeks.reply")
    peeking = len(tab.numbers()["peek.stops"]["x"])
    assert tab.click('[data-set="looks=200"]').slot("on-peek").startswith("5 % false alarms")
    assert len(tab.numbers()["peek.stops"]["x"]) < peeking

    planned, larger = (
        tab.click(f'[data-set="rival={r}"]').slot("on-safe") for r in ("cautious", "big")
    )
    assert int(larger.split()[0]) < int(planned.split()[0])
    assert "within the budget" in tab.click('[data-set="rival=narrow"]').slot("on-safe")

    assert tab.numbers()["race.lanes"]["state"].count("left") > 6
    assert tab.enter("rounds", 5).slot("on-race").startswith("0 launches saved")

    assert "Pairing cuts the price" in tab.slot("on-pairs")
    tab.page.select_option("#field-one", "narrow")
    assert "the same model twice" in tab.settle().slot("on-pairs")

    assert "the interval shrinks" in tab.slot("on-judged")
    tab.page.select_option("#field-judge", "tiny")
    assert "too small to help" in tab.settle().slot("on-judged")
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 390
    assert tab.page.get_attribute("a.resume", "href") == "?page=start"
