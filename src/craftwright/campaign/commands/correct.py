"""Correcting a mistyped roll: its command, and the work that followed, are taken back and worked again."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Annotated

from craftwright.campaign.commands.base import Command, Consents, Serial, Who
from craftwright.campaign.commands.history import built_on, check_clear, events_of
from craftwright.campaign.commands.work import Answer, Working
from craftwright.campaign.draft import Draft
from craftwright.campaign.events import REVERSALS, Event, Throw
from craftwright.campaign.records import JobRecord
from craftwright.campaign.stint import Tape
from craftwright.campaign.storage import Standing, Storage
from craftwright.campaign.view import View
from craftwright.core.errors import Illegal, Malformed, TooLarge
from craftwright.core.model import Document
from craftwright.core.needs import Roll
from craftwright.core.numbers import counted
from craftwright.engine.options import Argument, Option, Words

MAX_REWORKED = 200
_DROPPED = "dropped"
_TELLING = ("name", "owner", "gone", "hours_worked", "hours_done", "value")
_WHICH = Option("The roll's number in the log. By default, the last typed.", gm="agrees")


@dataclass
class _Part:
    """One order to work, with the answers that it took."""

    request: Document
    throws: list[Event] = field(default_factory=list)


def _request(storage: Storage, command: int) -> Document | None:
    return storage.entries(command)[0][0].request


def _sequel(storage: Storage, target: Standing) -> list[int]:
    """A command and all the work that was built on it. Anything else that was must be undone first."""
    found, others, unread = {target.number}, [], [target.number]
    while unread:
        for later in built_on(storage, unread.pop()):
            if later.number in found or later.corrected_by:
                continue
            if _request(storage, later.number):
                found.add(later.number)
                unread.append(later.number)
            else:
                others.append(later)
        if len(found) > MAX_REWORKED:
            raise TooLarge(f"Over {MAX_REWORKED} commands rest on that roll.", "Make an adjustment instead.")
    check_clear(target, others, "corrected")
    return sorted(found)


def _parts(storage: Storage, commands: dict[int, list[Event]]) -> list[_Part]:
    parts: list[_Part] = []
    last: dict[str, _Part] = {}
    for number, events in commands.items():
        if (request := _request(storage, number)) is None:
            raise Illegal(f"Command {number} cannot be worked again.", "Undo it, and enter the dice afresh.")
        throws = [event for event in events if event.throw]
        owners = set()
        for each in request.get("parts", [{"request": request}]):
            # An answer only carries on the order that asked for it.
            if "prompt" in each["request"] and each["request"]["who"] in last:
                part = last[each["request"]["who"]]
            else:
                parts.append(part := _Part(each["request"]))
            owners.add(owner := each["request"].get("who"))
            last[owner] = part
            count = each.get("throws", len(throws))
            part.throws, throws = part.throws + throws[:count], throws[count:]
        part.throws += throws
        # Anyone else who was asked something was working under this order too. A mere helper was not.
        last |= {e.who[0]: part for e in events if e.kind == "wait" and e.who and e.who[0] not in owners}
    return parts


def _rework(
    draft: Draft, events: list[Event], parts: list[_Part], text: str
) -> tuple[Counter[str], list[Document]]:
    """Take events back and work their orders again. Returns each crafter's dropped dice, and the orders."""
    jobs = [draft.get(JobRecord, job) for job in dict.fromkeys(e.job for e in events) if job]
    # A job that had stopped for want of hours or coin goes no further for what has come in since.
    until = {job.id: None if job.gone or job.waiting else job.hours_done for job in jobs}
    draft.take_back(events, "reversal", text)
    for job in jobs:  # An “always” that was said along the way still holds.
        if not job.gone:
            draft.change(draft.get(JobRecord, job.id), choices=job.choices)
    dropped, done = Counter[str](), []
    for part in parts:
        tape = Tape([(e.job or "", e.throw) for e in part.throws if e.throw], until)
        again = draft.bench.command(Answer.verb if "prompt" in part.request else "work", part.request)
        assert isinstance(again, Working)
        since = len(draft.events)
        with suppress(*([] if part is parts[0] else [Illegal])):  # Its job may now be done already.
            again.run(draft, tape)
        dropped += tape.unused_dice
        done.append({"request": part.request, "throws": sum(bool(e.throw) for e in draft.events[since:])})
    return dropped, done


def _standing(view: View, ids: set[str]) -> Counter[object]:
    """The hours worked, the jobs done and the things made, among these records."""
    records = filter(None, map(view.maybe, ids))
    return Counter((record.kind, *(getattr(record, name, None) for name in _TELLING)) for record in records)


def _check_comes_out_the_same(view: View, target: Standing, events: list[Event], parts: list[_Part]) -> None:
    """Refuse a correction that would change things even if it changed no die."""
    trial, stored = Draft(view.storage, view.bench), View(view.storage, view.bench)
    dropped, _ = _rework(trial, events, parts, "")
    ids = {i for event in trial.events for i in event.edits}
    if dropped or _standing(trial, ids) != _standing(stored, ids):
        cause = (
            f"Command {target.number} cannot be corrected: after later changes, its work would go otherwise."
        )
        raise Illegal(cause, "Undo the later commands first, or make an adjustment instead.")


class Correct(Command):
    """Correct a mistyped roll, and work what followed from it again with the same other dice."""

    verb, subject, rights = "correct", "jobs", "own"
    examples = ["Mira 4,5", "Mira 6,6 --roll 12"]
    who: Who
    dice: Annotated[Words, Argument("What the dice really showed.", shape="FACES", gm="agrees")]
    roll: Annotated[Serial | None, _WHICH] = None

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
        wrong = self._wrong(trial, events_of(trial.storage, self._target(trial).number))
        told = [trial.events[0], *(event for event in trial.events if event.kind == _DROPPED)]
        return " ".join(event.text for event in told), {"roll": wrong.turn}

    def consents(self, view: View, seat: str) -> Consents:
        self.apply(trial := Draft(view.storage, view.bench, seat))
        return {event.who[0]: [] for event in trial.events if event.kind == _DROPPED}

    def apply(self, draft: Draft) -> None:
        storage, target = draft.storage, self._target(draft)
        commands = {
            number: [e for e in events_of(storage, number) if e.kind not in (*REVERSALS, "proposal")]
            for number in _sequel(storage, target)
        }
        parts, events = _parts(storage, commands), [event for each in commands.values() for event in each]
        if any((event.downtime or 0) != draft.downtime_number for event in events):
            cause = "A downtime has opened or closed since that roll."
            raise Illegal(cause, "Undo that first, or make an adjustment instead.")
        wrong = self._wrong(draft, commands[target.number])
        right = _corrected(wrong, list(self.dice))
        text = f"{draft.name(wrong.by)}'s roll {wrong.turn} was {_shown(right)}, not {_shown(wrong)}."
        _check_comes_out_the_same(draft, target, events, parts)
        for part in parts:
            part.throws = [replace(e, throw=right) if e.throw is wrong else e for e in part.throws]
        dropped, done = _rework(draft, events, parts, text)
        for who, count in dropped.items():
            whose = "" if who == wrong.by else f" of {draft.name(who)}'s"
            notice = f"{counted(count, 'later die', 'later dice')}{whose} no longer fitted, and fell away."
            draft.note(_DROPPED, notice, who)
        draft.facts |= {"summary": text, "replaces": list(commands), "request": {"parts": done}}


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
