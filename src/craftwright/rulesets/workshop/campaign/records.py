"""What a workshop campaign stores, and the fields that it adds to the reports."""

from fractions import Fraction

from craftwright.campaign.state.records import (
    ZERO,
    Artisan,
    Character,
    Item,
    JobRecord,
    Listing,
    Local,
    Settings,
    Worker,
)
from craftwright.core.model import Document, Exact, Label, Model, Remark
from craftwright.core.numbers import counted
from craftwright.rulesets.workshop.rules.article import WorkshopArticle
from craftwright.rulesets.workshop.rules.figures import WorkshopRules
from craftwright.rulesets.workshop.rules.job import Grade
from craftwright.rulesets.workshop.rules.skill_test import ML
from craftwright.rulesets.workshop.rules.trade import EffectRule, Modifier
from craftwright.rulesets.workshop.saved import WorkshopWork

_FEE_FOR_A_POINT = Fraction(1, 10)


class WorkshopSettings(Settings):
    fate: bool = False


class LastRead(Model):
    """A character's Foundry id and skills at the last import. Format 1 also mapped `gear` to item ids."""

    id: str
    skills: dict[str, int]
    gear: dict[str, str]


class WorkshopCharacter(Character):
    skills: dict[Label, ML] = {}
    origin: LastRead | None = None


class Hireling(Worker):
    """Hired help: one person or a crew. `wage` is for a day, for each."""

    kind = "hireling"
    ml: ML
    wage: Exact
    count: int = 1


class WorkshopArtisan(Artisan):
    """An artisan. Their own workshop has `stars`, and is fitted for all their skills."""

    skills: dict[Label, ML] = {}
    stars: int = 3

    @property
    def abilities(self) -> str:
        return ", ".join([*(f"{name} {ml}" for name, ml in self.skills.items()), counted(self.stars, "star")])


class Workshop(Local):
    """A place to work. Each kind is a skill or a trade that it is fitted for. `rent` is for a day."""

    kind = namespace = "workshop"
    kinds: tuple[Label, ...] = ()
    stars: int
    rent: Exact = ZERO


class WorkshopItem(Item):
    """An item with its `quality` as made. `modifier` is in points of its trade's `measure`.

    `keeps` is how many days it lasts after the `day` that it was made. A potion or a pot has an `effect`,
    which works by the `effect_rule` that it was made under.
    """

    article: WorkshopArticle | None = None
    options: tuple[str, ...] = ()
    grade: Grade | None = None
    quality: int | None = None
    quality_change: int = 0
    modifier: int = 0
    measure: Modifier | None = None
    complexity: int | None = None
    lost: int = 0
    keeps: int | None = None
    effect: int | None = None
    effect_rule: EffectRule | None = None
    may_be_dud: bool = False

    @property
    def quality_now(self) -> int | None:
        """Its quality after any damage, if that is known."""
        return None if self.quality is None else self.quality - self.lost

    @property
    def is_damaged(self) -> bool:
        return self.lost > 0

    def is_past_its_date(self, today: int) -> bool:
        return bool(self.keeps and today > self.day + self.keeps)

    def suggested_price(self, rules: WorkshopRules) -> Fraction | None:
        if not (self.lost and self.quality):  # With no quality on record, the damage cannot be priced.
            return self.value
        return self.value and self.value * (self.quality - self.lost) / self.quality

    def mending_fee(self, rules: WorkshopRules, price: Fraction | None = None) -> Fraction | None:
        if price is None and self.article and self.article.price is not None:
            price = self.article.price / self.article.batch
        if price is None:
            price = self.value and self.value / self.count
        return price and price * _FEE_FOR_A_POINT * self.lost


class WorkshopListing(Listing):
    article: WorkshopArticle


class WorkshopRecord(WorkshopWork, JobRecord):
    """A job in a campaign. `place` is its workshop, and `paid` is what its materials have cost.

    `paid`, `wages` and `rent` are exact, but only whole coins leave the purse. `credit` is what has been
    overpaid in that way, and counts towards the next payment.
    """

    worked: Exact = ZERO
    paid: Exact = ZERO
    wages: Exact = ZERO
    rent: Exact = ZERO
    credit: Exact = ZERO
    assistants: tuple[str, ...] = ()
    proxies: dict[str, str] = {}
    crew: tuple[str, ...] = ()
    designer: str | None = None
    item_note: Remark = ""

    @property
    def builders(self) -> tuple[str, ...]:
        """The helpers who work once any design is drawn."""
        return tuple(dict.fromkeys((*self.assistants, *self.proxies.values(), *self.crew)))

    @property
    def drafters(self) -> tuple[str, ...]:
        """Those who work on the design."""
        return tuple(dict.fromkeys((self.designer or self.owner, *self.proxies.values())))

    @property
    def helpers(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.builders, *filter(None, [self.designer]))))

    def without_helper(self, who: str) -> Document:
        return {
            "assistants": tuple(i for i in self.assistants if i != who),
            "crew": tuple(i for i in self.crew if i != who),
            "proxies": {skill: i for skill, i in self.proxies.items() if i != who},
            "designer": None if self.designer == who else self.designer,
        }

    @property
    def is_tested(self) -> bool:
        return bool(self.answers.keys() & {"test", "design"})

    def only_opens(self, who: str) -> bool:
        return who == self.designer and who not in self.builders

    @property
    def hours_done(self) -> Fraction:
        return self.worked

    @property
    def cost(self) -> Fraction:
        """What has left the purse for this job."""
        return self.paid + self.wages + self.rent + self.credit


class WorkshopCharacterFacts(Model):
    skills: dict[str, int] = {}


class WorkshopItemFacts(Model):
    """An item's ratings. `quality` is as it is now, and `modifier` is in points.

    A potion or a pot has an `effect`, and `when_used` says what it does. `use_die` is any die rolled then.
    """

    quality: int | None = None
    quality_as_made: int | None = None
    lost: int = 0
    modifier: int = 0
    complexity: int | None = None
    description: str = ""
    keeps_until: int | None = None
    effect: int | None = None
    may_be_dud: bool = False
    when_used: str = ""
    use_die: int | None = None


class WorkshopCampaignFacts(Model):
    fate: bool = False
    workshops: list[Workshop] = []
    workshops_elsewhere: list[Workshop] = []
    hirelings: list[Hireling] = []
