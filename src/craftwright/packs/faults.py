"""A pack's mistakes in a designer's words: the key, what is wrong with it, and the remedy."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

from craftwright.core.errors import KeysAtFault, Malformed, Refusal, first_few, listed, quoted
from craftwright.core.model import advice, shapes_of
from craftwright.core.names import nearest

_MAX_SHOWN = 200
MISSING = "It is missing. Add it."


class Fault(NamedTuple):
    """A mistake in a pack. `refused` is the value at fault, in quotes, where it is worth repeating."""

    place: tuple[str | int, ...]
    problem: str
    refused: str = ""
    about_keys: KeysAtFault | None = None

    @property
    def message(self) -> str:
        return f"{self.refused} will not do. {self.problem}" if self.refused else self.problem

    def __str__(self) -> str:
        parts = (str(part) if re.fullmatch(r"[\w-]+", str(part)) else f'"{part}"' for part in self.place)
        return f"{'.'.join(parts)}: {self.message}" if self.place else self.message


def with_suggestion(fault: Fault, base: dict[str, Any]) -> Fault:
    """Add “did you mean” to a fault in a new trade or article whose name is close to a built-in one."""
    if len(fault.place) > 2 and isinstance(table := base.get(str(fault.place[0])), dict):
        name = str(fault.place[1])
        if name not in table and (close := nearest(name, list(table), cutoff=80)):
            return fault._replace(problem=f"{fault.problem} Or did you mean {quoted(close[0])}?")
    return fault


def refusal_for_faults(origin: str, faults: Sequence[Fault]) -> Refusal:
    if len(faults) == 1:
        return Malformed(f"{origin}: {faults[0]}")
    lines = first_few(list(map(str, faults)), "and {:,} more", _MAX_SHOWN)
    return Malformed("\n  ".join([f"{origin} has {len(faults):,} mistakes:", *lines]))


def faults_of(
    error: ValidationError, model: type[BaseModel], document: Any, extra: Sequence[str] = ()
) -> list[Fault]:
    faults = []
    details = error.errors(include_url=False)
    holders = {detail["loc"][:n] for detail in details for n in range(len(detail["loc"]))}
    for detail in details:
        if detail["type"] == "too_short" and detail["loc"] in holders:
            continue  # A list whose entries are all at fault is not also empty.
        place, refused = _as_written(detail["loc"], document), ""
        if detail["type"] == "extra_forbidden":
            keys = _shapes_at(model, detail["loc"][:-1])[0]["properties"]
            known = [*keys, *extra] if len(place) == 1 else list(keys)
            close = nearest(str(place[-1]), known)
            remedy = f"Did you mean `{close[0]}`?" if close else f"The keys here are {listed(known)}."
            problem = f"There is no such key. {remedy}"
        elif detail["type"] == "missing":
            problem = MISSING
        elif detail["type"] in ("union_tag_invalid", "union_tag_not_found"):
            kinds = [option["properties"]["kind"]["const"] for option in _shapes_at(model, detail["loc"])]
            place, problem = (*place, "kind"), f"It must be {listed(map(quoted, kinds), 'or')}."
        elif isinstance(detail["input"], dict):
            problem = advice(detail["msg"])
        else:
            problem, refused = advice(detail["msg"]), quoted(detail["input"])
        raised = detail.get("ctx", {}).get("error")
        faults.append(Fault(place, problem, refused, raised if isinstance(raised, KeysAtFault) else None))
    return faults


def booleans_for_numbers(written: Any, read: Any, place: tuple[str | int, ...] = ()) -> list[Fault]:
    """Find each `true` or `false` written for a number, which the validator would take as 1 or 0."""
    if isinstance(written, bool):
        return [] if isinstance(read, bool) else [Fault(place, "It must be a number, not true or false.")]
    parts: list[tuple[Any, Any, str | int]] = []
    if isinstance(written, dict) and isinstance(read, dict):
        parts = [(value, read.get(name), name) for name, value in written.items()]
    elif isinstance(written, list) and isinstance(read, tuple):
        parts = list(zip(written, read, range(len(read)), strict=True))
    return [fault for was, now, step in parts for fault in booleans_for_numbers(was, now, (*place, step))]


def _as_written(location: tuple[str | int, ...], document: Any) -> tuple[str | int, ...]:
    """Drop the steps that the validator adds to a path for the `kind` of a table."""
    place = []
    for step in location:
        if isinstance(document, dict) and step not in document and step in (document.get("kind"), "[key]"):
            continue
        place.append(step)
        document = document.get(step) if isinstance(document, dict) else None
    return tuple(place)


def _shapes_at(model: type[BaseModel], location: tuple[str | int, ...]) -> list[dict[str, Any]]:
    """Return the JSON Schemas that the value at a location may fit."""
    schema = model.model_json_schema()
    here = [schema]
    for step in location:
        if len(here) > 1:
            here = [shape for shape in here if shape["properties"]["kind"]["const"] == step]
        else:
            node = here[0]
            named = node.get("properties", {}).get(step)
            here = shapes_of(schema, named or node.get("additionalProperties") or node["items"])
    return here
