"""Bringing a character's gear up to date with their Foundry sheet.

Like gear is compared by its total, since Foundry gives new ids to what is copied, split or merged.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction

from craftwright.campaign.commands.goods import listed_fields
from craftwright.campaign.draft import Draft
from craftwright.campaign.records import ZERO
from craftwright.campaign.stacks import job_on
from craftwright.core.model import Exact, Model
from craftwright.core.names import key
from craftwright.engine.findings import Gear
from craftwright.rulesets.workshop.campaign.records import WorkshopItem


class GearRead(Model):
    """One piece of gear in a file, and the `items` that stand for it here. `value` is for one."""

    name: str
    count: int
    value: Exact | None
    quality: int | None
    items: tuple[str, ...] = ()

    @property
    def likeness(self) -> object:
        return key(self.name), self.value, self.quality


def _read(piece: Gear, items: Sequence[str] = ()) -> GearRead:
    return GearRead(
        name=piece.name, count=piece.count, value=piece.value, quality=piece.quality, items=tuple(items)
    )


def moved(here: Fraction, was: Fraction | int, now: Fraction | int) -> Fraction:
    """An amount after the file's change. A file that now agrees has only caught up with play here."""
    return here if here == now else max(here + now - was, ZERO)


def as_first_read(draft: Draft, became: Mapping[str, str], gear: Sequence[Gear]) -> dict[str, GearRead]:
    """What was last read, where only each piece's item is known. Its figures count as unchanged."""
    found = {piece.id: _read(piece, [became[piece.id]]) for piece in gear if piece.id in became}
    for source, item_id in became.items():
        if source not in found and isinstance(item := draft.maybe(item_id), WorkshopItem):
            each = item.value and item.value / item.count
            found[source] = _read(Gear(source, item.name, item.count, each, item.quality), [item_id])
    return found


def bring_up_to_date(
    draft: Draft, owner: str, last: Mapping[str, GearRead], gear: Sequence[Gear]
) -> tuple[dict[str, GearRead], list[str]]:
    """Apply the changes since the `last` reading. Returns this one, and the changes in words."""
    read = {piece.id: _read(piece, last[piece.id].items if piece.id in last else ()) for piece in gear}
    changes, was, now = (
        list[str](),
        defaultdict[object, list[GearRead]](list),
        defaultdict[object, list[str]](list),
    )
    for source, old in last.items():
        if source in read:
            changes += _edit(draft, owner, old, read[source])
            old = read[source].model_copy(update={"count": old.count})
        was[old.likeness].append(old)
    for source, piece in read.items():
        now[piece.likeness].append(source)
    linked = {item for piece in last.values() for item in piece.items}
    for likeness in was | now:
        pieces, sources = was[likeness], now[likeness]
        items = [item for piece in pieces for item in piece.items]
        before, after = sum(piece.count for piece in pieces), sum(read[source].count for source in sources)
        if after > before:
            changes += _gain(draft, owner, read[sources[-1]], items, linked, before, after)
        elif after < before:
            changes += _lose(draft, _held(draft, owner, items), before, after)
        placed = {item for source in sources for item in read[source].items}
        for source in sources[-1:]:
            more = tuple(item for item in items if item not in placed)
            read[source] = read[source].model_copy(update={"items": read[source].items + more})
    return read, changes


def _held(draft: Draft, owner: str, ids: Sequence[str]) -> list[WorkshopItem]:
    """The owner's items that have these ids, and any that were split from those since."""
    held = (item for item in draft.all(WorkshopItem, owner) if item.id in ids or item.origin in ids)
    return sorted(held, key=lambda item: ids.index(item.id if item.id in ids else item.origin))


def _edit(draft: Draft, owner: str, old: GearRead, new: GearRead) -> list[str]:
    changes = []
    for item in _held(draft, owner, old.items):
        if new.name not in (old.name, item.name):
            draft.change(item, name=new.name)
            changes.append(f"{item.name} now called {new.name}")
        if new.value not in (old.value, item.value and item.value / item.count):
            draft.change(item, value=new.value and new.value * item.count)
            changes.append(
                f"{new.name} now {'unpriced' if new.value is None else draft.rules.coins.show(new.value)}"
            )
        if new.quality not in (old.quality, item.quality):
            lost = item.lost if new.quality is None else min(item.lost, new.quality)
            draft.change(item, quality=new.quality, lost=lost)
            changes.append(f"{new.name} now of quality {new.quality or 'unknown'}")
    return list(dict.fromkeys(changes))


def _is_alike(item: WorkshopItem, piece: GearRead) -> bool:
    qualities = (None,) if item.quality is None else (item.quality, item.quality - item.lost)
    return key(item.name) == key(piece.name) and (
        None in (piece.quality, item.quality) or piece.quality in qualities
    )


def _recount(draft: Draft, item: WorkshopItem, count: int) -> str:
    if not count:
        draft.change(item, gone=True)
        return f"loses {item.name}"
    draft.change(item, count=count, value=item.value and item.value / item.count * count)
    return f"{item.name} from {item.count:,} to {count:,}"


def _gain(
    draft: Draft, owner: str, piece: GearRead, items: list[str], linked: set[str], before: int, after: int
) -> list[str]:
    """Add what the file has gained, less what was made or bought here and has now been entered there."""
    held, changes = _held(draft, owner, items), []
    here = sum(item.count for item in held)
    more = int(moved(Fraction(here), before, after)) - here
    for item in draft.all(WorkshopItem, owner):
        if more > 0 and linked.isdisjoint((item.id, item.origin)) and _is_alike(item, piece):
            linked.add(item.id)
            items.append(item.id)
            more -= sum(each.count for each in _held(draft, owner, [item.id]))
            changes.append(f"the file's {piece.name} is {item.title}")
    if more > 0 and held:
        changes.append(_recount(draft, held[0], held[0].count + more))
    elif more > 0:
        figures = {"count": more, "value": piece.value and piece.value * more, "quality": piece.quality}
        fields = listed_fields(draft, piece.name, more) | figures
        item = draft.add(
            WorkshopItem, owner=owner, day=draft.day_of(owner), how="Brought from Foundry", **fields
        )
        linked.add(item.id)
        items.append(item.id)
        changes.append(f"gains {more:,} × {piece.name}")
    return changes


def _lose(draft: Draft, held: list[WorkshopItem], before: int, after: int) -> list[str]:
    here, changes = sum(item.count for item in held), []
    fewer = here - int(moved(Fraction(here), before, after))
    for item in held:
        if (taken := min(fewer, item.count)) and not (taken == item.count and job_on(draft, item)):
            changes.append(_recount(draft, item, item.count - taken))
            fewer -= taken
    return changes
