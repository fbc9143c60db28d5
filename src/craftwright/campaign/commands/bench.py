"""A ruleset's part in a campaign: its commands, and how its jobs are started, worked and corrected."""

from abc import abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import cast

from craftwright.campaign.commands.base import Command
from craftwright.campaign.outfitter import Outfitter
from craftwright.campaign.state.bench_queries import ArtisanT, BenchQueries, CharacterT, ItemT, JobRecordT
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.view import View
from craftwright.campaign.work.rework import Rework
from craftwright.campaign.work.stint import Halt, Stint
from craftwright.core.errors import Illegal
from craftwright.core.model import Document, Request
from craftwright.engine.conflicts import Conflict, Side
from craftwright.engine.findings import Actor
from craftwright.engine.options import narrowed
from craftwright.engine.ruleset import ArticleT, ChoicesT, JobT, RulesT


class Bench(BenchQueries[View, JobT, JobRecordT, ItemT, CharacterT, ArtisanT, ChoicesT, RulesT, ArticleT]):
    """One ruleset's way of running jobs in a campaign. The methods that only read are in `BenchQueries`.

    `commands` are all that the ruleset takes. `lacks` has the cause and remedy for commands that a user of
    another ruleset might try.
    """

    commands: tuple[type[Command], ...]
    lacks: Mapping[str, tuple[str, str]] = {}

    @property
    @abstractmethod
    def outfitter(self) -> Outfitter[JobT, JobRecordT, ItemT, CharacterT, ArtisanT, ChoicesT]:
        """The ruleset's part in the party's plan, which is loaded only for that."""

    @cached_property
    def verbs(self) -> dict[str, type[Command]]:
        return {cls.verb: cls for cls in self.commands}

    def command(self, verb: str, values: Request | Document) -> Command:
        """Return a verb's command as this ruleset's own class, or refuse a verb that the ruleset lacks."""
        if verb not in self.verbs:
            name = self.ruleset.name
            unknown = f"The {name} rules have no “{verb}”.", "Choose another command."
            raise Illegal(*self.lacks.get(verb, unknown))
        return narrowed(self.verbs[verb], values, self.ruleset.name)

    def begun(self, draft: Draft, record: JobRecordT) -> str:
        """Apply the effects of starting a job, and return the words that describe it in the log."""
        return self.progress(draft, record)[1]

    @abstractmethod
    def work(self, draft: Draft, record: JobRecordT, stint: Stint) -> Halt | None:
        """Work on a job. Return None if it was finished, or else the reason why work stopped."""

    @abstractmethod
    def rework(self, rework: Rework) -> None:
        """Work a job out again with a corrected roll, and change today's records by the difference."""

    def receive(self, draft: Draft, actor: Actor, answers: Mapping[str, Side]) -> list[Conflict]:
        """Import a character from another program. Return the figures that changed in both programs."""
        raise NotImplementedError


def bench_of(view: View) -> Bench:
    """Return the whole of a view's bench. `view.bench` is the same object, typed as its queries only."""
    return cast(Bench, view.bench)
