"""The checks that every request passes first: its host name, origin, token and size, and its seat's load."""

import asyncio
import ipaddress
import re
from collections import Counter, defaultdict
from contextlib import nullcontext
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from craftwright.app.server.seats import GUEST, VISITOR, Seat, Seats, another_campaign
from craftwright.core.files import MEGABYTE
from craftwright.core.names import printable
from craftwright.web.cookies import held_tokens, remember, seats_opened
from craftwright.web.site import Site

MAX_PATH = 1_000
MAX_BODY = 100_000
MAX_UPLOAD = 100 * MEGABYTE
# One seat's requests. They are counted by seat, since a whole table may share one address.
MAX_RUNNING = 6
MAX_OPEN = 100

# How the names of the headers that proxies and tunnels add begin.
_PROXY_HEADERS = (
    *("forwarded", "via", "cdn-loop", "client-ip", "true-client-ip", "x-client-ip", "x-cluster-client-ip"),
    *("x-forwarded", "x-original-", "x-real-ip", "x-envoy-"),
    *("cf-", "fastly-", "fly-", "ngrok-", "tailscale-"),
)
_API = re.compile(r"(/c/[^/]+)?/api/")
_UPLOAD = re.compile(r"(/c/[^/]+)?(/upload/|/api/upload/|/api/preview/(import|pack)$)")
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
_KEEP_FOR_A_YEAR = "private, max-age=31536000, immutable"
# It holds only our own words, and no stylesheet, since that too needs a token.
_BARE_PAGE = """<!doctype html><html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark"><title>Craftwright</title>
<main><h1>{cause}</h1><p>{remedy}</p></main>
"""


class Guard:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site
        self._open: Counter[Seat] = Counter()
        self._running: dict[Seat, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(MAX_RUNNING))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            if scope["type"] == "lifespan":
                await self._app(scope, receive, send)
            return
        request, received = Request(scope), 0
        answer = self._check(request)
        uploading = is_upload(scope["path"]) and not answer and self._may_upload(request)
        limit = self._largest_upload(request) if uploading else MAX_BODY
        too_large, remedy = _too_large(limit, uploading)
        length = request.headers.get("content-length", "")
        if answer is None and length.isdecimal() and int(length) > limit:
            answer = refuse(request, 413, too_large, remedy)

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > limit:
                raise HTTPException(413, too_large)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if scope["path"].startswith("/static/"):
                    can_be_kept = "v" in request.query_params and message["status"] == 200
                    headers["cache-control"] = _KEEP_FOR_A_YEAR if can_be_kept else "no-cache"
            await send(message)

        if self._site.public:  # So that a redirect leads to the proxy, whatever Host it sent on.
            scope["scheme"] = "https"
            MutableHeaders(scope=scope)["host"] = urlsplit(self._site.address).netloc
        if answer or request.state.seat.is_host or scope["path"].startswith("/static/"):
            await (answer or self._app)(scope, receive_within_limit, send_with_headers)
        else:
            await self._run_within_limit(request, receive_within_limit, send_with_headers)

    def _largest_upload(self, request: Request) -> int:
        room = self._site.seats.room
        if room is None or not self._site.is_shared:
            return MAX_UPLOAD
        allowed = room.limits.upload_megabytes * MEGABYTE
        return max(allowed, MAX_UPLOAD) if request.state.seat.is_host else allowed

    def _may_upload(self, request: Request) -> bool:
        seats, seat = self._site.seats, request.state.seat
        slug, _ = campaign_and_page(request.scope["path"], in_folder=seats.folder is not None)
        return seats.may_start(seat) if slug is None else bool(seat.is_gm)

    async def _run_within_limit(self, request: Request, receive: Receive, send: Send) -> None:
        """Run a request within its seat's limit, so that one person's flood holds up no one else."""
        seat = request.state.seat
        if self._open[seat] >= MAX_OPEN:
            busy = refuse(request, 429, "Too many of your requests are waiting.", "Let them finish first.")
            await busy(request.scope, receive, send)
            return
        self._open[seat] += 1
        try:
            # An open page's wait for a change takes no turn, or a few open tabs would shut their owner out.
            is_waiting = request.method == "GET" and request.scope["path"].endswith("/version")
            async with nullcontext() if is_waiting else self._running[seat]:
                await self._app(request.scope, receive, send)
        finally:
            self._open[seat] -= 1
            if not self._open[seat]:  # Visitors come from any number of addresses.
                del self._open[seat]
                self._running.pop(seat, None)

    def _check(self, request: Request) -> Response | None:
        site = self._site
        if site.seats.local and any(header.startswith(_PROXY_HEADERS) for header in request.headers):
            cause = "That came through a proxy, and this table is for its own computer only."
            return refuse(request, 403, cause, "The GM can start it again with --public-url.")
        host = request.headers.get("host", "").lower()
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if name not in _LOOPBACK | site.hosts:
            remedy = "Use the address that it printed."
            return refuse(request, 400, "This server does not answer to that name.", remedy)
        origin = site.address if site.public else f"http://{host}"
        if request.method not in ("GET", "HEAD") and _is_foreign(request, origin):
            return refuse(request, 403, "That came from another site.", "Use Craftwright's own pages.")
        if len(request.scope["path"]) > MAX_PATH:
            remedy = "Use a link from Craftwright's own pages."
            return refuse(request, 414, "That address is too long.", remedy)
        return self._find_seat(request)

    def _find_seat(self, request: Request) -> Response | None:
        """Find the request's seat from its token. Return the response that refuses or redirects it, if any.

        Wrong tokens are not counted against an address, so a stranger cannot lock anyone out.
        """
        seats, path = self._site.seats, request.scope["path"]
        joining = not seats.local and path.startswith("/join/")
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        if joining:
            tokens = [path.removeprefix("/join/")]
        elif scheme.lower() == "bearer":
            tokens = [bearer]
        elif seats.local:
            request.state.seat, request.state.held = Seat(), {}
            return None
        else:
            tokens = held_tokens(request)
        held = seats_opened(seats, tokens)
        slug, page = campaign_and_page(path, in_folder=seats.folder is not None)
        if not held:
            if seats.is_open and slug is None and not joining and scheme.lower() != "bearer":
                request.state.seat, request.state.held = Seat(VISITOR, origin=network_address(request)), {}
                return None
            return refuse(request, 401, *self._why_locked_out(has_link=joining or scheme.lower() == "bearer"))
        seat = _seat_for(seats, slug, page, list(held))
        request.state.seat, request.state.held = seat, held
        if joining:
            return remember(RedirectResponse(f"{self._site.base(seat.slug)}/", 303), request, held[seat])
        if slug is not None and not seat.belongs_to(slug):
            refusal = another_campaign()
            return refuse(request, 403, refusal.cause, self._way_back_in())
        return None

    def _why_locked_out(self, has_link: bool) -> tuple[str, str]:
        """Return a cause and a remedy that suit anyone, since the server cannot tell who is asking."""
        if not has_link:
            return "This table needs your own link.", self._way_back_in()
        remedy = "Part of it may be missing, or it may have been replaced, or its campaign deleted."
        return "That link does not work.", f"{remedy} {self._who_gives_links()}"

    def _way_back_in(self) -> str:
        return f"Open your link again in this browser. {self._who_gives_links()}"

    def _who_gives_links(self) -> str:
        if self._site.is_shared:
            return (
                "Players can get a new link from their GM. "
                "For a GM's link or an invitation, ask whoever runs this server."
            )
        return "Players can get a new link from their GM. The GM's link is printed when the server starts."


def _too_large(limit: int, is_file: bool) -> tuple[str, str]:
    """Return the cause and the remedy for a request that is over its limit of bytes."""
    if not is_file:
        return f"That is more than the {limit:,} bytes allowed here.", "Go back, and shorten what you typed."
    return (
        f"That upload is more than the {limit // MEGABYTE} MB allowed here.",
        "Nothing was changed. Go back, and choose a smaller file or fewer files. "
        "If it is a whole campaign, ask whoever runs this server for more room.",
    )


def is_upload(path: str) -> bool:
    """Return whether an address takes files, and so allows a larger request than a form does."""
    return bool(_UPLOAD.match(path))


def is_api(path: str) -> bool:
    return bool(_API.match(path))


def network_address(request: Request) -> str:
    """Return where a request came from. For IPv6 that is its /64 network, all of which one home may use."""
    host = request.client.host if request.client else ""
    try:
        address = ipaddress.IPv6Address(host)
    except ValueError:
        return host
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))


def campaign_and_page(path: str, in_folder: bool) -> tuple[str | None, str]:
    """Split an address into its campaign, which is None for the server's own pages, and its next part."""
    parts = [*path.split("/")[1:], "", ""]
    if not in_folder:
        return "", parts[0]
    if parts[0] == "c":
        return parts[1], parts[2]
    return None, parts[0]


def _seat_for(seats: Seats, slug: str | None, page: str, held: list[Seat]) -> Seat:
    """Return the most recently used seat that suits a page. For a GM's page, a GM's seat comes first."""
    if slug is None:
        suitable = [seat for seat in held if not seat.slug and seats.may_start(seat)]
        return (suitable or [seat for seat in held if seat.slug] or held)[0]
    suitable = [seat for seat in held if seat.belongs_to(slug)]
    if page in ("desk", "upload"):
        suitable.sort(key=lambda seat: not seat.is_gm)
    suitable.sort(key=lambda seat: seat.who == GUEST)
    return (suitable or held)[0]


def _is_foreign(request: Request, origin: str) -> bool:
    """Return whether a post came from another site. Browsers always say where from; bots have no cookies."""
    source = request.headers.get("origin") or request.headers.get("referer")
    try:
        elsewhere = source is not None and urlsplit(source.lower())[:2] != urlsplit(origin)[:2]
    except ValueError:
        return True
    return elsewhere or request.headers.get("sec-fetch-site", "same-origin") not in ("same-origin", "none")


def refuse(request: Request, status: int, cause: str, remedy: str, field: str | None = None) -> Response:
    if is_api(request.scope["path"]):
        body = {"cause": printable(cause), "remedy": printable(remedy), "field": field and printable(field)}
        return JSONResponse(body, status)
    return HTMLResponse(_BARE_PAGE.format(cause=cause, remedy=remedy), status)
