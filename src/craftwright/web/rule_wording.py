"""The rules' JSON Schema, with the editor's plain words added from the `editor.toml` files.

A table in those files is named after a model of the rules, and each of its keys after a field. A field may
have a `label`, a `description`, a `unit` (see `rule_units`), names for its `choices`, and what to say if it
is `missing`. A `rare` one is folded away. A section with a `lead` comes first, in the order of that number.
`blank` names the empty choice, and `noun` is what one entry of a table is called.
"""

import tomllib
from functools import cache
from pathlib import Path

from craftwright import rulesets
from craftwright.core.model import Document


@cache
def editor_schema(ruleset: str) -> Document:
    """Return the schema that the editor's forms are drawn from."""
    chosen = rulesets.named(ruleset)
    schema = chosen.rules.model_json_schema()
    models = schema["$defs"] | {"Rules": schema}
    for folder in (Path(__file__).parent, chosen.folder):
        wording = tomllib.loads((folder / "editor.toml").read_text(encoding="utf-8"))
        for model, fields in wording.items():
            for name, words in fields.items():
                models[model]["properties"][name] |= words
    return schema
