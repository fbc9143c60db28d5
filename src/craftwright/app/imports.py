"""Reading price lists and Foundry files, and showing what was understood."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import Field, InstanceOf

from craftwright import rulesets
from craftwright.campaign.commands.rules import Goods
from craftwright.core.card import Card, Table
from craftwright.core.errors import Illegal, Malformed, listed
from craftwright.core.files import File, PathLike
from craftwright.core.model import Model, Number, Report
from craftwright.core.names import key, printable
from craftwright.core.numbers import counted
from craftwright.engine.findings import Findings, some
from craftwright.engine.pack import Articles, CatalogueEntry, Pack, RulePack
from craftwright.exchange.columns import Hints
from craftwright.exchange.prices import NO_COIN, read_price_list
from craftwright.exchange.sheets import MAX_BYTES
from craftwright.packs.load import PackSource, resolve

Source = File | PathLike
_SHOWN = 40
_LACKING = "These can be bought and sold, but need more figures before they can be made"
_SKIP_REMEDY = "Mend those, or leave out the unclear rows and take the rest (--skip-unclear)."


class Person(Model):
    name: str
    coin: Number
    skills: dict[str, int]
    gear: list[str]


class Understood(Report):
    """What some files hold. `unclear` names what was left out, if that was allowed."""

    articles: list[CatalogueEntry]
    characters: list[Person]
    unclear: list[str]
    notes: list[str]
    goods: InstanceOf[Goods] = Field(exclude=True, repr=False)


def read_prices(
    source: Source,
    rules: str,
    *,
    pack: PackSource = None,
    skip_unclear: bool = False,
    coin: str | None = None,
    name_column: str | None = None,
    price_column: str | None = None,
) -> Understood:
    """Read a price list for the `hourly` or `workshop` rules. Nothing is stored."""
    chosen = resolve(pack, rules)
    return _understood(
        [source],
        chosen,
        read_price_list(source, chosen, Hints(coin, name_column, price_column)),
        skip_unclear,
    )


def read_foundry(*sources: Source, pack: PackSource = None, skip_unclear: bool = False) -> Understood:
    """Read Foundry VTT actors and items of the `sohl` system, from files or folders. Nothing is stored."""
    ruleset = next(ruleset for ruleset in rulesets.every() if ruleset.reads_foundry)
    chosen = resolve(pack, ruleset.name)
    return _understood(sources, chosen, ruleset.read_foundry(sources, chosen), skip_unclear)


def read_any(sources: Sequence[Source], pack: Pack, skip_unclear: bool, hints: Hints) -> Understood:
    """Read price lists and Foundry files together, telling them apart by their names."""
    if not sources:
        raise Malformed("No file was given.", "Choose a price list, or Foundry files.", "files")
    if any(_name(source).lower().endswith(".toml") for source in sources):
        remedy = "Use `pack adopt`, or House rules on the GM's desk."
        raise Illegal("A rule pack is adopted, not imported.", remedy)
    folders = [s for s in sources if not isinstance(s, File) and Path(s).is_dir()]
    foundry = [s for s in sources if s in folders or _is_foundry(s)]
    ruleset = rulesets.named(pack.rules.ruleset)
    readings = [("Foundry", ruleset.read_foundry(foundry, pack))] if foundry else []
    readings += [(_name(s), read_price_list(s, pack, hints)) for s in sources if s not in foundry]
    whole = readings[0][1]
    if len(readings) > 1:
        whole = Findings(actors=whole.actors)
        for name, reading in readings:
            whole.problems += [f"{name}, {problem}" for problem in reading.problems]
            whole.notes += [f"{name}: {note}" for note in reading.notes]
        whole.add_articles((name, article) for name, reading in readings for article in reading.articles)
    return _understood(sources, pack, whole, skip_unclear)


def _is_foundry(source: Source) -> bool:
    """Any JSON but a list of objects that have none of Foundry's own keys."""
    if not _name(source).lower().endswith(".json"):
        return False
    data = File.read(source, MAX_BYTES).data
    return not re.match(rb"[^{\[]*\[\s*\{", data) or bool(re.search(rb'"(?:system|_id)"\s*:', data))


def preview(understood: Understood, pack: Pack) -> Card:
    """The card with every article, and those whose listing in `pack` would be overwritten."""
    show, rows = pack.rules.coins.show, []
    for article in understood.goods.articles:
        if (old := pack.listed(article.name)) and old != article:
            rows.append((article.name, show(old.price or 0), show(article.price or 0)))
    tables = [Table("Will be overwritten", ("Name", "Price now", "New price"), tuple(rows))] if rows else []
    tables += understood.card.tables
    if rest := understood.articles[_SHOWN:]:
        tables.append(rulesets.named(pack.rules.ruleset).entry_table(pack.rules, rest, "The other articles"))
    if unclear := tuple((problem,) for problem in understood.unclear[_SHOWN:]):
        tables.append(Table("Also unclear, and left out", ("Where and why",), unclear))
    return replace(understood.card, tables=tuple(tables))


def completed(understood: Understood, name: str, missing: str, text: str) -> Understood:
    """What was understood, with one missing figure of one article given. Empty text changes nothing."""
    if not text:
        return understood
    goods, ruleset = understood.goods, rulesets.named(understood.goods.rules.ruleset)
    pack = RulePack("", goods.rules, Articles({key(article.name): article for article in goods.articles}))
    whole = ruleset.completed(pack, name, {missing.replace(" ", "_"): text})
    articles = tuple(whole if article.name == name else article for article in goods.articles)
    entries = [ruleset.entry(goods.rules, article) for article in articles]
    return understood.model_copy(update={"articles": entries, "goods": replace(goods, articles=articles)})


def _name(source: Source) -> str:
    return printable(Path(source.name if isinstance(source, File) else source).name)[:100] or "this folder"


def _understood(sources: Iterable[Source], pack: Pack, reading: Findings, skip_unclear: bool) -> Understood:
    names = [_name(source) for source in sources]
    origin = listed(names) if len(names) <= 3 else counted(len(names), "file")
    if not skip_unclear:
        reading.check_clear(origin, _SKIP_REMEDY)
    ruleset = rulesets.named(pack.rules.ruleset)
    entries = [ruleset.entry(pack.rules, article) for article in reading.articles]
    people, rows, tables = [], [], []
    for actor in reading.actors:
        skills, gear = {k.lower(): ml for k, ml in actor.skills.items()}, [g.name for g in actor.gear]
        people.append(Person(name=actor.name, coin=actor.coin, skills=skills, gear=gear))
        known = sum(map(bool, skills.values()))
        rows.append((actor.name, pack.rules.coins.show(actor.coin), str(known), str(len(gear))))
    if people:
        tables.append(Table("Characters", ("Name", "Coin", "Skills", "Gear"), tuple(rows)))
    if entries:
        title = "Articles" if len(entries) <= _SHOWN else f"The first {_SHOWN} articles"
        tables.append(ruleset.entry_table(pack.rules, entries[:_SHOWN], title))
    if unclear := tuple((problem,) for problem in reading.problems[:_SHOWN]):
        tables.append(Table("Unclear, and left out", ("Where and why",), unclear))
    notes = list(reading.notes)
    if lacking := [entry.name for entry in entries if entry.missing]:
        notes.append(f"{_LACKING}: {some(lacking)}.")
    found = [counted(len(read), noun) for read, noun in ((entries, "article"), (people, "character")) if read]
    lead = f"Understood {listed(found) or 'nothing to import'}."
    lead = " ".join([lead, *(note for note in notes if NO_COIN in note)])
    card = Card(
        f"Read from {origin}", lead, tables=tuple(tables), notes=tuple(n for n in notes if NO_COIN not in n)
    )
    goods = Goods(origin, pack.rules, tuple(reading.articles), tuple(reading.actors))
    return Understood(
        card=card, articles=entries, characters=people, unclear=reading.problems, notes=notes, goods=goods
    )
