"""Deciding commands about characters and hirelings."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from craftwright.campaign.commands import AddCharacter, Adjust, EditCharacter, EditHireling, Hire, Remove
from craftwright.campaign.draft import Draft
from craftwright.campaign.handlers import described, given, handle, money, note_changes, only
from craftwright.campaign.records import (
    COIN,
    MATERIALS,
    Character,
    Hireling,
    Holder,
    Item,
    Record,
    Source,
    Workshop,
)
from craftwright.core.errors import Illegal, Malformed, about
from craftwright.core.names import key
from craftwright.core.numbers import Typed, counted, show, signed
from craftwright.rulesets.hourly.rules.figures import HourlyRules


def merged_skills(skills: dict[str, int], changes: dict[str, int]) -> dict[str, int]:
    merged = {key(name): (name, ml) for name, ml in skills.items()}
    for name, ml in changes.items():
        merged[key(name)] = merged.get(key(name), (name[:1].upper() + name[1:],))[0], ml
    return {name: ml for name, ml in merged.values() if ml}


def _check_skills(draft: Draft, command: AddCharacter | EditCharacter) -> None:
    only(draft, "workshop", command, "skills")
    if learnt := [skill for skill, ml in command.skills.items() if ml]:
        draft.pack.check_spelling(learnt)


@handle.register
def add_character(command: AddCharacter, draft: Draft) -> None:
    only(draft, "hourly", command, "edu", "dex", "materials")
    _check_skills(draft, command)
    if draft.rules.ruleset == "hourly" and (command.edu is None or command.dex is None):
        stat = "edu" if command.edu is None else "dex"
        raise Malformed(
            f"{command.name} has no {stat.upper()}.", "Give both EDU and DEX, such as 1 and 2.", stat
        )
    character = draft.add(
        Character,
        name=command.name,
        skills=merged_skills({}, command.skills),
        cursor=draft.arrival,
        **given(command, "edu", "dex", "real_dice"),
    )
    draft.move(character.id, COIN, money(draft, command.coin, "coin"), "starting out")
    draft.move(character.id, MATERIALS, money(draft, command.materials, "materials"), "starting out")
    draft.note("character", f"{character.name} joins the party.", character.id)


@handle.register
def edit_character(command: EditCharacter, draft: Draft) -> None:
    only(draft, "hourly", command, "edu", "dex")
    _check_skills(draft, command)
    character, fields = draft.character(command.who), given(command, "name", "edu", "dex", "real_dice")
    draft.change(character, skills=merged_skills(character.skills, command.skills), **fields)
    note_changes(
        draft, character.name, described(fields | command.skills, character), command.reason, character.id
    )


def _change(text: Typed, read: Callable[[Typed], Fraction | int], field: str) -> Fraction:
    """Read a signed amount, such as `-2 gp`."""
    size = str(text).strip()
    with about(field):
        return Fraction(read(size.lstrip("+-−"))) * (-1 if size.startswith(("-", "−")) else 1)


@handle.register
def adjust(command: Adjust, draft: Draft) -> None:
    only(draft, "hourly", command, "materials", "source", "slight", "favour", "tools_damaged")
    holder, rules, changes = draft.holder(command.who), draft.rules, []
    lot = draft.find(Source, command.source, "source").id if command.source else MATERIALS
    for field, what in (("coin", COIN), ("materials", lot)):
        if (text := getattr(command, field)) is not None:
            amount = _change(text, rules.money, field)
            with about(field):
                draft.move(holder.id, what, amount, "adjustments")
            changes.append(f"{field} {'+' if amount > 0 else ''}{rules.coins.show(amount)}")
    fields: dict[str, Any] = given(command, "slight", "favour", "tools_damaged", "hours")
    if fields:
        character = draft.character(command.who)
        if fields.pop("hours", None) is not None:
            hours = _change(command.hours or 0, rules.hours, "hours")
            draft.change(character, cursor=_moved(draft, character, hours))
            changes.append(f"{signed(hours)} h spent")
        changes += described(fields)
        if fields.pop("tools_damaged", None) is not None and isinstance(rules, HourlyRules):
            fields["tools_owed"] = rules.bad_things.tools_cost if command.tools_damaged else 0
        draft.change(character, **fields)
    note_changes(draft, holder.name, changes, command.reason, holder.id)


def _moved(draft: Draft, character: Character, hours: Fraction) -> Fraction:
    cursor, left = draft.cursor(character), draft.hours_left(character)
    if left is not None and hours > left:
        raise Illegal(
            f"{character.name} has only {show(left)} h of this downtime left.", "Give fewer hours.", "hours"
        )
    if cursor + hours < draft.settings.hour:
        used = cursor - draft.settings.hour
        raise Illegal(
            f"{character.name} has spent only {show(used)} h.", "Give back no more than that.", "hours"
        )
    return cursor + hours


@handle.register
def hire(command: Hire, draft: Draft) -> None:
    only(draft, "workshop", command)
    wage = money(draft, command.wage, "wage")
    hireling = draft.add(Hireling, name=command.name, ml=command.ml, wage=wage, count=command.count)
    many = f"{counted(command.count, 'worker')} of " if command.count > 1 else ""
    terms = f"{many}ML {command.ml}, at {draft.rules.coins.show(wage)} a day{' each' if many else ''}"
    draft.note("hire", f"{hireling.name} is hired: {terms}.")


@handle.register
def edit_hireling(command: EditHireling, draft: Draft) -> None:
    hireling, fields = draft.find(Hireling, command.hireling, "hireling"), given(command, "name", "ml")
    changes = described(fields, hireling)
    if command.wage is not None:
        fields["wage"] = money(draft, command.wage, "wage")
        changes.append(f"wage now {draft.rules.coins.show(fields['wage'])}")
    draft.change(hireling, **fields)
    note_changes(draft, hireling.name, changes)


@handle.register
def remove(command: Remove, draft: Draft) -> None:
    classes: dict[str, type[Record]] = {cls.kind: cls for cls in (Character, Hireling, Workshop, Source)}
    named = given(command, *classes)
    if len(named) != 1:
        raise Malformed(
            "One thing is removed at a time.", "Name one character, hireling, workshop or source."
        )
    ((field, name),) = named.items()
    record = draft.find(classes[field], name, field)
    for job in draft.jobs():
        if record.id in (
            job.owner,
            *job.helpers,
            getattr(job, "workshop", None),
            getattr(job, "source", None),
        ):
            raise Illegal(
                f"{record.name} is needed for {job.title}.", "Finish or abandon that job first.", field
            )
    if isinstance(record, Holder) and (any(record.purse.values()) or draft.all(Item, record.id)):
        raise Illegal(
            f"{record.name} still has belongings.", "Give them to someone, or to the stash, first.", field
        )
    draft.change(record, gone=True)
    draft.note(
        "remove", f"{record.name} leaves the campaign.", *([record.id] if field == "character" else [])
    )
