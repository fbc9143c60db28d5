"""A card as Markdown that reads well in Discord, where users' text stays text."""

import re

from craftwright.core.card import Card, Chart, Table
from craftwright.core.names import printable
from craftwright.core.numbers import percent

_BAR = 20


def escape(text: str) -> str:
    text = re.sub(r"([\\`*_~|<>\[\]&#])", r"\\\1", " ".join(printable(text).split()))
    text = re.sub(r"^(\d*)([-+]|(?<=\d)[.)](?= ))", r"\1\\\2", text)
    # A zero-width space breaks a mention or a link, which no backslash does.
    return re.sub(r"(@|:(?=//)|www(?=\.))", "\\1\u200b", text)


def to_markdown(card: Card) -> str:
    blocks = [f"**{escape(card.title)}**" + (f"\n{escape(card.lead)}" if card.lead else "")]
    facts = (f"- **{escape(f.label)}:** {escape(f'{f.value} {f.explanation}')}" for f in card.facts)
    blocks.append("\n".join(facts))
    if card.working:
        blocks.append("\n".join(["**Working**", *(f"- {escape(str(figure))}" for figure in card.working)]))
    blocks += [*map(_chart, card.charts), *map(_table, card.tables)]
    blocks += [f"*{escape(note)}*" for note in card.footnotes]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _chart(chart: Chart) -> str:
    top = max(bar.chance for bar in chart.bars)
    rows = tuple((bar.label, percent(bar.chance), "█" * round(_BAR * bar.chance / top)) for bar in chart.bars)
    return _table(Table(chart.title, (chart.axis, "Chance", ""), rows))


def _table(table: Table) -> str:
    """Discord has no tables, so short rows are lined up in a code block and long ones become a list."""
    rows = [table.head, *table.rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    title = f"**{escape(table.title)}**\n" if table.title else ""
    if sum(widths) > 70 or len(widths) == 1 or any(set(cell) & set("`@") for row in rows for cell in row):
        return title + "\n".join("- " + " · ".join(map(escape, filter(None, row))) for row in table.rows)
    lines = ("  ".join(map(str.ljust, map(printable, row), widths)).rstrip() for row in rows)
    return title + "\n".join(["```", *lines, "```"])
