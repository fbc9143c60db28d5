"""Who is let in to a set of campaigns, and as whom."""

import secrets
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from craftwright.app.backups import sound_file
from craftwright.app.campaign import Campaign
from craftwright.app.server.folder import CampaignFolder
from craftwright.app.server.limits import Limits, Room
from craftwright.app.server.tokens import StoredLink, Tokens
from craftwright.campaign.state.records import GM, Character
from craftwright.core.errors import Forbidden, Unknown
from craftwright.core.files import File

GUEST = "guest"  # Has a link to a campaign, but no character in it yet.
INVITED = "invited"  # May start one campaign.
VISITOR = "visitor"  # Has no link, on a server that is open to anyone.

_ISSUED = "link:"
_HANDED_OVER = "handed over"  # The label of a first GM's link until its new holder has saved it.
_SHORTEST_SECRET = 16


class Seat(NamedTuple):
    """What someone may do. `Seat()` is the host, who is GM of everything served.

    `who` is `GM`, a character's id, `GUEST`, `INVITED` or `VISITOR`, and `slug` is the seat's one campaign.
    For a player, `origin` ties the seat to that very character, in case a backup is put back and another
    takes their number. For a visitor it is their network address. For the others it is the holder of the
    link, which tells one GM from the next.
    """

    who: str = GM
    uid: str = ""
    slug: str = ""
    origin: str = ""

    @property
    def is_gm(self) -> bool:
        """Whether this is a GM of any campaign. To ask about one campaign, use `is_gm_of`."""
        return self.who == GM

    @property
    def is_host(self) -> bool:
        return self.is_gm and not self.slug

    @property
    def is_first_gm(self) -> bool:
        """Whether this is the host or the GM who owns a campaign, and not a GM who was added later."""
        return self.is_gm and not self.origin

    @property
    def is_player(self) -> bool:
        return self.who not in (GM, GUEST, INVITED, VISITOR)

    def belongs_to(self, slug: str) -> bool:
        return self.is_host or (self.slug == slug and self.who not in (INVITED, VISITOR))

    def is_gm_of(self, slug: str) -> bool:
        return self.is_gm and self.belongs_to(slug)


class IssuedLink(NamedTuple):
    """A link that was given to one person. `holder` names it, and is no secret. `made` is an ISO date."""

    holder: str
    token: str
    seats: list[Seat]
    label: str
    made: str


class Started(NamedTuple):
    """A new campaign, and the token of its GM."""

    slug: str
    token: str


class Seats:
    """One campaign or a folder of them, and the links that lead to them.

    At a `local` table, whoever shows no token is the host. If `is_open`, anyone may start a campaign.
    """

    def __init__(
        self,
        source: Campaign | CampaignFolder,
        tokens: Tokens | None = None,
        local: bool = False,
        is_open: bool = False,
        limits: Limits | None = None,
    ) -> None:
        self._source, self._tokens, self.local = source, tokens or Tokens(), local or tokens is None
        self.folder = source if isinstance(source, CampaignFolder) else None
        self.is_open = is_open
        self.room = Room(self.folder, limits or Limits()) if self.folder else None
        self._uids: dict[str, str] = {}
        self._guarded: set[str] = set()
        self._started: dict[tuple[Seat, str], Started] = {}
        self._starting = threading.Lock()
        if self.folder:
            self.folder.when_added = self._revoke_stale_links

    def slugs(self) -> list[str]:
        return self.folder.slugs() if self.folder else [""]

    def slugs_for(self, seat: Seat) -> list[str]:
        """Return the campaigns that a seat may know of."""
        if seat.is_host:
            return self.slugs()
        return [seat.slug] if seat.belongs_to(seat.slug) else []

    def path(self, slug: str) -> Path:
        """Return a campaign's file without opening it, since it may be damaged."""
        return self._source.path(slug) if isinstance(self._source, CampaignFolder) else self._source.path

    def paths(self) -> list[Path]:
        return self.folder.paths() if self.folder else [self.path("")]

    def _open(self, slug: str) -> Campaign:
        campaign = self._source.campaign(slug) if isinstance(self._source, CampaignFolder) else self._source
        if slug not in self._guarded:
            campaign.guard_numbers()
            self._guarded.add(slug)
        return campaign

    def _uid(self, slug: str) -> str:
        if slug not in self._uids:
            with self._open(slug).view() as view:
                self._uids[slug] = view.settings.uid
        return self._uids[slug]

    def campaign(self, slug: str, seat: Seat) -> Campaign:
        """Return a campaign with the rights of a seat."""
        if not seat.belongs_to(slug) or (seat.is_player and seat.uid != self._uid(slug)):
            raise another_campaign()
        if seat.who == GUEST:
            raise Forbidden("You have no character in this campaign yet.", "Ask the GM to let you in.")
        campaign = self._open(slug)
        if seat.is_gm:
            return campaign
        if not campaign.origins([seat.who])[seat.who].matches(seat.origin):
            raise Forbidden("Your character is no longer in the campaign.", "Ask the GM for a new link.")
        return campaign.seated(seat.who)

    def names(self, seat: Seat) -> tuple[str, str]:
        """Return what a seat's holder and campaign are called."""
        if seat.is_host:
            return ("The host" if self.folder else "The GM"), ""
        with self.campaign(seat.slug, seat).view() as view:
            return ("The GM" if seat.is_gm else view.name(seat.who)), view.settings.name

    def players(self, slug: str) -> list[Character]:
        with self._open(slug).view() as view:
            return view.all(Character)

    def link_changes(self, slug: str) -> int:
        """Return a number that rises when one of a campaign's links is made, changed or revoked here."""
        return self._tokens.changes[slug]

    def seats_of(self, token: str) -> list[Seat]:
        """Return the seats that a token opens: none if it is wrong, and several for several characters."""
        link = self._tokens.find(token)
        return [_seat_named(name) for name in link.seats] if link else []

    def seat(self, token: str) -> Seat | None:
        """Return the first seat that a token opens."""
        return next(iter(self.seats_of(token)), None)

    def token(self, slug: str, who: str, renew: bool = False) -> str:
        """Return the token of a seat's own link. Renewing it revokes the old one.

        Args:
            slug: The campaign. With `GM`, an empty one means the host.
            who: `GM` for its first GM, `GUEST` for the link that the whole group shares, or a character's id.
        """
        name = self._name(slug, who)
        if Seat(who).is_player and self._open(slug).origins([who])[who].is_before_format_3:
            # A link from an earlier release is tied to its character now.
            self._tokens.rename(f"{who} {self._uid(slug)} {slug}", name)
        return self._tokens.token(name, renew)

    def _name(self, slug: str, who: str, holder: str = "") -> str:
        if Seat(who).is_player:
            return f"{who}@{self._open(slug).origins([who])[who].mark} {self._uid(slug)} {slug}"
        if holder:
            return f"{who}@{holder}  {slug}"
        return f"{who}  {slug}".rstrip()

    def issue(
        self, slug: str, who: Sequence[str], label: str | None = None, holder: str | None = None
    ) -> IssuedLink:
        """Give one person a link of their own, which can be revoked without touching anyone else's.

        Args:
            slug: The campaign.
            who: What the link opens: `[GM]`, `[GUEST]`, or the ids of one or more characters.
            label: Whose link it is, for the GM's list.
            holder: A name for the link, with no spaces. If a link has that name, it keeps its token and
                opens the new seats instead. By default, a new link is made.
        """
        holder = holder or secrets.token_hex(6)
        seats = [self._name(slug, each, holder) for each in dict.fromkeys(who)]
        return _issued(self._tokens.save(_link_name(slug, holder), seats, label))

    def issued(self, slug: str) -> list[IssuedLink]:
        """Return the links that `issue` has made for a campaign, oldest first."""
        return [_issued(link) for link in self._tokens.of_campaign(slug) if link.name.startswith(_ISSUED)]

    def other_gms(self, slug: str) -> list[IssuedLink]:
        """Return the links of the GMs whom the first GM has added."""
        return [link for link in self.issued(slug) if any(seat.is_gm for seat in link.seats)]

    def renew(self, slug: str, holder: str) -> IssuedLink:
        """Replace the token of an issued link, so that the old one stops working."""
        if self._tokens.named(name := _link_name(slug, holder)) is None:
            raise Unknown("That link has been revoked.", "Reload the page, and make a new one.")
        return _issued(self._tokens.save(name, renew=True))

    def revoke(self, slug: str, holder: str) -> None:
        """Make an issued link stop working. An invitation's `slug` is empty."""
        self._tokens.remove(_link_name(slug, holder))

    def hand_over(self, slug: str, holder: str) -> str:
        """Make another GM's link the first GM's, in place of the present one, and return that GM's name."""
        with self._tokens.transaction():
            link = self._tokens.named(_link_name(slug, holder))
            if link is None or not all(seat.is_gm for seat in _issued(link).seats):
                raise Unknown("That person is not one of the other GMs.", "Choose again.", "holder")
            self._tokens.remove(first := self._name(slug, GM))
            self._tokens.rename(link.name, first)
            self._tokens.save(first, label=_HANDED_OVER)
        return link.label

    def is_heir(self, seat: Seat) -> bool:
        """Return whether a campaign was handed over to this seat, whose holder has yet to save their link."""
        if seat.is_host or seat != Seat(GM, slug=seat.slug):
            return False
        link = self._tokens.named(self._name(seat.slug, GM))
        return link is not None and link.label == _HANDED_OVER

    def note_link_saved(self, seat: Seat) -> None:
        if self.is_heir(seat):
            self._tokens.save(self._name(seat.slug, GM), label="")

    def revoke_all(self, slug: str) -> None:
        """Make every link to a campaign stop working, as when it is deleted."""
        self._tokens.remove(*(link.name for link in self._tokens.of_campaign(slug)))
        self._forget(slug)

    def _forget(self, slug: str) -> None:
        self._uids.pop(slug, None)
        self._guarded.discard(slug)

    def _revoke_stale_links(self, slug: str) -> None:
        """Revoke a removed campaign's links, so that its GMs cannot enter a new one at its address."""
        links = self._tokens.of_campaign(slug)
        if stale := [link.name for link in links if not all(_seat_named(s).is_player for s in link.seats)]:
            self._tokens.remove(*stale)
        self._forget(slug)

    def invite(self, label: str = "") -> IssuedLink:
        """Make a link with which someone can start one campaign."""
        return self.issue("", [INVITED], label)

    def invitations(self) -> list[IssuedLink]:
        """Return the invitations that have not been used, oldest first."""
        return [link for link in self.issued("") if any(seat.who == INVITED for seat in link.seats)]

    def _is_unused(self, seat: Seat) -> bool:
        return seat.who == INVITED and self._tokens.named(_link_name("", seat.origin)) is not None

    def may_start(self, seat: Seat) -> bool:
        """Return whether a seat may start a campaign."""
        return self.folder is not None and (seat.is_host or self.is_open or self._is_unused(seat))

    def start(
        self,
        seat: Seat,
        name: str,
        rules: str,
        request_id: str = "",
        prepare: Callable[[Campaign], None] | None = None,
        **setup: object,
    ) -> Started:
        """Start a campaign with a GM of its own, using up the seat's invitation if it is one."""
        return self._start(
            seat, request_id, lambda folder: folder.create(name, rules, "", prepare, private=True, **setup)
        )

    def receive(self, seat: Seat, file: File, request_id: str = "") -> Started:
        """Start a campaign from a campaign file or an export, as `start` does from nothing."""
        seat, request_id = _retry_key(seat, request_id)
        with self._starting:
            if started := self._started_before(seat, request_id):
                return started
            self._check_may_start(seat)
        sound = sound_file(file)  # This is slow, so no one else must wait for it.
        return self._start(seat, request_id, lambda folder: folder.receive(sound, private=True))

    def _started_before(self, seat: Seat, request_id: str) -> Started | None:
        started = self._started.get((seat, request_id))
        return started if started and self.seat(started.token) else None

    def _check_may_start(self, seat: Seat) -> tuple[CampaignFolder, Room, bool]:
        """Return where this seat's new campaign goes and whether it was invited, or refuse to start one."""
        if self.folder is None or self.room is None or not self.may_start(seat):
            if seat.who == INVITED:
                raise Forbidden("This invitation has been used.", "Ask the host for another.")
            raise Forbidden("Starting a campaign here needs an invitation.", "Ask the host for one.")
        is_invited = seat.is_host or self._is_unused(seat)
        self.room.check_new_campaign(is_invited)
        return self.folder, self.room, is_invited

    def _start(self, seat: Seat, request_id: str, make: Callable[[CampaignFolder], str]) -> Started:
        seat, request_id = _retry_key(seat, request_id)
        with self._starting:
            if started := self._started_before(seat, request_id):
                return started
            folder, room, is_invited = self._check_may_start(seat)
            slug = make(folder)
            room.count_new_campaign(is_invited)
            with self._tokens.transaction():
                started = Started(slug, self.token(slug, GM))
                if seat.who == INVITED:
                    # Its token still opens the seat, so that a form sent twice gets the same answer.
                    self._tokens.rename(_link_name("", seat.origin), self._name("", INVITED, seat.origin))
            if request_id:
                self._started[seat, request_id] = started
            return started


def _retry_key(seat: Seat, request_id: str) -> tuple[Seat, str]:
    """Return the key by which a repeated request to start a campaign is recognised.

    A visitor's phone may retry from another address, so their key is the id alone, if it cannot be guessed.
    """
    if seat.who != VISITOR:
        return seat, request_id
    return Seat(VISITOR), request_id if len(request_id) >= _SHORTEST_SECRET else ""


def another_campaign() -> Forbidden:
    """Return the refusal for a campaign that is not the seat's. It does not say whether there is one."""
    return Forbidden("You have no working link to this campaign.", "Ask the GM for a link to this one.")


def _link_name(slug: str, holder: str) -> str:
    return f"{_ISSUED}{holder}  {slug}"


def _seat_named(name: str) -> Seat:
    holder, *where = name.split(" ", 2)
    who, _, origin = holder.partition("@")
    return Seat(who, *where)._replace(origin=origin)


def _issued(link: StoredLink) -> IssuedLink:
    holder = link.name.partition(" ")[0].removeprefix(_ISSUED)
    return IssuedLink(holder, link.token, [_seat_named(name) for name in link.seats], link.label, link.made)
