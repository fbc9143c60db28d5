"""The options of the workshop rules: choices, the crafter's hands and one-off jobs."""

from dataclasses import replace
from fractions import Fraction
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator, Field

from craftwright.core.errors import Illegal, Malformed, about, quoted
from craftwright.core.lists import split
from craftwright.core.model import Amount, Label, Request, checked
from craftwright.core.signs import SIGNED
from craftwright.engine.choices import CHOOSING, BaseChoices
from craftwright.engine.options import COMMAS, Argument, Option, given, pairs_like
from craftwright.engine.recipe_book import ingredients_value
from craftwright.engine.ruleset import Task
from craftwright.rulesets.workshop.design import Design, WorkshopPack
from craftwright.rulesets.workshop.rules.begin import job_for
from craftwright.rulesets.workshop.rules.figures import WorkshopRules
from craftwright.rulesets.workshop.rules.job import WorkshopJob
from craftwright.rulesets.workshop.rules.plan import Activity, WorkshopPlan, check_plan
from craftwright.rulesets.workshop.rules.skill_test import MAX_ML, MAX_SHIFT, ML, Gang, Hands

SMITH = "--skill weaponcraft=72 --skill metalcraft=61 --skill mineralogy=48"


def _read_fast(value: Any) -> int | str | None:
    text = str(value).strip().lower()
    if value is None or text == "best":
        return value and text
    if not (text.isdecimal() and len(text) < 4):
        raise Malformed(f"{quoted(value)} is not a number of diamonds.", "Give a whole number, or “best”.")
    return int(text)


def _read_crew(value: Any) -> list[Any]:
    """Read `50`, `30@55,20@40` or pairs of a number and an ML."""
    gangs = []
    for entry in value if isinstance(value, list | tuple) else [value] * (value is not None):
        if isinstance(entry, list | tuple):
            gangs.append(entry)
        else:
            parts = (text.partition("@") for text in split(entry))
            gangs += [(count, ml if at else None) for count, at, ml in parts]
    return gangs


Fast = Annotated[
    int | Literal["best"] | None,
    BeforeValidator(checked(_read_fast)),
    Option("Spend up to so many diamonds on speed; or best.", panel=CHOOSING),
]
Masteries = Annotated[dict[Label, ML], pairs_like("weaponcraft=72")]
SKILLS = Option("A skill and its ML, like weaponcraft=72. Repeat for each.", "NAME=ML", "--skill", gm="only")
Stars = Annotated[
    int | None, Option("The workshop's stars, 1 to 5: in a campaign, a borrowed one's.", gm="agrees")
]
Modifier = Annotated[int, Field(ge=-MAX_ML, le=MAX_ML), SIGNED]
MODIFIER = Option("A situational modifier to the EML.", gm="agrees")
Shift = Annotated[int, Field(ge=-MAX_SHIFT, le=MAX_SHIFT), SIGNED]
SHIFT = Option("Steps by which Fate or the GM shifts the level.", gm="agrees")
InField = Annotated[bool, Option("Repair it in the field, with no workshop.")]
_QUALITY = Option("Aim for this quality, like 13 or +1.", "N", "--min-quality", CHOOSING)
_PER_DAY = Option("Aim for the most value a day.", flag="--per-day/--in-all", panel=CHOOSING)
_ASSISTANT = Option("An assistant's ML. Up to two.", "ML", "--assistant")
_PROXY = Option("A secondary skill that someone else supplies.", "NAME=ML", "--proxy")
_CREW = Option("Workers on a structure or ship, like 50, or 30@55 with their ML.", "N[@ML]")
_DESIGNER = Option("A skill of whoever designs a structure, if not the crafter.", "NAME=ML")
_COUNT = Option("How many doses or pots the one job makes.", panel="The work")
_ACTIVITY = Option("craft or repair. By default, what the other options imply.", "NAME")


class WorkshopGoal(NamedTuple):
    """What the player aims for. `hours` counts from the job's start. With no goal, the aim is most value."""

    hours: Fraction | None = None
    quality_change: int | None = None
    per_day: bool = False
    quality_text: str = ""
    due: str = ""  # The deadline in the words of a campaign's calendar.

    @property
    def is_set(self) -> bool:
        """Whether there is a deadline or a quality to reach."""
        return (self.hours, self.quality_change) != (None, None)

    def text(self, rules: WorkshopRules) -> str:
        parts = [f"with at least {self.quality_text}"] if self.quality_text else []
        if self.hours is not None:
            parts.append(f"by {self.due}" if self.due else f"within {rules.calendar.show(self.hours)}")
        return ", ".join(parts)


class FastChoice(Request):
    fast: Fast = None


class WorkshopChoices(FastChoice, BaseChoices):
    quality: Annotated[str | int | None, _QUALITY] = None
    per_day: Annotated[bool | None, _PER_DAY] = None


def goal_of(job: WorkshopJob, choices: WorkshopChoices) -> WorkshopGoal:
    with about("within_hours"):
        hours = None if choices.within_hours is None else job.plan.rules.calendar.read(choices.within_hours)
    with about("quality"):
        change, text = (
            (None, "") if choices.quality is None else _read_quality(job, str(choices.quality).strip())
        )
    return WorkshopGoal(hours, change, bool(choices.per_day), text, choices.due)


def _read_quality(job: WorkshopJob, text: str) -> tuple[int, str]:
    article = job.plan.article
    if not (text.removeprefix("+").isdecimal() and len(text) < 5):
        raise Malformed(f"{quoted(text)} is not a quality.", "Give a rating like 13, or a gain like +1.")
    if job.plan.trade.effect:
        raise Illegal(f"{article.name} has no quality.", "Leave it out: the odds list each effect's chance.")
    measure = "Complexity" if article.complexity and job.plan.activity == "craft" else "quality"
    if text.startswith("+"):
        return int(text), f"{text} {measure}"
    if measure == "Complexity":
        return int(text) - plain_complexity(job), f"Complexity {text}"
    if article.quality is None:
        raise Illegal(f"The base quality of {article.name} is unknown.", "Ask for a gain, like +1.")
    return int(text) - article.quality + job.plan.lost, f"quality {text}"


def plain_complexity(job: WorkshopJob) -> int:
    """Return the Complexity that sound work delivers."""
    return min(job.plan.article.complexity or 0, getattr(job.plan.trade.expense, "plain", 0))


class Testing(Request):
    """The options that bear on a test, in a campaign or not."""

    stars: Stars = None
    modifier: Annotated[Modifier, MODIFIER] = 0
    shift: Annotated[Shift, SHIFT] = 0
    fate: Annotated[bool, Option("Stop after the roll, to ask for a shift.")] = False


class Crafter(Testing):
    """The options that say who works outside a campaign, where people are only their MLs."""

    skills: Annotated[Masteries, SKILLS] = {}
    assistants: Annotated[tuple[ML, ...], COMMAS, _ASSISTANT] = ()
    proxies: Annotated[Masteries, _PROXY] = {}
    crew: Annotated[tuple[tuple[int, int | None], ...], BeforeValidator(_read_crew), _CREW] = ()
    designer: Annotated[Masteries, _DESIGNER] = {}

    @property
    def hands(self) -> Hands:
        try:
            crew = [Gang(count=count, ml=ml) for count, ml in self.crew]
        except Malformed as refusal:
            raise Malformed(refusal.cause, refusal.remedy, "crew") from None
        return Hands.model_validate(given(self, *Crafter.model_fields) | {"crew": crew})


class WorkshopTask(Crafter, Task):
    """Make an article, or build a structure."""

    examples = [
        f"broadsword {SMITH} --stars 3",
        "ring --material silver --stone pearl=8 --skill jewelcraft=60 --stars 3",
        '"fire pot" --skill mineralogy=58 --count 3',
        '"small keep" --crew 50 --skill masonry=60,woodworking=50,engineering=70,mathematics=50',
        '"cloak pin" --trade metalwork --materials 2½d --hours 5 --skill metalcraft=61 --stars 2',
    ]
    name: Annotated[Label, Argument("An article: `craftwright articles` lists them.", shape="ARTICLE")]
    price: Annotated[Amount | None, Option("What it sells for.", "MONEY", panel="Figures of your own")] = None
    count: Annotated[int | None, Field(ge=1), _COUNT] = None
    design: Design = Field(default_factory=Design)

    def job(self, pack: WorkshopPack, activity: Activity = "craft", lost: int = 0) -> WorkshopJob:
        article = self.design.priced(self.price).article_in(pack, self.name)
        if self.count and (activity != "craft" or not pack.rules.trades[article.trade].batch_size):
            cause = f"One job on {article.name} is always for {article.batch:,}."
            raise Illegal(cause, "Leave the count out.", "count")
        asked = WorkshopPlan(pack.rules, article, self.hands, activity, self.design.chosen, lost, self.count)
        plan = check_plan(asked)
        return job_for(replace(plan, ingredients_cost=ingredients_value(pack, plan.recipe)))


class RepairTask(WorkshopTask):
    """Restore lost quality, in the field or in a workshop."""

    examples = [
        "broadsword --lost 1 --field --skill weaponcraft=34",
        f"broadsword --lost 2 --stars 4 {SMITH}",
    ]
    lost: Annotated[int | None, Option("For a repair: the points of quality lost. By default, 1.")] = None
    field: InField = False

    def job(self, pack: WorkshopPack, activity: Activity = "repair", lost: int = 1) -> WorkshopJob:
        if self.field and self.stars is not None:
            cause = "A repair is made in the field or in a workshop, not both."
            raise Illegal(cause, "Leave one out.", "stars")
        lost = lost if self.lost is None else self.lost
        return super().job(pack, "field-repair" if self.field else activity, lost)


class AnyWorkshopTask(RepairTask):
    """Exact odds of making an article, or of a repair (with --lost)."""

    examples = [f'broadsword {SMITH} --stars 3 --fast best --within "22 days"']
    activity: Annotated[Literal["craft", "repair"] | None, _ACTIVITY] = None

    def job(self, pack: WorkshopPack, activity: Activity = "repair", lost: int = 1) -> WorkshopJob:
        repairing = given(self, "lost", "field")
        if repairing and self.activity == "craft":
            remedy = "Leave it out, or ask for a repair."
            raise Illegal("A new article has lost nothing.", remedy, min(repairing))
        return super().job(pack) if repairing or self.activity == "repair" else WorkshopTask.job(self, pack)
