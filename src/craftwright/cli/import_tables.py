"""Asking at the terminal what the columns of a price list's table hold."""

from craftwright.app.import_tables import ListTable
from craftwright.cli.asking import ask, say, yes_or_no
from craftwright.cli.terminal import print_cards
from craftwright.core.card import Card
from craftwright.core.errors import listed
from craftwright.core.model import Document
from craftwright.exchange.tables import IGNORE


def ask_about(table: ListTable, options: Document, may_leave_out: bool) -> None:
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
