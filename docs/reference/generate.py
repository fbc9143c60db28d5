"""Write the reference pages that come from declarations. Run `python docs/reference/generate.py`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from craftwright import rulesets
from craftwright.cli.frame import Line
from craftwright.cli.help import command_help
from craftwright.cli.tree import every_line
from craftwright.packs.authoring import pack_schema
from craftwright.web.rule_wording import editor_schema

NOTICE = "<!-- Written by generate.py in this folder. Change the declarations, and then run it. -->"
COMMANDS = """\
# Commands

`craftwright COMMAND --help` prints the same text as this page. Put `-c FILE` before the command, and it
shows only the options of that campaign's rules.

These options mean the same wherever they appear, so each command only names them."""
PACK_KEYS = """\
# Pack keys

A pack is a TOML file of house rules. It gives only the keys that it changes. This page lists every key.
A word in capitals, such as `NAME`, stands for a name of your choice. Where a table has a `kind`, that
decides which other keys it takes. `craftwright pack schema` gives your editor the same keys, with their types
and ranges."""
USUAL_OPTIONS = ("--preview", "--yes, -y", "--json", "--markdown")
Row = tuple[str, ...]


def table(headings: Row, rows: list[Row]) -> str:
    """Return a Markdown table whose first column is code."""
    cells = [headings, ("---",) * len(headings), *((f"`{first}`", *rest) for first, *rest in rows)]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in cells)


def command_section(line: Line, usual: set[Row]) -> Iterator[str]:
    """Yield the paragraphs about one command. Rows in `usual` are named, and not explained again."""
    card = command_help(line)
    yield f"### {line.words}"
    yield card.lead
    having = [name for name in rulesets.NAMES if line.is_for(name)]
    if len(having) == 1:
        yield f"Only the {having[0]} rules have this command."
    examples = [row[0] for panel in card.tables if panel.title == "Examples" for row in panel.rows]
    yield "\n".join(["```text", card.title, *examples, "```"])
    for panel in card.tables:
        rows = [row for row in panel.rows if row not in usual]
        if rows and panel.title != "Examples":
            yield table((panel.title, "Meaning"), rows)
    if named := [f"`{row[0].split(',')[0]}`" for panel in card.tables for row in panel.rows if row in usual]:
        yield f"It takes {', '.join(named)}."


def commands_page() -> Iterator[str]:
    lines = every_line("")
    sample = command_help(next(line for line in lines if line.words == "buy"))
    usual = [row for panel in sample.tables for row in panel.rows if row[0] in USUAL_OPTIONS]
    yield COMMANDS
    yield table(("Option", "Meaning"), usual)
    for panel in dict.fromkeys(line.panel for line in lines):
        members = [line for line in lines if line.panel == panel]
        yield f"## {panel}"
        yield " · ".join(f"[{line.words}](#{line.words.replace(' ', '-')})" for line in members)
        for line in members:
            yield from command_section(line, set(usual))


def keys_in(node: Any, models: dict[str, Any], path: str = "", kind: str = "") -> Iterator[Row]:
    """Yield each key under a node of a JSON Schema, with its meaning."""
    if not isinstance(node, dict):
        return
    if "$ref" in node:
        yield from keys_in(models[node["$ref"].rpartition("/")[2]], models, path, kind)
    for choice in (*node.get("anyOf", ()), *node.get("oneOf", ()), *node.get("allOf", ())):
        yield from keys_in(choice, models, path, kind)
    yield from keys_in(node.get("items"), models, path.removesuffix(".") + "[].", kind)
    yield from keys_in(node.get("additionalProperties"), models, f"{path}NAME.", kind)
    fields = node.get("properties", {})
    if "kind" in fields:
        kind = f'`kind = "{fields["kind"]["const"]}"`'
    for name, field in fields.items():
        if name == "kind":
            yield f'{path}kind = "{field["const"]}"', meaning_of({}, node)
        elif name != "ruleset":
            yield path + name, f"With {kind}: " * bool(kind) + meaning_of(field, node)
            yield from keys_in(field, models, f"{path}{name}.", kind)


def meaning_of(field: dict[str, Any], model: dict[str, Any]) -> str:
    """Return a key's description, or else that of the table which holds it."""
    return " ".join((field.get("description") or model["description"]).split())


def pack_keys_page() -> Iterator[str]:
    yield PACK_KEYS
    for ruleset in rulesets.NAMES:
        schema, editor = pack_schema(ruleset), editor_schema(ruleset)
        labelled = editor["$defs"] | {"": editor}
        for name, model in (schema["$defs"] | {"": schema}).items():
            for key, words in labelled.get(name, {}).get("properties", {}).items():
                if text := words.get("description") or words.get("label"):
                    model["properties"][key].setdefault("description", text.rstrip(".") + ".")
        yield f"## The {ruleset} rules"
        yield table(("Key", "Meaning"), list(dict.fromkeys(keys_in(schema, schema["$defs"]))))


def pages() -> dict[Path, str]:
    """Return the text that each generated page should have."""
    parts = {"commands.md": commands_page(), "pack-keys.md": pack_keys_page()}
    return {
        Path(__file__).with_name(name): "\n\n".join([NOTICE, *part]) + "\n" for name, part in parts.items()
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
