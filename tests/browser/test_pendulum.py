import numpy as np
import pytest

from zoo.studies import pendulum

_BOLD_ANGLES = """() => [...document.querySelectorAll("pendulum-player .rod:not(.faint)")]
  .map((rod) => parseFloat(rod.style.rotate))"""


def bold_angles(retraining, step):
    """Of A and B, from the start that hangs lowest."""
    models = [list(pendulum.MODELS).index(name) for name in ("low 64", "full 64")]
    angles = pendulum.run().angles[retraining - 1, models]
    return pytest.approx(angles[:, np.cos(angles[0, :, 0]).argmin(), step], abs=0.01)


def test_the_reader_bets_watches_and_sees_the_lines_cross(visit):
    tab, study = visit("?page=pendulum", size=(390, 800), animated=True), pendulum.run()
    assert not tab.page.is_visible("#swing") and not tab.page.is_visible("#rankings")

    tab.click('[data-set="bet=a"]').page.locator("pendulum-player").scroll_into_view_if_needed()
    tab.page.wait_for_function("document.querySelector('.playback input').value % 100 > 0")
    tab.page.fill(".playback input", "30")
    assert tab.page.evaluate(_BOLD_ANGLES) == bold_angles(1, 30)
    assert "Model B" in tab.slot("bet.reply")

    tab.click('[data-set="shared=both"]').enter("retraining", 4)
    for test in pendulum.EXAMS:
        tab.click(f'[data-set="test={test}"]')
        assert f"is really {study.winners_places(test)[3]}" in tab.slot("winner")
        assert f"in {study.wins(test)} of 10" in tab.slot("wins")
    assert "Only full" in tab.slot("shared.reply")
    assert len(tab.text().split()) <= 550
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_reader_who_wants_no_motion_sees_where_they_end(visit):
    tab = visit("?page=pendulum&retraining=3#swing")
    assert tab.page.evaluate(_BOLD_ANGLES) == bold_angles(3, -1)
    assert tab.text(".playback button") == "Play"
    assert "of 8 stay upright" in tab.slot("score-a")
