"""Taking in a character from Foundry VTT."""

from craftwright.campaign.commands.goods import listed_fields
from craftwright.campaign.draft import Draft
from craftwright.campaign.records import COIN
from craftwright.core.names import key
from craftwright.engine.findings import Actor, Gear
from craftwright.rulesets.workshop.campaign.party import merged_skills
from craftwright.rulesets.workshop.campaign.records import LastRead, WorkshopCharacter, WorkshopItem


def receive(draft: Draft, actor: Actor) -> None:
    everyone = draft.all(WorkshopCharacter)
    same = [c for c in everyone if c.origin and c.origin.id == actor.id]
    same = same or [c for c in everyone if key(c.name) == key(actor.name)]
    character = same[0] if same else draft.add(WorkshopCharacter, name=actor.name, spent_to=draft.arrival)
    before = character.origin or LastRead(id=actor.id, skills={}, gear={})
    # An ML that the file has not changed keeps any correction made here.
    skills = dict.fromkeys(before.skills.keys() - actor.skills.keys(), 0)
    skills |= {name: ml for name, ml in actor.skills.items() if before.skills.get(name) != ml}
    draft.move(character.id, COIN, actor.coin - character.coin, "imports")
    gear = {p.id: _receive_gear(draft, character.id, p, before.gear.get(p.id)) for p in actor.gear}
    busy = {job.item for job in draft.jobs()}
    for item in draft.all(WorkshopItem, character.id):
        if item.id in before.gear.values() and item.id not in gear.values() and item.id not in busy:
            draft.change(item, gone=True)
    origin = LastRead(id=actor.id, skills=actor.skills, gear=gear)
    draft.change(character, skills=merged_skills(character.skills, skills), origin=origin)
    if draft.has_changes:
        text = f"{character.name} {'is brought up to date' if same else 'joins the party'}."
        draft.note("import", text, character.id)


def _receive_gear(draft: Draft, owner: str, piece: Gear, item_id: str | None) -> str:
    value = piece.value and piece.value * piece.count
    figures = {"count": piece.count, "value": value, "quality": piece.quality}
    if item_id is None:
        fields = listed_fields(draft, piece.name, piece.count) | figures
        return draft.add(WorkshopItem, owner=owner, day=draft.today, how="Brought from Foundry", **fields).id
    item = draft.get(WorkshopItem, item_id)
    if item.owner == owner and not item.gone:  # What was sold or given away here does not come back.
        lost = item.lost if piece.quality is None else min(item.lost, piece.quality)
        draft.change(item, lost=lost, **figures)
    return item_id
