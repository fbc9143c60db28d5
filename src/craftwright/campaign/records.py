"""What a campaign keeps. Records refer to each other by id, so a new name breaks nothing."""

from fractions import Fraction
from functools import cache
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, PlainSerializer, TypeAdapter

from craftwright.core.card import Figure
from craftwright.core.model import Exact, Label, Model, Remark
from craftwright.engine.choices import Choices
from craftwright.engine.pack import Article, Rules
from craftwright.rulesets.hourly.rules import job as hourly
from craftwright.rulesets.hourly.rules.figures import Condition, Count, Stat
from craftwright.rulesets.workshop.rules.article import WorkshopArticle
from craftwright.rulesets.workshop.rules.job import Answers, Grade
from craftwright.rulesets.workshop.rules.plan import WorkshopPlan
from craftwright.rulesets.workshop.rules.skill_test import ML

COIN = "coin"
MATERIALS = "materials"
ZERO = Fraction(0)


class Record(Model):
    """`gone` marks what was finished, sold or removed. It stays, for the sake of what refers to it."""

    kind: ClassVar[str]
    id: str
    name: Label
    gone: bool = False

    @property
    def number(self) -> str:
        return self.id.partition(":")[2]


class Downtime(Model):
    number: int
    place: Remark
    days: int
    friendly: bool
    tools: bool
    workshops: tuple[str, ...] | None


class Settings(Record):
    """`day` began at `hour` on the campaign's clock. No one can work before that hour."""

    kind = "campaign"
    uid: str
    day: int = 1
    hour: Exact = ZERO
    downtime: Downtime | None = None
    downtimes: int = 0
    fate: bool = False
    virtual_only: bool = False


class RulesInForce(Record):
    kind = "rules"
    rules: Annotated[Rules, Field(discriminator="ruleset")]


def _stated_figures(article: Article) -> dict[str, Any]:
    """Most of an article's figures are blank, and a price list may hold many thousands."""
    return article.model_dump(mode="json", exclude_none=True)


class Listing(Record):
    kind = "article"
    article: Annotated[Article, PlainSerializer(_stated_figures, when_used="json")]
    imported: bool = False


class Holder(Record):
    """`purse` holds coin, materials, and under each source's id the materials that suit only some items."""

    purse: dict[str, Exact] = {}

    @property
    def coin(self) -> Fraction:
        return self.purse.get(COIN, ZERO)

    @property
    def materials(self) -> Fraction:
        return sum((amount for what, amount in self.purse.items() if what != COIN), ZERO)


class Stash(Holder):
    kind = "stash"


class Worker(Record):
    """`cursor` is the hour on the campaign's clock up to which their time is spent."""

    cursor: Exact = ZERO
    hours_worked: Exact = ZERO


class Origin(Model):
    """What a character's file said when it was last read: its skills, and the item that
    each piece of gear became.
    """

    id: str
    skills: dict[str, int]
    gear: dict[str, str]


class Character(Holder, Worker):
    kind = "character"
    edu: Stat = 0
    dex: Stat = 0
    skills: dict[Label, ML] = {}
    slight: Count = 0
    favour: Count = 0
    tools_owed: int = 0
    real_dice: bool = False
    rolls: int = 0
    origin: Origin | None = None


class Hireling(Worker):
    kind = "hireling"
    ml: ML
    wage: Exact
    count: int = 1


class Workshop(Record):
    kind = "workshop"
    kinds: tuple[Label, ...]
    stars: int


class Source(Record):
    kind = "source"
    suits: tuple[Label, ...] = ()
    in_community: bool = False


class Owned(Record):
    owner: str

    @property
    def title(self) -> str:
        return f"{self.name} #{self.number}"


class Item(Owned):
    """`value` is of the whole lot. `quality` is as made, and `pool` is what salvage has yet to recover."""

    kind = "item"
    count: int = Field(default=1, ge=1)
    value: Exact | None = None
    day: int
    how: Remark
    maker: str | None = None
    working: tuple[Figure, ...] = ()
    conditions: tuple[Condition, ...] = ()
    amateurish: bool = False
    pool: int | None = None
    article: WorkshopArticle | None = None
    grade: Grade | None = None
    quality: int | None = None
    quality_change: int = 0
    modifier: Remark = ""
    lost: int = 0


class Order(Model):
    """What is left of a `work` command that has stopped to ask for something."""

    hours: Exact | None = None
    job: str | None = None
    choices: Choices = Field(default_factory=Choices)
    buy: bool | None = None
    real: bool = False
    seed: int | None = None
    drawn: int = 0
    faces: tuple[str, ...] = ()
    outcomes: tuple[str, ...] = ()


class JobRecord(Owned):
    """`rank` orders a crafter's jobs. `prompt` identifies the question that `waiting` stopped at."""

    kind = "job"
    rank: int
    queued: bool = False
    choices: Choices = Field(default_factory=Choices)
    waiting: Order | None = None
    prompt: str | None = None
    item: str | None = None

    @property
    def helpers(self) -> tuple[str, ...]:
        return ()

    @property
    def choices_now(self) -> Choices:
        """The job's standing choices, under those of any `work` that it has stopped in."""
        return self.waiting.choices.over(self.choices) if self.waiting else self.choices


class HourlyRecord(JobRecord):
    """`owed` is waste not yet paid. `allowed` are sources that the Director lets serve this item."""

    ruleset: Literal["hourly"] = "hourly"
    plan: hourly.HourlyPlan
    progress: hourly.Progress = hourly.Progress()
    owed: int = 0
    source: str | None = None
    allowed: tuple[str, ...] = ()


class WorkshopRecord(JobRecord):
    ruleset: Literal["workshop"] = "workshop"
    plan: WorkshopPlan
    answers: Answers = {}
    worked: Exact = ZERO
    paid: Exact = ZERO
    workshop: str | None = None
    assistants: tuple[str, ...] = ()
    proxies: dict[str, str] = {}
    crew: tuple[str, ...] = ()

    @property
    def helpers(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.assistants, *self.proxies.values(), *self.crew)))


class Proposal(Owned):
    """A player's command that waits for the agreement of `needs`: the GM, or characters by id."""

    kind = "proposal"
    detail: str
    command: dict[str, Any]
    needs: tuple[str, ...]


AnyJob = HourlyRecord | WorkshopRecord
GM = "gm"

_TYPES: dict[str, Any] = {
    cls.kind: cls
    for cls in (Settings, RulesInForce, Listing, Stash, Character, Hireling, Workshop, Source, Item, Proposal)
} | {JobRecord.kind: Annotated[AnyJob, Field(discriminator="ruleset")]}


def kind_of(record_id: str) -> str:
    return record_id.partition(":")[0]


@cache
def _adapter(kind: str) -> TypeAdapter[Record]:
    return TypeAdapter(_TYPES[kind])


def parse_record(record_id: str, text: str) -> Record:
    return _adapter(kind_of(record_id)).validate_json(text)
