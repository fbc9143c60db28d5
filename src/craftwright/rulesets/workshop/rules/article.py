"""An article: the figures that say what is being made."""

import re
from fractions import Fraction
from typing import Annotated, Any, NamedTuple, Self

from pydantic import AfterValidator, Field, PlainSerializer, PlainValidator, WithJsonSchema

from craftwright.core.dice import DicePlus
from craftwright.core.errors import Malformed, quoted
from craftwright.core.model import Document, Exact, Label, Model, Positive, Remark, checked
from craftwright.core.names import label
from craftwright.core.numbers import Typed, measure
from craftwright.engine.rules import Article

MAX_QUALITY = 100
MAX_BATCH = 10_000
_POUNDS = {word: Fraction(1) for word in ("lb", "lbs", "pound", "pounds")} | {"oz": Fraction(1, 16)}


class Skills(NamedTuple):
    """The skills of a test: the first is tested, and the others modify it."""

    tested: str
    secondaries: tuple[str, ...] = ()

    @property
    def every(self) -> tuple[str, ...]:
        return self.tested, *self.secondaries

    def __str__(self) -> str:
        return f"{self.tested} ({', '.join(self.secondaries)})" if self.secondaries else self.tested


def read_skills(text: Any) -> Skills:
    found = isinstance(text, str | Skills) and re.fullmatch(r"([^(),]+)(?:\(([^()]+)\))?", label(str(text)))
    if not found:
        remedy = "Write it like “Skill” or “Skill (Second, Third)”."
        raise Malformed(f"{quoted(text)} is not a test.", remedy, "test")
    return Skills(label(found[1]), tuple(label(name) for name in found[2].split(",")) if found[2] else ())


Test = Annotated[
    Skills,
    PlainValidator(checked(read_skills)),
    PlainSerializer(str),
    WithJsonSchema({"type": "string", "examples": ["Skill (Second, Third)"]}),
]


def _at_most(limit: int) -> AfterValidator:
    def check(value: Fraction) -> Fraction:
        if value > limit:
            raise ValueError(f"It must be at most {limit}.")
        return value

    return AfterValidator(check)


def _optional(description: str, **limits: Any) -> Any:
    return Field(default=None, description=description, **limits)


class Stone(Model):
    name: Label = Field(description="The kind of stone, such as pearl.")
    carats: Positive = Field(description="Its weight in carats.")


class WorkshopArticle(Article):
    """What is made. A figure that is left out is derived by the article's trade, or else is unknown."""

    trade: Remark = Field(
        default="", description="Empty for an imported article whose trade is not yet known."
    )
    test: Test | None = _optional("The test, if it is not the trade's usual one.")
    other_tests: tuple[Test, ...] = Field(default=(), description="Tests that may be made instead.")
    price: Exact | None = _optional("What the whole batch sells for.")
    materials: Exact | None = _optional("What the materials cost.")
    hours: Positive | None = _optional("The listed time.")
    quality: int | None = _optional("Base quality.", ge=0, le=MAX_QUALITY)
    weight: Exact | None = _optional("In pounds.")
    keeps: DicePlus | None = Field(default=None, description="Rolled for the days that it keeps.")
    effect_per_sv: Annotated[Positive, _at_most(1_000)] = Field(
        default=Fraction(1), description="Multiplies the SV to give its effect, which is rounded down."
    )
    full_effect: Remark = Field(default="", description="What it does when it is used.")
    weak_effect: Remark = Field(default="", description="What it does when the roll on use is too high.")
    batch: int = Field(default=1, ge=1, le=MAX_BATCH, description="How many one job makes.")
    cast: bool | None = _optional("Whether it is cast. If left out, its material or name decides.")
    material: Label | None = _optional("A material from its trade's table.")
    coverage: Annotated[Positive, _at_most(1)] | None = _optional("The share of the body that it covers.")
    covers: dict[Label, Annotated[Positive, _at_most(2)]] = Field(
        default_factory=dict,
        description="Body locations covered: 2 for a left and a right, 0.5 for one side only.",
    )
    area: Positive | None = _optional("Its size, where the trade reckons by area.")
    complexity: int | None = _optional("The grade aimed for.", ge=1, le=100)
    ounces: Positive | None = _optional("The weight of the form. If left out, it is rolled.")
    days: Positive | None = _optional("Days of work on the form. If left out, they are rolled.")
    stones: tuple[Stone, ...] = Field(default=(), max_length=200, description="Stones set in it.")
    worker_months: Positive | None = _optional("Months that one worker would take to build it.")
    design_days: Positive | None = _optional("Days of design before building.")
    design_test: Test | None = _optional("The designer's test.")

    @classmethod
    def from_row(cls, known: Self | None, name: str, figures: Document) -> Self:
        if known and known.trade and figures.get("trade", known.trade) == known.trade:
            return cls.model_validate(dict(known) | figures)
        return super().from_row(known, name, figures)


def pounds(weight: Typed, bare: str = "lb") -> Fraction:
    return measure(weight, _POUNDS, _POUNDS[bare], "a weight", f"3 {bare}")
