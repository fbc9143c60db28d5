"""A campaign as it stands: its records by id and by name, and its clock."""

from collections.abc import Iterator, Mapping, Sequence, ValuesView
from fractions import Fraction
from math import ceil
from typing import TypeVar, cast

from craftwright.campaign.events import Inconsistent
from craftwright.campaign.records import (
    AnyJob,
    Character,
    Hireling,
    Holder,
    JobRecord,
    Listing,
    Owned,
    Record,
    RulesInForce,
    Settings,
    Stash,
    Worker,
)
from craftwright.campaign.storage import Storage
from craftwright.core.errors import Ambiguous, Unknown, about, listed, quoted
from craftwright.core.names import find, key, pick
from craftwright.engine.pack import Article, Pack, Rules

R = TypeVar("R", bound=Record)
T = TypeVar("T", bound=Owned)

STASH_NAMES = ("stash", "party", "party stash", "the stash")


class View:
    def __init__(self, book: Storage) -> None:
        self.book = book

    def maybe(self, record_id: str) -> Record | None:
        return self.book.record(record_id)

    def all(self, cls: type[R], owner: str | None = None, gone: bool = False) -> list[R]:
        return cast(list[R], self.book.records(cls.kind, owner, gone))

    def get(self, cls: type[R], record_id: str) -> R:
        record = self.maybe(record_id)
        if not isinstance(record, cls):
            raise Inconsistent(f"{record_id} is missing")
        return record

    def name(self, record_id: str) -> str:
        record = self.maybe(record_id)
        return record.name if record else "(undone)"

    @property
    def settings(self) -> Settings:
        return self.get(Settings, Settings.kind)

    @property
    def rules(self) -> Rules:
        return self.get(RulesInForce, RulesInForce.kind).rules

    @property
    def pack(self) -> Pack:
        return Pack("this campaign", self.rules, _Catalogue(self))

    def jobs(self, owner: str | None = None) -> list[AnyJob]:
        """Unfinished jobs, in the order that they will be worked."""
        return cast(list[AnyJob], sorted(self.all(JobRecord, owner), key=lambda job: job.rank))

    def find(self, cls: type[R], name: str, field: str) -> R:
        """A record by its name or id."""
        return self.get(cls, self._id_of(name, self.all(cls), cls.kind, field))

    def _id_of(self, name: str, among: Sequence[Record], what: str, field: str) -> str:
        ids = {record.name: record.id for record in among}
        with about(field):
            return (
                name
                if any(record.id == name for record in among)
                else pick(name, ids, what, "" if ids else f"Add a {what} first.")
            )

    def character(self, name: str, field: str = "who") -> Character:
        return self.find(Character, name, field)

    def holder(self, name: str, field: str = "who") -> Holder:
        if key(name) in map(key, STASH_NAMES):
            return self.get(Stash, Stash.kind)
        return self.character(name, field)

    def anyone(self, name: str) -> Record:
        """The stash, or a character or hireling, even one who has left."""
        if key(name) in map(key, STASH_NAMES):
            return self.get(Stash, Stash.kind)
        among = [
            record
            for gone in (True, False)
            for cls in (Hireling, Character)
            for record in self.all(cls, gone=gone)
        ]
        return self.get(Record, self._id_of(name, among, "character", "who"))

    def worker(self, name: str, field: str) -> Character | Hireling:
        among = [*self.all(Character), *self.all(Hireling)]
        return cast(
            Character | Hireling, self.maybe(self._id_of(name, among, "character or hireling", field))
        )

    def owned(self, cls: type[T], name: str, owner: str | None = None, gone: bool = False) -> T:
        """A job, item or proposal by its name, its number or its id. Names may repeat among these."""
        number = name.rpartition("#")[2].removeprefix(f"{cls.kind}:").strip()
        record = self.maybe(f"{cls.kind}:{number}") if number.isdecimal() else None
        if isinstance(record, cls) and owner in (None, record.owner):
            if record.gone and not gone:
                raise Unknown(
                    f"{record.title} is no longer here.", "The log tells what became of it.", cls.kind
                )
            return record
        among = self.all(cls, owner) + (self.all(cls, owner, gone=True) if gone else [])
        whose = f"{self.name(owner)} has none." if owner else "There are none."
        with about(cls.kind):
            wanted = key(
                find(name, {key(r.name): r.name for r in among}.values(), cls.kind, "" if among else whose)
            )
        same = [r for r in among if key(r.name) == wanted]
        if len(same) > 1:
            numbers = listed((f"{r.number} ({self.name(r.owner)})" for r in same[:10]), "or")
            raise Ambiguous(
                f"More than one {cls.kind} is called {quoted(name)}.",
                f"Give its number: {numbers}.",
                cls.kind,
            )
        return self.get(cls, same[0].id)

    def job(self, name: str, owner: str | None = None) -> AnyJob:
        return cast(AnyJob, self.owned(JobRecord, name, owner))

    def cursor(self, worker: Worker) -> Fraction:
        """The first hour that someone is free."""
        return max(worker.cursor, self.settings.hour)

    @property
    def closing(self) -> Fraction | None:
        """The hour at which the open downtime ends."""
        settings = self.settings
        return (
            settings.hour + settings.downtime.days * self.rules.calendar.day_hours
            if settings.downtime
            else None
        )

    def hours_left(self, worker: Worker) -> Fraction | None:
        return None if (closing := self.closing) is None else max(closing - self.cursor(worker), Fraction(0))

    def day_at(self, hour: Fraction) -> int:
        settings = self.settings
        days = int((hour - settings.hour) // self.rules.calendar.day_hours)
        return settings.day + (min(days, settings.downtime.days - 1) if settings.downtime else days)

    @property
    def latest_hour(self) -> Fraction:
        return max([self.settings.hour, *(character.cursor for character in self.all(Character))])

    @property
    def arrival(self) -> Fraction:
        """Where a newcomer's cursor starts: with the whole of an open downtime before them, or else today."""
        settings = self.settings
        return (
            settings.hour
            + (0 if settings.downtime else self.today - settings.day) * self.rules.calendar.day_hours
        )

    @property
    def today(self) -> int:
        return self.day_at(self.latest_hour)

    def next_dawn(self, days_on: int = 0) -> dict[str, Fraction | int]:
        """The settings for the first day on which no one has worked yet, or so many days after it."""
        settings, length = self.settings, self.rules.calendar.day_hours
        days = ceil((self.latest_hour - settings.hour) / length) + days_on
        return {"day": settings.day + days, "hour": settings.hour + days * length}


class _Catalogue(Mapping[str, Article]):
    """The campaign's articles, read only as they are asked for."""

    def __init__(self, view: View) -> None:
        self._view = view

    def __getitem__(self, name_key: str) -> Article:
        listing = self._view.maybe(f"{Listing.kind}:{name_key}")
        if not isinstance(listing, Listing) or listing.gone:
            raise KeyError(name_key)
        return listing.article

    def __iter__(self) -> Iterator[str]:
        return (listing.number for listing in self._view.all(Listing))

    def __len__(self) -> int:
        return len(self._view.all(Listing))

    def values(self) -> ValuesView[Article]:
        return {listing.id: listing.article for listing in self._view.all(Listing)}.values()
