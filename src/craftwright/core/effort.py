"""Telling a server that work is turning out long, or is about to wait, so that it can get on with other work.

No one can tell beforehand how long work will take. So loops that may run long call `count_step`, which does
nothing unless the caller has asked for the work to be done `briefly`.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")

# Work of fewer steps is never stopped, even when it is slow because it is the first of its kind.
_STEPS_BETWEEN_CHECKS = 50


class NotBrief(Exception):
    """Raised when work inside `briefly` has used up its time."""


@dataclass
class _Allowance:
    until: float
    steps: int = 0


_allowance: ContextVar[_Allowance | None] = ContextVar("allowance", default=None)
before_waiting: ContextVar[Callable[[], None]] = ContextVar("before_waiting", default=lambda: None)
"""A callback for work to call before it waits for the disk or for a worker."""


@contextmanager
def briefly(seconds: float) -> Iterator[None]:
    """Raise `NotBrief` in the block once it has used this much processor time."""
    token = _allowance.set(_Allowance(time.thread_time() + seconds))
    try:
        yield
    finally:
        _allowance.reset(token)


def count_step() -> None:
    """Mark a place where long work may be stopped."""
    if allowance := _allowance.get():
        allowance.steps += 1
        if not allowance.steps % _STEPS_BETWEEN_CHECKS and time.thread_time() > allowance.until:
            raise NotBrief


def in_steps(things: Iterable[T]) -> Iterator[T]:
    """Yield each thing, and count it as a step."""
    for thing in things:
        count_step()
        yield thing
