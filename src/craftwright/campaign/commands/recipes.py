"""The command that writes an article's recipe."""

from typing import Annotated

from craftwright.campaign.commands.base import Command, Name
from craftwright.campaign.commands.rules import add_to_catalogue
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.view import View
from craftwright.core.errors import Illegal, about, listed
from craftwright.core.model import Amount, Label
from craftwright.core.names import key
from craftwright.engine.options import Names, Option, pairs_like
from craftwright.engine.recipe_book import checked_recipe
from craftwright.engine.rules import Article


class SetRecipe(Command):
    """Say what an article is made from, in place of its old recipe. With nothing, remove the recipe."""

    verb, words, subject, rights = "set-recipe", "recipe", "goods", "proposal"
    examples = ['"Round shield" --ingredient "3 x Wyvern scale" --new "Wyvern scale=12"']
    name: Name
    ingredients: Annotated[
        Names, Option("What one job uses up, like “3 x Wyvern scale”.", "ARTICLE", "--ingredient")
    ] = ()
    tools: Annotated[Names, Option("What the crafter must hold.", "ARTICLE", "--tool")] = ()
    new: Annotated[
        dict[Label, Amount],
        pairs_like("Wyvern scale=12"),
        Option("Add an ingredient or tool to the catalogue, with the price of one.", "NAME=MONEY"),
    ] = {}
    found: Annotated[Names, Option("One of the new things that no one sells.", "NAME")] = ()

    def _new_articles(self, draft: Draft) -> list[Article]:
        if stray := [name for name in self.found if key(name) not in map(key, self.new)]:
            raise Illegal(f"{stray[0]} is not one of the new things.", "Add it, with its price.", "found")
        articles = []
        for name, price in self.new.items():
            if known := draft.pack.listed(name):
                raise Illegal(f"{known.name} is already in the catalogue.", "Use it as it is listed.", "new")
            for_sale = key(name) not in map(key, self.found)
            with about("new"):
                fields = {"name": name, "price": draft.rules.price(price), "for_sale": for_sale}
                articles.append(draft.bench.ruleset.article.model_validate(fields | {"craftable": False}))
        return articles

    def apply(self, draft: Draft) -> None:
        old, added = draft.pack.article(self.name), self._new_articles(draft)
        if self.ingredients or self.tools:
            old.check_craftable()
        lines = {"ingredients": tuple(self.ingredients), "tools": tuple(self.tools)}
        Article.model_validate({"name": old.name, "price": None} | lines)
        add_to_catalogue(draft, added, imported=True)
        article = checked_recipe(draft.pack, old.model_copy(update=lines))
        if article == old and not added:
            raise Illegal(f"{old.name} has that recipe already.", "Change an ingredient or a tool.")
        add_to_catalogue(draft, [article], imported=True)
        recipe, sentences = article.recipe, []
        if added:
            sentences.append(f"Added to the catalogue: {listed(each.name for each in added)}.")
        if recipe.ingredients:
            sentences.append(f"{article.name} is made from {listed(map(str, recipe.ingredients))}.")
        if recipe.tools:
            sentences.append(f"Whoever makes {article.name} must hold {listed(map(str, recipe.tools))}.")
        if not recipe:
            sentences.append(f"{article.name} needs no ingredients or tools.")
        draft.note("article", " ".join(sentences))

    def remarks(self, view: View) -> list[str]:
        name = view.pack.article(self.name).name
        is_in_use = any(job.name == name for job in view.jobs())
        return ["Jobs that are started or queued keep their old recipe."] if is_in_use else []
