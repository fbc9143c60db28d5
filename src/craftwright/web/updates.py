"""Tells open pages when their campaign changes.

A page asks for the campaign's version and says which one it shows. The answer is held back until they differ.
That is an ordinary response, so it passes through proxies that would buffer a stream. Changes are noticed in
the campaign's file, so it makes no difference whether a page, the bot or the command line made them.
"""

import asyncio
import math
from collections import deque
from contextlib import suppress
from functools import partial
from pathlib import Path

from fastapi import APIRouter, Request
from starlette.datastructures import FormData
from starlette.responses import PlainTextResponse, Response

from craftwright.app.server.seats import Seat
from craftwright.core.files import marks
from craftwright.store.connection import stopping
from craftwright.web.acting_seat import acting_seat
from craftwright.web.page import PageRequest

# Most proxies give up on a silent server after a minute.
HOLD_SECONDS = 50.0
_ROUND_SECONDS = 0.4
_STEPS_IN_A_ROUND = 20
_MOST_REMEMBERED = 10_000

router = APIRouter()


def _marks_of(path: Path) -> object:
    """Return a file's marks, or None if it has gone."""
    try:
        return marks(path)
    except OSError:
        return None


class Updates:
    """The requests that are waiting for a change, and the version that each seat was last told."""

    def __init__(self) -> None:
        self._waiting: dict[Path, dict[asyncio.Future[None], object]] = {}
        self._watcher: asyncio.Task[None] | None = None
        self._told: dict[tuple[str, Seat], tuple[Path, object, str]] = {}

    async def version(self, page: PageRequest) -> tuple[Path, object, str]:
        """Return the campaign's file, its marks and its version. An unchanged file is not opened again."""
        key = page.slug, page.seat
        told = self._told.pop(key, None)
        if told is None or _marks_of(told[0]) != told[1]:
            told = await page.request.app.state.scheduler.in_turn(partial(_read_version, page))
        self._told[key] = told
        if len(self._told) > _MOST_REMEMBERED:
            del self._told[next(iter(self._told))]
        return told

    def change_to(self, path: Path, seen: object) -> asyncio.Future[None]:
        """Return a future that ends when a file's marks are no longer `seen`, or the server stops."""
        change: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(path, {})[change] = seen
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
        for change, seen in waiting.items():
            if (now != seen or stopping.is_set()) and not change.done():
                change.set_result(None)


def _read_version(page: PageRequest) -> tuple[Path, object, str]:
    # The marks are taken before the version, so that no change can slip in between them unseen.
    campaign = page.campaign
    return campaign.path, _marks_of(campaign.path), str(campaign.version)


async def _departure(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


@router.get("/version", include_in_schema=False)
async def version(request: Request) -> Response:
    """Answer with the campaign's version: at once, or with `after`, when it is no longer that one."""
    updates: Updates = request.app.state.updates
    seat, shown = acting_seat(request, FormData()), request.query_params.get("after")
    left = asyncio.create_task(_departure(request))
    try:
        with suppress(TimeoutError):
            path, seen, current = await updates.version(PageRequest(request, seat=seat))
            async with asyncio.timeout(HOLD_SECONDS):
                while current == shown and not left.done() and not stopping.is_set():
                    change = updates.change_to(path, seen)
                    try:
                        await asyncio.wait([change, left], return_when=asyncio.FIRST_COMPLETED)
                    finally:
                        change.cancel()
                    path, seen, current = await updates.version(PageRequest(request, seat=seat))
    finally:
        left.cancel()
    return PlainTextResponse(current)
