import sys
from urllib.parse import urljoin

from tornado.web import create_signed_value

from tests.browser.classroom import commit, join, press, shows, start_class
from tests.serving import (
    Server,
    fetch,
    free_port,
    panel_serve,
)


def test_one_chart_and_one_slider_sit_in_another_sites_page(visit, site):
    tab = visit().click("[data-share]")
    for part in ("budget", "k"):
        tab.page.check(f"#share-parts [value={part}]")
    frame = visit(site(tab.page.input_value("#share-embed"))).page.frame_locator("iframe")
    frame.locator("#field-k").fill("128")
    frame.locator("#field-k").press("Enter")
    frame.locator("[data-slot='b.real']").get_by_text("50 %").wait_for(state="attached")
    assert frame.locator("figure:visible, .control:visible, header:visible").count() == 2


def test_a_link_can_hide_a_control(visit):
    page = visit("?hide=exam,tour").page
    assert [page.is_visible(part) for part in (".tile", ".tour", "#field-k")] == [
        False,
        False,
        True,
    ]


def test_a_page_whose_websocket_is_refused_names_the_cure(visit, server):
    tab = visit("?page=glossary")
    tab.page.route_web_socket("**/ws", lambda socket: socket.close())
    tab.page.reload()
    tab.page.get_by_text(f"start it with --origins localhost:{server.port}").wait_for()
    tab.close_after_outage()


def test_a_page_says_when_the_network_is_gone_and_carries_on_after(visit):
    tab = visit("?k=128")
    tab.page.context.set_offline(True)
    tab.page.get_by_text("The connection to the server is lost").wait_for()
    tab.page.context.set_offline(False)
    assert tab.settle().slot("b.real") == "50 %"
    assert tab.enter("k", 64).slot("b.real") == "45 %"
    tab.close_after_outage()


def test_under_panel_serve_a_class_outlives_the_lecturers_login(visit):
    login = "--basic-auth", "word", "--cookie-secret", "s", "--enable-xsrf-cookies"
    with panel_serve(*login) as server:
        user = create_signed_value("s", "user", "ann").decode()
        cookie = {"name": "user", "value": f'"{user}"', "domain": "localhost", "path": "/"}
        signed_in = {"storage_state": {"cookies": [cookie]}}
        lecturer = start_class(visit, server.url.replace("app", "?k=128"), **signed_in)
        phone = join(visit, lecturer, **signed_in)
        press(lecturer, "Go to the lesson")
        shows(phone, "50", "[data-slot='b.real']")

        context = lecturer.page.context
        context.clear_cookies()
        for is_offline in True, False:
            context.set_offline(is_offline)
        shows(lecturer, "Your login has expired. Sign in again", "#connection")
        link = lecturer.page.get_attribute("#connection a", "href")
        assert "/login" in fetch(urljoin(server.url, link)).url
        context.add_cookies([cookie])
        press(lecturer, "Game")
        commit(phone)
        shows(lecturer, "1 of 1 have committed")
        assert "Traceback" not in server.output
        for tab in lecturer, phone:
            tab.close_after_outage()
            tab.problems = [text for text in tab.problems if "401" not in text]


def test_a_script_opens_the_dashboard_on_its_own_zoo(visit):
    port = free_port()
    script = (
        "import app, zoo\n"
        "mine = zoo.train(3).with_model('exact', zoo.Simulator())\n"
        f"app.show(mine, port={port}, browser=False).wait()"
    )
    with Server(command=[sys.executable, "-c", script], port=port) as server:
        tab = visit(f"{server.url}?a=exact")
        assert tab.slot("a.real") == f"{tab.numbers()['exact']['real'][63]:.0f} %"
        assert "12 models" in tab.slot("taus")
        tab.page.close()
