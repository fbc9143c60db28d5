"""A recipe: the ingredients that a job uses up, and the tools that its crafter must hold."""

import re
from collections.abc import Iterable
from typing import Annotated, Self

from pydantic import AfterValidator, Field

from craftwright.core.errors import Malformed, quoted
from craftwright.core.model import Label, Model, checked
from craftwright.core.names import key

MOST_OF_ONE = 10_000
_COUNT = r"(?P<count>[-+]?\d[\d,./]*)"
_COUNT_FIRST = re.compile(rf"{_COUNT} ?(?:[x*] |× ?)(?P<name>.+)", re.IGNORECASE)
_COUNT_LAST = re.compile(rf"(?P<name>.+?)(?: [x*]| ?×) ?{_COUNT}", re.IGNORECASE)


class Component(Model):
    """An ingredient or a tool: an article's name, and how many are needed."""

    name: Label
    count: int = Field(default=1, ge=1)

    @classmethod
    def read(cls, text: str) -> Self:
        """Read `3 x Wyvern scale`, `Wyvern scale x3`, or a name alone, which means one."""
        found = _COUNT_FIRST.fullmatch(text) or _COUNT_LAST.fullmatch(text)
        if not found:
            return cls(name=text)
        is_whole = re.fullmatch(r"\d+|\d+,\d{3}", found["count"])
        if not is_whole or not 1 <= (count := int(found["count"].replace(",", ""))) <= MOST_OF_ONE:
            remedy = f"Give a whole number from 1 to {MOST_OF_ONE:,}, like “3 x {found['name']}”."
            raise Malformed(f"{quoted(text)} has a count that cannot be used.", remedy)
        return cls(name=found["name"], count=count)

    @property
    def written(self) -> str:
        """The line as a pack writes it, which `read` reads back."""
        if self.count == 1 and not (_COUNT_FIRST.fullmatch(self.name) or _COUNT_LAST.fullmatch(self.name)):
            return self.name
        return f"{self.count} x {self.name}"

    def __str__(self) -> str:
        return f"{self.count:,} × {self.name}" if self.count > 1 else self.name


def _tidied(text: str) -> str:
    return Component.read(text).written


RecipeLine = Annotated[Label, AfterValidator(checked(_tidied))]
"""One line of an article's `ingredients` or `tools`."""


def combined(components: Iterable[Component]) -> tuple[Component, ...]:
    """Add up the components that have the same name."""
    totals: dict[str, Component] = {}
    for each in components:
        earlier = totals.get(key(each.name))
        totals[key(each.name)] = (
            Component(name=earlier.name, count=earlier.count + each.count) if earlier else each
        )
    return tuple(totals.values())


class Recipe(Model):
    """What one job needs besides time and materials. It is false if it needs nothing."""

    ingredients: tuple[Component, ...] = ()
    tools: tuple[Component, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.ingredients or self.tools)

    def times(self, jobs: int) -> "Recipe":
        """Return the recipe for this many jobs. The ingredients are multiplied, and the tools are not."""
        ingredients = tuple(Component(name=each.name, count=each.count * jobs) for each in self.ingredients)
        return Recipe(ingredients=ingredients, tools=self.tools)

    def plus(self, *ingredients: Component) -> "Recipe":
        """Return this recipe with more ingredients."""
        return Recipe(ingredients=combined((*self.ingredients, *ingredients)), tools=self.tools)


NO_RECIPE = Recipe()
