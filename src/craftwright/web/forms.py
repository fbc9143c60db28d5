"""Forms: from posted fields to a request, and back into the page when it is refused."""

import secrets
from dataclasses import dataclass
from typing import Any, TypeVar, get_args, get_origin

from pydantic import BaseModel
from starlette.datastructures import ImmutableMultiDict

from craftwright.core.errors import Refusal
from craftwright.core.lists import entries, pairs

M = TypeVar("M", bound=BaseModel)
Fields = ImmutableMultiDict[str, Any]

_TYPED_LISTS = ("suits", "stones", "kinds")


def _shapes(annotation: Any) -> set[Any]:
    origin = get_origin(annotation) or annotation
    return {origin} if origin in (dict, tuple, list) else {origin}.union(*map(_shapes, get_args(annotation)))


def read_form(model: type[M], fields: Fields, **fixed: object) -> M:
    """Build a request from the fields that bear its names. An empty field is one that was not given."""
    return model.model_validate(_values(model, fields, "") | fixed)


def _values(model: type[BaseModel], fields: Fields, prefix: str) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, info in model.model_fields.items():
        here = prefix + name
        inner = {
            key.removeprefix(f"{here}."): str(text).strip()
            for key, text in fields.items()
            if key.startswith(f"{here}.")
        }
        if here not in fields and not inner:
            continue
        texts, shapes = (
            [text for value in fields.getlist(here) if (text := str(value).strip())],
            _shapes(info.annotation),
        )
        nested = next(
            (shape for shape in shapes if isinstance(shape, type) and issubclass(shape, BaseModel)), None
        )
        if nested:
            values[name] = _values(nested, fields, f"{here}.")
        elif dict in shapes:
            ticked = {key: None if text == "on" else text for key, text in inner.items() if text}
            values[name] = pairs(texts, name, "Weaponcraft 72, Metalcraft 61") | ticked
        elif tuple in shapes:
            texts += filter(None, inner.values())
            values[name] = (
                ",".join(texts) if str in shapes else entries(texts) if name in _TYPED_LISTS else texts
            )
        elif texts:
            values[name] = texts[-1]  # A tick follows the hidden "false" that stands for no tick.
    return values


@dataclass
class Attempt:
    """What was typed into one form, and why it was refused if it was."""

    form: str
    fields: Fields
    refusal: Refusal | None = None


class Form:
    """One form as a template draws it."""

    def __init__(self, name: str, attempt: Attempt | None, action: str) -> None:
        self.name, self.action = name, action
        self.request_id = secrets.token_urlsafe(12)
        self._fields = attempt.fields if attempt and attempt.form == name else None
        self._refusal = attempt.refusal if attempt and self._fields is not None else None
        self.failed = self._refusal is not None

    def id(self, field: str) -> str:
        return f"{self.name}-{field}".replace(" ", "-")

    def value(self, field: str, default: object = "") -> object:
        return (
            self._fields[field]
            if self._fields and field in self._fields
            else ""
            if default is None
            else default
        )

    def has(self, field: str, value: object, default: bool = False) -> bool:
        """Whether a box is ticked, or an option chosen."""
        return (
            str(value) in self._fields.getlist(field) if self._fields and field in self._fields else default
        )

    def touched(self, *fields: str) -> bool:
        """Whether any of these was filled in or is at fault, so that its fold should be open."""
        blamed = self._refusal and self._refusal.field
        return any(self.value(field) not in ("", "false") or blamed in field.split(".") for field in fields)

    def error(self, field: str | None = None) -> Refusal | None:
        """The refusal, once: beside its own field, or else wherever it is last asked for."""
        refusal = self._refusal
        if refusal and (field is None or refusal.field in field.split(".")):
            self._refusal = None
            return refusal
        return None
