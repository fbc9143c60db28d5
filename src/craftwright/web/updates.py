"""Tells open pages when their campaign changes.

A page asks for the campaign's version and says which one it shows. The answer is held back until they differ.
That is an ordinary response, so it passes through proxies that would buffer a stream. Changes are noticed in
the campaign's file, so it makes no difference whether a page, the bot or the command line made them.
"""

import asyncio
import math
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from fastapi import APIRouter, Request
from starlette.datastructures import FormData
from starlette.responses import PlainTextResponse, Response

from craftwright.app.running import Stamp
from craftwright.app.server.seats import Seat
from craftwright.core.files import marks
from craftwright.store.connection import stopping
from craftwright.web.acting_seat import acting_seat
from craftwright.web.asker import disconnection
from craftwright.web.page import PageRequest, PageRoute
from craftwright.web.scheduler import Scheduler

# Most proxies give up on a silent server after a minute.
HOLD_SECONDS = 50.0
_ROUND_SECONDS = 0.5
_STEPS_IN_A_ROUND = 20

router = APIRouter(route_class=PageRoute)


def _marks_of(path: Path) -> object:
    """Return a file's marks, or None if it has gone."""
    try:
        return marks(path)
    except OSError:
        return None


class Updates:
    """The requests that are waiting for a change."""

    def __init__(self) -> None:
        self._waiting: dict[Path, dict[asyncio.Future[None], tuple[object, Callable[[], bool]]]] = {}
        self._watcher: asyncio.Task[None] | None = None

    def change_to(self, path: Path, seen: object, must_end: Callable[[], bool]) -> asyncio.Future[None]:
        """Return a future that ends when a file's marks are no longer `seen`, or when it `must_end`."""
        change: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(path, {})[change] = seen, must_end
        change.add_done_callback(lambda _: self._waiting[path].pop(change))
        if self._watcher is None or self._watcher.done():
            self._watcher = asyncio.create_task(self._watch())
        return change

    async def _watch(self) -> None:
        """Look at a few files at a time, so that the pages of many campaigns do not all redraw at once."""
        loop = asyncio.get_running_loop()
        while self._waiting:
            paths, began = deque(self._waiting), loop.time()
            steps = min(len(paths), _STEPS_IN_A_ROUND)
            for step in range(steps):
                await asyncio.sleep(began + _ROUND_SECONDS * (step + 1) / steps - loop.time())
                for _ in range(math.ceil(len(paths) / (steps - step))):
                    self._look_at(paths.popleft())

    def _look_at(self, path: Path) -> None:
        if not (waiting := self._waiting[path]):
            del self._waiting[path]
            return
        now = _marks_of(path)
        for change, (seen, must_end) in waiting.items():
            if (now != seen or must_end()) and not change.done():
                change.set_result(None)


async def _stamp_now(page: PageRequest, read_by: Seat | None) -> Stamp:
    """Return the campaign's stamp. The file is not opened if it is unchanged since `read_by` last read it."""
    known = page.site.stamps.get((page.slug, read_by))
    if known and known.marks == _marks_of(page.site.seats.path(page.slug)):
        return known
    scheduler: Scheduler = page.request.app.state.scheduler
    return await scheduler.in_turn(page.read_stamp)


@router.get("/version", include_in_schema=False)
async def version(request: Request) -> Response:
    """Answer with the campaign's version: at once, or with `after`, when it is no longer that one."""
    updates: Updates = request.app.state.updates
    seat, shown = acting_seat(request, FormData()), request.query_params.get("after")
    page = PageRequest(request, seat=seat)
    seats, links = page.site.seats, page.site.seats.link_changes(page.slug)

    def must_end() -> bool:
        """Return whether to stop waiting. After any link changes, the page must show its token again."""
        return stopping.is_set() or seats.link_changes(page.slug) != links

    # Reading the file also checks the seat's rights, so to begin with only the seat's own reading will do.
    stamp = await _stamp_now(page, read_by=seat)
    left = asyncio.create_task(disconnection(request))
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(HOLD_SECONDS):
                while str(stamp.version) == shown and not left.done() and not must_end():
                    change = updates.change_to(seats.path(page.slug), stamp.marks, must_end)
                    try:
                        await asyncio.wait([change, left], return_when=asyncio.FIRST_COMPLETED)
                    finally:
                        change.cancel()
                    if not left.done():
                        stamp = await _stamp_now(PageRequest(request, seat=seat), read_by=None)
    finally:
        left.cancel()
    return PlainTextResponse(str(stamp.version))
