"""Each character's list of what to change on their Foundry sheet."""

from craftwright.campaign.state.bench_queries import SheetChange
from craftwright.campaign.state.records import Character
from craftwright.campaign.state.view import View
from craftwright.core.card import Card, bullets
from craftwright.core.model import Model, Report


class SheetUpdate(Model):
    """What has changed for one character since their file was last imported."""

    id: str
    name: str
    changes: list[SheetChange]


class Sheets(Report):
    """The `characters` who were imported from Foundry, each with what to change on their sheet."""

    characters: list[SheetUpdate]


def sheets_report(view: View, who: str | None) -> Sheets:
    sheets, tables = [], []
    for character in [view.character(who)] if who else view.all(Character):
        changes = view.bench.sheet_changes(view, character)
        if changes is not None:
            sheets.append(SheetUpdate(id=character.id, name=character.name, changes=changes))
            lines = [change.instruction for change in changes] or ["Nothing to change."]
            tables.append(bullets(character.name, lines))
    if sheets:
        lead = "This is what has changed here since the last import."
    else:
        whose = view.character(who).name if who else "anyone"
        lead = f"There is no Foundry sheet on record for {whose}. A GM can import one, in the workshop rules."
    return Sheets(card=Card("To change on the Foundry sheet", lead, tables=tuple(tables)), characters=sheets)
