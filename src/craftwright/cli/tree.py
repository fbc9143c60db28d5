"""The tree of commands."""

import os
from collections.abc import Sequence
from importlib import import_module
from itertools import pairwise
from typing import Annotated

import typer

from craftwright import rulesets
from craftwright.cli.frame import Line, as_function
from craftwright.cli.help import CardCommand, CardGroup
from craftwright.cli.one_off import one_off_lines

WELCOME = """\
Craftwright: exact odds, dice and a campaign record for tabletop crafting.

Try first:

  craftwright serve --demo
      The whole thing in your browser, with two sample campaigns.

  craftwright workshop craft broadsword --skill weaponcraft=72,metalcraft=61,mineralogy=48 --stars 3
      Forge a sword, with every number explained.

  craftwright hourly odds bow --price 100 --edu 1 --dex 2
      How long will it take, and should you just buy one?

  craftwright new game.craft --rules hourly
      Start a campaign of your own.

craftwright --help lists every command."""

_GROUPS = {
    "artisan": "Add, change or remove a townsperson who makes things to order.",
    "character": "Add, change or remove a character.",
    "downtime": "Open a downtime, make it longer, or close it.",
    "hireling": "Change or remove someone who was hired with `hire`.",
    "item": "Look at an item, or add, change or remove one.",
    "pack": "Write and check house rules, and use them in a campaign.",
    "shop": "Add, change or remove a workshop.",
    "source": "Add, change or remove a place to gather materials.",
    "town": "See what this town offers, or add, change or remove a town.",
}
_MODULES = ["serve", "catalogue", "imports", "record", "campaign"]  # In the order of help.
_CAMPAIGN_FLAGS = ("--campaign", "-c")
_CAMPAIGN_VARIABLE = "CRAFTWRIGHT_CAMPAIGN"


def every_line(first: str) -> list[Line]:
    """Return the commands that begin with this word, or all of them if none does.

    Importing takes most of a command's time, so the commonest commands are looked for first.
    """
    if first in rulesets.NAMES:
        return one_off_lines(rulesets.named(first))
    lines: list[Line] = []
    for modules in (["record"], ["record", "campaign"], _MODULES):
        lines = [each for name in modules for each in import_module(f"craftwright.cli.{name}").LINES]
        if chosen := [each for each in lines if each.words == first]:
            return chosen
    if chosen := [each for each in lines if each.words.split()[0] == first]:
        return chosen
    return [each for ruleset in rulesets.every() for each in one_off_lines(ruleset)] + lines


def build(arguments: Sequence[str] = ()) -> typer.Typer:
    """Return a Typer app with only the commands that these arguments could mean, which is quick to build."""
    campaign = _campaign_named(arguments)
    if arguments and arguments[0] in _CAMPAIGN_FLAGS:
        arguments = arguments[2:]
    lines = every_line(arguments[0] if arguments else "")

    def group_class(members: list[Line]) -> type[CardGroup]:
        return type("Group", (CardGroup,), {"lines": members, "campaign": campaign})

    app = typer.Typer(
        cls=group_class(lines),
        help="Exact odds, dice and a campaign record for crafting in tabletop role-playing games.",
        context_settings={"help_option_names": ["-h", "--help"]},
        pretty_exceptions_enable=False,
    )
    app.callback(invoke_without_command=True)(_start)
    groups: dict[str, typer.Typer] = {"": app}
    for each in lines:
        group, _, name = each.words.rpartition(" ")
        if group not in groups:
            members = [other for other in lines if other.words.startswith(f"{group} ")]
            text = _describe_group(group, members)
            groups[group] = typer.Typer(cls=group_class(members), help=text, no_args_is_help=True)
            app.add_typer(groups[group], name=group)
        command_class = type("Command", (CardCommand,), {"line": each, "campaign": campaign})
        groups[group].command(name, cls=command_class, help=each.help)(as_function(each))
    return app


def _describe_group(group: str, members: list[Line]) -> str:
    if group in rulesets.NAMES:
        return f"Run one-off jobs with {rulesets.named(group).summary}."
    return _GROUPS.get(group) or members[0].help.partition("\n")[0]


def _campaign_named(arguments: Sequence[str]) -> str | None:
    """Find the campaign file for help, which Typer prints before it has read the other options."""
    words = [part for word in arguments for part in word.split("=", 1)]
    named = (value for flag, value in pairwise(words) if flag in _CAMPAIGN_FLAGS)
    return next(named, os.environ.get(_CAMPAIGN_VARIABLE))


_FILE_HELP = f"The campaign file. By default, the one in {_CAMPAIGN_VARIABLE}."
_CAMPAIGN = typer.Option(*_CAMPAIGN_FLAGS, help=_FILE_HELP, metavar="FILE", envvar=_CAMPAIGN_VARIABLE)


def _start(
    context: typer.Context,
    campaign: Annotated[str | None, _CAMPAIGN] = None,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    context.obj = campaign
    if version:
        from importlib import metadata

        print(f"craftwright {metadata.version('craftwright')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(WELCOME)
