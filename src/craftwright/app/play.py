"""Playing a one-off job to its end, on virtual dice, typed dice or answers from a person."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TypedDict, Unpack, overload

from craftwright.core.dice import Cup
from craftwright.core.errors import Illegal
from craftwright.core.lists import split
from craftwright.core.needs import Answer, Choice, Need, Roll
from craftwright.engine.choices import STANDING, Choices, Job
from craftwright.odds.chooser import Chooser, default_answer
from craftwright.rulesets.hourly.odds.chain import check_length
from craftwright.rulesets.hourly.results import (
    HourlyResult,
    Tally,
    WorkshopResult,
    hourly_result,
    workshop_result,
)
from craftwright.rulesets.hourly.rules import job as hourly
from craftwright.rulesets.workshop.rules import job as workshop

Ask = Callable[[Job, Need], Answer]
Watch = Callable[[hourly.HourlyJob, hourly.Step], None]


class PlayOptions(TypedDict, total=False):
    """Dice are virtual unless `dice` or `outcomes` are given, or they are `real`.

    `ask` is called for whatever those and `choices` leave open. `watch` sees each step of an hourly job.
    """

    dice: str | Iterable[int | str]
    outcomes: str | Iterable[str]
    seed: int | None
    real: bool
    choices: Choices | None
    ask: Ask | None
    watch: Watch | None
    log: bool


class _Table:
    """Answers a job's needs from whatever the caller supplied."""

    def __init__(self, job: Job, options: PlayOptions) -> None:
        dice, outcomes = (
            split(v if isinstance(v, str) else list(v))
            for v in (options.get("dice", ()), options.get("outcomes", ()))
        )
        if outcomes and not isinstance(job, hourly.HourlyJob):
            raise Illegal(
                "Outcomes can be named only under the hourly rules.", "Give the dice instead.", "outcomes"
            )
        self.cup = Cup(dice, outcomes, real=options.get("real", False), seed=options.get("seed"))
        self._chooser, self._ask = Chooser(job, options.get("choices") or Choices()), options.get("ask")
        self.defaulted = False

    def answer(self, job: Job, need: Need) -> Answer:
        if isinstance(need, Roll):
            return self.cup.throw(need) or self._real_roll(job, need)
        return self._chooser.choose(job, need) or self._choice(job, need)

    def _real_roll(self, job: Job, roll: Roll) -> Answer:
        held = [roll.face(face) for face in self.cup.faces]
        if self._ask is None:
            what = "outcomes" if self.cup.by_outcome else "dice"
            partly = f", of which only {len(held)} was given" if held else ""
            raise Illegal(
                f"The {what} ran out: the job needs {roll.dice} {roll.reason}{partly}.",
                f"Add it to the {what}.",
                what,
            )
        if not held:
            return self._ask(job, roll)
        self.cup.faces.clear()
        rest = replace(roll, count=roll.count - len(held), outcomes=())
        return [*held, *rest.check(self._ask(job, rest))]

    def _choice(self, job: Job, need: Choice) -> Answer:
        self.defaulted |= self._ask is None and need.purpose in STANDING
        return self._ask(job, need) if self._ask else default_answer(need)


@overload
def play(job: hourly.HourlyJob, **options: Unpack[PlayOptions]) -> HourlyResult: ...
@overload
def play(job: workshop.WorkshopJob, **options: Unpack[PlayOptions]) -> WorkshopResult: ...
def play(job: Job, **options: Unpack[PlayOptions]) -> HourlyResult | WorkshopResult:
    """Play a job from where it stands to its end."""
    table = _Table(job, options)
    if not isinstance(job, hourly.HourlyJob):
        while need := job.need:
            job = job.advance(table.answer(job, need))
        table.cup.check_empty()
        return workshop_result(job, table.defaulted)
    if not table.cup.by_outcome:  # Named outcomes assume no dice, and are soon used up.
        check_length(job, (options.get("choices") or Choices()).standing)
    tally, watch = Tally(job, options.get("log", False)), options.get("watch")
    while need := job.need:
        job, step = job.step(table.answer(job, need))
        tally.add(job, step)
        if watch:
            watch(job, step)
    table.cup.check_empty()
    return hourly_result(job, tally, table.defaulted)


def play_to_choice(job: workshop.WorkshopJob, dice: str | Iterable[int | str]) -> workshop.WorkshopJob:
    """The job after just these dice, as far as its diamonds."""
    table = _Table(job, {"dice": dice, "real": True})
    while (need := job.need) and need.purpose not in ("fast", "flaw", "masterwork", "insight"):
        job = job.advance(table.answer(job, need))
    table.cup.check_empty("Only the dice up to the test are needed.")
    return job
