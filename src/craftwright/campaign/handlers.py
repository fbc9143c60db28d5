"""The table of deciders, and what they share."""

from fractions import Fraction
from functools import singledispatch
from typing import Any

from craftwright.campaign.commands import Command
from craftwright.campaign.draft import Draft
from craftwright.campaign.view import View
from craftwright.core.errors import Illegal, about
from craftwright.core.model import Request
from craftwright.core.numbers import Typed


@singledispatch
def handle(command: Command, draft: Draft) -> None:
    """Turn a command into events on the draft, or refuse it."""
    raise NotImplementedError(command.verb)


def given(request: Request, *fields: str) -> dict[str, Any]:
    """Those of these fields that differ from their defaults."""
    defaults = type(request).model_fields
    return {
        name: value
        for name in fields
        if (value := getattr(request, name)) != defaults[name].get_default(call_default_factory=True)
        and not (value == [] and defaults[name].default == ())
    }


def only(view: View, ruleset: str, command: Command, *fields: str) -> None:
    """Refuse a command, or just these fields of it, in a campaign of the other ruleset."""
    mine = view.rules.ruleset
    if mine == ruleset:
        return
    if not fields:
        raise Illegal(
            f"“{command.verb}” belongs to the {ruleset} rules.", f"This campaign uses the {mine} rules."
        )
    for field in given(command, *fields):
        raise Illegal(
            f"The {mine} rules have no use for “{field.replace('_', ' ')}”.", "Leave it out.", field
        )


def money(view: View, amount: Typed, field: str) -> Fraction:
    with about(field):
        return Fraction(view.rules.money(amount))


def because(reason: str) -> str:
    return f" ({reason})" if reason else ""


def note_changes(
    draft: Draft, title: str, changes: list[str], reason: str = "", *who: str, **facts: Any
) -> None:
    """Log an edit, or refuse one that would change nothing."""
    if not draft.has_changes:
        raise Illegal(f"That would change nothing about {title}.", "Give something to change.")
    draft.note("edit", f"{title}: {', '.join(changes)}{because(reason)}.", *who, **facts)


def described(fields: dict[str, Any], record: object = None) -> list[str]:
    """The fields that differ from a record's, in words: `stars now 4`."""

    def text(value: Any) -> str:
        if isinstance(value, tuple):
            return ", ".join(value) or "none"
        return ("yes" if value else "no") if isinstance(value, bool) else str(value)

    return [
        f"{name.replace('_', ' ')} now {text(value)}"
        for name, value in fields.items()
        if getattr(record, name, None) != value
    ]
