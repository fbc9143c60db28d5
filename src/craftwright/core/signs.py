"""What a typed plus or minus sign means, so that none is ever dropped.

A sign is part of the value on a scale that runs below zero, as in `--edu +1`: such a type is marked `SIGNED`.
Where a level is being edited, it means so many more or fewer: such a field also takes a `Step`. Anywhere
else, a request refuses it.
"""

from collections.abc import Iterator
from typing import Annotated, Any, get_args

from pydantic import StringConstraints
from pydantic.fields import FieldInfo

from craftwright.core.errors import Illegal, quoted

SIGNED = "a sign is part of this value"
Step = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^\s*[+−-] ?[0-9]{1,6}\s*$")]
"""So many more or fewer than there are now, such as `+2`."""


def stepped(typed: int | str, now: int | None, what: str, least: int, most: int, field: str) -> int:
    """Return the level that was typed, or the level that a step such as `+2` leads to.

    Args:
        typed: A level, or a step.
        now: The present level, if there is one.
        what: What messages call the level, such as “Tam's ML”.
        least: The lowest level that a step may lead to.
        most: The highest.
        field: The field that a refusal names.
    """
    if isinstance(typed, int):
        return typed
    if now is None:
        cause = f"{quoted(typed)} would change {what}, but there is no figure yet to change."
        raise Illegal(cause, "Give the whole figure, without a sign.", field)
    level = now + int(typed.replace("−", "-").replace(" ", ""))
    if not least <= level <= most:
        cause = f"{quoted(typed)} would take {what} from {now} to {level}."
        raise Illegal(cause, f"It must stay between {least} and {most}.", field)
    return level


def has_plus(typed: Any) -> bool:
    return isinstance(typed, str) and typed.lstrip().startswith("+")


def plus_refusal(typed: str, field: str | None = None) -> Illegal:
    cause = f"{quoted(typed)} has a plus sign, but nothing can be added to here."
    return Illegal(cause, "Give the whole figure, without a sign.", field)


def unsigned(typed: Any) -> Any:
    """Refuse a number that was typed with a plus sign."""
    if has_plus(typed):
        raise plus_refusal(typed)
    return typed


def _parts(hint: Any) -> Iterator[Any]:
    yield hint
    for inner in get_args(hint):
        yield from _parts(inner)


def would_drop_sign(field: FieldInfo, value: Any) -> bool:
    """Return whether a field would silently ignore the plus sign in the text that it read as `value`."""
    parts = [*field.metadata, *_parts(field.annotation)]
    # An amount stays as text until the rules read it, so it is known by its type.
    return (type(value) is int or float in parts) and SIGNED not in parts
