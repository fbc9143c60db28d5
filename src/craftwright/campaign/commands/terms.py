"""The terms of a player's command: who must agree, to what, and whether it can still be carried out."""

from collections.abc import Iterator
from typing import Any

from craftwright.campaign.commands.base import Command, Consents, value_text
from craftwright.campaign.commands.work import BaseWork
from craftwright.campaign.draft import Draft
from craftwright.campaign.records import GM, Proposal
from craftwright.campaign.view import View
from craftwright.core.errors import Refusal
from craftwright.core.model import Document
from craftwright.engine.options import Option, given, options_of


def gm_options(command: Command) -> Iterator[tuple[str, Option, Any]]:
    """Each option that was given and is the GM's to set, with its value."""
    values = given(command)
    for (*group, name), _, option in options_of(type(command)):
        if option.gm and name in (held := values.get(group[0], {}) if group else values):
            yield name, option, held[name]


def needed(view: View, seat: str, command: Command) -> Consents:
    """Whose agreement a player needs for a command of their own, and to what."""
    terms = []
    for name, _, value in gm_options(command):
        values = value if isinstance(value, tuple | list) else [value]
        terms.append(f"{name.replace('_', ' ')} {value_text([view.called(value_text(v)) for v in values])}")
    consents = {GM: terms} if terms else {}
    for who, more in command.consents(view, seat).items():
        if who != seat:
            consents[who] = consents.get(who, []) + more
    return consents


def command_of(view: View, stored: Document) -> Command:
    fields = dict(stored)
    return view.bench.command(fields.pop("verb"), fields)


def restated(view: View, seat: str, stored: Document) -> str:
    """What a proposal of this command would say. One that could not be carried out is refused."""
    command, trial = command_of(view, stored), Draft(view.storage, view.bench, seat)
    terms = [term for each in needed(trial, seat, command).values() for term in each]
    command.apply(trial)
    return command.proposed(trial)[0] + (f" Terms: {'; '.join(terms)}." if terms else "")


def why_lapsed(view: View, proposal: Proposal) -> str:
    """Why a proposal cannot be carried out as things stand, if it cannot.

    This is worked out and not stored, so that undoing the obstacle brings the proposal back.
    """
    trial = Draft(view.storage, view.bench)
    for who in (proposal.owner, *proposal.needs):
        if who != GM and ((person := trial.maybe(who)) is None or person.gone):
            return f"{trial.name(who)} is no longer in the campaign."
    try:
        command = command_of(view, proposal.command)
        if isinstance(command, BaseWork) and not (command.dice or command.named_outcomes):
            # Every page asks this, and work that can begin is not refused later.
            command = command.model_copy(update={"hours": 1})
        command.apply(trial)
    except Refusal as refusal:
        return refusal.cause
    return ""
