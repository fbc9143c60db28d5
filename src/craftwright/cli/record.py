"""The commands that make, read and copy a campaign."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

from craftwright import rulesets
from craftwright.app.backups import backup_warning, put_back, remembering_damage
from craftwright.app.campaign import MAX_LOG_PAGE, Campaign
from craftwright.app.outfit.request import Outfit
from craftwright.app.server.restore_preview import preview_restore
from craftwright.campaign.commands.base import WhichItem, WhichJob
from craftwright.cli.asking import Searching
from craftwright.cli.campaign import PANELS
from craftwright.cli.changing import Changing
from craftwright.cli.frame import Line, Output, PackFile, line
from craftwright.cli.session import Session
from craftwright.core.card import Card
from craftwright.core.errors import Illegal, listed
from craftwright.core.files import creating
from craftwright.engine.options import Argument, Option, given, narrowed
from craftwright.rulesets.combined import AnySetup, Choices
from craftwright.rulesets.commands import AddTown, Rank
from craftwright.store.copies import back_up, backup_path, is_older

LINES: list[Line] = []
RECORD, JOBS, GOODS = PANELS["record"], PANELS["jobs"], PANELS["goods"]
NewFile = Annotated[Path, Argument("The campaign file to make.")]
NewCsv = Annotated[Path | None, Argument("A new CSV file. By default, it is printed.")]
NewCopy = Annotated[Path | None, Argument("A new file. By default, a dated one beside the campaign.")]
Copy = Annotated[Path, Argument("A file that `backup` or `export` wrote.")]
Downtime = Annotated[int | None, Argument("Which downtime. By default, the latest.")]
Title = Annotated[str | None, Option("The campaign's name.", "TEXT")]
RulesName = Annotated[str, Option(f"{listed(rulesets.NAMES, 'or')}.", "RULES")]


@line(LINES, "new", RECORD, f"new game.craft --rules {rulesets.NAMES[0]}")
def new(
    file: NewFile, rules: RulesName, setup: AnySetup, out: Output, pack: PackFile = None, name: Title = None
) -> None:
    """Make a campaign file."""
    campaign, ruleset = Campaign.new(file, rules, name=name, pack=pack, **given(setup)), rulesets.named(rules)
    out.tell(
        f"Made {file}, under the {ruleset.name} rules.",
        f"Next: craftwright -c {file} character add {ruleset.first_character}",
        *filter(None, [narrowed(ruleset.setup, setup, ruleset.name).caveat(campaign.pack)]),
        file=str(file),
    )


@line(LINES, "status", RECORD)
def status(out: Session) -> None:
    """Show everyone's coin, stock, hours and jobs, with forecasts."""
    campaign = out.open()
    warning = backup_warning(campaign.path, check_again=True)
    told = [Card("Backups have failed", str(warning))] if warning else []
    out.show(campaign.status(), *told, backup_warning=warning and str(warning))


@line(LINES, "log", RECORD, "-c game.craft log --character Mira --day 3", "-c game.craft log --money")
def log(
    out: Session,
    who: Annotated[str | None, Option("Only this character.", "NAME", "--character --who")] = None,
    job: Annotated[str | None, Option("Only this job.", "NAME")] = None,
    day: Annotated[str | None, Option("Only this day, by its number or its date.", "DAY")] = None,
    money: Annotated[bool, Option("Add up where the money went.")] = False,
    rolls: Annotated[bool, Option("Show every roll and payment, and not only what was done.")] = False,
    limit: Annotated[int | None, Option("How many of the latest lines. By default, 40.")] = None,
    everything: Annotated[bool, Option("Go back to the beginning.", flag="--all")] = False,
) -> None:
    """Show what has happened, and where the money went."""
    if money and limit is not None:
        raise Illegal("The money is shown as sums of every event.", "Leave the limit out.", "limit")
    if money:
        out.show(out.open().money(who=who, job=job, day=day))
    else:
        most = 40 if limit is None else limit
        read = out.open().log if rolls or out.as_json else out.open().story
        out.show(read(who=who, job=job, day=day, limit=MAX_LOG_PAGE if everything else most))


@line(LINES, "town show", PANELS[AddTown.subject], "-c game.craft town show dagger --for Brand")
def show_town(
    out: Session,
    name: Annotated[str | None, Argument("An article to ask each artisan about.", shape="ARTICLE")] = None,
    who: Annotated[str | None, Option("Who would order it.", "NAME", "--for")] = None,
) -> None:
    """Show the artisans, market and places to work where the party is."""
    out.show(out.open().town(name, who=who))


@line(LINES, "report", RECORD)
def report(out: Session, number: Downtime = None) -> None:
    """Print a downtime's report, as Markdown."""
    out.model_copy(update={"markdown": True}).show(out.open().report(number))


@line(LINES, "ledger", RECORD, "-c game.craft ledger ledger.csv")
def ledger(out: Session, file: NewCsv = None) -> None:
    """List every movement of coin and materials, as CSV."""
    text = out.open().ledger()
    if file:
        with creating(file) as draft:
            draft.write_text(text, encoding="utf-8-sig")  # Excel needs the mark to know UTF-8.
    if file or out.as_json:
        out.tell(f"Wrote {file}." if file else "Ledger", csv=text)
    else:
        sys.stdout.write(text)


@line(LINES, "verify", RECORD)
def verify(out: Session) -> None:
    """Replay the log, and check it against the stored state."""
    with out.untouched() as campaign:
        out.show(campaign.verify())


@line(LINES, "backup", RECORD, "-c game.craft backup")
def backup(out: Session, file: NewCopy = None) -> None:
    """Copy the campaign file, even while it is in use, and check the copy."""
    # Opening an older file would upgrade it.
    path = Path(out.campaign) if out.campaign and is_older(out.campaign) else out.open().path
    with remembering_damage(path):
        back_up(path, file := file or backup_path(path))
    out.tell(f"Wrote {file}.", "The copy was checked, and is sound.", file=str(file))


@line(LINES, "export", RECORD)
def export(file: Annotated[Path, Argument("The JSON file to write.")], out: Session) -> None:
    """Write the whole campaign as JSON."""
    out.open().export(file)
    out.tell(f"Wrote {file}.", file=str(file))


@line(LINES, "restore", RECORD, "restore backup.json game2.craft", "restore old.craft game.craft --replace")
def restore(
    copy: Copy,
    file: Annotated[Path, Argument("The campaign file to make, or to replace.")],
    out: Changing,
    replace: Annotated[bool, Option("Replace the campaign, even in use. The old file is kept.")] = False,
) -> None:
    """Make a campaign from a backup or an export, or put one back."""
    if file.exists() and not replace:
        remedy = "Choose another name, or add --replace to put the backup in its place."
        raise Illegal(f"{file} already exists, and is never overwritten unless you ask.", remedy)
    if replace and not file.exists():
        remedy = "Check its name, or leave out --replace to make a new campaign there."
        raise Illegal(f"There is no campaign at {file} to replace.", remedy)
    if out.preview:
        out.show_preview(preview_restore(copy, file))
        return
    if file.exists() and out.asks_first:
        out.confirm(preview_restore(copy, file))
    kept = None
    if replace:
        kept = put_back(copy, file)
    else:
        Campaign.restore(copy, file)
    lead = f"The old file is kept as {kept}." if kept else ""
    out.tell(f"Restored {file}.", lead, file=str(file), kept=kept and str(kept))


@line(LINES, "odds", JOBS, '-c game.craft odds bow --within "9 days"')
def odds(job: WhichJob, choices: Choices, out: Session) -> None:
    """Show the odds of a job under way. A deadline counts from today, and a budget from its start."""
    out.show(out.open().forecast(job, choices))


@line(LINES, "advise", JOBS)
def advise(job: WhichJob, choices: Choices, out: Session) -> None:
    """Get advice on the choice that a job is waiting for."""
    out.show(out.open().advise(job, choices))


@line(LINES, "rank", JOBS)
def rank(asked: Rank, out: Session) -> None:
    """Find the most profitable things for a character to make, with their hours, coin and workshops."""
    out.show(out.open().rank(**given(asked)))


@line(LINES, "can-make", JOBS, "-c game.craft can-make Brand")
def can_make(
    out: Session, who: Annotated[str | None, Argument("Only what this character can make.")] = None
) -> None:
    """List what can be made from the ingredients and tools that the party carries."""
    out.show(out.open().can_make(who))


@line(LINES, "outfit", JOBS, '-c game.craft outfit bow=60 "2 x shield=45 (mint)" --within "40 days" --start')
def outfit(asked: Outfit, out: Changing, start: Annotated[bool, Option("Start it all.")] = False) -> None:
    """Equip the party: who makes what, what to buy, and the exact chance of being ready."""
    with out.opened() as campaign:
        options = given(asked)
        with closing(Searching()) as searching:
            plan = campaign.outfit(*options.pop("wants", ()), watch=searching.tick, **options)
        if not (start or out.preview):
            out.show(plan)
            return
        plan.check_can_start(None)
        if out.preview:
            out.show_preview(campaign.preview(plan.command), plan.card, plan=plan.model_dump(mode="json"))
            return
        if out.asks_first:  # The plan has to be read before the question.
            out.show(plan)
            print()
        done = out.do(campaign, plan.command)
    told = Card("Started", f"It is command {done.command}, and `undo` takes it all back.")
    told = told if done.command else Card("It was started already")
    if out.asks_first:
        out.show_cards(told)
    else:
        out.show(plan, told, started=done.model_dump(mode="json"))


@line(LINES, "sets", GOODS)
def sets(out: Session) -> None:
    """List the named wish lists that `outfit` takes."""
    out.show(out.open().sets())


@line(LINES, "items", GOODS)
def items(out: Session, who: Annotated[str | None, Argument("A character, or “stash”.")] = None) -> None:
    """List everyone's items, or one holder's."""
    out.show(out.open().items(who))


@line(LINES, "sheet", GOODS)
def sheet(out: Session, who: Annotated[str | None, Argument("A character.")] = None) -> None:
    """List what to change on each Foundry sheet since it was imported."""
    out.show(out.open().sheet(who))


@line(LINES, "item show", GOODS)
def show_item(item: WhichItem, out: Session) -> None:
    """Show who made an item, when and how."""
    out.show(out.open().item(item))
