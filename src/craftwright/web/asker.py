"""Tells the worker pool whose request it is working on, and when that person has disconnected."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Hashable
from concurrent.futures import Future

from starlette.requests import Request
from starlette.responses import Response

from craftwright.app.background.worker_pool import Abandoned, Asker
from craftwright.app.background.workers import asking
from craftwright.app.server.seats import Seat
from craftwright.store.connection import stopping
from craftwright.web.guard import refuse


def _group_of(request: Request) -> Hashable:
    """Return whose share of the workers a request uses: its campaign's, or in a lone campaign its seat's."""
    seat: Seat = request.state.seat
    if request.app.state.site.seats.folder:
        return str(request.path_params.get("slug", seat.slug))
    return seat


async def disconnection(request: Request) -> None:
    """Wait until the request's connection is closed."""
    while (await request.receive())["type"] != "http.disconnect":
        pass


class _Departure:
    """Watches for the connection to close or the server to stop, from the first time that it is asked."""

    def __init__(self, request: Request) -> None:
        self._request, self._loop = request, asyncio.get_running_loop()
        self._has_happened = threading.Event()
        self._watcher: Future[None] | None = None

    async def _watch(self) -> None:
        await disconnection(self._request)
        self._has_happened.set()

    def has_happened(self) -> bool:
        if self._watcher is None:
            self._watcher = asyncio.run_coroutine_threadsafe(self._watch(), self._loop)
        return self._has_happened.is_set() or stopping.is_set()

    def stop_watching(self) -> None:
        if self._watcher:
            self._watcher.cancel()


async def with_workers(request: Request, answer: Callable[[], Awaitable[Response]]) -> Response:
    """Answer a request, letting it use the worker processes. Their work stops if the client disconnects."""
    departure = _Departure(request)
    try:
        with asking(Asker(_group_of(request), departure.has_happened)):
            return await answer()
    except Abandoned:
        return refuse(request, 503, "The server is stopping.", "Try again in a minute.")
    finally:
        departure.stop_watching()
