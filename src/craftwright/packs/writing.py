"""Writing a pack as TOML."""

from typing import Any

import tomlkit
from tomlkit.items import Item

from craftwright.core.model import Document
from craftwright.engine.pack import Pack
from craftwright.engine.rules import Article
from craftwright.packs.changes import figures_of


def pack_text(pack: Pack) -> str:
    """Return the text of a whole pack, which extends no other. Each article takes one line."""
    lines = [tomlkit.dumps({"name": pack.name, **figures_of(pack.rules)}), "[articles]"]
    # Adding to a tomlkit table slows as the table grows, so each article is written by itself.
    for article in pack.articles.values():
        lines.append(f"{tomlkit.key(article.name).as_string()} = {inline(_article_figures(article, pack))}")
    return "\n".join(lines) + "\n"


def inline(value: Any) -> str:
    """Return a value as one line of TOML."""
    return _one_line_item(value).as_string()


def _one_line_item(value: Any) -> Item:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({name: _one_line_item(part) for name, part in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_one_line_item, value))
        return array
    item: Item = tomlkit.item(value)
    return item


def _article_figures(article: Article, pack: Pack) -> Document:
    figures = article.model_dump(mode="json", exclude={"name"}, exclude_defaults=True, exclude_none=True)
    # Text would be read as money or time, in which "5/4" is unclear.
    for name in figures.keys() & {"price", "materials", "hours"}:
        if isinstance(figures[name], str):
            whole, part = divmod(getattr(article, name), 1)
            unit = "h" if name == "hours" else pack.rules.coins.symbol
            figures[name] = f"{whole} {part} {unit}"
    return figures
