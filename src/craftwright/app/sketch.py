"""A one-off job as one request, the way that a form or a bot sends it."""

from typing import Literal

from pydantic import Field

from craftwright.app import jobs
from craftwright.core.errors import Malformed
from craftwright.core.model import Amount, Label, Request, Words
from craftwright.engine.choices import Choices, Job
from craftwright.engine.pack import Ruleset
from craftwright.rulesets.workshop.design import Design


class Sketch(Request):
    """The fields are the options of the one-off commands."""

    rules: Ruleset
    activity: Literal["craft", "gather", "salvage", "repair"] = "craft"
    name: Label = "Item"
    choices: Choices = Field(default_factory=Choices)
    price: Amount | None = None

    edu: int | None = None
    dex: int | None = None
    downtime: bool = False
    preset: Label | None = None
    bands: Words = ()
    hours: Amount | None = None
    condition: Words = ("intact",)
    done: Amount = 0
    excelled: bool = False
    marred: bool = False

    skills: dict[Label, int] = {}
    stars: int | None = None
    assistants: tuple[int, ...] = ()
    proxies: dict[Label, int] = {}
    crew: int | None = None
    modifier: int = 0
    shift: int = 0
    lost: int = 1
    field: bool = False
    design: Design = Field(default_factory=Design)

    def job(self) -> Job:
        wrong = ("repair",) if self.rules == "hourly" else ("gather", "salvage")
        if self.activity in wrong:
            raise Malformed(
                f"The {self.rules} rules have no {self.activity}.", "Choose other work.", "activity"
            )
        return self._hourly() if self.rules == "hourly" else self._workshop()

    def _hourly(self) -> Job:
        if self.edu is None or self.dex is None:
            raise Malformed(
                "The crafter needs an EDU and a DEX.", "Give both.", "edu" if self.edu is None else "dex"
            )
        options = jobs.HourlyOptions(downtime=self.downtime, preset=self.preset, bands=",".join(self.bands))
        if self.activity == "gather":
            return jobs.hourly_gather(self.hours or 0, edu=self.edu, dex=self.dex, **options)
        if self.activity == "salvage":
            return jobs.hourly_salvage(
                self.name, self.price, self.condition, edu=self.edu, dex=self.dex, **options
            )
        return jobs.hourly_craft(
            self.name,
            self.price,
            edu=self.edu,
            dex=self.dex,
            done=self.done,
            excelled=self.excelled,
            marred=self.marred,
            **options,
        )

    def _workshop(self) -> Job:
        options = jobs.WorkshopOptions(
            stars=self.stars,
            assistants=self.assistants,
            proxies=self.proxies,
            crew=() if self.crew is None else self.crew,
            modifier=self.modifier,
            shift=self.shift,
            design=self.design
            if self.price is None
            else self.design.model_copy(update={"price": self.price}),
        )
        if self.activity == "repair":
            return jobs.workshop_repair(self.name, self.skills, lost=self.lost, field=self.field, **options)
        return jobs.workshop_craft(self.name, self.skills, **options)
