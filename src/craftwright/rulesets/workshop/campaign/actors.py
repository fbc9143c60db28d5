"""Importing a character from Foundry VTT, and the figures to enter there for an item made here."""

from collections.abc import Mapping

from craftwright.campaign.goods.stacks import job_on
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.records import COIN, Record
from craftwright.campaign.state.view import View
from craftwright.core.errors import Ambiguous
from craftwright.core.model import Exact
from craftwright.core.names import key
from craftwright.engine.conflicts import Conflict, Side
from craftwright.engine.findings import Actor
from craftwright.rulesets.workshop.campaign.gear import GearRead, as_first_read, bring_up_to_date
from craftwright.rulesets.workshop.campaign.merge import Merge
from craftwright.rulesets.workshop.campaign.party import merged_skills
from craftwright.rulesets.workshop.campaign.records import LastRead, WorkshopCharacter, WorkshopItem
from craftwright.rulesets.workshop.rules.skill_test import MAX_ML


class SheetRead(Record):
    """The coin and gear in a character's file when it was last read."""

    kind = "sheet"
    coin: Exact
    gear: dict[str, GearRead]


def last_sheet(view: View, character: WorkshopCharacter) -> SheetRead | None:
    sheet = view.maybe(f"{SheetRead.kind}:{character.number}")
    return sheet if isinstance(sheet, SheetRead) else None


def receive(draft: Draft, actor: Actor, answers: Mapping[str, Side]) -> list[Conflict]:
    """Apply what has changed in the file since it was last read.

    A figure that was never remembered is taken to be unchanged, so that nothing done here is lost.

    Returns:
        The figures that have changed here too. The draft must not be stored while one has no answer.
    """
    known, name = _find_character(draft, actor)
    character = known or draft.add(WorkshopCharacter, name=name, spent_to=draft.arrival)
    before = character.origin or LastRead(id=actor.id, skills={}, gear={})
    sheet, merge = last_sheet(draft, character), Merge(character.name, answers)
    skills = _merge_skills(merge, character, actor)
    had = {key(name): ml for name, ml in character.skills.items()}
    changes = [f"{name} now {ml}" for name, ml in sorted(skills.items()) if had.get(key(name), 0) != ml]

    coin, show = character.coin if known else actor.coin, draft.rules.coins.show
    if sheet:
        coin = merge.amount("coin", sheet.coin, character.coin, actor.coin, show)
    else:  # The first release took renamed coin for gear.
        for item in draft.all(WorkshopItem, character.id):
            if item.id in map(before.gear.get, actor.coin_ids) and not job_on(draft, item):
                coin += item.value or 0
                draft.change(item, gone=True)
    if coin != character.coin:
        changes.append(f"coin from {show(character.coin)} to {show(coin)}")
        draft.move(character.id, COIN, coin - character.coin, "imports")

    last = sheet.gear if sheet else as_first_read(draft, before.gear, actor.gear)
    read, told = bring_up_to_date(draft, merge, character.id, last, actor.gear)
    changes += told
    changes += [f"{c.what} stays at {c.figures['here']}" for c in merge.conflicts if c.answer == "here"]

    origin = LastRead(id=actor.id, skills=actor.skills, gear={})
    draft.change(character, skills=merged_skills(character.skills, skills), origin=origin)
    if sheet:
        draft.change(sheet, coin=actor.coin, gear=read)
    else:
        sheet_id = f"{SheetRead.kind}:{character.number}"
        draft.add(SheetRead, id=sheet_id, name=character.name, coin=actor.coin, gear=read)
    if not known:
        draft.note("import", f"{character.name} joins the party.", character.id)
    elif draft.has_changes:
        text = f"{character.name} is brought up to date: {', '.join(changes) or 'nothing changes'}."
        if not sheet:
            text += " The coin and gear held here are kept, and later changes in the file will be applied."
        draft.note("import", text, character.id)
    return merge.conflicts


def _merge_skills(merge: Merge, character: WorkshopCharacter, actor: Actor) -> dict[str, int]:
    """Return each skill's ML after merging the file's changes. A first import takes the file's skills."""
    if character.origin is None:
        return actor.skills
    last, held = character.origin.skills, character.skills
    was, here, sheet = ({key(name): ml for name, ml in each.items()} for each in (last, held, actor.skills))
    levels = {}
    for skill, name in {key(name): name for name in (*last, *actor.skills)}.items():
        old, mine, theirs = was.get(skill, 0), here.get(skill, 0), sheet.get(skill, 0)
        both = min(max(mine + theirs - old, 0), MAX_ML)
        levels[name] = merge.figure(f"{name} ML", old, mine, theirs, both=both)
    return levels


def _find_character(draft: Draft, actor: Actor) -> tuple[WorkshopCharacter | None, str]:
    """Return the character that an actor already is, or else None and the name under which they join."""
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


def sheet_entries(item: WorkshopItem) -> dict[str, str]:
    """Return what to enter in Foundry for an item made here. Foundry's Quality is never below 0."""
    if not item.grade:
        return {}
    gain = max(item.quality_change, 0)
    entries = {"Quality": str(gain)}
    if (now := item.quality_now) is not None:
        entries = {"Quality": str(min(gain, now)), "Durability": str(max(now - gain, 0))}
    if item.worth is not None:
        entries["Value for one, in pence"] = f"{float(item.worth / item.count):.2f}".rstrip("0").rstrip(".")
    if item.measure:
        entries["Modifier"] = item.measure.show(item.modifier)
    return entries
