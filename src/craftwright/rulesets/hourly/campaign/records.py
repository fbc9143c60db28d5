"""What an hourly campaign stores, and the fields that it adds to the reports."""

from pydantic import Field

from craftwright.campaign.records import Character, Item, JobRecord, Listing, Record
from craftwright.core.model import Label, Model
from craftwright.rulesets.hourly.rules.figures import Condition, Count, HourlyArticle, Stat
from craftwright.rulesets.hourly.saved import HourlyWork


class HourlyCharacter(Character):
    edu: Stat = 0
    dex: Stat = 0
    slight: Count = 0
    favour: Count = 0
    tools_owed: int = 0


class HourlyItem(Item):
    """An item with its conditions, the worst first. `pool` is what salvage has yet to recover."""

    conditions: tuple[Condition, ...] = Field(default=("intact",), min_length=1)
    amateurish: bool = False
    pool: int | None = None

    @property
    def why_whole(self) -> str:
        return "" if self.pool is None else "is marked for salvage, and stays in one heap"


class HourlyListing(Listing):
    article: HourlyArticle


class Source(Record):
    """A natural source of materials."""

    kind = namespace = "source"
    suits: tuple[Label, ...] = ()
    in_community: bool = False


class HourlyRecord(HourlyWork, JobRecord):
    """A job. `owed` is waste not yet paid, and `allowed` are sources that the Director lets serve it."""

    owed: int = 0
    allowed: tuple[str, ...] = ()

    @property
    def hours_done(self) -> int:
        return self.hours


class HourlyCharacterFacts(Model):
    edu: int | None = None
    dex: int | None = None
    slight: int = 0
    favour: int = 0
    tools_owed: int = 0


class HourlyItemFacts(Model):
    conditions: tuple[str, ...] = ()


class HourlyCampaignFacts(Model):
    sources: list[Source] = []
