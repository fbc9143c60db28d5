"""The odds of a workshop job, and the best split of its diamonds, by playing out every way it can go.

Some rolls only set an amount, such as a jewel's weight. Those are not played out for every total. They are
played at their lowest total, and the others are worked out from what one more point adds.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import product
from math import fsum, lcm, prod
from typing import Any, NamedTuple, get_args

from craftwright.core.dice import Pool, totals
from craftwright.core.errors import TooLarge
from craftwright.core.needs import Choice, Roll
from craftwright.engine.distribution import Distribution
from craftwright.rulesets.workshop.options import Fast, WorkshopGoal, plain_complexity
from craftwright.rulesets.workshop.rules.job import Amount, Result, WorkshopJob

MAX_ENDINGS = 40_000
_ROUNDING = 1e-6  # A sum of distributions keeps six decimals.

Extras = tuple[tuple[int, float], ...]
"""Each number of points by which a roll can exceed its lowest total, with its chance."""
HoursLine = tuple[Fraction, tuple[tuple[Fraction, Extras], ...]]
"""A job's fewest hours, and for each roll that adds to them, the hours added per point and its `Extras`."""

_NO_EXTRA: Extras = ((0, 1.0),)


def design_left(result: Result, worked: Fraction) -> Fraction:
    return max(result.design_hours or worked, worked) - worked


class Rates(NamedTuple):
    """The hourly cost in wages and rent: during the `design`, and during the `making` that follows it."""

    design: Fraction = Fraction(0)
    making: Fraction = Fraction(0)

    def still_due(self, result: Result, worked: Fraction) -> Fraction:
        drawing = design_left(result, worked)
        return self.design * drawing + self.making * max(result.hours - worked - drawing, Fraction(0))


def _at_rate(rate: Fraction, result: Result) -> Fraction:
    return rate and rate * (result.hours - (result.design_hours or 0))


@dataclass(frozen=True)
class Endings:
    """Every result that a job can have, with its chance.

    `design_wage` is paid for each hour of design, and `wage` and `rent` for each hour after it. `ahead` is
    the hours of other work that comes first. `ingredients` is the worth of those used up.
    """

    job: WorkshopJob
    results: tuple[tuple[Result, float], ...]
    wage: Fraction = Fraction(0)
    ahead: Distribution | None = None
    rent: Fraction = Fraction(0)
    design_wage: Fraction = Fraction(0)
    ingredients: Fraction = Fraction(0)

    def chance(self, happens: Callable[[Result], object]) -> float:
        return min(fsum(chance for result, chance in self.results if happens(result)), 1.0)

    def of(self, figure: Callable[[Result], Fraction | int | None]) -> Distribution | None:
        """Return the distribution of one figure of the result, or None if that figure is unknown."""
        pairs = [(value, chance) for result, chance in self.results if (value := figure(result)) is not None]
        return Distribution.of(pairs) if len(pairs) == len(self.results) else None

    @cached_property
    def hours(self) -> Distribution:
        return Distribution.of((result.hours, chance) for result, chance in self.results)

    @cached_property
    def materials(self) -> Distribution | None:
        return self.of(lambda result: result.materials)

    @cached_property
    def value(self) -> Distribution | None:
        return self.of(lambda result: result.value)

    def _wages(self, result: Result) -> Fraction:
        return _at_rate(self.wage, result) + self.design_wage * (result.design_hours or 0)

    def _cost(self, result: Result) -> Fraction:
        return (result.materials or 0) + self._wages(result) + _at_rate(self.rent, result)

    @cached_property
    def wages(self) -> Distribution | None:
        return self.of(self._wages)

    @cached_property
    def rents(self) -> Distribution | None:
        return self.of(lambda result: _at_rate(self.rent, result))

    @cached_property
    def cost(self) -> Distribution | None:
        """Materials, wages and rent together, or None if the materials' cost is unknown."""
        return self.of(self._cost) if self.materials else None

    @cached_property
    def profit(self) -> Distribution | None:
        if not (self.value and self.materials):
            return None
        return self.of(lambda result: (result.value or 0) - self._cost(result) - self.ingredients)

    def gain(self, result: Result) -> int:
        """Return what a result adds to a plain one: quality, Complexity, effect or points restored."""
        if result.restored is not None:
            return result.restored
        if result.complexity is not None:
            return result.complexity - plain_complexity(self.job)
        trade = self.job.plan.trade
        if trade.effect:
            return result.effect or 0
        if trade.success_value and not trade.has_quality:
            return result.mws
        return result.quality_change

    @property
    def mean_gain(self) -> float:
        return fsum(self.gain(result) * chance for result, chance in self.results)

    @property
    def finer(self) -> float:
        return self.chance(lambda result: not result.junk and self.gain(result) > 0)

    def chance_of(self, goal: WorkshopGoal) -> float | None:
        def meets(r: Result) -> float:
            if goal.quality_change is not None and (r.junk or self.gain(r) < goal.quality_change):
                return 0
            if goal.hours is None:
                return 1
            if self.ahead is None:
                return r.hours <= goal.hours
            return self.ahead.at_most(float(goal.hours - r.hours) + _ROUNDING)

        return min(fsum(meets(r) * chance for r, chance in self.results), 1.0) if goal.is_set else None


class Split(NamedTuple):
    """The expected result of spending `fast` diamonds on speed. `chance` is that of meeting the goal."""

    fast: int
    hours: float
    value: float | None
    gain: float
    chance: float | None

    def score(self, goal: WorkshopGoal) -> tuple[float, ...]:
        worth = self.gain if self.value is None else self.value
        if goal.per_day:
            worth /= self.hours
        # Significant figures, so that rounding error breaks no tie however dear the article is.
        return round(self.chance or 0, 12), float(f"{worth:.12g}"), self.fast


class Course(NamedTuple):
    """One path through a job's tests and choices. `job` is settled, with every amount at its lowest.

    For each amount, `rolls` names the roll that sets it, and `extras` has the chance of each total above the
    lowest. The amounts are independent of each other.
    """

    job: WorkshopJob
    chance: float
    rolls: dict[Amount, str]
    extras: dict[Amount, Extras]

    def _raised(self, amount: Amount, extra: int) -> "Course":
        if not extra or amount not in self.rolls:
            return self
        job, purpose = self.job, self.rolls[amount]
        return self._replace(job=type(job)(job.plan, job.answers | {purpose: (*job.answers[purpose], extra)}))

    def rise(self, amount: Amount, figure: str) -> Fraction:
        """Return what one more point of an amount adds to a figure of the result."""
        least = getattr(self.job.result, figure)
        return Fraction(0) if least is None else getattr(self._raised(amount, 1).job.result, figure) - least

    def hours_line(self) -> HoursLine:
        timed = [amount for amount in self.extras if amount in ("hours", "delay")]
        return self.job.result.hours, tuple((self.rise(a, "hours"), self.extras[a]) for a in timed)

    def results(self, apart: Sequence[Amount]) -> Iterator[tuple[Result, float]]:
        def extras(amount: Amount) -> Sequence[tuple[Fraction | int, float]]:
            every = self.extras.get(amount, _NO_EXTRA)
            if amount in apart or len(every) == 1:
                return every
            return [(Fraction(fsum(extra * chance for extra, chance in every)), 1.0)]

        if not self.rolls:
            yield self.job.result, self.chance
            return
        least = self.job.result
        day, delay = self.rise("hours", "hours"), self.rise("delay", "hours")
        timings = product(extras("hours"), extras("delay"))
        hours = [(least.hours + day * m + delay * n, p * q) for (m, p), (n, q) in timings]
        # Value is not linear in the points that a flaw costs, so those are never replaced by their mean.
        for depth, p in self.extras.get("quality", _NO_EXTRA):
            flawed = self._raised("quality", depth)
            result = flawed.job.result
            cost, worth = flawed.rise("money", "materials"), flawed.rise("money", "value")
            money = [
                (_plus(result.materials, cost * n), _plus(result.value, worth * n), r)
                for n, r in extras("money")
            ]
            for (time, q), (materials, value, r) in product(hours, money):
                yield replace(result, hours=time, materials=materials, value=value), self.chance * p * q * r


def _plus(figure: Fraction | None, more: Fraction) -> Fraction | None:
    return None if figure is None else figure + more


def endings(
    job: WorkshopJob, fast: Fast, goal: WorkshopGoal, apart: Sequence[Amount] = get_args(Amount)
) -> Endings:
    """Work out every way that a job can end, spending diamonds on speed as `fast` says.

    An amount that is left out of `apart` is taken at its mean. That is quicker, and means stay exact.
    """
    found = courses(job, fast, goal)
    _check_count(sum(prod(len(c.extras.get(amount, _NO_EXTRA)) for amount in apart) for c in found))
    return Endings(job, tuple(ending for course in found for ending in course.results(apart)))


def hours_and_means(job: WorkshopJob, fast: Fast, goal: WorkshopGoal) -> tuple[Distribution, Endings]:
    """Return the exact distribution of a job's hours, and its endings with each amount at its mean."""
    found = courses(job, fast, goal)
    lines: dict[HoursLine, float] = defaultdict(float)
    for course in found:
        lines[course.hours_line()] += course.chance
    _check_count(sum(prod(len(extras) for _, extras in rolls) for _, rolls in lines))
    hours = []
    for (least, rolls), chance in lines.items():
        # Whole numbers of a small unit are as exact as fractions, and far quicker.
        unit = lcm(least.denominator, *(rise.denominator for rise, _ in rolls))
        sums = [(int(least * unit), chance)]
        for rise, extras in rolls:
            step = int(rise * unit)
            sums = [(total + step * extra, p * q) for total, p in sums for extra, q in extras]
        hours += [(total / unit, p) for total, p in sums]
    return Distribution.of(hours), Endings(job, tuple(end for course in found for end in course.results(())))


def _check_count(count: int) -> None:
    if count > MAX_ENDINGS:
        cause = f"This job can end in {count:,} ways, and odds are worked out for up to {MAX_ENDINGS:,}."
        remedy = "Give its ounces or days, ask again once they are rolled, or use smaller dice in the pack."
        raise TooLarge(cause, remedy)


def _split(fast: int, ends: Endings, goal: WorkshopGoal) -> Split:
    value = ends.value.mean if ends.value else None
    return Split(fast, ends.hours.mean, value, ends.mean_gain, ends.chance_of(goal))


def splits(job: WorkshopJob, goal: WorkshopGoal) -> list[Split]:
    """Return every way to split the job's diamonds, the best first. A tie goes to the faster."""
    assert isinstance(job.need, Choice)
    options = [
        _split(int(option), endings(job.advance(option), None, goal), goal) for option in job.need.options
    ]
    return sorted(options, key=lambda split: split.score(goal), reverse=True)


def fast_choice(job: WorkshopJob, need: Choice, fast: Fast, goal: WorkshopGoal) -> str:
    """Return how many diamonds go on speed, for a player who chose `fast` in advance."""
    return str(splits(job, goal)[0].fast if fast == "best" else min(fast or 0, len(need.options) - 1))


def courses(job: WorkshopJob, fast: Fast, goal: WorkshopGoal) -> list[Course]:
    """Return every course that a job can take. A few dozen hold the whole joint distribution."""
    return list(_play_out(Course(job, 1.0, {}, {}), fast, goal))


def _play_out(so_far: Course, fast: Fast, goal: WorkshopGoal) -> Iterator[Course]:
    """Yield every course that continues from `so_far`."""
    job, chance, rolls, extras = so_far
    need = job.need
    if need is None:
        yield so_far
    elif isinstance(need, Roll):
        if amount := job.amount(need):
            throws = [((1,) * need.count, 1.0)]
            rolls = rolls | {amount: need.purpose}
            extras = extras | {amount: _extras(Pool(need.count, need.sides))}
        else:
            throws = job.throws(need)
        for faces, part in throws:
            yield from _play_out(Course(job.advance(faces), chance * part, rolls, extras), fast, goal)
    elif need.purpose == "fast" and fast == "best":
        yield from _best_courses(so_far, need, goal)
    else:  # Fate is the table's to spend, so the odds leave it unspent.
        answer = fast_choice(job, need, fast, goal) if need.purpose == "fast" else "0"
        yield from _play_out(so_far._replace(job=job.advance(answer)), fast, goal)


def _extras(pool: Pool) -> Extras:
    return tuple((total - pool.size, float(chance)) for total, chance in totals(pool).items())


def _best_courses(so_far: Course, need: Choice, goal: WorkshopGoal) -> Iterator[Course]:
    """Yield the courses that follow the best split of diamonds, which can depend on the amounts rolled.

    Rolled hours change the best split only if there is a deadline, and rolled money only if the aim is value
    a day. So the totals of each are grouped into runs that share a best split.
    """
    job, chance, rolls, extras = so_far
    options = [list(_play_out(Course(job.advance(o), 1.0, rolls, extras), None, goal)) for o in need.options]
    at_least = [Endings(job, tuple((c.job.result, c.chance) for c in found)) for found in options]
    least = [_split(fast, ends, goal) for fast, ends in enumerate(at_least)]
    # Once the diamonds are split, the masterwork roll leaves the hours alone.
    lines = [(c.job.result.hours, c.rise("hours", "hours")) for c, *_ in options if goal.hours is not None]
    worths = [fsum(c.rise("money", "value") * c.chance for c in found) for found in options if goal.per_day]

    def late(extra: int) -> list[int]:
        return [n for n, (hours, rise) in enumerate(lines) if hours + rise * extra > (goal.hours or 0)]

    def best(too_late: list[int], extra: int) -> int:
        sized = [split._replace(chance=0) if split.fast in too_late else split for split in least]
        if worths and extra:
            sized = [s._replace(value=(s.value or 0) + worths[s.fast] * extra) for s in sized]
        return max(sized, key=lambda split: split.score(goal)).fast

    for too_late, hours, p in _runs(extras.get("hours", _NO_EXTRA), late):
        for fast, money, q in _runs(extras.get("money", _NO_EXTRA), partial(best, too_late)):
            for course in options[fast]:
                share = chance * p * q * course.chance
                yield Course(course.job, share, rolls, {"hours": hours, "money": money})


def _runs(extras: Extras, key: Callable[[int], Any]) -> Iterator[tuple[Any, Extras, float]]:
    """Group extras into runs with equal `key`, and yield each run's key, conditional extras and chance.

    Equal keys must be adjacent, because the runs are found by binary search.
    """
    first = key(extras[0][0])
    if first == key(extras[-1][0]):
        yield first, extras, 1.0
        return
    end = bisect_left(extras, True, key=lambda extra: key(extra[0]) != first)
    for part in (extras[:end], extras[end:]):
        share = fsum(chance for _, chance in part)
        for found, run, chance in _runs(tuple((extra, p / share) for extra, p in part), key):
            yield found, run, chance * share
