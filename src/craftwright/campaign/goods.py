"""Deciding commands about items, coin and materials."""

from fractions import Fraction
from typing import Any

from craftwright.campaign.commands import AddItem, Buy, BuyMaterials, Damage, EditItem, Give, Mend, Sell, Use
from craftwright.campaign.draft import Draft
from craftwright.campaign.handlers import because, described, given, handle, money, note_changes, only
from craftwright.campaign.records import COIN, MATERIALS, Holder, Item
from craftwright.campaign.view import View
from craftwright.core.errors import Illegal, Malformed, about
from craftwright.core.numbers import counted
from craftwright.rulesets.hourly.rules.figures import Condition, HourlyRules, read_conditions
from craftwright.rulesets.hourly.rules.stock import draw
from craftwright.rulesets.workshop.rules.article import WorkshopArticle

_WHOLE = {"intact", "mint"}


def held_item(view: View, who: str, name: str) -> tuple[Holder, Item]:
    holder = view.holder(who)
    return holder, view.owned(Item, name, holder.id)


def check_free(view: View, item: Item) -> None:
    for job in view.jobs():
        if job.item == item.id:
            raise Illegal(
                f"{item.title} is on the bench, in job {job.number}.",
                "Finish or abandon that job first.",
                "item",
            )


def check_market(view: View) -> None:
    if (downtime := view.settings.downtime) and not downtime.friendly:
        raise Illegal(
            "Materials are sold only in a friendly community, and this is not one.", "Gather or salvage them."
        )


def listed_fields(view: View, name: str, count: int | None) -> dict[str, Any]:
    """A plain item's fields, from the catalogue where that lists it."""
    article = view.pack.listed(name)
    batch = getattr(article, "batch", 1)
    fields: dict[str, Any] = {"name": name, "count": count or batch}
    if article:
        price = article.price
        if isinstance(article, WorkshopArticle):
            fields |= {"article": article, "quality": article.quality}
        fields |= {
            "name": article.name,
            "value": None if price is None else Fraction(price) * fields["count"] / batch,
        }
    return fields


def _conditions(names: Any) -> tuple[Condition, ...]:
    conditions = read_conditions(names)
    return tuple(c for c in conditions if c not in _WHOLE) or conditions[:1] or ("intact",)


def _lot(count: int, name: str) -> str:
    return f"{count:,} × {name}" if count > 1 else name


def _part(draft: Draft, item: Item, count: int | None) -> Item:
    """Split so many off a batch, or return the whole of it."""
    check_free(draft, item)
    if count is None or count == item.count:
        return item
    if count > item.count:
        raise Illegal(f"{item.title} has only {item.count:,}.", "Give a smaller count.", "count")
    if item.pool is not None:
        raise Illegal(
            f"{item.title} is marked for salvage, and stays in one heap.", "Leave the count out.", "count"
        )
    share = None if item.value is None else item.value * count / item.count
    if share is not None and draft.rules.ruleset == "hourly":  # These rules count whole coins.
        share = Fraction(int(share))
    rest = None if item.value is None or share is None else item.value - share
    draft.change(item, count=item.count - count, value=rest)
    return draft.add(
        Item, **{name: value for name, value in item if name != "id"} | {"count": count, "value": share}
    )


@handle.register
def add_item(command: AddItem, draft: Draft) -> None:
    only(draft, "hourly", command, "conditions")
    only(draft, "workshop", command, "quality")
    holder, fields = (
        draft.holder(command.who),
        listed_fields(draft, command.name, command.count) | given(command, "quality"),
    )
    if command.value is not None:
        fields["value"] = money(draft, command.value, "value")
    if draft.rules.ruleset == "hourly":
        fields["conditions"] = _conditions(command.conditions)
    item = draft.add(
        Item, owner=holder.id, day=draft.today, how=command.reason or "Given by the GM", **fields
    )
    draft.note(
        "item", f"{holder.name} gains {_lot(item.count, item.title)}{because(command.reason)}.", holder.id
    )


@handle.register
def edit_item(command: EditItem, draft: Draft) -> None:
    only(draft, "hourly", command, "conditions")
    only(draft, "workshop", command, "quality", "lost")
    item, fields = draft.owned(Item, command.item), given(command, "name", "quality", "lost")
    if command.conditions is not None:
        fields["conditions"] = _conditions(command.conditions)
    changes = described(fields, item)
    if command.value is not None:
        fields["value"] = money(draft, command.value, "value")
        changes.append(f"value now {draft.rules.coins.show(fields['value'])}")
    if command.remove:
        check_free(draft, item)
        fields["gone"], changes = True, ["removed"]
    changed = draft.change(item, **fields)
    if changed.quality is not None and changed.lost > changed.quality:
        raise Illegal(
            f"{item.title} cannot have lost more than its quality of {changed.quality}.", "Give less.", "lost"
        )
    note_changes(draft, item.title, changes, command.reason, item.owner)


@handle.register
def buy(command: Buy, draft: Draft) -> None:
    holder, name = draft.holder(command.who), command.name
    if command.price is None:
        name = draft.pack.article(name, "To buy something unlisted, give its price.").name
    fields = listed_fields(draft, name, command.count)
    price = fields.get("value") if command.price is None else money(draft, command.price, "price")
    if price is None:
        raise Malformed(f"{name} has no listed price.", "Give the price.", "price")
    if draft.rules.ruleset == "hourly":
        fields["conditions"] = ("intact",)
    fields["value"], shown = fields.get("value") or price, draft.rules.coins.show(price)
    draft.move(holder.id, COIN, -price, "purchases")
    item = draft.add(Item, owner=holder.id, day=draft.today, how=f"Bought for {shown}", **fields)
    draft.note("buy", f"{holder.name} buys {_lot(item.count, item.title)} for {shown}.")


@handle.register
def buy_materials(command: BuyMaterials, draft: Draft) -> None:
    if draft.rules.ruleset == "workshop":
        raise Illegal("Workshop materials are paid in coin when a job starts.", "There is no stock to buy.")
    check_market(draft)
    holder, rules, amount = (
        draft.holder(command.who),
        draft.pack.rules_for(HourlyRules),
        money(draft, command.amount, "amount"),
    )
    if not amount:
        raise Illegal("That buys nothing.", "Give an amount above 0.", "amount")
    with about("amount"):
        draft.move(holder.id, COIN, -amount * rules.materials_price, "materials")
    draft.move(holder.id, MATERIALS, amount, "bought")
    draft.note("buy", f"{holder.name} buys {rules.coins.show(amount)} of materials.")


@handle.register
def sell(command: Sell, draft: Draft) -> None:
    holder, item = held_item(draft, command.who, command.item)
    price, sold = (
        money(draft, command.price, "price"),
        draft.change(_part(draft, item, command.count), gone=True),
    )
    draft.move(holder.id, COIN, price, "sales")
    draft.note(
        "sell",
        f"{holder.name} sells {_lot(sold.count, item.title)} for {draft.rules.coins.show(price)}.",
        holder.id,
    )


@handle.register
def give(command: Give, draft: Draft) -> None:
    only(draft, "hourly", command, "materials")
    giver, taker, coins, gifts = (
        draft.holder(command.who),
        draft.holder(command.to, "to"),
        draft.rules.coins,
        [],
    )
    if giver.id == taker.id:
        raise Illegal(f"{giver.name} has it already.", "Name someone else.", "to")
    # The giver parts with materials that suit anything first.
    lots = {"coin": [COIN], "materials": [MATERIALS, *sorted(giver.purse.keys() - {COIN, MATERIALS})]}
    for field, text in given(command, *lots).items():
        if not (amount := money(draft, text, field)):
            continue
        taken = draw(giver.purse, lots[field], amount)
        if sum(taken.values()) < amount:
            has = coins.show(sum(taken.values())) + ("" if field == "coin" else " of materials")
            raise Illegal(f"{giver.name} has only {has}.", "Give no more than that.", field)
        for lot, part in taken.items():
            draft.move(giver.id, lot, -part, "gifts")
            draft.move(taker.id, lot, part, "gifts")
        gifts.append(coins.show(amount) + ("" if field == "coin" else " of materials"))
    if command.item:
        item = draft.change(
            _part(draft, draft.owned(Item, command.item, giver.id), command.count), owner=taker.id
        )
        gifts.append(_lot(item.count, item.title))
    if not gifts:
        raise Malformed("Nothing was given.", "Name coin, materials or an item.", "coin")
    draft.note("give", f"{giver.name} gives {taker.name} {' and '.join(gifts)}.", giver.id, taker.id)


@handle.register
def use(command: Use, draft: Draft) -> None:
    holder, item = held_item(draft, command.who, command.item)
    if command.count:
        draft.change(_part(draft, item, command.count), gone=True)
        draft.note("use", f"{holder.name} uses up {_lot(command.count, item.title)}.", holder.id)
        return
    if "destroyed" in item.conditions:
        raise Illegal(f"{item.title} is destroyed.", "It can only be salvaged.", "item")
    if mint := "mint" in item.conditions:
        draft.change(item, conditions=("intact",))
    draft.note(
        "use", f"{holder.name} uses {item.title}{', which is Mint no longer' if mint else ''}.", holder.id
    )


@handle.register
def damage(command: Damage, draft: Draft) -> None:
    only(draft, "hourly", command, "condition")
    only(draft, "workshop", command, "points")
    holder, item = held_item(draft, command.who, command.item)
    if draft.rules.ruleset == "hourly":
        if command.condition is None or _WHOLE.issuperset(read_conditions([command.condition])):
            raise Malformed(
                "That names no damage.", "Give dented, broken, damaged or destroyed.", "condition"
            )
        now = ", ".join(
            draft.change(item, conditions=_conditions([*item.conditions, command.condition])).conditions
        )
    else:
        lost = item.lost + (command.points or 1)
        if item.quality is not None and lost > item.quality:
            left = counted(item.quality - item.lost, "point")
            raise Illegal(
                f"{item.title} has only {left} of quality left.", "Give no more than that.", "points"
            )
        draft.change(item, lost=lost)
        now = f"down {counted(lost, 'point')} of quality"
    draft.note("damage", f"{item.title} is now {now}.", holder.id)


@handle.register
def mend(command: Mend, draft: Draft) -> None:
    holder, item = held_item(draft, command.who, command.item)
    check_free(draft, item)
    if item.pool is not None:
        raise Illegal(
            f"{item.title} is marked for salvage, and past mending.", "Salvage the rest of it.", "item"
        )
    if not item.lost and _WHOLE.issuperset(item.conditions):
        raise Illegal(f"{item.title} is not damaged.", "There is nothing to mend.", "item")
    price = money(draft, command.price, "price")
    with about("price"):
        draft.move(holder.id, COIN, -price, "repairs")
    draft.change(item, lost=0, conditions=("intact",) if item.conditions else ())
    draft.note(
        "mend", f"{holder.name} has {item.title} mended for {draft.rules.coins.show(price)}.", holder.id
    )
