"""What a server tells whoever started it: where it is, and the links that let people in."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TextIO

import segno

from craftwright.core.errors import Refusal
from craftwright.core.files import disk_errors
from craftwright.web.site import Site


def open_links_file(path: Path) -> TextIO:
    """Start a file that only this user can read, for the links that must stay out of a log."""
    with disk_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        return os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w", encoding="utf-8")


def announce(site: Site, first_page: str, listening: str, out: TextIO) -> None:
    """Write where the server is, and its links, starting with that of whoever runs it."""
    if site.demo:
        demo = "This is a throwaway demo, with a sample campaign for each ruleset. Nothing in it is kept."
        print(demo, file=out)
    elif site.seats.folder:
        print(f"Campaigns are kept in {site.seats.folder.folder}", file=out)
    if site.seats.local:
        print(f"Craftwright is at {first_page} (this computer only; --lan lets phones in).", file=out)
        return
    if site.public:
        print(f"Point your proxy or tunnel at {listening}. Each link is its holder's key.", file=out)
    else:
        print("This is plain HTTP, for a network that you trust. Each link is its holder's key.", file=out)
    if (
        site.public or site.seats.is_open
    ) and site.seats.folder:  # Each group's GM hands out that group's links.
        _write_link("Host", first_page, out)
        return
    _write_link("GM", first_page, out)
    for slug in site.seats.slugs():
        with suppress(Refusal):  # The first page says why a campaign cannot be read.
            for link in site.player_links(slug):
                _write_link(f"{link.name} ({slug})" if slug else link.name, link.url, out)


def _write_link(name: str, url: str, out: TextIO) -> None:
    print(f"\n{name}: {url}", file=out)
    segno.make(url, error="l").terminal(out, compact=True)
