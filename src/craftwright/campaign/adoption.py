"""Deciding what comes into a campaign from outside: its rules, price lists and characters."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from pydantic import InstanceOf

from craftwright.campaign.commands import Command, SetArticle
from craftwright.campaign.draft import Draft
from craftwright.campaign.goods import listed_fields
from craftwright.campaign.handlers import handle
from craftwright.campaign.people import merged_skills
from craftwright.campaign.records import COIN, Character, Item, Listing, Origin, RulesInForce, Settings, Stash
from craftwright.core.errors import Illegal, listed
from craftwright.core.model import Label
from craftwright.core.names import key
from craftwright.core.numbers import counted
from craftwright.engine.pack import Article, Pack
from craftwright.rulesets.hourly.rules.figures import HourlyArticle
from craftwright.rulesets.workshop.rules.article import WorkshopArticle
from craftwright.rulesets.workshop.rules.figures import WorkshopRules


@dataclass(frozen=True)
class Gear:
    """`value` is for one."""

    id: str
    name: str
    count: int
    value: Fraction | None
    quality: int | None


@dataclass(frozen=True)
class Sheet:
    """A character as another program keeps them."""

    id: str
    name: str
    coin: Fraction
    skills: dict[str, int]
    gear: tuple[Gear, ...]


@dataclass(frozen=True)
class Goods:
    """What some files were understood to hold."""

    origin: str
    articles: tuple[Article, ...] = ()
    sheets: tuple[Sheet, ...] = ()


# These carry what a reader has already checked, so they are not offered to bots as verbs.
class Found(Command):
    verb = "new"
    name: Label
    uid: str
    pack: InstanceOf[Pack]


class Adopt(Command):
    verb = "adopt"
    pack: InstanceOf[Pack]


class Import(Command):
    verb = "import"
    goods: InstanceOf[Goods]


def _list(draft: Draft, articles: Iterable[Article], imported: bool) -> tuple[int, int]:
    """Put articles in the catalogue. Returns how many are new, and how many changed."""
    new = changed = 0
    for article in articles:
        listing_id = f"{Listing.kind}:{key(article.name)}"
        old = draft.maybe(listing_id)
        if not isinstance(old, Listing):
            draft.add(Listing, id=listing_id, name=article.name, article=article, imported=imported)
            new += 1
        elif (old.gone or old.article != article) and (imported or not old.imported):
            draft.change(old, name=article.name, article=article, imported=imported, gone=False)
            new, changed = new + old.gone, changed + (not old.gone)
    return new, changed


@handle.register
def found(command: Found, draft: Draft) -> None:
    pack = command.pack
    draft.add(Settings, id=Settings.kind, name=command.name, uid=command.uid)
    draft.add(RulesInForce, id=RulesInForce.kind, name=pack.name, rules=pack.rules)
    draft.add(Stash, id=Stash.kind, name="Party stash")
    _list(draft, pack.articles.values(), imported=False)
    draft.note("campaign", f"{command.name} begins, under {pack.name}.")


@handle.register
def adopt(command: Adopt, draft: Draft) -> None:
    pack, old = command.pack, draft.rules
    if pack.rules.ruleset != old.ruleset:
        raise Illegal(
            f"{pack.name} is for the {pack.rules.ruleset} rules, "
            f"and this campaign uses the {old.ruleset} rules.",
            "Start another campaign for it.",
        )
    if pack.rules.calendar.day_hours != old.calendar.day_hours:
        if draft.settings.downtime:
            raise Illegal("This pack changes the length of a day, and a downtime is open.", "Close it first.")
        draft.change(draft.settings, **draft.next_dawn())
    draft.change(draft.get(RulesInForce, RulesInForce.kind), name=pack.name, rules=pack.rules)
    for listing in draft.all(Listing):
        if listing.imported:
            _check_still_listed(pack, listing.article)
        elif listing.number not in pack.articles:
            draft.change(listing, gone=True)
    _list(draft, pack.articles.values(), imported=False)
    if not draft.has_changes:
        raise Illegal(f"The campaign is already played under {pack.name}.", "Nothing would change.")
    draft.note(
        "rules", f"The campaign adopts {pack.name}. Jobs under way keep the rules that they began with."
    )


def _check_still_listed(pack: Pack, article: Article) -> None:
    if isinstance(article, WorkshopArticle) and article.trade not in (
        "",
        *pack.rules_for(WorkshopRules).trades,
    ):
        raise Illegal(
            f"{pack.name} lacks the {article.trade} trade, which makes the campaign's own {article.name}.",
            "Keep that trade in the pack, or give the article another.",
        )


@handle.register
def set_article(command: SetArticle, draft: Draft) -> None:
    rules, design = draft.rules, command.design
    article: Article
    if isinstance(rules, WorkshopRules):
        known = draft.pack.listed(command.name)
        article = (
            draft.pack.designed(command.name, design) if known else design.article(rules, command.name, None)
        )
        rules.listed_expense(article)
    elif design.price is None or design.model_dump(exclude_defaults=True).keys() != {"price"}:
        raise Illegal(
            "Under the hourly rules an article has a price and nothing else.", "Give just its price.", "price"
        )
    else:
        article = HourlyArticle(name=command.name, price=rules.price(design.price))
    new, changed = _list(draft, [article], imported=True)
    if not (new or changed):
        raise Illegal(f"{article.name} is listed so already.", "Give a figure to change.")
    draft.note("article", f"{article.name} is {'added to' if new else 'changed in'} the catalogue.")


@handle.register
def import_goods(command: Import, draft: Draft) -> None:
    goods = command.goods
    new, changed = _list(draft, goods.articles, imported=True)
    parts = [
        f"{counted(count, 'article')} {what}"
        for count, what in ((new, "added"), (changed, "changed"))
        if count
    ]
    if parts:
        draft.note("import", f"From {goods.origin}: {listed(parts)}.")
    for sheet in goods.sheets:
        _read_sheet(draft, sheet)
    draft.summary = f"Imported {goods.origin}."


def _read_sheet(draft: Draft, sheet: Sheet) -> None:
    everyone = draft.all(Character)
    same = [c for c in everyone if c.origin and c.origin.id == sheet.id] or [
        c for c in everyone if key(c.name) == key(sheet.name)
    ]
    character = same[0] if same else draft.add(Character, name=sheet.name, cursor=draft.arrival)
    before = character.origin or Origin(id=sheet.id, skills={}, gear={})
    # An ML that the file has not changed keeps any correction made here.
    skills = dict.fromkeys(before.skills.keys() - sheet.skills.keys(), 0)
    skills |= {name: ml for name, ml in sheet.skills.items() if before.skills.get(name) != ml}
    draft.move(character.id, COIN, sheet.coin - character.coin, "imports")
    gear = {piece.id: _read_gear(draft, character, piece, before.gear.get(piece.id)) for piece in sheet.gear}
    busy = {job.item for job in draft.jobs()}
    for item in draft.all(Item, character.id):
        if item.id in before.gear.values() and item.id not in gear.values() and item.id not in busy:
            draft.change(item, gone=True)
    origin = Origin(id=sheet.id, skills=sheet.skills, gear=gear)
    draft.change(character, skills=merged_skills(character.skills, skills), origin=origin)
    if draft.has_changes:
        draft.note(
            "import",
            f"{character.name} {'is brought up to date' if same else 'joins the party'}.",
            character.id,
        )


def _read_gear(draft: Draft, character: Character, piece: Gear, item_id: str | None) -> str:
    figures = {
        "count": piece.count,
        "value": piece.value and piece.value * piece.count,
        "quality": piece.quality,
    }
    if item_id is None:
        fields = listed_fields(draft, piece.name, piece.count) | figures
        return draft.add(Item, owner=character.id, day=draft.today, how="Brought from Foundry", **fields).id
    item = draft.get(Item, item_id)
    if item.owner == character.id and not item.gone:  # What was sold or given away here does not come back.
        draft.change(
            item, lost=min(item.lost, item.lost if piece.quality is None else piece.quality), **figures
        )
    return item_id
