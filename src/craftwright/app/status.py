"""Where the party stands: coin, stock, hours and jobs, and what waits on whom."""

from typing import Literal

from pydantic import Field, InstanceOf

from craftwright.campaign.records import Hireling, Source, Workshop
from craftwright.core.card import Card, Figure, Table
from craftwright.core.errors import listed
from craftwright.core.model import Model, Number, Report
from craftwright.core.numbers import counted, show, signed
from craftwright.engine.pack import Rules
from craftwright.rulesets.hourly.rules.figures import HourlyRules
from craftwright.rulesets.workshop.rules.figures import WorkshopRules


class Prompt(Model):
    """A question that a job has stopped at. Answer it with its `id`."""

    id: str
    who: str
    name: str
    job: str
    job_title: str
    kind: Literal["roll", "choice"]
    purpose: str
    question: str
    working: tuple[Figure, ...] = ()
    count: int = 0
    sides: int = 0
    options: tuple[str, ...] = ()


class JobStatus(Model):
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


class HolderStatus(Model):
    """`materials` is all the stock; `restricted` the part that suits only some items, by source."""

    id: str
    name: str
    coin: Number
    materials: Number
    restricted: dict[str, Number]


class CharacterStatus(HolderStatus):
    number: int
    hours_worked: Number
    hours_left: Number | None
    day: int
    edu: int | None
    dex: int | None
    skills: dict[str, int]
    slight: int
    favour: int
    tools_owed: int
    real_dice: bool
    jobs: list[JobStatus]

    @property
    def abilities(self) -> str:
        if self.edu is not None and self.dex is not None:
            return f"EDU {signed(self.edu)}, DEX {signed(self.dex)}"
        best = sorted(self.skills, key=self.skills.__getitem__, reverse=True)
        return ", ".join(
            [f"{name} {self.skills[name]}" for name in best[:4]] + [f"{len(best) - 4} more"] * bool(best[4:])
        )

    @property
    def marks(self) -> list[str]:
        marks = [counted(n, name) for n, name in ((self.slight, "slight"), (self.favour, "favour")) if n]
        return marks + ["damaged tools"] * bool(self.tools_owed)


class ProposalStatus(Model):
    id: str
    number: int
    by: str
    detail: str
    needs: tuple[str, ...]
    waits_for: str
    price: str | float | None


class Status(Report):
    """`version` rises with every change to the campaign."""

    name: str
    ruleset: str
    pack: str
    version: int
    day: int
    downtime: str | None
    downtimes: int
    fate: bool
    virtual_only: bool
    characters: list[CharacterStatus]
    stash: HolderStatus
    proposals: list[ProposalStatus]
    workshops: list[Workshop]
    sources: list[Source]
    hirelings: list[Hireling]
    rules: InstanceOf[HourlyRules] | InstanceOf[WorkshopRules] = Field(exclude=True, repr=False)

    @property
    def prompts(self) -> list[Prompt]:
        return [job.prompt for character in self.characters for job in character.jobs if job.prompt]


def status_card(status: Status) -> Card:
    rules = status.rules
    coins, stats = rules.coins, status.ruleset == "hourly"
    lead = f"Day {status.day}. " + (
        f"Downtime: {status.downtime}." if status.downtime else "No downtime is open."
    )
    if not status.characters:
        return Card(status.name, lead, notes=("No one is here yet. Add a character.",))
    head = (
        "Name",
        "Stats" if stats else "Skills",
        "Coin",
        *(["Materials"] * stats),
        "Worked",
        "Left" if status.downtime else "Day",
    )
    people = tuple(
        (
            ", ".join([c.name, *c.marks]),
            c.abilities,
            coins.show(c.coin),
            *([stock_text(c, rules)] * stats),
            f"{show(c.hours_worked)} h",
            str(c.day) if c.hours_left is None else f"{show(c.hours_left)} h",
        )
        for c in status.characters
    )
    jobs = [(c, job) for c in status.characters for job in c.jobs]
    lists = {
        ("Party", head): people,
        ("Jobs", ("Job", "Crafter", "Progress", "Forecast")): tuple(
            (
                f"{j.name} #{j.number}",
                listed([c.name, *j.helpers.values()]),
                "queued" if j.queued else j.progress,
                j.forecast or "",
            )
            for c, j in jobs
        ),
        ("Waiting", ("Who", "For")): tuple(
            (c.name, j.prompt.question if j.prompt else j.waits or "") for c, j in jobs if j.prompt or j.waits
        )
        + tuple((p.waits_for, f"Proposal {p.number}: {p.detail}") for p in status.proposals),
        ("Workshops", ("Name", "Stars", "Kind")): tuple(
            (w.name, str(w.stars), listed(w.kinds) or "general") for w in status.workshops
        ),
        ("Sources", ("Name", "Suits", "In the community")): tuple(
            (s.name, listed(s.suits) or "anything", "yes" if s.in_community else "no") for s in status.sources
        ),
        ("Hirelings", ("Name", "ML", "Count", "Wage a day")): tuple(
            (h.name, str(h.ml), str(h.count), coins.show(h.wage)) for h in status.hirelings
        ),
    }
    stash = status.stash
    holds = [coins.show(stash.coin)] * bool(stash.coin) + [f"{stock_text(stash, rules)} of materials"] * bool(
        stash.materials
    )
    facts = (Figure("Party stash", listed(holds)),) if holds else ()
    return Card(
        status.name, lead, facts, tables=tuple(Table(*key, rows) for key, rows in lists.items() if rows)
    )


def stock_text(holder: HolderStatus, rules: Rules) -> str:
    parts = [f"{rules.coins.show(amount)} from {source}" for source, amount in holder.restricted.items()]
    return rules.coins.show(holder.materials) + (f" ({listed(parts)})" if parts else "")
