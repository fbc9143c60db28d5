"""Campaign commands for jobs."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Annotated, Any

import typer

from craftwright.cli.frame import argument, command, option
from craftwright.cli.options import (
    AnyChoices,
    Bench,
    HalfDone,
    HourlyChoices,
    HourlyDice,
    Reason,
    Shaping,
    Texts,
    WorkshopChoices,
    choices_of,
    complete_article,
)
from craftwright.cli.party import Who
from craftwright.cli.session import Session, request
from craftwright.core.errors import Illegal, Refusal
from craftwright.core.lists import pairs

PANEL = "Jobs (with -c FILE)"
app = typer.Typer()

Job = Annotated[str, argument("A job's name or number.")]
Item = Annotated[str, argument("An item's name or number.")]
Workshop = Annotated[str | None, option("The workshop. By default, the best that suits.", metavar="NAME")]
Allow = Annotated[Texts, option("A source whose materials may serve, whatever it suits.", metavar="SOURCE")]
Worked = Annotated[
    str | None, option("Hours already worked on paper, and paid for.", metavar="TIME", panel="Under way")
]
OddsOnly = Annotated[bool, option("Show the odds, and start nothing.", "--odds")]


@dataclass
class Team(Bench):
    workshop: Workshop = None
    assistants: Annotated[
        Texts, option("A character or hireling who assists.", "--assistant", metavar="NAME")
    ] = None
    proxies: Annotated[Texts, option("Who supplies a secondary skill.", "--proxy", metavar="SKILL=NAME")] = (
        None
    )

    @property
    def fields(self) -> dict[str, Any]:
        return asdict(self) | {"proxies": pairs(self.proxies, "proxies", "mineralogy=Tam")}


def _begin(session: Session, odds: bool, verb: str, **fields: Any) -> None:
    if odds:
        session.show(session.open().forecast(request(verb, **fields)))
    else:
        session.do(verb, **fields)


@command(
    app,
    "start",
    "-c game.craft start Mira bow --price 100",
    "-c game.craft start Brand dagger --count 3 --assistant Tam",
    '-c game.craft start Brand "mail hauberk" --worked 900',
    panel=PANEL,
)
def start(
    who: Who,
    name: Annotated[str, argument("What to make.", autocompletion=complete_article)],
    team: Team,
    shaping: Shaping,
    half: HalfDone,
    wishes: AnyChoices,
    session: Session,
    count: Annotated[int, option("Make several, one after another.", metavar="N")] = 1,
    queue: Annotated[bool, option("Pay for it only when its turn comes.", "--queue")] = False,
    crew: Annotated[Texts, option("A hired crew, or a character, to build it.", metavar="NAME")] = None,
    smith: Annotated[str | None, option("The smith who supplies bought heads.", metavar="NAME")] = None,
    no_mint: Annotated[bool, option("Decline Mint.", "--no-mint")] = False,
    allow: Allow = None,
    worked: Worked = None,
    odds: OddsOnly = False,
) -> None:
    """Start a job, queue one, or enter a half-done one from paper."""
    design = shaping.design
    _begin(
        session,
        odds,
        "start",
        who=who,
        name=name,
        price=design.price,
        design=design.model_copy(update={"price": None}),
        count=count,
        queue=queue,
        crew=crew,
        smith=smith,
        take_mint=not no_mint,
        allow=allow,
        worked=worked,
        choices=choices_of(wishes),
        **team.fields,
        **asdict(half),
    )


@command(app, "gather", '-c game.craft gather Mira "Old wood" --hours 8', panel=PANEL)
def gather(
    who: Who,
    source: Annotated[str, argument("A natural source.")],
    hours: Annotated[str, option("How long.", metavar="TIME")],
    wishes: HourlyChoices,
    session: Session,
) -> None:
    """Start gathering materials."""
    session.do("gather", who=who, source=source, hours=hours, choices=choices_of(wishes))


@command(app, "salvage", panel=PANEL)
def salvage(who: Who, item: Item, wishes: HourlyChoices, session: Session) -> None:
    """Mark an item for salvage, which destroys it, and start on it."""
    session.do("salvage", who=who, item=item, choices=choices_of(wishes))


@command(app, "repair", "-c game.craft repair Brand spear --field", panel=PANEL)
def repair(
    who: Who,
    item: Item,
    team: Team,
    wishes: WorkshopChoices,
    session: Session,
    field: Annotated[bool, option("In the field, with no workshop.", "--field")] = False,
    odds: OddsOnly = False,
) -> None:
    """Start repairing an item."""
    _begin(
        session, odds, "repair", who=who, item=item, field=field, choices=choices_of(wishes), **team.fields
    )


@command(
    app,
    "work",
    "-c game.craft work Mira --hours 8 --dice 4,5,6,6,3,2,1,4,5,5,2,6,3,3,6,1",
    "-c game.craft work --bad-thing best",
    panel=PANEL,
)
def work(
    wishes: AnyChoices,
    dice: HourlyDice,
    session: Session,
    who: Annotated[str | None, argument("A character. By default, the whole party.")] = None,
    hours: Annotated[
        str | None, option("How long. By default, the rest of the downtime or of the jobs.", metavar="TIME")
    ] = None,
    job: Annotated[str | None, option("Work only on this job.", metavar="NAME")] = None,
    buy: Annotated[
        bool | None, option("Buy materials as needed. By default, in a friendly downtime.", "--buy/--no-buy")
    ] = None,
    virtual: Annotated[
        bool, option("Roll for those who usually roll their own.", "--virtual", panel="Dice")
    ] = False,
) -> None:
    """Work through one crafter's jobs, or everyone's, stopping only for dice, a choice or an empty purse."""
    if virtual and (dice.real or dice.dice):
        raise Illegal("The dice are real or virtual, not both.", "Leave one out.", "virtual")
    campaign = session.open()
    fields = asdict(dice) | {"real": False if virtual else dice.real or None}
    order = request(
        "work",
        who=who,
        hours=hours,
        job=job,
        buy=buy,
        choices=choices_of(wishes),
        hold_dice=session.can_ask,
        **fields,
    )
    done = campaign.do(order)
    while session.can_ask and done.prompts:
        done = session.converse(campaign, done)
        # Helpers who waited for an answer now have the rest of their time.
        if who is None and hours is None and not campaign.check(order):
            session.tell(done)
            with suppress(Refusal):
                done = campaign.do(order, part_of=done.command)
    session.tell(done)


@command(app, "answer", "-c game.craft answer Mira waste", "-c game.craft answer Brand 35", panel=PANEL)
def answer(
    who: Who,
    words: Annotated[list[str], argument("The faces, an option, “best” or “virtual”.", metavar="ANSWER")],
    session: Session,
    always: Annotated[bool, option("Keep to this choice for the rest of the job.", "--always")] = False,
) -> None:
    """Give the dice or the choice that a job waits for."""
    campaign = session.open()
    session.tell(
        session.converse(
            campaign, campaign.do(request("answer", who=who, answer=" ".join(words), always=always))
        )
    )


@command(
    app, "correct", "-c game.craft correct Mira 4,5", "-c game.craft correct Mira 6,6 --roll 12", panel=PANEL
)
def correct(
    who: Who,
    faces: Annotated[list[str], argument("What the dice really showed.")],
    session: Session,
    roll: Annotated[
        int | None, option("The roll's number in the log. By default, the last typed.", metavar="N")
    ] = None,
) -> None:
    """Correct a mistyped roll, and all that followed from it."""
    session.do("correct", who=who, dice=" ".join(faces), roll=roll)


@command(app, "odds", '-c game.craft odds bow --within "9 days"', panel=PANEL)
def odds(job: Job, wishes: AnyChoices, session: Session) -> None:
    """The odds of a job under way. A deadline or budget counts from its start."""
    session.show(session.open().forecast(job, choices_of(wishes)))


@command(app, "advise", panel=PANEL)
def advise(job: Job, wishes: AnyChoices, session: Session) -> None:
    """Advice on the choice that a job waits at."""
    session.show(session.open().advise(job, choices_of(wishes)))


@command(app, "rank", panel=PANEL)
def rank(
    who: Who,
    session: Session,
    stars: Annotated[int | None, option("A borrowed workshop's stars.", metavar="N")] = None,
) -> None:
    """What a character should make, with the hours, coin and workshops at hand."""
    session.show(session.open().rank(who, stars=stars))


@command(
    app,
    "job",
    "-c game.craft job arrows --first",
    '-c game.craft job bow --done 40 --reason "help from the bowyer"',
    panel=PANEL,
)
def edit_job(
    job: Job,
    wishes: AnyChoices,
    session: Session,
    first: Annotated[bool, option("Work on it before the others.", "--first")] = False,
    ask: Annotated[bool, option("Drop its standing choices, and ask each time.", "--ask")] = False,
    workshop: Workshop = None,
    take_mint: Annotated[bool | None, option("Whether to take Mint.", "--take-mint/--no-mint")] = None,
    allow: Allow = None,
    modifier: Annotated[int | None, option("A situational modifier to the EML.", metavar="N")] = None,
    shift: Annotated[int | None, option("Steps by which the level will shift.", metavar="N")] = None,
    done: Annotated[str | None, option("Set the work product made.", metavar="MONEY")] = None,
    worked: Annotated[str | None, option("Set the hours worked.", metavar="TIME")] = None,
    owed: Annotated[str | None, option("Set the waste still owed.", metavar="MONEY")] = None,
    reason: Reason = "",
) -> None:
    """Put a job first, change its standing choices or workshop, or adjust it."""
    choices = choices_of(wishes) if ask or wishes != AnyChoices() else None
    session.do(
        "edit-job",
        job=job,
        first=first,
        choices=choices,
        reason=reason,
        workshop=workshop,
        take_mint=take_mint,
        allow=allow,
        modifier=modifier,
        shift=shift,
        done=done,
        worked=worked,
        owed=owed,
    )


@command(app, "leave", panel=PANEL)
def leave(who: Annotated[str, argument("The assistant.")], job: Job, session: Session) -> None:
    """An assistant leaves a job before its test."""
    session.do("leave", who=who, job=job)


@command(app, "abandon", panel=PANEL)
def abandon(job: Job, session: Session) -> None:
    """Give up a job. Nothing is refunded."""
    session.do("abandon", job=job)
