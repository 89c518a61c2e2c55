"""The dashboard on a user's own zoo."""

import asyncio
import threading
import webbrowser
from concurrent.futures import Future

from panel.io.server import Server
from tornado.ioloop import IOLoop

from app.site.server import start
from zoo import Zoo


class Dashboard:
    """A server in a background thread. A notebook shows it in a frame."""

    def __init__(self, zoo: Zoo, port: int, browser: bool) -> None:
        started: Future[Server] = Future()
        self._thread = threading.Thread(target=self._run, args=(zoo, port, started), daemon=True)
        self._thread.start()
        self._server = started.result()
        self.url = f"http://localhost:{self._server.port}/"
        print(f"Courtyard is at {self.url}", flush=True)
        if browser:
            webbrowser.open(self.url)

    def wait(self) -> None:
        """Block until Ctrl+C or `stop()`."""
        try:
            while self._thread.is_alive():
                self._thread.join(0.5)  # an endless join ignores Ctrl+C on Windows
        except KeyboardInterrupt:
            self.stop()

    def stop(self) -> None:
        if self._thread.is_alive():
            self._server.io_loop.add_callback(self._server.io_loop.stop)
            self._thread.join()

    def _repr_html_(self) -> str:
        return f'<iframe src="{self.url}" title="Courtyard" width="100%" height="800"></iframe>'

    @staticmethod
    def _run(zoo: Zoo, port: int, started: Future[Server]) -> None:
        asyncio.set_event_loop(asyncio.new_event_loop())
        try:
            server = start(port, given=zoo)
        except Exception as problem:
            started.set_exception(problem)
            return
        server.start()
        started.set_result(server)
        IOLoop.current().start()
        server.stop()


def show(zoo: Zoo, *, port: int = 0, browser: bool = True) -> Dashboard:
    """Open the dashboard on your own zoo, from a script or a notebook, on this machine only.

    Args:
        zoo: The models and exams that the zoo's page shows.
        port: Where it listens. With 0, any free port.
        browser: Whether to open it in a browser.

    Returns:
        The dashboard, with its `url`. It runs in the background until `stop()`, and a script calls
        `wait()` to keep it open. A notebook shows it in a frame.

    Example:
        >>> import courtyard
        >>> mine = courtyard.train().with_model("exact", courtyard.Simulator())
        >>> dashboard = courtyard.show(mine, browser=False)  # doctest: +ELLIPSIS
        Compiling ...
        Courtyard is at http://localhost:.../
        >>> dashboard.stop()
    """
    return Dashboard(zoo, port=port, browser=browser)
