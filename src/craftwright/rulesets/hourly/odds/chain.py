"""An hourly job as a Markov chain, found by asking the job itself what each answer does."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from math import ceil, gcd
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from craftwright.core.dice import Pool, totals
from craftwright.core.errors import TooLarge
from craftwright.core.model import Keyed
from craftwright.core.needs import Choice, Roll
from craftwright.engine.distribution import Distribution
from craftwright.rulesets.hourly.rules.job import HourlyJob, Pending, Progress

if TYPE_CHECKING:
    from craftwright.rulesets.hourly.odds.opening import Chances

MAX_JOB_HOURS = 20_000_000
Mark = Literal["hours", "end", "cost", "work"]
"""What a walk adds up. "end" is the hours, plus those of any work that comes first."""
Allowed = Callable[[Sequence[str]], Sequence[str]]


def spent(job: HourlyJob) -> int:
    """Return what a job has cost so far, counting materials at their price in coin."""
    return job.progress.materials * job.plan.rules.materials_price + job.progress.coin


def hour_cost(job: HourlyJob) -> int:
    """Return the price in coin of one hour's materials."""
    return job.plan.attempt_cost * job.plan.rules.materials_price


class Waste(NamedTuple):
    """Dice that are rolled for materials, each pip of which costs `price`."""

    pool: Pool
    price: int


class Mode(NamedTuple):
    """A state of the chain: everything that affects a job's future, apart from the work that remains."""

    edge: int
    excelled: bool
    marred: bool
    pending: Pending

    @property
    def mint(self) -> bool:
        return self.excelled and not self.marred


class Hour(NamedTuple):
    """One outcome of an attempt. `distance` is how much nearer it brings the target."""

    chance: Fraction
    distance: int
    work: int
    to: Mode


@dataclass(frozen=True)
class Penalty:
    """One Bad Thing: the mode that it leads `to`, a fixed `cost`, and any `dice` that add to the cost."""

    to: Mode
    cost: int = 0
    dice: Waste | None = None

    @cached_property
    def costs(self) -> dict[int, float]:
        """The chance of each cost."""
        if not self.dice:
            return {self.cost: 1.0}
        return {self.cost + total * self.dice.price: float(p) for total, p in totals(self.dice.pool).items()}

    @cached_property
    def mean(self) -> float:
        if not self.dice:
            return self.cost
        return self.cost + self.dice.price * self.dice.pool.size * (self.dice.pool.sides + 1) / 2


class Chain:
    """The modes that a job can reach with the `allowed` Bad Things, and the steps between them.

    Mint is tracked only if `watched` is set, since that adds modes. If the job's doubling ends, this chain
    covers the doubled hours and `later` covers the rest. The two have the same modes.
    """

    def __init__(self, job: HourlyJob, allowed: Allowed, watched: bool, noise_price: int = 0) -> None:
        self.job, self.rate = job, hour_cost(job)
        self.watched = watched and job.plan.activity == "craft" and job.plan.take_mint
        self.start = self.mode(job.progress)
        self.hours: dict[Mode, list[Hour]] = {}  # The modes that roll.
        self.penalties: dict[Mode, dict[str, Penalty]] = {}  # The modes that choose.
        self.modes = [self.start]
        endless = replace(job.plan, target=10**9)
        for mode in self.modes:  # The list grows as modes are found.
            probe = HourlyJob(endless, Progress(**mode._asdict()))
            if isinstance(need := probe.need, Choice):
                self.penalties[mode] = {
                    thing: self._penalty(probe.advance(thing), noise_price if thing == "noise" else 0)
                    for thing in allowed(need.options)
                }
            elif mode.pending:
                self.penalties[mode] = {"waste": self._penalty(probe, 0)}
            else:
                after = [(p, probe.advance(outcome)) for outcome, p in job.plan.chances(mode.edge).items()]
                self.hours[mode] = [
                    Hour(p, probe.remaining - j.remaining, j.progress.work, self.mode(j.progress))
                    for p, j in after
                ]
            onward = [step.to for step in self.hours.get(mode) or self.penalties[mode].values()]
            self.modes += [to for to in dict.fromkeys(onward) if to not in self.modes]
        hours = [hour for row in self.hours.values() for hour in row]
        # Every hour's distance is a multiple of `unit`, and none goes further than `reach`.
        self.unit, self.reach = gcd(*(h.distance for h in hours)), max(h.distance for h in hours)
        self.later = Chain(job.undoubled(), allowed, watched, noise_price) if self.doubled_hours else None

    @property
    def doubled_hours(self) -> int:
        """The hours before `later` takes over, or 0 if it never does."""
        return self.job.progress.doubled_hours or 0

    @property
    def length(self) -> int:
        return max(0, -(-self.job.remaining // self.unit))

    def penalty_at(self, mode: Mode) -> Penalty:
        """Return the one Bad Thing that is taken in a mode, or a harmless one if none is due."""
        (penalty,) = self.penalties.get(mode, {"": Penalty(mode)}).values()
        return penalty

    def at(self, job: HourlyJob) -> "Chain":
        """Return this chain, starting from a later point of the same job."""
        if self.later and not job.plan.doubled:
            return self.later.at(job)
        moved = copy(self)
        moved.job, moved.start = job, self.mode(job.progress)
        moved.later = self.later.at(job.undoubled()) if self.later and moved.doubled_hours else None
        return moved

    @classmethod
    def taking(cls, job: HourlyJob, things: Sequence[str], watched: bool = False, noise: int = 0) -> "Chain":
        """Return the chain for Bad Things taken in this order of preference. Like jobs share its steps."""
        plan, now = job.plan, job.progress
        # The cache holds the job, so no other rules can come to have this id.
        kind = id(plan.rules), plan.activity, plan.edu, plan.dex, plan.doubled, plan.take_mint
        state = now.edge, now.excelled, now.marred, now.pending, bool(now.doubled_hours)
        return _cached_chain(Keyed((kind, state), job), tuple(things), watched, noise).at(job)

    def mode(self, state: Progress | Mode) -> Mode:
        excelled = self.watched and state.excelled and not state.marred
        return Mode(state.edge, excelled, state.marred, state.pending)

    def advisable(self, mode: Mode) -> list[bool]:
        """Return whether advice may pick each of a mode's Bad Things.

        Mint is worth more than marring saves, so advice mars only an item whose Mint has been declined.
        """
        things = self.penalties[mode]
        return [thing != "mar" or len(things) == 1 or not self.job.plan.take_mint for thing in things]

    @cached_property
    def dearest(self) -> int:
        """The most that one Bad Thing can cost."""
        return max((max(p.costs) for options in self.penalties.values() for p in options.values()), default=0)

    def _penalty(self, job: HourlyJob, price: int) -> Penalty:
        if job.progress.pending is None:
            return Penalty(self.mode(job.progress), spent(job) + price)
        roll = job.need
        assert isinstance(roll, Roll)
        least, pip = job.advance((1,) * roll.count), job.plan.rules.materials_price
        dice = Waste(Pool(roll.count, roll.sides), pip)
        return Penalty(self.mode(least.progress), spent(least) - roll.count * pip, dice)


@lru_cache(maxsize=512)
def _cached_chain(job: Keyed[HourlyJob], things: tuple[str, ...], watched: bool, noise: int) -> Chain:
    return Chain(job.value, lambda options: [first_allowed(things, options)], watched, noise)


def first_allowed(standing: Sequence[str], options: Sequence[str]) -> str:
    """Return the first Bad Thing in `standing` that is allowed now, or injury if none is."""
    return next((thing for thing in standing if thing in options or thing == "best"), "injury")


Steps = dict[Mode, dict[tuple[int, Mode, tuple[int, ...], Waste | None], Fraction]]
Weigh = Callable[[Fraction, tuple[int, ...], Waste | None], Any]


def hours_after_waiting(hours: int, ahead: Distribution | None) -> dict[int, float]:
    """Return the chance of each number of these `hours` being left after the work `ahead`."""
    left: dict[int, float] = defaultdict(float)
    for wait, chance in ahead.as_table().items() if ahead else [(0, 1.0)]:
        left[max(hours - ceil(wait), 0)] += chance
    return left


@dataclass(frozen=True)
class Opening:
    """The doubled hours that come before a walk of ordinary work. Any work `ahead` uses them up first."""

    walk: "Walk"
    hours: int
    ahead: Distribution | None
    marks: tuple[Mark, ...]
    unit: int  # How far one unit of this walk's distance is in the ordinary walk's.

    @cached_property
    def worked(self) -> dict[int, float]:
        """The chance of each number of doubled hours that the job gets."""
        return hours_after_waiting(self.hours, self.ahead)

    @cached_property
    def chances(self) -> "Chances":
        from craftwright.rulesets.hourly.odds.opening import Chances  # Only this needs NumPy.

        return Chances.after(self.walk, self.worked)

    @cached_property
    def p_unfinished(self) -> float:
        """The chance that the job outlasts its doubled hours."""
        return float(self.chances.total(self.worked).sum())


@dataclass(frozen=True)
class Walk:
    """A chain whose Bad Things are all decided, as a random walk that must cover `length`.

    Each step has a distance, the next mode, its marks and any dice. Marks are the amounts that the walk
    adds up, such as hours or cost.
    """

    steps: Steps  # Any dice add to the cost, which is the last mark.
    start: Mode
    length: int
    rough: bool  # For the status: solved in ordinary floats, and refused unless that is instant.
    opening: Opening | None = None

    @classmethod
    def of(
        cls, chain: Chain, marks: Sequence[Mark], rough: bool = False, ahead: Distribution | None = None
    ) -> "Walk":
        """Build the walk of a whole job. The work `ahead` matters only if the job's doubling ends."""
        walk = cls.of_one_pace(chain, marks, rough)
        if not chain.later or not walk.length:
            return walk
        opening = Opening(walk, chain.doubled_hours, ahead, tuple(marks), chain.unit // chain.later.unit)
        return replace(cls.of_one_pace(chain.later, marks, rough), opening=opening)

    @classmethod
    def of_one_pace(cls, chain: Chain, marks: Sequence[Mark], rough: bool = False) -> "Walk":
        """Build the walk of a job as if its doubling never changed."""
        steps: Steps = {}
        for mode in [*([chain.start] if chain.start.pending else []), *chain.hours]:
            row = steps[mode] = defaultdict(Fraction)
            # A job that starts at a choice takes a first step of no time to get through it.
            for hour in chain.hours.get(mode, [Hour(Fraction(1), 0, 0, mode)]):
                worked = int(mode in chain.hours)
                penalty = chain.penalty_at(hour.to)
                cost = worked * chain.rate + penalty.cost
                amounts = {"hours": worked, "end": worked, "cost": cost, "work": hour.work}
                made = tuple(amounts[mark] for mark in marks)
                dice = penalty.dice if "cost" in marks else None
                row[hour.distance // chain.unit, penalty.to, made, dice] += hour.chance
        return cls(steps, chain.start, chain.length, rough)

    @cached_property
    def reach(self) -> int:
        """The longest step."""
        return max(distance for steps in self.steps.values() for distance, *_ in steps)

    def rows(self, weigh: Weigh) -> dict[Mode, dict[tuple[int, Mode], Any]]:
        """Return the total weight of the steps from each mode, by distance and next mode."""
        rows: dict[Mode, dict[tuple[int, Mode], Any]] = {mode: {} for mode in self.steps}
        for mode, steps in self.steps.items():
            for (distance, to, marks, dice), chance in steps.items():
                rows[mode][distance, to] = rows[mode].get((distance, to), 0) + weigh(chance, marks, dice)
        return rows

    def leaps(self, weigh: Weigh) -> dict[Mode, dict[tuple[int, Mode], Any]]:
        """Return `rows` with the steps of no distance merged into those that follow, by Gauss-Jordan."""
        rows = self.rows(weigh)
        for mode, row in rows.items():
            if (loop := row.pop((0, mode), None)) is not None:
                repeats = 1 / (1 - loop)
                row.update({way: weight * repeats for way, weight in row.items()})
            for other in rows.values():
                if (entry := other.pop((0, mode), None)) is not None:
                    for way, weight in row.items():
                        other[way] = other.get(way, 0) + entry * weight
        return rows

    def hours_a_length(self) -> float:
        """Return the long-run mean hours for each unit of length. The walk's first mark must be hours."""
        # Complex-step differentiation: a tiny imaginary part carries each leap's mean time.
        leaps = self.leaps(lambda chance, marks, _: float(chance) * complex(1, 1e-30 * marks[0]))
        settled = leaps[next(iter(leaps[self.start]))[1]]
        time = sum(weight.imag for weight in settled.values()) * 1e30
        return float(time / sum(way[0] * weight.real for way, weight in settled.items()))


def hours_at_two_paces(doubled_hours: int, if_doubled: float, if_ordinary: float) -> float:
    """Estimate a job's hours when doubling ends, from its hours if always doubled and if never doubled."""
    if if_doubled <= doubled_hours:
        return if_doubled
    return doubled_hours + (1 - doubled_hours / if_doubled) * if_ordinary


def rough_hours(job: HourlyJob, standing: Sequence[str]) -> float:
    """Estimate a job's hours from its long-run pace. This is quick, and needs no NumPy."""
    if doubled_hours := job.progress.doubled_hours:
        paces = job.under_lasting_conditions(), job.undoubled()
        return hours_at_two_paces(doubled_hours, *(rough_hours(each, standing) for each in paces))
    lasting = [thing for thing in standing if thing not in ("mar", "best")]
    walk = Walk.of(Chain.taking(job, lasting), ["hours"])
    return walk.length * walk.hours_a_length()


def check_length(job: HourlyJob, standing: Sequence[str]) -> None:
    """Refuse a job that would never end, or that would take more than `MAX_JOB_HOURS`."""
    plan = job.plan
    if refusal := plan.why_hopeless():
        raise refusal
    # Most jobs are far inside the limit even if every hour is slighted and yields the least that it can.
    slighted = plan.chances(-plan.rules.bad_things.injury_slight)
    if job.remaining < MAX_JOB_HOURS * sum(float(p) for outcome, p in slighted.items() if plan.work[outcome]):
        return
    try:
        hours = rough_hours(job, standing)
    except ZeroDivisionError:  # The chance of progress is too small for a float.
        hours = float("inf")
    if not 0 <= hours <= MAX_JOB_HOURS:
        cause = f"This job would take more than the limit of {MAX_JOB_HOURS:,} hours."
        raise TooLarge(cause, "Choose something smaller, a better crafter, or downtime.")
