"""Reads posted fields into a command, and draws a refused form again with what was typed."""

import re
import secrets
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from starlette.datastructures import ImmutableMultiDict, QueryParams

from craftwright.core.errors import Malformed, Refusal, about, quoted
from craftwright.core.model import Document
from craftwright.core.names import key
from craftwright.engine.options import R, options_of

Fields = ImmutableMultiDict[str, Any]
Pairs = list[tuple[str, str]]
_ROW_FIELD = re.compile(r"row(\d+)\.(?:key|value)")


def _take_rows(parts: dict[str, str]) -> Pairs:
    """Remove the fields that `pairs.html` draws from an option's parts, and return the filled rows."""
    numbers = dict.fromkeys(found[1] for part in parts if (found := _ROW_FIELD.fullmatch(part)))
    typed = [(parts.pop(f"row{n}.key", ""), parts.pop(f"row{n}.value", "")) for n in numbers]
    for name, value in typed:
        if value and not name:
            raise Malformed(f"The row with {quoted(value)} has no name.", "Give one, or empty the row.")
        if name and not value:
            raise Malformed(f"{quoted(name)} has no number beside it.", "Give one, or empty the row.")
    return [(name, value) for name, value in typed if name]


def _each_once(pairs: Pairs) -> dict[str, str]:
    filled = [(name, value) for name, value in pairs if value]
    seen = Counter(key(name) for name, _ in filled)
    if twice := [name for name, _ in filled if seen[key(name)] > 1]:
        raise Malformed(f"{quoted(twice[0])} is given twice.", "Give it once.")
    return dict(filled)


def read_form(model: type[R], fields: Fields, prefix: str = "") -> R:
    """Build a command or other request from the fields named after its options. Empty fields are skipped."""
    values: Document = {}
    dotted = {name: str(value).strip() for name, value in fields.items() if "." in name}
    for declared in options_of(model):
        (*group, name), here = declared.path, prefix + ".".join(declared.path)
        start = f"{here}."
        parts = {k.removeprefix(start): text for k, text in dotted.items() if k.startswith(start)}
        if here not in fields and not parts:
            continue
        held = values.setdefault(group[0], {}) if group else values
        texts = [text for value in fields.getlist(here) if (text := str(value).strip())]
        with about(name):
            rows = _take_rows(parts)
            if rows and dict in declared.kinds:
                parts = _each_once([*parts.items(), *rows])
            else:
                texts += [f"{row}={value}" for row, value in rows]
        if parts and dict in declared.kinds:
            held[name] = {part: None if text == "on" else text for part, text in parts.items() if text}
        elif declared.takes_many:
            held[name] = [*texts, *filter(None, parts.values())]
        elif texts:
            held[name] = texts[-1]  # A tick follows the hidden "false" that stands for no tick.
    return model.model_validate(values)


def edited(posted: Fields) -> Fields:
    """Return the posted fields, without those that the user left as an edit form showed them."""
    drawn = QueryParams(str(posted.get("drawn", "")))

    def texts(fields: Fields, name: str) -> set[str]:
        return {" ".join(str(value).split()) for value in fields.getlist(name)} - {""}

    same = {name for name in drawn if texts(drawn, name) == texts(posted, name)}
    return Fields([pair for pair in posted.multi_items() if pair[0] not in same])


def laid_over(fields: Fields, stored: Document, prefix: str) -> Fields:
    """Return the fields, with the `stored` values of a group filled in if any of that group was edited.

    The group's fields start with `prefix`. It is stored as a whole, so an edit must send all of it.
    """
    pairs = fields.multi_items()
    if any(name.startswith(prefix) for name in fields):
        for name, value in stored.items():
            if prefix + name not in fields and value is not None:
                values = value if isinstance(value, list | tuple) else [value]
                pairs += [(prefix + name, each) for each in values]
    return Fields(pairs)


@dataclass
class FilledForm:
    """What was typed into one form, and why it was refused if it was.

    `is_reopened` is true when the user has come back to it from its confirmation page.
    """

    form: str
    fields: Fields
    refusal: Refusal | None = None
    is_reopened: bool = False

    @contextmanager
    def catching_refusal(self) -> Iterator[None]:
        """Catch a refusal from the block, so that the page can show it on this form."""
        try:
            yield
        except Refusal as refusal:
            self.refusal = refusal


class Form:
    """One form as a template draws it."""

    def __init__(self, name: str, attempt: FilledForm | None, action: str, seat_mark: str) -> None:
        self.name, self.action, self.seat_mark = name, action, seat_mark
        self.request_id = secrets.token_urlsafe(12)
        if attempt is None or attempt.form != name:
            attempt = FilledForm(name, Fields())
        self._fields, self._refusal = attempt.fields, attempt.refusal
        self.is_open = attempt.is_reopened or self._refusal is not None
        self.edits = False
        self._drawn: Pairs = []

    def begin(self, verb: str) -> str:
        """Note which command the form is for. A form that edits a record sends only what was changed."""
        self.edits = verb.startswith("edit-") or verb in ("configure", "market")
        return ""

    @property
    def drawn(self) -> str:
        """What the controls held before anyone typed. A refused form keeps its original values."""
        return str(self._fields.get("drawn", urlencode(self._drawn)))

    def id(self, field: str) -> str:
        return f"{self.name}-{field}".replace(" ", "-")

    def value(self, field: str, default: object = "") -> object:
        default = "" if default is None else default
        self._drawn.append((field, str(default)))
        return self._fields.get(field, default)

    def has(self, field: str, value: object, default: bool = False) -> bool:
        """Return whether a box is ticked, or an option chosen."""
        self._drawn.append((field, str(value) if default else ""))
        if value == "true":
            self._drawn.append((field, "false"))
        return str(value) in self._fields.getlist(field) if field in self._fields else default

    def touched_any(self, prefix: str) -> bool:
        return self.touched(*(field for field in self._fields if field.startswith(prefix)))

    def touched(self, *fields: str) -> bool:
        """Return whether any of these fields was filled in or is at fault, so that it must not be hidden."""
        blamed = self._refusal and self._refusal.field
        typed = (self._fields.get(field, "") not in ("", "false") for field in fields)
        return any(typed) or any(blamed in field.split(".") for field in fields)

    def error(self, field: str | None = None) -> Refusal | None:
        """Return the refusal if it concerns this field, or whatever it concerns if no field is given.

        It is returned only once, so that the page shows it in one place.
        """
        refusal = self._refusal
        if refusal and (field is None or refusal.field in field.split(".")):
            self._refusal = None
            return refusal
        return None
