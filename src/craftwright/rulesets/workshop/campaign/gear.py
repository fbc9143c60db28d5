"""Bringing a character's gear up to date with their Foundry sheet.

Like gear is compared by its total, since Foundry gives new ids to what is copied, split or merged.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from craftwright.campaign.commands.goods import listed_fields
from craftwright.campaign.goods.stacks import job_on, size
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.view import View
from craftwright.core.model import Exact, Model
from craftwright.core.names import key
from craftwright.engine.findings import Gear
from craftwright.rulesets.workshop.campaign.merge import Merge
from craftwright.rulesets.workshop.campaign.records import WorkshopItem

_ROUNDING = Fraction(1, 200)
"""A value is entered on the sheet to two decimal places, so it may be out by this much."""


class GearRead(Model):
    """One entry of gear in a Foundry file, with the ids of the campaign's `items` for it. `value` is each."""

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


def as_first_read(draft: Draft, became: Mapping[str, str], gear: Sequence[Gear]) -> dict[str, GearRead]:
    """Rebuild the last import for a format 1 campaign, which stored only the item that each entry became.

    The entries' figures were not stored, so they are taken to be unchanged.
    """
    found = {piece.id: _read(piece, [became[piece.id]]) for piece in gear if piece.id in became}
    for source, item_id in became.items():
        if source not in found and isinstance(item := draft.maybe(item_id), WorkshopItem):
            each = item.value and item.value / item.count
            found[source] = _read(Gear(source, item.name, item.count, each, item.quality), [item_id])
    return found


def carried(view: View, owner: str) -> list[WorkshopItem]:
    """Return the items that belong on a character's sheet, leaving out any that an artisan still has."""
    return [item for item in view.all(WorkshopItem, owner) if not view.on_order(item)]


def with_split_items(last: Mapping[str, GearRead], items: Iterable[WorkshopItem]) -> dict[str, GearRead]:
    """Return the last import, with each entry also linked to items split from its own items since."""
    pieces = dict(last)
    sources = {item_id: source for source, piece in last.items() for item_id in piece.items}
    for item in items:
        if item.id not in sources and (source := sources.get(item.origin)):
            pieces[source] = _linked(pieces[source], [*pieces[source].items, item.id])
    return pieces


def figures_of(item: WorkshopItem) -> dict[str, Any]:
    """Return an item's figures as a sheet has them: the value of one, and the quality after any damage."""
    return {"name": item.name, "value": item.value and item.value / item.count, "quality": item.quality_now}


def show_figure(view: View, field: str, figure: Any) -> str:
    if figure is None:
        return "unknown"
    return view.rules.coins.show(figure) if field == "value" else str(figure)


def is_same_value(item: WorkshopItem, value: Fraction | None) -> bool:
    if item.value is None or value is None:
        return item.value is value
    return abs(item.value / item.count - value) <= _ROUNDING


def best_match(
    item: WorkshopItem, pieces: Iterable[GearRead], recounted: Collection[object] = ()
) -> GearRead | None:
    """Find the piece that an item made or bought here would have been entered as.

    It has the item's name and quality. One of the same value is preferred, and then one whose likeness
    is among the `recounted`.
    """
    quality = item.quality_now

    def is_alike(piece: GearRead) -> bool:
        has_quality = quality is None or piece.quality in (None, quality, item.quality)
        return has_quality and key(item.name) == key(piece.name)

    def closeness(piece: GearRead) -> tuple[bool, ...]:
        return piece.quality == quality, is_same_value(item, piece.value), piece.likeness in recounted

    return max(filter(is_alike, pieces), key=closeness, default=None)


def bring_up_to_date(
    draft: Draft, merge: Merge, owner: str, last: Mapping[str, GearRead], gear: Sequence[Gear]
) -> tuple[dict[str, GearRead], list[str]]:
    """Merge the file's changes since the `last` reading. Returns this reading, and the changes in words."""
    unchanged = {source: _linked(old, ()) for source, old in last.items()}
    if {piece.id: _read(piece) for piece in gear} == unchanged:
        return dict(last), []
    last = with_split_items(last, carried(draft, owner))
    read = {piece.id: _read(piece, last[piece.id].items if piece.id in last else ()) for piece in gear}
    changes = list[str]()
    kinds = defaultdict[object, _LikeGear](_LikeGear)
    for source, old in last.items():
        if source in read:
            changes += _edit(draft, merge, _held(draft, owner, old.items), old, read[source])
        piece = read.get(source, old)
        kind = kinds[piece.likeness]
        kind.piece, kind.was = piece, kind.was + old.count
        kind.items += old.items
    for source, piece in read.items():
        kind = kinds[piece.likeness]
        kind.piece, kind.now = piece, kind.now + piece.count
        kind.sources.append(source)
    changes += _link_new_items(draft, owner, kinds)
    for kind in kinds.values():
        if not (kind.was or kind.items):
            changes += _link_worn_items(draft, merge, owner, kind, kinds.values())
        if kind.was != kind.now:
            changes += _merge_count(draft, merge, owner, kind)
        # Each piece keeps the items that are still of its kind, and the last piece takes any others.
        unplaced = list(kind.items)
        for source in kind.sources:
            own = [i for i in unplaced if i in read[source].items or source == kind.sources[-1]]
            read[source] = _linked(read[source], own)
            unplaced = [i for i in unplaced if i not in own]
    return read, changes


class _LikeGear:
    """The entries (`sources`) with one name, value and quality: their count as it `was` and is `now`."""

    piece: GearRead

    def __init__(self) -> None:
        self.was = self.now = 0
        self.sources: list[str] = []
        self.items: list[str] = []


def _linked(piece: GearRead, items: Iterable[str]) -> GearRead:
    return piece.model_copy(update={"items": tuple(items)})


def _held(draft: Draft, owner: str, ids: Sequence[str]) -> list[WorkshopItem]:
    """Return those of these items that the owner still has."""
    items = (draft.maybe(item_id) for item_id in ids)
    return [
        item for item in items if isinstance(item, WorkshopItem) and item.owner == owner and not item.gone
    ]


def _edit(draft: Draft, merge: Merge, held: list[WorkshopItem], old: GearRead, new: GearRead) -> list[str]:
    """Merge a piece's name, value and quality into its items. Items that agree share one question."""
    changes = []
    for field in ("name", "value", "quality"):
        was, sheet, show = getattr(old, field), getattr(new, field), partial(show_figure, draft, field)
        decided = {}
        for item in (draft.get(WorkshopItem, each.id) for each in held):
            here = figures_of(item)[field]
            if field == "value":
                here = next((value for value in (sheet, was) if is_same_value(item, value)), here)
            if here not in decided:
                decided[here] = merge.figure(f"{old.name} {field}", was, here, sheet, show)
            if decided[here] != here:
                _set_figure(draft, item, field, sheet)
                changes.append(f"{item.name} {field} from {show(here)} to {show(sheet)}")
    return list(dict.fromkeys(changes))


def _set_figure(draft: Draft, item: WorkshopItem, field: str, figure: Any) -> None:
    if field == "name":
        draft.change(item, name=figure)
    elif field == "value":
        draft.change(item, value=figure and figure * item.count)
    elif item.lost and item.quality and figure is not None:  # It can still be mended to what it was.
        as_made = max(item.quality, figure)
        draft.change(item, quality=as_made, lost=as_made - figure)
    else:
        draft.change(item, quality=figure)


def _link_new_items(draft: Draft, owner: str, kinds: Mapping[object, _LikeGear]) -> list[str]:
    """Link what was made, bought or altered here to the gear that it may have been entered as."""
    homes = {item_id: kind for kind in kinds.values() for item_id in kind.items}
    recounted = {likeness for likeness, kind in kinds.items() if kind.was != kind.now}
    pieces, changes = [kind.piece for kind in kinds.values()], []
    for item in carried(draft, owner):
        piece, home = best_match(item, pieces, recounted), homes.get(item.id)
        if piece is None or piece.likeness not in recounted:
            continue
        kind = kinds[piece.likeness]
        if home is None:
            changes.append(f"the file's {piece.name} is {item.title}")
        elif kind.now > kind.was and _agreement(item, piece) > _agreement(item, home.piece):
            home.items.remove(item.id)  # It was altered here, and now has an entry of its own.
        else:
            continue
        kind.items.append(item.id)
    return changes


def _link_worn_items(
    draft: Draft, merge: Merge, owner: str, kind: _LikeGear, kinds: Collection[_LikeGear]
) -> list[str]:
    """Ask whether new gear in the file is something made here, whose quality has changed in play since."""
    piece, linked = kind.piece, {item_id for each in kinds for item_id in each.items}
    items = [
        item
        for item in carried(draft, owner)
        if item.id not in linked
        and key(item.name) == key(piece.name)
        and is_same_value(item, piece.value)
        and not best_match(item, (each.piece for each in kinds))
    ]
    if not items:
        return []
    quality = items[0].quality_now
    items = [item for item in items if item.quality_now == quality]
    here, sheet = f"{size(items):,} of quality {quality}", f"{kind.now:,} of quality {piece.quality}"
    kept = merge.figure(piece.name, "not on the sheet", here, sheet, both=f"{here} and {sheet}")
    if kept not in (here, sheet):
        return []
    kind.items += [item.id for item in items]
    if kept == here:
        kind.was = kind.now
        return []
    kind.was = size(items)  # So the count is taken from the file without a second question.
    for item in items:
        _set_figure(draft, item, "quality", piece.quality)
    return [f"{piece.name} quality from {quality} to {piece.quality}"]


def _agreement(item: WorkshopItem, piece: GearRead) -> int:
    """Count the figures that an item and an entry have in common."""
    return sum(figure == getattr(piece, field) for field, figure in figures_of(item).items())


def _merge_count(draft: Draft, merge: Merge, owner: str, kind: _LikeGear) -> list[str]:
    piece, held = kind.piece, _held(draft, owner, kind.items)
    more = merge.amount(f"{piece.name} quantity", kind.was, size(held), kind.now) - size(held)
    if more <= 0:
        return _take_away(draft, held, -more)
    if held:
        return [_recount(draft, held[0], held[0].count + more)]
    figures = {"count": more, "value": piece.value and piece.value * more, "quality": piece.quality}
    fields = listed_fields(draft, piece.name, more) | figures
    item = draft.add(WorkshopItem, owner=owner, day=draft.day_of(owner), how="Brought from Foundry", **fields)
    kind.items.append(item.id)
    return [f"gains {more:,} × {piece.name}"]


def _recount(draft: Draft, item: WorkshopItem, count: int) -> str:
    if not count:
        draft.change(item, gone=True)
        return f"loses {item.name}"
    draft.change(item, count=count, value=item.value and item.value / item.count * count)
    return f"{item.name} from {item.count:,} to {count:,}"


def _take_away(draft: Draft, held: list[WorkshopItem], fewer: int) -> list[str]:
    changes = []
    for item in held:
        if (taken := min(fewer, item.count)) and not (taken == item.count and job_on(draft, item)):
            changes.append(_recount(draft, item, item.count - taken))
            fewer -= taken
    return changes
