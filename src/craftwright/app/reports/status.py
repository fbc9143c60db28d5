"""Where the party stands: coin, stock, hours and jobs, and what waits on whom."""

from itertools import groupby
from typing import Any

from pydantic import Field

from craftwright.app.outfit.lines import WishListStatus
from craftwright.app.previews.preview_lines import Effect
from craftwright.app.reports.timeline import TEXT_KEY, Timeline, timeline_table
from craftwright.campaign.goods.market import market_text
from craftwright.campaign.state.records import JobRecord, Market
from craftwright.campaign.state.view import View
from craftwright.campaign.work.job_history import ReturnedTime
from craftwright.campaign.work.orders import question
from craftwright.core.calendar import show_hours
from craftwright.core.card import Card, Figure, Table, bullets, with_rows
from craftwright.core.dates import Dates
from craftwright.core.errors import listed
from craftwright.core.model import Model, Number, Report
from craftwright.core.numbers import show
from craftwright.engine.driver import Question, question_fields
from craftwright.engine.rules import Rules
from craftwright.engine.timing import Timing
from craftwright.rulesets.combined import CampaignFacts, CharacterFacts


class Prompt(Question):
    """A question that a job has stopped at. Answer it with its `id`."""

    id: str
    who: str
    name: str
    job: str
    job_title: str

    def __str__(self) -> str:
        options = f" ({', '.join(self.options)})" if self.kind == "choice" else ""
        return f"{self.name}, {self.job_title}: {self.question}{options}"


def prompt_of(view: View, record: JobRecord) -> Prompt | None:
    """Return the question that a job is waiting at, if any."""
    if not (record.prompt and (need := question(view, record))):
        return None
    asked = question_fields(view.bench.ruleset, view.bench.job(view, record), need)
    name = view.name(record.owner)
    asked |= {"job": record.id, "job_title": record.title}
    return Prompt(id=record.prompt, who=record.owner, name=name, **asked)


class JobStatus(Model):
    """A job. `finish_day` is its median end day. That and `p_done` are copied from its `timing`."""

    id: str
    number: int
    name: str
    fraction: float
    progress: str
    queued: bool
    helpers: dict[str, str]
    waits: str | None
    prompt: Prompt | None
    forecast: str | None = None
    mean_hours_left: float | None = None
    mean_cost_left: float | None = None
    finish_day: int | None = None
    p_done: float | None = None
    timing: Timing | None = None

    @property
    def ending(self) -> str:
        return " ".join(self.timing.lines) if self.timing else ""

    @property
    def ending_as_last(self) -> str:
        """The `ending`, worded for the last of a run of like jobs."""
        if self.ending.startswith("It "):
            return f"The last one {self.ending.removeprefix('It ')}"
        return f"For the last one: {self.ending}"


class Helping(Model):
    """Someone else's job that a character has agreed to help with."""

    job: str
    title: str
    crafter: str
    hours_booked: Number

    def __str__(self) -> str:
        booked = f", with up to {show_hours(self.hours_booked)} booked" if self.hours_booked else ""
        return f"Helps {self.crafter} with {self.title}{booked}."


class HolderStatus(Model):
    """What someone holds. `restricted` is the part of `materials` that suits only some items, by source."""

    id: str
    name: str
    coin: Number
    materials: Number
    restricted: dict[str, Number]

    def stock_text(self, rules: Rules) -> str:
        parts = [f"{rules.coins.show(amount)} from {source}" for source, amount in self.restricted.items()]
        return rules.coins.show(self.materials) + (f" ({listed(parts)})" if parts else "")


class CharacterStatus(CharacterFacts, HolderStatus):
    number: int
    hours_worked: Number
    hours_left: Number | None
    hours_booked: Number
    day_hours: int
    day: int
    real_dice: bool
    abilities: str
    marks: list[str]
    jobs: list[JobStatus]
    helping: list[Helping]
    queue: str | None = None
    queue_hours: float = 0
    queue_cost: float = 0
    queue_fits: bool = True

    @property
    def rows(self) -> list[list[JobStatus]]:
        """The jobs in rows. Identical jobs that are queued one after another share a row."""

        def likeness(job: JobStatus) -> object:
            if not job.queued or job.waits:
                return job.id
            return job.name, job.helpers, job.timing and job.timing.deadline_day

        return [list(run) for _, run in groupby(self.jobs, likeness)]


class ProposalStatus(Model):
    """An open proposal. `detail` is its `summary` and then its `lines`, which list what it will do.

    `shares` and `notes` say the same person by person, as in a preview.
    Give its `terms` to `approve`, to agree only to what was shown.
    """

    id: str
    number: int
    by: str
    summary: str
    lines: list[str]
    shares: list[Effect]
    notes: list[str]
    detail: str
    needs: tuple[str, ...]
    waits_for: str
    price: str | float | None
    terms: str = ""
    plain_summary: str = Field(default="", exclude=True)


class ProposalAnswer(Model):
    """What became of a proposal, shown to the seats in `to` until each dismisses it by its `entry`."""

    id: str
    number: int
    text: str
    to: tuple[str, ...]
    entry: int
    lapsed: bool = False


class ArtisanStatus(Model):
    """An artisan. `fee` is a share of the price, and `free_from` the day they could begin for you."""

    id: str
    number: int
    name: str
    abilities: str
    fee: Number
    free_from: int
    town: str | None = None


class TownStatus(Model):
    """A town. `has` names its own workshops, sources and artisans, and `market` is its own too."""

    id: str
    number: int
    name: str
    is_here: bool
    friendly: bool
    tools: bool
    conditions: str
    market: Market | None
    has: list[str]


class OnOrder(Model):
    """An item that is with an artisan."""

    item: str
    title: str
    owner_name: str
    due: int
    state: str


class DeliveryNews(Model):
    """An item that an artisan has delivered, shown to the seat `to` until they dismiss it by its `entry`."""

    id: str
    item: str
    text: str
    day: int
    to: str
    entry: int


class Status(CampaignFacts, Report):
    """A campaign as it stands. `version` rises with every change to it."""

    name: str
    ruleset: str
    pack: str
    version: int
    day: int
    date: str
    dates: Dates
    downtime: str | None
    downtime_number: int
    downtimes: int
    virtual_only: bool
    free_time: bool = False
    loose_ends: list[str] = []
    town: str | None = None
    towns: list[TownStatus] = []
    market: Market | None = None
    market_everywhere: Market | None = None
    characters: list[CharacterStatus]
    stash: HolderStatus
    proposals: list[ProposalStatus]
    answers: list[ProposalAnswer] = []
    wishes: WishListStatus | None = None
    artisans: list[ArtisanStatus] = []
    artisans_elsewhere: list[ArtisanStatus] = []
    on_order: list[OnOrder] = []
    deliveries: list[DeliveryNews] = []
    returned_time: list[ReturnedTime] = []
    timeline: Timeline | None = None
    rules: Any = Field(exclude=True, repr=False)
    keeps_stock: bool = Field(exclude=True, repr=False)

    @property
    def prompts(self) -> list[Prompt]:
        return [job.prompt for character in self.characters for job in character.jobs if job.prompt]

    def must_buy(self, who: str | None = None) -> bool:
        """Say whether someone must buy materials before they can work.

        Args:
            who: A character's id. By default, everyone is considered.

        Returns:
            True if they have a job and coin but no materials. It is always False in a downtime.
        """
        if self.downtime or not self.keeps_stock:
            return False
        return any(c.jobs and c.coin and not c.materials for c in self.characters if who in (None, c.id))


def _job_row(crafter: CharacterStatus, row: list[JobStatus]) -> tuple[str, ...]:
    job, people = row[0], listed([crafter.name, *row[0].helpers.values()])
    title = f"{job.name} #{job.number}"
    if row[1:]:
        title = f"{len(row)} × {title}–{row[-1].number}"
    ending = row[-1].ending_as_last if row[1:] and row[-1].ending else job.ending
    forecast = " ".join(filter(None, [job.forecast, ending]))
    return title, people, "queued" if job.queued else job.progress, forecast


def _queue_lines(character: CharacterStatus) -> list[str]:
    lines = [character.queue] if character.queue else []
    more = len(character.helping) - 3
    return [*lines, *map(str, character.helping[:3]), *([f"Helps with {more} more."] if more > 0 else [])]


def _towns_table(towns: list[TownStatus]) -> Table:
    """Return a row for each town, with what it has."""
    rows = []
    for town in towns:
        notes = ", ".join(filter(None, ["the party is here" if town.is_here else "", town.conditions]))
        has = [*town.has, *([f"a market that {market_text(town.market)}"] if town.market else [])]
        rows.append((f"{town.name} ({notes})" if notes else town.name, listed(has) or "nothing of its own"))
    return Table("Towns", ("Town", "Has"), tuple(rows))


def status_card(status: Status, seat: str, abilities: str, more: list[Table]) -> Card:
    rules, stash, dates = status.rules, status.stash, status.dates
    downtime = f"Downtime: {status.downtime}" if status.downtime else "No downtime is open"
    lead = f"{dates.heading(status.day)}. {downtime}."
    if status.town and not status.downtime:
        lead += f" The party is in {status.town}."
    if not status.characters:
        return Card(status.name, lead, notes=("No one is here yet. Add a character.",))
    stock = ["Materials"] if status.keeps_stock else []
    people = tuple(
        (
            ", ".join([c.name, *c.marks]),
            c.abilities,
            rules.coins.show(c.coin),
            *(c.stock_text(rules) for _ in stock),
            show_hours(c.hours_worked),
            dates.cell(c.day) if c.hours_left is None else show_hours(c.hours_left),
        )
        for c in status.characters
    )
    job_rows = tuple(_job_row(c, row) for c in status.characters for row in c.rows)
    queues = [(c.name, line) for c in status.characters for line in _queue_lines(c)]
    reasons = (
        (c.name, j.prompt.question if j.prompt else j.waits) for c in status.characters for j in c.jobs
    )
    waiting = [(name, reason) for name, reason in reasons if reason]
    for proposal in status.proposals:
        waiting.append((proposal.waits_for, f"Proposal {proposal.number}: {proposal.summary}"))
        waiting += [("", line) for line in proposal.lines]
    artisans = tuple(
        (a.name, a.abilities, f"{show(a.fee)} × price", dates.show(a.free_from)) for a in status.artisans
    )
    on_order = tuple((each.title, each.owner_name, each.state) for each in status.on_order)
    answers = tuple((str(a.number), a.text) for a in status.answers if seat in a.to)
    head = "Name", abilities, "Coin", *stock, "Worked", "Left" if status.downtime else dates.column
    tables = [
        Table("Party", head, people),
        *([timeline_table(status.timeline, dates)] if status.timeline else []),
        Table("Jobs", ("Job", "Crafter", "Progress", "Forecast"), job_rows),
        Table("Queues", ("Who", "Work"), tuple(queues)),
        Table("Waiting", ("Who", "For"), tuple(waiting)),
        Table("Answers", ("Proposal", "Answer"), answers),
        _towns_table(status.towns),
        *more,
        Table("Artisans", ("Name", abilities, "Fee", "Free from"), artisans),
        Table("On order", ("Item", "For", "State"), on_order),
        bullets("Time back", (news.text for news in status.returned_time if news.to == seat)),
        bullets("Delivered", (news.text for news in status.deliveries if news.to == seat)),
    ]
    holds = [rules.coins.show(stash.coin)] if stash.coin else []
    holds += [f"{stash.stock_text(rules)} of materials"] if stash.materials else []
    facts = [Figure("Party stash", listed(holds))] if holds else []
    if status.wishes:
        facts.append(Figure("Wish list", str(status.wishes)))
    if status.market:
        facts.append(Figure("Market", market_text(status.market)))
    notes = (TEXT_KEY,) if status.timeline else ()
    return Card(status.name, lead, tuple(facts), tables=with_rows(*tables), notes=notes)
