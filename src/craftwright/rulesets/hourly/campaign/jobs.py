"""The hourly rules' commands for jobs and sources."""

from fractions import Fraction
from typing import Annotated, Any

from pydantic import Field

from craftwright.campaign.commands.base import (
    Command,
    Name,
    Rename,
    WhichItem,
    described,
    money,
    note_changes,
)
from craftwright.campaign.commands.goods import OneUnlessSaid
from craftwright.campaign.commands.jobs import BaseEditJob, BaseStart, Begin
from craftwright.campaign.commands.new_names import WHEN_STARTING, check_plain_name
from craftwright.campaign.commands.towns import WhichTown, described_with_town, town_field
from craftwright.campaign.commands.work import BaseWork
from craftwright.campaign.goods.stacks import Picked, check_free, job_fields, pick, size, take_for_job
from craftwright.campaign.goods.towns import in_town
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.view import View
from craftwright.campaign.work.stint import MAX_ROLLED_HOURS, too_many_hours
from craftwright.core.errors import Illegal, Malformed, about, listed
from craftwright.core.model import Amount, Document, Label, Request
from craftwright.engine.options import Argument, Entries, Names, Option, given
from craftwright.rulesets.hourly.campaign.records import HourlyRecord, Source
from craftwright.rulesets.hourly.campaign.work import job_now
from craftwright.rulesets.hourly.odds.chain import check_length
from craftwright.rulesets.hourly.options import (
    TAKE_MINT,
    Crafting,
    HourlyChoices,
    WithOutcomes,
    priced_to_make,
)
from craftwright.rulesets.hourly.rules.figures import MAX_PRICE
from craftwright.rulesets.hourly.saved import progress_fields

Allow = Annotated[Names, Option("A source that may serve, whatever it suits.", "SOURCE", gm="agrees")]
WhichSource = Annotated[Label, Argument("A natural source.")]
SUITS = Option("What its materials can make, like “bow, staff”. By default, anything.", "LIST")
IN_COMMUNITY = Option(
    "It is in the community, so a downtime speeds up gathering there.", flag="--in-community/--outside"
)


class _Choosing(Request):
    choices: HourlyChoices = Field(default_factory=HourlyChoices)

    def _record(self, view: View, **fields: Any) -> HourlyRecord:
        record = HourlyRecord(**fields)
        check_length(job_now(view, record), self.choices.standing)
        return record


def _sources(view: View, names: Names) -> tuple[str, ...]:
    return tuple(view.find(Source, name, "allow").id for name in names)


class HourlyStart(_Choosing, Crafting, BaseStart):
    allow: Allow = ()
    buy: Annotated[bool, Option("Buy its materials as needed, outside downtime too.")] = False

    def on_paper(self) -> Document:
        return given(self, "worked", "done", "excelled", "marred")

    def record(self, view: View, **shared: Any) -> HourlyRecord:
        check_plain_name(view, self.name, WHEN_STARTING)
        name, price = priced_to_make(view.pack, self.name, self.price)
        with about("worked"):
            progress = self.progress(view.rules, price, view.rules.hours(self.worked) if self.worked else 0)
        fields = shared | progress_fields(progress)
        fields |= {"take_mint": self.take_mint, "buys": self.buy, "allowed": _sources(view, self.allow)}
        return self._record(view, name=name, activity="craft", target=price, **fields)


class Gather(_Choosing, Begin):
    """Start gathering materials from a natural source."""

    verb, examples = "gather", ['Mira "Old wood" --hours 8', 'Mira "Old wood" --amount 50']
    source: WhichSource
    hours: Annotated[Amount | None, Option("How many hours, or like “2 days”.", "TIME")] = None
    amount: Annotated[Amount | None, Option("Or go on until so much is gathered.", "MONEY")] = None

    def _aim(self, view: View) -> Document:
        if self.hours is not None and self.amount is None:
            with about("hours"):
                return {"activity": "gather", "target": view.rules.hours(self.hours)}
        if self.amount is None or self.hours is not None:
            cause = "Gathering needs either its hours or an amount."
            raise Malformed(cause, "Give one of the two, like 8 hours or an amount of 50.", "hours")
        if not 0 < (amount := int(money(view, self.amount, "amount"))) <= MAX_PRICE:
            least, most = view.rules.coins.show(1), view.rules.coins.show(MAX_PRICE)
            raise Illegal("That amount cannot be gathered.", f"Give from {least} to {most}.", "amount")
        return {"activity": "gather-amount", "target": amount}

    def record(self, view: View, **shared: Any) -> HourlyRecord:
        source = view.find_here(Source, self.source, "source")
        name = f"Gathering at {source.name[:100]}"
        return self._record(view, name=name, place=source.id, **self._aim(view), **shared)


class Salvage(_Choosing, Begin):
    """Take an item apart for its materials. That destroys it at once."""

    verb, examples = "salvage", ["Mira spear", "Mira spear --count 5"]
    item: WhichItem
    count: OneUnlessSaid = None

    def _picked(self, view: View) -> Picked:
        return pick(view, self.item, view.character(self.who).id, self.count or 1)

    def record(self, view: View, **shared: Any) -> HourlyRecord:
        picked = self._picked(view)
        check_free(view, picked.first)
        pool = picked.first.salvage_pool(view.rules, picked.count)
        name = f"Salvage of {picked.named}"
        return self._record(view, name=name, activity="salvage", target=pool, **job_fields(picked), **shared)

    def remarks(self, view: View) -> list[str]:
        picked = self._picked(view)
        pool = view.rules.coins.show(picked.first.salvage_pool(view.rules, picked.count))
        return [f"Salvage destroys {picked.label} at once, for {pool} of materials."]


def begin_salvage(draft: Draft, record: HourlyRecord) -> str:
    """Destroy a new salvage job's items, leaving one heap to work on. Return the words for the log."""
    heap, *others = taken = take_for_job(draft, record, record.item_count)
    for item in others:
        draft.change(item, gone=True)
    count, value = size(taken), sum(item.value or 0 for item in taken)
    draft.change(heap, count=count, value=value, conditions=("destroyed",), pool=record.target)
    draft.change(record, more_items=())
    subject = "the item is" if count == 1 else "the items are"
    return f"{subject} destroyed, and will yield {draft.rules.coins.show(record.target)} of materials"


class HourlyEditJob(BaseEditJob):
    choices: HourlyChoices | None = None
    take_mint: Annotated[bool | None, TAKE_MINT] = None
    allow: Allow = ()
    done: Annotated[Amount | None, Option("Set the work product made.", "MONEY", gm="only")] = None
    owed: Annotated[Amount | None, Option("Set the waste still owed.", "MONEY", gm="only")] = None

    def edits(self, view: View, record: HourlyRecord) -> tuple[Document, list[str]]:
        fields, changes = given(self, "take_mint"), described(given(self, "take_mint", "done", "owed"))
        if self.allow:
            fields["allowed"] = tuple(dict.fromkeys((*record.allowed, *_sources(view, self.allow))))
            changes.append(f"may use materials from {listed(map(view.name, fields['allowed']))}")
        if self.owed is not None:
            fields["owed"] = int(money(view, self.owed, "owed"))
        if self.done is not None:
            if record.activity != "craft":
                remedy = "Adjust the crafter's materials instead."
                raise Illegal("Only crafting has work product to adjust.", remedy, "done")
            fields["work"] = int(money(view, self.done, "done"))
        return fields, changes


class HourlyWorkOrder(_Choosing, WithOutcomes, BaseWork):
    buy: Annotated[
        bool | None,
        Option("Buy materials as needed. By default, in a friendly downtime.", flag="--buy/--no-buy"),
    ] = None

    def options(self, hours: Fraction | None, crafters: int) -> Document:
        if (hours or 0) * crafters > MAX_ROLLED_HOURS:
            raise too_many_hours("Work it in parts.", "hours")
        return given(self, "buy")


class AddSource(Command):
    """Add a natural source of materials. If it lists what it suits, they serve only such items."""

    verb, words, rights = "add-source", "source add", "proposal"
    examples = ['"Old wood" --suits bow,staff --in-community']
    name: Name
    suits: Annotated[Entries, SUITS] = ()
    in_community: Annotated[bool, IN_COMMUNITY] = False
    town: WhichTown = None

    def apply(self, draft: Draft) -> None:
        source = draft.add(Source, **given(self) | town_field(draft, self.town))
        suits = listed(source.suits) or "anything"
        draft.note("source", f"New source: {source.name}{in_town(draft, source)}, which suits {suits}.")


class EditSource(Command):
    """Change a source. What it suits also governs the materials already gathered."""

    verb, words, rights = "edit-source", "source edit", "proposal"
    source: WhichSource
    name: Rename = None
    suits: Annotated[Entries | None, SUITS] = None
    in_community: Annotated[bool | None, IN_COMMUNITY] = None
    town: WhichTown = None

    def apply(self, draft: Draft) -> None:
        source = draft.find(Source, self.source, "source")
        fields = given(self, "name", "suits", "in_community") | town_field(draft, self.town)
        draft.change(source, **fields)
        note_changes(draft, source.name, described_with_town(draft, fields, source))
