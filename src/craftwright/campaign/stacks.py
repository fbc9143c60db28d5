"""Identical items, seen as one stack. Each stays a record of its own, with its number and history."""

from collections.abc import Iterable
from typing import Any

from craftwright.campaign.draft import Draft
from craftwright.campaign.records import Item
from craftwright.campaign.view import View
from craftwright.core.errors import Ambiguous, Illegal, about, listed, quoted
from craftwright.core.names import find, key

Stack = list[Item]


def size(stack: Stack) -> int:
    return sum(item.count for item in stack)


def counted_as(stack: Stack, name: str) -> str:
    return f"{size(stack):,} × {name}" if size(stack) > 1 else name


def split_off(draft: Draft, item: Item, count: int) -> Item:
    """Split so many off a batch, or return the whole of it."""
    if count == item.count:
        return item
    if why := item.why_whole:
        raise Illegal(f"{item.title} {why}.", "Leave the count out.", "count")
    share: Any = item.value and draft.rules.rounded(item.value * count / item.count)
    draft.change(item, count=item.count - count, value=item.value and item.value - share)
    fields = {name: value for name, value in item if name != "id"}
    return draft.add(Item, **fields | {"count": count, "value": share})


def stacks(view: View, items: Iterable[Item]) -> list[Stack]:
    """Items grouped by owner, name, unit value and state. One on a bench, on order or in a heap is alone."""
    on_a_bench = {job.item for job in view.jobs()}
    found: dict[object, Stack] = {}
    for item in items:
        if item.id in on_a_bench or item.why_whole or view.on_order(item):
            found[item.id] = [item]
        else:
            each, state = item.worth and item.worth / item.count, view.bench.item_facts(view, item)["state"]
            found.setdefault((item.owner, key(item.name), each, state), []).append(item)
    return list(found.values())


def _called(view: View, name: str, owner: str | None) -> list[Stack]:
    wanted = key(name)
    return stacks(view, (item for item in view.all(Item, owner) if key(item.name) == wanted))


def stack_of(view: View, item: Item) -> Stack:
    """An item, and then those identical to it."""
    same = (stack for stack in _called(view, item.name, item.owner) if item in stack)
    return [item, *(other for other in next(same, []) if other.id != item.id)]


def named(view: View, name: str, owner: str | None) -> Stack:
    """The stack that a name means, or the one lot that a number does."""
    try:
        return [view.owned(Item, name, owner)]
    except Ambiguous:
        names = {key(item.name): item.name for item in view.all(Item, owner)}
    with about(Item.kind):
        first, *others = _called(view, find(name, names.values(), Item.kind), owner)
    if not others:
        return first
    kinds = listed((_told_apart(view, stack) for stack in [first, *others][:10]), "or")
    cause = f"More than one item is called {quoted(name)}, and they differ."
    to_type = "To sell, give or use up all that are like it, add --stack."
    raise Ambiguous(cause, f"Give its number: {kinds}.", Item.kind, to_type)


def _told_apart(view: View, stack: Stack) -> str:
    item = stack[0]
    if on_order := view.on_order(item):
        return f"{item.number} ({view.name(item.owner)}, {on_order})"
    facts = [view.name(item.owner), f"×{size(stack):,}", view.bench.item_facts(view, item)["state"]]
    if item.worth is not None:
        facts.append(f"{view.rules.coins.show(item.worth / item.count)} each")
    return f"{item.number} ({', '.join(filter(None, facts))})"
