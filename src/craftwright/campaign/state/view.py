"""A campaign as it stands: its records by id and by name, its rules and its clock."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from math import ceil
from typing import Any, TypeVar, cast

from craftwright.campaign.state.bench_queries import BenchQueries
from craftwright.campaign.state.events import Inconsistent
from craftwright.campaign.state.records import (
    ZERO,
    Artisan,
    Character,
    Holder,
    Item,
    JobRecord,
    Listing,
    Local,
    Market,
    Owned,
    Record,
    Rulebook,
    RulesInForce,
    Settings,
    Stash,
    Town,
    Worker,
    kind_of,
    rulebook_id_of,
)
from craftwright.campaign.state.storage import Storage
from craftwright.core.calendar import Calendar
from craftwright.core.errors import Ambiguous, Illegal, Unknown, about, listed, quoted
from craftwright.core.model import Keyed
from craftwright.core.names import find, key, pick
from craftwright.engine.pack import Articles, Pack, RulePack
from craftwright.engine.rules import Article, Rules

R = TypeVar("R", bound=Record)
L = TypeVar("L", bound=Local)
T = TypeVar("T", bound=Owned)
STASH_NAMES = frozenset(map(key, ("stash", "party", "party stash", "the stash")))


def period_of(day: int, downtime: int) -> str:
    return f"{day}/{downtime}"


@lru_cache(maxsize=4096)
def _parsed(cls: type[Record], text: str) -> Record:
    """Parse a record. Records are immutable, so every transaction can share the result for the same text."""
    return cls.model_validate_json(text)


@lru_cache(maxsize=64)
def _rules_in(cls: type[Rules], book: Keyed[Rulebook]) -> Rules:
    """Parse a rulebook, and refuse one whose id is not the hash of its rules.

    Caches that serve every campaign use that id as a key, so a false one would spread to other campaigns.
    """
    if book.value.id != rulebook_id_of(book.value.rules):
        raise Inconsistent(f"the rules in {book.value.id} have been changed")
    return cls.model_validate(book.value.rules)


class View:
    """Reads the stored campaign. `bench` is its ruleset, which says what class each kind of record has."""

    def __init__(self, storage: Storage, bench: BenchQueries["View"]) -> None:
        self.storage, self.bench = storage, bench
        self._stored: dict[str, Record | None] = {}
        self._rulebooks: dict[str, Rules] = {}
        self._lists: dict[tuple[str, str | None, bool], list[Any]] = {}

    def as_stored(self) -> "View":
        """Return a new view of the stored campaign, without a draft's changes.

        What is read through it is not added to the draft's `records_read`, and so blocks no undo.
        """
        return View(self.storage, self.bench)

    def parse(self, record_id: str, text: str) -> Record:
        if (cls := self.bench.kinds.get(kind_of(record_id))) is None:
            raise Inconsistent(f"{record_id} is of no known kind")
        return _parsed(cls, text)

    def maybe(self, record_id: str) -> Record | None:
        if record_id not in self._stored:
            text = self.storage.text(record_id)
            self._stored[record_id] = None if text is None else self.parse(record_id, text)
        return self._stored[record_id]

    def all(self, cls: type[R], owner: str | None = None, gone: bool = False) -> list[R]:
        if (wanted := (cls.kind, owner, gone)) not in self._lists:
            self._lists[wanted] = [self.parse(*row) for row in self.storage.texts(*wanted)]
            self._stored |= {record.id: record for record in self._lists[wanted]}
        return self._lists[wanted]

    def get(self, cls: type[R], record_id: str) -> R:
        record = self.maybe(record_id)
        if not isinstance(record, cls):
            raise Inconsistent(f"{record_id} is missing")
        return record

    def name(self, record_id: str) -> str:
        record = self.maybe(record_id)
        return record.name if record else "(undone)"

    def called(self, text: str) -> str:
        """Return the name to show for an id, such as a button sends. Any other text is returned as it is."""
        kind, _, number = text.partition(":")
        if kind not in self.bench.kinds or not number.isdecimal():
            return text
        if (record := self.maybe(text)) is None:
            return f"{kind} #{number}"
        return record.title if isinstance(record, Owned) else record.name

    def _refuse_id(self, text: str, what: str, field: str, owner: str | None = None) -> None:
        """If the text is an id, explain why it was not found, so that it is not taken for a misspelt name."""
        if (called := self.called(text)) == text:
            return
        record = self.maybe(text)
        if record is None or record.gone:
            cause = f"{called if record else called.capitalize()} is no longer here."
        elif owner and isinstance(record, Owned) and record.kind == what:
            cause = f"{called} belongs to {self.name(record.owner)}, not to {self.name(owner)}."
        else:
            cause = f"{called} is no {what}."
        raise Unknown(cause, "Look again at where things stand.", field)

    @property
    def settings(self) -> Settings:
        return self.get(Settings, Settings.kind)

    @property
    def in_force(self) -> RulesInForce:
        return self.get(RulesInForce, RulesInForce.kind)

    def rulebook(self, rulebook_id: str) -> Any:
        """Return the rules with this id. The id is their hash, so it means the same in every campaign."""
        if rulebook_id not in self._rulebooks:
            book = self.get(Rulebook, rulebook_id)
            # Equal texts are parsed to one record, and the cache holds it, so nothing else can get its id.
            is_stored = self._stored.get(rulebook_id) is book
            same = id(book) if is_stored else book.model_dump_json()
            self._rulebooks[rulebook_id] = _rules_in(self.bench.ruleset.rules, Keyed(same, book))
        return self._rulebooks[rulebook_id]

    @property
    def rules(self) -> Any:
        return self.rulebook(self.in_force.rulebook)

    @property
    def pack(self) -> Pack:
        return RulePack(self.in_force.name, self.rules, _StoredArticles(self), self.in_force.source)

    def jobs(self, owner: str | None = None) -> list[JobRecord]:
        """Return the unfinished jobs, in the order that they will be worked."""
        return sorted(self.all(JobRecord, owner), key=lambda job: job.order)

    def find(self, cls: type[R], name: str, field: str) -> R:
        """Return a record by its name or id. `field` is the option to blame if there is none."""
        return self._pick_from(name, self.all(cls), cls.kind, field)

    def _pick_from(self, name: str, among: Sequence[R], what: str, field: str) -> R:
        if (found := next((record for record in among if record.id == name), None)) is None:
            self._refuse_id(name, what, field)
            with about(field):
                remedy = "" if among else f"Add a {what} first."
                found = pick(name, {record.name: record for record in among}, what, remedy)
        return self.get(type(found), found.id)

    def character(self, name: str, field: str = "who") -> Character:
        return self.find(Character, name, field)

    def holder(self, name: str, field: str = "who") -> Holder:
        return self.get(Stash, Stash.kind) if key(name) in STASH_NAMES else self.character(name, field)

    def workers(self, gone: bool = False) -> list[Worker]:
        kinds = (cls for cls in self.bench.kinds.values() if issubclass(cls, Worker))
        return [worker for cls in kinds for worker in self.all(cls, gone=gone)]

    def worker(self, name: str, field: str) -> Worker:
        return self._pick_from(name, self.workers(), "character or hireling", field)

    def anyone(self, name: str) -> Record:
        """Find the stash, a character or a hireling, including those who have left the campaign."""
        if key(name) in STASH_NAMES:
            return self.get(Stash, Stash.kind)
        return self._pick_from(name, self.workers(gone=True) + self.workers(), "character", "who")

    def owned(self, cls: type[T], name: str, owner: str | None = None, gone: bool = False) -> T:
        """Find a job, item or proposal by its name, number or id. Refuse a name that several share."""
        record = self.maybe(record_id) if (record_id := cls.id_in(name)) else None
        if isinstance(record, cls) and owner in (None, record.owner):
            if record.gone and not gone:
                cause = f"{record.title} is no longer here."
                raise Unknown(cause, "The log tells what became of it.", cls.kind)
            return record
        self._refuse_id(name, cls.kind, cls.kind, owner)
        among = self.all(cls, owner) + (self.all(cls, owner, gone=True) if gone else [])
        if cls.kind == "proposal":  # These have numbers, and no names to choose from.
            numbers = listed((str(each.number) for each in among[:10]), "or")
            remedy = f"Give the number of an open one: {numbers}." if among else "None is open."
            raise Unknown(f"There is no proposal {quoted(name)}.", remedy, cls.kind)
        whose = f"{self.name(owner)} has none." if owner else "There are none."
        with about(cls.kind):
            names = {key(record.name): record.name for record in among}.values()
            wanted = key(find(name, names, cls.kind, "" if among else whose))
        same = [r for r in among if key(r.name) == wanted]
        if len(same) > 1:
            numbers = listed((f"{r.number} ({self.name(r.owner)})" for r in same[:10]), "or")
            cause = f"More than one {cls.kind} is called {quoted(name)}."
            raise Ambiguous(cause, f"Give its number: {numbers}.", cls.kind)
        return self.get(cls, same[0].id)

    def job(self, name: str, owner: str | None = None) -> JobRecord:
        return self.owned(JobRecord, name, owner)

    @property
    def next_entry(self) -> int:
        """The number that the next entry in the log will have."""
        return self.storage.last_entry() + 1

    def new_prompt_id(self, job: JobRecord) -> str:
        """Return the id for a question that this command asks about a job. No earlier question has it."""
        return f"{self.next_entry}.{job.number}"

    def date(self, day: int) -> str:
        """Return a day as it reads in a sentence: `12 Thaw 720`, or `day 12` if the months have no names."""
        return self.settings.dates.show(day)

    def items_with_due_days(self) -> list[Item]:
        """Return the items that may be on order, without reading the many thousands that cannot be."""
        if not (self.all(Artisan) or self.all(Artisan, gone=True)):
            return []
        items = (self.parse(*row) for row in self.storage.texts(Item.kind, holding='"due"'))
        return [item for item in items if isinstance(item, Item) and item.due]

    def is_where_ordered(self, item: Item) -> bool:
        """Return whether the party is where an item on order is to be collected."""
        town = item.commission and item.commission.town
        return not town or town == self.settings.town or self.get(Town, town).gone

    def can_collect(self, item: Item) -> bool:
        """Return whether an item's owner has reached its due day, and is in the right town."""
        return self.day_of(item.owner) >= (item.due or 0) and self.is_where_ordered(item)

    def on_order(self, item: Item) -> str:
        """Return words such as "on order, due on day 5", or "" if no artisan has the item."""
        if item.due is None or (item.commission is None and self.can_collect(item)):
            return ""
        if item.commission is None or item.commission.town is None or self.is_where_ordered(item):
            return f"on order, due on {self.date(item.due)}"
        town = self.name(item.commission.town)
        if self.day_of(item.owner) >= item.due:
            return f"ready to collect in {town}"
        return f"on order in {town}, due on {self.date(item.due)}"

    @property
    def town(self) -> Town | None:
        """The town that the party is in, if it is in one."""
        return self.get(Town, self.settings.town) if self.settings.town else None

    @property
    def market(self) -> Market | None:
        """The market where the party is: the town's own, or else the one that is everywhere."""
        town = self.town
        return town.market if town and town.market else self.settings.market

    @property
    def is_friendly(self) -> bool:
        """Whether the party is among people who will trade. Only a downtime or a town can say otherwise."""
        place = self.settings.downtime or self.town
        return place is None or place.friendly

    def is_here(self, record: Local) -> bool:
        """Return whether a workshop, source or artisan is where the party is."""
        return record.town in (None, self.settings.town)

    def here(self, cls: type[L]) -> list[L]:
        """Return the workshops, sources or artisans that are where the party is."""
        return [record for record in self.all(cls) if self.is_here(record)]

    def elsewhere(self, cls: type[L]) -> list[L]:
        """Return the workshops, sources or artisans that are in other towns."""
        return [record for record in self.all(cls) if not self.is_here(record)]

    def why_not_here(self, record: Local) -> str:
        """Return a sentence that says where something is, or "" if it is where the party is."""
        if record.town is None or self.is_here(record):
            return ""
        party = f"in {self.town.name}" if self.town else "not there"
        return f"{record.name} is in {self.name(record.town)}, and the party is {party}."

    def find_here(self, cls: type[L], name: str, field: str) -> L:
        """Return a workshop, source or artisan by its name or id, and refuse one that is in another town."""
        record = self.find(cls, name, field)
        if cause := self.why_not_here(record):
            raise Illegal(cause, "Choose one that is here, or wait until the party travels there.", field)
        return record

    def is_at_hand(self, place: str) -> bool:
        """Return whether a workshop or source is here, and is not shut for this downtime."""
        if not self.is_here(self.get(Local, place)):
            return False
        downtime = self.settings.downtime
        return downtime is None or downtime.at_hand is None or place in downtime.at_hand

    @property
    def downtime_number(self) -> int:
        return self.settings.downtime.number if self.settings.downtime else 0

    @property
    def period(self) -> str:
        """A name for the present stretch of time. It ends with a downtime, a journey, or days passing."""
        return period_of(self.settings.day, self.downtime_number) + (self.settings.town or "")

    def spent_to(self, worker: Worker) -> Fraction:
        """Return the hour on the campaign's clock from which a worker is free."""
        return max(worker.spent_to, self.settings.hour)

    def shared_time(self, worker: Worker) -> dict[str, Fraction]:
        """Return how much of a worker's time each job with helpers has taken in this downtime."""
        return worker.shared if worker.shared_in == self.downtime_number else {}

    def day_hours(self, worker: Worker) -> int:
        return int(min(worker.day_hours or 24, self.rules.calendar.day_hours))

    def calendar(self, *people: str) -> Calendar:
        """Return the calendar of people who work together. Its day is the shortest of theirs."""
        calendar: Calendar = self.rules.calendar
        return calendar.model_copy(update={"day_hours": self.shortest_day(*people)})

    def shortest_day(self, *people: str) -> int:
        """Return how many hours of each day these people all work."""
        return min(self.day_hours(self.get(Worker, who)) for who in people)

    def pace(self, *people: str) -> Fraction:
        """Return the fraction of a full working day that these people all work."""
        return Fraction(self.shortest_day(*people), self.rules.calendar.day_hours)

    @property
    def closing(self) -> Fraction | None:
        """The hour at which the open downtime ends."""
        downtime, day = self.settings.downtime, int(self.rules.calendar.day_hours)
        return self.settings.hour + downtime.length(day) if downtime else None

    def hours_left(self, worker: Worker) -> Fraction | None:
        if (closing := self.closing) is None:
            return None
        return max(closing - self.spent_to(worker), ZERO) * self.pace(worker.id)

    def day_at(self, hour: Fraction) -> int:
        settings = self.settings
        days = int((hour - settings.hour) // self.rules.calendar.day_hours)
        return settings.day + (min(days, settings.downtime.days - 1) if settings.downtime else days)

    @property
    def latest_hour(self) -> Fraction:
        return max([self.settings.hour, *(worker.spent_to for worker in self.workers())])

    @property
    def arrival(self) -> Fraction:
        """The hour from which a new character is free: the start of the open downtime, or else of today."""
        settings, day = self.settings, int(self.rules.calendar.day_hours)
        return settings.hour + (0 if settings.downtime else self.today - settings.day) * day

    @property
    def today(self) -> int:
        return self.day_at(self.latest_hour)

    def day_of(self, who: str | None) -> int:
        """Return the day that someone has reached.

        In a downtime each person has their own day, which only their own hours move on. The stash, an
        artisan or nobody (None) stays on its first day. Between downtimes everyone shares one day.
        """
        if self.settings.downtime is None:
            return self.today
        person = self.maybe(who) if who else None
        return self.day_at(self.spent_to(person)) if isinstance(person, Worker) else self.settings.day

    def next_dawn(self, days_on: int = 0) -> dict[str, Fraction | int]:
        """Return the `day` and `hour` of the first day on which no one has worked, plus `days_on`."""
        settings, length = self.settings, self.rules.calendar.day_hours
        days = ceil((self.latest_hour - settings.hour) / length) + days_on
        return {"day": settings.day + days, "hour": settings.hour + days * length}


class _StoredArticles(Articles[Article]):
    """The campaign's catalogue. It reads articles on demand, so it works only within the transaction."""

    def __init__(self, view: View) -> None:
        self._view, self._storage = view, view.storage

    def __getitem__(self, name_key: str) -> Article:
        listing = self._view.maybe(f"{Listing.kind}:{name_key}")
        if not isinstance(listing, Listing) or listing.gone:
            raise KeyError(name_key)
        return listing.article

    def __iter__(self) -> Iterator[str]:
        return (name_key for name_key, _ in self._storage.articles())

    def __len__(self) -> int:
        return self._storage.count_articles()

    def holding(self, parts: list[str], trade: str | None) -> Iterable[tuple[str, str]]:
        return self._storage.articles(parts, trade)

    def stating(self, word: str) -> Iterable[Article]:
        rows = self._storage.texts(Listing.kind, holding=word)
        return [cast(Listing, self._view.parse(*row)).article for row in rows]

    def values(self) -> Any:
        return self.stating("")
