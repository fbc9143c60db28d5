"""Proposals: commands that wait for the GM's word or another player's consent."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import Annotated, Self

from craftwright.campaign.changes.differences import what_changed
from craftwright.campaign.commands.agreed_prices import remember_prices
from craftwright.campaign.commands.base import Command, Consents, Serial, money
from craftwright.campaign.commands.terms import Terms, command_of, terms_of
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.effects import Effects
from craftwright.campaign.state.records import GM, Character, Delivery, Proposal, ReadMark
from craftwright.campaign.state.view import View
from craftwright.campaign.work.job_history import returned_time
from craftwright.core.errors import Forbidden, Illegal, Refusal, TooLarge, about, listed
from craftwright.core.model import Amount, Document, Label
from craftwright.engine.options import Argument, Option

MAX_OPEN = 50
_PRICE = Option("The GM's price. If it differs, the proposal goes back to the player.", "MONEY", gm="only")
_ABSENT = Option("Agree for this absent player, not as the GM.", "NAME", flag="--for", gm="only")
_TERMS = Option("The proposal's `terms`, from `status`. If they have changed, this is refused.", "MARK")


class Lapsed(Illegal):
    """A proposal can no longer be carried out as it was proposed."""

    def __init__(self, proposal: Proposal, why: str) -> None:
        super().__init__(f"Proposal {proposal.number} has lapsed. {why}", "It can be proposed afresh.")


def in_words(view: View, people: Iterable[str]) -> str:
    """Return the GM and characters as a phrase: `the GM and Mira`."""
    return listed("the GM" if who == GM else view.name(who) for who in people)


def read_by(view: View, who: str) -> ReadMark:
    """Return how far the GM or a character's player has read their news."""
    mark = view.maybe(mark_id := f"{ReadMark.kind}:{who}")
    return mark if isinstance(mark, ReadMark) else ReadMark(id=mark_id, name="Read")


def told_of(view: View, proposal: Proposal) -> tuple[str, ...]:
    """Return who is to be shown the answer to a settled proposal."""
    if proposal.tell is not None:
        return proposal.tell
    # Format 2 did not record who had read an answer, so only its latest ones are news.
    is_recent = proposal.answered > max(view.storage.last_entry() - 100, 0)
    entries = view.storage.entries_between(proposal.answered - 1, proposal.answered) if is_recent else []
    return (proposal.owner,) if any(entry.by != proposal.owner for entry in entries) else ()


def present_terms(view: View, proposal: Proposal) -> Terms:
    """Return a proposal's terms as things stand, or raise `Lapsed` if they are no longer what was proposed.

    This is worked out and not stored, so that undoing the obstacle brings the proposal back.
    """
    stored = view.as_stored()
    if proposal.id in read_by(stored, proposal.owner).lapsed:
        raise Lapsed(proposal, f"{stored.name(proposal.owner)} has let it go.")
    for who in (proposal.owner, *proposal.needs):
        if who != GM and ((person := stored.maybe(who)) is None or person.gone):
            raise Lapsed(proposal, f"{stored.name(who)} is no longer in the campaign.")
    if proposal.after_downtime not in (None, stored.settings.downtimes):
        raise Lapsed(proposal, "A downtime has opened since then.")
    try:
        terms = terms_of(stored, proposal.owner, command_of(stored, proposal.command), proposal.agreed)
    except Refusal as refusal:
        raise Lapsed(proposal, refusal.cause) from None
    if unasked := [who for who in terms.needs if who not in (GM, *proposal.needs, *proposal.agreed)]:
        raise Lapsed(proposal, f"It now concerns {in_words(stored, unasked)} as well.")
    coin = proposal.effects.coin if proposal.effects else proposal.coin
    if coin is not None and terms.effects.coin != {who: amount for who, amount in coin.items() if amount}:
        raise Lapsed(proposal, "The price has changed since it was proposed.")
    if proposal.effects and not terms.effects.is_within(proposal.effects):
        raise Lapsed(proposal, what_changed(stored, proposal.effects, terms.effects))
    return terms


def mark_of(proposal: Proposal, terms: Terms) -> str:
    """Return a short hash of a proposal as it is shown now.

    A commission's due day may move while its proposal waits. The hash then changes, so that no one
    agrees to a day that they have not seen.
    """
    due_days = [item.due for item in terms.effects.items if item.due is not None]
    if not due_days:
        return proposal.terms
    return hashlib.sha256(f"{proposal.terms} {due_days}".encode()).hexdigest()[:8]


def summary_of(proposal: Proposal, terms: Terms) -> str:
    """Return a proposal in one sentence, with any due day as it now stands."""
    if proposal.effects and proposal.effects.items != terms.effects.items:
        return terms.summary
    return proposal.detail


def still_needed(proposal: Proposal, terms: Terms) -> tuple[str, ...]:
    """Return who has yet to agree to a proposal, including the GM if it has come to need them."""
    if GM in terms.needs and GM not in (*proposal.needs, *proposal.agreed):
        return (*proposal.needs, GM)
    return proposal.needs


def _lapses(view: View, owner: str) -> Iterator[tuple[Proposal, Lapsed]]:
    for proposal in view.all(Proposal, owner):
        try:
            present_terms(view, proposal)
        except Lapsed as lapse:
            yield proposal, lapse


def _speaker(draft: Draft) -> str:
    return "The GM" if draft.by == GM else draft.name(draft.by)


def _close(draft: Draft, proposal: Proposal, answer: str, tell: Iterable[str] | None = None) -> None:
    """Settle a proposal. By default, all who proposed or agreed to it are told, except whoever settles it."""
    if tell is None:
        tell = (who for who in dict.fromkeys((proposal.owner, *proposal.agreed)) if who != draft.by)
    draft.change(proposal, gone=True, answer=answer, answered=draft.next_entry, tell=tuple(tell))


def _note_talk(draft: Draft, text: str, who: str, number_hint: str = "") -> None:
    draft.note("proposal", text, who, number_hint=number_hint)
    draft.records_read.clear()  # Proposing, agreeing and declining never keep anything from being undone.


class Propose(Command):
    """What a player's command becomes when it needs agreement. No one gives it by name."""

    verb = "propose"
    detail: str
    command: Document
    needs: tuple[str, ...]
    effects: Effects
    time_asked: str = ""

    @classmethod
    def of(cls, command: Command, terms: Terms, time_asked: str = "") -> Self:
        """Return the proposal of a command, on these terms. `time_asked` says how long its work takes."""
        fields = command.model_dump(mode="json", exclude_defaults=True)
        stored = {"verb": command.verb} | fields | terms.pinned
        return cls(
            detail=terms.summary,
            command=stored,
            needs=terms.needs,
            effects=terms.effects,
            time_asked=time_asked,
        )

    def apply(self, draft: Draft) -> None:
        for earlier, lapse in list(_lapses(draft, draft.by)):
            is_read = earlier.id in read_by(draft, draft.by).lapsed
            _close(draft, earlier, f"{lapse.cause} It was: {earlier.detail}", [] if is_read else [draft.by])
            _note_talk(draft, lapse.cause, draft.by)
        if len(mine := draft.all(Proposal, draft.by)) >= MAX_OPEN:
            raise TooLarge(f"You have {MAX_OPEN} proposals open.", "Withdraw some first.")
        if any(open_one.command == self.command for open_one in mine):
            raise Illegal("You have proposed that already.", "It is waiting on the Party page.")
        after = draft.settings.downtimes if self.command.get("downtime") == 0 else None
        fields = {name: value for name, value in self if name != "time_asked"}
        proposal = draft.add(Proposal, name="Proposal", owner=draft.by, after_downtime=after, **fields)
        hint = f" (#{proposal.number})"
        text = f"{draft.name(draft.by)} proposes{hint}: {proposal.detail}"
        if self.time_asked:
            text += f" {self.time_asked}"
        _note_talk(draft, f"{text} It waits for {in_words(draft, proposal.needs)}.", draft.by, hint)
        draft.facts["summary"] = draft.events[-1].text


class _OnProposal(Command):
    rights, confirm, is_agreed_already = "own", "never", True
    proposal: Annotated[Label, Argument("Its number, from `status`.")]

    def settled_by(self, proposal: Proposal) -> tuple[str, ...]:
        return proposal.needs

    def actors(self, view: View) -> list[str]:
        return [worker.id for worker in view.workers()]

    def consents(self, view: View, seat: str) -> Consents:
        if seat not in self.settled_by(view.owned(Proposal, self.proposal)):
            raise Forbidden("That proposal is not yours to settle.", "It waits for someone else.")
        return {}


class Approve(_OnProposal):
    """Agree to a proposal. It is carried out once everyone concerned has."""

    verb = "approve"
    price: Annotated[Amount | None, _PRICE] = None
    absent: Annotated[Label | None, _ABSENT] = None
    terms: Annotated[Label | None, _TERMS] = None

    def describe(self, trial: Draft) -> str:
        return trial.events[0].text

    def _repriced(self, draft: Draft, proposal: Proposal) -> Proposal:
        """Return the proposal at the GM's price. If that is a new price, every player must agree again."""
        if self.price is None:
            return proposal
        if (asked := proposal.command.get("price")) is None:
            raise Illegal(f"Proposal {proposal.number} has no price.", "Leave it out.", "price")
        now, was = money(draft, self.price, "price"), money(draft, asked, "price")
        if now == was:
            return proposal
        command = proposal.command | {"price": self.price}
        with about("price"):
            terms = terms_of(draft, proposal.owner, command_of(draft, command))
        coins = draft.rules.coins
        detail = f"{terms.summary} The GM changed the price from {coins.show(was)} to {coins.show(now)}."
        everyone = dict.fromkeys((proposal.owner, *proposal.agreed, *proposal.needs, *terms.needs))
        needs = tuple(who for who in everyone if who != GM)
        draft.change(proposal, command=command, detail=detail, effects=terms.effects)
        return draft.change(proposal, needs=needs, agreed=(GM,))

    def _agreeing(self, draft: Draft, proposal: Proposal) -> str:
        who = draft.find(Character, self.absent, "absent").id if self.absent else draft.by
        if who not in proposal.needs:
            cause = f"Proposal {proposal.number} waits for {in_words(draft, proposal.needs)}."
            if self.absent:
                raise Illegal(cause, f"It needs nothing of {draft.name(who)}.", "absent")
            raise Illegal(cause, "Leave it to them, or name the absent player whom you agree for.", "absent")
        return who

    def apply(self, draft: Draft) -> None:
        shown = draft.owned(Proposal, self.proposal)
        title = f"proposal {shown.number}"
        terms = present_terms(draft, shown)
        if self.terms not in (None, mark_of(shown, terms)):
            cause = f"The terms of {title} have changed since you saw them."
            raise Illegal(cause, f"Read them, and answer again: {summary_of(shown, terms)}")
        shown = draft.change(shown, needs=still_needed(shown, terms), detail=summary_of(shown, terms))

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
            said.append(f"It still waits for {in_words(draft, proposal.needs)}.")
        else:
            _close(draft, proposal, f"{said[-1]} {proposal.detail}")
        _note_talk(draft, " ".join(said), proposal.owner)
        if not proposal.needs:
            command = command_of(draft, proposal.command)
            command.apply(draft)
            draft.facts.setdefault("summary", draft.events[-1].text)
            if GM in proposal.agreed:
                remember_prices(draft, command)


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
        _note_talk(draft, answer, proposal.owner)


class Dismiss(Command):
    """Mark your news (answers, deliveries and returned time) as read, so that it is no longer shown."""

    verb, subject, rights, confirm = "dismiss", "record", "own", "never"
    up_to: Annotated[
        Serial | None, Option("The `entry` of the last answer that you read. By default, all.")
    ] = None

    def actors(self, view: View) -> list[str]:
        return [character.id for character in view.all(Character)]

    def apply(self, draft: Draft) -> None:
        mark, last = read_by(draft, draft.by), draft.storage.last_entry()
        news = [p.answered for p in draft.all(Proposal, gone=True) if draft.by in told_of(draft, p)]
        news += [delivery.entry for delivery in draft.all(Delivery) if delivery.reader == draft.by]
        news += [returned.entry for returned in returned_time(draft) if returned.to == draft.by]
        up_to = max([mark.up_to, *(entry for entry in news if entry <= (self.up_to or last))])
        # A proposal that lapsed after the reader looked is still news.
        has_read_all = (self.up_to or last) >= last
        lapsed = tuple(p.id for p, _ in _lapses(draft, draft.by)) if has_read_all else mark.lapsed
        if (up_to, lapsed) == (mark.up_to, mark.lapsed):
            return
        if draft.maybe(mark.id):
            draft.change(mark, up_to=up_to, lapsed=lapsed)
        else:
            draft.add(ReadMark, id=mark.id, name=mark.name, up_to=up_to, lapsed=lapsed)
        draft.note("read", f"{_speaker(draft)} has read the news.")
