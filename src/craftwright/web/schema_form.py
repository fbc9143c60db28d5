"""A form drawn from a JSON Schema, and read back into the document that it edits.

Each field posts the text that it was drawn with, so that only what was edited is changed.
"""

import json
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from craftwright.core.errors import Unknown
from craftwright.core.model import Document, shapes_of
from craftwright.packs.writing import inline

Path = tuple[str, ...]
_MOST_INLINE = 6


@dataclass
class Part:
    """A piece of the form, and the `value` that it comes to."""

    control: str  # "text", "lines", "select", "group" or "link"
    path: Path
    hint: str = ""
    value: Any = None
    text: str = ""
    was: str = ""
    options: list[str] = field(default_factory=list)
    parts: list["Part"] = field(default_factory=list)
    is_entry: bool = False
    takes_entries: bool = False

    @property
    def name(self) -> str:
        return json.dumps(self.path)

    @property
    def label(self) -> str:
        if self.is_entry:
            return self.path[-1]
        words = self.path[-1].replace("_", " ")
        return words[:1].upper() + words[1:]


class SchemaForm:
    """The parts of a document under a schema, with whatever was `posted` applied."""

    def __init__(self, schema: Document, posted: Mapping[str, Any]) -> None:
        self._schema, self._posted = schema, posted

    def page(self, document: Document, path: Path, like: str = "") -> tuple[Part, Document]:
        """The form for one place, and the whole document as edited. A new entry may start `like` another."""
        node = self._schema
        holders: list[Any] = [document]
        for step in path:
            holder = holders[-1]
            if not isinstance(holder, dict) or not (node := self._child(node, holder, step)):
                raise Unknown("The rules have no such part.", "Go back to the house rules.")
            holders.append(holder.get(step, holder.get(like, {})))
        part = self._part(node, holders.pop(), path, 0)
        if part.control != "group":
            part = Part("group", path, value=part.value, parts=[part])
        value = part.value
        for step, holder in zip(reversed(path), reversed(holders), strict=True):
            value = _without_blanks(holder | {step: value})
        return part, value

    def _child(self, node: Document, holder: Document, name: str) -> Any:
        shape = next((s for s in shapes_of(self._schema, node) if _kind(s) in (None, holder.get("kind"))), {})
        return shape.get("properties", {}).get(name) or shape.get("additionalProperties")

    def _part(self, node: Document, value: Any, path: Path, depth: int) -> Part:
        shapes = shapes_of(self._schema, node)
        if any(shape.get("type") != "object" for shape in shapes):
            part = self._field(shapes, None if value == {} else value, path)
        elif depth and len(path) == 1:
            part = Part("link", path, value=value)
        elif "properties" in shapes[0]:
            part = self._table(shapes, value, path, depth)
        else:
            part = self._entries(shapes[0]["additionalProperties"], value or {}, path, depth)
        own = shapes[0].get("description", "") if len(shapes) == 1 and path else ""
        part.hint = str(node.get("description", own)).partition("\n")[0].replace("`", "") if path else ""
        if len(shapes) == 1 and (columns := self._columns(shapes[0])):
            part.hint = f"{part.hint} One row to a line: {', '.join(columns)}.".strip()
        return part

    def _table(self, shapes: list[Document], value: Any, path: Path, depth: int) -> Part:
        old, parts, shape = value or {}, [], shapes[0]
        if len(shapes) > 1:
            kinds = {_kind(shape): shape for shape in shapes}
            parts.append(choice := self._field([{"enum": list(kinds)}], old.get("kind"), (*path, "kind")))
            shape = kinds.get(choice.value, {"properties": {}})
            about = shape.get("description", "").partition("\n")[0].replace("`", "")
            choice.hint = f"{about} Another kind's figures are asked for at the next step.".strip()
        fixed = {name: node["const"] for name, node in shape["properties"].items() if "const" in node}
        for name, node in shape["properties"].items():
            if name not in fixed:
                # A key such as `preset` chooses among the entries of its plural.
                among = old.get(f"{name}s") if node.get("type") == "string" else None
                asked = node | {"enum": list(among)} if isinstance(among, dict) else node
                parts.append(self._part(asked, old.get(name), (*path, name), depth + 1))
        new = _without_blanks({part.path[-1]: part.value for part in parts})
        if not any(figure != {} for figure in new.values()) and (value != new or not depth):
            return Part("group", path, parts=parts)
        return Part("group", path, value=fixed | new, parts=parts)

    def _entries(self, node: Document, entries: Document, path: Path, depth: int) -> Part:
        parts = []
        for name, value in entries.items():
            if isinstance(value, dict) and len(entries) > _MOST_INLINE:
                part = Part("link", (*path, name), value=value)
            else:
                part = self._part(node, value, (*path, name), depth + 1)
            part.is_entry = True
            if self._posted.get(f"remove{part.name}"):
                part.value = None
            parts.append(part)
        new = _without_blanks({part.path[-1]: part.value for part in parts})
        return Part("group", path, value=new, parts=parts, takes_entries=True)

    def _field(self, shapes: list[Document], value: Any, path: Path) -> Part:
        shape = shapes[0] if len(shapes) == 1 else {}
        part = Part("text", path, value=value)
        if options := [True, False] if shape.get("type") == "boolean" else shape.get("enum"):
            part.control, part.options = "select", [self._shown({}, option) for option in options]
        elif self._items(shape).get("type") == "string" or self._columns(shape):
            part.control = "lines"
        part.was = str(self._posted.get(f"was{part.name}", self._shown(shape, value)))
        part.text = str(self._posted.get(part.name, part.was))
        if part.text.splitlines() != part.was.splitlines():
            part.value = self._read(shape, part.text.strip())
        return part

    def _items(self, shape: Document) -> Document:
        """The schema of a list's items, if they are plain words or numbers."""
        shapes = shapes_of(self._schema, shape.get("items", {}))
        return shapes[0] if len(shapes) == 1 and shapes[0].get("type") not in ("object", "array") else {}

    def _columns(self, shape: Document) -> dict[str, Document]:
        """The schema of each column, if a list's items are rows of figures."""
        shapes = shapes_of(self._schema, shape.get("items", {}))
        columns: dict[str, Document] = shapes[0].get("properties", {}) if len(shapes) == 1 else {}
        return columns

    def _shown(self, shape: Document, value: Any) -> str:
        if value is None:
            return ""
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, list) and (items := self._items(shape)):
            between = "\n" if items.get("type") == "string" else ", "
            return between.join(self._shown(items, item) for item in value)
        if isinstance(value, list) and (columns := self._columns(shape)):
            rows = ([self._shown(node, row.get(name)) for name, node in columns.items()] for row in value)
            return "\n".join(map(", ".join, rows))
        if isinstance(value, list | dict):
            return inline(value)
        if shape.get("type") != "string" and re.fullmatch(r"-?\d+/[1-9]\d*", str(value)):
            decimal = f"{float(Fraction(value)):g}"
            return decimal if Fraction(decimal) == Fraction(value) else value
        return str(value)

    def _read(self, shape: Document, text: str) -> Any:
        """What was typed. Text that does not fit is passed on, for the pack's own check to refuse."""
        if items := self._items(shape):
            typed = text.splitlines() if items.get("type") == "string" else re.split(r"[,\s]+", text)
            return [self._read(items, item.strip()) for item in typed if item.strip()]
        if columns := self._columns(shape):
            rows = (
                re.split(r"[,\s]+", line.strip(), maxsplit=len(columns) - 1) for line in text.splitlines()
            )
            cells = (zip(columns.items(), row, strict=False) for row in rows if any(row))
            return [{name: self._read(node, cell) for (name, node), cell in row} for row in cells]
        if not text or shape.get("type") == "string":
            return text or None
        if shape.get("type") == "boolean":
            return text == "yes"
        if re.fullmatch(r"[-+]?\d{1,15}|[\[{].*", text):
            with suppress(tomllib.TOMLDecodeError, RecursionError):
                return tomllib.loads(f"value = {text}")["value"]
        return text


def _kind(shape: Document) -> Any:
    return shape.get("properties", {}).get("kind", {}).get("const")


def _without_blanks(table: Document) -> Document:
    return {name: value for name, value in table.items() if value is not None}
