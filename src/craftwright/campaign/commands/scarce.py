"""Articles that a player buys only with the GM's agreement, such as herbs."""

from collections.abc import Iterable

from craftwright.campaign.commands.base import Consents
from craftwright.campaign.state.records import GM
from craftwright.engine.rules import Article


def consents_to_buy(articles: Iterable[Article | None]) -> Consents:
    """Return whose agreement a player needs to buy these. None stands for something unlisted."""
    terms = [f"buying {article.name}, which is scarce" for article in articles if article and article.scarce]
    return {GM: terms} if terms else {}
