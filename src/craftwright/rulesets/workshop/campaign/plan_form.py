"""What the planner's form offers for an article. It leaves out each choice that could only be refused."""

from craftwright.campaign.state.view import View
from craftwright.rulesets.workshop.campaign.records import Workshop
from craftwright.rulesets.workshop.campaign.work import ml_of
from craftwright.rulesets.workshop.rules.article import WorkshopArticle
from craftwright.rulesets.workshop.rules.expense import ByCrew
from craftwright.rulesets.workshop.rules.skill_test import least_to_assist
from craftwright.rulesets.workshop.rules.trade import Trade

_BY_TRADE = ("area", "complexity", "coverage", "ounces", "days", "stones", "worker_months")


def unused_fields(trade: Trade | None, article: WorkshopArticle) -> tuple[str, ...]:
    """Return the fields that mean nothing for an article. The planner neither draws nor reads them."""
    if trade is None:
        return ()
    is_built = isinstance(trade.expense, ByCrew)
    has_diamonds = trade.masterwork_rolls and not is_built
    applies = {f"design.{field}": field in trade.expense.inputs for field in _BY_TRADE} | {
        "workshop": trade.workshop != "none",
        "stars": trade.workshop != "none",
        "crew": is_built,
        "designer": is_built and article.design_test is not None,
        "design.cast": trade.has_quality and not is_built,
        "design.quality": trade.has_quality and not is_built,
        "choices.fast": has_diamonds,
        "choices.quality": has_diamonds,
    }
    return tuple(field for field, is_used in applies.items() if not is_used)


def unqualified_assistants(view: View, tested: list[str]) -> dict[str, list[str]]:
    """Return, for each worker's id, the ids of those who can assist them in none of the `tested` skills."""
    if not tested:
        return {}
    levels = {worker.id: [ml_of(view, worker.id, skill) for skill in tested] for worker in view.workers()}
    unqualified = {}
    for crafter, own in levels.items():
        needed = [least_to_assist(view.rules.test, ml) for ml in own]
        unqualified[crafter] = [
            helper
            for helper, theirs in levels.items()
            if all(ml < least for ml, least in zip(theirs, needed, strict=True))
        ]
    return unqualified


def workshops_offered(
    view: View, article: WorkshopArticle, tested: list[str], chosen: str | None
) -> list[tuple[str, str]]:
    """Return the id and name of each workshop that the article can be made in, and of any already chosen."""
    trade, offered = view.rules.trades.get(article.trade), []
    for shop in view.here(Workshop):
        serves = not trade or all(trade.is_served(article.trade, skill, shop.kinds) for skill in tested)
        if shop.id == chosen or (serves and view.is_at_hand(shop.id)):
            offered.append((shop.id, shop.name))
    return offered
