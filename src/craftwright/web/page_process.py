"""A second process that draws players' Party and bench pages, on a server for many groups.

Drawing those two pages is about half of all that a busy server does, and one Python process can use only one
core. This process only reads, and it is never the only way to get a page: whatever it cannot draw quickly,
the server draws itself.
"""

import asyncio
import pickle
import time
from collections import deque
from collections.abc import Callable
from functools import lru_cache, partial
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response

from craftwright.app.background.worker_process import WorkerProcess
from craftwright.app.background.workers import refusing_long_work
from craftwright.app.campaign import Campaign
from craftwright.app.reports.done import Done
from craftwright.app.running import Stamp
from craftwright.app.server.seats import Seat, Seats
from craftwright.app.server.tokens import Tokens
from craftwright.core.bounded import BoundedCache
from craftwright.core.files import MEGABYTE
from craftwright.web.page import PageRequest
from craftwright.web.scheduler import keep_pauses_short
from craftwright.web.site import STATUSES_KEPT, Site, Statuses
from craftwright.web.templating import TEMPLATES

_STUCK_SECONDS = 0.1
_MOST_BYTES_SENT = 100_000  # This much fits in the pipe on Linux, so sending never blocks the server.
_GIVE_UP_SECONDS = 10
_MEMORY = 1_000 * MEGABYTE
_SCOPE_SENT = ("type", "method", "scheme", "path", "query_string", "headers", "path_params", "state")


class _Wanted(NamedTuple):
    """All that the other process needs to draw a page."""

    draw: Callable[[PageRequest], Response]
    scope: dict[str, object]
    seat: Seat
    path: Path
    news: Done | None


class _Sent(NamedTuple):
    size: int
    answer: asyncio.Future[tuple[Response, Stamp] | None]


class PageProcess:
    """The server's end of the process, which draws pages in the order that they are sent.

    It starts the process when a page is first asked for, and again if it dies.
    """

    def __init__(self) -> None:
        self._process: WorkerProcess | None = None
        self._starting: asyncio.Task[None] | None = None
        self._sent: deque[_Sent] = deque()
        self._busy_since = 0.0

    async def draw(self, draw: Callable[[PageRequest], Response], page: PageRequest) -> Response | None:
        """Return the page as the other process drew it, or None if the server has to draw it."""
        # A GM's pages also show what only the server knows, such as a backup that has just failed.
        if not page.seat.is_player:
            return None
        scope = {name: page.request.scope[name] for name in _SCOPE_SENT}
        wanted = _Wanted(draw, scope, page.seat, page.site.seats.path(page.slug), page.news)
        if (drawn := await self._ask(pickle.dumps(partial(_drawn, wanted)))) is None:
            return None
        response, stamp = drawn
        page.note_stamp(stamp)
        return response

    async def _ask(self, message: bytes) -> tuple[Response, Stamp] | None:
        if self._process is None:
            if self._starting is None or self._starting.done():
                self._starting = asyncio.create_task(self._start())
            return None
        if not self._sent:
            self._busy_since = time.monotonic()
        is_stuck = time.monotonic() - self._busy_since > _STUCK_SECONDS
        if is_stuck or len(message) + sum(sent.size for sent in self._sent) > _MOST_BYTES_SENT:
            return None
        answer = asyncio.Future[tuple[Response, Stamp] | None]()
        self._sent.append(_Sent(len(message), answer))
        try:
            self._process.begin(message)
            return await asyncio.wait_for(asyncio.shield(answer), _GIVE_UP_SECONDS)
        except OSError:  # It has died, or the time is up.
            self._stop()
            return None

    async def _start(self) -> None:
        self._process = await asyncio.to_thread(_warm_process)
        asyncio.get_running_loop().add_reader(self._process, self._take_answer, self._process)

    def _take_answer(self, process: WorkerProcess) -> None:
        try:
            outcome = process.outcome(None)
        except (EOFError, OSError):
            self._stop()
            return
        self._busy_since = time.monotonic()
        # A page that failed there has no value. The server then draws it, and explains any refusal.
        self._sent.popleft().answer.set_result(outcome and outcome.value)

    def _stop(self) -> None:
        if self._process:
            asyncio.get_running_loop().remove_reader(self._process)
            self._process.kill()
        self._process = None
        while self._sent:
            self._sent.popleft().answer.set_result(None)


def _warm_process() -> WorkerProcess:
    process = WorkerProcess(_MEMORY, low_priority=False)
    process.begin(pickle.dumps(_warm_up))
    process.outcome(None)
    return process


# The rest runs in the other process.

_statuses: Statuses = BoundedCache(STATUSES_KEPT)
_no_tokens = Tokens()  # The server has checked each request's token already.


def _warm_up() -> None:
    import_module("craftwright.web.application")
    for name in TEMPLATES.list_templates(extensions=["html"]):
        TEMPLATES.get_template(name)
    keep_pauses_short()


@lru_cache(maxsize=2_000)
def _site_of(path: Path, uid: str) -> Site:
    """Return a site of one campaign. The `uid` tells it from any that had the same file before it."""
    return Site(Seats(Campaign(path), _no_tokens), statuses=_statuses)


def _drawn(wanted: _Wanted) -> tuple[Response, Stamp]:
    app = SimpleNamespace(state=SimpleNamespace(site=_site_of(wanted.path, wanted.seat.uid)))
    page = PageRequest(Request(wanted.scope | {"app": app}), seat=wanted.seat)
    page.news = wanted.news
    try:
        with refusing_long_work():
            return wanted.draw(page), page.read_stamp()
    finally:
        page.campaign.release()  # Otherwise a campaign that is deleted would stay on the disk.
