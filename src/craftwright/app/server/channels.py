"""Which chat channel plays which campaign, and which user plays whom.

This is stored apart from the campaigns, so that no export or backup names a server or a user.
"""

import json
import secrets
import sqlite3
import threading
from collections.abc import Collection
from pathlib import Path
from typing import Any, Protocol

from pydantic import model_validator

from craftwright.app.campaign import Campaign
from craftwright.app.server.folder import SUFFIX, CampaignFolder
from craftwright.app.server.limits import Room
from craftwright.campaign.state.records import GM
from craftwright.core.errors import Forbidden, Illegal, TooLarge, Unknown, quoted
from craftwright.core.files import disk_errors
from craftwright.core.model import Document, Model
from craftwright.core.names import key

MAX_CAMPAIGNS, MAX_KEPT, MAX_GMS, MAX_UNSENT = 25, 20_000, 10, 50
VIA, _HOST_PREFIX = "chat", "/"
_SCHEMA = """PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS bindings (server INTEGER, slug TEXT, data TEXT, PRIMARY KEY (server, slug));
CREATE TABLE IF NOT EXISTS kept (number INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, data TEXT);"""


class Binding(Model):
    """A campaign's tie to a chat channel.

    Attributes:
        channel: The channel's id, or 0 if the campaign is played in none just now.
        uid: The campaign's own id, which tells it from a later one with the same file name.
        gms: The user ids of its GMs.
        players: The user id of each character's player.
        origins: Identifies each player's character, in case a restore gives its id to another.
        warned: The last warning about backups that was posted.
        told: The last entry of the log that was posted.
        asked: The open questions and proposals that have been posted.
        is_behind: Whether more of those are waiting to be posted.
        unsent: The replies that Discord did not take, which are still to be posted.
    """

    server: int
    channel: int
    slug: str
    uid: str
    gms: tuple[int, ...] = ()
    players: dict[str, int] = {}
    origins: dict[str, str] = {}
    warned: str = ""
    told: int = 0
    asked: tuple[str, ...] = ()
    is_behind: bool = False
    unsent: tuple[Document, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _upgrade(cls, data: Any) -> Any:
        """Read a binding of release 0.2.0, which had one GM, and one character for each user."""
        if isinstance(data, dict) and "gm" in data:
            data = dict(data)
            data["gms"] = (data.pop("gm"),)
            data["players"] = {character: int(user) for user, character in data.pop("seats", {}).items()}
        return data

    @property
    def mark(self) -> str:
        """A short id that tells this campaign's buttons from another's."""
        return self.uid[:8]

    @property
    def page_slug(self) -> str:
        """The campaign's name in the addresses of the web pages. It is unique across chat servers."""
        return f"{self.slug}-{self.mark}"

    @property
    def seats(self) -> dict[int, str]:
        """The character that each user plays unless they name another: the one that they claimed last."""
        return {user: character for character, user in self.players.items()}

    def characters(self, user: int) -> list[str]:
        """Return all of a user's characters, starting with the one that they claimed last."""
        return [character for character, player in reversed(self.players.items()) if player == user]

    def seat(self, user: int, concerned: Collection[str] = ()) -> str:
        """Return the seat whose rights a user has, choosing a character who is `concerned` if they can."""
        if user in self.gms:
            return GM
        if not (own := self.characters(user)):
            raise Forbidden("You have no character in this campaign.", "Ask for one with /claim.")
        return next((character for character in own if character in concerned), own[0])

    def users(self, *seats: str) -> list[int]:
        """Return the users who play some seats. The GMs stand in for a character that no one has claimed."""
        found: list[int] = []
        for seat in seats:
            found += [self.players[seat]] if seat in self.players else self.gms
        return found


class LinkGiver(Protocol):
    """What the channels need from the web pages, when those run beside the bot."""

    def link(self, binding: Binding, user: int, name: str, renew: bool = False) -> str:
        """Return a user's link to the pages."""

    def follow(self, binding: Binding) -> None:
        """Make the links given out agree with the channel's seats."""

    def forget(self, binding: Binding) -> None:
        """Stop serving a campaign that has gone."""


class Channels:
    """The campaigns played in chat. Each chat server keeps its own in a folder within `folder`.

    The host may also offer one `campaign` of their own. A server claims that by giving `code` as its name.
    """

    def __init__(self, folder: Path, campaign: Campaign | None = None) -> None:
        self.folder, self._host_campaign, self.code = folder, campaign, secrets.token_hex(5)
        with disk_errors(folder):
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        self._lock, self._folders = threading.RLock(), dict[int, CampaignFolder]()
        self.pages: LinkGiver | None = None  # Set when the web pages run beside the bot.
        self.room: Room | None = None  # The limits of those pages.
        self._guarded: set[Path] = set()
        self._database = sqlite3.connect(
            folder / "channels.db", isolation_level=None, check_same_thread=False
        )
        self._database.executescript(_SCHEMA)
        rows = self._database.execute("SELECT data FROM bindings")
        self._bindings = {
            (b.server, b.slug): b for b in (Binding.model_validate(json.loads(data)) for (data,) in rows)
        }
        if campaign:
            with campaign.view() as view:
                self._host_slug = _HOST_PREFIX + view.settings.uid
        self.forget_deleted()

    def close(self) -> None:
        self._database.close()

    @property
    def served(self) -> list[Binding]:
        """Every binding, except those to a host's own campaign that is not on offer in this run."""
        hosts = self._host_slug if self._host_campaign else ""
        return [
            b for b in list(self._bindings.values()) if b.slug == hosts or not b.slug.startswith(_HOST_PREFIX)
        ]

    @property
    def bindings(self) -> list[Binding]:
        """The served bindings that have a channel."""
        return [binding for binding in self.served if binding.channel]

    def find(self, channel: int | None, parent: int | None = None) -> Binding | None:
        """Return a channel's binding. A thread with none of its own has that of its `parent` channel."""
        found = {binding.channel: binding for binding in self.bindings}
        return found.get(channel or 0) or found.get(parent or 0)

    def latest(self, binding: Binding) -> Binding | None:
        """Return a binding as it is now, if it still exists."""
        return self._bindings.get((binding.server, binding.slug))

    def bound(self, channel: int | None, parent: int | None = None) -> Binding:
        if binding := self.find(channel, parent):
            return self.with_true_seats(binding)
        raise _not_bound()

    def with_true_seats(self, binding: Binding) -> Binding:
        """Return a binding without the seats whose characters were lost when a backup was put back."""
        origins = self._open_bound(binding).origins(binding.players)
        true = {i: each.mark for i, each in origins.items() if each.matches(binding.origins.get(i, ""))}
        if true.keys() - binding.origins.keys():  # Seats from an earlier release are tied to theirs now.
            with self._lock:
                self.change(binding, origins=true | self._bindings[binding.server, binding.slug].origins)
        return binding.model_copy(update={"players": {c: u for c, u in binding.players.items() if c in true}})

    def path(self, binding: Binding) -> Path:
        """Return the file of a binding's campaign without opening it, since it may be damaged."""
        if self._host_campaign and binding.slug == self._host_slug:
            return self._host_campaign.path
        return self.folder / str(binding.server) / f"{binding.slug}{SUFFIX}"

    def paths(self) -> list[Path]:
        """Return the file of every campaign that the bot serves."""
        return [
            *([self._host_campaign.path] if self._host_campaign else []),
            *sorted(self.folder.glob(f"*/*{SUFFIX}")),
        ]

    def _folder(self, server: int) -> CampaignFolder:
        with self._lock:
            if server not in self._folders:
                self._folders[server] = CampaignFolder(self.folder / str(server))
            return self._folders[server]

    def _open(self, server: int, slug: str) -> Campaign:
        campaign = self._host_campaign
        if not campaign or slug != self._host_slug:
            campaign = self._folder(server).campaign(slug)
        if campaign.path not in self._guarded:
            campaign.guard_numbers()
            self._guarded.add(campaign.path)
        return campaign

    def _open_bound(self, binding: Binding) -> Campaign:
        """Open a binding's campaign. If another has taken its file's name, drop the binding and refuse."""
        campaign = self._open(binding.server, binding.slug)
        with campaign.view() as view:
            if view.settings.uid == binding.uid:
                return campaign
        self._forget(binding)
        raise _not_bound()

    def campaign(
        self, binding: Binding, user: int | None = None, concerned: Collection[str] = ()
    ) -> Campaign:
        """Return a channel's campaign with a user's rights, or with the GM's if no user is given."""
        return self._open_bound(binding).seated(GM if user is None else binding.seat(user, concerned), VIA)

    def names(self, server: int) -> dict[str, str]:
        """Return the names of the campaigns that a server may bind, by their slugs."""
        slugs = self._folder(server).slugs()
        slugs += (
            [self._host_slug] if self._host_campaign and (server, self._host_slug) in self._bindings else []
        )
        return {slug: self._open(server, slug).status(forecasts=False).name for slug in slugs}

    def _find_or_create(self, server: int, name: str, rules: str | None) -> str:
        if self._host_campaign and secrets.compare_digest(name.strip().encode(), self.code.encode()):
            for other in [
                b for b in self._bindings.values() if b.slug == self._host_slug and b.server != server
            ]:
                self._forget(other)
            return self._host_slug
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
        if self.room:
            self.room.check_new_campaign(is_invited=True)
        return self._folder(server).create(name, rules)

    def bind(
        self, server: int, channel: int, user: int, name: str, rules: str | None, parent: int | None = None
    ) -> Binding:
        """Play a campaign here from now on, with this user as one of its GMs.

        It keeps its other GMs and its players. If this is a thread of the `parent` channel where the
        campaign is played already, it stays in that channel.
        """
        with self._lock:
            slug = self._find_or_create(server, name, rules)
            with self._open(server, slug).view() as view:
                uid, last = view.settings.uid, view.storage.last_entry()
            if (old := self._bindings.get((server, slug))) and old.uid != uid:
                self._forget(old)
            old = self._bindings.setdefault(
                (server, slug), Binding(server=server, channel=0, slug=slug, uid=uid)
            )
            if old.channel == parent:
                channel = parent
            fields: dict[str, object] = {"gms": tuple(dict.fromkeys((*old.gms, user)))}
            if old.channel != channel:  # A new channel is asked whatever is still open.
                fields |= {"told": last, "asked": (), "unsent": (), "is_behind": True}
            self.unbind(channel)
            return self.change(old, channel=channel, **fields)

    def unbind(self, channel: int) -> None:
        """Stop playing in a channel. Its campaign keeps its GMs and players."""
        with self._lock:
            for binding in [b for b in self._bindings.values() if b.channel == channel]:
                self.change(binding, channel=0)

    def forget_deleted(self) -> None:
        """Drop the channels and seats of campaigns whose files have gone."""
        for binding in self.served:
            if not self.path(binding).exists():
                self._forget(binding)

    def _forget(self, binding: Binding) -> None:
        with self._lock:
            place = binding.server, binding.slug
            if (now := self._bindings.get(place)) and now.uid == binding.uid:
                del self._bindings[place]
                self._database.execute("DELETE FROM bindings WHERE server = ? AND slug = ?", place)
                self._folder(binding.server).forget(binding.slug)
                self._guarded.discard(self.path(binding))
                if self.pages:
                    self.pages.forget(binding)

    def add_gm(self, binding: Binding, user: int) -> None:
        with self._lock:
            gms = self._bindings[binding.server, binding.slug].gms
            if user in gms:
                raise Illegal("They are a GM already.", "They can use the /gm commands.")
            if len(gms) >= MAX_GMS:
                raise TooLarge(f"This campaign has {len(gms)} GMs already.", "Remove one first.")
            self.change(binding, gms=(*gms, user))

    def remove_gm(self, binding: Binding, user: int) -> None:
        with self._lock:
            gms = self._bindings[binding.server, binding.slug].gms
            if user not in gms:
                raise Illegal("They are not a GM of this campaign.", "Check whom you picked.")
            if len(gms) == 1:
                raise Illegal("A campaign needs at least one GM.", "Add another first, with /gms add.")
            self.change(binding, gms=tuple(gm for gm in gms if gm != user))

    def add_unsent(self, binding: Binding, replies: list[Document]) -> None:
        """Store replies for the channel to see later. Only the latest are kept."""
        with self._lock:
            unsent = self._bindings[binding.server, binding.slug].unsent
            self.change(binding, unsent=(*unsent, *replies)[-MAX_UNSENT:])

    def drop_unsent(self, binding: Binding, reply: Document) -> None:
        """Forget a stored reply, now that the channel has it."""
        with self._lock:
            unsent = list(self._bindings[binding.server, binding.slug].unsent)
            if reply in unsent:
                unsent.remove(reply)
                self.change(binding, unsent=tuple(unsent))

    def change(self, binding: Binding, **fields: object) -> Binding:
        with self._lock:
            new = self._bindings[binding.server, binding.slug].model_copy(update=fields)
            row = new.server, new.slug, new.model_dump_json()
            self._database.execute("REPLACE INTO bindings VALUES (?, ?, ?)", row)
            self._bindings[new.server, new.slug] = new
            if self.pages and fields.keys() & {"players", "gms"}:
                self.pages.follow(new)
            return new

    def seat(self, binding: Binding, user: int, character: str) -> Binding:
        """Give a character to a user, in place of its last player. The user keeps their other characters."""
        origin = self._open(binding.server, binding.slug).origins([character])[character]
        with self._lock:
            now = self.unseat(binding, character)
            origins = now.origins | {character: origin.mark}
            return self.change(binding, players=now.players | {character: user}, origins=origins)

    def unseat(self, binding: Binding, character: str) -> Binding:
        """Leave a character without a player."""
        with self._lock:
            players = self._bindings[binding.server, binding.slug].players
            return self.change(binding, players={c: u for c, u in players.items() if c != character})

    def keep(self, document: Document) -> str:
        """Store data that is too long for a button, and return a name for it. Only the latest are kept."""
        with self._lock:
            name = secrets.token_hex(8)
            row = self._database.execute(
                "INSERT INTO kept (name, data) VALUES (?, ?)", (name, json.dumps(document))
            )
            self._database.execute("DELETE FROM kept WHERE number <= ?", ((row.lastrowid or 0) - MAX_KEPT,))
            return name

    def kept(self, name: str, once: bool = False) -> Document:
        with self._lock:
            if not (
                row := self._database.execute("SELECT data FROM kept WHERE name = ?", (name,)).fetchone()
            ):
                raise Unknown("That button has been used, or is too old.", "Give the command again.")
            if once:
                self._database.execute("DELETE FROM kept WHERE name = ?", (name,))
        document: Document = json.loads(row[0])
        return document


def _not_bound() -> Unknown:
    remedy = "Someone who manages the server can use /gm bind."
    return Unknown("No campaign is played in this channel.", remedy)
