"""Recipes in their catalogue: what they cost, and whether their names make sense."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from craftwright.core.errors import Illegal, Refusal, Unknown, about
from craftwright.core.names import key
from craftwright.core.plurals import possible_singulars
from craftwright.engine.pack import Pack
from craftwright.engine.recipe import Component, Recipe, combined
from craftwright.engine.rules import Article

_LONGEST_CIRCLE_SHOWN = 8


def listed_value(pack: Pack, component: Component) -> Fraction | None:
    """Return a component's value at the catalogue's price, or None if it has no price."""
    article = pack.listed(component.name)
    if article is None or article.price is None:
        return None
    return Fraction(article.price) * component.count / int(getattr(article, "batch", 1))


def ingredients_value(pack: Pack, recipe: Recipe) -> Fraction:
    """Return what a recipe's ingredients are worth at listed prices. One with no price counts as nothing."""
    return sum((listed_value(pack, each) or Fraction(0) for each in recipe.ingredients), Fraction(0))


class RecipeCost(NamedTuple):
    """What a recipe's ingredients are `worth`, and the coin that a crafter needs `to_buy` what is missing."""

    worth: Fraction = Fraction(0)
    to_buy: Fraction = Fraction(0)


def listed_costs(pack: Pack, articles: Iterable[Article]) -> dict[Recipe, RecipeCost]:
    """Return the cost of each article's recipe, for someone who has its tools and no ingredients."""
    values = {each.recipe: ingredients_value(pack, each.recipe) for each in articles if each.recipe}
    return {recipe: RecipeCost(value, value) for recipe, value in values.items()}


def price_of_work(pack: Pack, name: str, price: Fraction) -> Fraction:
    """Return a price less the value of the ingredients. An artisan's fee is based on this."""
    article = pack.listed(name)
    return max(price - ingredients_value(pack, article.recipe), Fraction(0)) if article else price


def _as_listed(pack: Pack, component: Component) -> Component:
    """Find the article that a line means. People also write plurals, and “3 scales” with no “x”."""
    readings = [component]
    if component.count == 1 and (found := re.fullmatch(r"(\d+) (.+)", component.name)):
        readings.append(Component.read(f"{found[1]} x {found[2]}"))
    for reading in readings:
        for name in (reading.name, *possible_singulars(reading.name)):
            if article := pack.listed(name):
                return Component(name=article.name, count=reading.count)
    remedy = "If it is only bought or found, list it as an article of its own."
    return Component(name=pack.article(readings[-1].name, remedy).name, count=readings[-1].count)


def with_listed_names(pack: Pack, article: Article) -> Article:
    """Return an article whose ingredients and tools are spelt as the catalogue spells them.

    Raises:
        Refusal: If one is not in the catalogue, or is both an ingredient and a tool.
    """
    found = {}
    for field, components in article.recipe:
        try:
            found[field] = combined(_as_listed(pack, each) for each in components)
        except Refusal as refusal:
            raise Unknown(refusal.cause, refusal.remedy, field) from None
    if both := {each.name for each in found["ingredients"]} & {each.name for each in found["tools"]}:
        cause = f"{min(both)} is both an ingredient and a tool of {article.name}."
        raise Illegal(cause, "An ingredient is used up and a tool is kept, so list it once.", "tools")
    lines = {field: tuple(each.written for each in components) for field, components in found.items()}
    with about("ingredients"):
        Recipe(ingredients=tuple(map(Component.read, lines["ingredients"])))  # A total may be too large.
    return article.model_copy(update=lines)


def circles(articles: list[Article]) -> Iterator[tuple[Article, Refusal]]:
    """Yield an article from each circle of things that are made from one another, with its refusal."""
    by_key = {key(article.name): article for article in articles}
    graph = {name: [key(each.name) for each in a.recipe.ingredients] for name, a in by_key.items()}
    while True:
        try:
            TopologicalSorter(graph).prepare()
            return
        except CycleError as error:
            circle = [by_key[name] for name in reversed(error.args[1])]
        names = [article.name for article in circle]
        if len(names) > _LONGEST_CIRCLE_SHOWN:
            names[_LONGEST_CIRCLE_SHOWN - 2 : -1] = ["other things"]
        cause = f"{names[0]} is made from {', which is made from '.join(names[1:])}."
        remedy = "Nothing can be made from itself: remove one of those."
        yield circle[0], Illegal(cause, remedy, "ingredients")
        for article in circle:
            graph.pop(key(article.name), None)


def checked_recipe(pack: Pack, article: Article) -> Article:
    """Check the recipe of one article that is to join a catalogue, and return it with listed names."""
    if not article.recipe:
        return article
    article = with_listed_names(pack, article)
    reached, to_visit = {key(article.name): article}, [article]
    while to_visit:
        for each in to_visit.pop().recipe.ingredients:
            if key(each.name) not in reached and (listed := pack.listed(each.name)):
                reached[key(each.name)] = listed
                to_visit.append(listed)
    for _, refusal in circles(list(reached.values())):
        raise refusal
    return article
