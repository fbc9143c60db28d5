"""The command that opens the table in a browser."""

from typing import Annotated

import typer

from craftwright.cli.frame import command, option
from craftwright.cli.session import Session
from craftwright.core.errors import Illegal

app = typer.Typer()


@command(app, "serve", "serve --demo", "-c game.craft serve --lan", panel="Start here")
def serve(
    session: Session,
    demo: Annotated[bool, option("Open throwaway sample campaigns.", "--demo")] = False,
    lan: Annotated[bool, option("Let phones on this network in, each by its own link.", "--lan")] = False,
    port: Annotated[
        int | None, option("By default, 8000 or the next one free.", metavar="N", min=0, max=65535)
    ] = None,
    new_links: Annotated[bool, option("Revoke every link given out before.", "--new-links")] = False,
    browser: Annotated[bool, option("Whether to open a browser.", "--browser/--no-browser")] = True,
) -> None:
    """Open the table: a web page for the whole group."""
    from craftwright.web.server import run

    if demo and session.path:
        raise Illegal("The demo has campaigns of its own.", "Leave out -c FILE, or --demo.")
    run(
        session.open() if session.path else None,
        demo=demo,
        lan=lan,
        port=port,
        new_links=new_links,
        browser=browser and session.can_ask,
    )
