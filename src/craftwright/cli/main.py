"""The `craftwright` command."""

import io
import signal
import sys
from pathlib import Path
from types import FrameType
from typing import Annotated

import typer

from craftwright.cli import goods, hourly, jobs, library, party, record, serve, workshop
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

app = typer.Typer(
    help="Exact odds, dice and a campaign record for crafting in tabletop role-playing games.",
    epilog="Every command's --help has its options, and most have examples.",
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
)
app.add_typer(hourly.app, name="hourly", rich_help_panel="Start here")
app.add_typer(workshop.app, name="workshop", rich_help_panel="Start here")
for module in (serve, library, record, jobs, goods, party):
    app.add_typer(module.app)


@app.callback(invoke_without_command=True)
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


def main() -> None:
    for stream in (sys.stdout, sys.stderr, sys.stdin):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    interrupts = []

    def interrupt(number: int, frame: FrameType | None) -> None:
        interrupts.append(number)
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        app(prog_name="craftwright")
    except Exception:
        # Ctrl-C inside a compiled library comes out as that library's own error.
        if not interrupts:
            raise
        sys.exit(130)
