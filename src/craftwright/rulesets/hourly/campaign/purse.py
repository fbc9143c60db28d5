"""The Bad Things that a crafter cannot pay for."""

from typing import TYPE_CHECKING

from craftwright.campaign.records import COIN

if TYPE_CHECKING:
    from craftwright.rulesets.hourly.campaign.work import Means


def unpaid(means: "Means") -> dict[str, str]:
    """Each Bad Thing whose price could stop the work, with the reason."""
    name, coins, prices = means.crafter.name, means.rules.coins, means.rules.bad_things
    found = {}
    if means.tools_owed + prices.tools_cost > means.purse[COIN]:
        found["tools"] = f"{name} has not the {coins.show(prices.tools_cost)} in coin, so work would stop"
    most = prices.waste_dice.size * prices.waste_dice.sides
    if means.record.activity == "craft" and not means.can_pay(means.owed + most):
        found["waste"] = f"{name} cannot cover up to {coins.show(most)} of materials, so work could stop"
    return found
