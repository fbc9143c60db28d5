"""What one server serves: a campaign or a shelf of them, and who is let in."""

import secrets
import threading
from collections import OrderedDict
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar
from urllib.parse import quote

from craftwright.app.campaign import Campaign
from craftwright.app.folder import CampaignFolder
from craftwright.app.status import Status
from craftwright.app.tokens import Tokens
from craftwright.campaign.records import GM, Character
from craftwright.core.errors import Forbidden

T = TypeVar("T")


class Seat(NamedTuple):
    """The GM of everything served, or one character in one campaign."""

    who: str = GM
    uid: str = ""
    slug: str = ""

    @property
    def is_gm(self) -> bool:
        return self.who == GM


class Link(NamedTuple):
    name: str
    who: str
    url: str


class RecentThings:
    """A few recent things kept between one page and the next: what a command did, or an upload to confirm."""

    def __init__(self, size: int) -> None:
        self._size, self._lock = size, threading.Lock()
        self._held: OrderedDict[str, object] = OrderedDict()

    def put(self, thing: object) -> str:
        ticket = secrets.token_urlsafe(12)
        with self._lock:
            self._held[ticket] = thing
            if len(self._held) > self._size:
                self._held.popitem(last=False)
        return ticket

    def get(self, ticket: str | None, kind: type[T]) -> T | None:
        thing = self._held.get(ticket or "")
        return thing if isinstance(thing, kind) else None


@dataclass
class Site:
    """With `keys`, every request needs a token; without, the server is on loopback and everyone is the GM."""

    source: Campaign | CampaignFolder
    keys: Tokens | None = None
    address: str = "http://127.0.0.1"
    hosts: frozenset[str] = frozenset()
    demo: bool = False
    news: RecentThings = field(default_factory=lambda: RecentThings(200))
    uploads: RecentThings = field(default_factory=lambda: RecentThings(4))
    _statuses: dict[tuple[str, bool], tuple[object, Status]] = field(default_factory=dict)
    _uids: dict[str, str] = field(default_factory=dict)

    @property
    def shelf(self) -> CampaignFolder | None:
        return self.source if isinstance(self.source, CampaignFolder) else None

    def slugs(self) -> list[str]:
        return self.shelf.slugs() if self.shelf else [""]

    def base(self, slug: str) -> str:
        return f"/c/{quote(slug, safe='')}" if slug else ""

    def _open(self, slug: str) -> Campaign:
        return self.source.campaign(slug) if isinstance(self.source, CampaignFolder) else self.source

    def _uid(self, slug: str) -> str:
        if slug not in self._uids:
            with self._open(slug).view() as view:
                self._uids[slug] = view.settings.uid
        return self._uids[slug]

    def campaign(self, slug: str, seat: Seat) -> Campaign:
        if not seat.is_gm and (seat.slug != slug or seat.uid != self._uid(slug)):
            raise Forbidden("Your link is for another campaign.", "Ask the GM for a link to this one.")
        return self._open(slug) if seat.is_gm else self._open(slug).seated(seat.who)

    def status(self, slug: str, campaign: Campaign, forecasts: bool) -> Status:
        """Every phone asks again after each change, so each change's status is worked out once."""
        # The file's own marks tell apart a backup that was copied over it.
        version, file = campaign.version, campaign.path.stat()
        stamp = version, file.st_ino, file.st_mtime_ns
        known = self._statuses.get((slug, forecasts))
        if known is None or known[0] != stamp:
            known = self._statuses[slug, forecasts] = stamp, campaign.status(forecasts=forecasts)
        return known[1]

    def seat(self, token: str) -> Seat | None:
        if self.keys is None:
            return Seat()
        name = self.keys.seat(token)
        return Seat(*name.split(" ", 2)) if name else None

    def token(self, slug: str, who: str, renew: bool = False) -> str:
        assert self.keys is not None
        return self.keys.token(GM if who == GM else f"{who} {self._uid(slug)} {slug}", renew)

    def link(self, slug: str, who: str, name: str) -> Link:
        return Link(name, who, f"{self.address}/join/{self.token(slug, who)}")

    def player_links(self, slug: str) -> list[Link]:
        with self._open(slug).view() as view:
            characters = view.all(Character)
        return [self.link(slug, character.id, character.name) for character in characters]
