"""Cards on a terminal. Users' text is never read as markup."""

from collections.abc import Sequence
from functools import partial

from rich.console import Console
from rich.padding import Padding
from rich.table import Column
from rich.table import Table as Grid
from rich.text import Text

from craftwright.core.card import Card, Chart, Figure, Table
from craftwright.core.names import printable
from craftwright.core.numbers import percent

_BAR = 30
_LONG = 400
_EIGHTHS = " ▏▎▍▌▋▊▉"


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def print_cards(*cards: Card, stderr: bool = False) -> None:
    console = Console(stderr=stderr, highlight=False, markup=False, emoji=False)
    if not console.is_terminal:
        console.width = max(console.width, 110)
    for number, card in enumerate(cards):
        if number:
            console.print()
        _print_card(console, card)


def _print_card(console: Console, card: Card) -> None:
    say = partial(console.print, soft_wrap=not console.is_terminal)
    say(_text(card.title, "bold"))
    if card.lead:
        say(_text(card.lead))
    if card.facts:
        console.print()
        _print_grid(console, [(_text(fact.label, "dim"), _fact(fact)) for fact in card.facts])
    if card.working:
        _heading(console, "Working")
        _print_grid(console, [(_working(figure),) for figure in card.working])
    for chart in card.charts:
        _heading(console, f"{chart.title} ({chart.axis.lower()})")
        _print_chart(console, chart)
    for table in card.tables:
        _heading(console, table.title)
        _print_table(console, table)
    if card.footnotes:
        console.print()
        say(_text("\n".join(card.footnotes), "dim"))


def _heading(console: Console, title: str) -> None:
    console.print()
    if title:
        console.print(_text(title, "bold"))


def _fact(figure: Figure) -> Text:
    return Text.assemble(_text(figure.value, "bold cyan"), _text(f"  {figure.explanation}".rstrip(), "dim"))


def _working(figure: Figure) -> Text:
    return Text.assemble(
        _text(f"{figure.label} "), _text(figure.value, "cyan"), _text(figure.after_value, "dim")
    )


def _print_grid(console: Console, rows: Sequence[tuple[Text, ...]]) -> None:
    grid = Grid.grid(*(Column(overflow="fold") for _ in rows[0]), padding=(0, 2))
    for row in rows:
        grid.add_row(*row)
    for line in console.render_lines(Padding(grid, (0, 0, 0, 2), expand=False), pad=False):
        text = Text.assemble(*((segment.text, segment.style or "") for segment in line))
        text.rstrip()
        console.print(text, soft_wrap=True)


def _print_chart(console: Console, chart: Chart) -> None:
    top, rows = max(bar.chance for bar in chart.bars), list[tuple[Text, ...]]()
    for bar in chart.bars:
        whole, part = divmod(round(8 * _BAR * bar.chance / top), 8)
        drawn = ("█" * whole + _EIGHTHS[part]).rstrip()
        chance = (" " if drawn else "") + percent(bar.chance)
        rows.append((_text(bar.label), Text.assemble((drawn, "cyan"), (chance, "dim"))))
    _print_grid(console, rows)


def _print_table(console: Console, table: Table) -> None:
    head = [table.head] if any(table.head) else []
    if len(table.rows) <= _LONG:
        styled = [tuple(_text(cell, "dim underline") for cell in row) for row in head]
        _print_grid(console, styled + [tuple(map(_text, row)) for row in table.rows])
        return
    # Measuring and wrapping every cell of a long log would take longer than playing it.
    widths = [max(map(len, column)) for column in zip(*head, *table.rows, strict=True)]
    for row in (*head, *table.rows):
        print("  " + printable("  ".join(map(str.ljust, row, widths))).rstrip(), file=console.file)
