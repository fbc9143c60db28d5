"""One-off jobs under the workshop rules."""

from typing import Annotated

import typer

from craftwright.app import jobs
from craftwright.app.odds import advise, forecast
from craftwright.app.play import play, play_to_choice
from craftwright.cli.asking import Player
from craftwright.cli.frame import Output, argument, command, option
from craftwright.cli.options import (
    Dice,
    Shaping,
    WorkshopChoices,
    WorkshopCrafter,
    choices_of,
    complete_article,
    read_skills,
)
from craftwright.rulesets.workshop.rules.job import WorkshopJob

app = typer.Typer(help="One-off jobs with one test, masterwork and repair.", no_args_is_help=True)

_SMITH = "--skill weaponcraft=72 --skill metalcraft=61 --skill mineralogy=48"
Article = Annotated[
    str, argument("An article: `craftwright articles` lists them.", autocompletion=complete_article)
]
InField = Annotated[bool, option("Repair in the field, with no workshop.", "--field")]
Lost = Annotated[int | None, option("For a repair: the points of quality lost.", metavar="N")]


def _job(
    article: str, crafter: WorkshopCrafter, shaping: Shaping, lost: int | None = None, field: bool = False
) -> WorkshopJob:
    skills, options = read_skills(crafter.skills), crafter.options(shaping.design)
    if lost is None and not field:
        return jobs.workshop_craft(article, skills, **options)
    return jobs.workshop_repair(article, skills, lost=1 if lost is None else lost, field=field, **options)


def _play(job: WorkshopJob, wishes: WorkshopChoices, dice: Dice, out: Output) -> None:
    choices = choices_of(wishes)
    ask = Player(choices) if out.can_ask else None
    out.show(play(job, dice=dice.dice, seed=dice.seed, real=dice.real, choices=choices, ask=ask))


@command(
    app,
    "craft",
    f"workshop craft broadsword {_SMITH} --stars 3",
    "workshop craft ring --material silver --stone pearl=8 --skill jewelcraft=60 --stars 3",
    'workshop craft "small keep" --crew 50 --skill masonry=60,woodworking=50,engineering=70,mathematics=50',
    'workshop craft "cloak pin" --trade metalwork --materials 2½d --hours 5 --skill metalcraft=61 --stars 2',
)
def craft(
    article: Article,
    crafter: WorkshopCrafter,
    shaping: Shaping,
    wishes: WorkshopChoices,
    dice: Dice,
    out: Output,
) -> None:
    """Make an article, or build a structure."""
    _play(_job(article, crafter, shaping), wishes, dice, out)


@command(
    app,
    "repair",
    "workshop repair broadsword --lost 1 --field --skill weaponcraft=34",
    f"workshop repair broadsword --lost 2 --stars 4 {_SMITH}",
)
def repair(
    article: Article,
    lost: Lost,
    crafter: WorkshopCrafter,
    shaping: Shaping,
    wishes: WorkshopChoices,
    dice: Dice,
    out: Output,
    field: InField = False,
) -> None:
    """Restore lost quality, in the field or in a workshop."""
    _play(_job(article, crafter, shaping, lost, field), wishes, dice, out)


@command(app, "odds", f'workshop odds broadsword {_SMITH} --stars 3 --fast best --within "22 days"')
def odds(
    article: Article,
    crafter: WorkshopCrafter,
    shaping: Shaping,
    wishes: WorkshopChoices,
    out: Output,
    lost: Lost = None,
    field: InField = False,
) -> None:
    """Exact odds of making an article, or of a repair (with --lost)."""
    out.show(forecast(_job(article, crafter, shaping, lost, field), choices_of(wishes)))


@command(app, "advise", f"workshop advise broadsword {_SMITH} --stars 3 --dice 35 --per-day")
def advice(
    article: Article,
    dice: Annotated[str, option("The d100 that was rolled.", metavar="FACES")],
    crafter: WorkshopCrafter,
    shaping: Shaping,
    wishes: WorkshopChoices,
    out: Output,
    lost: Lost = None,
) -> None:
    """How to split the diamonds of a roll."""
    out.show(advise(play_to_choice(_job(article, crafter, shaping, lost), dice), choices_of(wishes)))


@command(app, "rank", f"workshop rank {_SMITH} --stars 3 --days 20 --coin 2s")
def rank(
    crafter: WorkshopCrafter,
    out: Output,
    days: Annotated[str | None, option("The time at hand.", metavar="TIME")] = None,
    coin: Annotated[str | None, option("The coin at hand.", metavar="MONEY")] = None,
    fast: Annotated[str | None, option("Diamonds on speed; or best.", metavar="N")] = None,
    top: Annotated[int, option("How many to show.", metavar="N", min=1)] = 15,
) -> None:
    """What to make: the catalogue, by expected profit a day."""
    from craftwright.rulesets.workshop.odds import ranking

    out.show(
        ranking.rank(
            read_skills(crafter.skills), days=days, coin=coin, fast=fast, top=top, **crafter.options()
        )
    )
