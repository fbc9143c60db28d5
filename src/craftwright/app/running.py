"""Running a command: previewing it, deciding its events, and storing them exactly once.

Most commands are decided and stored in one write transaction. One that needs advice, or turns out to be long,
is first rehearsed on a private copy of the campaign, so that it does not hold the write lock meanwhile.
"""

import hashlib
import threading
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from craftwright.app.access import check_rights, check_seat
from craftwright.app.background.deferred import built
from craftwright.app.background.workers import briefly_on_a_server, has_workers, in_worker, in_worker_if_long
from craftwright.app.forecasts.queues import Queues
from craftwright.app.previews.preview import Changed, Preview, preview_of
from craftwright.app.previews.preview_lines import time_asked
from craftwright.app.reports.done import Done, DoneReader
from craftwright.campaign.commands.base import Command
from craftwright.campaign.commands.bench import bench_of
from craftwright.campaign.commands.jobs import Begin
from craftwright.campaign.commands.proposals import Propose
from craftwright.campaign.commands.terms import Terms, may_need_agreement, terms_of
from craftwright.campaign.goods.deliveries import deliver_due
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.events import IRREVERSIBLE, Entry, Event
from craftwright.campaign.state.prepared import Prepared
from craftwright.campaign.state.records import GM
from craftwright.campaign.state.rehearsal import NotRehearsed, Rehearsal
from craftwright.campaign.state.view import View
from craftwright.core.effort import NotBrief, briefly, in_steps
from craftwright.core.errors import Illegal, Refusal
from craftwright.engine.options import given
from craftwright.store.database import Database
from craftwright.store.tables import Tables

# Given in place of a preview's `terms`, this accepts whatever the command does unless it becomes a proposal.
AT_ONCE = "at once"
_MOST_REHEARSALS = 5
_LOCKED_SECONDS = 0.02  # A worker plays anything longer on a copy, so that the group can play on.


class Stamp(NamedTuple):
    """A campaign's version, with the `marks` of its file at that moment."""

    version: int
    marks: object


class KnownTerms(NamedTuple):
    """A command's terms from a preview. They can be used again while the campaign has the same stamp."""

    terms: Terms
    stamp: Stamp


@dataclass
class _Call:
    """One request to carry out a command.

    Attributes:
        request_id: The same for every repeat of the request, if its sender gave one.
        shown: The `terms` of the preview that its sender saw.
        attempt: The same for every run of this call in a worker, which may be stopped and run again.
    """

    seat: str
    command: Command
    request_id: str | None
    shown: str | None
    known: KnownTerms | None
    rehearsal: Rehearsal = field(default_factory=Rehearsal)
    attempt: str = ""

    @cached_property
    def receipt(self) -> str:
        """A hash that is stored with the command, to recognise a repeat. It is "" with no `request_id`."""
        if not self.request_id:
            return ""
        request = ascii((self.request_id, self.seat, self.command.verb, given(self.command)))
        return hashlib.sha256(request.encode()).hexdigest()[:32]


def decide(
    view: View,
    seat: str,
    asked: Command,
    shown: str | None = None,
    rehearsal: Rehearsal | None = None,
    known: Terms | None = None,
) -> tuple[str, Draft]:
    """Decide what a command does, without storing it.

    Args:
        view: The campaign as it stands.
        seat: Who gives the command: the GM, or a character's id.
        asked: The command.
        shown: The `terms` of a preview they saw, or `AT_ONCE`. `Changed` is raised unless they hold.
        rehearsal: The dice and advice to use. With none, it is a dry run.
        known: The command's terms, if they have been worked out and the campaign has not changed since.

    Returns:
        The verb to log, and the draft that holds the events.
    """
    command = bench_of(view).command(asked.verb, asked)
    check_rights(view, seat, command)
    was_previewed = shown and shown != AT_ONCE
    if was_previewed or may_need_agreement(view, seat, command):
        terms = known or terms_of(view, seat, command)
        if (was_previewed and shown != terms.mark) or (shown == AT_ONCE and terms.needs):
            raise Changed(preview_of(view, command, terms))
        if terms.needs:
            command = Propose.of(command, terms, time_asked(view, terms))
    command.apply(draft := Draft(view, seat, not rehearsal, rehearsal))
    if draft.events and not draft.dry_run and command.verb not in IRREVERSIBLE:
        deliver_due(draft)
    return command.verb, draft


@dataclass(frozen=True)
class Runner:
    """Reads one campaign file and runs commands on it, for one seat. `via` is recorded in the log."""

    database: Database
    seat: str = GM
    via: str = ""
    # SQLite makes a waiting writer sleep and poll; within one process, a queue is much quicker.
    writing: AbstractContextManager[object] = field(default_factory=threading.Lock)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle as a path and a seat, so that a worker opens the file for itself."""
        return _reopened, (self.database.path.absolute(), self.seat, self.via)

    @contextmanager
    def reading(self, long: bool = False) -> Iterator[tuple[View, Tables]]:
        """Open the campaign for reading. A `long` read works on a copy, so that writers need not wait."""
        with self.database.snapshot() if long else self.database.transaction() as tables:
            check_seat(view := tables.view(), self.seat)
            yield view, tables

    def stamp(self, tables: Tables) -> Stamp:
        return Stamp(tables.last_entry(), self.database.marks)

    @in_worker_if_long
    def preview(self, command: Command) -> tuple[Preview, KnownTerms]:
        """Return a command's preview, and its terms for `run` to use again."""
        command = built(command)
        with self.reading() as (view, tables):
            command, stamp = bench_of(view).command(command.verb, command), self.stamp(tables)
            check_rights(view, self.seat, command)
            if (terms := terms_of(view, self.seat, command)).needs:
                Propose.of(command, terms).apply(Draft(view, self.seat, dry_run=True))
            preview, known = preview_of(view, command, terms), KnownTerms(terms, stamp)
            if not isinstance(command, Begin):
                return preview, known
            jobs = command.all_planned(view)
            queues = Queues.around(view, jobs)
            pays_by_the_day = bool(view.bench.job_size(view, jobs[0]).cost_a_day)
            warnings = command.warnings(view)
        return preview.with_warnings(warnings + queues.warnings_for(jobs[-1].id, pays_by_the_day)), known

    def run(
        self, command: Command, request_id: str | None, shown: str | None, known: KnownTerms | None = None
    ) -> tuple[Done, bool]:
        """Carry out a command. Return what it did, and whether an earlier request had already done it."""
        call = _Call(self.seat, command, request_id, shown, known)
        if not has_workers():
            return self._rehearse_and_store(call)
        with suppress(NotRehearsed, NotBrief):
            return self._store(replace(call, command=built(command)), None, briefly_on_a_server())
        attempt = uuid.uuid4().hex
        try:
            return self._rehearse_and_store(replace(call, known=None, attempt=attempt))
        except Refusal:
            # The worker may have been stopped after it had stored the command.
            with self.database.transaction() as tables:
                if not (stored := tables.stored_by(attempt)):
                    raise
                reader = DoneReader(tables.view(), stored[0], [], stored[0].waits)
            return reader.done(), False

    @in_worker
    def _rehearse_and_store(self, call: _Call) -> tuple[Done, bool]:
        """Store a command. If it needs advice, or is long in a worker, play it on a copy and try again."""
        call, prepared = replace(call, command=built(call.command)), None
        for tries_left in reversed(range(_MOST_REHEARSALS)):
            # If others keep changing what long work relies on, the last try plays it under the lock.
            time_limit = briefly(_LOCKED_SECONDS) if call.attempt and tries_left else nullcontext()
            with suppress(NotRehearsed, NotBrief):
                return self._store(call, prepared, time_limit)
            with self.reading(long=True) as (view, _), call.rehearsal.under_way():
                prepared = Prepared(*decide(view, self.seat, call.command, call.shown, call.rehearsal))
        raise Illegal(
            "The job kept changing while its advice was worked out.", "Nothing was done. Try again."
        )

    def _store(
        self, call: _Call, prepared: Prepared | None, time_limit: AbstractContextManager[None]
    ) -> tuple[Done, bool]:
        """In one write transaction, find a call's earlier result, or else store its events."""
        receipt = call.receipt  # A large import takes a while to hash, so this comes before the lock.
        with self.writing, self.database.transaction(write=True) as tables:
            entry: Entry | None
            events: list[Event]
            by_this_call = tables.stored_by(call.attempt) if call.attempt else None
            if earlier := by_this_call or (tables.receipted(receipt) if receipt else None):
                with briefly_on_a_server():
                    entry, events, waits = earlier[0], list(in_steps(earlier[1])), earlier[0].waits
            else:
                if prepared and prepared.still_holds(tables):
                    entry, events, waits = prepared.entry(tables), prepared.events, prepared.waits
                else:
                    with time_limit:
                        verb, draft = self._decide(tables, call)
                    events, waits = draft.events, draft.facts.get("waits", {})
                    entry = draft.entry(verb) if events else None
                if entry:
                    entry = entry.model_copy(update={"via": self.via})
                    tables.append(entry, events, receipt + call.attempt or None)
            reader = DoneReader(tables.view(), entry, events, waits)
        return reader.done(), bool(earlier) and not by_this_call

    def _decide(self, tables: Tables, call: _Call) -> tuple[str, Draft]:
        terms = call.known.terms if call.known and call.known.stamp == self.stamp(tables) else None
        return decide(tables.view(), self.seat, call.command, call.shown, call.rehearsal, terms)


_open_database = lru_cache(maxsize=4)(Database)


def _reopened(path: Path, seat: str, via: str) -> Runner:
    return Runner(_open_database(path), seat, via)
