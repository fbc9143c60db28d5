"""Proposals: commands that wait for the GM's word or another player's consent."""

from typing import Annotated

from craftwright.campaign.commands.base import Command, money
from craftwright.campaign.commands.terms import coin_moved, command_of, restated, why_lapsed
from craftwright.campaign.draft import Draft
from craftwright.campaign.records import GM, Character, Proposal
from craftwright.campaign.view import View
from craftwright.core.errors import Forbidden, Illegal, TooLarge, about, listed
from craftwright.core.model import Amount, Document, Label
from craftwright.engine.options import Argument, Option

MAX_OPEN = 50
_PRICE = Option("The GM's price. If it differs, the proposal goes back to the player.", "MONEY", gm="only")
_ABSENT = Option("Agree for this absent player, not as the GM.", "NAME", flag="--for", gm="only")
_TERMS = Option("The proposal's `terms`, from `status`. If they have changed, this is refused.", "MARK")


def waiting_for(view: View, proposal: Proposal) -> str:
    return listed("the GM" if need == GM else view.name(need) for need in proposal.needs)


def _speaker(draft: Draft) -> str:
    return "The GM" if draft.by == GM else draft.name(draft.by)


def _close(draft: Draft, proposal: Proposal, answer: str) -> None:
    draft.change(proposal, gone=True, answer=answer, answered=draft.storage.last_entry() + 1)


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
        for earlier in draft.all(Proposal, draft.by):
            if why := why_lapsed(draft, earlier):
                draft.change(earlier, gone=True)
                _note(draft, f"Proposal {earlier.number} has lapsed. {why}", draft.by)
        if len(mine := draft.all(Proposal, draft.by)) >= MAX_OPEN:
            raise TooLarge(f"You have {MAX_OPEN} proposals open.", "Withdraw some first.")
        if any(open_one.command == self.command for open_one in mine):
            raise Illegal("You have proposed that already.", "It is waiting on the Party page.")
        coin = coin_moved(draft, self.command)
        proposal = draft.add(Proposal, name="Proposal", owner=draft.by, coin=coin, **dict(self))
        text = f"{draft.name(draft.by)} proposes (#{proposal.number}): {proposal.detail}"
        _note(draft, f"{text} It waits for {waiting_for(draft, proposal)}.", draft.by)
        draft.facts["summary"] = draft.events[-1].text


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
    price: Annotated[Amount | None, _PRICE] = None
    absent: Annotated[Label | None, _ABSENT] = None
    terms: Annotated[Label | None, _TERMS] = None

    def _repriced(self, draft: Draft, proposal: Proposal) -> Proposal:
        """The proposal at the GM's price. No player has agreed to a price that differs."""
        if self.price is None:
            return proposal
        if (asked := proposal.command.get("price")) is None:
            raise Illegal(f"Proposal {proposal.number} has no price.", "Leave it out.", "price")
        if money(draft, self.price, "price") == money(draft, asked, "price"):
            return proposal
        command = proposal.command | {"price": self.price}
        with about("price"):
            detail = restated(draft, proposal.owner, command)
        detail += f" The GM changed the price from {draft.rules.coins.show(money(draft, asked, 'price'))}."
        everyone = dict.fromkeys((proposal.owner, *proposal.agreed, *proposal.needs))
        needs = tuple(who for who in everyone if who != GM)
        coin = coin_moved(draft, command)
        return draft.change(proposal, command=command, detail=detail, needs=needs, agreed=(GM,), coin=coin)

    def _agreeing(self, draft: Draft, proposal: Proposal) -> str:
        who = draft.find(Character, self.absent, "absent").id if self.absent else draft.by
        if who not in proposal.needs:
            cause = f"Proposal {proposal.number} waits for {waiting_for(draft, proposal)}."
            if self.absent:
                raise Illegal(cause, f"It needs nothing of {draft.name(who)}.", "absent")
            raise Illegal(cause, "Leave it to them, or name the absent player whom you agree for.", "absent")
        return who

    def apply(self, draft: Draft) -> None:
        shown = draft.owned(Proposal, self.proposal)
        title = f"proposal {shown.number}"
        if self.terms not in (None, shown.terms):
            cause = f"The terms of {title} have changed since you saw them."
            raise Illegal(cause, f"Read them, and answer again: {shown.detail}")
        if why := why_lapsed(draft, shown):
            raise Illegal(f"Proposal {shown.number} has lapsed. {why}", "It can be proposed afresh.")

        proposal, said = self._repriced(draft, shown), []
        if proposal.terms != shown.terms:
            said.append(f"The GM offers other terms for {title}: {proposal.detail}")
        if self.absent or not said:
            who = self._agreeing(draft, proposal)
            needs = tuple(need for need in proposal.needs if need != who)
            proposal = draft.change(proposal, needs=needs, agreed=(*proposal.agreed, who))
            behalf = f" for {draft.name(who)}, who is absent" if self.absent else ""
            said.append(f"{_speaker(draft)} agrees to {title}{behalf}.")
        if proposal.needs:
            said.append(f"It still waits for {waiting_for(draft, proposal)}.")
        else:
            _close(draft, proposal, f"{said[-1]} {proposal.detail}")
        _note(draft, " ".join(said), proposal.owner)
        if not proposal.needs:
            command_of(draft, proposal.command).apply(draft)
            draft.facts.setdefault("summary", draft.events[-1].text)


class Decline(_OnProposal):
    """Turn a proposal down, or withdraw your own."""

    verb = "decline"

    def settled_by(self, proposal: Proposal) -> tuple[str, ...]:
        return (*proposal.needs, proposal.owner)

    def apply(self, draft: Draft) -> None:
        proposal = draft.owned(Proposal, self.proposal)
        is_withdrawn = draft.by == proposal.owner and draft.by not in proposal.needs
        verb = "withdraws" if is_withdrawn else "declines"
        answer = f"{_speaker(draft)} {verb} proposal {proposal.number}: {proposal.detail}"
        _close(draft, proposal, answer)
        _note(draft, answer, proposal.owner)
