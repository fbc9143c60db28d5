"""A ruleset's part in the party's plan: the ways in which a want can be had, and how each may go."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Generic, NamedTuple

from craftwright.campaign.state.bench_queries import ArtisanT, CharacterT, ItemT, JobRecordT
from craftwright.campaign.state.records import COIN, Holder, Want, Worker
from craftwright.campaign.state.view import View
from craftwright.core.model import Document, Keyed
from craftwright.engine.prospect import Prospect
from craftwright.engine.ruleset import ChoicesT, Job, JobT

Forecast = Keyed[Callable[[], Prospect | None]]
"""A cache key, and a function that computes a prospect once the transaction has ended."""


def promised(view: View, job: Job, choices: Document, forecast: Forecast) -> Forecast:
    """Return the forecast of an artisan's job, which takes just the hours that they promise."""
    hours = partial(view.bench.promised_hours, job, choices)

    def work_out() -> Prospect | None:
        prospect = forecast.value()
        return prospect and prospect.in_exactly(hours())

    return Keyed(("promised", forecast.key), work_out)


class Offer(NamedTuple):
    """One way to make one want: the `fields` of the command, and `terms` that say them in a few words."""

    fields: Document
    terms: str
    forecast: Forecast
    opening: Forecast | None = None  # If it is the maker's very next job, and that would make a difference.


class Manner(NamedTuple):
    """One way for a crafter to work on all their jobs, such as alone or with a helper.

    Attributes:
        offers: For each want, how they would make it in this way, or None if they cannot.
        calmer: The same offers without hurrying. A plan uses these if it has time to spare.
    """

    offers: Sequence[Offer | None]
    helper: str | None = None
    stock: Fraction = Fraction(0)
    calmer: Sequence[Offer | None] | None = None


class Outfitter(ABC, Generic[JobT, JobRecordT, ItemT, CharacterT, ArtisanT, ChoicesT]):
    """What the planner needs from a ruleset. Each method takes that ruleset's own kinds of record."""

    @abstractmethod
    def resolved(self, view: View, want: Want) -> Want:
        """Return the want with its catalogue name and batch `count`. Refuse one that makes no sense."""

    @abstractmethod
    def qualities(self, view: View, name: str) -> dict[str, str]:
        """Return the qualities that this thing can be made in, as a line asks for them, with their labels."""

    @abstractmethod
    def price(self, view: View, want: Want) -> Fraction | None:
        """Return the price of buying a want, or None if that is unknown."""

    @abstractmethod
    def is_met_by_buying(self, view: View, want: Want) -> bool: ...

    def funds(self, view: View) -> tuple[str, int]:
        """Return which part of a purse pays for work and can be shared, and one unit's value in coin."""
        return COIN, 1

    def stock(self, view: View, holder: Holder) -> Fraction:
        """Return the value of anything besides `funds` that someone can pay for their own work with."""
        return Fraction(0)

    @abstractmethod
    def manners(
        self,
        view: View,
        maker: CharacterT,
        wants: Sequence[Want],
        choices: ChoicesT,
        helpers: Sequence[Worker],
    ) -> list[Manner]:
        """List the ways in which a crafter could work on these wants, with the simplest first."""

    @abstractmethod
    def commissioned(self, view: View, artisan: ArtisanT, want: Want) -> Offer | None:
        """Return how an artisan would make a want, or None if they cannot."""

    @abstractmethod
    def on_order(self, job: JobT, choices: Document, want: Want) -> Prospect | None:
        """Return how an artisan's job, which is rolled on delivery, may turn out for a want."""

    @abstractmethod
    def under_way(self, view: View, record: JobRecordT, want: Want | None, who: str) -> Forecast:
        """Forecast one person's part in the rest of a started job. With no `want`, any result will do."""

    @abstractmethod
    def spent(self, view: View, record: JobRecordT) -> Fraction:
        """Return what a job has cost so far."""

    @abstractmethod
    def fills(self, view: View, item: ItemT, want: Want) -> bool:
        """Return whether an item with a want's name is good enough for it."""

    def least_price(self, view: View, want: Want) -> Fraction | None:
        """Return what a thing with a want's name must be worth to serve it. None if the name is enough."""
        return want.price

    @abstractmethod
    def could_fill(self, view: View, record: JobRecordT, want: Want) -> bool:
        """Return whether a job with a want's name is making a thing that could be good enough."""
