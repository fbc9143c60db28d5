"""Correcting a mistyped roll. Its one job is worked out again, and the difference is logged."""

from collections.abc import Sequence
from typing import Annotated, Self

from craftwright.campaign.commands.base import Command, Serial, Who
from craftwright.campaign.commands.bench import bench_of
from craftwright.campaign.goods.market import offer
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.events import HANDOVER, Correction, Event, Throw
from craftwright.campaign.state.records import ZERO, Character, Item, JobRecord, Order
from craftwright.campaign.state.view import View
from craftwright.campaign.work.job_history import JobHistory
from craftwright.campaign.work.rework import Rework, shown
from craftwright.core.calendar import show_hours
from craftwright.core.errors import Illegal
from craftwright.core.model import Document
from craftwright.engine.options import Argument, Option, Words, given

_WHICH = Option("The roll's number in the log. By default, the last typed.")
_THEN = Option("Any dice and choices that the corrected job newly needs, in order.", "ANSWERS")


class Correct(Command):
    """Correct a mistyped roll. Its job is worked out again, and the difference is made up."""

    verb, subject, rights, confirm = "correct", "jobs", "own", "always"
    remarks_come_first = True
    examples = ["Mira 4,5", "Mira 6,6 --roll 12", "Mira 1,1 --roll 12 --then waste,3,4,2"]
    who: Who
    dice: Annotated[Words, Argument("What the dice really showed.", shape="FACES", gm="agrees")]
    roll: Annotated[Serial | None, _WHICH] = None
    then: Annotated[Words, _THEN] = ()

    def answered(self, accepted: Sequence[str], answer: str) -> Self:
        """Return this correction with one more answer, after those that a `NeedsAnswer` has `accepted`."""
        return self.model_validate(given(self) | {"then": [*accepted, answer]})

    def _mistyped(self, view: View) -> tuple[JobRecord, JobHistory, Event]:
        """Find the roll to correct. Return its job, the job's history and the roll's event."""
        crafter, histories = view.character(self.who), dict[str, JobHistory]()
        for turn, job in view.storage.typed_rolls(crafter.id, self.roll):
            record = view.get(JobRecord, job)
            if job not in histories:
                histories[job] = JobHistory(view, job, [crafter.id, *filter(None, [record.place])])
            for event in histories[job].answers:
                if event.throw and (event.throw.by, event.throw.turn) == (crafter.id, turn):
                    return record, histories[job], event
            if _was_before_handover(view, job, crafter.id, turn):
                cause = f"{record.title} has passed to another crafter since roll {turn}."
                raise Illegal(cause, "The GM can undo that, or adjust the job instead.")
        if histories and self.roll:
            cause = f"{crafter.name}'s roll {self.roll} no longer counts, because of an earlier correction."
            raise Illegal(cause, "Check the roll's number in the log.", "roll")
        which = "" if self.roll is None else f" numbered {self.roll}"
        cause = f"{crafter.name} has no typed roll{which} to correct."
        raise Illegal(cause, "Only dice that someone typed in can be corrected.", "roll")

    def pinned(self, view: View) -> Document:
        return {"roll": _throw(self._mistyped(view)[2]).turn}

    def describe(self, trial: Draft) -> str:
        rework = self._reworked(Draft(trial, dry_run=True))
        was, job = rework.wrong, rework.record.name
        change = f"from {shown(was.answer)} to {shown(rework.right.answer)}"
        return f"{trial.name(was.by)}'s roll {was.turn}, for {job}, changes {change}."

    def remarks(self, view: View) -> list[str]:
        rework = self._reworked(Draft(view, dry_run=True))
        return _roll_difference(rework) + _job_difference(rework, is_preview=True) + rework.notes

    def _reworked(self, draft: Draft) -> Rework:
        record, history, wrong = self._mistyped(draft)
        if any(event.kind == "abandon" for event in history.own):
            remedy = "Undo the command that abandoned it, or make an adjustment instead."
            raise Illegal(f"{record.title} was abandoned, so it cannot be worked out again.", remedy)
        rework = Rework(draft, record, history, wrong, self.dice, self.then)
        bench_of(draft).rework(rework)
        rework.check_all_used()
        return rework

    def apply(self, draft: Draft) -> None:
        rework = self._reworked(draft)
        record, history, was, right = rework.record, rework.history, rework.wrong, rework.right
        now = draft.change(record, corrections=record.corrections + 1)
        _ask_next(draft, now, rework.awaits_answer)

        text = f"{draft.name(was.by)}'s roll {was.turn} was {shown(right.answer)}, not {shown(was.answer)}."
        restated, replaced = _restated(rework)
        facts = Correction(tuple(replaced), tuple(rework.added), rework.hours)
        # It is filed with the downtime of the work, so that the report of that downtime comes out right.
        where: Document = {"job": record.id, "downtime": history.downtime, "day": draft.day_of(record.owner)}
        people = tuple(dict.fromkeys((record.owner, *rework.hours)))
        draft.events += [Event("correction", text, who=people, correction=facts, **where), *restated]
        draft.note("adjustment", " ".join(_difference(rework)), *people, **where)
        if now.gone:
            made = draft.get(Item, now.item) if now.item else None
            text = f"{draft.name(record.owner)} finishes {record.title} in {show_hours(now.hours_done)}."
            text += f" Item {made.number} is {_state(draft, made)}." if made and not made.gone else ""
            draft.note("finish", text, record.owner, card=rework.card, **where)
            if not record.gone:
                offer(draft, now)
        draft.facts["summary"] = next(e.text for e in draft.events if e.correction)


def _was_before_handover(view: View, job: str, crafter: str, turn: int) -> bool:
    is_rolled = False
    for _, event in view.storage.job_events(job):
        if event.throw and (event.throw.by, event.throw.turn) == (crafter, turn):
            is_rolled = True
        elif is_rolled and event.kind == HANDOVER:
            return True
    return False


def _throw(event: Event) -> Throw:
    assert event.throw
    return event.throw


def _ask_next(draft: Draft, record: JobRecord, is_due: bool) -> None:
    """Update the job's question. `is_due` means that it needs an answer before any more work is done."""
    order = record.waiting if record.waiting and record.waiting.period == draft.period else None
    has_time = draft.hours_left(draft.get(Character, record.owner)) != 0
    goes_on = order and order.real and order.hours != 0 and has_time and draft.bench.rolls_ahead(record)
    if record.gone or not (is_due or goes_on):
        draft.change(record, waiting=None, prompt=None)
        return
    order = order or Order(period=draft.period, hours=ZERO, real=True)
    # The question gets a new id, so that an answer from a page drawn before the correction is refused.
    prompt = draft.new_prompt_id(record)
    draft.change(record, waiting=order.model_copy(update={"faces": (), "outcomes": ()}), prompt=prompt)


def _by_roll(events: list[Event]) -> dict[int, list[object]]:
    """Map each roll's number to its dice and outcome, and the choices that followed it."""
    found: dict[int, list[object]] = {}
    turn = 0
    for throw in map(_throw, events):
        turn = throw.turn or turn
        found.setdefault(turn, []).append((throw.answer, throw.outcome))
    return found


def _restated(rework: Rework) -> tuple[list[Event], list[int]]:
    """Return the answers to log again, and the numbers of the rolls whose old lines no longer count."""
    old, restated, unchanged = _by_roll(rework.history.answers), list[Event](), set[int]()
    for group in rework.groups:
        rolls = _by_roll(group)
        # An answer belongs to the roll logged before it, so a roll that awaits one must be logged last.
        awaits = rework.awaits_answer and group is rework.groups[-1]
        if awaits or any(old.get(turn) != answers for turn, answers in rolls.items()):
            restated += group
        else:
            unchanged |= rolls.keys()
    return restated, [turn for turn in old if turn not in unchanged]


def _state(view: View, item: Item) -> str:
    parts = [view.bench.item_facts(view, item)["state"]]
    if item.worth is not None:
        parts.append(f"worth {view.rules.coins.show(item.worth)}")
    return ", ".join(filter(None, parts))


def _roll_difference(rework: Rework) -> list[str]:
    """Return a "Before" line and an "After" line for each roll that changes."""
    old, new = rework.history.answers, [event for group in rework.groups for event in group]
    was, now = _by_roll(old), _by_roll(new)
    changed = {turn for turn in now if was.get(turn) != now[turn]}
    said: list[tuple[int, str]] = []
    for heading, events in (("Before", old), ("After", new)):
        turn = 0
        for event in events:
            if (turn := _throw(event).turn or turn) in changed:
                said.append((turn, f"{heading}: {event.text}"))
    return [text for _, text in sorted(said, key=lambda line: line[0])]


def _job_difference(rework: Rework, is_preview: bool = False) -> list[str]:
    """Return a sentence on how the job's progress changes, if it does."""
    draft, was = rework.draft, rework.record
    before, now = draft.as_stored(), draft.get(JobRecord, was.id)
    old_progress, progress = draft.bench.progress(before, was)[1], draft.bench.progress(draft, now)[1]
    if was.gone and not now.gone:
        if is_preview:
            return [f"The job will stand at {progress}."]
        return [f"The job is not finished after all. It stands at {progress}."]
    if now.gone and not was.gone:
        return ["The job will be finished." if is_preview else "The job is now finished."]
    if not now.gone and progress != old_progress:
        if is_preview:
            return [f"The job will stand at {progress}, instead of {old_progress}."]
        return [f"The job now stands at {progress}. It was at {old_progress}."]
    return []


def _difference(rework: Rework) -> list[str]:
    """Return sentences on how the correction changes the job, its item, the hours and the purse."""
    draft, was = rework.draft, rework.record
    before, said = draft.as_stored(), _job_difference(rework)
    if was.item:
        old, new = before.get(Item, was.item), draft.get(Item, was.item)
        if new.gone and not old.gone:
            said.append(f"{draft.name(old.owner)} no longer has {old.title}.")
        elif _state(before, old) != _state(draft, new):
            said.append(f"Item {new.number} is now {_state(draft, new)}. It was {_state(before, old)}.")
    for who, hours in rework.hours.items():
        said.append(f"{draft.name(who)} worked {show_hours(abs(hours))} {'more' if hours > 0 else 'less'}.")
    had, has = before.get(Character, was.owner), draft.get(Character, was.owner)
    for change, noun in ((has.coin - had.coin, ""), (has.materials - had.materials, " of materials")):
        if change:
            amount = f"{draft.rules.coins.show(abs(change))}{noun}"
            said.append(f"{has.name} {'gets' if change > 0 else 'pays'} {amount}.")
    return said + rework.notes or [f"That makes no difference to {was.title}."]
