"""Chat channels that are bound to campaigns, and who sits where in them.

It is kept apart from the campaigns, so that no export or backup names a server or a user.
"""

import json
import secrets
import sqlite3
import threading
from pathlib import Path

from craftwright.app.campaign import Campaign
from craftwright.app.folder import CampaignFolder
from craftwright.campaign.records import GM
from craftwright.core.errors import Forbidden, Illegal, TooLarge, Unknown, quoted
from craftwright.core.files import disk_errors
from craftwright.core.model import Document, Model
from craftwright.core.names import key

MAX_CAMPAIGNS, MAX_KEPT = 25, 20_000
VIA, _HOSTS = "chat", "/"
_SCHEMA = """PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS bindings (server INTEGER, slug TEXT, data TEXT, PRIMARY KEY (server, slug));
CREATE TABLE IF NOT EXISTS kept (number INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, data TEXT);"""


class Binding(Model):
    """A campaign in a channel. `seats` has each player's character, by their user id.

    The channel has been `told` of the log up to an entry, and `asked` these open questions and proposals.
    It `is_behind` if more of those were waiting than are posted at one time.
    """

    server: int
    channel: int
    slug: str
    uid: str
    gm: int
    seats: dict[int, str] = {}
    told: int = 0
    asked: tuple[str, ...] = ()
    is_behind: bool = False

    @property
    def mark(self) -> str:
        """What tells this campaign's buttons from another's."""
        return self.uid[:8]

    def seat(self, user: int) -> str:
        if user != self.gm and user not in self.seats:
            raise Forbidden("You have no character in this campaign.", "Ask for one with /claim.")
        return GM if user == self.gm else self.seats[user]

    def user(self, seat: str) -> int:
        """Who speaks for a seat. The GM does, for a character that no one has claimed."""
        return next((user for user, character in self.seats.items() if character == seat), self.gm)


class Channels:
    """Each server has a folder of its own. The host's own `campaign` goes to whoever gives its `code`."""

    def __init__(self, folder: Path, campaign: Campaign | None = None) -> None:
        self.folder, self._hosts, self.code = folder, campaign, secrets.token_hex(5)
        with disk_errors(folder):
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        self._lock, self._folders = threading.RLock(), dict[int, CampaignFolder]()
        self._file = sqlite3.connect(folder / "channels.db", isolation_level=None, check_same_thread=False)
        self._file.executescript(_SCHEMA)
        rows = self._file.execute("SELECT data FROM bindings")
        self._bindings = {
            (b.server, b.slug): b for b in (Binding.model_validate_json(data) for (data,) in rows)
        }
        if campaign:
            with campaign.view() as view:
                self._hosts_slug = _HOSTS + view.settings.uid

    def close(self) -> None:
        self._file.close()

    @property
    def bindings(self) -> list[Binding]:
        """Those that are in a channel, and whose campaign is being served."""
        served = self._hosts_slug if self._hosts else ""
        found = list(self._bindings.values())
        return [b for b in found if b.channel and (b.slug == served or not b.slug.startswith(_HOSTS))]

    def find(self, channel: int | None) -> Binding | None:
        return next((binding for binding in self.bindings if binding.channel == channel), None)

    def bound(self, channel: int | None) -> Binding:
        if binding := self.find(channel):
            return binding
        raise Unknown(
            "No campaign is played in this channel.", "Someone who manages the server can use /gm bind."
        )

    def _folder(self, server: int) -> CampaignFolder:
        with self._lock:
            if server not in self._folders:
                self._folders[server] = CampaignFolder(self.folder / str(server))
            return self._folders[server]

    def _open(self, server: int, slug: str) -> Campaign:
        return (
            self._hosts if self._hosts and slug == self._hosts_slug else self._folder(server).campaign(slug)
        )

    def campaign(self, binding: Binding, user: int | None = None) -> Campaign:
        """A channel's campaign with a user's rights, or with the GM's."""
        return self._open(binding.server, binding.slug).seated(
            GM if user is None else binding.seat(user), VIA
        )

    def names(self, server: int) -> dict[str, str]:
        """The campaigns that a server may bind, by their slugs."""
        slugs = self._folder(server).slugs()
        slugs += [self._hosts_slug] if self._hosts and (server, self._hosts_slug) in self._bindings else []
        return {slug: self._open(server, slug).status(forecasts=False).name for slug in slugs}

    def _slug(self, server: int, name: str, rules: str | None) -> str:
        if self._hosts and secrets.compare_digest(name.strip().encode(), self.code.encode()):
            for other in [
                b for b in self._bindings.values() if b.slug == self._hosts_slug and b.server != server
            ]:
                del self._bindings[other.server, other.slug]
                self._file.execute(
                    "DELETE FROM bindings WHERE server = ? AND slug = ?", (other.server, other.slug)
                )
            return self._hosts_slug
        names = self.names(server)
        if found := next(
            (slug for slug, known in names.items() if key(name) in (key(known), key(slug))), None
        ):
            if rules and rules != self._open(server, found).rules.ruleset:
                raise Illegal(f"{names[found]} exists already, under other rules.", "Choose another name.")
            return found
        if not rules:
            raise Unknown(
                f"This server has no campaign called {quoted(name)}.", "To make it, give its rules too."
            )
        if len(names) >= MAX_CAMPAIGNS:
            raise TooLarge(f"This server has {MAX_CAMPAIGNS} campaigns already.", "Ask whoever runs the bot.")
        return self._folder(server).create(name, rules)

    def bind(self, server: int, channel: int, user: int, name: str, rules: str | None) -> Binding:
        """Play a campaign here from now on, with this user as its GM. It keeps its players."""
        with self._lock:
            slug = self._slug(server, name, rules)
            for other in [b for b in self._bindings.values() if b.channel == channel]:
                self.change(other, channel=0)
            with self._open(server, slug).view() as view:
                fields = {"uid": view.settings.uid, "told": view.storage.last_entry(), "asked": ()}
            old = self._bindings.setdefault(
                (server, slug), Binding(server=server, channel=0, slug=slug, uid="", gm=0)
            )
            return self.change(old, channel=channel, gm=user, **fields)

    def change(self, binding: Binding, **fields: object) -> Binding:
        with self._lock:
            new = self._bindings[binding.server, binding.slug].model_copy(update=fields)
            row = new.server, new.slug, new.model_dump_json()
            self._file.execute("REPLACE INTO bindings VALUES (?, ?, ?)", row)
            self._bindings[new.server, new.slug] = new
            return new

    def seat(self, binding: Binding, user: int, character: str) -> Binding:
        """Give a character to a user, in place of any other on either side."""
        with self._lock:
            seats = self._bindings[binding.server, binding.slug].seats
            return self.change(
                binding, seats={u: c for u, c in seats.items() if c != character} | {user: character}
            )

    def keep(self, document: Document) -> str:
        """Put something by for a button, and return its name. Only the latest are kept."""
        with self._lock:
            name = secrets.token_hex(8)
            row = self._file.execute(
                "INSERT INTO kept (name, data) VALUES (?, ?)", (name, json.dumps(document))
            )
            self._file.execute("DELETE FROM kept WHERE number <= ?", ((row.lastrowid or 0) - MAX_KEPT,))
            return name

    def kept(self, name: str, once: bool = False) -> Document:
        with self._lock:
            if not (row := self._file.execute("SELECT data FROM kept WHERE name = ?", (name,)).fetchone()):
                raise Unknown("That button has been used, or is too old.", "Give the command again.")
            if once:
                self._file.execute("DELETE FROM kept WHERE name = ?", (name,))
        document: Document = json.loads(row[0])
        return document
