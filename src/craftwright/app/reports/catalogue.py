"""Browsing and searching a catalogue."""

from dataclasses import replace

from craftwright import rulesets
from craftwright.campaign.commands.wants import sets
from craftwright.campaign.state.view import View
from craftwright.core.card import Card, Table, with_rows
from craftwright.core.errors import listed, quoted
from craftwright.core.model import Report
from craftwright.core.numbers import counted
from craftwright.engine.pack import CatalogueEntry
from craftwright.engine.rules import Article
from craftwright.packs.load import PackSource, open_pack


class Catalogue(Report):
    """The `articles` that a search found, up to its limit, and the `total` number that match."""

    articles: list[CatalogueEntry]
    total: int


def _recipe_notes(article: Article) -> list[str]:
    """Say what making an article needs, and whether it can be made and bought at all."""
    recipe, notes = article.recipe, []
    if recipe.ingredients:
        notes.append(f"Making it uses up {listed(recipe.ingredients)}.")
    if recipe.tools:
        notes.append(f"Its crafter must hold {listed(recipe.tools)}.")
    if not article.craftable:
        notes.append("It cannot be made.")
    if not article.for_sale:
        notes.append("It is not for sale.")
    return notes


def articles(
    text: str = "", *, trade: str | None = None, limit: int = 1000, pack: PackSource = None
) -> Catalogue:
    """Search a pack's catalogue.

    Args:
        text: Words to look for in each article's name and trade. If nothing has them, similar words are
            tried.
        trade: List only this trade's articles.
        limit: The most articles to list.
        pack: The pack to search. By default, the built-in workshop pack.

    Returns:
        The articles found, and how many match in all.
    """
    chosen = open_pack(pack or rulesets.WITH_CATALOGUE)
    rules, ruleset = chosen.rules, rulesets.named(chosen.rules.ruleset)
    trade = trade and rules.trade_named(trade)
    found, total = chosen.articles.search(text, trade, limit)
    if not trade and not chosen.listed(text) and (typical := chosen.of_kind(text)):
        found, total = typical[:limit], len(typical)
    if is_loose := bool(text.strip()) and not total:
        found, total = chosen.like(text, trade, limit)
        if not total:
            raise chosen.articles.no_match(text)
    entries = [ruleset.entry(rules, article) for article in found]
    is_one = total == len(found) == 1 and not is_loose
    if not (card := ruleset.article_card(rules, found[0]) if is_one else None):
        lead = counted(total, "article") + (f" like {quoted(text)}" if is_loose else "")
        lead += f"; the first {limit:,} are shown." if total > limit else "."
        card = Card("Articles", lead, tables=(ruleset.entry_table(rules, entries, ""),) if entries else ())
    if total == len(found) == 1:
        also = found[0].other_names and f"Also called {listed(found[0].other_names)}."
        card = replace(
            card, notes=(*filter(None, (found[0].description, also)), *_recipe_notes(found[0]), *card.notes)
        )
    return Catalogue(card=card, articles=entries, total=total)


class Sets(Report):
    sets: dict[str, tuple[str, ...]]


def sets_report(view: View) -> Sets:
    found = sets(view)
    table = Table("", ("Set", "Holds"), tuple((name, "; ".join(wants)) for name, wants in found.items()))
    lead = "`outfit` gives a set's time, cost and odds." if found else "There are none. `set` names one."
    return Sets(card=Card("Sets", lead, tables=with_rows(table)), sets=found)
