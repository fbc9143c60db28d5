"""A pool of worker processes, shared fairly between groups.

No one can tell beforehand how long a piece of work will take. So all work has a short first try, which is
enough for most. Work that outlasts it carries on if there is a place for long work. If there is none, it is
stopped and starts again when its turn comes. Short work thus never waits for long work.
"""

import pickle
import threading
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import TypeVar, cast

from craftwright.app.background.worker_process import WorkerAnswer, WorkerProcess
from craftwright.core.effort import before_waiting
from craftwright.core.errors import Refusal, TooLarge

T = TypeVar("T")

_CHECK_SECONDS = 0.05
_SHORT_PLACES = 2
_ASK_FOR_LESS = "Ask for something smaller, or one part at a time."


class Busy(Refusal):
    """The server has too much to work out just now. The same request may succeed later."""

    def __init__(self) -> None:
        super().__init__("Too much is being worked out just now.", "Try again in a minute.")


class Abandoned(Exception):
    """The work was stopped, as no one is left to read its answer."""


@dataclass(frozen=True)
class WorkLimits:
    """How much the workers will do.

    Attributes:
        long_places: How many groups may have long work under way. Each may have one piece.
        first_try_seconds: Work that takes more than this is long.
        seconds: The longest that work may run, and the longest that it may wait for its turn.
        megabytes: The memory of one worker. Only Linux enforces this.
        requests: How many requests may be under way or waiting.
        requests_of_a_group: How many of those may come from one group.
    """

    long_places: int = 2
    first_try_seconds: float = 0.5
    seconds: float = 30
    megabytes: int = 512
    requests: int = 24
    requests_of_a_group: int = 8


@dataclass(frozen=True)
class Asker:
    """Who wants some work done: the group whose share it uses, and a function that says if they have left."""

    group: Hashable
    has_left: Callable[[], bool] = lambda: False


class _Lane:
    """A fair queue for a few places. A group may hold one, and the group served longest ago goes next."""

    def __init__(self, places: int) -> None:
        self._places, self._changed = places, threading.Condition()
        self._holders: set[Hashable] = set()
        self._waiting: dict[Hashable, list[object]] = {}

    def _is_next(self, group: Hashable, ticket: object) -> bool:
        first = next(each for each in self._waiting if each == group or each not in self._holders)
        has_room = len(self._holders) < self._places and group not in self._holders
        return has_room and first == group and self._waiting[group][0] is ticket

    @contextmanager
    def place(self, group: Hashable, keep_waiting: Callable[[], bool]) -> Iterator[bool]:
        """Hold a place within the block. Yields False if `keep_waiting` gave up first."""
        ticket, is_held = object(), False
        with self._changed:
            self._waiting.setdefault(group, []).append(ticket)
        try:
            while True:
                with self._changed:
                    if is_held := self._is_next(group, ticket):
                        self._holders.add(group)
                        break
                if not keep_waiting():
                    break
                with self._changed:
                    self._changed.wait_for(lambda: self._is_next(group, ticket), _CHECK_SECONDS)
        finally:
            with self._changed:
                self._waiting[group].remove(ticket)
                if not self._waiting[group]:
                    del self._waiting[group]
                self._changed.notify_all()
        try:
            yield is_held
        finally:
            if is_held:
                self._leave(group)

    def _leave(self, group: Hashable) -> None:
        with self._changed:
            self._holders.remove(group)
            if group in self._waiting:  # Its other requests go to the back.
                self._waiting[group] = self._waiting.pop(group)
            self._changed.notify_all()


class WorkerPool:
    """Runs work in other processes, which start when they are first needed. Threads may share it."""

    def __init__(self, limits: WorkLimits | None = None) -> None:
        self.limits = limits or WorkLimits()
        self._short, self._long = _Lane(_SHORT_PLACES), _Lane(self.limits.long_places)
        self._lock, self._is_closed = threading.Lock(), False
        self._idle: list[WorkerProcess] = []
        self._requests: Counter[Hashable] = Counter()

    def run(self, work: Callable[[], T], asker: Asker) -> T:
        """Do some work in a worker, and wait for it.

        Args:
            work: A function that can be pickled. It must be safe to stop it, and to run it twice.
            asker: Who wants it.

        Returns:
            What the work returned. A refusal that it raised is raised here.

        Raises:
            Busy: Too much other work is waiting.
            TooLarge: The work ran out of time or memory.
            Abandoned: The asker left, or the pool was closed.
        """
        before_waiting.get()()
        with self._admitted(asker.group):
            message = pickle.dumps(work)
            outcome = self._first_try(message, asker) or self._second_try(message, asker)
        if outcome.error:
            raise outcome.error
        return cast(T, outcome.value)

    def warm_up(self) -> None:
        """Start a worker now, so that the first request need not wait for one."""
        with self._worker():
            pass

    def close(self) -> None:
        """End the workers. Work under way is abandoned."""
        with self._lock:
            self._is_closed, idle, self._idle = True, self._idle, []
        for worker in idle:
            worker.kill()

    @contextmanager
    def _admitted(self, group: Hashable) -> Iterator[None]:
        with self._lock:
            is_full = self._requests.total() >= self.limits.requests
            if is_full or self._requests[group] >= self.limits.requests_of_a_group:
                raise Busy
            self._requests[group] += 1
        try:
            yield
        finally:
            with self._lock:
                self._requests -= Counter([group])

    def _first_try(self, message: bytes, asker: Asker) -> WorkerAnswer | None:
        with ExitStack() as short_place:
            short_place.enter_context(self._turn(self._short, asker))
            with self._worker() as worker:
                worker.begin(message)
                if outcome := self._outcome(worker, asker, self.limits.first_try_seconds):
                    return outcome
                with self._long.place(asker.group, keep_waiting=lambda: False) as is_held:
                    if is_held:
                        short_place.close()
                        return self._finish(worker, asker)
                worker.kill()
                return None

    def _second_try(self, message: bytes, asker: Asker) -> WorkerAnswer:
        with self._turn(self._long, asker), self._worker() as worker:
            worker.begin(message)
            return self._finish(worker, asker)

    def _finish(self, worker: WorkerProcess, asker: Asker) -> WorkerAnswer:
        outcome = self._outcome(worker, asker, self.limits.seconds)
        if outcome is None:
            cause = f"That takes more than {self.limits.seconds:g} seconds to work out, so it was stopped."
            raise TooLarge(cause, _ASK_FOR_LESS)
        worker.kill()  # Long work leaves large caches behind, and a new worker costs little.
        return outcome

    @contextmanager
    def _turn(self, lane: _Lane, asker: Asker) -> Iterator[None]:
        with lane.place(asker.group, self._countdown(asker, self.limits.seconds)) as is_held:
            if not is_held:
                raise Busy
            yield

    def _countdown(self, asker: Asker, seconds: float) -> Callable[[], bool]:
        """Return a function that says whether there is time left, and raises if no one is waiting."""
        deadline = time.monotonic() + seconds

        def has_time() -> bool:
            if self._is_closed or asker.has_left():
                raise Abandoned
            return time.monotonic() < deadline

        return has_time

    def _outcome(self, worker: WorkerProcess, asker: Asker, seconds: float) -> WorkerAnswer | None:
        has_time = self._countdown(asker, seconds)
        try:
            while (outcome := worker.outcome(_CHECK_SECONDS)) is None:
                if not has_time():
                    return None
        except (EOFError, OSError):
            cause = "The server could not finish working that out. It may have run short of memory."
            raise TooLarge(cause, "Try again, or ask for something smaller.") from None
        if isinstance(outcome.error, MemoryError):
            cause = f"That needs more than {self.limits.megabytes} MB of memory, so it was stopped."
            raise TooLarge(cause, _ASK_FOR_LESS)
        return outcome

    @contextmanager
    def _worker(self) -> Iterator[WorkerProcess]:
        """Lend a worker. If the block raises, the worker may still be at work, so it is killed."""
        with self._lock:
            self._idle = [worker for worker in self._idle if worker.is_alive]
            idle = self._idle.pop() if self._idle else None
        worker = idle or WorkerProcess(self.limits.megabytes * 2**20)
        try:
            yield worker
        except BaseException:
            worker.kill()
            raise
        with self._lock:
            if worker.is_alive and not self._is_closed and len(self._idle) < _SHORT_PLACES:
                self._idle.append(worker)
                return
        worker.kill()
