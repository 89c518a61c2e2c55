"""What a visitor has done outlives Back, Forward, the menu, a reload and a lost connection."""

import random

import segno

from app.site.classes.questions import QUESTIONS
from app.site.menu import PAGES

TABLE = b"policy,secret_proxy,score\nalpha,1,1\nbeta,2,3\ngamma,3,2"
RECIPES = b'version = 1\n[[recipe]]\nname = "secret"\nunits = 8\n[[recipe]]\nname = "other"'
DELAY = """(milliseconds) => {
  const { send } = WebSocket.prototype
  WebSocket.prototype.send = function (text) {
    setTimeout(() => send.call(this, text), milliseconds)
  }
}"""
DETOURS = {
    "the menu": lambda tab, page: tab.go("glossary").go(page),
    "Back": lambda tab, page: tab.go("glossary").back(),
    "Forward": lambda tab, page: tab.back().forward(),
    "a lost connection": lambda tab, page: nudge(tab.cut_after_next_request()),
    "a reload": lambda tab, page: tab.reload(),
    "a reload elsewhere": lambda tab, page: tab.go("glossary").reload().go(page),
}


def nudge(tab):
    tab.page.evaluate("courtyard.set({})")
    return tab.settle()


def on_screen(tab):
    """All that the slots, the controls and the charts hold."""
    held = """() => [...document.querySelectorAll("main [data-slot], main [id^=field-]")]
      .map((it) => it.dataset.slot ? it.textContent : [it.value, it.checked, it.ariaPressed])"""
    return tab.page.title(), tab.page.evaluate(held), tab.numbers()


def stored(tab):
    return tab.page.evaluate("JSON.stringify([sessionStorage, localStorage, history.state])")


def test_a_game_outlives_every_detour(visit):
    tab = visit("?page=glossary").go("game").click("#launch-all").click("[data-act=choose]")
    before = on_screen(tab)
    assert tab.slot("left").startswith("140 launches left")
    for name, detour in DETOURS.items():
        assert on_screen(detour(tab, "game")) == before, name


def test_guesses_outlive_a_link_to_their_page_which_shows_its_figure(visit):
    question = QUESTIONS["price.cost"]
    tab = visit("?page=price&guess=1").click(f'[data-choice="{question.key} 50"]').go("check")
    tab.follow("?page=price&p1=60")
    assert tab.settle().state().items() >= {"cost": "50", "p1": "60"}.items()
    assert tab.page.is_visible(f"[data-part={question.evidence}]")


def test_back_finds_what_was_done_on_a_later_visit_to_the_page(visit):
    tab = visit("?page=game").go("glossary").go("game").click("#launch-all")
    assert tab.back().back().slot("left").startswith("140 launches left")


def test_back_finds_the_view_that_a_link_replaced(visit):
    tab = visit("?k=16").go("glossary")
    tab.follow("?k=128")
    assert tab.settle().state()["k"] == "128"
    assert tab.back().back().state()["k"] == "16"


def test_an_upload_keeps_its_roles_and_is_never_stored_or_linked(visit):
    tab = visit("?page=glossary").go("audit")
    example = on_screen(tab)
    tab.upload("mine.csv", TABLE)
    for column, role in ((1, "lower"), (2, "real")):
        tab.page.select_option(f"#role-{column}", f"{column} {role}")
        tab.settle()
    before = on_screen(tab)
    assert "secret_proxy" in tab.slot("findings")
    for name, detour in DETOURS.items():
        if "reload" not in name:
            assert on_screen(detour(tab, "audit")) == before, name
    assert not any(word in stored(tab) for word in ("secret", "gamma", "mine.csv", "roles"))
    assert tab.shared().endswith("?page=audit")
    assert "Your table has gone" in tab.reload().slot("answer")
    assert on_screen(tab.click("[data-act=example]")) == example


def test_two_joined_files_outlive_a_lost_connection(visit):
    tab = visit("?page=audit").upload("mine.csv", TABLE)
    tab.page.select_option("#role-2", "2 real")
    more = {"name": "more.csv", "mimeType": "text/plain"}
    more["buffer"] = b"policy,joined\nalpha,3\nbeta,1\ngamma,2"
    tab.settle().page.set_input_files("#field-join", more)
    before = on_screen(tab.settle())
    assert "joined" in tab.text()
    assert on_screen(nudge(tab.cut_after_next_request())) == before


def test_a_link_made_with_a_recipe_file_says_so_and_opens_cleanly(visit):
    tab = visit("?page=build&k=8").upload("zoo.toml", RECIPES)
    tab.page.select_option("#field-b", "secret")
    assert "secret" not in stored(tab.settle()) + tab.page.url
    assert tab.go("glossary").back().state()["b"] == "secret"
    assert "Your file is not in the link" in tab.click("[data-share]").text("#share")
    other = visit(tab.page.input_value("#share-link"))
    assert (other.text("#notes"), other.state()["k"]) == ("", "8")


def test_the_look_is_the_visitors_and_not_the_entrys(visit):
    tab = visit("?page=glossary").go("game")
    tab.click("[data-toggle=theme]").click("[data-toggle=projector]")
    for step in (tab.reload, tab.back, tab.reload, tab.forward):
        assert step().page.locator("html.projector[data-theme=dark]").count() == 1
        assert "theme=dark&projector=1" in tab.page.url


def test_share_holds_a_value_that_was_still_being_typed(visit):
    tab = visit()
    tab.page.evaluate(DELAY, 300)
    tab.page.fill("#field-k", "100")
    tab.page.click("[data-share]")
    assert tab.page.input_value("#share-link").endswith("?k=100")
    assert "k=100" in tab.page.input_value("#share-embed")
    code = segno.make_qr(tab.page.input_value("#share-link"), error="l")
    drawn = code.svg_data_uri(border=3, light="white", omitsize=True)
    assert tab.settle().page.get_attribute("#share-qr", "src") == drawn


def test_a_game_is_shared_with_its_moves_or_afresh(visit):
    tab = visit("?page=game&code=ROOM")
    assert not tab.click("[data-share]").page.is_visible("#share-work")
    tab.click("#share [data-close]").click("#launch-all").click("[data-share]")
    assert "moves=" in tab.page.input_value("#share-link")
    assert tab.click("#share-work input").page.input_value("#share-link").endswith("code=ROOM")


def test_a_link_carries_the_settings_that_both_pages_have(visit):
    tab = visit("?page=first&model=cautious&goal=moved&k=32")
    tab.follow("?a=cautious&zoo=3")
    assert tab.settle().page.url.endswith("?zoo=3&goal=moved&k=32&a=cautious")
    tab.enter("k", 200).follow("?page=first")
    assert tab.settle().text("#notes").startswith("This page cannot show k = 200, so it shows 64")
    assert (tab.state()["zoo"], tab.state()["model"]) == ("3", "cautious")


def test_actions_are_off_while_the_connection_is_lost_and_fields_wait(visit):
    tab, other = visit("?page=game"), visit()
    for one in (tab, other):
        one.page.context.set_offline(True)
        one.page.get_by_text("The connection to the server is lost").wait_for()
    assert tab.page.locator("main [data-act]:enabled").count() == 0
    other.page.fill("#field-k", "128")
    other.page.keyboard.press("Enter")
    for one in (tab, other):
        one.page.context.set_offline(False)
    assert tab.settle().click("#launch-all").slot("left").startswith("140 launches left")
    assert other.settle().state()["k"] == "128"
    tab.close_after_outage(), other.close_after_outage()


def test_an_action_in_flight_counts_exactly_once(visit):
    tab = visit("?page=game")
    tab.page.evaluate("dispatchEvent(new Event('beforeunload'))")  # as a download link would
    assert tab.cut_after_next_request().click("#launch-all").slot("left").startswith("140 ")
    tab.click("[data-act=choose]").cut_after_next_request().click("#commit")
    assert "You chose" in tab.slot("reveal")
    assert "t.csv" in tab.go("audit").cut_after_next_request().upload("t.csv", TABLE).text()


def test_an_action_that_keeps_breaking_the_connection_is_said_to_be_lost(visit):
    tab = visit("?page=game")
    tab.page.evaluate(
        """() => {
          const { send } = WebSocket.prototype
          WebSocket.prototype.send = function (text) {
            text.includes("all 5") ? this.close() : send.call(this, text)
          }
        }"""
    )
    assert "Your last action was lost" in tab.click("#launch-all").text("#notes")
    assert tab.slot("left").startswith("200 launches left")


def test_the_number_follows_the_thumb_on_a_slow_link(visit):
    tab = visit()
    tab.page.evaluate(DELAY, 1000)
    tab.page.focus("#slider-k")
    for expected in ("76", "91", "108"):
        tab.page.keyboard.press("ArrowRight")
        assert tab.page.input_value("#field-k") == expected


def test_slow_work_can_be_stopped_and_is_then_undone(visit):
    tab = visit("?page=build")
    before = on_screen(tab)
    tab.page.evaluate(
        """() => { // the request is held up until the stop is on its heels
          const { send } = WebSocket.prototype, held = []
          WebSocket.prototype.send = function (text) {
            held.push(text)
            if (!text.includes("stop")) return
            WebSocket.prototype.send = send
            for (const piece of held) this.send(piece)
          }
          courtyard.set({ units: "512", trials: "20000", k: "1024", zoo: "77" })
        }"""
    )
    assert "stopped" in tab.click("[data-stop]").text("#notes").lower()
    assert on_screen(tab) == before
    assert tab.page.url.endswith("?page=build")


def test_a_reload_keeps_a_change_that_had_no_answer_yet(visit):
    tab = visit()
    tab.page.evaluate(DELAY, 60_000)
    tab.page.evaluate("courtyard.set({ k: '16' })")
    assert tab.reload().state()["k"] == "16"


def test_a_long_drag_stays_within_webkits_limit_on_history_calls(visit):
    tab = visit("?page=ladder")  # on the board, marks would be painted at each step
    tab.page.clock.install()
    tab.page.evaluate(
        """() => {
          window.calls = 0
          const replace = history.replaceState.bind(history)
          history.replaceState = (...given) => (calls++, replace(...given))
          const { send } = WebSocket.prototype // the first request waits, to spare 500 paintings
          WebSocket.prototype.send = function (text) {
            if (!text.includes("page")) return send.call(this, text)
            WebSocket.prototype.send = send
            window.release = () => this.send(text)
          }
          let k = 0
          window.drag = setInterval(() => courtyard.set({ k: `${1 + (k++ % 127)}` }), 60)
        }"""
    )
    tab.page.clock.run_for(30_000)
    assert 40 < tab.page.evaluate("clearInterval(drag), release(), calls") < 90
    tab.set(k="128").page.wait_for_url("**k=128")


def test_a_paste_box_holds_only_the_latest_paste(visit):
    tab = visit("?page=audit", permissions=["clipboard-read", "clipboard-write"])
    for table in ("m,x,y\nold,1,2", "m,x,y\nnew,1,2"):
        tab.page.evaluate("(text) => navigator.clipboard.writeText(text)", table)
        tab.click("#paste").press("ControlOrMeta+V")
        assert tab.page.input_value("#paste") == table


class Walk:
    """Random steps of a visitor who uses whatever the present page offers."""

    def __init__(self, tab, seed):
        self.tab, self.chance = tab, random.Random(seed)
        self.behind, self.ahead = 1, 0  # entries of the history

    def press(self):
        if button := self._any("button[data-set], button[data-act=launch], [data-act=choose]"):
            button.click()

    def slide(self):
        if slider := self._any("input[type=range]"):
            slider.press(self.chance.choice(["ArrowLeft", "ArrowRight", "Home"]))

    def type(self):
        """Without Enter, and perhaps something that is refused."""
        if box := self._any("input[type=number][name]"):
            box.fill(self.chance.choice(["3", "12", "40", "-7", "2.5"]))

    def look(self):
        self.tab.page.evaluate("document.querySelector('[data-toggle=theme]').click()")

    def menu(self):
        others = [key for key in WALKED if not self.tab.page.title().startswith(PAGES[key].title)]
        self.tab.go(self.chance.choice(others))
        self.behind, self.ahead = self.behind + 1, 0

    def back(self):
        if self.behind:
            self.tab.back()
            self.behind, self.ahead = self.behind - 1, self.ahead + 1

    def forward(self):
        if self.ahead:
            self.tab.forward()
            self.behind, self.ahead = self.behind + 1, self.ahead - 1

    def reload(self):
        before = on_screen(self.tab)
        assert on_screen(self.tab.reload()) == before

    def drop(self):
        self.tab.cut_after_next_request()
        self.press()

    def _any(self, selector):
        found = self.tab.page.locator(f"main :is({selector}):visible:enabled")
        return found.nth(self.chance.randrange(count)) if (count := found.count()) else None


WALKED = "start", "zoo", "price", "first", "check", "build", "game", "audit"
STEPS = (
    "press",
    "press",
    "slide",
    "type",
    "look",
    "menu",
    "menu",
    "back",
    "forward",
    "reload",
    "drop",
)


def test_after_any_step_the_shared_link_opens_the_same_view(visit):
    walk, taken = Walk(visit(animated=True).go("price"), seed=0), []
    for step in walk.chance.sample(STEPS, len(STEPS)):
        getattr(walk, step)()
        taken.append(step)
        link = walk.tab.shared()
        other = visit(link)
        assert on_screen(other) == on_screen(walk.tab.settle()), (taken, link)
        assert other.text("#notes") == ""
        theme = [tab.page.get_attribute("html", "data-theme") for tab in (other, walk.tab)]
        assert theme[0] == theme[1]
        other.page.close()
