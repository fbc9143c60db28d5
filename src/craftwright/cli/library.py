"""Commands for catalogues, house rules and imports."""

import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from craftwright.cli.asking import Stopped, ask, say
from craftwright.cli.frame import Output, argument, command, option
from craftwright.cli.options import PackFile, complete_article
from craftwright.cli.record import Ruleset
from craftwright.cli.session import Session
from craftwright.core.card import Card
from craftwright.core.errors import Malformed
from craftwright.core.files import creating
from craftwright.core.model import Report

if TYPE_CHECKING:
    from craftwright.app.campaign import Campaign
    from craftwright.app.imports import Understood

PANEL = "Articles, house rules and imports"
app = typer.Typer()
packs = typer.Typer(help="Write, check, compare and adopt house rules.", no_args_is_help=True)
app.add_typer(packs, name="pack", rich_help_panel=PANEL)

Pack = Annotated[str, argument("A pack file, or “hourly” or “workshop” for a built-in one.")]
Paths = Annotated[list[Path], argument("Files or folders.")]
SkipUnclear = Annotated[bool, option("Leave out what is unclear, and take the rest.", "--skip-unclear")]
_MAX_ASKED = 20


@command(
    app, "articles", "articles sword", "articles --trade pottery", 'articles "mail hauberk"', panel=PANEL
)
def articles(
    session: Session,
    words: Annotated[
        list[str] | None, argument("Words to search for.", autocompletion=complete_article)
    ] = None,
    trade: Annotated[str | None, option("Only this trade.", metavar="NAME")] = None,
    pack: PackFile = None,
) -> None:
    """Browse or search the catalogue: test, materials, hours, price and cap."""
    from craftwright.app import catalogue

    text = " ".join(words or ())
    session.show(
        session.open().articles(text, trade=trade)
        if session.path and not pack
        else catalogue.articles(text, trade=trade, pack=pack)
    )


@command(packs, "new", "pack new house.toml --rules hourly")
def new_pack(file: Annotated[Path, argument("The TOML file to make.")], rules: Ruleset, out: Output) -> None:
    """Write a commented starter pack."""
    from craftwright.packs.authoring import starter_pack

    text = starter_pack(rules)
    with creating(file) as draft:
        draft.write_text(text, encoding="utf-8")
    out.show(
        Report(card=Card(f"Wrote {file}.", f"Edit it, then: craftwright pack check {file}")), file=str(file)
    )


@command(packs, "check")
def check_pack(pack: Pack, out: Output) -> None:
    """Check a pack, and list what it changes."""
    from craftwright.app.balance import check_pack

    out.show(check_pack(pack))


@command(packs, "schema", "pack schema workshop > workshop.schema.json")
def schema(ruleset: Annotated[str, argument("hourly or workshop.")], out: Output) -> None:
    """Print the JSON Schema that gives an editor completion."""
    from craftwright.packs.authoring import pack_schema

    print(json.dumps(pack_schema(ruleset), indent=2))


@command(packs, "balance", "pack balance workshop", "pack balance house.toml --against workshop")
def balance(
    pack: Pack,
    out: Output,
    against: Annotated[str | None, option("Show what moves from this pack.", metavar="PACK")] = None,
) -> None:
    """Profit a day by skill and trade, and articles that lose money."""
    from craftwright.app.balance import balance

    out.show(balance(pack, against))


@command(packs, "adopt", "-c game.craft pack adopt house.toml")
def adopt(pack: Pack, session: Session) -> None:
    """Play a campaign under a pack from now on."""
    session.tell(session.open().adopt(pack))


@command(app, "read-prices", "read-prices market.xlsx --rules hourly", panel=PANEL)
def read_prices(
    file: Annotated[Path, argument("A CSV, TSV, XLSX or ODS file.")],
    rules: Ruleset,
    out: Output,
    pack: PackFile = None,
    skip_unclear: SkipUnclear = False,
) -> None:
    """Show what a price list holds. Nothing is stored."""
    from craftwright.app import imports

    out.show(imports.read_prices(file, rules, pack=pack, skip_unclear=skip_unclear))


@command(app, "read-foundry", "read-foundry exports/", panel=PANEL)
def read_foundry(paths: Paths, out: Output, pack: PackFile = None, skip_unclear: SkipUnclear = False) -> None:
    """Show what Foundry VTT actors and items hold. Nothing is stored."""
    from craftwright.app import imports

    out.show(imports.read_foundry(*paths, pack=pack, skip_unclear=skip_unclear))


@command(app, "import", "-c game.craft import market.csv exports/", panel=PANEL)
def import_files(
    paths: Paths,
    session: Session,
    skip_unclear: SkipUnclear = False,
    yes: Annotated[bool, option("Store it without asking.", "--yes", "-y")] = False,
) -> None:
    """Store price lists or Foundry files in a campaign (with -c FILE)."""
    campaign = session.open()
    understood = campaign.read(*paths, skip_unclear=skip_unclear)
    if not session.as_json:
        session.show(understood)
        print()
    if session.can_ask and not yes:
        understood = _complete(campaign, understood)
        if not ask("Store this? (yes or no):", _yes_or_no):
            raise Stopped("Nothing was stored.")
    done = campaign.store(understood)
    session.show(done, **(understood.model_dump(mode="json", exclude={"card"}) if session.as_json else {}))


def _yes_or_no(text: str) -> bool:
    if text.lower() not in ("y", "yes", "n", "no"):
        raise Malformed("Please answer yes or no.")
    return text.lower().startswith("y")


def _complete(campaign: "Campaign", understood: "Understood") -> "Understood":
    """Ask for the figures that an article lacks, if few lack any."""
    from craftwright.app.imports import completed

    lacking = [entry.name for entry in understood.articles if entry.missing]
    if 0 < len(lacking) <= _MAX_ASKED:
        say("Some articles lack figures. Leave an answer empty to give it later, when one is first made.")
        rules = campaign.rules
        for name in lacking:
            while missing := next(entry.missing for entry in understood.articles if entry.name == name):
                before = understood
                understood = ask(f"{name}: its {missing}?", partial(completed, before, rules, name, missing))
                if understood is before:
                    break
    return understood
