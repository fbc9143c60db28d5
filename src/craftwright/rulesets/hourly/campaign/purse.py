"""The Bad Things that a crafter cannot pay for."""

from typing import TYPE_CHECKING

from craftwright.campaign.state.records import COIN
from craftwright.rulesets.hourly.rules.job import HourlyJob

if TYPE_CHECKING:
    from craftwright.rulesets.hourly.campaign.work import Means


def unpaid(means: "Means", job: HourlyJob) -> dict[str, str]:
    """Each Bad Thing whose price could stop the work, now or before its end, with the reason."""
    name, coins, prices = means.crafter.name, means.rules.coins, means.rules.bad_things
    found, spare = {}, means.purse[COIN] - means.tools_owed
    # Coin counts here whether or not this order buys, since the crafter may yet.
    lacking = means.shortfall(job) * means.rules.materials_price
    if prices.tools_cost > spare:
        found["tools"] = f"{name} has not the {coins.show(prices.tools_cost)} in coin, so work would stop"
    elif prices.tools_cost + lacking > spare:
        found["tools"] = f"{name} would then be short of materials to finish"
    most = prices.waste_dice.size * prices.waste_dice.sides
    if means.record.activity != "craft":
        return found
    if not means.can_pay(means.owed + most):
        found["waste"] = f"{name} cannot cover up to {coins.show(most)} of materials, so work could stop"
    elif means.shortfall(job, most, unlucky=True) * means.rules.materials_price > spare:
        found["waste"] = f"{name} could then be short of materials to finish"
    return found
