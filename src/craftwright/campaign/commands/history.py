"""Undo, redo and corrections. Each adds to the log, and none takes anything from it."""

from dataclasses import replace
from typing import Annotated

from craftwright.campaign.commands.base import Command, Serial, Who
from craftwright.campaign.commands.work import Answer, Working
from craftwright.campaign.draft import Draft
from craftwright.campaign.events import IRREVERSIBLE, REVERSALS, Event, Throw
from craftwright.campaign.stint import Tape
from craftwright.campaign.storage import Standing, Storage
from craftwright.core.errors import Illegal, Malformed, Unknown
from craftwright.core.model import Document
from craftwright.core.needs import Roll
from craftwright.core.numbers import counted
from craftwright.engine.options import Argument, Option, Words

_MAX_LISTED = 8
Which = Annotated[Serial | None, Argument("A command's number. By default, the last.", shape="NUMBER")]


def _events(storage: Storage, command: int) -> list[Event]:
    return [event for _, events in storage.entries(command) for event in events]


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


def _check_clear(target: Standing, blockers: list[Standing], action: str) -> None:
    if unique := sorted(set(blockers), reverse=True):
        lines = [f"{b.number}: {b.summary}{' (undone)' if b.undone_by else ''}" for b in unique[:_MAX_LISTED]]
        more = [f"and {len(unique) - _MAX_LISTED:,} more"] if len(unique) > _MAX_LISTED else []
        cause = f"Command {target.number} cannot be {action}, because these touch the same things:"
        cause = "\n  ".join([cause, *lines, *more]) + "\n"
        raise Illegal(cause, "Undo those first (or redo any marked undone), or make an adjustment instead.")


class Undo(Command):
    """Take back the last command, or an earlier one by its number in the log."""

    verb, subject = "undo", "record"
    command: Which = None

    def apply(self, draft: Draft) -> None:
        target = _target(draft.storage, self.command, undone=False)
        _check_clear(target, draft.storage.later(target.number), "undone")
        draft.facts["target"] = target.number
        text = f"Undid command {target.number}: {target.summary}"
        draft.take_back(_events(draft.storage, target.number), "undo", text)


class Redo(Command):
    """Put an undone command back, with the same dice."""

    verb, subject = "redo", "record"
    command: Which = None

    def apply(self, draft: Draft) -> None:
        storage = draft.storage
        target = _target(storage, self.command, undone=True)
        _check_clear(target, storage.later(target.number) + storage.unsettled(target.number), "redone")
        draft.facts["target"] = target.number
        text = f"Redid command {target.number}: {target.summary}"
        draft.take_back(_events(storage, target.undone_by or 0), "redo", text)


class Correct(Command):
    """Correct a mistyped roll, and work what followed from it again with the same other dice."""

    verb, subject, rights = "correct", "jobs", "own"
    examples = ["Mira 4,5", "Mira 6,6 --roll 12"]
    who: Who
    dice: Annotated[Words, Argument("What the dice really showed.", shape="FACES", gm="agrees")]
    roll: Annotated[
        Serial | None, Option("The roll's number in the log. By default, the last typed.", gm="agrees")
    ] = None

    def _target(self, draft: Draft) -> Standing:
        crafter = draft.character(self.who)
        if target := draft.storage.standing(draft.storage.typed_roll(crafter.id, self.roll) or 0):
            return target
        which = "" if self.roll is None else f" numbered {self.roll}"
        cause = f"{crafter.name} has no typed roll{which} to correct."
        raise Illegal(cause, "Virtual dice stand as they fell.", "roll")

    def _wrong(self, draft: Draft, events: list[Event]) -> Throw:
        who = draft.character(self.who).id
        typed = [e.throw for e in events if e.throw and e.throw.by == who and e.throw.source == "typed"]
        return [throw for throw in typed if self.roll in (None, throw.turn)][-1]

    def proposed(self, trial: Draft) -> tuple[str, Document]:
        wrong = self._wrong(trial, _events(trial.storage, self._target(trial).number))
        return trial.events[0].text, {"roll": wrong.turn}

    def apply(self, draft: Draft) -> None:
        storage, target = draft.storage, self._target(draft)
        # Answers that only carried the same work on are worked again with it.
        sequel = [s for s in storage.later(target.number) if s.verb == Answer.verb and not s.corrected_by]
        replaced = sorted(standing.number for standing in (target, *sequel))
        others = [b for n in replaced for b in storage.later(n) if b.number not in replaced]
        _check_clear(target, others, "corrected")
        if (request := storage.entries(target.number)[0][0].request) is None:
            cause = f"Command {target.number} cannot be worked again."
            raise Illegal(cause, "Undo it, and enter the dice afresh.")
        events = [e for n in replaced for e in _events(storage, n) if e.kind not in (*REVERSALS, "proposal")]
        wrong = self._wrong(draft, events)
        right = _corrected(wrong, list(self.dice))
        text = f"{draft.name(wrong.by)}'s roll {wrong.turn} was {_shown(right)}, not {_shown(wrong)}."
        draft.take_back(events, "reversal", text)
        tape = Tape([(e.job or "", right if e.throw is wrong else e.throw) for e in events if e.throw])
        again = draft.bench.command(Answer.verb if "prompt" in request else "work", request)
        assert isinstance(again, Working)
        again.run(draft, tape)
        if dropped := tape.unused_dice:
            text = f"{counted(dropped, 'later die', 'later dice')} no longer fitted, and fell away."
            draft.note("notice", text, wrong.by)
        draft.facts |= {"summary": text, "replaces": replaced}


def _corrected(wrong: Throw, words: list[str]) -> Throw:
    if isinstance(wrong.answer, str) and words and words[0][:1].isalpha():
        return replace(wrong, answer=" ".join(words))
    count = len(words) if isinstance(wrong.answer, str) else len(wrong.answer)
    if len(words) != count or not words:
        cause = f"Roll {wrong.turn} was {_shown(wrong)}."
        raise Malformed(cause, f"Give {counted(max(count, 1), 'face')} for it.", "dice")
    die = Roll(wrong.purpose, count, wrong.sides or 0, "that is being corrected")
    return replace(wrong, answer=tuple(map(die.face, words)))


def _shown(throw: Throw) -> str:
    return throw.answer if isinstance(throw.answer, str) else ", ".join(map(str, throw.answer))
