"""Every option of `panel serve` either works, or is refused at start-up with the reason."""

import asyncio
import json
import re
import shutil
import ssl
import subprocess
from urllib.parse import urlencode, urljoin

import pytest
from panel.command.serve import Serve
from tornado.httpclient import HTTPClientError, HTTPRequest
from tornado.websocket import websocket_connect

from benchmarks.visitor import Member, Visitor
from tests.serving import (
    PANEL_SERVE,
    ROOT,
    Server,
    fetch,
    find_nginx,
    free_port,
    nginx,
    panel_serve,
    response_to,
    wait_until,
)

pytestmark = pytest.mark.slow

# Options that go together share a server, since each takes seconds to start.
OPTIONS = {
    "tuned": """--prefix lesson --warm --liveness --liveness-endpoint alive --enable-xsrf-cookies
        --admin --admin-endpoint admin --admin-log-level info --session-history 5 --num-threads 2
        --global-loading-spinner --static-dirs files=. --session-ids signed
        --use-xheaders --keep-alive 1000 --check-unused-sessions 100 --unused-session-lifetime 100
        --session-token-expiration 1 --websocket-max-message-size 10 --ico-path none
        --websocket-compression-level 1 --websocket-compression-mem-level 1
        --exclude-headers Host --exclude-cookies other --allow-websocket-origin course.example""",
    "login": """--basic-auth {folder}/users.json --cookie-secret s --setup {folder}/setup.py
        --cookie-path / --login-endpoint enter --logout-endpoint exit --reuse-sessions
        --include-headers Host --include-cookies user id_token""",
    "guests": """--oauth-provider generic --oauth-key k --oauth-secret s --cookie-secret s
        --oauth-refresh-tokens --oauth-expiry-days 1 --oauth-guest-endpoints /app
        --ssl-certfile {folder}/cert.pem --ssl-keyfile {folder}/key.pem --disable-index""",
    "own login": "--auth-module {folder}/auth.py --index app",
    "processes": "--num-procs 2 --oauth-optional --basic-auth word --cookie-secret s "
    "--disable-index-redirect",
    "proxied": "--unix-socket {folder}/socket --root-path /user/ann/",
    "editing": "--dev",
    "refused": "--session-ids external-signed",
}
# These act on nothing that Courtyard serves or replaces. --autoreload is --dev's older name,
# and Panel itself refuses its REST options for an app that is a folder.
ELSEWHERE = """--port --address --show --args --glob --use-config --autoreload --index-titles
    --log-level --log-format --log-file --stats-log-frequency --mem-log-frequency --profiler
    --plugins --rest-session-info --rest-provider --rest-endpoint --auth-template --logout-template
    --basic-login-template --oauth-error-template --oauth-redirect-uri --oauth-extra-params
    --oauth-jwt-user --oauth-encryption-key"""
FILES = {
    "users.json": '{"ann": "a", "ben": "b"}',
    "setup.py": "import panel as pn\n"
    "pn.config.authorize_callback = lambda info, path: (info['user'], path) == ('ann', '/app')",
    "auth.py": "login_url = '/login'\n"
    "async def get_user_async(handler): return handler.get_cookie('name')",
}
KEY = {"BOKEH_SECRET_KEY": "k" * 32}
GATED = "admission", "class/new", "ws", "class/lead?code=AAAAAAAA", "class/join?code=AAAAAAAA"


@pytest.fixture
def options(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    return lambda row: OPTIONS[row].format(folder=tmp_path).split()


def check_it_works(url, cookie=""):
    """Each link has its own page, a slider answers, the join page leads home, and a vote counts."""
    for key, title in ("glossary", "Glossary"), ("game", "The game"):
        for address in url, f"{url.rstrip('/')}/":
            page = fetch(f"{address}?page={key}", Cookie=cookie).read().decode()
            assert f"<title>{title}" in page
            for file in re.findall(r'(?:og:image" content|id="bokeh" src)="(.*?)"', page):
                assert fetch(urljoin(address, file)).status == 200
    for join in f"{url.rstrip('/')}/join", f"{url.rstrip('/')}/join/":
        action = re.search(r'action="(.*?)"', fetch(join, Cookie=cookie).read().decode())[1]
        assert urljoin(join, action) == url

    async def visit():
        assert (await Visitor(url, cookie).arrive(k="20"))["state"]["k"] == "20"
        lecturer = await Member.lecturer(url, cookie)
        await lecturer.tell(ask="game")
        await (await Member(url, lecturer.code, cookie).join()).move("commit 1")
        assert (await lecturer.tell(call=True)).state["finished"] == 1

    asyncio.run(visit())


def statuses(url, cookie):
    """Of every gated route but the pages."""

    async def status(route):
        visitor = Visitor(url, cookie)
        with pytest.raises(HTTPClientError) as refusal:
            if route == "class/new":
                await visitor.fetch(route, method="POST", body="")
            await (visitor.fetch if route == "admission" else visitor.connect)(route)
        return refusal.value.code

    return {asyncio.run(status(route)) for route in GATED}


def greeting(address, **options):
    async def connect():
        socket = await websocket_connect(HTTPRequest(address, **options))
        return json.loads(await socket.read_message())

    return asyncio.run(connect())


def test_the_table_names_every_option():
    named = {word for text in (*OPTIONS.values(), ELSEWHERE) for word in text.split()}
    assert {name for name, _ in Serve.args if str(name).startswith("--")} - named == set()


def test_options_that_tune_panel_change_nothing(options):
    with panel_serve(*options("tuned"), path="/lesson/app", env=KEY) as server:
        check_it_works(server.url)
        root = server.url.removesuffix("app")
        assert fetch(f"{root}?page=start&goal=2,3").url == f"{server.url}?page=start&goal=2,3"
        assert fetch(f"{root}alive?endpoint=/app").status == 200
        socket = f"ws{server.url[4:]}/ws"
        by_address = f"127.0.0.2:{server.port}"  # as a phone would name the lecturer's laptop
        assert greeting(socket, headers={"Origin": "https://course.example"})
        assert greeting(socket, headers={"Origin": f"http://{by_address}", "Host": by_address})
        with pytest.raises(HTTPClientError, match="403"):
            greeting(socket, headers={"Origin": "http://class.test", "Host": "class.test"})
        assert "Error" not in server.output


def test_whoever_panel_would_refuse_gets_only_health_and_static_files(options):
    with panel_serve(*options("login")) as server:
        login = urljoin(server.url, "enter")

        def cookie_of(user):
            form = urlencode({"username": user, "password": user[0]}).encode()
            lines = response_to(login, form).headers.get_all("Set-Cookie")
            return "; ".join(line.partition(";")[0] for line in lines)

        ann, ben = cookie_of("ann"), cookie_of("ben")
        check_it_works(server.url, ann)
        assert (statuses(server.url, ben), statuses(server.url, "")) == ({403}, {401})
        for page in "", "/", "/join":
            assert response_to(server.url + page, Cookie=ben).status == 403
        for page in "?page=map", "/join":
            sent_to = fetch(server.url + page).url
            assert sent_to == f"{login}?{urlencode({'next': f'/app{page}'})}"
        for health in "health", "class?code=AAAAAAAA":
            assert re.fullmatch(rb"ok \w{8}\n", fetch(f"{server.url}/{health}").read())
        assert "Traceback" not in server.output


def test_a_login_of_ones_own_guards_the_page_at_both_its_paths(options):
    with panel_serve(*options("own login")) as server:
        for url in server.url, server.url.removesuffix("app"):
            check_it_works(url, "name=ann")
            assert statuses(url, "") == {401}


def test_several_processes_show_the_lesson_and_say_why_they_hold_no_class(options):
    with panel_serve(*options("processes")) as server:
        assert "--num-procs" in json.load(fetch(f"{server.url}/admission"))["whyNoClasses"]
        join = fetch(f"{server.url}/join").read().decode()
        assert "--num-procs" in join and "<form" not in join
        assert response_to(server.url.removesuffix("app")).status == 200

        async def visit():
            assert "body" in await Visitor(server.url).arrive()
            assert "--num-procs" in (await Member.lecturer(server.url)).state["note"]

        asyncio.run(visit())


def test_a_proxy_may_take_its_prefix_off(options, tmp_path, needs):
    needs(find_nginx(), "nginx")
    site = f"""server {{ listen 8080; location /user/ann/ {{
        proxy_pass http://unix:{tmp_path}/socket:/; proxy_http_version 1.1;
        proxy_set_header Host $http_host;
        proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection $http_connection;
    }} }}"""
    server = Server(command=[*PANEL_SERVE, *options("proxied")])
    try:
        server.start(is_ready=lambda: "Kernels ready" in server.output)
        with nginx(site, "/user/ann/app") as front:
            check_it_works(front.url)
            assert fetch(urljoin(front.url, "./?k=3")).url == f"{front.url}?k=3"
    finally:
        server.stop()


def test_a_guest_of_the_page_gets_its_sockets_over_tls(options, tmp_path, needs):
    request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost"
    openssl = needs(shutil.which("openssl"), "OpenSSL")
    subprocess.run([openssl, *request.split()], cwd=tmp_path, check=True, capture_output=True)
    trust = ssl.create_default_context(cafile=tmp_path / "cert.pem")
    server = panel_serve(*options("guests"))
    try:
        server.start(is_ready=lambda: "Kernels ready" in server.output)
        for route in "ws", "class/join?code=AAAAAAAA":
            assert "process" in greeting(f"wss{server.url[4:]}/{route}", ssl_options=trust)
    finally:
        server.stop()


def test_dev_shows_an_edit_even_after_one_that_broke_the_page(options, tmp_path):
    for folder in "app", "assets":
        shutil.copytree(ROOT / folder, tmp_path / folder)
    code, text = "app/pages/lab/game.py", tmp_path / "assets/lesson/game.md"
    (tmp_path / code).write_text("(")

    with panel_serve(*options("editing"), cwd=tmp_path) as server:
        assert "SyntaxError" in server.output
        shutil.copy(ROOT / code, tmp_path / code)
        text.write_text(text.read_text("utf-8").replace("twelve", "a dozen"), "utf-8")
        wait_until(lambda: server.output.count("Starting Bokeh server v") > 1 or text.touch(), 60)
        wait_until(lambda: "Kernels ready" in server.output, 60)
        assert "a dozen" in asyncio.run(Visitor(server.url).arrive("game"))["body"]
        assert "AttributeError" not in server.output


def test_session_ids_from_elsewhere_are_refused_at_start_up(options):
    command = [*PANEL_SERVE, "--address", "127.0.0.1", "--port", str(free_port())]
    server = Server(command=[*command, *options("refused")], env=KEY)
    try:
        server.start(is_ready=lambda: server.process.poll() is not None)
        assert server.process.returncode == 1
        assert "cannot run with --session-ids external-signed" in server.output
    finally:
        server.stop()
