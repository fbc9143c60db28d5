"""Items as their owners see them."""

from craftwright.campaign.goods.stacks import Picked, Stack, size, stack_of, stacks
from craftwright.campaign.state.records import Item
from craftwright.campaign.state.view import View
from craftwright.core.card import Card, Figure, Table, with_rows
from craftwright.core.model import Number, Report, fields_named
from craftwright.rulesets.combined import ItemFacts


class ItemStatus(ItemFacts):
    """An item, or a stack of identical ones.

    `count` and `value` are for all of them, and any of the `numbers` names the stack. Only an item that is
    on order has a `due` day, and its quality is hidden. `suggested_price` allows for damage.
    Items whose salvage has begun are a heap, which an action takes whole.
    """

    id: str
    number: int
    numbers: list[int]
    name: str
    owner: str
    owner_name: str
    count: int
    value: Number | None
    state: str
    damaged: bool
    maker: str | None
    day: int
    how: str
    gone: bool
    due: int | None = None
    suggested_price: Number | None = None
    is_heap: bool = False
    note: str = ""


class Inventory(Report):
    items: list[ItemStatus]


class ItemCard(Report):
    """The `item` with the number that was asked for, and the `stack` of all that are identical to it."""

    item: ItemStatus
    stack: ItemStatus


def item_status(view: View, stack: Stack) -> ItemStatus:
    item = stack[0]
    facts = view.bench.item_facts(view, item)
    for only_on_the_card in ("sheet", "remarks"):
        facts.pop(only_on_the_card, None)
    facts["damaged"] = item.is_damaged
    facts["value"] = item.worth and item.worth / item.count * size(stack)
    facts["is_heap"] = bool(item.why_whole)
    if (suggested := Picked(stack, size(stack)).share_of(item.suggested_price(view.rules))) is not None:
        facts["suggested_price"] = view.rules.coins.receivable(suggested)
    if on_order := view.on_order(item):
        facts = {"state": on_order, "due": item.due, "value": None, "damaged": False}
    return ItemStatus(
        number=int(item.number),
        numbers=[int(each.number) for each in stack],
        owner_name=view.name(item.owner),
        count=size(stack),
        maker=item.maker and view.name(item.maker),
        **fields_named(item, "id", "name", "owner", "day", "how", "gone", "note") | facts,
    )


def _value(view: View, item: ItemStatus) -> str:
    return "unknown" if item.value is None else view.rules.coins.show(item.value)


def inventory(view: View, owner: str | None) -> Inventory:
    items = [item_status(view, stack) for stack in stacks(view, view.all(Item, owner))]
    rows = []
    for item in items:
        name = item.name + (f" (×{item.count:,})" if item.count > 1 else "")
        name += f": {item.note}" if item.note else ""
        rows.append((str(item.number), name, item.owner_name, item.state, _value(view, item)))
    tables = with_rows(Table("", ("#", "Item", "Owner", "State", "Value"), tuple(rows)))
    lead = "" if rows else "There are none yet. Make, buy or add one."
    return Inventory(card=Card("Items", lead, tables=tables), items=items)


def item_card(view: View, record: Item) -> ItemCard:
    item, stack = item_status(view, [record]), item_status(view, stack_of(view, record))
    coins, value_of_one = view.rules.coins, ""
    each = " each" if stack.count > 1 and not record.why_whole else ""
    if each and stack.value is not None:
        value_of_one = coins.show(stack.value / stack.count)
    facts = {
        "Last owner" if item.gone else "Owner": item.owner_name,
        "State": item.state,
        "When used": item.when_used,
        "Count": f"{stack.count:,}" if stack.count > 1 else "",
        "Value of all" if stack.count > 1 else "Value": _value(view, stack),
        "Value of one": value_of_one,
        "Salvage yields": f"{coins.show(item.salvage)} of materials{each}" if item.salvage else "",
        "Maker": item.maker,
        "Note": item.note,
    }
    figures = tuple(Figure(label, value) for label, value in facts.items() if value)
    lead = f"{view.settings.dates.heading(item.day)}: {item.how}."
    # How an order came out is a secret until it is delivered.
    own, working = ({}, ()) if item.due else (view.bench.item_facts(view, record), record.working)
    sheet = Table(
        "To enter on the Foundry sheet", ("Field", "Enter"), tuple((own.get("sheet") or {}).items())
    )
    card = Card(record.title, lead, figures, working, tables=with_rows(sheet), notes=own.get("remarks", ()))
    return ItemCard(card=card, item=item, stack=stack)
