"""Identical items, seen as one stack.

Fifty daggers may be stored as one record or as fifty, and users never see which. So every action on
items first calls `pick`, which finds the items that a name and a count mean, and then `take`, which
splits a record if only some of its items were picked.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.records import ZERO, Item, JobRecord
from craftwright.campaign.state.view import View
from craftwright.core.errors import Ambiguous, Illegal, about, listed, quoted
from craftwright.core.names import find, key

Stack = list[Item]
Across = Literal["prices", "damage"] | None
Count = int | Literal["all"] | None
Preference = Callable[[Item], bool]


def size(stack: Iterable[Item]) -> int:
    return sum(item.count for item in stack)


def counted_as(stack: Stack, name: str) -> str:
    return f"{size(stack):,} × {name}" if size(stack) > 1 else name


@dataclass(frozen=True)
class Picked:
    """The first `count` items of a `stack`."""

    stack: Stack
    count: int

    @property
    def first(self) -> Any:
        """One record that can represent them all, since they are identical."""
        return self.stack[0]

    @property
    def left(self) -> int:
        """How many of the stack were not picked."""
        return size(self.stack) - self.count

    @property
    def label(self) -> str:
        """The items in words: `3 × Dagger`, or `Dagger #7` for one that is like no other."""
        if size(self.stack) == 1:
            return self.stack[0].title
        return f"{self.count:,} × {self.stack[0].name}"

    @property
    def named(self) -> str:
        """The items as part of a job's name: `3 × Dagger`, or just `Dagger`."""
        name = self.stack[0].name[:100]
        return f"{self.count:,} × {name}" if self.count > 1 else name

    @property
    def parts(self) -> list[tuple[Item, int]]:
        """Each record that holds some of the items, and how many."""
        parts, wanted = [], self.count
        for item in self.stack:
            if part := min(item.count, wanted):
                parts.append((item, part))
                wanted -= part
        return parts

    def share_of(self, amount: Fraction | None) -> Fraction | None:
        """Scale an amount for the whole of the `first` record to the items that were picked."""
        return amount and amount / self.stack[0].count * self.count


def stacks(view: View, items: Iterable[Item]) -> list[Stack]:
    """Group items that have the same owner, name, value each, state and note, and are in the same place."""
    benches = {item: job.id for job in view.jobs() for item in job.item_ids}
    found: dict[object, Stack] = {}
    for item in items:
        likeness: object
        if item.why_whole:
            likeness = item.id
        elif view.on_order(item):  # How the work came out is a secret until it is due.
            likeness = item.owner, key(item.name), item.due
        else:
            each, state = item.worth and item.worth / item.count, view.bench.item_facts(view, item)["state"]
            likeness = item.owner, key(item.name), each, state, item.note, benches.get(item.id)
        found.setdefault(likeness, []).append(item)
    return list(found.values())


def _called(view: View, name: str, owner: str | None) -> list[Stack]:
    wanted = key(name)
    return stacks(view, (item for item in view.all(Item, owner) if key(item.name) == wanted))


def stack_of(view: View, item: Item) -> Stack:
    """Return an item, followed by those identical to it."""
    same = (stack for stack in _called(view, item.name, item.owner) if item in stack)
    return [item, *(other for other in next(same, []) if other.id != item.id)]


def job_on(view: View, item: Item) -> JobRecord | None:
    """Return the unfinished job that is repairing or salvaging an item, if there is one."""
    return next((job for job in view.jobs() if item.id in job.item_ids), None)


def check_delivered(view: View, item: Item) -> None:
    if on_order := view.on_order(item):
        raise Illegal(f"{item.title} is {on_order}.", "Wait until then.", "item")


def check_free(view: View, item: Item) -> None:
    check_delivered(view, item)
    if job := job_on(view, item):
        cause = f"{item.title} is on the bench, in job {job.number}."
        raise Illegal(cause, "Finish or abandon that job first.", "item")


def is_sound(item: Item) -> bool:
    return not item.is_damaged


def needs_mending(item: Item) -> bool:
    return item.is_damaged and not item.why_whole


def pick(
    view: View,
    name: str,
    owner: str | None,
    count: Count = None,
    prefer: Iterable[Preference] = (),
    across: Across = None,
) -> Picked:
    """Find the identical items that an action is about. Nothing is changed.

    Args:
        view: The campaign.
        name: An item's name, or the number of any item in the stack.
        owner: Whose items to look among, or None for everyone's.
        count: How many. None means all that have this name, or all that arrived under this number.
        prefer: Tests that decide, in order, between different items of one name. For example, to mend
            "dagger" means a damaged one.
        across: How the items may differ, for an action that does not let the first stand for them all:
            in the prices paid for them, or also in how badly they are damaged.

    Returns:
        The items. If the name could still mean different items, the refusal lists them.
    """
    if Item.id_in(name) and (item := _numbered(view, name, owner)):
        stack = sorted(stack_of(view, item), key=lambda other: other.origin != item.origin)
        if count is None:
            count = size(other for other in stack if other.origin == item.origin)
    else:
        stack = _named(view, name, owner, count, prefer, across)
    held = size(stack)
    if not isinstance(count, int):
        return Picked(stack, held)
    if why := stack[0].why_whole:
        if count not in (1, held):
            raise Illegal(f"{stack[0].title} {why}.", "Leave the count out.", "count")
        return Picked(stack, held)
    if count > held:
        state = _state(view, stack[0])
        cause = f"{view.name(stack[0].owner)} has only {held:,} × {stack[0].name}"
        raise Illegal(f"{cause} ({state})." if state else f"{cause}.", "Give a smaller count.", "count")
    return Picked(stack, count)


def _numbered(view: View, name: str, owner: str | None) -> Item | None:
    """Return the item with this number, or None if the text is only a name that looks like a number."""
    try:
        return view.owned(Item, name, owner)
    except Ambiguous:
        return None


def _named(
    view: View, name: str, owner: str | None, count: Count, prefer: Iterable[Preference], across: Across
) -> Stack:
    """Return the stack that a name means, as `pick` describes, or refuse if it could mean several."""
    try:
        return [view.owned(Item, name, owner)]
    except Ambiguous:
        names = {key(item.name): item.name for item in view.all(Item, owner)}
    with about(Item.kind):
        found = _called(view, find(name, names.values(), Item.kind), owner)

    def is_at_hand(item: Item) -> bool:
        return not view.on_order(item) and not job_on(view, item)

    for suits in (*prefer, is_at_hand):
        found = [stack for stack in found if suits(stack[0])] or found
    firsts = [stack[0] for stack in found]
    is_one_kind = _differ_only_in_price_paid(view, found)
    if across and all(map(is_at_hand, firsts)):
        takes_all = count == "all" or count == sum(map(size, found))
        if is_one_kind or (across == "damage" and takes_all and all(map(needs_mending, firsts))):
            return [item for stack in found for item in stack]
    # A count never decides between sound items and damaged ones.
    if isinstance(count, int) and len({item.is_damaged for item in firsts}) == 1:
        enough = [stack for stack in found if size(stack) >= count]
        if enough and is_one_kind:
            return enough[0]
        found = enough or found
    if len(found) == 1:
        return found[0]
    kinds = listed((_description(view, stack) for stack in found[:10]), "or")
    cause = f"More than one item is called {quoted(name)}, and they differ."
    to_type = "To take several, add a count such as --count 3 or --count all." if count in (None, 1) else ""
    raise Ambiguous(cause, f"Give its number: {kinds}.", Item.kind, to_type)


def _differ_only_in_price_paid(view: View, found: list[Stack]) -> bool:
    if not all(item.was_bought and not item.why_whole for stack in found for item in stack):
        return False
    kinds = {(item.owner, _state(view, item), item.note, job_on(view, item) is None) for item, *_ in found}
    return len(kinds) == 1


def _state(view: View, item: Item) -> str:
    return view.on_order(item) or view.bench.item_facts(view, item)["state"]


def _description(view: View, stack: Stack) -> str:
    item = stack[0]
    if on_order := view.on_order(item):
        return f"{item.number} ({view.name(item.owner)}, {on_order})"
    facts = [view.name(item.owner), f"×{size(stack):,}", _state(view, item), item.note and quoted(item.note)]
    if item.worth is not None:
        facts.append(f"{view.rules.coins.show(item.worth / item.count)} each")
    return f"{item.number} ({', '.join(filter(None, facts))})"


def take(draft: Draft, picked: Picked, **fields: Any) -> Stack:
    """Give the picked items records of their own, and set any fields on those.

    Returns:
        The records that now hold just those items.
    """
    return [draft.change(_split_off(draft, item, count), **fields) for item, count in picked.parts]


def _split_off(draft: Draft, item: Item, count: int) -> Item:
    if count == item.count:
        return item
    # The value is shared exactly, so that the two parts are still identical.
    share = item.value and item.value * count / item.count
    draft.change(item, count=item.count - count, value=item.value and item.value - (share or ZERO))
    fields = {name: value for name, value in item if name != "id"}
    part = draft.add(Item, **fields | {"count": count, "value": share, "split_from": item.origin})
    if job := job_on(draft, item):
        draft.change(job, more_items=(*job.more_items, part.id))
    return part


def job_fields(picked: Picked) -> dict[str, Any]:
    """Return the fields that say which items a planned job is for. `take_for_job` uses them."""
    first, *more = (item.id for item, _ in picked.parts)
    return {"item": first, "more_items": tuple(more), "item_count": picked.count}


def take_for_job(draft: Draft, job: JobRecord, count: int) -> Stack:
    """Set `count` items aside for a new job, and leave the rest of their stack free."""
    picked = Picked([draft.get(Item, item) for item in job.item_ids], count)
    draft.change(job, item=None, more_items=())
    taken = take(draft, picked)
    draft.change(job, item=taken[0].id, more_items=tuple(item.id for item in taken[1:]))
    return taken
