"""An hourly job: plain data that says what it needs next, and takes one answer at a time."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple, cast

from craftwright.core.dice import Pool, ways
from craftwright.core.errors import Illegal, about
from craftwright.core.names import find, key
from craftwright.core.needs import Answer, Choice, Need, Roll
from craftwright.core.numbers import counted, signed
from craftwright.rulesets.hourly.rules.figures import BAD_THINGS, OUTCOMES, BadThing, HourlyRules, Outcome

Activity = Literal["craft", "gather", "salvage"]
# Gathering runs for so many hours, unless it aims for an amount.
Pursuit = Literal[Activity, "gather-amount"]
Pending = Literal["bad-thing", "waste"] | None

_QUESTION = "A complete failure. Which Bad Thing do you take?"
_ANY_BAD_THING = Choice("bad-thing", BAD_THINGS, _QUESTION, "injury", "bad_thing")
_NO_MAR = replace(_ANY_BAD_THING, options=tuple(thing for thing in BAD_THINGS if thing != "mar"))


@dataclass(frozen=True)
class HourlyPlan:
    """What is to be done, by whom and under which rules."""

    rules: HourlyRules
    activity: Pursuit
    name: str
    target: int  # The price of a craft, the pool of a salvage, or the hours or amount of a gathering.
    edu: int
    dex: int
    doubled: bool = False
    take_mint: bool = True
    ingredients_cost: Fraction = Fraction(0)  # Outside a campaign, what its ingredients cost to buy.

    @cached_property
    def bonus(self) -> int:
        return min(self.edu, self.dex)

    @cached_property
    def dice(self) -> Pool:
        return self.rules.presets[self.rules.preset].dice

    @cached_property
    def bands(self) -> tuple[int, ...]:
        return self.rules.presets[self.rules.preset].bands

    @cached_property
    def attempt_cost(self) -> int:
        return self.rules.attempt_cost if self.activity == "craft" else 0

    @cached_property
    def work(self) -> dict[Outcome, int]:
        """The work product of each outcome."""
        factor = self.rules.downtime_factor if self.doubled else 1
        return {outcome: self.rules.work.of(outcome) * factor for outcome in OUTCOMES}

    def outcome(self, total: int) -> Outcome:
        return OUTCOMES[bisect_right(self.bands, total)]

    def chances(self, edge: int = 0) -> dict[Outcome, Fraction]:
        """Return the exact chance of each possible outcome. `edge` is favours less slights."""
        throws: Counter[Outcome] = Counter()
        for total, count in ways(self.dice, edge).items():
            throws[self.outcome(total + self.bonus)] += count
        every = throws.total()
        return {outcome: Fraction(count, every) for outcome, count in throws.items()}

    def why_hopeless(self) -> Illegal | None:
        """Return a refusal if no roll of this crafter's can yield any work."""
        if any(self.work[outcome] for outcome in self.chances()):
            return None
        best = self.dice.size * self.dice.sides + self.bonus
        return Illegal(
            f"This crafter can never make progress: the best roll of {self.dice}{signed(self.bonus)} "
            f"is {best}, a {self.outcome(best).replace('-', ' ')}, which yields no work.",
            "Raise the worse of EDU and DEX, or check the dice and bands.",
            "edu" if self.edu <= self.dex else "dex",
        )


@dataclass(frozen=True, slots=True)
class Progress:
    """How far a job has come.

    `edge` is favour less slight, for the next roll only. `doubled_hours` is how many more hours a doubled
    job stays doubled, which is at least 1. With None, the plan's conditions last to the end of the job.
    """

    hours: int = 0
    work: int = 0
    materials: int = 0
    coin: int = 0
    edge: int = 0
    excelled: bool = False
    marred: bool = False
    pending: Pending = None
    doubled_hours: int | None = None

    @property
    def cost(self) -> int:
        return self.materials + self.coin

    def without_totals(self) -> "Progress":
        """Return only the state that affects later rolls, so that like jobs can share a cached forecast."""
        return replace(self, hours=0, work=0, materials=0, coin=0)


class Attempt(NamedTuple):
    """One hour's roll. There are no faces if the player named the outcome."""

    faces: tuple[int, ...]
    edge: int
    total: int | None
    outcome: Outcome
    work: int


class Mishap(NamedTuple):
    """A Bad Thing that was taken. Waste gives two: the choice, and then the roll with its `faces`."""

    thing: BadThing
    faces: tuple[int, ...] = ()


Step = Attempt | Mishap


@dataclass(frozen=True, slots=True)
class HourlyJob:
    """A job under the hourly rules: what is being done, and how far the work has come.

    A job never changes. Its `need` is the `Roll` or `Choice` that it waits for, or None once it is finished.
    `advance` returns the job as it is after an answer.
    """

    plan: HourlyPlan
    progress: Progress = Progress()

    @property
    def remaining(self) -> int:
        """The work still to do or, for gathering by the hour, the hours still to go."""
        plan, progress = self.plan, self.progress
        return plan.target - (progress.hours if plan.activity == "gather" else progress.work)

    @property
    def need(self) -> Need | None:
        """The roll or choice that the job waits for, or None when it is done."""
        plan, progress = self.plan, self.progress
        if progress.pending is None:
            return _attempt_roll(plan.dice, progress.edge) if self.remaining > 0 else None
        if progress.pending == "waste":
            return plan.rules.bad_things.waste_dice.roll("waste", "for the materials wasted")
        return _ANY_BAD_THING if plan.activity == "craft" and not progress.marred else _NO_MAR

    @property
    def mint(self) -> bool:
        """Whether the item would be Mint if it were finished now."""
        plan, progress = self.plan, self.progress
        return plan.activity == "craft" and plan.take_mint and progress.excelled and not progress.marred

    def doubled_for(self, hours: int) -> "HourlyJob":
        """Set when the downtime's doubling of work ends.

        Args:
            hours: How many more hours are doubled.

        Returns:
            A copy of the job with that limit. A job that is not doubled is returned as it is.
        """
        if not self.plan.doubled:
            return self
        if hours <= 0:
            return self.undoubled()
        return HourlyJob(self.plan, replace(self.progress, doubled_hours=hours))

    def undoubled(self) -> "HourlyJob":
        """Return a copy of the job whose work is no longer doubled."""
        return HourlyJob(replace(self.plan, doubled=False), replace(self.progress, doubled_hours=None))

    def under_lasting_conditions(self) -> "HourlyJob":
        """Return a copy of the job whose doubling, if it has any, never ends."""
        return HourlyJob(self.plan, replace(self.progress, doubled_hours=None))

    def advance(self, answer: Answer) -> "HourlyJob":
        """Answer the roll or choice that the job waits for.

        Args:
            answer: The faces rolled, or the name of an option or outcome.

        Returns:
            The job after that answer. This one is not changed.
        """
        return self.step(answer)[0]

    def step(self, answer: Answer) -> tuple["HourlyJob", Step]:
        """Answer as `advance` does, and also say what happened.

        Args:
            answer: The faces rolled, or the name of an option or outcome.

        Returns:
            The job after that answer, and a record of the hour or the Bad Thing.
        """
        if (need := self.need) is None:
            raise Illegal("This job is finished.", "Start another.")
        if isinstance(need, Choice):
            return self._take_bad_thing(cast(BadThing, need.check(answer)))
        if need.purpose == "waste":
            faces = need.check(answer)
            progress = replace(self.progress, materials=self.progress.materials + sum(faces), pending=None)
            return HourlyJob(self.plan, progress), Mishap("waste", faces)
        return self._attempt(need, answer)

    def _attempt(self, roll: Roll, answer: Answer) -> tuple["HourlyJob", Step]:
        plan, was = self.plan, self.progress
        faces: tuple[int, ...]
        if isinstance(answer, str):
            faces, total, outcome = (), None, read_outcome(answer)
        else:
            faces = roll.check(answer)
            kept = sorted(faces, reverse=was.edge > 0)[: plan.dice.size] if was.edge else faces
            total = sum(kept) + plan.bonus
            outcome = plan.outcome(total)
        work = plan.work[outcome]
        if plan.activity == "salvage":
            work = min(work, self.remaining)
        hours, materials = was.hours + 1, was.materials + plan.attempt_cost
        excelled = was.excelled or outcome == "complete-success"
        pending: Pending = "bad-thing" if outcome == "complete-failure" else None
        progress = Progress(hours, was.work + work, materials, was.coin, 0, excelled, was.marred, pending)
        job = HourlyJob(plan, progress)
        if was.doubled_hours is not None:
            job = job.doubled_for(was.doubled_hours - 1)
        return job, Attempt(faces, was.edge, total, outcome, work)

    def _take_bad_thing(self, thing: BadThing) -> tuple["HourlyJob", Step]:
        was, costs = self.progress, self.plan.rules.bad_things
        edge = was.edge - costs.injury_slight if thing == "injury" else was.edge
        coin = was.coin + costs.tools_cost if thing == "tools" else was.coin
        pending: Pending = "waste" if thing == "waste" else None
        progress = replace(was, edge=edge, coin=coin, marred=was.marred or thing == "mar", pending=pending)
        return HourlyJob(self.plan, progress), Mishap(thing)


def read_outcome(name: str) -> Outcome:
    with about("outcomes"):
        return cast(Outcome, find("partial" if key(name) == "partial success" else name, OUTCOMES, "outcome"))


@lru_cache(maxsize=256)
def _attempt_roll(dice: Pool, edge: int) -> Roll:
    reason = "for the hour"
    if edge:
        cause, dropped = ("favour", "lowest") if edge > 0 else ("slight", "highest")
        reason += f" ({counted(abs(edge), cause)}: the {dropped} will be dropped)"
    return Roll("attempt", dice.size + abs(edge), dice.sides, reason, OUTCOMES)
