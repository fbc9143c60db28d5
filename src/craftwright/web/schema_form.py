"""A form drawn from a JSON Schema, and read back into the document that it edits.

Each field posts the text that it was drawn with, so that only what was edited is changed.
"""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from craftwright.core.errors import Malformed, Refusal, Unknown
from craftwright.core.model import Document, shapes_of
from craftwright.engine.rules import Rules
from craftwright.packs.writing import inline
from craftwright.web.rule_wording import editor_schema, read_figure, show_figure

Path = tuple[str, ...]
_MOST_INLINE = 6


@dataclass
class Part:
    """A field of the form, or a group of them.

    Attributes:
        path: Its place in the rules.
        words: Its node of the schema, with the editor's wording.
        value: What it holds once any edit is applied.
        text: What its control shows now.
        was: What its control showed before anyone typed.
    """

    control: str  # "text", "lines", "select", "group" or "link"
    path: Path
    words: Document = field(default_factory=dict)
    hint: str = ""
    value: Any = None
    text: str = ""
    was: str = ""
    error: str = ""
    options: list[tuple[str, str]] = field(default_factory=list)
    parts: list["Part"] = field(default_factory=list)
    is_entry: bool = False
    is_new: bool = False
    takes_entries: bool = False

    @property
    def name(self) -> str:
        return json.dumps(self.path)

    @property
    def label(self) -> str:
        if self.is_entry:
            return self.path[-1]
        words = self.path[-1].replace("_", " ") if self.path else "house rules"
        return str(self.words.get("label", words[:1].upper() + words[1:]))

    @property
    def missing(self) -> str:
        return str(self.words.get("missing", ""))

    @property
    def is_field(self) -> bool:
        return self.control not in ("group", "link")

    @property
    def needs_attention(self) -> bool:
        """Whether anything in it was edited or is at fault, so that it must not be folded away."""
        return any(part.error or part.text.splitlines() != part.was.splitlines() for part in self.walk())

    def walk(self) -> Iterator["Part"]:
        """Yield this part and every part within it, each before its own parts."""
        yield self
        for part in self.parts:
            yield from part.walk()


class SchemaForm:
    """Builds the editor's form for some rules, applying any edits that were `posted`."""

    def __init__(self, rules: Rules, posted: Mapping[str, Any]) -> None:
        self._rules, self._schema, self._posted = rules, editor_schema(rules.ruleset), posted

    def page(self, document: Document, path: Path, like: str = "") -> tuple[Part, Document]:
        """Return the form for one place in the rules, and the whole document as edited.

        If the place is a new entry of a table, it starts as a copy of the entry that `like` names.
        """
        node = self._schema
        holders: list[Any] = [document]
        is_entry = False
        for step in path:
            holder = holders[-1]
            shape = self._shape_of(node, holder) if isinstance(holder, dict) else {}
            is_entry = step not in shape.get("properties", {})
            node = _entry_node(shape, node) if is_entry else shape["properties"][step]
            if not node:
                raise Unknown("The rules have no such part.", "Go back to the house rules.")
            holders.append(holder.get(step, holder.get(like, {})))
        part = self._part(node, holders.pop(), path, 0)
        part.is_entry = is_entry
        if part.control != "group":
            part = Part("group", path, node, value=part.value, parts=[part], is_entry=is_entry)
        part.is_new = is_entry and path[-1] not in holders[-1]
        value = part.value
        if part.is_new and value is None:
            value = {}  # So that the check says what the new entry lacks.
        for step, holder in zip(reversed(path), reversed(holders), strict=True):
            value = _without_blanks(holder | {step: value})
        if len(path) == 1 and (chooser := self._chooser(path[0], document)):
            part.parts.insert(0, chooser)
            value = _without_blanks(value | {chooser.path[0]: chooser.value})
        return part, value

    def _chooser(self, table: str, document: Document) -> Part | None:
        """Return the field that picks one of a table's entries, if any, as `preset` does for `presets`."""
        name = table.removesuffix("s")
        if name == table or name not in document:
            return None
        node = self._schema["properties"][name] | {"enum": list(document[table])}
        return self._part(node, document[name], (name,), 1)

    def _shape_of(self, node: Document, value: Document) -> Document:
        return next((s for s in shapes_of(self._schema, node) if _kind(s) in (None, value.get("kind"))), {})

    def _part(self, node: Document, value: Any, path: Path, depth: int) -> Part:
        shapes = shapes_of(self._schema, node)
        if any(shape.get("type") != "object" for shape in shapes):
            part = self._field(node, None if value == {} else value, path)
        elif depth and len(path) == 1:
            part = Part("link", path, value=value)
        elif "properties" in shapes[0]:
            part = self._table(node, value, path, depth)
        else:
            part = self._entries(_entry_node(shapes[0], node), value or {}, path, depth)
        part.words = node
        part.hint = _summary(node if "description" in node or len(shapes) > 1 else shapes[0]) if path else ""
        if len(shapes) == 1 and (columns := self._columns(shapes[0])):
            part.hint = f"{part.hint} One row to a line: {', '.join(columns)}.".strip()
        return part

    def _table(self, node: Document, value: Any, path: Path, depth: int) -> Part:
        shapes = shapes_of(self._schema, node)
        old, parts, shape = value or {}, [], shapes[0]
        if len(shapes) > 1:
            kinds = {_kind(shape): shape for shape in shapes}
            words = {name: node[name] for name in ("label", "choices", "missing", "blank") if name in node}
            choice = self._field(words | {"enum": list(kinds)}, old.get("kind"), (*path, "kind"))
            parts.append(choice)
            shape = kinds.get(choice.value, {"properties": {}})
        fixed = {name: each["const"] for name, each in shape["properties"].items() if "const" in each}
        if not path:  # These are asked for on other pages: see `_chooser`.
            fixed |= {name: old[name] for name in old if f"{name}s" in old}
        for name, each in shape["properties"].items():
            if name not in fixed:
                parts.append(self._part(each, old.get(name), (*path, name), depth + 1))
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

    def _field(self, node: Document, value: Any, path: Path) -> Part:
        shapes, unit = shapes_of(self._schema, node), node.get("unit", "")
        shape = shapes[0] if len(shapes) == 1 else {}
        part = Part("text", path, node, value=value)
        if options := [True, False] if shape.get("type") == "boolean" else shape.get("enum"):
            texts = [self._shown({}, option) for option in options]
            names = {"yes": "Yes", "no": "No"} | node.get("choices", {})
            part.control, part.options = "select", [(text, names.get(text, text)) for text in texts]
        elif self._items(shape).get("type") == "string" or self._columns(shape):
            part.control = "lines"
        shown = node.get("default") if value is None and part.control == "select" else value
        part.was = str(self._posted.get(f"was{part.name}", self._shown(shape, shown, unit)))
        part.text = str(self._posted.get(part.name, part.was))
        if part.text.splitlines() != part.was.splitlines():
            try:
                part.value = self._read(shape, part.text.strip(), unit)
            except Refusal as refusal:
                part.error = str(refusal)
        return part

    def _items(self, shape: Document) -> Document:
        """Return the schema of a list's items, if they are plain words or numbers."""
        shapes = shapes_of(self._schema, shape.get("items", {}))
        return shapes[0] if len(shapes) == 1 and shapes[0].get("type") not in ("object", "array") else {}

    def _columns(self, shape: Document) -> dict[str, Document]:
        """Return the schema of each column, if a list's items are rows of figures."""
        shapes = shapes_of(self._schema, shape.get("items", {}))
        columns: dict[str, Document] = shapes[0].get("properties", {}) if len(shapes) == 1 else {}
        return columns

    def _shown(self, shape: Document, value: Any, unit: str = "") -> str:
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
        if _is_number(shape):
            return show_figure(Fraction(value), unit, self._rules)
        return str(value)

    def _read(self, shape: Document, text: str, unit: str = "") -> Any:
        """Turn typed text into a value. The rules' own validation decides whether that value is allowed."""
        if items := self._items(shape):
            is_words = items.get("type") == "string"
            typed = text.splitlines() if is_words else re.split(r"[,;\s]+", text.strip("[]"))
            return [self._read(items, item.strip(), unit) for item in typed if item.strip()]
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
        if _is_number(shape):
            number = read_figure(text, unit, self._rules)
            if shape["type"] == "integer" and number.denominator != 1:
                raise Malformed("This must be a whole number.")
            return int(number) if number.denominator == 1 else str(number)
        if re.fullmatch(r"[-+]?\d{1,15}|[\[{].*", text):
            with suppress(tomllib.TOMLDecodeError, RecursionError):
                return tomllib.loads(f"value = {text}")["value"]
        return text


def _is_number(shape: Document) -> bool:
    return shape.get("type") in ("integer", ["number", "string"])


def _summary(node: Document) -> str:
    return str(node.get("description", "")).partition("\n")[0].replace("`", "")


def _entry_node(shape: Document, table: Document) -> Document:
    """Return the schema of one entry of a table, which shares the table's unit."""
    entry: Document = shape.get("additionalProperties") or {}
    return entry and entry | {name: table[name] for name in ("unit", "noun") if name in table}


def _kind(shape: Document) -> Any:
    return shape.get("properties", {}).get("kind", {}).get("const")


def _without_blanks(table: Document) -> Document:
    return {name: value for name, value in table.items() if value is not None}
