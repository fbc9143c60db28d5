"""Working one job out again after a mistyped roll. This is the part that every ruleset shares.

A ruleset steps its own job through the logged answers, which it gets from a `Rework`. It then changes
today's records by the difference, and the `Rework` logs that.
"""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from craftwright.campaign.goods.stacks import job_on
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.events import Event, Throw
from craftwright.campaign.state.records import COIN, ZERO, Character, Item, JobRecord, Worker
from craftwright.campaign.work.job_history import JobHistory
from craftwright.core.card import Card
from craftwright.core.errors import Illegal, Malformed, Refusal, listed, quoted
from craftwright.core.model import Document
from craftwright.core.needs import Choice, Need, Roll
from craftwright.core.numbers import show
from craftwright.engine.driver import read_reply
from craftwright.engine.ruleset import Job

Hours = Mapping[str, Fraction]
"""A change in the hours worked, by person."""


class NeedsAnswer(Illegal):
    """A correction needs a roll or a choice that was never made. Give it again, with that in `then`.

    Attributes:
        need: The roll or choice.
        accepted: The words of `then` that were understood before it.
    """

    def __init__(self, cause: str, need: Need, accepted: Sequence[str]) -> None:
        if isinstance(need, Choice):
            remedy, example = f"Choose {listed(need.options, 'or')}.", "CHOICE"
        else:
            remedy, example = "Roll real dice, and give what they show.", ",".join(["FACE"] * need.count)
        to_type = f"Give the same correction again with --then {','.join([*accepted, example])}."
        super().__init__(cause, remedy, "then", to_type)
        self.need, self.accepted = need, tuple(accepted)


def shown(answer: tuple[int, ...] | str) -> str:
    return answer if isinstance(answer, str) else listed(answer)


def with_spare_dice(event: Event, earlier: Event | None) -> Event:
    """Return a logged roll, with any extra dice that it had before a correction made them unnecessary.

    Those dice are kept so that correcting a roll and then correcting it back cannot win a fresh throw.
    """
    new, old = event.throw, earlier and earlier.throw
    if not (new and old and new.turn == old.turn):
        return event
    if isinstance(new.answer, tuple) and isinstance(old.answer, tuple):
        return replace(event, throw=replace(new, answer=new.answer + old.answer[len(new.answer) :]))
    return event


class Rework:
    """One correction in progress.

    Args:
        draft: The command being decided.
        record: The job, as it stands before the correction.
        history: The job's history.
        wrong: The event of the mistyped roll.
        dice: What that roll really showed, as typed.
        then: The words that answer any rolls and choices that are newly needed, in order.

    Attributes:
        groups: The job's answers as they should have been. A group that differs is logged again whole.
        hours: How each person's hours on the job have changed.
        notes: Sentences to add to the account of the difference.
        awaits_answer: Whether the job now needs a roll or a choice before any more work can be done on it.
        card: The result of a finished job, where the ruleset has a card for it.
    """

    def __init__(
        self,
        draft: Draft,
        record: JobRecord,
        history: JobHistory,
        wrong: Event,
        dice: Sequence[str],
        then: Sequence[str],
    ) -> None:
        assert wrong.throw
        self.draft, self.record, self.history = draft, record, history
        self.wrong, self._dice, self._words = wrong.throw, dice, deque(then)
        self._accepted: list[str] = []
        self._latest = wrong
        self.right = wrong.throw
        self.added: list[int] = []
        self.groups: list[list[Event]] = []
        self.hours: dict[str, Fraction] = {}
        self.notes: list[str] = []
        self.card: Card | None = None
        self.awaits_answer = False

    @property
    def has_new_answers(self) -> bool:
        return bool(self._words)

    def answer(self, job: Job, need: Need, logged: Event | None, when: str, may_wait: bool) -> Throw | None:
        """Answer a need with what was logged for it, or else with something new.

        Args:
            job: The job that has the need.
            need: Its next roll or choice.
            logged: The event that answered this same need before, if there is one.
            when: Where in the job this is, such as " in hour 3", for the question.
            may_wait: Whether the job can simply stop here, and ask in the usual way.

        Returns:
            The answer, or None if the job is to wait for it.

        Raises:
            NeedsAnswer: If the job cannot wait, and nothing answers the need.
        """
        old = logged.throw if logged else None
        self._latest = logged or self._latest
        if isinstance(need, Choice):
            chosen = old.answer if old and old.answer in need.options else self._standing_choice(job, need)
            if chosen is None and may_wait and not self._words:
                return None
            return Throw(need.purpose, chosen or self._new(job, need, when), "chosen", self.record.owner)
        if old is None:
            if may_wait and not self._words:
                return None
            answer, crafter = self._new(job, need, when), self.draft.get(Character, self.record.owner)
            self.added.append(self.draft.change(crafter, rolls=crafter.rolls + 1).rolls)
            return Throw(need.purpose, answer, "typed", crafter.id, need.sides, self.added[-1])
        if old.turn == self.wrong.turn:
            self.right = replace(old, answer=self._corrected(job, need), again=False)
            return self.right
        answer = old.answer
        if isinstance(answer, tuple) and len(answer) < need.count:
            reason = f"more {need.reason}, to add to roll {old.turn} ({shown(answer)})"
            missing = Roll(need.purpose, need.count - len(answer), need.sides, reason)
            answer += tuple(map(int, self._new(job, missing, when)))
        elif isinstance(answer, tuple):
            answer = answer[: need.count]
        return replace(old, answer=answer, again=False)

    def keep(self, kind: str, text: str, throw: Throw) -> None:
        """Add an answer to the latest group. It is dated like the answer that it replaces or follows."""
        day, downtime = self._latest.day, self._latest.downtime
        self.groups[-1].append(Event(kind, text, day, downtime, (throw.by,), self.record.id, throw))

    def check_all_used(self) -> None:
        if self._words:
            cause = f"The corrected job has no use for {quoted(','.join(self._words))}."
            raise Malformed(cause, "Give only the dice and choices that are asked for.", "then")

    def _standing_choice(self, job: Job, need: Choice) -> str | None:
        """Return the job's standing choice, or None for “best”, which depended on that day's purse."""
        ruleset, choices = self.draft.bench.ruleset, self.record.choices
        if "best" in str(choices.get(need.standing)):
            return None
        return ruleset.chooser(job, ruleset.read_choices(choices))(job, need)

    def _corrected(self, job: Job, need: Roll) -> tuple[int, ...] | str:
        try:
            answer = _read(job, need, self._dice)
        except Refusal as refusal:
            refusal.field = "dice"
            raise
        if answer == self.wrong.answer:
            cause = f"Roll {self.wrong.turn} already shows {shown(answer)}."
            raise Illegal(cause, "Check the dice, and the roll's number in the log.", "dice")
        return answer

    def _new(self, job: Job, need: Need, when: str) -> tuple[int, ...] | str:
        """Take the answer to a new need from the words given, or ask for it."""
        question = f"With that correction, the work on {self.record.name} needs something new{when}. {need}"
        question += "" if question.endswith("?") else "."
        if not self._words:
            raise NeedsAnswer(question, need, self._accepted)
        count = need.count if isinstance(need, Roll) and self._words[0].isdecimal() else 1
        words = [self._words.popleft() for _ in range(min(count, len(self._words)))]
        try:
            answer = _read(job, need, words)
        except Refusal as refusal:
            raise NeedsAnswer(f"{refusal.cause} {question}", need, self._accepted) from None
        self._accepted += words
        return answer

    def had_time_for(self, hours: Hours) -> bool:
        """Return whether everyone had these extra hours to spare when the job was last worked."""
        extra = {who: more for who, more in hours.items() if more > 0}
        if self.history.recent:
            return not self._short_of_time(extra)
        unused = self.history.unused
        characters = [who for who in extra if isinstance(self.draft.maybe(who), Character)]
        return unused is None or all(unused.get(who, ZERO) >= extra[who] for who in characters)

    def _short_of_time(self, hours: Hours) -> list[str]:
        left = {who: self.draft.hours_left(self.draft.get(Worker, who)) for who in hours}
        return [who for who, room in left.items() if room is not None and room < hours[who]]

    def change_hours(self, hours: Hours) -> None:
        """Change the hours that people have worked. Hours saved in a past period are not given back."""
        draft, history = self.draft, self.history
        self.hours = {who: change for who, change in hours.items() if change}
        from_today = bool(history.recent) or not self.had_time_for(hours)
        if from_today and (short := self._short_of_time(self.hours)):
            name, extra = draft.name(short[0]), show(hours[short[0]])
            cause = (
                f"The corrected job takes {extra} h more, and {name} has too little of this downtime left."
            )
            raise Illegal(cause, f"The GM can give {name} hours back with an adjustment first.")
        for who, change in self.hours.items():
            worker = draft.get(Worker, who)
            draft.change(worker, hours_worked=max(worker.hours_worked + change, ZERO))
            if from_today:
                self._move_clock(worker, max(change, -history.recent.get(who, ZERO)))
        if any(-change > history.recent.get(who, ZERO) for who, change in self.hours.items()):
            self.notes.append("Hours saved in time that is already over cannot be used again.")
        if any(change > 0 for change in self.hours.values()) and not history.recent:
            source = "today's time" if from_today else "time that went unused back then"
            self.notes.append(f"The extra hours come out of {source}.")

    def _move_clock(self, worker: Worker, hours: Fraction) -> None:
        draft, job = self.draft, self.record.id
        spent_to = draft.spent_to(worker) + hours / draft.pace(worker.id)
        draft.change(worker, spent_to=max(spent_to, draft.settings.hour))
        if job in (shared := draft.shared_time(worker)):
            share = max(shared[job] + hours / draft.pace(*self.record.people), ZERO)
            draft.change(worker, shared=shared | {job: share})

    def check_can_pay(self, what: str, amount: Fraction | int) -> None:
        """Refuse a correction that would take more coin or materials than the crafter now has."""
        crafter = self.draft.get(Character, self.record.owner)
        if (short := amount - crafter.purse.get(what, ZERO)) > 0:
            raise self.cannot_pay(short, "" if what == COIN else " of materials")

    def cannot_pay(self, short: Fraction | int, noun: str) -> Refusal:
        name, amount = self.draft.name(self.record.owner), self.draft.rules.coins.show(short)
        cause = f"That correction would take {amount}{noun} more than {name} has now."
        return Illegal(cause, f"Give {name} that much first, or let the roll stand.")

    def made_item(self) -> Item | None:
        """Return the item that the job made, if it has made one."""
        item = self.record.item or ""
        if any(item in event.created for event in self.history.own):
            return self.draft.get(Item, item)
        return None

    def why_item_stays(self, count: int = 1) -> str:
        """Return why the job's `count` finished items cannot become unfinished again, or "" if they can."""
        if (item := self.made_item()) is None:
            return ""
        if item.gone or item.count != count:
            return f"the finished {item.name} has been sold, used up or divided"
        if item.owner != self.record.owner:
            return f"the finished {item.name} now belongs to {self.draft.name(item.owner)}"
        if job_on(self.draft, item) or item.is_damaged:
            return f"the finished {item.name} has been damaged or worked on since"
        return ""

    def make_item(self, fields: Document) -> None:
        """Add the item of a job that had made none."""
        record = self.record
        fields = fields | {"owner": record.recipient or record.owner, "maker": record.owner}
        day = next((e.day for e in reversed(self.history.own) if e.kind == "stint"), self._latest.day)
        self.draft.change(record, item=self.draft.add(Item, day=day, **fields).id)

    def remake_item(self, item: Item, **fields: Any) -> None:
        """Change the item that the job made. One that has left the campaign stays as it was."""
        if item.gone:
            note = f"Item {item.number} is gone, so it and any price paid for it stay as they were."
            self.notes.append(note)
        else:
            self.draft.change(item, **fields)

    def unmake_item(self) -> None:
        """Take away the item that the job made, if it made one."""
        if item := self.made_item():
            self.draft.change(item, gone=True, offered_by=None)
            self.draft.change(self.record, item=None)


def _read(job: Job, need: Need, words: Sequence[str]) -> tuple[int, ...] | str:
    """Read typed dice, an outcome or a choice. Virtual dice are refused, as a player could keep retrying."""
    answer = read_reply(job, need, words).answer
    if answer is None:
        raise Malformed("A correction cannot leave that to Craftwright.", "Give the dice or the choice.")
    return answer if isinstance(answer, str) else tuple(answer)
