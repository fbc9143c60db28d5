"""The command that opens the table in a browser."""

from typing import Annotated

from craftwright.cli.frame import Line, line
from craftwright.cli.session import Session
from craftwright.core.errors import Illegal
from craftwright.engine.options import Option

LINES: list[Line] = []


@line(LINES, "serve", "Start here", "serve --demo", "-c game.craft serve --lan")
def serve(
    out: Session,
    demo: Annotated[bool, Option("Open throwaway sample campaigns.")] = False,
    lan: Annotated[bool, Option("Let phones on this network in, each by its own link.")] = False,
    public_url: Annotated[str | None, Option("The https:// address of a proxy or tunnel in front.")] = None,
    port: Annotated[int | None, Option("By default, 8000 or the next one free.")] = None,
    new_links: Annotated[bool, Option("Revoke every link given out before.")] = False,
    browser: Annotated[bool, Option("Whether to open a browser.", flag="--browser/--no-browser")] = True,
) -> None:
    """Open the table: a web page for the whole group."""
    from craftwright.web.server import run

    if demo and out.campaign:
        raise Illegal("The demo has campaigns of its own.", "Leave out -c FILE, or --demo.")
    if lan and public_url is not None:
        raise Illegal("A table behind HTTPS is not also served as plain HTTP.", "Leave out --lan.")
    if port not in (None, *range(65_536)):
        raise Illegal(f"There is no port {port}.", "Give one from 0 to 65535.", "port")
    campaign = out.open() if out.campaign else None
    browser = browser and out.can_ask
    run(campaign, demo=demo, lan=lan, public_url=public_url, port=port, new_links=new_links, browser=browser)
