"""Real servers on the loopback, for tests and benchmarks."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
import urllib.error
import urllib.request
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[1]
COURTYARD = [sys.executable, "-m", "app.cli"]
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class _Stay(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *_):
        return None


_STAYING = urllib.request.build_opener(urllib.request.ProxyHandler({}), _Stay)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def fetch(url, **headers):
    return _DIRECT.open(urllib.request.Request(url, headers=headers), timeout=30)


def response_to(url, data=None, **headers):
    """The first response, whatever its status."""
    try:
        return _STAYING.open(urllib.request.Request(url, data, headers), timeout=30)
    except urllib.error.HTTPError as response:
        return response


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.1)


class Server:
    """A process that listens on `port`, running for the length of a `with` block.

    It works a chapter out when first asked, unless it is to `prepare` them all, as a host's does.
    """

    def __init__(
        self, *options, command=None, port=None, path="/", cwd=ROOT, env=None, prepare=False
    ):
        self._prepares = prepare
        env = (env or {}) | {"COURTYARD_LAZY": "" if prepare else "1"}
        self.port = port or free_port()
        self.url = f"http://localhost:{self.port}{path}"
        self._command = command or [*COURTYARD, "serve", "--port", str(self.port), *options]
        self._how = {"cwd": cwd, "env": os.environ | env}

    def start(self, is_ready=None):
        self._log = tempfile.TemporaryFile("a+", encoding="utf-8")  # noqa: SIM115
        output = {"stdout": self._log, "stderr": subprocess.STDOUT}
        self.process = subprocess.Popen(self._command, **output, **self._how)
        try:
            wait_until(is_ready or self._answers)
        except BaseException:
            self.stop()
            raise
        return self

    def stop(self, *_):
        """With any processes that it has forked."""
        if self.process.poll() is None:
            for each in self.process, *psutil.Process(self.process.pid).children():
                with contextlib.suppress(psutil.NoSuchProcess):
                    each.terminate()
        self.process.wait()
        self._log.close()

    __enter__, __exit__ = start, stop

    def kill(self):
        self.process.kill()
        self.process.wait()
        self._log.close()

    @property
    def output(self):
        self._log.seek(0)
        return self._log.read()

    def warmed(self):
        wait_until(lambda: not self._prepares or "Chapters ready" in self.output)
        return self

    def _answers(self):
        assert self.process.poll() is None, self.output
        try:
            return response_to(self.url).status < 500
        except OSError:
            return False


PANEL_SERVE = [sys.executable, "-m", "panel", "serve", "app"]


def panel_serve(*options, path="/app", **more):
    port = free_port()
    command = [*PANEL_SERVE, "--address", "127.0.0.1", "--port", str(port), *options]
    return Server(command=command, port=port, path=path, **more)


def with_windows_select(sockets=512, **more):
    """`courtyard serve` on an event loop that fails as Windows' does, past so many sockets."""
    script = f"""
import selectors, sys

class Select(selectors.PollSelector, selectors.SelectSelector):  # Linux's stops at descriptor 1023
    def select(self, timeout=None):
        if len(self.get_map()) > {sockets}:
            raise ValueError("too many file descriptors in select()")
        return super().select(timeout)

selectors.DefaultSelector = Select
from app.cli import main
from app.site import capacity
capacity._SELECT_SOCKETS = {sockets}
main(sys.argv[1:])
"""
    port = free_port()
    command = [sys.executable, "-c", script, "serve", "--port", str(port)]
    return Server(command=command, port=port, **more)


class Proxy:
    """Passes TCP on to a local server, and fails as a network or a server does.

    From `sleep()` to `wake()` it passes and closes nothing, and the connections that it had by then
    stay dead, as a sleeping phone's do. `kill()`, and then `start()` with another server, is a
    restart that takes no time.
    """

    def __init__(self, server):
        self._is_awake, self._live, self._sockets = True, set(), []
        self.port = free_port()
        self.url = server.url.replace(str(server.port), str(self.port))
        self.start(server)

    def start(self, server):
        self._listener = socket.create_server(("127.0.0.1", self.port))
        forwarding = self._listener, server.port
        threading.Thread(target=self._accept, args=forwarding, daemon=True).start()

    def sleep(self):
        self._is_awake, self._live = False, set()

    def wake(self):
        self._is_awake = True

    def kill(self, *_):
        for each in self._listener, *self._sockets:
            with contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def __enter__(self):
        return self

    __exit__ = kill

    def _accept(self, listener, port):
        with contextlib.suppress(OSError):
            while True:
                near, _ = listener.accept()
                far = socket.create_connection(("127.0.0.1", port))
                self._sockets += near, far
                self._live |= {near, far} if self._is_awake else set()
                for ends in (near, far), (far, near):
                    threading.Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, source, sink):
        with contextlib.suppress(OSError):
            while (data := source.recv(65536)) and source in self._live:
                sink.sendall(data)
            if source in self._live:
                sink.shutdown(socket.SHUT_WR)


def find_nginx():
    return shutil.which("nginx", path=os.environ["PATH"] + os.pathsep + "/usr/sbin")


@contextlib.contextmanager
def nginx(site, path):
    """`site` is the text of a file in conf.d, which listens on 8080."""
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        home.chmod(0o755)
        site = site.replace("8080", f"127.0.0.1:{port}")
        kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
        scratch = "".join(f"{kind}_temp_path {home}/{kind};" for kind in kinds)
        (home / "main.conf").write_text(
            f"daemon off; master_process off; pid {home}/pid; events {{}}"
            f"http {{ access_log off; {scratch}\n{site}}}"
        )
        command = [find_nginx(), "-e", "stderr", "-c", str(home / "main.conf")]
        with Server(command=command, port=port, path=path) as front:
            yield front


def before_replicas(one, two, edit=lambda site: site):
    """deploy/nginx.conf, with only its addresses changed."""
    site = edit((ROOT / "deploy/nginx.conf").read_text())
    for name, server in ("one", one), ("two", two):
        site = site.replace(f"{name}:5006", f"127.0.0.1:{server.port}")
    return nginx(site, "/courtyard/")


def launch_chromium(playwright):
    """The Chrome or Chromium on this machine, or None."""
    from playwright.sync_api import Error

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
    # In the full browser, each new window would spend a second on its address bar's pop-ups.
    quiet.append("--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup")
    names = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
    paths = filter(None, map(shutil.which, names))
    for which in (*({"executable_path": path} for path in paths), {"channel": "chrome"}):
        with contextlib.suppress(Error):
            return playwright.chromium.launch(args=quiet, **which)
    return None
