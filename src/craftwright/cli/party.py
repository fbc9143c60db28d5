"""Campaign commands for people, places and time."""

from typing import Annotated

import typer

from craftwright.cli.frame import argument, command, option
from craftwright.cli.options import Reason, Skills, Texts, read_skills
from craftwright.cli.session import Session
from craftwright.core.lists import entries

PANEL = "People, places and time (with -c FILE)"
app = typer.Typer()
characters = typer.Typer(help="Add, change or retire a character.", no_args_is_help=True)
hirelings = typer.Typer(help="Change or dismiss a hireling.", no_args_is_help=True)
shops = typer.Typer(help="Add, change or remove a workshop.", no_args_is_help=True)
sources = typer.Typer(help="Add, change or remove a natural source.", no_args_is_help=True)
downtime = typer.Typer(help="Open or close a downtime.", no_args_is_help=True)
for title, group in {
    "character": characters,
    "hireling": hirelings,
    "shop": shops,
    "source": sources,
    "downtime": downtime,
}.items():
    app.add_typer(group, name=title, rich_help_panel=PANEL)

Name = Annotated[str, argument("The name.")]
Who = Annotated[str, argument("A character.")]
Holder = Annotated[str, argument("A character, or “stash”.")]
Rename = Annotated[str | None, option("A new name.", "--name", metavar="NAME")]
Stat = Annotated[int | None, option("Under the hourly rules.", metavar="N")]
RealDice = Annotated[
    bool | None, option("Whether this player rolls their own dice.", "--real-dice/--virtual-dice")
]
Stars = Annotated[int | None, option("1 to 5.", metavar="N")]
Kinds = Annotated[
    Texts, option("A skill that it is fitted for, like weaponcraft.", "--kind", metavar="SKILL")
]
Suits = Annotated[
    Texts, option("What its materials serve, like bow,staff. By default, anything.", metavar="LIST")
]
InCommunity = Annotated[
    bool | None, option("Whether gathering there counts as in the community.", "--in-community/--outside")
]
Days = Annotated[str, argument("How long, like 14 or “3 weeks”.")]
Money = Annotated[str | None, option("As players write it.", metavar="MONEY")]
Change = Annotated[str | None, option("So much more, or less: +5sp, -20.", metavar="±MONEY")]
Mastery = Annotated[int | None, option("Their Mastery Level in the work that they do.", metavar="ML")]
Wage = Annotated[str | None, option("Paid for each day, to each.", metavar="MONEY")]


@command(
    characters,
    "add",
    "-c game.craft character add Mira --edu 1 --dex 2 --coin 5gp --materials 300",
    "-c game.craft character add Brand --skill weaponcraft=72,metalcraft=61 --coin £2",
)
def add_character(
    name: Name,
    session: Session,
    edu: Stat = None,
    dex: Stat = None,
    skills: Skills = None,
    coin: Money = None,
    materials: Money = None,
    real_dice: RealDice = None,
) -> None:
    """Add a character."""
    session.do(
        "add-character",
        name=name,
        edu=edu,
        dex=dex,
        skills=read_skills(skills),
        coin=coin,
        materials=materials,
        real_dice=real_dice,
    )


@command(characters, "edit", "-c game.craft character edit Brand --skill weaponcraft=75")
def edit_character(
    who: Who,
    session: Session,
    name: Rename = None,
    edu: Stat = None,
    dex: Stat = None,
    skills: Skills = None,
    real_dice: RealDice = None,
    reason: Reason = "",
) -> None:
    """Rename a character, or change stats or skills. An ML of 0 removes a skill."""
    session.do(
        "edit-character",
        who=who,
        name=name,
        edu=edu,
        dex=dex,
        skills=read_skills(skills),
        real_dice=real_dice,
        reason=reason,
    )


def _add_remove(group: typer.Typer, kind: str) -> None:
    @command(group, "remove")
    def remove(name: Name, session: Session) -> None:
        """Remove one from play. The log keeps it."""
        session.do("remove", **{kind: name})


@command(
    app,
    "adjust",
    '-c game.craft adjust Mira --coin +2gp --favour 1 --reason "the reeve\'s thanks"',
    panel=PANEL,
)
def adjust(
    who: Holder,
    reason: Reason,
    session: Session,
    coin: Change = None,
    materials: Change = None,
    source: Annotated[str | None, option("The source whose materials change.", metavar="NAME")] = None,
    hours: Annotated[
        str | None, option("Hours spent on something else (+), or given back (-).", metavar="±TIME")
    ] = None,
    slight: Annotated[int | None, option("Set the slights on the next roll.", metavar="N")] = None,
    favour: Annotated[int | None, option("Set the favours on the next roll.", metavar="N")] = None,
    tools_damaged: Annotated[
        bool | None, option("The state of their tools.", "--tools-damaged/--tools-sound")
    ] = None,
) -> None:
    """The GM's word on coin, materials, hours, slight, favour or tools."""
    session.do(
        "adjust",
        who=who,
        reason=reason,
        coin=coin,
        materials=materials,
        source=source,
        hours=hours,
        slight=slight,
        favour=favour,
        tools_damaged=tools_damaged,
    )


@command(
    app,
    "hire",
    "-c game.craft hire Tam --ml 55 --wage 3d",
    "-c game.craft hire Masons --ml 60 --wage 4d --count 50",
    panel=PANEL,
)
def hire(
    name: Name,
    ml: Mastery,
    wage: Wage,
    session: Session,
    count: Annotated[int, option("How many, for a crew.", metavar="N")] = 1,
) -> None:
    """Hire an assistant, a smith or a crew, to name when a job starts."""
    session.do("hire", name=name, ml=ml, wage=wage, count=count)


@command(hirelings, "edit")
def edit_hireling(
    hireling: Name, session: Session, name: Rename = None, ml: Mastery = None, wage: Wage = None
) -> None:
    """Change a hireling's name, ML or wage."""
    session.do("edit-hireling", hireling=hireling, name=name, ml=ml, wage=wage)


@command(shops, "add", '-c game.craft shop add "The forge" --stars 3 --kind weaponcraft')
def add_workshop(name: Name, stars: Stars, session: Session, kinds: Kinds = None) -> None:
    """Add a workshop."""
    session.do("add-workshop", name=name, stars=stars, kinds=entries(kinds))


@command(shops, "edit")
def edit_workshop(
    workshop: Name, session: Session, name: Rename = None, stars: Stars = None, kinds: Kinds = None
) -> None:
    """Change a workshop."""
    session.do("edit-workshop", workshop=workshop, name=name, stars=stars, kinds=kinds and entries(kinds))


@command(sources, "add", '-c game.craft source add "Old wood" --suits bow,staff --in-community')
def add_source(name: Name, session: Session, suits: Suits = None, in_community: InCommunity = None) -> None:
    """Add a natural source of materials."""
    session.do("add-source", name=name, suits=entries(suits), in_community=in_community)


@command(sources, "edit")
def edit_source(
    source: Name, session: Session, name: Rename = None, suits: Suits = None, in_community: InCommunity = None
) -> None:
    """Change a source."""
    session.do(
        "edit-source", source=source, name=name, suits=suits and entries(suits), in_community=in_community
    )


for kind, group in {
    "character": characters,
    "hireling": hirelings,
    "workshop": shops,
    "source": sources,
}.items():
    _add_remove(group, kind)


@command(downtime, "open", '-c game.craft downtime open "3 weeks" --place Millbrook --friendly --tools')
def open_downtime(
    days: Days,
    session: Session,
    place: Annotated[str, option("Where it is spent.", metavar="NAME")] = "",
    friendly: Annotated[
        bool, option("A friendly community, where materials are sold.", "--friendly")
    ] = False,
    tools: Annotated[bool, option("Proper tools are at hand.", "--tools")] = False,
    workshops: Annotated[
        Texts, option("A workshop at hand. By default, all are.", "--workshop", metavar="NAME")
    ] = None,
    no_workshops: Annotated[bool, option("No workshop is at hand.", "--no-workshops")] = False,
) -> None:
    """Open so many days of downtime."""
    session.do(
        "open-downtime",
        days=days,
        place=place,
        friendly=friendly,
        tools=tools,
        workshops=[] if no_workshops else workshops or None,
    )


@command(downtime, "close")
def close_downtime(session: Session) -> None:
    """Close the downtime. Unused hours are lost."""
    session.do("close-downtime")


@command(app, "pass", "-c game.craft pass 10", panel=PANEL)
def pass_time(days: Days, session: Session) -> None:
    """Move the calendar on by days in which no one works."""
    session.do("pass-time", days=days)


@command(app, "configure", panel=PANEL)
def configure(
    session: Session,
    name: Rename = None,
    fate: Annotated[bool | None, option("Whether each test stops for a shift.", "--fate/--no-fate")] = None,
    virtual_only: Annotated[
        bool | None, option("Whether players on the web must use virtual dice.", "--virtual-only/--any-dice")
    ] = None,
) -> None:
    """Change the campaign's name or settings."""
    session.do("configure", name=name, fate=fate, virtual_only=virtual_only)


Number = Annotated[str, argument("Its number, from `status`.")]


@command(app, "approve", panel=PANEL)
def approve(proposal: Number, session: Session, price: Money = None) -> None:
    """Agree to a player's proposal, at its price or at yours."""
    session.do("approve", proposal=proposal, price=price)


@command(app, "decline", panel=PANEL)
def decline(proposal: Number, session: Session) -> None:
    """Turn a player's proposal down."""
    session.do("decline", proposal=proposal)
