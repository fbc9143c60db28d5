"""Taking in a character from Foundry VTT, and the figures that go back."""

from fractions import Fraction

from craftwright.campaign.commands.goods import listed_fields
from craftwright.campaign.draft import Draft
from craftwright.campaign.records import COIN, ZERO, Record
from craftwright.core.errors import Ambiguous
from craftwright.core.model import Exact, Model
from craftwright.core.names import key
from craftwright.engine.findings import Actor, Gear
from craftwright.rulesets.workshop.campaign.party import merged_skills
from craftwright.rulesets.workshop.campaign.records import LastRead, WorkshopCharacter, WorkshopItem


class GearRead(Model):
    """The figures of one piece of gear in a file. `value` is for one."""

    name: str
    count: int
    value: Exact | None
    quality: int | None


class SheetRead(Record):
    """The coin and gear in a character's file when it was last read."""

    kind = "sheet"
    coin: Exact
    gear: dict[str, GearRead]


def receive(draft: Draft, actor: Actor) -> None:
    """Apply what has changed in the file since it was last read.

    A figure that was never remembered is taken to be unchanged, so that nothing done here is lost.
    """
    known, name = _known(draft, actor)
    character = known or draft.add(WorkshopCharacter, name=name, spent_to=draft.arrival)
    before = character.origin or LastRead(id=actor.id, skills={}, gear={})
    sheet_id = f"{SheetRead.kind}:{character.number}"
    sheet = draft.get(SheetRead, sheet_id) if draft.maybe(sheet_id) else None
    skills = dict.fromkeys(before.skills.keys() - actor.skills.keys(), 0)
    skills |= {name: ml for name, ml in actor.skills.items() if before.skills.get(name) != ml}
    had = {key(name): ml for name, ml in character.skills.items()}
    changes = [f"{name} now {ml}" for name, ml in sorted(skills.items()) if had.get(key(name), 0) != ml]

    coin = character.coin if known else actor.coin
    if sheet:
        coin = _moved(character.coin, sheet.coin, actor.coin)
    if coin != character.coin:
        changes.append(
            f"coin from {draft.rules.coins.show(character.coin)} to {draft.rules.coins.show(coin)}"
        )
        draft.move(character.id, COIN, coin - character.coin, "imports")

    read = {p.id: GearRead(name=p.name, count=p.count, value=p.value, quality=p.quality) for p in actor.gear}
    last, gear = read | (sheet.gear if sheet else {}), {}
    held = {item.id: item for item in draft.all(WorkshopItem, character.id)}
    busy = {job.item for job in draft.jobs()}
    missing = {source: item_id for source, item_id in before.gear.items() if source not in read}
    unlinked = [item for item in held.values() if item.id not in before.gear.values()]
    for piece in actor.gear:
        item_id, was = before.gear.get(piece.id, ""), last[piece.id]
        # Foundry gives gear a new id when it is dragged off a sheet and back, or the actor is copied.
        names = {
            source: last[source].name if source in last else draft.name(i) for source, i in missing.items()
        }
        if not item_id and (source := next((s for s in names if key(names[s]) == key(piece.name)), None)):
            item_id, was = missing.pop(source), last.get(source, was)
        elif not item_id and (own := next((i for i in unlinked if key(i.name) == key(piece.name)), None)):
            unlinked.remove(own)  # The sheet has caught up with what was made or bought here.
            item_id, was = own.id, was.model_copy(update={"count": min(own.count, piece.count)})
            changes.append(f"the file's {piece.name} is {own.title}")
        if item_id in held:
            changes += _update(draft, held[item_id], was, piece, item_id in busy)
        elif (more := piece.count - (was.count if item_id else 0)) > 0:
            item_id = _add(draft, character.id, piece, more)
            changes.append(f"gains {more:,} × {piece.name}")
        gear[piece.id] = item_id
    for item_id in missing.values():
        if item_id in held and item_id not in busy:
            draft.change(held[item_id], gone=True)
            changes.append(f"loses {held[item_id].name}")

    origin = LastRead(id=actor.id, skills=actor.skills, gear=gear)
    draft.change(character, skills=merged_skills(character.skills, skills), origin=origin)
    if sheet:
        draft.change(sheet, coin=actor.coin, gear=read)
    else:
        draft.add(SheetRead, id=sheet_id, name=character.name, coin=actor.coin, gear=read)
    if not known:
        draft.note("import", f"{character.name} joins the party.", character.id)
    elif draft.has_changes:
        text = f"{character.name} is brought up to date: {', '.join(changes) or 'nothing changes'}."
        if not sheet:
            text += " The coin and gear held here are kept, and later changes in the file will be applied."
        draft.note("import", text, character.id)


def _known(draft: Draft, actor: Actor) -> tuple[WorkshopCharacter | None, str]:
    """The character that an actor is, or else None and the name under which they join."""
    everyone = draft.all(WorkshopCharacter)
    if same := [c for c in everyone if c.origin and c.origin.id == actor.id]:
        return same[0], ""
    namesake = next((c for c in everyone if key(c.name) == key(actor.name)), None)
    if namesake is None:
        return None, actor.name
    if actor.is_same_person is None:
        cause = f"There is already a {namesake.name} here, who did not come from this Foundry actor."
        to_type = f"Give “{actor.name}=same” or “{actor.name}=other”."
        raise Ambiguous(cause, "Say whether they are the same person.", "namesakes", to_type)
    return (namesake, "") if actor.is_same_person else (None, f"{actor.name[:100]} (Foundry)")


def _moved(here: Fraction, was: Fraction | int, now: Fraction | int) -> Fraction:
    """An amount after the file's change. A file that now agrees has only caught up with play here."""
    return here if here == now else max(here + now - was, ZERO)


def _add(draft: Draft, owner: str, piece: Gear, count: int) -> str:
    figures = {"count": count, "value": piece.value and piece.value * count, "quality": piece.quality}
    fields = listed_fields(draft, piece.name, count) | figures
    return draft.add(WorkshopItem, owner=owner, day=draft.today, how="Brought from Foundry", **fields).id


def _update(draft: Draft, item: WorkshopItem, was: GearRead, piece: Gear, busy: bool) -> list[str]:
    """Apply the file's changes to an item, and tell them."""
    count = int(_moved(Fraction(item.count), was.count, piece.count))
    if not count and not busy:
        draft.change(item, gone=True)
        return [f"loses {item.name}"]
    count, changes = count or item.count, []
    if count != item.count:
        changes.append(f"{item.name} from {item.count:,} to {count:,}")
    each = item.value and item.value / item.count
    if piece.value not in (was.value, each):
        each = piece.value
        changes.append(f"{item.name} now {'unpriced' if each is None else draft.rules.coins.show(each)}")
    draft.change(item, count=count, value=each and each * count)
    if piece.quality not in (was.quality, item.quality):
        lost = item.lost if piece.quality is None else min(item.lost, piece.quality)
        draft.change(item, quality=piece.quality, lost=lost)
        changes.append(f"{item.name} now of quality {piece.quality or 'unknown'}")
    return changes


def sheet_entries(item: WorkshopItem) -> dict[str, str]:
    """What to enter on the Foundry sheet for an item made here. The sheet's quality is never below 0."""
    if not item.grade:
        return {}
    gain = max(item.quality_change, 0)
    entries = {"Quality": str(gain)}
    if item.quality is not None:
        now = item.quality - item.lost
        entries = {"Quality": str(min(gain, now)), "Durability": str(max(now - gain, 0))}
    if item.worth is not None:
        entries["Value for one, in pence"] = f"{float(item.worth / item.count):.2f}".rstrip("0").rstrip(".")
    if item.measure:
        entries["Modifier"] = item.measure.show(item.modifier)
    return entries
