"""A ruleset's part in a campaign: its records and commands, and how its jobs are paid for and told."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cached_property, partial
from typing import Generic

from craftwright.campaign.commands.base import Command
from craftwright.campaign.outfitter import ArtisanT, CharacterT, ItemT, JobRecordT, Outfitter
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.effects import JobSize
from craftwright.campaign.state.records import SHARED_RECORDS, Character, Downtime, Record, Town
from craftwright.campaign.state.sheets import SheetChange
from craftwright.campaign.state.view import View
from craftwright.campaign.work.rework import Rework
from craftwright.campaign.work.stint import Halt, Stint
from craftwright.core.card import Table
from craftwright.core.errors import Illegal, Refusal
from craftwright.core.model import Document, Report, Request
from craftwright.core.verdict import Verdict
from craftwright.engine.charts import Outlook
from craftwright.engine.choices import Advice
from craftwright.engine.conflicts import Conflict, Side
from craftwright.engine.distribution import Distribution
from craftwright.engine.findings import Actor
from craftwright.engine.options import narrowed
from craftwright.engine.pack import Pack
from craftwright.engine.ruleset import ArticleT, ChoicesT, JobT, Ruleset, RulesT


class Bench(ABC, Generic[JobT, JobRecordT, ItemT, CharacterT, ArtisanT, ChoicesT, RulesT, ArticleT]):
    """One ruleset's way of running jobs in a campaign. Each method takes the ruleset's own kinds of record.

    `records` extend or add to the shared ones, and `commands` are all that the ruleset takes. `lacks` has
    the cause and remedy for commands that a user of another ruleset might try.
    """

    ruleset: Ruleset[JobT, ChoicesT, RulesT, ArticleT]
    records: tuple[type[Record], ...]
    commands: tuple[type[Command], ...]
    lacks: Mapping[str, tuple[str, str]] = {}
    keeps_stock = ranks = False
    abilities_heading: str

    @property
    @abstractmethod
    def outfitter(self) -> Outfitter[JobT, JobRecordT, ItemT, CharacterT, ArtisanT, ChoicesT]:
        """The ruleset's part in the party's plan, which is loaded only for that."""

    @cached_property
    def kinds(self) -> dict[str, type[Record]]:
        return {cls.kind: cls for cls in SHARED_RECORDS + self.records}

    @cached_property
    def verbs(self) -> dict[str, type[Command]]:
        return {cls.verb: cls for cls in self.commands}

    def command(self, verb: str, values: Request | Document) -> Command:
        """Return a verb's command as this ruleset's own class, or refuse a verb that the ruleset lacks."""
        if verb not in self.verbs:
            name = self.ruleset.name
            unknown = f"The {name} rules have no “{verb}”.", "Choose another command."
            raise Illegal(*self.lacks.get(verb, unknown))
        return narrowed(self.verbs[verb], values, self.ruleset.name)

    @abstractmethod
    def job(self, view: View, record: JobRecordT) -> JobT:
        """Rebuild a stored job with its crafter's present skills and place. Refuse if they cannot do it."""

    @abstractmethod
    def artisan_job(self, view: View, artisan: ArtisanT, name: str, price: Fraction | None) -> JobT:
        """Build the job by which an artisan would make an article. Refuse if they cannot make it."""

    @abstractmethod
    def promised_hours(self, job: JobT, choices: Document) -> int:
        """Return the hours that an artisan promises a job in: what it takes on average, rounded up."""

    @abstractmethod
    def made_fields(self, job: JobT) -> Document:
        """Return the fields of the item that a finished job has made."""

    @abstractmethod
    def progress(self, view: View, record: JobRecordT) -> tuple[float, str]:
        """How far a job has come: as a fraction, and in words."""

    @abstractmethod
    def job_size(self, view: View, record: JobRecordT) -> JobSize:
        """Return how big a new job is, for a preview."""

    @abstractmethod
    def hindrance(self, view: View, record: JobRecordT) -> Refusal | None:
        """What stops a job from going on, if anything does."""

    def is_urgent(self, record: JobRecordT) -> bool:
        """Whether a job has something to settle before its crafter may do anything else."""
        return False

    def rolls_ahead(self, record: JobRecordT) -> bool:
        """Whether the job's next need is for an hour that is still to be worked."""
        return False

    def yields(self, record: JobRecordT) -> bool:
        """Whether the job produces materials, which another job may be waiting for."""
        return False

    def is_implausible(self, view: View, item: ItemT) -> bool:
        """Whether an item's price is too good to be true, so that its sale needs the GM's word."""
        return False

    def most_needed(self, view: View, record: JobRecordT) -> tuple[Fraction, Fraction]:
        """The most hours and coin that the rest of a job with helpers can take."""
        raise NotImplementedError

    def means(self, view: View, character: Character) -> Fraction:
        """Return the value, in coin, of all that a character can pay for jobs with."""
        return character.coin

    def begun(self, draft: Draft, record: JobRecordT) -> str:
        """Apply the effects of starting a job, and return the words that describe it in the log."""
        return self.progress(draft, record)[1]

    @abstractmethod
    def work(self, draft: Draft, record: JobRecordT, stint: Stint) -> Halt | None:
        """Work on a job. Return None if it was finished, or else the reason why work stopped."""

    @abstractmethod
    def rework(self, rework: Rework) -> None:
        """Work a job out again with a corrected roll, and change today's records by the difference."""

    @abstractmethod
    def forecast(
        self, view: View, record: JobRecordT, choices: ChoicesT
    ) -> Callable[[Distribution | None], Report]:
        """Return a function that computes the job's odds, given the hours of any work queued ahead of it.

        Computing odds is slow, so the function is called after the transaction has ended.
        """

    def chance_of_best(
        self, view: View, record: JobRecordT, choices: ChoicesT
    ) -> Callable[[Distribution | None], float]:
        """Like `forecast`, but compute only the chance of the best condition, if the rules have one."""
        return lambda ahead: 0.0

    def advice(self, view: View, record: JobRecordT, choices: ChoicesT) -> Callable[[], Advice]:
        return partial(self.ruleset.advise, self.job(view, record), choices)

    @abstractmethod
    def outlook(self, view: View, record: JobRecordT) -> tuple[object, Callable[[], Outlook]]:
        """Return a cache key, and a function that computes the job's short forecast for the status."""

    def rank(self, view: View, who: str, options: Document) -> Callable[[], Report]:
        cause = f"The {self.ruleset.name} rules need no ranking."
        raise Illegal(cause, "Every item pays at about the same rate.")

    @abstractmethod
    def item_fields(self, article: ArticleT | None) -> Document:
        """The ruleset's own fields of a plain item, from its article if it is listed."""

    @abstractmethod
    def verdict(self, view: View, record: JobRecordT) -> Verdict | None:
        """Say how a job that has left the bench came out. Return None if it was never finished."""

    @abstractmethod
    def item_facts(self, view: View, item: ItemT) -> Document:
        """The ruleset's own fields of an item's report, with its `state` in words."""

    @abstractmethod
    def character_facts(self, character: CharacterT) -> Document:
        """Return the ruleset's own fields of a character's status, with `abilities` and `marks` as text."""

    @abstractmethod
    def campaign_facts(self, view: View) -> tuple[Document, list[Table]]:
        """The ruleset's own fields of the status, and the tables that show them."""

    @abstractmethod
    def amenities(self, view: View) -> list[Table]:
        """Return what the party's town offers a crafter, such as workshops. Each row begins with a name."""

    @abstractmethod
    def conditions(self, view: View, downtime: Downtime) -> str:
        """What a downtime's place means for the work, to follow its length and name."""

    @abstractmethod
    def form_facts(
        self, pack: Pack, article: ArticleT | None, typed: Mapping[str, str], view: View | None
    ) -> Document:
        """What the ruleset's parts of the planner need, for the article named and the fields typed.

        `usual` has the fields to start with, and `described` says that an unlisted article is meant.
        """

    def town_conditions(self, town: Town) -> str:
        """Return what kind of place a town is, in words, if the rules care."""
        return ""

    def desk_facts(self, view: View) -> Document:
        """What the ruleset's parts of the GM's desk need."""
        return {}

    def receive(self, draft: Draft, actor: Actor, answers: Mapping[str, Side]) -> list[Conflict]:
        """Take in a character from another program. Returns the figures that changed in both places."""
        raise NotImplementedError

    def sheet_changes(self, view: View, who: Character) -> list[SheetChange] | None:
        """Return what to change on a character's sheet in another program, or None if they have none."""
        return None

    @abstractmethod
    def upgrade(
        self, kind: str, old: Document, keep_rules: Callable[[Document], str], known: list[RulesT]
    ) -> Document:
        """Convert a record from format 1 to the current fields. `known` lists the rules seen so far."""
