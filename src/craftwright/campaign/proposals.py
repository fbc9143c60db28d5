"""Deciding proposals: commands that wait for the GM's word or another player's consent."""

from typing import Any

from craftwright.campaign.commands import VERBS, Approve, Command, Decline
from craftwright.campaign.draft import Draft
from craftwright.campaign.handlers import handle
from craftwright.campaign.records import GM, Proposal
from craftwright.campaign.view import View
from craftwright.core.errors import Illegal, TooLarge, listed

MAX_OPEN = 50


class Propose(Command):
    verb = "propose"
    detail: str
    command: dict[str, Any]
    needs: tuple[str, ...]


def waiting_for(view: View, proposal: Proposal) -> str:
    return listed("the GM" if need == GM else view.name(need) for need in proposal.needs)


def _note(draft: Draft, text: str, who: str) -> None:
    draft.note("proposal", text, who)
    draft.uses.clear()  # Talk relies on nothing, so it stands in the way of no undo or correction.


@handle.register
def propose(command: Propose, draft: Draft) -> None:
    if len(draft.all(Proposal, draft.by)) >= MAX_OPEN:
        raise TooLarge(f"You have {MAX_OPEN} proposals open.", "Withdraw some first.")
    if any(open_one.command == command.command for open_one in draft.all(Proposal, draft.by)):
        raise Illegal("You have proposed that already.", "It is waiting on the Party page.")
    proposal = draft.add(Proposal, name="Proposal", owner=draft.by, **dict(command))
    text = (
        f"{draft.name(draft.by)} proposes (#{proposal.number}): "
        f"{proposal.detail} It waits for {waiting_for(draft, proposal)}."
    )
    _note(draft, text, draft.by)


@handle.register
def approve(command: Approve, draft: Draft) -> None:
    proposal = draft.owned(Proposal, command.proposal)
    # The GM speaks first for the GM, and only then for an absent player.
    needs = tuple(need for need in proposal.needs if need != draft.by) if draft.by in proposal.needs else ()
    if command.price is not None and command.price != proposal.command.get("price"):
        if "price" not in proposal.command:
            raise Illegal(f"Proposal {proposal.number} has no price.", "Leave it out.", "price")
        detail = f"{proposal.detail} The GM's price: {command.price}."
        draft.change(proposal, command=proposal.command | {"price": command.price}, detail=detail)
    proposal = draft.change(proposal, needs=needs, gone=not needs)
    rest = f" It still waits for {waiting_for(draft, proposal)}." if needs else ""
    who = "The GM" if draft.by == GM else draft.name(draft.by)
    _note(draft, f"{who} agrees to proposal {proposal.number}.{rest}", proposal.owner)
    if not needs:
        fields = dict(proposal.command)
        handle(VERBS[fields.pop("verb")].model_validate(fields), draft)
        draft.summary = draft.summary or draft.events[-1].text


@handle.register
def decline(command: Decline, draft: Draft) -> None:
    proposal = draft.change(draft.owned(Proposal, command.proposal), gone=True)
    verb = "withdrawn" if draft.by == proposal.owner else "declined"
    _note(draft, f"Proposal {proposal.number} is {verb}: {proposal.detail}", proposal.owner)
