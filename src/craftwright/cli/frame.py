"""How a function and the options that requests declare become a command."""

import inspect
import json
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import typer

from craftwright import rulesets
from craftwright.app.typed_commands.command_line import Parser
from craftwright.core.card import Card
from craftwright.core.errors import Refusal, listed
from craftwright.core.model import Report, Request
from craftwright.core.names import printable
from craftwright.engine.options import Option, flags_of

PANELS = {
    "record": "The campaign's record (with -c FILE)",
    "jobs": "Jobs (with -c FILE)",
    "goods": "Items and coin (with -c FILE)",
    "people": "People, places and time (with -c FILE)",
}
RulesName = Annotated[str, Option(f"{listed(rulesets.NAMES, 'or')}.", "RULES")]
PackFile = Annotated[Path | None, Option("A file of house rules.", "FILE", panel="Rules")]
_AsJson = Annotated[bool, Option("One JSON object; nothing is asked.", flag="--json", panel="Output")]


class Output(Request):
    """How to print, and which campaign was named."""

    as_json: _AsJson = False
    markdown: Annotated[bool, Option("Markdown, to paste into Discord.", panel="Output")] = False
    campaign: Annotated[str | None, Option("", "FILE", "--campaign -c")] = None

    @property
    def can_ask(self) -> bool:
        return not self.as_json and sys.stdin is not None and sys.stdin.isatty()

    def show(self, report: Report, *cards: Card, **extra: object) -> None:
        """Print a report, and after it any further cards."""
        if self.as_json:
            if self.markdown:
                from craftwright.exchange.markdown import to_messages

                extra["messages"] = to_messages(report.card, *cards)
            print(json.dumps(report.model_dump(mode="json") | extra))
        else:
            self.show_cards(report.card, *cards)

    def tell(self, title: str, lead: str = "", *notes: str, **extra: object) -> None:
        """Print a short message. With `--json`, the `extra` keys are printed too."""
        self.show(Report(card=Card(title, lead, notes=notes)), **extra)

    def show_cards(self, *cards: Card) -> None:
        if self.markdown:
            from craftwright.exchange.markdown import to_messages

            messages = to_messages(*cards)
            for number, message in enumerate(messages, 1):
                if number > 1:
                    print(f"\n--- message {number} of {len(messages)} ---\n")
                print(message)
        else:
            from craftwright.cli.terminal import print_cards

            print_cards(*cards)


@dataclass(frozen=True)
class Line:
    """One command of the command line.

    `Parser` makes its options from the parameters of `run`, and from `requests`.
    """

    words: str
    run: Callable[..., None]
    panel: str = ""
    examples: tuple[str, ...] = ()
    help: str = ""
    requests: dict[str, type[Request]] = field(default_factory=dict)
    verb: str = ""  # The campaign command that it gives, if any.
    is_for: Callable[[str], bool] = lambda ruleset: True  # Whether the ruleset of that name has a use for it.


def line(
    lines: list[Line], words: str, panel: str, *examples: str, **more: Any
) -> Callable[[Callable[..., None]], None]:
    """Return a decorator that adds a function to `lines` as a command. Its docstring is the help."""
    return lambda run: lines.append(Line(words, run, panel, examples, inspect.getdoc(run) or "", **more))


def as_function(command: Line) -> Callable[..., None]:
    """Return a command as Typer needs it: a function with one parameter for each option."""
    parser = Parser(command.run, command.requests)

    def run(context: typer.Context, **typed: Any) -> None:
        named = context.find_root().obj
        try:
            command.run(**parser.arguments(typed, {("out", "campaign"): named} if named else {}))
        except Refusal as refusal:
            blamed = (d for d in parser.options if d.path[-1] == refusal.field and not d.option.positional)
            hint = next((f" ({flags_of(d)[0].partition('/')[0]})" for d in blamed), "")
            remedy = f"{refusal.remedy} {refusal.to_type}".strip()
            print(printable(f"{refusal.cause.rstrip()}\n{remedy}".rstrip() + hint), file=sys.stderr)
            raise typer.Exit(1) from None

    return parser.for_typer(run)
