"""The half of a ruleset's `Bench` that only reads. The other half is in `commands/bench.py`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cached_property, partial
from typing import Generic

from typing_extensions import TypeVar

from craftwright.campaign.state.effects import JobSize
from craftwright.campaign.state.records import (
    SHARED_RECORDS,
    Artisan,
    Character,
    Downtime,
    Item,
    JobRecord,
    Record,
    Town,
)
from craftwright.core.card import Table
from craftwright.core.errors import Illegal, Refusal
from craftwright.core.model import Document, Model, Report
from craftwright.core.verdict import Verdict
from craftwright.engine.choices import Advice
from craftwright.engine.distribution import Distribution
from craftwright.engine.pack import Pack
from craftwright.engine.ruleset import ArticleT, ChoicesT, JobT, Ruleset, RulesT
from craftwright.engine.timing import Outlook

ViewT = TypeVar("ViewT")  # Always `View`, which cannot be imported here because a view holds one of these.
# A ruleset names its own kinds of record for these. Code that serves any ruleset sees the defaults.
JobRecordT = TypeVar("JobRecordT", bound=JobRecord, default=JobRecord)
ItemT = TypeVar("ItemT", bound=Item, default=Item)
CharacterT = TypeVar("CharacterT", bound=Character, default=Character)
ArtisanT = TypeVar("ArtisanT", bound=Artisan, default=Artisan)


class SheetChange(Model):
    """One thing to change on a sheet, from `was` to `now`. For gear to be added, `was` is None."""

    what: str
    was: str | None
    now: str
    details: str = ""

    @property
    def instruction(self) -> str:
        details = f" ({self.details})" if self.details else ""
        if self.was is None:
            return f"Add {self.now} × {self.what}{details}."
        return f"{self.what}: change {self.was} to {self.now}{details}."


class BenchQueries(
    ABC, Generic[ViewT, JobT, JobRecordT, ItemT, CharacterT, ArtisanT, ChoicesT, RulesT, ArticleT]
):
    """The questions that a campaign asks of its ruleset. Each method takes the ruleset's own kinds of record.

    `records` extend the shared kinds of record, or add to them.
    """

    ruleset: Ruleset[JobT, ChoicesT, RulesT, ArticleT]
    records: tuple[type[Record], ...]
    keeps_stock = ranks = False
    abilities_heading: str

    @cached_property
    def kinds(self) -> dict[str, type[Record]]:
        return {cls.kind: cls for cls in SHARED_RECORDS + self.records}

    @abstractmethod
    def job(self, view: ViewT, record: JobRecordT) -> JobT:
        """Rebuild a stored job with its crafter's present skills and place. Refuse if they cannot do it."""

    @abstractmethod
    def artisan_job(self, view: ViewT, artisan: ArtisanT, name: str, price: Fraction | None) -> JobT:
        """Build the job by which an artisan would make an article. Refuse if they cannot make it."""

    @abstractmethod
    def promised_hours(self, job: JobT, choices: Document) -> int:
        """Return the hours that an artisan promises a job in: what it takes on average, rounded up."""

    @abstractmethod
    def made_fields(self, job: JobT) -> Document:
        """Return the fields of the item that a finished job has made."""

    @abstractmethod
    def progress(self, view: ViewT, record: JobRecordT) -> tuple[float, str]:
        """Return how far a job has come, as a fraction and in words."""

    @abstractmethod
    def job_size(self, view: ViewT, record: JobRecordT) -> JobSize:
        """Return how big a new job is, for a preview."""

    @abstractmethod
    def hindrance(self, view: ViewT, record: JobRecordT) -> Refusal | None:
        """Return why a job cannot go on, or None if it can."""

    def is_urgent(self, record: JobRecordT) -> bool:
        """Return whether a job has a question that must be answered before its crafter does anything else."""
        return False

    def rolls_ahead(self, record: JobRecordT) -> bool:
        """Return whether the job's next roll is for an hour that has not been worked yet."""
        return False

    def yields(self, record: JobRecordT) -> bool:
        """Return whether the job produces materials, which another job may be waiting for."""
        return False

    def is_implausible(self, view: ViewT, item: ItemT) -> bool:
        """Return whether an item's price is so high that the GM must agree to its sale."""
        return False

    def most_needed(self, view: ViewT, record: JobRecordT) -> tuple[Fraction, Fraction]:
        """Return the most hours and coin that the rest of a job with helpers can take."""
        raise NotImplementedError

    def means(self, view: ViewT, character: Character) -> Fraction:
        """Return the value, in coin, of all that a character can pay for jobs with."""
        return character.coin

    @abstractmethod
    def forecast(
        self, view: ViewT, record: JobRecordT, choices: ChoicesT
    ) -> Callable[[Distribution | None], Report]:
        """Return a function that computes the job's odds, given the hours of any work queued ahead of it.

        Computing odds is slow, so the function is called after the transaction has ended.
        """

    def chance_of_best(
        self, view: ViewT, record: JobRecordT, choices: ChoicesT
    ) -> Callable[[Distribution | None], float]:
        """Like `forecast`, but compute only the chance of the best condition, if the rules have one."""
        return lambda ahead: 0.0

    def advice(self, view: ViewT, record: JobRecordT, choices: ChoicesT) -> Callable[[], Advice]:
        return partial(self.ruleset.advise, self.job(view, record), choices)

    @abstractmethod
    def outlook(self, view: ViewT, record: JobRecordT) -> tuple[object, Callable[[], Outlook]]:
        """Return a cache key, and a function that computes the job's short forecast for the status."""

    def rank(self, view: ViewT, who: str, options: Document) -> Callable[[], Report]:
        cause = f"The {self.ruleset.name} rules need no ranking."
        raise Illegal(cause, "Every item pays at about the same rate.")

    def item_fields(self, article: ArticleT | None) -> Document:
        """Return the ruleset's own fields for an ordinary new item, from its article if it is listed."""
        return {}

    @abstractmethod
    def verdict(self, view: ViewT, record: JobRecordT) -> Verdict | None:
        """Say how a job that has left the bench came out. Return None if it was never finished."""

    @abstractmethod
    def item_facts(self, view: ViewT, item: ItemT) -> Document:
        """Return the ruleset's own fields of an item's report, with its `state` in words."""

    @abstractmethod
    def character_facts(self, character: CharacterT) -> Document:
        """Return the ruleset's own fields of a character's status, with `abilities` and `marks` as text."""

    @abstractmethod
    def campaign_facts(self, view: ViewT) -> tuple[Document, list[Table]]:
        """Return the ruleset's own fields of the status, and the tables that show them."""

    @abstractmethod
    def amenities(self, view: ViewT) -> list[Table]:
        """Return what the party's town offers a crafter, such as workshops. Each row begins with a name."""

    @abstractmethod
    def conditions(self, view: ViewT, downtime: Downtime) -> str:
        """Return words that say how a downtime's place affects work, to follow its length and name."""

    @abstractmethod
    def form_facts(
        self, pack: Pack, article: ArticleT | None, typed: Mapping[str, str], view: ViewT | None
    ) -> Document:
        """What the ruleset's parts of the planner need, for the article named and the fields typed.

        `usual` has the fields to start with, and `described` says that an unlisted article is meant.
        """

    def town_conditions(self, town: Town) -> str:
        """Return what kind of place a town is, in words, if the rules care."""
        return ""

    def desk_facts(self, view: ViewT) -> Document:
        """Return the values for the ruleset's part of the GM's desk page."""
        return {}

    def sheet_changes(self, view: ViewT, who: Character) -> list[SheetChange] | None:
        """Return what to change on a character's sheet in another program, or None if they have none."""
        return None

    @abstractmethod
    def upgrade(
        self, kind: str, old: Document, keep_rules: Callable[[Document], str], known: list[RulesT]
    ) -> Document:
        """Convert a record from format 1 to the current fields. `known` lists the rules seen so far."""
