"""What an hourly campaign stores, and the fields that it adds to the reports."""

from fractions import Fraction

from pydantic import Field

from craftwright.campaign.state.records import (
    ZERO,
    Artisan,
    Character,
    Item,
    JobRecord,
    Listing,
    Local,
    Record,
)
from craftwright.core.errors import Illegal
from craftwright.core.model import Label, Model
from craftwright.core.numbers import signed
from craftwright.rulesets.hourly.rules.figures import Condition, Count, HourlyArticle, HourlyRules, Stat
from craftwright.rulesets.hourly.saved import HourlyWork


class HourlyCharacter(Character):
    edu: Stat = 0
    dex: Stat = 0
    slight: Count = 0
    favour: Count = 0
    tools_owed: int = 0


class HourlyArtisan(Artisan):
    edu: Stat = 0
    dex: Stat = 0

    @property
    def abilities(self) -> str:
        return f"EDU {signed(self.edu)}, DEX {signed(self.dex)}"


class HourlyItem(Item):
    """An item with its conditions, the worst first. `pool` is what salvage has yet to recover."""

    conditions: tuple[Condition, ...] = Field(default=("intact",), min_length=1)
    amateurish: bool = False
    pool: int | None = None

    @property
    def worth(self) -> Fraction | None:
        return self.value if self.pool is None else Fraction(self.pool)

    @property
    def is_damaged(self) -> bool:
        return self.conditions[0] not in ("intact", "mint")

    def _part_lost(self, rules: HourlyRules) -> Fraction:
        """Return the share of the item's salvage value that damage has cost it."""
        if not self.is_damaged or not rules.salvage.intact:
            return ZERO
        return max(1 - rules.share(self.conditions) / rules.salvage.intact, ZERO)

    def suggested_price(self, rules: HourlyRules) -> Fraction | None:
        if self.pool is not None:
            return self.worth
        return self.value and self.value * (1 - self._part_lost(rules))

    def mending_fee(self, rules: HourlyRules, price: Fraction | None = None) -> Fraction | None:
        if price is None:
            price = self.value and self.value / self.count
        return price and price * self._part_lost(rules)

    def salvage_pool(self, rules: HourlyRules, count: int = 1) -> int:
        """Return the materials that salvaging `count` of them would recover. Refuse if there are none."""
        if self.value is None:
            raise Illegal(f"{self.title} has no price to salvage by.", "The GM can give it a value.", "item")
        return self.pool or count * rules.pool(self.value / self.count, self.conditions)

    @property
    def why_whole(self) -> str:
        return "" if self.pool is None else "is marked for salvage, and stays in one heap"


class HourlyListing(Listing):
    article: HourlyArticle


class Source(Local):
    """A natural source of materials."""

    kind = namespace = "source"
    suits: tuple[Label, ...] = ()
    in_community: bool = False


class Noise(Record):
    """The noise from one job that the GM has yet to deal with. It has that job's number and name.

    `who` and `day` are those of the latest noise.
    """

    kind = "noise"
    who: str
    times: int
    day: int


class HourlyRecord(HourlyWork, JobRecord):
    """A stored hourly job.

    Attributes:
        buys: Whether it buys materials as needed, even outside a downtime.
        owed: The wasted materials that are not yet paid for.
        allowed: The sources whose materials the GM lets it use, whatever they suit.
        item_count: How many items a salvage job takes apart.
    """

    buys: bool = False
    owed: int = 0
    allowed: tuple[str, ...] = ()
    item_count: int = 1

    @property
    def makes_item(self) -> bool:
        return self.activity == "craft"

    @property
    def hours_done(self) -> int:
        return self.hours

    @property
    def cost(self) -> Fraction:
        return Fraction(self.materials + self.coin)

    @property
    def gained(self) -> Fraction:
        return Fraction(0 if self.makes_item else self.work)


class HourlyCharacterFacts(Model):
    edu: int | None = None
    dex: int | None = None
    slight: int = 0
    favour: int = 0
    tools_owed: int = 0


class HourlyItemFacts(Model):
    """`salvage` is the materials that salvaging one would yield, or all that is left of a salvage begun."""

    conditions: tuple[str, ...] = ()
    salvage: int | None = None


class NoiseStatus(Model):
    """A line on the GM's list of noise. `job` is the number to give to `clear-noise`."""

    job: int
    who: str
    times: int
    day: int
    text: str


class HourlyCampaignFacts(Model):
    noises: list[NoiseStatus] = []
    sources: list[Source] = []
    sources_elsewhere: list[Source] = []
