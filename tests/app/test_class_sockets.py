"""A live class over its sockets, on servers in this process."""

import asyncio

import pytest
from bokeh.server.auth_provider import NullAuth
from tornado.httpclient import HTTPClientError, HTTPRequest
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application
from tornado.websocket import websocket_connect

from app.site import addresses, capacity, connection, routes
from app.site.classes import hall
from app.site.gate import Origins
from benchmarks.visitor import Member

COST, SECRET = "price.cost", "0" * 32


@pytest.fixture
def served(caplog):
    """Runs a scene, which is given a function that starts a server and returns its address."""

    def run(scene):
        servers = []

        def start():
            [listener] = bind_sockets(0, "127.0.0.1")
            application = Application()
            application.prefix, application.auth_provider = "/under", NullAuth()
            servers.append(HTTPServer(application))
            servers[-1].add_socket(listener)
            routes.mount(servers[-1], "", Origins([], allows_any_name=False))
            return f"http://localhost:{listener.getsockname()[1]}/under/"

        async def play():
            await asyncio.wait_for(scene(start), 60)
            for server in servers:
                server.stop()
            assert [each.message for each in caplog.records if each.levelname == "ERROR"] == []

        asyncio.run(play())

    return run


async def joined(lecturer, token=None):
    student = Member(lecturer.url, lecturer.code)
    student.token = token or student.token
    return await student.join()


async def voting(url, students):
    """A lecturer who has asked a question, and the students who see it."""
    lecturer = await Member.lecturer(url)
    await lecturer.tell(ask=COST)
    return lecturer, *[await joined(lecturer) for _ in range(students)]


async def moved(member, url):
    """The same browser, on another process."""
    member.leave()
    member.url = member._base = url
    return await (member.lead(member.secret, member.record) if member.record else member.join())


async def split(lecturer):
    _, *rows = (await lecturer.tell(save=True)).state["table"]
    return [row[4] for row in rows]


def test_classes_do_not_see_each_other_and_bad_messages_hurt_nobody(served):
    async def scene(start):
        url = start()
        one, other = await Member.lecturer(url), await Member.lecturer(url)
        await one.tell(ask=COST)
        ann, ben, stranger = await joined(one), await joined(one), await joined(other)
        for bad in (
            {"stage": "shown"},
            {"vote": "1.1", "move": "pick 0"},
            {"vote": [], "move": {}},
            {"x": "x" * 2000},
        ):
            assert "could not read" in (await ben.tell(**bad)).state["note"]
        await stranger.tell(vote=ann.state["vote"], move="pick 0", tapped=0)
        assert "was not counted" in stranger.state["note"]
        assert "note" not in (await ben.tell(token="1" * 32)).state  # and he is still himself
        await ann.move("pick 2")
        await (await joined(one, ann.token)).move("pick 3")
        await ann.until(lambda state: "for “about 600" in state["slide"])  # in her first tab too
        await one.until(lambda state: "3" in state["record.round 0"]["votes"][0].values())
        assert (one.state["present"], one.state["finished"]) == (2, 1)
        assert ann.token not in str(one.state)
        assert stranger.state["slide"] == ""
        assert "cannot follow" in (await one.tell(view={"page": "x", "fields": {}})).state["note"]
        with pytest.raises(HTTPClientError, match="403"):
            address = f"ws{url[4:]}class/join?code={one.code}"
            await websocket_connect(
                HTTPRequest(address, headers={"Origin": "http://other.example"})
            )

    served(scene)


def test_only_the_secret_leads_also_on_a_process_that_has_never_heard_of_the_class(served):
    async def scene(start):
        lecturer = await Member.lecturer(start())
        await lecturer.tell(ask=COST)
        await (await joined(lecturer)).move("pick 1")
        await lecturer.until(lambda state: state["finished"])
        fresh = start()
        for url in lecturer.url, fresh:
            assert (await Member(url, lecturer.code).lead(SECRET)).state["over"] == "refused"
        assert (await Member(fresh, lecturer.code).join()).state["over"] == "absent"
        again = await Member(fresh, lecturer.code).lead(lecturer.secret, lecturer.record)
        assert again.state["finished"] == 1
        await Member(fresh, lecturer.code).lead(lecturer.secret)
        assert (await again.until(lambda _: False)).state["over"] == "replaced"

    served(scene)


def test_after_a_restart_the_count_awaits_those_who_saw_the_vote_and_takes_their_taps(served):
    async def scene(start):
        lecturer, ann, ben, cy, leaver = await voting(start(), 4)
        await leaver.say('{"class": {"leave": true}}')
        await ann.move("pick 0")
        await lecturer.until(lambda state: (state["finished"], state["present"]) == (1, 3))
        ben.tap("pick 1")
        restarted = start()
        await moved(lecturer, restarted)
        await moved(ann, restarted)
        await lecturer.tell(stage="shown")
        assert [lecturer.state[count] for count in ("finished", "present", "away")] == [1, 3, 2]
        await asyncio.sleep(0.3)  # more than the error in what a phone knows of the server's clock
        ben.tap("pick 2")
        cy.tap("pick 2")
        for late in ben, cy:
            assert "had closed" in (await moved(late, restarted)).state["note"]
        assert (await split(lecturer), lecturer.state["away"]) == ([1, 1, 0, 0], 0)
        for screen in lecturer, ann:
            await screen.until(lambda state: state["slide"].count("(1)") == 2)

    served(scene)


def test_a_vote_awaits_nobody_who_had_gone_before_it_opened(served):
    async def scene(start):
        lecturer, _, gone = await voting(start(), 2)
        gone.leave()
        await lecturer.until(lambda state: state["away"] == 1)
        await lecturer.tell(stage="shown")
        await lecturer.tell(stage="open")
        assert (lecturer.state["present"], lecturer.state["away"]) == (1, 0)

    served(scene)


def test_a_student_brings_back_a_counted_ballot_that_the_record_lacks(served):
    async def scene(start):
        lecturer, ann = await voting(start(), 1)
        await ann.move("pick 3")
        await moved(lecturer, restarted := start())  # with the record from before her vote
        await lecturer.tell(stage="shown")
        await moved(ann, restarted)
        assert await split(lecturer) == [0, 0, 0, 1]

    served(scene)


@pytest.mark.parametrize("steps_elsewhere", [[], ["shown"]])
def test_a_process_that_gets_its_class_back_takes_the_newer_record_and_every_ballot(
    served, steps_elsewhere
):
    async def scene(start):
        first, second = start(), start()
        lecturer, stays, follows, asleep = await voting(first, 3)
        await stays.move("pick 0")
        await lecturer.until(lambda state: state["finished"])
        await moved(lecturer, second)
        await (await moved(follows, second)).move("pick 1")
        await stays.move("pick 2")
        (await asleep.move("pick 3")).leave()
        await lecturer.until(lambda state: state["finished"] == 2)
        for stage in steps_elsewhere:
            await lecturer.tell(stage=stage)
        await moved(lecturer, first)
        assert lecturer.record["round 0"]["stage"] == ["open", *steps_elsewhere][-1]
        assert await split(lecturer) == [0, 1, 1, 1]

    served(scene)


def test_an_older_record_does_not_roll_a_running_class_back(served):
    async def scene(start):
        lecturer, ann = await voting(start(), 1)
        await ann.move("pick 0")
        older = (await lecturer.until(lambda state: state["finished"])).record
        (await ann.move("pick 1")).leave()
        await lecturer.until(lambda _: lecturer.record != older)
        await lecturer.lead(lecturer.secret, older)  # of the same step, but before her change
        await lecturer.tell(stage="shown")
        await lecturer.lead(lecturer.secret, older)
        assert lecturer.record["round 0"]["stage"] == "shown"
        assert await split(lecturer) == [0, 1, 0, 0]

    served(scene)


@pytest.mark.parametrize("has_saved", [False, True])
def test_the_end_of_a_class_hands_over_tallies_that_were_not_saved(served, has_saved):
    async def scene(start):
        lecturer, ann = await voting(start(), 1)
        await ann.move("pick 0")
        if has_saved:
            await split(lecturer)
            del lecturer.state["table"]
        await lecturer.tell(dissolve="ended")
        assert ("table" in lecturer.state) != has_saved

    served(scene)


def test_a_lecturer_gets_into_a_full_server_and_one_who_only_poses_is_put_out(served, monkeypatch):
    monkeypatch.setattr(capacity, "_most_sockets", lambda: 62 + 2)
    monkeypatch.setattr(connection, "_PROOF_SECONDS", 1)

    async def scene(start):
        lecturer = await Member.lecturer(start())
        ann = await joined(lecturer)
        assert (await joined(lecturer)).state == {"full": 2}
        lecturer.leave()
        await ann.until(lambda state: not state["led"])
        assert "heard" in (await joined(lecturer)).state
        await lecturer.lead(lecturer.secret)
        poser = Member(lecturer.url, lecturer.code)
        await poser.connect(f"class/lead?code={lecturer.code}")
        with pytest.raises(ConnectionResetError):
            await poser.receive()
        assert (await lecturer.tell(call=True)).state["present"] == 2

    served(scene)


def test_asking_again_returns_to_the_round_unless_it_is_to_start_anew(served):
    async def scene(start):
        lecturer = await Member.lecturer(start())
        await lecturer.tell(ask=COST)
        await (await joined(lecturer)).move("pick 1")
        shown = (await lecturer.tell(stage="shown")).state["slide"]
        await lecturer.tell(ask=COST, anew=True)
        assert (lecturer.state["record.latest"], lecturer.state["finished"]) == (1, 0)
        assert (await lecturer.tell(**{"return": 0})).state["slide"] == shown
        await lecturer.tell(ask=COST)
        assert lecturer.state["record.latest"] == 1 and "record.round 2" not in lecturer.state

    served(scene)


def test_a_student_who_comes_after_the_end_is_told_so(served):
    async def scene(start):
        lecturer = await Member.lecturer(start())
        await lecturer.tell(dissolve="ended")
        assert (await joined(lecturer)).state["over"] == "ended"

    served(scene)


def test_a_full_server_or_class_says_so_and_an_idle_class_expires(served, monkeypatch):
    monkeypatch.setattr(hall, "MOST_CLASSES", 1)
    monkeypatch.setattr(hall, "MOST_STUDENTS", 1)

    async def scene(start):
        lecturer = await Member.lecturer(start())
        ann = await joined(lecturer)
        assert "over" not in (await joined(lecturer, ann.token)).state  # back, on a new socket
        assert "is full" in (await joined(lecturer)).state["note"]
        lecturer.leave()
        await ann.until(lambda state: not state["led"])
        assert "already has 1 classes" in (await Member.lecturer(lecturer.url)).state["note"]
        await lecturer.lead(lecturer.secret)
        monkeypatch.setattr(hall, "IDLE_SECONDS", 0.05)
        await lecturer.tell(call=True)
        assert (await ann.until(lambda _: False)).state["over"] == "idle"
        assert "over" not in (await Member.lecturer(lecturer.url)).state

    served(scene)


def test_the_invitation_holds_an_address_for_phones_or_says_that_it_has_none(served, monkeypatch):
    async def scene(start):
        alone = (await Member.lecturer(start())).state["invitation"]
        assert "courtyard serve --room" in alone and "<img" not in alone
        monkeypatch.setattr(addresses, "reachable", lambda port: ["vpn.example", "room.example"])
        lecturer = await Member.lecturer(start())
        for number, host in enumerate(("vpn.example", "room.example", "vpn.example")):
            invitation = (await lecturer.tell(host=number)).state["invitation"]
            home = lecturer.url.replace("localhost", host)
            assert f'alt="QR code of {home}?class={lecturer.code}"' in invitation
            assert f">{home.removeprefix('http://')}join<" in invitation

    served(scene)
