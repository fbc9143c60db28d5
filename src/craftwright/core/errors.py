"""Refusals: the errors that users see, each with a cause and a remedy."""

from collections.abc import Callable, Iterable, Iterator, Sequence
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

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle a refusal without calling its constructor, whose arguments differ between subclasses."""
        return type(self).__new__, (type(self), *self.args), vars(self)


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


class KeysAtFault(ValueError):
    """A mistake in a pack that names some of its keys, which the rules editor shows by their labels.

    Args:
        wording: The message, with `{}` in the place of each key.
        keys: The keys. The editor shows the message beside the first.
        values: The text for each `{name}` in the wording.
    """

    def __init__(self, wording: str, *keys: str, **values: object) -> None:
        self.keys, self._wording, self._values = keys, wording, values
        super().__init__(self.naming_keys("`{}`".format))

    def naming_keys(self, name_of: Callable[[str], str]) -> str:
        """Return the message, with each key written as `name_of` writes it."""
        return self._wording.format(*map(name_of, self.keys), **self._values)


@contextmanager
def about(field: str) -> Iterator[None]:
    """Set `field` on any refusal that the block raises without one."""
    try:
        yield
    except Refusal as refusal:
        refusal.field = refusal.field or field
        raise


def quoted(text: object) -> str:
    """Quote a user's input in a message, cut short if it is long."""
    shown = str(text)
    return f"“{shown[:60]}…”" if len(shown) > 60 else f"“{shown}”"


def first_few(lines: Sequence[str], rest: str = "and {:,} more.", most: int = 20) -> list[str]:
    """Cut a long list short, and end it with a count of what was left out, in the words of `rest`."""
    return [*lines[:most], rest.format(len(lines) - most)] if len(lines) > most else list(lines)


def listed(words: Iterable[object], joiner: str = "and") -> str:
    """Join words as prose: `a, b and c`."""
    *head, last = [str(word) for word in words] or [""]
    return f"{', '.join(head)} {joiner} {last}" if head else last
