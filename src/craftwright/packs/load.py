"""Reading a pack, and laying it over the built-in one that it extends."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from craftwright import rulesets
from craftwright.core.errors import Illegal, Malformed, Refusal, TooLarge, about, listed, quoted
from craftwright.core.files import MEGABYTE, File, PathLike, nests_deeper
from craftwright.core.model import Document
from craftwright.core.names import key, label, nearest
from craftwright.engine.pack import Articles, Pack, RulePack
from craftwright.engine.recipe_book import circles, with_listed_names
from craftwright.engine.rules import Article, Rules
from craftwright.packs.faults import (
    Fault,
    booleans_for_numbers,
    faults_of,
    refusal_for_faults,
    with_suggestion,
)

MAX_BYTES = 2 * MEGABYTE
MAX_LINE = 2_000
MAX_DEPTH = 10
_ALIKE = 85  # How alike two names are, out of 100, when one is probably a misspelling of the other.
_MOST_RECIPE_FAULTS = 20  # Each one searches the catalogue for what was meant.

_TOML_REMEDY = (
    'Mend that line: text needs "straight quotes", a decimal needs a point, and a key may appear once.'
)
_ARTICLE_REMEDY = 'Write each article as a table of its figures, like [articles."Cloak pin"].'
_NO_BREAK = re.compile("[\u00a0\u2007\u202f]")

PackSource = Pack | File | PathLike | None


@cache
def _builtin_file(ruleset: str, name: str) -> Document:
    path = rulesets.named(ruleset).folder / name
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}


def builtin_document(ruleset: str) -> Document:
    document = _builtin_file(ruleset, "pack.toml")
    return document | {"articles": document.get("articles", {}) | _builtin_file(ruleset, "articles.toml")}


class _BuiltinArticles(Mapping[str, Article]):
    """The built-in catalogue. Most commands want one article, so each is checked only when it is wanted."""

    def __init__(self, rules: Rules) -> None:
        self._rules, self._checked = rules, dict[str, Article]()

    @cached_property
    def _common(self) -> dict[str, tuple[str, Document]]:
        return _by_key(_builtin_file(self._rules.ruleset, "pack.toml").get("articles", {}))

    @cached_property
    def _all(self) -> dict[str, tuple[str, Document]]:
        return self._common | _by_key(_builtin_file(self._rules.ruleset, "articles.toml"))

    def __getitem__(self, name_key: str) -> Article:
        if name_key not in self._checked:
            title, entry = self._common.get(name_key) or self._all[name_key]
            model = rulesets.named(self._rules.ruleset).article
            self._checked[name_key] = _article(self._rules, model, title, entry, [])
        return self._checked[name_key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)


def _by_key(entries: Document) -> dict[str, tuple[str, Document]]:
    return {key(title): (title, entry) for title, entry in entries.items()}


@cache
def builtin(ruleset: str) -> Pack:
    """Return the built-in pack of a ruleset."""
    bare = build(_builtin_file(ruleset, "pack.toml") | {"articles": {}}, "the built-in pack")
    return replace(bare, articles=Articles(_BuiltinArticles(bare.rules)))


def resolve(source: PackSource, ruleset: str) -> Pack:
    """Open a pack, or the built-in one for None, and refuse it if it is for another ruleset."""
    wanted = rulesets.named(ruleset).name
    with about("pack"):
        pack = open_pack(wanted if source is None else source)
        if (found := pack.rules.ruleset) != wanted:
            cause = f"The {wanted} rules are needed here, but {pack.name} is for the {found} rules."
            raise Illegal(cause, f"Use a pack or campaign of the {wanted} rules.")
    return pack


def open_pack(source: Pack | File | PathLike) -> Pack:
    """Load a pack of rules.

    Args:
        source: A TOML file, or "hourly" or "workshop" for a built-in pack. A `Pack` is returned as it is.

    Returns:
        The pack, which any function that takes `pack` accepts.
    """
    if isinstance(source, RulePack):
        return source
    return builtin(source) if isinstance(source, str) and source in rulesets.NAMES else load_pack(source)


def load_pack(source: File | PathLike) -> Pack:
    """Read a pack file. Every mistake is reported with its key and remedy."""
    file = File.read(source, MAX_BYTES)
    document = _parse(file, text := file.text().replace("\r\n", "\n").replace("\r", "\n"))
    extends = document.pop("extends", None)
    document.setdefault("name", Path(file.name).stem)
    if extends is None and document.get("ruleset") in rulesets.NAMES:
        return build(document, file.name, text)
    if extends not in rulesets.NAMES or document.get("ruleset", extends) != extends:
        problem = "is missing" if extends is None else f"is {quoted(extends)}"
        starts = listed((f'extends = "{name}"' for name in rulesets.NAMES), "or")
        remedy = f"Begin the file with {starts}, above any [table]."
        raise Malformed(f"{file.name}: `extends` {problem}.", remedy)
    base = _with_copies_for_other_names(builtin_document(extends), document.get("articles"))
    return build(_merged(base, document), file.name, text, base)


def _with_copies_for_other_names(base: Document, written: Any) -> Document:
    """Copy each built-in article that the pack writes under another of its names, for it to change."""
    names = set(map(key, written)) if isinstance(written, dict) else set()
    copies = {
        name: entry | {"other_names": []}
        for entry in base["articles"].values()
        for name in entry.get("other_names", ())
        if key(name) in names
    }
    return base | {"articles": base["articles"] | copies}


def _parse(file: File, text: str) -> Document:
    too_deep = f"{file.name} nests more than {MAX_DEPTH} deep.", "No pack needs that: check its brackets."
    if any(len(line) > MAX_LINE for line in text.split("\n")):
        remedy = "Break it, or check that this is a pack."
        raise TooLarge(f"{file.name} has a line of over {MAX_LINE:,} characters.", remedy)
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        remedy = _TOML_REMEDY
        if lines := [str(n) for n, line in enumerate(text.split("\n"), 1) if _NO_BREAK.search(line)]:
            remedy += (
                f" A no-break space is on line {listed(lines[:10])}: type an ordinary space in its place."
            )
        raise Malformed(f"{file.name} is not valid TOML: {error}.", remedy) from None
    except RecursionError:
        raise TooLarge(*too_deep) from None
    if nests_deeper(document, MAX_DEPTH):
        raise TooLarge(*too_deep)
    return document


def _merged(base: Document, changes: Document, of_sets: bool = False) -> Document:
    """Merge changes into a table key by key. A new `kind` replaces a table, and `false` removes one."""
    merged, spelled = dict(base), {key(name): name for name in base}
    for written, value in changes.items():
        name = spelled.pop(key(written), written)
        old: Any = merged.get(name)
        are_tables = isinstance(old, dict) and isinstance(value, dict)
        if value is False and (isinstance(old, dict) or (of_sets and old is not None)):
            del merged[name]
        elif are_tables and value.get("kind", old.get("kind")) == old.get("kind"):
            merged[name] = _merged(old, value, of_sets=name == "sets")
        else:
            merged[name] = value
    return merged


def build(document: Document, origin: str, source: str = "", base: Document | None = None) -> Pack:
    """Check a whole pack's document and return the pack, or refuse it with a list of all its mistakes."""
    ruleset = rulesets.named(document["ruleset"])
    figures = {name: value for name, value in document.items() if name not in ("name", "articles")}
    rules = None
    try:
        rules = ruleset.rules.model_validate(figures)
        faults = booleans_for_numbers(figures, rules.model_dump())
    except ValidationError as error:
        faults = faults_of(error, ruleset.rules, figures, extra=("name", "extends", "articles"))
    usable = rules or _without_faulty_tables(ruleset.rules, figures, base or {}, faults)
    at_fault = {key(str(fault.place[1])) for fault in faults if fault.place[1:]}
    name, entries = document["name"], document.get("articles", {})
    if not isinstance(entries, dict):
        faults.append(Fault(("articles",), _ARTICLE_REMEDY))
        entries = {}
    if not (isinstance(name, str) and name.strip()):
        faults.append(Fault(("name",), "It must be text."))
    articles: dict[str, Article] = {}
    for title, entry in entries.items():
        place, refusals = ("articles", title), list[Refusal]()
        try:
            if key(title) in articles:
                raise Malformed(f"It has the same name as {quoted(articles[key(title)].name)}.", "Keep one.")
            trade = entry.get("trade", "") if isinstance(entry, dict) else ""
            checked_by = None if key(str(trade)) in at_fault else usable
            articles[key(title)] = article = _article(checked_by, ruleset.article, title, entry, refusals)
            faults += booleans_for_numbers(entry, dict(article), place)
        except ValidationError as error:
            faults += [f._replace(place=place + f.place) for f in faults_of(error, ruleset.article, entry)]
        except Refusal as refusal:
            refusals.append(refusal)
        faults += [Fault((*place, *filter(None, [each.field])), str(each)) for each in refusals]
    if not faults and rules is not None:
        faults = _check_recipes(rules, articles) + _likely_misspellings(articles, entries, base or {})
    if faults or rules is None:
        raise refusal_for_faults(origin, [with_suggestion(fault, base or {}) for fault in faults])
    return RulePack(label(name), rules, Articles(articles), source)


def _check_recipes(rules: Rules, articles: dict[str, Article]) -> list[Fault]:
    """Respell each recipe's names as the catalogue has them, and return what is wrong with any recipe."""
    pack, refused = RulePack("", rules, Articles(articles)), []
    with_recipes = [name_key for name_key, article in articles.items() if article.recipe]
    for name_key in with_recipes:
        try:
            articles[name_key] = with_listed_names(pack, articles[name_key])
        except Refusal as refusal:
            refused.append((articles[name_key], refusal))
        if len(refused) >= _MOST_RECIPE_FAULTS:
            break
    refused += islice(circles([articles[name_key] for name_key in with_recipes]), _MOST_RECIPE_FAULTS)
    return [Fault(("articles", article.name, why.field or ""), str(why)) for article, why in refused]


def _likely_misspellings(articles: dict[str, Article], entries: Document, base: Document) -> list[Fault]:
    """Find new prices that were meant for built-in articles, but whose names are misspelt.

    Each would become an article of its own that cannot be made. That is accepted only if the pack says
    so, or uses the article in a recipe.
    """
    recipes = [article.recipe for article in articles.values()]
    used = {key(each.name) for recipe in recipes for each in (*recipe.ingredients, *recipe.tools)}
    built_in, faults = list(base.get("articles", {})), []
    for title, entry in entries.items():
        if articles[key(title)].craftable or "craftable" in entry or key(title) in used or title in built_in:
            continue
        if nearest(title, built_in, _ALIKE):
            problem = "A new article needs its trade, or `craftable = false` if it is only bought or found."
            faults.append(Fault(("articles", title, "trade"), problem))
    return faults


def _without_faulty_tables(
    model: type[Rules], figures: Document, base: Document, faults: list[Fault]
) -> Rules | None:
    """Return the rules with each faulty table put back as it was, so that articles can still be checked."""
    figures = dict(figures)
    for fault in faults:
        steps, held, was = list(map(str, fault.place[:2])), figures, base
        if not steps or steps[0] == "coins":  # Prices cannot be read in other coins than their own.
            return None
        if steps[1:] and isinstance(figures.get(steps[0]), dict):
            held = figures[steps[0]] = dict(figures[steps[0]])
            was, steps = base.get(steps[0], {}), steps[1:]
        held.pop(steps[0], None)
        held |= {steps[0]: was[steps[0]]} if steps[0] in was else {}
    try:
        return model.model_validate(figures)
    except ValidationError:
        return None


def _article(
    rules: Rules | None, model: type[Article], name: str, entry: Any, unread: list[Refusal]
) -> Article:
    """Read one article. If `rules` is None, only what does not depend on them is checked.

    An amount that cannot be read is added to `unread`, and 1 stands in for it, so that the rest is checked.
    """
    if not isinstance(entry, dict) or "name" in entry:
        raise Malformed("An article is named by its key.", _ARTICLE_REMEDY)
    figures = {"name": name, **entry}
    if rules is None:
        texts = [field for field in ("price", "materials", "hours") if isinstance(entry.get(field), str)]
        return model.model_validate(figures | dict.fromkeys(texts, 1))
    readers: dict[str, Any] = {"price": rules.money, "materials": rules.money, "hours": rules.hours}
    for field, read in readers.items():
        if field in model.model_fields and isinstance(entry.get(field), str):
            try:
                with about(field):
                    figures[field] = read(entry[field])
            except Refusal as refusal:
                unread.append(refusal)
                figures[field] = 1
    return rules.checked(model.model_validate(figures))
