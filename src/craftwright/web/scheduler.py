"""How requests share the processor, so that no one's page waits on someone else's odds."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import TypeVar

from starlette.concurrency import run_in_threadpool

from craftwright.app.seats import Seat

T = TypeVar("T")

_TURN_SECONDS = 0.05
_SLOW_AT_ONCE = 3


class Scheduler:
    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._slow = asyncio.Semaphore(_SLOW_AT_ONCE)
        self._shares: dict[Seat, asyncio.Semaphore] = defaultdict(asyncio.Semaphore)
        self._shares[Seat()] = asyncio.Semaphore(_SLOW_AT_ONCE - 1)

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
        """A place for work that may be long. A player has one at a time, and not even the GM has them all."""
        async with self._shares[seat], self._slow:
            yield

    async def slowly(self, seat: Seat, work: Callable[[], T]) -> T:
        """Work that may be long waits only for others of its kind."""
        async with self.slow(seat):
            return await run_in_threadpool(work)
