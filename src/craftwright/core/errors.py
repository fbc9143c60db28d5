"""Refusals: every way of saying no, each with a cause and a remedy."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class Refusal(Exception):
    """Something could not be done, and nothing was changed.

    Args:
        cause: What is wrong, as a sentence.
        remedy: What the user can do about it.
        field: The input at fault, so that a form can show the message beside it.
        to_type: More of the remedy, for people who type their commands. Web pages leave it out.
    """

    def __init__(self, cause: str, remedy: str = "", field: str | None = None, to_type: str = "") -> None:
        super().__init__(cause, remedy, field)
        self.cause = cause
        self.remedy = remedy
        self.field = field
        self.to_type = to_type

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}".strip()


class Malformed(Refusal):
    """The input cannot be read."""


class Unknown(Refusal):
    """A name matches nothing."""


class Ambiguous(Refusal):
    """The input has more than one reading."""


class Illegal(Refusal):
    """The input is clear, but the rules forbid it."""


class TooLarge(Refusal):
    """The input is past a stated limit."""


class Forbidden(Refusal):
    """Someone else at the table must do this."""


@contextmanager
def about(field: str) -> Iterator[None]:
    """Name this input as the one at fault in any refusal from the block."""
    try:
        yield
    except Refusal as refusal:
        refusal.field = refusal.field or field
        raise


def quoted(text: object) -> str:
    """Quote a user's input in a message, cut short if it is long."""
    shown = str(text)
    return f"“{shown[:60]}…”" if len(shown) > 60 else f"“{shown}”"


def listed(words: Iterable[object], joiner: str = "and") -> str:
    """Join words as prose: `a, b and c`."""
    *head, last = [str(word) for word in words] or [""]
    return f"{', '.join(head)} {joiner} {last}" if head else last
