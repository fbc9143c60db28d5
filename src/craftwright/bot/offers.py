"""Showing a command's preview above the button that gives it."""

from dataclasses import replace

from craftwright.app.previews.preview import Preview
from craftwright.core.card import Card, Table

CHANGED = "Things have changed, so nothing was done yet"


def as_list(title: str, lines: list[str]) -> tuple[Table, ...]:
    """Return sentences as the tables of a card: one list, or none if there are no sentences."""
    return (Table(title, ("",), tuple((line,) for line in lines)),) if lines else ()


def with_preview(card: Card, preview: Preview) -> Card:
    """Return a card that ends with what its button will do, and who must agree."""
    lines = list(preview.lines)
    if preview.needs:
        lines.append(f"It waits for {preview.waits_for} to agree.")
    return replace(card, tables=(*card.tables, *as_list("If you go ahead", lines)))


def label(preview: Preview, acting: str, proposing: str = "Propose it") -> str:
    """Return a button's label, which says whether it acts at once or makes a proposal."""
    return proposing if preview.needs else acting
