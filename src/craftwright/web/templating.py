"""The Jinja environment that draws every page, and the addresses of the static files."""

import hashlib
from collections.abc import MutableMapping
from pathlib import Path
from typing import Any

import segno
from jinja2 import ChoiceLoader, Environment, FileSystemLoader, PrefixLoader, StrictUndefined

from craftwright import rulesets
from craftwright.core import numbers
from craftwright.core.calendar import show_hours
from craftwright.core.errors import listed
from craftwright.core.files import MEGABYTE
from craftwright.packs.load import builtin

STATIC_FOLDER = Path(__file__).parent / "static"
# A file's address changes with its contents, so a browser never has to ask whether its copy is fresh.
_STATIC_ADDRESSES = {
    file.name: f"/static/{file.name}?v={hashlib.sha256(file.read_bytes()).hexdigest()[:10]}"
    for file in STATIC_FOLDER.iterdir()
}


class _Templates(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Let all templates share one dict. Jinja's own ChainMap is slow, and every `import` searches it."""
        return self.globals | dict(d) if d else self.globals


_OWN = FileSystemLoader(Path(__file__).parent / "templates")
_PARTS = PrefixLoader({ruleset.name: FileSystemLoader(ruleset.folder) for ruleset in rulesets.every()})
TEMPLATES = _Templates(
    loader=ChoiceLoader([_OWN, _PARTS]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def parts_of(ruleset: str) -> Any:
    """Return the macros that draw what is particular to one ruleset."""
    return TEMPLATES.get_template(f"{ruleset}/parts.html").module


def guide_of(ruleset: str) -> Any:
    """Return one ruleset's part of the guided start. Its `verbs` are the commands that its fields fill in."""
    return TEMPLATES.get_template(f"{ruleset}/start.html").module


TEMPLATES.globals.update(static=_STATIC_ADDRESSES.__getitem__, builtin_pack=builtin)
TEMPLATES.globals.update(parts_of=parts_of, guide_of=guide_of)
TEMPLATES.filters.update(show=numbers.show, signed=numbers.signed, percent=numbers.percent, listed=listed)
TEMPLATES.filters.update(
    hours=show_hours,
    megabytes=lambda size: f"{max(size / MEGABYTE, 0.1):,.1f} MB",
    qr_code=lambda url: segno.make(url).svg_data_uri(scale=5, light="white"),
)
