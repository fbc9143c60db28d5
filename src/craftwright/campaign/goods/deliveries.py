"""Work that is ordered from artisans: when they can begin it, and handing it over.

A commission stores its promised day and the artisan's unrolled job. The dice are rolled only as the
item is handed over, so until then there is no result to keep secret.
"""

from collections import defaultdict
from collections.abc import Hashable
from fractions import Fraction

from craftwright.campaign.goods.stacks import Stack, counted_as
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.records import ZERO, Artisan, Character, Delivery, Item, Promise, Stash
from craftwright.campaign.state.view import View
from craftwright.core.dice import Cup
from craftwright.core.model import Document
from craftwright.engine.driver import Answers, drive


def deliver_due(draft: Draft) -> None:
    """Hand over each commission whose client has now reached its day, in the town where it waits."""
    before = draft.as_stored()
    arrivals: dict[Hashable, Stack] = defaultdict(list)
    with draft.only_looking():  # Other people's orders can still be undone.
        for item in draft.items_with_due_days():
            # An item from format 2 has a due day but no commission, and may have arrived long ago.
            if (item.commission or before.on_order(item)) and draft.can_collect(item):
                ends = item.commission and item.commission.ends
                arrivals[item.due, item.owner, item.name, ends].append(item)
    for stack in sorted(arrivals.values(), key=lambda stack: stack[0].due or 0):
        _deliver(before, draft, stack)


def _deliver(before: View, draft: Draft, stack: Stack) -> None:
    first = stack[0]
    commission, day = first.commission, draft.day_of(first.owner)
    if before.is_where_ordered(first) and draft.settings.town == before.settings.town:
        day = min(day, first.due or day)  # The party was in town on the promised day.
    made = _rolled(draft, commission, first) if commission and commission.job else {}
    stack = [draft.change(item, due=None, commission=None, **_share(made, item)) for item in stack]

    artisan = commission.artisan if commission else first.maker
    maker = draft.name(artisan) if artisan else "An artisan"
    text = f"{maker} delivers {counted_as(stack, first.name)} to {draft.name(first.owner)}"
    state = draft.bench.item_facts(draft, stack[0])["state"]
    text += f": {state}." if state else "."
    entry = draft.next_entry
    draft.add(Delivery, name=first.name, owner=first.owner, item=first.id, text=text, day=day, entry=entry)
    downtime = before.downtime_number or draft.downtime_number or None
    draft.note("delivery", text, first.owner, day=day, downtime=downtime)


def _rolled(draft: Draft, commission: Promise, item: Item) -> Document:
    """Roll the artisan's job, and return the fields of what it makes."""
    ruleset, cup = draft.bench.ruleset, Cup(seed=commission.seed)
    if commission.seed is None:
        cup.reseed(f"{draft.rehearsal.seed} {item.origin}")
    answers = Answers(ruleset, cup, commission.choices, lambda _, need: getattr(need, "default", None))
    return draft.bench.made_fields(drive(ruleset.load(commission.job), answers, lambda *_: None))


def _share(made: Document, item: Item) -> Document:
    """Return one record's part of a batch. The GM may have split or renamed it while it was on order."""
    fields = {name: value for name, value in made.items() if name not in ("name", "count")}
    if made.get("value") is not None:
        fields["value"] = Fraction(made["value"]) * item.count / made.get("count", 1)
    return fields


def first_free_day(view: View, artisan: Artisan, *clients: str) -> Fraction:
    """Return the day by which an artisan could begin new work for any of these clients, or else for anyone.

    Each client has a queue of their own, so no one's promised day depends on who ordered first.
    """
    clients = clients or (Stash.kind, *(character.id for character in view.all(Character)))
    ordered = (item.commission for item in view.items_with_due_days() if item.owner in clients)
    ends = [commission.ends for commission in ordered if commission and commission.artisan == artisan.id]
    return max([artisan.free_from, *(Fraction(view.day_of(client)) for client in clients), *ends])


def free_hours_before(view: View, artisan: Artisan, day: int, *clients: str) -> Fraction:
    """Return the most hours of new work, in one commission or several, that would be due by a day."""
    return max(day - first_free_day(view, artisan, *clients), ZERO) * int(view.rules.calendar.day_hours)
