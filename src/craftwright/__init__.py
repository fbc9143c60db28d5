"""Craftwright: exact odds, dice and a campaign record for crafting in tabletop role-playing games.

The public names are loaded on first use, so that a command line that needs few of them starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from craftwright.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name == "rulesets":  # The package's own modules ask for it, and need no public name.
            return import_module("craftwright.rulesets")
        api = import_module("craftwright.api")
        if name != "__all__" and name not in api.__all__:
            raise AttributeError(f"module 'craftwright' has no attribute {name!r}")
        return getattr(api, name)

    def __dir__() -> list[str]:
        return list(import_module("craftwright.api").__all__)
