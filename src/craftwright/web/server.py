"""Starting the server: where it listens, and what it tells the GM."""

import gc
import hashlib
import ipaddress
import re
import socket
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import urlsplit

import ifaddr
import platformdirs
import segno
import uvicorn

from craftwright.app.backups import interrupt_when_told_to_stop, keeping_backups
from craftwright.app.campaign import Campaign
from craftwright.app.demo import make_demos
from craftwright.app.folder import CampaignFolder
from craftwright.app.seats import Seats
from craftwright.app.tokens import Tokens
from craftwright.campaign.records import GM
from craftwright.core.errors import Malformed, Refusal, quoted
from craftwright.store.connection import stopping
from craftwright.web.application import create_app
from craftwright.web.site import Site

USUAL_PORTS = range(8000, 8020)


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, ready: Callable[[], None]) -> None:
        super().__init__(config)
        self._ready = ready

    async def main_loop(self) -> None:
        # Only now does Ctrl-C stop it cleanly, so only now is anyone told to press that.
        self._ready()
        await super().main_loop()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        stopping.set()
        await super().shutdown(sockets)


def run(
    campaign: Campaign | None,
    *,
    demo: bool,
    lan: bool,
    public_url: str | None,
    port: int | None,
    new_links: bool,
    browser: bool,
) -> None:
    """Serve until interrupted."""
    public = None if public_url is None else _origin(public_url)
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        listener = stack.enter_context(_listen("0.0.0.0" if lan else "127.0.0.1", port))
        port = listener.getsockname()[1]
        home = platformdirs.user_data_path("craftwright", appauthor=False)
        if demo:
            home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        served = str(campaign.path.resolve() if campaign else "shelf").encode(errors="replace")
        tokens = Tokens(home / "links" / f"{hashlib.sha256(served).hexdigest()[:16]}.json", new_links)
        seats = Seats(campaign or CampaignFolder(home / "campaigns"), tokens, local=not (lan or public))
        site = Site(seats, address=f"http://127.0.0.1:{port}", demo=demo)
        if demo and seats.folder:
            make_demos(seats.folder.folder)
        else:
            stack.enter_context(keeping_backups(seats.paths))
        if public:
            site.address, site.hosts = public, frozenset({urlsplit(public).hostname or ""})
        elif lan:
            addresses, name = _own_addresses(), socket.gethostname().lower()
            site.address = f"http://{addresses[0]}:{port}"
            site.hosts = frozenset({*addresses, name, f"{name}.local"})
        first_page = f"{site.address}/" if seats.local else site.link("", GM, "").url
        app = create_app(site)

        def ready() -> None:
            gc.freeze()  # A full collection would otherwise stall everyone to scan the loaded modules.
            _announce(site, first_page, port)
            if browser:  # Some browsers' launchers wait for their page, which this thread is to serve.
                threading.Thread(target=webbrowser.open, args=[first_page], daemon=True).start()

        # A page gives up the interpreter at each query, and should not then wait long behind a forecast.
        sys.setswitchinterval(0.0002)
        interrupt_when_told_to_stop()
        # No access log: an address may hold a token.
        config = uvicorn.Config(
            app,
            access_log=False,
            log_level="warning",
            server_header=False,
            proxy_headers=False,
            timeout_graceful_shutdown=3,
        )
        _Server(config, ready).run(sockets=[listener])


def _origin(url: str) -> str:
    """A public address, spelt as a browser spells it."""
    found = re.fullmatch(r"https://([a-z0-9.-]+|\[[0-9a-f:]+\])(?::([1-9][0-9]{0,4}))?/?", url.lower())
    if not found or int(found[2] or 443) > 65_535:
        remedy = "Give https:// and a host, with no path, such as https://table.example."
        raise Malformed(f"The table cannot be served at {quoted(url)}.", remedy, "public_url")
    return found[0].removesuffix("/").removesuffix(":443")


def _listen(host: str, port: int | None) -> socket.socket:
    for candidate in USUAL_PORTS if port is None else [port]:
        try:
            listener = socket.create_server((host, candidate))
        except OSError as error:
            reason = (error.strerror or "").partition(" (")[0]
        else:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise Refusal(f"Port {candidate} cannot be used: {reason}.", "Choose another.", "port")


def _own_addresses() -> list[str]:
    """This machine's IPv4 addresses, the likeliest to be on the home network first."""

    def unlikeliness(text: str) -> tuple[bool, ...]:
        ip = ipaddress.ip_address(text)
        return ip.is_loopback, ip.is_link_local, not text.startswith("192.168."), not text.startswith("10.")

    found = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    return sorted(found, key=unlikeliness) or ["127.0.0.1"]


def _announce(site: Site, first_page: str, port: int) -> None:
    if site.demo:
        print("This is a throwaway demo, with a sample campaign for each ruleset. Nothing in it is kept.")
    elif site.seats.folder:
        print(f"Campaigns are kept in {site.seats.folder.folder}")
    if site.seats.local:
        print(f"Craftwright is at {first_page} (this computer only; --lan lets phones in).")
    else:
        if site.public:
            print(f"Point your proxy or tunnel at 127.0.0.1:{port}. Each link is its holder's key.")
        else:
            print("This is plain HTTP, for a network that you trust. Each link is its holder's key.")
        _print_link("GM", first_page)
        for slug in site.seats.slugs():
            with suppress(Refusal):  # The first page says why a campaign cannot be read.
                for link in site.player_links(slug):
                    _print_link(f"{link.name} ({slug})" if slug else link.name, link.url)
    print("Press Ctrl-C to stop.", flush=True)


def _print_link(name: str, url: str) -> None:
    print(f"\n{name}: {url}")
    segno.make(url, error="l").terminal(compact=True)
