"""What every command shares: groups of options, the output formats, and how a refusal is shown."""

import dataclasses
import inspect
import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

import typer

from craftwright.core.card import Card
from craftwright.core.errors import Refusal
from craftwright.core.model import Report
from craftwright.core.names import printable

Command = Callable[..., None]
_OPTION_FOR = {
    "skills": "skill",
    "assistants": "assistant",
    "proxies": "proxy",
    "stones": "stone",
    "kinds": "kind",
    "conditions": "condition",
}


def option(text: str, *names: str, metavar: str | None = None, panel: str | None = None, **more: Any) -> Any:
    flag = names and metavar is None and "autocompletion" not in more
    return typer.Option(
        *names, help=text, metavar=" " if flag else metavar, rich_help_panel=panel, show_default=False, **more
    )


def argument(text: str, **more: Any) -> Any:
    return typer.Argument(help=text, show_default=False, **more)


@dataclass
class Output:
    as_json: Annotated[bool, option("One JSON object; nothing is asked.", "--json", panel="Output")] = False
    markdown: Annotated[bool, option("Markdown, to paste into Discord.", "--markdown", panel="Output")] = (
        False
    )

    @property
    def can_ask(self) -> bool:
        return not self.as_json and sys.stdin is not None and sys.stdin.isatty()

    def show(self, report: Report, *cards: Card, **extra: object) -> None:
        """Print a report, and after it any further cards."""
        if self.as_json:
            print(json.dumps(report.model_dump(mode="json") | extra))
        else:
            self.show_cards(report.card, *cards)

    def show_cards(self, *cards: Card) -> None:
        if self.markdown:
            from craftwright.exchange.markdown import to_markdown

            print("\n".join(map(to_markdown, cards)), end="")
        else:
            from craftwright.cli.terminal import print_cards

            print_cards(*cards)


def command(
    app: typer.Typer, name: str, *examples: str, panel: str | None = None
) -> Callable[[Command], Command]:
    """Register a command. A parameter whose type is a dataclass stands for all of that class's options."""

    def register(function: Command) -> Command:
        own = inspect.signature(function).parameters
        groups: dict[str, Any] = {
            n: p.annotation for n, p in own.items() if dataclasses.is_dataclass(p.annotation)
        }
        flat = [inspect.Parameter("context", inspect.Parameter.KEYWORD_ONLY, annotation=typer.Context)]
        for title, parameter in own.items():
            members = inspect.signature(groups[title]).parameters.values() if title in groups else [parameter]
            flat += [p.replace(kind=p.KEYWORD_ONLY) for p in members if p.name != "context"]

        def run(**values: Any) -> None:
            for title, group in groups.items():
                values[title] = group(
                    **{field.name: values[field.name] for field in dataclasses.fields(group)}
                )
            try:
                function(**{title: values[title] for title in own})
            except Refusal as refusal:
                refuse(refusal, values["context"])

        run.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
        epilog = (
            "\n\n".join(["Examples:", *(f"craftwright {line}" for line in examples)]) if examples else None
        )
        app.command(name, help=inspect.getdoc(function), epilog=epilog, rich_help_panel=panel)(run)
        return function

    return register


def refuse(refusal: Refusal, context: typer.Context) -> None:
    flag = "--" + _OPTION_FOR.get(refusal.field or "", refusal.field or "").replace("_", "-")
    known = any(flag in parameter.opts for parameter in context.command.params)
    print(
        printable(f"{refusal.cause.rstrip()}\n{refusal.remedy}".rstrip() + f" ({flag})" * known),
        file=sys.stderr,
    )
    raise typer.Exit(1)


def stated(**fields: object) -> dict[str, Any]:
    """The fields that the user gave."""
    return {name: value for name, value in fields.items() if value is not None}
