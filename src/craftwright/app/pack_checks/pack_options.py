"""Checking that a pack lists the ingredients that its trades' options use."""

from craftwright.core.errors import quoted
from craftwright.engine.pack import Pack
from craftwright.packs.faults import Fault, refusal_for_faults

_REMEDY = "List it under [articles], or remove this option."


def check_option_ingredients(pack: Pack) -> None:
    """Refuse a pack if an option uses an article that it does not list.

    Such a pack still opens, because a campaign's own catalogue may have the article.
    """
    faults = [
        Fault(place, f"There is no article called {quoted(name)}. {_REMEDY}")
        for place, name in pack.rules.ingredients_named().items()
        if not pack.listed(name)
    ]
    if faults:
        raise refusal_for_faults(pack.name, faults)
