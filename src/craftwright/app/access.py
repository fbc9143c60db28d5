"""What each seat may do. The GM may do anything; a player acts for one character, and proposes the rest."""

from craftwright.campaign.commands.base import Command
from craftwright.campaign.commands.terms import gm_options
from craftwright.campaign.state.records import GM
from craftwright.campaign.state.view import View
from craftwright.core.errors import Forbidden


def check_gm(seat: str) -> None:
    """Refuse anyone but the GM."""
    if seat != GM:
        raise Forbidden("Only the GM can do that.", "Ask the GM.")


def check_seat(view: View, seat: str) -> None:
    """Refuse a player whose character has left the campaign."""
    if seat != GM and ((character := view.maybe(seat)) is None or character.gone):
        raise Forbidden("Your character is no longer in the campaign.", "Ask the GM for a new link.")


def check_rights(view: View, seat: str, command: Command) -> None:
    """Refuse a command that this seat may neither give nor propose."""
    check_seat(view, seat)
    if seat == GM or command.rights == "proposal":
        return
    if command.rights == "gm":
        check_gm(seat)
    for name, option, _ in gm_options(command):
        if option.gm == "only":
            raise Forbidden(f"Only the GM can set the {name.replace('_', ' ')}.", "Ask the GM.", name)
    if seat not in command.actors(view):
        raise Forbidden(f"You act only for {view.name(seat)}.", "Ask the GM, or that character's player.")
