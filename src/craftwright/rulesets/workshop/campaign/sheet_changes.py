"""What a player must change on their Foundry sheet, for it to match their character here."""

from collections import Counter
from collections.abc import Iterator

from craftwright.campaign.goods.stacks import size, stacks
from craftwright.campaign.state.bench_queries import SheetChange
from craftwright.campaign.state.records import Character
from craftwright.campaign.state.view import View
from craftwright.core.names import key
from craftwright.rulesets.workshop.campaign.actors import last_sheet, sheet_entries
from craftwright.rulesets.workshop.campaign.gear import (
    GearRead,
    best_match,
    carried,
    figures_of,
    is_same_value,
    show_figure,
    with_split_items,
)
from craftwright.rulesets.workshop.campaign.records import WorkshopCharacter, WorkshopItem


def sheet_changes(view: View, who: Character) -> list[SheetChange] | None:
    """Compare a character with their last imported file. Returns None if no file is on record."""
    character = view.get(WorkshopCharacter, who.id)
    sheet = last_sheet(view, character)
    if sheet is None or character.origin is None:
        return None
    changes = []
    if character.coin != sheet.coin:
        show = view.rules.coins.show
        changes.append(SheetChange(what="Coin", was=show(sheet.coin), now=show(character.coin)))
    on_sheet = {key(name): ml for name, ml in character.origin.skills.items()}
    here = {key(name): ml for name, ml in character.skills.items()}
    names = {key(name): name for name in (*character.origin.skills, *character.skills)}
    for skill, name in sorted(names.items()):
        if (was := on_sheet.get(skill, 0)) != (now := here.get(skill, 0)):
            changes.append(SheetChange(what=f"{name} ML", was=str(was), now=str(now)))
    items = carried(view, character.id)
    return [*changes, *_gear_changes(view, items, list(with_split_items(sheet.gear, items).values()))]


def _gear_changes(view: View, items: list[WorkshopItem], pieces: list[GearRead]) -> Iterator[SheetChange]:
    linked = {item_id: piece for piece in pieces for item_id in piece.items}
    kinds = {piece.likeness: piece for piece in pieces}
    held: dict[object, list[WorkshopItem]] = {likeness: [] for likeness in kinds}
    new = []
    for item in items:
        piece = linked.get(item.id) or best_match(item, kinds.values())
        # An item with a modifier needs an entry of its own, although its name and quality are on the sheet.
        if piece and (item.id in linked or not item.modifier or is_same_value(item, piece.value)):
            held[piece.likeness].append(item)
        else:
            new.append(item)
    for likeness, piece in kinds.items():
        was, now = sum(each.count for each in pieces if each.likeness == likeness), size(held[likeness])
        if was != now:
            yield SheetChange(what=f"{piece.name} quantity", was=f"{was:,}", now=f"{now:,}")
        yield from _edits(view, piece, held[likeness])
    for stack in stacks(view, new):
        item = view.get(WorkshopItem, stack[0].id)
        yield SheetChange(what=item.name, was=None, now=f"{size(stack):,}", details=_details(view, item))


def _edits(view: View, piece: GearRead, held: list[WorkshopItem]) -> Iterator[SheetChange]:
    """Yield each name, value or quality of these items that differs from their entry on the sheet."""
    differing = Counter[tuple[str, str]]()
    # Paying another price for more of the same does not change what the sheet's entry is worth.
    has_its_value = any(is_same_value(item, piece.value) for item in held)
    for item in held:
        for field, figure in figures_of(item).items():
            if figure not in (None, getattr(piece, field)) and not (field == "value" and has_its_value):
                differing[field, show_figure(view, field, figure)] += item.count
    for (field, now), count in differing.items():
        details = "" if count == size(held) else f"only {count:,} of them, so split the stack"
        was = show_figure(view, field, getattr(piece, field))
        yield SheetChange(what=f"{piece.name} {field}", was=was, now=now, details=details)


def _details(view: View, item: WorkshopItem) -> str:
    """Say what to enter for an item that is not on the sheet yet."""
    state = view.bench.item_facts(view, item)["state"]
    if entries := [f"{field}: {entry}" for field, entry in sheet_entries(item).items()]:
        # What has no quality, such as a potion, is told apart only by its state.
        return "; ".join([state, *entries] if state and item.quality is None else entries)
    value = figures_of(item)["value"]
    worth = "" if value is None else f"worth {view.rules.coins.show(value)} each"
    return ", ".join(filter(None, [state, worth]))
