"""Commands about items and coin."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Annotated, Any, ClassVar, Literal

from craftwright.campaign.commands.base import (
    MOST,
    Command,
    Consents,
    Name,
    Reason,
    Rename,
    Rights,
    Some,
    WhichItem,
    WhoHolds,
    because,
    described,
    in_coins,
    money,
    note_changes,
)
from craftwright.campaign.draft import Draft
from craftwright.campaign.market import take_to_market
from craftwright.campaign.records import COIN, GM, Holder, Item, Stash
from craftwright.campaign.stacks import Stack, counted_as, named, size, split_off, stack_of
from craftwright.campaign.view import View
from craftwright.core.errors import Illegal, Malformed, about
from craftwright.core.model import Amount, Document, Label
from craftwright.engine.options import Argument, Option, given

HowMany = Annotated[Some | None, Option("How many of a batch.")]
HowManyHeld = Annotated[Some | Literal["all"] | None, Option("How many of them, or “all”.", "N")]
WholeStack = Annotated[bool, Option("With an item's number: take those identical to it too.")]
Value = Annotated[Amount | None, Option("What the whole lot is worth.", "MONEY")]
AnItem = Annotated[Label | None, Argument("An item.")]


def check_delivered(view: View, item: Item) -> None:
    if on_order := view.on_order(item):
        raise Illegal(f"{item.title} is {on_order}.", "Wait until then.", "item")


def check_free(view: View, item: Item) -> None:
    check_delivered(view, item)
    for job in view.jobs():
        if job.item == item.id:
            cause = f"{item.title} is on the bench, in job {job.number}."
            raise Illegal(cause, "Finish or abandon that job first.", "item")


def listed_fields(view: View, name: str, count: int | None) -> Document:
    """A plain item's fields, from the catalogue where that lists it."""
    article = view.pack.listed(name)
    batch = getattr(article, "batch", 1)
    fields: Document = {"name": article.name if article else name, "count": count or batch}
    if article and article.price is not None:
        fields["value"] = Fraction(article.price) * fields["count"] / batch
    return fields | view.bench.item_fields(article)


def draw(stock: Mapping[str, Any], lots: Iterable[str], amount: Any) -> dict[str, Any]:
    """Take up to an amount from these lots, emptying each before the next."""
    taken = {}
    for lot in lots:
        if part := min(stock.get(lot, 0), amount):
            taken[lot] = part
            amount -= part
    return taken


def _part(draft: Draft, item: Item, count: int) -> Item:
    """So many of a batch that is on no bench."""
    check_free(draft, item)
    return split_off(draft, item, count)


def _meant(view: View, name: str, owner: str, whole: bool) -> Stack:
    stack = named(view, name, owner)
    return stack_of(view, stack[0]) if whole else stack


def _take(draft: Draft, stack: Stack, count: int | str | None, **fields: Any) -> tuple[Stack, str]:
    """Change so many of a stack, or all of it. Returns the lots changed, and those in words."""
    held, title = size(stack), stack[0].name if stack[1:] else stack[0].title
    wanted = count if isinstance(count, int) else held
    if wanted > held:
        raise Illegal(f"{title} has only {held:,}.", "Give a smaller count.", "count")
    lots = {item.id: item for item in stack}
    parts = draw({item.id: item.count for item in stack}, lots, wanted)
    taken = [draft.change(_part(draft, lots[lot], part), **fields) for lot, part in parts.items()]
    if taken[1:]:
        return taken, ("all " if wanted == held else "") + counted_as(taken, title)
    return taken, counted_as(taken, stack[0].title)


def _pinned(view: View, command: "Sell | BaseGive") -> Document:
    """A proposal's count, so that what joins the stack while it waits is no part of it."""
    if command.item is None or isinstance(command.count, int):
        return {}
    held = size(_meant(view, command.item, view.holder(command.who).id, command.stack))
    return {"count": held} if held <= MOST else {}


class _OnGoods(Command):
    subject = "goods"
    rights: ClassVar[Rights] = "own"


class _OnHeld(_OnGoods):
    who: WhoHolds
    item: WhichItem

    def held(self, view: View) -> tuple[Holder, Any]:
        holder = view.holder(self.who)
        check_delivered(view, item := named(view, self.item, holder.id)[0])
        return holder, item


class BaseAddItem(_OnGoods):
    """Give someone an item for nothing: loot, or what they began with."""

    verb, words, rights = "add-item", "item add", "gm"
    examples = ["Mira sword --value 3gp --condition dented"]
    who: WhoHolds
    name: Name
    count: HowMany = None
    value: Value = None
    reason: Reason = ""

    def traits(self) -> Document:
        """The ruleset's own fields of the item."""
        return {}

    def apply(self, draft: Draft) -> None:
        holder, fields = draft.holder(self.who), listed_fields(draft, self.name, self.count) | self.traits()
        if self.value is not None:
            fields["value"] = money(draft, self.value, "value")
        fields["how"] = self.reason or "Given by the GM"
        item = draft.add(Item, owner=holder.id, day=draft.today, **fields)
        text = f"{holder.name} gains {counted_as([item], item.title)}{because(self.reason)}."
        draft.note("item", text, holder.id)


class BaseEditItem(_OnGoods):
    """Rename or adjust an item."""

    verb, words, rights = "edit-item", "item edit", "gm"
    item: WhichItem
    name: Rename = None
    value: Value = None
    remove: Annotated[bool, Option("Take it out of play.")] = False
    reason: Reason = ""

    def traits(self, item: Any) -> Document:
        """The ruleset's own fields to change."""
        return {}

    def apply(self, draft: Draft) -> None:
        item = draft.owned(Item, self.item)
        fields = given(self, "name") | self.traits(item)
        changes = described(fields, item)
        if self.value is not None:
            fields["value"] = money(draft, self.value, "value")
            changes.append(f"value now {draft.rules.coins.show(fields['value'])}")
        if self.remove:
            if not draft.on_order(item):
                check_free(draft, item)
            fields["gone"], changes = True, ["removed"]
        draft.change(item, **fields)
        note_changes(draft, item.title, changes, self.reason, item.owner)


class BaseBuy(_OnGoods):
    """Buy an item, at its listed price unless one is given."""

    verb = "buy"
    examples = ["Brand dagger", "Mira --materials 50"]
    who: WhoHolds
    name: AnItem = None
    count: HowMany = None
    price: Annotated[Amount | None, Option("The whole sum.", "MONEY", gm="agrees")] = None

    def consents(self, view: View, seat: str) -> Consents:
        if self.name and (market := view.settings.market) and not market.sells:
            raise Illegal("The market here has nothing to sell.", "Make it, or ask the GM.", "name")
        return {}

    def apply(self, draft: Draft) -> None:
        if (name := self.name) is None:
            raise Malformed("Nothing was named to buy.", "Name an item.", "name")
        holder = draft.holder(self.who)
        if self.price is None:
            name = draft.pack.article(name, "To buy something unlisted, give its price.").name
        fields = listed_fields(draft, name, self.count)
        price = fields.get("value") if self.price is None else money(draft, self.price, "price")
        if price is None:
            raise Malformed(f"{name} has no listed price.", "Give the price.", "price")
        fields["value"], price = fields.get("value") or price, draft.rules.coins.payable(price)
        shown = draft.rules.coins.show(price)
        draft.move(holder.id, COIN, -price, "purchases")
        item = draft.add(Item, owner=holder.id, day=draft.today, how=f"Bought for {shown}", **fields)
        draft.note("buy", f"{holder.name} buys {counted_as([item], item.title)} for {shown}.")


class Sell(_OnHeld):
    """Sell an item at the market, or for an agreed price. A name with no count sells its whole stack."""

    verb, examples = "sell", ['Brand dagger --price "2s 6d"']
    price: Annotated[Amount | None, Option("What the buyer pays for all of it.", "MONEY", gm="agrees")] = None
    count: HowManyHeld = None
    stack: WholeStack = False

    def pinned(self, view: View) -> Document:
        return _pinned(view, self)

    def consents(self, view: View, seat: str) -> Consents:
        if self.price is None and view.settings.market:
            lots = _meant(view, self.item, view.holder(self.who).id, self.stack)
            if any(view.bench.is_implausible(view, item) for item in lots):
                return {GM: ["an implausible price"]}
            if any(view.bench.item_facts(view, item)["damaged"] for item in lots):
                return {GM: ["the price of an undamaged one"]}
        return {}

    def apply(self, draft: Draft) -> None:
        holder, coins, market = draft.holder(self.who), draft.rules.coins, draft.settings.market
        sold, what = _take(draft, _meant(draft, self.item, holder.id, self.stack), self.count, gone=True)
        if self.price is not None:
            price = -coins.payable(-money(draft, self.price, "price"))
        elif market:
            price, what = take_to_market(draft, market, sold), f"{what} at market"
        else:
            total = coins.show(sum(item.worth or 0 for item in sold))
            worth = f" {what[0].upper()}{what[1:]} are" if sold[1:] else " It is"
            worth = "" if sold[0].worth is None else f"{worth} worth {total}."
            raise Malformed(f"A sale needs its price.{worth}", "Give what the buyer pays.", "price")
        draft.move(holder.id, COIN, price, "sales")
        if sold[0].why_whole:
            what += f", destroyed for salvage and worth {coins.show(sold[0].worth or 0)},"
        draft.note("sell", f"{holder.name} sells {what} for {coins.show(price)}.", holder.id)


class BaseGive(_OnGoods):
    """Hand over an item, coin or materials."""

    verb, examples = "give", ["Mira stash --coin 2gp", 'Isolde Brand "standard arrow" --count 6']
    who: WhoHolds
    to: WhoHolds
    item: AnItem = None
    coin: Annotated[Amount | None, Option("Coin to give, or “all”.", "MONEY")] = None
    count: HowManyHeld = None
    stack: WholeStack = False

    def pinned(self, view: View) -> Document:
        return _pinned(view, self)

    def actors(self, view: View) -> list[str]:
        giver = view.holder(self.who)
        return [c.id for c in view.workers()] if isinstance(giver, Stash) else [giver.id]

    def lots(self, giver: Holder) -> dict[str, list[str]]:
        """The parts of a purse that each field draws on, in order."""
        return {"coin": [COIN]}

    def apply(self, draft: Draft) -> None:
        giver, taker = draft.holder(self.who), draft.holder(self.to, "to")
        coins, gifts = draft.rules.coins, []
        if giver.id == taker.id:
            raise Illegal(f"{giver.name} has it already.", "Name someone else.", "to")
        lots = self.lots(giver)
        for field, text in given(self, *lots).items():
            amount = has = sum(giver.purse.get(lot, 0) for lot in lots[field])
            if str(text).strip().lower() != "all":
                amount = in_coins(draft, money(draft, text, field), field)
            noun = "" if field == "coin" else f" of {field}"
            if has < amount:
                cause = f"{giver.name} has only {coins.show(has)}{noun}."
                raise Illegal(cause, "Give no more than that, or “all”.", field)
            for lot, part in draw(giver.purse, lots[field], amount).items():
                draft.move(giver.id, lot, -part, "gifts")
                draft.move(taker.id, lot, part, "gifts")
            gifts += [coins.show(amount) + noun] if amount else []
        if self.item:
            stack = _meant(draft, self.item, giver.id, self.stack)
            gifts.append(_take(draft, stack, self.count, owner=taker.id)[1])
        if not gifts:
            raise Malformed(
                "Nothing was given.", f"Name coin, materials or an item that {giver.name} has.", "coin"
            )
        draft.note("give", f"{giver.name} gives {taker.name} {' and '.join(gifts)}.", giver.id, taker.id)


class BaseUse(_OnHeld):
    """Use an item, which ends Mint; or with a count, use some up."""

    verb = "use"
    count: HowManyHeld = None
    stack: WholeStack = False

    def wear(self, draft: Draft, item: Any) -> str:
        """Do what use does to an item, and say so."""
        return ""

    def apply(self, draft: Draft) -> None:
        holder, item = self.held(draft)
        if self.count:
            _, what = _take(draft, _meant(draft, self.item, holder.id, self.stack), self.count, gone=True)
            draft.note("use", f"{holder.name} uses up {what}.", holder.id)
        else:
            draft.note("use", f"{holder.name} uses {item.title}{self.wear(draft, item)}.", holder.id)


class BaseDamage(_OnHeld):
    """Damage an item."""

    verb, examples = "damage", ["Mira bow --condition dented", "Brand spear --points 2"]

    def damage(self, draft: Draft, item: Any) -> str:
        """Damage the item, and say how it now is."""
        raise NotImplementedError

    def apply(self, draft: Draft) -> None:
        holder, item = self.held(draft)
        draft.note("damage", f"{item.title} is now {self.damage(draft, item)}.", holder.id)


class BaseMend(_OnHeld):
    """Pay someone else to make an item whole."""

    verb = "mend"
    price: Annotated[Amount, Option("What it costs.", "MONEY", gm="agrees")]

    def whole(self, item: Any) -> Document:
        """The fields of the item once it is whole."""
        raise NotImplementedError

    def apply(self, draft: Draft) -> None:
        holder, item = self.held(draft)
        check_free(draft, item)
        if draft.change(item, **self.whole(item)) == item:
            raise Illegal(f"{item.title} is not damaged.", "There is nothing to mend.", "item")
        price = draft.rules.coins.payable(money(draft, self.price, "price"))
        with about("price"):
            draft.move(holder.id, COIN, -price, "repairs")
        text = f"{holder.name} has {item.title} mended for {draft.rules.coins.show(price)}."
        draft.note("mend", text, holder.id)
