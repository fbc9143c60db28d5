"""A second process that draws players' Party and bench pages, on a server for many groups.

Drawing those two pages is about half of all that a busy server does, and one Python process can use only one
core. This process only reads, and it is never the only way to get a page: whatever it cannot draw quickly,
the server draws itself.
"""

import asyncio
import gc
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache, partial
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response

from craftwright.app.background.worker_process import WorkerProcess, pickled
from craftwright.app.background.workers import refusing_long_work
from craftwright.app.campaign import Campaign, Stamp
from craftwright.app.reports.done import Done
from craftwright.app.server.seats import Seat, Seats
from craftwright.app.server.tokens import Tokens
from craftwright.core.bounded import BoundedCache
from craftwright.core.files import MEGABYTE
from craftwright.web.page import TEMPLATES, PageRequest
from craftwright.web.site import Site, Statuses

# A page makes thousands of short-lived objects, and by default every 700 start a search for garbage.
OBJECTS_BETWEEN_COLLECTIONS = 10_000
_STUCK_SECONDS = 0.05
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


class PageProcess:
    """The server's end of the process. Pages are sent to it one at a time, in order."""

    def __init__(self) -> None:
        self._sender = ThreadPoolExecutor(max_workers=1)
        self._process: WorkerProcess | None = None
        self._busy_since: float | None = None
        self._sender.submit(self._ask, _do_nothing)

    async def draw(self, draw: Callable[[PageRequest], Response], page: PageRequest) -> Response | None:
        """Return the page as the other process drew it, or None if the server has to draw it."""
        since = self._busy_since
        is_stuck = since is not None and time.monotonic() - since > _STUCK_SECONDS
        # A GM's pages also show what only the server knows, such as a backup that has just failed.
        if is_stuck or not page.seat.is_player:
            return None
        scope = {name: page.request.scope[name] for name in _SCOPE_SENT}
        wanted = _Wanted(draw, scope, page.seat, page.site.seats.path(page.slug), page.news)
        drawn = await asyncio.wrap_future(self._sender.submit(self._ask, partial(_drawn, wanted)))
        if drawn is None:
            return None
        response, stamp = drawn
        page.note_stamp(stamp)
        return response

    def _ask(self, work: Callable[[], tuple[Response, Stamp] | None]) -> tuple[Response, Stamp] | None:
        """Return what the work returns in the other process, or None if it fails there in any way."""
        self._busy_since = time.monotonic()
        try:
            if self._process is None:
                self._process = WorkerProcess(_MEMORY, low_priority=False)
                self._process.begin(pickled(_warm_up))
                self._process.outcome(None)
            self._process.begin(pickled(work))
            answer = self._process.outcome(_GIVE_UP_SECONDS)
        except (EOFError, OSError):
            answer = None
        finally:
            self._busy_since = None
        if answer is None:
            self._stop_process()  # The next page starts another.
        return answer.value if answer else None

    def _stop_process(self) -> None:
        if self._process:
            self._process.kill()
        self._process = None

    def close(self) -> None:
        self._sender.shutdown(cancel_futures=True)
        self._stop_process()


# The rest runs in the other process.

_statuses: Statuses = BoundedCache(400)
_no_tokens = cache(Tokens)  # The server has checked each request's token already.


def _do_nothing() -> None:
    pass


def _warm_up() -> None:
    import_module("craftwright.web.application")
    for name in TEMPLATES.list_templates(extensions=["html"]):
        TEMPLATES.get_template(name)
    gc.freeze()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)


@lru_cache(maxsize=2_000)
def _site_of(path: Path, uid: str) -> Site:
    """Return a site of one campaign. The `uid` tells it from any that had the same file before it."""
    return Site(Seats(Campaign(path), _no_tokens()), statuses=_statuses)


def _drawn(wanted: _Wanted) -> tuple[Response, Stamp]:
    app = SimpleNamespace(state=SimpleNamespace(site=_site_of(wanted.path, wanted.seat.uid)))
    page = PageRequest(Request(wanted.scope | {"app": app}), seat=wanted.seat)
    page.news = wanted.news
    try:
        with refusing_long_work():
            return wanted.draw(page), page.read_stamp()
    finally:
        page.campaign.release()  # Otherwise a campaign that is deleted would stay on the disk.
