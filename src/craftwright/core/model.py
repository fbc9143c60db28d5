"""Base classes and field types for data: immutable, with no unknown keys, and with exact numbers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Annotated, Any, Generic, Self, TypeVar

import pydantic
from pydantic import AfterValidator, BaseModel, PlainSerializer, PlainValidator, WithJsonSchema

from craftwright.core.card import Card
from craftwright.core.errors import Malformed, Refusal, quoted
from craftwright.core.names import label, remark, visible
from craftwright.core.numbers import exact
from craftwright.core.signs import has_plus, plus_refusal, would_drop_sign

T = TypeVar("T")


class Model(BaseModel):
    # Schemas are built on first use, so that a command pays only for the models it touches.
    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", defer_build=True)


@dataclass(frozen=True)
class Keyed(Generic[T]):
    """A value that a cache can look up by its `key` alone."""

    key: object
    value: T = field(compare=False)


def build_all(base: type[BaseModel] = Model) -> None:
    """Build every model's schema now. A server calls this first, so that two threads never build one."""
    for model in base.__subclasses__():
        model.model_config["defer_build"] = False
        model.model_rebuild()
        build_all(model)


def checked(read: Callable[[Any], T]) -> Callable[[Any], T]:
    """Wrap a function that raises `Refusal` as a pydantic validator, so that the error names its field."""

    def validate(value: Any) -> T:
        try:
            return read(value)
        except Refusal as refusal:
            raise ValueError(refusal) from None

    return validate


def _stored(value: Any) -> Fraction:
    # A stored fraction may be longer than `exact` allows typed text to be, so it is parsed here.
    if isinstance(value, str):
        top, _, bottom = value.partition("/")
        if top.removeprefix("-").isdecimal() and bottom.isdecimal() and int(bottom):
            return exact(Fraction(int(top), int(bottom)))
    return exact(value)


def _at_least_zero(value: Fraction) -> Fraction:
    if value.numerator < 0:
        raise ValueError("It is below zero. Use 0 or more.")
    return value


def _above_zero(value: Fraction) -> Fraction:
    if value.numerator <= 0:
        raise ValueError("It is not above zero. Use more than 0.")
    return value


def _amount(value: Any) -> Any:
    """Check an amount without converting it, since its units depend on the campaign's rules."""
    if isinstance(value, str):
        return remark(value)
    if isinstance(value, Fraction):
        return f"{exact(value) // 1} {value % 1}" if value % 1 and value > 0 else float(value)
    exact(value)
    return value


Signed = Annotated[
    Fraction,
    PlainValidator(checked(_stored)),
    PlainSerializer(lambda n: int(n) if n.denominator == 1 else str(n), when_used="json"),
    WithJsonSchema({"type": ["number", "string"], "examples": [2.5, "1/3"]}),
]
"""An exact number. It is stored as a whole number or as text such as `"5/4"`."""
Exact = Annotated[Signed, AfterValidator(_at_least_zero)]
Positive = Annotated[Signed, AfterValidator(_above_zero)]

Number = Annotated[
    Fraction,
    PlainValidator(lambda n: n if type(n) is Fraction else Fraction(n)),
    PlainSerializer(lambda n: int(n) if n.denominator == 1 else float(n), when_used="json"),
    WithJsonSchema({"type": "number"}),
]
"""An exact number in a report, which JSON shows as a plain number."""

Amount = Annotated[str | int | float, pydantic.BeforeValidator(checked(_amount))]
"""A number, or text such as `2s 6d` or `3 days`."""
Label = Annotated[str, AfterValidator(checked(label))]
NewName = Annotated[Label, AfterValidator(checked(visible))]
Remark = Annotated[str, AfterValidator(checked(remark))]
Document = dict[str, Any]
"""Plain data, as JSON or TOML holds it."""


def fields_named(source: object, *names: str) -> Document:
    """Return some of an object's attributes by name, to copy into a report."""
    return {name: getattr(source, name) for name in names}


class Request(Model):
    """The options of something that a user asks for. A bad value raises a `Refusal` naming its field."""

    model_config = pydantic.ConfigDict(coerce_numbers_to_str=True)

    @pydantic.field_validator("name", "reason", check_fields=False)
    @classmethod
    def _visible(cls, text: str | None) -> str | None:
        # Only new names are checked, so that an invisible name in an old file can still be referred to.
        return text and checked(visible)(text)

    @pydantic.model_validator(mode="wrap")
    @classmethod
    def _refuse(cls, data: Any, handler: pydantic.ModelWrapValidatorHandler[Self]) -> Self:
        try:
            request = handler(data)
        except pydantic.ValidationError as error:
            raise refusal_for(error) from None
        for name, typed in data.items() if isinstance(data, dict) else ():
            if has_plus(typed) and would_drop_sign(cls.model_fields[name], getattr(request, name)):
                raise plus_refusal(typed, name)
        return request


def refusal_for(error: pydantic.ValidationError) -> Refusal:
    """Return a refusal that says in plain words what is wrong with the first bad field."""
    fault = error.errors(include_url=False)[0]
    field = str(fault["loc"][0]) if fault["loc"] else None
    name = field.upper() if field in ("ml", "edu", "dex") else (field or "input").replace("_", " ")
    inner = next(iter(getattr(fault.get("ctx", {}).get("error"), "args", ())), None)
    if isinstance(inner, Refusal):
        return type(inner)(inner.cause, inner.remedy, field)
    if fault["type"] == "missing":
        return Malformed(f"Nothing was given for the {name}.", "Please give it.", field)
    if fault["type"] == "extra_forbidden":
        return Malformed(f"There is no field {quoted(field)}.", "Leave it out, or check its spelling.", field)
    return Malformed(f"{quoted(fault['input'])} will not do for the {name}.", advice(fault["msg"]), field)


def advice(message: str) -> str:
    """Reword a validator's message as a remedy."""
    for jargon, plain in (
        ("Value error, ", ""),
        ("Input should", "It must"),
        ("a valid integer", "a whole number"),
        (", unable to parse string as an integer", ""),
        (", got a number with a fractional part", ""),
        ("greater than or equal to", "at least"),
        ("less than or equal to", "at most"),
        ("a valid dictionary", "a table"),
        ("a valid tuple", "a list"),
        ("a valid string", "text"),
        ("Tuple should", "It must"),
        (" after validation", ""),
    ):
        message = message.replace(jargon, plain)
    return message.rstrip(".") + "."


class Report(Model):
    """An answer: its figures as fields, and a card that explains them."""

    card: Card = pydantic.Field(repr=False)

    def __str__(self) -> str:
        return self.card.lead or self.card.title


def shapes_of(schema: Document, node: Document) -> list[Document]:
    """Return the alternatives at one node of a JSON Schema, following references and leaving out null."""
    if "$ref" in node:
        return shapes_of(schema, schema["$defs"][node["$ref"].rpartition("/")[2]])
    if options := node.get("anyOf") or node.get("oneOf"):
        return [shape for option in options for shape in shapes_of(schema, option)]
    return [] if node.get("type") == "null" else [node]
