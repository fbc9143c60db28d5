"""The log's lines about requests: each change, and each request that the server could not take."""

import logging
import time

from starlette.types import ASGIApp, Message, Receive, Scope, Send

REPEAT_SECONDS = 60
_TROUBLE = {
    400: "it was malformed, or for a name other than the server's address",
    401: "it had no valid link",
    403: "its sender was not allowed to do that",
    413: "it was too large",
    429: "too many were sent at once",
    503: "the server was too busy",
    507: "there was no room to store it",
}
log = logging.getLogger("craftwright")


class RequestLog:
    """Log requests by their route, such as `/join/{token}`, since an address itself may hold a token.

    Reading a page is not logged. Each kind of refusal is logged once a minute, so a flood fills no disk.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._logged_at: dict[int, float] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began = time.monotonic()

        async def logged(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._log(scope, message["status"], began)
            await send(message)

        await self._app(scope, receive, logged)

    def _log(self, scope: Scope, status: int, began: float) -> None:
        now = time.monotonic()
        if status in _TROUBLE:
            if now - self._logged_at.get(status, float("-inf")) >= REPEAT_SECONDS:
                self._logged_at[status] = now
                log.info("A request was refused because %s (%d).", _TROUBLE[status], status)
        elif status >= 500:
            log.error("%s failed (%d).", _describe(scope), status)
        elif status < 400 and scope["method"] not in ("GET", "HEAD"):
            log.info("%s took %d ms.", _describe(scope), 1000 * (now - began))


def _describe(scope: Scope) -> str:
    """Return the request's method and route, after its campaign's short name if it has one."""
    route = getattr(scope.get("route"), "path", "(no route)").removeprefix("/c/{slug}")
    slug = scope.get("path_params", {}).get("slug")
    return f"{slug}: {scope['method']} {route}" if slug else f"{scope['method']} {route}"
