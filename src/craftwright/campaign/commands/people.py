"""Commands about characters."""

import shlex
from typing import Annotated

from pydantic import Field

from craftwright.campaign.commands.base import (
    Command,
    Name,
    Reason,
    Rename,
    Who,
    WhoHolds,
    because,
    change_in,
    described,
    in_coins,
    money,
    note_changes,
)
from craftwright.campaign.goods.handover import leave_everything
from craftwright.campaign.goods.stacks import counted_as, stacks
from craftwright.campaign.goods.towns import prepare_to_remove
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.effects import Effects
from craftwright.campaign.state.records import COIN, Character, Holder, Item, Town
from craftwright.campaign.state.view import View
from craftwright.core.calendar import show_hours
from craftwright.core.errors import Illegal, Malformed, about, listed
from craftwright.core.model import Amount, Document, Label
from craftwright.core.numbers import counted, signed
from craftwright.core.signs import SIGNED, Step, stepped
from craftwright.engine.findings import some
from craftwright.engine.options import Option, given

REAL_DICE = Option("Whether this player rolls their own dice.", flag="--real-dice/--virtual-dice")
Heir = Annotated[
    Label | None, Option("Who gets all their coin, items and jobs: a character, or “stash”.", "NAME")
]
Change = Annotated[Amount | None, SIGNED, Option("So much more, or less: +5sp, -20.", "±MONEY")]


class BaseAddCharacter(Command):
    """Add a character."""

    verb, words = "add-character", "character add"
    name: Name
    coin: Annotated[Amount, Option("The coin that they begin with.", "MONEY")] = 0
    real_dice: Annotated[bool, REAL_DICE] = False

    def traits(self, view: View) -> Document:
        """Return the ruleset's own fields of the character."""
        return {}

    def purse(self, view: View) -> Document:
        return {COIN: in_coins(view, money(view, self.coin, "coin"), "coin")}

    def apply(self, draft: Draft) -> None:
        character = draft.add(
            Character, name=self.name, spent_to=draft.arrival, real_dice=self.real_dice, **self.traits(draft)
        )
        for what, amount in self.purse(draft).items():
            draft.move(character.id, what, amount, "starting out")
        draft.note("character", f"{character.name} joins the party.", character.id)


class BaseEditCharacter(Command):
    """Rename a character, or change their character sheet or how they work."""

    verb, words, rights = "edit-character", "character edit", "own"
    who: Who
    name: Rename = None
    real_dice: Annotated[bool | None, REAL_DICE] = None
    day_hours: Annotated[
        Annotated[int, Field(ge=1)] | Step | None, Option("The hours that they work a day.")
    ] = None
    reason: Reason = ""

    def edit(self, draft: Draft, character: Character) -> list[str]:
        """Make the ruleset's own changes, and say what they are."""
        return []

    def apply(self, draft: Draft) -> None:
        character, fields = draft.character(self.who), given(self, "name", "real_dice")
        changes = described(given(self, "name"), character) + self.edit(draft, character)
        now, most = draft.day_hours(character), draft.rules.calendar.day_hours
        hours = stepped(self.day_hours or now, now, f"{character.name}'s hours a day", 1, most, "day_hours")
        if hours != now:
            if hours > most:
                raise Illegal(
                    f"A working day is at most {most} hours.", "Give no more than that.", "day_hours"
                )
            fields["day_hours"] = None if hours == most else hours
            changes.append(f"now works {counted(hours, 'hour')} a day")
        draft.change(character, **fields)
        if self.real_dice not in (None, character.real_dice):
            if not changes:
                text = f"Craftwright will now roll for {character.name}"
                if self.real_dice:
                    text = f"{character.name} will now roll their own dice"
                draft.note("edit", f"{text}{because(self.reason)}.", character.id)
                return
            changes.append("rolls their own dice" if self.real_dice else "Craftwright rolls the dice")
        note_changes(draft, character.name, changes, self.reason, character.id)


class BaseAdjust(Command):
    """Change someone's coin, hours or state, as the GM sees fit."""

    verb = "adjust"
    examples = ['Mira --coin +2gp --favour 1 --reason "the reeve\'s thanks"']
    who: WhoHolds
    reason: Annotated[Label, Option("Why, for the log.", "TEXT")]
    coin: Change = None
    hours: Annotated[
        Amount | None, SIGNED, Option("Hours spent on something else (+), or given back (-).", "±TIME")
    ] = None

    def edit(self, draft: Draft, holder: Holder) -> list[str]:
        """Make the ruleset's own changes, and say what they are."""
        return []

    def move(self, draft: Draft, holder: Holder, field: str, what: str) -> list[str]:
        if (text := getattr(self, field)) is None:
            return []
        amount = in_coins(draft, change_in(text, draft.rules.money, field), field)
        with about(field):
            draft.move(holder.id, what, amount, "adjustments")
        return [f"{field} {'+' if amount > 0 else ''}{draft.rules.coins.show(amount)}"]

    def apply(self, draft: Draft) -> None:
        holder = draft.holder(self.who)
        changes = self.move(draft, holder, "coin", COIN) + self.edit(draft, holder)
        if self.hours is not None:
            character, hours = draft.character(self.who), change_in(self.hours, draft.rules.hours, "hours")
            pace = draft.pace(character.id)
            used, left = (draft.spent_to(character) - draft.settings.hour) * pace, draft.hours_left(character)
            if left is not None and hours > left:
                cause = f"{character.name} has only {show_hours(left)} of this downtime left."
                raise Illegal(cause, "Give fewer hours.", "hours")
            if used + hours < 0:
                cause = f"{character.name} has spent only {show_hours(used)}."
                raise Illegal(cause, "Give back no more than that.", "hours")
            draft.change(character, spent_to=draft.spent_to(character) + hours / pace)
            changes.append(f"{signed(hours)} h spent")
        note_changes(draft, holder.name, changes, self.reason, holder.id)


def _check_holds_nothing(view: View, holder: Holder, field: str) -> None:
    coins, give = view.rules.coins, f"give {shlex.quote(holder.name)} stash"
    purse = {name: n for name, n in {"coin": holder.coin, "materials": holder.materials}.items() if n}
    held = [f"{coins.show(amount)} in {name}" for name, amount in purse.items()]
    steps = [f"`{give} {' '.join(f'--{name} all' for name in purse)}`"] if purse else []
    if piles := stacks(view, view.all(Item, holder.id)):
        held += [counted_as(pile, pile[0].title) for pile in piles]
        steps.append(f"`{give} NUMBER --count all` for each item")
    if held:
        cause = f"{holder.name} still has belongings: {listed(held)}."
        to_type = f"Add --heir NAME, or use {listed(steps)}."
        raise Illegal(cause, "Name an heir, or give them away first.", field, to_type)


class BaseRemove(Command):
    """Take one out of play. The log keeps it."""

    verb = "remove"
    # Each field but `heir` is a kind of record, and its flag is that kind's group on the command line.
    character: Annotated[Label | None, Option("A character to retire.", "NAME")] = None
    artisan: Annotated[Label | None, Option("An artisan to remove.", "NAME")] = None
    town: Annotated[Label | None, Option("A town to remove.", "NAME")] = None
    heir: Heir = None

    def needs_confirming(self, effects: Effects) -> bool:
        return bool(self.heir) or super().needs_confirming(effects)

    def remarks(self, view: View) -> list[str]:
        if not (self.character and self.heir):
            return []
        giver, heir = view.character(self.character), view.holder(self.heir, "heir")
        own = [job.name for job in view.jobs(giver.id)]
        helped = [job.name for job in view.jobs() if giver.id in job.helpers]
        said = [f"{heir.name} takes over the work on {some(own)}."] if own else []
        if helped:
            said.append(f"The work on {some(helped)} goes on without {giver.name}.")
        return said

    def apply(self, draft: Draft) -> None:
        kinds = [name for name in type(self).model_fields if name != "heir"]
        if len(named := given(self, *kinds)) != 1:
            cause = "One thing is removed at a time."
            raise Malformed(cause, f"Name one {listed(kinds, 'or')}.")
        ((kind, name),) = named.items()
        record = draft.find(draft.bench.kinds[kind], name, kind)
        text = f"{record.name} leaves the campaign."
        who = [record.id] if isinstance(record, Character) else []
        if self.heir:
            if not isinstance(record, Character):
                raise Illegal("Only a character has an heir.", "Leave the heir out.", "heir")
            leave_everything(draft, record, heir := draft.holder(self.heir, "heir"))
            text += f" Everything goes to {heir.name if isinstance(heir, Character) else 'the stash'}."
            who.append(heir.id)
            draft.facts["summary"] = text
        for job in draft.jobs():
            if record.id in (job.owner, job.recipient, job.place, *job.helpers):
                cause = f"{record.name} is needed for {job.title}."
                or_heir = ", or name an heir" if isinstance(record, Character) else ""
                raise Illegal(cause, f"Finish or abandon that job first{or_heir}.", kind)
        if isinstance(record, Holder) and not self.heir:
            _check_holds_nothing(draft, record, kind)
        if isinstance(record, Town):
            prepare_to_remove(draft, record)
        draft.change(record, gone=True)
        draft.note("remove", text, *who)
