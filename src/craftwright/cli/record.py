"""The commands that make, report on and copy a campaign, and the party's plan."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

from craftwright import rulesets
from craftwright.app.backups import backup_warning, put_back, remembering_damage
from craftwright.app.campaign import Campaign
from craftwright.app.outfit.request import Outfit
from craftwright.app.server.restore_preview import preview_restore
from craftwright.cli.asking import Searching
from craftwright.cli.frame import PANELS, Line, Output, PackFile, RulesName, line
from craftwright.cli.session import Changing, Session
from craftwright.core.card import Card
from craftwright.core.errors import Illegal
from craftwright.core.files import creating
from craftwright.engine.options import Argument, Option, given, narrowed
from craftwright.rulesets.combined import AnySetup
from craftwright.store.copies import back_up, backup_path, is_older

LINES: list[Line] = []
RECORD, JOBS = PANELS["record"], PANELS["jobs"]
NewFile = Annotated[Path, Argument("The campaign file to make.")]
NewCsv = Annotated[Path | None, Argument("A new CSV file. By default, it is printed.")]
NewCopy = Annotated[Path | None, Argument("A new file. By default, a dated one beside the campaign.")]
Copy = Annotated[Path, Argument("A file that `backup` or `export` wrote.")]
Downtime = Annotated[int | None, Argument("Which downtime. By default, the latest.")]
Title = Annotated[str | None, Option("The campaign's name.", "TEXT")]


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
