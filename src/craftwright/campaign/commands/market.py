"""The command that opens, changes or closes the market."""

from fractions import Fraction
from typing import Annotated

from craftwright.campaign.commands.base import MOST, Command, Some
from craftwright.campaign.commands.towns import WhichTown
from craftwright.campaign.goods.market import market_text
from craftwright.campaign.goods.towns import read_town
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.records import Market
from craftwright.core.errors import Ambiguous, Illegal, Malformed, about
from craftwright.core.model import Amount
from craftwright.core.numbers import measure
from craftwright.core.signs import Step, stepped
from craftwright.engine.options import Option, given


def _share(pays: Amount) -> Fraction:
    with about("pays"):
        if str(pays).strip() == "1":
            raise Ambiguous("“1” could mean 1% or the whole value.", "Write 1% or 100%.")
        share = measure(str(pays).strip().removesuffix("%"), {}, Fraction(1, 100), "a share", "50%")
        if not Fraction(1, 100) <= share <= 1:
            raise Illegal("A market pays from 1% to 100% of value.", "Write it like 50%.")
    return share


class SetMarket(Command):
    """Open, change or close the market, where players sell without asking."""

    verb, subject = "market", "goods"
    examples = ["--pays 50% --takes 3", "--pays 60% --takes 2 --town Millbrook", "--close"]
    pays: Annotated[Amount | None, Option("The share of an item's value that it pays.", "PERCENT")] = None
    takes: Annotated[
        Some | Step | None, Option("How many of one article it takes a week from each seller.")
    ] = None
    goods: Annotated[bool | None, Option("Whether it has anything to sell.", flag="--goods/--no-goods")] = (
        None
    )
    close: Annotated[bool, Option("There is no market any more.")] = False
    town: WhichTown = None

    def _market(self, was: Market | None) -> Market | None:
        if self.close:
            if given(self, "pays", "takes", "goods"):
                raise Malformed("A closed market has no terms.", "Close it, or give its terms.", "close")
            return None
        fields = dict(was) if was else {}
        if self.takes is not None:
            now = was.takes if was else None
            fields["takes"] = stepped(self.takes, now, "the market's weekly limit", 1, MOST, "takes")
        if self.pays is not None:
            fields["pays"] = _share(self.pays)
        if self.goods is not None:
            fields["sells"] = self.goods
        if lacking := [name for name in ("pays", "takes") if name not in fields]:
            cause = "A market needs the share that it pays, and how many it takes."
            raise Malformed(cause, "Give both, like 50% and 3.", lacking[0])
        return Market(**fields)

    def apply(self, draft: Draft) -> None:
        town = read_town(draft, self.town)
        owner = town or draft.settings
        market = self._market(owner.market)
        if market == owner.market:
            raise Illegal("That would change nothing about the market.", "Give something to change.")
        draft.change(owner, market=market)
        where = f" in {town.name}" if town else ""
        text = f"The market{where} {market_text(market) if market else 'closes'}."
        if not town and draft.town and draft.town.market:
            text += f" {draft.town.name} has a market of its own, which stays as it is."
        draft.note("market", text)
