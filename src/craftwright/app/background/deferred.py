"""Commands that are too large for a server to handle, such as an import of thousands of rows."""

import pickle
from collections.abc import Callable
from functools import partial

from craftwright.app.background.workers import has_workers
from craftwright.campaign.commands.base import Command
from craftwright.core.effort import NotBrief


class Deferred(Command):
    """Stands in for a command in `Campaign.do` and `preview`. On a server, only a worker builds it."""

    verb = "deferred"
    build: Callable[[], Command]


def sealed(command: Command) -> Deferred:
    """Return a command as a `Deferred` that holds its bytes, which a server can pass on at almost no cost."""
    return Deferred(build=partial(pickle.loads, pickle.dumps(command)))


def built(command: Command) -> Command:
    """Return the command itself. Raises `NotBrief` if it is deferred and there is a worker to build it."""
    if not isinstance(command, Deferred):
        return command
    if has_workers():
        raise NotBrief
    return command.build()
