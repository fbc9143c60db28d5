"""The tree of commands."""

from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from craftwright.cli.frame import option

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

_GROUPS = ("hourly", "workshop")
_LOOSE = ("serve", "library", "record", "jobs", "goods", "party")


def build(first_word: str = "") -> typer.Typer:
    """Every command; or, if the first word names a group of one-off jobs, just that
    group, which starts sooner.
    """
    app = typer.Typer(
        help="Exact odds, dice and a campaign record for crafting in tabletop role-playing games.",
        epilog="Every command's --help has its options, and most have examples.",
        context_settings={"help_option_names": ["-h", "--help"]},
        pretty_exceptions_enable=False,
    )
    app.callback(invoke_without_command=True)(start)
    for name in [first_word] if first_word in _GROUPS else _GROUPS + _LOOSE:
        commands = import_module(f"craftwright.cli.{name}").app
        if name in _GROUPS:
            app.add_typer(commands, name=name, rich_help_panel="Start here")
        else:
            app.add_typer(commands)
    return app


def start(
    context: typer.Context,
    campaign: Annotated[
        Path | None,
        option("The campaign file.", "--campaign", "-c", metavar="FILE", envvar="CRAFTWRIGHT_CAMPAIGN"),
    ] = None,
    version: Annotated[bool, option("Show the version.", "--version")] = False,
) -> None:
    context.obj = campaign
    if version:
        from importlib import metadata

        print(f"craftwright {metadata.version('craftwright')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(WELCOME)
