"""Who is let in to a set of campaigns, and as whom."""

from typing import NamedTuple

from craftwright.app.campaign import Campaign
from craftwright.app.folder import CampaignFolder
from craftwright.app.tokens import Tokens
from craftwright.campaign.records import GM, Character
from craftwright.core.errors import Forbidden


class Seat(NamedTuple):
    """The GM of everything served, or one character in one campaign."""

    who: str = GM
    uid: str = ""
    slug: str = ""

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

    def slugs(self) -> list[str]:
        return self.folder.slugs() if self.folder else [""]

    def _open(self, slug: str) -> Campaign:
        return self._source.campaign(slug) if isinstance(self._source, CampaignFolder) else self._source

    def _uid(self, slug: str) -> str:
        if slug not in self._uids:
            with self._open(slug).view() as view:
                self._uids[slug] = view.settings.uid
        return self._uids[slug]

    def campaign(self, slug: str, seat: Seat) -> Campaign:
        """A campaign with the rights of a seat."""
        if not seat.is_gm and (seat.slug != slug or seat.uid != self._uid(slug)):
            raise Forbidden("Your link is for another campaign.", "Ask the GM for a link to this one.")
        return self._open(slug) if seat.is_gm else self._open(slug).seated(seat.who)

    def seat(self, token: str) -> Seat | None:
        name = self._tokens.seat(token)
        return Seat(*name.split(" ", 2)) if name else None

    def token(self, slug: str, who: str, renew: bool = False) -> str:
        return self._tokens.token(GM if who == GM else f"{who} {self._uid(slug)} {slug}", renew)

    def names(self, seat: Seat) -> tuple[str, str]:
        """What a player's character and campaign are called."""
        with self.campaign(seat.slug, seat).view() as view:
            return view.name(seat.who), view.settings.name

    def players(self, slug: str) -> list[Character]:
        with self._open(slug).view() as view:
            return view.all(Character)
