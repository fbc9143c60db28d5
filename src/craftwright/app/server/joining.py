"""Joining a campaign through the link that its whole group shares.

Someone who asks to join gets a guest's link of their own, whose label holds what they asked for. When the GM
agrees, that same link opens their character. So nothing about a stranger is stored in the campaign.
"""

import hashlib
import threading
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from craftwright.app.campaign import Campaign
from craftwright.app.server.seats import GUEST, IssuedLink, Seat, Seats
from craftwright.campaign.state.records import Character
from craftwright.core.errors import Illegal, Malformed, about
from craftwright.core.model import Document
from craftwright.core.names import key, label
from craftwright.rulesets.commands import AddCharacter

MOST_WAITING = 20
_SHORTEST_REQUEST_ID = 16
_changing = threading.Lock()


class JoinRequest(BaseModel):
    """What someone asks of the GM.

    Attributes:
        player: What they call themselves.
        name: The character's name.
        character: The id of a character in the campaign, or empty for a new one.
        sheet: The options of a new character.
        adds_to: The holder of a link that they have already, which is to open this character too.
        is_declined: Whether the GM has said no.
    """

    player: str
    name: str
    character: str = ""
    sheet: Document = {}
    adds_to: str = ""
    is_declined: bool = False

    @property
    def figures(self) -> list[str]:
        """A new character's figures as they were typed, for the GM to check."""
        shown = []
        for option, value in self.sheet.items():
            if isinstance(value, dict):
                shown += [f"{name} {figure}" for name, figure in value.items()]
            elif option in ("edu", "dex"):
                shown.append(f"{option.upper()} {value}")
            elif option != "name":
                shown.append(f"{option.replace('_', ' ').capitalize()} {value}")
        return shown


class Player(NamedTuple):
    """Someone with a link of their own, and the characters that it opens."""

    link: IssuedLink
    characters: list[Character]


def request_in(link: IssuedLink) -> JoinRequest | None:
    """Return what the holder of a link has asked for, if they are not yet a player."""
    if [seat.who for seat in link.seats] != [GUEST]:
        return None
    try:
        return JoinRequest.model_validate_json(link.label)
    except ValidationError:
        return None


class Joining:
    """The players of one campaign, and those who ask to be. The caller checks who may use each method."""

    def __init__(self, seats: Seats, slug: str) -> None:
        self._seats, self._slug = seats, slug

    @property
    def _campaign(self) -> Campaign:
        return self._seats.campaign(self._slug, Seat())

    def name_and_rules(self) -> tuple[str, str]:
        with self._campaign.view() as view:
            return view.settings.name, view.settings.ruleset

    def requests(self, declined: bool = False) -> dict[str, JoinRequest]:
        """Return the requests that wait for the GM, or those that were declined, by their links' holders."""
        found = {link.holder: request_in(link) for link in self._seats.issued(self._slug)}
        return {holder: asked for holder, asked in found.items() if asked and asked.is_declined == declined}

    def players(self) -> list[Player]:
        characters = self._seats.players(self._slug)
        origins = self._campaign.origins([character.id for character in characters])

        def opened_by(link: IssuedLink) -> list[Character]:
            marks = {seat.who: seat.origin for seat in link.seats}
            return [c for c in characters if c.id in marks and origins[c.id].matches(marks[c.id])]

        links = [link for link in self._seats.issued(self._slug) if any(s.is_player for s in link.seats)]
        return [Player(link, opened_by(link)) for link in links]

    def ask(
        self, player: str, character: str | AddCharacter, adds_to: str = "", request_id: str = ""
    ) -> IssuedLink:
        """Ask the GM for a character, and return the link on which to wait for the answer.

        Args:
            player: The name by which the GM knows the person who asks.
            character: The id of a character in the campaign, or the command that would add a new one.
            adds_to: The holder of a link that this person has already.
            request_id: A secret that marks this request, so that a double tap asks once.
        """
        with about("player"):
            player = label(player)
        if isinstance(character, str):
            chosen = self._character(character)
            asked = JoinRequest(player=player, name=chosen.name, character=chosen.id, adds_to=adds_to)
        else:
            if refusal := self._campaign.check(character):
                raise refusal
            sheet = character.model_dump(mode="json", exclude_unset=True)
            asked = JoinRequest(player=player, name=character.name, sheet=sheet, adds_to=adds_to)
        holder = None
        if len(request_id) >= _SHORTEST_REQUEST_ID:
            holder = hashlib.sha256(ascii(request_id).encode()).hexdigest()[:24]
        with _changing:
            waiting = self.requests()
            if holder not in waiting:
                if len(waiting) >= MOST_WAITING:
                    cause = f"{MOST_WAITING} people are already waiting to join."
                    raise Illegal(cause, "Ask the GM to answer them first.")
                if any(link.holder == holder for link in self._seats.issued(self._slug)):
                    holder = None  # An old form must not change, or hand out, a link that has its answer.
            return self._seats.issue(self._slug, [GUEST], asked.model_dump_json(), holder)

    def agree(self, holder: str) -> None:
        """Let someone in, adding their character to the campaign if it is new."""
        with _changing:
            asked = self._waiting(holder)
            if asked.character:
                chosen = self._character(asked.character)
            else:
                self._campaign.do(AddCharacter.model_validate(asked.sheet), request_id=f"join {holder}")
                with self._campaign.view() as view:
                    chosen = view.character(asked.name)
            if asked.character and key(chosen.name) != key(asked.name):
                cause = f"{asked.name} has been renamed or replaced since {asked.player} asked."
                raise Illegal(cause, "Decline, and ask them to choose again.")
            for link, characters in self.players():
                if link.holder == asked.adds_to:
                    self._seats.issue(self._slug, [c.id for c in [*characters, chosen]], holder=link.holder)
                    self._seats.revoke(self._slug, holder)
                    return
            self._seats.issue(self._slug, [chosen.id], asked.player, holder)

    def decline(self, holder: str) -> None:
        """Say no. The link is kept for a while, so that its holder can be told."""
        with _changing:
            declined = self._waiting(holder).model_copy(update={"is_declined": True})
            for oldest in list(self.requests(declined=True))[:-MOST_WAITING]:
                self._seats.revoke(self._slug, oldest)
            self._seats.issue(self._slug, [GUEST], declined.model_dump_json(), holder)

    def withdraw(self, holder: str) -> None:
        """Drop a request, unless the GM has agreed to it."""
        with _changing:
            if holder in self.requests() | self.requests(declined=True):
                self._seats.revoke(self._slug, holder)

    def set_characters(self, holder: str, characters: list[str]) -> None:
        """Choose which characters a player's link opens. The link itself does not change."""
        if not characters:
            raise Malformed("A player needs at least one character.", "Tick one, or remove the player.")
        with _changing:
            if all(player.link.holder != holder for player in self.players()):
                raise Illegal("That player has been removed.", "Ask them to join again.")
            self._seats.issue(self._slug, [self._character(who).id for who in characters], holder=holder)

    def replace_group_link(self) -> None:
        """Stop the group's link from working, and shut out those who were declined. Players stay in."""
        self._seats.token(self._slug, GUEST, renew=True)
        for holder in self.requests(declined=True):
            self.withdraw(holder)

    def _waiting(self, holder: str) -> JoinRequest:
        if (asked := self.requests().get(holder)) is None:
            raise Illegal("That request has been answered or withdrawn.", "There is nothing more to do.")
        return asked

    def _character(self, who: str) -> Character:
        for character in self._seats.players(self._slug):
            if character.id == who:
                return character
        raise Illegal("That character is not in the campaign.", "Choose another, or make a new one.")
