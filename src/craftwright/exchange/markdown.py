"""A card as Markdown that reads well in Discord, where users' text stays text."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from math import inf

from craftwright.core.card import Card, Chart, Table
from craftwright.core.names import printable
from craftwright.core.numbers import percent

MAX_MESSAGE = 2_000
_BAR = 20
_WRAP = 900  # No character takes more than two units once it is escaped.

Block = list[str]
"""Lines and whole code blocks that belong together. A message may end after any of them."""


def escape(text: str) -> str:
    text = re.sub(r"([\\`*_~|<>\[\]&#])", r"\\\1", " ".join(printable(text).split()))
    text = re.sub(r"^(\d*)([-+]|(?<=\d)[.)](?= ))", r"\1\\\2", text)
    # A zero-width space breaks a mention or a link, which no backslash does.
    return re.sub(r"(@|:(?=//)|www(?=\.))", "\\1\u200b", text)


def to_markdown(card: Card) -> str:
    """Render a card as Markdown.

    Args:
        card: The `card` of any report.

    Returns:
        One text, however long. Use `to_messages` for Discord.
    """
    return "\n\n".join("\n".join(block) for block in _blocks(card, inf) if block) + "\n"


def to_messages(*cards: Card) -> list[str]:
    """Render cards as Markdown for Discord.

    Args:
        *cards: The `card` of each report.

    Returns:
        Texts that each fit in one message and can be read alone.
    """
    blocks = (block for card in cards for block in _blocks(card, MAX_MESSAGE))
    pieces = (piece for block in blocks for piece in _packed(block, "\n", MAX_MESSAGE))
    return _packed(pieces, "\n\n", MAX_MESSAGE)


def size(text: str) -> int:
    """Return a text's length in UTF-16 units, of which an emoji takes two."""
    return len(text.encode("utf-16-le", "replace")) // 2


def _packed(texts: Iterable[str], gap: str, limit: float) -> list[str]:
    """Join whole texts with `gap`, into as few pieces as fit the limit."""
    groups: list[list[str]] = []
    used = 0
    for text in texts:
        used += len(gap) + size(text)
        if not groups or used > limit:
            groups.append([])
            used = size(text)
        groups[-1].append(text)
    return [gap.join(group) for group in groups]


def _line(form: str, *texts: str, limit: float) -> Block:
    """Escape texts into a format string. If that passes the limit, return them as plain wrapped lines."""
    line = form.format(*map(escape, texts))
    if size(line) <= limit:
        return [line]
    return [escape(piece) for piece in textwrap.wrap(printable(" ".join(texts)), _WRAP)]


def _blocks(card: Card, limit: float) -> Iterator[Block]:
    def each(form: str, rows: Iterable[tuple[str, ...]]) -> Block:
        return [line for row in rows for line in _line(form, *row, limit=limit)]

    yield each("**{}**", [(card.title,)]) + each("{}", [(card.lead,)] if card.lead else [])
    yield each("- **{}:** {}", ((f.label, f"{f.value} {f.explanation}") for f in card.facts))
    if card.working:
        yield ["**Working**", *each("- {}", ((str(figure),) for figure in card.working))]
    for table in (*map(_as_table, card.charts), *card.tables):
        yield _table(table, limit)
    for note in card.footnotes:
        yield _line("*{}*", note, limit=limit)


def _as_table(chart: Chart) -> Table:
    top = max(bar.chance for bar in chart.bars)
    rows = tuple((bar.label, percent(bar.chance), "█" * round(_BAR * bar.chance / top)) for bar in chart.bars)
    return Table(chart.title, (chart.axis, "Chance", ""), rows)


def _table(table: Table, limit: float) -> Block:
    """Draw short rows in code blocks, and long ones as a list, because Discord has no tables."""
    rows = [table.head, *table.rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    block = _line("**{}**", table.title, limit=limit) if table.title else []
    if sum(widths) > 70 or len(widths) == 1 or any(set(cell) & set("`@") for row in rows for cell in row):
        for row in table.rows:
            cells = list(filter(None, row))
            block += _line("- " + " · ".join("{}" for _ in cells), *cells, limit=limit)
        return block
    head, *lines = ("  ".join(map(str.ljust, map(printable, row), widths)).rstrip() for row in rows)
    # Each code block repeats the heading, and leaves room for the title to stay with the first.
    room = limit - size("\n".join([*block, "```", head, "", "```"]))
    bodies = [f"\n{body}" for body in _packed(lines, "\n", room)] or [""]
    return block + [f"```\n{head}{body}\n```" for body in bodies]
