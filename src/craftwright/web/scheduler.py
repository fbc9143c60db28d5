"""How requests share the processor, so that no one's page waits on someone else's odds."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from starlette.concurrency import run_in_threadpool

T = TypeVar("T")

_TURN_SECONDS = 0.05
_SLOW_AT_ONCE = 3


class Scheduler:
    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self.slow = asyncio.Semaphore(_SLOW_AT_ONCE)

    async def in_turn(self, work: Callable[[], T]) -> T:
        """Quick work goes one at a time, which is faster and fairer than threads that share one interpreter.

        Work that outlasts its turn carries on, and the next in line starts beside it.
        """
        async with self._turn:
            task = asyncio.ensure_future(run_in_threadpool(work))
            await asyncio.wait([task], timeout=_TURN_SECONDS)
        return await task

    async def slowly(self, work: Callable[[], T]) -> T:
        """Work that may be long waits only for others of its kind."""
        async with self.slow:
            return await run_in_threadpool(work)
