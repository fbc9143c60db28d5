"""Batches whose size is settled when the job begins, and not by the article."""

from fractions import Fraction
from math import ceil
from typing import Annotated, Literal

from pydantic import Field

from craftwright.core.errors import Illegal
from craftwright.core.model import Model
from craftwright.engine.recipe import MOST_OF_ONE, Component
from craftwright.rulesets.workshop.rules.article import WorkshopArticle


class IndexBatch(Model):
    """The crafter's Index sets the most that one job makes."""

    kind: Literal["by-index"]
    divide_by: int = Field(
        default=1, ge=1, le=100, description="The Index is divided by this, and rounded down to at least 1."
    )

    def most(self, index: int) -> int:
        return max(1, index // self.divide_by)

    def describe(self) -> str:
        return "up to the Index" if self.divide_by == 1 else f"up to Index ÷ {self.divide_by}"


class PaidBatch(Model):
    """One job makes as many as the crafter pays for."""

    kind: Literal["paid-for"]

    def describe(self) -> str:
        return "as many as are paid for"


BatchSize = Annotated[IndexBatch | PaidBatch, Field(discriminator="kind")]


def batch_of(article: WorkshopArticle, count: int) -> WorkshopArticle:
    """Return the article as a batch of `count`. What it uses and is worth grow with it, but not its time."""
    if count == article.batch:
        return article
    amounts = {name: getattr(article, name) for name in ("price", "materials", "weight")}
    scaled = {name: amount * count / article.batch for name, amount in amounts.items() if amount}
    ingredients = []
    for each in article.recipe.ingredients:
        if (total := ceil(Fraction(each.count * count, article.batch))) > MOST_OF_ONE:
            limit = f"One job uses at most {MOST_OF_ONE:,} of an ingredient"
            raise Illegal(
                f"{limit}, and this needs {total:,} × {each.name}.", "Make fewer at a time.", "count"
            )
        ingredients.append(Component(name=each.name, count=total).written)
    return article.model_copy(update={"batch": count, "ingredients": tuple(ingredients), **scaled})
