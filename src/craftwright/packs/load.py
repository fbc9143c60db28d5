"""Reading a pack, and laying it over the built-in one that it extends."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from craftwright.core.errors import Malformed, Refusal, TooLarge, about, quoted
from craftwright.core.files import MEGABYTE, File, PathLike, nests_deeper
from craftwright.core.names import find, key, label
from craftwright.engine.pack import Article, Pack, Rules
from craftwright.packs.faults import Fault, faults_of, misplaced_truths, refusal_for_faults, with_suggestion
from craftwright.rulesets.hourly.rules import figures as hourly
from craftwright.rulesets.workshop.rules import figures as workshop
from craftwright.rulesets.workshop.rules.article import WorkshopArticle

MAX_BYTES = 2 * MEGABYTE
MAX_LINE = 2_000
MAX_DEPTH = 10

MODELS: dict[str, tuple[type[Rules], type[Article]]] = {
    "hourly": (hourly.HourlyRules, hourly.HourlyArticle),
    "workshop": (workshop.WorkshopRules, WorkshopArticle),
}
Document = dict[str, Any]
PackSource = Pack | File | PathLike | None


def ruleset_named(name: str) -> str:
    with about("rules"):
        return find(name, MODELS, "ruleset")


@cache
def builtin_document(ruleset: str) -> Document:
    return tomllib.loads(
        (Path(__file__).parent.parent / "rulesets" / ruleset / "pack.toml").read_text(encoding="utf-8")
    )


@cache
def builtin(ruleset: str) -> Pack:
    """The built-in pack of a ruleset: `hourly` or `workshop`."""
    return _build(builtin_document(ruleset_named(ruleset)), "the built-in pack")


def resolve(source: PackSource, ruleset: str) -> Pack:
    """The pack that a caller means: the one given, the one in a file, or else the built-in one."""
    with about("pack"):
        pack = open_pack(ruleset_named(ruleset) if source is None else source)
        pack.rules_for(MODELS[ruleset_named(ruleset)][0])  # type: ignore[type-var]
    return pack


def open_pack(source: Pack | File | PathLike) -> Pack:
    """A pack from a file, or a built-in one by the name of its ruleset."""
    return (
        source
        if isinstance(source, Pack)
        else builtin(source)
        if isinstance(source, str) and source in MODELS
        else load_pack(source)
    )


def load_pack(source: File | PathLike) -> Pack:
    """Read a pack file. Every mistake is reported with its key and remedy."""
    file = File.read(source, MAX_BYTES)
    document = _parse(file)
    extends = document.pop("extends", None)
    document.setdefault("name", Path(file.name).stem)
    if extends is None and document.get("ruleset") in list(MODELS):
        return _build(document, file.name)
    if extends not in list(MODELS) or document.get("ruleset", extends) != extends:
        problem = "is missing" if extends is None else f"is {quoted(extends)}"
        raise Malformed(
            f"{file.name}: `extends` {problem}.",
            'Begin the file with extends = "hourly" or extends = "workshop", above any [table].',
        )
    return _build(_merged(builtin_document(extends), document), file.name, builtin_document(extends))


def _parse(file: File) -> Document:
    text = file.text().replace("\r\n", "\n").replace("\r", "\n")
    too_deep = TooLarge(
        f"{file.name} nests more than {MAX_DEPTH} deep.", "No pack needs that: check its brackets."
    )
    if any(len(line) > MAX_LINE for line in text.split("\n")):
        raise TooLarge(
            f"{file.name} has a line of over {MAX_LINE:,} characters.",
            "Break it, or check that this is a pack.",
        )
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        remedy = (
            'Mend that line: text needs "straight quotes", a decimal needs a point, '
            "and a key may appear once."
        )
        raise Malformed(f"{file.name} is not valid TOML: {error}.", remedy) from None
    except RecursionError:
        raise too_deep from None
    if nests_deeper(document, MAX_DEPTH):
        raise too_deep
    return document


def _merged(base: Document, changes: Document) -> Document:
    """Tables merge key by key, unless their `kind` changes. `false` removes a table."""
    merged, spelled = dict(base), {key(name): name for name in base}
    for written, value in changes.items():
        name = spelled.pop(key(written), written)
        old = merged.get(name)
        if isinstance(old, dict) and value is False:
            del merged[name]
        elif (
            isinstance(old, dict)
            and isinstance(value, dict)
            and value.get("kind", old.get("kind")) == old.get("kind")
        ):
            merged[name] = _merged(old, value)
        else:
            merged[name] = value
    return merged


def _build(document: Document, origin: str, base: Document | None = None) -> Pack:
    def refused(faults: list[Fault]) -> Refusal:
        return refusal_for_faults(origin, [with_suggestion(fault, base or {}) for fault in faults])

    rules_model, article_model = MODELS[document["ruleset"]]
    figures = {name: value for name, value in document.items() if name not in ("name", "articles")}
    try:
        rules = rules_model.model_validate(figures)
    except ValidationError as error:
        raise refused(faults_of(error, rules_model, figures, extra=("name", "extends", "articles"))) from None
    name, entries = document["name"], document.get("articles", {})
    if not (isinstance(name, str) and name.strip() and isinstance(entries, dict)):
        wrong = (
            Fault(("name",), "It must be text.")
            if isinstance(entries, dict)
            else Fault(("articles",), _ARTICLES)
        )
        raise refused([wrong])
    articles: dict[str, Article] = {}
    faults = misplaced_truths(figures, rules.model_dump())
    for title, entry in entries.items():
        place = ("articles", title)
        try:
            if key(title) in articles:
                raise Malformed(f"It has the same name as {quoted(articles[key(title)].name)}.", "Keep one.")
            articles[key(title)] = article = _article(rules, article_model, title, entry)
            faults += misplaced_truths(entry, dict(article), place)
        except ValidationError as error:
            faults += [Fault(place + f.place, f.problem) for f in faults_of(error, article_model, entry)]
        except Refusal as refusal:
            faults.append(Fault((*place, *filter(None, [refusal.field])), str(refusal)))
    if faults:
        raise refused(faults)
    return Pack(label(name), rules, articles)


_ARTICLES = 'Write each article as a table of its figures, like [articles."Cloak pin"].'


def _article(rules: Rules, model: type[BaseModel], name: str, entry: Any) -> Article:
    if not isinstance(entry, dict) or "name" in entry:
        raise Malformed("An article is named by its key.", _ARTICLES)
    figures = {"name": name, **entry}
    readers = {"price": rules.money, "materials": rules.money, "hours": rules.hours}
    for field, read in readers.items():
        if field in model.model_fields and isinstance(entry.get(field), str):
            with about(field):
                figures[field] = read(entry[field])
    if isinstance(rules, hourly.HourlyRules):
        return hourly.HourlyArticle.model_validate(figures)
    article = WorkshopArticle.model_validate(figures)
    if not article.trade:
        raise Malformed("A new article needs its trade.", "Add it.", "trade")
    if article.trade not in rules.trades:
        article = article.model_copy(update={"trade": rules.trade_named(article.trade)})
    rules.listed_expense(article)
    return article
