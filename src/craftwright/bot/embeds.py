"""A reply as Discord's messages, each within Discord's limits."""

from collections.abc import Iterator

import discord

from craftwright.bot.reply import Post
from craftwright.core.card import Card, Chart, Table
from craftwright.core.model import Document
from craftwright.core.names import printable
from craftwright.core.numbers import percent
from craftwright.exchange.markdown import escape, size

# Discord counts UTF-16 units, and allows 6,000 of them in one message's embeds.
_TITLE, _DESCRIPTION, _FACT, _FOOTER, _LINE, _LABEL = 256, 3_500, 110, 600, 900, 80
_FACTS, _BUTTONS, _MESSAGES, _BAR = 9, 25, 5, 12
PREFIX = "cw"
_COLOURS = {"plain": 0xA8410F, "good": 0x3F7D3A, "waiting": 0xD9A21B, "bad": 0xB3261E}


def cut(text: str, most: int) -> str:
    """Shorten a text to this many UTF-16 units, with an ellipsis if any of it is lost."""
    if size(text) <= most:
        return text
    start = text.encode("utf-16-le", "replace")[: 2 * most - 2].decode("utf-16-le", "ignore")
    return start.rstrip("\\") + "…"


def _table(table: Table) -> Iterator[str]:
    """Yield a line for each row, since columns do not fit a phone. A short cell gets its heading."""
    yield f"\n**{escape(table.title)}**" if table.title else ""
    for first, *rest in table.rows:
        cells = [
            f"{head.lower()} {cell}" if len(cell) < 16 else cell
            for head, cell in zip(table.head[1:], rest, strict=True)
            if cell
        ]
        yield f"- __{escape(first)}__: {' · '.join(map(escape, cells))}" if rest else f"- {escape(first)}"


def _chart(chart: Chart) -> Iterator[str]:
    top = max(bar.chance for bar in chart.bars)
    yield f"\n**{escape(chart.title)}**, by {escape(chart.axis.lower())}"
    for bar in chart.bars:
        blocks = round(_BAR * bar.chance / top)
        yield f"`{'█' * blocks}{'·' * (_BAR - blocks)}` {escape(bar.label)}: {percent(bar.chance)}"


def _pages(card: Card) -> list[str]:
    lines = [escape(line) for line in card.lead.splitlines()]
    lines += [f"- {escape(str(figure))}" for figure in (*card.facts[_FACTS:], *card.working)]
    lines += [line for chart in card.charts for line in _chart(chart)]
    lines += [line for table in card.tables for line in _table(table)]
    pages = [""]
    for line in (cut(line, _LINE) for line in lines):
        if size(pages[-1]) + size(line) >= _DESCRIPTION:
            pages.append("")
        pages[-1] += line + "\n"
    if pages[_MESSAGES:]:
        pages[_MESSAGES - 1] += "\n*There is more than fits here. Ask for less, or see the web table.*"
    return [page.strip() for page in pages[:_MESSAGES]]


def custom_id(action: tuple[object, ...]) -> str:
    return ":".join(map(str, (PREFIX, *action)))


def messages(reply: Post) -> list[Document]:
    """Return the arguments of each message to send. Only the users in `reply.mention` are notified."""
    card = reply.card
    embeds = [discord.Embed(description=page or None, colour=_COLOURS[reply.tone]) for page in _pages(card)]
    embeds[0].title = cut(escape(card.title), _TITLE)
    for fact in card.facts[:_FACTS]:
        embeds[0].add_field(name=cut(escape(fact.label), 50), value=cut(escape(fact.value), _FACT) or "none")
    if card.footnotes:
        embeds[-1].set_footer(text=cut(printable(" ".join(card.footnotes)), _FOOTER))
    found: list[Document] = [{"embed": e, "allowed_mentions": discord.AllowedMentions.none()} for e in embeds]
    if users := [discord.Object(user) for user in dict.fromkeys(reply.mention)][:20]:
        found[0]["content"] = " ".join(f"<@{user.id}>" for user in users)
        found[0]["allowed_mentions"] = discord.AllowedMentions(everyone=False, roles=False, users=users)
    if reply.buttons:
        view = found[-1]["view"] = discord.ui.View(timeout=None)
        for label, action, style, url in reply.buttons[:_BUTTONS]:
            fields: Document = {"custom_id": custom_id(action), "style": discord.ButtonStyle[style]}
            if url:
                fields = {"url": url}
            view.add_item(discord.ui.Button(label=cut(printable(label), _LABEL), **fields))
        view.stop()  # Presses are read from their ids, so the library need not hold on to it.
    return found
