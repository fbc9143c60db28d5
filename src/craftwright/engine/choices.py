"""Standing choices, and the goal that advice serves."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from craftwright.core.errors import Illegal, Malformed, about, listed, quoted
from craftwright.core.model import Amount, Request, Words, checked
from craftwright.core.names import find
from craftwright.core.needs import Choice
from craftwright.engine.pack import Rules
from craftwright.rulesets.hourly.rules.figures import BAD_THINGS
from craftwright.rulesets.hourly.rules.job import HourlyJob
from craftwright.rulesets.workshop.rules.job import WorkshopJob

Job = HourlyJob | WorkshopJob

STANDING = {"bad-thing": "bad_thing", "fast": "fast"}
"""The choices that can be left to a standing order, by their purpose, with the field that holds it."""

_ONLY = {"hourly": ("bad_thing", "budget", "mint", "noise_price"), "workshop": ("fast", "quality", "per_day")}


def _read_fast(value: Any) -> int | str | None:
    text = str(value).strip().lower()
    if value is not None and text != "best" and not (text.isdecimal() and len(text) < 4):
        raise Malformed(f"{quoted(value)} is not a number of diamonds.", "Give a whole number, or “best”.")
    return None if value is None else text if text == "best" else int(text)


@dataclass(frozen=True)
class Goal:
    """What the player wants.

    Limits count from the start of the job. With none: the cheapest, or the most value.
    """

    hours: Fraction | None = None
    budget: int | None = None
    mint: bool = False
    noise_price: int | None = None
    quality_change: int | None = None
    per_day: bool = False
    quality_text: str = ""

    @property
    def is_set(self) -> bool:
        """Whether there is something that can be met or missed."""
        return self.mint or (self.hours, self.budget, self.quality_change) != (None, None, None)

    def text(self, rules: Rules) -> str:
        parts = ["Mint"] if self.mint else []
        if self.quality_change is not None:
            parts.append(f"with at least {self.quality_text}")
        limits = [] if self.hours is None else [rules.calendar.show(self.hours)]
        limits += [] if self.budget is None else [rules.coins.show(self.budget)]
        return ", ".join(parts + ([f"within {listed(limits)}"] if limits else []))


class Choices(Request):
    """How choices are made without asking, and what "best" should aim for."""

    bad_thing: Words = Field(default=(), description="Bad Things in order of preference, or `best`.")
    fast: Annotated[int | Literal["best"] | None, BeforeValidator(checked(_read_fast))] = Field(
        default=None, description="The most diamonds to spend on speed, or `best`."
    )
    within_hours: Amount | None = Field(default=None, description="A deadline, from the start of the job.")
    budget: Amount | None = Field(default=None, description="The most that the whole job may cost.")
    mint: bool = Field(default=False, description="Aim for Mint.")
    noise_price: Amount | None = Field(
        default=None, description="What the Director says noise costs. 0 allows it free."
    )
    quality: str | int | None = Field(
        default=None, description="The least quality wanted, like `13`, or a gain like `+1`."
    )
    per_day: bool = Field(default=False, description="Aim for the most value a day.")

    @classmethod
    def answering(cls, need: Choice, text: str) -> "Choices":
        """The standing order to give this answer, which may be "best"."""
        return cls.model_validate(
            {STANDING[need.purpose]: "best" if text.lower() == "best" else need.check(text)}
        )

    @property
    def standing(self) -> tuple[str, ...]:
        with about("bad_thing"):
            return tuple(find(name, (*BAD_THINGS, "best"), "Bad Thing") for name in self.bad_thing)

    def over(self, usual: "Choices") -> "Choices":
        """These choices, with the usual ones wherever these are silent."""
        return usual.model_copy(update={name: value for name, value in self if _given(value)})

    def goal(self, job: Job) -> Goal:
        """Read the goal in the job's own coins and days, and refuse what its ruleset has no use for."""
        rules = job.plan.rules
        for ruleset, fields in _ONLY.items():
            for field in fields:
                if ruleset != rules.ruleset and _given(getattr(self, field)):
                    name = field.replace("_", " ")
                    raise Illegal(
                        f"The {rules.ruleset} rules have no use for “{name}”.", "Leave it out.", field
                    )
        _ = self.standing
        with about("within_hours"):
            hours = None if self.within_hours is None else rules.calendar.read(self.within_hours)
        if not isinstance(job, HourlyJob):
            change, text = (None, "") if self.quality is None else self._quality_change(job)
            return Goal(hours, quality_change=change, per_day=self.per_day, quality_text=text)
        with about("budget"):
            budget = None if self.budget is None else int(rules.coins.read(self.budget))
        with about("noise_price"):
            noise = None if self.noise_price is None else job.plan.rules.money(self.noise_price)
            if noise is not None and noise > 1000:
                raise Illegal(
                    "Noise at that price is never worth it.", "Leave the price out, or keep it within 1,000."
                )
        return Goal(hours, budget, self.mint, noise)

    def _quality_change(self, job: WorkshopJob) -> tuple[int, str]:
        text, article = str(self.quality).strip(), job.plan.article
        if not (text.removeprefix("+").isdecimal() and len(text) < 5):
            raise Malformed(
                f"{quoted(text)} is not a quality.", "Give a rating like 13, or a gain like +1.", "quality"
            )
        measure = "Complexity" if article.complexity and job.plan.activity == "craft" else "quality"
        if text.startswith("+"):
            return int(text), f"{text} {measure}"
        if measure == "Complexity":
            return int(text) - plain_complexity(job), f"Complexity {text}"
        if article.quality is None:
            raise Illegal(
                f"The base quality of {article.name} is unknown.", "Ask for a gain, like +1.", "quality"
            )
        return int(text) - article.quality + job.plan.lost, f"quality {text}"


def plain_complexity(job: WorkshopJob) -> int:
    """The Complexity that sound work delivers."""
    return min(job.plan.article.complexity or 0, getattr(job.plan.trade.expense, "plain", 0))


def _given(value: object) -> bool:
    return value is not None and value is not False and value not in ((), [])
