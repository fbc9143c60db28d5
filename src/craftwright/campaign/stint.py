"""One crafter's turn at the bench: the hours that they have, and where their answers come from."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil
from typing import Any

from craftwright.campaign.draft import Draft
from craftwright.campaign.events import Event, Throw
from craftwright.campaign.records import ZERO, Character, JobRecord, Order, Worker
from craftwright.core.dice import Cup
from craftwright.core.errors import Illegal, Refusal, TooLarge
from craftwright.core.needs import Answer, Choice, Need
from craftwright.engine.driver import Answers, J, drive
from craftwright.engine.ruleset import Job

MAX_ROLLED_HOURS = 100_000


def too_many_hours(remedy: str, field: str | None = None) -> TooLarge:
    return TooLarge(f"One command rolls at most {MAX_ROLLED_HOURS:,} hours.", remedy, field)


@dataclass(frozen=True)
class Halt:
    """Why work on a job stopped: a hindrance, a question, or (with neither) the hours are worked."""

    refusal: Refusal | None = None
    need: Need | None = None


class Tape:
    """The answers of a command that is being worked again, by job and purpose."""

    def __init__(self, throws: Sequence[tuple[str, Throw]]) -> None:
        self._throws: dict[tuple[str, str], deque[Throw]] = {}
        self._dropped = 0
        for job, throw in throws:
            self._throws.setdefault((job, throw.purpose), deque()).append(throw)

    def next(self, job: str, need: Need) -> Throw | None:
        """The next recorded answer, if it still fits. Where fewer dice are needed, the first ones stand."""
        if not (queue := self._throws.get((job, need.purpose))):
            return None
        answer = queue[0].answer
        if isinstance(need, Choice):
            return queue.popleft() if answer in need.options else None
        if isinstance(answer, str):
            return queue.popleft()
        if len(answer) < need.count:
            return None
        self._dropped += len(answer) - need.count
        return replace(queue.popleft(), answer=answer[: need.count])

    @property
    def unused_dice(self) -> int:
        left = [t.answer for queue in self._throws.values() for t in queue if t.source != "chosen"]
        return self._dropped + sum(1 if isinstance(answer, str) else len(answer) for answer in left)


@dataclass
class Sitting:
    """What the stints of one command share: a `reply` to the first need met, a `tape`, and a limit."""

    draft: Draft
    reply: Sequence[str] | None = None
    tape: Tape | None = None
    rolls_left: int = MAX_ROLLED_HOURS


class _JobAnswers(Answers):
    """A stored job's answers. No one is asked here: the question is stored, and the reply comes later."""

    def __init__(self, sitting: Sitting, record: JobRecord, order: Order, cup: Cup) -> None:
        super().__init__(sitting.draft.bench.ruleset, cup, record.choices | order.choices, lambda *_: None)
        self._sitting, self._job = sitting, record.id
        self.unanswered: Need | None = None
        self.last: Need

    def answer(self, job: Job, need: Need) -> Answer | None:
        sitting, self.last = self._sitting, need
        if sitting.tape and (throw := sitting.tape.next(self._job, need)):
            self.origin = throw.source
            return throw.answer
        if sitting.reply is not None:
            said, sitting.reply = sitting.reply, None
            return self.replied(job, need, said)
        if (answer := super().answer(job, need)) is None:
            self.unanswered = need
        return answer


class Stint:
    """One crafter's part of an order. `hours` are those that it has left, if it gave any."""

    def __init__(self, sitting: Sitting, crafter: Character, order: Order, cup: Cup) -> None:
        self.sitting, self.order, self.hours = sitting, order, order.hours
        self.cup = Cup(real=True) if sitting.tape else cup
        self._draft, self._crafter = sitting.draft, crafter
        self._turn, self._most_turns = crafter.rolls, sitting.draft.storage.last_turn(crafter.id)
        self._downtime = getattr(sitting.draft.settings.downtime, "number", None)

    def drive(
        self, record: JobRecord, job: J, keep: Callable[[J, Any], None], ready: Callable[[J], bool]
    ) -> tuple[J, Need | None]:
        """Drive a job as far as it goes. Returns it, with any need that waits for a person."""
        self._answers = _JobAnswers(self.sitting, record, self.order, self.cup)
        job = drive(job, self._answers, keep, ready)
        self._draft.change(self._crafter, rolls=self._turn)
        return job, self._answers.unanswered

    def log(self, record: JobRecord, kind: str, text: str, answer: tuple[int, ...] | str, day: int) -> None:
        """Log the answer last given. What it changed goes into a later event, to keep the log small."""
        answers, turn, again = self._answers, None, False
        if answers.origin != "chosen":
            self._turn = turn = self._turn + 1
            again = turn <= self._most_turns and not self.sitting.tape
        need, by = answers.last, record.owner
        throw = Throw(need.purpose, answer, answers.origin, by, getattr(need, "sides", None), turn, again)
        self._draft.events.append(Event(kind, text, day, self._downtime, (by,), record.id, throw))

    def start(self, workers: Sequence[Worker]) -> Fraction:
        """Joint work starts when the last of them is free."""
        return max(self._draft.cursor(worker) for worker in workers)

    def room(self, workers: Sequence[Worker], wanted: Fraction = Fraction(1)) -> Fraction:
        """How many of the hours wanted these workers have."""
        closing = self._draft.closing
        limits = [wanted, self.hours, None if closing is None else closing - self.start(workers)]
        return max(ZERO, min(limit for limit in limits if limit is not None))

    def out_of_time(self, workers: Sequence[Worker]) -> Halt:
        if self.hours == 0:
            return Halt()
        crafter, spent = workers[0], max(workers, key=self._draft.cursor)
        who = crafter.name if spent is crafter else f"{crafter.name} needs {spent.name}, who"
        cause = f"{who} has no hours left in this downtime."
        return Halt(Illegal(cause, "The work goes on once it is closed."))

    def spend(self, workers: Sequence[Worker], hours: Fraction) -> int:
        """Spend everyone's hours, and return the day on which they end."""
        end = self.start(workers) + hours
        for worker in workers:
            self._draft.change(worker, cursor=end, hours_worked=worker.hours_worked + hours)
        if self.hours is not None:
            self.hours -= hours
        return self._draft.day_at(Fraction(ceil(end) - 1))

    def day(self, worker: Worker) -> int:
        """The day of the last hour that someone worked."""
        return self._draft.day_at(max(Fraction(ceil(worker.cursor) - 1), self._draft.settings.hour))

    def rest(self) -> Order:
        """What is left of the order, to be taken up after a question."""
        cup, order = self.cup, self.order
        if self.sitting.tape:  # Its dice were all used or dropped when they were first given.
            return order.model_copy(update={"hours": self.hours, "seed": None, "faces": (), "outcomes": ()})
        rest = {
            "hours": self.hours,
            "drawn": 0 if order.seed is None else cup.drawn,
            "faces": tuple(cup.faces),
            "outcomes": tuple(cup.outcomes),
            "real": order.real or (cup.by_outcome and not cup.outcomes),
        }
        return order.model_copy(update=rest)
