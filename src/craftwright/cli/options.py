"""Groups of options that several commands share."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

from craftwright.app.jobs import HourlyOptions, WorkshopOptions
from craftwright.cli.frame import option, stated
from craftwright.core.errors import Malformed, quoted
from craftwright.core.lists import entries, pairs
from craftwright.engine.choices import Choices
from craftwright.rulesets.workshop.design import Design

Texts = list[str] | None
PackFile = Annotated[Path | None, option("A file of house rules.", "--pack", metavar="FILE")]
Skills = Annotated[
    Texts, option("A skill and its ML, like weaponcraft=72. Repeat for each.", "--skill", metavar="NAME=ML")
]
Price = Annotated[str | None, option("Its price, like 300 or “3 gp”.", "--price", metavar="MONEY")]
Conditions = Annotated[
    Texts, option("mint, intact, dented, broken, damaged or destroyed.", "--condition", metavar="LIST")
]
Reason = Annotated[str, option("Why, for the log.", "--reason", metavar="TEXT")]


def complete_article(incomplete: str) -> list[str]:
    from craftwright.packs.load import builtin

    names = (article.name.lower() for article in builtin("workshop").articles.values())
    return [name for name in names if name.startswith(incomplete.lower())]


def numbers(texts: dict[str, str], field: str) -> dict[str, int]:
    if wrong := [value for value in texts.values() if not (value.isdecimal() and len(value) < 8)]:
        raise Malformed(f"{quoted(wrong[0])} is not a whole number.", "Give one such as 72.", field)
    return {name: int(value) for name, value in texts.items()}


def read_skills(texts: Texts) -> dict[str, int]:
    return numbers(pairs(texts, "skills", "weaponcraft=72"), "skills")


@dataclass
class HourlyCrafter:
    edu: Annotated[int, option("The crafter's EDU.", metavar="N")]
    dex: Annotated[int, option("The crafter's DEX.", metavar="N")]
    downtime: Annotated[
        bool, option("Downtime, in a friendly community, with proper tools.", "--downtime")
    ] = False
    slight: Annotated[int, option("Slights on the first roll.", metavar="N")] = 0
    favour: Annotated[int, option("Favours on the first roll.", metavar="N")] = 0
    preset: Annotated[
        str | None, option("The dice: 2d6 (the default) or 2d10.", metavar="DICE", panel="Rules")
    ] = None
    bands: Annotated[
        str, option("The lowest total of each outcome from failure up.", metavar="5,7,10,12", panel="Rules")
    ] = ""
    pack: PackFile = None

    @property
    def options(self) -> HourlyOptions:
        return HourlyOptions(
            downtime=self.downtime,
            slight=self.slight,
            favour=self.favour,
            preset=self.preset,
            bands=self.bands,
            pack=self.pack,
        )


@dataclass
class HalfDone:
    done: Annotated[str | None, option("Work product already made.", metavar="MONEY", panel="Under way")] = (
        None
    )
    excelled: Annotated[
        bool, option("A complete success has been rolled.", "--excelled", panel="Under way")
    ] = False
    marred: Annotated[bool, option("The item is marred.", "--marred", panel="Under way")] = False


_CHOOSING = "Choices and goals"
Deadline = Annotated[
    str | None,
    option("A deadline, like 70 or “9 days”.", "--within-hours", "--within", metavar="TIME", panel=_CHOOSING),
]


@dataclass
class HourlyChoices:
    bad_thing: Annotated[
        str | None,
        option(
            "Bad Things in order of preference, like mar,injury; or best.", metavar="LIST", panel=_CHOOSING
        ),
    ] = None
    within_hours: Deadline = None
    budget: Annotated[str | None, option("The most that it may cost.", metavar="MONEY", panel=_CHOOSING)] = (
        None
    )
    mint: Annotated[bool, option("Aim for Mint.", "--mint", panel=_CHOOSING)] = False
    noise_price: Annotated[
        str | None,
        option("Let advice use noise, at this price (0 for free).", metavar="MONEY", panel=_CHOOSING),
    ] = None


@dataclass
class WorkshopChoices:
    fast: Annotated[
        str | None, option("Spend up to so many diamonds on speed; or best.", metavar="N", panel=_CHOOSING)
    ] = None
    within_hours: Deadline = None
    min_quality: Annotated[
        str | None, option("Aim for this quality, like 13 or +1.", metavar="N", panel=_CHOOSING)
    ] = None
    per_day: Annotated[bool, option("Aim for the most value a day.", "--per-day", panel=_CHOOSING)] = False


@dataclass
class AnyChoices(WorkshopChoices, HourlyChoices):
    pass


def choices_of(group: HourlyChoices | WorkshopChoices) -> Choices:
    fields = stated(**asdict(group))
    return Choices.model_validate(
        {"quality" if name == "min_quality" else name: value for name, value in fields.items()}
    )


@dataclass
class Dice:
    dice: Annotated[
        str, option("The faces of real dice, in the order rolled.", metavar="4,5,6,6", panel="Dice")
    ] = ""
    real: Annotated[bool, option("Ask for each roll of real dice.", "--real", panel="Dice")] = False
    seed: Annotated[int | None, option("Repeat the same virtual dice.", metavar="N", panel="Dice")] = None


@dataclass
class HourlyDice(Dice):
    outcomes: Annotated[
        str,
        option(
            "Outcomes instead of dice: complete-failure, failure, partial, success, complete-success.",
            metavar="LIST",
            panel="Dice",
        ),
    ] = ""


_WORK, _OWN = "The work", "Figures of your own"


@dataclass
class Shaping:
    cast: Annotated[
        bool | None, option("Cast work takes a quarter longer.", "--cast/--wrought", panel=_WORK)
    ] = None
    decorated: Annotated[bool, option("Decorated textiles.", "--decorated", panel=_WORK)] = False
    bought_heads: Annotated[
        int | None, option("Buy the heads from a smith.", metavar="SMITH_ML", panel=_WORK)
    ] = None
    options: Annotated[
        Texts,
        option(
            "An option from a pack, with any supplier's ML.", "--option", metavar="NAME[=ML]", panel=_WORK
        ),
    ] = None
    complexity: Annotated[int | None, option("A lock's Complexity.", metavar="N", panel=_WORK)] = None
    area: Annotated[str | None, option("Square feet of glazing or drawing.", metavar="N", panel=_WORK)] = None
    material: Annotated[
        str | None, option("What a jewel or armour is made of.", metavar="NAME", panel=_WORK)
    ] = None
    ounces: Annotated[
        str | None, option("A jewel's weight; else it is rolled.", metavar="N", panel=_WORK)
    ] = None
    days: Annotated[
        str | None, option("Days spent on a jewel; else they are rolled.", metavar="N", panel=_WORK)
    ] = None
    stones: Annotated[
        Texts, option("A stone to set, like pearl=8.", "--stone", metavar="NAME=CARATS", panel=_WORK)
    ] = None
    trade: Annotated[
        str | None, option("The trade, for an article in no table.", metavar="NAME", panel=_OWN)
    ] = None
    test: Annotated[
        str | None, option("The test, like “Metalcraft (Woodworking)”.", metavar="SKILLS", panel=_OWN)
    ] = None
    price: Annotated[str | None, option("What it sells for.", metavar="MONEY", panel=_OWN)] = None
    materials: Annotated[str | None, option("What its materials cost.", metavar="MONEY", panel=_OWN)] = None
    hours: Annotated[str | None, option("Its listed time.", metavar="TIME", panel=_OWN)] = None
    quality: Annotated[int | None, option("Its base quality.", metavar="N", panel=_OWN)] = None
    weight: Annotated[str | None, option("Its weight in pounds.", metavar="LB", panel=_OWN)] = None
    batch: Annotated[int | None, option("How many one job makes.", metavar="N", panel=_OWN)] = None
    coverage: Annotated[
        str | None, option("The share of the body that armour covers.", metavar="0.24", panel=_OWN)
    ] = None
    covers: Annotated[Texts, option("Or the locations: thorax=1,shoulder=2.", metavar="LIST", panel=_OWN)] = (
        None
    )
    worker_months: Annotated[
        str | None, option("A structure's months for one worker.", metavar="N", panel=_OWN)
    ] = None

    @property
    def design(self) -> Design:
        fields = stated(**asdict(self))
        options: dict[str, Any] = {
            name: ml or None for name, _, ml in (text.partition("=") for text in entries(self.options))
        }
        options |= {"decorated": None} if fields.pop("decorated") else {}
        options |= {"bought-heads": fields.pop("bought_heads")} if self.bought_heads is not None else {}
        lists = {
            "options": options,
            "stones": tuple(entries(self.stones)),
            "covers": pairs(self.covers, "covers", "thorax=1"),
        }
        return Design.model_validate(fields | lists)


@dataclass
class Bench:
    stars: Annotated[int | None, option("The workshop's stars, 1 to 5.", metavar="N")] = None
    modifier: Annotated[int, option("A situational modifier to the EML.", metavar="N")] = 0
    shift: Annotated[int, option("Steps by which Fate or the GM shifts the level.", metavar="N")] = 0
    fate: Annotated[bool, option("Stop after the roll, to ask for a shift.", "--fate")] = False


@dataclass
class WorkshopCrafter(Bench):
    skills: Skills = None
    assistants: Annotated[
        list[int] | None, option("An assistant's ML. Up to two.", "--assistant", metavar="ML")
    ] = None
    proxies: Annotated[
        Texts, option("A secondary skill that someone else supplies.", "--proxy", metavar="NAME=ML")
    ] = None
    crew: Annotated[
        Texts, option("Workers on a structure, like 50, or 30@55 with their ML.", metavar="N[@ML]")
    ] = None
    pack: PackFile = None

    def options(self, design: Design | None = None) -> WorkshopOptions:
        gangs = [
            numbers(dict(zip(("count", "ml"), text.split("@", 1), strict=False)), "crew")
            for text in entries(self.crew)
        ]
        return WorkshopOptions(
            stars=self.stars,
            assistants=self.assistants or (),
            proxies=numbers(pairs(self.proxies, "proxies", "mineralogy=48"), "proxies"),
            crew=[(gang["count"], gang.get("ml")) for gang in gangs],
            modifier=self.modifier,
            shift=self.shift,
            fate=self.fate,
            design=design,
            pack=self.pack,
        )
