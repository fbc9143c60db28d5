"""What a town offers a crafter under the hourly rules."""

from craftwright.campaign.state.view import View
from craftwright.core.card import Table
from craftwright.core.errors import listed
from craftwright.rulesets.hourly.campaign.records import Source


def amenities(view: View) -> list[Table]:
    """Return the places to gather materials where the party is."""
    rows = []
    for source in view.here(Source):
        where = "in the community" if source.in_community else "outside the community"
        if not view.is_at_hand(source.id):
            where = "out of reach in this downtime"
        rows.append((source.name, listed(source.suits) or "anything", where))
    return [Table("Places to gather materials", ("Place", "Good for", "Where"), tuple(rows))]
