"""How a function and the options that requests declare become a command."""

import inspect
import json
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic.fields import FieldInfo

from craftwright import rulesets
from craftwright.core.card import Card
from craftwright.core.errors import Refusal
from craftwright.core.model import Report, Request
from craftwright.core.names import printable
from craftwright.engine.options import Declared, Option, flags_of, nested, options_of

PackFile = Annotated[Path | None, Option("A file of house rules.", "FILE", panel="Rules")]
AsJson = Annotated[bool, Option("One JSON object; nothing is asked.", flag="--json", panel="Output")]
_KEYWORD = inspect.Parameter.KEYWORD_ONLY


class Output(Request):
    """How to print, and which campaign was named."""

    as_json: AsJson = False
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

    A parameter of `run` is one option, or else a request that stands for all of its own. `requests`
    gives the classes of those that are known only at run time.
    """

    words: str
    run: Callable[..., None]
    panel: str = ""
    examples: tuple[str, ...] = ()
    help: str = ""
    requests: dict[str, type[Request]] = field(default_factory=dict)


def line(lines: list[Line], words: str, panel: str, *examples: str) -> Callable[[Callable[..., None]], None]:
    return lambda run: lines.append(Line(words, run, panel, examples, inspect.getdoc(run) or ""))


def _complete_article(incomplete: str) -> list[str]:
    from craftwright.packs.load import builtin

    names = (article.name.lower() for article in builtin(rulesets.WITH_CATALOGUE).articles.values())
    return [name for name in names if name.startswith(incomplete.lower())]


def _parameter(declared: Declared, kind: Any) -> inspect.Parameter:
    option, name = declared.option, declared.path[-1]
    panel = option.panel or None
    more: dict[str, Any] = {"help": option.help, "hidden": not option.help, "rich_help_panel": panel}
    if completions := {"ARTICLE": _complete_article, "RULES": lambda: list(rulesets.NAMES)}.get(option.shape):
        more["autocompletion"] = completions
    if option.positional:
        info = typer.Argument(metavar=option.shape or name.upper(), **more)
    else:
        shape = None if bool in declared.kinds else option.shape
        info = typer.Option(*flags_of(declared), metavar=shape, **more)
    default = inspect.Parameter.empty if declared.field.is_required() else None
    annotation = Annotated[kind, info]
    return inspect.Parameter("__".join(declared.path), _KEYWORD, default=default, annotation=annotation)


def _text_kind(declared: Declared) -> Any:
    """A request reads its own text, so that every front end takes the same spellings."""
    if bool in declared.kinds:
        return bool | None
    return list[str] | None if declared.takes_many else str | None


def as_function(command: Line) -> Callable[..., None]:
    """The command as Typer wants it: a function with one parameter for each option."""
    own = inspect.signature(command.run).parameters
    kinds = {name: p.annotation for name, p in own.items() if isinstance(p.annotation, type)}
    requests = {name: kind for name, kind in kinds.items() if issubclass(kind, Request)} | command.requests

    def walk() -> Iterator[tuple[Declared, Any]]:
        for name, parameter in own.items():
            if name in requests:
                for each in options_of(requests[name]):
                    yield each._replace(path=(name, *each.path)), _text_kind(each)
            else:
                default = ... if parameter.default is parameter.empty else parameter.default
                info = FieldInfo.from_annotated_attribute(parameter.annotation, default)
                yield Declared((name,), info, info.metadata[-1]), info.annotation

    # Where a group repeats a flag of the request that holds it, the request's own is the one offered.
    options: dict[object, tuple[Declared, Any]] = {}
    for each, kind in sorted(walk(), key=lambda pair: len(pair[0].path) > 2):
        options.setdefault(each.path if each.option.positional else flags_of(each)[0], (each, kind))
    offered = list(options.values())

    def run(context: typer.Context, **typed: Any) -> None:
        values = {each.path: typed["__".join(each.path)] for each, _ in offered}
        values = {path: value for path, value in values.items() if value not in (None, [], ())}
        if named := context.find_root().obj:
            values.setdefault(("out", "campaign"), named)
        try:
            given = {path[0]: value for path, value in values.items() if len(path) == 1}
            for name, model in requests.items():
                fields = nested({path[1:]: value for path, value in values.items() if path[0] == name})
                given[name] = model.model_validate(fields)
            command.run(**given)
        except Refusal as refusal:
            blamed = (d for d, _ in offered if d.path[-1] == refusal.field and not d.option.positional)
            hint = next((f" ({flags_of(d)[0].partition('/')[0]})" for d in blamed), "")
            remedy = f"{refusal.remedy} {refusal.to_type}".strip()
            print(printable(f"{refusal.cause.rstrip()}\n{remedy}".rstrip() + hint), file=sys.stderr)
            raise typer.Exit(1) from None

    parameters = [inspect.Parameter("context", _KEYWORD, annotation=typer.Context)]
    parameters += [_parameter(*pair) for pair in offered]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
