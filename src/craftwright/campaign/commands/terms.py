"""The terms of a player's command: who must agree, to what, and whether it can still be carried out."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from craftwright.campaign.commands.base import Command, Consents, value_text
from craftwright.campaign.commands.correct import Correct
from craftwright.campaign.commands.work import BaseWork, Working
from craftwright.campaign.draft import Draft
from craftwright.campaign.records import COIN, GM, ZERO, Proposal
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


def coin_moved(view: View, stored: Document) -> dict[str, Fraction] | None:
    """Try a command, and return what it does to each purse's coin, unless that is for the dice to say."""
    command, trial = command_of(view, stored), Draft(view.storage, view.bench)
    if isinstance(command, BaseWork) and not (command.dice or command.named_outcomes):
        # Every page tries each proposal, and a long stint is slow.
        command = command.model_copy(update={"hours": 1})
    command.apply(trial)
    if isinstance(command, Working | Correct):
        return None
    totals: dict[str, Fraction] = {}
    for move in (move for event in trial.events for move in event.moves if move.what == COIN):
        totals[move.holder] = totals.get(move.holder, ZERO) + move.amount
    return totals


def why_lapsed(view: View, proposal: Proposal) -> str:
    """Why a proposal cannot be carried out as things stand, if it cannot.

    This is worked out and not stored, so that undoing the obstacle brings the proposal back.
    """
    stored = View(view.storage, view.bench)  # A draft would count these look-ups as things relied on.
    for who in (proposal.owner, *proposal.needs):
        if who != GM and ((person := stored.maybe(who)) is None or person.gone):
            return f"{stored.name(who)} is no longer in the campaign."
    try:
        coin = coin_moved(view, proposal.command)
    except Refusal as refusal:
        return refusal.cause
    return "" if proposal.coin in (None, coin) else "The price has changed since it was proposed."
