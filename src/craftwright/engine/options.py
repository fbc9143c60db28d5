"""The options of requests. Each is declared once, on its field, and every front end reads it there."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, get_args, get_origin

from pydantic import BeforeValidator, GetJsonSchemaHandler
from pydantic.fields import FieldInfo

from craftwright.core.errors import Illegal, quoted
from craftwright.core.lists import entries, pairs, split
from craftwright.core.model import Document, Label, Request, checked
from craftwright.core.names import nearest

R = TypeVar("R", bound=Request)


@dataclass(frozen=True)
class Option:
    """The help text of a request's field, and who may set it.

    Attributes:
        help: One sentence for users.
        shape: The placeholder for its value in help, like `MONEY`.
        flag: Its spellings on the command line, if not the field's name, like `--cast/--wrought`.
        panel: The heading that help lists it under.
        gm: Whether a player needs the GM to agree to it, or only the GM may give it.
        positional: Whether it is typed without a flag.
    """

    help: str
    shape: str = "N"
    flag: str = ""
    panel: str = ""
    gm: Literal["agrees", "only"] | None = None
    positional: bool = False

    def __get_pydantic_json_schema__(self, schema: Any, handler: GetJsonSchemaHandler) -> Document:
        return handler(schema) | {"description": self.help}


Argument = partial(Option, shape="", positional=True)


def _texts(value: Any) -> Any:
    return [value] if isinstance(value, str | int) else value


def _entries(value: Any) -> Any:
    texts = _texts(value)
    return tuple(entries(map(str, texts))) if isinstance(texts, list | tuple) else value


def pairs_like(example: str) -> BeforeValidator:
    """Let a mapping also be given as text, such as `weaponcraft=72, metalcraft=61`."""

    def read(value: Any) -> Any:
        texts = _texts(value)
        return pairs(map(str, texts), example) if isinstance(texts, list | tuple) else value

    return BeforeValidator(checked(read))


Words = Annotated[tuple[str, ...] | list[str] | str, BeforeValidator(split)]
"""Faces or single words: a list, or one text with commas or spaces between."""
COMMAS = BeforeValidator(_entries)
Entries = Annotated[tuple[Label, ...] | list[Label], COMMAS]
"""Short phrases: a list, or text with commas between."""
Names = Annotated[tuple[Label, ...] | list[Label], BeforeValidator(_texts)]
"""Names, which may hold commas of their own."""


class Declared(NamedTuple):
    """One option of a request. `path` is its field's name, after that of any group such as `choices`."""

    path: tuple[str, ...]
    field: FieldInfo
    option: Option

    @property
    def kinds(self) -> set[Any]:
        return _kinds(self.field.annotation)

    @property
    def takes_many(self) -> bool:
        return bool(self.kinds & {dict, tuple, list})


def _kinds(annotation: Any) -> set[Any]:
    origin = get_origin(annotation) or annotation
    if origin in (dict, tuple, list):
        return {origin}
    inner = get_args(annotation)[:1] if origin is Annotated else get_args(annotation)
    return {origin}.union(*map(_kinds, inner))


def _group_of(field: FieldInfo) -> type[Request] | None:
    return next((k for k in _kinds(field.annotation) if isinstance(k, type) and issubclass(k, Request)), None)


@cache
def options_of(model: type[Request]) -> tuple[Declared, ...]:
    """Return every option of a request, including those in nested groups."""
    found: list[Declared] = []
    for name, field in model.model_fields.items():
        if group := _group_of(field):
            found += [each._replace(path=(name, *each.path)) for each in options_of(group)]
        else:
            found.append(Declared((name,), field, [m for m in field.metadata if isinstance(m, Option)][-1]))
    return tuple(found)


def nested(values: Mapping[tuple[str, ...], Any]) -> Document:
    """Turn values that are keyed by their options' paths into the nested fields of a request."""
    fields: Document = {}
    for (*groups, name), value in values.items():
        (fields.setdefault(groups[0], {}) if groups else fields)[name] = value
    return fields


def given(request: Request, *names: str) -> Document:
    """Return the fields that differ from their defaults, as plain data. `names` limits it to those fields."""
    fields, found = type(request).model_fields, {}
    for name in filter(request.model_fields_set.__contains__, names or fields):
        value, default = getattr(request, name), fields[name].default
        if isinstance(value, Request):
            if (inner := given(value)) or default is None:
                found[name] = inner
        elif (tuple(value) if isinstance(value, list) else value) != default:
            found[name] = value
    return found


def narrowed(model: type[R], values: Request | Document | None, ruleset: str) -> R:
    """Convert a request to one ruleset's own model. Refuse any option that this model does not have."""
    if type(values) is model:
        return values
    known: Document = {}
    for name, value in (given(values) if isinstance(values, Request) else values or {}).items():
        if field := model.model_fields.get(name):
            group = _group_of(field) if isinstance(value, Request | dict) else None
            known[name] = narrowed(group, value, ruleset) if group else value
        elif value is False and not isinstance(values, Request):
            continue  # In plain data, this is how a box that was not ticked arrives.
        elif value is not None and value not in ((), [], {}):
            close = nearest(name, list(model.model_fields), cutoff=75)
            cause = f"The {ruleset} rules have no use for {quoted(name.replace('_', ' '))} here."
            raise Illegal(cause, f"Did you mean {quoted(close[0])}?" if close else "Leave it out.", name)
    return model.model_validate(known)


def flags_of(declared: Declared) -> list[str]:
    return declared.option.flag.split() or [f"--{declared.path[-1].replace('_', '-')}"]
