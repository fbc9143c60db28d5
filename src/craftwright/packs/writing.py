"""Writing a pack as TOML."""

import json
import re
from collections.abc import Iterator
from typing import Any

from craftwright.core.model import Document
from craftwright.engine.pack import Pack
from craftwright.packs.changes import figures_of


def pack_text(pack: Pack) -> str:
    """A whole pack, which extends no other."""
    lines = list(_table({"name": pack.name, **figures_of(pack.rules)}, ()))
    lines += ["", "[articles]"]
    for article in pack.articles.values():
        figures = article.model_dump(mode="json", exclude={"name"}, exclude_defaults=True, exclude_none=True)
        # Text would be read as money or time, in which "5/4" is unclear.
        for name in figures.keys() & {"price", "materials", "hours"}:
            if isinstance(figures[name], str):
                whole, part = divmod(getattr(article, name), 1)
                unit = "h" if name == "hours" else pack.rules.coins.symbol
                figures[name] = f"{whole} {part} {unit}"
        lines.append(f"{_key(article.name)} = {inline(figures)}")
    return "\n".join(lines) + "\n"


def inline(value: Any) -> str:
    """A value as one line of TOML."""
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{_key(name)} = {inline(part)}' for name, part in value.items())} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(inline, value))}]"
    return json.dumps(value, ensure_ascii=False)


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else inline(name)


def _table(table: Document, path: tuple[str, ...]) -> Iterator[str]:
    if path:
        yield f"\n[{'.'.join(map(_key, path))}]"
    yield from (f"{_key(name)} = {inline(v)}" for name, v in table.items() if not isinstance(v, dict))
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _table(value, (*path, name))
