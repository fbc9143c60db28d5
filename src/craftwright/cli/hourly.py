"""One-off jobs under the hourly rules."""

from dataclasses import dataclass
from typing import Annotated

import typer

from craftwright.app import jobs
from craftwright.app.odds import advise, forecast
from craftwright.app.play import play
from craftwright.cli.asking import Player
from craftwright.cli.frame import Output, argument, command, option
from craftwright.cli.options import (
    Conditions,
    HalfDone,
    HourlyChoices,
    HourlyCrafter,
    HourlyDice,
    Price,
    choices_of,
)
from craftwright.core.errors import Illegal
from craftwright.rulesets.hourly.rules.job import HourlyJob

app = typer.Typer(help="One-off jobs with a roll for each hour.", no_args_is_help=True)

Name = Annotated[str, argument("Any label for the item.")]
Log = Annotated[bool, option("Show every hour.", "--log", panel="Output")]


def _play(job: HourlyJob, wishes: HourlyChoices, dice: HourlyDice, log: bool, out: Output) -> None:
    choices = choices_of(wishes)
    player = Player(choices)
    with player.seated():
        result = play(
            job,
            dice=dice.dice,
            outcomes=dice.outcomes,
            seed=dice.seed,
            real=dice.real,
            choices=choices,
            ask=player if out.can_ask else None,
            watch=player.watch,
            log=log,
        )
    out.show(result)


def _craft(
    name: str, price: str | None, crafter: HourlyCrafter, half: HalfDone, take_mint: bool = True
) -> HourlyJob:
    return jobs.hourly_craft(
        name,
        price,
        edu=crafter.edu,
        dex=crafter.dex,
        done=half.done or 0,
        excelled=half.excelled,
        marred=half.marred,
        take_mint=take_mint,
        **crafter.options,
    )


@dataclass
class Task:
    """Crafting, or with a condition salvage, or with hours gathering."""

    name: Name = "Item"
    price: Price = None
    condition: Conditions = None
    gathering: Annotated[str | None, option("For gathering: how long.", "--gather", metavar="TIME")] = None

    def job(self, crafter: HourlyCrafter, half: HalfDone) -> HourlyJob:
        if (self.gathering and (self.price or self.condition)) or (
            (self.gathering or self.condition) and half != HalfDone()
        ):
            raise Illegal(
                "Those options belong to different jobs.",
                "Give a price to craft, a condition too to salvage, or hours to gather.",
            )
        if self.gathering:
            return jobs.hourly_gather(self.gathering, edu=crafter.edu, dex=crafter.dex, **crafter.options)
        if self.condition:
            return jobs.hourly_salvage(
                self.name, self.price, self.condition, edu=crafter.edu, dex=crafter.dex, **crafter.options
            )
        return _craft(self.name, self.price, crafter, half)


@command(
    app,
    "craft",
    "hourly craft bow --price 100 --edu 1 --dex 2",
    "hourly craft knife --price 2sp --edu 1 --dex 1 --real",
)
def craft(
    name: Name,
    crafter: HourlyCrafter,
    half: HalfDone,
    wishes: HourlyChoices,
    dice: HourlyDice,
    out: Output,
    price: Price = None,
    no_mint: Annotated[bool, option("Decline Mint.", "--no-mint")] = False,
    log: Log = False,
) -> None:
    """Craft an item."""
    _play(_craft(name, price, crafter, half, not no_mint), wishes, dice, log, out)


@command(app, "gather", 'hourly gather --hours "2 days" --edu 0 --dex 1')
def gather(
    hours: Annotated[str, option("How long, like 8 or “2 days”.", metavar="TIME")],
    crafter: HourlyCrafter,
    wishes: HourlyChoices,
    dice: HourlyDice,
    out: Output,
    log: Log = False,
) -> None:
    """Gather materials from a natural source."""
    _play(
        jobs.hourly_gather(hours, edu=crafter.edu, dex=crafter.dex, **crafter.options), wishes, dice, log, out
    )


@command(app, "salvage", "hourly salvage sword --price 300 --condition dented --edu 1 --dex 2")
def salvage(
    name: Name,
    condition: Conditions,
    crafter: HourlyCrafter,
    wishes: HourlyChoices,
    dice: HourlyDice,
    out: Output,
    price: Price = None,
    log: Log = False,
) -> None:
    """Recover materials from an object."""
    _play(Task(name, price, condition).job(crafter, HalfDone()), wishes, dice, log, out)


@command(
    app,
    "odds",
    'hourly odds bow --price 100 --edu 1 --dex 2 --within "9 days"',
    "hourly odds sword --price 300 --condition dented --edu 1 --dex 2",
    "hourly odds --gather 16 --edu 0 --dex 1",
)
def odds(
    task: Task,
    crafter: HourlyCrafter,
    half: HalfDone,
    wishes: HourlyChoices,
    out: Output,
    full: Annotated[
        bool, option("With --json, add the whole distributions.", "--full", panel="Output")
    ] = False,
) -> None:
    """Exact odds of crafting, of salvage (with --condition) or of gathering."""
    report = forecast(task.job(crafter, half), choices_of(wishes))
    spreads = {"hours": report.hours, "cost": report.cost, "gained": report.gained} if full else {}
    out.show(
        report,
        **{
            f"p_{name}": dict(zip(map(int, d.values), d.chances, strict=True))
            for name, d in spreads.items()
            if d
        },
    )


@command(app, "advise", "hourly advise bow --price 100 --done 60 --edu 1 --dex 2 --within 30 --mint")
def advice(
    task: Task,
    crafter: HourlyCrafter,
    half: HalfDone,
    wishes: HourlyChoices,
    out: Output,
) -> None:
    """Which Bad Thing to take now. A deadline or budget counts from now."""
    out.show(advise(task.job(crafter, half), choices_of(wishes)))
