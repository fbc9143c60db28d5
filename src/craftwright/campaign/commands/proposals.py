"""Proposals: commands that wait for the GM's word or another player's consent."""

from typing import Annotated

from craftwright.campaign.commands.base import Command
from craftwright.campaign.draft import Draft
from craftwright.campaign.records import GM, Proposal
from craftwright.campaign.view import View
from craftwright.core.errors import Forbidden, Illegal, TooLarge, listed
from craftwright.core.model import Amount, Document, Label
from craftwright.engine.options import Argument, Option

MAX_OPEN = 50


def waiting_for(view: View, proposal: Proposal) -> str:
    return listed("the GM" if need == GM else view.name(need) for need in proposal.needs)


def _note(draft: Draft, text: str, who: str) -> None:
    draft.note("proposal", text, who)
    draft.uses.clear()  # Talk relies on nothing, so it stands in the way of no undo or correction.


class Propose(Command):
    """What a player's command becomes when it needs agreement. No one gives it by name."""

    verb = "propose"
    detail: str
    command: Document
    needs: tuple[str, ...]

    def apply(self, draft: Draft) -> None:
        if len(mine := draft.all(Proposal, draft.by)) >= MAX_OPEN:
            raise TooLarge(f"You have {MAX_OPEN} proposals open.", "Withdraw some first.")
        if any(open_one.command == self.command for open_one in mine):
            raise Illegal("You have proposed that already.", "It is waiting on the Party page.")
        proposal = draft.add(Proposal, name="Proposal", owner=draft.by, **dict(self))
        text = f"{draft.name(draft.by)} proposes (#{proposal.number}): {proposal.detail}"
        _note(draft, f"{text} It waits for {waiting_for(draft, proposal)}.", draft.by)


class _OnProposal(Command):
    rights = "own"
    proposal: Annotated[Label, Argument("Its number, from `status`.")]

    def settled_by(self, proposal: Proposal) -> tuple[str, ...]:
        return proposal.needs

    def actors(self, view: View) -> list[str]:
        return [worker.id for worker in view.workers()]

    def consents(self, view: View, seat: str) -> dict[str, list[str]]:
        if seat not in self.settled_by(view.owned(Proposal, self.proposal)):
            raise Forbidden("That proposal is not yours to settle.", "It waits for someone else.")
        return {}


class Approve(_OnProposal):
    """Agree to a proposal. It is carried out once everyone concerned has."""

    verb = "approve"
    price: Annotated[
        Amount | None, Option("The GM's price, in place of the one proposed.", "MONEY", gm="only")
    ] = None

    def apply(self, draft: Draft) -> None:
        proposal = draft.owned(Proposal, self.proposal)
        # The GM speaks first for the GM, and only then for an absent player.
        needs = tuple(need for need in proposal.needs if need != draft.by and draft.by in proposal.needs)
        if self.price is not None and self.price != proposal.command.get("price"):
            if "price" not in proposal.command:
                raise Illegal(f"Proposal {proposal.number} has no price.", "Leave it out.", "price")
            detail = f"{proposal.detail} The GM's price: {self.price}."
            draft.change(proposal, command=proposal.command | {"price": self.price}, detail=detail)
        proposal = draft.change(proposal, needs=needs, gone=not needs)
        rest = f" It still waits for {waiting_for(draft, proposal)}." if needs else ""
        who = "The GM" if draft.by == GM else draft.name(draft.by)
        _note(draft, f"{who} agrees to proposal {proposal.number}.{rest}", proposal.owner)
        if not needs:
            fields = dict(proposal.command)
            draft.bench.command(fields.pop("verb"), fields).apply(draft)
            draft.facts.setdefault("summary", draft.events[-1].text)


class Decline(_OnProposal):
    """Turn a proposal down, or withdraw your own."""

    verb = "decline"

    def settled_by(self, proposal: Proposal) -> tuple[str, ...]:
        return (*proposal.needs, proposal.owner)

    def apply(self, draft: Draft) -> None:
        proposal = draft.change(draft.owned(Proposal, self.proposal), gone=True)
        verb = "withdrawn" if draft.by == proposal.owner else "declined"
        _note(draft, f"Proposal {proposal.number} is {verb}: {proposal.detail}", proposal.owner)
