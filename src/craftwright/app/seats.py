"""Who is let in to a set of campaigns, and as whom."""

from pathlib import Path
from typing import NamedTuple

from craftwright.app.campaign import Campaign
from craftwright.app.folder import CampaignFolder
from craftwright.app.tokens import Tokens
from craftwright.campaign.records import GM, Character
from craftwright.core.errors import Forbidden


class Seat(NamedTuple):
    """The GM of everything served, or one character in one campaign.

    `origin` ties it to that very character, in case a backup is put back and another takes their number.
    """

    who: str = GM
    uid: str = ""
    slug: str = ""
    origin: str = ""

    @property
    def is_gm(self) -> bool:
        return self.who == GM


class Seats:
    """One campaign or a folder of them. At a `local` table, whoever shows no token is the GM."""

    def __init__(
        self, source: Campaign | CampaignFolder, tokens: Tokens | None = None, local: bool = False
    ) -> None:
        self._source, self._tokens, self.local = source, tokens or Tokens(), local or tokens is None
        self.folder = source if isinstance(source, CampaignFolder) else None
        self._uids: dict[str, str] = {}
        self._guarded: set[str] = set()

    def slugs(self) -> list[str]:
        return self.folder.slugs() if self.folder else [""]

    def path(self, slug: str) -> Path:
        """Return a campaign's file without opening it, since it may be damaged."""
        return self._source.path(slug) if isinstance(self._source, CampaignFolder) else self._source.path

    def paths(self) -> list[Path]:
        return [self.path(slug) for slug in self.slugs()]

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
        """A campaign with the rights of a seat."""
        if not seat.is_gm and (seat.slug != slug or seat.uid != self._uid(slug)):
            raise Forbidden("Your link is for another campaign.", "Ask the GM for a link to this one.")
        campaign = self._open(slug)
        if seat.is_gm:
            return campaign
        if not campaign.origins([seat.who])[seat.who].matches(seat.origin):
            raise Forbidden("Your character is no longer in the campaign.", "Ask the GM for a new link.")
        return campaign.seated(seat.who)

    def seat(self, token: str) -> Seat | None:
        if not (name := self._tokens.seat(token)):
            return None
        holder, *where = name.split(" ", 2)
        who, _, origin = holder.partition("@")
        return Seat(who, *where)._replace(origin=origin)

    def token(self, slug: str, who: str, renew: bool = False) -> str:
        """Return the token of the GM, or of a character by id. Renewing it revokes the old one."""
        if who == GM:
            return self._tokens.token(GM, renew)
        origin, where = self._open(slug).origins([who])[who], f"{self._uid(slug)} {slug}"
        name = f"{who}@{origin.mark} {where}"
        if origin.is_before_format_3:  # A link from an earlier release is tied to its character now.
            self._tokens.rename(f"{who} {where}", name)
        return self._tokens.token(name, renew)

    def names(self, seat: Seat) -> tuple[str, str]:
        """What a player's character and campaign are called."""
        with self.campaign(seat.slug, seat).view() as view:
            return view.name(seat.who), view.settings.name

    def players(self, slug: str) -> list[Character]:
        with self._open(slug).view() as view:
            return view.all(Character)
