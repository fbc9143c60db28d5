"""Commands for the campaign as a whole: its file, its status and its log."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from craftwright.cli.frame import Output, argument, command, option
from craftwright.cli.options import PackFile
from craftwright.cli.session import Session
from craftwright.core.card import Card
from craftwright.core.files import creating
from craftwright.core.model import Report

PANEL = "The campaign's record (with -c FILE)"
app = typer.Typer()

NewFile = Annotated[Path, argument("The campaign file to make.")]
Ruleset = Annotated[
    str, option("hourly or workshop.", metavar="NAME", autocompletion=lambda: ["hourly", "workshop"])
]
ByWho = Annotated[str | None, option("Only this character.", "--character", "--who", metavar="NAME")]
ByJob = Annotated[str | None, option("Only this job.", metavar="NAME")]
ByDay = Annotated[int | None, option("Only this day.", metavar="N")]
Number = Annotated[int | None, argument("A command's number in the log. By default, the last.")]


@command(app, "new", "new game.craft --rules hourly", panel=PANEL)
def new(
    file: NewFile,
    rules: Ruleset,
    out: Output,
    pack: PackFile = None,
    name: Annotated[str | None, option("The campaign's name.", metavar="TEXT")] = None,
    preset: Annotated[str | None, option("The hourly dice: 2d6 or 2d10.", metavar="DICE")] = None,
    bands: Annotated[
        str, option("The lowest total of each outcome from failure up.", metavar="5,7,10,12")
    ] = "",
) -> None:
    """Make a campaign file."""
    from craftwright.app.campaign import Campaign

    chosen = Campaign.new(file, rules, name=name, pack=pack, preset=preset, bands=bands).rules
    crafter, notes = "Brand --skill weaponcraft=72 --coin 10s", list[str]()
    if chosen.ruleset == "hourly":
        crafter = "Mira --edu 1 --dex 2 --coin 500 --materials 300"
        dice = chosen.presets[chosen.preset]
        if not (bands or pack):
            notes.append(
                f"The dice ({dice.dice}, bands {','.join(map(str, dice.bands))}) are our "
                "assumption: --bands or a pack sets your table's own."
            )
    lead = f"Next: craftwright -c {file} character add {crafter}"
    out.show(
        Report(card=Card(f"Made {file}, under the {chosen.ruleset} rules.", lead, notes=tuple(notes))),
        file=str(file),
    )


@command(app, "status", panel=PANEL)
def status(session: Session) -> None:
    """Everyone's coin, stock, hours and jobs, with forecasts."""
    session.show(session.open().status())


@command(app, "log", "-c game.craft log --character Mira --day 3", "-c game.craft log --money", panel=PANEL)
def log(
    session: Session,
    who: ByWho = None,
    job: ByJob = None,
    day: ByDay = None,
    money: Annotated[bool, option("Where did the money go?", "--money")] = False,
    limit: Annotated[int, option("How many of the latest events. By default, 40.", metavar="N")] = 40,
    everything: Annotated[bool, option("Every event.", "--all")] = False,
) -> None:
    """What has happened, and where the money went."""
    campaign = session.open()
    if money:
        session.show(campaign.money(who=who, job=job, day=day))
    else:
        session.show(campaign.log(who=who, job=job, day=day, limit=1_000_000 if everything else limit))


@command(app, "report", panel=PANEL)
def report(
    session: Session,
    number: Annotated[int | None, argument("Which downtime. By default, the latest.")] = None,
) -> None:
    """A downtime's report, as Markdown."""
    session.markdown = True
    session.show(session.open().report(number))


@command(app, "ledger", "-c game.craft ledger ledger.csv", panel=PANEL)
def ledger(
    session: Session,
    file: Annotated[Path | None, argument("A new CSV file. By default, it is printed.")] = None,
) -> None:
    """Every movement of coin and materials, as CSV."""
    text = session.open().ledger()
    if file:
        with creating(file) as draft:
            draft.write_text(text, encoding="utf-8-sig")  # Excel needs the mark to know UTF-8.
    if file or session.as_json:
        session.show(Report(card=Card(f"Wrote {file}." if file else "Ledger")), csv=text)
    else:
        sys.stdout.write(text)


@command(app, "undo", panel=PANEL)
def undo(session: Session, number: Number = None) -> None:
    """Take back the last command, or an earlier one."""
    session.do("undo", command=number)


@command(app, "redo", panel=PANEL)
def redo(session: Session, number: Number = None) -> None:
    """Put an undone command back, with the same dice."""
    session.do("redo", command=number)


@command(app, "verify", panel=PANEL)
def verify(session: Session) -> None:
    """Replay the log, and check it against the stored state."""
    session.show(session.open().verify())


@command(app, "export", panel=PANEL)
def export(file: Annotated[Path, argument("The JSON file to write.")], session: Session) -> None:
    """Write the whole campaign as JSON."""
    session.open().export(file)
    session.show(Report(card=Card(f"Wrote {file}.")), file=str(file))


@command(app, "backup", "-c game.craft backup", panel=PANEL)
def backup(
    session: Session,
    file: Annotated[Path | None, argument("A new file. By default, a dated one beside the campaign.")] = None,
) -> None:
    """Copy the campaign file, even while it is in use."""
    from craftwright.store.copies import backup_path

    campaign = session.open()
    campaign.backup(file := file or backup_path(campaign.path))
    session.show(Report(card=Card(f"Wrote {file}.")), file=str(file))


@command(app, "restore", "restore backup.json game2.craft", panel=PANEL)
def restore(
    export: Annotated[Path, argument("A file that `backup` or `export` wrote.")], file: NewFile, out: Output
) -> None:
    """Make a new campaign file from a backup or an export."""
    from craftwright.app.campaign import Campaign

    Campaign.restore(export, file)
    out.show(Report(card=Card(f"Restored {file}.")), file=str(file))
