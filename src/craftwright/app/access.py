"""What each seat may do. The GM may do anything; a player acts for one character, and proposes the rest."""

from craftwright.campaign.commands.base import Command, Consents, value_text
from craftwright.campaign.records import GM
from craftwright.campaign.view import View
from craftwright.core.errors import Forbidden
from craftwright.engine.options import given, options_of


def check_gm(seat: str) -> None:
    if seat != GM:
        raise Forbidden("Only the GM can do that.", "Ask the GM.")


def check_seat(view: View, seat: str) -> None:
    if seat != GM and ((character := view.maybe(seat)) is None or character.gone):
        raise Forbidden("Your character is no longer in the campaign.", "Ask the GM for a new link.")


def consents_for(view: View, seat: str, command: Command) -> Consents:
    """Refuse what this seat may never do, and say whose agreement the rest needs, and to what."""
    if seat == GM:
        return {}
    check_seat(view, seat)
    if command.rights == "proposal":
        return {GM: []}
    if command.rights == "gm":
        check_gm(seat)
    values, terms = given(command), []
    for (*group, name), _, option in options_of(type(command)):
        if option.gm and name in (held := values.get(group[0], {}) if group else values):
            if option.gm == "only":
                raise Forbidden(f"Only the GM can set the {name.replace('_', ' ')}.", "Ask the GM.", name)
            terms.append(f"{name.replace('_', ' ')} {value_text(held[name])}")
    if seat not in command.actors(view):
        raise Forbidden(f"You act only for {view.name(seat)}.", "Ask the GM, or that character's player.")
    consents = {GM: terms} if terms else {}
    for who, more in command.consents(view, seat).items():
        if who != seat:
            consents[who] = consents.get(who, []) + more
    return consents
