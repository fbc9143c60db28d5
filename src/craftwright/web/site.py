"""What one server serves, and what it keeps between one page and the next."""

import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar
from urllib.parse import quote

from craftwright.app.backups import BackupWarning, backup_warning
from craftwright.app.reports.status import Status
from craftwright.app.running import Stamp
from craftwright.app.server.seats import Seat, Seats
from craftwright.campaign.state.records import GM
from craftwright.core.bounded import BoundedCache
from craftwright.core.errors import Unknown
from craftwright.core.locks import NamedLocks

T = TypeVar("T")
STATUSES_KEPT = 100
Statuses = BoundedCache[tuple[str, bool], tuple[Stamp, Status]]
"""The latest status of each campaign, with forecasts and without."""


class Link(NamedTuple):
    name: str
    who: str
    url: str


class RecentThings:
    """Holds a few objects between requests, each under a random ticket: a result, or an upload to confirm.

    A ticket works only in its own campaign. When there is no room, the campaign that holds the most loses its
    oldest, so that a busy group does not push out a quiet one's.
    """

    def __init__(self, each: int, in_all: int) -> None:
        self._each, self._in_all, self._lock = each, in_all, threading.Lock()
        self._held: dict[str, dict[str, object]] = {}

    def put(self, slug: str, thing: object) -> str:
        ticket = secrets.token_urlsafe(12)
        with self._lock:
            own = self._held[slug] = self._held.pop(slug, {})  # The campaign idle for longest comes first.
            own[ticket] = thing
            if len(own) > self._each:
                self._drop_oldest(slug)
            elif sum(map(len, self._held.values())) > self._in_all:
                self._drop_oldest(max(self._held, key=lambda each: len(self._held[each])))
        return ticket

    def _drop_oldest(self, slug: str) -> None:
        things = self._held[slug]
        del things[next(iter(things))]
        if not things:
            del self._held[slug]

    def get(self, slug: str, ticket: str | None, kind: type[T]) -> T | None:
        with self._lock:
            thing = self._held.get(slug, {}).get(ticket or "")
        return thing if isinstance(thing, kind) else None


@dataclass
class Site:
    """The campaigns and seats served, and the address and names that the server answers to."""

    seats: Seats
    address: str = "http://127.0.0.1"
    hosts: frozenset[str] = frozenset()
    demo: bool = False
    tell_host: Callable[[str], None] = lambda text: None
    news: RecentThings = field(default_factory=lambda: RecentThings(each=200, in_all=1_000))
    uploads: RecentThings = field(default_factory=lambda: RecentThings(each=4, in_all=12))
    statuses: Statuses = field(default_factory=lambda: BoundedCache(STATUSES_KEPT))
    stamps: BoundedCache[tuple[str, Seat | None], Stamp] = field(default_factory=lambda: BoundedCache(10_000))
    """The stamp that each seat last read in each campaign. Under None is the last that anyone read."""
    restoring: NamedLocks = field(default_factory=NamedLocks)
    restored: dict[tuple[str, str], Path | None] = field(default_factory=dict)

    @property
    def public(self) -> bool:
        """Whether a TLS proxy stands in front."""
        return self.address.startswith("https:")

    @property
    def is_shared(self) -> bool:
        """Whether this is a server for many groups, whose limits apply."""
        return self.seats.folder is not None and (self.public or self.seats.is_open)

    def base(self, slug: str) -> str:
        return f"/c/{quote(slug, safe='')}" if slug else ""

    def backup_warning(self, slug: str) -> BackupWarning | None:
        with suppress(Unknown):  # The page is about no campaign.
            return backup_warning(self.seats.path(slug))
        return None

    def url(self, token: str) -> str:
        """Return the link that holds a token."""
        return f"{self.address}/join/{token}"

    def replace_host_link(self) -> str:
        """Return a new token for the host. Its link also goes where the first one was printed."""
        token = self.seats.token("", GM, renew=True)
        self.tell_host(f"\nThe host's link was replaced. The new one is {self.url(token)}")
        return token

    def link(self, slug: str, who: str, name: str) -> Link:
        return Link(name, who, self.url(self.seats.token(slug, who)))

    def player_links(self, slug: str) -> list[Link]:
        return [self.link(slug, character.id, character.name) for character in self.seats.players(slug)]
