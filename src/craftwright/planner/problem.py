"""The planner's input, a `Problem`, and its output, a `Plan`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from math import prod
from typing import Any, NamedTuple

from numpy.typing import NDArray

from craftwright.engine.distribution import Distribution
from craftwright.engine.prospect import Prospect

Array = NDArray[Any]
Tick = Callable[[], None]
"""Called often during a search. It may raise, which stops the search."""


def total_hours(prospects: Iterable[Prospect]) -> Distribution:
    """Return the distribution of the hours that these jobs take, one after another."""
    return reduce(Distribution.plus, (p.hours for p in prospects), Distribution.of([(0, 1.0)]))


def in_time(prospects: Sequence[Prospect], hours: float) -> float:
    """Return the chance that jobs done one after another all fill their wants within these hours."""
    return total_hours(prospects).at_most(hours + 1e-6) * prod(p.fills for p in prospects)


@dataclass(frozen=True, eq=False)
class Way:
    """One maker, with one helper or none and one manner of working, for all that they are given.

    A maker's first way is their plainest. `people` are the numbers of those whom the way keeps busy.
    """

    maker: int
    people: tuple[int, ...]
    hours: float
    prospects: Sequence[Prospect | None]  # One for each want, or None where this way cannot make it.
    opening: Sequence[Prospect | None] | None = None  # The same, if the very next roll has an edge.
    ahead: tuple[Prospect, ...] = ()  # The maker's present queue.
    wanted: int = 0  # How many jobs of that queue must be done, to finish those that are on the list.
    aside: float = 0  # The mean cost of the jobs in that queue which are not on the list.
    budgeted: tuple[Prospect, ...] = ()  # The queue as the budget sees it, where those jobs are free.
    stock: float = 0  # What the maker can pay with, besides coin.
    supplies: Sequence[float] = ()  # The part of each want's cost that buys ingredients and tools.
    takes_fees: bool = False  # Whether the maker is an artisan.
    calmer: "Callable[[], Way] | None" = None  # The same without haste, for a plan that has time to spare.

    @cached_property
    def likeness(self) -> object:
        """A cache key that is equal for ways with the same possible loads."""
        return self.hours, *self.prospects, self.ahead, self.wanted

    @cached_property
    def idle(self) -> float:
        """The chance that the maker is ready, if they are given nothing more."""
        return in_time(self.ahead[: self.wanted], self.hours)


@dataclass(frozen=True)
class Problem:
    """The wants, the ways to make them, and the party's money.

    `prices` has what each want costs to buy, or None if it is not sold. `coin` is all that the party can
    share out.

    Where coin cannot pay for work, `cash` is the part of `coin` that is real coin. Only that part pays for
    purchases and fees. The rest is materials, which pay for the party's own work.
    """

    prices: Sequence[float | None]
    ways: Sequence[Way]
    coin: float
    budget: float | None = None
    smallest_coin: float = 1
    cash: float | None = None

    @property
    def spendable(self) -> float:
        """The most that can go on purchases and fees."""
        return self.coin if self.cash is None else self.cash

    @cached_property
    def makers(self) -> list[list[Way]]:
        """The ways, grouped by maker."""
        by_maker: dict[int, list[Way]] = {}
        for way in self.ways:
            by_maker.setdefault(way.maker, []).append(way)
        return list(by_maker.values())

    @cached_property
    def people(self) -> int:
        """How many makers and helpers there are."""
        return 1 + max((person for way in self.ways for person in way.people), default=0)

    def prospects_of(self, want: int) -> list[Prospect]:
        return [prospect for way in self.ways if (prospect := way.prospects[want])]


class Load(NamedTuple):
    """The wants that one way is given, by their places in the list."""

    way: Way
    wants: tuple[int, ...]

    @property
    def prospects(self) -> list[Prospect]:
        first = [(self.way.opening or self.way.prospects)[want] for want in self.wants[:1]]
        return list(filter(None, [*first, *(self.way.prospects[want] for want in self.wants[1:])]))

    @property
    def supplies(self) -> float:
        """What is spent on ingredients and tools. That takes real coin, before any work begins."""
        return sum(self.way.supplies[want] for want in self.wants) if self.way.supplies else 0

    @property
    def queue(self) -> list[Prospect]:
        """Every job that the maker must finish for the plan to be ready."""
        return [*self.way.ahead, *self.prospects] if self.wants else list(self.way.ahead[: self.way.wanted])


Plan = tuple[Load, ...]
"""A load for each maker who has any. Everything else is bought."""


class Found(NamedTuple):
    """The best plan that a search met, if any, and the least value that any plan can have."""

    plan: Plan | None
    bound: float
    is_proved: bool


def wants_in(mask: int, among: Sequence[int]) -> tuple[int, ...]:
    """Return the wants that a mask picks out, where bit `n` stands for `among[n]`."""
    return tuple(want for bit, want in enumerate(among) if mask >> bit & 1)


def purchases(problem: Problem, plan: Plan) -> float:
    """Return the price of all the wants that a plan does not make."""
    made = {want for load in plan for want in load.wants}
    return sum(price or 0 for want, price in enumerate(problem.prices) if want not in made)


def paid_at_once(problem: Problem, plan: Plan) -> float:
    """Return what a plan spends in the shops as it starts, with its ingredients and tools."""
    return purchases(problem, plan) + sum(load.supplies for load in plan)


def cost_of(problem: Problem, plan: Plan) -> float:
    """Return a plan's mean cost, for what it buys and what it makes."""
    return purchases(problem, plan) + sum(prospect.cost for load in plan for prospect in load.prospects)
