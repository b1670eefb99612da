"""Who may come in. The workbench runs its user's code, so it answers only its own pages, at its own address."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from evenhand.sim.core.text import Language, Text

LOOPBACK = "127.0.0.1"
MOST_ADDRESS_BYTES = 16_000
_HTTP_PORT = 80
#: The token is in every address, so no address may be passed on, kept, or shown inside another site's page.
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_NO_TOKEN = Text("This address lacks the workbench's token. Open the whole address that `evenhand serve` printed.")
_OTHER_SITE = Text("The workbench answers only its own pages, at the address that `evenhand serve` printed.")
_TOO_LONG = Text("This address is over {most:,} bytes long. Open the workbench afresh.", most=MOST_ADDRESS_BYTES)


class Guard:
    """Wraps the whole application, so that no route is outside it."""

    def __init__(self, app: ASGIApp, port: int, lang: Language) -> None:
        self._app, self._port, self._lang = app, port, lang
        self._token = secrets.token_urlsafe(24)
        self._invitation: str | None = None
        names = (LOOPBACK, "localhost")
        self._hosts = {f"{name}:{port}" for name in names} | (set(names) if port == _HTTP_PORT else set())

    @property
    def address(self) -> str:
        return self._address_with(self._token)

    def invitation(self) -> str:
        """An address that works once. It is for a browser's command line, which other users of a machine can read."""
        self._invitation = secrets.token_urlsafe(24)
        return self._address_with(self._invitation)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (self._turned_away(Request(scope)) or self._app)(scope, receive, send_with_headers)

    def _turned_away(self, request: Request) -> Response | None:
        # Another site's name can be made to lead here, and its pages can send requests here.
        host = request.headers.get("host", "").lower()
        if host not in self._hosts or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse(_OTHER_SITE.say(self._lang), 403)
        if len(request.scope["raw_path"]) + len(request.scope["query_string"]) > MOST_ADDRESS_BYTES:
            return PlainTextResponse(_TOO_LONG.say(self._lang), 414)
        token = request.query_params.get("token", "").encode(errors="replace")
        if self._invitation and secrets.compare_digest(token, self._invitation.encode()):
            self._invitation = None
            return RedirectResponse(self.address)
        if not secrets.compare_digest(token, self._token.encode()):
            return PlainTextResponse(_NO_TOKEN.say(self._lang), 403)
        return None

    def _address_with(self, token: str) -> str:
        return f"http://{LOOPBACK}:{self._port}/?token={token}"
