"""The towns as the status reports them."""

from craftwright.campaign.goods.market import market_text
from craftwright.campaign.goods.towns import belonging_to
from craftwright.campaign.state.records import Market, Town
from craftwright.campaign.state.view import View
from craftwright.core.card import Table
from craftwright.core.errors import listed
from craftwright.core.model import Document, Model


class TownStatus(Model):
    """A town. `has` names its own workshops, sources and artisans, and `market` is its own too."""

    id: str
    number: int
    name: str
    is_here: bool
    friendly: bool
    tools: bool
    conditions: str
    market: Market | None
    has: list[str]


def town_facts(view: View) -> Document:
    """Return the status's fields about where the party is, and where it could go."""
    towns = [
        {name: getattr(town, name) for name in ("id", "number", "name", "friendly", "tools", "market")}
        | {
            "is_here": town.id == view.settings.town,
            "conditions": view.bench.town_conditions(town),
            "has": [record.name for record in belonging_to(view, town)],
        }
        for town in view.all(Town)
    ]
    return {
        "town": view.town.name if view.town else None,
        "towns": towns,
        "market": view.market,
        "market_everywhere": view.settings.market,
    }


def towns_table(towns: list[TownStatus]) -> Table:
    """Return a row for each town, with what it has."""
    rows = []
    for town in towns:
        notes = ", ".join(filter(None, ["the party is here" if town.is_here else "", town.conditions]))
        has = [*town.has, *([f"a market that {market_text(town.market)}"] if town.market else [])]
        rows.append((f"{town.name} ({notes})" if notes else town.name, listed(has) or "nothing of its own"))
    return Table("Towns", ("Town", "Has"), tuple(rows))
