"""Sending work that may be long to the server's worker processes.

A function marked `@in_worker` runs in a worker if a server has started the pool (`running_workers`) and has
said who is asking (`asking`). Anywhere else, as in the terminal or a script, it is an ordinary call.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from functools import partial, wraps
from typing import ParamSpec, TypeVar

from craftwright.app.background.worker_pool import Asker, WorkerPool, WorkLimits
from craftwright.core.effort import NotBrief, briefly

P = ParamSpec("P")
T = TypeVar("T")

_WARM_UP_AFTER_SECONDS = 3  # The first pages come first.
_BRIEF_SECONDS = 0.02  # Of processor time. An ordinary command takes a few milliseconds.
_asker: ContextVar[Asker | None] = ContextVar("asker", default=None)


class NeedsWorker(Exception):
    """Raised in place of sending work to a worker, within `refusing_long_work`."""


class _NoWorkers:
    def run(self, work: Callable[[], T], asker: Asker) -> T:
        raise NeedsWorker


_pool: WorkerPool | _NoWorkers | None = None


@contextmanager
def running_workers(limits: WorkLimits | None = None) -> Iterator[None]:
    """Keep this process's one pool within the block. If it has one already, that pool is shared."""
    global _pool
    if _pool:
        yield
        return
    _pool = pool = WorkerPool(limits)
    warm_up = threading.Timer(_WARM_UP_AFTER_SECONDS, pool.warm_up)
    warm_up.daemon = True
    warm_up.start()
    try:
        yield
    finally:
        warm_up.cancel()
        _pool = None
        pool.close()


@contextmanager
def refusing_long_work() -> Iterator[None]:
    """Raise `NeedsWorker` wherever a server would turn to a worker. This is for a process with no pool."""
    global _pool
    _pool = _NoWorkers()
    try:
        with asking(Asker(group=None)):
            yield
    finally:
        _pool = None


@contextmanager
def asking(asker: Asker) -> Iterator[None]:
    """Count the long work of the block against this asker's group, and stop it if they leave."""
    before = _asker.get()
    _asker.set(asker)
    try:
        yield
    finally:
        _asker.set(before)


def has_workers() -> bool:
    """Return whether a function marked `@in_worker` would now run in a worker."""
    return bool(_pool and _asker.get())


def briefly_on_a_server(seconds: float | None = None) -> AbstractContextManager[None]:
    """Stop the block with `NotBrief` if it turns out long and there is a worker to do it instead."""
    return briefly(seconds or _BRIEF_SECONDS) if has_workers() else nullcontext()


def in_worker(function: Callable[P, T]) -> Callable[P, T]:
    """Mark a function or method that may take long.

    It may be stopped or run twice, so whatever it stores needs a receipt, as in `Campaign.do`.
    Its arguments and result must pickle. Call it outside any transaction.
    """
    return _sent_to_worker(function, tries_here_first=False)


def in_worker_if_long(function: Callable[P, T]) -> Callable[P, T]:
    """Mark a function that is usually instant. It runs here first, and in a worker only if it is slow."""
    return _sent_to_worker(function, tries_here_first=True)


def _sent_to_worker(function: Callable[P, T], tries_here_first: bool) -> Callable[P, T]:
    @wraps(function)
    def call(*arguments: P.args, **options: P.kwargs) -> T:
        pool, asker = _pool, _asker.get()
        if pool is None or asker is None:
            return function(*arguments, **options)
        if tries_here_first:
            with suppress(NotBrief), briefly(_BRIEF_SECONDS):
                return function(*arguments, **options)
        return pool.run(partial(call, *arguments, **options), asker)

    return call
