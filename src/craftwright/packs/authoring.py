"""Help for those who write packs: a starter file, and a JSON Schema for editors."""

from typing import Any

from craftwright import rulesets


def starter_pack(ruleset: str) -> str:
    """Give a rule designer a pack to start from.

    Args:
        ruleset: The rules that it extends: "hourly" or "workshop".

    Returns:
        Commented TOML that changes nothing until a line is uncommented.
    """
    return (rulesets.named(ruleset).folder / "starter.toml").read_text(encoding="utf-8")


def pack_schema(ruleset: str) -> dict[str, Any]:
    """Describe what a pack may contain, for an editor to check and complete.

    Args:
        ruleset: The rules that the pack extends: "hourly" or "workshop".

    Returns:
        A JSON Schema.
    """
    chosen = rulesets.named(ruleset)
    ruleset = chosen.name
    schema, article = (_loosened(model.model_json_schema()) for model in (chosen.rules, chosen.article))
    schema["$defs"] |= article.pop("$defs", {})
    del article["properties"]["name"]
    article["properties"]["price"] |= {"type": ["number", "string"]}
    schema["properties"] = {
        "extends": {"const": ruleset, "description": "The built-in pack that this one changes."},
        "name": {"type": "string", "description": "What the pack is called."},
        **schema["properties"],
        "articles": {
            "type": "object",
            "description": "The catalogue, by each article's name. Set one to false to remove it.",
            "additionalProperties": {"anyOf": [article, {"const": False}]},
        },
    }
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": f"Craftwright {ruleset} pack"}
    return {**schema, **head}


def _loosened(node: Any) -> Any:
    """Make every key of a schema optional, and allow `false`, with which a pack removes a table."""
    if isinstance(node, list):
        return [_loosened(item) for item in node]
    if not isinstance(node, dict):
        return node
    loose = {
        "anyOf" if name == "oneOf" else name: _loosened(value)
        for name, value in node.items()
        if name not in ("required", "discriminator")
    }
    if isinstance(entry := loose.get("additionalProperties"), dict) and "$ref" in entry:
        loose["additionalProperties"] = {"anyOf": [entry, {"const": False}]}
    if {"type": "null"} in loose.get("anyOf", ()):
        loose["anyOf"].append({"const": False})
    return loose
