"""Reading price lists and Foundry files, and showing what was understood."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import Field, InstanceOf

from craftwright import rulesets
from craftwright.app.background.workers import in_worker
from craftwright.app.importing.import_options import ImportOptions, ListOptions
from craftwright.app.importing.import_tables import ListTable, described, overview, table_choices
from craftwright.campaign.commands.rules import Goods
from craftwright.core.card import Card, Table, bullets, with_rows
from craftwright.core.errors import Illegal, Malformed, Refusal, about, listed
from craftwright.core.files import File, PathLike
from craftwright.core.model import Model, Number, Report
from craftwright.core.names import find, key, printable
from craftwright.core.numbers import counted
from craftwright.engine.conflicts import Conflict
from craftwright.engine.findings import Findings, QualityMeans, some
from craftwright.engine.pack import Articles, CatalogueEntry, Pack, RulePack
from craftwright.exchange.columns import Hints
from craftwright.exchange.prices import read_price_list, tables_of
from craftwright.exchange.sheets import MAX_BYTES
from craftwright.exchange.tables import FoundTable, PriceList
from craftwright.packs.load import PackSource, resolve

Source = File | PathLike
SHOWN = 40
_HOW_TO_ANSWER = (
    "Answer like --column 3=price, --column 4=2cp or --column 4=ignore, with 2:3=price for table 2. "
    "There are also --table-coin and --skip-table."
)
_LACKING = "These can be bought and sold, but need more figures before they can be made"


class Person(Model):
    name: str
    coin: Number
    skills: dict[str, int]
    gear: list[str]


class Understood(Report):
    """What was found in imported files. Nothing is stored until it is given to `Campaign.store`.

    Attributes:
        articles: The articles that were found.
        characters: The characters that were found.
        unclear: What was left out because of `skip_unclear`.
        tables: How each table of a price list was read.
        overwrites: The figures that each of the campaign's articles would lose.
        changes: What would become of the campaign's characters.
        namesakes: Foundry actors who have a character's name. The GM must say whether they are the same.
        conflicts: Figures that changed both here and in Foundry. Each needs an answer in the `keep` option.
    """

    articles: list[CatalogueEntry]
    characters: list[Person]
    unclear: list[str]
    notes: list[str]
    tables: list[ListTable] = []
    overwrites: dict[str, str] = {}
    namesakes: list[str] = []
    conflicts: list[Conflict] = []
    changes: list[str] = []
    goods: InstanceOf[Goods] = Field(exclude=True, repr=False)

    @property
    def unanswered(self) -> list[Conflict]:
        """The conflicts that must be answered before this can be stored."""
        return [conflict for conflict in self.conflicts if conflict.answer is None]

    def card_of(self, most: int | None = None) -> Card:
        """Lay out what was found, with whatever would be overwritten first.

        Args:
            most: The most rows to show in each long table. By default, all of them.

        Returns:
            The card, with its tables.
        """
        rules = self.goods.rules
        people = tuple(
            (p.name, rules.coins.show(p.coin), str(sum(map(bool, p.skills.values()))), str(len(p.gear)))
            for p in self.characters
        )
        entries = sorted(self.articles, key=lambda entry: entry.name not in self.overwrites)[:most]
        title = "Articles" if len(entries) == len(self.articles) else f"The first {most} articles"
        articles = rulesets.named(rules.ruleset).entry_table(rules, entries, title)
        if self.overwrites:
            marks = (self.overwrites.get(entry.name, "") for entry in entries)
            rows = tuple((*row[:2], mark, *row[2:]) for row, mark in zip(articles.rows, marks, strict=True))
            articles = Table(title, (*articles.head[:2], "Overwrites", *articles.head[2:]), rows)
        tables = with_rows(
            Table("Characters", ("Name", "Coin", "Skills", "Gear"), people),
            bullets("If this is stored", self.changes),
            Table("Unclear, and left out", ("Where and why",), tuple((p,) for p in self.unclear[:most])),
            articles,
            overview(self.tables[:most] if most else ()),  # A page has controls in its place.
        )
        return replace(self.card, tables=tables)


def read_prices(source: Source, rules: str, *, pack: PackSource = None, **options: Any) -> Understood:
    """Read a price list, without storing anything.

    Args:
        source: The list's file.
        rules: The rules to read it for: "hourly" or "workshop".
        pack: House rules to read it under.
        **options: How to read it, such as `coin`, `name_column`, `price_column` and `skip_unclear`.

    Returns:
        The articles that were found, and how each table was read.

    Example:
        >>> prices = cw.read_prices(cw.File("list.csv", b"Item,Price\\nStool,45 cp"), "hourly")
        >>> prices.articles[0].price
        Fraction(45, 1)
    """
    chosen, asked = resolve(pack, rules), ListOptions(**options)
    (reading,), tables = _read_lists([source], chosen, asked)
    return _understood([source], chosen, reading, asked.skip_unclear, tables)


def _with_hints(lists: Sequence[Source], asked: ListOptions) -> list[tuple[Source, Hints]]:
    """Pair each price list with what the user said about how to read it."""
    shared = Hints(asked.coin, asked.name_column, asked.price_column)
    hints = [shared._replace(tables=tables) for tables in table_choices(asked, len(lists))]
    return list(zip(lists, hints, strict=True))


def _read_lists(
    lists: Sequence[Source], pack: Pack, asked: ListOptions
) -> tuple[list[PriceList], list[ListTable]]:
    try:
        readings = [read_price_list(source, pack, hints) for source, hints in _with_hints(lists, asked)]
    except Refusal as refusal:
        if refusal.field == "tables":
            refusal.field, refusal.to_type = "columns", _HOW_TO_ANSWER
        raise
    return readings, _numbered(lists, [reading.tables for reading in readings])


def _numbered(lists: Sequence[Source], found: Sequence[Sequence[FoundTable]]) -> list[ListTable]:
    return [
        described(table, _name(source), number if len(lists) > 1 else None)
        for number, (source, tables) in enumerate(zip(lists, found, strict=True), 1)
        for table in tables
    ]


def read_foundry(
    *sources: Source,
    pack: PackSource = None,
    skip_unclear: bool = False,
    quality_means: QualityMeans | None = None,
) -> Understood:
    """Read Foundry VTT actors and items of the `sohl` system, without storing anything.

    Args:
        *sources: Exported files, or folders of them.
        pack: House rules to read them under.
        skip_unclear: Leave out what cannot be understood, instead of refusing everything.
        quality_means: What a Quality above 5 means: an "ordinary" item, its "whole" quality, or a "bonus".

    Returns:
        The characters and articles that were found.
    """
    ruleset = next(ruleset for ruleset in rulesets.every() if ruleset.reads_foundry)
    chosen = resolve(pack, ruleset.name)
    means = ImportOptions(quality_means=quality_means).quality_means
    return _understood(sources, chosen, ruleset.read_foundry(sources, chosen, means), skip_unclear)


def read_any(sources: Sequence[Source], pack: Pack, asked: ImportOptions) -> Understood:
    """Read price lists and Foundry files together, telling them apart by their names."""
    if not sources:
        raise Malformed("No file was given.", "Choose a price list, or Foundry files.", "files")
    if any(_name(source).lower().endswith(".toml") for source in sources):
        remedy = "Use `pack adopt`, or House rules on the GM's desk."
        raise Illegal("A rule pack is adopted, not imported.", remedy)
    foundry = list(filter(_is_foundry, sources))
    lists = [source for source in sources if source not in foundry]
    ruleset = rulesets.named(pack.rules.ruleset)
    readings: list[tuple[str, Findings]] = (
        [("Foundry", ruleset.read_foundry(foundry, pack, asked.quality_means))] if foundry else []
    )
    price_lists, tables = _read_lists(lists, pack, asked)
    readings += zip(map(_name, lists), price_lists, strict=True)
    whole = readings[0][1]
    if len(readings) > 1:
        whole = Findings(actors=whole.actors)
        for name, reading in readings:
            whole.problems += [f"{name}, {problem}" for problem in reading.problems]
            whole.notes += [f"{name}: {note}" for note in reading.notes]
            whole.assumed += [f"{name}: {note}" for note in reading.assumed]
        whole.add_articles((name, article) for name, reading in readings for article in reading.articles)
    with about("namesakes"):
        names = [actor.name for actor in whole.actors]
        same = {find(name, names, "actor"): said == "same" for name, said in asked.namesakes.items()}
    whole.actors = [replace(actor, is_same_person=same.get(actor.name)) for actor in whole.actors]
    return _understood(sources, pack, whole, asked.skip_unclear, tables)


@in_worker
def list_tables(sources: Sequence[Source], pack: Pack, asked: ListOptions) -> list[ListTable]:
    """Return the tables of the price lists among some files, even if reading them would ask a question."""
    lists = [source for source in sources if not _is_foundry(source)]
    found = [
        tables_of(File.read(source, MAX_BYTES), pack, hints) for source, hints in _with_hints(lists, asked)
    ]
    return _numbered(lists, found)


def _is_foundry(source: Source) -> bool:
    """Return whether a source is a folder, or JSON other than a price list's plain array of objects."""
    if not isinstance(source, File) and Path(source).is_dir():
        return True
    if not _name(source).lower().endswith(".json"):
        return False
    data = File.read(source, MAX_BYTES).data
    return not re.match(rb'[^{\[]*(?:\{\s*"[^"]*"\s*:\s*)?\[\s*\{', data) or bool(
        re.search(rb'"(?:system|_id)"\s*:', data)
    )


def completed(understood: Understood, name: str, missing: str, text: str) -> Understood:
    """Fill in one `missing` figure of the named article from `text`. Empty text changes nothing."""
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


def _understood(
    sources: Iterable[Source],
    pack: Pack,
    reading: Findings,
    skip_unclear: bool,
    tables: Sequence[ListTable] = (),
) -> Understood:
    names = [_name(source) for source in sources]
    origin = listed(names) if len(names) <= 3 else counted(len(names), "file")
    if not skip_unclear:
        reading.check_clear(origin, _HOW_TO_ANSWER if any(table.question for table in tables) else "")
    ruleset = rulesets.named(pack.rules.ruleset)
    entries = [ruleset.entry(pack.rules, article) for article in reading.articles]
    people = [
        Person(
            name=actor.name,
            coin=actor.coin,
            skills={skill.lower(): ml for skill, ml in actor.skills.items()},
            gear=[piece.name for piece in actor.gear],
        )
        for actor in reading.actors
    ]
    notes = list(reading.notes)
    if lacking := [entry.name for entry in entries if entry.missing]:
        notes.append(f"{_LACKING}: {some(lacking)}.")
    found = [counted(len(read), noun) for read, noun in ((entries, "article"), (people, "character")) if read]
    lead = " ".join([f"Understood {listed(found) or 'nothing to import'}.", *reading.assumed])
    understood = Understood(
        card=Card(f"Read from {origin}", lead, notes=tuple(notes)),
        articles=entries,
        characters=people,
        unclear=reading.problems,
        tables=list(tables),
        notes=[*reading.assumed, *notes],
        goods=Goods(origin, pack.rules, tuple(reading.articles), tuple(reading.actors)),
    )
    return understood.model_copy(update={"card": understood.card_of(SHOWN)})
