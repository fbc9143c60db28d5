"""How requests share the processor, so that no one's page waits on someone else's odds."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import TypeVar
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool

from craftwright.app.server.seats import Seat

T = TypeVar("T")

_TURN_SECONDS = 0.05
_SLOW_FOR_A_SEAT = 2


class Scheduler:
    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._shares: WeakValueDictionary[Seat, asyncio.Semaphore] = WeakValueDictionary()

    async def in_turn(self, work: Callable[[], T]) -> T:
        """Quick work goes one at a time, which is faster and fairer than threads that share one interpreter.

        Work that outlasts its turn carries on, and the next in line starts beside it.
        """
        async with self._turn:
            task = asyncio.ensure_future(run_in_threadpool(work))
            await asyncio.wait([task], timeout=_TURN_SECONDS)
        return await task

    @asynccontextmanager
    async def slow(self, seat: Seat) -> AsyncIterator[None]:
        """Wait behind this seat's own long requests. The pool of workers shares time between groups."""
        async with self._shares.setdefault(seat, asyncio.Semaphore(_SLOW_FOR_A_SEAT)):
            yield

    async def slowly(self, seat: Seat, work: Callable[[], T]) -> T:
        """Run a request that may wait long for a worker, outside the line of quick ones."""
        async with self.slow(seat):
            return await run_in_threadpool(work)
