"""How requests share the processor, so that no one's page waits on someone else's odds."""

import asyncio
import gc
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from contextvars import copy_context
from typing import TypeVar
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool

from craftwright.app.server.seats import Seat
from craftwright.core.effort import before_waiting

T = TypeVar("T")

_THREADS = ThreadPoolExecutor(max_workers=40)
_TURN_SECONDS = 0.02
_SLOW_FOR_A_SEAT = 2


def keep_pauses_short() -> None:
    """Tune the garbage collector, which stops everyone while it runs. Call this once all is loaded."""
    gc.freeze()  # What is loaded stays, so it need never be scanned.
    gc.set_threshold(1_500, 0, 5_000)  # Look at new objects often, and at all objects seldom.


class Scheduler:
    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._shares: WeakValueDictionary[Seat, asyncio.Semaphore] = WeakValueDictionary()

    async def in_turn(self, work: Callable[[], T]) -> T:
        """Run work that is usually quick, with nothing else going on beside it.

        The event loop stands still meanwhile, on purpose: threads that take turns at one interpreter spend
        more on the handing over than on a page. Work that outlasts its turn, or has to wait,
        carries on in its thread.
        """
        turn_is_over, context = threading.Event(), copy_context()
        context.run(before_waiting.set, turn_is_over.set)
        async with self._turn:
            await asyncio.sleep(0)  # Between any two turns, the loop reads and writes for everyone.
            running = _THREADS.submit(context.run, work)
            running.add_done_callback(lambda _: turn_is_over.set())
            turn_is_over.wait(_TURN_SECONDS)
        return running.result() if running.done() else await asyncio.wrap_future(running)

    @asynccontextmanager
    async def slow(self, seat: Seat) -> AsyncIterator[None]:
        """Wait behind this seat's own long requests. The pool of workers shares time between groups."""
        async with self._shares.setdefault(seat, asyncio.Semaphore(_SLOW_FOR_A_SEAT)):
            yield

    async def slowly(self, seat: Seat, work: Callable[[], T]) -> T:
        """Run a request that may wait long for a worker, outside the line of quick ones."""
        async with self.slow(seat):
            return await run_in_threadpool(work)
