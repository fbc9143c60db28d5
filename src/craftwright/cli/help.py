"""Help, printed as a card. Typer's own help shows Python's types, and differs between its versions."""

import re
from typing import Any

from typer.core import TyperCommand, TyperGroup

from craftwright import rulesets
from craftwright.app.typed_commands.command_line import Parser, spelling_of, usage_of
from craftwright.cli.frame import Line
from craftwright.core.card import Card, Table
from craftwright.core.errors import Refusal
from craftwright.engine.options import Declared, flags_of

Panels = dict[str, list[tuple[str, ...]]]
_FIRST_PANELS = ("Arguments", "Options", "Choices and goals", "Dice")
_NARROWING = "Put -c FILE before the command to see only the options of your campaign's rules."


def _ruleset_of(campaign: str | None) -> str | None:
    """Return the name of a campaign file's ruleset, or None if there is no file that can be read."""
    if not campaign:
        return None
    from craftwright.cli.session import Session

    try:
        with Session(campaign=campaign).untouched() as opened:
            return str(opened.rules.ruleset)
    except Refusal:
        return None


def _options_offered(line: Line, ruleset: str | None) -> list[Declared]:
    """Return a command's arguments and options under one ruleset, or with None under any of them."""
    requests = line.requests
    if ruleset and line.verb and getattr(requests["command"], "verb", None):
        requests = {"command": rulesets.bench(ruleset).verbs[line.verb]}
    options = [each for each in Parser(line.run, requests).options if each.option.help]
    if ruleset is None:
        return options
    choices = rulesets.named(ruleset).choices.model_fields
    return [each for each in options if "choices" not in each.path or each.path[-1] in choices]


def command_help(line: Line, ruleset: str | None = None) -> Card:
    """Return a command's help, with the common options first.

    Args:
        line: The command.
        ruleset: Show only this ruleset's options. With None, each ruleset's own follow the shared ones.
    """
    if ruleset and not line.is_for(ruleset):
        return Card(f"craftwright {line.words}", f"The {ruleset} rules have no use for this command.")
    options = _options_offered(line, ruleset)
    owners = {} if ruleset else _owners(line)
    panels: Panels = {title: [] for title in _FIRST_PANELS}
    for each in sorted(options, key=lambda each: owners.get(spelling_of(each), "")):
        title = "Arguments" if each.option.positional else each.option.panel or "Options"
        if not each.option.positional and (owner := owners.get(spelling_of(each))):
            title += f" ({owner} rules only)"
        panels.setdefault(title, []).append(_row(each))
    panels["Output"] = panels.pop("Output", [])
    flags = {flag for each in options for flag in re.findall(r"--[\w-]+", " ".join(flags_of(each)))}
    examples = [each for each in line.examples if flags.issuperset(re.findall(r"--[\w-]+", each))]
    panels["Examples"] = [(f"craftwright {example}",) for example in examples]
    usage = " ".join(["Usage: craftwright", line.words, *usage_of(options), "[OPTIONS]"])
    notes = (_NARROWING,) if owners else ()
    return Card(usage, " ".join(line.help.split()), tables=_tables(panels), notes=notes)


def _owners(line: Line) -> dict[str, str]:
    """Map each option that only one ruleset has to that ruleset's name."""
    if line.words.split()[0] in rulesets.NAMES:
        return {}
    having = [name for name in rulesets.NAMES if line.is_for(name)]
    users: dict[str, list[str]] = {}
    for name in having:
        for each in _options_offered(line, name):
            users.setdefault(spelling_of(each), []).append(name)
    return {spelling: names[0] for spelling, names in users.items() if len(names) == 1 < len(having)}


def _row(declared: Declared) -> tuple[str, str]:
    option = declared.option
    if option.positional:
        return spelling_of(declared), option.help
    shape = "" if bool in declared.kinds else f" {option.shape}"
    required = " Required." if declared.field.is_required() else ""
    return spelling_of(declared) + shape, option.help + required


def _tables(panels: Panels) -> tuple[Table, ...]:
    return tuple(Table(title, ("",) * len(rows[0]), tuple(rows)) for title, rows in panels.items() if rows)


def _print(card: Card) -> None:
    from craftwright.cli.terminal import print_cards

    print_cards(card)


class CardCommand(TyperCommand):
    """A command whose help suits the `campaign` file that was named, if any."""

    line: Line
    campaign: str | None

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [*usage_of(_options_offered(self.line, None)), "[OPTIONS]"]

    def format_help(self, ctx: Any, formatter: Any) -> None:
        is_one_off = self.line.words.split()[0] in rulesets.NAMES
        _print(command_help(self.line, None if is_one_off else _ruleset_of(self.campaign)))


class CardGroup(TyperGroup):
    """A group whose help lists its `lines` in order, without those that the `campaign` has no use for."""

    lines: list[Line]
    campaign: str | None

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", "COMMAND", "..."]

    def format_help(self, ctx: Any, formatter: Any) -> None:
        ruleset, depth = _ruleset_of(self.campaign), 1 if ctx.parent else 0
        lines = [each for each in self.lines if ruleset is None or each.is_for(ruleset)]
        if self.lines and not lines:
            _print(Card(ctx.command_path, f"The {ruleset} rules have no use for these commands."))
            return
        panels: Panels = {}
        for name, line in {each.words.split()[depth]: each for each in lines}.items():
            summary = (self.commands[name].help or "").partition("\n")[0]
            panels.setdefault("Commands" if depth else line.panel, []).append((name, summary))
        parameters: list[Any] = self.get_params(ctx)
        panels["Options"] = [
            (f"{', '.join(each.opts)} {each.metavar or ''}".strip(), each.help) for each in parameters
        ]
        usage = " ".join(["Usage:", ctx.command_path, *self.collect_usage_pieces(ctx)])
        _print(Card(usage, self.help or "", tables=_tables(panels)))
