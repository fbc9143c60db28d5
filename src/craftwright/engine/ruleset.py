"""The interface of a ruleset for one-off jobs. `Bench` is its interface for campaigns."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Generic, NamedTuple, Protocol

from typing_extensions import TypeVar

from craftwright.core.card import Card, Figure, Table
from craftwright.core.dice import Cup
from craftwright.core.errors import Illegal
from craftwright.core.files import File, PathLike
from craftwright.core.model import Document, Report, Request
from craftwright.core.needs import Answer, Choice, Need
from craftwright.engine.choices import Advice, BaseChoices
from craftwright.engine.findings import Findings, QualityMeans
from craftwright.engine.options import Option, Words, narrowed
from craftwright.engine.pack import CatalogueEntry, Pack
from craftwright.engine.rules import Article, Rules


class Job(Protocol):
    """What every ruleset's job provides. A job is immutable, and its `plan` holds its `rules`."""

    @property
    def plan(self) -> Any: ...

    @property
    def need(self) -> Need | None:
        """The roll or choice that the job waits for, or None when it is done."""

    def step(self, answer: Answer) -> tuple[Any, Any]:
        """Return the job after this answer, and the ruleset's own record of what happened."""


Chooser = Callable[[Any, Choice], str | None]
"""Answers a job's choice as the player decided in advance, or returns None if they did not."""


class Tally(Protocol):
    """Collects the steps of a one-off job as it is played, and builds its result from them."""

    def record(self, job: Any, step: Any) -> None: ...

    def result(self, job: Any, defaulted: bool) -> Report:
        """Return the job's result. `defaulted` means that a choice took its default, as no one answered."""


class Described(Request):
    """A request that is a command. Its docstring is shown as the command's help."""

    examples: ClassVar[list[str]] = []


class Task(Described):
    """The options that describe a one-off job."""

    @abstractmethod
    def job(self, pack: Pack) -> Job: ...


class Query(Described):
    """The options of a question that only one ruleset answers."""

    @abstractmethod
    def answer(self, pack: Pack) -> Report: ...


class Setup(Request):
    """The options that change a ruleset's figures without a pack."""

    def applied(self, rules: Any) -> Any:
        return rules

    def caveat(self, pack: Pack) -> str:
        """Return a warning for a GM who starts a campaign with these options, or an empty string."""
        return ""


class Rolling(Request):
    """Where the dice come from. They are virtual unless they are given, or said to be real."""

    dice: Annotated[
        Words, Option("The faces of real dice, in the order rolled.", "4,5,6,6", panel="Dice")
    ] = ()
    real: Annotated[
        bool | None,
        Option("Ask for each roll of real dice, or never.", flag="--real/--virtual", panel="Dice"),
    ] = None
    seed: Annotated[int | None, Option("Repeat the same virtual dice.", panel="Dice", gm="agrees")] = None

    @property
    def named_outcomes(self) -> Iterable[str]:
        return ()

    def cup(self) -> Cup:
        if self.dice and self.real is False:
            raise Illegal("The dice are real or virtual, not both.", "Leave one out.", "real")
        return Cup(self.dice, self.named_outcomes, real=bool(self.real), seed=self.seed)


class Profits(NamedTuple):
    """How much a crafter earns under a pack.

    Attributes:
        row: The heading for the rows of `a_day`.
        a_day: The expected profit a day, by row and then by skill.
        method: A note on how it was worked out.
        losses: The name, materials cost and price of each article that costs more than it sells for.
    """

    row: str
    a_day: dict[str, dict[str, float | None]]
    method: str
    losses: tuple[tuple[str, Any, Any], ...] = ()


# A ruleset names its own kinds for these. Code that serves any ruleset sees the defaults.
JobT = TypeVar("JobT", bound=Job, default=Job)
ChoicesT = TypeVar("ChoicesT", bound=BaseChoices, default=BaseChoices)
RulesT = TypeVar("RulesT", bound=Rules, default=Rules)
ArticleT = TypeVar("ArticleT", bound=Article, default=Article)


class Ruleset(ABC, Generic[JobT, ChoicesT, RulesT, ArticleT]):
    """One set of crafting rules. Each method takes that ruleset's own jobs, choices and articles.

    Its `folder` holds `pack.toml`, `starter.toml` and `parts.html`. `tasks` are its one-off jobs by
    their activity, and `any_task` takes the options of all of them and tells which is meant.
    """

    name: str
    summary: str
    folder: Path
    first_character: str
    rules: type[Rules]
    article: type[Article]
    choices: type[BaseChoices]
    tasks: Mapping[str, type[Task]]
    any_task: type[Task]
    advice_example: str
    queries: Mapping[str, type[Query]] = {}
    rolling: type[Rolling] = Rolling
    setup: type[Setup] = Setup
    reads_foundry = False

    def read_choices(self, choices: BaseChoices | Document | None) -> BaseChoices:
        return narrowed(self.choices, choices, self.name)

    @abstractmethod
    def goal(self, job: JobT, choices: ChoicesT) -> object:
        """Convert the goal in `choices` to the job's own units. Refuse choices that do not suit the job."""

    @abstractmethod
    def chooser(self, job: JobT, choices: ChoicesT) -> Chooser: ...

    @abstractmethod
    def tally(self, job: JobT, choices: ChoicesT, rolling: Any, most_hours: int | None) -> Tally:
        """Return a new `Tally` for the job. Refuse a job that would take longer than `most_hours`."""

    @abstractmethod
    def forecast(self, job: JobT, choices: ChoicesT) -> Report: ...

    @abstractmethod
    def advise(self, job: JobT, choices: ChoicesT) -> Advice: ...

    @abstractmethod
    def question_working(self, job: JobT) -> list[Figure]:
        """Return the figures behind the roll or choice that the job waits for."""

    def progress(self, job: JobT) -> float:
        """Return the share of a job that is done, from 0 to 1, for a progress bar."""
        return 0.0

    @abstractmethod
    def step_text(self, job: JobT, step: Any) -> str:
        """Describe the step that led to this job."""

    @abstractmethod
    def save(self, job: JobT) -> Document: ...

    @abstractmethod
    def load(self, document: Document) -> Job: ...

    @abstractmethod
    def upgrade_job(self, saved: Document) -> Document:
        """Convert a job saved in format 1 to what `save` would write now."""

    @abstractmethod
    def profits(self, pack: Pack, stars: int | None = None, each: bool = False) -> Profits: ...

    def entry(self, rules: RulesT, article: ArticleT) -> CatalogueEntry:
        return CatalogueEntry(name=article.name, price=article.price, craftable=article.craftable)

    def entry_table(self, rules: RulesT, entries: list[CatalogueEntry], title: str) -> Table:
        rows = ((each.name, "—" if each.price is None else rules.coins.show(each.price)) for each in entries)
        return Table(title, ("Article", "Price"), tuple(rows))

    def article_card(self, rules: RulesT, article: ArticleT) -> Card | None:
        """Return a card with an article's details, or None if its row in the catalogue says it all."""
        return None

    def completed(self, pack: Pack, name: str, figures: Document) -> Article:
        """Return a listed article with its missing figures filled in from what a person typed."""
        raise NotImplementedError

    def read_foundry(
        self, sources: Iterable[File | PathLike], pack: Pack, quality_means: QualityMeans | None = None
    ) -> Findings:
        cause = f"Foundry files are not read for the {self.name} rules."
        raise Illegal(cause, "Import a price list instead.")
