"""The one gate. Every route but health and static files admits only whom Panel's own would."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from bokeh.server.util import check_allowlist
from bokeh.server.views.auth_request_handler import AuthRequestHandler
from tornado.httputil import HTTPServerRequest, url_concat
from tornado.web import HTTPError

from app.site import internals
from app.site.addresses import THIS_MACHINE
from app.site.capacity import Capacity
from app.site.classes.hall import Hall
from zoo import Zoo

_IP_ADDRESS = re.compile(r"\d+\.\d+\.\d+\.\d+")


class Origins:
    """Which pages may open a websocket here.

    Tornado lets in a page from the very host that it asked for. That would be any site that points
    its own name at this machine, so unless any name is allowed, only an address is trusted.
    """

    def __init__(self, named: Sequence[str], allows_any_name: bool) -> None:
        self._named, self._allows_any_name = [origin.lower() for origin in named], allows_any_name

    def allow(self, request: HTTPServerRequest) -> bool:
        host = urlsplit(request.headers.get("Origin", f"//{request.host}")).netloc.lower()
        is_own = host == request.host.lower()  # on any port, which Docker or ssh may remap
        is_address = request.host_name in THIS_MACHINE or _IP_ADDRESS.fullmatch(request.host_name)
        if is_own and (self._allows_any_name or is_address):
            return True
        return check_allowlist(host, self._named)


@dataclass(frozen=True)
class Site:
    """What the routes of one page share."""

    home: str  # the page's path, as it reaches this server
    origins: Origins
    capacity: Capacity
    hall: Hall
    given: Zoo | None  # a user's own, in place of the lesson's


class Gated(AuthRequestHandler):
    """Answers 401 to a visitor who is not signed in, and 403 to one who is not authorised."""

    def initialize(self, site: Site) -> None:
        self.site = site

    async def prepare(self) -> None:
        # Guest endpoints and `authorize_callback` name the page, and know none of our other routes.
        request = self.request
        own = request.uri, request.path
        request.uri = request.path = self.site.home
        try:
            await super().prepare()
            is_admitted = self.current_user and internals.is_authorized(self)
        finally:
            request.uri, request.path = own
        if not self.current_user:
            self.ask_to_sign_in()
        elif not is_admitted:
            raise HTTPError(403, "authorize_callback refuses this user")

    def ask_to_sign_in(self) -> None:
        raise HTTPError(401)


class GatedPage(Gated):
    """Sends a visitor to the login, and back."""

    def ask_to_sign_in(self) -> None:
        login = self.get_login_url()
        login = self.relative(login) if login.startswith("/") else login
        self.redirect(url_concat(login, {"next": self.request.uri}))

    def relative(self, path: str) -> str:
        """An address for `path` that also holds behind a proxy that takes its prefix off."""
        return "./" + "../" * (self.request.path.count("/") - 1) + path.lstrip("/")
