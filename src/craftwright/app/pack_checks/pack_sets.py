"""Checking that the party's plan could use each of a pack's sets."""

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
