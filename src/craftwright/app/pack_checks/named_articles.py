"""Checking that a pack lists the articles that its sets and its trades' options name."""

from craftwright.campaign.goods.want_text import WantReader
from craftwright.core.errors import Refusal, quoted
from craftwright.engine.pack import Pack
from craftwright.packs.faults import Fault, refusal_for_faults


def check_sets(pack: Pack, built_in: Pack) -> None:
    """Refuse a pack if a line of a set cannot be read, or names an article that the pack has removed.

    A name that neither pack lists is allowed, because a campaign may import that article.
    """
    reader = WantReader(lambda name: bool(pack.listed(name) or built_in.listed(name)), lambda _: True)
    faults = []
    for title, lines in pack.rules.sets.items():
        for line in lines:
            try:
                want = reader.read(line)
            except Refusal as refusal:
                faults.append(Fault(("sets", title), str(refusal)))
                continue
            if "price" not in want and built_in.listed(want["name"]) and not pack.listed(want["name"]):
                remedy = "Keep the article, or write the set without it."
                if title in built_in.rules.sets:
                    remedy += f' To drop the set, put "{title}" = false under [sets].'
                cause = f"It names {quoted(want['name'])}, which this pack removes."
                faults.append(Fault(("sets", title), f"{cause} {remedy}"))
    if faults:
        raise refusal_for_faults(pack.name, faults)


def check_option_ingredients(pack: Pack) -> None:
    """Refuse a pack if an option uses an article that it does not list.

    Such a pack still opens, because a campaign's own catalogue may have the article.
    """
    remedy = "List it under [articles], or remove this option."
    faults = [
        Fault(place, f"There is no article called {quoted(name)}. {remedy}")
        for place, name in pack.rules.ingredients_named().items()
        if not pack.listed(name)
    ]
    if faults:
        raise refusal_for_faults(pack.name, faults)
