"""The commands for catalogues and house rules."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated

from craftwright import rulesets
from craftwright.app.pack_checks import balance
from craftwright.app.reports import catalogue
from craftwright.cli.frame import Line, Output, PackFile, RulesName, line
from craftwright.cli.session import Changing, Session
from craftwright.core.errors import Illegal, listed
from craftwright.core.files import creating
from craftwright.engine.options import Argument, Option
from craftwright.packs.authoring import pack_schema, starter_pack

LINES: list[Line] = []
PANEL = "Articles, house rules and imports"
_BUILT_IN = listed(rulesets.NAMES, "or")
WhichPack = Annotated[str, Argument(f"A pack file, or {_BUILT_IN} for a built-in one.")]
PackToAdopt = Annotated[
    str, Argument(f"A pack file; {_BUILT_IN} for a built-in one; or latest to bring yours up to date.")
]
NewPack = Annotated[Path, Argument("The TOML file to make.")]
Against = Annotated[str | None, Option("Show what moves from this pack.", "PACK")]


@line(LINES, "articles", PANEL, "articles sword", "articles --trade pottery", 'articles "mail hauberk"')
def articles(
    out: Session,
    words: Annotated[list[str] | None, Argument("Words to search for.", shape="ARTICLE")] = None,
    trade: Annotated[str | None, Option("Only this trade.", "NAME")] = None,
    pack: PackFile = None,
) -> None:
    """Browse or search the catalogue."""
    search = out.open().articles if out.campaign and not pack else partial(catalogue.articles, pack=pack)
    out.show(search(" ".join(words or ()), trade=trade))


@line(LINES, "pack new", PANEL, f"pack new house.toml --rules {rulesets.NAMES[0]}")
def new_pack(file: NewPack, rules: RulesName, out: Output) -> None:
    """Write a commented starter pack."""
    text = starter_pack(rules)
    with creating(file) as draft:
        draft.write_text(text, encoding="utf-8")
    out.tell(f"Wrote {file}.", f"Edit it, then: craftwright pack check {file}", file=str(file))


@line(LINES, "pack check", PANEL)
def check_pack(pack: WhichPack, out: Output) -> None:
    """Check a pack, and list what it changes."""
    out.show(balance.check_pack(pack))


@line(LINES, "pack schema", PANEL)
def schema(rules: Annotated[str, Argument(f"{_BUILT_IN}.", shape="RULES")], out: Output) -> None:
    """Print the JSON Schema that gives an editor completion."""
    print(json.dumps(pack_schema(rules), indent=2))


@line(LINES, "pack balance", PANEL, f"pack balance house.toml --against {rulesets.WITH_CATALOGUE}")
def pack_balance(
    pack: WhichPack,
    out: Output,
    against: Against = None,
    stars: Annotated[int | None, Option("The workshop's stars.")] = None,
    each: Annotated[bool, Option("Show each article, not each trade.")] = False,
) -> None:
    """Show the profit a day by skill and trade, and any articles that lose money."""
    out.show(balance.balance(pack, against, stars=stars, each=each))


@line(LINES, "pack adopt", PANEL, "-c game.craft pack adopt house.toml", "-c game.craft pack adopt latest")
def adopt(pack: PackToAdopt, out: Changing) -> None:
    """Play a campaign under a pack from now on."""
    with out.opened() as campaign:
        out.carry_out(campaign, campaign.adopting(pack))


@line(LINES, "pack show", PANEL, "-c game.craft pack show > house.toml")
def show_pack(out: Session) -> None:
    """Print the pack file that a campaign is played under, as the GM wrote it."""
    with out.open().view() as view:
        pack = view.in_force
    if not pack.source:
        cause = (
            f"There is no file for {pack.name} here: it is built in, or was adopted before files were kept."
        )
        raise Illegal(cause, "Adopt your own file again, or start one with `pack new`.")
    if out.as_json:
        out.tell(pack.name, source=pack.source)
    else:
        print(pack.source, end="")
