"""A trade: its test, its expense, what a flaw costs, how much fine work it takes, and any effect."""

from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from typing import Annotated, Any, Literal, Protocol, Self, TypeVar

from pydantic import Field, model_validator

from craftwright.core.dice import DicePlus
from craftwright.core.errors import KeysAtFault
from craftwright.core.model import Label, Model, Positive, Remark
from craftwright.core.names import key
from craftwright.core.numbers import show, signed
from craftwright.rulesets.workshop.rules.article import Test, WorkshopArticle
from craftwright.rulesets.workshop.rules.batches import BatchSize
from craftwright.rulesets.workshop.rules.expense import ByCoverage, ExpenseRule, Listed

Points = Annotated[int, Field(ge=0, le=100)]
_LADDER_KEYS = ("flaw", "cap", "modifier", "success_value", "sound", "masterwork", "failure_time")


class FixedFlaw(Model):
    """A flaw costs so many points, and more when it is severe."""

    kind: Literal["fixed"]
    points: Points = Field(description="The points of quality lost.")


class SteppedFlaw(Model):
    """A flaw costs so many points for each SV below sound."""

    kind: Literal["per-step"]
    points: Points = Field(description="The points of quality lost for each SV.")


class RolledFlaw(Model):
    """A flaw costs a roll of points, and more when it is severe."""

    kind: Literal["rolled"]
    dice: DicePlus = Field(description="Rolled for the points of quality lost.")


class JunkFlaw(Model):
    """A flaw yields junk, and loses a roll of days."""

    kind: Literal["junk"]
    dice: DicePlus = Field(description="Rolled for the days lost.")


class PoorFlaw(Model):
    """A flaw costs value alone, and all of it when it is severe."""

    kind: Literal["poor"]
    share: Positive = Field(description="The share of its price that a poor result is worth.")

    @model_validator(mode="after")
    def _is_a_share(self) -> Self:
        if self.share > 1:
            raise KeysAtFault("{} must be 1 or less.", "share")
        return self


Flaw = Annotated[FixedFlaw | SteppedFlaw | RolledFlaw | JunkFlaw | PoorFlaw, Field(discriminator="kind")]


class FixedCap(Model):
    """The cap is the same for every article of the trade."""

    kind: Literal["fixed"]
    successes: Points = Field(description="The most masterwork successes that count.")


class QualityCap(Model):
    """The cap is the article's base quality, less a figure."""

    kind: Literal["by-quality"]
    less: Points = Field(description="Taken from the base quality.")


class MaterialCap(Model):
    """The cap is in the trade's table of materials."""

    kind: Literal["by-material"]


Cap = Annotated[FixedCap | QualityCap | MaterialCap, Field(discriminator="kind")]


class Modifier(Model):
    """The trade's second measure beside quality. A flaw takes as many points off it."""

    name: Label = Field(description="What it is called, such as impact.")
    per_point: Positive = Field(default=Fraction(1), description="How much one point of it is.")
    unit: Remark = Field(default="", description="What that is measured in, such as ft.")

    def show(self, points: int) -> str:
        space = " " if self.unit[:1].isalpha() else ""
        return f"{signed(points * self.per_point)}{space}{self.unit} {self.name}"


class EffectRule(Model):
    """The SV gives a number, in place of a flawed, sound or masterwork result."""

    name: Label = Field(description="What the number is called, such as Strength.")
    lowest_sv: int | None = Field(
        default=None, ge=-100, le=100, description="Below this SV, nothing is made. Leave out for no limit."
    )
    use_die: int | None = Field(
        default=None,
        ge=2,
        le=100,
        description="Sides of a die rolled on use. At or under the number, it has its full effect.",
    )
    duds: bool | None = Field(
        default=None, description="Whether a critical failure marks them as possible duds."
    )

    def show(self, amount: int) -> str:
        """Return an amount with its name, like `Target Number 5`."""
        return f"{self.name} {show(amount)}"


class TradeOption(Model):
    """A way of doing the work that the crafter may choose."""

    time: Positive = Field(default=Fraction(1), description="Multiplies the time.")
    materials: Positive = Field(default=Fraction(1), description="Multiplies the materials.")
    ml: int = Field(default=0, ge=-100, le=100, description="Added to the tested ML, and so to its Index.")
    supplies: Label | None = Field(default=None, description="A secondary skill that the supplier brings.")
    sv: int = Field(default=0, ge=-100, le=100, description="Added to the SV.")
    secondary: Label | None = Field(default=None, description="A secondary skill that it adds to the test.")
    ingredient: Label | None = Field(default=None, description="An article, of which the job uses up one.")
    excludes: tuple[Label, ...] = Field(default=(), description="Options that cannot be taken with it.")
    up_to: int | None = Field(
        default=None,
        ge=1,
        le=100,
        description="How many of its ingredient one job may use. Each adds the SV.",
    )

    @model_validator(mode="after")
    def _counts_an_ingredient(self) -> Self:
        if self.up_to and not self.ingredient:
            raise KeysAtFault(
                "{} counts an ingredient. Add {}, or leave out {}.", "up_to", "ingredient", "up_to"
            )
        if self.up_to and (self.secondary or self.supplies):
            raise KeysAtFault(
                "An option with {} cannot bring a skill. Put the skill in the trade's {}.", "up_to", "test"
            )
        return self


class Fitted(Protocol):
    @property
    def kinds(self) -> tuple[str, ...]: ...


Shop = TypeVar("Shop", bound=Fitted)


class Trade(Model):
    test: Test | None = Field(default=None, description="The usual test.")
    expense: ExpenseRule
    workshop: Literal["any", "skill", "own", "none"] = Field(
        "any",
        description="The workshop needed: `any` (the default), one for the tested `skill`, the trade's "
        "`own`, or `none`.",
    )
    flaw: Flaw | None = Field(default=None, description="If left out, the ladder's usual flaw.")
    cap: Cap | None = Field(default=None, description="If left out, every success counts.")
    modifier: Modifier | None = None
    has_quality: bool = Field(True, description="Whether its articles have a quality rating.")
    masterwork_rolls: bool = Field(
        True, description="Whether diamonds can be rolled. If not, they buy only speed."
    )
    success_value: Positive | None = Field(
        None, description="What each masterwork success adds to the price, in place of multiplying it."
    )
    options: dict[Label, TradeOption] = {}
    prices_casting: bool = Field(False, description="Whether its figures already allow for cast work.")
    sound: int | None = Field(default=None, description="Its own lowest sound SV.")
    masterwork: int | None = Field(default=None, description="Its own lowest masterwork SV.")
    failure_time: Positive | None = Field(None, description="Its own time factor for a critical failure.")
    failure_penalty: Points = Field(default=0, description="Further SV lost on a critical failure.")
    effect: EffectRule | None = Field(None, description="A number from the SV, in place of the ladder.")
    batch_size: BatchSize | None = Field(None, description="If left out, each article gives its `batch`.")
    keeps_plus_index: bool = Field(
        False, description="Whether the crafter's Index is added to the days that its articles keep."
    )

    @model_validator(mode="before")
    @classmethod
    def _an_effect_has_no_quality(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("effect"):
            return given | {"has_quality": False}
        return given

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if (self.effect or self.batch_size) and not isinstance(self.expense, Listed):
            raise KeysAtFault('A trade with an {} or a {} needs a "listed" expense.', "effect", "batch_size")
        if self.effect and (unused := [name for name in _LADDER_KEYS if getattr(self, name) is not None]):
            raise KeysAtFault("A trade with an {} has no ladder. Leave out {}.", "effect", unused[0])
        if isinstance(self.cap, MaterialCap) and not isinstance(self.expense, ByCoverage):
            raise ValueError('A "by-material" cap needs a "by-coverage" expense, whose materials give it.')
        if self.failure_time is not None and self.failure_time < 1:
            raise KeysAtFault("{} must be 1 or more.", "failure_time")
        if strays := [name for o in self.options.values() for name in o.excludes if name not in self.options]:
            raise ValueError(f"An option excludes “{strays[0]}”, which is no option of this trade.")
        return self

    def stated_cap(self, article: WorkshopArticle) -> tuple[int, str] | None:
        """Return the cap that the trade sets for an article and the reason, or None if it sets none."""
        match self.cap, self.expense:
            case FixedCap(successes=successes), _:
                return successes, "the trade's"
            case QualityCap(less=less), _ if article.quality is not None:
                return article.quality - less, f"base quality {article.quality} − {less}"
            case MaterialCap(), ByCoverage() as expense:
                return expense.covering(article).cap, f"for {article.material}"
        return None

    def is_served(self, name: str, tested: str, kinds: Iterable[str]) -> bool:
        """Return whether a workshop of these `kinds` may be used for the trade `name` and this skill."""
        wanted = {"skill": [tested], "own": [tested, name]}.get(self.workshop)
        return wanted is None or not set(map(key, wanted)).isdisjoint(map(key, kinds))

    def is_suited(self, name: str, tested: str, kinds: Collection[str]) -> bool:
        """Return whether such a workshop may be used, and is either general or fitted for this work."""
        is_fitted = not kinds or not {key(name), key(tested)}.isdisjoint(map(key, kinds))
        return is_fitted and self.is_served(name, tested, kinds)

    def best_fitted(self, name: str, tested: str, shops: Sequence[Shop]) -> list[Shop]:
        """Return the workshops that suit this work. If none does, return those that may still be used."""
        suited = [shop for shop in shops if self.is_suited(name, tested, shop.kinds)]
        return suited or [shop for shop in shops if self.is_served(name, tested, shop.kinds)]
