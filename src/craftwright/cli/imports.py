"""The commands that read price lists and Foundry files."""

from functools import partial
from pathlib import Path
from typing import Annotated

from craftwright import rulesets
from craftwright.app.importing import imports
from craftwright.app.importing.import_options import HighQuality, ImportOptions, ListOptions, SkipUnclear
from craftwright.campaign.commands.rules import Import
from craftwright.cli.asking import Stopped, ask, say, yes_or_no
from craftwright.cli.catalogue import PANEL
from craftwright.cli.frame import Line, Output, PackFile, RulesName, line
from craftwright.cli.import_tables import Reader, pointing
from craftwright.cli.session import Changing
from craftwright.core.errors import Malformed, Refusal, listed
from craftwright.core.model import Document
from craftwright.engine.conflicts import Conflict
from craftwright.engine.options import Argument, given
from craftwright.packs.load import resolve

LINES: list[Line] = []
Paths = Annotated[list[Path], Argument("Files or folders.")]
PriceList = Annotated[Path, Argument("A CSV, TSV, XLSX, ODS, Markdown or JSON file.")]
_MAX_ASKED = 20
_QUESTIONS = {"coin": "Which coin?", "quality_means": "Is it ordinary, whole or bonus?"}


@line(LINES, "read-prices", PANEL, f"read-prices market.xlsx --rules {rulesets.NAMES[0]}")
def read_prices(
    file: PriceList, rules: RulesName, asked: ListOptions, out: Output, pack: PackFile = None
) -> None:
    """Show what a price list holds. Nothing is stored."""
    chosen = resolve(pack, rules)
    read = partial(imports.read_prices, file, rules, pack=chosen)
    out.show(_asking(out, pointing(out, read, [file], chosen), given(asked)))


def _reads_foundry(ruleset: str) -> bool:
    return rulesets.named(ruleset).reads_foundry


@line(LINES, "read-foundry", PANEL, "read-foundry exports/", is_for=_reads_foundry)
def read_foundry(
    paths: Paths,
    out: Output,
    pack: PackFile = None,
    skip_unclear: SkipUnclear = False,
    quality_means: HighQuality = None,
) -> None:
    """Show what Foundry VTT actors and items hold. Nothing is stored."""
    read = partial(imports.read_foundry, *paths, pack=pack, skip_unclear=skip_unclear)
    out.show(_asking(out, read, {"quality_means": quality_means}))


@line(LINES, "import", PANEL, "-c game.craft import market.csv exports/")
def import_files(paths: Paths, asked: ImportOptions, out: Changing) -> None:
    """Store price lists or Foundry files in a campaign (with -c FILE)."""
    with out.opened() as campaign:
        understood = _asking(
            out, pointing(out, partial(campaign.read, *paths), paths, campaign.pack), given(asked)
        )
        if not out.as_json:
            out.show(understood)
            print()
        figures = understood.model_dump(mode="json", exclude={"card"}) if out.as_json else {}
        if out.preview:
            out.show_preview(campaign.preview(Import(goods=understood.goods)), **figures)
            return
        if out.asks_first:
            understood = _complete(understood)
            if not ask("Store this? (yes or no):", yes_or_no):
                raise Stopped("Nothing was stored.")
        out.show(campaign.store(understood), **figures)


def _asking(out: Output, read: Reader, options: Document) -> imports.Understood:
    """Read the files, and ask the person at the terminal about anything that is in doubt."""
    while True:
        try:
            understood = read(**options)
        except Refusal as refusal:
            if not out.can_ask or refusal.field not in _QUESTIONS:
                raise
            say(str(refusal))
            if not (answer := ask(f"{_QUESTIONS[refusal.field]} (empty to stop):", str)):
                raise Stopped("Nothing was stored.") from None
            options[refusal.field] = answer.lower()
            continue
        if not (out.can_ask and (understood.namesakes or understood.unanswered)):
            return understood
        for conflict in understood.unanswered:
            options["keep"] = [*options.get("keep", ()), f"{conflict.id}={_which_is_right(conflict)}"]
        for name in understood.namesakes:
            is_same = ask(f"There is already a {name} here. Is this the same person? (yes or no):", yes_or_no)
            options["namesakes"] = options.get("namesakes", {}) | {name: "same" if is_same else "other"}


def _which_is_right(conflict: Conflict) -> str:
    sides = listed(conflict.figures, "or")

    def read(text: str) -> str:
        for side, figure in conflict.figures.items():
            if text.lower() in (side, figure.lower()):
                return side
        raise Malformed(f"Please answer {sides}.")

    say(conflict.question)
    for side, choice in conflict.choices.items():
        say(f"  {side}: {choice}")
    return ask(f"Keep which? ({sides}):", read)


def _complete(understood: imports.Understood) -> imports.Understood:
    """Ask for each article's missing figures, unless too many articles lack some."""
    lacking = [entry.name for entry in understood.articles if entry.missing]
    if 0 < len(lacking) <= _MAX_ASKED:
        say("Some articles lack figures. Leave an answer empty to give it later, when one is first made.")
        for name in lacking:
            while missing := next(entry.missing for entry in understood.articles if entry.name == name):
                before = understood
                understood = ask(f"{name}: its {missing}?", partial(imports.completed, before, name, missing))
                if understood is before:
                    break
    return understood
