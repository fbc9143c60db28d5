"""A lock for each campaign, so that waiting for one holds up no other."""

import threading
from collections.abc import Hashable
from weakref import WeakValueDictionary


class NamedLocks:
    """One lock for each name. A lock is discarded once no one holds a reference to it."""

    def __init__(self) -> None:
        self._looking_up = threading.Lock()
        self._locks: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()

    def __getitem__(self, name: Hashable) -> threading.Lock:
        with self._looking_up:
            return self._locks.setdefault(name, threading.Lock())
