"""A cache that cannot grow past a set size."""

import threading
from typing import Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class BoundedCache(Generic[K, V]):
    """Holds at most `size` values, and drops the one that was used longest ago. Threads may share it."""

    def __init__(self, size: int) -> None:
        self._size, self._lock = size, threading.Lock()
        self._held: dict[K, V] = {}

    def __len__(self) -> int:
        return len(self._held)

    def get(self, key: K) -> V | None:
        with self._lock:
            if key in self._held:
                self._held[key] = self._held.pop(key)
            return self._held.get(key)

    def put(self, key: K, value: V) -> V | None:
        """Store a value, and return the one that was dropped to make room, if any."""
        with self._lock:
            self._held.pop(key, None)
            self._held[key] = value
            if len(self._held) > self._size:
                return self._held.pop(next(iter(self._held)))
        return None

    def __setitem__(self, key: K, value: V) -> None:
        self.put(key, value)
