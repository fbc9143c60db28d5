"""The workshop rules' commands for characters, hirelings, workshops and items."""

from typing import Annotated

from pydantic import Field

from craftwright.campaign.commands import goods, people, time
from craftwright.campaign.commands.base import (
    Command,
    Name,
    Rename,
    Some,
    Who,
    described,
    money,
    note_changes,
)
from craftwright.campaign.commands.new_names import WHEN_ADDING, name_and_count
from craftwright.campaign.commands.rules import BaseSetArticle
from craftwright.campaign.commands.towns import WhichTown, described_with_town, town_field
from craftwright.campaign.goods.stacks import pick
from craftwright.campaign.goods.towns import in_town
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.records import Character
from craftwright.campaign.state.view import View
from craftwright.core.errors import Illegal, about, listed
from craftwright.core.model import Amount, Document, Label, Request
from craftwright.core.names import find, key
from craftwright.core.numbers import counted
from craftwright.core.signs import Step, stepped
from craftwright.engine.options import Entries, Names, Option, given, pairs_like
from craftwright.rulesets.workshop.campaign.potency import check_has_effect, rule_for, rule_of
from craftwright.rulesets.workshop.campaign.records import (
    Hireling,
    Workshop,
    WorkshopCharacter,
    WorkshopItem,
)
from craftwright.rulesets.workshop.campaign.work import release_designers
from craftwright.rulesets.workshop.catalogue import check_spelling, workshop_kinds
from craftwright.rulesets.workshop.design import Design
from craftwright.rulesets.workshop.odds.ranking import Top
from craftwright.rulesets.workshop.options import SKILLS, Stars
from craftwright.rulesets.workshop.rules.article import WorkshopArticle
from craftwright.rulesets.workshop.rules.skill_test import MAX_ML, ML

MAX_POINTS = 200
Points = Annotated[int, Field(ge=0, le=MAX_POINTS)]
Quality = Annotated[Points | None, Option("Its quality as made.")]
Mastery = Annotated[ML, Field(ge=1)]
MASTERY = Option("Their Mastery Level in the work that they do.", "ML")
WAGE = Option("What one of them is paid for a day of work.", "MONEY")
STARS = Option("Its stars, 1 to 5.")
RENT = Option("Its rent for a day, paid by the hour worked there.", "MONEY")
KINDS = Option("A skill that it is fitted for, like weaponcraft.", "SKILL", "--kind")


def merged_skills(skills: dict[str, int], changes: dict[str, int]) -> dict[str, int]:
    merged = {key(name): (name, ml) for name, ml in skills.items()}
    for name, ml in changes.items():
        merged[key(name)] = merged.get(key(name), (name[:1].upper() + name[1:],))[0], ml
    return {name: ml for name, ml in merged.values() if ml}


class Skilled(Request):
    # The second type lets type checkers accept a caller's `dict[str, int]`.
    skills: Annotated[dict[Label, ML | Step] | dict[Label, ML], pairs_like("weaponcraft=72"), SKILLS] = {}

    def _levels(self, had: dict[str, int]) -> dict[str, int]:
        """Return the new ML of each skill that was named, applying any step such as +2."""
        now = {key(skill): ml for skill, ml in had.items()}
        return {
            skill: stepped(ml, now.get(key(skill)), f"the ML of {skill}", 1, MAX_ML, "skills")
            for skill, ml in self.skills.items()
        }

    def _skills(self, view: View, had: dict[str, int]) -> dict[str, int]:
        if learnt := [skill for skill, ml in self.skills.items() if ml]:
            check_spelling(view.pack, learnt)
        return merged_skills(had, self._levels(had))


class WorkshopAddCharacter(Skilled, people.BaseAddCharacter):
    examples = ["Brand --skill weaponcraft=72,metalcraft=61 --coin £2"]

    def traits(self, view: View) -> Document:
        return {"skills": self._skills(view, {})}


class WorkshopEditCharacter(Skilled, people.BaseEditCharacter):
    examples = ["Brand --skill weaponcraft=75", "Brand --skill weaponcraft=+2"]

    def edit(self, draft: Draft, character: Character) -> list[str]:
        now = draft.get(WorkshopCharacter, character.id)
        draft.change(now, skills=self._skills(draft, now.skills))
        return described(self._levels(now.skills))


class Hire(Command):
    """Hire an assistant, a smith or a crew, to name when a job starts. Whoever they work for pays them."""

    verb, rights = "hire", "proposal"
    examples = ["Tam --ml 55 --wage 3d", "Masons --ml 60 --wage 4d --count 50"]
    name: Name
    ml: Annotated[Mastery, MASTERY]
    wage: Annotated[Amount, WAGE]
    count: Annotated[Some, Option("How many, for a crew.")] = 1

    def apply(self, draft: Draft) -> None:
        wage = money(draft, self.wage, "wage")
        hireling = draft.add(Hireling, name=self.name, ml=self.ml, wage=wage, count=self.count)
        many = f"{counted(self.count, 'worker')} of " if self.count > 1 else ""
        terms = f"{many}ML {self.ml}, at {draft.rules.coins.show(wage)} a day{' each' if many else ''}"
        draft.note("hire", f"{hireling.name} is hired: {terms}.")


class EditHireling(Command):
    """Change a hireling's name, ML or wage."""

    verb, words = "edit-hireling", "hireling edit"
    hireling: Name
    name: Rename = None
    ml: Annotated[Mastery | Step | None, MASTERY] = None
    wage: Annotated[Amount | None, WAGE] = None

    def apply(self, draft: Draft) -> None:
        hireling, fields = draft.find(Hireling, self.hireling, "hireling"), given(self, "name")
        if self.ml is not None:
            fields["ml"] = stepped(self.ml, hireling.ml, f"{hireling.name}'s ML", 1, MAX_ML, "ml")
        changes = described(fields, hireling)
        if self.wage is not None:
            fields["wage"] = money(draft, self.wage, "wage")
            changes.append(f"wage now {draft.rules.coins.show(fields['wage'])}")
        draft.change(hireling, **fields)
        note_changes(draft, hireling.name, changes)


def read_stars(view: View, typed: int | str, now: int | None) -> int:
    """Return a workshop's new stars, from a number or from a step such as +1."""
    stars = stepped(typed, now, "the stars", 1, view.rules.masterwork.stars, "stars")
    view.rules.masterwork.check_stars(stars)
    return stars


def _workshop_fields(
    view: View, command: "AddWorkshop | EditWorkshop", shop: Workshop | None = None
) -> Document:
    fields = given(command, "name", "stars", "kinds", "rent") | town_field(view, command.town)
    if "rent" in fields:
        fields["rent"] = money(view, fields["rent"], "rent")
    if "stars" in fields:
        fields["stars"] = read_stars(view, fields["stars"], shop.stars if shop else None)
    if "kinds" in fields:
        known, remedy = workshop_kinds(view.pack), "A kind is the skill that the workshop is fitted for."
        with about("kinds"):
            kinds = (find(kind, known, "kind of workshop", remedy) for kind in fields["kinds"])
            fields["kinds"] = tuple(dict.fromkeys(kinds))
    return fields


class AddWorkshop(Command):
    """Add a workshop."""

    verb, words, rights = "add-workshop", "shop add", "proposal"
    examples = ['"The forge" --stars 3 --kind weaponcraft']
    name: Name
    stars: Annotated[int, STARS]
    kinds: Annotated[Entries, KINDS] = ()
    rent: Annotated[Amount | None, RENT] = None
    town: WhichTown = None

    def apply(self, draft: Draft) -> None:
        shop = draft.add(Workshop, **_workshop_fields(draft, self))
        kinds = listed(shop.kinds) or "general work"
        kinds += f", at {draft.rules.coins.show(shop.rent)} a day" if shop.rent else ""
        name = shop.name + in_town(draft, shop)
        draft.note("workshop", f"New workshop: {name}, {counted(shop.stars, 'star')}, for {kinds}.")


class EditWorkshop(Command):
    """Change a workshop. New stars count for every test not yet made."""

    verb, words, rights = "edit-workshop", "shop edit", "proposal"
    workshop: Name
    name: Rename = None
    stars: Annotated[int | Step | None, STARS] = None
    kinds: Annotated[Entries | None, KINDS] = None
    rent: Annotated[Amount | None, RENT] = None
    town: WhichTown = None

    def apply(self, draft: Draft) -> None:
        shop = draft.find(Workshop, self.workshop, "workshop")
        fields = _workshop_fields(draft, self, shop)
        draft.change(shop, **fields)
        changes = described_with_town(draft, {k: v for k, v in fields.items() if k != "rent"}, shop)
        if fields.get("rent", shop.rent) != shop.rent:
            changes.append(f"rent now {draft.rules.coins.show(fields['rent'])} a day")
        note_changes(draft, shop.name, changes)


class WorkshopRemove(people.BaseRemove):
    hireling: Annotated[Label | None, Option("A hireling to dismiss.", "NAME")] = None
    workshop: Annotated[Label | None, Option("A workshop to remove.", "NAME", "--shop")] = None


class WorkshopConfigure(time.BaseConfigure):
    fate: Annotated[bool | None, Option("Whether each test stops for a shift.", flag="--fate/--no-fate")] = (
        None
    )


class WorkshopOpenDowntime(time.BaseOpenDowntime):
    workshops: Annotated[
        Names | None, Option("A workshop at hand. By default, all are.", "NAME", "--workshop")
    ] = None
    no_workshops: Annotated[bool, Option("No workshop is at hand.")] = False

    def apply(self, draft: Draft) -> None:
        release_designers(draft)
        super().apply(draft)

    def conditions(self, view: View) -> Document:
        if self.no_workshops and self.workshops:
            raise Illegal("Some workshops are at hand, or none is.", "Leave one out.", "no_workshops")
        if self.workshops is None and not self.no_workshops:
            return {}
        shops = (view.find_here(Workshop, name, "workshops") for name in self.workshops or ())
        return {"at_hand": tuple(shop.id for shop in shops)}


class WorkshopSetArticle(BaseSetArticle):
    design: Design = Field(default_factory=Design)

    def article(self, view: View) -> WorkshopArticle:
        known = view.pack.listed(self.name)
        design = self.design.priced(self.price)
        article = design.article(view.rules, known.name if known else self.name, known)
        view.rules.listed_expense(article)
        return article


_Effect = Annotated[
    Annotated[int, Field(ge=-100_000, le=100_000)] | None,
    Option("A potion's bonus or penalty, or a pot's Target Number."),
]


class WorkshopAddItem(goods.BaseAddItem):
    quality: Quality = None
    effect: _Effect = None

    def traits(self) -> Document:
        return given(self, "quality", "effect")

    def apply(self, draft: Draft) -> None:
        if self.effect is not None:
            name, _ = name_and_count(draft, self.name, self.count, WHEN_ADDING)
            check_has_effect(rule_for(draft, draft.pack.listed(name)), name)
        super().apply(draft)


class WorkshopEditItem(goods.BaseEditItem):
    quality: Annotated[Points | Step | None, Option("Its quality as made. +1 adds a point.")] = None
    lost: Annotated[Points | Step | None, Option("Set the points of quality lost.")] = None
    effect: _Effect = None

    def apply(self, draft: Draft) -> None:
        if self.effect is not None:
            item = pick(draft, self.item, None, self.count).first
            check_has_effect(rule_of(draft, item), item.title)
        super().apply(draft)

    def traits(self, item: WorkshopItem) -> Document:
        what = {"quality": f"the quality of {item.title}", "lost": f"the points that {item.title} has lost"}
        fields = {
            name: stepped(typed, getattr(item, name), what[name], 0, MAX_POINTS, name)
            for name, typed in given(self, "quality", "lost").items()
        }
        changed = item.model_copy(update=fields)
        if changed.quality is not None and changed.lost > changed.quality:
            cause = f"{item.title} cannot have lost more than its quality of {changed.quality}."
            raise Illegal(cause, "Give less.", "lost")
        return fields | given(self, "effect")


class WorkshopDamage(goods.BaseDamage):
    points: Annotated[
        Annotated[Points, Field(ge=1)] | None, Option("Points of quality lost. By default, 1.")
    ] = None

    def damage(self, view: View, item: WorkshopItem) -> tuple[Document, str]:
        trade = view.rules.trade_for(item.article)
        if trade and not trade.has_quality:
            raise Illegal(f"{item.title} has no quality to lose.", "Change its value, or use it up.", "item")
        lost = item.lost + (self.points or 1)
        if item.quality is not None and lost > item.quality:
            left = counted(item.quality - item.lost, "point")
            cause = f"{item.title} has only {left} of quality left."
            raise Illegal(cause, "Give no more than that.", "points")
        return {"lost": lost}, f"down {counted(lost, 'point')} of quality"


class WorkshopMend(goods.BaseMend):
    def whole(self) -> Document:
        return {"lost": 0}


class Rank(Request):
    """What a character should make, with the hours, coin and workshops at hand."""

    who: Who
    stars: Stars = None
    top: Top = 15
