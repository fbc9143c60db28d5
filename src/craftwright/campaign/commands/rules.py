"""Commands that change the rules and the catalogue, or import price lists and characters."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import InstanceOf

from craftwright.campaign.commands.base import Command, Name
from craftwright.campaign.commands.bench import bench_of
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.records import Character, Listing, RulesInForce, Settings, Stash
from craftwright.campaign.state.view import View
from craftwright.core.errors import Illegal, about, listed
from craftwright.core.model import Amount, Document, Label
from craftwright.core.names import key
from craftwright.core.numbers import counted
from craftwright.engine.conflicts import Conflict, Side, check_answered
from craftwright.engine.findings import Actor, some
from craftwright.engine.options import Names, Option, pairs_like
from craftwright.engine.pack import Pack, RulePack
from craftwright.engine.recipe_book import checked_recipe
from craftwright.engine.rules import Article, Rules, trade_of


@dataclass(frozen=True)
class Goods:
    """The articles and characters that were read from some files, under these `rules`.

    `conflicts` are the figures that changed both here and in the files, as the GM was shown them. `answers`
    say which side to keep for each.
    """

    origin: str
    rules: Rules
    articles: tuple[Article, ...] = ()
    actors: tuple[Actor, ...] = ()
    answers: dict[str, Side] = field(default_factory=dict)
    conflicts: tuple[Conflict, ...] = ()


def add_to_catalogue(draft: Draft, articles: Iterable[Article], imported: bool) -> tuple[int, int]:
    """Put articles in the catalogue. Return how many are new, and how many changed."""
    new = changed = 0
    for article in articles:
        listing_id = f"{Listing.kind}:{key(article.name)}"
        old = draft.maybe(listing_id)
        if not isinstance(old, Listing):
            draft.add(Listing, id=listing_id, name=article.name, article=article, imported=imported)
            new += 1
        elif (old.gone or old.article != article) and (imported or not old.imported):
            draft.change(old, name=article.name, article=article, imported=imported, gone=False)
            new, changed = new + old.gone, changed + (not old.gone)
    return new, changed


def _check_ruleset(view: View, name: str, rules: Rules, remedy: str) -> None:
    if rules.ruleset != (ours := view.settings.ruleset):
        cause = f"{name} is for the {rules.ruleset} rules, and this campaign uses the {ours} rules."
        raise Illegal(cause, remedy)


def _lacking_trade(rules: Rules, articles: Iterable[Article]) -> Article | None:
    return next((a for a in articles if trade_of(a) and not rules.has_trade(trade_of(a))), None)


def _in_force(draft: Draft, pack: Pack, base: Rules) -> dict[str, str]:
    books = {"rulebook": draft.keep_rules(pack.rules), "base": draft.keep_rules(base)}
    return {"name": pack.name, "source": pack.source} | books


def _differences(old: Document, new: Document, within: str = "") -> list[str]:
    """List each figure that differs between two sets of rules, and each table whose keys differ."""
    found = [within.strip(".")] if old.keys() != new.keys() else []
    for name in filter(old.__contains__, new):
        if isinstance(old[name], dict) and isinstance(new[name], dict):
            found += _differences(old[name], new[name], f"{within}{name}.")
        elif old[name] != new[name]:
            found.append(f"{within}{name} ({old[name]} to {new[name]})")
    return found


# Founding, Adopt and Import hold objects read from files, so the API does not offer them as commands.
class Founding(Command):
    verb = "new"
    name: Label
    uid: str
    pack: InstanceOf[RulePack]  # type: ignore[type-arg]
    base: InstanceOf[Rules]

    def apply(self, draft: Draft) -> None:
        draft.add(Settings, id=Settings.kind, name=self.name, uid=self.uid, ruleset=self.pack.rules.ruleset)
        draft.add(RulesInForce, id=RulesInForce.kind, **_in_force(draft, self.pack, self.base))
        draft.add(Stash, id=Stash.kind, name="Party stash")
        add_to_catalogue(draft, self.pack.articles.values(), imported=False)
        draft.note("campaign", f"{self.name} begins, under {self.pack.name}.")


class Adopt(Command):
    verb = "adopt"
    pack: InstanceOf[RulePack]  # type: ignore[type-arg]
    base: InstanceOf[Rules]  # The pack's rules before the table's own figures were laid over them.
    over: InstanceOf[Rules] | None = None  # The rules that the pack was drawn up against.

    def apply(self, draft: Draft) -> None:
        pack = self.pack
        if self.over not in (None, draft.rules):
            raise Illegal("The rules have changed since this was previewed.", "Make the change again.")
        _check_ruleset(draft, pack.name, pack.rules, "Start another campaign for it.")
        pack.rules.check_progress(draft.rules, draft.all(Character))
        if pack.rules.calendar.day_hours != draft.rules.calendar.day_hours:
            if draft.settings.downtime:
                cause = "The length of a day cannot change while a downtime is open."
                raise Illegal(cause, "Close it first.", "calendar.day_hours")
            draft.change(draft.settings, **draft.next_dawn())
        listings = draft.all(Listing)
        if own := _lacking_trade(pack.rules, (listing.article for listing in listings if listing.imported)):
            cause = f"{pack.name} lacks the {own.trade} trade, which makes the campaign's own {own.name}."
            raise Illegal(cause, "Keep that trade in the pack, or give the article another.")
        changes = _differences(*(rules.model_dump(mode="json") for rules in (draft.rules, pack.rules)))
        draft.change(draft.in_force, **_in_force(draft, pack, self.base))
        for listing in listings:
            if not listing.imported and listing.number not in pack.articles:
                draft.change(listing, gone=True)
        add_to_catalogue(draft, pack.articles.values(), imported=False)
        if not draft.has_changes:
            raise Illegal(f"The campaign is already played under {pack.name}.", "Nothing would change.")
        text = f"The campaign adopts {pack.name}." + (f" That changes {some(changes)}." if changes else "")
        draft.note("rules", f"{text} Jobs under way keep the rules that they began with.")


class Import(Command):
    verb = "import"
    goods: InstanceOf[Goods]

    def apply(self, draft: Draft) -> None:
        goods, rules, again = self.goods, draft.rules, "Read it again, with this campaign."
        _check_ruleset(draft, f"What was read from {goods.origin}", goods.rules, again)
        if (goods.rules.coins, goods.rules.calendar) != (rules.coins, rules.calendar):
            cause = f"{goods.origin} was read with other coins or days than this campaign now has."
            raise Illegal(cause, again)
        if stray := _lacking_trade(rules, goods.articles):
            raise Illegal(f"This campaign now has no {stray.trade} trade, which makes {stray.name}.", again)
        new, changed = add_to_catalogue(draft, goods.articles, imported=True)
        counts = {"added": new, "changed": changed}
        if parts := [f"{counted(count, 'article')} {what}" for what, count in counts.items() if count]:
            draft.note("import", f"From {goods.origin}: {listed(parts)}.")
        conflicts = [
            c for actor in goods.actors for c in bench_of(draft).receive(draft, actor, goods.answers)
        ]
        check_answered(conflicts)
        if stale := next((conflict for conflict in conflicts if conflict not in goods.conflicts), None):
            cause = f"{stale.who}'s {stale.what} has changed since the file was read, so nothing was stored."
            raise Illegal(cause, "Read it again, and say which figure is right.", "keep")
        draft.facts["summary"] = f"Imported {goods.origin}."


class Prune(Command):
    """Take articles out of the catalogue. A change of pack does not bring them back."""

    verb = "prune"
    names: tuple[Label, ...]

    def apply(self, draft: Draft) -> None:
        names = sorted({draft.pack.article(name).name for name in self.names})
        for name in names:
            if listing := draft.maybe(f"{Listing.kind}:{key(name)}"):
                draft.change(listing, gone=True, imported=True)
        draft.note("article", f"Removed from the catalogue: {some(names)}.")


class BaseSetArticle(Command):
    """Put an article in the campaign's catalogue, or change or complete a listed one."""

    verb, words, subject, rights = "set-article", "article", "goods", "proposal"
    examples = ['"Cloak pin" --trade metalwork --materials 2½d --hours 5 --price "1s 6d"']
    name: Name
    price: Annotated[Amount | None, Option("What it sells for.", "MONEY")] = None

    def article(self, view: View) -> Article:
        raise NotImplementedError

    def apply(self, draft: Draft) -> None:
        article = self.article(draft)
        new, changed = add_to_catalogue(draft, [article], imported=True)
        if not (new or changed):
            raise Illegal(f"{article.name} is listed so already.", "Give a figure to change.")
        draft.note("article", f"{article.name} is {'added to' if new else 'changed in'} the catalogue.")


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
            sentences.append(f"{article.name} is made from {listed(recipe.ingredients)}.")
        if recipe.tools:
            sentences.append(f"Whoever makes {article.name} must hold {listed(recipe.tools)}.")
        if not recipe:
            sentences.append(f"{article.name} needs no ingredients or tools.")
        draft.note("article", " ".join(sentences))

    def remarks(self, view: View) -> list[str]:
        name = view.pack.article(self.name).name
        is_in_use = any(job.name == name for job in view.jobs())
        return ["Jobs that are started or queued keep their old recipe."] if is_in_use else []
