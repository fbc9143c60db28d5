"""Commands that add and change towns, and move the party between them."""

from typing import Annotated

from craftwright.campaign.commands.base import Command, Name, Rename, described, note_changes
from craftwright.campaign.commands.time import PassTime
from craftwright.campaign.goods.towns import EVERYWHERE, move_party, read_town
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.records import Local, Town
from craftwright.campaign.state.view import View
from craftwright.core.errors import Illegal, Malformed
from craftwright.core.model import Amount, Document, Label
from craftwright.core.names import key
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
