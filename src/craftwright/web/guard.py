"""What every request passes first: its Host, its origin, its token and its size."""

from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from craftwright.core.files import MEGABYTE
from craftwright.core.names import printable
from craftwright.web.site import Site

MAX_PATH = 1_000
MAX_BODY = 100_000
MAX_UPLOAD = 100 * MEGABYTE

_LOOPBACK = frozenset({"localhost", "127.0.0.1", "::1"})
_HEADERS = {
    "content-security-policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}
# It holds only our own words, and no stylesheet, since that too needs a token.
_BARE_PAGE = """<!doctype html><html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark"><title>Craftwright</title>
<main><h1>{cause}</h1><p>{remedy}</p></main>
"""


def cookie_name(request: Request) -> str:
    # Cookies ignore ports, and two servers on one machine must not overwrite each other's.
    return f"craftwright-{(request.scope.get('server') or ('', 0))[1]}"


def remember(response: Response, request: Request, token: str) -> Response:
    response.set_cookie(cookie_name(request), token, max_age=365 * 86_400, httponly=True, samesite="lax")
    return response


class Guard:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            if scope["type"] == "lifespan":
                await self._app(scope, receive, send)
            return
        request, received = Request(scope), 0
        answer = self._admit(request)
        uploading = "/upload/" in scope["path"] and not answer and request.state.seat.is_gm
        limit = MAX_UPLOAD if uploading else MAX_BODY
        too_large = f"That is more than the {limit:,} bytes allowed here."
        length = request.headers.get("content-length", "")
        if answer is None and length.isdecimal() and int(length) > limit:
            answer = refuse(request, 413, too_large, "Send less.")

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > limit:
                raise HTTPException(413, too_large)
            return message

        async def headed(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if scope["path"].startswith("/static/"):
                    headers["cache-control"] = "no-cache"
            await send(message)

        await (answer or self._app)(scope, counted, headed)

    def _admit(self, request: Request) -> Response | None:
        host = request.headers.get("host", "").lower()
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if name not in _LOOPBACK | self._site.hosts:
            remedy = "Use the address that it printed."
            return refuse(request, 400, "This server does not answer to that name.", remedy)
        if request.method not in ("GET", "HEAD") and _is_foreign(request, host):
            return refuse(request, 403, "That came from another site.", "Use Craftwright's own pages.")
        path = request.scope["path"]
        if len(path) > MAX_PATH:
            remedy = "Use a link from Craftwright's own pages."
            return refuse(request, 414, "That address is too long.", remedy)
        joining = self._site.seats.tokens is not None and path.startswith("/join/")
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        token = bearer if scheme.lower() == "bearer" else request.cookies.get(cookie_name(request), "")
        if joining:
            token = path.removeprefix("/join/")
        if (seat := self._site.seats.seat(token)) is None:
            remedy = "Ask the GM for it; an old one may have been revoked."
            return refuse(request, 401, "This table needs your own link.", remedy)
        request.state.seat = seat
        if joining:
            return remember(RedirectResponse(f"{self._site.base(seat.slug)}/", 303), request, token)
        return None


def _is_foreign(request: Request, host: str) -> bool:
    """A browser always says where a post comes from. A bot, which says nothing, carries no one's cookies."""
    source = request.headers.get("origin") or request.headers.get("referer")
    try:
        elsewhere = source is not None and urlsplit(source.lower())[:2] != ("http", host)
    except ValueError:
        return True
    return elsewhere or request.headers.get("sec-fetch-site", "same-origin") not in ("same-origin", "none")


def refuse(request: Request, status: int, cause: str, remedy: str, field: str | None = None) -> Response:
    if "/api/" in request.scope["path"]:
        body = {"cause": printable(cause), "remedy": printable(remedy), "field": field and printable(field)}
        return JSONResponse(body, status)
    return HTMLResponse(_BARE_PAGE.format(cause=cause, remedy=remedy), status)
