"""Undo and redo. Each adds to the log, and neither takes anything from it."""

from typing import Annotated

from craftwright.campaign.commands.base import Command, Serial
from craftwright.campaign.draft import Draft
from craftwright.campaign.events import IRREVERSIBLE, PRESENCE, Event
from craftwright.campaign.storage import Standing, Storage
from craftwright.campaign.view import View
from craftwright.core.errors import Illegal, Unknown
from craftwright.core.model import Document
from craftwright.engine.options import Argument

_MAX_LISTED = 8
Which = Annotated[Serial | None, Argument("A command's number. By default, the last.", shape="NUMBER")]


def events_of(storage: Storage, command: int) -> list[Event]:
    return [event for _, events in storage.entries(command) for event in events]


def built_on(storage: Storage, command: int) -> list[Standing]:
    """The later commands in force that used what this one changed, or retired someone whom it involved."""
    people = {i: False for entry, _ in storage.entries(command) for i in entry.uses if i.startswith(PRESENCE)}
    return storage.later(command) + storage.later(command, people)


def _target(storage: Storage, number: int | None, undone: bool) -> Standing:
    verb = "redo" if undone else "undo"
    target = storage.latest(undone) if number is None else storage.standing(number)
    if target is None:
        if number is None:
            raise Illegal(f"There is nothing to {verb}.", "The log shows what has been done.")
        raise Unknown(f"There is no command {number}.", "The log gives each command's number.", "command")
    if target.verb in IRREVERSIBLE:
        cause = f"Command {number} cannot be undone or redone: {target.summary}"
        raise Illegal(cause, "Name the command itself.", "command")
    if (target.undone_by is not None) != undone:
        cause = f"Command {number} is {'in force' if undone else 'undone'} already."
        raise Illegal(cause, f"There is nothing to {verb}.", "command")
    return target


def check_clear(target: Standing, blockers: list[Standing], action: str) -> None:
    if unique := sorted(set(blockers), reverse=True):
        lines = [f"{b.number}: {b.summary}{' (undone)' if b.undone_by else ''}" for b in unique[:_MAX_LISTED]]
        more = [f"and {len(unique) - _MAX_LISTED:,} more"] if len(unique) > _MAX_LISTED else []
        cause = f"Command {target.number} cannot be {action}, because these touch the same things:"
        remedy = "Undo those first (or redo any marked undone), or make an adjustment instead."
        raise Illegal("\n  ".join([cause, *lines, *more]) + "\n", remedy)


class _OnCommand(Command):
    subject, confirm = "record", "never"
    command: Which = None

    def pinned(self, view: View) -> Document:
        return {"command": _target(view.storage, self.command, undone=self.verb == "redo").number}

    def describe(self, trial: Draft) -> str:
        target = _target(trial.storage, self.command, undone=self.verb == "redo")
        return f"This {'puts' if self.verb == 'redo' else 'takes'} back: {target.summary}"


class Undo(_OnCommand):
    """Take back the last command, or an earlier one by its number in the log."""

    verb = "undo"

    def apply(self, draft: Draft) -> None:
        target = _target(draft.storage, self.command, undone=False)
        check_clear(target, built_on(draft.storage, target.number), "undone")
        draft.facts["target"] = target.number
        text = f"Undid command {target.number}: {target.summary}"
        draft.take_back(events_of(draft.storage, target.number), "undo", text)


class Redo(_OnCommand):
    """Put an undone command back, with the same dice."""

    verb = "redo"

    def apply(self, draft: Draft) -> None:
        storage = draft.storage
        target = _target(storage, self.command, undone=True)
        if (
            target.undone_by != storage.last_command()
        ):  # If nothing has happened since, all is as it was left.
            check_clear(target, storage.later(target.number) + storage.unsettled(target.number), "redone")
        draft.facts["target"] = target.number
        text = f"Redid command {target.number}: {target.summary}"
        draft.take_back(events_of(storage, target.undone_by or 0), "redo", text)
