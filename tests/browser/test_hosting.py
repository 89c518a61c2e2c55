import re
import sys
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect
from tornado.web import create_signed_value

from tests.browser.classroom import PHONE, press, shows, start_class
from tests.serving import (
    Server,
    before_replicas,
    fetch,
    find_nginx,
    free_port,
    panel_serve,
    replica,
    wait_until,
)


@pytest.fixture(scope="module")
def replicas():
    with replica() as one, replica() as two:
        yield one, two
        assert "Traceback" not in one.output + two.output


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


def test_pages_come_back_as_they_were_after_a_restart(visit, replicas):
    server, _ = replicas
    tabs = [
        visit(f"{server.url}?goal=moved").enter("k", 20),
        visit(f"{server.url}?page=game").click("#launch-all"),
        visit(f"{server.url}?page=audit").upload("t.csv", b"m,judged,real\na,1,1\nb,2,3\nc,3,2"),
    ]
    tabs[2].upload("refused.csv", b"no table")
    tabs.append(visit(f"{server.url}?page=audit").upload("dropped.csv", b"m,r\na,1"))
    tabs[3].click("[data-act=example]")
    before = [(tab.text(), tab.numbers()) for tab in tabs]
    server.stop()
    for tab in tabs:
        tab.page.get_by_text("The connection to the server is lost").wait_for()
    server.start()
    assert [(tab.settle().text(), tab.numbers()) for tab in tabs] == before
    assert tabs[0].enter("k", 64).slot("b.real") == "32 %"
    assert tabs[0].text("#connection") == ""
    for tab in tabs:
        tab.close_after_outage()


def test_a_page_whose_websocket_is_refused_names_the_cure(visit, server):
    tab = visit()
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


def test_behind_nginx_a_class_outlives_its_replica_and_goes_back_to_it(visit, replicas, needs):
    needs(find_nginx(), "nginx")
    with before_replicas(*replicas) as front:
        for path in ("", "static/js/bokeh.min.js"):
            response = fetch(front.url + path, **{"Accept-Encoding": "gzip"})
            assert response.headers["Content-Encoding"] == "gzip"

        def replica_of(cookie):
            return fetch(f"{front.url}health", Cookie=f"courtyard_replica={cookie}").read()

        def process(server):
            return fetch(f"{server.url}class?code={lecturer.code}").read()

        reached = [{replica_of(cookie) for _ in range(3)} for cookie in range(30)]
        assert {len(replicas_seen) for replicas_seen in reached} == {1}
        assert len(set.union(*reached)) == 2
        lecturer = start_class(visit, f"{front.url}?k=128")
        ann, ben = (visit(f"{front.url}?class={lecturer.code}", **PHONE) for _ in range(2))
        press(lecturer, "Game")
        commit(ann)
        shows(lecturer, "1 of 2 have committed")
        ann.close_after_outage()

        [holder] = [each for each in replicas if process(each) == process(front)]
        holder.kill()
        shows(ben, "Reconnecting", "#class-bar")
        commit(ben)
        shows(lecturer, "2 of 2 have committed")
        holder.start()
        wait_until(lambda: process(front) == process(holder))
        lecturer.page.wait_for_event("websocket", timeout=60_000)
        press(lecturer, "End the game")
        shows(ben, "Model 1 was")
        shows(lecturer, "of 2 found the best")
        press(lecturer, "Back to the lesson")
        lecturer.settle().enter("k", 64)
        expect(ben.page.locator("#field-k")).to_have_value("64")
        for tab in lecturer, ben:
            tab.close_after_outage()


def commit(student):
    press(student, re.compile("Choose Model 1$"))
    press(student, "Commit to Model 1")


def test_a_proxy_that_would_split_a_class_is_named_and_nothing_is_tallied(visit, replicas, needs):
    needs(find_nginx(), "nginx")

    def by_cookie(site):
        return site.replace("hash $courtyard_key", "hash $courtyard_replica")

    with before_replicas(*replicas, edit=by_cookie) as front:
        lecturer = visit(f"{front.url}?page=glossary")
        press(lecturer, "Start a class")
        lecturer.page.click("#class-start")
        shows(lecturer, "This site would split the class")
        expect(lecturer.page.locator("[data-lead=choose]")).to_be_disabled()
        assert "in the room" not in lecturer.text("body")
        lecturer.close_after_outage()


def test_under_panel_serve_a_class_outlives_the_lecturers_login(visit):
    login = "--basic-auth", "word", "--cookie-secret", "s", "--enable-xsrf-cookies"
    with panel_serve(*login) as server:
        user = create_signed_value("s", "user", "ann").decode()
        cookie = {"name": "user", "value": f'"{user}"', "domain": "localhost", "path": "/"}
        signed_in = {"storage_state": {"cookies": [cookie]}}
        lecturer = start_class(visit, server.url.replace("app", "?k=128"), **signed_in)
        phone = visit(f"{server.url}?class={lecturer.code}", **PHONE, **signed_in)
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
