"""What a campaign stores. Each ruleset extends some of these, and adds kinds of its own.

These classes are the file format, and hold no runtime object. A field at its default is left out,
so a new field needs a default, and no default may change. Records refer to each other by id.
"""

import hashlib
import json
from fractions import Fraction
from typing import Any, ClassVar

from pydantic import Field

from craftwright.campaign.state.effects import Effects
from craftwright.core.card import Figure
from craftwright.core.dates import Dates
from craftwright.core.model import Document, Exact, Label, Model, Remark, Signed
from craftwright.engine.recipe import NO_RECIPE, Recipe
from craftwright.engine.rules import Article, Rules

COIN = "coin"
MATERIALS = "materials"
GM = "gm"
ZERO = Fraction(0)


class Record(Model):
    """One thing in a campaign. `gone` marks what was finished, sold or removed, which stays for the log.

    No two records of one `namespace` share a name.
    """

    kind: ClassVar[str]
    namespace: ClassVar[str] = ""

    id: str
    name: Label
    gone: bool = False

    @property
    def number(self) -> str:
        return self.id.partition(":")[2]

    def stored(self, *fields: str) -> Document:
        """Return the record as the file holds it, or just these fields of it."""
        return self.model_dump(mode="json", exclude_defaults=True, include=set(fields) or None)


def kind_of(record_id: str) -> str:
    return record_id.partition(":")[0]


class Downtime(Model):
    """An open downtime. `at_hand` are the places that can be worked in, if not all can.

    It covers whole `days` of the calendar. If the last is not a full day of work, `hours` is its length.
    """

    number: int
    days: int
    hours: int | None = None
    place: Remark = ""
    friendly: bool = False
    tools: bool = False
    at_hand: tuple[str, ...] | None = None

    def length(self, day_hours: int) -> int:
        """Return the hours of work that it grants, given the hours in a working day."""
        return self.hours or self.days * day_hours


class Market(Model):
    """A market. It `pays` a share of an item's value, and `takes` so many of an article a week per seller."""

    pays: Exact
    takes: int
    sells: bool = True


class Town(Record):
    """A place that the party can be in. A downtime there is `friendly` and has `tools` if the town does."""

    kind = namespace = "town"
    friendly: bool = False
    tools: bool = False
    market: Market | None = None


class Local(Record):
    """Something that can be used only in its `town`. One that belongs to no town is everywhere."""

    town: str | None = None


class Settings(Record):
    """The campaign itself. `day` began at `hour` on its clock, and no one can work before that hour."""

    kind = "campaign"
    uid: str
    ruleset: str
    day: int = 1
    hour: Exact = ZERO
    downtime: Downtime | None = None
    downtimes: int = 0
    virtual_only: bool = False
    free_time: bool = False
    town: str | None = None
    market: Market | None = None
    dates: Dates = Dates()


class Rulebook(Record):
    """One set of rules, stored once under its digest and never changed or taken back."""

    kind = "rulebook"
    rules: Document


def rulebook_id_of(rules: Document) -> str:
    return f"{Rulebook.kind}:{hashlib.sha256(json.dumps(rules).encode()).hexdigest()[:16]}"


class RulesInForce(Record):
    """The rulebook that new jobs use, and the `source` text of the GM's own pack if there is one.

    `base` is the rulebook as the pack gave it, before the GM changed any figures.
    """

    kind = "rules"
    rulebook: str
    source: str = ""
    base: str = ""


class Listing(Record):
    """An article in the catalogue. One that was `imported` or typed in is kept when the pack changes."""

    kind = "article"
    article: Article
    imported: bool = False


class Holder(Record):
    """A character or the stash.

    `purse` holds coin and materials. Materials that suit only some items are kept under their source's id.
    `sold` counts each article that they sold at market in the week or downtime named by `sold_in`.
    """

    purse: dict[str, Exact] = {}
    sold: dict[str, int] = {}
    sold_in: str = ""

    @property
    def coin(self) -> Fraction:
        return self.purse.get(COIN, ZERO)

    @property
    def materials(self) -> Fraction:
        return sum((amount for what, amount in self.purse.items() if what != COIN), ZERO)


class Stash(Holder):
    kind = "stash"


class Worker(Record):
    """A character or hireling. `day_hours` is set if they work less than a full day.

    `spent_to` is the hour on the campaign's clock that they would have reached by working without a gap.
    `shared` is how much of that time each job with helpers took, in the downtime numbered `shared_in`.
    """

    namespace = "character"
    day_hours: int | None = None
    spent_to: Exact = ZERO
    shared: dict[str, Exact] = {}
    shared_in: int = 0
    hours_worked: Exact = ZERO


class Character(Holder, Worker):
    kind = "character"
    real_dice: bool = False
    rolls: int = 0


class Artisan(Local):
    """A townsperson who works to order, in time that is not the party's. `fee` is a share of the price.

    `free_from` is the day on which they finish what was ordered in format 2, which had one queue for all.
    """

    kind = namespace = "artisan"
    fee: Exact = Fraction(1)
    free_from: Exact = ZERO

    @property
    def abilities(self) -> str:
        raise NotImplementedError

    def fee_for(self, rules: Rules, price: Fraction | int) -> Fraction:
        return Fraction(rules.coins.payable(self.fee * price))


_HOLDERS = (f"{Character.kind}:", Stash.kind)


def is_holder(record_id: str) -> bool:
    return record_id.startswith(_HOLDERS)


class Owned(Record):
    """A job, item or proposal. One that `is_tentative` exists only in a dry run, and has no number yet."""

    owner: str
    is_tentative: bool = Field(default=False, exclude=True)

    @classmethod
    def id_in(cls, text: str) -> str | None:
        """Return the id that a user means by `7`, `bow #7` or `item:7`, or None if they typed only a name."""
        number = text.rpartition("#")[2].removeprefix(f"{cls.kind}:").strip()
        return f"{cls.kind}:{number}" if number.isdecimal() else None

    @property
    def title(self) -> str:
        return self.name if self.is_tentative else f"{self.name} #{self.number}"


class Promise(Model):
    """An artisan's work on an item. It `ends` on a day, which may be a fraction, and is collected in `town`.

    `job` is the saved job, which is rolled on delivery with these `choices`. Mending has nothing to roll.
    """

    artisan: str
    ends: Exact
    town: str | None = None
    job: Document = {}
    choices: Document = {}
    seed: int | None = None


class Delivery(Owned):
    """The news that an `item` has come from an artisan, in the log's `entry`."""

    kind = "delivery"
    item: str
    text: str
    day: int
    entry: int

    @property
    def reader(self) -> str:
        """Who is told: the client, or the GM for the stash."""
        return GM if self.owner == Stash.kind else self.owner


class Item(Owned):
    """One thing, or `count` identical things that arrived together. `value` is for all of them.

    An artisan has it until it is `due`. One that is `offered_by` a job awaits sale. When an action takes
    only some of a record's things, they become a new record that is `split_from` the first.
    """

    kind = "item"
    count: int = Field(default=1, ge=1)
    value: Exact | None = None
    day: int
    how: Remark
    was_bought: bool = False
    maker: str | None = None
    working: tuple[Figure, ...] = ()
    due: int | None = None
    commission: Promise | None = None
    offered_by: str | None = None
    split_from: str | None = None
    note: Remark = ""

    @property
    def origin(self) -> str:
        """The id of the record that these things arrived in."""
        return self.split_from or self.id

    @property
    def worth(self) -> Fraction | None:
        """What all of them are worth, leaving any damage aside."""
        return self.value

    @property
    def why_whole(self) -> str:
        """Why an action cannot take just some of them, or "" if it can."""
        return ""

    @property
    def is_damaged(self) -> bool:
        return False

    def is_past_its_date(self, today: int) -> bool:
        return False

    def suggested_price(self, rules: Any) -> Fraction | None:
        """What all of them are worth once any damage is allowed for, or None if that is unknown."""
        return self.worth

    def mending_fee(self, rules: Any, price: Fraction | None = None) -> Fraction | None:
        """What mending one usually costs, or None if that is unknown. `price` replaces its usual price."""
        return ZERO


class Order(Model):
    """The rest of a `work` command that has stopped to ask a question.

    It expires when its `period` ends. `options` are the ruleset's own. `others` are the crafters who may be
    waiting for this one, each with the `hours_worked` at which they are to stop, or None for no limit.
    Jobs with a number above `last_job` were started after the GM agreed to the work, and are left alone.
    """

    period: str
    hours: Exact | None = None
    job: str | None = None
    choices: Document = {}
    deadline: Exact | None = None
    options: Document = {}
    real: bool | None = None
    seed: int | None = None
    faces: tuple[str, ...] = ()
    outcomes: tuple[str, ...] = ()
    others: dict[str, Exact | None] = {}
    last_job: int | None = None


class JobRecord(Owned):
    """A job, as it is stored.

    Attributes:
        rank: Its place in its crafter's queue.
        priority: Set if it was put ahead of jobs with helpers. It then reserves hours as they do.
        drawn: How many dice it has taken from a seed.
        deadline: A point on the calendar, as `work/deadlines.py` describes.
        waiting: The work to resume once its question is answered. `prompt` is that question's id.
        recipe: The recipe that it was started with. It `has_ingredients` once it has used them up.
    """

    kind = "job"
    rulebook: str
    rank: int
    priority: int = 0
    drawn: int = 0
    corrections: int = 0
    queued: bool = False
    sell: bool = False
    recipient: str | None = None
    choices: Document = {}
    deadline: Exact | None = None
    waiting: Order | None = None
    prompt: str | None = None
    item: str | None = None
    more_items: tuple[str, ...] = ()
    place: str | None = None
    recipe: Recipe = NO_RECIPE
    has_ingredients: bool = False
    ingredients_worth: Exact = ZERO

    @property
    def item_ids(self) -> tuple[str, ...]:
        """Every record of the items that the job works on, or that it made."""
        return (self.item, *self.more_items) if self.item else ()

    @property
    def helpers(self) -> tuple[str, ...]:
        return ()

    @property
    def people(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((self.owner, *self.helpers)))

    def without_helper(self, who: str) -> Document:
        """Return the fields that change if someone stops helping with the job."""
        return {}

    @property
    def is_tested(self) -> bool:
        """Whether the crafter has made the skill test that decides the result."""
        return False

    def only_opens(self, who: str) -> bool:
        """Return whether someone only designs the item, and does none of the building."""
        return False

    @property
    def makes_item(self) -> bool:
        return self.item is None

    @property
    def cost(self) -> Fraction:
        """The coin and materials that it has used up."""
        raise NotImplementedError

    @property
    def gained(self) -> Fraction:
        """The materials that it has brought in."""
        return ZERO

    @property
    def is_booked(self) -> bool:
        return bool(self.priority or self.helpers)

    @property
    def booking_order(self) -> tuple[int, int]:
        return -self.priority, int(self.number)

    @property
    def order(self) -> tuple[int, ...]:
        """The sort key for working order: booked jobs as they were booked, then the rest by rank."""
        return (0, *self.booking_order) if self.is_booked else (1, self.rank)

    @property
    def hours_done(self) -> Fraction | int:
        raise NotImplementedError

    @property
    def choices_now(self) -> Document:
        """The job's standing choices, overridden by those of any `work` command that is waiting on it."""
        return self.choices | (self.waiting.choices if self.waiting else {})


class Proposal(Owned):
    """A player's command that is waiting for agreement.

    Attributes:
        needs: Who has yet to agree: the GM, or characters by id. `agreed` is those who have.
        answer: Who settled it, and how. `answered` is that entry in the log, and `tell` is who to show it to.
        effects: What everyone is agreeing to. Format 2 stored only the `coin` that each purse was to gain.
        after_downtime: For work proposed between downtimes, how many had been opened by then.
    """

    kind = "proposal"
    detail: str
    command: Document
    needs: tuple[str, ...]
    agreed: tuple[str, ...] = ()
    answer: str = ""
    answered: int = 0
    tell: tuple[str, ...] | None = None
    effects: Effects | None = None
    coin: dict[str, Signed] | None = None
    after_downtime: int | None = None

    @property
    def terms(self) -> str:
        """A short hash that changes whenever the proposed command does."""
        return hashlib.sha256(json.dumps(self.command, sort_keys=True).encode()).hexdigest()[:8]


class ReadMark(Record):
    """How much news the GM or a player has read: all `up_to` a log entry, and these `lapsed` proposals."""

    kind = "read"
    up_to: int = 0
    lapsed: tuple[str, ...] = ()


class Want(Model):
    """One thing on a wish list, or one batch of it. `price` is set only if it is not the listed price."""

    name: Label
    price: Exact | None = None
    count: int = 1
    quality: str | None = None
    mint: bool = False
    owner: str | None = None
    make_only: bool = False


class TrackedWant(Model):
    """A want, with the job that will make it or the item that meets it."""

    want: Want
    job: str | None = None
    item: str | None = None


class WishList(Record):
    """The wants of the last plan that was started. `asked` is the request that the plan answered.

    Everything is wanted by the start of day `due`, which is hour `until` on each person's clock. `spent` is
    what the plan has cost apart from its jobs.
    """

    kind = "wishes"
    asked: Document
    lines: tuple[TrackedWant, ...]
    due: int
    until: dict[str, Exact]
    spent: Exact = ZERO


class WantSet(Record):
    """A list of wants that has been given a name, such as "scout's kit"."""

    kind = namespace = "set"
    wants: tuple[str, ...]


SHARED_RECORDS: tuple[type[Record], ...] = (
    WishList,
    WantSet,
    Settings,
    Town,
    Rulebook,
    RulesInForce,
    Stash,
    Proposal,
    ReadMark,
    Delivery,
)
