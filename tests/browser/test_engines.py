"""The main journeys in Firefox and WebKit. All the other tests here run in Chromium."""

import pytest
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.keys import Keys

import zoo
from app.site.menu import PAGES
from courtyard import Goal
from tests.browser import engines
from tests.browser.tab import CUT_AFTER_NEXT_REQUEST
from tests.browser.test_class import ask, press, shows, start_class

pytestmark = [
    pytest.mark.elsewhere,
    pytest.mark.filterwarnings("ignore:setting remote_server_addr"),  # Selenium's own call
]
BOARD = {"ranking", "a.yard", "b.yard", "a.budget", "b.budget"}


@pytest.fixture(scope="module", params=[engines.firefox, engines.webkit], ids=["firefox", "webkit"])
def window(request, needs):
    with request.param(needs) as driver:
        yield engines.Window(driver)


def real(name, **view):
    return f"{100 * zoo.train().grade(**view)[name]['real']:.0f} %"


def test_the_board_follows_a_typed_value_and_a_drag(window, server):
    assert set(window.open(server.url).painted_charts()) >= BOARD
    window.type("k", "128" + Keys.ENTER).settle()
    assert window.slot("b.real") == real("big", k=128)
    window.run("document.querySelector('.goal-handle').scrollIntoView({ block: 'center' })")
    ActionChains(window.driver).drag_and_drop_by_offset(
        window.find(".goal-handle"), -60, 30
    ).perform()
    window.settle().until("location.search.includes('goal=')").click("[data-share]")
    link = window.find("#share-link").get_property("value")
    goal = Goal.parse(link.partition("goal=")[2].partition("&")[0])
    assert goal.x < 6 and goal.y < 2.3
    assert window.slot("b.real") == real("big", k=128, goal=goal)
    window.until("document.querySelector('#share-qr').naturalWidth").click("#share [data-close]")


def test_every_page_opens_from_the_menu_and_fits_the_window(window, server):
    window.open(f"{server.url}?theme=dark")
    for key, page in PAGES.items():
        assert window.go(key).driver.title.startswith(page.title)
        assert window.text("#notes") == ""
        assert window.run("document.documentElement.scrollWidth <= innerWidth"), key


def test_a_game_outlives_back_a_reload_and_a_lost_connection(window, server):
    window.open(f"{server.url}?page=game&code=ENGINES").click("#launch-all").go("glossary")
    window.driver.back()
    window.until("document.querySelector('#launch-all')").settle().driver.refresh()
    window.settle().run(f"({CUT_AFTER_NEXT_REQUEST})()")
    assert window.click("#launch-all").slot("left").startswith("80 launches left")
    assert "You chose" in window.click("[data-act=choose]").click("#commit").slot("reveal")


def test_a_student_follows_votes_and_keeps_the_vote_over_a_reload(window, server, visit):
    lecturer = start_class(visit, server.url)
    window.open(f"{server.url}?class={lecturer.code}")
    press(lecturer, "Go to the lesson")
    lecturer.go("price")
    window.until("document.title.startsWith('The price')").settle()
    ask(lecturer, "price.cost")
    window.until("document.querySelector('#own-number')")
    window.find("#own-number").send_keys("45" + Keys.ENTER)
    shows(lecturer, "1 of 1 have voted")
    window.driver.refresh()
    window.until("document.querySelector('#stage [aria-pressed=true]')")
    assert "about 50 launches" in window.text("#stage [aria-pressed=true]")
    window.click("[data-student=leave]")


def test_a_table_is_uploaded(window, server, tmp_path):
    (tmp_path / "mine.csv").write_text("model,judged,real\nalpha,1,1\nbeta,2,3\ngamma,3,2")
    window.open(f"{server.url}?page=audit").find("[type=file]").send_keys(
        str(tmp_path / "mine.csv")
    )
    window.until("document.querySelector('main').textContent.includes('gamma')").settle()
    assert "gamma" in window.go("glossary").go("audit").text("main")


def test_an_embed_outlives_a_download_link_and_a_lost_connection(window, server, site):
    window.open(server.url).click("[data-share]")
    window.click("#share-parts [value=budget]").click("#share-parts [value=k]")
    window.driver.get(site(window.find("#share-embed").get_property("value")))
    window.driver.switch_to.frame(window.find("iframe"))
    assert window.settle().painted_charts() == ["a.budget", "b.budget"]
    window.run("dispatchEvent(new Event('beforeunload'))")  # what a download link sends to frames
    window.run(f"({CUT_AFTER_NEXT_REQUEST})()")
    window.type("k", "128" + Keys.ENTER).settle()
    assert window.slot("b.real") == real("big", k=128)


def test_the_offline_file_works(window, offline_file):
    assert set(window.open(offline_file.as_uri()).painted_charts()) >= BOARD
    window.type("k", "100" + Keys.ENTER).settle()
    assert window.go("price").painted_charts()
    window.driver.back()
    window.until("document.querySelector('.goal-handle')").settle()
    assert window.slot("b.real") == real("big", k=100)
