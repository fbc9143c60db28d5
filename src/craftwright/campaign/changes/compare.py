"""Finding a command's effects, by comparing the stored campaign with a draft of the command."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction

from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.effects import Effects, ItemEffect, JobEffect
from craftwright.campaign.state.records import (
    COIN,
    ZERO,
    Character,
    Item,
    JobRecord,
    Listing,
    Record,
    kind_of,
)
from craftwright.campaign.state.view import View

Totals = dict[str, Fraction]
Change = tuple[Record | None, Record | None]
"""A record before the command, and after it."""


def effects_of(draft: Draft) -> Effects:
    """Return what a draft does to everyone's coin, materials, hours, items and jobs."""
    stored = draft.as_stored()
    edited = dict.fromkeys(i for event in draft.events for i in event.edits if kind_of(i) != Listing.kind)
    changes = [(stored.maybe(record_id), draft.maybe(record_id)) for record_id in edited]
    jobs, (hours, hours_over) = Counter(_jobs(draft, changes)), _hours(stored, draft, changes)
    return Effects(
        coin=_purses(draft, is_coin=True),
        materials=_purses(draft, is_coin=False),
        hours=hours,
        hours_over=hours_over,
        most_hours=_hours_set_aside(draft, changes) | draft.most_hours,
        items=tuple(_items(stored, draft, changes)),
        jobs=tuple(job.model_copy(update={"count": count}) for job, count in jobs.items()),
        dice_decide=draft.dice_decide,
    )


def _purses(draft: Draft, is_coin: bool) -> Totals:
    totals: Totals = defaultdict(Fraction)
    for event in draft.events:
        for move in event.moves:
            if (move.what == COIN) == is_coin:
                totals[move.holder] += move.amount
    return {who: total for who, total in totals.items() if total}


def _hours(stored: View, draft: Draft, changes: list[Change]) -> tuple[Totals, Totals]:
    """Return the hours that each character spends, and any that they save but cannot use again."""
    spent, over = {}, {}
    for before, after in changes:
        if isinstance(before, Character) and isinstance(after, Character):
            worked = after.hours_worked - before.hours_worked
            passed = (draft.spent_to(after) - stored.spent_to(before)) * draft.pace(after.id)
            # Time can also go on something other than work.
            if worked or (passed and before.spent_to != after.spent_to):
                spent[after.id] = worked or passed
            if (lost := min(passed, ZERO) - worked) > 0:
                over[after.id] = lost
    return spent, over


def _hours_set_aside(draft: Draft, changes: list[Change]) -> dict[str, Fraction | None]:
    """Return the most hours that new jobs can take from each character who helps with them."""
    totals: Totals = defaultdict(Fraction)
    for before, after in changes:
        if before is None and isinstance(after, JobRecord):
            for helper in after.helpers:
                if kind_of(helper) == Character.kind:
                    totals[helper] += draft.bench.most_needed(draft, after)[0]
    return dict(totals)


def _items(stored: View, draft: Draft, changes: list[Change]) -> Iterator[ItemEffect]:
    counts: Counter[ItemEffect] = Counter()
    for before, after in changes:
        for view, item, sign in ((stored, before, -1), (draft, after, 1)):
            if isinstance(item, Item) and not item.gone:
                counts[_one_of(view, item)] += sign * item.count
    return (one.model_copy(update={"count": count}) for one, count in counts.items() if count)


def _one_of(view: View, item: Item) -> ItemEffect:
    if view.on_order(item):
        return ItemEffect(who=item.owner, name=item.name, count=1, state="on order", due=item.due)
    state, each = view.bench.item_facts(view, item)["state"], item.worth and item.worth / item.count
    return ItemEffect(who=item.owner, name=item.name, count=1, state=state, value_each=each)


def _jobs(draft: Draft, changes: list[Change]) -> Iterator[JobEffect]:
    for pair in changes:
        before, after = (job if isinstance(job, JobRecord) and not job.gone else None for job in pair)
        if before and after and before.owner != after.owner:
            yield JobEffect(who=before.owner, name=before.name, change="ends")
            yield JobEffect(who=after.owner, name=after.name, change="starts", taken_over=True)
        elif before:
            yield JobEffect(who=before.owner, name=before.name, change="changes" if after else "ends")
        elif after:
            item = draft.get(Item, after.item) if after.item else None
            again = pair[0] is not None
            yield JobEffect(
                who=after.owner,
                name=after.name,
                change="starts",
                helpers=after.helpers,
                again=again,
                size=None if again else draft.bench.job_size(draft, after),
                item=item.name if item else None,
                item_owner=item.owner if item else None,
            )
