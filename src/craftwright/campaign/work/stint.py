"""One crafter's spell of work: the hours that they have, and where their dice and choices come from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from math import ceil
from typing import Any

from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.events import Event, Throw
from craftwright.campaign.state.records import ZERO, Character, JobRecord, Order, Worker
from craftwright.campaign.work.deadlines import choices_document, under_order
from craftwright.campaign.work.schedule import Allowance, Schedule
from craftwright.core.dice import Cup
from craftwright.core.errors import Illegal, Refusal, TooLarge
from craftwright.core.model import Document
from craftwright.core.needs import Answer, Choice, Need, Roll
from craftwright.engine.driver import Answers, J, drive
from craftwright.engine.ruleset import Chooser, Job

MAX_ROLLED_HOURS = 100_000


def too_many_hours(remedy: str, field: str | None = None) -> TooLarge:
    return TooLarge(f"One command rolls at most {MAX_ROLLED_HOURS:,} hours.", remedy, field)


@dataclass(frozen=True)
class Halt:
    """Why work on a job stopped. With no `refusal` and no `need`, all the hours asked for were worked.

    Attributes:
        refusal: What prevents further work.
        need: The roll or choice that a person must answer.
        waits: Whether someone else's work may remove the obstacle.
        holds: Whether the crafter's later jobs must wait too, for example because time has run out.
    """

    refusal: Refusal | None = None
    need: Need | None = None
    waits: bool = False
    holds: bool = False


WorkJob = Callable[[Draft, JobRecord, "Stint"], Halt | None]


class WorkSession:
    """The state that all crafters share while one `work` or `answer` command runs.

    Each crafter's own part of the session is a `Stint`.

    Attributes:
        work_job: The ruleset's `Bench.work`.
        reply: The user's answer, which goes to the first roll or choice that comes up.
        rolls_left: How many more hours this command may roll.
        asked: For each job that stopped at a question, the question and the work still to be done.
        stopped_early: Whether a dry run stopped at a virtual roll or at advice, where a real run goes on.
    """

    def __init__(self, draft: Draft, work_job: WorkJob, reply: Sequence[str] | None = None) -> None:
        self.draft, self.work_job, self.reply = draft, work_job, reply
        self.rolls_left, self.stopped_early = MAX_ROLLED_HOURS, False
        self.asked: dict[str, tuple[Need, Order]] = {}
        self._schedule, self._as_of = Schedule(draft), len(draft.events)

    def allowance(self, record: JobRecord) -> Allowance:
        if self._as_of != len(self.draft.events):
            self._schedule, self._as_of = Schedule(self.draft), len(self.draft.events)
        return self._schedule.allowance(record)


class _NotInADryRun(Exception):
    """Raised in a dry run when the next answer would need a virtual roll or advice."""


class _JobAnswers(Answers):
    """Answers a stored job's rolls and choices. Any that need a person are left `unanswered`."""

    def __init__(self, session: WorkSession, record: JobRecord, order: Order, cup: Cup) -> None:
        draft = session.draft
        choices = choices_document(draft, under_order(draft.get(JobRecord, record.id), order))
        super().__init__(draft.bench.ruleset, cup, choices, lambda *_: None)
        self._session, self._job = session, record.id
        # The same records and the same dice lead to the same choices, so these identify each piece of advice.
        self._records_at_start = (
            draft.get(JobRecord, record.id),
            draft.get(Character, record.owner),
            draft.settings,
        )
        self._answered = 0
        self.unanswered: Need | None = None
        self.last: Need

    @cached_property
    def _advice_key(self) -> str:
        return repr((self._records_at_start, self._choices))

    def roll(self, need: Roll) -> list[int]:
        if self._session.draft.dry_run:
            raise _NotInADryRun
        return super().roll(need)

    def _chooser(self, job: Job, more: Document) -> Chooser:
        choose, draft = super()._chooser(job, more), self._session.draft
        if not self._ruleset.read_choices(self._choices | more).takes_advice:
            return choose

        def look_up(job: Job, need: Choice) -> str | None:
            if draft.dry_run:
                raise _NotInADryRun
            return draft.rehearsal.advice((self._advice_key, self._answered), partial(choose, job, need))

        return look_up

    def answer(self, job: Job, need: Need) -> Answer | None:
        self.last, self._answered = need, self._answered + 1
        try:
            answer = self._next_answer(job, need)
        except _NotInADryRun:
            answer, self._session.stopped_early = None, True
        if answer is None:
            self.unanswered = need
        return answer

    def _next_answer(self, job: Job, need: Need) -> Answer | None:
        session = self._session
        if session.reply is not None:
            said, session.reply = session.reply, None
            return self.replied(job, need, said)
        try:
            return super().answer(job, need)
        except TooLarge:  # The job is too large for advice, so keep the roll and ask the player.
            return None


class Stint:
    """One crafter's spell of work in a `WorkSession`. `hours` is how many are left, if there is a limit."""

    def __init__(self, session: WorkSession, crafter: Character, order: Order, cup: Cup) -> None:
        self.session, self.order, self.hours = session, order, order.hours
        self.cup = cup
        self._draft, self._crafter = session.draft, crafter
        self._turn, self._most_turns = crafter.rolls, session.draft.storage.last_turn(crafter.id)
        self._downtime = getattr(session.draft.settings.downtime, "number", None)

    def work(self, record: JobRecord) -> Halt | None:
        """Work on a job. Return None if it was finished, or else the reason why work stopped."""
        self._record, self.allowance = record, self.session.allowance(record)
        self._allowed = self.allowance.hours
        return self.session.work_job(self._draft, record, self)

    def drive(
        self,
        job: J,
        keep: Callable[[J, Any], None],
        ready: Callable[[J], bool],
        chooser: Callable[[J, Any], Chooser] | None = None,
    ) -> tuple[J, Need | None]:
        """Advance a job as far as it can go. Return it, with any roll or choice that a person must answer.

        `chooser` replaces the ruleset's own, for a choice that depends on the campaign.
        """
        record, seed = self._record, None if self.cup.real else self.order.seed
        if seed is not None:  # Each job has its own run of dice, so the order of work changes none.
            self.cup.reseed(seed if record.number == "1" else f"{seed}/{record.number}", record.drawn)
        else:
            self.cup.reseed(f"{self._draft.rehearsal.seed}/{record.id}/{self._turn}")
        self._answers = _JobAnswers(self.session, record, self.order, self.cup)
        self._answers.make_chooser = chooser or self._answers.make_chooser
        job = drive(job, self._answers, keep, ready)
        self._draft.change(self._crafter, rolls=self._turn)
        if seed is not None:
            self._draft.change(record, drawn=self.cup.drawn)
        return job, self._answers.unanswered

    def log(
        self, kind: str, text: str, answer: tuple[int, ...] | str, day: int, outcome: str | None = None
    ) -> None:
        """Log the answer last given. What it changed goes into a later event, to keep the log small."""
        answers, record, turn, again = self._answers, self._record, None, False
        if answers.origin != "chosen":
            self._turn = turn = self._turn + 1
            again = turn <= self._most_turns
        need, by = answers.last, record.owner
        sides = getattr(need, "sides", None)
        throw = Throw(need.purpose, answer, answers.origin, by, sides, turn, again, outcome)
        self._draft.events.append(Event(kind, text, day, self._downtime, (by,), record.id, throw))

    def room(self, wanted: Fraction = Fraction(1)) -> Fraction:
        """Return how many of the wanted hours the command and the schedule allow the job to work."""
        return max(ZERO, min(limit for limit in (wanted, self.hours, self._allowed) if limit is not None))

    def held_up(self) -> Halt:
        """Return the `Halt` for a job that has run out of hours."""
        if self.hours == 0:
            return Halt()
        return Halt(self.allowance.why, waits=self.allowance.waits, holds=True)

    def short_of_coin(self) -> Halt:
        """Return the `Halt` for a job that needs coin which is reserved for a job with helpers."""
        cause = f"{self._record.title} waits for coin that {self._crafter.name}'s booked jobs may need."
        return Halt(Illegal(cause, "It goes on once those are worked."), waits=True, holds=True)

    def spend(self, workers: Sequence[Worker], hours: Fraction) -> int:
        """Spend these workers' hours, and return the day on which they end.

        A crafter who is not among them waits. In a downtime, that leaves the hours for their other work.
        """
        draft, record = self._draft, self._record
        for worker in workers:
            spent_to = draft.spent_to(worker) + hours / draft.pace(worker.id)
            draft.change(worker, spent_to=spent_to, hours_worked=worker.hours_worked + hours)
        present = [worker.id for worker in workers]
        if record.is_booked and self._downtime:
            for who in dict.fromkeys((*present, record.owner)):
                shared = dict(draft.shared_time(worker := draft.get(Worker, who)))
                shared[record.id] = shared.get(record.id, ZERO) + hours / draft.pace(*record.people)
                draft.change(worker, shared=shared, shared_in=self._downtime)
        elif record.owner not in present:
            crafter = draft.get(Worker, record.owner)
            theirs = max(draft.get(Worker, who).spent_to for who in present)
            draft.change(
                crafter, spent_to=max(draft.spent_to(crafter) + hours / draft.pace(*present), theirs)
            )
        if self.hours is not None:
            self.hours -= hours
        if self._allowed is not None:
            self._allowed -= hours
        return max(self.day(draft.get(Worker, who)) for who in (*present, record.owner))

    def day(self, worker: Worker) -> int:
        """Return the day of the last hour that someone worked on the job, or waited for it."""
        dawn = self._draft.settings.hour
        until = max(worker.spent_to, dawn + self._draft.shared_time(worker).get(self._record.id, ZERO))
        return self._draft.day_at(max(Fraction(ceil(until) - 1), dawn))

    def rest(self) -> Order:
        """Return the work that remains to be done, so that it can resume once a question is answered."""
        cup, order = self.cup, self.order
        real = order.real or (cup.by_outcome and not cup.outcomes)
        dice = {"faces": tuple(cup.faces), "outcomes": tuple(cup.outcomes), "real": real}
        return order.model_copy(update=dice | {"hours": self.hours})
