"""The tree of commands."""

from collections.abc import Sequence
from typing import Annotated

import typer

from craftwright import rulesets
from craftwright.cli.frame import Line, as_function
from craftwright.cli.help import CardCommand, CardGroup
from craftwright.cli.one_off import one_off_lines
from craftwright.core.errors import listed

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


def every_line(first: str) -> list[Line]:
    """The commands that begin with this word, or else all. One-off jobs load no campaign code."""
    if first in rulesets.NAMES:
        return one_off_lines(rulesets.named(first))
    from craftwright.cli import campaign, catalogue, discord, imports, record, serve

    lines = [*serve.LINES, *discord.LINES, *catalogue.LINES, *imports.LINES, *record.LINES, *campaign.lines()]
    if chosen := [each for each in lines if each.words.split()[0] == first]:
        return chosen
    return [each for ruleset in rulesets.every() for each in one_off_lines(ruleset)] + lines


def build(arguments: Sequence[str] = ()) -> typer.Typer:
    """The commands that these arguments could mean. Building only those is what makes start-up quick."""
    if arguments and arguments[0] in ("-c", "--campaign"):
        arguments = arguments[2:]
    lines = every_line(arguments[0] if arguments else "")
    words = [word for each in lines for word in each.words.split()]
    order = [each.words.split()[0] for each in lines] + words
    group_class = type("OrderedGroup", (CardGroup,), {"order": order})
    app = typer.Typer(
        cls=group_class,
        help="Exact odds, dice and a campaign record for crafting in tabletop role-playing games.",
        context_settings={"help_option_names": ["-h", "--help"]},
        pretty_exceptions_enable=False,
    )
    app.callback(invoke_without_command=True)(_start)
    groups: dict[str, typer.Typer] = {"": app}
    for each in lines:
        group, _, name = each.words.rpartition(" ")
        if group not in groups:
            members = [other.words.split()[1] for other in lines if other.words.startswith(f"{group} ")]
            text = f"{listed(members, 'or').capitalize()}."
            if len(members) == 1 and each.help:
                text = each.help.partition("\n")[0]
            if group in rulesets.NAMES:
                text = f"One-off jobs with {rulesets.named(group).summary}."
            groups[group] = typer.Typer(cls=group_class, help=text, no_args_is_help=True)
            app.add_typer(groups[group], name=group, rich_help_panel=each.panel)
        examples = "\n".join(f"craftwright {example}" for example in each.examples)
        into, panel = groups[group], None if group else each.panel
        add = into.command(name, cls=CardCommand, help=each.help, epilog=examples, rich_help_panel=panel)
        add(as_function(each))
    return app


_FILE_HELP = "The campaign file. By default, the one in CRAFTWRIGHT_CAMPAIGN."
_CAMPAIGN = typer.Option("--campaign", "-c", help=_FILE_HELP, metavar="FILE", envvar="CRAFTWRIGHT_CAMPAIGN")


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
