"""The hourly rules' commands for characters, items and materials."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from craftwright.campaign.commands import goods, people, time, towns
from craftwright.campaign.commands.base import Command, WhoHolds, described, money
from craftwright.campaign.commands.rules import BaseSetArticle
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.records import COIN, MATERIALS, Character, Holder
from craftwright.campaign.state.view import View
from craftwright.core.errors import Illegal, Malformed, about
from craftwright.core.model import Amount, Document, Label, Request
from craftwright.core.signs import Step, stepped
from craftwright.engine.options import Option, Words, given
from craftwright.rulesets.hourly.campaign.records import HourlyItem, Source
from craftwright.rulesets.hourly.options import CONDITIONS, DEX, EDU
from craftwright.rulesets.hourly.rules.figures import (
    MAX_EDGE,
    Condition,
    Count,
    HourlyArticle,
    Stat,
    read_conditions,
)

_WHOLE = {"intact", "mint"}
MADE_WHOLE = {"conditions": ("intact",)}
Materials = Annotated[Amount | None, Option("Raw materials, by their worth.", "MONEY")]


def _conditions(names: Iterable[str]) -> tuple[Condition, ...]:
    conditions = read_conditions(names)
    return tuple(c for c in conditions if c not in _WHOLE) or conditions[:1] or ("intact",)


class Stats(Request):
    edu: Annotated[Stat | None, EDU] = None
    dex: Annotated[Stat | None, DEX] = None

    def both(self, name: str) -> Document:
        if self.edu is None or self.dex is None:
            stat = "edu" if self.edu is None else "dex"
            cause = f"{name} has no {stat.upper()}."
            raise Malformed(cause, "Give both EDU and DEX, such as 1 and 2.", stat)
        return given(self, "edu", "dex")


class HourlyAddCharacter(Stats, people.BaseAddCharacter):
    examples = ["Mira --edu 1 --dex 2 --coin 5gp --materials 300"]
    materials: Materials = 0

    def traits(self, view: View) -> Document:
        return self.both(self.name)

    def purse(self, view: View) -> Document:
        return super().purse(view) | {MATERIALS: money(view, self.materials or 0, "materials")}


class HourlyEditCharacter(Stats, people.BaseEditCharacter):
    def edit(self, draft: Draft, character: Character) -> list[str]:
        draft.change(character, **given(self, "edu", "dex"))
        return described(given(self, "edu", "dex"), character)


class HourlyAdjust(people.BaseAdjust):
    materials: people.Change = None
    source: Annotated[Label | None, Option("The source whose materials change.", "NAME")] = None
    slight: Annotated[Count | Step | None, Option("Set the slights on the next roll. +1 adds one.")] = None
    favour: Annotated[Count | Step | None, Option("Set the favours on the next roll. +1 adds one.")] = None
    tools_damaged: Annotated[
        bool | None, Option("The state of their tools.", flag="--tools-damaged/--tools-sound")
    ] = None

    def edit(self, draft: Draft, holder: Holder) -> list[str]:
        if self.source and self.materials is None:
            raise Malformed(
                "A source is named only to change its materials.", "Give the change.", "materials"
            )
        lot = draft.find(Source, self.source, "source").id if self.source else MATERIALS
        changes = self.move(draft, holder, "materials", lot)
        if fields := given(self, "slight", "favour", "tools_damaged"):
            character = draft.character(self.who)
            for mark in fields.keys() & {"slight", "favour"}:
                what = f"{character.name}'s {mark}s"
                fields[mark] = stepped(fields[mark], getattr(character, mark), what, 0, MAX_EDGE, mark)
            changes += described(fields)
            if fields.pop("tools_damaged", None) is not None:
                fields["tools_owed"] = draft.rules.bad_things.tools_cost if self.tools_damaged else 0
            draft.change(character, **fields)
        return changes


class HourlyRemove(people.BaseRemove):
    source: Annotated[Label | None, Option("A source to remove.", "NAME")] = None


class _Conditions(Request):
    friendly: Annotated[
        bool | None,
        Option(
            "Hourly rules: a friendly community, where materials are sold.", flag="--friendly/--unfriendly"
        ),
    ] = None
    tools: Annotated[
        bool | None, Option("Hourly rules: proper tools are at hand.", flag="--tools/--no-tools")
    ] = None


class HourlyOpenDowntime(_Conditions, time.BaseOpenDowntime):
    examples = ['"3 weeks" --place Millbrook --friendly --tools']

    def conditions(self, view: View) -> Document:
        usual = {"friendly": view.town.friendly, "tools": view.town.tools} if view.town else {}
        return usual | given(self, "friendly", "tools")


class HourlyAddTown(_Conditions, towns.BaseAddTown):
    examples = ["Millbrook --friendly --tools"]


class HourlyEditTown(_Conditions, towns.BaseEditTown): ...


class _Priced(Request):
    price: Annotated[Amount | None, Option("What it sells for.", "MONEY")] = None


class HourlySetArticle(BaseSetArticle):
    design: _Priced = Field(default_factory=_Priced)

    def article(self, view: View) -> HourlyArticle:
        if (price := self.design.price if self.price is None else self.price) is None:
            raise Malformed(f"{self.name} has no price.", "Give its price.", "price")
        known = view.pack.listed(self.name)
        name = known.name if known else self.name
        return HourlyArticle.from_row(known, name, {"price": view.rules.price(price)})


class HourlyAddItem(goods.BaseAddItem):
    conditions: Annotated[Words, CONDITIONS] = ()

    def traits(self) -> Document:
        return {"conditions": _conditions(self.conditions)}


class HourlyEditItem(goods.BaseEditItem):
    conditions: Annotated[Words | None, CONDITIONS] = None

    def traits(self, item: HourlyItem) -> Document:
        if item.pool is not None and self.value is not None:
            cause = f"{item.title} is marked for salvage, and is worth only what is left to recover."
            raise Illegal(cause, "Adjust its owner's materials instead.", "value")
        return {} if self.conditions is None else {"conditions": _conditions(self.conditions)}


class BuyMaterials(Command):
    """Buy raw materials."""

    verb, subject, rights = "buy-materials", "goods", "own"
    who: WhoHolds
    amount: Annotated[Amount, Option("How much, by their worth.", "MONEY")]

    def apply(self, draft: Draft) -> None:
        if not draft.is_friendly:
            cause = "Materials are sold only in a friendly community, and this is not one."
            raise Illegal(cause, "Gather or salvage them.")
        holder, amount = draft.holder(self.who), money(draft, self.amount, "amount")
        if not amount:
            raise Illegal("That buys nothing.", "Give an amount above 0.", "amount")
        with about("amount"):
            draft.move(holder.id, COIN, -amount * draft.rules.materials_price, "materials")
        draft.move(holder.id, MATERIALS, amount, "bought")
        draft.note("buy", f"{holder.name} buys {draft.rules.coins.show(amount)} of materials.")


class HourlyBuy(goods.BaseBuy):
    materials: Materials = None

    def apply(self, draft: Draft) -> None:
        if self.materials is None:
            super().apply(draft)
        elif given(self, "name", "count", "price"):
            cause = "Buy one thing at a time."
            raise Malformed(cause, "Name an item, or give the materials alone.", "materials")
        else:
            BuyMaterials(who=self.who, amount=self.materials).apply(draft)


class HourlyGive(goods.BaseGive):
    materials: Annotated[Amount | None, Option("Raw materials, by their worth, or “all”.", "MONEY")] = None

    def lots(self, giver: Holder) -> dict[str, list[str]]:
        # The giver parts with materials that suit anything first.
        return {"coin": [COIN], "materials": [MATERIALS, *sorted(giver.purse.keys() - {COIN, MATERIALS})]}


class HourlyUse(goods.BaseUse):
    def wear(self, item: HourlyItem) -> tuple[Document, str]:
        if "destroyed" in item.conditions:
            raise Illegal(f"{item.title} is destroyed.", "It can only be salvaged.", "item")
        if "mint" not in item.conditions:
            return {}, ""
        return {"conditions": ("intact",)}, ", which is Mint no longer"


class HourlyDamage(goods.BaseDamage):
    condition: Annotated[Label | None, Option("dented, broken, damaged or destroyed.", "NAME")] = None

    def damage(self, view: View, item: HourlyItem) -> tuple[Document, str]:
        if self.condition is None or _WHOLE.issuperset(read_conditions([self.condition])):
            cause = "That names no damage."
            raise Malformed(cause, "Give dented, broken, damaged or destroyed.", "condition")
        conditions = _conditions([*item.conditions, self.condition])
        return {"conditions": conditions}, ", ".join(conditions)


class HourlyMend(goods.BaseMend):
    def whole(self) -> Document:
        return MADE_WHOLE
