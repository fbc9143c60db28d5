"""What a town offers a crafter under the workshop rules."""

from craftwright.campaign.state.view import View
from craftwright.core.card import Table
from craftwright.core.errors import listed
from craftwright.core.numbers import counted
from craftwright.rulesets.workshop.campaign.records import Hireling, Workshop


def amenities(view: View) -> list[Table]:
    """Return the workshops where the party is, best first, and the help that has been hired."""
    coins, shops, hired = view.rules.coins, [], []
    for shop in sorted(view.here(Workshop), key=lambda shop: -shop.stars):
        rent = f"{coins.show(shop.rent)} a day" if shop.rent else "free"
        if not view.is_at_hand(shop.id):
            rent = "not open to you in this downtime"
        shops.append((shop.name, counted(shop.stars, "star"), rent, listed(shop.kinds) or "general work"))
    for hireling in view.all(Hireling):
        name, wage = hireling.name, f"{coins.show(hireling.wage)} a day"
        if hireling.count > 1:
            name, wage = f"{name} ({hireling.count:,} people)", f"{wage} each"
        hired.append((name, f"ML {hireling.ml}", wage))
    return [
        Table("Workshops", ("Name", "Quality", "Rent", "For"), tuple(shops)),
        Table("Hired help", ("Name", "Skill", "Wage"), tuple(hired)),
    ]
