"""The figures of the hourly rules, as a pack gives them."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, field_validator, model_validator

from craftwright.core.dice import Dice
from craftwright.core.errors import Illegal, KeysAtFault, Malformed, TooLarge, about, listed, quoted
from craftwright.core.model import Exact, Label, Model
from craftwright.core.names import find
from craftwright.core.numbers import Typed, show, signed
from craftwright.core.signs import SIGNED
from craftwright.engine.rules import Article, Rules

Outcome = Literal["complete-failure", "failure", "partial", "success", "complete-success"]
BadThing = Literal["injury", "waste", "tools", "noise", "mar"]
Condition = Literal["destroyed", "damaged", "broken", "dented", "intact", "mint"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
BAD_THINGS: tuple[BadThing, ...] = get_args(BadThing)
CONDITIONS: tuple[Condition, ...] = get_args(Condition)

MAX_PRICE = 10_000_000
MAX_STAT = 50
MAX_EDGE = 10
_ORDINARY_BONUS = 1
_BANDS_REMEDY = "Give four rising totals, the lowest for each outcome from failure up, such as 5,7,10,12."

Stat = Annotated[int, Field(ge=-MAX_STAT, le=MAX_STAT), SIGNED]
Count = Annotated[int, Field(ge=0, le=MAX_EDGE)]
Work = Annotated[int, Field(ge=0, le=50)]


class Preset(Model):
    dice: Dice = Field(description="The dice rolled each hour.")
    bands: tuple[int, ...] = Field(
        description="The lowest total of failure, partial, success and complete success."
    )

    @field_validator("bands")
    @classmethod
    def _rise(cls, bands: tuple[int, ...]) -> tuple[int, ...]:
        if not _are_bands(bands):
            raise ValueError("Give four rising totals, such as [5, 7, 10, 12].")
        return bands


def _are_bands(bands: Sequence[int]) -> bool:
    return len(bands) == len(OUTCOMES) - 1 and all(low < high for low, high in pairwise(bands))


class WorkProduct(Model):
    """The work that an hour yields, by its outcome."""

    complete_failure: Work
    failure: Work
    partial: Work
    success: Work
    complete_success: Work

    def of(self, outcome: Outcome) -> int:
        return int(getattr(self, outcome.replace("-", "_")))


class BadThings(Model):
    injury_slight: int = Field(ge=0, le=3, description="Slights on the roll after an injury.")
    waste_dice: Dice = Field(description="Rolled for the materials wasted.")
    tools_cost: int = Field(ge=0, le=1000, description="Coin to repair damaged tools.")


class SalvageRules(Model):
    """The share of its price that an object returns, by its condition."""

    destroyed: Exact
    damaged: Exact
    broken: Exact
    dented: Exact
    intact: Exact
    mint: Exact

    @field_validator("*")
    @classmethod
    def _is_a_share(cls, share: Fraction) -> Fraction:
        if share > 1:
            raise ValueError("A share is at most 100%. As a decimal, write 0.3 for 30%.")
        return share


class HourlyRules(Rules):
    """Every figure of the hourly rules."""

    ruleset: Literal["hourly"] = "hourly"
    preset: Label = Field(description="Which of the presets the table rolls.")
    presets: dict[Label, Preset] = Field(description="The dice, and the totals that each outcome needs.")
    attempt_cost: int = Field(ge=0, le=100, description="Materials used by each hour of crafting.")
    downtime_factor: int = Field(ge=1, le=10, description="Multiplies work product in a well-found downtime.")
    materials_price: int = Field(ge=1, le=100, description="Coin that buys 1 of materials.")
    work: WorkProduct
    bad_things: BadThings = Field(description="What a complete failure can cost.")
    salvage: SalvageRules

    @model_validator(mode="after")
    def _has_its_preset(self) -> Self:
        if self.preset not in self.presets:
            given, known = quoted(self.preset), listed(self.presets, "or")
            raise KeysAtFault("{} names {given}. Use {known}.", "preset", given=given, known=known)
        return self

    def with_dice(self, preset: str | None = None, bands: Sequence[str | int] = ()) -> Self:
        """Return a copy of the rules with another dice preset, or with the table's own bands."""
        with about("preset"):
            name = self.preset if preset is None else find(preset, self.presets, "dice preset")
        chosen = self.presets[name]
        if bands:
            texts = [str(band) for band in bands]
            whole = [int(text) for text in texts if text.removeprefix("-").isdecimal() and len(text) < 6]
            if len(whole) != len(bands) or not _are_bands(whole):
                raise Malformed(f"{quoted(','.join(texts))} is not a set of bands.", _BANDS_REMEDY, "bands")
            chosen = chosen.model_copy(update={"bands": tuple(whole)})
        return self.model_copy(update={"preset": name, "presets": {name: chosen}})

    def _yields_work(self, bonus: int) -> bool:
        """Whether any roll yields work for a crafter with this bonus."""
        dice, bands = self.presets[self.preset].dice, self.presets[self.preset].bands
        totals = range(dice.size + bonus, dice.size * dice.sides + bonus + 1)
        return any(self.work.of(OUTCOMES[bisect_right(bands, total)]) for total in totals)

    def check_progress(self, before: Self, party: Sequence[Any]) -> None:
        preset = self.presets[self.preset]
        bonuses = {_ORDINARY_BONUS, *(min(each.edu, each.dex) for each in party)}
        is_unchanged = (preset, self.work) == (before.presets[before.preset], before.work)
        if is_unchanged or any(map(self._yields_work, bonuses)):
            return
        if not any(dict(self.work).values()):
            cause = "No one could make progress, because no outcome does any work."
            raise Illegal(cause, "Give at least one outcome some work.", "work.success")
        best = preset.dice.size * preset.dice.sides + max(bonuses)
        cause = f"No one could make progress with these dice. The best roll of {preset.dice}"
        cause += f"{signed(max(bonuses))} is {best}, which does no work."
        remedy = "Lower the totals needed, or use bigger dice."
        raise Illegal(cause, remedy, f"presets.{self.preset}.bands")

    def money(self, amount: Typed, bare: Fraction = Fraction(1)) -> int:
        """Read money, which these rules count in whole coins."""
        value = self.coins.read(amount, bare)
        if value.denominator != 1:
            cause = f"{quoted(amount)} comes to {self.coins.plain(value)}, and these rules count whole coins."
            raise Illegal(cause, f"Round it to a whole number of {self.coins.symbol}.")
        return int(value)

    def price(self, amount: Typed, bare: Fraction = Fraction(1)) -> int:
        """Read the price of something to craft or salvage."""
        with about("price"):
            price = self.money(amount, bare)
        if price < 1:
            remedy = f"Give at least {self.coins.show(1)}."
            raise Illegal("A price of nothing leaves nothing to do.", remedy, "price")
        if price > MAX_PRICE:
            remedy = f"Keep it within {self.coins.show(MAX_PRICE)}, or make it in parts."
            raise TooLarge(f"{self.coins.show(price)} is past the limit for a price.", remedy, "price")
        return price

    def rounded(self, amount: Fraction) -> Fraction:
        return Fraction(int(amount))

    def hours(self, time: Typed) -> int:
        """Read a time, which these rules count in whole hours."""
        hours = self.calendar.read(time)
        if hours.denominator != 1 or not hours:
            cause = f"{show(hours)} h cannot be worked: these rules roll for whole hours."
            raise Illegal(cause, "Give a whole number of hours, 1 or more.")
        return int(hours)

    def share(self, conditions: Iterable[Condition]) -> Fraction:
        """Return the share of its price that salvage recovers. With several conditions, the lowest counts."""
        shares: list[Fraction] = [getattr(self.salvage, condition) for condition in conditions]
        return min(shares, default=self.salvage.intact)

    def pool(self, price: Fraction | int, conditions: Iterable[Condition]) -> int:
        """Return the materials that salvage can recover from an object. Refuse if there are none."""
        share = self.share(conditions)
        if not (pool := int(price * share)):
            worth = f"{show(share * 100)}% of {self.coins.show(price)}"
            cause = f"There is nothing to salvage: {worth} is less than {self.coins.show(1)}."
            raise Illegal(cause, "Choose something dearer or in better condition.", "condition")
        return pool


def read_conditions(names: Iterable[str]) -> tuple[Condition, ...]:
    """Read the names of conditions, and put the worst first."""
    with about("condition"):
        named = {find(name, CONDITIONS, "condition") for name in names}
    return tuple(condition for condition in CONDITIONS if condition in named)


class HourlyArticle(Article):
    """A name with a price, so that the name is enough to start a job."""

    price: int = Field(ge=1, le=MAX_PRICE, description="What it sells for, and so the work that it takes.")
