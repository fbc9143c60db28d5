"""Files attached to a command, and the imports that wait for the GM to press their button."""

import secrets
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from craftwright.app.background.deferred import Deferred
from craftwright.core.bounded import BoundedCache
from craftwright.core.errors import TooLarge, Unknown, quoted
from craftwright.core.files import MEGABYTE, File
from craftwright.core.model import Document

MAX_MEGABYTES, MAX_HELD = 5, 16


class OpenQuestion(NamedTuple):
    """An import that waits for the GM to settle the conflict with this id."""

    file: File
    options: Document
    conflict: str


Held = TypeVar("Held", Deferred, OpenQuestion)
_held = BoundedCache[str, Deferred | OpenQuestion](MAX_HELD)


class Upload(NamedTuple):
    """A file that is still at Discord. Nothing is fetched until `download` is called."""

    name: str
    size: int
    fetch: Callable[[], bytes]

    def download(self) -> File:
        if self.size > MAX_MEGABYTES * MEGABYTE:
            raise TooLarge(f"{quoted(self.name)} is over {MAX_MEGABYTES} MB.", "Split it into smaller files.")
        return File(self.name, self.fetch())


def hold_import(command: Deferred | OpenQuestion) -> str:
    """Keep an import in memory, and return its name. Only the latest few are kept, since they are large."""
    _held[name := secrets.token_hex(8)] = command
    return name


def held_import(name: str, kind: type[Held]) -> Held:
    if not isinstance(command := _held.get(name), kind):
        raise Unknown("That preview is too old.", "Attach the file to /gm import again.")
    return command
