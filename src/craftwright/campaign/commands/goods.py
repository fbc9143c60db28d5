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
    consents_to_buy,
    described,
    in_coins,
    money,
    note_changes,
)
from craftwright.campaign.commands.new_names import WHEN_ADDING, WHEN_BUYING, name_and_count
from craftwright.campaign.goods.market import sale_remarks, take_to_market, why_gm_must_agree
from craftwright.campaign.goods.stacks import (
    Across,
    Count,
    Picked,
    check_delivered,
    check_free,
    counted_as,
    is_sound,
    needs_mending,
    pick,
    take,
)
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.records import COIN, GM, Holder, Item, Stash
from craftwright.campaign.state.view import View
from craftwright.core.errors import Illegal, Malformed, about
from craftwright.core.model import Amount, Document, Label, Remark
from craftwright.engine.options import Argument, Option, given

HowMany = Annotated[
    Some | None, Option("How many. By default, one, or a listed batch such as a dozen arrows.")
]
_SoMany = Some | Literal["all"] | None
AllUnlessSaid = Annotated[_SoMany, Option("How many, or “all”. By default, all of that name.", "N")]
OneUnlessSaid = Annotated[_SoMany, Option("How many, or “all”. By default, one.", "N")]
WholeStack = Annotated[bool, Option("The same as --count all.")]
Value = Annotated[Amount | None, Option("What they are worth in all.", "MONEY")]
_UNLISTED = "To buy something unlisted, give its price."
_NOTE = "A note to keep with it, such as an inscription."
AnItem = Annotated[Label | None, Argument("An item.")]


def listed_fields(view: View, name: str, count: int | None) -> Document:
    """Return an ordinary item's fields, from the catalogue if that lists it."""
    article = view.pack.listed(name)
    batch = getattr(article, "batch", 1)
    fields: Document = {"name": article.name if article else name, "count": count or batch}
    if article and article.price is not None:
        fields["value"] = Fraction(article.price) * fields["count"] / batch
    return fields | view.bench.item_fields(article)


def draw(stock: Mapping[str, Any], lots: Iterable[str], amount: Any) -> dict[str, Any]:
    """Return how much to take from each of these parts of a purse, emptying each before the next."""
    taken = {}
    for lot in lots:
        if part := min(stock.get(lot, 0), amount):
            taken[lot] = part
            amount -= part
    return taken


def pick_to_mend(
    view: View, name: str, owner: str, count: Count, field: str, across: Across = None
) -> Picked:
    """Pick the damaged items that someone is to mend for a fee, or refuse if they cannot be mended."""
    picked = pick(view, name, owner, count or 1, [needs_mending], across)
    check_free(view, item := picked.first)
    if not item.is_damaged:
        raise Illegal(f"{item.title} is not damaged.", "There is nothing to mend.", field)
    if not needs_mending(item):
        cause = f"{item.title} is marked for salvage, and past mending."
        raise Illegal(cause, "Salvage the rest of it.", field)
    return picked


def mending_fee(view: View, picked: Picked, price: Fraction | None = None) -> Fraction | None:
    """Return the usual fee for mending these items, or None if unknown. `price` is the price of one."""
    total = Fraction(0)
    for item, count in picked.parts:
        if (each := item.mending_fee(view.rules, price)) is None:
            return None
        total += each * count
    return total


def _pick_to_part_with(
    view: View, name: str, who: str, count: Count, whole_stack: bool, across: Across = None
) -> Picked:
    picked = pick(view, name, view.holder(who).id, count or ("all" if whole_stack else None), across=across)
    check_free(view, picked.first)
    return picked


def _pinned_count(picked: Picked) -> Document:
    """Fix a proposal's count, so that it leaves out any items that arrive while it waits."""
    return {"count": picked.count} if picked.count <= MOST else {}


class _OnGoods(Command):
    subject = "goods"
    rights: ClassVar[Rights] = "own"


class _OnHeld(_OnGoods):
    who: WhoHolds
    item: WhichItem


class BaseAddItem(_OnGoods):
    """Give someone an item for nothing: loot, or what they began with."""

    verb, words, rights = "add-item", "item add", "gm"
    examples = ["Mira sword --value 3gp --condition dented"]
    who: WhoHolds
    name: Name
    count: HowMany = None
    value: Value = None
    note: Annotated[Remark, Option(_NOTE, "TEXT")] = ""
    reason: Reason = ""

    def traits(self) -> Document:
        """Return the ruleset's own fields of the item."""
        return {}

    def apply(self, draft: Draft) -> None:
        name, count = name_and_count(draft, self.name, self.count, WHEN_ADDING)
        holder, fields = draft.holder(self.who), listed_fields(draft, name, count) | self.traits()
        if self.value is not None:
            fields["value"] = money(draft, self.value, "value")
        fields |= {"how": self.reason or "Given by the GM", "note": self.note}
        item = draft.add(Item, owner=holder.id, day=draft.day_of(holder.id), **fields)
        text = f"{holder.name} gains {counted_as([item], item.title)}{because(self.reason)}."
        draft.note("item", text, holder.id)


class BaseEditItem(_OnGoods):
    """Rename or adjust items."""

    verb, words, rights = "edit-item", "item edit", "gm"
    item: WhichItem
    count: AllUnlessSaid = None
    name: Rename = None
    value: Value = None
    note: Annotated[Remark | None, Option(_NOTE, "TEXT")] = None
    remove: Annotated[bool, Option("Take it out of play.")] = False
    reason: Reason = ""

    def traits(self, item: Any) -> Document:
        """Return the ruleset's own fields to change."""
        return {}

    def apply(self, draft: Draft) -> None:
        picked = pick(draft, self.item, None, self.count)
        item, fields = picked.first, given(self, "name", "note") | self.traits(picked.first)
        changes, value = described(fields, item), picked.share_of(item.value)
        if self.value is not None and (new_value := money(draft, self.value, "value")) != value:
            value = new_value
            changes.append(f"value now {draft.rules.coins.show(value)}")
        if self.remove:
            if not draft.on_order(item):
                check_free(draft, item)
            fields["gone"], changes = True, ["removed"]
        if changes:
            for each in take(draft, picked, **fields):
                draft.change(each, value=value and value * each.count / picked.count)
        note_changes(draft, picked.label, changes, self.reason, item.owner)


class NoteItem(_OnGoods):
    """Write a note on an item, such as its name, its story or who it is promised to."""

    verb, words = "note-item", "item note"
    examples = ['bow "Carved with ivy, for the reeve"', 'dagger "Poisoned" --count 1']
    item: WhichItem
    note: Annotated[Remark, Argument("The note. Leave it out to remove the old one.", shape="TEXT")] = ""
    count: AllUnlessSaid = None

    def actors(self, view: View) -> list[str]:
        owner = pick(view, self.item, None, self.count).first.owner
        return [worker.id for worker in view.workers()] if owner == Stash.kind else [owner]

    def apply(self, draft: Draft) -> None:
        picked = pick(draft, self.item, None, self.count)
        check_delivered(draft, picked.first)
        if self.note != picked.first.note:
            take(draft, picked, note=self.note)
        change = f"noted “{self.note}”" if self.note else "note removed"
        note_changes(draft, picked.label, [change], "", picked.first.owner)


class BaseBuy(_OnGoods):
    """Buy an item, at its listed price unless one is given."""

    verb = "buy"
    examples = ["Brand dagger", "Mira --materials 50"]
    who: WhoHolds
    name: AnItem = None
    count: HowMany = None
    price: Annotated[Amount | None, Option("The whole sum.", "MONEY", gm="agrees")] = None

    def consents(self, view: View, seat: str) -> Consents:
        if self.name and (market := view.market) and not market.sells:
            raise Illegal("The market here has nothing to sell.", "Make it, or ask the GM.", "name")
        if not self.name:
            return {}
        name, _ = name_and_count(view, self.name, self.count, WHEN_BUYING)
        article = view.pack.listed(name)
        if article is None and self.price is None:
            article = view.pack.article(name, _UNLISTED)
        return consents_to_buy([article])

    def apply(self, draft: Draft) -> None:
        if (name := self.name) is None:
            raise Malformed("Nothing was named to buy.", "Name an item.", "name")
        holder = draft.holder(self.who)
        name, count = name_and_count(draft, name, self.count, WHEN_BUYING)
        if self.price is None:
            article = draft.pack.article(name, _UNLISTED)
            if not article.for_sale:
                remedy = "If the GM agrees that someone will sell it, give the price."
                raise Illegal(f"{article.name} is not for sale.", remedy, "price")
            name = article.name
        fields = listed_fields(draft, name, count)
        price = fields.get("value") if self.price is None else money(draft, self.price, "price")
        if price is None:
            raise Malformed(f"{name} has no listed price.", "Give the price.", "price")
        fields["value"], price = fields.get("value") or price, draft.rules.coins.payable(price)
        shown = draft.rules.coins.show(price)
        draft.move(holder.id, COIN, -price, "purchases")
        fields |= {"how": f"Bought for {shown}", "was_bought": True}
        item = draft.add(Item, owner=holder.id, day=draft.day_of(holder.id), **fields)
        draft.note("buy", f"{holder.name} buys {counted_as([item], item.title)} for {shown}.")


class Sell(_OnHeld):
    """Sell items at the market, or for an agreed price. A name with no count sells all that are alike."""

    verb, examples = "sell", ['Brand dagger --price "2s 6d"', "Brand dagger --count 3"]
    price: Annotated[Amount | None, Option("What the buyer pays in all.", "MONEY", gm="agrees")] = None
    count: AllUnlessSaid = None
    stack: WholeStack = False

    def _picked(self, view: View) -> Picked:
        return _pick_to_part_with(view, self.item, self.who, self.count, self.stack)

    def pinned(self, view: View) -> Document:
        return _pinned_count(self._picked(view))

    def remarks(self, view: View) -> list[str]:
        return sale_remarks(view, self._picked(view))

    def consents(self, view: View, seat: str) -> Consents:
        if self.price is not None or not view.market:
            return {}
        why = why_gm_must_agree(view, self._picked(view).first)
        return {GM: [f"a sale at market although {why}"]} if why else {}

    def apply(self, draft: Draft) -> None:
        holder, coins, market = draft.holder(self.who), draft.rules.coins, draft.market
        picked = self._picked(draft)
        item, what = picked.first, picked.label
        if self.price is not None:
            price = coins.receivable(money(draft, self.price, "price"))
        elif market:
            price, what = take_to_market(draft, market, picked), f"{what} at market"
        else:
            cause = "A sale needs its price."
            if (worth := picked.share_of(item.suggested_price(draft.rules))) is not None:
                subject = f"{what} are" if picked.count > 1 else "It is"
                damage = " with the damage" if item.is_damaged else ""
                cause += f" {subject} worth {coins.show(worth)}{damage}."
            raise Malformed(cause, "Give what the buyer pays.", "price")
        take(draft, picked, gone=True)
        draft.move(holder.id, COIN, price, "sales")
        if item.why_whole:
            what += f", destroyed for salvage and worth {coins.show(item.worth or 0)},"
        draft.note("sell", f"{holder.name} sells {what} for {coins.show(price)}.", holder.id)


class BaseGive(_OnGoods):
    """Hand over an item, coin or materials."""

    verb, examples = "give", ["Mira stash --coin 2gp", 'Isolde Brand "standard arrow" --count 6']
    who: WhoHolds
    to: WhoHolds
    item: AnItem = None
    coin: Annotated[Amount | None, Option("Coin to give, or “all”.", "MONEY")] = None
    count: AllUnlessSaid = None
    stack: WholeStack = False

    def pinned(self, view: View) -> Document:
        if self.item is None:
            return {}
        return _pinned_count(_pick_to_part_with(view, self.item, self.who, self.count, self.stack, "prices"))

    def actors(self, view: View) -> list[str]:
        giver = view.holder(self.who)
        return [c.id for c in view.workers()] if isinstance(giver, Stash) else [giver.id]

    def lots(self, giver: Holder) -> dict[str, list[str]]:
        """For each option, return the parts of the purse that it takes from, in order."""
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
            picked = _pick_to_part_with(draft, self.item, self.who, self.count, self.stack, "prices")
            take(draft, picked, owner=taker.id)
            gifts.append(picked.label)
        if not gifts:
            remedy = f"Name coin, materials or an item that {giver.name} has."
            raise Malformed("Nothing was given.", remedy, "coin")
        draft.note("give", f"{giver.name} gives {taker.name} {' and '.join(gifts)}.", giver.id, taker.id)


class BaseUse(_OnHeld):
    """Record that an item was used. With a count, that many are used up."""

    verb = "use"
    count: Annotated[
        _SoMany, Option("How many are used up, or “all”. By default, none, or one if it is single-use.", "N")
    ] = None
    stack: Annotated[bool, Option("Not needed: a count draws on all identical items.")] = False

    def wear(self, item: Any) -> tuple[Document, str]:
        """Return the fields that use changes, and words that say so."""
        return {}, ""

    def picked(self, view: View) -> Picked:
        prefer = [] if self.count else [is_sound]
        return pick(view, self.item, view.holder(self.who).id, self.count or 1, prefer, "prices")

    def apply(self, draft: Draft) -> None:
        holder, picked = draft.holder(self.who), self.picked(draft)
        if self.count:
            check_free(draft, picked.first)
            take(draft, picked, gone=True)
            draft.note("use", f"{holder.name} uses up {picked.label}.", holder.id)
            return
        check_delivered(draft, picked.first)
        fields, effect = self.wear(picked.first)
        if fields:
            take(draft, picked, **fields)
        draft.note("use", f"{holder.name} uses {picked.label}{effect}.", holder.id)


class BaseDamage(_OnHeld):
    """Damage an item. A name means a sound one if there is one; a number can name one already damaged."""

    verb, examples = "damage", ["Mira bow --condition dented", "Brand spear --points 2 --count 3"]
    count: OneUnlessSaid = None

    def damage(self, view: View, item: Any) -> tuple[Document, str]:
        """Return the fields that the damage changes, and the item's new state in words."""
        raise NotImplementedError

    def apply(self, draft: Draft) -> None:
        holder = draft.holder(self.who)
        picked = pick(draft, self.item, holder.id, self.count or 1, [is_sound], "prices")
        check_delivered(draft, picked.first)
        fields, state = self.damage(draft, picked.first)
        take(draft, picked, **fields)
        text = f"{picked.label} {'are' if picked.count > 1 else 'is'} now {state}."
        if picked.left > 1:
            text += f" The other {picked.left:,} are unchanged."
        elif picked.left:
            text += " The other is unchanged."
        draft.note("damage", text, holder.id)


class BaseMend(_OnHeld):
    """Pay someone else to make an item whole at once. A player needs the GM's agreement."""

    verb, examples = "mend", ["Mira bow", "Mira dagger --count 3 --price 12"]
    count: OneUnlessSaid = None
    price: Annotated[
        Amount | None, Option("What it costs in all. By default, the usual fee.", "MONEY", gm="agrees")
    ] = None

    def whole(self) -> Document:
        """Return the fields of an item once it is mended."""
        raise NotImplementedError

    def _picked(self, view: View) -> Picked:
        return pick_to_mend(view, self.item, view.holder(self.who).id, self.count, "item", "damage")

    def _cost(self, view: View, picked: Picked) -> Fraction:
        cost = mending_fee(view, picked) if self.price is None else money(view, self.price, "price")
        if cost is None:
            cause = f"{picked.first.name} has no value from which to work out a fee."
            raise Malformed(cause, "Give the price of the mending.", "price")
        return Fraction(view.rules.coins.payable(cost))

    def consents(self, view: View, seat: str) -> Consents:
        return {GM: []}

    def pinned(self, view: View) -> Document:
        picked = self._picked(view)
        # A proposal needs a price for the GM to be able to offer another.
        price = f"{self._cost(view, picked)} {view.rules.coins.symbol}"
        return _pinned_count(picked) | ({"price": price} if self.price is None else {})

    def remarks(self, view: View) -> list[str]:
        if self.price is None or (usual := mending_fee(view, self._picked(view))) is None:
            return []
        return [f"The usual fee is {view.rules.coins.show(view.rules.coins.payable(usual))}."]

    def apply(self, draft: Draft) -> None:
        holder, picked = draft.holder(self.who), self._picked(draft)
        cost = self._cost(draft, picked)
        with about("price"):
            draft.move(holder.id, COIN, -cost, "repairs")
        take(draft, picked, **self.whole())
        text = f"{holder.name} has {picked.label} mended for {draft.rules.coins.show(cost)}."
        draft.note("mend", text, holder.id)
