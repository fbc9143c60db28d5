"""The base classes for a ruleset's figures and for the articles in its catalogue."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Self

from pydantic import Field

from craftwright.core.calendar import Calendar
from craftwright.core.errors import Illegal
from craftwright.core.model import Document, Label, Model
from craftwright.core.money import Coinage
from craftwright.core.numbers import Typed, exact
from craftwright.engine.recipe import NO_RECIPE, Component, Recipe, RecipeLine, combined


class Article(Model):
    """An entry in a catalogue. A ruleset with trades or batches adds `trade` and `batch` as fields."""

    name: Label
    price: Any
    description: str = Field(default="", max_length=1_000, description="Shown when it is looked up.")
    other_names: tuple[Label, ...] = Field(default=(), max_length=20, description="What else it is called.")
    ingredients: tuple[RecipeLine, ...] = Field(
        default=(), max_length=30, description="What one job uses up, like “3 x Wyvern scale”."
    )
    tools: tuple[RecipeLine, ...] = Field(
        default=(), max_length=30, description="What its crafter must hold."
    )
    craftable: bool = Field(
        default=True, description="Whether it can be made. If not, it is bought or found."
    )
    for_sale: bool = Field(default=True, description="Whether it can be bought at its listed price.")
    scarce: bool = Field(default=False, description="Whether a player needs the GM's agreement to buy it.")

    if TYPE_CHECKING:
        trade: str = ""
        batch: int = 1

    @classmethod
    def from_row(cls, known: Self | None, name: str, figures: Document) -> Self:
        """Build an article from a row of a price list, keeping the `wording` of the `known` one."""
        return cls(name=name, **(known.wording if known else {}), **figures)

    @property
    def wording(self) -> Document:
        """The fields that a new price list does not replace, such as the description and the recipe."""
        kept = ("description", "other_names", "ingredients", "tools", "craftable", "for_sale", "scarce")
        return {field: getattr(self, field) for field in kept}

    @property
    def recipe(self) -> Recipe:
        """Its ingredients and tools, each with a name and a count."""
        if not (self.ingredients or self.tools):
            return NO_RECIPE
        ingredients, tools = (combined(map(Component.read, each)) for each in (self.ingredients, self.tools))
        return Recipe(ingredients=ingredients, tools=tools)

    def check_craftable(self) -> None:
        """Refuse to make an article that is only bought or found."""
        if not self.craftable:
            remedy = "Buy it instead." if self.for_sale and self.price is not None else "It has to be found."
            raise Illegal(f"{self.name} cannot be made.", remedy, "name")


def trade_of(article: Article) -> str:
    return getattr(article, "trade", "")


class Rules(Model):
    """Every figure of one ruleset, as a pack gives them."""

    ruleset: str
    calendar: Calendar = Field(description="The length of a working day, a week and a month.")
    coins: Coinage = Field(description="Each coin's worth, and how it is written.")
    sets: dict[Label, tuple[Label, ...]] = Field(
        default={}, description="Named wish lists, for the party's plan."
    )
    other_names: dict[Label, Label] = Field(
        default={}, description="Words that people search for, each with the catalogue's word for it."
    )

    @abstractmethod
    def money(self, amount: Typed, bare: Fraction = Fraction(1)) -> Fraction | int:
        """Read money. A number with no coin counts in units of `bare`."""

    @abstractmethod
    def hours(self, time: Typed) -> Fraction | int:
        """Read a time to be worked."""

    def price(self, amount: Typed, bare: Fraction = Fraction(1)) -> Fraction | int:
        """Read the price of an article."""
        return self.money(amount, bare)

    def weight(self, weight: Typed) -> Fraction:
        return exact(weight)

    def rounded(self, amount: Fraction) -> Fraction:
        """Round an amount down to what these rules can count."""
        return amount

    def checked(self, article: Any) -> Article:
        """Return a pack's article ready for the catalogue, or refuse it if something is missing."""
        whole: Article = article
        return whole

    def check_progress(self, before: Self, party: Sequence[Any]) -> None:
        """Refuse to change to these rules if no one could then get any work done.

        Args:
            before: The rules in force.
            party: The campaign's characters.
        """

    def meanings(self) -> list[tuple[str, str]]:
        """Return pairs of a word that people search for and the catalogue's word for it."""
        return list(self.other_names.items())

    def typical(self, word: str, catalogue: Callable[[], Iterable[Any]]) -> list[Any]:
        """Return the articles that people usually mean by a trade's name, best first. By default, none.

        `catalogue` returns every article. It is slow, so call it only when it is needed.
        """
        return []

    def ingredients_named(self) -> dict[tuple[str, ...], str]:
        """Return each article that the rules themselves use as an ingredient, by its place in the pack."""
        return {}

    def has_trade(self, trade: str) -> bool:
        return False

    def trade_named(self, name: str) -> str:
        raise Illegal(f"The {self.ruleset} rules have no trades.", "Leave it out.", "trade")
