"""Working out advice before the write lock is taken, so that no other player waits for it.

Advice can take seconds, and which advice is needed depends on the dice. So a command that needs any is
first rehearsed on a private copy of the campaign, as is any long command on a server. The rehearsal's result
is stored if it still holds. Otherwise the command is carried out again with the same dice, and looks its
advice up.
"""

import secrets
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from craftwright.core.errors import TooLarge


class NotRehearsed(Exception):
    """The command needs advice that has not been worked out yet."""


class Rehearsal:
    """The dice of one command, and the advice that was worked out for them.

    `seed` makes every run of the command roll the same virtual dice. It is never shown or stored.
    """

    def __init__(self) -> None:
        self.seed = secrets.token_hex(16)
        self._is_under_way = False
        self._advice: dict[Hashable, str | TooLarge | None] = {}

    @contextmanager
    def under_way(self) -> Iterator[None]:
        """Allow advice to be worked out within the block, where no lock must be held."""
        self._is_under_way = True
        try:
            yield
        finally:
            self._is_under_way = False

    def advice(self, situation: Hashable, work_out: Callable[[], str | None]) -> str | None:
        """Return the advice for a situation. Only a rehearsal that is under way may work it out."""
        if situation not in self._advice:
            if not self._is_under_way:
                raise NotRehearsed
            try:
                self._advice[situation] = work_out()
            except TooLarge as refusal:
                self._advice[situation] = refusal
        if isinstance(found := self._advice[situation], TooLarge):
            raise found
        return found
