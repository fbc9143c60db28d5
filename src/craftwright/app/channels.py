"""Chat channels that are bound to campaigns, and who sits where in them.

It is kept apart from the campaigns, so that no export or backup names a server or a user.
"""

import json
import secrets
import sqlite3
import threading
from pathlib import Path

from craftwright.app.campaign import Campaign
from craftwright.app.folder import SUFFIX, CampaignFolder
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
    `origins` ties each seat to its very character. `warned` is the last warning about backups that it had.
    It `is_behind` if more of those were waiting than are posted at one time.
    """

    server: int
    channel: int
    slug: str
    uid: str
    gm: int
    seats: dict[int, str] = {}
    origins: dict[str, str] = {}
    warned: str = ""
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
        self._guarded: set[Path] = set()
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
            return self.with_true_seats(binding)
        raise Unknown(
            "No campaign is played in this channel.", "Someone who manages the server can use /gm bind."
        )

    def with_true_seats(self, binding: Binding) -> Binding:
        """Return a binding without the seats whose characters were lost when a backup was put back."""
        origins = self._open(binding.server, binding.slug).origins(binding.seats.values())
        true = {i: each.mark for i, each in origins.items() if each.matches(binding.origins.get(i, ""))}
        if true.keys() - binding.origins.keys():  # Seats from an earlier release are tied to theirs now.
            with self._lock:
                self.change(binding, origins=true | self._bindings[binding.server, binding.slug].origins)
        return binding.model_copy(update={"seats": {u: c for u, c in binding.seats.items() if c in true}})

    def path(self, binding: Binding) -> Path:
        """Return the file of a binding's campaign without opening it, since it may be damaged."""
        if self._hosts and binding.slug == self._hosts_slug:
            return self._hosts.path
        return self.folder / str(binding.server) / f"{binding.slug}{SUFFIX}"

    def paths(self) -> list[Path]:
        """Return the file of every campaign that the bot serves."""
        return [*([self._hosts.path] if self._hosts else []), *sorted(self.folder.glob(f"*/*{SUFFIX}"))]

    def _folder(self, server: int) -> CampaignFolder:
        with self._lock:
            if server not in self._folders:
                self._folders[server] = CampaignFolder(self.folder / str(server))
            return self._folders[server]

    def _open(self, server: int, slug: str) -> Campaign:
        campaign = self._hosts
        if not campaign or slug != self._hosts_slug:
            campaign = self._folder(server).campaign(slug)
        if campaign.path not in self._guarded:
            campaign.guard_numbers()
            self._guarded.add(campaign.path)
        return campaign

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
        origin = self._open(binding.server, binding.slug).origins([character])[character]
        with self._lock:
            now = self._bindings[binding.server, binding.slug]
            seats = {u: c for u, c in now.seats.items() if c != character} | {user: character}
            return self.change(binding, seats=seats, origins=now.origins | {character: origin.mark})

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
