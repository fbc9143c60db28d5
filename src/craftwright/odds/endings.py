"""The odds of a workshop job, and the best split of its diamonds, by playing out every way it can go."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import comb, fsum
from typing import Literal

from craftwright.core.dice import Pool, faces_for, totals
from craftwright.core.needs import Choice, Roll
from craftwright.odds.distribution import Distribution
from craftwright.odds.goal import Goal, plain_complexity
from craftwright.workshop.build import BuildJob
from craftwright.workshop.job import Job, Result

Fast = int | Literal["best"] | None


@dataclass(frozen=True)
class Endings:
    """Every result that a job can have, with its chance. `wage` is what hired help costs an hour."""

    job: Job
    results: tuple[tuple[Result, float], ...]
    wage: Fraction = Fraction(0)

    def chance(self, happens: Callable[[Result], object]) -> float:
        return min(fsum(chance for result, chance in self.results if happens(result)), 1.0)

    def of(self, figure: Callable[[Result], Fraction | int | None]) -> Distribution | None:
        """The distribution of a figure, or None if the figure is unknown."""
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

    @cached_property
    def wages(self) -> Distribution | None:
        return self.of(self._wages)

    @cached_property
    def profit(self) -> Distribution | None:
        return self.of(
            lambda r: (
                None if r.value is None or r.materials is None else r.value - r.materials - self._wages(r)
            )
        )

    def _wages(self, result: Result) -> Fraction:
        return self.wage and self.wage * (result.hours - (result.design_hours or 0))

    def gain(self, result: Result) -> int:
        """What a result adds to the plain article, in the measure that its maker cares about."""
        if result.restored is not None:
            return result.restored
        return (
            result.quality_change
            if result.complexity is None
            else result.complexity - plain_complexity(self.job)
        )

    @property
    def mean_gain(self) -> float:
        return fsum(self.gain(result) * chance for result, chance in self.results)

    def chance_of(self, goal: Goal) -> float | None:
        if not goal.is_set:
            return None
        return self.chance(
            lambda result: (
                (goal.hours is None or result.hours <= goal.hours)
                and (
                    goal.quality_change is None
                    or (not result.junk and self.gain(result) >= goal.quality_change)
                )
            )
        )


@dataclass(frozen=True)
class Split:
    """What comes of spending so many diamonds on speed."""

    fast: int
    hours: float
    value: float | None
    gain: float
    chance: float | None

    def score(self, goal: Goal) -> tuple[float, ...]:
        worth = self.gain if self.value is None else self.value
        return (
            round(self.chance or 0, 12),
            round(worth / self.hours if goal.per_day else worth, 12),
            self.fast,
        )


def endings(job: Job, fast: Fast = None, goal: Goal | None = None) -> Endings:
    return Endings(job, tuple(_play_out(job, fast, goal or Goal(), 1.0, {})))


def splits(job: Job, goal: Goal) -> list[Split]:
    """Every way to split the diamonds that the job waits with, the best first. A tie goes to the faster."""
    assert isinstance(job.need, Choice)
    options = []
    for option in job.need.options:
        ends = endings(job.advance(option))
        value = ends.value
        options.append(
            Split(
                int(option),
                ends.hours.mean,
                value.mean if value else None,
                ends.mean_gain,
                ends.chance_of(goal),
            )
        )
    return sorted(options, key=lambda split: split.score(goal), reverse=True)


def fast_choice(job: Job, need: Choice, fast: Fast, goal: Goal) -> str:
    """The diamonds that a standing choice spends on speed."""
    return str(splits(job, goal)[0].fast if fast == "best" else min(fast or 0, len(need.options) - 1))


def idle_sizes(job: Job, goal: Goal) -> set[str]:
    """The rolled sizes that cannot change the best split.

    A size matters only through a deadline, or by its worth beside any stones.
    """
    matters = {"ounces": goal.per_day and job.plan.article.stones, "days": goal.hours is not None}
    return {size for size in matters if not matters[size]}


def _play_out(
    job: Job, fast: Fast, goal: Goal, chance: float, chosen: dict[object, str]
) -> Iterator[tuple[Result, float]]:
    need = job.need
    if need is None:
        yield job.result, chance
    elif isinstance(need, Choice):  # Fate is the table's to spend, so the odds leave it unspent.
        idle = idle_sizes(job, goal)
        case = tuple(answer for answer in job.answers.items() if answer[0] not in idle)
        if case not in chosen:
            chosen[case] = fast_choice(job, need, fast, goal) if need.purpose == "fast" else "0"
        yield from _play_out(job.advance(chosen[case]), fast, goal, chance, chosen)
    else:
        for faces, part in _throws(job, need):
            if part:
                yield from _play_out(job.advance(faces), fast, goal, chance * float(part), chosen)


def _throws(job: Job, roll: Roll) -> list[tuple[tuple[int, ...], Fraction]]:
    """One throw for each set of throws that the rules cannot tell apart, with that set's chance."""
    if roll.purpose in ("test", "design"):
        target = (job.plan.design_target if roll.purpose == "design" else None) or job.plan.target
        levels: dict[str, list[int]] = {}
        for face in range(1, roll.sides + 1):
            levels.setdefault(target.level(face), []).append(face)
        return [((faces[0],), Fraction(len(faces), roll.sides)) for faces in levels.values()]
    if roll.purpose in ("masterwork", "insight"):
        number = job.insight_target if isinstance(job, BuildJob) else job.plan.stars
        hit, n = Fraction(min(number, roll.sides), roll.sides), roll.count
        return [
            ((1,) * k + (roll.sides,) * (n - k), comb(n, k) * hit**k * (1 - hit) ** (n - k))
            for k in range(n + 1)
        ]
    return [
        (faces_for(roll, total), chance) for total, chance in totals(Pool(roll.count, roll.sides)).items()
    ]
