"""Commands about towns and their markets, and travel between them."""

from fractions import Fraction
from typing import Annotated

from craftwright.campaign.commands.base import MOST, Command, Name, Rename, Some, described, note_changes
from craftwright.campaign.commands.time import PassTime
from craftwright.campaign.goods.market import market_text
from craftwright.campaign.goods.towns import EVERYWHERE, move_party, read_town
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.records import Local, Market, Town
from craftwright.campaign.state.view import View
from craftwright.core.errors import Ambiguous, Illegal, Malformed, about
from craftwright.core.model import Amount, Document, Label
from craftwright.core.names import key
from craftwright.core.numbers import measure
from craftwright.core.signs import Step, stepped
from craftwright.engine.options import Argument, Option, given

WhichTown = Annotated[Label | None, Option("The town that it is in, or “everywhere”.", "NAME")]


def town_field(view: View, name: str | None) -> Document:
    """Return the field that a `--town` option sets on a workshop, source or artisan, if it was given."""
    if name is None:
        return {}
    town = read_town(view, name)
    return {"town": town.id if town else None}


def described_with_town(view: View, fields: Document, record: Local) -> list[str]:
    """Return the fields that differ from a record's in words, with its town by name."""
    changes = described({name: value for name, value in fields.items() if name != "town"}, record)
    if (town := fields.get("town", record.town)) != record.town:
        changes.append(f"now in {view.name(town)}" if town else f"now {EVERYWHERE}")
    return changes


def _check_name(name: str) -> None:
    if key(name) == EVERYWHERE:
        cause = f"“{name}” is the word for things that belong to no town."
        raise Illegal(cause, "Choose another name.", "name")


class BaseAddTown(Command):
    """Add a town, which can have its own workshops, sources, artisans and market."""

    verb, words, examples = "add-town", "town add", ["Millbrook"]
    name: Name

    def apply(self, draft: Draft) -> None:
        _check_name(self.name)
        town = draft.add(Town, **given(self))
        conditions = draft.bench.town_conditions(town)
        draft.note("town", f"New town: {town.name}{f' ({conditions})' if conditions else ''}.")


class BaseEditTown(Command):
    """Change a town. A downtime that is already open stays as it is."""

    verb, words = "edit-town", "town edit"
    town: Name
    name: Rename = None

    def apply(self, draft: Draft) -> None:
        _check_name(self.name or "")
        town = draft.find(Town, self.town, "town")
        fields = {name: value for name, value in given(self).items() if name != "town"}
        draft.change(town, **fields)
        note_changes(draft, town.name, described(fields, town))


class Travel(Command):
    """Move the party to a town."""

    verb, examples = "travel", ["Millbrook", "Millbrook --days 4", "--away"]
    town: Annotated[Label | None, Argument("The town to go to.", shape="TOWN")] = None
    days: Annotated[Amount | None, Option("How many days it takes, or like “2 weeks”.", "TIME")] = None
    away: Annotated[bool, Option("Leave town, for the road or the wilds.")] = False

    def _destination(self, view: View) -> Town | None:
        if self.away == (self.town is not None):
            cause = "A journey needs one destination."
            raise Malformed(cause, "Name a town, or say that the party is going away.", "town")
        town = view.find(Town, self.town, "town") if self.town else None
        if town == view.town:
            where = f"in {town.name}" if town else "out of town"
            raise Illegal(f"The party is already {where}.", "Choose another place, or let days pass.", "town")
        return town

    def apply(self, draft: Draft) -> None:
        origin, town = draft.town, self._destination(draft)
        if draft.settings.downtime:
            raise Illegal("The party cannot travel while a downtime is open.", "Close it first.")
        # On the way the party is in no town, so nothing that waits at either end reaches it.
        on_hold = move_party(draft, None)
        leaving = f"The party leaves {origin.name}." if origin else "The party sets out."
        if origin or self.days:
            draft.note("travel", " ".join([leaving, *on_hold]))
        if self.days and str(self.days).strip() != "0":
            PassTime(days=self.days).apply(draft)
        if town:
            move_party(draft, town)
            draft.facts["summary"] = text = f"The party reaches {town.name} on {draft.date(draft.today)}."
            draft.note("travel", f"The party enters {town.name}." if draft.events else text)

    def remarks(self, view: View) -> list[str]:
        return move_party(Draft(view, dry_run=True), None)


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
