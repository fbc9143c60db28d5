"""Remembering the prices that the GM agrees to, so that no one has to ask twice.

The catalogue is the only memory. Agreeing to the price of something unlisted lists it, and typing the
listed price needs no agreement. Another price for something listed is a bargain for that one time.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from craftwright.campaign.commands.base import Command, money
from craftwright.campaign.commands.bench import bench_of
from craftwright.campaign.commands.new_names import WHEN_BUYING, name_and_count
from craftwright.campaign.commands.rules import BaseSetArticle, add_to_catalogue
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.view import View
from craftwright.core.errors import Refusal
from craftwright.core.model import Document
from craftwright.core.names import key
from craftwright.engine.options import given
from craftwright.engine.rules import Article

_WORDING = {"name", "description", "other_names"}


def _bought(view: View, fields: Document) -> Article | None:
    """Return the article that a purchase prices. The sum typed is for all that are bought."""
    name, count = name_and_count(view, fields["name"], fields.get("count"), WHEN_BUYING)
    listed = view.pack.listed(name)
    batch = getattr(listed, "batch", 1)
    price = money(view, fields["price"], "price") * batch / (count or batch)
    if listed:
        return listed if listed.price == price and listed.for_sale else None
    if not price or view.rules.coins.payable(price) != price:
        return None
    with suppress(ValueError):  # The ruleset's articles may not be able to have that price.
        return view.bench.ruleset.article.from_row(None, name, {"price": _plain(price)})
    return None


def _plain(amount: Fraction) -> Fraction | int:
    return int(amount) if amount.denominator == 1 else amount


def _priced(view: View, verb: str, fields: Document) -> Article | None:
    """Return the article that a command's own price and figures describe, if it gives any."""
    figures = {name: fields[name] for name in ("price", "design") if fields.get(name) not in (None, {})}
    if not (figures and fields.get("name")):
        return None
    with suppress(Refusal):  # The command itself refuses what is wrong with it, and names the field.
        if verb == "buy":
            return _bought(view, fields)
        if verb in ("start", "commission"):
            listing = bench_of(view).command(BaseSetArticle.verb, {"name": fields["name"]} | figures)
            assert isinstance(listing, BaseSetArticle)
            return listing.article(view)
    return None


def listed_figures(view: View, command: Command) -> set[str]:
    """Return the names of the options with which a command only repeats what the catalogue says."""
    article = _priced(view, command.verb, given(command))
    listed = article and view.pack.listed(article.name)
    if article and listed and article.model_dump(exclude=_WORDING) == listed.model_dump(exclude=_WORDING):
        return set(type(article).model_fields)
    return set()


def _steps(command: Command) -> Iterator[tuple[str, Document]]:
    yield command.verb, given(command)
    for step in getattr(command, "steps", ()):
        yield step["verb"], step


def unlisted_articles(view: View, command: Command) -> list[Article]:
    """Return what a command, or any step of a plan, puts a price on and the catalogue lacks."""
    found: dict[str, Article] = {}
    for verb, fields in _steps(command):
        article = _priced(view, verb, fields)
        if article and not (view.pack.listed(article.name) or view.pack.also_called(article.name)):
            found.setdefault(key(article.name), article)
    return list(found.values())


def at_its_price(view: View, article: Article) -> str:
    """Return an article in a few words: `bow at 100 cp`."""
    if article.price is None:
        return article.name
    return f"{article.name} at {view.rules.coins.show(article.price)}"


def remember_prices(draft: Draft, command: Command) -> None:
    """Add to the catalogue any unlisted article whose price the GM has just agreed to."""
    for article in unlisted_articles(draft, command):
        add_to_catalogue(draft, [article], imported=True)
        draft.note("article", f"The catalogue now lists {at_its_price(draft, article)}.")
