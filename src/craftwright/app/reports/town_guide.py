"""What the party can find where it is: artisans, the market, and places to work."""

from craftwright.campaign.commands.bench import bench_of
from craftwright.campaign.commands.commissions import BaseCommission
from craftwright.campaign.goods.deliveries import first_free_day
from craftwright.campaign.goods.supplies import to_bring
from craftwright.campaign.goods.towns import belonging_to
from craftwright.campaign.state.records import Artisan, Market, Stash, Town
from craftwright.campaign.state.view import View
from craftwright.core.card import Card, Table, bullets, with_rows
from craftwright.core.errors import Refusal, about, listed
from craftwright.core.model import Document, Model, Number, Report
from craftwright.core.numbers import show

_EXAMPLES = 3
_MOST_TRIED = 60


class ArtisanOffer(Model):
    """An artisan's terms. If they can make the article asked about, `fee` and `due` are their quote.

    If no article was asked about, `examples` has their quotes for a few that they can make.
    """

    id: str
    name: str
    abilities: str
    terms: str
    fee: Number | None = None
    due: int | None = None
    why_not: str | None = None
    examples: list[str] = []


class TownGuide(Report):
    """The place where the party is. `article` is the one that the artisans have quoted for, if any."""

    town: str | None
    article: str | None
    artisans: list[ArtisanOffer]
    market: list[str]
    amenities: list[Table]
    elsewhere: list[str]


def _usual_terms(view: View, artisan: Artisan, client: str) -> str:
    charge = "Charges the catalogue's price."
    if not artisan.fee:
        charge = "Works for nothing."
    elif artisan.fee != 1:
        difference = show(abs(artisan.fee - 1) * 100)
        way = "more" if artisan.fee > 1 else "less"
        charge = f"Charges {difference}% {way} than the catalogue's price."
    begins = int(first_free_day(view, artisan, client))
    return f"{charge} Can start {'at once' if begins <= view.day_of(client) else f'on {view.date(begins)}'}."


def _bringing(view: View, article: str, wording: str) -> str:
    """Fill in `wording` with the ingredients that a client must bring, or return "" if there are none."""
    recipe = to_bring(view, article)
    return wording.format(listed(recipe.ingredients)) if recipe else ""


def _examples(view: View, artisan: Artisan, client: str) -> list[str]:
    examples: list[str] = []
    for article in view.pack.articles.search("", limit=_MOST_TRIED)[0]:
        offer = _offer(view, artisan, client, article.name)
        if offer.fee is not None and offer.due is not None:
            quote = f"{article.name}: {view.rules.coins.show(offer.fee)}, by {view.date(offer.due)}"
            examples.append(quote + _bringing(view, article.name, ", if you bring {}"))
        if len(examples) == _EXAMPLES:
            break
    return examples


def _offer(view: View, artisan: Artisan, client: str, article: str | None) -> ArtisanOffer:
    named: Document = {"id": artisan.id, "name": artisan.name, "abilities": artisan.abilities}
    if article is None:
        examples = _examples(view, artisan, client)
        return ArtisanOffer(**named, terms=_usual_terms(view, artisan, client), examples=examples)
    order = bench_of(view).command(BaseCommission.verb, {"who": client, "by": artisan.id, "name": article})
    assert isinstance(order, BaseCommission)
    try:
        fee, due = order.quote(view, artisan, client, article)
    except Refusal as refusal:
        return ArtisanOffer(**named, terms="Cannot make it.", why_not=refusal.cause)
    terms = f"Will make it for {view.rules.coins.show(fee)}, by {view.date(due)}."
    terms += _bringing(view, article, " You bring {}.")
    return ArtisanOffer(**named, terms=terms, fee=fee, due=due)


def _market(market: Market | None) -> list[str]:
    if market is None:
        return ["There is no market here. To sell something, agree a price with the GM."]
    return [
        f"It pays {show(market.pays * 100)}% of what an item is worth.",
        f"Each of you can sell {market.takes:,} of any one article a week.",
        "It sells goods at their listed prices." if market.sells else "It has nothing to sell.",
    ]


def _elsewhere(view: View) -> list[str]:
    sentences = []
    for town in view.all(Town):
        has = [record.name for record in belonging_to(view, town)]
        if town.market:
            has.append(f"a market that pays {show(town.market.pays * 100)}%")
        if town.id != view.settings.town:
            sentences.append(f"{town.name} has {listed(has) or 'nothing of its own'}.")
    return sentences


def town_guide(view: View, client: str | None, article: str | None) -> TownGuide:
    """Describe the place where the party is.

    Args:
        view: The campaign.
        client: The id of whoever would order, since their earlier orders come first. None means the stash.
        article: A listed article for each artisan to quote for.
    """
    if article is not None:
        with about("name"):
            article = view.pack.article(article).name
    downtime = view.settings.downtime
    place = view.town.name if view.town else downtime and downtime.place
    offers = [_offer(view, artisan, client or Stash.kind, article) for artisan in view.here(Artisan)]
    market, elsewhere = _market(view.market), _elsewhere(view)
    amenities = list(with_rows(*view.bench.amenities(view)))
    rows = tuple(
        (offer.name, f"{offer.terms} {offer.why_not or ''}".strip(), offer.abilities) for offer in offers
    )
    tables = [
        Table(f"Artisans for {article}" if article else "Artisans", ("Name", "Terms", "Skills"), rows),
        bullets("Market", market),
        *amenities,
        bullets("Other towns", elsewhere),
    ]
    lead = ""
    if not offers:
        lead = "No one here makes things to order."
    elif article:
        lead = f"These are the days for an order from {view.name(client or Stash.kind)}."
    return TownGuide(
        card=Card(place or "Where you are", lead, tables=with_rows(*tables)),
        town=place or None,
        article=article,
        artisans=offers,
        market=market,
        amenities=amenities,
        elsewhere=elsewhere,
    )
