"""A preview: what a command will do, in figures and as a short list, before it is given."""

from dataclasses import replace
from typing import Literal

from craftwright.app.previews.preview_lines import Effect, wording_of
from craftwright.campaign.commands.base import Command
from craftwright.campaign.commands.proposals import in_words
from craftwright.campaign.commands.terms import Terms
from craftwright.campaign.state.view import View
from craftwright.core.card import Card, bullets, with_rows
from craftwright.core.errors import Illegal
from craftwright.core.model import Model, Number, Report, fields_named


class PreviewItem(Model):
    """Identical items that someone gains, or loses if `count` is negative. Those on order are `due`."""

    who: str
    name: str
    count: int
    state: str
    due: int | None = None


class PreviewJob(Model):
    """Jobs of someone's that start, change or end, and who helps with those that start."""

    who: str
    name: str
    count: int
    change: Literal["starts", "changes", "ends"]
    helpers: list[str]


class Preview(Report):
    """What a command will do. People are given by name, except in `needs`.

    Attributes:
        summary: The command in one sentence.
        lines: The rest of the preview as a short list of sentences.
        shares: What it takes from each person and gives them, in short phrases.
        notes: The `lines` that the shares do not cover.
        coin: What each holder is certain to gain. It is negative when they pay.
        materials: The same, for raw materials.
        hours: The hours that each character is certain to spend. It is negative when they save some.
        most_hours: The most further hours that it can take from each, or None if nothing limits that.
        items: The items that are certain to be gained or lost.
        jobs: The jobs that start, change or end.
        warnings: What would stop a new job part-way. These are among the `lines` too.
        dice_decide: Whether dice that are still to be rolled decide the rest.
        needs: Who must agree first: `gm`, or characters' ids. It is empty if the command acts at once.
        waits_for: Those people in words.
        needs_confirming: Whether a person should see this preview before the command is given.
        terms: A mark to give to `Campaign.do`, which then acts only if this preview still holds.
    """

    summary: str
    lines: list[str]
    shares: list[Effect]
    notes: list[str]
    coin: dict[str, Number]
    materials: dict[str, Number]
    hours: dict[str, Number]
    most_hours: dict[str, Number | None]
    items: list[PreviewItem]
    jobs: list[PreviewJob]
    dice_decide: bool
    needs: list[str]
    waits_for: str
    needs_confirming: bool
    terms: str
    warnings: list[str] = []

    def with_warnings(self, warnings: list[str]) -> "Preview":
        """Add warnings to the preview.

        Args:
            warnings: Sentences that say what would stop a new job part-way.

        Returns:
            A preview that includes them.
        """
        if not warnings:
            return self
        lines = [*self.lines, *warnings]
        card = replace(self.card, tables=(bullets("", lines),))
        changed = {"card": card, "lines": lines, "notes": [*self.notes, *warnings], "warnings": warnings}
        return self.model_copy(update=changed | {"needs_confirming": True})


class Changed(Illegal):
    """A command would no longer do what its preview showed. `preview` says what it would do now."""

    def __init__(self, preview: Preview) -> None:
        cause = "Things have changed since you looked, so nothing was done."
        super().__init__(cause, f"Check it again. {' '.join([preview.summary, *preview.lines])}")
        self.preview = preview


def preview_of(view: View, command: Command, terms: Terms) -> Preview:
    """Return a command's terms as a report, with names in place of ids."""
    effects, name = terms.effects, view.name
    lines, shares, notes = wording_of(view, terms)
    waits_for = in_words(view, terms.needs)
    agreement = f"It waits until {waits_for} {'agree' if terms.needs[1:] else 'agrees'}."
    card = Card("Preview: if you go ahead", terms.summary, tables=with_rows(bullets("", lines)))
    return Preview(
        card=replace(card, notes=(agreement,)) if waits_for else card,
        summary=terms.summary,
        lines=lines,
        shares=shares,
        notes=notes,
        coin={name(who): amount for who, amount in effects.coin.items()},
        materials={name(who): amount for who, amount in effects.materials.items()},
        hours={name(who): hours for who, hours in effects.hours.items()},
        most_hours={name(who): hours for who, hours in effects.most_hours.items()},
        items=[
            PreviewItem(who=name(i.who), **fields_named(i, "name", "count", "state", "due"))
            for i in effects.items
        ],
        jobs=[
            PreviewJob(
                who=name(j.who),
                helpers=list(map(name, j.helpers)),
                **fields_named(j, "name", "count", "change"),
            )
            for j in effects.jobs
        ],
        dice_decide=effects.dice_decide,
        needs=list(terms.needs),
        waits_for=waits_for,
        needs_confirming=command.needs_confirming(effects),
        terms=terms.mark,
    )
