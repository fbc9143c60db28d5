"""Asking at the terminal what the columns of a price list's table hold."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from craftwright.app.importing.import_options import ListOptions
from craftwright.app.importing.import_tables import ListTable
from craftwright.app.importing.imports import Understood, list_tables
from craftwright.cli.asking import ask, say, yes_or_no
from craftwright.cli.frame import Output
from craftwright.cli.terminal import print_cards
from craftwright.core.card import Card
from craftwright.core.errors import Malformed, Refusal, listed
from craftwright.core.model import Document
from craftwright.engine.pack import Pack
from craftwright.exchange.tables import IGNORE

Reader = Callable[..., Understood]
_COLUMN_FIELDS = ("columns", "name_column", "price_column")


def pointing(out: Output, read: Reader, paths: list[Path], pack: Pack) -> Reader:
    """Return a reader that asks about the columns of any table in doubt, and remembers the answers."""
    answers: Document = {}

    def read_or_ask(**options: Any) -> Understood:
        while True:
            said = options | answers
            try:
                return read(**said)
            except Refusal as refusal:
                if not out.can_ask or refusal.field not in (*_COLUMN_FIELDS, "skip_unclear"):
                    raise
                if isinstance(refusal, Malformed) and refusal.field == "columns" and not answers:
                    raise  # The mistake is in an option, which no answer would replace.
                asked = ListOptions(**{name: said[name] for name in said.keys() & ListOptions.model_fields})
                tables = list_tables(paths, pack, asked)
                if not (in_doubt := _in_doubt(tables, asked, refusal)):
                    raise
                answers.update(asked.model_dump(include={"columns", "table_coins", "skip_tables"}))
                for table in in_doubt:
                    _ask_about(table, answers, may_leave_out=len(tables) > 1)

    return read_or_ask


def _in_doubt(tables: list[ListTable], asked: ListOptions, refusal: Refusal) -> list[ListTable]:
    """Return the tables to ask about. If the file had no prices, these are the ones passed over."""
    questioned = [table for table in tables if table.question]
    if questioned or refusal.field not in ("name_column", "price_column"):
        return questioned
    return [
        table.model_copy(update={"question": refusal.cause})
        for table in tables
        if table.is_left_out and table.id not in asked.skip_tables
    ]


def _ask_about(table: ListTable, options: Document, may_leave_out: bool) -> None:
    """Show a table, ask about each of its columns, and add the answers to an import's options."""

    def add(option: str, answer: str) -> None:
        options[option] = [*options.get(option, ()), answer]

    print_cards(Card(table.file, table.question, tables=(table.drawn(),)), stderr=True)
    if may_leave_out and not ask("Import this table? (yes or no):", yes_or_no):
        add("skip_tables", table.id)
        return
    say(f"For each column, answer {listed(table.roles, 'or')}. Enter keeps the answer in brackets.")
    say("If a column counts one coin of the price, give that coin, or what one of them is worth.")
    for column in table.columns:
        usual = column.role or IGNORE
        role = ask(f"{column.label} [{usual}]:", str) or usual
        if role != column.role:
            add("columns", f"{table.id}:{column.number}={role}")
    if coin := ask("Which coin are its bare numbers in? [as it says]:", str):
        add("table_coins", f"{table.id}={coin}")
