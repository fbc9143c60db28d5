"""A campaign file, as the GM or one player uses it."""

import copy
import hashlib
import re
import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast, overload

from craftwright.app import accounts, catalogue, inventory
from craftwright.app import log as logbook
from craftwright.app.access import Consent, check_seat, consent_for
from craftwright.app.downtime_report import downtime_number, downtime_report
from craftwright.app.imports import Source, Understood, read_any
from craftwright.app.odds import Advice, advise, forecast
from craftwright.app.snapshot import Known, Snapshot, prompt_of
from craftwright.app.status import Status
from craftwright.campaign.adoption import Adopt, Found, Import
from craftwright.campaign.commands import Answer, Buy, Command, Correct, Repair, Start, Work
from craftwright.campaign.decide import decide, entry_for
from craftwright.campaign.draft import Draft
from craftwright.campaign.planning import at_hand, planned
from craftwright.campaign.proposals import Propose
from craftwright.campaign.records import GM, Character, Item, JobRecord, Listing, RulesInForce, WorkshopRecord
from craftwright.campaign.view import View
from craftwright.campaign.work import machine
from craftwright.core.card import Card
from craftwright.core.errors import Forbidden, Illegal, Refusal
from craftwright.core.files import File, PathLike
from craftwright.core.lists import split
from craftwright.core.model import Report
from craftwright.core.names import printable
from craftwright.core.numbers import counted, percent
from craftwright.engine.choices import Choices
from craftwright.engine.pack import Pack, Rules
from craftwright.packs.load import PackSource, open_pack, resolve
from craftwright.rulesets.hourly.rules.figures import HourlyRules
from craftwright.rulesets.workshop.campaign.work import wage_of
from craftwright.rulesets.workshop.odds import ranking
from craftwright.rulesets.workshop.odds.report import WorkshopOdds, workshop_odds
from craftwright.rulesets.workshop.rules.job import WorkshopJob
from craftwright.store import archive
from craftwright.store.database import Database, new_database
from craftwright.store.tables import Tables

if TYPE_CHECKING:
    from craftwright.rulesets.hourly.odds.report import HourlyOdds

MAX_LOG_PAGE = 1_000_000


class Verified(Report):
    commands: int
    events: int


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Campaign:
    """Every method is one transaction, and no lock is held between them.

    Safe to share between threads.
    """

    def __init__(self, path: PathLike) -> None:
        """Open an existing campaign, as its GM."""
        self._database, self.seat = Database(path), GM
        # SQLite makes a waiting writer sleep and poll; within one process, a queue is much quicker.
        self._writing = threading.Lock()
        self._known: Known = {}
        self._packs: dict[object, Pack] = {}

    @classmethod
    def new(
        cls,
        path: PathLike,
        rules: str,
        *,
        name: str | None = None,
        pack: PackSource = None,
        preset: str | None = None,
        bands: str | Sequence[int] = (),
    ) -> Self:
        """Make a campaign under the `hourly` or `workshop` rules. An existing file is never overwritten."""
        chosen = resolve(pack, rules)
        if preset or bands:
            chosen = replace(chosen, rules=chosen.rules_for(HourlyRules).with_dice(preset, split(bands)))
        command = Found(
            name=name or printable(Path(path).stem)[:100].strip() or "Campaign",
            uid=uuid.uuid4().hex,
            pack=chosen,
        )
        with new_database(path) as book:
            decide(command, draft := Draft(book))
            book.append(entry_for(draft, command.verb, _now()))
        return cls(path)

    @classmethod
    def restore(cls, export: File | PathLike, path: PathLike) -> Self:
        """Make a campaign from an export or a campaign file. An existing file is never overwritten."""
        archive.restore(export, path)
        return cls(path)

    @property
    def path(self) -> Path:
        return self._database.path

    def as_player(self, who: str) -> Self:
        """The same campaign, with only one character's rights."""
        with self.view() as view:
            return self.seated(view.character(who).id)

    def seated(self, seat: str) -> Self:
        """As `as_player`, for a seat that is already known: a character's id, or the GM's."""
        self._check_gm()
        seated = copy.copy(self)
        seated.seat = seat
        return seated

    def _check_gm(self) -> None:
        if self.seat != GM:
            raise Forbidden("Only the GM can do that.", "Ask the GM.")

    @contextmanager
    def view(self) -> Iterator[View]:
        """The records as they stand at one moment. Writers wait while this is open, so keep it brief."""
        with self._reading() as (view, _):
            yield view

    @contextmanager
    def _reading(self, long: bool = False) -> Iterator[tuple[View, Tables]]:
        with self._database.snapshot() if long else self._database.transaction() as book:
            check_seat(view := View(book), self.seat)
            yield view, book

    @property
    def rules(self) -> Rules:
        with self.view() as view:
            return view.rules

    @property
    def version(self) -> int:
        with self.view() as view:
            return view.book.last_entry()

    def do(
        self, command: Command, *, request_id: str | None = None, part_of: int | None = None
    ) -> logbook.Done:
        """Carry out a command, or propose it if it needs someone else's agreement.

        A repeat of a command with the same `request_id` acts once. An answer with `part_of` joins the
        command that asked, so that undo takes both back.
        """
        receipt = (
            request_id and hashlib.sha256(ascii((request_id, self.seat, command)).encode()).hexdigest()[:32]
        )
        with self._writing, self._database.transaction(write=True) as book:
            entry, waits = book.receipted(receipt) if receipt else None, dict[str, str]()
            if entry is None:
                verb, draft = self._decide(book, command)
                waits = draft.waits
                if draft.events:
                    entry = entry_for(draft, verb, _now(), part_of)
                    book.append(entry, receipt or None)
            view = View(book)
            crafters = dict.fromkeys(
                [*waits, *(who for event in (entry.events if entry else ()) for who in event.who)]
            )
            prompts = [
                prompt for who in crafters for job in view.jobs(who) if (prompt := prompt_of(view, job))
            ]
        return logbook.done_report(entry, filter(None, waits.values()), prompts)

    def _decide(self, book: Tables, command: Command) -> tuple[str, Draft]:
        consent = consent_for(View(book), self.seat, command)
        if consent.needs:
            command = self._proposal(book, command, consent)
        decide(command, draft := Draft(book, self.seat))
        return command.verb, draft

    def _proposal(self, book: Tables, command: Command, consent: Consent) -> Propose:
        """A proposal is tried first, so that no one is asked to agree to what would be refused."""
        decide(command, trial := Draft(book, self.seat))
        rolls = isinstance(command, Work | Answer)  # Its trial must not give the dice away.
        what = f"{trial.name(self.seat)} works on." if rolls else trial.events[0].text
        if isinstance(command, Start | Buy):  # Its number is not given until it is agreed to.
            what = re.sub(r" #\d+", "", what)
        what += (
            f" {counted(command.count, 'job')} in all."
            if isinstance(command, Start) and command.count > 1
            else ""
        )
        terms = f" Terms: {'; '.join(consent.terms)}." if consent.terms else ""
        stored = {"verb": command.verb} | command.model_dump(mode="json", exclude_defaults=True)
        if isinstance(command, Correct):
            stored["roll"] = trial.corrected_roll
        if isinstance(command, Answer) and trial.request:
            stored["prompt"] = trial.request["prompt"]
        return Propose(detail=what + terms, command=stored, needs=tuple(consent.needs))

    def check(self, command: Command) -> Refusal | None:
        """The refusal that `do` would give, if any. Nothing is stored."""
        try:
            with self._reading() as (_, book):
                self._decide(book, command)
        except Refusal as refusal:
            return refusal
        return None

    def status(self, *, forecasts: bool = True) -> Status:
        with self.view() as view:
            snapshot = Snapshot(view, self._known)
        return snapshot.status(forecasts)

    def items(self, who: str | None = None) -> inventory.Inventory:
        with self.view() as view:
            return inventory.inventory(view, who and view.holder(who).id)

    def item(self, name: str, who: str | None = None) -> inventory.ItemCard:
        """An item's card. By its number, one that has left the campaign can be found too."""
        with self.view() as view:
            numbered = name.rpartition(":")[2].lstrip("#").isdecimal()
            return inventory.item_card(
                view, view.owned(Item, name, who and view.holder(who).id, gone=numbered)
            )

    @property
    def pack(self) -> Pack:
        """The campaign's rules and whole catalogue."""
        with self._reading() as (view, book):
            version = book.catalogue_version()
            if (pack := self._packs.get(version)) is None:
                articles = {listing.number: listing.article for listing in view.all(Listing)}
                self._packs.clear()
                pack = self._packs[version] = Pack(view.name(RulesInForce.kind), view.rules, articles)
            return pack

    def articles(self, text: str = "", *, trade: str | None = None, limit: int = 1000) -> catalogue.Catalogue:
        return catalogue.articles(text, trade=trade, limit=limit, pack=self.pack)

    def rank(self, who: str, *, stars: int | None = None, top: int = 15) -> ranking.Ranking:
        """What a character should make, within their coin, the downtime's hours and the workshops at hand."""
        pack = self.pack
        with self.view() as view:
            crafter, shops = view.character(who), at_hand(view)
            hours = view.hours_left(crafter)
        return ranking.rank_at(
            pack,
            crafter.skills,
            [(shop.stars, shop.kinds) for shop in shops],
            stars,
            hours,
            crafter.coin,
            top,
        )

    def forecast(
        self, job: str | Start | Repair, choices: Choices | None = None
    ) -> "HourlyOdds | WorkshopOdds":
        """The odds of a job under way, or of the one that a command would start."""
        with self.view() as view:
            record = view.job(job) if isinstance(job, str) else planned(view, job)
            standing = machine(view, record)
            wage = wage_of(view, record) if isinstance(record, WorkshopRecord) else None
            crafter = view.get(Character, record.owner)
        choices = (choices or Choices()).over(record.choices_now)
        odds = (
            forecast(standing, choices)
            if wage is None
            else workshop_odds(cast(WorkshopJob, standing), choices, wage)
        )
        lead = odds.card.lead
        if isinstance(job, Start) and job.count > 1:
            lead = f"For each of the {job.count}: {lead[:1].lower()}{lead[1:]}"
        means = crafter.coin + crafter.materials
        if not isinstance(odds, WorkshopOdds) and (enough := odds.cost.at_most(float(means))) < 0.99:
            has = f"{crafter.name} has {record.plan.rules.coins.show(means)} in coin and materials"
            lead += (
                f" {has}, which is enough {percent(enough)} of the time."
                if means
                else f" {has}, so the work will wait for some."
            )
        return odds.model_copy(update={"card": replace(odds.card, lead=lead)})

    def advise(self, job: str, choices: Choices | None = None) -> Advice:
        """Advice on the choice that a job waits at."""
        with self.view() as view:
            standing = machine(view, record := view.job(job))
        return advise(standing, (choices or Choices()).over(record.choices_now))

    def log(
        self,
        *,
        who: str | None = None,
        job: str | None = None,
        day: int | None = None,
        before: int | None = None,
        limit: int = 40,
    ) -> logbook.Log:
        if not 1 <= limit <= MAX_LOG_PAGE:
            raise Illegal(f"{limit} events cannot be shown.", f"Ask for 1 to {MAX_LOG_PAGE:,}.", "limit")
        with self._reading(long=limit > 1000) as (view, book):
            found = list(
                book.log(
                    **_filters(view, who, job, day),
                    before=before and min(abs(before), 2**62),
                    limit=limit + 1,
                )
            )
            return logbook.log_report(view, found, limit)

    def money(
        self, *, who: str | None = None, job: str | None = None, day: int | None = None
    ) -> accounts.Money:
        """Where the money went."""
        with self._reading(long=True) as (view, book):
            filters = _filters(view, who, job, day)
            return accounts.money_report(
                view, book.log(**filters, counting=True), filters["who"], whole=job is None and day is None
            )

    def ledger(self) -> str:
        """Every movement of coin and materials still in force, as CSV."""
        with self._reading(long=True) as (view, book):
            return accounts.ledger_csv(view, book.log(counting=True))

    def report(self, number: int | None = None) -> Report:
        """The report of a downtime; by default, the latest."""
        with self._reading(long=True) as (view, book):
            number = downtime_number(view, number)
            return downtime_report(view, number, book.log(downtime=number, counting=True))

    def read(self, *sources: Source, skip_unclear: bool = False) -> Understood:
        """Read price lists or Foundry files under this campaign's rules.

        `store` keeps what was understood.
        """
        self._check_gm()
        return read_any(sources, self.pack, skip_unclear)

    def store(self, understood: Understood) -> logbook.Done:
        return self.do(Import(goods=understood.goods))

    def adopt(self, pack: Pack | File | PathLike, *, request_id: str | None = None) -> logbook.Done:
        """Play under another pack from now on."""
        self._check_gm()
        return self.do(Adopt(pack=open_pack(pack)), request_id=request_id)

    def verify(self) -> Verified:
        """Replay the log, and refuse a campaign whose stored state differs or does not add up."""
        with self._reading(long=True) as (_, book):
            commands, events = archive.verify(book)
        lead = (
            f"Replaying {counted(events, 'event')} gives exactly the stored state, and every balance adds up."
        )
        return Verified(card=Card("The campaign is sound", lead), commands=commands, events=events)

    def export(self, path: PathLike) -> None:
        """Write the whole campaign as JSON."""
        self._check_gm()
        with self._reading(long=True) as (_, book):
            archive.export(book, path)

    def export_text(self) -> str:
        self._check_gm()
        with self._reading(long=True) as (_, book):
            return "".join(archive.export_lines(book))

    @overload
    def backup(self) -> bytes: ...
    @overload
    def backup(self, path: PathLike) -> None: ...
    def backup(self, path: PathLike | None = None) -> bytes | None:
        """Copy the campaign file to a new one, or with no path return its bytes."""
        self._check_gm()
        if path is None:
            return self._database.copy()
        self._database.backup(path)
        return None


def _filters(view: View, who: str | None, job: str | None, day: int | None) -> dict[str, Any]:
    return {
        "who": view.anyone(who).id if who else None,
        "job": view.owned(JobRecord, job, gone=True).id if job else None,
        "day": None if day is None else max(0, min(day, 2**62)),
    }
