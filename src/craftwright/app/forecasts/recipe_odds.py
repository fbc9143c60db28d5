"""An article's ingredients and tools, as its odds show them."""

from dataclasses import replace
from fractions import Fraction

from craftwright.core.card import Figure
from craftwright.core.errors import listed
from craftwright.core.model import Report
from craftwright.core.money import Coinage
from craftwright.engine.recipe import Recipe


def with_recipe(odds: Report, recipe: Recipe, worth: Fraction, coins: Coinage) -> Report:
    """Add a job's ingredients and tools to its odds. `worth` is what the ingredients are worth."""
    if not recipe:
        return odds
    facts, notes = list(odds.card.facts), []
    if recipe.ingredients:
        names = listed(map(str, recipe.ingredients))
        facts += [Figure("Ingredients", coins.show(worth))] if worth else []
        counted = " Their worth is on top of the cost of the work." if worth else ""
        notes.append(f"It uses up {names}.{counted}")
    if recipe.tools:
        notes.append(f"Its crafter must hold {listed(map(str, recipe.tools))}.")
    card = replace(odds.card, facts=tuple(facts), notes=(*notes, *odds.card.notes))
    return odds.model_copy(update={"card": card, "ingredients_worth": float(worth)})
