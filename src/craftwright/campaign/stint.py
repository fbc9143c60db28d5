"""One crafter's turn at the bench: the hours that they have, and where their answers come from."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from craftwright.campaign.draft import Draft
from craftwright.campaign.events import Throw
from craftwright.campaign.records import Character, JobRecord, Order, Worker
from craftwright.core.dice import Cup
from craftwright.core.errors import Illegal, Refusal
from craftwright.core.needs import Answer, Choice, Need
from craftwright.engine.choices import Job
from craftwright.odds.chooser import Chooser


@dataclass(frozen=True)
class Halt:
    """Why work on a job stopped: a hindrance, a question, or (with neither) the hours
    asked for are worked.
    """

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
        queue = self._throws.get((job, need.purpose))
        if not queue:
            return None
        answer = queue[0].answer
        if isinstance(need, Choice):
            return queue.popleft() if answer in need.options else None
        if isinstance(answer, str):
            return queue.popleft()
        if len(answer) < need.count:
            return None
        self._dropped += len(answer) - need.count
        return queue.popleft().model_copy(update={"answer": answer[: need.count]})

    @property
    def unused_dice(self) -> int:
        left = [
            throw.answer for queue in self._throws.values() for throw in queue if throw.source != "chosen"
        ]
        return self._dropped + sum(1 if isinstance(answer, str) else len(answer) for answer in left)


class Stint:
    """`first` answers the first need met, and says where the answer came from; a `tape`
    answers instead of the cup.
    """

    def __init__(
        self,
        draft: Draft,
        order: Order,
        cup: Cup,
        first: tuple[Answer, str] | None = None,
        tape: Tape | None = None,
    ) -> None:
        self.order, self.cup, self.hours = order, cup, order.hours
        self._draft, self._first, self._tape = draft, first, tape
        self._choosers: dict[str, Chooser] = {}
        self._turns: dict[str, int] = {}
        self._last: dict[str, object] = {}

    def start(self, workers: Sequence[Worker]) -> Fraction:
        """Joint work starts when the last of them is free."""
        return max(self._draft.cursor(worker) for worker in workers)

    def room(self, workers: Sequence[Worker], wanted: Fraction = Fraction(1)) -> Fraction:
        """How many of the hours wanted these workers have."""
        closing = self._draft.closing
        limits = [wanted, self.hours, None if closing is None else closing - self.start(workers)]
        return max(Fraction(0), min(limit for limit in limits if limit is not None))

    def out_of_time(self, workers: Sequence[Worker]) -> Halt:
        if self.hours == 0:
            return Halt()
        crafter, spent = workers[0], max(workers, key=self._draft.cursor)
        who = crafter.name if spent is crafter else f"{crafter.name} needs {spent.name}, who"
        return Halt(
            Illegal(f"{who} has no hours left in this downtime.", "The work goes on once it is closed.")
        )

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

    def answer(self, record: JobRecord, job: Job, need: Need) -> Answer | None:
        """The answer to a need, or None if a person must give it."""
        answer: Answer | None
        if self._tape and (throw := self._tape.next(record.id, need)):
            answer, source = throw.answer, str(throw.source)
        elif self._first is not None and not self._tape:
            (answer, source), self._first = self._first, None
        elif isinstance(need, Choice):
            if record.id not in self._choosers:
                self._choosers[record.id] = Chooser(job, self.order.choices.over(record.choices))
            answer, source = self._choosers[record.id].choose(job, need), "chosen"
        else:
            answer, source = (
                None if self._tape else self.cup.throw(need),
                "virtual" if self.cup.is_virtual(need) else "typed",
            )
        self._last = {"purpose": need.purpose, "source": source, "sides": getattr(need, "sides", None)}
        return answer

    def note(self, record: JobRecord, kind: str, text: str, answer: tuple[int, ...] | str, day: int) -> None:
        """Log the answer last given, with what it led to."""
        draft, turn, again = self._draft, None, False
        if self._last["source"] != "chosen":
            crafter = draft.get(Character, record.owner)
            if crafter.id not in self._turns:
                self._turns[crafter.id] = draft.book.last_turn(crafter.id)
            turn = draft.change(crafter, rolls=crafter.rolls + 1).rolls
            again = turn <= self._turns[crafter.id] and not self._tape
        throw = Throw.model_validate(
            self._last | {"answer": answer, "by": record.owner, "turn": turn, "again": again}
        )
        draft.note(kind, text, record.owner, job=record.id, day=day, throw=throw)

    def rest(self) -> Order:
        """What is left of the order, to be taken up after a question."""
        if self._tape:  # Its dice were all used or dropped when they were first given.
            return self.order.model_copy(
                update={"hours": self.hours, "seed": None, "faces": (), "outcomes": ()}
            )
        cup = self.cup
        drawn = 0 if self.order.seed is None else cup.drawn
        rest = {
            "hours": self.hours,
            "drawn": drawn,
            "faces": tuple(cup.faces),
            "outcomes": tuple(cup.outcomes),
        }
        return self.order.model_copy(
            update=rest | {"real": self.order.real or (cup.by_outcome and not cup.outcomes)}
        )
