"""Undo and redo. Each adds to the log, and neither takes anything from it."""

from typing import Annotated

from craftwright.campaign.changes.deeds import deeds_of, name_for_undo, payments
from craftwright.campaign.commands.base import Command, Serial
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.events import IRREVERSIBLE, PRESENCE, Event, Move
from craftwright.campaign.state.storage import LoggedCommand, Storage
from craftwright.campaign.state.view import View
from craftwright.core.errors import Illegal, Unknown
from craftwright.core.model import Document
from craftwright.engine.options import Argument

_MAX_LISTED = 8
Which = Annotated[Serial | None, Argument("A command's number. By default, the last.", shape="NUMBER")]


def events_of(storage: Storage, command: int) -> list[Event]:
    return [event for _, events in storage.entries(command) for event in events]


def built_on(storage: Storage, command: int) -> list[LoggedCommand]:
    """Return the later commands that block an undo: they used what it changed, or retired someone in it."""
    people = {i: False for entry, _ in storage.entries(command) for i in entry.uses if i.startswith(PRESENCE)}
    return storage.later(command) + storage.later(command, people)


def _named(view: View, command: LoggedCommand) -> str:
    """Return a phrase that says what a logged command did."""
    stored = view.as_stored()
    return name_for_undo(deeds_of(stored, events_of(view.storage, command.number)), command.summary)


def _target(storage: Storage, number: int | None, undone: bool) -> LoggedCommand:
    verb = "redo" if undone else "undo"
    target = storage.latest(undone) if number is None else storage.logged_command(number)
    if target is None:
        if number is None:
            raise Illegal(f"There is nothing to {verb}.", "The log shows what has been done.")
        raise Unknown(f"There is no command {number}.", "The log gives each command's number.", "command")
    if target.verb in IRREVERSIBLE:
        cause = f"Command {number} cannot be undone or redone: {target.summary}"
        raise Illegal(cause, "Name the command itself.", "command")
    if (target.undone_by is not None) != undone:
        cause = f"That is {'in force' if undone else 'undone'} already."
        raise Illegal(cause, "The log shows what has been undone.", "command")
    return target


def _check_clear(view: View, target: LoggedCommand, blockers: list[LoggedCommand], action: str) -> None:
    if unique := sorted(set(blockers), reverse=True):
        lines = [
            f"{blocker.number}: {_named(view, blocker)}{' (undone)' if blocker.undone_by else ''}"
            for blocker in unique[:_MAX_LISTED]
        ]
        more = [f"and {len(unique) - _MAX_LISTED:,} more"] if len(unique) > _MAX_LISTED else []
        cause = f"{_named(view, target)} cannot be {action}, because these touch the same things:"
        remedy = "Undo those first (or redo any marked undone), or make an adjustment instead."
        raise Illegal("\n  ".join([cause, *lines, *more]) + "\n", remedy)


class _OnCommand(Command):
    subject, confirm = "record", "never"
    command: Which = None

    def pinned(self, view: View) -> Document:
        return {"command": _target(view.storage, self.command, undone=self.verb == "redo").number}

    def describe(self, trial: Draft) -> str:
        target = _target(trial.storage, self.command, undone=self.verb == "redo")
        return f"This will {'put' if self.verb == 'redo' else 'take'} back {_named(trial, target)}."

    def _reverse(self, draft: Draft, target: LoggedCommand, reversed_command: int) -> None:
        """Take back a command's events (for a redo, those of the undo), and say what that does to purses."""
        sign, did = (-1, "Undid") if self.verb == "undo" else (1, "Redid")
        moves = (move for event in events_of(draft.storage, target.number) for move in event.moves)
        paid = payments(
            draft, (Move(move.holder, move.what, sign * move.amount, self.verb) for move in moves)
        )
        draft.facts["target"] = target.number
        text = " ".join([f"{did} {_named(draft, target)}.", *paid])
        draft.take_back(events_of(draft.storage, reversed_command), self.verb, text)


class Undo(_OnCommand):
    """Take back the last command, or an earlier one by its number in the log."""

    verb = "undo"

    def apply(self, draft: Draft) -> None:
        target = _target(draft.storage, self.command, undone=False)
        _check_clear(draft, target, built_on(draft.storage, target.number), "undone")
        self._reverse(draft, target, target.number)


class Redo(_OnCommand):
    """Put an undone command back, with the same dice."""

    verb = "redo"

    def apply(self, draft: Draft) -> None:
        storage = draft.storage
        target = _target(storage, self.command, undone=True)
        if target.undone_by != storage.last_command():  # Straight after the undo, nothing can be in the way.
            blockers = storage.later(target.number) + storage.unsettled(target.number)
            _check_clear(draft, target, blockers, "redone")
        self._reverse(draft, target, target.undone_by or 0)
